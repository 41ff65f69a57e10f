//! A link whose bytes the host carries itself, for where there are no threads or sockets.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, SyncSender, TrySendError};
use std::sync::{Mutex, PoisonError};

use crate::courier::{DeferredJson, Shared, Told};
use crate::handshake::{self, GREETING};
use crate::secret::{self, LENGTH, Secret};
use crate::wire::{LONGEST_LINE, News, Order};

/// A pipe has no port for a signature to cover. Its key is for one studio alone.
pub const NO_PORT: u16 = 0;

enum Stage {
    Closed,
    /// It waits for the studio's challenge, and has its own.
    Greeting(Secret, String),
    /// It waits for this signature.
    Proving(String),
    Attached(Told),
}

/// The game's end. The host connects to the studio, and [exchanges](Pipe::exchange) bytes a few dozen times a second.
pub struct Pipe {
    shared: Arc<Shared>,
    /// In a mutex only so that a link is `Sync`.
    news: Mutex<Receiver<News<DeferredJson>>>,
    orders: SyncSender<Order>,
    stage: Stage,
    /// What has come and is not yet understood.
    heard: Vec<u8>,
}

impl Pipe {
    pub(crate) fn new(
        shared: Arc<Shared>,
        news: Receiver<News<DeferredJson>>,
        orders: SyncSender<Order>,
    ) -> Pipe {
        Pipe { shared, news: Mutex::new(news), orders, stage: Stage::Closed, heard: Vec::new() }
    }

    /// A connection has opened. `key` is the one that the studio printed, and `challenge` 64 hexadecimal digits that
    /// nobody can guess.
    pub fn connect(&mut self, key: &str, challenge: &str) -> io::Result<()> {
        self.disconnect();
        let (key, _) = (Secret::spelt(key)?, Secret::spelt(challenge)?);
        self.stage = Stage::Greeting(key, challenge.to_owned());
        Ok(())
    }

    /// The connection has closed.
    pub fn disconnect(&mut self) {
        (self.stage, self.heard) = (Stage::Closed, Vec::new());
        self.shared.is_attached.store(false, Relaxed);
    }

    /// Takes the bytes that have come, and gives those to send. After an error, close the connection.
    pub fn exchange(&mut self, heard: &[u8]) -> io::Result<Vec<u8>> {
        self.heard.extend_from_slice(heard);
        self.talk().inspect_err(|_| self.disconnect())
    }

    fn talk(&mut self) -> io::Result<Vec<u8>> {
        let stranger = || io::Error::new(ErrorKind::PermissionDenied, "the studio does not have this key");
        let mut said = Vec::new();
        if let Stage::Greeting(key, own) = &self.stage
            && let Some(greeting) = self.heard.get(..GREETING.len() + LENGTH)
        {
            let challenge = greeting.strip_prefix(GREETING.as_bytes()).ok_or_else(stranger)?;
            let (answer, expected) = handshake::answer(key, NO_PORT, challenge, own);
            self.heard.drain(..GREETING.len() + LENGTH);
            (said, self.stage) = (answer.into_bytes(), Stage::Proving(expected));
        }
        if let Stage::Proving(expected) = &self.stage
            && let Some(signature) = self.heard.get(..LENGTH)
        {
            secret::is_same(signature, expected).then_some(()).ok_or_else(stranger)?;
            self.heard.drain(..LENGTH);
            self.stage = Stage::Attached(self.shared.welcome());
            self.shared.is_attached.store(true, Relaxed);
        }
        let news = self.news.get_mut().unwrap_or_else(PoisonError::into_inner).try_iter().collect();
        match &mut self.stage {
            Stage::Closed => self.heard.clear(),
            Stage::Attached(told) => {
                self.shared.tell(told, news, &mut said).and_then(|()| self.pass_orders())?
            }
            _ => {}
        }
        Ok(said)
    }

    /// Those that the link has no room for wait here until its next frame.
    fn pass_orders(&mut self) -> io::Result<()> {
        while let Some(end) = self.heard.iter().position(|&byte| byte == b'\n') {
            if let Err(TrySendError::Full(_)) =
                self.orders.try_send(serde_json::from_slice(&self.heard[..end])?)
            {
                break;
            }
            self.heard.drain(..=end);
        }
        if self.heard.len() as u64 > LONGEST_LINE { Err(ErrorKind::InvalidData.into()) } else { Ok(()) }
    }
}
