//! Records all that each brain is told, which is enough to run it again with no game.
//!
//! In the game, a [`Recorder`] adds entries to a log. A tool reads those into a [`Recording`], which has a [`Track`] for
//! each brain, and a [`Player`] runs one track. Only the recorder and its options are for games; the rest may change.

pub(crate) mod call;
pub(crate) mod delta;
pub(crate) mod entry;
mod file;
mod layers;
mod options;
mod player;
mod recorded_host;
mod recorder;
pub(crate) mod senses;
mod track;
mod tracks;

pub use call::{Answer, Call, Effect};
#[cfg(not(target_family = "wasm"))]
pub use file::write_new;
pub use file::{ENDING, is_a_recording, pack};
pub use layers::{Layer, Layers};
pub use options::RecordOptions;
pub use player::{Player, Rerun};
pub use recorded_host::{Difference, Played, replay, take_up, uses_word};
pub use recorder::{CallBuffer, Recorder};
pub(crate) use recorder::{Roll, Timeline};
pub use track::{BrainFiles, Track, TrackId};
pub use tracks::{Mark, Recording};

/// The studio's ticks are sixtieths of a second of game time, however long the game's frames are.
pub const TICKS_A_SECOND: u32 = 60;
