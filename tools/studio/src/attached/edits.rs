//! Which saved files to send to an attached game. A game that reads its brains from elsewhere gets them again at each
//! start, so an edit that keeps bringing it down is held back.

use std::collections::BTreeMap;

use cunning_core::{Problem, Source, Ticks};

/// An edit is blamed for a game that goes away within this many of its own seconds.
const SOON: u32 = 10;
/// Once may be chance: people stop their games.
const MOST_STOPS: u32 = 2;

#[derive(Default)]
pub struct Edits {
    /// The text last sent for each file in this run of the game, and when.
    sent: BTreeMap<String, (Source, Ticks)>,
    /// The texts that the game went away soon after, with how many times running.
    suspects: BTreeMap<String, (Source, u32)>,
}

impl Edits {
    /// What to send now, if anything. An edit whose file has been deleted is taken back.
    pub fn due(&mut self, running: &Source, stored: Option<Source>, tick: Ticks) -> Option<Source> {
        let (name, wanted) = (running.name(), stored.unwrap_or_else(|| running.clone()));
        self.forget_unless(&wanted);
        let is_held = self.suspects.get(name).is_some_and(|suspect| suspect.1 >= MOST_STOPS);
        if is_held || wanted == *self.sent.get(name).map_or(running, |sent| &sent.0) {
            return None;
        }
        self.sent.insert(name.to_owned(), (wanted.clone(), tick));
        Some(wanted)
    }

    /// A file that has been saved again gets a new chance.
    pub fn forget_unless(&mut self, stored: &Source) {
        self.suspects.retain(|name, suspect| name != stored.name() || suspect.0 == *stored);
    }

    /// The game has gone away at this tick.
    pub fn end_run(&mut self, tick: Ticks, ticks_per_second: u32) {
        for (name, (source, sent_at)) in std::mem::take(&mut self.sent) {
            let stops = self.suspects.remove(&name).map_or(0, |suspect| suspect.1);
            if tick - sent_at <= Ticks(SOON * ticks_per_second) {
                self.suspects.insert(name, (source, stops + 1));
            }
        }
    }

    pub fn problems(&self, is_connected: bool) -> impl Iterator<Item = Problem> {
        self.suspects.iter().filter_map(move |(name, (_, stops))| {
            let problem = match *stops >= MOST_STOPS {
                true => Problem::new(
                    "the game stopped twice soon after it was sent this edit, so it is held back",
                )
                .with_help("look at what the game printed; the file is sent again when you change it"),
                false if is_connected => return None,
                false => Problem::new("the game stopped soon after it was sent this edit").into_warning(),
            };
            Some(problem.in_file(name))
        })
    }
}
