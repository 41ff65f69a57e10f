#![doc = include_str!("../README.md")]

mod agent;
mod datum;
mod debug_view;
mod engine;
mod explain;
mod load;
mod matching;
mod model;
mod nodes_model;
mod saved;
mod script;
mod shape;
mod tick;
mod trace;
mod tree;
mod world;

pub use agent::Agent;
pub use cunning_core::{Host, Problem, Problems, Seed, Source};
pub use cunning_engine::{
    ActionCall, Environment, NodeCall, NodeOrder, NodeStatus, Phase, Progress, ReloadReport, Vocabulary,
};
pub use cunning_expr::{Event, Handle, Text, Type, Value};
#[doc(hidden)]
pub use debug_view::DebugView;
pub use engine::{ENGINE, TreeInstance};
pub use nodes_model::{read_nodes_model, write_nodes_model};
pub use tree::Tree;

/// How trees are written, for the tools that edit them.
#[doc(hidden)]
pub mod syntax {
    pub use crate::load::HOOKS;
    pub use crate::load::built_in::children_of as built_in_children;
    pub use crate::load::files::SINCE_VERSION_4;
    pub use crate::load::host_words::node_name;
    pub use crate::load::xml::masked;
}
