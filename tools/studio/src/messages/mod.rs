//! What the page and the server say to each other, as JSON over one WebSocket.
//! Each connection has at most one match, which ends with it.

pub mod questions;

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_core::games::{AgentId, AgentInfo, Explanation, GameInfo, Mind, Outcome, Seat, TunableValue};
use cunning_core::{BrainElement, HostDeclaration, Problem, Reading, Ticks};
use cunning_debugger::recorded::Trial;
use cunning_debugger::{
    Alternative, Coverage, Expectation, Hit, Parting, Reason, Search, Trigger, Verdict, Window,
};
use cunning_drawing::{Drawing, Edit};
use cunning_lab::{Job, ProgramOutline, Summary};
use questions::{Answer, Question};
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
        /// Fills the seats that are called `adaptive`.
        #[serde(default)]
        adaptation: Option<Adaptation>,
    },
    /// Counts the result of the match against an adaptive opponent, once.
    Rate {
        winner: Option<Seat>,
    },
    /// Hands over a file that the user picked. Later matches on this connection can name it as `picked/NAME`.
    /// It replaces the one before. With no text, it is the folder's copy of an earlier one of that name.
    Supply {
        name: String,
        text: Option<String>,
    },
    /// Keeps values in the folder. With a `revision`, nothing is kept unless the folder's values are still of that one.
    Remember {
        id: u32,
        #[ts(type = "Record<string, string | number | boolean>")]
        values: BTreeMap<String, Value>,
        revision: Option<u32>,
    },
    /// Opens one of the replays that `Home` or a report lists, in place of the current match.
    OpenReplay {
        name: String,
    },
    /// Ends the match, if any, and asks for a clip of this game from the folder's replays.
    Clip {
        game: String,
    },
    /// Shows the game named by `--attach` or `--host`, in place of the current match.
    Attach,
    /// Shows the match that the command is playing, in place of the current one.
    Follow,
    /// Narrows an attached game's agents to the names that contain this.
    Find {
        text: String,
    },
    /// The person's action, in the game's own form. Each is played for one tick at least, in order.
    /// One that comes while the past is shown waits for the present, or is refused.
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
    /// Pauses at the next or the last choice of the selected agent, or of anyone.
    StepToChoice {
        is_forward: bool,
    },
    /// Goes to a tick that has been played.
    Seek {
        tick: Ticks,
    },
    /// Chooses whose mind is sent.
    Select {
        agent: Option<AgentId>,
    },
    /// Chooses what is sent of the selected agent beside its mind.
    Inquire {
        topic: Topic,
    },
    /// Asks for `Lanes` over `span` ticks, or over all. No columns means no more of them.
    Look {
        span: Option<Ticks>,
        columns: u32,
    },
    /// Sets a breakpoint in this and all later matches of the game.
    AddBreakpoint {
        trigger: Trigger,
    },
    RemoveBreakpoint {
        id: u32,
    },
    /// Chooses whether breakpoints stop this page's matches, as they do at first.
    ArmBreakpoints {
        is_armed: bool,
    },
    /// Searches all that has been played, in place of any search that is running.
    Search {
        trigger: Trigger,
    },
    /// Counts what runs in so many matches like this one; 0 stops counting.
    Cover {
        matches: u32,
    },
    /// Goes on from the tick shown with the folder's files, beside the original.
    Fork {
        taken: Option<Seat>,
        /// Names and texts, which take the place of those files until they are saved.
        #[serde(default)]
        unsaved: Vec<(String, String)>,
    },
    LeaveFork,
    /// Gives a recording's inputs, from the tick shown, to the brains as they are now. `unsaved` is as for a fork.
    TryEdits {
        unsaved: Vec<(String, String)>,
    },
    /// Runs the selected agent's moment as a test, and writes it into the folder `tests`.
    Keep {
        expectation: Expectation,
        /// Whether a test that fails is left unwritten.
        #[serde(default)]
        must_pass: bool,
    },
    /// Asks for one of the `Outline`'s files or of the `SpareFiles`, now and whenever it changes.
    OpenFile {
        file: String,
    },
    /// Asks what is wrong with a text. `edition` marks the answer.
    CheckFile {
        file: String,
        text: String,
        edition: u32,
    },
    /// Makes an empty chart, tree or file of weights in the folder.
    CreateFile {
        file: String,
    },
    /// Asks for the drawing of a text, after an edit if there is one. No file is written.
    Draw {
        id: u32,
        file: String,
        text: String,
        edit: Option<Edit>,
    },
    /// Asks what a field's edit would make of a text. U+E000 in its value marks the cursor.
    TryField {
        id: u32,
        file: String,
        text: String,
        edit: Edit,
    },
    /// Asks about a place in a text of one of the `Outline`'s files. `id` marks the answer, and `unsaved` is as for a fork.
    Ask {
        id: u32,
        file: String,
        text: String,
        /// In UTF-16 units, as are the offsets of the answer.
        at: u32,
        question: Question,
        unsaved: Vec<(String, String)>,
    },
    /// Writes a file, if what is on disk is still `base`; `None` if there was nothing.
    SaveFile {
        file: String,
        text: String,
        base: Option<String>,
    },
    /// Writes the match so far, or a user's game's recording, into the folder `replays`.
    SaveReplay,
    /// Starts a task of the lab in place of any that is running. `run` marks the updates about it.
    Lab {
        run: u32,
        task: Task,
        /// The command of the folder's program, if the page showed it beside Run. No other is started.
        #[serde(default)]
        shown_command: Option<Vec<String>>,
    },
    StopLab,
}

