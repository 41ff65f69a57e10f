use std::cmp::Ordering;

use cunning_core::{Problem, Seed};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::markers::{Experience, Record};
use crate::nearest::{NearestIndex, Point};
use crate::schema::{LARGEST, MOST_FEATURES};
use crate::{Case, CaseId, MarkerRule, Schema};

/// The evidence that a case needs before it is copied into a new situation.
const PROVEN: f64 = 5.0;
/// How far away that situation must be, as a share of the greatest distance.
const NOVEL: f32 = 0.1;

/// How a base chooses and learns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Learning {
    /// How rewards change markers.
    pub rule: MarkerRule,
    /// How many of the best-marked cases are considered; `None` for all. A narrow window commits quickly, and
    /// pays little heed to the situation.
    pub window: Option<usize>,
    /// How many retained cases are kept. Past that, the one with the lowest marker is dropped.
    pub most_learnt: usize,
    /// Shuffles cases with equal markers.
    pub seed: Seed,
}

impl Learning {
    /// Optimistic markers, a window of 25, and 28 retained cases.
    pub fn new(seed: Seed) -> Learning {
        Learning { rule: MarkerRule::Optimistic, window: Some(25), most_learnt: 28, seed }
    }
}

/// A case that was called to mind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recall {
    /// Which case.
    pub id: CaseId,
    /// From the situation that was asked about.
    pub distance: f32,
    slot: u32,
}

/// All of a base that is not worked out from the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents<S> {
    pub schema: Schema,
    pub experience: Experience,
    pub window: Option<u32>,
    pub most_learnt: u32,
    pub seed: Seed,
    pub next_id: u32,
    /// Counts changes, so that a store can write only what is new.
    pub revision: u64,
    pub notes: String,
    pub cases: Vec<Case<S>>,
}

/// Cases with solutions of any type, and what has been learnt about them.
#[derive(Clone, Debug)]
pub struct CaseBase<S> {
    pub(crate) contents: Contents<S>,
    /// For each case, its place in the seeded shuffle.
    lots: Vec<u64>,
    /// The cases in the window.
    nearest: NearestIndex,
}

impl<S> CaseBase<S> {
    /// A base of situations and their solutions, with neutral markers.
    pub fn new(
        schema: Schema,
        learning: Learning,
        cases: impl IntoIterator<Item = (impl Into<Vec<f32>>, S)>,
    ) -> Result<CaseBase<S>, Problem> {
        let case = |((situation, solution), id): ((_, S), u32)| Case {
            id: CaseId(id),
            situation: Into::into(situation),
            solution,
            record: Record::default(),
            learnt: false,
            revision: 0,
        };
        CaseBase::of(Contents {
            schema,
            experience: Experience::new(learning.rule),
            window: learning.window.map(narrow),
            most_learnt: narrow(learning.most_learnt),
            seed: learning.seed,
            next_id: 1,
            revision: 0,
            notes: String::new(),
            cases: cases.into_iter().zip(1..).map(case).collect(),
        })
    }

    pub(crate) fn of(mut contents: Contents<S>) -> Result<CaseBase<S>, Problem> {
        for Case { id, situation, .. } in &contents.cases {
            let blame = |problem: Problem| Problem::new(format!("in case {id}, {}", problem.message));
            contents.schema.accept(situation).map_err(blame)?;
            contents.next_id = contents.next_id.max(id.0.saturating_add(1));
        }
        let mut base = CaseBase { contents, lots: Vec::new(), nearest: NearestIndex::default() };
        base.draw_lots();
        Ok(base)
    }

    /// The nearest case in the window; of two as near, the one with the higher marker. This does not allocate.
    ///
    /// A value that is not a number counts as the middle of its range.
    ///
    /// # Panics
    /// If the situation has not one value for each feature.
    pub fn retrieve(&self, situation: &[f32]) -> Option<Recall> {
        let Contents { schema, experience, cases, .. } = &self.contents;
        assert_eq!(situation.len(), schema.features().len(), "a situation has one value for each feature");
        let mut query = [0.0; MOST_FEATURES];
        for ((weighed, feature), &value) in query.iter_mut().zip(schema.features()).zip(situation) {
            *weighed = feature.weigh(value);
        }
        let marked = |slot: u32| (experience.marker(&cases[slot as usize].record), slot as usize);
        let prefers = |a, b| self.best_first(marked(a), marked(b)).is_lt();
        let (slot, distance) = self.nearest.nearest(&query[..situation.len()], prefers)?;
        Some(Recall { id: cases[slot as usize].id, distance, slot })
    }

    /// Any case by its id, in the window or not: for trying one on the off chance.
    pub fn recall(&self, id: CaseId, situation: &[f32]) -> Option<Recall> {
        let slot = self.cases().iter().position(|case| case.id == id)?;
        let distance = self.schema().distance(situation, &self.cases()[slot].situation);
        Some(Recall { id, distance, slot: slot as u32 })
    }

