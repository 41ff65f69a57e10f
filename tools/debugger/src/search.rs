//! The search for the ticks on which a breakpoint would stop.

use std::borrow::Borrow;

use cunning_core::games::Match;
use cunning_core::{Problem, Ticks};
use serde::Serialize;
use ts_rs::TS;

use crate::{Hit, KnownNames, Step, Trigger, condition};

/// What a search has found so far.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "debugger.ts")]
pub struct Search {
    /// The first few hundred.
    pub hits: Vec<Hit>,
    pub count: u32,
    /// The times that the thing was done, but the condition failed.
    pub passed_over: u32,
    /// Why nothing could be found: a name that nothing has, or a condition that could never be tested.
    pub problem: Option<Problem>,
    pub reached: Ticks,
    pub is_done: bool,
}

impl Search {
    const MOST_HITS: usize = 300;

    pub fn take_in(&mut self, trigger: &Trigger, step: &Step) {
        self.reached = step.tick;
        for result in trigger.test(step) {
            match result {
                Ok(Some(hit)) => {
                    self.count += 1;
                    self.hits.extend((self.hits.len() < Self::MOST_HITS).then_some(hit));
                }
                Ok(None) => self.passed_over += 1,
                Err(problem) => self.problem = self.problem.take().or(Some(problem)),
            }
        }
        self.problem.take_if(|_| self.count + self.passed_over > 0);
    }

    /// Plays a match to its end, or until `goes_on` says no. `known` may hold names from outside it.
    pub fn over(
        mut playing: Match,
        trigger: &Trigger,
        mut known: KnownNames,
        goes_on: impl FnMut(&Search) -> bool,
    ) -> Search {
        playing.note_facts(trigger.needs_facts());
        known.add_parts(&playing.parts());
        Search::among(std::iter::from_fn(|| Step::of(&mut playing).ok()?), trigger, known, goes_on)
    }

    pub fn among(
        steps: impl IntoIterator<Item = impl Borrow<Step>>,
        trigger: &Trigger,
        mut known: KnownNames,
        mut goes_on: impl FnMut(&Search) -> bool,
    ) -> Search {
        if let Err(problem) =
            trigger.check_length().and_then(|()| condition::inputs(&trigger.condition, &|_| true))
        {
            return Search { problem: Some(problem), is_done: true, ..Search::default() };
        }
        let mut search = Search::default();
        for step in steps {
            search.take_in(trigger, step.borrow());
            if search.count + search.passed_over == 0 {
                known.add_step(step.borrow());
            } else if search.count == 0 {
                known.add_agents(&step.borrow().agents);
            }
            if !goes_on(&search) {
                break;
            }
        }
        if search.count + search.passed_over == 0 {
            search.problem = known.unknown(trigger).or(search.problem).or_else(|| known.check(trigger).err());
        } else if search.count == 0 {
            search.problem = search.problem.or_else(|| known.misspelt_agent_in(&trigger.condition));
        }
        Search { is_done: true, ..search }
    }
}
