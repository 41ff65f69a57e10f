//! Tells a program's answers from its log, and checks them.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::number::Number;

const MOST_MEASURES: usize = 256;
const LONGEST_ERROR: usize = 2000;
/// Far larger numbers overflow when the statistics square them.
const LARGEST_NUMBER: f64 = 1e100;

/// How a program says that a match ended.
pub struct Answer {
    /// A seat's index, or `None` for a draw.
    pub winner: Option<usize>,
    /// One for each seat.
    pub scores: Vec<Number>,
    /// Of game time.
    pub seconds: Option<f64>,
    /// The game's own figures.
    pub measures: BTreeMap<String, f64>,
    /// The seat that forfeits.
    pub failed: Option<usize>,
    /// Why it does.
    pub error: Option<String>,
}

/// Python writes `NaN` and `Infinity`, which are not JSON. Such a line is a wrong answer, and not one to wait past.
pub fn is_answer(line: &str) -> bool {
    let object =
        || serde_json::from_str::<Map<String, Value>>(&line.replace("NaN", "0").replace("Infinity", "0"));
    line.starts_with('{') && object().is_ok_and(|object| object.contains_key("scores"))
}

impl Answer {
    /// The error says what is wrong with it.
    pub(super) fn parse(line: &str, seats: usize) -> Result<Answer, String> {
        let object: Map<String, Value> =
            serde_json::from_str(line).map_err(|_| "it has a number that is not finite")?;
        let get = |key: &str| object.get(key).filter(|value| !value.is_null());
        let seat = |key: &str| {
            let index = |value: &Value| (0..seats).find(|&seat| value.as_f64() == Some(seat as f64));
            let wrong = || format!("`{key}` must be a seat's index, from 0 to {}, or null", seats - 1);
            get(key).map(|value| index(value).ok_or_else(wrong)).transpose()
        };
        let scores = get("scores").and_then(Value::as_array).filter(|scores| scores.len() == seats);
        let scores = scores.and_then(|scores| scores.iter().map(|score| number(score).map(Number)).collect());
        let seconds = get("seconds").map(|it| number(it).filter(|seconds| *seconds >= 0.0));
        let error = get("error").map(|error| error.as_str().ok_or("`error` must be a string")).transpose()?;
        Ok(Answer {
            scores: scores
                .ok_or_else(|| format!("`scores` must be a list of {seats} numbers, one for each seat"))?,
            winner: seat("winner")?,
            seconds: seconds.map(|it| it.ok_or("`seconds` must be a number, 0 or more")).transpose()?,
            measures: get("measures").map(measures).transpose()?.unwrap_or_default(),
            failed: seat("failed")?,
            error: error.filter(|it| !it.is_empty()).map(|it| super::log::printable(it, LONGEST_ERROR)),
        })
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| number.abs() <= LARGEST_NUMBER)
}

fn measures(value: &Value) -> Result<BTreeMap<String, f64>, String> {
    let all = value.as_object().filter(|all| all.len() <= MOST_MEASURES);
    let all =
        all.ok_or_else(|| format!("`measures` must be an object of at most {MOST_MEASURES} numbers"))?;
    let measure = |(name, value): (&String, &Value)| {
        Ok((name.clone(), number(value).ok_or_else(|| format!("the measure `{name}` must be a number"))?))
    };
    all.iter().filter(|measure| !measure.1.is_null()).map(measure).collect()
}
