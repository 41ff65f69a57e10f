//! Keeps a page's copy of the values that it remembers in step with the folder's.

use std::collections::BTreeMap;

use cunning_core::Problem;
use serde_json::Value;

use crate::folder::Folder;
use crate::messages::Update;
use crate::state::State;

#[derive(Default)]
pub struct Remembered {
    /// What the page last heard.
    told: Option<(u32, BTreeMap<String, Value>, Option<Problem>)>,
    write_problem: Option<Problem>,
}

impl Remembered {
    /// The values, if they are not as the page last heard.
    pub fn follow(&mut self, folder: &Folder) -> Option<Update> {
        let before = self.told.clone();
        let update = self.tell(folder, None, false);
        (self.told != before).then_some(update)
    }

    /// A change that cannot be written is not answered, so the page goes on holding it.
    pub fn write(
        &mut self,
        id: u32,
        values: BTreeMap<String, Value>,
        revision: Option<u32>,
        folder: &Folder,
    ) -> Update {
        let is_outdated = State::change(folder, |state| {
            let is_outdated = revision.is_some_and(|revision| revision != state.revision);
            state.values.extend(values.into_iter().filter(|_| !is_outdated));
            is_outdated
        });
        self.write_problem =
            is_outdated.clone().err().filter(|_| State::read(folder).is_ok()).map(|problem| {
                problem
                    .into_warning()
                    .with_help("scores, teams and choices will last only as long as this page")
            });
        self.tell(folder, is_outdated.is_ok().then_some(id), is_outdated == Ok(true))
    }

    fn tell(&mut self, folder: &Folder, answered: Option<u32>, is_outdated: bool) -> Update {
        let now = match State::read(folder) {
            Ok(state) => (state.revision, state.values, self.write_problem.clone()),
            Err(problem) => {
                let (revision, values, _) = self.told.take().unwrap_or_default();
                (revision, values, Some(problem))
            }
        };
        let (revision, values, problem) = self.told.insert(now).clone();
        Update::Remembered { values, revision, answered, is_outdated, problem }
    }
}
