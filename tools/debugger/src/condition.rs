//! A breakpoint's condition: an expression over whatever an agent knew and read.

use cunning_core::{ExactValue, Problem, Reading, Seed, Source, Stream};
use cunning_expr::{
    Compiler, Frame, Handle, Local, Recording, Scope, Type, Value, Vocabulary, builtin_names, is_same_text,
};

/// The first reading of a name counts.
struct Known<'a> {
    readings: &'a [&'a Reading],
    /// By local, each with the reading that it came from.
    used: Vec<(Value, &'a Reading)>,
    stream: Stream,
}

/// Prose, and a term that is more than one plain value, can only be compared as the text that is shown.
fn value_of(reading: &Reading) -> Value {
    let plain = match &reading.exact {
        Some(ExactValue::Term { plain, .. }) => plain.as_deref(),
        exact => exact.as_ref(),
    };
    match plain {
        Some(&ExactValue::Number(number)) => number.into(),
        Some(&ExactValue::Boolean(truth)) => truth.into(),
        Some(ExactValue::Text(text)) => text.as_str().into(),
        Some(&ExactValue::Vector(vector)) => vector.into(),
        Some(ExactValue::Handle(handle)) => handle.map(Handle).into(),
        _ => reading.value.as_str().into(),
    }
}

pub fn is_builtin(function: &str) -> bool {
    builtin_names().any(|name| name == function.strip_prefix("Math.").unwrap_or(function))
}

impl<'a> Known<'a> {
    fn add(&mut self, value: Value, reading: &'a Reading) -> (Local, Type) {
        self.used.push((value, reading));
        (Local(self.used.len() as u32 - 1), value.kind())
    }
}

impl Scope for Known<'_> {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        let reading = self.readings.iter().find(|reading| reading.name == name)?;
        Some(self.add(value_of(reading), reading))
    }

    fn names(&self) -> Vec<String> {
        self.readings.iter().map(|reading| reading.name.clone()).collect()
    }

    fn recording(&mut self) -> Option<&mut dyn Recording> {
        Some(self)
    }
}

impl Recording for Known<'_> {
    fn call(&mut self, function: &str, text: &str) -> Option<Result<(Local, Type), Problem>> {
        match self.readings.iter().find(|reading| is_same_text(&reading.name, text)) {
            Some(reading) => Some(Ok(self.add(value_of(reading), reading))),
            None if is_builtin(function) => None,
            None => Some(Err(Problem::new(format!("the agent did not read `{text}` when it chose"))
                .suggesting(text, self.names()))),
        }
    }

    fn shown(&mut self, local: Local) -> Local {
        let reading = self.used[local.0 as usize].1;
        self.add(reading.value.as_str().into(), reading).0
    }
}

impl Frame for Known<'_> {
    fn local(&self, local: Local) -> Value {
        self.used[local.0 as usize].0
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

/// What a condition needs an agent to have read.
#[derive(Clone, PartialEq)]
pub enum Input {
    Name(String),
    Call { function: String, text: String },
}

/// A scope in which every name and call exists, with a type that is guessed.
#[derive(Clone)]
struct Guessed<'a> {
    types: Vec<(Input, Type)>,
    /// How many names the parser came to.
    reached: usize,
    is_recorded: &'a dyn Fn(&str) -> bool,
}

impl Scope for Guessed<'_> {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        Some(self.guess(Input::Name(name.to_owned())))
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn recording(&mut self) -> Option<&mut dyn Recording> {
        Some(self)
    }
}

impl Recording for Guessed<'_> {
    fn call(&mut self, function: &str, text: &str) -> Option<Result<(Local, Type), Problem>> {
        let input = Input::Call { function: function.to_owned(), text: text.to_owned() };
        (self.is_recorded)(function).then(|| Ok(self.guess(input)))
    }

    fn shown(&mut self, local: Local) -> Local {
        local
    }
}

impl Guessed<'_> {
    fn guess(&mut self, input: Input) -> (Local, Type) {
        self.reached += 1;
        let known = self.types.iter().find(|known| known.0 == input).map(|known| known.1);
        (Local(0), known.unwrap_or_else(|| self.types.push_mut((input, Type::Number)).1))
    }

    fn compile(mut self, condition: &str) -> (Self, Option<Problem>) {
        self.reached = 0;
        let words = Vocabulary::<()>::new();
        let mistake = Compiler::new(condition, &words, &mut self).and_then(Compiler::expression).err();
        (self, mistake.map(|mistake| mistake.placed(&Source::new("condition", condition), |offset| offset)))
    }

    /// Every way to give other types to one or two of the last few names.
    fn neighbours(&self) -> impl Iterator<Item = Self> {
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

/// What a condition reads, or why no agent could ever test it. The types are not known until an agent does, so a mistake
/// counts only if no other guess at them gets the parser further. `is_recorded` tells the functions whose calls are
/// looked up from those that are worked out.
pub fn inputs(condition: &str, is_recorded: &dyn Fn(&str) -> bool) -> Result<Vec<Input>, Problem> {
    if condition.trim().is_empty() {
        return Ok(Vec::new());
    }
    let (mut guess, mut mistake) = Guessed { types: Vec::new(), reached: 0, is_recorded }.compile(condition);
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
