//! A file that the user picked in the page, such as a map. It is copied into the folder, where a page
//! that has been reloaded finds it.

use std::cmp::Reverse;
use std::path::{Component, Path};

use cunning_core::games::{Setup, write_whole};
use cunning_core::{Problem, Source};

use crate::editor;
use crate::folder::{Folder, OWN_FOLDER, PICKED};

/// For each game.
const MOST_COPIES: usize = 4;

pub struct Picked {
    name: String,
    /// `None` for the copy in the folder.
    source: Option<Source>,
}

impl Picked {
    pub fn new(name: String, text: Option<&str>) -> Result<Picked, Problem> {
        let whole = format!("{PICKED}{name}");
        if !Path::new(&name).components().eq([Component::Normal(name.as_ref())]) {
            return Err(Problem::new("a picked file's name cannot have a folder in it").in_file(&whole));
        }
        Ok(Picked { source: text.map(|text| editor::draft(&whole, text)).transpose()?, name })
    }

    pub fn is_named_by(&self, setup: &Setup) -> bool {
        setup.set.iter().any(|change| change.contains(&format!("{PICKED}{}", self.name)))
    }

    pub fn source(&mut self, game: &str, folder: &Folder) -> Result<Source, Problem> {
        let whole = format!("{PICKED}{}", self.name);
        if self.source.is_none() {
            let copy = folder.stored(&format!("{}/{}", copies(game), self.name));
            self.source = copy.map_err(|problem| problem.in_file(&whole))?.map(|copy| copy.renamed(&whole));
        }
        let gone = || Problem::new("the studio's copy of this file is gone").with_help("load the file again");
        self.source.clone().ok_or_else(|| gone().in_file(&whole))
    }

    /// Call it once a match has started on the file, so that a bad one never replaces a good one.
    pub fn keep(&self, game: &str, folder: &Folder) -> Result<(), Problem> {
        let (Some(source), name) = (&self.source, format!("{}/{}", copies(game), self.name)) else {
            return Ok(());
        };
        if folder.stored(&name).is_ok_and(|copy| copy.is_some_and(|copy| copy.text() == source.text())) {
            return Ok(());
        }
        let inner = folder.make_inner(&copies(game))?;
        write_whole(&folder.place_for(&name)?, source.text().as_bytes()).map_err(|it| it.in_file(&name))?;
        let mut copies: Vec<_> = inner.read_dir().into_iter().flatten().flatten().collect();
        copies.sort_by_cached_key(|copy| Reverse(copy.metadata().and_then(|found| found.modified()).ok()));
        for old in copies.iter().skip(MOST_COPIES) {
            // One that stays costs only its room.
            let _ = std::fs::remove_file(old.path());
        }
        Ok(())
    }
}

fn copies(game: &str) -> String {
    format!("{OWN_FOLDER}/{PICKED}{game}")
}
