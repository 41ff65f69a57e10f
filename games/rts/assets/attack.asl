// The Attack controller looks for weak points, destroys what it can reach, and strengthens weak sectors toward the enemy.

// In the opening, every base stands alone.
@lone_base
+!assault : count(foe, collector, 0) & count(foe, attack, 0) & not count(me, collector, 0) & not just_opened <- !finish_off; !assault.

// A collector that opens the way to a far better shot than any that it has now.
@weak_point
+!assault : careful & best(collector, X, Y, Gain) & Gain > 0.4 & not (best(attack, _, _, Now) & Now > 0.35 * Gain) <-
    !cut_energy(X, Y, Gain); !assault.

// While there is ground to take, a poor shot is not worth its cost.
@strike
+!assault : careful & best(attack, X, Y, Gain) & (Gain > 1.2 | Gain > 0.4 & not ground_to_take) <-
    !propose(attack, math.min(86, math.round(40 + 42 * Gain)), build(attack, X, Y)); !assault.

@press_on
+!assault <- !destroy_structures; !assault.
-!assault <- !propose(attack, 0, nothing); !assault.

best(Kind, X, Y, Gain) :- .findall(site(A, B, G), map.forecast(Kind, A, B, G), [site(X, Y, Gain) | _]).
just_opened :- count(me, collector, N) & .count(built(collector, _, _, _), N) & seconds(Now) & Now < 20.
ground_to_take :- map.earning_site(_, _, Payback) & Payback < 45.

+!cut_energy(X, Y, Gain) <- !propose(attack, math.min(86, math.round(56 + 28 * Gain)), build(collector, X, Y)).

@open_fire +!finish_off : base(foe, FX, FY) & map.firing_site(FX, FY, X, Y) <- !propose(attack, 87, build(attack, X, Y)).
@close_in  +!finish_off : base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) <- !propose(attack, 87, build(collector, X, Y)).
@walled_in +!finish_off <- !destroy_structures.

@storm_base
+!destroy_structures : base(foe, FX, FY) & clear_shot(FX, FY, X, Y) & tenable(X, Y, 0) <-
    !propose(attack, 75, build(attack, X, Y)).

// Something that none of its guns covers yet, from a cell that none of theirs does.
@free_shot
+!destroy_structures : map.enemy_within(4, _, EX, EY) & not dark(foe, EX, EY) & map.guns(EX, EY, _, 0)
        & map.firing_site(EX, EY, X, Y) & map.guns(X, Y, 0, _) <-
    !propose(attack, 62, build(attack, X, Y)).

// Ground that is taken early need not be fought for.
@advance
+!destroy_structures : base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) <-
    !propose(attack, 58, build(collector, X, Y)).

@join_fight
+!destroy_structures : map.forecast(attack, X, Y, Gain) & Gain > 0.2 <-
    !propose(attack, 44, build(attack, X, Y)).

@weak_sector
+!destroy_structures : best_defended(EX, EY) & weak_sector(S) & map.sector_site(S, EX, EY, X, Y)
        & map.nearest_enemy(X, Y, NX, NY) & near(X, Y, NX, NY, 3) <-
    !propose(attack, 25, build(attack, X, Y)).

@any_target
+!destroy_structures : map.enemy_within(4, _, EX, EY) & map.firing_site(EX, EY, X, Y) <-
    !propose(attack, 20, build(attack, X, Y)).

// A gun or a shield has outlived its front, and stands where a collector must go.
@make_room
+!destroy_structures : base(foe, FX, FY) & map.obstruction(FX, FY, X, Y) <-
    !propose(attack, 18, scrap(X, Y)).

@rest
+!destroy_structures <- !propose(attack, 0, nothing).

/* Sectors */

weak_sector(S) :- average(me, attack, Average) & sector(S, _, _, Room) & Room > 0 & density(S, me, attack, D) & D <= Average.

// The centre of the enemy's best-defended sector; if it has no defence, its base.
best_defended(X, Y) :-
    .findall(at(D, S), density(S, foe, defence, D), All) & .max(All, at(Most, S))
    & (Most > 0 & sector(S, X, Y, _) | Most == 0 & base(foe, X, Y)).
