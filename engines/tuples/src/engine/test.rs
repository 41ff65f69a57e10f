//! Gives a centre the tuples of a kept test, and then makes that test's request.

use std::time::Duration;

use cunning_core::Problem;
use cunning_engine::{Instance, TestFile, Turn};

use super::CompiledLaws;
use crate::{Request, atom, parse};

pub fn run(laws: &CompiledLaws, test: &mut dyn TestFile, turn: &mut Turn<'_>) -> Result<(), Problem> {
    let tuples = test.list("tuples").into_iter().enumerate();
    let tuples = tuples
        .map(|(index, text)| parse(&text).map_err(|problem| test.at(&format!("tuples.{index}"), problem)));
    let mut instance = laws.found(tuples.collect::<Result<_, _>>()?, turn)?;
    instance.step(Duration::ZERO, turn)?;
    if let Some(event) = test.event() {
        let request: Request = event.parse().map_err(|problem| test.at("event", problem))?;
        instance.request(atom("me"), &request.call(None), None, turn)?;
        instance.report(turn);
    }
    Ok(())
}
