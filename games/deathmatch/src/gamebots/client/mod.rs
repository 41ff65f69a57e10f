//! Joins a GameBots server, and passes lines between it and a match of [`RemoteMatch`].

mod arena;
mod knowledge;
mod playable;
mod remote_match;
mod scene;

use std::io::ErrorKind;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use cunning_core::games::{Match, Seat};
use cunning_core::{Problem, Source};
use cunning_gamebots::{Connection, Lines, Message};
pub use remote_match::RemoteMatch;
pub use scene::{RemoteScene, RemoteScenery};
use serde_json::Value;

use super::RemoteSeats;
use crate::rules::TICKS_PER_SECOND;

/// A server that is started at the same moment has this long to begin listening.
const CONNECTING: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(100);
/// A server that says nothing for this long has gone.
const SILENCE: Duration = Duration::from_secs(60);
const LONGEST_HANDSHAKE: usize = 8 << 20;
const LONGEST_BATCH: usize = 1 << 20;
/// The shortest that Unreal allows.
const VISION_TIME: f32 = 0.1;
/// In ticks. If the server's clock jumps further, the rest is not played.
const LONGEST_GAP: f64 = 10.0 * TICKS_PER_SECOND as f64;

/// A connection to a GameBots server, for one match.
pub struct Client {
    connection: Connection,
    address: String,
    /// The server's clock at its last batch, in ticks, and the tick of the match that stands for that.
    clock: Option<(f64, u32)>,
    /// Lines that the match has yet to be given, the tick at which they are due, and whether they end with a batch.
    pending: Option<(String, u32, bool)>,
    /// The tick after whose step the brain's commands are to be sent.
    answers_at: Option<u32>,
    lost: Option<String>,
}

fn connect(address: &str) -> Result<Connection, Problem> {
    let refuse = |error: std::io::Error| Problem::new(format!("cannot connect to {address}: {error}"));
    let candidates =
        address.to_socket_addrs().map_err(|error| refuse(error).with_help("give it as HOST:PORT"))?;
    let (candidates, started_at): (Vec<_>, _) = (candidates.collect(), Instant::now());
    loop {
        let attempts = candidates.iter().map(|candidate| TcpStream::connect_timeout(candidate, CONNECTING));
        let mut result = Err(ErrorKind::NotFound.into());
        for attempt in attempts {
            result = attempt;
            if result.is_ok() {
                break;
            }
        }
        match result {
            Err(error)
                if error.kind() == ErrorKind::ConnectionRefused && started_at.elapsed() < CONNECTING =>
            {
                std::thread::sleep(RETRY)
            }
            result => return result.and_then(Connection::new).map_err(refuse),
        }
    }
}

fn kind_of(line: &str) -> &str {
    line.split([' ', '{']).next().unwrap_or_default()
}

impl Client {
    /// Connects and takes a seat, asking for a skill from 1 to 8. The source is the file [`RemoteMatch::HANDSHAKE`].
    pub fn join(address: &str, name: &str, skill: f64) -> Result<(Client, Source), Problem> {
        let (clock, pending, answers_at, lost) = Default::default();
        let connection = connect(address)?;
        let mut client = Client { connection, address: address.to_owned(), clock, pending, answers_at, lost };
        let refuse = |why| Problem::new(format!("cannot join the server at {address}: {why}"));
        let handshake = client.shake_hands(name, skill).map_err(refuse)?;
        Ok((client, Source::new(RemoteMatch::HANDSHAKE, &handshake)))
    }

    /// Hangs up. It is an error if the server went away before the match was over.
    pub fn leave(self) -> Result<(), Problem> {
        let Client { address, lost, .. } = self;
        lost.map_or(Ok(()), |why| Err(Problem::new(format!("the server at {address} has gone away: {why}"))))
    }

