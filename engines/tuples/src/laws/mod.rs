//! A `.rsp` file, compiled.

pub mod builtin;
pub mod goals;
pub mod guards;
mod names;
mod reaction;
mod unsupported;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use cunning_core::{BrainElement, ElementIds, Problem, Problems, Source};
use cunning_logic::Symbol;
use cunning_logic::machine::{Bindings, Clause, Database, Key};
use cunning_logic::prolog::{Reader, Spelt};
use cunning_logic::syntax::{Span, Syntax};
use goals::Compiler;
use names::Names;
pub use reaction::Reaction;

use crate::address::Address;
use crate::space::fits;
use crate::spelling::is_named;

const MOST_ERRORS: usize = 20;
pub const MOST_REACTIONS: usize = 10_000;

static LIBRARY: LazyLock<Vec<(Syntax, u32)>> = LazyLock::new(|| {
    clauses(&Source::new("library", include_str!("library.pl"))).expect("the library is sound")
});
static NONE: LazyLock<Laws> =
    LazyLock::new(|| Laws::compile(&Source::new("none", "")).expect("an empty file is sound"));

/// Compiled reactions and their helper clauses. Any number of centres can share them; they are cheap to clone.
#[derive(Clone)]
pub struct Laws(pub(crate) Arc<Code>);

pub struct Code {
    pub source: Source,
    pub reactions: Vec<Arc<Reaction>>,
    pub helpers: Database,
    pub defined: BTreeSet<Key>,
    pub names: Names,
    warnings: Vec<Problem>,
}

/// A mistake in a term, which has a place only if the term came from the file.
pub struct Mistake {
    pub span: Span,
    pub problem: Problem,
}

impl Mistake {
    pub fn at(syntax: &Syntax, message: impl Into<String>) -> Mistake {
        Mistake::spanning(syntax.span, message)
    }

    pub fn spanning(span: Span, message: impl Into<String>) -> Mistake {
        Mistake { span, problem: Problem::new(message) }
    }

    pub fn suggesting(self, unknown: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Mistake {
        Mistake { problem: self.problem.suggesting(unknown, known), ..self }
    }
}

pub fn clauses(source: &Source) -> Result<Vec<(Syntax, u32)>, Problem> {
    let mut reader = Reader::new(source)?;
    let mut all = Vec::new();
    while !reader.is_done() {
        all.push(reader.clause().map_err(unsupported::advised)?);
    }
    Ok(all)
}

fn head_and_body(clause: &Syntax) -> (&Syntax, Option<&Syntax>) {
    match &clause.parts[..] {
        [head, body] if is_named(&clause.term, ":-") => (head, Some(body)),
        _ => (clause, None),
    }
}

fn key_of(clause: &(Syntax, u32)) -> Option<Key> {
    head_and_body(&clause.0).0.term.key()
}

fn helper(
    compiler: Compiler<'_>,
    (clause, variables): &(Syntax, u32),
    helpers: &mut Database,
) -> Result<(), Mistake> {
    let (head, body) = head_and_body(clause);
    let key = head
        .term
        .key()
        .ok_or_else(|| Mistake::at(head, format!("`{:.60}` cannot begin a clause", Spelt(&head.term))))?;
    if key.name.name() == ":-" {
        return Err(Mistake::at(head, "directives are not supported"));
    }
    if goals::is_reserved(key) {
        return Err(Mistake::at(head, format!("`{key}` is built in, and cannot be defined")));
    }
    let body = body.map(|body| compiler.conjunction(body)).transpose()?;
    helpers.table_mut(key).push_back(Clause {
        head: head.term.clone(),
        variables: *variables,
        body: body.map(Arc::from),
    });
    Ok(())
}

impl Laws {
    /// Its reactions.
    pub fn parts(&self) -> Vec<BrainElement> {
        self.0.reactions.iter().filter_map(|reaction| reaction.part()).collect()
    }

