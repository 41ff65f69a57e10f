use std::sync::Arc;

use cunning_core::{Host, HostDeclaration, Parameter, Role};
use cunning_logic::machine::Key;
use cunning_logic::{FromTerms, IntoTerms, Misfit, Symbol, Term, Verdict, answer};

/// How a [`Word`] is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordKind {
    /// A belief that the host supplies.
    Percept,
    /// An internal action, which asks the host something and changes nothing.
    Query,
    /// An action on the environment.
    Action,
}

/// One thing that a host offers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Word {
    /// As it was declared, such as `shoot(Who)`.
    pub signature: String,
    /// How it is used.
    pub kind: WordKind,
    /// What it means, for a designer.
    pub about: String,
    /// How many of its arguments, from the first, the program must supply.
    pub inputs: usize,
    pub(crate) key: Key,
    pub(crate) misfit: fn(&[Term]) -> Option<Misfit>,
}

/// A query gives one list of outputs for each answer.
pub(crate) type Asker<H> =
    dyn for<'a> Fn(&<H as Host>::Context<'a>, &[Term]) -> Result<Vec<Term>, Misfit> + Send + Sync;
type Doer<H> =
    dyn for<'a> Fn(&mut <H as Host>::Context<'a>, &[Term]) -> Result<Verdict, Misfit> + Send + Sync;

pub(crate) enum Function<H: Host> {
    None,
    Ask(Arc<Asker<H>>),
    Do(Arc<Doer<H>>),
}

/// What programs may use of a game: its percepts, queries and actions.
///
/// Each is declared by a signature such as `shoot(Who)`. A signature that is no literal, or that does not have as many
/// arguments as its function, is a mistake in the game's own code, and panics. A word replaces an earlier one of the
/// same name and arity.
pub struct Vocabulary<H: Host> {
    pub(crate) words: Vec<Word>,
    pub(crate) functions: Vec<Arc<Function<H>>>,
    pub(crate) is_closed: bool,
}

impl<H: Host> Vocabulary<H> {
    /// A vocabulary with no words.
    pub fn new() -> Vocabulary<H> {
        Vocabulary { words: Vec::new(), functions: Vec::new(), is_closed: false }
    }

    /// Says that beliefs and goals come from nowhere but the program and the declared percepts. One that nothing
    /// supplies is then an error, where it would be a warning.
    pub fn closed(self) -> Self {
        Vocabulary { is_closed: true, ..self }
    }

    /// Declares a belief that the host passes to [`perceive`](crate::Agent::perceive).
    pub fn percept(self, signature: &str, about: &str) -> Self {
        self.with::<()>(WordKind::Percept, signature, about, None, Function::None)
    }

