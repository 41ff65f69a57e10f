//! The studio's server. It serves one page on loopback, runs matches for it, and knows the games only
//! through their contracts. It is the command's alone, and may change in any release.
#![doc(hidden)]

mod access;
mod adaptive;
mod attached;
mod background_job;
mod breakpoints;
mod broadcast;
mod clip;
mod debug_session;
mod drawing;
mod editor;
mod file_guard;
mod folder;
mod fork;
mod http;
mod kept_manifest;
mod kept_test;
mod lab;
mod learners;
mod line_ends;
mod match_subject;
mod messages;
mod picked;
mod questions;
mod refusal;
mod reloading;
mod remembered;
mod session;
mod spare_files;
mod state;
mod subfolders;
mod subject;
mod subscription;
mod test_draft;
mod transport;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use cunning_core::BrainKind;
use cunning_core::games::{GameDescriptor, Replay};
use cunning_debugger::FileLimits;
use cunning_runtime::recording::{ENDING, Recording};
use ts_rs::TS;

use access::Access;
use attached::{GameAddress, WebGames};
pub use broadcast::Broadcast;
use folder::Folder;

/// A studio that has its port, and is ready to serve.
pub struct Studio {
    listener: TcpListener,
    port: u16,
    access: Access,
    folder: Folder,
    first_route: String,
}

impl Studio {
    /// Takes a port on loopback; 0 takes any free one. The studio reads and writes only inside `folder`.
    /// It stops playing a replay or a recording that passes `limits`.
    pub fn bind(
        games: &'static [GameDescriptor],
        folder: PathBuf,
        port: u16,
        limits: FileLimits,
    ) -> io::Result<Studio> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (port, folder) =
            (listener.local_addr()?.port(), Folder::new(games, folder.canonicalize()?, limits));
        Ok(Studio { listener, port, access: Access::for_port(port)?, folder, first_route: String::new() })
    }

    /// Offers a replay from anywhere, and makes [`Studio::address`] open it.
    pub fn show_replay(&mut self, name: &str, replay: Replay) {
        self.open_first(name);
        self.folder.offer_replay(name, replay);
    }

    /// The same, for the recording of a user's game.
    pub fn show_recording(&mut self, name: &str, recording: Recording) {
        // The page tells it from a replay by its ending.
        let name = format!("{}{ENDING}", name.trim_end_matches(ENDING));
        self.open_first(&name);
        self.folder.offered_recording = Some((name, recording));
    }

    /// Offers a match that the caller plays, and makes [`Studio::address`] open it.
    pub fn show_broadcast(&mut self, broadcast: Arc<Broadcast>) {
        (self.folder.broadcast, self.first_route) = (Some(broadcast), "#/live".to_owned());
    }

    fn open_first(&mut self, replay: &str) {
        let encoded = percent_encoding::utf8_percent_encode(replay, percent_encoding::NON_ALPHANUMERIC);
        self.first_route = format!("#/replay/{encoded}");
    }

    /// Shows the game that listens on this port of loopback, and makes [`Studio::address`] open it.
    pub fn attach(&mut self, port: u16) {
        (self.folder.attached, self.first_route) = (Some(GameAddress::Port(port)), "#/attach".to_owned());
    }

    /// The same for a game in JavaScript, which calls the studio. It returns the address to give to that game.
    pub fn attach_web(&mut self) -> String {
        let games = WebGames::new(self.port, self.access.game_key());
        let address = games.address();
        (self.folder.attached, self.first_route) =
            (Some(GameAddress::Web(games.into())), "#/attach".to_owned());
        address
    }

    /// Has the editor take the folder's brains for those of a game with these words, and makes [`Studio::address`] open it.
    pub fn host(&mut self, kinds: Vec<BrainKind>) {
        (self.folder.host, self.first_route) = (Some(kinds), "#/attach".to_owned());
    }

    /// Where to point a browser. It holds the token that lets its reader in.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}{}", self.port, self.access.token(), self.first_route)
    }

    /// Writes a private file that leads to [`Studio::address`]. A browser is started on this, because every user of
    /// the machine can read its command line.
    pub fn write_redirect(&self) -> io::Result<PathBuf> {
        access::write_redirect(&self.address(), self.port)
    }

    /// Serves until the process ends.
    pub fn serve(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(http::serve(self.listener, self.folder, self.access))
    }
}

/// Writes the TypeScript types of the messages between the page and the server.
#[doc(hidden)]
pub fn export_message_types(config: &ts_rs::Config) -> Result<(), ts_rs::ExportError> {
    attached::scene::WorldScene::export_all(config)?;
    messages::Request::export_all(config)?;
    messages::Update::export_all(config)
}
