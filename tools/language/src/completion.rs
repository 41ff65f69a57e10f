//! What may be typed at the cursor.

use crate::Analysis;
use crate::completer::{Completer, Completion};

/// All that fits at the cursor. The editor narrows it by what has been typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// An option replaces the text from here to the cursor, which are on one line.
    pub from: usize,
    /// The file's own names and the host's come before the built-in ones. There is at least one.
    pub options: Vec<Completion>,
}

impl Analysis {
    /// What may be typed at an offset, if anything is known to fit.
    pub fn complete(&self, at: usize) -> Option<Completions> {
        let file = self.file();
        let (language, source) = (file.language?, &file.source);
        let at = source.text().floor_char_boundary(at);
        let mut completer = Completer::new(self, language, at);
        let from = language.complete(&mut completer)?;
        let is_on_one_line = source.text().get(from..at).is_some_and(|typed| !typed.contains('\n'));
        Some(Completions { from, options: completer.options })
            .filter(|it| is_on_one_line && !it.options.is_empty())
    }
}
