// The Defence controller guards the base, answers every flank that is attacked, and reinforces threatened sectors.

@base_first
+!guard : intruder(X, Y) & answers(30, Answers) & unanswered(X, Y, Answers) <- !build_attack(X, Y, 95); !guard.
@open_flank
+!guard : open_flank(X, Y) <- !build_attack(X, Y, 90); !guard.
@shield_guns
+!guard : careful & map.forecast(defence, X, Y, Gain) & Gain > 0.4 <- !build_defence(X, Y, math.min(86, math.round(15 + 28 * Gain))); !guard.
@thin_sector
+!guard : thinnest_front(S) & strongest_foe(EX, EY) & map.sector_site(S, EX, EY, X, Y) <- !build_defence(X, Y, 15); !guard.
@all_quiet
+!guard <- !propose(defence, 0, nothing); !guard.
-!guard <- !propose(defence, 0, nothing); !guard.

@shield_first
+!build_attack(AtX, AtY, Urgency) : careful & map.forecast(defence, X, Y, Gain) & near(X, Y, AtX, AtY, 2)
        & not (map.forecast(attack, A, B, Other) & near(A, B, AtX, AtY, 2) & Other > Gain) <-
    !build_defence(X, Y, Urgency).
@best_shot
+!build_attack(AtX, AtY, Urgency) : careful & map.forecast(attack, X, Y, _) & near(X, Y, AtX, AtY, 2) <-
    !propose(defence, Urgency, build(attack, X, Y)).
@in_range
+!build_attack(AtX, AtY, Urgency) : map.firing_site(AtX, AtY, X, Y) <- !propose(defence, Urgency, build(attack, X, Y)).
@in_its_path
+!build_attack(AtX, AtY, Urgency) : map.nearest_site(AtX, AtY, X, Y) <- !propose(defence, Urgency, build(attack, X, Y)).

+!build_defence(X, Y, Urgency) <- !propose(defence, Urgency, build(defence, X, Y)).

/* Dangers */

// Anything but a base that has come near to its own: within 6 cells and on its side, or a quarter of the way between them.
intruder(X, Y) :-
    spearhead(X, Y) & base(me, HomeX, HomeY) & base(foe, FX, FY) & not base(foe, X, Y)
    & map.distance(HomeX, HomeY, FX, FY, Apart) & near(X, Y, HomeX, HomeY, math.max(math.min(6, Apart / 2), Apart / 4)).

// The cells where it has built arms in so many seconds, and the enemy's guns that have one of those in range.
answers(Seconds, answers(Arms, Met)) :-
    seconds(Now) & .findall(at(X, Y), built(Kind, X, Y, Then) & Kind \== collector & Now - Then <= Seconds, Arms)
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
    answers(120, Answers) & Answers = answers(Arms, _)
    & (Arms == [] & map.enemy_within(4, attack, X, Y) & threat(X, Y, _) & unanswered(X, Y, Answers)
       | Arms \== [] & .findall(flank(Gap, A, B), threat(A, B, _) & unanswered(A, B, Answers) & map.gap(A, B, Arms, Gap), Flanks)
         & .max(Flanks, flank(_, X, Y))).

/* Sectors */

// Of the sectors that hold its guns and have room, the one with least defence, if that is below its average.
thinnest_front(S) :-
    threat(_, _, _) & average(me, defence, Average)
    & .findall(at(D, T), sector(T, _, _, Room) & Room > 0 & density(T, me, attack, Guns) & Guns > 0 & density(T, me, defence, D), All)
    & .min(All, at(Least, S)) & Least <= Average.

strongest_foe(X, Y) :- .findall(at(D, S), density(S, foe, attack, D), All) & .max(All, at(_, S)) & sector(S, X, Y, _).
