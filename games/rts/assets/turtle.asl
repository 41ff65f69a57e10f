// Turtle: it earns behind a wall, with a gun for every three collectors and a shield for every two guns. Once it is rich
// it moves the wall forward.

!play.
+!play <- !move; !play.

spearhead(X, Y) :- base(me, HomeX, HomeY) & map.nearest_enemy(HomeX, HomeY, X, Y).
rich :- income(me, Income) & Income >= 20.
short_of_guns    :- count(me, collector, Earners) & count(me, attack, Guns) & Earners >= 3 * Guns + 8.
short_of_shields :- count(me, attack, Guns) & count(me, defence, Shields) & Guns >= 2 * Shields + 2.

@mend     +!move : map.repair(X, Y, Length, Gain) & Length <= Gain & map.guns(X, Y, 0, _) <- !buy(collector, X, Y).
@shield   +!move : under_fire(Kind, AtX, AtY, _) & Kind \== defence & not map.shielded(AtX, AtY)
                   & map.shield_site(AtX, AtY, X, Y, Wards) & Wards >= 2    <- !buy(defence, X, Y).
@duel     +!move : map.enemy_within(4, attack, EX, EY) & threat(EX, EY, Guns) & Guns < 2 & map.firing_site(EX, EY, X, Y)
                                                                            <- !buy(attack, X, Y).
@fire     +!move : map.enemy_within(4, _, EX, EY) & not dark(foe, EX, EY) & map.guns(EX, EY, _, 0) & map.firing_site(EX, EY, X, Y)
                                                                            <- !buy(attack, X, Y).
@wall     +!move : short_of_guns & spearhead(EX, EY) & map.nearest_site(EX, EY, X, Y)    <- !buy(attack, X, Y).
@plate    +!move : short_of_shields & spearhead(EX, EY) & map.nearest_site(EX, EY, X, Y) <- !buy(defence, X, Y).
@creep    +!move : rich & base(foe, FX, FY) & map.step_toward(FX, FY, X, Y)              <- !buy(collector, X, Y).
@pile_on  +!move : rich & map.enemy_within(4, _, EX, EY) & map.firing_site(EX, EY, X, Y) <- !buy(attack, X, Y).
@earn     +!move : base(me, HomeX, HomeY) & map.sheltered_site(HomeX, HomeY, X, Y)       <- !buy(collector, X, Y).
@rest     +!move <- wait.

// It saves up for what it cannot afford yet.
+!buy(Kind, X, Y) <- if (cost(Kind, Cost) & resources(Held) & Held >= Cost) { build(Kind, X, Y) } else { wait }.
