use std::sync::Arc;

use cunning_core::{BrainKind, Host, HostDeclaration, Problem, Role, is_misspelling};
use cunning_expr::{Callback, Event, MOST_ARGUMENTS, Text, Type, Value};
use cunning_logic::{Misfit, Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::terms::literal_of;
use crate::{NodeCall, ToTerm, from_term};

/// Each is compared with all before it, and a stranger's manifest or recording may list any number.
const MOST_WORDS: usize = 10_000;

/// A word's place among a host's [`Words`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WordId(pub usize);

impl WordId {
    /// Stands for the word of an action that an inner brain does. It never reaches the host.
    pub const INNER: WordId = WordId(usize::MAX);
}

/// Finds the argument that a word which takes terms cannot use, so that one which is written out fails at load.
pub type ArgumentCheck = fn(&[Term]) -> Option<Misfit>;

/// What becomes of a belief, a lottery or a tuple that neither the file nor the host declares. Another agent may
/// supply it, so it need not be a mistake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strictness {
    /// It is at most a warning.
    Lenient,
    /// It is an error if it is a slip away from a known name, and else a warning.
    #[default]
    Misspellings,
    /// It is an error.
    Closed,
}

/// What brain files may use of a host, without the host. Every declaration in it has been checked.
#[derive(Clone, Debug, Default)]
pub struct Words {
    /// How undeclared names are treated.
    pub strictness: Strictness,
    declared: Vec<HostDeclaration>,
    typed: Vec<Signature>,
}

#[derive(Clone, Debug, Default)]
struct Signature {
    parameters: Vec<Type>,
    gives: Option<Type>,
    check: Option<ArgumentCheck>,
}

impl PartialEq for Words {
    fn eq(&self, other: &Words) -> bool {
        (self.strictness, &self.declared) == (other.strictness, &other.declared)
    }
}

impl Words {
    /// From a manifest's declarations.
    pub fn new(declared: &[HostDeclaration], strictness: Strictness) -> Result<Words, Problem> {
        let mut words = Words { strictness, ..Words::default() };
        declared.iter().try_for_each(|word| words.add(word.clone(), None).map(drop))?;
        Ok(words)
    }

    /// No words at all, for a file that runs with no game.
    pub fn none() -> Words {
        Words { strictness: Strictness::Lenient, ..Words::default() }
    }

    /// The same words with the same ids, and one more.
    pub fn with(mut self, word: HostDeclaration) -> Result<Words, Problem> {
        self.add(word, None).map(|_| self)
    }

    /// It takes the place of an earlier word that a file could not tell from it.
    pub(crate) fn add(
        &mut self,
        word: HostDeclaration,
        check: Option<ArgumentCheck>,
    ) -> Result<WordId, Problem> {
        let name = &word.name;
        let named = |kind: &str| {
            Type::ALL.into_iter().find(|known| known.to_string() == kind).ok_or_else(|| {
                let problem = Problem::new(format!("`{name}` has the unknown type `{kind}`"));
                problem.suggesting(kind, Type::ALL.map(|known| known.to_string()))
            })
        };
        let mut signature = Signature { check, ..Signature::default() };
        let takes_values = matches!(word.role, Role::Fact | Role::Function | Role::Action | Role::Event);
        if takes_values {
            signature.parameters =
                word.parameters.iter().map(|it| named(&it.kind)).collect::<Result<_, _>>()?;
        }
        if word.role != Role::Event && signature.parameters.len() > MOST_ARGUMENTS {
            return Err(Problem::new(format!("`{name}` has more than {MOST_ARGUMENTS} parameters")));
        }
        if matches!(word.role, Role::Fact | Role::Function) {
            signature.gives = Some(named(word.gives.as_deref().unwrap_or_default())?);
        }
        if word.role.is_node() && word.parameters.len() > NodeCall::MOST_PORTS {
            return Err(Problem::new(format!("`{name}` has more than {} ports", NodeCall::MOST_PORTS)));
        }
        if word.runs && !matches!(word.role, Role::Action | Role::Leaf) {
            return Err(Problem::new(format!("`{name}` is not an action, so it cannot run")));
        }
        let is_same = |old: &HostDeclaration| {
            (old.role, &old.name) == (word.role, name)
                && (takes_values || word.role.is_node() || old.parameters.len() == word.parameters.len())
        };
        let Some(index) = self.declared.iter().position(is_same) else {
            if self.declared.len() == MOST_WORDS {
                return Err(Problem::new(format!("there are more words than the limit of {MOST_WORDS}")));
            }
            self.declared.push(word);
            self.typed.push(signature);
            return Ok(WordId(self.declared.len() - 1));
        };
        (self.declared[index], self.typed[index]) = (word, signature);
        Ok(WordId(index))
    }

