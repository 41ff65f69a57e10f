//! Plays a match of a shipped game, with brains from outside if there are any.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cunning_core::games::{GameDescriptor, Match, PERSON, Progress, Seat, Setup};
use cunning_core::{Problem, Problems, Seed};

use crate::record::Forfeit;

/// A brain from outside, in one match: from a view as numbers and the legal choices, to one choice from each list.
pub type Guest<'a> = Box<dyn FnMut(Vec<f32>, Vec<Vec<bool>>) -> Result<Vec<usize>, String> + 'a>;

/// Brains that are not the game's own. One that fails, or chooses what is illegal, forfeits.
pub trait Guests: Sync {
    /// Whether this name is one of them.
    fn has(&self, brain: &str) -> bool;

    /// Seats one for a match.
    fn seat(&self, brain: &str, seat: &str, seed: Seed) -> Result<Guest<'_>, String>;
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
