//! Finds tuples that are misspelt, by what the host declares and what the reactions themselves write.

use std::collections::BTreeSet;

use cunning_core::{Problem, Role, Source, is_misspelling};
use cunning_engine::{Strictness, Words};
use cunning_logic::Term;
use cunning_logic::machine::Key;
use cunning_logic::prolog::atom;
use cunning_logic::syntax::{Span, Syntax};

use crate::Primitive;
use crate::laws::clauses;
use crate::spelling::is_named;

const MOST_PROBLEMS: usize = 20;
/// Each unknown name is compared with every known one.
const MOST_COMPARED: usize = 2000;

/// A place where a file names a tuple.
pub struct Use<'a> {
    pub key: Key,
    /// A reaction to `out` does not write its tuple, but waits for another to.
    pub writes: bool,
    source: &'a Source,
    span: Span,
}

/// The primitive that this calls, if its first argument is a tuple.
pub fn on_one_tuple(call: &Term) -> Option<Primitive> {
    use Primitive::*;
    let primitive = Primitive::named(call.name()?.name(), call.arguments().len())?;
    matches!(
        primitive,
        Out | Rd | In | Rdp | Inp | No | Nop | RdAll | InAll | Urd | Uin | Urdp | Uinp | Uno | Unop | NoAll
    )
    .then_some(primitive)
}

pub fn uses(sources: &[Source]) -> Result<Vec<Use<'_>>, Problem> {
    let mut found = Vec::new();
    for source in sources {
        for (clause, _) in &clauses(source)? {
            let event = clause.parts.first().filter(|_| is_named(&clause.term, "reaction"));
            let mut open: Vec<&Syntax> = vec![clause];
            while let Some(call) = open.pop() {
                match (on_one_tuple(&call.term), call.parts.first()) {
                    (Some(primitive), Some(tuple)) => {
                        let writes = primitive == Primitive::Out
                            && !event.is_some_and(|event| std::ptr::eq(event, call));
                        found.extend(tuple.term.key().map(|key| Use {
                            key,
                            writes,
                            source,
                            span: tuple.span,
                        }));
                    }
                    _ => open.extend(call.parts.iter().rev()),
                }
            }
        }
    }
    Ok(found)
}

pub fn inspect(uses: &[Use<'_>], words: &Words) -> Vec<Problem> {
    let key = |name: &str, arity: usize| Key { name: atom(name), arity: arity as u32, negated: false };
    let declared: BTreeSet<Key> =
        words.with_role(Role::Tuple).map(|(_, it)| key(&it.name, it.parameters.len())).collect();
    let known = |writes| {
        let keys = uses.iter().filter(|used| used.writes == writes).map(|used| used.key);
        keys.chain(declared.iter().copied()).collect::<BTreeSet<Key>>()
    };
    let (written, read) = (known(true), known(false));
    let check = |used: &Use<'_>| {
        let (Use { key, writes, source, span }, name) = (used, used.key.name.name());
        let (others, verb) = if *writes { (&read, "reads") } else { (&written, "writes") };
        let names = others.iter().take(MOST_COMPARED).map(|other| other.name.name());
        let has_other_arity = declared.iter().find(|other| other.name == key.name);
        let is_near = || has_other_arity.is_some() || names.clone().any(|other| is_misspelling(name, other));
        // A tuple that nothing reads may be a note for people. With no declarations, the host may write anything.
        if others.contains(key) || (*writes || declared.is_empty()) && !is_near() {
            return None;
        }
        let mut problem = source.error(span.range(), format!("nothing {verb} the tuple `{key}`"));
        problem.help = has_other_arity.map(|other| format!("there is `{other}`"));
        let problem = words.undeclared(problem, name, names);
        Some(if declared.is_empty() { problem.into_warning() } else { problem })
    };
    let checked = uses.iter().take(MOST_COMPARED).filter(|_| words.strictness != Strictness::Lenient);
    checked.filter_map(check).take(MOST_PROBLEMS).collect()
}
