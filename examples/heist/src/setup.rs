//! What a night is played with, from the current folder or from the lab.

use std::collections::BTreeMap;
use std::fs;

use cunning_serve::Request;

use crate::Fallible;
use crate::person::Role;
use crate::rules::Rules;

pub const THIEF: &str = "brains/thief.scxml";
const GUARD: &str = "brains/guard.scxml";
const BARKS: &str = "brains/barks.toml";
const CAPTAIN: &str = "brains/captain.asl";
const RADIO: &str = "brains/radio.rsp";

/// A brain's file, and values for its variables.
type Seat = (String, BTreeMap<String, f64>);

pub struct Setup {
    pub seed: u64,
    pub rules: Rules,
    /// The text of each brain, by its file's name.
    pub files: BTreeMap<String, String>,
    /// Where the studio can attach.
    pub port: Option<u16>,
    thief: Seat,
    guards: Seat,
}

impl Setup {
    pub fn from_folder(seed: u64, thief: &str, port: Option<u16>) -> Fallible<Setup> {
        let read = |file: &str| {
            fs::read_to_string(file)
                .map_err(|error| format!("cannot read {file}: {error}; run this in the heist's folder"))
        };
        let table: toml::Table = read("rules.toml")?.parse()?;
        let rules = Rules::read(|key| {
            let (group, name) = key.split_once('.')?;
            table.get(group)?.get(name)?.clone().try_into().ok()
        })?;
        let files =
            [thief, GUARD, BARKS, CAPTAIN, RADIO].into_iter().map(|file| Ok((file.to_owned(), read(file)?)));
        let files = files.collect::<Result<_, String>>()?;
        let [thief, guards] = [thief, GUARD].map(|file| (file.to_owned(), BTreeMap::new()));
        Ok(Setup { seed, rules, files, port, thief, guards })
    }

    pub fn from_request(request: &Request) -> Fallible<Setup> {
        let seat = |index: usize| {
            let seat =
                request.seats.get(index).and_then(|seat| Some((seat.file.clone()?, seat.options.clone())));
            seat.ok_or("each of the two seats needs a brain with a file")
        };
        let rules = Rules::read(|key| request.rules.get(key)?.as_f64())?;
        let (seed, files) = (request.seed, request.files.clone());
        Ok(Setup { seed, rules, files, port: None, thief: seat(0)?, guards: seat(1)? })
    }

    /// The files of a role's brains, and the values that it starts with.
    pub fn brains(&self, role: Role) -> (Vec<&str>, BTreeMap<String, f64>) {
        match role {
            Role::Thief => (vec![&self.thief.0], self.thief.1.clone()),
            Role::Guard => (vec![&self.guards.0, BARKS], self.guards.1.clone()),
            Role::Captain => (vec![CAPTAIN, BARKS], BTreeMap::new()),
            Role::Radio => (vec![RADIO], BTreeMap::new()),
        }
    }
}
