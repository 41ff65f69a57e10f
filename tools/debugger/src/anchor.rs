//! Finds a line again after its file has been edited, by its words and its neighbours.

use std::cmp::Reverse;

use cunning_core::Source;
use serde::{Deserialize, Serialize};

/// Lines kept on each side.
const CONTEXT: usize = 3;
/// Characters kept of each line.
const LONGEST: usize = 200;
/// How alike an edited line must be to what it was, from 0 to 1, if only one side of it is unchanged.
const LEAST_LIKENESS: f64 = 0.6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineAnchor {
    line: u32,
    text: String,
    /// Whether no other line had that text.
    is_unique: bool,
    /// The nearest first.
    before: Vec<String>,
    after: Vec<String>,
}

/// Those that are not blank, without their indentation, each with its number.
fn lines(source: &Source) -> Vec<(u32, &str)> {
    let lines = source.text().lines().map(str::trim).map(|line| &line[..line.floor_char_boundary(LONGEST)]);
    (1..).zip(lines).filter(|line| !line.1.is_empty()).collect()
}

impl LineAnchor {
    pub fn at(source: &Source, line: u32) -> Option<LineAnchor> {
        let lines = lines(source);
        let index = lines.iter().position(|found| found.0 == line)?;
        let (text, own) = (lines[index].1, |line: &(u32, &str)| line.1.to_owned());
        Some(LineAnchor {
            line,
            text: text.to_owned(),
            is_unique: lines.iter().filter(|other| other.1 == text).count() == 1,
            before: lines[..index].iter().rev().take(CONTEXT).map(own).collect(),
            after: lines[index + 1..].iter().take(CONTEXT).map(own).collect(),
        })
    }

    /// The line's number in this version of its file, or `None` if it has been deleted.
    pub fn find(&self, source: &Source) -> Option<u32> {
        let lines = lines(source);
        let score = |(index, &(line, text)): (usize, &(u32, &str))| {
            let is_equal = |pair: &(&String, &(u32, &str))| pair.0 == pair.1.1;
            let before = self.before.iter().zip(lines[..index].iter().rev()).take_while(is_equal).count();
            let after = self.after.iter().zip(&lines[index + 1..]).take_while(is_equal).count();
            let is_same = text == self.text;
            let is_neighbour = || self.before.iter().chain(&self.after).any(|other| other == text);
            let is_alike = || strsim::normalized_levenshtein(text, &self.text) >= LEAST_LIKENESS;
            let fits = match is_same {
                // Lines such as a closing tag stand beside many, so one of those does not tell twins apart.
                true => self.is_unique || before + after >= 2,
                false => before.min(after) > 0 || before.max(after) >= 2 && !is_neighbour() && is_alike(),
            };
            fits.then(|| {
                (before + after + CONTEXT * usize::from(is_same), Reverse(line.abs_diff(self.line)), line)
            })
        };
        lines.iter().enumerate().filter_map(score).max().map(|best| best.2)
    }
}
