//! What is remembered of an agent's decisions, in a size that does not grow with the match.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use cunning_core::games::Explanation;
use cunning_core::{BrainElement, Candidate, Decision, Miss, ReadingKind, Status, Ticks};

use crate::names::Identity;

const KEPT_CHOICES: usize = 12;
/// Of a choice that is no longer the latest, beside those that won.
const KEPT_LOSERS: usize = 7;
const MOST_LABELS: usize = 2000;

/// One agent's record.
#[derive(Clone, Default)]
pub struct DecisionLog {
    /// When its options' records begin: it came in, or its files changed.
    pub(crate) since: Ticks,
    /// The decisions that chose something, newest first.
    pub chosen: VecDeque<Arc<Explanation>>,
    /// Its last decision, even if every option was blocked.
    pub latest: Option<Arc<Explanation>>,
    /// By label, which several elements may share. One element may have several labels, as a lottery's tickets do.
    pub(crate) standings: BTreeMap<Arc<str>, Vec<Standing>>,
    /// When it last began each state, or plan that had no rival, by file and id.
    pub(crate) entered: BTreeMap<(Arc<str>, String), Ticks>,
}

/// How one option has fared.
#[derive(Clone)]
pub(crate) struct Standing {
    /// The last decision that weighed it, and its index there.
    pub weighed: Arc<Explanation>,
    pub index: usize,
    pub last_possible: Option<Ticks>,
    pub last_taken: Option<Ticks>,
    /// Since it last passed every test.
    pub nearest: Option<(Ticks, Miss)>,
}

impl Standing {
    pub fn option(&self) -> &Candidate {
        &self.weighed.options[self.index]
    }

    fn update(&mut self, weighed: &Arc<Explanation>, index: usize) {
        let (tick, option) = (weighed.tick, &weighed.options[index]);
        (self.weighed, self.index) = (weighed.clone(), index);
        let is_possible = option.status != Status::Blocked && !is_untested(option);
        self.last_possible = is_possible.then_some(tick).or(self.last_possible);
        self.last_taken = (option.status == Status::Chosen).then_some(tick).or(self.last_taken);
        match option.miss {
            Some(miss) if self.nearest.is_none_or(|nearest| miss.is_nearer_than(&nearest.1)) => {
                self.nearest = Some((tick, miss))
            }
            None if is_possible => self.nearest = None,
            _ => {}
        }
    }
}

impl DecisionLog {
    pub fn opened(since: Ticks) -> DecisionLog {
        DecisionLog { since, ..DecisionLog::default() }
    }

    pub fn note(&mut self, explanation: &Arc<Explanation>) {
        for (index, option) in explanation.options.iter().enumerate() {
            if !self.standings.contains_key(option.label.as_str()) {
                self.make_room();
                self.standings.insert(option.label.as_str().into(), Vec::new());
            }
            let Some(namesakes) = self.standings.get_mut(option.label.as_str()) else { continue };
            let known = namesakes
                .iter()
                .position(|standing| Identity::from(standing.option()).key() == Identity::from(option).key());
            let standing = match known {
                Some(known) => &mut namesakes[known],
                None => namesakes.push_mut(Standing {
                    weighed: explanation.clone(),
                    index,
                    last_possible: None,
                    last_taken: None,
                    nearest: None,
                }),
            };
            standing.update(explanation, index);
        }
        if explanation.chose {
            self.chosen.truncate(KEPT_CHOICES - 1);
            self.chosen.iter_mut().take(1).for_each(abridge);
            self.chosen.push_front(explanation.clone());
        }
        self.latest = Some(explanation.clone());
    }

    pub fn enter(&mut self, part: &BrainElement, tick: Ticks) {
        self.entered.insert((part.source.file.clone(), part.id.clone()), tick);
    }

    /// Its files have changed, so what its options did before says nothing of them now.
    pub fn reopen(&mut self, since: Ticks) {
        (self.since, self.standings, self.entered) = (since, BTreeMap::new(), BTreeMap::new());
    }

    /// Forgets the half of the labels that were weighed longest ago.
    fn make_room(&mut self) {
        if self.standings.len() >= MOST_LABELS {
            let mut by_age: Vec<_> = std::mem::take(&mut self.standings).into_iter().collect();
            by_age.sort_by_key(|entry| entry.1.iter().map(|standing| standing.weighed.tick).max());
            self.standings = by_age.into_iter().skip(MOST_LABELS / 2).collect();
        }
    }
}

/// Whether it lost to an earlier option before it was tested, in a recording that lacks what it would have read.
pub(crate) fn is_untested(option: &Candidate) -> bool {
    option.status == Status::Outscored && option.readings.iter().any(|it| it.kind == ReadingKind::Unrecorded)
}

fn abridge(explanation: &mut Arc<Explanation>) {
    if explanation.options.len() > 3 * KEPT_LOSERS {
        let kept = explanation
            .options
            .iter()
            .enumerate()
            .filter(|(index, option)| *index <= KEPT_LOSERS || option.status == Status::Chosen);
        let mut decision = Decision::new(&explanation.question, kept.map(|entry| entry.1.clone()).collect());
        (decision.states, decision.trigger) = (explanation.states.clone(), explanation.trigger.clone());
        *explanation =
            Arc::new(Explanation::new(explanation.id, explanation.agent.clone(), explanation.tick, decision));
    }
}
