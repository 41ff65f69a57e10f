//! A game in a browser cannot listen, so it calls the studio on a WebSocket. The page that shows it takes the line from here.

use std::io::{self, Cursor, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use cunning_attach::secret::Secret;
use cunning_attach::{handshake, pipe};
use tokio::sync::mpsc::{Receiver, Sender, channel};

/// Any page can call, so one that has not proved itself by then is let go.
const PATIENCE: Duration = Duration::from_secs(5);
/// Messages in each direction. Past that the game waits, and the studio opens the line again.
const MOST_WAITING: usize = 64;

pub struct WebGames {
    pub port: u16,
    /// It lets a game in, and gives no way into the studio's page or folder.
    key: Secret,
    /// The last game that proved itself, until a page takes it.
    waiting: Mutex<Option<WebLine>>,
}

pub struct WebLine {
    pub incoming: Incoming,
    /// Dropping it closes the socket.
    pub outgoing: Outgoing,
}

pub struct Incoming(Receiver<Vec<u8>>, Cursor<Vec<u8>>);

pub struct Outgoing(Sender<Vec<u8>>);

impl WebGames {
    pub fn new(port: u16, key: Secret) -> WebGames {
        WebGames { port, key, waiting: Mutex::default() }
    }

    /// What a game is given. The key is in the fragment, which is never sent.
    pub fn address(&self) -> String {
        format!("ws://127.0.0.1:{}/game#{}", self.port, self.key.reveal())
    }

    pub fn take(&self) -> Option<WebLine> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Lasts as long as the socket.
    pub async fn welcome(self: Arc<Self>, socket: WebSocket) {
        let ((heard, incoming), (outgoing, said)) = (channel(MOST_WAITING), channel(MOST_WAITING));
        let mut line =
            WebLine { incoming: Incoming(incoming, Cursor::default()), outgoing: Outgoing(outgoing) };
        let proof = tokio::task::spawn_blocking(move || {
            handshake::introduce_on((&mut line.incoming, &mut line.outgoing), &self.key, pipe::NO_PORT)
                .map(|()| *self.waiting.lock().unwrap_or_else(PoisonError::into_inner) = Some(line))
        });
        tokio::select! {
            _ = relay(socket, heard, said) => {}
            Err(_) = tokio::time::timeout(PATIENCE, proof) => {}
        }
    }
}

async fn relay(mut socket: WebSocket, heard: Sender<Vec<u8>>, mut said: Receiver<Vec<u8>>) -> Option<()> {
    loop {
        tokio::select! {
            bytes = said.recv() => socket.send(Message::binary(bytes?)).await.ok()?,
            (room, message) = async { (heard.reserve().await, socket.recv().await) } => {
                if let Message::Binary(bytes) = message?.ok()? {
                    room.ok()?.send(bytes.into());
                }
            }
        }
    }
}

impl Read for Incoming {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.1.position() == self.1.get_ref().len() as u64 {
            let Some(next) = self.0.blocking_recv() else { return Ok(0) };
            self.1 = Cursor::new(next);
        }
        self.1.read(buffer)
    }
}

impl Write for Outgoing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
