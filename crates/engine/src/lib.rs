//! The interface between Cunning's engines and whatever hosts them.
//!
//! An [`Engine`] compiles files against a host's [`Words`]. What it has [`Compiled`] starts or restores an
//! [`Instance`] for each agent. In a [`Turn`], an instance learns of the world only through the [`Environment`], and
//! says all that it has to say as [`Output`]s. A game uses `cunning-runtime`, which exports what it needs of this.

mod action_call;
mod actions;
mod directory;
mod engine;
mod environment;
mod inner;
mod input;
mod names;
mod node;
mod output;
mod reload;
mod saved;
mod terms;
mod turn;
mod vocabulary;
mod words;

pub use action_call::{ActionCall, ActionId, Phase, Progress};
pub use actions::{Actions, RunningAction};
pub use cunning_core::resolve_path;
pub use directory::{Addressee, Directory};
pub use engine::{Activity, Compiled, Console, DebugView, Engine, Instance, TestFile};
pub use environment::{Environment, NoEnvironment, Overridden, Sensing};
pub use inner::{FileUse, InnerCall, Purpose, short_name};
pub use input::{Content, Input, Mail, Ticket};
pub use names::UnknownName;
pub use node::{NodeCall, NodeOrder, NodeStatus, declare_node};
pub use output::{Output, Reply, ReplyStatus, reading};
pub use reload::{Item, ReloadReport};
pub use saved::{Remap, SavedState, decode, decode_first, encode};
pub use terms::{Row, ToTerm, from_term, literal};
pub use turn::{Identity, Limits, Turn};
pub use vocabulary::{Binding, NodeFunction, Vocabulary};
pub use words::{ArgumentCheck, Strictness, WordId, Words};
