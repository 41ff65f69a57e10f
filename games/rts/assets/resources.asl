// The Resources controller keeps income in step with spending, and reconnects dark branches.

// One action in two seconds cannot spend more than this a second.
enough(30).

@mend   +!supply : map.repair(X, Y, Length, Gain) & worth_mending(X, Y, Length, Gain) <- !repair_links(X, Y); !supply.
@invest +!supply <- !build_collectors; !supply.
-!supply <- !propose(resources, 0, nothing); !supply.

// It tries once under fire, but does not feed collectors to the same guns.
worth_mending(X, Y, Length, Gain) :-
    Length <= Gain + 2 & (map.guns(X, Y, 0, _) | not lately_lost_near(X, Y)).
lately_lost_near(X, Y) :-
    seconds(Now) & built(collector, A, B, Then) & Now - Then < 30 & near(X, Y, A, B, 2) & not structure(me, _, A, B, _).

@under_fire +!repair_links(X, Y) : not map.guns(X, Y, 0, _) <- !propose(resources, 91, build(collector, X, Y)).
@in_safety  +!repair_links(X, Y) <- !propose(resources, 92, build(collector, X, Y)).

wants_income :- income(me, Income) & enough(Enough) & Income < Enough.

// On a map so small that the straight way is within the enemy's reach, it opens to one side.
@open_aside
+!build_collectors : not structure(me, collector, _, _, _) & base(me, HX, HY) & base(foe, FX, FY) & near(HX, HY, FX, FY, 6)
        & map.earning_site(X, Y, _) & (X - HX) * (FX - HX) + (Y - HY) * (FY - HY) > 4 <-
    !propose(resources, 87, build(collector, X, Y)).
@opening
+!build_collectors : not structure(me, collector, _, _, _) & base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) <-
    !propose(resources, 87, build(collector, X, Y)).

// It is the more urgent the sooner it pays for itself, the further the enemy's income is ahead, and the poorer it is.
@raise_income
+!build_collectors : wants_income & map.earning_site(X, Y, Payback) & Payback < 50 & income(me, Mine) & income(foe, Theirs) <-
    Worth = 36 + 1150 / math.max(1, Payback) + 4 * math.max(0, Theirs - Mine) + 7 * math.max(0, 6 - Mine);
    !propose(resources, math.min(86, math.round(Worth)), build(collector, X, Y)).

// A second path round a link that the enemy can get at.
@double_link
+!build_collectors : careful & map.weak_link(me, LX, LY, Loss) & Loss >= 5
        & map.nearest_enemy(LX, LY, EX, EY) & near(LX, LY, EX, EY, 6) & map.bypass(LX, LY, X, Y) <-
    !propose(resources, 38, build(collector, X, Y)).

// Late in a match the smaller network decays faster, so every structure counts.
@spend_surplus
+!build_collectors : spearhead(EX, EY) & map.sheltered_site(EX, EY, X, Y) <-
    !propose(resources, 10, build(collector, X, Y)).

@rest
+!build_collectors <- !propose(resources, 0, nothing).
