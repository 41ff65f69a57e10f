//! The thread that calls an attached game until it answers, and listens to it.

use std::io::{self, BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use cunning_attach::wire::{self, GREETING, News, Order};
use serde_json::value::RawValue;

const RETRY: Duration = Duration::from_millis(500);
/// Past this many, the game's own end drops reports.
const MOST_WAITING: usize = 4096;

/// A mind stays text until it is looked at.
pub type Heard = News<Box<RawValue>>;

enum Event {
    Opened(TcpStream),
    Heard(Heard, usize),
    Closed,
}

pub struct Line {
    events: Receiver<Event>,
    stream: Option<TcpStream>,
    /// Whether the game has answered on this connection.
    pub is_connected: bool,
}

impl Line {
    pub fn to(port: u16) -> Line {
        let (sender, events) = mpsc::sync_channel(MOST_WAITING);
        std::thread::spawn(move || {
            // Why it ended makes no difference: the game is called again.
            while listen(port, &sender).is_ok() || sender.send(Event::Closed).is_ok() {
                std::thread::sleep(RETRY);
            }
        });
        Line { events, stream: None, is_connected: false }
    }

    /// The next thing that the game has said, with its size in bytes.
    pub fn hear(&mut self) -> Option<(Heard, usize)> {
        loop {
            match self.events.try_recv().ok()? {
                Event::Opened(stream) => self.stream = Some(stream),
                Event::Heard(news, size) => return Some((news, size)),
                Event::Closed => (self.stream, self.is_connected) = (None, false),
            }
        }
    }

    /// If the game does not take it, the line is dropped and opened again.
    pub fn order(&mut self, order: &Order) {
        if self.stream.as_ref().is_some_and(|mut stream| stream.write_all(&wire::line(order)).is_err()) {
            self.hang_up();
        }
    }

    fn hang_up(&mut self) {
        // This fails only if the game has already gone.
        let _ = self.stream.take().map(|stream| stream.shutdown(Shutdown::Both));
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        while self.stream.is_none() && self.hear().is_some() {}
        self.hang_up();
    }
}

fn listen(port: u16, events: &SyncSender<Event>) -> io::Result<()> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_write_timeout(Some(RETRY))?;
    stream.set_nodelay(true)?;
    stream.write_all(GREETING.as_bytes())?;
    let (mut event, mut reader) = (Event::Opened(stream.try_clone()?), BufReader::new(stream));
    loop {
        events.send(event).map_err(|_| io::ErrorKind::BrokenPipe)?;
        let (news, size) = wire::read(&mut reader)?;
        event = Event::Heard(news, size);
    }
}
