//! How often each part of the brains ran, over a batch of matches.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{BrainElement, Problems, Seed};
use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;

use crate::Step;

#[derive(Clone, Debug, Default, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Coverage {
    pub matches: u32,
    pub counts: Vec<Count>,
    /// Indexes into the counts, by id. Several files may have one id.
    #[serde(skip)]
    by_id: BTreeMap<String, Vec<usize>>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Count {
    pub part: BrainElement,
    #[ts(type = "number")]
    pub runs: u64,
    /// In how many of the matches.
    pub matches: u32,
}

impl Coverage {
    pub fn new(parts: Vec<BrainElement>) -> Coverage {
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        for (index, part) in parts.iter().enumerate() {
            by_id.entry(part.id.clone()).or_default().push(index);
        }
        Coverage {
            matches: 0,
            counts: parts.into_iter().map(|part| Count { part, runs: 0, matches: 0 }).collect(),
            by_id,
        }
    }

    pub fn take_in(&mut self, step: &Step) {
        for (file, id) in step.deeds().filter_map(|deed| deed.1.key()) {
            let mut namesakes = self.by_id.get(id).into_iter().flatten();
            if let Some(&index) = namesakes.find(|&&index| *self.counts[index].part.source.file == *file) {
                self.counts[index].runs += 1;
            }
        }
    }

    /// Plays `matches` on seeds from the set-up's own. `tell` hears of each, and `goes_on` can stop them at any tick.
    pub fn over(
        game: GameDescriptor,
        setup: &Setup,
        matches: u32,
        tell: impl Fn(&Coverage) + Sync,
        goes_on: impl Fn() -> bool + Sync,
    ) -> Result<Coverage, Problems> {
        let blank = Coverage::new(game.start(setup.clone())?.parts());
        let total = Mutex::new(blank.clone());
        (0..matches).into_par_iter().take_any_while(|_| goes_on()).try_for_each(|index| {
            let (mut setup, mut own) = (setup.clone(), blank.clone());
            (setup.seed, setup.endless) = (Seed(setup.seed.0.wrapping_add(index.into())), false);
            let mut playing = game.start(setup)?;
            while let Some(step) = Step::of(&mut playing)? {
                own.take_in(&step);
                if !goes_on() {
                    return Ok(());
                }
            }
            let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
            total.matches += 1;
            for (sum, count) in total.counts.iter_mut().zip(&own.counts) {
                (sum.runs, sum.matches) = (sum.runs + count.runs, sum.matches + u32::from(count.runs > 0));
            }
            tell(&total);
            Ok::<(), Problems>(())
        })?;
        Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