    fn shake_hands(&mut self, name: &str, skill: f64) -> Result<String, String> {
        let greeting = self.next_line()?;
        match Message::parse(&greeting).ok().filter(|message| message.kind() == "HELLO_BOT") {
            None => return Err("it does not greet as a GameBots server does on its port for bots".to_owned()),
            Some(hello) if hello.flag("ServerFull") == Ok(true) => return Err("it is full".to_owned()),
            Some(_) => self.send("READY\r\n")?,
        }
        let mut handshake = self.read_until(LONGEST_HANDSHAKE, |kind| matches!(kind, "EHS" | "PASSWORD"))?;
        if handshake.lines().last().map(kind_of) == Some("PASSWORD") {
            return Err("it wants a password".to_owned());
        }
        let mut lines = Lines::default();
        // This tells a server in lock-step, before the first batch, that each batch will be answered.
        lines.message("PING");
        lines.message("INIT").with("Name", name).with("Team", 255).with("DesiredSkill", skill - 1.0);
        lines.message("CONF").with("VisionTime", VISION_TIME);
        self.send(lines.as_str())?;
        handshake += &self.read_until(LONGEST_BATCH, |kind| kind == "INITED")?;
        Ok(handshake)
    }

    fn send(&mut self, text: &str) -> Result<(), String> {
        self.connection.send(text).map_err(|why| why.to_string())
    }

    fn next_line(&mut self) -> Result<String, String> {
        let deadline = Instant::now() + SILENCE;
        loop {
            if let Some(line) = self.connection.next_line().map_err(|why| why.to_string())? {
                return Ok(line);
            }
            let left = deadline.checked_duration_since(Instant::now());
            self.connection.wait(left.ok_or_else(|| format!("it has said nothing for {SILENCE:?}"))?);
        }
    }

    /// The lines up to and with one of some types, without those that tell a bot nothing.
    fn read_until(&mut self, longest: usize, is_last: impl Fn(&str) -> bool) -> Result<String, String> {
        let mut text = String::new();
        loop {
            let line = self.next_line()?;
            let is_a_bare_point =
                self.clock.is_some() && kind_of(&line) == "NAV" && !line.contains("ItemSpawned");
            if !is_a_bare_point && !matches!(kind_of(&line), "ALIVE" | "UPD" | "PONG" | "ITC") {
                text.extend([&line, "\n"]);
            }
            if text.len() > longest {
                return Err(format!("it sent more than the limit of {} MiB at once", longest >> 20));
            }
            if is_last(kind_of(&line)) {
                return Ok(text);
            }
        }
    }

    /// Reads as far as a batch's end, a death or the end of the match. A server that has gone ends it too, so that a
    /// learner judges what it was last doing.
    fn read_news(&mut self, tick: u32) -> (String, u32, bool) {
        let text = self.read_until(LONGEST_BATCH, |kind| matches!(kind, "END" | "DIE" | "FIN"));
        let text = text.unwrap_or_else(|why| {
            self.lost = Some(why);
            "FIN\n".to_owned()
        });
        let last = text.lines().last().filter(|&line| kind_of(line) == "END");
        let time = last.and_then(|line| Message::parse(line).ok()?.number("Time").ok()?);
        if let Some(now) = time.map(|seconds| (seconds * f64::from(TICKS_PER_SECOND)).round()) {
            let since = |(before, due): (f64, u32)| due + (now - before).clamp(0.0, LONGEST_GAP) as u32;
            self.clock = Some((now, self.clock.map_or(tick, since)));
        }
        let (due, is_a_batch) = (time.and(self.clock).map_or(tick, |clock| clock.1), last.is_some());
        (text, due, is_a_batch)
    }
}

impl RemoteSeats for Client {
    /// The match is brought up to the time of each batch as that comes, and goes one step further for the brain's answer.
    fn actions(&mut self, playing: &Match) -> Vec<(Seat, Value)> {
        let tick = playing.tick().0;
        if self.pending.is_none() && self.answers_at.is_none() {
            self.pending = Some(self.read_news(tick));
        }
        let Some((text, _, is_a_batch)) = self.pending.take_if(|pending| tick >= pending.1) else {
            return Vec::new();
        };
        self.answers_at = is_a_batch.then_some(tick + 2);
        vec![(RemoteMatch::SERVER, Value::String(text))]
    }

    fn follow(&mut self, playing: &Match) {
        if self.answers_at.take_if(|tick| *tick == playing.tick().0).is_some() {
            let actions: Vec<Option<String>> =
                serde_json::from_str(&playing.last_actions()).unwrap_or_default();
            let commands = actions.into_iter().next().flatten().unwrap_or_default();
            if let Err(why) = self.send(&(commands + "PING\r\n")) {
                (self.lost, self.pending) = (Some(why), Some(("FIN\n".to_owned(), 0, false)));
            }
        }
    }
}
