//! A vocabulary as plain data, and back.

use std::sync::Arc;

use cunning_core::{HostDeclaration, Parameter, Reading, ReadingKind, Role};

use crate::{Callback, Host, Namer, Type, Value, Vocabulary, Word, WordKind};

type BoundWord<H> = (HostDeclaration, Callback<H>);

impl<H: Host> Vocabulary<H> {
    /// Every word, for a manifest or an editor.
    pub fn offers(&self) -> Vec<HostDeclaration> {
        let parameter = |(name, kind): &(String, Type)| {
            let choices = self.choices.iter().rfind(|choices| choices.0 == *name);
            let choices = choices.map(|choices| choices.1.clone()).unwrap_or_default();
            Parameter { choices, ..Parameter::new(name, kind) }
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

    pub(crate) fn reading(
        &self,
        kind: ReadingKind,
        name: &str,
        value: Value,
        context: &H::Context<'_>,
    ) -> Reading {
        Reading::shown_as(kind, name, self.show(value, context), Some(value.into()))
    }

    /// Adds a word from its declaration, whose types have been read.
    #[doc(hidden)]
    pub fn declare(
        &mut self,
        word: &HostDeclaration,
        types: &[Type],
        gives: Option<Type>,
        callback: Callback<H>,
    ) {
        let (kind, index) = match (callback, gives) {
            (Callback::Read(read), Some(gives)) => {
                self.readers.push(read);
                let kind = if word.role == Role::Fact { WordKind::Fact } else { WordKind::Function };
                (kind(gives), self.readers.len() - 1)
            }
            (Callback::Do(act), _) => {
                self.doers.push(act);
                (WordKind::Action, self.doers.len() - 1)
            }
            _ => (WordKind::Event, 0),
        };
        let limited = word.parameters.iter().filter(|parameter| !parameter.choices.is_empty());
        self.choices.extend(limited.map(|parameter| (parameter.name.clone(), parameter.choices.clone())));
        let names = word.parameters.iter().map(|parameter| parameter.name.clone());
        let parameters = names.zip(types.iter().copied()).collect();
        self.words
            .push((Word { name: word.name.clone(), kind, parameters, about: word.about.clone() }, index));
    }

    /// Each word with what it runs, and what names a handle.
    #[doc(hidden)]
    pub fn into_parts(self) -> (Vec<BoundWord<H>>, Option<Namer<H>>) {
        let callbacks = self.words.iter().map(|(word, index)| match word.kind {
            WordKind::Action => Callback::Do(self.doers[*index].clone()),
            WordKind::Event => Callback::None,
            _ => Callback::Read(self.readers[*index].clone()),
        });
        (self.offers().into_iter().zip(callbacks).collect(), self.namer)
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
