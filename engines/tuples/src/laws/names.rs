//! What a file says of centres' names.

use cunning_logic::Term;
use cunning_logic::syntax::{Span, Syntax};

use crate::address::Address;
use crate::request::{is_named, operands_of};

#[derive(Default)]
pub struct Names {
    /// The targets of its links, where they are written out.
    pub linked: Vec<Address>,
    /// What it expects its own centre to be called.
    pub own: Vec<(Term, Span)>,
    /// Whether it has a full name anywhere but before `?`, and so may take one apart or compare it.
    pub has_full: bool,
}

impl Names {
    pub fn of<'a>(clauses: impl DoubleEndedIterator<Item = &'a Syntax>) -> Names {
        let (mut names, mut open) = (Names::default(), clauses.rev().collect::<Vec<_>>());
        while let Some(Syntax { term, parts, .. }) = open.pop() {
            match (term.name().map_or("", |name| name.name()), &parts[..]) {
                ("?", [centre, call]) => {
                    names.linked.extend(Address::of(&centre.term));
                    open.push(call);
                    continue;
                }
                ("@", [_, node]) => {
                    names.has_full |= node.term.is_variable()
                        || is_named(&node.term, "localhost")
                        || operands_of(&node.term, ":").is_some()
                }
                ("current_target" | "current_source" | "current_tc", [own]) if !own.term.is_variable() => {
                    names.own.push((own.term.clone(), own.span))
                }
                _ => {}
            }
            open.extend(parts.iter().rev());
        }
        names
    }
}
