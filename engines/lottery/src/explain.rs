//! The account of a draw. It is worked out from a copy of the random stream, so it changes nothing.

use cunning_core::{Candidate, Decision, ExactValue, Miss, Place, Reading, ReadingKind, Status};
use cunning_expr::{Host, Value};
use serde::Serialize;

use crate::Cooling;
use crate::draw::{Entrant, Hat, Standing};
use crate::model::{Formula, Terms};
use crate::scope::Weighing;

/// The name of the factor that the current choice gains.
const INERTIA: &str = "inertia";

/// One draw, with every ticket's chance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct Draw {
    /// The lottery's name.
    pub lottery: String,
    /// What it decides.
    pub question: String,
    /// Whether the heaviest ticket won, with no chance in it.
    #[serde(rename = "picksBest")]
    pub picks_best: bool,
    /// The share of the heaviest weight below which a weight was dropped.
    pub cutoff: f64,
    /// The share of it that every weight was then raised to.
    pub floor: f64,
    /// In the order given.
    pub tickets: Vec<Odds>,
    /// An index into `tickets`; `None` if all were blocked.
    pub winner: Option<usize>,
}

/// How one ticket stood in a [`Draw`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct Odds {
    /// The ticket's name.
    pub name: String,
    /// Its option's id, such as `tactic.clinch`.
    pub id: String,
    /// Where its option is written.
    pub source: Place,
    /// From 0 to 1.
    pub chance: f64,
    /// The product of its factors plus its boost, after the lottery's cutoff and floor.
    pub weight: f64,
    /// Empty if an ability or `when` blocked it. The current choice has the lottery's `inertia` as its last.
    pub factors: Vec<Factor>,
    /// Added by tickets that were dealt before.
    pub boost: f64,
    /// The ability or the part of `when` that ruled it out, or else `cooldown`.
    pub blocked: Option<String>,
    /// How far it had got, if its cooldown ruled it out.
    pub cooling: Option<Cooling>,
    /// What that read.
    pub readings: Vec<Reading>,
    /// How near that came to passing.
    pub miss: Option<Miss>,
}

/// One factor of a ticket's weight.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct Factor {
    /// Its name in the file.
    pub name: String,
    /// What it multiplied the weight by.
    pub value: f64,
    /// Its part, from 0 to 1, of all the pushing up and down: the size of its logarithm, over the sum of
    /// those. Factors of 0 share it all.
    pub share: f64,
    /// What it read.
    pub readings: Vec<Reading>,
    /// What its curve was given, if it is one.
    pub input: Option<CurveInput>,
}

/// What a response curve was given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct CurveInput {
    /// As written.
    pub expression: String,
    /// In JSON it is `null` unless it is finite.
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub value: f64,
}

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

impl Draw {
    /// The same, in the form that every engine reports. An option's score is its chance or, in a lottery that picks the
    /// best, its weight.
    pub fn decision(&self) -> Decision {
        Decision::new(&self.question, (0..self.tickets.len()).map(|place| self.candidate(place)).collect())
    }

    fn candidate(&self, place: usize) -> Candidate {
        let odds = &self.tickets[place];
        let status = match odds.blocked {
            Some(_) => Status::Blocked,
            None if self.winner == Some(place) => Status::Chosen,
            None => Status::Outscored,
        };
        let best = self.winner.and_then(|winner| self.tickets.get(winner)).filter(|_| self.picks_best);
        let mut candidate = Candidate::new(&odds.name, status, odds.reason(status, best));
        (candidate.id, candidate.source) = (odds.id.clone(), Some(odds.source.clone()));
        candidate.score =
            odds.blocked.is_none().then_some(if self.picks_best { odds.weight } else { odds.chance });
        candidate.condition = odds.blocked.clone().filter(|_| odds.cooling.is_none());
        candidate.miss = match best.filter(|_| status == Status::Outscored) {
            Some(best) => Some(Miss { passed: 0, of: 1, short_by: Some(best.weight - odds.weight) }),
            None => odds.miss,
        };
        for reading in odds.readings.iter().chain(odds.factors.iter().flat_map(|factor| &factor.readings)) {
            if !candidate.readings.contains(reading) {
                candidate.readings.push(reading.clone());
            }
        }
        candidate
    }
}

impl Odds {
    /// `best` is the winner of a lottery that picks the best.
    fn reason(&self, status: Status, best: Option<&Odds>) -> String {
        let number = Value::Number;
        if let Some(Cooling { left, length }) = self.cooling {
            let [left, length] = [left, length].map(number);
            let arithmetic = self.arithmetic(self.untempered());
            return format!("cooling down, with {left} s left of {length} s; it would have had {arithmetic}");
        }
        if let Some(condition) = &self.blocked {
            let read = self.readings.iter().map(|reading| format!("; {} is {}", reading.name, reading.value));
            return format!("`{condition}` is false{}", read.collect::<String>());
        }
        let (arithmetic, percent) =
            (self.arithmetic(self.weight), number((self.chance * 1e4).round() / 100.0));
        match (status, best) {
            (Status::Chosen, None) => format!("drawn at {percent}%: {arithmetic}"),
            (Status::Chosen, Some(_)) => format!("the best, with {arithmetic}"),
            (_, None) => format!("not drawn, at {percent}%: {arithmetic}"),
            (_, Some(best)) if best.weight == self.weight => {
                format!("level with `{}`, which comes first, at {arithmetic}", best.name)
            }
            (_, Some(best)) => {
                let held = best.factors.last().filter(|factor| factor.name == INERTIA && factor.value > 1.0);
                let held =
                    held.map(|factor| format!(" with inertia {}", number(factor.value))).unwrap_or_default();
                format!("`{}` had weight {}{held}, and this had {arithmetic}", best.name, number(best.weight))
            }
        }
    }

    fn untempered(&self) -> f64 {
        self.factors.iter().map(|factor| factor.value).product::<f64>() + self.boost
    }

    /// Such as "weight 3 from base 6 (72%) × fresh 0.5 (28%)".
    fn arithmetic(&self, weight: f64) -> String {
        let number = Value::Number;
        let part = |Factor { name, value, share, input, .. }: &Factor| {
            let input = input.as_ref().map(|it| format!(", as {} is {}", it.expression, number(it.value)));
            format!("{name} {} ({:.0}%{})", number(*value), share * 100.0, input.unwrap_or_default())
        };
        let telling = self.factors.iter().filter(|factor| factor.share > 0.0 || factor.input.is_some());
        let parts: Vec<_> = telling.map(part).collect();
        let mut text = format!("weight {}", number(weight));
        if !parts.is_empty() {
            text += &format!(" from {}", parts.join(" × "));
        }
        if self.boost > 0.0 {
            text += &format!(", with a boost of {}", number(self.boost));
        }
        if self.untempered() < weight {
            text += ", raised to the floor";
        } else if self.untempered() > weight {
            text += ", cut off as too poor";
        }
        text
    }
}
