//! What a host answers when it is called with terms.

use serde::{Deserialize, Serialize};

use crate::Term;
use crate::symbol::known;
use crate::term::Form;

/// What became of an action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// The intention goes on at the next `think`, when it has seen the effect.
    Done,
    /// The same, and the action's arguments are unified with these, which is how it returns a result.
    Found(Vec<Term>),
    /// The step fails, with `error(action_failed)`.
    Refused,
    /// The intention waits, and the action is called again at the next `think`.
    Underway,
}

impl From<()> for Verdict {
    fn from((): ()) -> Verdict {
        Verdict::Done
    }
}

impl From<bool> for Verdict {
    fn from(done: bool) -> Verdict {
        if done { Verdict::Done } else { Verdict::Refused }
    }
}

/// What a program that runs with no game asks of whatever runs it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lifecycle {
    /// From `.create_agent`.
    Create {
        /// The new agent's.
        name: String,
        /// Its program, from the folder of the asker's.
        file: String,
    },
    /// From `.kill_agent`, with the agent's name.
    Kill(String),
    /// From `.stopMAS`: the whole run is over.
    Stop,
}

/// An argument that does not fit: its index, and what was expected.
pub type Misfit = (usize, &'static str);

/// The outputs of one of a query's answers, as the arguments of one term.
pub fn answer(outputs: impl IntoIterator<Item = Term>) -> Term {
    Term::compound(known::ANYTHING, Form::Plain, outputs.into_iter().collect(), Term::Nil)
}
