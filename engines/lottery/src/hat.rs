//! The tickets of a draw, and what each weighs.

use cunning_core::host_failure::Watch;
use cunning_expr::{Expr, Host, Typed, Value};

use crate::curve::Curve;
use crate::model::{Formula, LotteryOption, Terms};
use crate::scope::Weighing;
use crate::{Chooser, Cooling, Weights};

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

impl<'a, 'c, H: Host> Hat<'a, 'c, H> {
    /// The input of each curve of an entrant that its ability and its `when` leave open. It changes nothing.
    pub fn curve_inputs(&self, chooser: &Chooser, entrant: &Entrant<'a, H::Context<'c>>) -> Vec<Option<f64>> {
        let mut frame = self.frame(chooser, entrant);
        let is_open = entrant.offer.curves().next().is_some() && self.is_open(entrant, &mut frame);
        let input = |(_, curve)| {
            is_open.then(|| self.input(curve, entrant, &mut frame)).filter(|input| !input.is_nan())
        };
        entrant.offer.curves().map(input).collect()
    }

    pub fn frame(&self, chooser: &Chooser, entrant: &Entrant<'a, H::Context<'c>>) -> Weighing<'a> {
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

    pub fn is_open(&self, entrant: &Entrant<'a, H::Context<'c>>, frame: &mut Weighing<'_>) -> bool {
        self.lock(entrant.offer, frame).is_none()
            && entrant.offer.when.as_ref().is_none_or(|when| self.value(when, entrant, frame).holds())
    }

    pub fn weight(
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