/// What the player asks of an adaptive opponent.
#[derive(Debug, Deserialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct Adaptation {
    /// Their share of the wins.
    pub wanted: f64,
    /// What the page remembers of them, which the folder may have been unable to keep.
    #[ts(type = "Record<string, number>")]
    pub values: BTreeMap<String, Value>,
}

/// What the page wants to know of the selected agent.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(export_to = "messages.ts")]
pub enum Topic {
    #[default]
    Mind,
    /// `not` is an option that it did not take, or empty.
    Why { not: String },
    /// Frames then show what its seat sees, or the whole world.
    Knew { is_own_view: bool },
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
        /// Whether `Attach` has something to show.
        has_own_game: bool,
        /// The game of the match that `Follow` shows, if there is one.
        broadcast: Option<&'static GameInfo>,
        /// What the folder's `cunning.toml` describes, or else what is wrong with it.
        program: Option<ProgramOutline>,
        program_problem: Option<Problem>,
    },
    /// The values that the folder keeps: before the first `Home`, in answer to `Remember`, and when they change.
    Remembered {
        #[ts(type = "Record<string, unknown>")]
        values: BTreeMap<String, Value>,
        revision: u32,
        /// The `id` that this answers, and whether that change was left out because of its `revision`.
        answered: Option<u32>,
        is_outdated: bool,
        /// Why they cannot be read or written.
        problem: Option<Problem>,
    },
    /// The answer to `Rate`. `next` is the value of `option` for the next match.
    Rated {
        rating: f64,
        change: f64,
        option: String,
        next: f64,
        is_at_limit: bool,
        /// The values for the page to hold, if the folder could not keep them.
        #[ts(type = "Record<string, number> | null")]
        unkept: Option<BTreeMap<String, Value>>,
    },
    /// Each `Start` gets one, in order. `Started` or `Refused` follows.
    StartAnswered {
        is_accepted: bool,
    },
    /// A match, a replay or a fork has begun. Its first `Frame` follows unasked.
    Started {
        /// Empty for an attached game.
        game: &'static str,
        /// In decimal: a replay's seed may be too large for a JavaScript number.
        seed: String,
        seats: Vec<String>,
        /// The seat that `Act` plays.
        person: Option<Seat>,
        /// The length of a replay; `None` for a live match.
        length: Option<Ticks>,
        /// Whether it is the match before, forked or returned to.
        resumes: bool,
        is_fork: bool,
        /// Whether it goes on while the page is paused.
        is_broadcast: bool,
    },
    Attached {
        #[serde(flatten)]
        game: OwnGame,
    },
    /// What has come of `TryEdits` so far.
    Tried {
        trial: Box<Trial>,
    },
    /// The fork that is shown, and what is known of it so far. It follows each `Started` of one.
    Forked {
        tick: Ticks,
        edited: Vec<String>,
        /// Those of `edited` that are not in the folder yet.
        unsaved: Vec<String>,
        parting: Option<Parting>,
        drift: Option<Ticks>,
    },
    /// The files in use, and their parts.
    Outline {
        files: Vec<String>,
        parts: Vec<BrainElement>,
    },
    /// What a game draws that changes only with a reload, in its own form. It follows `Started`, if there is any.
    Scenery {
        #[ts(type = "unknown")]
        scenery: Value,
        /// Whether it is that of the original beside a fork.
        is_twin: bool,
    },
    /// The state after a tick, or after a change of pause or speed. A slow page gets fewer than all.
    Frame {
        #[serde(flatten)]
        view: View,
        /// The original beside a fork.
        twin: Option<View>,
        /// The ticks that can be gone to, from `first` to `end`.
        first: Ticks,
        end: Ticks,
        paused: bool,
        speed: f64,
    },
    /// The selected agent's mind: ten times a second, and after a pause, step, seek or selection.
    Mind {
        agent: AgentId,
        /// `None` when no engine runs the agent: it is a person's, or has left the game.
        mind: Option<Mind>,
        /// Its last decisions that chose something, newest first.
        history: Vec<Arc<Explanation>>,
        /// Its most recent decision, even if every option was blocked.
        latest: Option<Arc<Explanation>>,
    },
    /// Why the selected agent made its last choice, and why it did not take `not`.
    Why {
        agent: AgentId,
        reasons: Vec<Reason>,
        alternatives: Vec<Alternative>,
        not: String,
        against: Vec<Reason>,
        /// Set if nothing is called that.
        problem: Option<Problem>,
    },
    /// What the selected agent sees and remembers.
    Knew {
        agent: AgentId,
        facts: Vec<Reading>,
    },
    Lanes {
        window: Window,
    },
    /// A breakpoint has paused the match.
    Stopped {
        hit: Hit,
    },
    Breakpoints {
        breakpoints: Vec<BreakpointStatus>,
    },
    /// A breakpoint was not set or, if this is a warning, a change of them was not saved.
    BreakpointRefused {
        problem: Problem,
    },
    /// An `Act` that came while the past was shown will be played at the present.
    ActionHeld,
    Found {
        trigger: Trigger,
        search: Search,
    },
    /// `sources` are the names and texts of the files that were counted.
    Covered {
        coverage: Coverage,
        sources: Vec<(String, String)>,
        is_done: bool,
    },
    /// A test was tried. It has a verdict or problems, and a file and its text if it was written.
    Kept {
        file: Option<String>,
        text: Option<String>,
        verdict: Option<Verdict>,
        problems: Vec<Problem>,
    },
    /// The open file: `stored` is in the folder, and `running` is in use at the tick shown.
    File {
        file: String,
        stored: Option<String>,
        running: String,
        /// Whether `running` has an edit that the match does not play by.
        is_deferred: bool,
        /// If not, `running` is the same as `stored`.
        is_in_use: bool,
        /// Whether it is a chart, a tree or a file of weights.
        can_be_drawn: bool,
        offers: Vec<HostDeclaration>,
    },
    /// The charts, trees and weights in the folder that are not in use, which the editor can open too.
    SpareFiles {
        files: Vec<String>,
    },
    /// The answer to `CreateFile`, with the reason if there is no new file.
    Created {
        file: String,
        problem: Option<Problem>,
    },
    /// The answer to `Draw`: the edited text, where to put the cursor and the drawing, or else a problem.
    Drawn {
        id: u32,
        text: Option<String>,
        focus: Option<usize>,
        drawing: Option<Drawing>,
        problem: Option<Problem>,
    },
    /// The answer to `TryField`: the text, the cursor's place in it if the edit can be made, and all that is wrong then.
    FieldTried {
        id: u32,
        text: String,
        cursor: Option<usize>,
        problems: Vec<Problem>,
    },
    Checked {
        file: String,
        edition: u32,
        problems: Vec<Problem>,
        figures: Vec<TunableValue>,
    },
    /// Each `Ask` gets one.
    Answered {
        id: u32,
        answer: Answer,
    },
    /// The answer to `SaveFile`, with the reason if nothing was written.
    Written {
        file: String,
        problem: Option<Problem>,
    },
    /// Everything that is wrong now: broken files, stopped brains, a replay whose brains now act
    /// differently. It replaces the list before it. The match goes on.
    Problems {
        problems: Vec<Problem>,
    },
    /// `None` if the folder's replays lack people, or bots.
    Clip {
        clip: Option<Box<Clip>>,
    },
    /// A saved file has taken effect.
    Reloaded {
        file: String,
    },
    /// A replay was written; `OpenReplay` takes this name.
    Saved {
        name: String,
    },
    /// Matches so far, and in all; `expected` is 0 when the task cannot tell.
    LabProgress {
        run: u32,
        done: f64,
        expected: f64,
    },
    /// The report so far. With its `html` it is whole, and the task has ended.
    LabReport {
        run: u32,
        summary: Box<Summary>,
        html: Option<String>,
    },
    /// The task was refused, or stopped.
    LabFailed {
        run: u32,
        problems: Vec<Problem>,
    },
    /// A request could not be carried out, and nothing changed.
    Refused {
        problems: Vec<Problem>,
    },
    /// The last refusal no longer holds: its file has changed, or such a request has since succeeded.
    RefusalLifted,
}

