//! `cunning.toml`, and the mistakes in it that show without running its command.

use std::collections::BTreeMap;

use cunning_core::{Problem, Source, portable_path};
use serde::Deserialize;
use toml::Spanned;

const FORMAT: i64 = 1;
const MOST_SEATS: usize = 64;
const USUAL_TIMEOUT: f64 = 600.0;
const LONGEST_TIMEOUT: f64 = 1e6;

pub type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: i64,
    pub name: Text,
    pub command: Spanned<Vec<String>>,
    #[serde(default)]
    pub files: Vec<Text>,
    pub rules: Option<Text>,
    /// The game's words, which only `cunning check` and editors read.
    #[serde(rename = "host")]
    _host: Option<String>,
    timeout: Option<Spanned<f64>>,
    pub seats: Spanned<Vec<Seat>>,
    #[serde(default)]
    pub brains: BTreeMap<Text, Brain>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seat {
    pub name: Text,
    /// The first is the default.
    pub brains: Spanned<Vec<Text>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brain {
    pub file: Option<Text>,
    #[serde(default)]
    pub options: BTreeMap<Text, Range>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a range, such as { min = 0, max = 1, default = 0.5 }")]
pub struct Range {
    pub min: f64,
    pub max: f64,
    pub default: f64,
}

/// Read alone and first, since a later format may have keys that this one refuses.
#[derive(Deserialize)]
struct Header {
    format: Spanned<i64>,
}

impl Manifest {
    pub fn read(source: &Source) -> Result<Manifest, Problem> {
        let Header { format } = source.toml()?;
        if *format.get_ref() != FORMAT {
            return Err(
                source.error(format.span(), format!("this release reads format {FORMAT}, not {format}"))
            );
        }
        let mut manifest: Manifest = source.toml()?;
        let brain_files = manifest.brains.values_mut().flat_map(|brain| &mut brain.file);
        for path in manifest.files.iter_mut().chain(&mut manifest.rules).chain(brain_files) {
            *path.get_mut() = portable_path(path.get_ref());
        }
        check_name(source, &manifest.name)?;
        if manifest.command.get_ref().first().is_none_or(String::is_empty) {
            let problem = source.error(manifest.command.span(), "the command names no program");
            return Err(problem.with_help("write each word apart, as in [\"python3\", \"game.py\"]"));
        }
        let is_wrong = |it: &&Spanned<f64>| !(*it.get_ref() > 0.0 && *it.get_ref() <= LONGEST_TIMEOUT);
        if let Some(timeout) = manifest.timeout.as_ref().filter(is_wrong) {
            let message = format!("`timeout` must be above 0, and at most {LONGEST_TIMEOUT} seconds");
            return Err(source.error(timeout.span(), message));
        }
        manifest.check_seats(source)?;
        manifest.check_brains(source)?;
        Ok(manifest)
    }

    /// Seconds that one match may take by the wall clock.
    pub fn timeout(&self) -> f64 {
        self.timeout.as_ref().map_or(USUAL_TIMEOUT, |timeout| *timeout.get_ref())
    }

    /// The brains that fit a seat, or any seat.
    pub fn brains_for(&self, seat: Option<usize>) -> Vec<&str> {
        let seats = self.seats.get_ref().iter().enumerate().filter(|it| seat.is_none_or(|seat| seat == it.0));
        let mut names = Vec::new();
        for name in seats.flat_map(|(_, seat)| seat.brains.get_ref()).map(|name| name.get_ref().as_str()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn file_of(&self, brain: &str) -> Option<&str> {
        Some(self.brains.get(brain)?.file.as_ref()?.get_ref())
    }

    pub fn options_of(&self, brain: &str) -> impl Iterator<Item = (&str, &Range)> {
        let options = self.brains.get(brain).into_iter().flat_map(|brain| &brain.options);
        options.map(|(name, range)| (name.get_ref().as_str(), range))
    }

    fn check_seats(&self, source: &Source) -> Result<(), Problem> {
        let seats = self.seats.get_ref();
        if !(1..=MOST_SEATS).contains(&seats.len()) {
            let message = format!("a game has from 1 to {MOST_SEATS} seats, not {}", seats.len());
            return Err(source.error(self.seats.span(), message));
        }
        check_names(source, seats.iter().map(|seat| &seat.name))?;
        for Seat { name, brains } in seats {
            if brains.get_ref().is_empty() {
                return Err(source.error(brains.span(), format!("the seat `{name}` has no brain")));
            }
            check_names(source, brains.get_ref())?;
        }
        Ok(())
    }

    fn check_brains(&self, source: &Source) -> Result<(), Problem> {
        let seated = self.brains_for(None);
        for (name, brain) in &self.brains {
            if !seated.contains(&name.get_ref().as_str()) {
                let problem = source.error(name.span(), format!("no seat has the brain `{name}`"));
                return Err(problem.suggesting(name.get_ref(), &seated));
            }
            check_names(source, brain.options.keys())?;
            for (option, &Range { min, max, default }) in &brain.options {
                if !(min < max && (max - min).is_finite() && (min..=max).contains(&default)) {
                    let message = format!(
                        "`{option}` needs a finite `min` below its `max`, and a `default` between them"
                    );
                    return Err(source.error(option.span(), message));
                }
            }
        }
        Ok(())
    }
}

fn check_names<'a>(source: &Source, names: impl IntoIterator<Item = &'a Text>) -> Result<(), Problem> {
    let mut seen = std::collections::BTreeSet::new();
    names.into_iter().try_for_each(|name| match seen.insert(name) {
        true => check_name(source, name),
        false => Err(source.error(name.span(), format!("`{name}` is named twice"))),
    })
}

/// Names are typed on the command line beside `:`, `,` and `=`, and the game's becomes part of a file's.
fn check_name(source: &Source, name: &Text) -> Result<(), Problem> {
    let text = name.get_ref();
    let is_reserved = |letter: char| letter.is_control() || ":,=/\\".contains(letter);
    if text.is_empty() || text.trim() != text || text.contains(is_reserved) {
        let problem = source.error(name.span(), format!("{text:?} cannot be a name"));
        return Err(
            problem.with_help("a name is not empty, and has none of : , = / \\ and no space at either end")
        );
    }
    Ok(())
}
