//! Tests of format 2 that are written by hand.

use std::fs;

use cunning_core::games::Files;
use cunning_debugger::BrainTest;
use cunning_runtime::*;

const CHART: &str = r#"<scxml>
  <datamodel><data id="nerve" expr="20"/></datamodel>
  <state id="Patrol">
    <transition event="hit" cond="_event.data.damage > 5" target="Flee"/>
    <transition event="hit" cond="distanceTo(_event.data.by) &lt; 2" target="Fight"/>
    <transition cond="timeInState > 1 &amp;&amp; health &lt; nerve" target="Rest"/>
  </state>
  <state id="Flee"><onentry><do action="run()"/></onentry><transition event="run.done" target="Rest"/></state>
  <state id="Fight"/><state id="Rest"/>
</scxml>"#;
const FILES: [(&str, &str); 7] = [
    (
        "h.scxml",
        r#"<scxml><datamodel><data id="left" expr="0"/></datamodel>
  <state id="Calm"><transition event="bell" target="Count"/></state>
  <state id="Count">
    <onentry><assign location="left" expr="health"/></onentry>
    <transition cond="left > 50" target="Fight"/><transition target="Flee"/>
  </state>
  <state id="Fight"/><state id="Flee"/></scxml>"#,
    ),
    ("g.scxml", CHART),
    (
        "w.toml",
        "[tactic]\nuntil = ['bell']\nattack = { when = 'health > 50' }\nclinch = { when = 'health <= 50' }\n",
    ),
    (
        "a.asl",
        "@shoot +!act : sees(Who) & host.near(5, Who) <- aim(Who); !fire.\n@idle +!act.\n@obey +order(_).",
    ),
    ("b.asl", "@fire +!fire <- .send(captain, tell, fired); !cheer.\n@cheer +!cheer."),
    ("l.rsp", "reaction(out(fell), completion, (in(armed), out(dropped)))."),
    ("c.csv", "solution,health\ncharge,90\nhide,10\n"),
];

fn manifest() -> Manifest {
    let words = Vocabulary::<In<()>>::new()
        .fact("health", "", |_| 0.0)
        .function("distanceTo(who)", "", |_, _: Option<Handle>| 0.0)
        .query("near(Radius, Who)", "", |_, _: f64| [0.0])
        .event("bell", &[], "")
        .belief("sees(Who)", "")
        .event("hit", &[("damage", Type::Number), ("by", Type::Handle)], "")
        .running_action("run()", "", |_, (), _| Progress::Running)
        .running_action("aim(who)", "", |_, _: Text, _| Progress::Running);
    Runtime::new(words, Seed(1)).manifest()
}

/// Whether it passes, or its error. A `;` and a space in the test stand for a line break.
fn run(brain: &str, test: &str) -> Result<bool, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.test.toml");
    FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    fs::write(folder.path().join("game.json"), manifest().to_json()).unwrap();
    let brain = if brain == "a.asl" { "['a.asl', 'b.asl']".to_owned() } else { format!("'{brain}'") };
    let text = format!("\u{feff}format = 2; host = 'game.json'; brain = {brain}; {test}");
    fs::write(&path, text.replace("; ", "\r\n")).unwrap();
    let verdict = BrainTest::run(&path, &[], &Files::in_folder(folder.path()), &[]);
    verdict.map(|verdict| verdict.passed).map_err(|problems| problems.to_string())
}

