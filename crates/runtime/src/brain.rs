use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use cunning_core::{BrainElement, Problem, Source};
use cunning_engine::{Compiled, Engine, Input, Mail, Strictness, UnknownName, Words};
use cunning_expr::{Text, Value};

/// Of brains inside one another.
pub const DEEPEST: usize = 8;

/// One brain's files, compiled against a host's words. Any number of agents and threads share it; it is cheap to clone.
#[derive(Clone)]
pub struct CompiledBrain(Arc<Parts>);

struct Parts {
    engine: &'static Engine,
    sources: Vec<Source>,
    /// How many of those are its own, and not named by another.
    own: usize,
    words: Arc<Words>,
    compiled: Arc<dyn Compiled>,
    inner: Vec<InnerBrain>,
    warnings: Vec<Problem>,
}

/// A brain that another runs.
pub struct InnerBrain {
    /// By which the outer brain's actions and saves know it.
    pub name: Text,
    pub brain: CompiledBrain,
    /// Whether it lives as long as the outer brain, and is not started afresh for each action.
    pub is_resident: bool,
    /// The elements of the outer brain that use it.
    pub users: Vec<BrainElement>,
}

impl CompiledBrain {
    pub(crate) fn from_parts(
        engine: &'static Engine,
        (sources, own): (Vec<Source>, usize),
        words: &Arc<Words>,
        compiled: Arc<dyn Compiled>,
        inner: Vec<InnerBrain>,
    ) -> CompiledBrain {
        let warnings = compiled
            .warnings()
            .iter()
            .chain(inner.iter().flat_map(|it| it.brain.warnings()))
            .cloned()
            .collect();
        CompiledBrain(Arc::new(Parts {
            engine,
            sources,
            own,
            words: words.clone(),
            compiled,
            inner,
            warnings,
        }))
    }

