//! Makes a test of a decision in an attached game, which has no replay to go back to.

use std::collections::BTreeMap;

use cunning_core::games::Explanation;
use cunning_core::{DecisionTrigger, ExactValue, HostDeclaration, Problem, Reading, ReadingKind, Status};

use crate::judge::LONGEST_WITHIN;
use crate::{BrainTest, Expectation};

/// A test that puts a brain where it was at this decision. `known` is what its agent last said that it knew.
pub fn draft(
    decision: &Explanation,
    known: &[Reading],
    host: &[HostDeclaration],
    expectation: &Expectation,
) -> Result<BrainTest, Problem> {
    let by_hand = |message: &str| Problem::new(message).with_help("write this test by hand");
    let place = decision.options.iter().find_map(|option| option.source.as_ref());
    let (Some(place), false) = (place, matches!(decision.trigger, Some(DecisionTrigger::Primitive(_))))
    else {
        return Err(by_hand("only a moment of a chart, plans or weights can be kept from an attached game"));
    };
    let mut test = BrainTest::expecting(expectation);
    test.within = Some(expectation.within.min(LONGEST_WITHIN)).filter(|&within| within > 1);
    (test.brain, test.states) = (Some(place.file.to_string()), decision.states.clone());
    if let Some(DecisionTrigger::Event(event) | DecisionTrigger::Goal(event)) = &decision.trigger {
        test.event = Some(event.clone());
    }
    for belief in known.iter().filter(|reading| reading.kind == ReadingKind::Belief) {
        let Some(ExactValue::Term { source, .. }) = &belief.exact else {
            return Err(by_hand(&format!("the belief `{}` is too large to keep", belief.name)));
        };
        test.beliefs.push(source.clone());
    }
    // A plan's variables come from its beliefs, and a test cannot give them.
    if !matches!(decision.trigger, Some(DecisionTrigger::Goal(_) | DecisionTrigger::Change(_))) {
        test.facts.extend(facts(decision, known, host));
    }
    Ok(test)
}

/// A name may have had several values, and the last one here counts: an option that was taken has the best claim, and
/// what the agent knew has the worst, since it was noted after the choice had taken effect.
fn facts(
    decision: &Explanation,
    known: &[Reading],
    host: &[HostDeclaration],
) -> BTreeMap<String, toml::Value> {
    let read = [Status::Outscored, Status::Blocked, Status::Chosen].into_iter().flat_map(|status| {
        decision
            .options
            .iter()
            .filter(move |option| option.status == status)
            .flat_map(|option| &option.readings)
    });
    let fact = |reading: &Reading| {
        let name = match &reading.kind {
            // A game may tell the studio facts that it offers to no brain.
            ReadingKind::Fact if host.iter().any(|word| word.name == reading.name) => &reading.name,
            ReadingKind::Variable | ReadingKind::EventData => &reading.name,
            ReadingKind::Call(function) => function,
            _ => return None,
        };
        Some((name.clone(), toml_value(reading.exact.as_ref()?)?))
    };
    known.iter().chain(read).filter_map(fact).collect()
}

fn toml_value(exact: &ExactValue) -> Option<toml::Value> {
    let number = |number: f64| match number.fract() == 0.0 && number.abs() < 1e15 {
        true => toml::Value::Integer(number as i64),
        false => toml::Value::Float(number),
    };
    Some(match exact {
        ExactValue::Number(exact) => number(*exact),
        ExactValue::Boolean(truth) => (*truth).into(),
        ExactValue::Text(text) => text.as_str().into(),
        ExactValue::Vector(parts) => parts.map(|part| number(part.into())).to_vec().into(),
        // TOML's integers are signed, so a handle with its top bit set is written as a negative one.
        ExactValue::Handle(Some(handle)) => (*handle as i64).into(),
        ExactValue::Handle(None) => "null".into(),
        _ => return None,
    })
}
