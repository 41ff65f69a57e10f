//! How a studio and a game prove to each other that they know their user's [`Secret`], without sending it.
//!
//! The studio sends [`GREETING`] and a challenge. The game sends a challenge and its signature of both, and then the
//! studio sends its own. A signature covers the game's port, so a stranger cannot pass it on from another.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::secret::{self, LENGTH, Secret};

/// No web page can send this, so none can reach a game through the port.
pub const GREETING: &str = "cunning attach 3\n";
/// Past this many that have yet to prove themselves, the earliest is let go.
const MOST_CALLERS: usize = 64;

fn signature(secret: &Secret, signer: &str, port: u16, challenges: [&[u8]; 2]) -> String {
    let [studio, game] = challenges.map(String::from_utf8_lossy);
    secret.sign(&format!("attach {signer} {port} {studio} {game}"))
}

/// The studio's side. It waits for as long as the game serves another page.
pub fn introduce(stream: &TcpStream, secret: &Secret) -> io::Result<()> {
    introduce_on((stream, stream), secret, stream.peer_addr()?.port())
}

/// The same on any line.
pub fn introduce_on(
    (mut input, mut output): (impl Read, impl Write),
    secret: &Secret,
    port: u16,
) -> io::Result<()> {
    let own = secret::random()?;
    output.write_all(format!("{GREETING}{own}").as_bytes())?;
    let mut answer = [0; 2 * LENGTH];
    input.read_exact(&mut answer)?;
    let (challenge, given) = answer.split_at(LENGTH);
    let signed_by = |signer| signature(secret, signer, port, [own.as_bytes(), challenge]);
    if !secret::is_same(given, &signed_by("game")) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    output.write_all(signed_by("studio").as_bytes())
}

/// What a game sends for the studio's challenge, and the signature that it must then get.
pub(crate) fn answer(secret: &Secret, port: u16, challenge: &[u8], own: &str) -> (String, String) {
    let signed_by = |signer| signature(secret, signer, port, [challenge, own.as_bytes()]);
    (format!("{own}{}", signed_by("game")), signed_by("studio"))
}

/// The game's side. It never waits, so a caller that says nothing keeps no other out.
pub(crate) struct Acceptor {
    listener: TcpListener,
    callers: VecDeque<Caller>,
}

struct Caller {
    stream: TcpStream,
    /// The signature that it must send, once it has been challenged.
    expected: Option<String>,
}

impl Acceptor {
    pub fn new(listener: TcpListener) -> io::Result<Acceptor> {
        listener.set_nonblocking(true)?;
        Ok(Acceptor { listener, callers: VecDeque::new() })
    }

    /// A studio that has proved itself, if there is one yet.
    pub fn poll(&mut self) -> Option<TcpStream> {
        for stream in self.listener.incoming().take(MOST_CALLERS / 4).map_while(Result::ok) {
            if self.callers.len() == MOST_CALLERS {
                self.callers.pop_front();
            }
            self.callers
                .extend(stream.set_nonblocking(true).ok().map(|()| Caller { stream, expected: None }));
        }
        for _ in 0..self.callers.len() {
            let mut caller = self.callers.pop_front()?;
            match caller.advance() {
                Ok(()) => return Some(caller.stream),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.callers.push_back(caller),
                Err(_) => {}
            }
        }
        None
    }
}

impl Caller {
    /// Fails with `WouldBlock` while it has more to send.
    fn advance(&mut self) -> io::Result<()> {
        if let Some(expected) = &self.expected {
            let is_proved = secret::is_same(&self.receive("")?, expected);
            return if is_proved { Ok(()) } else { Err(io::ErrorKind::PermissionDenied.into()) };
        }
        let challenge = self.receive(GREETING)?;
        // Read at each call, so that a game that is running takes up a new secret.
        let (secret, port, own) = (Secret::of_user()?, self.stream.local_addr()?.port(), secret::random()?);
        let (answer, expected) = answer(&secret, port, &challenge, &own);
        self.stream.write_all(answer.as_bytes())?;
        self.expected = Some(expected);
        Err(io::ErrorKind::WouldBlock.into())
    }

    /// Takes `prefix` and the digits after it, once they have all come.
    fn receive(&self, prefix: &str) -> io::Result<Vec<u8>> {
        let mut message = vec![0; prefix.len() + LENGTH];
        let length = self.stream.peek(&mut message)?;
        if length == 0 || !message[..length].iter().zip(prefix.as_bytes()).all(|pair| pair.0 == pair.1) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        if length < message.len() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        (&self.stream).read_exact(&mut message)?;
        Ok(message.split_off(prefix.len()))
    }
}
