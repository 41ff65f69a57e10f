//! A program's brain as the user names it, such as `watch:skill=0.4` or `mine.scxml`.

use std::collections::BTreeMap;
use std::path::Path;

use cunning_core::Problem;
use cunning_core::games::split_brain;
use serde::Serialize;

use super::manifest::Manifest;
use crate::number::Number;

/// One seat of a request.
#[derive(Serialize)]
pub struct SeatedBrain<'a> {
    pub brain: &'a str,
    pub options: BTreeMap<&'a str, Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The options that were written out.
    #[serde(skip)]
    pub given: Vec<&'a str>,
}

impl<'a> SeatedBrain<'a> {
    /// Checks it for one seat, or for any.
    pub fn parse(
        manifest: &'a Manifest,
        text: &str,
        seat: Option<usize>,
    ) -> Result<SeatedBrain<'a>, Problem> {
        let (name, options) = split_brain(text);
        let (brain, file) = match manifest.brains_for(None).into_iter().find(|brain| *brain == name) {
            Some(brain) => (Some(brain), manifest.file_of(brain)),
            None => (runner_of(manifest, name, seat), Some(name)),
        };
        let brain = brain.filter(|brain| manifest.brains_for(seat).contains(brain));
        let brain = brain.ok_or_else(|| unknown_brain(manifest, name, seat))?;
        let defaults = manifest.options_of(brain).map(|(name, range)| (name, Number(range.default)));
        let mut seated = SeatedBrain {
            brain,
            options: defaults.collect(),
            file: file.map(str::to_owned),
            given: Vec::new(),
        };
        for option in options.unwrap_or_default().split(',').filter(|option| !option.trim().is_empty()) {
            seated.give(manifest, option)?;
        }
        Ok(seated)
    }

    fn give(&mut self, manifest: &'a Manifest, text: &str) -> Result<(), Problem> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let (name, value) = (name.trim(), value.trim());
        let (name, range) = manifest.options_of(self.brain).find(|it| it.0 == name).ok_or_else(|| {
            Problem::new(format!("the brain `{}` has no option `{name}`", self.brain))
                .suggesting(name, self.options.keys())
        })?;
        if self.given.contains(&name) {
            return Err(Problem::new(format!("the option `{name}` is given twice")));
        }
        let number =
            value.parse().ok().filter(|it| (range.min..=range.max).contains(it)).ok_or_else(|| {
                Problem::new(format!("the option `{name}` cannot be `{value}`"))
                    .with_help(format!("give a number from {} to {}", range.min, range.max))
            })?;
        self.given.push(name);
        self.options.insert(name, Number(number));
        Ok(())
    }
}

/// The brain whose `file` this one stands in for: one with the same file name, or else with the same extension.
fn runner_of<'a>(manifest: &'a Manifest, file: &str, seat: Option<usize>) -> Option<&'a str> {
    let alike = |seat, part: fn(&Path) -> Option<&std::ffi::OsStr>| {
        let wanted = part(Path::new(file))?;
        let own = |brain: &str| manifest.file_of(brain).and_then(|own| part(Path::new(own)));
        manifest
            .brains_for(seat)
            .into_iter()
            .find(|brain| own(brain).is_some_and(|it| it.eq_ignore_ascii_case(wanted)))
    };
    (alike(seat, Path::file_name))
        .or_else(|| alike(None, Path::file_name))
        .or_else(|| alike(seat, Path::extension))
}

fn unknown_brain(manifest: &Manifest, name: &str, seat: Option<usize>) -> Problem {
    let whose = match seat {
        Some(seat) => format!("the seat `{}`", manifest.seats.get_ref()[seat].name),
        None => manifest.name.to_string(),
    };
    let brains = manifest.brains_for(seat);
    let extensions = brains.iter().filter_map(|brain| Path::new(manifest.file_of(brain)?).extension());
    let files = extensions.map(|extension| format!("FILE.{}", extension.display()));
    let known = brains.iter().map(|&brain| brain.to_owned()).chain(files);
    Problem::new(format!("{whose} has no brain `{name}`")).suggesting(name, known)
}
