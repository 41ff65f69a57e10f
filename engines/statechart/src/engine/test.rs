//! Puts an agent in the states of a kept test, and gives it that test's event.

use std::sync::Arc;
use std::time::Duration;

use cunning_core::Problem;
use cunning_engine::{Instance, TestFile, Turn, UnknownName};
use cunning_expr::Type;

use super::{ChartInstance, CompiledChart, parameters};
use crate::Event;
use crate::event::ANY;

const TIME_IN_STATE: &str = "timeInState";

pub fn start(
    chart: Arc<CompiledChart>,
    test: &mut dyn TestFile,
    turn: &mut Turn<'_>,
) -> Result<ChartInstance, Problem> {
    let time = Duration::try_from_secs_f64(test.number(TIME_IN_STATE)?).map_err(|_| {
        test.at(&format!("facts.{TIME_IN_STATE}"), Problem::new("this must be 0 seconds or more"))
    })?;
    let (states, identity, mut instance) = (test.list("in"), turn.identity, chart.instance(turn));
    instance.work(turn, |chart, agent, turn, scratch| {
        // With no states given, starting is part of the test.
        let saved =
            chart.resting_in(&states.iter().map(String::as_str).collect::<Vec<_>>(), time, identity.seed);
        let (saved, mut run) =
            (saved.map_err(|problem| test.at("in", problem))?, chart.run(agent, turn, scratch));
        let fit = run.fit(&saved, &parameters(run.context))?;
        if let Some((_, state)) = fit.dropped.first() {
            return Err(
                test.at("in", Problem::new(format!("the state `{state}` cannot be active with the others")))
            );
        }
        let steps = run.resume(&saved, &fit)?;
        for variable in &chart.model.variables {
            let given = match variable.kind {
                Type::Any => {
                    Type::ALL.into_iter().find_map(|kind| test.fact(&variable.name, kind).ok()).flatten()
                }
                kind => test.fact(&variable.name, kind)?,
            };
            given.map_or(Ok(()), |value| chart.set_variable(agent, &variable.name, value))?;
        }
        Ok(steps)
    })?;
    Ok(instance)
}

pub fn run(
    chart: Arc<CompiledChart>,
    test: &mut dyn TestFile,
    turn: &mut Turn<'_>,
) -> Result<ChartInstance, Problem> {
    let mut instance = start(chart, test, turn)?;
    let Some(name) = test.event() else { return instance.step(Duration::ZERO, turn).map(|_| instance) };
    let (mut event, words, model) = (Event::new(&name), turn.words, &instance.chart.0.model);
    if let Some(unknown) = UnknownName::of_event(&name, model.classes.descriptors(), words) {
        if model.transitions.iter().all(|transition| !transition.classes.contains(&ANY)) && !unknown.is_near {
            return Err(test.at("event", unknown.problem));
        }
        test.check_name("event", unknown)?;
    }
    if let Some(word) = words.event(&name) {
        let fields = words.get(word).parameters.iter().zip(words.parameters(word));
        for (field, &kind) in fields.take(Event::MOST_DATA) {
            let value = test.fact(&format!("_event.data.{}", field.name), kind)?;
            event = value.map_or(event, |value| event.with(&field.name, value));
        }
    }
    instance.input(event.into(), turn).map(|()| instance)
}
