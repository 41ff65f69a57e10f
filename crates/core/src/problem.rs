use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

/// Whether a [`Problem`] stops a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// The input cannot be used.
    Error,
    /// The input works, but probably not as its author meant.
    Warning,
}

/// The line that a [`Problem`] is on, and the part of it that is at fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
pub struct Excerpt {
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// In characters.
    pub length: u32,
    /// The line, or its first 4,096 bytes.
    pub text: String,
}

impl Excerpt {
    pub(crate) const LONGEST: usize = 4096;
}

/// Something wrong with a person's input, with its place and, where there is one, a way out.
/// [`Source::error`](crate::Source::error) makes one that has a place.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[non_exhaustive]
pub struct Problem {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong, in one sentence.
    pub message: String,
    /// The name of the source at fault.
    pub file: Option<String>,
    /// Where in that source.
    pub excerpt: Option<Box<Excerpt>>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Problem {
    /// An error with no place.
    pub fn new(message: impl Into<String>) -> Problem {
        Problem { severity: Severity::Error, message: message.into(), file: None, excerpt: None, help: None }
    }

    /// Names the file at fault.
    pub fn in_file(self, file: &str) -> Problem {
        Problem { file: Some(file.to_owned()), ..self }
    }

    /// Turns the error into a warning.
    pub fn into_warning(self) -> Problem {
        Problem { severity: Severity::Warning, ..self }
    }

    /// Adds advice.
    pub fn with_help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }

    /// Advises on an unknown name: the known name nearest to it, or else a list of them if that is short.
    pub fn suggesting(self, unknown: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Problem {
        const LONGEST_LIST: usize = 12;
        const LONGEST_NAME: usize = 200;
        const LEAST_LIKENESS: f64 = 0.55;

        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let unknown = unknown.to_lowercase();
        let nearest = (known.iter().rev())
            .filter(|name| name.len().max(unknown.len()) <= LONGEST_NAME)
            .map(|name| (name, strsim::normalized_damerau_levenshtein(&unknown, &name.to_lowercase())))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        match nearest {
            Some((name, likeness)) if likeness >= LEAST_LIKENESS => {
                self.with_help(format!("did you mean `{name}`?"))
            }
            _ if (1..=LONGEST_LIST).contains(&known.len()) => {
                self.with_help(format!("expected one of `{}`", known.join("`, `")))
            }
            _ => self,
        }
    }
}

/// Whether a name is a slip of the hand away from another, in more than its number.
pub fn is_misspelling(name: &str, known: &str) -> bool {
    let slips = ((name.chars().count() + 1) / 4).min(2);
    let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    letters(name) != letters(known)
        && name.len().abs_diff(known.len()) <= 2
        && strsim::damerau_levenshtein(&name.to_lowercase(), &known.to_lowercase()) <= slips
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        match (&self.file, &self.excerpt) {
            (Some(file), Some(excerpt)) if excerpt.column as usize > excerpt.text.chars().count() + 1 => {
                let place = Origin::path(file.as_str()).line(excerpt.line as usize);
                group = group.element(place.char_column(excerpt.column as usize));
            }
            (Some(file), Some(excerpt)) => {
                let text = excerpt.text.as_str();
                let byte = |column: u32| text.char_indices().nth(column as usize).map_or(text.len(), |c| c.0);
                let first = excerpt.column.saturating_sub(1);
                let mark = AnnotationKind::Primary.span(byte(first)..byte(first + excerpt.length));
                let snippet = Snippet::source(text).line_start(excerpt.line as usize);
                group = group.element(snippet.path(file.as_str()).annotation(mark));
            }
            (Some(file), None) => group = group.element(Origin::path(file.as_str())),
            (None, _) => {}
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Problem {}

/// Everything that was found wrong with some input, in the order found.
#[derive(Clone, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Problems {
        Problems(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

/// `unwrap` and `main` print the `Debug` form for a person to read, after their own word for an error.
fn write_for_main(shown: &dyn fmt::Display, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let text = shown.to_string();
    f.write_str(text.strip_prefix("error: ").unwrap_or(&text))
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_for_main(self, f)
    }
}

impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_for_main(self, f)
    }
}

impl std::error::Error for Problems {}