#[test]
fn each_key_decides_whether_a_test_passes() {
    const ACT: &str = "[queries]; 'near(5, _)' = ['orc']; [[steps]]; inputs = [{ goal = 'act' }]";
    let aimed = format!(
        "should = 'fire'; within = 3; beliefs = ['sees(orc)']; {ACT}; actions = [{{ action = 'aim', result = '#' }}]"
    );
    let sent = aimed.replace("'#'", "'succeeded'").replace("'fire'", "'cheer'; agents = { # = 2 }");
    let seen = format!("should = 'shoot'; beliefs = ['sees(#)']; {ACT}");
    for (brain, test, good, bad) in [
        ("g.scxml", "should = 'Rest'; facts = { health = 5 }; [[steps]]; seconds = [0.4, #]", "0.7", "0.5"),
        (
            "g.scxml",
            "should = 'Flee'; facts = { distanceTo = 9 }; [[steps]]; inputs = [{ event = 'hit', data = { damage = # } }]",
            "6",
            "5",
        ),
        (
            "g.scxml",
            "should = 'Fight'; agents = { orc = 7 }; facts = { distanceTo = 9, 'distanceTo(\"orc\")' = 1 }; [[steps]]; inputs = [{ event = 'hit', data = { by = # } }]",
            "7",
            "8",
        ),
        (
            "g.scxml",
            "should = 'Rest'; within = #; facts = { health = 5 }; [[steps]]; seconds = 0.4",
            "3",
            "2",
        ),
        (
            "g.scxml",
            "should = 'Rest'; within = #; facts = { health = 5 }; [[steps]]; seconds = 0.4; repeat = 9",
            "3",
            "2",
        ),
        (
            "g.scxml",
            "should = 'Rest'; facts = { health = 50 }; [[steps]]; seconds = 2; [[steps]]; facts = { health = # }",
            "19.999999999",
            "20",
        ),
        (
            "g.scxml",
            "should = 'Rest'; in = ['Patrol']; time_in_state = 2; parameters = { nerve = # }; facts = { health = 50 }",
            "60",
            "40",
        ),
        (
            "g.scxml",
            "should = 'Rest'; [[steps]]; inputs = [{ event = 'hit', data = { damage = 9 } }]; [[steps]]; finished = [{ action = 'run', result = '#' }]",
            "succeeded",
            "failed",
        ),
        (
            "w.toml",
            "should = 'attack'; [[steps]]; inputs = [{ choose = 'tactic', facts = { health = # } }]",
            "90",
            "10",
        ),
        (
            "w.toml",
            "should = 'orc'; [[steps]]; inputs = [{ choose = 'tactic', tickets = [{ option = 'attack', name = 'orc', facts = { health = # } }] }]",
            "90",
            "10",
        ),
        ("a.asl", &seen, "orc", "elf"),
        ("a.asl", &aimed, "succeeded", "running"),
        ("a.asl", &sent, "captain", "cook"),
        (
            "a.asl",
            "should = 'obey'; [[steps]]; inputs = [{ mail = 'order(go)', force = '#', from = 'captain' }]",
            "tell",
            "untell",
        ),
        (
            "l.rsp",
            "should = 'l.rsp:1'; tuples = ['#']; [[steps]]; inputs = [{ request = 'out(fell)' }]",
            "armed",
            "dropped",
        ),
        (
            "c.csv",
            "should = 'hide'; facts = { health = # }; [[steps]]; inputs = [{ choose = 'c' }]",
            "20",
            "80",
        ),
    ] {
        assert_eq!(
            [good, bad].map(|given| run(brain, &test.replace('#', given))),
            [Ok(true), Ok(false)],
            "{test}"
        );
    }
}

#[test]
fn a_value_is_missing_only_if_the_brain_needs_it_to_decide() {
    let hit = |damage| {
        format!(
            "should = 'Flee'; [[steps]]; inputs = [{{ event = 'hit', data = {{ damage = {damage}, by = 7 }} }}]"
        )
    };
    assert_eq!(run("g.scxml", &hit(9)), Ok(true));
    let problem = run("g.scxml", &hit(1)).unwrap_err();
    assert!(problem.contains("a.test.toml:5") && problem.contains("`\"distanceTo(7)\" = 0`"), "{problem}");
    let problem =
        run("a.asl", "should_not = 'shoot'; beliefs = ['sees(orc)']; [[steps]]; inputs = [{ goal = 'act' }]");
    assert!(problem.unwrap_err().contains("under `[queries]`, add a line such as `\"near(5, orc)\" = []`"));
}

#[test]
fn a_value_that_is_asked_for_after_the_choice_is_not_missed_but_one_that_leads_to_it_is() {
    let bell = |expectation: &str| {
        run("h.scxml", &format!("{expectation}; [[steps]]; inputs = [{{ event = 'bell' }}]"))
    };
    assert_eq!((bell("should = 'Count'"), bell("should_not = 'Count'")), (Ok(true), Ok(false)));
    for expectation in ["should = 'Flee'", "should_not = 'Fight'"] {
        assert!(bell(expectation).unwrap_err().contains("needs `health`"), "{expectation}");
    }
}