    /// A recalled case's solution, unless the case has been dropped since.
    pub fn reuse(&self, recall: Recall) -> Option<&S> {
        self.slot_of(recall).map(|slot| &self.cases()[slot].solution)
    }

    /// Learns how a recalled case turned out. Under the optimistic rule, a proven case that did well far from
    /// its own situation is retained again in this one; the new case's id is returned.
    ///
    /// A reward that is not a number is ignored.
    pub fn revise(&mut self, recall: Recall, situation: &[f32], reward: f64) -> Option<CaseId>
    where
        S: Clone,
    {
        let slot = self.slot_of(recall).filter(|_| !reward.is_nan())?;
        let Contents { schema, experience, cases, revision, .. } = &mut self.contents;
        let case = &mut cases[slot];
        experience.reward(&mut case.record, reward.clamp((-LARGEST).into(), LARGEST.into()));
        *revision += 1;
        case.revision = *revision;

        let marker = experience.marker(&case.record);
        let deserves_a_copy = experience.rule == MarkerRule::Optimistic
            && reward.min(marker) > experience.mean
            && case.record.count >= PROVEN
            && recall.distance > NOVEL * schema.greatest_distance();
        let copy = deserves_a_copy.then(|| case.solution.clone());
        let retained = copy.and_then(|solution| self.retain(situation, solution, marker));
        if retained.is_none() && self.has_a_window() {
            self.reindex();
        }
        retained
    }

    /// Keeps a new case, as if it had earned `reward` once. Nothing is kept if the base keeps no learnt cases,
    /// or the situation does not fit the schema.
    pub fn retain(&mut self, situation: &[f32], solution: S, reward: f64) -> Option<CaseId> {
        let record = Record { sum: reward, count: 1.0, as_of: self.contents.experience.step, uses: 0 };
        reward.is_finite().then(|| self.keep(situation, solution, record))?
    }

    /// Like [`CaseBase::retain`], but the case has a neutral marker, as a starting case does.
    pub fn retain_untried(&mut self, situation: &[f32], solution: S) -> Option<CaseId> {
        self.keep(situation, solution, Record::default())
    }

    fn keep(&mut self, situation: &[f32], solution: S, record: Record) -> Option<CaseId> {
        let Contents { schema, experience, cases, most_learnt, next_id, revision, seed, .. } =
            &mut self.contents;
        if *most_learnt == 0 || schema.accept(situation).is_err() {
            return None;
        }
        let id = CaseId(std::mem::replace(next_id, next_id.checked_add(1)?));
        *revision += 1;
        let case =
            Case { id, situation: situation.to_vec(), solution, record, learnt: true, revision: *revision };

        let learnt = cases.iter().enumerate().filter(|(_, case)| case.learnt);
        let worst = (learnt.clone().count() >= *most_learnt as usize).then(|| {
            let marked = learnt.map(|(slot, case)| (experience.marker(&case.record), case.id, slot));
            marked.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        });
        let slot = match worst.flatten() {
            Some((.., slot)) => {
                (cases[slot], self.lots[slot]) = (case, lot(*seed, id));
                self.nearest.remove(slot as u32);
                slot
            }
            None => {
                cases.push(case);
                self.lots.push(lot(*seed, id));
                cases.len() - 1
            }
        };
        if self.has_a_window() || self.nearest.is_untidy() {
            self.reindex();
        } else {
            self.nearest.push(&self.point(slot));
        }
        Some(id)
    }

    /// Takes up other weights, features or ways of learning, and keeps every marker. A feature that is new starts
    /// in the middle of its range. To leave one out is an error, since its values would be lost.
    pub fn retune(&mut self, schema: Schema, learning: Learning) -> Result<(), Problem> {
        if schema == *self.schema() && learning == self.learning() {
            return Ok(());
        }
        let contents = &mut self.contents;
        let find = |schema: &Schema, name: &str| {
            schema.features().iter().position(|feature| feature.name.eq_ignore_ascii_case(name))
        };
        if let Some(lost) = contents.schema.features().iter().find(|old| find(&schema, &old.name).is_none()) {
            let problem =
                Problem::new(format!("the cases have a feature `{}`, which would be lost", lost.name));
            return Err(problem.with_help("keep it with a weight of 0, or start a new base"));
        }
        let origins: Vec<_> =
            schema.features().iter().map(|new| (find(&contents.schema, &new.name), new)).collect();
        let (before, after) =
            (contents.experience, Experience { rule: learning.rule, ..contents.experience });
        contents.revision += 1;
        for Case { situation, record, revision, .. } in &mut contents.cases {
            *situation =
                origins.iter().map(|(at, new)| at.map_or(new.middle(), |at| situation[at])).collect();
            if before.rule != after.rule {
                *record = after.record_with(before.marker(record), before.evidence(record), record.uses);
            }
            *revision = contents.revision;
        }
        (contents.schema, contents.experience, contents.seed) = (schema, after, learning.seed);
        (contents.window, contents.most_learnt) = (learning.window.map(narrow), narrow(learning.most_learnt));
        self.draw_lots();
        Ok(())
    }

