//! A draw as it is shown: each ticket's chance, and the reasons for it.

use cunning_core::{Candidate, Decision, Miss, Place, Reading, Status};
use cunning_expr::Value;
use serde::Serialize;

use crate::Cooling;

/// The name of the factor that the current choice gains.
pub(crate) const INERTIA: &str = "inertia";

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
