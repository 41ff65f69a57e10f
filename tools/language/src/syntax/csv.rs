//! The cells of a sheet of cases, each with its place.

use std::ops::Range;

use super::decoded::Decoded;
use super::span_in;

pub const SOLUTION: &str = "solution";
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The headings are looked for in so many lines.
const MOST_TITLE_ROWS: usize = 100;

pub struct Cell {
    /// Without its quotes.
    pub value: Decoded,
    pub is_bare: bool,
}

pub struct Row {
    pub span: Range<usize>,
    pub cells: Vec<Cell>,
}

/// The headings, and then the rows below them. With no heading `solution` yet, the first line has the headings.
pub fn rows(text: &str) -> impl Iterator<Item = Row> {
    let is_key = |cell: &str| cell.trim().trim_matches('"').trim().eq_ignore_ascii_case(SOLUTION);
    let heading = text.lines().take(MOST_TITLE_ROWS).find_map(|line| {
        Some((span_in(text, line).start, SEPARATORS.into_iter().find(|&it| line.split(it).any(is_key))?))
    });
    let (mut at, separator) = heading.unwrap_or((0, ','));
    std::iter::from_fn(move || {
        let (start, mut cells) = (at, Vec::new());
        while at <= text.len() && (cells.is_empty() || text[..at].ends_with(separator)) {
            let (cell, end) = cell(text, at, separator);
            cells.push(cell);
            at = end + 1;
        }
        (!cells.is_empty()).then(|| Row { span: start..at - 1, cells })
    })
}

/// The cell that starts at an offset, and where the separator or the line break after it is.
fn cell(text: &str, start: usize, separator: char) -> (Cell, usize) {
    let end_from = |at: usize| text[at..].find([separator, '\n']).map_or(text.len(), |length| at + length);
    if !text[start..].starts_with('"') {
        return (
            Cell { value: Decoded::plain(text, start..end_from(start)), is_bare: true },
            end_from(start),
        );
    }
    let mut at = start + 1;
    let close = loop {
        match text[at..].find('"') {
            Some(length) if text[at + length + 1..].starts_with('"') => at += length + 2,
            Some(length) => break at + length,
            None => break end_from(at),
        }
    };
    (Cell { value: Decoded::csv(text, start + 1..close), is_bare: false }, end_from(close))
}
