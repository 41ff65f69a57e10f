//! Reads what a program writes, in bounded memory however much that is.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::sync::Mutex;

use crate::lock::lock;

pub const LONGEST_LINE: usize = 1 << 20;
const LINES_KEPT: usize = 20;
const LONGEST_KEPT_LINE: usize = 300;

/// The last lines of a program's output that were not answers.
#[derive(Default)]
pub struct Log(Mutex<VecDeque<String>>);

impl Log {
    pub fn add(&self, line: &str) {
        if line.trim().is_empty() {
            return;
        }
        let mut lines = lock(&self.0);
        if lines.len() == LINES_KEPT {
            lines.pop_front();
        }
        lines.push_back(printable(line, LONGEST_KEPT_LINE));
    }

    /// A sentence to end a message with.
    pub fn ending(&self) -> String {
        let lines = lock(&self.0);
        let quoted: String = lines.iter().map(|line| format!("\n  | {line}")).collect();
        if lines.is_empty() { "Its log is empty.".to_owned() } else { format!("Its log ends:{quoted}") }
    }
}

/// The start of a text, without the control characters that a terminal would obey.
pub fn printable(text: &str, most: usize) -> String {
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let start: String = letters.by_ref().take(most).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

/// Each line until the stream ends, and whether it was cut at [`LONGEST_LINE`].
pub fn lines(stream: impl Read) -> impl Iterator<Item = (String, bool)> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        stream
            .by_ref()
            .take(LONGEST_LINE as u64 + 1)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&it| it > 0)?;
        let is_cut = line.len() > LONGEST_LINE && !line.ends_with(b"\n");
        if is_cut {
            stream.skip_until(b'\n').ok()?;
        }
        Some((String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim_end().to_owned(), is_cut))
    })
}
