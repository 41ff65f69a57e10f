//! Readers that never fail. The engines' parsers stop at a mistake, and text that is being typed is full of those.

pub mod csv;
pub mod decoded;
pub mod expression;
pub mod terms;
pub mod toml;
pub mod xml;

use std::ops::Range;

/// Where a slice of a text is in it.
pub fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The length of the run of such letters at the start of a text.
pub fn run(text: &str, fits: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(fits).len()
}

/// The length of what ends with this mark, or of the whole text if nothing does.
pub fn through(text: &str, mark: &str) -> usize {
    text.find(mark).map_or(text.len(), |at| at + mark.len())
}

/// The inside of the string that starts a text, and the length of it all. One that is not closed ends with its line.
pub fn quoted(text: &str, has_escapes: bool) -> (&str, usize) {
    let (quote, mut is_escaped) = (char::from(text.as_bytes()[0]), false);
    for (at, letter) in text.char_indices().skip(1) {
        if letter == '\n' || letter == quote && !is_escaped {
            return (&text[1..at], at + usize::from(letter == quote));
        }
        is_escaped = has_escapes && letter == '\\' && !is_escaped;
    }
    (&text[1..], text.len())
}
