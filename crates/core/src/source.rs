use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Excerpt, Problem};

/// A named text that a person wrote: a brain, a rules file, a map. Cheap to clone.
///
/// A byte-order mark is dropped and CRLF becomes LF, so that no reader has to think about either.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
    /// For each block of the text, the line that it starts in.
    lines: Arc<[u32]>,
}

const BLOCK: usize = 64;
const NOT_UTF8: &str = "this is not UTF-8 text";
const SAVE_AS_UTF8: &str = "save the file as UTF-8";
pub(crate) const LONGEST_NAME: usize = 4096;

fn line_breaks(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte == b'\n')).sum()
}

/// Advice on a character that comes with text from a web page or a word processor, and looks like another or like none.
fn look_alike_help(letter: char) -> Option<String> {
    let (what, remedy) = match letter {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            ("an invisible character", "delete it")
        }
        '‘' | '’' | '“' | '”' | '„' => ("a curly quote", "type a straight one"),
        '–' | '—' | '−' => ("a dash", "type a plain `-`"),
        _ if letter.is_whitespace() && !letter.is_ascii() => ("a no-break or wide space", "type a plain one"),
        _ => return None,
    };
    Some(format!("this is {what} (U+{:04X}); {remedy}", u32::from(letter)))
}

impl Source {
    /// The size of the largest file that [`Source::read`] accepts.
    pub const MAX_BYTES: u64 = 8 << 20;

    /// A source called `name` in errors and explanations.
    pub fn new(name: &str, text: &str) -> Source {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let after = text.as_bytes().chunks(BLOCK).scan(1, |line, block| {
            *line += line_breaks(block);
            Some(*line)
        });
        Source { name: name.into(), lines: [1].into_iter().chain(after).collect(), text: text.into() }
    }

    /// Reads a UTF-8 file. The source is named after the path as given. In a `.map`, where old editors wrote titles in
    /// Latin-1, a byte that is not UTF-8 is replaced.
    pub fn read(path: impl AsRef<Path>) -> Result<Source, Problem> {
        let name = path.as_ref().display().to_string();
        let bytes = read_at_most(path.as_ref(), Self::MAX_BYTES)?;
        match str::from_utf8(&bytes) {
            // UTF-16 without a byte-order mark is valid UTF-8, with a zero beside each plain letter.
            Ok(_) if bytes.iter().take(2).any(|&byte| byte == 0) => {
                Err(Problem::new(NOT_UTF8).in_file(&name).with_help(SAVE_AS_UTF8))
            }
            Ok(text) => Ok(Source::new(&name, text)),
            Err(_) if name.to_lowercase().ends_with(".map") && !bytes.contains(&0) => {
                Ok(Source::new(&name, &String::from_utf8_lossy(&bytes)))
            }
            Err(error) => {
                let readable = Source::new(&name, &String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
                let end = readable.text.len();
                Err(readable.error(end..end, NOT_UTF8).with_help(SAVE_AS_UTF8))
            }
        }
    }

    /// The name shown in errors and explanations.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, which all byte offsets refer to.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text, if it is small enough to parse as TOML, which takes a hundred times its size in memory.
    #[doc(hidden)]
    pub fn toml_text(&self) -> Result<&str, Problem> {
        let refusal =
            || Problem::new("the file is larger than the limit of 1 MiB for TOML").in_file(self.name());
        Some(self.text()).filter(|text| text.len() <= 1 << 20).ok_or_else(refusal)
    }

    /// The same text under another name.
    pub fn renamed(&self, name: &str) -> Source {
        Source { name: name.into(), ..self.clone() }
    }

    /// The line that holds a byte offset.
    pub fn place(&self, offset: usize) -> Place {
        let offset = offset.min(self.text.len());
        let in_block = line_breaks(&self.text.as_bytes()[offset - offset % BLOCK..offset]);
        Place { file: self.name.clone(), line: self.lines[offset / BLOCK] + in_block }
    }

    /// Gives a problem that has no place yet this range of bytes.
    pub fn at(&self, span: Range<usize>, problem: Problem) -> Problem {
        let placed = self.error(span, problem.message);
        Problem { help: problem.help.or(placed.help), severity: problem.severity, ..placed }
    }

    /// An error about a range of bytes. The excerpt is the range's first line.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Problem {
        let start = self.text.floor_char_boundary(span.start);
        let line = self.place(start).line;
        let line_start = self.text[..start].rfind('\n').map_or(0, |end| end + 1);
        let text = self.text[line_start..].lines().next().unwrap_or_default();
        let end = self.text.floor_char_boundary(span.end).clamp(start, line_start + text.len());
        let excerpt = Excerpt {
            line,
            column: self.text[line_start..start].chars().count() as u32 + 1,
            length: self.text[start..end].chars().count() as u32,
            text: text[..text.floor_char_boundary(Excerpt::LONGEST)].to_owned(),
        };
        let help = self.text[start..].chars().next().and_then(look_alike_help);
        Problem { excerpt: Some(Box::new(excerpt)), help, ..Problem::new(message).in_file(self.name()) }
    }

    /// Reads a map with one row of cells a line, and returns the place of its first row. Blank lines, spaces round a row and
    /// lines that start with `;` are skipped. `cell` gets each x, y and letter; `legend` is the help for what it refuses.
    #[cfg(feature = "games")]
    pub fn grid(
        &self,
        legend: &str,
        mut cell: impl FnMut(i32, i32, char) -> Result<(), String>,
    ) -> Result<Range<usize>, Problem> {
        let rows = self.text().lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with(';'));
        let start_of = |row: &str| row.as_ptr().addr() - self.text().as_ptr().addr();
        let first =
            rows.clone().next().ok_or_else(|| self.error(0..0, "the map has no rows").with_help(legend))?;
        let width = first.chars().count();
        for (row, y) in rows.zip(0..) {
            let start = start_of(row);
            for ((at, letter), x) in row.char_indices().zip(0..) {
                cell(x, y, letter).map_err(|message| {
                    self.error(start + at..start + at + letter.len_utf8(), message).with_help(legend)
                })?;
            }
            if row.chars().count() != width {
                let surplus = row.char_indices().nth(width).map_or(row.len(), |letter| letter.0);
                let message =
                    format!("this row has {} cells, but the first has {width}", row.chars().count());
                return Err(self.error(start + surplus..start + row.len(), message));
            }
        }
        Ok(start_of(first)..start_of(first) + first.len())
    }
}

/// A path from a file that may have been written on Windows, as every system can open it.
#[doc(hidden)]
pub fn portable_path(path: &str) -> String {
    path.replace('\\', "/")
}

/// Reads a whole file, unless it is larger than `limit` bytes.
#[doc(hidden)]
pub fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    let read = || -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let message = match read() {
        Ok(bytes) if bytes.len() as u64 <= limit => return Ok(bytes),
        Ok(_) => format!("the file is larger than the limit of {} MiB", limit >> 20),
        Err(error) => format!("cannot read the file: {error}"),
    };
    Err(Problem::new(message).in_file(&path.display().to_string()))
}

impl Serialize for Source {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.name(), self.text()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Source, D::Error> {
        let (name, text) = <(String, String)>::deserialize(deserializer)?;
        if name.len() > LONGEST_NAME || text.len() as u64 > Source::MAX_BYTES {
            return Err(serde::de::Error::custom("a file or its name is longer than the limit"));
        }
        Ok(Source::new(&name, &text))
    }
}

/// A line of a source file. It prints as `enemy.scxml:41`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
pub struct Place {
    /// The source's name.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
