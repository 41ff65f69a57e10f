//! What the studio keeps in its folder between runs: the page's choices, scores, teams and ratings, and the breakpoints.

use std::collections::BTreeMap;
use std::fs::File;

use cunning_attach::json;
use cunning_core::games::write_whole;
use cunning_core::{Problem, Source};
use cunning_debugger::{LineAnchor, Trigger};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::folder::{Folder, OWN_FOLDER};

const FORMAT: u32 = 1;
const FILE: &str = ".cunning/studio.json";
const LOCK: &str = ".cunning/lock";
const LARGEST: usize = 2 << 20;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct State {
    format: u32,
    /// Counts the changes of `values`, so that a page can tell that what it read is still so.
    pub revision: u32,
    pub values: BTreeMap<String, Value>,
    /// By game.
    pub breakpoints: BTreeMap<String, Vec<StoredBreakpoint>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredBreakpoint {
    pub id: u32,
    pub trigger: Trigger,
    /// For a trigger that is named by `FILE:LINE`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<LineAnchor>,
}

impl State {
    pub fn read(folder: &Folder) -> Result<State, Problem> {
        folder.stored(FILE)?.map_or(Ok(State::default()), |source| State::parse(&source))
    }

    /// Changes the file as it is now, so that no other page's or studio's change is lost. A file that cannot be read is
    /// left as it is.
    pub fn change<T>(folder: &Folder, change: impl FnOnce(&mut State) -> T) -> Result<T, Problem> {
        folder.make_inner(OWN_FOLDER)?;
        let lock = File::options().append(true).create(true).open(folder.place_for(LOCK)?);
        let _turn = lock
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|error| Problem::new(format!("cannot write the file: {error}")).in_file(LOCK))?;
        let before = State::read(folder)?;
        let mut state = before.clone();
        let result = change(&mut state);
        if state != before {
            state.revision = state.revision.wrapping_add((state.values != before.values).into());
            state.format = FORMAT;
            let text = serde_json::to_string_pretty(&state).expect("the state is plain data") + "\n";
            if text.len() > LARGEST {
                let message = format!("the file would be larger than the limit of {} MiB", LARGEST >> 20);
                return Err(Problem::new(message).in_file(FILE));
            }
            write_whole(&folder.place_for(FILE)?, text.as_bytes())
                .map_err(|problem| problem.in_file(FILE))?;
        }
        Ok(result)
    }

    fn parse(source: &Source) -> Result<State, Problem> {
        let advised =
            |problem: Problem| problem.with_help("mend the file or delete it; until then, nothing is saved");
        let format = json::format_of(source).map_err(advised)?;
        if format != FORMAT {
            let message = format!("this file has format {format}; this release reads {FORMAT}");
            return Err(Problem::new(message)
                .in_file(FILE)
                .with_help("open the folder with a newer release"));
        }
        json::parse(source).map_err(advised)
    }
}
