//! The account of a draw. It is worked out from a copy of the random stream, so it changes nothing.

use cunning_core::{Candidate, Decision, ExactValue, Miss, Place, Reading, ReadingKind, Status};
use cunning_expr::{Host, Value};
use serde::Serialize;

use crate::draw::{Entrant, Hat};
use crate::model::{Formula, Terms};
use crate::scope::Weighing;

/// One draw, with every ticket's chance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct Draw {
    /// The lottery's name.
    pub lottery: String,
    /// What it decides.
    pub question: String,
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
    /// Empty if it was blocked.
    pub factors: Vec<Factor>,
    /// Added by tickets that were dealt before.
    pub boost: f64,
    /// The ability or the part of `when` that ruled it out.
    pub blocked: Option<String>,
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
}

#[derive(Default)]
pub(crate) struct DrawLog(Vec<Odds>);

impl DrawLog {
    pub fn weigh<'a, 'c, H: Host>(
        &mut self,
        hat: &Hat<'a, 'c, H>,
        entrant: &Entrant<'a, H::Context<'c>>,
        mut frame: Weighing<'_>,
    ) {
        let (vocabulary, offer) = (&hat.weights.vocabulary, entrant.offer);
        let (mut blocked, mut readings, mut factors) = (None, Vec::new(), Vec::new());
        let mut miss = None;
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
            for (name, formula) in &offer.factors {
                let readings = match formula {
                    Formula::Number(_) => Vec::new(),
                    Formula::Expression(expression) => {
                        expression.explain(&mut frame.clone(), vocabulary, entrant.context).readings
                    }
                };
                factors.push(Factor {
                    name: name.clone(),
                    value: hat.number(formula, entrant, &mut frame),
                    share: 0.0,
                    readings,
                });
            }
            share_out(&mut factors);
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
            readings,
            miss,
        });
    }

    pub fn close(mut self, terms: &Terms, weights: &[Option<f64>], winner: Option<usize>) -> Draw {
        let total: f64 = weights.iter().flatten().sum();
        for (place, (odds, weight)) in self.0.iter_mut().zip(weights).enumerate() {
            odds.weight = weight.unwrap_or(0.0);
            odds.chance = if total > 0.0 { odds.weight / total } else { f64::from(winner == Some(place)) };
        }
        Draw { lottery: terms.name.clone(), question: terms.question.clone(), tickets: self.0, winner }
    }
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
    /// The same, in the form that every engine reports. An option's score is its chance.
    pub fn decision(&self) -> Decision {
        let options =
            self.tickets.iter().enumerate().map(|(place, odds)| odds.candidate(self.winner == Some(place)));
        Decision::new(&self.question, options.collect())
    }
}

impl Odds {
    fn candidate(&self, has_won: bool) -> Candidate {
        let mut candidate = match &self.blocked {
            Some(condition) => {
                let read: String = self
                    .readings
                    .iter()
                    .map(|reading| format!("; {} is {}", reading.name, reading.value))
                    .collect();
                Candidate::new(&self.name, Status::Blocked, format!("`{condition}` is false{read}"))
            }
            None if has_won => {
                Candidate::new(&self.name, Status::Chosen, format!("drawn at {}", self.arithmetic()))
            }
            None => {
                Candidate::new(&self.name, Status::Outscored, format!("not drawn, at {}", self.arithmetic()))
            }
        };
        (candidate.id, candidate.source) = (self.id.clone(), Some(self.source.clone()));
        candidate.score = self.blocked.is_none().then_some(self.chance);
        (candidate.condition, candidate.miss) = (self.blocked.clone(), self.miss);
        for reading in self.readings.iter().chain(self.factors.iter().flat_map(|factor| &factor.readings)) {
            if !candidate.readings.contains(reading) {
                candidate.readings.push(reading.clone());
            }
        }
        candidate
    }

    /// Such as "75%: weight 3 from base 6 (72%) × fresh 0.5 (28%)".
    fn arithmetic(&self) -> String {
        let number = Value::Number;
        let pushing = self.factors.iter().filter(|factor| factor.share > 0.0);
        let parts: Vec<_> = pushing
            .map(|factor| format!("{} {} ({:.0}%)", factor.name, number(factor.value), factor.share * 100.0))
            .collect();
        let mut text =
            format!("{}%: weight {}", number((self.chance * 1e4).round() / 100.0), number(self.weight));
        if !parts.is_empty() {
            text += &format!(" from {}", parts.join(" × "));
        }
        if self.boost > 0.0 {
            text += &format!(", with a boost of {}", number(self.boost));
        }
        let untempered = self.factors.iter().map(|factor| factor.value).product::<f64>() + self.boost;
        if untempered < self.weight {
            text += ", raised to the floor";
        } else if untempered > self.weight {
            text += ", cut off as too poor";
        }
        text
    }
}
