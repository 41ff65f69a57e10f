// The Defence controller guards the base, answers every flank that is attacked, and reinforces threatened sectors.

@base_first   +!guard : intruder(X, Y) & answers(A) & unanswered(X, Y, A)  <- !build_attack(X, Y, 95); !guard.
@open_flank   +!guard : open_flank(X, Y)                                   <- !build_attack(X, Y, 90); !guard.
@shield_guns  +!guard : careful & worth_shielding(X, Y)                    <- !build_defence(X, Y, 72); !guard.
@return_fire  +!guard : outnumbering_gun(X, Y)                             <- !build_attack(X, Y, 70); !guard.
@thin_sector  +!guard : thinnest_front(S) & strongest_foe(EX, EY) & map.sector_site(S, EX, EY, X, Y)
                                                                           <- !build_defence(X, Y, 15); !guard.
@all_quiet    +!guard <- !propose(defence, 0, nothing); !guard.
-!guard <- !propose(defence, 0, nothing); !guard.

@in_range     +!build_attack(AtX, AtY, Urgency) : map.firing_site(AtX, AtY, X, Y)  <- !propose(defence, Urgency, build(attack, X, Y)).
@in_its_path  +!build_attack(AtX, AtY, Urgency) : map.nearest_site(AtX, AtY, X, Y) <- !propose(defence, Urgency, build(attack, X, Y)).

+!build_defence(X, Y, Urgency) <- !propose(defence, Urgency, build(defence, X, Y)).

/* Dangers */

// Anything but a base that has come near to its own: within 6 cells, or a quarter of the way between them.
intruder(X, Y) :-
    spearhead(X, Y) & base(me, HomeX, HomeY) & base(foe, FX, FY) & not base(foe, X, Y)
    & map.distance(HomeX, HomeY, FX, FY, Apart) & near(X, Y, HomeX, HomeY, math.max(6, Apart / 4)).

// The cells where it has built arms of late, and the enemy's guns that have one of those in range.
answers(answers(Arms, Met)) :-
    .findall(at(X, Y), built(attack, X, Y, _) | built(defence, X, Y, _), Arms)
    & .findall(at(X, Y), threat(X, Y, _) & near_any(X, Y, Arms, 2), Met).

near_any(X, Y, Cells, Reach) :- map.gap(X, Y, Cells, Gap) & Gap <= Reach.

// It has built nothing of late against this or a gun beside it, although there is room nearby.
unanswered(X, Y, answers(Arms, Met)) :-
    not near_any(X, Y, Met, 2)
    & map.nearest_site(X, Y, SiteX, SiteY) & map.distance(X, Y, SiteX, SiteY, Gap) & Gap <= 5
    & (Gap <= 2 & Reach = 2 | Gap > 2 & Reach = Gap + 1)
    & not near_any(X, Y, Arms, Reach).

// The first attack to answer is the nearest to its base. The next is the farthest from its answers: the other flank.
open_flank(X, Y) :-
    answers(Answers) & Answers = answers(Arms, _)
    & (Arms == [] & map.enemy_within(4, attack, X, Y) & threat(X, Y, _) & unanswered(X, Y, Answers)
       | Arms \== [] & .findall(flank(Gap, A, B), threat(A, B, _) & unanswered(A, B, Answers) & map.gap(A, B, Arms, Gap), Flanks)
         & .max(Flanks, flank(_, X, Y))).

// A defence pays where it keeps two or more alive under fire, or the base.
worth_shielding(X, Y) :-
    under_fire(Kind, AtX, AtY, _) & Kind \== defence & not map.shielded(AtX, AtY)
    & map.shield_site(AtX, AtY, X, Y, Wards) & (Wards >= 2 | Kind == base).

// An enemy gun that has something to fire at, and that it can face from ground where it is not outgunned.
outnumbering_gun(X, Y) :-
    map.enemy_within(2, attack, X, Y) & threat(X, Y, Guns) & Guns < 3
    & map.firing_site(X, Y, SiteX, SiteY) & tenable(SiteX, SiteY, 0).

/* Sectors */

// Of the sectors that hold its guns and have room, the one with least defence, if that is below its average.
thinnest_front(S) :-
    threat(_, _, _) & average(me, defence, Average)
    & .findall(at(D, T), sector(T, _, _, Room) & Room > 0 & density(T, me, attack, Guns) & Guns > 0 & density(T, me, defence, D), All)
    & .min(All, at(Least, S)) & Least <= Average.

strongest_foe(X, Y) :- .findall(at(D, S), density(S, foe, attack, D), All) & .max(All, at(_, S)) & sector(S, X, Y, _).
