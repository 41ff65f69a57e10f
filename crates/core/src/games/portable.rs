//! Takes the absolute paths out of a replay, since they tell who made it and where.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::files::folder_of;
use super::{Replay, split_setting};
use crate::Source;

/// The new name of each file whose name is an absolute path.
type Renames = BTreeMap<String, String>;

impl Replay {
    pub(super) fn without_absolute_paths(&self) -> Cow<'_, Replay> {
        let reloaded = self.reloads.iter().flat_map(|reload| &reload.files).map(|file| (&file.0, &file.1));
        let files: Vec<(&String, &Source)> = self.setup.files.open.iter().chain(reloaded).collect();
        let renames = renames(files.iter().map(|file| file.0.as_str()).collect());
        let seats: Vec<String> = self.setup.seats.iter().map(|seat| rename_in_seat(seat, &renames)).collect();
        if renames.is_empty()
            && seats == self.setup.seats
            && !files.iter().any(|file| is_absolute(file.1.name()))
        {
            return Cow::Borrowed(self);
        }

        let rename = |(name, source): (String, Source)| match renames.get(&name) {
            Some(name) => (name.clone(), source.renamed(name)),
            None => (name, source.renamed(shortened(source.name()))),
        };
        let mut replay = self.clone();
        let setup = &mut replay.setup;
        setup.files.open = std::mem::take(&mut setup.files.open).into_iter().map(rename).collect();
        setup.map = setup.map.take().map(|map| renames.get(&map).cloned().unwrap_or(map));
        setup.set = setup.set.iter().map(|change| rename_in_change(change, &renames)).collect();
        setup.seats = seats;
        for reload in &mut replay.reloads {
            reload.files = std::mem::take(&mut reload.files).into_iter().map(rename).collect();
        }
        Cow::Owned(replay)
    }
}

/// The files of one folder stay together, under a made-up folder of their own, so that brains still find their siblings.
fn renames(names: BTreeSet<&str>) -> Renames {
    let (absolute, local): (Vec<&str>, Vec<&str>) = names.into_iter().partition(|name| is_absolute(name));
    let mut taken: BTreeSet<String> = local.iter().map(|name| folder_of(name).to_owned()).collect();
    let mut free = ["./".to_owned()].into_iter().chain((2..).map(|number| format!("folder-{number}/")));
    let mut folders = BTreeMap::new();
    let rename = |name: &str| {
        let folder = folders
            .entry(folder_of(name).to_owned())
            .or_insert_with(|| free.find(|folder| taken.insert(folder.clone())).unwrap_or_default());
        (name.to_owned(), format!("{folder}{}", shortened(name)))
    };
    absolute.into_iter().map(rename).collect()
}

/// A seat names its brain's file first, and perhaps a memory among its options.
fn rename_in_seat(seat: &str, renames: &Renames) -> String {
    let named = renames.iter().find_map(|(old, new)| {
        let options = seat.trim().strip_prefix(old.as_str())?;
        (options.is_empty() || options.trim_start().starts_with(':')).then(|| format!("{new}{options}"))
    });
    let shorten = |option: &str| match option.split_once('=') {
        Some((key, value)) if is_absolute(value.trim()) => format!("{key}={}", shortened(value.trim())),
        _ => option.to_owned(),
    };
    named.as_deref().unwrap_or(seat).split(',').map(shorten).collect::<Vec<_>>().join(",")
}

fn rename_in_change(change: &str, renames: &Renames) -> String {
    let renamed = split_setting(change).and_then(|(key, value)| {
        let name = renames.get(value)?;
        Some(format!("{key}={}", toml::Value::from(name.as_str())))
    });
    renamed.unwrap_or_else(|| change.to_owned())
}

fn is_absolute(name: &str) -> bool {
    Path::new(name).has_root()
}

fn shortened(name: &str) -> &str {
    if is_absolute(name) { &name[folder_of(name).len()..] } else { name }
}
