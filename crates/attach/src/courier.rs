//! The threads that do all of a link's waiting and writing, so that the game's own do none.

use std::io::{self, BufReader, BufWriter, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use serde::Serialize;

use crate::handshake::Acceptor;
use crate::log::{SharedLog, Slice};
use crate::wire::{self, Game, News, Order};

/// The courier polls, because waking a sleeping thread would cost the game a system call in every frame.
const ROUND: Duration = Duration::from_millis(15);
/// A studio that takes nothing for this long is let go.
const PATIENCE: Duration = Duration::from_secs(5);
/// Of the log in one round, so that other news is not kept waiting.
const MOST_SLICES: usize = 4;

/// A mind that is turned into JSON only on the courier's thread.
pub struct DeferredJson(pub Box<dyn Fn() -> serde_json::Value + Send>);

impl Serialize for DeferredJson {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0().serialize(serializer)
    }
}

#[derive(Default)]
pub struct Shared {
    /// One more than the tick, and 0 before the first frame.
    pub next_tick: AtomicU64,
    pub dropped: AtomicU64,
    pub is_attached: AtomicBool,
    pub has_changed: AtomicBool,
    pub log: OnceLock<SharedLog>,
    game: Mutex<Arc<Game>>,
}

impl Shared {
    /// Held only to swap or copy the pointer.
    pub fn game(&self) -> MutexGuard<'_, Arc<Game>> {
        self.game.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A studio has come, which knows nothing yet.
    pub fn welcome(&self) -> Told {
        self.has_changed.store(true, Relaxed);
        self.dropped.store(0, Relaxed);
        Told { counts: None, slice: None }
    }

    /// Writes what has changed, and this news.
    pub fn tell(
        &self,
        told: &mut Told,
        mut news: Vec<News<DeferredJson>>,
        writer: &mut impl Write,
    ) -> io::Result<()> {
        if self.has_changed.swap(false, Relaxed) {
            let game = self.game().clone();
            news.insert(0, News::Game(Game::clone(&game)));
        }
        let tick = self.next_tick.load(Relaxed).checked_sub(1);
        if let Some(now) = tick.map(|tick| (tick as u32, self.dropped.load(Relaxed)))
            && told.counts.replace(now) != Some(now)
        {
            news.extend([News::Tick(now.0), News::Dropped(now.1)]);
        }
        news.iter().try_for_each(|item| writer.write_all(&wire::line(item)))?;
        for _ in 0..MOST_SLICES {
            let next = self.log.get().and_then(|log| log.lock().after(told.slice));
            let Some((slice, bytes)) = next else { break };
            writer.write_all(&wire::line(&News::<()>::Log(slice)))?;
            writer.write_all(&bytes)?;
            told.slice = Some(slice);
        }
        writer.flush()
    }
}

/// Where the game leaves news for the courier.
pub struct Outbox {
    pub news: SyncSender<News<DeferredJson>>,
    pub shared: Arc<Shared>,
}

impl Outbox {
    /// If the courier has fallen behind, the news is dropped and counted.
    pub fn send(&self, news: News<DeferredJson>) {
        if self.news.try_send(news).is_err() {
            self.shared.dropped.fetch_add(1, Relaxed);
        }
    }
}

pub struct Courier {
    pub acceptor: Acceptor,
    pub shared: Arc<Shared>,
    pub news: Receiver<News<DeferredJson>>,
    pub orders: SyncSender<Order>,
}

struct Visitor {
    writer: BufWriter<TcpStream>,
    reader: thread::JoinHandle<io::Result<()>>,
    told: Told,
}

/// What one studio has been told.
pub struct Told {
    /// The tick, and how many reports were dropped.
    counts: Option<(u32, u64)>,
    /// The last part of the log.
    slice: Option<Slice>,
}

impl Drop for Visitor {
    fn drop(&mut self) {
        // This ends its reader. It fails only if the studio has already gone.
        let _ = self.writer.get_ref().shutdown(Shutdown::Both);
    }
}

impl Courier {
    /// Runs until the link is dropped. It serves one studio at a time, and the next waits its turn.
    pub fn run(mut self) {
        let mut visitor: Option<Visitor> = None;
        loop {
            visitor = visitor.or_else(|| self.acceptor.poll().and_then(|stream| self.admit(stream).ok()));
            let mut news = Vec::new();
            loop {
                match self.news.try_recv() {
                    Ok(item) => news.push(item),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => return,
                }
            }
            visitor.take_if(|visitor| {
                visitor.reader.is_finished()
                    || self.shared.tell(&mut visitor.told, news, &mut visitor.writer).is_err()
            });
            self.shared.is_attached.store(visitor.is_some(), Relaxed);
            thread::sleep(ROUND);
        }
    }

    fn admit(&self, stream: TcpStream) -> io::Result<Visitor> {
        stream.set_nonblocking(false)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.set_nodelay(true)?;
        let (mut incoming, orders) = (BufReader::new(stream.try_clone()?), self.orders.clone());
        let reader = thread::Builder::new().spawn(move || {
            loop {
                orders.send(wire::read(&mut incoming)?.0).map_err(|_| io::ErrorKind::BrokenPipe)?;
            }
        })?;
        Ok(Visitor { writer: BufWriter::new(stream), reader, told: self.shared.welcome() })
    }
}