    /// Every name is resolved now, so a goal that nothing defines is an error.
    pub fn compile(source: &Source) -> Result<Laws, Problems> {
        let (written, own): (Vec<_>, Vec<_>) =
            clauses(source)?.into_iter().partition(|clause| is_named(&clause.0.term, "reaction"));
        let own_keys: BTreeSet<Key> = own.iter().filter_map(key_of).collect();
        let library =
            LIBRARY.iter().filter(|clause| key_of(clause).is_none_or(|key| !own_keys.contains(&key)));
        let defined = library.clone().filter_map(key_of).chain(own_keys.iter().copied()).collect();
        let (compiler, mut helpers, mut reactions) =
            (Compiler { defined: &defined }, Database::default(), Vec::new());

        let mut mistakes: Vec<Mistake> = library
            .chain(&own)
            .filter_map(|clause| helper(compiler, clause, &mut helpers).err())
            .take(MOST_ERRORS)
            .collect();
        mistakes.extend(written.get(MOST_REACTIONS).map(|extra| {
            Mistake::at(&extra.0, format!("there are more reactions than the limit of {MOST_REACTIONS}"))
        }));
        let mut ids = ElementIds::default();
        for (syntax, variables) in &written {
            if mistakes.len() >= MOST_ERRORS {
                break;
            }
            match Reaction::compile(compiler, syntax, *variables, Some(source)) {
                Ok(reaction) => reactions.push(Arc::new(reaction.identified(&mut ids))),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        mistakes.sort_by_key(|mistake| mistake.span.start);
        if !mistakes.is_empty() {
            return Err(Problems(
                mistakes
                    .into_iter()
                    .map(|mistake| source.at(mistake.span.range(), mistake.problem))
                    .collect(),
            ));
        }
        let idle = reactions
            .iter()
            .filter_map(|reaction| Some(reaction.problem(reaction.why_idle()?).into_warning()));
        let misspelt = own.iter().filter(|clause| is_a_misspelt_reaction(&clause.0)).map(|clause| {
            source
                .error(clause.0.span.range(), "this is a helper clause, not a reaction")
                .with_help("did you mean `reaction`?")
                .into_warning()
        });
        let unshared = reactions.iter().filter_map(|reaction| reaction.unshared_variable());
        let divisions =
            written.iter().chain(&own).flat_map(|clause| unsupported::divisions(&clause.0, source));
        let warnings = idle.chain(unshared).chain(misspelt).chain(divisions).take(MOST_ERRORS).collect();
        let names = Names::of(written.iter().chain(&own).map(|clause| &clause.0));
        Ok(Laws(Arc::new(Code { source: source.clone(), reactions, helpers, defined, names, warnings })))
    }

    /// A warning if they look for their centre's name, and never for this one.
    pub(crate) fn misnamed(&self, centre: Symbol) -> Option<Problem> {
        let (own, address) = (&self.0.names.own, Address::named(centre));
        let is_met = own.iter().any(|(wanted, _)| {
            let observed = address.observed_as(wanted, false).into();
            fits(&wanted.clone().into(), &observed, &mut Bindings::fuelled(i64::MAX)) == Ok(true)
        });
        let (wanted, span) = own.first().filter(|_| !is_met)?;
        let problem =
            self.0.source.error(span.range(), format!("this never matches the centre's name, `{centre}`"));
        let help = format!("give the centre, or its file, a name of the form `{:.80}`", Spelt(wanted));
        Some(problem.with_help(help).into_warning())
    }

    /// What is probably not as its author meant, such as a reaction that can never fire.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }
}

fn is_a_misspelt_reaction(clause: &Syntax) -> bool {
    !is_named(&clause.term, ":-")
        && clause.parts.len() > 1
        && crate::Request::of(&clause.parts[0].term).is_ok()
}

/// No reactions: a plain tuple space.
impl Default for Laws {
    fn default() -> Laws {
        NONE.clone()
    }
}
