//! Suspended intentions by their goals. They are filed when one is asked for, so an agent that never asks pays nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::intention::{Place, Waiting};
use super::topic::Topic;

#[derive(Clone, Default)]
pub struct Pursuers {
    by_goal: BTreeSet<(Topic, Place)>,
    /// An intention may have left its place by the time that it is unfiled.
    goals: BTreeMap<Place, Vec<Topic>>,
    /// The places before this one have been looked at.
    next: Place,
    /// Those whose intention was out of its place then, to solve its condition.
    missed: Vec<Place>,
}

impl Pursuers {
    /// Those that may have a goal of this topic, oldest first.
    pub fn find(&mut self, topic: Topic, all: &BTreeMap<Place, Waiting>) -> Vec<Place> {
        self.catch_up(all);
        let runs =
            topic.matching().flat_map(|(first, last)| self.by_goal.range((first, 0)..=(last, Place::MAX)));
        let mut places: Vec<Place> = runs.map(|entry| entry.1).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    #[inline]
    pub fn remove(&mut self, place: Place) {
        for topic in self.goals.remove(&place).into_iter().flatten() {
            self.by_goal.remove(&(topic, place));
        }
    }

    fn catch_up(&mut self, all: &BTreeMap<Place, Waiting>) {
        let missed = std::mem::take(&mut self.missed);
        for (&place, waiting) in
            missed.iter().filter_map(|place| all.get_key_value(place)).chain(all.range(self.next..))
        {
            let frames = &waiting.intention.frames;
            self.missed.extend(frames.is_empty().then_some(place));
            let topics =
                frames.iter().filter(|frame| frame.pursues(None)).filter_map(|frame| Topic::of(&frame.goal));
            self.goals.insert(place, topics.filter(|&topic| self.by_goal.insert((topic, place))).collect());
            self.next = self.next.max(place + 1);
        }
    }
}
