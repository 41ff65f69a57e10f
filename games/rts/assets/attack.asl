// The Attack controller looks for weak points, destroys what it can reach, and strengthens weak sectors toward the enemy.

@weak_point
+!assault : careful & map.weak_link(foe, LX, LY, Loss) & Loss >= 2 & map.guns(LX, LY, _, Guns) & Guns < 2
        & clear_shot(LX, LY, X, Y) & tenable(X, Y, 2) <-
    !cut_energy(X, Y, Loss); !assault.
@press_on
+!assault <- !destroy_structures; !assault.
-!assault <- !propose(attack, 0, nothing); !assault.

// The more that would go dark, the more urgent.
+!cut_energy(X, Y, Loss) <- !propose(attack, math.min(86, 66 + 2 * Loss), build(attack, X, Y)).

@storm_base
+!destroy_structures : base(foe, FX, FY) & clear_shot(FX, FY, X, Y) & tenable(X, Y, 0) <-
    !propose(attack, 75, build(attack, X, Y)).

@close_on_lone_base
+!destroy_structures : .count(structure(foe, _, _, _, _), 1) & base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) <-
    !propose(attack, 60, build(collector, X, Y)).

// Something that none of its guns covers yet, from a cell that none of theirs does.
@free_shot
+!destroy_structures : map.enemy_within(4, _, EX, EY) & not dark(foe, EX, EY) & map.guns(EX, EY, _, 0)
        & map.firing_site(EX, EY, X, Y) & map.guns(X, Y, 0, _) <-
    !propose(attack, 55, build(attack, X, Y)).

// Ground that is taken early need not be fought for.
@take_ground
+!destroy_structures : base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) & map.nearest_enemy(X, Y, EX, EY) & not near(X, Y, EX, EY, 4) <-
    !propose(attack, 50, build(collector, X, Y)).

@join_fight
+!destroy_structures : map.enemy_within(4, _, EX, EY) & not dark(foe, EX, EY) & map.guns(EX, EY, _, Guns) & Guns < 3
        & map.firing_site(EX, EY, X, Y) & tenable(X, Y, 1) <-
    !propose(attack, 40, build(attack, X, Y)).

@advance
+!destroy_structures : base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) <-
    !propose(attack, 35, build(collector, X, Y)).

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
