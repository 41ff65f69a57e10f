//! Reads response curves and cooldowns.

use std::ops::Range;

use cunning_core::Problem;
use cunning_expr::Host;

use super::{Loader, MOST_ENTRIES, Node, TomlEntry, written_number};
use crate::curve::{Curve, Easing, Response};
use crate::model::{Cooldown, Terms};

/// Each with the keys that it takes beside `input` and `curve`.
const CURVES: [(&str, &[&str]); 4] = [
    ("linear", &["from", "to", "low", "high"]),
    ("power", &["from", "to", "low", "high", "exponent"]),
    ("logistic", &["from", "to", "low", "high", "midpoint", "steepness"]),
    ("points", &["points"]),
];
const USUAL_STEEPNESS: f64 = 10.0;
/// The difference of two inputs must be finite.
const LARGEST_INPUT: f64 = 1e300;

/// A table whose keys are the engine's own.
struct Keys<'n> {
    /// Of the table's own key.
    span: Range<usize>,
    entries: Vec<TomlEntry<'n>>,
}

impl<'n> Keys<'n> {
    fn get(&self, name: &str) -> Option<&'n Node<'n>> {
        self.entries.iter().find(|entry| entry.name == name).map(|entry| entry.value)
    }
}

impl<H: Host> Loader<'_, H> {
    pub(super) fn curve(&self, factor: &TomlEntry<'_>, terms: &Terms) -> Result<Curve, Problem> {
        let keys = self.keys(factor)?;
        let kind = match keys.get("curve") {
            Some(kind) => self.word(kind, &CURVES.map(|curve| curve.0))?,
            None if keys.get("points").is_some() => "points",
            None => "linear",
        };
        let own = CURVES.iter().filter(|curve| curve.0 == kind).flat_map(|curve| curve.1);
        let known: Vec<&str> = ["input", "curve"].iter().chain(own).copied().collect();
        self.refuse_others(&keys, &known, &format!("a {kind} curve"))?;
        let input =
            self.required(&keys, "input", "a curve needs an `input`, such as `input = \"health\"`")?;
        let response = match kind {
            "points" => Response::Points(self.points(self.required(
                &keys,
                "points",
                "this curve needs `points`",
            )?)?),
            _ => self.ramp(&keys, kind)?,
        };
        Ok(Curve {
            input: self.numeric(input, terms)?,
            text: self.string(input)?.trim().to_owned(),
            response,
        })
    }

    pub(super) fn cooldown(&self, entry: &TomlEntry<'_>, terms: &Terms) -> Result<Cooldown, Problem> {
        let keys = self.keys(entry)?;
        self.refuse_others(&keys, &["seconds", "from"], "a cooldown")?;
        let seconds = self.formula(self.required(&keys, "seconds", "a cooldown needs `seconds`")?, terms)?;
        let from = keys.get("from").map(|from| self.word(from, &["start", "end"])).transpose()?;
        Ok(Cooldown { seconds, is_from_the_end: from == Some("end") })
    }

    /// A string that must be one of these.
    pub(super) fn word(&self, node: &Node<'_>, known: &[&'static str]) -> Result<&'static str, Problem> {
        let given = self.string(node)?;
        known
            .iter()
            .copied()
            .find(|word| *word == given)
            .ok_or_else(|| self.expected(&format!("one of {}", listed(known)), node).suggesting(given, known))
    }

    fn ramp(&self, keys: &Keys<'_>, kind: &str) -> Result<Response, Problem> {
        let input = |name, usual| keys.get(name).map_or(Ok(usual), |node| self.input(node));
        let output = |name, usual| keys.get(name).map_or(Ok(usual), |node| self.number(node));
        let (from, to) = (input("from", 0.0)?, input("to", 1.0)?);
        if from == to {
            let span = keys.get("to").or(keys.get("from")).map_or(keys.span.clone(), Node::span);
            return Err(self.source.error(span, format!("`from` and `to` must differ, but both are {to}")));
        }
        let easing = match kind {
            "power" => {
                let exponent =
                    self.required(keys, "exponent", "a power curve needs an `exponent`, such as 2")?;
                Easing::Power { exponent: self.positive(exponent)? }
            }
            "logistic" => {
                let midpoint = (input("midpoint", from.midpoint(to))? - from) / (to - from);
                if let Some(node) = keys.get("midpoint").filter(|_| !(0.0..=1.0).contains(&midpoint)) {
                    return Err(self.expected(
                        &format!("a midpoint between `from` and `to`, which are {from} and {to}"),
                        node,
                    ));
                }
                let steepness =
                    keys.get("steepness").map_or(Ok(USUAL_STEEPNESS), |node| self.positive(node))?;
                Easing::Logistic { midpoint, steepness }
            }
            _ => Easing::Linear,
        };
        Ok(Response::Ramp { from, to, low: output("low", 0.0)?, high: output("high", 1.0)?, easing })
    }

    fn points(&self, node: &Node<'_>) -> Result<Vec<[f64; 2]>, Problem> {
        let (written, mut points) = (self.list(node)?, Vec::<[f64; 2]>::new());
        if !(2..=MOST_ENTRIES).contains(&written.len()) {
            return Err(self.expected(&format!("from 2 to {MOST_ENTRIES} points"), node));
        }
        for point in written {
            let Ok([input, factor]) = self.list(point) else {
                return Err(self.expected("a point, as `[input, factor]`", point));
            };
            let next = [self.input(input)?, self.number(factor)?];
            if let Some([last, _]) = points.last().filter(|last| last[0] >= next[0]) {
                let message = format!("the inputs of the points must rise, but {} follows {last}", next[0]);
                return Err(self.source.error(input.span(), message));
            }
            points.push(next);
        }
        Ok(points)
    }

    fn input(&self, node: &Node<'_>) -> Result<f64, Problem> {
        let number = written_number(node).filter(|number| number.abs() <= LARGEST_INPUT);
        number.ok_or_else(|| self.expected("a finite number", node))
    }

    fn positive(&self, node: &Node<'_>) -> Result<f64, Problem> {
        self.number(node)
            .ok()
            .filter(|&number| number > 0.0)
            .ok_or_else(|| self.expected("a number above 0", node))
    }

    fn keys<'n>(&self, entry: &TomlEntry<'n>) -> Result<Keys<'n>, Problem> {
        Ok(Keys { span: entry.span.clone(), entries: self.entries(entry.value)? })
    }

    fn required<'n>(&self, keys: &Keys<'n>, name: &str, lack: &str) -> Result<&'n Node<'n>, Problem> {
        keys.get(name).ok_or_else(|| self.source.error(keys.span.clone(), lack))
    }

    fn refuse_others(&self, keys: &Keys<'_>, known: &[&str], what: &str) -> Result<(), Problem> {
        keys.entries.iter().find(|entry| !known.contains(&entry.name)).map_or(Ok(()), |entry| {
            let message = format!("{what} has no `{}`; it takes {}", entry.name, listed(known));
            Err(self.source.error(entry.span.clone(), message).suggesting(entry.name, known))
        })
    }
}

fn listed(words: &[&str]) -> String {
    format!("`{}`", words.join("`, `"))
}