    pub(crate) fn declared_mut(&mut self) -> &mut [HostDeclaration] {
        &mut self.declared
    }

    /// These words as one kind of a manifest, for the files that fit the patterns.
    pub fn kind(&self, name: &str, files: &[&str]) -> BrainKind {
        BrainKind {
            name: name.to_owned(),
            files: files.iter().map(|&pattern| pattern.to_owned()).collect(),
            closed: self.strictness == Strictness::Closed,
            words: self.declared.clone(),
        }
    }

    /// In the order of their ids.
    pub fn declared(&self) -> &[HostDeclaration] {
        &self.declared
    }

    /// One word.
    #[inline]
    pub fn get(&self, word: WordId) -> &HostDeclaration {
        &self.declared[word.0]
    }

    /// The words that are used in one way.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = (WordId, &HostDeclaration)> + Clone {
        (0..).map(WordId).zip(&self.declared).filter(move |word| word.1.role == role)
    }

    /// A word by its name.
    pub fn find(&self, role: Role, name: &str) -> Option<WordId> {
        self.with_role(role).find(|word| word.1.name == name).map(|word| word.0)
    }

    /// The types of a function's or an action's parameters, or of an event's data.
    pub fn parameters(&self, word: WordId) -> &[Type] {
        &self.typed[word.0].parameters
    }

    /// The type of a fact or a function.
    pub fn gives(&self, word: WordId) -> Option<Type> {
        self.typed[word.0].gives
    }

    /// The host's test of the arguments of a word that takes terms.
    pub fn argument_check(&self, word: WordId) -> Option<ArgumentCheck> {
        self.typed[word.0].check
    }

    /// The values that terms spell, for a function or an action.
    pub fn arguments(&self, word: WordId, terms: &[Term]) -> Result<Vec<Value>, Misfit> {
        let typed = self.parameters(word).iter().zip(&self.get(word).parameters).zip(terms).enumerate();
        let read = |(index, ((&kind, parameter), term)): (usize, ((_, &cunning_core::Parameter), _))| {
            match from_term(term, kind).map_err(|expected| (index, expected))? {
                Value::Text(text)
                    if !parameter.choices.is_empty()
                        && parameter.choices.iter().all(|it| it != text.as_str()) =>
                {
                    Err((index, "one of the names that the host lists"))
                }
                value => Ok(value),
            }
        };
        typed.map(read).collect()
    }

    /// The fact of this name, if it can have this value.
    pub fn fact_for(&self, name: &str, value: Value) -> Result<WordId, Problem> {
        let word = self.find(Role::Fact, name).ok_or_else(|| self.unknown(Role::Fact, "fact", name))?;
        match self.gives(word).filter(|&kind| kind != value.kind()) {
            Some(kind) => Err(Problem::new(format!("`{name}` is a {kind}, not a {}", value.kind()))),
            None => Ok(word),
        }
    }

    /// The declaration of an event. One for `hit` also serves `hit.hard`.
    pub fn event(&self, name: &str) -> Option<WordId> {
        let covers = |word: &(WordId, &HostDeclaration)| {
            name.strip_prefix(&word.1.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.with_role(Role::Event).filter(covers).max_by_key(|word| word.1.name.len()).map(|word| word.0)
    }

    /// Refuses an event that is not as it was declared. A host that declares none may send any.
    pub fn check_event(&self, event: &Event) -> Result<(), Problem> {
        let name = event.name.as_str();
        let Some(word) = self.event(name) else {
            let is_open = self.with_role(Role::Event).next().is_none();
            return if is_open { Ok(()) } else { Err(self.unknown(Role::Event, "event", name)) };
        };
        let fields = || self.get(word).parameters.iter().map(|field| field.name.as_str());
        event.data().try_for_each(|(field, value)| {
            match fields().zip(self.parameters(word)).find(|declared| declared.0 == field.as_str()) {
                None => {
                    Err(Problem::new(format!("`{name}` has no `{field}`"))
                        .suggesting(field.as_str(), fields()))
                }
                Some((_, &kind)) if kind != value.kind() => {
                    Err(Problem::new(format!("`{field}` is a {kind}, not a {}", value.kind())))
                }
                Some(_) => Ok(()),
            }
        })
    }

    /// An event as a literal, with its data in the order declared. Its name has `_` for each dot.
    pub fn event_literal(&self, event: &Event) -> Term {
        let name = cunning_logic::prolog::atom(&event.name.as_str().replace('.', "_"));
        let Some(word) = self.event(event.name.as_str()) else {
            return literal_of(name, event.data().map(|(_, value)| value.to_term()));
        };
        let fields = self.get(word).parameters.iter().zip(self.parameters(word));
        literal_of(name, fields.map(|(field, &kind)| event.field(Text::new(&field.name), kind).to_term()))
    }

    /// The event that a literal spells, if it is declared so or has no arguments.
    pub fn literal_event(&self, literal: &Term) -> Option<Event> {
        let (name, terms) = (literal.name().map(Symbol::name)?, literal.arguments());
        let mut events = self.with_role(Role::Event);
        let Some((word, declared)) = events.find(|word| word.1.name.replace('.', "_") == name) else {
            return terms.is_empty().then(|| Event::new(name));
        };
        let values = self.arguments(word, terms).ok().filter(|_| terms.len() == declared.parameters.len())?;
        let data = declared.parameters.iter().zip(values).take(Event::MOST_DATA);
        Some(data.fold(Event::new(&declared.name), |event, (field, value)| event.with(&field.name, value)))
    }

    /// Gives a problem about an undeclared name the severity that [`Strictness`] says, and a suggestion.
    pub fn undeclared<'a>(
        &self,
        problem: Problem,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Problem {
        let is_error = match self.strictness {
            Strictness::Lenient => false,
            Strictness::Misspellings => {
                known.clone().any(|known| known == name || is_misspelling(name, known))
            }
            Strictness::Closed => true,
        };
        let problem = if problem.help.is_some() { problem } else { problem.suggesting(name, known) };
        if is_error { problem } else { problem.into_warning() }
    }

    /// Its facts, functions, actions and events for the expression language, which calls back with their ids.
    pub fn expressions<H: Host>(
        &self,
        read: impl for<'a> Fn(&H::Context<'a>, WordId, &[Value]) -> Value + Copy + Send + Sync + 'static,
        act: impl for<'a> Fn(&mut H::Context<'a>, WordId, &[Value]) + Copy + Send + Sync + 'static,
    ) -> cunning_expr::Vocabulary<H> {
        let mut vocabulary = cunning_expr::Vocabulary::<H>::new();
        for (word, declared) in (0..).map(WordId).zip(&self.declared) {
            let count = self.parameters(word).len();
            let callback = match declared.role {
                Role::Fact | Role::Function => {
                    Callback::Read(Arc::new(move |context, values| read(context, word, &values[..count])))
                }
                Role::Action => {
                    Callback::Do(Arc::new(move |context, values| act(context, word, &values[..count])))
                }
                Role::Event => Callback::None,
                _ => continue,
            };
            vocabulary.declare(declared, self.parameters(word), self.gives(word), callback);
        }
        vocabulary
    }

    fn unknown(&self, role: Role, noun: &str, name: &str) -> Problem {
        Problem::new(format!("there is no {noun} `{name}`"))
            .suggesting(name, self.with_role(role).map(|it| &it.1.name))
    }
}
