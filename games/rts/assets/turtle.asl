// Turtle: it takes its half of the way, and earns behind a wall there. Once it is rich it moves forward.
// Each match it draws how thick the wall is, and how rich it must be.

!start.
+!start <- .random(Wall); +earners_per_gun(5 + 5 * Wall); .random(Patience); +enough(8 + 10 * Patience); !play.
+!play <- !move; !play.

spearhead(X, Y) :- base(me, HX, HY) & map.nearest_enemy(HX, HY, X, Y).
in_own_half(X, Y) :- base(me, HX, HY) & base(foe, FX, FY) & map.distance(X, Y, HX, HY, Out) & map.distance(X, Y, FX, FY, Left) & Out <= Left.
rich :- income(me, Income) & enough(Enough) & Income >= Enough.
short_of_guns :- count(me, collector, Earners) & count(me, attack, Guns) & earners_per_gun(Each) & Earners >= Each * (Guns + 1).

@mend     +!move : map.repair(X, Y, Length, Gain) & Length <= Gain & map.guns(X, Y, 0, _) <- !buy(collector, X, Y).
@shield   +!move : map.forecast(defence, X, Y, Gain) & Gain > 1.5 <- !buy(defence, X, Y).
@fire     +!move : map.forecast(attack, X, Y, Gain) & Gain > 1.2 <- !buy(attack, X, Y).
@wall     +!move : short_of_guns & spearhead(EX, EY) & map.nearest_site(EX, EY, X, Y)
                   & map.distance(X, Y, EX, EY, Gap) & Gap <= 3 <- !buy(attack, X, Y).
@double   +!move : map.weak_link(me, LX, LY, Loss) & Loss >= 10 & map.nearest_enemy(LX, LY, EX, EY)
                   & map.distance(LX, LY, EX, EY, Gap) & Gap <= 4 & map.bypass(LX, LY, X, Y) <- !buy(collector, X, Y).
@creep    +!move : base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) & (rich | in_own_half(X, Y)) <- !buy(collector, X, Y).
@earn     +!move : map.earning_site(X, Y, Seconds) & Seconds < 90 <- !buy(collector, X, Y).
@pile_on  +!move : map.forecast(attack, X, Y, _) <- !buy(attack, X, Y).
@hoard    +!move : map.earning_site(X, Y, _) <- !buy(collector, X, Y).
@rest     +!move <- wait.

// It saves up for what it cannot afford yet.
+!buy(Kind, X, Y) <- if (cost(Kind, Cost) & resources(Held) & Held >= Cost) { build(Kind, X, Y) } else { wait }.