    /// What runs it.
    pub fn engine(&self) -> &'static Engine {
        self.0.engine
    }

    /// The name of its first file.
    pub fn name(&self) -> &str {
        self.0.sources[0].name()
    }

    /// What it was compiled from.
    pub fn sources(&self) -> &[Source] {
        &self.0.sources
    }

    /// The first of those, which no other names.
    pub fn own_sources(&self) -> &[Source] {
        &self.0.sources[..self.0.own]
    }

    /// What it was compiled against.
    #[inline]
    pub fn words(&self) -> &Arc<Words> {
        &self.0.words
    }

    /// Its parts that can run, each with a stable id and its place, and those of the brains that it runs.
    pub fn elements(&self) -> Vec<BrainElement> {
        let (mut elements, mut seen) = (self.0.compiled.elements(), BTreeSet::new());
        for inner in self.inner() {
            for mut element in inner.brain.elements() {
                if element.run_by.is_empty() {
                    element.run_by =
                        inner.users.iter().map(|user| (user.source.file.clone(), user.id.clone())).collect();
                }
                elements.extend(
                    seen.insert((element.source.file.clone(), element.id.clone())).then_some(element),
                );
            }
        }
        elements
    }

    /// What is allowed but probably a mistake.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// The names that [`Input::Choose`] may ask for.
    pub fn choices(&self) -> Vec<String> {
        self.0.compiled.choices()
    }

    /// Whether the two are one compilation, which is quicker to tell than whether they are equal.
    #[inline]
    pub fn is(&self, other: &CompiledBrain) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The input as this brain takes it, or why it does not. Mail that spells an event is that event to a brain that
    /// reads no mail.
    pub fn admit(&self, input: Input) -> Result<Input, Problem> {
        use cunning_engine::Content::{Event, Message};
        let Parts { compiled, words, .. } = &*self.0;
        let event = match &input {
            Input::Mail(mail) if !compiled.takes(&input) => match &mail.content {
                Event(event) => Some(*event),
                Message { force, literal, .. }
                    if force.is_some_and(|it| matches!(it.name(), "tell" | "achieve")) =>
                {
                    words.literal_event(literal)
                }
                _ => None,
            },
            _ => None,
        };
        let input = event.map_or(input, Input::Event);
        match &input {
            _ if !self.takes(&input) => Err(self.refusal(&input)),
            Input::Event(event) if words.strictness != Strictness::Lenient => {
                words.check_event(event).map(|()| input)
            }
            Input::Mail(Mail { content: Event(event), .. }) if words.event(event.name.as_str()).is_some() => {
                words.check_event(event).map(|()| input)
            }
            _ => Ok(input),
        }
    }

    /// The names in an input that neither its files nor the host has. It would let them pass, so a test looks for them.
    pub fn unknown_names(&self, input: &Input) -> Vec<UnknownName> {
        let mut unknown = self.0.compiled.unknown_names(input, self.words());
        for inner in self.inner().iter().filter(|inner| inner.brain.takes(input)) {
            let unknown_there = inner.brain.unknown_names(input);
            unknown.retain(|own| unknown_there.iter().any(|other| other.name == own.name));
        }
        unknown
    }

    /// What an agent can be given at its start, each with its type if it must have one.
    pub fn parameters(&self) -> Vec<(String, Option<cunning_expr::Type>)> {
        let inner = self.inner().iter().flat_map(|inner| inner.brain.parameters());
        self.0.compiled.parameters().into_iter().chain(inner).collect()
    }

    /// Refuses a parameter that none of an agent's brains has, or that has another type there.
    pub fn check_parameters(brains: &[&CompiledBrain], given: &[(Text, Value)]) -> Result<(), Problem> {
        if given.is_empty() {
            return Ok(());
        }
        let known: Vec<_> = brains.iter().flat_map(|brain| brain.parameters()).collect();
        given.iter().try_for_each(|(name, value)| {
            let mut types =
                known.iter().filter(|known| known.0 == name.as_str()).map(|known| known.1).peekable();
            if types.peek().is_none() {
                let problem = Problem::new(format!("there is no parameter `{name}`"));
                return Err(problem.suggesting(name.as_str(), known.iter().map(|known| &known.0)));
            }
            let misfit = types.flatten().find(|&kind| kind != value.kind());
            misfit.map_or(Ok(()), |kind| {
                Err(Problem::new(format!("`{name}` is a {kind}, not a {}", value.kind())))
            })
        })
    }

    /// Whether it takes an input, or a brain does that lives as long as it.
    pub(crate) fn takes(&self, input: &Input) -> bool {
        self.0.compiled.takes(input)
            || self.inner().iter().any(|inner| inner.is_resident && inner.brain.takes(input))
    }

    pub(crate) fn inner(&self) -> &[InnerBrain] {
        &self.0.inner
    }

    pub(crate) fn compiled(&self) -> Arc<dyn Compiled> {
        self.0.compiled.clone()
    }

    fn refusal(&self, input: &Input) -> Problem {
        let (name, choices) = (self.name(), self.choices());
        match input {
            Input::Choose { choice, .. } if !choices.is_empty() && !choices.contains(choice) => {
                Problem::new(format!("`{name}` has no choice `{choice}`")).suggesting(choice, choices)
            }
            Input::Goal(goal) if self.0.compiled.takes(&Input::Percepts(Vec::new())) => {
                Problem::new(format!("`{name}` has no plan for {}", input.describe())).suggesting(
                    goal.name().map_or("", |it| it.name()),
                    self.elements().iter().flat_map(|it| &it.names),
                )
            }
            _ => Problem::new(format!("`{name}` cannot take {}", input.describe())),
        }
    }
}

/// Two are equal if they have the same files and words.
impl PartialEq for CompiledBrain {
    fn eq(&self, other: &CompiledBrain) -> bool {
        self.is(other)
            || (self.engine().name, self.sources(), self.words())
                == (other.engine().name, other.sources(), other.words())
    }
}

impl fmt::Debug for CompiledBrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CompiledBrain").field(&self.name()).finish()
    }
}
