//! The studio's server. It serves one page on loopback, runs matches for it, and knows the games only
//! through their contracts.

mod folder;
mod http;
mod lab;
mod messages;
mod session;
mod showing;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use cunning_core::games::{Entry, Replay};
use ts_rs::TS;

use folder::Folder;

/// A studio that has its port, and is ready to serve.
pub struct Studio {
    listener: TcpListener,
    port: u16,
    folder: Folder,
    first_route: String,
}

impl Studio {
    /// Takes a port on loopback; 0 takes any free one. The studio reads and writes only inside `folder`.
    pub fn bind(games: &'static [Entry], folder: PathBuf, port: u16) -> io::Result<Studio> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (port, folder) = (listener.local_addr()?.port(), Folder::new(games, folder.canonicalize()?));
        Ok(Studio { listener, port, folder, first_route: String::new() })
    }

    /// Offers a replay from anywhere, and makes [`Studio::address`] open it.
    pub fn show_replay(&mut self, name: &str, replay: Replay) {
        let encoded = percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC);
        self.first_route = format!("#/replay/{encoded}");
        self.folder.offer_replay(name, replay);
    }

    /// Where to point a browser.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.first_route)
    }

    /// Serves until the process ends.
    pub fn serve(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(http::serve(self.listener, self.folder))
    }
}

/// Writes the TypeScript types of the messages between the page and the server.
#[doc(hidden)]
pub fn export_message_types(config: &ts_rs::Config) -> Result<(), ts_rs::ExportError> {
    messages::Request::export_all(config)?;
    messages::Update::export_all(config)
}
