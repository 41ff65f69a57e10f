// The agent `bdi`. Its desires are shared among three controllers, each a file and an intention of its own:
//
//   win ─┬─ grow ───┬─ supply ── repair_links · build_collectors     resources.asl
//        │          └─ guard ─── build_attack · build_defence        defence.asl
//        └─ weaken ─── assault ─ cut_energy · destroy_structures     attack.asl
//
// Each turn every controller proposes one action, with an urgency from 0 to 100. The commander takes the most urgent,
// or saves up for it. Urgencies that are worked out stop at 86, below the answers that a situation demands.
// An action ends the turn: the step after it runs in the next, with fresh beliefs.

!win.

+!win    <- !!grow; !!weaken; !command.
+!grow   <- !!supply; !!guard.
+!weaken <- !!assault.

/* Choosing */

+!command <-
    .wait(proposal(defence, _, _) & proposal(attack, _, _) & proposal(resources, _, _));
    !decide;
    while (penniless) { wait };
    .abolish(proposal(_, _, _));
    !command.

leads(Who, Action) :- proposal(Who, Urgency, Action) & top_urgency(Top) & Urgency >= Top.
top_urgency(Top)   :- .findall(Urgency, proposal(_, Urgency, _), All) & .max(All, Top).

penniless          :- resources(Held) & not (cost(_, Cost) & Held >= Cost).
affordable(Action) :- not (Action = build(Kind, _, _) & cost(Kind, Cost) & resources(Held) & Held < Cost).

@follow_defence   +!decide : leads(defence, Action) & affordable(Action)   <- !carry_out(Action).
@follow_attack    +!decide : leads(attack, Action) & affordable(Action)    <- !carry_out(Action).
@follow_resources +!decide : leads(resources, Action) & affordable(Action) <- !carry_out(Action).
@save_up          +!decide <- wait.
-!decide <- wait.

+!carry_out(Action) <-
    if (Action = build(Kind, X, Y)) { !remember(Kind, X, Y); build(Kind, X, Y) }
    elif (Action = scrap(X, Y))     { scrap(X, Y) }
    else                            { wait }.

// A controller's intention rests here until the commander has acted.
+!propose(Who, Urgency, Action) <-
    .abolish(proposal(Who, _, _));
    +proposal(Who, Urgency, Action);
    .wait(not proposal(Who, _, _)).

/* What the controllers share */

// So as not to answer one danger over and over, it keeps each build in mind for two minutes.
+!remember(Kind, X, Y) <-
    ?seconds(Now);
    for (built(K, A, B, Then) & Now - Then > 120) { -built(K, A, B, Then) };
    +built(Kind, X, Y, Now);
    .random(Luck); -+luck(Luck).

// The less its skill, the more often it overlooks what takes a sharp eye. Its luck is drawn once for each build.
luck(0).
careful :- skill(Skill) & luck(Luck) & Luck < 0.4 + 0.6 * Skill.

near(X1, Y1, X2, Y2, Reach) :- map.distance(X1, Y1, X2, Y2, Distance) & Distance <= Reach.

// The enemy structure that is nearest to its base.
spearhead(X, Y) :- base(me, HomeX, HomeY) & map.nearest_enemy(HomeX, HomeY, X, Y).

// A cell from which an attack structure would fire at that very target.
clear_shot(AtX, AtY, X, Y) :- map.firing_site(AtX, AtY, X, Y) & map.aim(X, Y, _, AtX, AtY).

// Those of the enemy's guns that reach a cell are no more than `Odds` above its own.
tenable(X, Y, Odds) :- map.guns(X, Y, Theirs, Ours) & Theirs <= Ours + Odds.
