//! Finds where a fork parts from the match that it left.

use std::sync::Arc;

use cunning_core::games::{AgentId, Explanation, Files, Match, Seat};
use cunning_core::{Candidate, Problem, Source, Status, Ticks};
use serde::Serialize;
use ts_rs::TS;

use crate::{History, Step};

/// The first decision that goes otherwise in a fork.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Parting {
    pub tick: Ticks,
    pub agent: AgentId,
    pub name: String,
    /// `None` if it chose nothing.
    pub was: Option<Arc<Explanation>>,
    pub now: Option<Arc<Explanation>>,
}

/// Plays the original beside a fork's new ticks, until they have parted.
pub struct Comparison {
    shadow: Option<Match>,
    /// Whether the original can go on past its recording.
    is_live: bool,
    taken: Option<Seat>,
    pub parting: Option<Parting>,
    /// The first tick on which the two worlds differ.
    pub drift: Option<Ticks>,
}

impl Comparison {
    /// From the tick that the original shows. The seat `taken` has no decisions in the fork, and is left out.
    pub fn new(original: &History, taken: Option<Seat>) -> Comparison {
        let shadow = Some(original.shown().playing.clone_unrecorded());
        Comparison { shadow, is_live: original.is_live(), taken, parting: None, drift: None }
    }

    /// Takes each of the fork's ticks in order.
    pub fn follow(&mut self, now: &Step, fork: &Match) {
        let Some(mut shadow) = self.shadow.take().filter(|_| self.parting.is_none()) else { return };
        if shadow.is_over() && self.is_live {
            shadow = shadow.fork(None, Files::default()).unwrap_or(shadow);
        }
        let Ok(Some(was)) = Step::of(&mut shadow) else { return };
        self.drift = self.drift.or_else(|| (shadow.checksum() != fork.checksum()).then_some(fork.tick()));
        let rivals = now.agents.iter().filter(|agent| self.taken.is_none() || agent.seat != self.taken);
        self.parting = rivals.into_iter().find_map(|agent| {
            let (was, now) = first_difference(&choices(&was, agent.id), &choices(now, agent.id))?;
            Some(Parting {
                tick: fork.tick() - Ticks::ONE,
                agent: agent.id,
                name: agent.name.clone(),
                was,
                now,
            })
        });
        self.shadow = Some(shadow);
    }
}

pub(crate) fn choices(step: &Step, agent: AgentId) -> Vec<Arc<Explanation>> {
    step.explanations
        .iter()
        .filter(|explanation| explanation.id == agent && explanation.chose)
        .cloned()
        .collect()
}

type Pair = (Option<Arc<Explanation>>, Option<Arc<Explanation>>);

pub(crate) fn first_difference(was: &[Arc<Explanation>], now: &[Arc<Explanation>]) -> Option<Pair> {
    let same = was.iter().zip(now).take_while(|(was, now)| is_same_choice(was, now)).count();
    (same < was.len().max(now.len())).then(|| (was.get(same).cloned(), now.get(same).cloned()))
}

/// An edit moves lines, and plans for one goal share a label. So a winner is known again by its label, and then by its
/// condition or its place among its namesakes.
fn is_same_choice(was: &Explanation, now: &Explanation) -> bool {
    fn winners(explanation: &Explanation) -> Vec<(&Candidate, usize, usize)> {
        let options = &explanation.options;
        let namesakes = |among: &[Candidate], of: &Candidate| {
            among.iter().filter(|other| other.label == of.label).count()
        };
        let taken = options.iter().enumerate().filter(|entry| entry.1.status == Status::Chosen);
        taken
            .map(|(index, option)| (option, namesakes(&options[..index], option), namesakes(options, option)))
            .collect()
    }
    let (was, now) = (winners(was), winners(now));
    was.len() == now.len()
        && was.iter().zip(&now).all(|(was, now)| {
            was.0.label == now.0.label
                && ((was.1, was.2) == (now.1, now.2) || was.0.condition == now.0.condition)
        })
}

/// Those of a match's files that `current` has another text for. It gives `None` for a file that is to stay as it is.
pub fn edited_files(
    playing: &Match,
    mut current: impl FnMut(&str) -> Result<Option<Source>, Problem>,
) -> Result<Vec<(String, Source)>, Problem> {
    let mut edited = Vec::new();
    for (name, running) in playing.setup().files.opened() {
        let source = current(name.trim_start_matches("./"))?.filter(|source| source.text() != running.text());
        edited.extend(source.map(|source| (name.to_owned(), source)));
    }
    Ok(edited)
}
