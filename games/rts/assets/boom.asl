// Boom: nothing but collectors, unless a shot is too good to miss, until it is rich. Then one long push.
// Each match it draws how rich it must be.

!start.
+!start <- .random(Greed); +enough(14 + 10 * Greed); !play.
+!play <- !move; !play.

rich :- income(me, Income) & enough(Enough) & Income >= Enough.

@mend     +!move : map.repair(X, Y, Length, Gain) & Length <= Gain & map.guns(X, Y, 0, _) <- !buy(collector, X, Y).
@snipe    +!move : map.forecast(attack, X, Y, Gain) & Gain > 1.2 <- !buy(attack, X, Y).
@shield   +!move : map.forecast(defence, X, Y, Gain) & Gain > 1.5 <- !buy(defence, X, Y).
@earn     +!move : not rich & map.earning_site(X, Y, Seconds) & Seconds < 90 <- !buy(collector, X, Y).
@fire     +!move : map.forecast(attack, X, Y, Gain) & Gain > 0.6 <- !buy(attack, X, Y).
@push     +!move : base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) <- !buy(collector, X, Y).
@pile_on  +!move : map.forecast(attack, X, Y, _) <- !buy(attack, X, Y).
@hoard    +!move : map.earning_site(X, Y, _) <- !buy(collector, X, Y).
@rest     +!move <- wait.

// It saves up for what it cannot afford yet.
+!buy(Kind, X, Y) <- if (cost(Kind, Cost) & resources(Held) & Held >= Cost) { build(Kind, X, Y) } else { wait }.
