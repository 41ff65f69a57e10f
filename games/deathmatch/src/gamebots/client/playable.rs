//! Gives a match on a server the deathmatch's brains.

use std::path::Path;

use cunning_core::games::{
    Brain, BrainSpec, Files, GameInfo, MeasureInfo, MemoryFile, PERSON, Playable, SeatInfo, Seating,
};
use cunning_core::{HostDeclaration, Problem, Problems, Source};

use super::remote_match::RemoteMatch;
use crate::brains::{self, OverSocket};
use crate::rules::Deathmatch;

impl Playable for RemoteMatch {
    const INFO: &'static GameInfo = &GameInfo {
        name: "gamebots",
        summary: "A deathmatch on a GameBots server, as one client knows it.",
        seats: &[
            SeatInfo { name: "bot", default_brain: "cases", playable: false },
            SeatInfo { name: "server", default_brain: PERSON, playable: false },
        ],
        usual_seats: 2,
        measures: &[MeasureInfo { name: "deaths", summary: "The client's own deaths." }],
        ..*Deathmatch::INFO
    };

    fn brain(remote: &&RemoteMatch, seating: Seating<'_>) -> Result<Box<dyn Brain<RemoteMatch>>, Problems> {
        brains::make(OverSocket(remote), seating)
    }

    fn keeper(path: &Path, spec: &BrainSpec, files: &mut Files) -> Result<Box<dyn MemoryFile>, Problem> {
        brains::keeper(path, spec, files)
    }

    fn inspect(source: &Source, files: Files) -> Option<Vec<Problem>> {
        brains::inspect(source, files)
    }

    fn offers(file: &str) -> Vec<HostDeclaration> {
        brains::offers(file)
    }
}
