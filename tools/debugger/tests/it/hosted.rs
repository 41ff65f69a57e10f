//! Tests of brains whose game is known only by its manifest.

use cunning_core::{BrainKind, Source};
use cunning_debugger::{BrainTest, hosted};

const CHART: &str = r#"<scxml>
  <state id="Patrol">
    <transition event="hit" cond="_event.data.damage > 5" target="Flee"/>
    <transition cond="health &lt; 20 &amp;&amp; timeInState > 1" target="Flee"/>
  </state>
  <state id="Flee"/>
</scxml>"#;
const WEIGHTS: &str = "[tactic]\nattack = { base = 1, fresh = 'health' }\nclinch = { base = 30 }\n";
const PLANS: &str = "@shoot +!act : sees(orc, D) & D < 10 <- shoot(orc).\n@idle +!act.";
const LAWS: &str = "reaction(out(fell), completion, (in(armed), out(dropped))).";
const CASES: &str = "solution,health\ncharge,90\nhide,10\n";

fn host() -> Vec<BrainKind> {
    let facts = cunning_expr::Vocabulary::<()>::new().fact("health", "", |_| 0.0).event(
        "hit",
        &[("damage", cunning_expr::Type::Number)],
        "",
    );
    let plans = cunning_bdi::Vocabulary::<()>::new().percept("sees(Who, Distance)", "");
    let plans = plans.action("shoot(Who)", "", |_, (_,): (cunning_bdi::Symbol,)| {});
    cunning_runtime::Manifest::new([facts.offers(), plans.offers()].concat()).kinds().to_vec()
}

/// Whether it passes, or its error.
fn run(brain: &str, text: &str, test: &str) -> Result<bool, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.test.toml");
    std::fs::write(folder.path().join(brain), text).unwrap();
    std::fs::write(&path, format!("format = 1\nbrain = '{brain}'\n{}", test.replace("; ", "\n"))).unwrap();
    let verdict = BrainTest::run(&path, &[], &cunning_core::games::Files::in_folder(folder.path()), &host());
    verdict.map(|verdict| verdict.passed).map_err(|problems| problems.to_string())
}

#[test]
fn a_moment_of_each_engine_passes_or_fails_by_what_it_is_given() {
    for (brain, text, test, good, bad) in [
        (
            "g.scxml",
            CHART,
            "in = ['Patrol']; should = 'Flee'; facts = { timeInState = 2, health = # }",
            "10",
            "50",
        ),
        (
            "g.scxml",
            CHART,
            "event = 'hit'; should_not = 'Flee'; facts = { '_event.data.damage' = # }",
            "1",
            "9",
        ),
        (
            "g.scxml",
            CHART,
            "in = ['Patrol']; should = 'Flee'; within = #; facts = { health = 10 }",
            "70",
            "50",
        ),
        ("w.toml", WEIGHTS, "should = 'attack'; facts = { health = # }", "90", "10"),
        ("a.asl", PLANS, "event = '!act'; should = 'shoot'; beliefs = ['sees(orc, #)']", "3", "30"),
        ("l.rsp", LAWS, "event = 'out(fell)'; should = 'l.rsp:1'; tuples = ['#']", "armed", "bare"),
        ("c.csv", CASES, "should = 'hide'; facts = { health = # }", "20", "80"),
    ] {
        assert_eq!(
            [good, bad].map(|given| run(brain, text, &test.replace('#', given))),
            [Ok(true), Ok(false)],
            "{test}"
        );
    }
}

#[test]
fn a_mistake_in_a_test_is_an_error_and_never_a_pass() {
    for (test, error) in [
        ("should_not = 'Fle'", "did you mean `Flee`?"),
        ("should_not = 'Flee'; facts = { helth = 1 }", "did you mean `health`?"),
        ("should_not = 'Flee'; facts = { health = true }", "must be a number"),
        ("should_not = 'Flee'; in = ['Patrl']", "did you mean `Patrol`?"),
        ("should_not = 'Flee'; event = 'hitt'", "did you mean `hit`?"),
        ("should_not = 'Flee'; facts = { timeInState = -1 }", "0 seconds or more"),
        ("should = 'Flee'; should_not = 'Flee'", "either `should` or `should_not`"),
        ("should = 'Flee'; tick = 3", "either `replay`"),
        ("shuld = 'Flee'", "a.test.toml:3"),
    ] {
        let problem = run("g.scxml", CHART, test).unwrap_err();
        assert!(problem.contains(error), "{test}: {problem}");
    }
    for (brain, text, test, error) in [
        ("a.asl", PLANS, "should_not = 'shoot'; event = '!atc'", "did you mean `act/0`?"),
        ("a.asl", PLANS, "should_not = 'shoot'; beliefs = ['ses(orc, 3)']", "did you mean `sees`?"),
        ("a.asl", PLANS, "should_not = 'shoot'; beliefs = ['sees(orc)']", "did you mean `sees/2`?"),
        ("l.rsp", LAWS, "should_not = 'l.rsp:1'; event = 'out(fel)'", "did you mean `fell`?"),
        ("l.rsp", LAWS, "should_not = 'l.rsp:1'; tuples = ['armd']", "did you mean `armed`?"),
        (
            "g.scxml",
            &CHART.replace("\"hit\"", "\"*\"").replace("_event.data.damage", "6"),
            "should_not = 'Flee'; event = 'hitt'",
            "did you mean `hit`?",
        ),
        ("a.asl", PLANS, "should_not = 'shoot'; in = ['Patrol']", "takes no `in`"),
        ("w.toml", WEIGHTS, "should_not = 'attack'; event = 'hit'", "takes no `event`"),
    ] {
        let problem = run(brain, text, test).unwrap_err();
        assert!(problem.contains(error), "{test}: {problem}");
    }
}

#[test]
fn files_are_checked_against_the_manifests_words() {
    for (name, text, word) in
        [("g.scxml", CHART, "health"), ("w.toml", WEIGHTS, "health"), ("a.asl", PLANS, "shoot(")]
    {
        assert_eq!(hosted::inspect(&[Source::new(name, text)], &host()).unwrap(), []);
        let problems =
            hosted::inspect(&[Source::new(name, &text.replace(word, &format!("x{word}")))], &host()).unwrap();
        assert!(problems[0].help.as_ref().unwrap().contains(word.trim_end_matches('(')), "{problems:?}");
    }
}
