// The Resources controller keeps income in step with spending, and reconnects dark branches.

// One action in two seconds cannot spend more than this a second.
enough(30).

@mend   +!supply : map.repair(X, Y, Length, Gain) & worth_mending(X, Y, Length, Gain) <- !repair_links(X, Y); !supply.
@invest +!supply <- !build_collectors; !supply.
-!supply <- !propose(resources, 0, nothing); !supply.

// It tries once under fire, but does not feed collectors to the same guns.
worth_mending(X, Y, Length, Gain) :-
    Length <= Gain + 2 & (map.guns(X, Y, 0, _) | not (built(collector, A, B, _) & near(X, Y, A, B, 2) & not structure(me, _, A, B, _))).

@under_fire +!repair_links(X, Y) : not map.guns(X, Y, 0, _) <- !propose(resources, 80, build(collector, X, Y)).
@in_safety  +!repair_links(X, Y) <- !propose(resources, 88, build(collector, X, Y)).

wants_income :- income(me, Income) & enough(Enough) & Income < Enough.
top_heavy :- count(me, collector, Earners) & count(me, attack, Guns) & count(me, defence, Shields) & Guns + Shields > Earners.

@opening
+!build_collectors : not structure(me, collector, _, _, _) & base(foe, FX, FY) & map.step_toward(FX, FY, X, Y) <-
    !propose(resources, 82, build(collector, X, Y)).

// A second path round a link that the enemy can get at.
@double_link
+!build_collectors : careful & map.weak_link(me, LX, LY, Loss) & Loss >= 3
        & map.nearest_enemy(LX, LY, EX, EY) & near(LX, LY, EX, EY, 6) & map.bypass(LX, LY, X, Y) <-
    !propose(resources, 58, build(collector, X, Y)).

@arms_outnumber_collectors
+!build_collectors : wants_income & top_heavy & spearhead(EX, EY) & map.sheltered_site(EX, EY, X, Y) <-
    !propose(resources, 62, build(collector, X, Y)).

@raise_income
+!build_collectors : wants_income & spearhead(EX, EY) & map.sheltered_site(EX, EY, X, Y) <-
    !propose(resources, 45, build(collector, X, Y)).

// Late in a match the smaller network decays faster, so every structure counts.
@spend_surplus
+!build_collectors : spearhead(EX, EY) & map.sheltered_site(EX, EY, X, Y) <-
    !propose(resources, 10, build(collector, X, Y)).

@rest
+!build_collectors <- !propose(resources, 0, nothing).
