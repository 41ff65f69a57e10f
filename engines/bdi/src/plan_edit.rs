//! A change to one agent's plans: as a step asks for it, and as a save keeps it.

use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

/// What a step asks to be done to the code.
pub enum Edit {
    Add {
        plans: Vec<Term>,
        source: Term,
        at_front: bool,
    },
    Remove {
        labels: Vec<Symbol>,
        source: Term,
    },
    Include {
        file: String,
        namespace: Symbol,
    },
    /// A body that a variable held, and the event for it, whose arguments are its variables.
    Run {
        body: Term,
        event: Term,
    },
}

/// One way in which an agent's plans differ from its program's.
#[derive(Clone, Serialize, Deserialize)]
pub enum Change {
    Added {
        plan: Term,
        at_front: bool,
    },
    /// A written plan has other sources now. With no label it has none, and is gone.
    Relabelled {
        id: String,
        label: Option<Term>,
    },
    Included {
        file: String,
        namespace: Symbol,
    },
}
