//! A game of the user's own. One on the runtime sends a recording, and one on an engine's typed calls sends traces.

mod connection;
mod edits;
mod fork;
mod line;
mod recorded;
mod reports;
mod run;
pub mod scene;
mod traced;
mod web;

pub use recorded::RecordedGame;
pub use traced::TracedGame;

use cunning_core::Ticks;

use crate::messages::Update;

/// `length` is that of a recording's file.
fn started(length: Option<Ticks>, resumes: bool, is_fork: bool) -> Update {
    Update::Started {
        game: "",
        seed: String::new(),
        seats: Vec::new(),
        person: None,
        length,
        resumes,
        is_broadcast: false,
        is_fork,
    }
}
pub use line::GameAddress;
pub use web::WebGames;
