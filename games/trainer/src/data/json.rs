//! Reads JSON entry by entry, so that each mistake has a place.

use std::ops::Range;

use cunning_core::{Problem, Source};
use serde::Deserialize;

/// Reads `part`, which is a slice of the source's text.
pub fn parse<'a, T: Deserialize<'a>>(source: &Source, part: &'a str) -> Result<T, Problem> {
    serde_json::from_str(part).map_err(|error| {
        let line: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let within =
            if error.is_eof() { part.trim_end().len() } else { line + error.column().saturating_sub(1) };
        let at = span(source, part).start + within;
        source.error(at..at + 1, describe(&error))
    })
}

pub fn is_a_list(source: &Source) -> bool {
    source.text().trim_start().starts_with('[')
}

pub fn describe(error: &serde_json::Error) -> String {
    match error.is_eof() {
        true => "the JSON stops before its end, as if it was cut off".to_owned(),
        false => {
            error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
        }
    }
}

/// Where a slice of the source's text is.
pub fn span(source: &Source, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - source.text().as_ptr().addr();
    start..start + part.len()
}

/// Places a problem in an entry, at the last name between its backticks that the entry spells.
pub fn place(source: &Source, entry: &str, problem: Problem) -> Problem {
    let spelt = |name: &str| entry.find(&format!("\"{name}\"")).map(|at| &entry[at..at + name.len() + 2]);
    let names: Vec<&str> = problem.message.split('`').skip(1).step_by(2).collect();
    source.at(span(source, names.into_iter().rev().find_map(spelt).unwrap_or(entry)), problem)
}
