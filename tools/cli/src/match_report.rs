//! What `cunning match` prints of one match.

use std::collections::BTreeMap;
use std::io::Write;

use cunning_core::games::{Fault, GameInfo, Match, Seat};
use cunning_core::{Seed, Ticks};
use cunning_lab::{Answer, Number};
use serde::Serialize;

use crate::failure::{Done, print_json};
use crate::output::stdout;

#[derive(Default, Serialize)]
pub struct MatchReport {
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    ticks: Option<Ticks>,
    seconds: Option<f64>,
    winner: Option<usize>,
    scores: Vec<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
    /// The JSON has a program's only.
    #[serde(rename = "measures", skip_serializing_if = "Option::is_none")]
    measures_by_name: Option<BTreeMap<String, Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// Why a program gave no result.
    #[serde(skip)]
    left_out: Option<String>,
    #[serde(skip)]
    measures: Vec<(String, f64)>,
    #[serde(skip)]
    faults: Vec<Fault>,
    #[serde(skip)]
    pub memories: Vec<Option<Vec<u8>>>,
}

impl MatchReport {
    pub fn of(game: &GameInfo, played: &Match) -> MatchReport {
        let outcome = played.outcome();
        MatchReport {
            seed: played.setup().seed.0,
            ticks: Some(played.tick()),
            seconds: Some(played.seconds()),
            winner: outcome.winner.map(|Seat(seat)| seat),
            scores: outcome.scores.into_iter().map(|score| Number(score as f64)).collect(),
            checksum: Some(format!("{:016x}", played.checksum())),
            measures: game.measures.iter().map(|it| it.name.to_owned()).zip(played.measures()).collect(),
            faults: played.faults().to_vec(),
            memories: played.memories(),
            ..MatchReport::default()
        }
    }

    pub fn of_program(Seed(seed): Seed, attempt: Result<Answer, String>) -> MatchReport {
        match attempt {
            Ok(Answer { winner, scores, seconds, measures, failed, error }) => MatchReport {
                seed,
                seconds,
                // As in the lab, a forfeit makes a winner only where it leaves one seat.
                winner: failed.map_or(winner, |seat| (scores.len() == 2).then(|| 1 - seat)),
                scores,
                measures_by_name: Some(
                    measures.iter().map(|(name, &it)| (name.clone(), Number(it))).collect(),
                ),
                measures: measures.into_iter().collect(),
                failed,
                error,
                ..MatchReport::default()
            },
            Err(why) => MatchReport { seed, left_out: Some(why), ..MatchReport::default() },
        }
    }

    pub fn is_faulty(&self) -> bool {
        !self.faults.is_empty() || self.failed.is_some() || self.left_out.is_some()
    }

    pub fn print(&self, seats: &[&str], as_json: bool) -> Done {
        let seed = self.seed;
        if let Some(why) = &self.left_out {
            eprintln!("seed {seed}: left out, since {why}");
            return Ok(());
        }
        for fault in &self.faults {
            let who = fault.seat.map_or("the rules", |Seat(seat)| seats[seat]);
            eprintln!("seed {seed}, tick {}: an agent of {who} was stopped\n{}\n", fault.tick, fault.problem);
        }
        if let Some(seat) = self.failed {
            let why = self.error.as_ref().map(|error| format!(": {error}")).unwrap_or_default();
            eprintln!("seed {seed}: {} forfeits{why}", seats[seat]);
        }
        if as_json {
            return print_json(self);
        }
        let result = self.winner.map_or("a draw".to_owned(), |seat| format!("{} wins", seats[seat]));
        let seconds = self.seconds.map(|seconds| format!(" after {seconds:.1} s")).unwrap_or_default();
        let ticks = self.ticks.map(|ticks| format!(" ({ticks} ticks)")).unwrap_or_default();
        let scores = seats.iter().zip(&self.scores).map(|(seat, score)| format!("{seat} {}", score.0));
        let measures = self.measures.iter().map(|(name, value)| format!("{name} {value}"));
        let [scores, measures] = [scores.collect::<Vec<_>>(), measures.collect()].map(|all| all.join(", "));
        let apart = if measures.is_empty() { "" } else { "; " };
        Ok(writeln!(stdout(), "seed {seed}: {result}{seconds}{ticks}; scores: {scores}{apart}{measures}")?)
    }
}
