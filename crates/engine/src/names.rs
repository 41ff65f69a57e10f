//! Finds the misspelt names in what a test gives a brain. A brain lets such a name pass, and so would a `should_not`.

use std::collections::BTreeSet;

use cunning_core::{Problem, Role, is_misspelling};
use cunning_logic::Term;
use cunning_logic::machine::Key;

use crate::Words;

/// An event, a belief, a goal or a tuple that the host does not declare and the brain's files do not mention.
#[derive(Clone, Debug)]
pub struct UnknownName {
    /// With no arguments.
    pub name: String,
    /// Whether a known name is a slip away, or differs only in its number of arguments.
    pub is_near: bool,
    /// Says so, with a suggestion.
    pub problem: Problem,
}

impl UnknownName {
    /// For an event, given those that the files wait for. One called `hit` also serves `hit.hard`.
    pub fn of_event<'a>(
        name: &str,
        awaited: impl IntoIterator<Item = &'a str>,
        words: &Words,
    ) -> Option<UnknownName> {
        let running = words.with_role(Role::Action).filter(|action| action.1.runs);
        let known: BTreeSet<String> = running
            .flat_map(|(_, action)| ["done", "failed"].map(|ending| format!("{}.{ending}", action.name)))
            .chain(words.with_role(Role::Event).map(|event| event.1.name.clone()))
            .chain(awaited.into_iter().filter(|it| !it.is_empty()).map(str::to_owned))
            .collect();
        let is_near = known.iter().any(|known| is_misspelling(name, known));
        let is_served = name.match_indices('.').any(|(dot, _)| known.contains(&name[..dot]));
        (!known.contains(name) && (is_near || !is_served)).then(|| UnknownName {
            name: name.to_owned(),
            is_near,
            problem: Problem::new(format!("there is no event `{name}`")).suggesting(name, &known),
        })
    }

    /// For a belief, a goal or a tuple, as `noun` says.
    pub fn of_literal(noun: &str, literal: &Term, known: &BTreeSet<Key>) -> Option<UnknownName> {
        let key = literal.key().filter(|key| !known.contains(key))?;
        let (name, names) = (key.name.name(), known.iter().map(|known| known.name.name()));
        let problem = Problem::new(format!("neither the brain nor the game has the {noun} `{key}`"));
        let namesake = known.iter().find(|other| (other.name, other.negated) == (key.name, key.negated));
        Some(UnknownName {
            name: name.to_owned(),
            is_near: namesake.is_some() || names.clone().any(|known| is_misspelling(name, known)),
            problem: match namesake {
                Some(other) => problem.with_help(format!("did you mean `{other}`?")),
                None => problem.suggesting(name, names.collect::<BTreeSet<_>>()),
            },
        })
    }
}
