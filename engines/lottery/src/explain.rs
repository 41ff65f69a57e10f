//! The account of a draw. It is worked out from a copy of the random stream, so it changes nothing.

use cunning_core::{ExactValue, Miss, Reading, ReadingKind};
use cunning_expr::Host;

use crate::hat::{Entrant, Hat, Standing};
use crate::model::{Formula, Terms};
use crate::odds::INERTIA;
use crate::scope::Weighing;
use crate::{Cooling, CurveInput, Draw, Factor, Odds};

#[derive(Default)]
pub(crate) struct DrawLog(Vec<Odds>);

impl DrawLog {
    pub fn weigh<'a, 'c, H: Host>(
        &mut self,
        hat: &Hat<'a, 'c, H>,
        entrant: &Entrant<'a, H::Context<'c>>,
        standing: Standing,
        mut frame: Weighing<'_>,
    ) {
        let (vocabulary, offer) = (&hat.weights.vocabulary, entrant.offer);
        let (mut blocked, mut readings, mut factors) = (None, Vec::new(), Vec::new());
        let (mut miss, mut cooling) = (None, None);
        if let Some((ability, level)) = hat.lock(offer, &frame) {
            miss = Some(Miss { passed: 0, of: 1, short_by: Some(level - frame.form) });
            blocked = Some(format!("can('{ability}')"));
            let reading = |kind, name, level: f64| {
                Reading::shown_as(kind, name, level.to_string(), Some(ExactValue::Number(level)))
            };
            readings = vec![
                reading(ReadingKind::Variable, "level", frame.form),
                reading(ReadingKind::Derived, "the level needed", *level),
            ];
        } else if let Some(verdict) = offer
            .when
            .as_ref()
            .map(|when| when.explain(&mut frame, vocabulary, entrant.context))
            .filter(|verdict| !verdict.holds)
        {
            (blocked, readings, miss) = (Some(verdict.condition), verdict.readings, verdict.miss);
        } else {
            factors = explain_factors(hat, entrant, standing, &mut frame);
            cooling = standing.cooling;
        }
        if let Some(Cooling { left, length }) = cooling {
            (blocked, miss) =
                (Some("cooldown".to_owned()), Some(Miss { passed: 0, of: 1, short_by: Some(left) }));
            let seconds = [("the seconds left", left), ("the cooldown", length)];
            readings = seconds
                .map(|(name, it)| Reading::new(ReadingKind::Derived, name, ExactValue::Number(it)))
                .into();
        }
        let (name, source) = (entrant.name.to_owned(), hat.weights.source.place(offer.span.start));
        self.0.push(Odds {
            name,
            id: hat.terms.id_of(offer),
            source,
            chance: 0.0,
            weight: 0.0,
            factors,
            boost: entrant.boost,
            blocked,
            cooling,
            readings,
            miss,
        });
    }

    pub fn close(
        mut self,
        terms: &Terms,
        weights: &[Option<f64>],
        [floor, cutoff]: [f64; 2],
        winner: Option<usize>,
    ) -> Draw {
        let total: f64 = weights.iter().flatten().sum();
        for (place, (odds, weight)) in self.0.iter_mut().zip(weights).enumerate() {
            odds.weight = weight.unwrap_or(0.0);
            odds.chance = if total > 0.0 && !terms.picks_best {
                odds.weight / total
            } else {
                f64::from(winner == Some(place))
            };
        }
        Draw {
            lottery: terms.name.clone(),
            question: terms.question.clone(),
            picks_best: terms.picks_best,
            cutoff,
            floor,
            tickets: self.0,
            winner,
        }
    }
}

fn explain_factors<'a, 'c, H: Host>(
    hat: &Hat<'a, 'c, H>,
    entrant: &Entrant<'a, H::Context<'c>>,
    standing: Standing,
    frame: &mut Weighing<'_>,
) -> Vec<Factor> {
    let readings = |formula: &Formula, frame: &Weighing<'_>| {
        let expression = match formula {
            Formula::Number(_) => return Vec::new(),
            Formula::Expression(expression) => expression,
            Formula::Curve(curve) => &curve.input,
        };
        expression.explain(&mut frame.clone(), &hat.weights.vocabulary, entrant.context).readings
    };
    let mut factors = Vec::new();
    for (name, formula) in &entrant.offer.factors {
        let input = match formula {
            Formula::Curve(curve) => Some(CurveInput {
                expression: curve.text.clone(),
                value: hat.input(curve, entrant, &mut frame.clone()),
            }),
            _ => None,
        };
        let readings = readings(formula, frame);
        factors.push(Factor {
            name: name.clone(),
            value: hat.number(formula, entrant, frame),
            share: 0.0,
            readings,
            input,
        });
    }
    if let Some(formula) = hat.terms.inertia.as_ref().filter(|_| standing.is_current) {
        let (readings, value) =
            (readings(formula, frame), hat.inertia(entrant, standing, frame).unwrap_or(1.0));
        factors.push(Factor { name: INERTIA.to_owned(), value, share: 0.0, readings, input: None });
    }
    share_out(&mut factors);
    factors
}

fn share_out(factors: &mut [Factor]) {
    let has_zero = factors.iter().any(|factor| factor.value == 0.0);
    let push = |factor: &Factor| {
        if has_zero { f64::from(factor.value == 0.0) } else { libm::log(factor.value).abs() }
    };
    let total: f64 = factors.iter().map(push).sum();
    for factor in factors.iter_mut().filter(|_| total > 0.0) {
        factor.share = push(factor) / total;
    }
}
