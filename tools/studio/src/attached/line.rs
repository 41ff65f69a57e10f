//! The thread that calls an attached game until it answers, and listens to it.

use std::io::{self, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use cunning_attach::handshake;
use cunning_attach::secret::Secret;
use cunning_attach::wire::{self, News, Order};
use cunning_core::Problem;
use serde_json::value::RawValue;

use super::web::{WebGames, WebLine};

const RETRY: Duration = Duration::from_millis(500);
/// Past this many, the game's own end drops reports.
const MOST_WAITING: usize = 4096;
/// Of a log, past which the game's own end waits. No slice of one is larger.
const MOST_BYTES: u64 = 64 << 20;

/// Where a user's game is found.
#[derive(Clone)]
pub enum GameAddress {
    /// It listens on this port of loopback.
    Port(u16),
    /// It calls the studio.
    Web(Arc<WebGames>),
}

/// Dropping it closes the line.
type Outgoing = Box<dyn Write + Send>;

struct Socket(TcpStream);

pub struct Heard {
    /// A mind stays text until it is looked at.
    pub news: News<Box<RawValue>>,
    /// Of its line.
    pub size: usize,
    /// Those of a slice of the log.
    pub bytes: Vec<u8>,
}

enum Event {
    Opened(Outgoing),
    Heard(Box<Heard>),
    /// With the reason, if whatever listens on the port was not let in.
    Closed(Option<Problem>),
}

pub struct Line {
    events: Receiver<Event>,
    /// How many of the log's bytes are among those.
    waiting: Arc<AtomicU64>,
    stream: Option<Outgoing>,
    /// Whether the game has answered on this connection.
    pub is_connected: bool,
    /// Why the last call reached a program but no game.
    pub problem: Option<Problem>,
}

impl Line {
    pub fn to(address: GameAddress) -> Line {
        let (sender, events) = mpsc::sync_channel(MOST_WAITING);
        let waiting = Arc::<AtomicU64>::default();
        let count = waiting.clone();
        std::thread::spawn(move || {
            while sender.send(Event::Closed(call(&address, &sender, &count).err())).is_ok() {
                std::thread::sleep(RETRY);
            }
        });
        Line { events, waiting, stream: None, is_connected: false, problem: None }
    }

    /// The next thing that the game has said.
    pub fn hear(&mut self) -> Option<Heard> {
        loop {
            match self.events.try_recv().ok()? {
                Event::Opened(stream) => self.stream = Some(stream),
                Event::Heard(heard) => {
                    self.problem = None;
                    self.waiting.fetch_sub(heard.bytes.len() as u64, Relaxed);
                    return Some(*heard);
                }
                Event::Closed(problem) => {
                    (self.stream, self.is_connected, self.problem) = (None, false, problem)
                }
            }
        }
    }

    /// Nothing is sent before the game has proved itself. If it does not take an order, the line is opened again.
    pub fn order(&mut self, order: &Order) {
        self.stream.take_if(|stream| self.is_connected && stream.write_all(&wire::line(order)).is_err());
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        // This ends its reader. It fails only if the game has already gone.
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

/// Lasts as long as one connection. To find no game there, or to lose it, is no error.
fn call(address: &GameAddress, events: &SyncSender<Event>, waiting: &Arc<AtomicU64>) -> Result<(), Problem> {
    match address {
        GameAddress::Port(port) => {
            let Ok(stream) = open(*port, events) else { return Ok(()) };
            let secret = Secret::of_user().map_err(|error| Problem::new(error.to_string()))?;
            handshake::introduce(&stream, &secret).map_err(|_| {
                Problem::new(format!("the program on port {port} did not prove that it is a game of yours")).with_help(
                    "run the game with the same user and home folder as the studio, and build it with this release's `cunning-attach`",
                )
            })?;
            listen(stream, events, waiting);
        }
        GameAddress::Web(games) => {
            if let Some(WebLine { incoming, outgoing }) = games.take()
                && events.send(Event::Opened(Box::new(outgoing))).is_ok()
            {
                listen(incoming, events, waiting);
            }
        }
    }
    Ok(())
}

fn listen(stream: impl Read, events: &SyncSender<Event>, waiting: &Arc<AtomicU64>) {
    let mut reader = BufReader::new(stream);
    while let Ok(heard) = read(&mut reader) {
        waiting.fetch_add(heard.bytes.len() as u64, Relaxed);
        if events.send(Event::Heard(Box::new(heard))).is_err() {
            break;
        }
        // The other reference is the line's, until that is dropped.
        while waiting.load(Relaxed) > MOST_BYTES && Arc::strong_count(waiting) > 1 {
            std::thread::sleep(RETRY / 50);
        }
    }
}

fn read(reader: &mut BufReader<impl Read>) -> io::Result<Heard> {
    let (news, size) = wire::read(reader)?;
    let length = if let News::Log(slice) = &news { slice.length } else { 0 };
    if length > MOST_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length as usize];
    reader.read_exact(&mut bytes).map(|()| Heard { news, size, bytes })
}

fn open(port: u16, events: &SyncSender<Event>) -> io::Result<TcpStream> {
    let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_write_timeout(Some(RETRY))?;
    stream.set_nodelay(true)?;
    events
        .send(Event::Opened(Box::new(Socket(stream.try_clone()?))))
        .map_err(|_| io::ErrorKind::BrokenPipe)?;
    Ok(stream)
}
