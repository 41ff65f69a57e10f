//! The native half of the Python package. `python/cunning/_native.pyi` describes it, and holds its documentation.

mod actions;
mod adaptive;
mod body;
mod callbacks;
mod cases;
mod centres;
mod convert;
mod episodes;
mod inputs;
mod lab;
mod memories;
mod nodes;
mod reports;
mod runner;
mod runtime;
mod senses;
mod shapes;
mod state;
mod tactician;
mod terms;
mod values;
mod vocabulary;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::adaptive::{Opponent, Player};
    #[pymodule_export]
    use crate::cases::{CaseBase, Recall};
    #[pymodule_export]
    use crate::centres::{Centres, Ticket};
    #[pymodule_export]
    use crate::convert::Error;
    #[pymodule_export]
    use crate::episodes::{Episodes, games};
    #[pymodule_export]
    use crate::lab::{experiment, play_batch, tournament};
    #[pymodule_export]
    use crate::nodes::split_node_signature;
    #[pymodule_export]
    use crate::runner::{CompiledBrain, Runner};
    #[pymodule_export]
    use crate::runtime::Runtime;
    #[pymodule_export]
    use crate::senses::{Profile, Senses};
    #[pymodule_export]
    use crate::shapes::Shape;
    #[pymodule_export]
    use crate::state::BrainState;
    #[pymodule_export]
    use crate::tactician::Tactician;
    #[pymodule_export]
    use crate::vocabulary::split_signature;
}
