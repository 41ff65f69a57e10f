//! Plays one match: here, with brains from outside if there are any, or for another machine.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use cunning_core::games::{GameDescriptor, Match, PERSON, Progress, Seat, Setup, decode, encode};
use cunning_core::{Problem, Problems, Seed};
use serde::{Deserialize, Serialize};

use crate::results::{Forfeit, Memories, Record};
use crate::{Number, Simulator};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn stopped() -> Problem {
    Problem::new("the run was stopped; run it again to resume").into_warning()
}

/// A brain from outside, in one match: from a view as numbers and the legal choices, to one choice from each list.
pub type Guest<'a> = Box<dyn FnMut(Vec<f32>, Vec<Vec<bool>>) -> Result<Vec<usize>, String> + 'a>;

/// Brains that are not the game's own. One that fails, or chooses what is illegal, forfeits.
pub trait Guests: Sync {
    /// Whether this name is one of them.
    fn has(&self, brain: &str) -> bool;

    /// Seats one for a match.
    fn seat(&self, brain: &str, seat: &str, seed: Seed) -> Result<Guest<'_>, String>;
}

/// Other processes that play a lab's matches.
pub trait Workers: Sync {
    /// Has [`play_batch`] called with these bytes, and waits for its result.
    fn play(&self, batch: Vec<u8>) -> Result<Vec<u8>, Problem>;
}

/// A match that is to be played.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bout {
    pub id: String,
    /// See [`Simulator::address`].
    pub game: String,
    /// See [`Simulator::build`].
    pub build: String,
    pub setup: Setup,
}

pub(crate) fn send(bouts: &[Bout], workers: &dyn Workers) -> Result<Vec<(Record, Memories)>, Problems> {
    Ok(decode(&workers.play(encode(&(VERSION, encode(&bouts))))?)?)
}

/// A worker's half of [`Workers::play`].
pub fn play_batch(games: &[GameDescriptor], batch: &[u8]) -> Result<Vec<u8>, Problems> {
    let (version, bouts): (String, Vec<u8>) = decode(batch)?;
    if version != VERSION {
        return Err(Problem::new(format!(
            "the lab has version {version} of Cunning, and this worker {VERSION}"
        ))
        .into());
    }
    let bouts: Vec<Bout> = decode(&bouts)?;
    let mut played = Vec::new();
    // A program is started once for all of its matches.
    for alike in bouts.chunk_by(|a, b| (&a.game, &a.build) == (&b.game, &b.build)) {
        let game = Simulator::find(games, &alike[0].game, Path::new(""))?;
        if game.build() != alike[0].build {
            let message = format!("the lab has Cunning {}, and this worker {}", alike[0].build, game.build());
            let help = match game {
                Simulator::Shipped(_) => "install the same package on every machine",
                Simulator::Program(_) => {
                    "keep the game's folder the same on every machine while the job runs"
                }
            };
            return Err(Problem::new(message).with_help(help).into());
        }
        for bout in alike {
            played.push(bout.clone().play(&game, None, &|| false)?);
        }
    }
    Ok(encode(&played))
}

/// Starts a match in which the guests' seats are people's.
pub(crate) fn start(
    game: GameDescriptor,
    mut setup: Setup,
    guests: Option<&dyn Guests>,
) -> Result<Match, Problems> {
    for brain in setup.seats.iter_mut().filter(|brain| guests.is_some_and(|guests| guests.has(brain))) {
        PERSON.clone_into(brain);
    }
    game.start(setup)
}

impl Bout {
    pub fn play(
        self,
        game: &Simulator,
        guests: Option<&dyn Guests>,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<(Record, Memories), Problems> {
        let game = match game {
            Simulator::Shipped(game) => *game,
            Simulator::Program(program) => {
                let attempt = program.play(&self.setup, is_unwanted)?;
                return Ok((Record::of_program(self.id, &self.setup, attempt), Vec::new()));
            }
        };
        let (names, seed) = (self.setup.seats.clone(), self.setup.seed);
        let mut playing = start(game, self.setup, guests)?;
        let seated = names.iter().enumerate().filter_map(|(seat, name)| {
            let guests = guests.filter(|guests| guests.has(name))?;
            Some((
                Seat(seat),
                guests.seat(name, game.info().seats[seat].name, seed.derive("seat", seat as u64)),
            ))
        });
        let forfeit = play_out(&mut playing, seated.collect(), is_unwanted);
        if forfeit.is_none() && !playing.is_over() {
            return Err(stopped().into());
        }
        let outcome = playing.outcome();
        let record = Record {
            id: self.id,
            seed: seed.0,
            ticks: playing.tick().0,
            seconds: Some(playing.seconds()),
            winner: outcome.winner.filter(|_| forfeit.is_none()).map(|seat| seat.0),
            scores: outcome.scores.into_iter().map(|score| Number(score as f64)).collect(),
            measures: playing.measures(),
            second_seat_measures: playing.measures_for(Seat(1)),
            checksum: format!("{:016x}", playing.checksum()),
            forfeit,
            ..Record::default()
        };
        Ok((record, playing.memories()))
    }
}

/// Plays until the match ends, something in it fails, or it is no longer wanted.
pub(crate) fn play_out(
    playing: &mut Match,
    mut guests: Vec<(Seat, Result<Guest<'_>, String>)>,
    is_unwanted: &dyn Fn() -> bool,
) -> Option<Forfeit> {
    let play = || {
        while playing.faults().is_empty() && !is_unwanted() && !playing.is_over() {
            for (seat, guest) in &mut guests {
                if let Err(reason) = guest
                    .as_mut()
                    .map_err(|reason| reason.clone())
                    .and_then(|guest| ask(guest, playing, *seat))
                {
                    return Some(Forfeit { seat: Some(seat.0), reason });
                }
            }
            if playing.step() != Ok(Progress::Played) {
                break;
            }
        }
        None
    };
    match catch_unwind(AssertUnwindSafe(play)) {
        Ok(None) => {}
        Ok(forfeit) => return forfeit,
        Err(_) => {
            return Some(Forfeit {
                seat: playing.deciding().map(|seat| seat.0),
                reason: "it panicked".to_owned(),
            });
        }
    }
    let fault = playing.faults().first()?;
    let Problem { message, file, excerpt, .. } = &fault.problem;
    let place = file
        .iter()
        .zip(excerpt)
        .map(|(file, excerpt)| format!("{file}:{}: ", excerpt.line))
        .collect::<String>();
    Some(Forfeit { seat: fault.seat.map(|seat| seat.0), reason: format!("{place}{message}") })
}

fn ask(guest: &mut Guest<'_>, playing: &mut Match, seat: Seat) -> Result<(), String> {
    if !playing.must_act(seat) {
        return Ok(());
    }
    let chosen = guest(playing.observe(seat), playing.choices(seat))?;
    playing.choose(seat, &chosen).map_err(|problem| problem.message)
}