    /// Forgets all that was learnt: markers are neutral again, and retained cases and notes are gone.
    pub fn reset(&mut self) {
        let contents = &mut self.contents;
        contents.revision += 1;
        contents.experience = Experience::new(contents.experience.rule);
        contents.notes.clear();
        contents.cases.retain(|case| !case.learnt);
        for case in &mut contents.cases {
            (case.record, case.revision) = (Record::default(), contents.revision);
        }
        self.draw_lots();
    }

    /// Its features.
    pub fn schema(&self) -> &Schema {
        &self.contents.schema
    }

    /// How it chooses and learns.
    pub fn learning(&self) -> Learning {
        let Contents { experience, window, most_learnt, seed, .. } = self.contents;
        let window = window.map(|window| window as usize);
        Learning { rule: experience.rule, window, most_learnt: most_learnt as usize, seed }
    }

    /// Every case, in no particular order.
    pub fn cases(&self) -> &[Case<S>] {
        &self.contents.cases
    }

    /// Every case, best standing first. The first [`CaseBase::window`] of them are in the window.
    pub fn ranked(&self) -> Vec<&Case<S>> {
        let mut standings = self.standings();
        standings.sort_unstable_by(|&a, &b| self.best_first(a, b));
        standings.into_iter().map(|(_, slot)| &self.cases()[slot]).collect()
    }

    /// How many cases are in the window.
    pub fn window(&self) -> usize {
        self.contents.window.map_or(usize::MAX, |window| window.max(1) as usize).min(self.cases().len())
    }

    /// The gut feeling about one of its cases.
    pub fn marker(&self, case: &Case<S>) -> f64 {
        self.contents.experience.marker(&case.record)
    }

    /// The marker plus any benefit of the doubt: what the window is ranked by.
    pub fn standing(&self, case: &Case<S>) -> f64 {
        self.contents.experience.standing(&case.record)
    }

    /// The mean of recent rewards, over all cases.
    pub fn usual_reward(&self) -> f64 {
        self.contents.experience.mean
    }

    /// How many rewards it has learnt from.
    pub fn rewards(&self) -> u32 {
        self.contents.experience.step
    }

    /// Whatever else the host has learnt and wants kept with the cases.
    pub fn notes(&self) -> &str {
        &self.contents.notes
    }

    /// Replaces the notes.
    pub fn set_notes(&mut self, notes: String) {
        self.contents.notes = notes;
    }

    fn has_a_window(&self) -> bool {
        self.window() < self.cases().len()
    }

    fn slot_of(&self, Recall { id, slot, .. }: Recall) -> Option<usize> {
        let unmoved = self.cases().get(slot as usize).filter(|case| case.id == id).map(|_| slot as usize);
        unmoved.or_else(|| self.cases().iter().position(|case| case.id == id))
    }

    fn standings(&self) -> Vec<(f64, usize)> {
        self.cases().iter().map(|case| self.standing(case)).zip(0..).collect()
    }

    fn best_first(&self, (a, a_slot): (f64, usize), (b, b_slot): (f64, usize)) -> Ordering {
        b.total_cmp(&a).then(self.lots[a_slot].cmp(&self.lots[b_slot]))
    }

    fn point(&self, slot: usize) -> Point {
        let values = self.schema().features().iter().zip(&self.cases()[slot].situation);
        (slot as u32, values.map(|(feature, &value)| feature.weigh(value)).collect())
    }

    fn draw_lots(&mut self) {
        self.lots = self.cases().iter().map(|case| lot(self.contents.seed, case.id)).collect();
        self.reindex();
    }

    fn reindex(&mut self) {
        let mut standings = self.standings();
        if self.has_a_window() {
            standings.select_nth_unstable_by(self.window(), |&a, &b| self.best_first(a, b));
        }
        let points = standings[..self.window()].iter().map(|&(_, slot)| self.point(slot)).collect();
        self.nearest = NearestIndex::new(self.schema().features().len(), points);
    }
}

fn lot(seed: Seed, CaseId(id): CaseId) -> u64 {
    seed.derive("", id.into()).derive("", 0).0
}

fn narrow(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

/// A base in a host's own save starts with this, so that a later release can tell its form.
const VERSION: u32 = 1;

impl<S: Serialize> Serialize for CaseBase<S> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        (VERSION, &self.contents).serialize(serializer)
    }
}

impl<'de, S: Deserialize<'de>> Deserialize<'de> for CaseBase<S> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<CaseBase<S>, T::Error> {
        match Deserialize::deserialize(deserializer)? {
            (VERSION, contents) => CaseBase::of(contents).map_err(|problem| problem.message),
            (version, _) => {
                Err(format!("this case base has version {version}; this release reads {VERSION}"))
            }
        }
        .map_err(serde::de::Error::custom)
    }
}
