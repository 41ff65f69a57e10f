//! Drawing a ticket.

use cunning_expr::Host;

use crate::Chooser;
use crate::explain::DrawLog;
use crate::hat::{Entrant, Hat, Standing};

/// The first, of several that weigh the same.
fn heaviest(weights: &[Option<f64>]) -> Option<usize> {
    let open = weights.iter().enumerate().filter_map(|(place, weight)| Some((place, (*weight)?)));
    open.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
}

/// `lot` is from 0 to 1. `None` if no weight is above 0.
fn by_lot(weights: &[Option<f64>], lot: f64) -> Option<usize> {
    let (mut left, mut winner) = (lot * weights.iter().flatten().sum::<f64>(), None);
    for (place, weight) in weights.iter().enumerate() {
        let Some(weight) = weight.filter(|&weight| weight > 0.0) else { continue };
        (winner, left) = (Some(place), left - weight);
        if left < 0.0 {
            break;
        }
    }
    winner
}

impl<'a, 'c, H: Host> Hat<'a, 'c, H> {
    pub fn draw_or_keep(&self, chooser: &mut Chooser) -> Option<usize> {
        let kept = chooser.commitment(&self.terms.name).filter(|_| !self.terms.until.is_empty());
        if let Some(entrant) = kept.and_then(|name| self.entrants.iter().find(|entrant| entrant.name == name))
        {
            let mut frame = self.frame(chooser, entrant);
            let is_open = self.is_open(entrant, &mut frame);
            chooser.stream = frame.stream;
            if is_open {
                return Some(entrant.index);
            }
        }
        chooser.release(&self.terms.name);
        let winner = self.draw(chooser, true).map(|place| &self.entrants[place]);
        if self.terms.has_history() {
            let names = winner.map(|winner| (winner.name, winner.offer.name.as_str()));
            chooser.change_history(&self.terms.name, |history| history.make_current(names));
        }
        let winner = winner?;
        self.start_cooldown(chooser, winner, true);
        if !self.terms.until.is_empty() {
            chooser.commitments.insert(self.terms.name.clone(), winner.name.to_owned());
        }
        Some(winner.index)
    }

    pub fn draw_and_remove(&mut self, chooser: &mut Chooser) -> Option<usize> {
        let winner = self.draw(chooser, false)?;
        self.start_cooldown(chooser, &self.entrants[winner], false);
        let winner = self.entrants.remove(winner);
        let written = winner.offer.boosts.iter().map(|(name, weight)| (name.as_str(), *weight));
        for (name, weight) in written.chain(winner.boosts.iter().copied()) {
            for entrant in
                self.entrants.iter_mut().filter(|entrant| entrant.name == name || entrant.offer.name == name)
            {
                entrant.boost += weight;
            }
        }
        Some(winner.index)
    }

    fn start_cooldown(&self, chooser: &mut Chooser, winner: &Entrant<'a, H::Context<'c>>, is_current: bool) {
        let Some(cooldown) = &winner.offer.cooldown else { return };
        let mut frame = self.frame(chooser, winner);
        let seconds = self.number(&cooldown.seconds, winner, &mut frame);
        chooser.stream = frame.stream;
        chooser.change_history(&self.terms.name, |history| {
            history.start_cooldown(&winner.offer.name, seconds, is_current && cooldown.is_from_the_end)
        });
    }

    /// The winner's place among the entrants. A deal has no current choice.
    fn draw(&self, chooser: &mut Chooser, has_current: bool) -> Option<usize> {
        let history = chooser.histories.get(&self.terms.name);
        let mut account = (cunning_core::EXPLAINS && chooser.explains).then(DrawLog::default);
        let mut weights: Vec<Option<f64>> = Vec::with_capacity(self.entrants.len());
        for entrant in &self.entrants {
            let mut frame = self.frame(chooser, entrant);
            let standing = history.map_or_else(Standing::default, |history| Standing {
                cooling: history.cooling(entrant.offer),
                is_current: has_current && history.is_current(entrant.name, &entrant.offer.name),
            });
            if let Some(account) = &mut account {
                account.weigh(self, entrant, standing, frame.clone());
            }
            // One that is cooling down is weighed all the same, so that a recording can say what it would have scored.
            let weight =
                self.is_open(entrant, &mut frame).then(|| self.weight(entrant, standing, &mut frame));
            weights.push(weight.filter(|_| standing.cooling.is_none()));
            chooser.stream = frame.stream;
        }
        let first_open = weights.iter().position(Option::is_some);
        let limits = first_open.map_or([0.0; 2], |first| self.temper(&mut weights, chooser, first));

        let winner = if self.terms.picks_best {
            heaviest(&weights)
        } else {
            by_lot(&weights, chooser.stream.unit()).or(first_open)
        };
        chooser.draws.extend(account.map(|account| account.close(self.terms, &weights, limits, winner)));
        winner
    }

    /// Drops the weights that the cutoff rules out, and then raises all to the floor. Gives the floor and the cutoff.
    fn temper(&self, weights: &mut [Option<f64>], chooser: &mut Chooser, first_open: usize) -> [f64; 2] {
        let entrant = &self.entrants[first_open];
        let mut frame = self.frame(chooser, entrant);
        let [floor, cutoff] = [&self.terms.floor, &self.terms.cutoff].map(|formula| {
            formula.as_ref().map_or(0.0, |formula| self.number(formula, entrant, &mut frame).min(1.0))
        });
        chooser.stream = frame.stream;
        let heaviest = weights.iter().flatten().copied().fold(0.0, f64::max);
        for weight in weights.iter_mut().flatten() {
            let kept = if *weight < heaviest * cutoff { 0.0 } else { *weight };
            *weight = kept.max(heaviest * floor);
        }
        [floor, cutoff]
    }
}
