//! Finds where the recording of a fork parts from that of the game that it left.

use cunning_core::Ticks;
use cunning_runtime::recording::Recording;

use super::AllAgents;
use crate::fork::{choices, first_difference};
use crate::{Parting, Step};

pub struct ForkComparison {
    /// The original's and the fork's, each with a step that the other has yet to reach.
    runs: [(AllAgents, Option<Step>); 2],
    pub parting: Option<Parting>,
}

impl ForkComparison {
    pub fn from(tick: Ticks) -> ForkComparison {
        ForkComparison { runs: [(); 2].map(|()| (AllAgents::before(tick), None)), parting: None }
    }

    /// Compares one more tick, and says whether there was one.
    pub fn advance(&mut self, original: &Recording, fork: &Recording) -> bool {
        // The last tick of either may not be whole.
        let Some(until) = original.end().min(fork.end()).checked_sub(1).filter(|_| self.parting.is_none())
        else {
            return false;
        };
        for ((agents, step), recording) in self.runs.iter_mut().zip([original, fork]) {
            *step = step.take().or_else(|| agents.next(recording, Ticks(until), false));
        }
        let Some(tick) = self.runs.iter().filter_map(|run| Some(run.1.as_ref()?.tick)).min() else {
            return false;
        };
        let [was, now] =
            self.runs.each_mut().map(|run| run.1.take_if(|step| step.tick == tick).unwrap_or_default());
        self.parting = now.agents.iter().chain(&was.agents).find_map(|agent| {
            let (was, now) = first_difference(&choices(&was, agent.id), &choices(&now, agent.id))?;
            Some(Parting { tick, agent: agent.id, name: agent.name.clone(), was, now })
        });
        true
    }
}
