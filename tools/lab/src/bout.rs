//! Plays one match, here or for another machine.

use std::path::Path;

use cunning_core::games::{GameDescriptor, Seat, Setup, decode, encode};
use cunning_core::{Problem, Problems};
use serde::{Deserialize, Serialize};

use crate::digest::digest;
use crate::record::{Forfeit, Memories, Record, stopped};
use crate::shipped::{Guests, play_out, start};
use crate::simulator::VERSION;
use crate::{Answer, Number, Simulator};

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
                return Ok((record_of_program(self.id, &self.setup, attempt), Vec::new()));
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

pub(crate) fn record_of_program(id: String, setup: &Setup, attempt: Result<Answer, String>) -> Record {
    let blank = Record { id, seed: setup.seed.0, ..Record::default() };
    match attempt {
        Ok(Answer { winner, scores, seconds, measures, failed, error }) => Record {
            checksum: digest(&(winner, &scores, seconds, &measures, failed)),
            winner: winner.filter(|_| failed.is_none()),
            forfeit: failed.map(|seat| Forfeit {
                seat: Some(seat),
                reason: error.unwrap_or_else(|| "the program gave no reason".to_owned()),
            }),
            scores,
            seconds,
            named_measures: measures,
            ..blank
        },
        Err(reason) => Record { forfeit: Some(Forfeit { seat: None, reason }), is_left_out: true, ..blank },
    }
}
