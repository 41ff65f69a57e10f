use std::sync::Arc;

use crate::{Arguments, Handle, Host, Type, Typed, Value};

/// How a [`Word`] is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordKind {
    /// Read by its name alone.
    Fact(Type),
    /// Called inside an expression.
    Function(Type),
    /// Called for its effect.
    Action,
    /// Sent by the host.
    Event,
}

/// One thing that a host offers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Word {
    /// As a brain file spells it.
    pub name: String,
    /// How it is used.
    pub kind: WordKind,
    /// A call's parameters, or an event's data.
    pub parameters: Vec<(String, Type)>,
    /// What it means, for a designer.
    pub about: String,
}

#[doc(hidden)]
pub type Reader<H> = Arc<dyn for<'a> Fn(&<H as Host>::Context<'a>, &[Value]) -> Value + Send + Sync>;
#[doc(hidden)]
pub type Doer<H> = Arc<dyn for<'a> Fn(&mut <H as Host>::Context<'a>, &[Value]) + Send + Sync>;
#[doc(hidden)]
pub type Namer<H> = Arc<dyn for<'a> Fn(&<H as Host>::Context<'a>, Handle) -> String + Send + Sync>;

/// What a word runs.
#[doc(hidden)]
pub enum Callback<H: Host> {
    Read(Reader<H>),
    Do(Doer<H>),
    None,
}

/// What brain files may use of a game: its facts, functions, actions and events.
/// A word replaces an earlier one of the same name and kind.
pub struct Vocabulary<H: Host> {
    /// Each with its index among the readers or the doers.
    pub(crate) words: Vec<(Word, usize)>,
    pub(crate) readers: Vec<Reader<H>>,
    pub(crate) doers: Vec<Doer<H>>,
    pub(crate) choices: Vec<(String, Vec<String>)>,
    pub(crate) namer: Option<Namer<H>>,
}

impl<H: Host> Vocabulary<H> {
    /// A vocabulary with no words.
    pub fn new() -> Self {
        Vocabulary {
            words: Vec::new(),
            readers: Vec::new(),
            doers: Vec::new(),
            choices: Vec::new(),
            namer: None,
        }
    }

    /// Adds a value that is read by name, such as `health`.
    pub fn fact<R: Typed>(
        mut self,
        name: &str,
        about: &str,
        read: impl for<'a> Fn(&H::Context<'a>) -> R + Send + Sync + 'static,
    ) -> Self {
        self.add(name, WordKind::Fact(R::TYPE), &[], about, self.readers.len());
        self.readers.push(Arc::new(move |context, _| read(context).into()));
        self
    }

    /// Adds a function. `signature` names it and its parameters, as in `distanceTo(who)`.
    /// Explanations call it again, so it must have no effect.
    pub fn function<A: Arguments, R: Typed>(
        mut self,
        signature: &str,
        about: &str,
        call: impl for<'a> Fn(&H::Context<'a>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        self.add(signature, WordKind::Function(R::TYPE), A::TYPES, about, self.readers.len());
        self.readers.push(Arc::new(move |context, values| call(context, A::from_values(values)).into()));
        self
    }

    /// Adds something that a brain can do, such as `walkTo(place)`.
    pub fn action<A: Arguments>(
        mut self,
        signature: &str,
        about: &str,
        act: impl for<'a> Fn(&mut H::Context<'a>, A) + Send + Sync + 'static,
    ) -> Self {
        self.add(signature, WordKind::Action, A::TYPES, about, self.doers.len());
        self.doers.push(Arc::new(move |context, values| act(context, A::from_values(values))));
        self
    }

    /// Declares an event that the host sends, with the names and types of its data. Once one is declared,
    /// waiting for an event that nobody sends is an error.
    pub fn event(mut self, name: &str, data: &[(&str, Type)], about: &str) -> Self {
        let parameters = data.iter().map(|&(name, kind)| (name.to_owned(), kind)).collect();
        self.words
            .push((Word { name: name.into(), kind: WordKind::Event, parameters, about: about.into() }, 0));
        self
    }

    /// Lists the strings that may be written for every parameter called `parameter`, so that a misspelt
    /// one is an error at load.
    pub fn one_of(mut self, parameter: &str, allowed: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.choices.push((parameter.to_owned(), allowed.into_iter().map(Into::into).collect()));
        self
    }

    /// Says how explanations name a handle. Without it they show its number.
    pub fn naming(
        self,
        name: impl for<'a> Fn(&H::Context<'a>, Handle) -> String + Send + Sync + 'static,
    ) -> Self {
        Vocabulary { namer: Some(Arc::new(name)), ..self }
    }

    /// Every word, in the order declared.
    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().map(|(word, _)| word)
    }

    /// Every word, as a Markdown table for a manual.
    pub fn table(&self) -> String {
        format!("| Word | Is | Meaning |\n|---|---|---|\n{}", self.words().map(row).collect::<String>())
    }

    /// A value as an explanation shows it.
    pub(crate) fn show(&self, value: Value, context: &H::Context<'_>) -> String {
        match (value, &self.namer) {
            (Value::Handle(Some(handle)), Some(name)) => name(context, handle),
            (Value::Text(text), _) => format!("'{text}'"),
            _ => value.to_string(),
        }
    }

    fn add(&mut self, signature: &str, kind: WordKind, types: &[Type], about: &str, index: usize) {
        let mut names = signature.split(['(', ',', ')']).map(str::trim).filter(|name| !name.is_empty());
        let name = names.next().unwrap_or_default().to_owned();
        let parameters =
            types.iter().map(|&kind| (names.next().unwrap_or("value").to_owned(), kind)).collect();
        self.words.push((Word { name, kind, parameters, about: about.to_owned() }, index));
    }
}

impl<H: Host> Default for Vocabulary<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> Clone for Vocabulary<H> {
    fn clone(&self) -> Self {
        Vocabulary {
            words: self.words.clone(),
            readers: self.readers.clone(),
            doers: self.doers.clone(),
            choices: self.choices.clone(),
            namer: self.namer.clone(),
        }
    }
}

fn row(word: &Word) -> String {
    let names = || word.parameters.iter().map(|(name, _)| name.as_str());
    let call = || format!("{}({})", word.name, names().collect::<Vec<_>>().join(", "));
    let (spelling, kind) = match word.kind {
        WordKind::Fact(kind) => (word.name.clone(), kind.to_string()),
        WordKind::Function(kind) => (call(), kind.to_string()),
        WordKind::Action => (call(), "action".to_owned()),
        _ => (
            word.name.clone(),
            names().fold("event".to_owned(), |kind, name| format!("{kind}, with `_event.data.{name}`")),
        ),
    };
    format!("| `{spelling}` | {kind} | {} |\n", word.about)
}
