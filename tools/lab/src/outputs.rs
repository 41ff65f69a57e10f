//! The files that a job writes, which are claimed before it starts.

use std::path::Path;

use cunning_adaptive::Curve;
use cunning_core::games::{Files, Output, split_setting};
use cunning_core::{Problem, Problems, Source};
use xxhash_rust::xxh3::xxh3_64;

use crate::statistics::mean;
use crate::{Arena, Report, Simulator, toml_text};

/// Begins the last line of a rules file that `balance` wrote. A digest of the rest follows, which tells if it was edited.
const STAMP: &str = "# Written by `cunning balance`, which will not replace it once it is edited. ";

/// Claims the place of an HTML report, which may replace only an earlier one.
pub fn claim_report(path: &Path, results: &Path) -> Result<Output, Problem> {
    let report = Output::claim(path, "report", Report::is_html)?;
    keep_apart(&report, "results", results)?;
    Ok(report)
}

/// Claims the place of an adaptive opponent's curve, which may replace only an earlier one. Gives that one's mean rating too.
pub fn claim_curve(path: &Path, report: &Path, results: &Path) -> Result<(Output, Option<f64>), Problem> {
    let earlier = path.is_file().then(|| Curve::read(&Source::read(path).ok()?).ok()).flatten();
    let output = Output::claim(path, "curve", |_| earlier.is_some())?;
    keep_apart(&output, "report", report)?;
    keep_apart(&output, "results", results)?;
    Ok((output, earlier.map(|curve| mean(curve.points().iter().map(|point| point.1)))))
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
    /// The rules to write the found values into, with those values' keys, if some settings must be left out.
    portable: Option<(Source, Vec<String>)>,
}

impl RulesOutput {
    /// It may replace an earlier output that nobody has edited, or the `rules` that are being balanced, all of which it
    /// keeps. A file that differs from those only in the values of the keys `varied` counts as an earlier output too.
    pub fn claim(path: &Path, rules: &Source, varied: &[String]) -> Result<RulesOutput, Problem> {
        let raw = path.is_file().then(|| Source::read(path).ok().zip(std::fs::read(path).ok())).flatten();
        let (there, bytes) = raw.unwrap_or_else(|| (Source::new("", ""), Vec::new()));
        let changes = values_in(&there, varied);
        let is_rules = toml_text::changed(rules, &changes).is_ok_and(|it| it.text() == there.text());
        let is_stamped = is_unedited(there.text());
        Ok(RulesOutput {
            output: Output::claim(path, "output of `balance`", |_| is_stamped || is_rules)?,
            is_input: there.text() == rules.text() && !is_stamped,
            has_crlf: bytes.windows(2).any(|pair| pair == b"\r\n"),
            portable: None,
        })
    }

    /// A rules file can name only files in its own folder. If the arena's settings name one elsewhere, all that name a
    /// file are left out of it, so that it can still be played. Returns those.
    pub fn leave_out_far_files(
        &mut self,
        arena: &Arena,
        varied: Vec<String>,
    ) -> Result<Vec<String>, Problems> {
        let Simulator::Shipped(game) = arena.game else { return Ok(Vec::new()) };
        let file_in = |change: &str| {
            let value = split_setting(change)?.1;
            arena.setup.files.opened().map(|file| file.0).find(|name| *name == value)
        };
        let folder = Path::new(".").join(self.path()).with_file_name("");
        let beside = Files::in_folders(vec![folder], |_| ()).or_shipped(game.info());
        if arena
            .setup
            .set
            .iter()
            .filter_map(|change| file_in(change))
            .all(|name| beside.look_up(name).is_ok())
        {
            return Ok(Vec::new());
        }
        let (left_out, kept): (Vec<_>, Vec<_>) =
            arena.setup.set.iter().cloned().partition(|change| file_in(change).is_some());
        self.portable = Some((toml_text::with_settings(&arena.rules_file()?, &kept)?, varied));
        Ok(left_out)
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
        let mut balanced = Source::new("", balanced);
        if let Some((rules, varied)) = &self.portable {
            balanced = toml_text::changed(rules, &values_in(&balanced, varied))?;
        }
        let lines = balanced.text().lines().filter(|line| !line.starts_with(STAMP));
        let mut text: String = lines.flat_map(|line| [line, "\n"]).collect();
        if !self.is_input {
            text += &stamp(&text);
        }
        self.output.write(if self.has_crlf { text.replace('\n', "\r\n") } else { text }.as_bytes())
    }
}

/// Each as `key=value`.
fn values_in(rules: &Source, keys: &[String]) -> Vec<String> {
    let value = |key: &String| Some(format!("{key}={}", &rules.text()[toml_text::span_of(rules, key).ok()?]));
    keys.iter().filter_map(value).collect()
}

fn stamp(text: &str) -> String {
    format!("{STAMP}{:016x}\n", xxh3_64(text.as_bytes()))
}

fn is_unedited(text: &str) -> bool {
    text.rfind(STAMP).is_some_and(|at| text[at..] == stamp(&text[..at]))
}
