//! Finds the edits that a reload accepts but a running match cannot play by, so that none is said to have worked.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::Setup;
use super::rules_file::{covers, matches};
use crate::{Problem, Source};

/// What a game reads only when a match starts.
pub(super) struct ReadAtStart {
    pub rules: &'static [&'static str],
    pub round_rules: &'static [&'static str],
    pub takes_effect: fn(&str) -> Option<&'static str>,
}

pub(super) struct Deferred {
    /// Each file as the match first had it.
    first: BTreeMap<String, Source>,
    pub warnings: Vec<Problem>,
}

impl Deferred {
    /// `earlier` is from the last reload, if any. `old` has the files from before this one, and `setup` those from after it.
    pub fn after_reload(
        earlier: Option<&Deferred>,
        (old, setup): (&Setup, &Setup),
        rules_file: &str,
        at_start: &ReadAtStart,
    ) -> Deferred {
        let (mut first, mut warnings) = (old.files.open.clone(), Vec::new());
        first.extend(earlier.iter().flat_map(|earlier| earlier.first.clone()));
        for (name, now) in &setup.files.open {
            let Some(before) = first.get(name).filter(|before| before.text() != now.text()) else { continue };
            if name == rules_file {
                warnings.extend(unheeded_rules(before, now, setup, at_start));
            } else if let Some(when) = (at_start.takes_effect)(name) {
                warnings.push(Problem::new(format!("this edit takes effect {when}")).in_file(now.name()));
            }
        }
        Deferred { first, warnings: warnings.into_iter().map(Problem::into_warning).collect() }
    }
}

fn unheeded_rules(before: &Source, now: &Source, setup: &Setup, at_start: &ReadAtStart) -> Vec<Problem> {
    let [old, new] = [before, now].map(|source| leaves("", source.toml().unwrap_or_default()));
    let changed = new.iter().filter(|(key, value)| old.get(*key) != Some(value)).map(|(key, _)| key);
    let warn = |key: &String| {
        let overriding = setup
            .set
            .iter()
            .rfind(|change| change.split_once('=').is_some_and(|it| covers(it.0.trim(), key)));
        let problem = match overriding {
            Some(change) => {
                Problem::new(format!("this match was started with `{change}`, which overrides `{key}`"))
                    .with_help("start a match with the other setting")
            }
            None if at_start.rules.iter().any(|pattern| matches(pattern, key)) => {
                Problem::new(format!("`{key}` takes effect in the next match"))
            }
            None if at_start.round_rules.iter().any(|pattern| matches(pattern, key)) => {
                Problem::new(format!("`{key}` takes effect in the next round"))
            }
            None => return None,
        };
        Some(now.at_key(key, problem))
    };
    changed.filter_map(warn).collect()
}

/// The values that are not tables, by dotted key.
fn leaves(prefix: &str, table: Table) -> BTreeMap<String, Value> {
    let entries = table.into_iter().flat_map(|(key, value)| match value {
        Value::Table(inner) => leaves(&format!("{prefix}{key}."), inner),
        leaf => BTreeMap::from([(format!("{prefix}{key}"), leaf)]),
    });
    entries.collect()
}
