//! A base as a debugger shows it.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::Serialize;

use crate::{Case, CaseBase, CaseId, Recall};

const MOST_SHOWN: usize = 256;
const MOST_PLOTTED: usize = 6;
const MOST_MOMENTS: usize = 80;

/// A base's ranking, the case in use, and what the host did with it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "cases.ts"))]
#[non_exhaustive]
pub struct DebugView {
    /// The marker rule's name.
    pub rule: &'static str,
    /// The rewards that it has learnt from.
    pub lessons: u32,
    /// Best first; of a large base, only the best.
    pub cases: Vec<Ranked>,
    /// How many of those are in the window.
    pub window: usize,
    /// The id of the case in use.
    pub chosen: Option<u32>,
    /// Its distance, by feature.
    pub gaps: Vec<Gap>,
    /// For the best cases and the chosen one: an id, and its marker after each recent reward.
    pub markers: Vec<(u32, Vec<Option<f32>>)>,
    /// For the host to fill: the words of what the agent made of the case's solution, each with whether it is a variation.
    pub adapted: Vec<(String, bool)>,
    /// For the host to fill: each test on the way through the solution with its answer, then the action.
    pub path: Vec<(String, Option<bool>)>,
    /// For the host to fill: the parts of the last reward.
    pub reward: Vec<(String, f64)>,
}

/// One case of a [`DebugView`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "cases.ts"))]
#[non_exhaustive]
pub struct Ranked {
    /// Its id.
    pub id: u32,
    /// Its solution's name.
    pub label: String,
    /// Its marker.
    pub marker: f32,
    /// That, plus any benefit of the doubt.
    pub standing: f32,
    /// How many rewards it has had.
    pub uses: u32,
    /// Whether it was retained in play.
    pub learnt: bool,
}

/// How a situation differs from a case's in one feature.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "cases.ts"))]
#[non_exhaustive]
pub struct Gap {
    /// The feature's name.
    pub feature: String,
    /// Its value in the situation.
    pub now: f32,
    /// Its value in the case.
    pub then: f32,
    /// What that adds to the distance.
    pub distance: f32,
}

/// A base's recent markers, for plotting.
#[derive(Clone, Debug, Default)]
pub struct History(VecDeque<Arc<[(CaseId, f32)]>>);

impl History {
    /// Adds the markers as they are now, and forgets the oldest.
    pub fn record<S>(&mut self, base: &CaseBase<S>) {
        if self.0.len() == MOST_MOMENTS {
            self.0.pop_front();
        }
        let marked = |case: &Case<S>| (case.id, base.marker(case) as f32);
        self.0.push_back(base.ranked().into_iter().take(MOST_SHOWN).map(marked).collect());
    }

    fn of(&self, id: CaseId) -> Vec<Option<f32>> {
        self.0.iter().map(|moment| Some(moment.iter().find(|marked| marked.0 == id)?.1)).collect()
    }
}

impl<S> CaseBase<S> {
    /// `in_use` is the case being reused, with the situation that it was recalled in.
    pub fn picture(
        &self,
        in_use: Option<(Recall, &[f32])>,
        history: &History,
        label: impl Fn(&S) -> String,
    ) -> DebugView {
        let mut ranked = self.ranked();
        let chosen = in_use.and_then(|(recall, _)| ranked.iter().copied().find(|case| case.id == recall.id));
        let gaps = chosen.zip(in_use).into_iter().flat_map(|(case, (_, situation))| {
            let features =
                self.schema().features().iter().zip(self.schema().gaps(situation, &case.situation));
            features.enumerate().filter(|(_, (feature, _))| feature.weight > 0.0).map(
                |(at, (feature, distance))| Gap {
                    feature: feature.name.clone(),
                    now: situation[at],
                    then: case.situation[at],
                    distance,
                },
            )
        });
        let row = |case: &&Case<S>| Ranked {
            id: case.id.0,
            label: label(&case.solution),
            marker: self.marker(case) as f32,
            standing: self.standing(case) as f32,
            uses: case.uses(),
            learnt: case.learnt,
        };
        let cases = ranked.iter().take(MOST_SHOWN).map(row).collect();
        ranked.retain(|case| case.uses() > 0 && chosen.is_none_or(|chosen| chosen.id != case.id));
        let plotted = chosen.into_iter().chain(ranked).take(MOST_PLOTTED);
        DebugView {
            rule: self.contents.experience.rule.name(),
            lessons: self.contents.experience.step,
            cases,
            window: self.window(),
            chosen: chosen.map(|case| case.id.0),
            gaps: gaps.collect(),
            markers: plotted.map(|case| (case.id.0, history.of(case.id))).collect(),
            adapted: Vec::new(),
            path: Vec::new(),
            reward: Vec::new(),
        }
    }
}
