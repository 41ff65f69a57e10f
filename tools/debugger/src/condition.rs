//! A breakpoint's condition: an expression over whatever an agent knew and read.

use cunning_core::{Problem, Reading, Seed, Source, Stream};
use cunning_expr::{Compiler, Frame, Local, Scope, Type, Value, Vocabulary};

/// The first reading of a name counts.
struct Known<'a> {
    readings: &'a [&'a Reading],
    used: Vec<Value>,
    stream: Stream,
}

/// A value from the text that an explanation shows.
pub fn value_of(text: &str) -> Value {
    match (text.parse::<f64>(), text.parse::<bool>()) {
        (Ok(number), _) => number.into(),
        (_, Ok(truth)) => truth.into(),
        _ => text.trim_matches(['\'', '"']).into(),
    }
}

impl Scope for Known<'_> {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        let value = value_of(&self.readings.iter().find(|reading| reading.name == name)?.value);
        self.used.push(value);
        Some((Local(self.used.len() as u32 - 1), value.kind()))
    }

    fn names(&self) -> Vec<String> {
        self.readings.iter().map(|reading| reading.name.clone()).collect()
    }
}

impl Frame for Known<'_> {
    fn local(&self, local: Local) -> Value {
        self.used[local.0 as usize]
    }

    fn stream(&mut self) -> &mut Stream {
        &mut self.stream
    }
}

/// Names and their types differ from agent to agent, so the condition is compiled for each test.
pub fn holds(condition: &str, readings: &[&Reading], seed: Seed) -> Result<bool, Problem> {
    let (mut known, words) =
        (Known { readings, used: Vec::new(), stream: seed.stream() }, Vocabulary::<()>::new());
    let compiled = Compiler::new(condition, &words, &mut known).and_then(Compiler::expression);
    let expression =
        compiled.map_err(|mistake| mistake.placed(&Source::new("condition", condition), |offset| offset))?;
    Ok(expression.value(&mut known, &words, &()).holds())
}