    /// An internal action that holds or does not. Its name must contain a dot, as in `map.free(X, Y)`.
    pub fn test<A: FromTerms>(
        self,
        signature: &str,
        about: &str,
        holds: impl for<'a> Fn(&H::Context<'a>, A) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.query(signature, about, move |context, arguments| holds(context, arguments).then_some(()))
    }

    /// An internal action with any number of answers, such as an `Option` or a `Vec` of tuples. Its inputs come first in
    /// the signature, and then its outputs. Its name must contain a dot.
    pub fn query<A: FromTerms, R: IntoIterator<Item: IntoTerms>>(
        self,
        signature: &str,
        about: &str,
        answers: impl for<'a> Fn(&H::Context<'a>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        let ask: Arc<Asker<H>> = Arc::new(move |context, terms| {
            let answers = answers(context, A::from_terms(terms)?).into_iter();
            Ok(answers.map(|outputs| answer(outputs.into_terms())).collect())
        });
        self.with::<A>(WordKind::Query, signature, about, Some(A::COUNT + R::Item::COUNT), Function::Ask(ask))
    }

    /// An action on the environment, whose name may have a dot. It returns nothing, a `bool` or a [`Verdict`].
    pub fn action<A: FromTerms, V: Into<Verdict>>(
        self,
        signature: &str,
        about: &str,
        act: impl for<'a> Fn(&mut H::Context<'a>, A) -> V + Send + Sync + 'static,
    ) -> Self {
        let act: Arc<Doer<H>> =
            Arc::new(move |context, terms| Ok(act(context, A::from_terms(terms)?).into()));
        self.with::<A>(WordKind::Action, signature, about, Some(A::COUNT), Function::Do(act))
    }

    /// In the order declared.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// Every word, for a manifest or an editor.
    pub fn offers(&self) -> Vec<HostDeclaration> {
        let offer = |word: &Word| {
            let role = match word.kind {
                WordKind::Percept => Role::Percept,
                WordKind::Query => Role::Query,
                WordKind::Action => Role::Deed,
            };
            let parameter = |(index, argument): (usize, &Term)| {
                Parameter::new(&argument.to_string(), if index < word.inputs { "in" } else { "out" })
            };
            let literal: Term = word.signature.parse().unwrap_or_default();
            let parameters = literal.arguments().iter().enumerate().map(parameter).collect();
            let name = format!("{}{}", if word.key.negated { "~" } else { "" }, word.key.name);
            HostDeclaration::new(role, &name, parameters, &word.about)
        };
        self.words.iter().map(offer).collect()
    }

    fn with<A: FromTerms>(
        mut self,
        kind: WordKind,
        signature: &str,
        about: &str,
        arity: Option<usize>,
        function: Function<H>,
    ) -> Self {
        let key = signature.parse().ok().as_ref().and_then(Term::key);
        let key = key.unwrap_or_else(|| panic!("the signature `{signature}` is not a literal"));
        assert!(
            arity.is_none_or(|arity| arity == key.arity as usize),
            "`{signature}` does not fit its function"
        );
        let has_dot = key.name.name().contains('.');
        assert!(
            has_dot == (kind == WordKind::Query) || kind == WordKind::Action,
            "`{signature}`: tests and queries have a dot, and percepts have none"
        );
        if let Some(earlier) = self.words.iter().position(|word| (word.kind, word.key) == (kind, key)) {
            self.words.remove(earlier);
            self.functions.remove(earlier);
        }
        let (signature, about) = (signature.to_owned(), about.to_owned());
        self.words.push(Word {
            signature,
            kind,
            about,
            inputs: A::COUNT,
            key,
            misfit: |terms| A::from_terms(terms).err(),
        });
        self.functions.push(Arc::new(function));
        self
    }
}

impl<H: Host> Default for Vocabulary<H> {
    fn default() -> Self {
        Vocabulary::new()
    }
}

impl<H: Host> Clone for Vocabulary<H> {
    fn clone(&self) -> Self {
        Vocabulary { words: self.words.clone(), functions: self.functions.clone(), is_closed: self.is_closed }
    }
}

/// A host without its types, so that the interpreter is compiled once. Words go by their indexes.
pub(crate) trait Outside {
    fn ask(&self, word: usize, arguments: &[Term]) -> Result<Vec<Term>, Misfit>;
    fn act(&mut self, word: usize, arguments: &[Term], intention: u64) -> Result<Verdict, Misfit>;

    /// An intention has been dropped, or one of its goals ended, from outside.
    fn interrupt(&mut self, _intention: u64) {}

    /// An intention has finished all its plans.
    fn achieved(&mut self, _intention: u64) {}

    /// The agent that a term names, beside those that were met.
    fn find_agent(&self, _name: &Term) -> Option<Symbol> {
        None
    }

    fn all_agents(&self) -> Vec<Symbol> {
        Vec::new()
    }

    /// Those that the host's directory lists for a service.
    fn providers(&self, _service: &str) -> Vec<Symbol> {
        Vec::new()
    }

    fn list_service(&mut self, _service: &str, _is_offered: bool) {}
}

impl<H: Host> Outside for (&Vocabulary<H>, &mut H::Context<'_>) {
    fn ask(&self, word: usize, arguments: &[Term]) -> Result<Vec<Term>, Misfit> {
        match self.0.functions.get(word).map(Arc::as_ref) {
            Some(Function::Ask(ask)) => ask(self.1, arguments),
            _ => Ok(Vec::new()),
        }
    }

    fn act(&mut self, word: usize, arguments: &[Term], _: u64) -> Result<Verdict, Misfit> {
        if let Function::Do(act) = &*self.0.functions[word] {
            act(self.1, arguments)
        } else {
            Ok(Verdict::Refused)
        }
    }
}

pub(crate) fn misfit_message(
    name: impl std::fmt::Display,
    arguments: &[Term],
    (index, expected): Misfit,
) -> String {
    let found = arguments[index].to_string();
    let found = if arguments[index].is_variable() {
        format!("`{found}` has no value")
    } else {
        format!("it is `{found:.60}`")
    };
    format!("argument {} of `{name}` must be {expected}, but {found}", index + 1)
}
