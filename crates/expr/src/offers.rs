//! A vocabulary as plain data, and back.

use std::sync::Arc;

use cunning_core::{HostDeclaration, Parameter, Problem, Reading, ReadingKind, Role};

use crate::value::MOST_ARGUMENTS;
use crate::{Host, Type, Value, Vocabulary, Word, WordKind};

const TYPES: [Type; 5] = [Type::Number, Type::Boolean, Type::Text, Type::Vector, Type::Handle];

impl<H: Host> Vocabulary<H> {
    /// Every word, for a manifest or an editor.
    pub fn offers(&self) -> Vec<HostDeclaration> {
        let parameter = |(name, kind): &(String, Type)| {
            let choices = self.choices.iter().rfind(|choices| choices.0 == *name);
            let choices = choices.map(|choices| choices.1.clone()).unwrap_or_default();
            Parameter { name: name.clone(), kind: kind.to_string(), choices }
        };
        let offer = |word: &Word| {
            let (role, gives) = match word.kind {
                WordKind::Fact(kind) => (Role::Fact, Some(kind)),
                WordKind::Function(kind) => (Role::Function, Some(kind)),
                WordKind::Action => (Role::Action, None),
                WordKind::Event => (Role::Event, None),
            };
            let mut offer = HostDeclaration::new(
                role,
                &word.name,
                word.parameters.iter().map(parameter).collect(),
                &word.about,
            );
            offer.gives = gives.map(|kind| kind.to_string());
            offer
        };
        self.words().map(offer).collect()
    }

    /// The value of every fact.
    pub fn readings(&self, context: &H::Context<'_>) -> Vec<Reading> {
        let facts = self.words.iter().filter(|(word, _)| matches!(word.kind, WordKind::Fact(_)));
        let read = |(word, reader): &(Word, usize)| {
            self.reading(ReadingKind::Fact, &word.name, self.readers[*reader](context, &[]), context)
        };
        facts.map(read).collect()
    }

    /// One of an agent's own variables, with a handle shown by the host's name for it.
    #[doc(hidden)]
    pub fn variable_reading(&self, name: &str, value: Value, context: &H::Context<'_>) -> Reading {
        self.reading(ReadingKind::Variable, name, value, context)
    }

    pub(crate) fn reading(
        &self,
        kind: ReadingKind,
        name: &str,
        value: Value,
        context: &H::Context<'_>,
    ) -> Reading {
        Reading::shown_as(kind, name, self.show(value, context), Some(value.into()))
    }

    /// Adds an action whose parameters are not known until the program runs, as in a binding to another language.
    #[doc(hidden)]
    pub fn untyped_action(
        mut self,
        name: &str,
        parameters: Vec<(String, Type)>,
        act: impl for<'a> Fn(&mut H::Context<'a>, &[Value]) + Send + Sync + 'static,
    ) -> Result<Self, Problem> {
        let count = parameters.len();
        if count > MOST_ARGUMENTS {
            return Err(Problem::new(format!("`{name}` has more than {MOST_ARGUMENTS} parameters")));
        }
        self.words.push((
            Word { name: name.to_owned(), kind: WordKind::Action, parameters, about: String::new() },
            self.doers.len(),
        ));
        self.doers.push(Arc::new(move |context, values| act(context, &values[..count])));
        Ok(self)
    }

    /// The same words for another host, which is asked for each by its description. What was compiled with these runs with those.
    #[doc(hidden)]
    pub fn relayed<R: Host>(
        &self,
        read: for<'a> fn(&R::Context<'a>, &Word, &[Value]) -> Value,
        act: for<'a> fn(&mut R::Context<'a>, &Word, &[Value]),
    ) -> Vocabulary<R> {
        let mut relayed = Vocabulary::<R>::new();
        (relayed.words, relayed.choices) = (self.words.clone(), self.choices.clone());
        for word in self.words().cloned() {
            let count = word.parameters.len();
            match word.kind {
                WordKind::Action => {
                    relayed.doers.push(Arc::new(move |context, values| act(context, &word, &values[..count])))
                }
                WordKind::Event => {}
                _ => relayed
                    .readers
                    .push(Arc::new(move |context, values| read(context, &word, &values[..count]))),
            }
        }
        relayed
    }
}

impl Vocabulary<()> {
    /// A host's words without the host. Actions do nothing, and a fact or a function always gives what `value`
    /// says for its name and type.
    pub fn from_manifest(
        offers: &[HostDeclaration],
        mut value: impl FnMut(&str, Type) -> Result<Value, Problem>,
    ) -> Result<Vocabulary<()>, Problem> {
        let mut words = Vocabulary::<()>::new();
        for HostDeclaration { role, name, parameters, gives, about, .. } in offers {
            let named = |kind: &str| {
                TYPES.into_iter().find(|known| known.to_string() == kind).ok_or_else(|| {
                    let problem = Problem::new(format!("`{name}` has the unknown type `{kind}`"));
                    problem.suggesting(kind, TYPES.map(|known| known.to_string()))
                })
            };
            let gives = || named(gives.as_deref().unwrap_or_default());
            let (kind, index) = match role {
                Role::Fact => (WordKind::Fact(gives()?), words.readers.len()),
                Role::Function => (WordKind::Function(gives()?), words.readers.len()),
                Role::Action => (WordKind::Action, words.doers.len()),
                Role::Event => (WordKind::Event, 0),
                _ => continue,
            };
            if kind != WordKind::Event && parameters.len() > MOST_ARGUMENTS {
                return Err(Problem::new(format!("`{name}` has more than {MOST_ARGUMENTS} parameters")));
            }
            match kind {
                WordKind::Fact(kind) | WordKind::Function(kind) => {
                    let value = value(name, kind)?;
                    words.readers.push(Arc::new(move |_, _| value));
                }
                _ => words.doers.push(Arc::new(|_, _| {})),
            }
            let limited = parameters.iter().filter(|parameter| !parameter.choices.is_empty());
            words
                .choices
                .extend(limited.map(|parameter| (parameter.name.clone(), parameter.choices.clone())));
            let typed =
                parameters.iter().map(|parameter| Ok((parameter.name.clone(), named(&parameter.kind)?)));
            let parameters = typed.collect::<Result<_, Problem>>()?;
            words.words.push((Word { name: name.clone(), kind, parameters, about: about.clone() }, index));
        }
        Ok(words)
    }
}
