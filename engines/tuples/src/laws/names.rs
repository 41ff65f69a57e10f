//! What a file says of centres' names.

use cunning_logic::Term;
use cunning_logic::syntax::{Span, Syntax};
use rustc_hash::FxHashMap;

use crate::address::Address;
use crate::spelling::{is_named, operands_of};

#[derive(Default)]
pub struct Names {
    /// The targets of its links that are written out, by their short names. Two of one name are enough to keep.
    linked: FxHashMap<Term, Vec<Address>>,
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
                    Address::of(&centre.term).into_iter().for_each(|address| names.note_link(address));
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

    fn note_link(&mut self, address: Address) {
        let known = self.linked.entry(address.name.clone()).or_default();
        if known.len() < 2 && !known.iter().any(|other| other.is(&address)) {
            known.push(address);
        }
    }

    /// Whether it links to a centre of this name on another node.
    pub fn links_to_namesake(&self, address: &Address) -> bool {
        self.linked.get(&address.name).is_some_and(|known| known.iter().any(|other| !other.is(address)))
    }
}
