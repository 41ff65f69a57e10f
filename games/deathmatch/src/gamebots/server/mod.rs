//! Serves a match to GameBots clients. One thread does it all and never blocks on a client, so none can hold up another.

mod batch;
mod events;
mod handshake;
mod log;
mod peer;
mod player;
mod rehearsal;
#[cfg(test)]
mod tests;
mod world;

use std::net::TcpListener;
use std::ops::Range;
use std::time::{Duration, Instant};

use cunning_core::games::{Match, Seat};
use cunning_core::{Problem, Problems, Seed};
use log::Log;
use peer::Peer;
use player::RemotePlayer;
pub use rehearsal::rehearse;
use serde_json::{Value, json};
use world::World;

use super::RemoteSeats;
use super::commands::Command;
use crate::body::Instruction;
use crate::rules::{Action, SEATS, TICK, TICKS_PER_SECOND};

/// That of a bot whose seat names none.
const USUAL_SKILL: f32 = 3.0;
/// Connections that have no seat yet. One more takes the place of the oldest.
const MOST_VISITORS: usize = 32;
/// While it waits for one thing, it looks at the others this often.
const GLANCE: Duration = Duration::from_millis(5);
/// After a longer stall the game goes on from there, and does not rush to catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);
/// For all the clients together to read their last lines.
const FAREWELL: Duration = Duration::from_secs(2);

/// How a match is served.
#[derive(Clone, Debug)]
pub struct ServerOptions {
    /// The seats that clients take, in the order that they join. Each is a person's in the match.
    pub seats: Range<usize>,
    /// From 1 to 8, for every client. With `None` each gets what it asks for.
    pub skill: Option<f32>,
    /// With `None` the match keeps to the clock. Otherwise it waits for each client's `PING` after each batch, and
    /// drops one that takes longer than this.
    pub lock_step: Option<Duration>,
}

/// The GameBots server of one match.
pub struct Server<'a> {
    listener: &'a TcpListener,
    options: ServerOptions,
    log: Log<'a>,
    seed: Seed,
    world: World,
    peers: Vec<Peer>,
    /// For each seat, the name of the last client that had it.
    last_names: Vec<Option<String>>,
    /// When the next tick is due. `None` until the match begins.
    due: Option<Instant>,
}

