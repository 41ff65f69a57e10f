//! What a game and the studio say to each other, one JSON value a line. It follows the [handshake](crate::handshake).

use std::io::{self, BufRead, Read};

use cunning_core::{BrainElement, BrainKind, Decision, Problem, Reading, Shape, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::log::Slice;

/// Room for the largest source, with JSON's escapes.
pub const LONGEST_LINE: u64 = 24 << 20;
pub const MOST_WATCHED: usize = 8;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    Watch(Vec<u64>),
    /// Narrows the roster to the names that contain this.
    Find(String),
    Reload(Source),
    Pause(bool),
    /// Lets a paused game play one frame.
    Step,
    Breakpoints(Vec<Breakpoint>),
    /// The studio has looked at the halt of this number.
    Release(u32),
    /// Goes back to this tick, and plays on from there with these files.
    Fork(u32, Vec<Source>),
    LeaveFork,
}

/// What a game can tell of a breakpoint. It halts after a frame that fits, until the studio has tested the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    /// Ids, labels and other names of elements; none for any.
    pub names: Vec<String>,
    /// Empty for any.
    pub agent: String,
    pub needs_facts: bool,
}

/// `State` is a mind in its engine's own form.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News<State> {
    /// It comes first, and again whenever any of it changes.
    Game(Game),
    Tick(u32),
    Roster(Vec<(u64, String)>),
    Report(Report<State>),
    Incident(u32, String),
    /// A layer's shapes from this tick on.
    Layer(u32, String, Vec<Shape>),
    /// Its bytes follow its line.
    Log(Slice),
    /// So many reports have been dropped, because the studio fell behind.
    Dropped(u64),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Game {
    pub name: String,
    pub ticks_per_second: u32,
    pub kinds: Vec<BrainKind>,
    pub files: Vec<(Source, Vec<BrainElement>)>,
    /// Why the last edit of each file was refused.
    pub refusal: Vec<Problem>,
    /// Why brains have stopped since their files were offered.
    pub faults: Vec<Problem>,
    /// Whether it sends a recording in place of reports.
    pub records: bool,
    pub can_pause: bool,
    /// The first tick that it can be forked from, if it can be.
    pub forks_from: Option<u32>,
}

/// One watched agent's tick.
#[derive(Serialize, Deserialize)]
pub struct Report<State> {
    pub tick: u32,
    pub agent: u64,
    pub decisions: Vec<Decision>,
    pub entered: Vec<BrainElement>,
    pub doing: Option<String>,
    pub facts: Option<Vec<Reading>>,
    /// With its engine's name.
    pub mind: Option<(String, State)>,
}

/// The next value and its length in bytes. The end of the stream is an error too.
pub fn read<T: DeserializeOwned>(reader: &mut impl BufRead) -> io::Result<(T, usize)> {
    let mut line = Vec::new();
    reader.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok((serde_json::from_slice(&line)?, line.len()))
}

pub fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("messages are plain data");
    line.push(b'\n');
    line
}
