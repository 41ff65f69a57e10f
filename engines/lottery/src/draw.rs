//! Weighing tickets, and drawing one.

use cunning_core::host_failure::Watch;
use cunning_expr::{Expr, Host, Typed, Value};

use crate::curve::Curve;
use crate::explain::DrawLog;
use crate::model::{Formula, LotteryOption, Terms};
use crate::scope::Weighing;
use crate::{Chooser, Cooling, Lottery, Weights};

/// Weights are held to this, so that their sum stays finite.
const HEAVIEST: f64 = 1e300;

pub(crate) struct Entrant<'a, C> {
    /// Among the host's tickets.
    pub index: usize,
    pub offer: &'a LotteryOption,
    pub name: &'a str,
    pub context: &'a C,
    pub boosts: &'a [(&'a str, f64)],
    pub scenarios: &'a [f64],
    pub score: Option<f64>,
    /// Added by those already dealt.
    pub boost: f64,
}

impl<'a, C> Entrant<'a, C> {
    pub fn plain(index: usize, offer: &'a LotteryOption, context: &'a C) -> Self {
        Entrant {
            index,
            offer,
            name: &offer.name,
            context,
            boosts: &[],
            scenarios: &[],
            score: None,
            boost: 0.0,
        }
    }
}

/// What a chooser's earlier choices mean for one ticket.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    pub cooling: Option<Cooling>,
    /// Whether it is the current choice, and so has the lottery's inertia.
    pub is_current: bool,
}

/// The tickets of one draw.
pub(crate) struct Hat<'a, 'c, H: Host> {
    pub weights: &'a Weights<H>,
    pub terms: &'a Terms,
    pub entrants: Vec<Entrant<'a, H::Context<'c>>>,
}

/// A number that can be a weight: what is negative or not a number counts as 0.
fn usable(number: f64) -> f64 {
    if number > 0.0 { number.min(HEAVIEST) } else { 0.0 }
}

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
    pub fn new(lottery: &Lottery<'a, H>, entrants: Vec<Entrant<'a, H::Context<'c>>>) -> Self {
        Hat { weights: lottery.weights, terms: lottery.terms, entrants }
    }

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

    /// The input of each curve of an entrant that its ability and its `when` leave open. It changes nothing.
    pub fn curve_inputs(&self, chooser: &Chooser, entrant: &Entrant<'a, H::Context<'c>>) -> Vec<Option<f64>> {
        let mut frame = self.frame(chooser, entrant);
        let is_open = entrant.offer.curves().next().is_some() && self.is_open(entrant, &mut frame);
        let input = |(_, curve)| {
            is_open.then(|| self.input(curve, entrant, &mut frame)).filter(|input| !input.is_nan())
        };
        entrant.offer.curves().map(input).collect()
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

    fn frame(&self, chooser: &Chooser, entrant: &Entrant<'a, H::Context<'c>>) -> Weighing<'a> {
        let best_score = self.entrants.iter().filter_map(|entrant| entrant.score).reduce(f64::max);
        Weighing {
            model: &self.weights.model,
            level: chooser.level(),
            form: chooser.form(),
            score: entrant.score.unwrap_or(0.0),
            best_score: best_score.unwrap_or(0.0),
            scenarios: entrant.scenarios,
            stream: chooser.stream.clone(),
        }
    }

    /// The ability that it needs and the chooser lacks.
    pub fn lock(&self, offer: &LotteryOption, frame: &Weighing<'_>) -> Option<&'a (String, f64)> {
        offer.needs.map(|needs| &self.weights.model.abilities[needs]).filter(|ability| frame.form < ability.1)
    }

    #[inline]
    fn value(&self, expr: &Expr, entrant: &Entrant<'a, H::Context<'c>>, frame: &mut Weighing<'_>) -> Value {
        let (watch, value) = (Watch::begin(), expr.value(frame, &self.weights.vocabulary, entrant.context));
        watch.end(|_| Some(self.weights.source.place(entrant.offer.span.start)));
        value
    }

    fn is_open(&self, entrant: &Entrant<'a, H::Context<'c>>, frame: &mut Weighing<'_>) -> bool {
        self.lock(entrant.offer, frame).is_none()
            && entrant.offer.when.as_ref().is_none_or(|when| self.value(when, entrant, frame).holds())
    }

    fn weight(
        &self,
        entrant: &Entrant<'a, H::Context<'c>>,
        standing: Standing,
        frame: &mut Weighing<'_>,
    ) -> f64 {
        let factors = entrant.offer.factors.iter().map(|(_, formula)| self.number(formula, entrant, frame));
        let product = factors.fold(1.0, |product, factor| usable(product * factor));
        usable(product * self.inertia(entrant, standing, frame).unwrap_or(1.0) + entrant.boost)
    }

    /// The factor that the current choice gains.
    pub fn inertia(
        &self,
        entrant: &Entrant<'a, H::Context<'c>>,
        standing: Standing,
        frame: &mut Weighing<'_>,
    ) -> Option<f64> {
        let inertia = self.terms.inertia.as_ref().filter(|_| standing.is_current)?;
        Some(1.0 + self.number(inertia, entrant, frame))
    }

    pub fn input(
        &self,
        curve: &Curve,
        entrant: &Entrant<'a, H::Context<'c>>,
        frame: &mut Weighing<'_>,
    ) -> f64 {
        f64::from_value(self.value(&curve.input, entrant, frame))
    }

    pub fn number(
        &self,
        formula: &Formula,
        entrant: &Entrant<'a, H::Context<'c>>,
        frame: &mut Weighing<'_>,
    ) -> f64 {
        match formula {
            Formula::Number(number) => *number,
            Formula::Expression(expression) => {
                usable(f64::from_value(self.value(expression, entrant, frame)))
            }
            Formula::Curve(curve) => usable(curve.response.at(self.input(curve, entrant, frame))),
        }
    }
}
