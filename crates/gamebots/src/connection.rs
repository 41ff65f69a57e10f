//! A socket of lines that never blocks unless asked to, and holds a bounded amount either way.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const READ_AT_ONCE: usize = 16 << 10;
/// How often a connection that is closing tries again to send what is left.
const RETRY: Duration = Duration::from_millis(2);

/// One end of a conversation.
pub struct Connection {
    stream: TcpStream,
    received: Vec<u8>,
    /// How much of that has been given out as lines.
    taken: usize,
    unsent: Vec<u8>,
}

/// Why a connection is of no more use. Each reads as the end of a sentence about the other end.
#[derive(Debug, thiserror::Error)]
pub enum Disconnect {
    /// The other end has hung up.
    #[error("it closed the connection")]
    Closed,
    /// See [`Connection::LONGEST_LINE`].
    #[error("it sent a line longer than the limit of {} KiB", Connection::LONGEST_LINE >> 10)]
    LineTooLong,
    /// See [`Connection::MOST_UNSENT`].
    #[error("it left more than the limit of {} MiB unread", Connection::MOST_UNSENT >> 20)]
    NotReading,
    /// The socket reported an error.
    #[error("its connection failed: {0}")]
    Failed(io::Error),
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

impl Connection {
    /// In bytes. The longest real line, which describes a weapon, has about 3,000.
    pub const LONGEST_LINE: usize = 16 << 10;
    /// The bytes that may wait here once the system's buffers are full.
    pub const MOST_UNSENT: usize = 4 << 20;

    /// Takes over a socket.
    pub fn new(stream: TcpStream) -> io::Result<Connection> {
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        Ok(Connection { stream, received: Vec::new(), taken: 0, unsent: Vec::new() })
    }

    /// The next line that is not empty, if a whole one has come. CR or LF ends one, and bytes that are not UTF-8 are replaced.
    pub fn next_line(&mut self) -> Result<Option<String>, Disconnect> {
        if let Some(line) = self.take_line()? {
            return Ok(Some(line));
        }
        self.received.drain(..std::mem::take(&mut self.taken));
        let mut bytes = [0; READ_AT_ONCE];
        match self.stream.read(&mut bytes) {
            Ok(0) => return Err(Disconnect::Closed),
            Ok(count) => self.received.extend_from_slice(&bytes[..count]),
            Err(error) if is_passing(&error) => {}
            Err(error) if error.kind() == ErrorKind::ConnectionReset => return Err(Disconnect::Closed),
            Err(error) => return Err(Disconnect::Failed(error)),
        }
        self.take_line()
    }

    fn take_line(&mut self) -> Result<Option<String>, Disconnect> {
        let is_an_ending = |byte: &u8| matches!(byte, b'\r' | b'\n');
        self.taken += self.received[self.taken..].iter().take_while(|byte| is_an_ending(byte)).count();
        let rest = &self.received[self.taken..];
        let end = rest.iter().position(is_an_ending);
        if end.unwrap_or(rest.len()) > Connection::LONGEST_LINE {
            return Err(Disconnect::LineTooLong);
        }
        self.taken += end.unwrap_or(0);
        Ok(end.map(|end| String::from_utf8_lossy(&rest[..end]).into_owned()))
    }

    /// After [`Connection::next_line`] has given nothing, sleeps until more arrives or this long has passed.
    pub fn wait(&mut self, longest: Duration) {
        let stream = &self.stream;
        // Whatever fails here, the next read reports.
        _ = stream.set_read_timeout(Some(longest.max(Duration::from_micros(100)))).and_then(|()| {
            stream.set_nonblocking(false)?;
            _ = stream.peek(&mut [0]);
            stream.set_nonblocking(true)
        });
    }

    /// Sends what it can of this text and of what was left before, and keeps the rest for the next call.
    pub fn send(&mut self, text: &str) -> Result<(), Disconnect> {
        self.unsent.extend_from_slice(text.as_bytes());
        if !self.unsent.is_empty() {
            match self.stream.write(&self.unsent) {
                Ok(count) => _ = self.unsent.drain(..count),
                Err(error) if is_passing(&error) => {}
                // The other end's last words may still be there to read, and reading then finds it gone.
                Err(_) => self.unsent.clear(),
            }
        }
        if self.unsent.len() > Connection::MOST_UNSENT { Err(Disconnect::NotReading) } else { Ok(()) }
    }

    /// Sends what is left and waits for the other end to hang up, but not past a deadline. To close with
    /// anything unread would reset the connection, and could cost the other end its last lines.
    pub fn close(mut self, deadline: Instant) {
        while self.send("").is_ok() && !self.unsent.is_empty() && Instant::now() < deadline {
            std::thread::sleep(RETRY);
        }
        _ = self.stream.shutdown(Shutdown::Write);
        while let Some(line) = self.next_line().ok().filter(|_| Instant::now() < deadline) {
            if line.is_none() {
                self.wait(deadline.saturating_duration_since(Instant::now()));
            }
        }
    }
}
