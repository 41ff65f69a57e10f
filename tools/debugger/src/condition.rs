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

/// A scope in which every name exists, with a type that is guessed.
#[derive(Clone, Default)]
struct Guessed {
    types: Vec<(String, Type)>,
    /// How many names the parser came to.
    reached: usize,
}

impl Scope for Guessed {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        if self.types.iter().all(|known| known.0 != name) {
            self.types.push((name.to_owned(), Type::Number));
        }
        self.reached += 1;
        self.types.iter().find(|known| known.0 == name).map(|known| (Local(0), known.1))
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Guessed {
    fn compile(mut self, condition: &str) -> (Guessed, Option<Problem>) {
        self.reached = 0;
        let words = Vocabulary::<()>::new();
        let mistake = Compiler::new(condition, &words, &mut self).and_then(Compiler::expression).err();
        (self, mistake.map(|mistake| mistake.placed(&Source::new("condition", condition), |offset| offset)))
    }

    /// Every way to give other types to one or two of the last few names.
    fn neighbours(&self) -> impl Iterator<Item = Guessed> {
        const TYPES: [Type; 5] = [Type::Number, Type::Boolean, Type::Text, Type::Vector, Type::Handle];
        let changes =
            || (0..self.types.len()).rev().take(4).flat_map(|index| TYPES.map(|kind| (index, kind)));
        let pairs = changes().flat_map(move |first| changes().map(move |second| [first, second]));
        changes().map(|only| [only; 2]).chain(pairs).map(|pair| {
            let mut guess = self.clone();
            pair.into_iter().for_each(|(index, kind)| guess.types[index].1 = kind);
            guess
        })
    }
}

/// The names that a condition reads, or why no agent could ever test it. Their types are not known until an agent
/// does, so a mistake counts only if no other guess at them gets the parser further.
pub fn names_in(condition: &str) -> Result<Vec<String>, Problem> {
    if condition.trim().is_empty() {
        return Ok(Vec::new());
    }
    let (mut guess, mut mistake) = Guessed::default().compile(condition);
    while let Some(problem) = mistake {
        let tried: Vec<_> = guess.neighbours().map(|other| other.compile(condition)).collect();
        let Some(better) =
            tried.iter().find(|(other, mistake)| mistake.is_none() || other.reached > guess.reached)
        else {
            let others = tried.into_iter().filter_map(|tried| tried.1);
            let column = |problem: &Problem| problem.excerpt.as_ref().map(|excerpt| excerpt.column);
            return Err(
                others.fold(problem, |best, other| if column(&other) > column(&best) { other } else { best })
            );
        };
        (guess, mistake) = better.clone();
    }
    Ok(guess.types.into_iter().map(|known| known.0).collect())
}

/// The texts that a condition compares `agent` with.
pub fn agents_in(condition: &str) -> impl Iterator<Item = &str> {
    let parts: Vec<&str> = condition.split(['\'', '"']).collect();
    let compared = parts.windows(3).step_by(2).filter(|around| {
        let [before, after] = [around[0], around[2]].map(|code| code.replace(' ', "").replace("!=", "=="));
        before.ends_with("agent==") || after.starts_with("==agent")
    });
    compared.map(|around| around[1]).collect::<Vec<_>>().into_iter()
}
