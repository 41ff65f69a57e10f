//! What a breakpoint's or a search's condition can read.

use cunning_core::{Reading, Seed, Source};
use cunning_debugger::{KnownNames, Search, Step, Trigger};

use crate::guard;

fn trigger(condition: &str) -> Trigger {
    Trigger { condition: condition.to_owned(), ..Trigger::default() }
}

fn known(step: &Step) -> KnownNames {
    let mut known = KnownNames::default();
    known.add_facts(&step.facts[0].1);
    known.add_functions(&guard::words().offers());
    known
}

/// Each must be accepted as a breakpoint and hold, and its opposite must fail.
#[track_caller]
fn assert_hold(step: &Step, conditions: &[&str]) {
    for condition in conditions {
        assert_eq!(known(step).check(&trigger(condition)), Ok(()), "{condition}");
        let found = [condition.to_string(), format!("!({condition})")].map(|condition| {
            let search = Search::among([step], &trigger(&condition), KnownNames::default(), |_| true);
            (search.count, search.passed_over, search.problem)
        });
        assert_eq!(found, [(1, 0, None), (0, 1, None)], "{condition}");
    }
}

#[test]
fn numbers_and_vectors_are_exact() {
    let conditions = [
        "health > 20",
        "unset != unset",
        "position.x > 0",
        "length(position) >= 5",
        "abs(position.y - 3) < 1",
    ];
    assert_hold(&guard::step(), &conditions);
}

#[test]
fn handles_compare_with_each_other_with_null_and_with_their_names() {
    let conditions = [
        "leader == null",
        "!leader && hero",
        "hero != null",
        "hero == target",
        "hero != rival",
        "hero == 'knight' && 'knight' == rival",
        "hero != 'orc' && hero != null",
        "hero != agent",
        "leader == 'null'",
    ];
    assert_hold(&guard::step(), &conditions);
}

#[test]
fn a_call_is_found_by_its_text_whatever_the_spacing_even_in_an_option_that_was_ruled_out() {
    let conditions = [
        "distanceTo(hero) < 2",
        "distanceTo ( hero )<2",
        "min(distanceTo(hero), 5) > 1.999",
        "count(hero,\"a b\") == 3",
        "In('Patrol')",
    ];
    assert_hold(&guard::step(), &conditions);
}

#[test]
fn a_call_that_was_never_read_is_an_error_and_a_misspelt_one_is_refused() {
    let step = guard::step();
    for condition in ["distanceTo(rival) < 2", "count(hero, 'ab') == 3"] {
        let problem = Search::among([&step], &trigger(condition), known(&step), |_| true).problem.unwrap();
        assert!(problem.message.starts_with("the agent did not read"), "{problem}");
    }
    for (condition, meant) in
        [("distanseTo(hero) < 2", "distanceTo"), ("flor(health) > 1", "floor"), ("positon.x > 0", "position")]
    {
        let problem = known(&step).check(&trigger(condition)).unwrap_err();
        assert_eq!(problem.help, Some(format!("did you mean `{meant}`?")));
    }
}

#[test]
fn variables_and_event_data_come_from_what_was_read_or_known() {
    let mut step = guard::step();
    let fear = cunning_core::ExactValue::Number(0.0001);
    step.facts[0].1.push(cunning_core::Reading::new(cunning_core::ReadingKind::Variable, "fear", fear));
    assert_hold(&step, &["rage == 0.25", "_event.data.damage > 1", "fear == 0.0001"]);
}

#[test]
fn a_belief_is_its_only_argument_and_prose_is_its_text() {
    let text = "life(2.00001). busy. mood(angry). said(\"hi\"). sees(orc, 3). ~safe.";
    let program =
        cunning_bdi::Program::<()>::compile(&[Source::new("a.asl", text)], &cunning_bdi::Vocabulary::new());
    let mut step = guard::step();
    step.facts[0].1 = program.unwrap().start("a", Seed(1)).facts();
    step.facts[0].1.push(Reading::remark("foe", "in sight"));
    assert_hold(
        &step,
        &["life > 2", "busy", "mood == 'angry'", "said == 'hi'", "sees == 'orc, 3'", "foe == 'in sight'"],
    );
    assert!(trigger("safe").test(&step)[0].is_err());
}
