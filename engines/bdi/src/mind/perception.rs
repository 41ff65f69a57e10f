//! Finds what is new among the percepts, and what has gone.

use cunning_logic::Term;
use cunning_logic::machine::{Bindings, SolveError};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Mind;
use super::beliefs::is_own;
use crate::code::{Code, Kind};

/// How far past its expected place a percept is looked for. Each miss in a row adds one, up to the second figure.
const LOOKAHEAD: (usize, usize) = (4, 16);

/// Which of two lists of percepts are in the other.
struct Overlap {
    stays: Vec<bool>,
    was_there: Vec<bool>,
    has_repeats: bool,
}

impl Overlap {
    fn of(before: &[Term], now: &[Term], is_before_distinct: bool) -> Overlap {
        let (stays, was_there) = (vec![false; before.len()], vec![false; now.len()]);
        let mut overlap = Overlap { stays, was_there, has_repeats: false };
        if is_before_distinct {
            overlap.match_in_order(before, now);
        }
        overlap.match_the_rest(before, now);
        overlap
    }

    /// A host usually gives its percepts in the same order each time, and then most need no hash.
    fn match_in_order(&mut self, before: &[Term], now: &[Term]) {
        let (mut next, mut lookahead) = (0, LOOKAHEAD.0);
        for (percept, was_there) in now.iter().zip(&mut self.was_there) {
            match before[next..].iter().take(lookahead).position(|old| old == percept) {
                Some(skipped) => {
                    (self.stays[next + skipped], *was_there) = (true, true);
                    (next, lookahead) = (next + skipped + 1, LOOKAHEAD.0);
                }
                None => lookahead = LOOKAHEAD.1.min(lookahead + 1),
            }
        }
    }

    fn match_the_rest(&mut self, before: &[Term], now: &[Term]) {
        let left: Vec<usize> = (0..before.len()).filter(|&place| !self.stays[place]).collect();
        let mut places = FxHashMap::with_capacity_and_hasher(left.len(), FxBuildHasher);
        // A percept that was given twice goes by its first place.
        let firsts: Vec<usize> = left.iter().map(|&at| *places.entry(&before[at]).or_insert(at)).collect();
        for (percept, was_there) in now.iter().zip(&mut self.was_there).filter(|pair| !*pair.1) {
            if let Some(&place) = places.get(percept) {
                *was_there = true;
                self.has_repeats |= std::mem::replace(&mut self.stays[place], true);
            }
        }
        left.into_iter().zip(firsts).for_each(|(place, first)| self.stays[place] = self.stays[first]);
    }
}

impl Mind {
    /// Brings the beliefs into line with what is perceived now. The percepts are ground literals, marked as such.
    pub fn perceive(&mut self, code: &Code, percepts: Vec<Term>) -> Result<(), SolveError> {
        let mut bindings = Bindings::fuelled(i64::MAX);
        let before = std::mem::take(&mut self.percepts);
        let overlap = Overlap::of(&before, &percepts, self.has_simple_percepts);
        // Percepts that differ only in their annotations share a fact, which the loss of one takes from the others.
        let may_share = |percept: &Term| percept.annotations().items().nth(1).is_some();
        let is_unsure = self.has_forgotten || !self.has_simple_percepts && before.iter().any(may_share);
        // A repeat shows by adding nothing, unless the agent can remove it unnoticed, as it can one of its own.
        let mut unchecked =
            percepts.iter().zip(&overlap.was_there).filter(|it| !(self.has_simple_percepts && *it.1));
        let mut are_simple =
            !is_unsure && !overlap.has_repeats && !unchecked.any(|it| may_share(it.0) || is_own(it.0));
        for (gone, _) in before.iter().zip(overlap.stays).filter(|old| !old.1) {
            if let Some(removed) = self.remove(gone, &mut bindings)? {
                self.raise(code, Kind::Removed, removed);
            }
        }
        let news = percepts.iter().zip(overlap.was_there).filter(|pair| is_unsure || !pair.1);
        for (percept, _) in news {
            match self.add(percept, true, &mut bindings)? {
                Some(added) => self.raise(code, Kind::Added, added),
                None => are_simple = false,
            }
        }
        (self.percepts, self.has_forgotten, self.has_simple_percepts) = (percepts, false, are_simple);
        Ok(())
    }
}
