//! The files that a job writes, which are claimed before it starts.

use std::path::Path;

use cunning_core::games::Output;
use cunning_core::{Problem, Source};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Report, toml_text};

/// Begins the last line of a rules file that `balance` wrote. A digest of the rest follows, which tells if it was edited.
const STAMP: &str = "# Written by `cunning balance`, which will not replace it once it is edited. ";

/// Claims the place of an HTML report, which may replace only an earlier one.
pub fn claim_report(path: &Path, results: &Path) -> Result<Output, Problem> {
    let report = Output::claim(path, "report", Report::is_html)?;
    keep_apart(&report, "results", results)?;
    Ok(report)
}

fn keep_apart(output: &Output, kind: &str, other: &Path) -> Result<(), Problem> {
    let clash = || Problem::new(format!("this would overwrite the {kind}"));
    if output.is_at(other) { Err(clash().in_file(&output.path().display().to_string())) } else { Ok(()) }
}

/// The place for the rules that `balance` finds.
pub struct RulesOutput {
    output: Output,
    /// Whether it is the user's own rules file, which must never come to look like one that may be replaced.
    is_input: bool,
    has_crlf: bool,
}

impl RulesOutput {
    /// It may replace an earlier output that nobody has edited, or the `rules` that are being balanced, all of which it
    /// keeps. A file that differs from those only in the values of the keys `varied` counts as an earlier output too.
    pub fn claim(path: &Path, rules: &Source, varied: &[String]) -> Result<RulesOutput, Problem> {
        let raw = path.is_file().then(|| Source::read(path).ok().zip(std::fs::read(path).ok())).flatten();
        let (there, bytes) = raw.unwrap_or_else(|| (Source::new("", ""), Vec::new()));
        let value =
            |key: &String| Some(format!("{key}={}", &there.text()[toml_text::span_of(&there, key).ok()?]));
        let changes: Vec<String> = varied.iter().filter_map(value).collect();
        let is_rules = toml_text::changed(rules, &changes).is_ok_and(|it| it.text() == there.text());
        let is_stamped = is_unedited(there.text());
        Ok(RulesOutput {
            output: Output::claim(path, "output of `balance`", |_| is_stamped || is_rules)?,
            is_input: there.text() == rules.text() && !is_stamped,
            has_crlf: bytes.windows(2).any(|pair| pair == b"\r\n"),
        })
    }

    /// Refuses it if it is the same file as the job's report or results.
    pub fn keep_apart(&self, report: &Path, results: &Path) -> Result<(), Problem> {
        keep_apart(&self.output, "report", report)?;
        keep_apart(&self.output, "results", results)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        self.output.path()
    }

    /// Writes the text of [`Report::rules`].
    pub fn write(&self, balanced: &str) -> Result<(), Problem> {
        let lines = balanced.lines().filter(|line| !line.starts_with(STAMP));
        let mut text: String = lines.flat_map(|line| [line, "\n"]).collect();
        if !self.is_input {
            text += &stamp(&text);
        }
        self.output.write(if self.has_crlf { text.replace('\n', "\r\n") } else { text }.as_bytes())
    }
}

fn stamp(text: &str) -> String {
    format!("{STAMP}{:016x}\n", xxh3_64(text.as_bytes()))
}

fn is_unedited(text: &str) -> bool {
    text.rfind(STAMP).is_some_and(|at| text[at..] == stamp(&text[..at]))
}
