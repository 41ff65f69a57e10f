use super::*;

const MAGE: &str = "mana(3). cost(fire, 5). foe(orc).
affords(S) :- cost(S, C) & mana(M) & M >= C.
!fight.
+!fight <- !cast(fire); .print(done).
@freeze +!cast(ice).
@burn +!cast(S) : foe(F) & affords(S) & F \\== imp.
@flee +!cast(_) : mana(0).
@jab +!cast(_) : foe(F) <- .wait({+opening}).
@stare +!cast(_).";

#[test]
fn each_plan_not_chosen_names_the_part_that_failed() {
    let mut agent = start(MAGE);
    agent.explains = true;
    think(&mut agent, 0);
    let [decision] = &agent.drain_decisions().collect::<Vec<_>>()[..] else { panic!("one decision") };
    assert_eq!(decision.question, "Which plan for `+!cast(fire)`?");
    let shown = |option: &Candidate| {
        format!("{} {} {:?}: {}", option.source.as_ref().unwrap(), option.label, option.status, option.reason)
    };
    let expected = [
        "bob.asl:5 freeze Blocked: its trigger does not match",
        "bob.asl:6 burn Blocked: `affords(S)` fails: `M >= C` is false, with M = 3, C = 5",
        "bob.asl:7 flee Blocked: `mana(0)` is false, with believed = mana(3)",
        "bob.asl:8 jab Chosen: `foe(F)` holds",
        "bob.asl:9 stare Outscored: it applies, but `jab` comes first",
    ];
    assert_eq!(decision.options.iter().map(shown).collect::<Vec<_>>(), expected);
}

#[test]
fn the_picture_has_the_tree_of_desires_and_each_stack_at_its_line() {
    let mut agent = start(MAGE);
    think(&mut agent, 0);
    let DebugView { beliefs, desires, intentions, .. } = agent.picture();
    assert_eq!(
        beliefs.iter().map(|belief| &belief.text).collect::<Vec<_>>(),
        ["cost(fire,5)", "foe(orc)", "mana(3)"]
    );
    assert_eq!(
        desires.iter().map(|desire| (&*desire.name, desire.depth, desire.is_intended)).collect::<Vec<_>>(),
        [("fight", 0, true), ("cast", 1, true)]
    );
    let levels = intentions[0]
        .levels
        .iter()
        .map(|level| format!("{} {} {}", level.event, level.step, level.source.as_ref().unwrap()));
    assert_eq!(
        levels.collect::<Vec<_>>(),
        ["+!fight !cast(fire) bob.asl:4", "+!cast(fire) .wait({+opening}) bob.asl:8"]
    );
    assert_eq!(intentions[0].state, "waiting for +opening");
}

#[test]
fn explaining_draws_what_the_choice_draws_and_changes_nothing() {
    let text = "!go. +!go <- for (.range(_, 1, 40)) { !toss }.
        @a +!toss : .print(thinking) & math.random < 0.3 <- .print(a).
        @b +!toss : .random(R) & R < 0.5 <- .print(b).
        @c +!toss : math.random < 2 <- .print(c).";
    let mut agent = start(text);
    agent.explains = true;
    let lines = think(&mut agent, 0);
    assert_eq!(lines, run(text));
    let chosen = agent
        .drain_decisions()
        .flat_map(|decision| decision.options)
        .filter(|option| option.status == Status::Chosen);
    assert!(chosen.map(|option| option.label).eq(lines.into_iter().filter(|line| line != "thinking")));
}

#[test]
fn ids_are_unique_and_outlast_other_edits() {
    let ids = |text: &str| compile(text).unwrap().parts().into_iter().map(|part| part.id).collect::<Vec<_>>();
    let before = ids("+!go(X) : X>1. +!go(X). @rest +!stop.");
    let after = ids(
        "+!go(X) : X > 2.\n+!go(X) : X > 2.\n+!go( X ) : /* far */ X > 1\n <- .print(X).\n+!go(X).\n@rest +!stop : false.",
    );
    assert_eq!(after.iter().collect::<std::collections::BTreeSet<_>>().len(), after.len(), "{after:?}");
    assert_eq!(before, after[2..]);
}

#[test]
fn a_decision_has_its_event_and_unrounded_variables_as_data() {
    let mut agent = start("!go(1.00001). +!go(X) : X > 1 <- +far(X). +far(X) : X > 0.");
    agent.explains = true;
    think(&mut agent, 0);
    let decisions: Vec<_> = agent.drain_decisions().collect();
    assert_eq!(decisions[0].trigger, Some(DecisionTrigger::Goal("!go(1.00001)".to_owned())));
    assert_eq!(decisions[1].trigger, Some(DecisionTrigger::Change("+far(1.00001)".to_owned())));
    let Reading { value, exact, .. } = &decisions[0].options[0].readings[0];
    assert_eq!((value.as_str(), exact), ("1", &Some(ExactValue::Number(1.00001))));
    assert_eq!(decisions[0].options[0].names, ["go", "X"]);
}
