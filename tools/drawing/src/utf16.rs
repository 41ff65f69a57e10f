//! Turns offsets in bytes into the UTF-16 units that a browser counts.

use std::ops::Range;

/// The end of each letter that is not ASCII, with how many more bytes than units there are up to there.
pub struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    pub fn new(text: &str) -> Offsets {
        let wide = text.char_indices().filter(|(_, letter)| !letter.is_ascii());
        let ends = wide.scan(0, |surplus, (at, letter)| {
            *surplus += letter.len_utf8() - letter.len_utf16();
            Some((at + letter.len_utf8(), *surplus))
        });
        Offsets(ends.collect())
    }

    pub fn of(&self, at: usize) -> usize {
        at - self.0[..self.0.partition_point(|letter| letter.0 <= at)].last().map_or(0, |letter| letter.1)
    }

    pub fn span(&self, range: &Range<usize>) -> [usize; 2] {
        [self.of(range.start), self.of(range.end)]
    }
}
