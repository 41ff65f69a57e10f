//! `cunning lsp`. `cunning-language` has the answers, and this turns them into the Language Server Protocol.

mod answers;
mod capabilities;
mod diagnostics;
mod documents;
mod positions;
mod server;
mod transport;

use crate::failure::{Done, Failure};
use crate::host::Host;

/// Serve an editor with errors, completion, hover, navigation and rename, by the Language Server Protocol
#[derive(clap::Args)]
#[command(
    after_help = "Your editor starts this, and talks to it on stdin and stdout.\n\nExample:\n  cunning lsp"
)]
pub struct Lsp {
    /// The game whose words every file uses [default: a manifest in the project, the game that fits, or none]
    #[arg(long, conflicts_with = "host")]
    game: Option<String>,
    #[command(flatten)]
    host: Host,
    /// Many clients add this, and there is no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(&self) -> Done {
        let host = self.host.or_game(self.game.as_deref())?;
        // The protocol asks for a failure if the client leaves without `shutdown`.
        if server::serve(&transport::messages(), host) { Ok(()) } else { Err(Failure::Reported) }
    }
}
