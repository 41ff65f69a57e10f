//! Numbers as spreadsheets write them in any country.

const MARKS: [char; 2] = ['.', ','];
/// Besides the other mark, these may part the thousands.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

pub enum Unreadable {
    NotANumber,
    /// Such as `1,234`, where nothing tells a decimal mark from a mark for thousands.
    Ambiguous,
}

/// Which decimal marks a sheet uses. `1,234` can only be read by the company that it keeps.
pub struct Notation {
    separator: u8,
    /// For each of [`MARKS`], whether a cell uses it for decimals beyond doubt.
    is_seen: [bool; 2],
}

impl Notation {
    pub fn of<'a>(separator: u8, cells: impl Iterator<Item = &'a str>) -> Notation {
        let mut is_seen = [false; 2];
        for cell in cells.map(|cell| bare(cell).0) {
            if let [Some(_), None] | [None, Some(_)] = MARKS.map(|mark| with_mark(&cell, mark)) {
                let at = usize::from(with_mark(&cell, '.').is_none());
                is_seen[at] |= cell.contains(MARKS[at]);
            }
        }
        Notation { separator, is_seen }
    }

    pub fn read(&self, cell: &str) -> Result<f64, Unreadable> {
        let is_one_of = |words: [&str; 2]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
        if is_one_of(["true", "yes"]) || is_one_of(["false", "no"]) {
            return Ok(is_one_of(["true", "yes"]).into());
        }
        let (cell, divisor) = bare(cell);
        let number = match MARKS.map(|mark| with_mark(&cell, mark)) {
            [Some(by_point), Some(by_comma)] if by_point != by_comma => {
                let has_point = cell.contains('.');
                match (self.is_seen, self.separator) {
                    // A cell with a comma was put in quotes by a program, which would not mix two notations.
                    ([true, false], b',') => by_point,
                    ([true, false], _) | ([false, false], b',' | b'\t' | b'|') if has_point => by_point,
                    ([false, true], _) | ([false, false], b';') if !has_point => by_comma,
                    _ => return Err(Unreadable::Ambiguous),
                }
            }
            [by_point, by_comma] => by_point.or(by_comma).ok_or(Unreadable::NotANumber)?,
        };
        Ok(number / divisor)
    }
}

/// Without any percent sign, and what that divides it by.
fn bare(cell: &str) -> (String, f64) {
    let (cell, divisor) = cell.strip_suffix('%').map_or((cell, 1.0), |share| (share.trim_end(), 100.0));
    (cell.replace('−', "-"), divisor)
}

/// Its value if `mark` is the decimal mark.
fn with_mark(cell: &str, mark: char) -> Option<f64> {
    let (whole, fraction) = cell.split_once(mark).unwrap_or((cell, ""));
    let parts_thousands = |letter: char| MARKS.contains(&letter) || SPACERS.contains(&letter);
    if let Some((first, rest)) = whole.trim_start_matches(['-', '+']).split_once(parts_thousands) {
        let is_group = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        if !(1..=3).contains(&first.len())
            || first.starts_with('0')
            || !rest.split(parts_thousands).all(is_group)
        {
            return None;
        }
    }
    let whole = whole.replace(parts_thousands, "");
    if cell.contains(mark) { format!("{whole}.{fraction}") } else { whole }.parse().ok()
}
