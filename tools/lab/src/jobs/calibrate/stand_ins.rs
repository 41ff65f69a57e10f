//! Tries a curve: brains stand in for a player, and each meets an adaptive opponent for a long run of matches.

use std::collections::BTreeMap;

use cunning_adaptive::{Curve, Outcome, Player};
use cunning_core::Problems;
use serde::Serialize;

use super::{Calibrate, TOLERANCE};
use crate::Lab;
use crate::duel::Duel;
use crate::jobs::Arena;
use crate::report::{Cell, Table};
use crate::statistics::mean;

const WANTED: [f64; 3] = [0.25, 0.5, 0.75];
/// How far up the curve a stand-in is in its first match, and in its last.
const STRENGTHS: [(f64, f64); 4] = [(0.25, 0.25), (0.5, 0.5), (0.75, 0.75), (0.25, 0.75)];
/// The first matches find the player's rating, and are not counted.
const SETTLING: usize = 10;
const COUNTED: usize = 150;
/// Values are rounded to this many steps, since each different one is a set-up to check and store.
const STEPS: f64 = 100.0;
/// A run in which more than this share of the opponents were at an end of the range asked for too much.
const MOST_AT_LIMIT: f64 = 0.2;

/// One stand-in's run, at one wanted share.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StandIn {
    player: String,
    wanted: f64,
    /// Shares of the counted matches: its own, with a draw as half, and those whose opponent was at an end of the range.
    won: f64,
    at_limit: f64,
}

impl StandIn {
    fn is_near(&self) -> bool {
        (self.won - self.wanted).abs() <= TOLERANCE
    }

    pub fn has_missed(&self) -> bool {
        !self.is_near() && self.at_limit <= MOST_AT_LIMIT
    }
}

/// A brain that was given is the only stand-in.
fn strengths(job: &Calibrate) -> &'static [(f64, f64)] {
    &STRENGTHS[..if job.against.is_some() { 1 } else { STRENGTHS.len() }]
}

pub fn matches(job: &Calibrate) -> usize {
    strengths(job).len() * WANTED.len() * (SETTLING + COUNTED)
}

pub fn play(
    job: &Calibrate,
    lab: &Lab<'_>,
    arena: &Arena,
    curve: &Curve,
    first_seed: usize,
) -> Result<Vec<StandIn>, Problems> {
    let ((least, most), (weakest, strongest)) = (job.range(arena)?, curve.ratings());
    let step = (most - least) / STEPS;
    let brain_at = |value: f64| job.brain_at(least + ((value - least) / step).round() * step);
    let player_at = |place: f64| {
        job.against
            .clone()
            .unwrap_or_else(|| brain_at(curve.value_at(weakest + place * (strongest - weakest))))
    };
    let runs: Vec<_> =
        strengths(job).iter().flat_map(|&strength| WANTED.map(|wanted| (strength, wanted))).collect();
    let mut players = vec![Player::new(curve); runs.len()];
    let mut counted = vec![Vec::new(); runs.len()];
    let mut duels = BTreeMap::<[String; 2], Duel>::new();
    for turn in 0..SETTLING + COUNTED {
        let progress = turn as f64 / (SETTLING + COUNTED - 1) as f64;
        let mut pairings = Vec::new();
        for (&((from, to), wanted), player) in runs.iter().zip(&players) {
            let opponent = player.opponent(curve, wanted)?;
            let brains = [player_at(from + (to - from) * progress), brain_at(opponent.value)];
            if !duels.contains_key(&brains) {
                duels.insert(brains.clone(), arena.duel(lab, [&brains[0], &brains[1]], true)?);
            }
            pairings.push((opponent, brains));
        }
        let playing: Vec<&Duel> = pairings.iter().map(|pairing| &duels[&pairing.1]).collect();
        for (run, score) in Duel::play_once(lab, &playing, first_seed + turn)?.into_iter().enumerate() {
            let (Some(score), opponent) = (score, pairings[run].0) else { continue };
            let outcome = [Outcome::Loss, Outcome::Draw, Outcome::Win][(2.0 * score) as usize];
            players[run].record(curve, &opponent, outcome);
            counted[run].extend((turn >= SETTLING).then_some((score, f64::from(opponent.is_at_limit))));
        }
    }
    let stand_in = |run: usize| {
        let (((from, to), wanted), counted) = (runs[run], &counted[run]);
        let (first, last) = (player_at(from), player_at(to));
        StandIn {
            player: if first == last { first } else { format!("{first}, improving to {last}") },
            wanted,
            won: mean(counted.iter().map(|it| it.0)),
            at_limit: mean(counted.iter().map(|it| it.1)),
        }
    };
    Ok((0..runs.len()).map(stand_in).collect())
}

pub fn verdict(runs: &[StandIn]) -> String {
    let near = runs.iter().filter(|run| run.is_near()).count();
    let beyond = runs.iter().filter(|run| !run.is_near() && !run.has_missed()).count();
    let rest =
        if beyond > 0 { format!(" For {beyond}, the option's range is too narrow.") } else { String::new() };
    format!(
        "In {near} of {} runs, a stand-in for a player won within 5 points of the share asked for.{rest}",
        runs.len()
    )
}

pub fn table(runs: &[StandIn]) -> Table {
    let percent = |share: f64| Cell::Number((share * 1000.0).round() / 10.0);
    let row = |run: &StandIn| {
        vec![(&run.player).into(), percent(run.wanted), percent(run.won), percent(run.at_limit)]
    };
    Table::new(
        &format!("Stand-ins, over the {COUNTED} matches after their first {SETTLING}"),
        ["player", "asked %", "won %", "opponent at an end %"],
        runs.iter().map(row),
    )
}