impl<'a> Server<'a> {
    /// Prepares to serve a deathmatch that has not yet been stepped. `log` is told who comes and goes, and what is ignored.
    pub fn new(
        listener: &'a TcpListener,
        playing: &Match,
        options: ServerOptions,
        log: &'a dyn Fn(&str),
    ) -> Result<Server<'a>, Problems> {
        listener.set_nonblocking(true).map_err(|error| Problem::new(format!("cannot listen: {error}")))?;
        let mut world = World::twin_of(playing)?;
        world.names[options.seats.clone()].fill(None);
        let (seed, last_names) = (playing.setup().seed, vec![None; world.names.len()]);
        Ok(Server {
            listener,
            options,
            log: Log::new(log),
            seed,
            world,
            peers: Vec::new(),
            last_names,
            due: None,
        })
    }

    /// Tells the clients that the match is over, and hangs up. Returns, for each seat, the name of the last client that had it.
    pub fn finish(mut self) -> Vec<Option<String>> {
        for peer in self.peers.iter_mut().filter(|peer| peer.player.is_some()) {
            batch::scores(&self.world, &mut peer.lines);
            peer.lines.message("FIN");
            peer.flush();
        }
        let deadline = Instant::now() + FAREWELL;
        self.peers
            .into_iter()
            .filter(|peer| peer.player.is_some())
            .for_each(|peer| peer.connection.close(deadline));
        self.last_names
    }

    fn free_seat(&self) -> Option<usize> {
        self.options.seats.clone().find(|&seat| self.world.names[seat].is_none())
    }

    fn gather(&mut self) {
        let mut greeted_at = Instant::now();
        self.poll();
        while self.free_seat().is_some() {
            std::thread::sleep(GLANCE);
            if greeted_at.elapsed() >= Duration::from_secs(1) {
                greeted_at = Instant::now();
                self.tell_players(None, |peer| _ = peer.lines.message("ALIVE").with("Time", 0));
            }
            self.poll();
        }
        self.due = Some(Instant::now());
        self.report();
    }

    fn keep_to_the_clock(&mut self, due: Instant) {
        self.peers.iter_mut().for_each(Peer::flush);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        let due = if due.elapsed() > LONGEST_CATCH_UP { Instant::now() } else { due };
        self.due = Some(due + Duration::from_secs(1) / TICKS_PER_SECOND);
        self.poll();
    }

    /// A client that has never sent `PING` gets as long as it would in real time.
    fn await_answers(&mut self, patience: Duration) {
        let asked_at = Instant::now();
        if self.peers.iter().any(|peer| peer.is_awaited)
            || self.world.game.tick.is_multiple_of(TICKS_PER_SECOND)
        {
            self.peers.iter_mut().for_each(Peer::flush);
            self.poll();
        }
        while let Some(peer) = self.peers.iter_mut().find(|peer| peer.is_awaited) {
            let allowed =
                if peer.pings { patience } else { Duration::from_secs_f32(peer.batch_every as f32 * TICK) };
            match allowed.checked_sub(asked_at.elapsed()) {
                Some(left) => peer.connection.wait(left.min(GLANCE)),
                None if peer.pings => peer.leave(format!("it did not answer a batch within {patience:?}")),
                None => peer.is_awaited = false,
            }
            self.poll();
        }
    }

    /// Takes new connections, answers what has come, and lets go of those that have left.
    fn poll(&mut self) {
        self.accept();
        for index in 0..self.peers.len() {
            while self.may_speak(&self.peers[index])
                && let Some(command) = self.peers[index].next_command(&self.world, &self.log)
            {
                self.answer(index, command);
            }
            self.peers[index].flush();
        }
        while let Some(index) = self.peers.iter().position(|peer| peer.departure.is_some()) {
            let peer = self.peers.remove(index);
            self.log.note(&format!("{} has gone: {}", peer.label(), peer.departure.unwrap_or_default()));
            if let Some(RemotePlayer { seat, .. }) = peer.player {
                self.announce("LEFT", seat);
                self.world.names[seat] = None;
            }
        }
    }

    /// In lock-step a player is heard only in its turn, so that when its lines arrive makes no difference.
    fn may_speak(&self, peer: &Peer) -> bool {
        self.options.lock_step.is_none() || peer.player.is_none() || !peer.pings || peer.is_awaited
    }

    fn accept(&mut self) {
        let listener = self.listener;
        let arrivals = std::iter::from_fn(|| listener.accept().ok()).take(MOST_VISITORS);
        for mut peer in arrivals.filter_map(|(stream, address)| Peer::new(stream, address)) {
            let is_full = self.free_seat().is_none();
            peer.lines.message("HELLO_BOT").with_some("ServerFull", is_full.then_some(true));
            if is_full {
                peer.leave("every client's seat is taken");
            }
            self.peers.push(peer);
        }
        let visitors = self.peers.iter_mut().filter(|peer| peer.player.is_none());
        for oldest in visitors.rev().skip(MOST_VISITORS) {
            oldest.leave(format!("more than the limit of {MOST_VISITORS} connections are waiting to join"));
        }
    }

    fn answer(&mut self, index: usize, command: Command) {
        let (peer, world) = (&mut self.peers[index], &mut self.world);
        match (command, &mut peer.player) {
            (Command::Ping, _) => {
                peer.lines.message("PONG");
                (peer.pings, peer.is_awaited) = (true, false);
            }
            (Command::Quit, _) => peer.leave("it quit"),
            (Command::Ready, _) if !peer.has_handshake => {
                handshake::write(world, &mut peer.lines);
                peer.has_handshake = true;
            }
            (Command::Configure { name, vision_time }, player) => {
                let seat = player.as_ref().map(|player| player.seat);
                peer.name = name.or(peer.name.take());
                vision_time.into_iter().for_each(|seconds| peer.set_vision_time(seconds));
                // Pogamut sends one before `INIT`, and would take an answer to that for the answer to `INIT`.
                if let Some(seat) = seat {
                    world.names[seat] = peer.name.clone().or(world.names[seat].take());
                    peer.confirm(seat, world);
                }
            }
            (Command::Init { name, skill, is_manual }, None) => {
                peer.will_ask_to_spawn = is_manual;
                self.seat(index, name, skill);
            }
            (Command::Instruct(Instruction::Suicide), _) if peer.will_ask_to_spawn => {
                peer.will_ask_to_spawn = false
            }
            (Command::GetPath { id, goal }, Some(player)) => player.path(&id, goal, world, &mut peer.lines),
            (Command::Instruct(instruction), Some(player)) => player.obey(instruction, world),
            (Command::Ready | Command::Init { .. }, _) => {
                peer.complain("a second `READY` or `INIT` is ignored".to_owned(), &self.log)
            }
            (_, None) => {
                peer.complain("a command for its body is ignored before `INIT`".to_owned(), &self.log)
            }
        }
    }

    fn seat(&mut self, index: usize, name: Option<String>, skill: Option<f32>) {
        let Some(seat) = self.free_seat() else {
            return self.peers[index].leave("every client's seat is taken");
        };
        let (peer, skill) = (&mut self.peers[index], self.options.skill.or(skill).unwrap_or(USUAL_SKILL));
        let name = name.or(peer.name.take()).unwrap_or_else(|| SEATS[seat].name.to_owned());
        for known in [&mut peer.name, &mut self.world.names[seat], &mut self.last_names[seat]] {
            *known = Some(name.clone());
        }
        peer.player = Some(RemotePlayer::new(seat, skill, self.seed, &self.world));
        peer.confirm(seat, &self.world);
        handshake::inited(seat, &self.world, &mut peer.lines);
        self.log.note(&format!("{} joins as {}, with skill {skill}", peer.label(), SEATS[seat].name));
        self.announce("JOIN", seat);
    }

    fn announce(&mut self, kind: &str, seat: usize) {
        let (id, name) = (self.world.player_ids[seat].clone(), self.world.name_of(seat).to_owned());
        self.tell_players(Some(seat), |peer| {
            _ = peer.lines.message(kind).with("Id", &id).with("Name", &name)
        });
    }

    fn tell_players(&mut self, except: Option<usize>, tell: impl FnMut(&mut Peer)) {
        let is_told =
            |peer: &&mut Peer| peer.player.as_ref().is_some_and(|player| Some(player.seat) != except);
        self.peers.iter_mut().filter(is_told).for_each(tell);
    }

    fn report(&mut self) {
        for peer in &mut self.peers {
            if let Some(player) = &mut peer.player {
                let has_batch = player.report(peer.batch_every, &self.world, &mut peer.lines);
                peer.is_awaited = has_batch && self.options.lock_step.is_some();
            }
        }
    }
}

impl RemoteSeats for Server<'_> {
    /// The first call waits until every client's seat is taken. A body whose client has gone stands still until another joins.
    fn actions(&mut self, _: &Match) -> Vec<(Seat, Value)> {
        if self.due.is_none() {
            self.gather();
        }
        match self.options.lock_step {
            Some(patience) => self.await_answers(patience),
            None => self.keep_to_the_clock(self.due.unwrap_or_else(Instant::now)),
        }
        let act = |seat: usize| {
            let Action { yaw, pitch, .. } = self.world.game.players[seat].controls;
            let mut players = self.peers.iter_mut().filter_map(|peer| peer.player.as_mut());
            let action = players.find(|player| player.seat == seat).map(|player| player.act(&self.world));
            (Seat(seat), json!(action.unwrap_or(Action { yaw, pitch, ..Action::default() })))
        };
        self.options.seats.clone().map(act).collect()
    }

    fn follow(&mut self, playing: &Match) {
        self.world.follow(playing);
        self.report();
    }
}
