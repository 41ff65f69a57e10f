//! The lines of GameBots2004, the text protocol of Pogamut's bots, and a socket that carries them. It knows no game.
//!
//! ```
//! use cunning_gamebots::{Lines, Message};
//!
//! let mut lines = Lines::default();
//! lines.message("MOVE").with("FirstLocation", [600.0, 0.0, 44.5]);
//! assert_eq!(lines.as_str(), "MOVE {FirstLocation 600,0,44.5}\r\n");
//!
//! let message = Message::parse(lines.as_str())?;
//! assert_eq!(message.vector("FirstLocation")?, Some([600.0, 0.0, 44.5]));
//! # Ok::<(), cunning_gamebots::ParseError>(())
//! ```

mod connection;
mod lines;
mod message;

pub use connection::{Connection, Disconnect};
pub use lines::{FieldValue, LineWriter, Lines};
pub use message::{Message, ParseError};
