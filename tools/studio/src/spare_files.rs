//! The folder's charts, trees and weights that the game does not use yet. A new brain starts as one.

use std::collections::BTreeSet;
use std::fs::File;

use cunning_core::{Problem, Source};

use crate::folder::{Folder, names_in};
use crate::subject::Subject;

const ENDINGS: [&str; 3] = [".scxml", ".xml", ".weights.toml"];
const MOST_LISTED: usize = 200;

fn has_a_brains_name(file: &str) -> bool {
    ENDINGS.iter().any(|ending| file.to_lowercase().ends_with(ending))
}

pub fn can_be_drawn(source: &Source) -> bool {
    let is_weights = source.name().to_lowercase().ends_with(".toml") && cunning_runtime::is_brain(source);
    is_weights || has_a_brains_name(source.name())
}

/// Many other programs keep XML files too, and those are not the studio's to read or write.
pub fn is_one(file: &str, folder: &Folder) -> bool {
    let is_a_tree =
        |text: &str| text.trim().is_empty() || text.contains("<BehaviorTree") || text.contains("BTCPP");
    let is_ours = |text: &str| !file.to_lowercase().ends_with(".xml") || is_a_tree(text);
    has_a_brains_name(file)
        && folder.stored(file).is_ok_and(|stored| stored.is_some_and(|it| is_ours(it.text())))
}

/// Those at the top of the folder, and beside any file that is in use.
pub fn list(subject: &dyn Subject, folder: &Folder) -> Vec<String> {
    let sources = subject.sources();
    let in_use: BTreeSet<String> = sources.iter().map(|source| folder.local(source.name())).collect();
    let places = in_use.iter().map(|name| &name[..name.rfind('/').map_or(0, |end| end + 1)]);
    let places: BTreeSet<&str> = places.chain([""]).collect();
    let names = places.into_iter().flat_map(|place| {
        names_in(&folder.path().join(place)).into_iter().map(move |name| format!("{place}{name}"))
    });
    let unused = names.filter(|name| has_a_brains_name(name) && !in_use.contains(name.as_str()));
    unused.take(MOST_LISTED).filter(|name| is_one(name, folder)).collect()
}

/// It never replaces a file.
pub fn create(file: &str, folder: &Folder) -> Result<(), Problem> {
    if !has_a_brains_name(file) {
        let problem = Problem::new("this is not a name for a brain that can be drawn").in_file(file);
        return Err(problem
            .with_help("end it in `.scxml` for a chart, `.xml` for a tree or `.weights.toml` for weights"));
    }
    let made = File::create_new(folder.place_for(file)?);
    made.map(drop).map_err(|error| Problem::new(format!("cannot make the file: {error}")).in_file(file))
}
