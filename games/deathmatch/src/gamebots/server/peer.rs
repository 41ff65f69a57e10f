//! One connection to the server, from its greeting to its end, and the limits that it is held to.

use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use cunning_gamebots::{Connection, Lines, Message};

use super::log::Log;
use super::player::{POSE_EVERY, RemotePlayer};
use super::world::World;
use crate::gamebots::commands::{Command, Refusal};
use crate::gamebots::printable;
use crate::rules::{TICK, TICKS_PER_SECOND, ticks};

/// In one second, of the game's time or the clock's. A busy bot sends about fifty.
const MOST_COMMANDS: u32 = 1000;
/// A search for a path counts as so many.
const PATH_WEIGHT: u32 = 10;
/// Past so many different ones, a client's mistakes are no longer logged.
const MOST_COMPLAINTS: usize = 20;
/// Unreal's own figures for the seconds between batches.
const USUAL_VISION_TIME: f32 = 0.25;
const VISION_TIMES: (f64, f64) = (0.1, 2.0);

pub struct Peer {
    pub connection: Connection,
    address: SocketAddr,
    /// Sent at the next [`Peer::flush`].
    pub lines: Lines,
    pub has_handshake: bool,
    pub name: Option<String>,
    pub batch_every: u32,
    pub player: Option<RemotePlayer>,
    /// Whether it has ever sent `PING`, and so knows how to end a turn.
    pub pings: bool,
    /// In lock-step, whether it has yet to answer its last batch.
    pub is_awaited: bool,
    /// It asked for `ManualSpawn`, so its first `RESPAWN` is for the life that it has been given anyway.
    pub will_ask_to_spawn: bool,
    /// Why it is to be let go.
    pub departure: Option<String>,
    /// The commands since a moment, and that moment by the clock and in ticks.
    rate: (u32, Instant, u32),
    complaints: Vec<String>,
}

impl Peer {
    pub fn new(stream: TcpStream, address: SocketAddr) -> Option<Peer> {
        let (lines, has_handshake, name, player, pings, is_awaited, departure, complaints) =
            Default::default();
        Some(Peer {
            connection: Connection::new(stream).ok()?,
            address,
            lines,
            has_handshake,
            name,
            batch_every: ticks(USUAL_VISION_TIME),
            player,
            pings,
            is_awaited,
            will_ask_to_spawn: false,
            departure,
            rate: (0, Instant::now(), 0),
            complaints,
        })
    }

    /// For the log.
    pub fn label(&self) -> String {
        self.name.as_ref().map_or(self.address.to_string(), |name| format!("`{name}` at {}", self.address))
    }

    pub fn leave(&mut self, why: impl ToString) {
        self.departure.get_or_insert_with(|| why.to_string());
    }

    pub fn flush(&mut self) {
        if let Err(why) = self.connection.send(&self.lines.take()) {
            self.leave(why);
        }
    }

    /// The next command that has come and can be read. Others are logged and passed over.
    pub fn next_command(&mut self, world: &World, log: &Log<'_>) -> Option<Command> {
        while self.departure.is_none() {
            let line = self.connection.next_line().map_err(|why| self.leave(why)).ok()??;
            // Any page in a browser can send a request to loopback, with commands in its body.
            if line.ends_with(" HTTP/1.1") {
                self.leave("it speaks HTTP");
            }
            let message = Message::parse(&line);
            let command = message.as_ref().map_err(|&error| Refusal::Malformed(error));
            let command = command.and_then(|message| Command::read(message, |id| world.named(id)));
            self.count(
                if matches!(command, Ok(Command::GetPath { .. })) { PATH_WEIGHT } else { 1 },
                world.game.tick,
            );
            let kind = || printable(message.as_ref().map_or("", Message::kind));
            let complaint = match command {
                _ if self.departure.is_some() => return None,
                Ok(command) => return Some(command),
                Err(Refusal::Unknown) => format!("the unknown command `{}` is ignored", kind()),
                Err(Refusal::Lacks(what)) => format!("`{}` is ignored, since it needs {what}", kind()),
                Err(Refusal::Malformed(error)) => {
                    format!("the line `{}` is ignored: {error}", printable(&line))
                }
            };
            self.complain(complaint, log);
        }
        None
    }

    fn count(&mut self, commands: u32, tick: u32) {
        if self.rate.1.elapsed() >= Duration::from_secs(1) || tick >= self.rate.2 + TICKS_PER_SECOND {
            self.rate = (0, Instant::now(), tick);
        }
        self.rate.0 += commands;
        if self.rate.0 > MOST_COMMANDS {
            self.leave(format!("it sent more than the limit of {MOST_COMMANDS} commands in a second"));
        }
    }

    /// Logs a mistake, the first time that it is made.
    pub fn complain(&mut self, complaint: String, log: &Log<'_>) {
        if self.complaints.len() < MOST_COMPLAINTS && !self.complaints.contains(&complaint) {
            let is_last = self.complaints.len() + 1 == MOST_COMPLAINTS;
            log.note(&format!(
                "{}: {complaint}{}",
                self.label(),
                if is_last { "; no more will be logged" } else { "" }
            ));
            self.complaints.push(complaint);
        }
    }

    pub fn set_vision_time(&mut self, seconds: f64) {
        self.batch_every = ticks(seconds.clamp(VISION_TIMES.0, VISION_TIMES.1) as f32);
    }

    /// Says what its settings are. Those that it cannot change are given too, so that it can tell.
    pub fn confirm(&mut self, seat: usize, world: &World) {
        let id = &world.player_ids[seat];
        (self.lines.message("CONFCH").with("Id", format!("{id}_CONFCH")).with("BotId", id))
            .with("Name", world.name_of(seat))
            .with("VisionTime", self.batch_every as f32 * TICK)
            .with("LocUpdateMultiplier", self.batch_every / POSE_EVERY)
            .with("ManualSpawn", false)
            .with("AutoTrace", false)
            .with("Invulnerable", false)
            .with("SpeedMultiplier", 1)
            .with("SynchronousOff", false)
            .with("AutoPickupOff", false)
            .with("SyncNavpoints", true);
    }
}
