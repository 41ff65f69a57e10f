//! Tests that are kept from an attached game's decisions.

use std::time::Duration;

use cunning_core::games::{AgentId, Explanation, Files};
use cunning_core::{Decision, HostDeclaration, Reading, Seed, Source, Ticks};
use cunning_debugger::{BrainTest, Expectation, draft};

use crate::guard;

fn should(option: &str) -> Expectation {
    Expectation { about: String::new(), option: option.to_owned(), should: true, within: 1 }
}

/// Without its question, which a draft must not need.
fn signed(decision: Decision) -> Explanation {
    let mut explanation = Explanation::new(AgentId(0), String::new(), Ticks::ZERO, decision);
    explanation.question.clear();
    explanation
}

#[track_caller]
fn assert_passes(test: &BrainTest, brain: &Source, host: &[HostDeclaration]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.test.toml");
    std::fs::write(folder.path().join(brain.name()), brain.text()).unwrap();
    std::fs::write(&path, test.to_toml()).unwrap();
    let manifest = cunning_runtime::Manifest::new(host.to_vec());
    let verdict = BrainTest::run(&path, &[], &Files::in_folder(folder.path()), manifest.kinds()).unwrap();
    assert!(verdict.passed, "{}\n{}", verdict.summary, test.to_toml());
}

#[test]
fn a_charts_draft_has_exact_values_and_only_those_that_its_brain_can_be_given() {
    let (step, host) = (guard::step(), guard::words().offers());
    let known =
        [step.facts[0].1.clone(), vec![Reading::remark("note", "1"), Reading::number("frame", 7.0)]].concat();
    let test = draft(&step.explanations[0], &known, &host, &should("Chase")).unwrap();
    assert_passes(&test, &Source::new("g.scxml", guard::CHART), &host);
    assert!(test.to_toml().contains("in = [\"Patrol\"]"));
}

#[test]
fn a_plans_draft_has_its_whole_goal_and_beliefs() {
    let name = "a".repeat(200);
    let plans = format!("@shoot +!act({name}) : sees({name}, D) & D > 3 & ~safe.\n@idle +!act(_).");
    let brain = Source::new("a.asl", &plans);
    let program =
        cunning_bdi::Program::<()>::compile(std::slice::from_ref(&brain), &cunning_bdi::Vocabulary::new());
    let mut agent = program.unwrap().start("a", Seed(1));
    agent.explains = true;
    agent.perceive([format!("sees({name}, 3.00001)").parse().unwrap(), "~safe".parse().unwrap()]).unwrap();
    agent.adopt(format!("act({name})").parse().unwrap()).unwrap();
    agent.think(Duration::ZERO, 100, &mut ()).unwrap();
    let decision = signed(agent.drain_decisions().next().unwrap());
    assert_passes(&draft(&decision, &agent.facts(), &[], &should("shoot")).unwrap(), &brain, &[]);
}

#[test]
fn a_lotterys_draft_has_its_level_and_leaves_out_what_the_engine_works_out() {
    let text = "dials = { nerve = [1, 2] }\n[l]\nmeek = { base = 1 }\nbold = { when = 'health > 20', base = 'level > 0.5 ? nerve : 0' }";
    let (brain, words) = (Source::new("w.toml", text), guard::words());
    let weights = cunning_lottery::Weights::compile(&brain, &words).unwrap();
    let mut chooser = cunning_lottery::Chooser::new(Seed(1), 0.50001);
    chooser.explains = true;
    weights.lottery("l").unwrap().choose(&mut chooser, &());
    let decision = signed(chooser.drain_draws().next().unwrap().decision());
    let test = draft(&decision, &words.readings(&()), &words.offers(), &should("bold")).unwrap();
    assert_passes(&test, &brain, &words.offers());
}

#[test]
fn a_reaction_has_no_draft() {
    let laws = cunning_tuples::Laws::compile(&Source::new("l.rsp", "reaction(out(a), completion, out(b))."))
        .unwrap();
    let mut centres = cunning_tuples::Centres::new(Seed(1));
    centres.explains = true;
    let centre = centres.install("c", &laws);
    centres.request("me".into(), centre, "out(a)".parse().unwrap()).unwrap();
    let decision = signed(centres.drain_decisions().next().unwrap().1);
    assert_eq!(
        draft(&decision, &[], &[], &should("out")).unwrap_err().help.unwrap(),
        "write this test by hand"
    );
}
