//! What the page and the server say to each other, as JSON over one WebSocket.
//! Each connection has at most one match, which ends with it.

use cunning_core::Problem;
use cunning_core::Ticks;
use cunning_core::games::{AgentId, AgentInfo, Explanation, GameInfo, Mind, Outcome, Seat};
use cunning_lab::{Job, Summary};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

/// A message from the page.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(export_to = "messages.ts")]
pub enum Request {
    /// Ends the match, if any, and asks for a fresh `Home`.
    Home,
    /// Starts a match in place of the current one.
    Start {
        game: String,
        /// A brain or `person` for each seat; those left out get the game's defaults.
        seats: Vec<String>,
        /// Rule values, each as `key=value`.
        set: Vec<String>,
        /// `None` for a new one.
        seed: Option<u32>,
        paused: bool,
    },
    /// Hands over a file that the user picked. Later matches on this connection can name it as `picked/NAME`.
    /// It replaces the one before.
    Supply {
        name: String,
        text: String,
    },
    /// Opens one of the replays that `Home` or a report lists, in place of the current match.
    OpenReplay {
        name: String,
    },
    /// The person's action, in the game's own form. Each is played for one tick at least, in order.
    Act {
        #[ts(type = "unknown")]
        action: Value,
    },
    Pause {
        paused: bool,
    },
    /// Game seconds for each real one, from 0.1 to 16.
    Speed {
        factor: f64,
    },
    /// Pauses, and plays one tick.
    Step,
    /// Goes to a tick of a replay.
    Seek {
        tick: Ticks,
    },
    /// Chooses whose mind is sent; `None` turns explanations off.
    Select {
        agent: Option<AgentId>,
    },
    /// Writes the match so far into the folder `replays`.
    SaveReplay,
    /// Starts a task of the lab in place of any that is running. `run` marks the updates about it.
    Lab {
        run: u32,
        task: Task,
    },
    StopLab,
}

/// Work for the lab, on the folder's files.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(export_to = "messages.ts")]
pub enum Task {
    Job { game: String, set: Vec<String>, seed: u32, series: u32, job: Job },
    Experiment { name: String, text: String },
}

/// A message to the page.
#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(export_to = "messages.ts")]
pub enum Update {
    /// Sent on connecting, and on request.
    Home {
        games: Vec<&'static GameInfo>,
        /// The last part of the path of the folder that the studio was opened on.
        folder: String,
        /// The games' rules and brain files that are in that folder, and so reload when saved.
        files: Vec<String>,
        /// Newest first.
        replays: Vec<ReplayListing>,
    },
    /// A match or a replay has begun. Its first `Frame` follows unasked.
    Started {
        game: &'static str,
        /// In decimal: a replay's seed may be too large for a JavaScript number.
        seed: String,
        seats: Vec<String>,
        /// The seat that `Act` plays.
        person: Option<Seat>,
        /// The length of a replay; `None` for a live match.
        length: Option<Ticks>,
    },
    /// What a game draws that changes only with a reload, in its own form. It follows `Started`, if there is any.
    Scenery {
        #[ts(type = "unknown")]
        scenery: Value,
    },
    /// The state after a tick, or after a change of pause or speed. A slow page gets fewer than all.
    Frame {
        tick: Ticks,
        /// In the game's own form.
        #[ts(type = "unknown")]
        scene: Value,
        agents: Vec<AgentInfo>,
        paused: bool,
        speed: f64,
        /// Set once the match or the replay has ended.
        outcome: Option<Outcome>,
    },
    /// The selected agent's mind: ten times a second, and after a pause, step, seek or selection.
    Mind {
        agent: AgentId,
        /// `None` when no engine runs the agent: it is a person's, or has left the game.
        mind: Option<Mind>,
        /// Its last decisions that chose something, newest first.
        history: Vec<Explanation>,
        /// Its most recent decision, even if every option was blocked.
        latest: Option<Explanation>,
    },
    /// Everything that is wrong now: broken files, stopped brains, a replay whose brains now act
    /// differently. It replaces the list before it. The match goes on.
    Problems { problems: Vec<Problem> },
    /// A saved file has taken effect.
    Reloaded { file: String },
    /// A replay was written; `OpenReplay` takes this name.
    Saved { name: String },
    /// Matches so far, and in all; `expected` is 0 when the task cannot tell.
    LabProgress { run: u32, done: f64, expected: f64 },
    /// The report so far. With its `html` it is whole, and the task has ended.
    LabReport { run: u32, summary: Box<Summary>, html: Option<String> },
    /// The task was refused, or stopped.
    LabFailed { run: u32, problems: Vec<Problem> },
    /// A request could not be carried out, and nothing changed.
    Refused { problems: Vec<Problem> },
}

/// A replay file that the studio can open.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "messages.ts")]
pub struct ReplayListing {
    pub name: String,
    /// When it was written, in seconds since 1970.
    pub modified: f64,
}