/// A user's own game, and how the line to it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "messages.ts")]
pub struct OwnGame {
    pub name: String,
    pub port: Option<u16>,
    /// For a game that calls the studio, as one in a browser must.
    pub web_address: Option<String>,
    pub is_connected: bool,
    pub ticks_per_second: u32,
    /// How many reports have been lost, of a game that is not recorded.
    pub dropped: f64,
    pub is_recorded: bool,
    /// Whether it is a recording's file, with no game.
    pub is_file: bool,
    /// In a file, the agent to look at first.
    pub faulty: Option<AgentId>,
    pub can_pause: bool,
    pub can_fork: bool,
}

/// A breakpoint, and how it has fared in this match.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "messages.ts")]
pub struct BreakpointStatus {
    pub id: u32,
    /// One that is named by its line has that line's number in the text that is running.
    pub trigger: Trigger,
    pub has_lost_its_line: bool,
    pub count: u32,
    /// The times that the thing was done, but the condition failed.
    pub passed_over: u32,
    pub problem: Option<Problem>,
}

/// A match at one tick.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct View {
    pub tick: Ticks,
    /// In the game's own form.
    #[ts(type = "unknown")]
    pub scene: Value,
    pub agents: Vec<AgentInfo>,
    /// Set once the match or the replay has ended.
    pub outcome: Option<Outcome>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct Clip {
    pub replay: String,
    pub seat: Seat,
    /// A brain, or `person`.
    pub player: String,
    /// The tick of the first scene.
    pub first: Ticks,
    #[ts(type = "unknown")]
    pub scenery: Value,
    /// One for each tick, as that seat saw it.
    #[ts(type = "unknown[]")]
    pub scenes: Vec<Value>,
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

pub fn name_and_text(source: &cunning_core::Source) -> (String, String) {
    (source.name().to_owned(), source.text().to_owned())
}