#[test]
fn a_misspelt_name_is_an_error_at_its_line_with_a_suggestion() {
    for (brain, test, suggestion) in [
        ("g.scxml", "should_not = 'Fle'", "Flee"),
        ("g.scxml", "should_not = 'Flee'; in = ['Patrl']", "Patrol"),
        ("g.scxml", "should_not = 'Flee'; parameters = { nerv = 1 }", "nerve"),
        ("g.scxml", "should_not = 'Flee'; [facts]; helth = 1", "health"),
        ("g.scxml", "should_not = 'Flee'; [facts]; 'distanceT(1.5)' = 1", "distanceTo"),
        ("g.scxml", "should_not = 'Flee'; agents = { orc = 7 }; [facts]; 'distanceTo(\"ork\")' = 1", "orc"),
        ("g.scxml", "should_not = 'Flee'; [[steps]]; second = 1", "seconds"),
        ("g.scxml", "should_not = 'Flee'; [[steps]]; inputs = [{ event = 'hitt' }]", "hit"),
        ("g.scxml", "should_not = 'Flee'; [[steps]]; inputs = [{ event = 'run.don' }]", "run.done"),
        (
            "g.scxml",
            "should_not = 'Flee'; [[steps]]; inputs = [{ event = 'hit', data = { damge = 1 } }]",
            "damage",
        ),
        ("g.scxml", "should_not = 'Flee'; [[steps]]; actions = [{ action = 'runn' }]", "run"),
        ("g.scxml", "should_not = 'Flee'; [[steps]]; finished = [{ action = 'runn' }]", "run"),
        ("w.toml", "should_not = 'attack'; [[steps]]; inputs = [{ event = 'bel' }]", "bell"),
        ("w.toml", "should_not = 'attack'; [[steps]]; inputs = [{ choose = 'tactics' }]", "tactic"),
        (
            "w.toml",
            "should_not = 'attack'; [[steps]]; inputs = [{ choose = 'tactic', facts = { helth = 1 } }]",
            "health",
        ),
        (
            "w.toml",
            "should_not = 'attack'; [[steps]]; inputs = [{ choose = 'tactic', tickets = [{ option = 'atack' }] }]",
            "attack",
        ),
        ("a.asl", "should_not = 'shoot'; beliefs = ['ses(orc)']", "sees"),
        ("a.asl", "should_not = 'shoot'; beliefs = ['sees(orc, 3)']", "sees/1"),
        ("a.asl", "should_not = 'shoot'; [queries]; 'neer(5, _)' = []", "near"),
        ("a.asl", "should_not = 'shoot'; [queries]; ses = []", "sees"),
        ("a.asl", "should_not = 'shoot'; [[steps]]; inputs = [{ percepts = ['ses(orc)'] }]", "sees"),
        ("a.asl", "should_not = 'shoot'; [[steps]]; inputs = [{ goal = 'atc' }]", "act"),
        ("a.asl", "should_not = 'obey'; [[steps]]; inputs = [{ mail = 'ordr(go)', from = 'a' }]", "order"),
        (
            "a.asl",
            "should_not = 'obey'; [[steps]]; inputs = [{ mail = 'act', force = 'acheive', from = 'a' }]",
            "achieve",
        ),
        ("l.rsp", "should_not = 'l.rsp:1'; tuples = ['armd']", "armed"),
        ("l.rsp", "should_not = 'l.rsp:1'; [[steps]]; inputs = [{ request = 'out(fel)' }]", "fell"),
        (
            "c.csv",
            "should_not = 'hide'; [[steps]]; inputs = [{ choose = 'c', facts = { helth = 1 } }]",
            "health",
        ),
    ] {
        let (problem, line) = (run(brain, test).unwrap_err(), 3 + test.split("; ").count());
        assert!(problem.contains(&format!("did you mean `{suggestion}`?")), "{test}: {problem}");
        assert!(problem.contains(&format!("a.test.toml:{line}:")), "{test}: {problem}");
    }
    assert_eq!(run("l.rsp", "should_not = 'l.rsp:1'; tuples = ['armd']; undeclared = ['armd']"), Ok(true));
}

#[test]
fn a_test_that_makes_no_sense_says_why() {
    let deep = format!("beliefs = ['{}']", "sees(".repeat(50_000));
    let (nested, huge) =
        (format!("facts = {{ health = {} }}", "[".repeat(50_000)), format!("# {}", "x".repeat(1 << 20)));
    for (brain, test, error) in [
        ("g.scxml", "[[steps]]; seconds = -1", "a number of seconds"),
        ("g.scxml", "[[steps]]; seconds = inf", "a number of seconds"),
        ("g.scxml", "[[steps]]; repeat = 0", "from 1 to 100000"),
        ("g.scxml", "[[steps]]; repeat = 100000; [[steps]]", "at most 100000 steps"),
        ("g.scxml", "within = 100001", "from 1 to 100000"),
        ("g.scxml", "in = ['Flee', 'Rest']", "cannot be active with the others"),
        ("g.scxml", "beliefs = []", "takes no `beliefs`"),
        ("g.scxml", "facts = { health = 'high' }", "must be a number"),
        ("g.scxml", "facts = { nerve = 1 }", "under `[parameters]`"),
        ("g.scxml", "facts = { 'distanceTo(1, 2)' = 1 }", "takes 1 arguments"),
        ("g.scxml", "agents = { a = 1, b = 1 }", "a handle of its own"),
        ("g.scxml", "[[steps]]; inputs = [{ from = 'a' }]", "an input needs one of"),
        ("g.scxml", "[[steps]]; inputs = [{ event = 'hit', reward = 1 }]", "does not go with"),
        ("g.scxml", "[[steps]]; inputs = [{ reward = 1 }]", "cannot take a reward"),
        (
            "g.scxml",
            "[[steps]]; inputs = [{ event = 'a', data = { a = 1, b = 1, c = 1, d = 1, e = 1 } }]",
            "at most 4",
        ),
        ("g.scxml", "[state]; saved = 'eJw='", "damaged"),
        ("g.scxml", "seed = 1; [state]; saved = ''", "starts afresh"),
        ("g.scxml", &nested, "a.test.toml:5"),
        ("g.scxml", &huge, "limit of 1 MiB"),
        ("w.toml", "", "nothing asks this brain"),
        ("a.asl", "[queries]; 'near(5)' = []", "near(Radius, Who)"),
        ("a.asl", "[queries]; 'near(5, _)' = ['a, b']", "each as \"Who\""),
        ("a.asl", &deep, "not an AgentSpeak literal"),
        ("gone.scxml", "", "no file `gone.scxml`"),
    ] {
        let problem = run(brain, &format!("should_not = 'Flee'; {test}")).unwrap_err();
        assert!(problem.contains(error), "{test:.80}: {problem:.400}");
    }
}
