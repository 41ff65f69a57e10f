//! A value as it reads, with the way back to where it is written.

use std::ops::Range;

use super::span_in;

/// The value of an attribute or a string, with `&lt;` or `\"` read.
pub struct Decoded {
    pub text: String,
    /// Where it is written.
    pub span: Range<usize>,
    /// The end of each escape, in `text` and in the file.
    shifts: Vec<(usize, usize)>,
}

/// Reads the escape at the start of a text, as its length and its letter.
type Escape = fn(&str) -> Option<(usize, char)>;

impl Decoded {
    pub fn plain(file: &str, span: Range<usize>) -> Decoded {
        Decoded { text: file[span.clone()].to_owned(), span, shifts: Vec::new() }
    }

    pub fn xml(file: &str, span: Range<usize>) -> Decoded {
        Decoded::new(file, span, '&', cunning_core::xml::reference)
    }

    pub fn toml(file: &str, span: Range<usize>) -> Decoded {
        Decoded::new(file, span, '\\', |text| {
            let code = |end| Some((end, char::from_u32(u32::from_str_radix(text.get(2..end)?, 16).ok()?)?));
            match text[1..].chars().next()? {
                'u' => code(6),
                'U' => code(10),
                letter @ ('"' | '\\') => Some((2, letter)),
                letter => Some((1 + letter.len_utf8(), ' ')),
            }
        })
    }

    pub fn csv(file: &str, span: Range<usize>) -> Decoded {
        Decoded::new(file, span, '"', |text| text.starts_with("\"\"").then_some((2, '"')))
    }

    fn new(file: &str, span: Range<usize>, mark: char, escape: Escape) -> Decoded {
        let (mut text, mut shifts, mut rest) = (String::new(), Vec::new(), &file[span.clone()]);
        while let Some(at) = rest.find(mark) {
            let (length, letter) = escape(&rest[at..]).unwrap_or((1, mark));
            text += &rest[..at];
            text.push(letter);
            rest = &rest[at + length..];
            shifts.push((text.len(), span.end - rest.len()));
        }
        Decoded { text: text + rest, span, shifts }
    }

    /// Where a slice of `text` is in the file.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let place = |offset: usize| {
            let last = self.shifts[..self.shifts.partition_point(|shift| shift.0 <= offset)].last();
            last.map_or(self.span.start + offset, |shift| shift.1 + offset - shift.0)
        };
        let Range { start, end } = span_in(&self.text, part);
        place(start)..place(end)
    }

    /// The slice of `text` that is written before an offset of the file.
    pub fn before(&self, at: usize) -> &str {
        let last = self.shifts[..self.shifts.partition_point(|shift| shift.1 <= at)].last();
        let length = last.map_or(at.saturating_sub(self.span.start), |shift| shift.0 + at - shift.1);
        &self.text[..self.text.floor_char_boundary(length)]
    }

    pub fn trimmed(&self) -> &str {
        self.text.trim()
    }
}
