use cunning_core::games::Replay;
use cunning_core::{BrainKind, Problem};
use cunning_debugger::{BrainTest, StepDraft, hosted};

use crate::folder::Folder;

/// The file beside the tests that has their game's words.
pub const MANIFEST: &str = "manifest.json";

/// A moment as a test that has yet to be written.
pub enum TestDraft {
    /// Of a shipped game, with the replay that leads up to it.
    Match(BrainTest, Box<Replay>),
    /// Of a game that only reports its decisions.
    Decision(BrainTest),
    Recording(StepDraft),
}

impl TestDraft {
    /// Names its brain as the folder does, and gives the kind that its manifest must have, if it needs one.
    pub fn localise(&mut self, folder: &Folder, host: &[BrainKind]) -> Result<Option<BrainKind>, Problem> {
        let local = |name: &str| folder.local(name);
        match self {
            TestDraft::Match(..) => Ok(None),
            TestDraft::Decision(test) => {
                test.rename_brain(local);
                test.name_manifest(MANIFEST);
                let Some(name) = test.brain() else { return Ok(None) };
                let fit =
                    folder.files().on_disk(name)?.map(|source| hosted::fit(&[source], host)).transpose()?;
                Ok(fit.map(|fit| fit.words.kind(name, &[name])))
            }
            TestDraft::Recording(draft) => {
                draft.rename_brain(local);
                Ok(Some(draft.kind().clone()))
            }
        }
    }

    pub fn text(&mut self, replay_name: &str) -> String {
        match self {
            TestDraft::Match(test, _) | TestDraft::Decision(test) => {
                test.rename_replay(replay_name);
                test.to_toml()
            }
            TestDraft::Recording(draft) => draft.to_toml(MANIFEST),
        }
    }

    pub fn replay(&self) -> Option<&Replay> {
        if let TestDraft::Match(_, replay) = self { Some(replay) } else { None }
    }
}
