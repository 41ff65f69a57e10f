// Rush: a line of collectors at the enemy, and a gun on whatever comes into reach. It earns only when it is held up.
// Each match it draws its lane, and how bad a shot it will take.

!start.
+!start <- .random(Lane); +lane(6 * (Lane - 0.5)); .random(Nerve); +least_gain(0.8 + Nerve); !play.
+!play <- !move; !play.

// Its line bends through a cell beside the middle of the map.
heading(X, Y) :- not turned & lane(Side) & base(me, HX, HY) & base(foe, FX, FY)
    & X = math.round((HX + FX) / 2 + Side) & Y = math.round((HY + FY) / 2 - Side).
heading(X, Y) :- base(foe, X, Y).

@turn     +!move : not turned & heading(AtX, AtY) & not map.step_toward(AtX, AtY, _, _) <- +turned.
@mend     +!move : map.repair(X, Y, Length, Gain) & Length <= Gain & map.guns(X, Y, 0, _) <- !buy(collector, X, Y).
@fire     +!move : least_gain(Least) & map.forecast(attack, X, Y, Gain) & Gain > Least <- !buy(attack, X, Y).
@shield   +!move : map.forecast(defence, X, Y, Gain) & Gain > 1 <- !buy(defence, X, Y).
@run      +!move : heading(AtX, AtY) & map.step_toward(AtX, AtY, X, Y) <- !buy(collector, X, Y).
@earn     +!move : map.earning_site(X, Y, Seconds) & Seconds < 70 <- !buy(collector, X, Y).
@pile_on  +!move : map.forecast(attack, X, Y, _) <- !buy(attack, X, Y).
@hoard    +!move : map.earning_site(X, Y, _) <- !buy(collector, X, Y).
@rest     +!move <- wait.

// It saves up for what it cannot afford yet.
+!buy(Kind, X, Y) <- if (cost(Kind, Cost) & resources(Held) & Held >= Cost) { build(Kind, X, Y) } else { wait }.
