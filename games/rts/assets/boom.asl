// Boom: nothing but collectors, unless it is attacked, until it earns as fast as it can spend. Then one long push.

!play.
+!play <- !move; !play.

rich :- income(me, Income) & Income >= 28.

@mend     +!move : map.repair(X, Y, Length, Gain) & Length <= Gain & map.guns(X, Y, 0, _) <- !buy(collector, X, Y).
@duel     +!move : map.enemy_within(4, attack, EX, EY) & threat(EX, EY, Guns) & Guns < 2 & map.firing_site(EX, EY, X, Y)
                                                                            <- !buy(attack, X, Y).
@earn     +!move : not rich & base(me, HomeX, HomeY) & map.sheltered_site(HomeX, HomeY, X, Y) <- !buy(collector, X, Y).
@storm    +!move : base(foe, FX, FY) & map.firing_site(FX, FY, X, Y) & map.aim(X, Y, base, _, _) <- !buy(attack, X, Y).
@fire     +!move : map.enemy_within(4, _, EX, EY) & not dark(foe, EX, EY) & map.guns(EX, EY, _, 0) & map.firing_site(EX, EY, X, Y)
                                                                            <- !buy(attack, X, Y).
@push     +!move : base(foe, FX, FY) & map.step_toward(FX, FY, X, Y)        <- !buy(collector, X, Y).
@pile_on  +!move : map.enemy_within(4, _, EX, EY) & map.firing_site(EX, EY, X, Y) <- !buy(attack, X, Y).
@hoard    +!move : base(foe, FX, FY) & map.sheltered_site(FX, FY, X, Y)     <- !buy(collector, X, Y).
@rest     +!move <- wait.

// It saves up for what it cannot afford yet.
+!buy(Kind, X, Y) <- if (cost(Kind, Cost) & resources(Held) & Held >= Cost) { build(Kind, X, Y) } else { wait }.
