//! Puts an agent in the states of a kept test, and gives it that test's event.

use std::time::Duration;

use cunning_core::{Problem, Role};
use cunning_engine::{TestFile, Turn};

use crate::event::ANY;
use crate::{Chart, Event, Scratch};

const TIME_IN_STATE: &str = "timeInState";

pub fn run(
    chart: &Chart<Turn<'static>>,
    test: &mut dyn TestFile,
    turn: &mut Turn<'_>,
    scratch: &mut Scratch,
) -> Result<(), Problem> {
    let time = Duration::try_from_secs_f64(test.number(TIME_IN_STATE)?).map_err(|_| {
        test.at(&format!("facts.{TIME_IN_STATE}"), Problem::new("this must be 0 seconds or more"))
    })?;
    let states = test.list("in");
    // With no states given, starting is part of the test.
    let started = chart.start_in(
        &states.iter().map(String::as_str).collect::<Vec<_>>(),
        time,
        turn.identity.seed,
        turn,
        scratch,
    );
    let mut agent =
        started.map_err(|problem| if problem.file.is_some() { problem } else { test.at("in", problem) })?;
    for variable in &chart.model.variables {
        if let Some(value) = test.fact(&variable.name, variable.kind)? {
            chart.set_variable(&mut agent, &variable.name, value)?;
        }
    }
    let Some(name) = test.event() else { return chart.advance(&mut agent, Duration::ZERO, turn, scratch) };
    let (mut event, words) = (Event::new(&name), turn.words);
    let is_awaited = chart.model.classes.of(event.name) != ANY
        || chart.model.transitions.iter().any(|transition| transition.classes.contains(&ANY));
    match words.event(&name) {
        Some(word) => {
            for (field, &kind) in
                words.get(word).parameters.iter().zip(words.parameters(word)).take(Event::MOST_DATA)
            {
                let value = test.fact(&format!("_event.data.{}", field.name), kind)?;
                event = value.map_or(event, |value| event.with(&field.name, value));
            }
        }
        None if is_awaited => {}
        None => {
            let known = words.with_role(Role::Event).map(|word| &word.1.name);
            return Err(test
                .at("event", Problem::new(format!("there is no event `{name}`")))
                .suggesting(&name, known));
        }
    }
    chart.send_in_full(&mut agent, &event, turn, scratch)
}
