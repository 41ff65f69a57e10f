//! Between byte offsets in a [`Source`] and the lines and columns of the client's own text.

use std::ops::Range;

use cunning_core::{Excerpt, Source};
use lsp_types::{Position, PositionEncodingKind};

const BYTE_ORDER_MARK: char = '\u{feff}';
/// The letters between two offsets whose positions are kept, so that a file of one long line is quick too.
const STRIDE: usize = 256;

/// What a column counts.
#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// The one that the client likes best.
    pub fn choose(offered: &[PositionEncodingKind]) -> Encoding {
        let known = |kind| {
            [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].into_iter().find(|it| it.kind() == kind)
        };
        offered.iter().cloned().find_map(known).unwrap_or(Encoding::Utf16)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
            Encoding::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn after(self, Position { line, character }: Position, letter: char) -> Position {
        let width = match self {
            _ if letter == '\n' => return Position::new(line + 1, 0),
            Encoding::Utf8 => letter.len_utf8(),
            Encoding::Utf16 => letter.len_utf16(),
            Encoding::Utf32 => 1,
        };
        Position::new(line, character + width as u32)
    }
}

/// A source has the client's lines, whatever ends them. Only a byte-order mark, which it drops, moves a column.
#[derive(Clone)]
pub struct Text {
    pub source: Source,
    encoding: Encoding,
    /// Some offsets with their positions, from the first.
    known: Vec<(usize, Position)>,
}

impl Text {
    pub fn new(name: &str, text: &str, encoding: Encoding) -> Text {
        let marks = text.chars().take_while(|&letter| letter == BYTE_ORDER_MARK);
        let start = marks.fold(Position::default(), |at, mark| encoding.after(at, mark));
        Text::starting_at(start, Source::new(name, text), encoding)
    }

    /// A file that is not open. An editor drops its mark too, when it opens it.
    pub fn on_disk(source: Source, encoding: Encoding) -> Text {
        Text::starting_at(Position::default(), source, encoding)
    }

    fn starting_at(start: Position, source: Source, encoding: Encoding) -> Text {
        let mut text = Text { source, encoding, known: Vec::new() };
        text.known = text.walk((0, start)).step_by(STRIDE).collect();
        text
    }

    /// Each offset from a known one to the end, with its position.
    fn walk(&self, from: (usize, Position)) -> impl Iterator<Item = (usize, Position)> {
        let letters = self.source.text()[from.0..].chars().scan(from, |at, letter| {
            *at = (at.0 + letter.len_utf8(), self.encoding.after(at.1, letter));
            Some(*at)
        });
        [from].into_iter().chain(letters)
    }

    /// A position past the end of its line is that end, and one inside a letter is its start.
    pub fn offset(&self, position: Position) -> usize {
        let from = self.known[self.known.partition_point(|it| it.1 <= position).saturating_sub(1)];
        self.walk(from).take_while(|it| it.1 <= position).last().map_or(0, |it| it.0)
    }

    pub fn position(&self, offset: usize) -> Position {
        let from = self.known[self.known.partition_point(|it| it.0 <= offset) - 1];
        self.walk(from).take_while(|it| it.0 <= offset).last().unwrap_or(from).1
    }

    pub fn range(&self, span: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(span.start), self.position(span.end))
    }

    /// An excerpt counts characters, from 1.
    pub fn range_of(&self, Excerpt { line, column, length, .. }: &Excerpt) -> lsp_types::Range {
        let start = self.offset(Position::new(line.saturating_sub(1), 0));
        let rest = &self.source.text()[start..];
        let at =
            |letters: u32| start + rest.char_indices().nth(letters as usize).map_or(rest.len(), |it| it.0);
        self.range(&(at(column.saturating_sub(1))..at(column.saturating_sub(1) + length)))
    }
}
