use cunning_core::{Problem, Source};
use serde::Serialize;
use ts_rs::TS;

use super::manifest::Manifest;

/// What the studio's page shows of a program.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "lab.ts")]
pub struct ProgramOutline {
    name: String,
    command: Vec<String>,
    /// Each seat's name, and the brains that fit it.
    seats: Vec<(String, Vec<String>)>,
    /// Each brain's name, and its options.
    brains: Vec<(String, Vec<String>)>,
}

impl ProgramOutline {
    /// From its `cunning.toml`. This opens no other file.
    pub fn read(source: &Source) -> Result<ProgramOutline, Problem> {
        let manifest = Manifest::read(source)?;
        let seats = manifest.seats.get_ref().iter().map(|seat| {
            (seat.name.to_string(), seat.brains.get_ref().iter().map(ToString::to_string).collect())
        });
        let brains = manifest.brains_for(None).into_iter().map(|brain| {
            (brain.to_owned(), manifest.options_of(brain).map(|option| option.0.to_owned()).collect())
        });
        Ok(ProgramOutline {
            name: manifest.name.to_string(),
            command: manifest.command.get_ref().clone(),
            seats: seats.collect(),
            brains: brains.collect(),
        })
    }
}
