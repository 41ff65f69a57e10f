//! The server's log, which no stream of connections can make endless.

use std::cell::Cell;

/// In one match.
const MOST_LINES: u32 = 300;

pub struct Log<'a> {
    write: &'a dyn Fn(&str),
    written: Cell<u32>,
}

impl Log<'_> {
    pub fn new(write: &dyn Fn(&str)) -> Log<'_> {
        Log { write, written: Cell::new(0) }
    }

    pub fn note(&self, line: &str) {
        match self.written.replace(self.written.get().saturating_add(1)) {
            ..MOST_LINES => (self.write)(line),
            MOST_LINES => (self.write)(&format!("no more than {MOST_LINES} lines are logged in a match")),
            _ => {}
        }
    }
}
