use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::{BrainElement, HostDeclaration, Problem, Problems, Reading, Source};
use cunning_expr::{Handle, Type, Value};
use cunning_logic::Term;
use serde::{Serialize, Serializer};

use crate::{ActionId, FileUse, Input, Progress, ReloadReport, Remap, Turn, UnknownName, Words};

type Compile = fn(&[Source], &Arc<Words>) -> Result<Arc<dyn Compiled>, Problems>;
type RemapHandles = fn(&[u8], &mut Remap<'_>) -> Result<Vec<u8>, Problem>;
type ReadLine = fn(&Source, &str) -> Result<Input, Problem>;
type StandIns = fn(&[Source], &Words) -> Vec<HostDeclaration>;

/// One technique for making decisions. Each engine's crate has one, as `ENGINE`.
#[derive(Debug)]
pub struct Engine {
    /// Names its panel in the studio, and its saved states.
    pub name: &'static str,
    /// What a file holds, for messages: "a chart".
    pub holds: &'static str,
    /// Of its files, in lower case.
    pub extension: &'static str,
    /// An ending that no other kind of file has, for a host that has other loaders for TOML or CSV.
    pub own_ending: &'static str,
    /// Whether a file with that extension is one of its own, and not some other TOML or CSV.
    pub recognises: fn(&Source) -> bool,
    /// Whether several files can make one brain.
    pub joins_files: bool,
    /// The other files that a file names. It finds none in a file that does not parse.
    pub uses: fn(&Source) -> Vec<FileUse>,
    /// Resolves every name in one brain's files, and in those that they include.
    pub compile: Compile,
    /// Rewrites the handles in what [`Instance::save`] wrote.
    pub remap_handles: RemapHandles,
    /// How `cunning run` drives it.
    pub console: Console,
}

/// How a brain is run with no game, from lines of text.
#[derive(Debug)]
pub struct Console {
    /// The steps after which a loop counts as endless.
    pub budget: u64,
    /// Whether it works with no input, and so is run until it is idle.
    pub is_autonomous: bool,
    /// Whether the files of one run make one brain, and not one each.
    pub is_shared: bool,
    /// The lines that it takes, for messages.
    pub usage: &'static str,
    /// Reads a line that is in the engine's own language, given who says it.
    pub read_line: Option<ReadLine>,
    /// Whether it takes a step only at the line `tick`, which prints its calls and its status.
    pub is_ticked: bool,
    /// Words for what its files call and the host lacks.
    pub stand_ins: StandIns,
}

impl Console {
    /// For a brain that acts only on the lines that every engine shares.
    pub const PLAIN: Console = Console {
        budget: 0,
        is_autonomous: false,
        is_shared: false,
        usage: "",
        read_line: None,
        is_ticked: false,
        stand_ins: |_, _| Vec::new(),
    };
}

/// One brain's files, ready to run. It holds nothing of any one agent, so threads share it.
pub trait Compiled: Send + Sync {
    /// Its parts that can run, each with a stable id and its place.
    fn elements(&self) -> Vec<BrainElement>;

    /// What is allowed but probably a mistake.
    fn warnings(&self) -> &[Problem];

    /// What an agent can be given at its start, each with its type if it must have one.
    fn parameters(&self) -> Vec<(String, Option<Type>)>;

    /// The names that [`Input::Choose`] may ask for.
    fn choices(&self) -> Vec<String> {
        Vec::new()
    }

    /// All that it can answer to one of those. It is empty if it cannot tell.
    fn options(&self, _choice: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether each step ends in success, in failure or still running, so that another brain can run it as an action.
    fn is_an_action(&self) -> bool {
        false
    }

    /// Whether an instance can be given this.
    fn takes(&self, input: &Input) -> bool;

    /// A new agent, with the seed and the parameters of the turn's identity. An error is a fault.
    fn start(self: Arc<Self>, turn: &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem>;

    /// An agent that goes on from what [`Instance::save`] wrote. With the files that saved it, it goes on exactly,
    /// and the host is not called. With edited ones this is a reload: it keeps what fits, and says what that was.
    fn restore(
        self: Arc<Self>,
        saved: &[u8],
        report: &mut ReloadReport,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem>;

    /// A new agent that has the states, beliefs or tuples that a test's file lists.
    fn start_in_test(
        self: Arc<Self>,
        _test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        self.start(turn)
    }

    /// The same for a test that has no steps. It also gives the agent that test's event, and lets it decide.
    fn run_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem>;

    /// The names in an input that neither its files nor the host has.
    fn unknown_names(&self, _input: &Input, _words: &Words) -> Vec<UnknownName> {
        Vec::new()
    }
}

/// One agent's brain. An error from `input` or `step` is a fault, after which neither is called again.
pub trait Instance: Any + Send + Sync {
    /// Takes something that its brain [`takes`](Compiled::takes). One that makes no sense is [refused](Turn::refuse).
    fn input(&mut self, input: Input, turn: &mut Turn<'_>) -> Result<(), Problem>;

    /// Moves its clock on, and does a bounded amount of work.
    fn step(&mut self, elapsed: Duration, turn: &mut Turn<'_>) -> Result<Activity, Problem>;

    /// Takes up a goal that it [`takes`](Compiled::takes), for the action of an outer brain that waits for it.
    fn adopt(&mut self, _action: ActionId, _goal: Term) -> Result<(), Problem> {
        Ok(())
    }

    /// How an outer brain's action stands: the goal that it gave, or else this whole brain. Its end is told once.
    fn progress(&mut self, _action: ActionId) -> Progress {
        Progress::Failed
    }

    /// Gives up what it does for that action, which the outer brain has cancelled.
    fn abandon(&mut self, _action: ActionId, _turn: &mut Turn<'_>) -> Result<(), Problem> {
        Ok(())
    }

    /// Its whole state, by names, so that it outlives the process and this version of its files.
    fn save(&self) -> Vec<u8>;

    /// A copy that goes on exactly as this one would.
    fn duplicate(&self) -> Box<dyn Instance>;

    /// What its panel in the studio draws.
    fn debug_view(&self, name: &dyn Fn(Handle) -> String) -> DebugView;

    /// A few words on what it is about, for a timeline.
    fn doing(&self) -> Option<String>;

    /// What it holds beside the host's facts, such as its variables or beliefs.
    fn knows(&self, _name: &dyn Fn(Handle) -> String) -> Vec<Reading> {
        Vec::new()
    }

    /// Places a host's complaint at what it did last, if it can tell.
    fn error_here(&self, _message: &str) -> Option<Problem> {
        None
    }

    /// What `cunning run` prints after each line of input.
    fn status_line(&self) -> Option<String> {
        None
    }

    /// What `cunning run` prints at the end.
    fn closing_lines(&self) -> Vec<String> {
        Vec::new()
    }
}

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// Whether it has work in hand, which its next step goes on with.
    pub is_busy: bool,
    /// How long until it has work again by itself, if it can tell.
    pub next_alarm: Option<Duration>,
    /// How much of [`Limits::steps_a_turn`](crate::Limits::steps_a_turn) it used.
    pub steps: u64,
}

impl Activity {
    /// That of two brains together.
    #[inline]
    pub fn and(self, other: Activity) -> Activity {
        Activity {
            is_busy: self.is_busy | other.is_busy,
            next_alarm: match (self.next_alarm, other.next_alarm) {
                (Some(own), Some(other)) => Some(own.min(other)),
                (own, other) => own.or(other),
            },
            steps: self.steps + other.steps,
        }
    }
}

/// An instance in the form of its engine's panel. It is turned into JSON only when it is written, on any thread.
pub struct DebugView(Box<dyn Fn() -> serde_json::Value + Send>);

impl DebugView {
    /// From the engine's own type.
    pub fn new(view: impl Serialize + Send + 'static) -> DebugView {
        DebugView(Box::new(move || serde_json::json!(view)))
    }

    /// Adds the brains that it runs to its list `inner`.
    pub fn with_inner(self, inner: Vec<impl Serialize + Send + 'static>) -> DebugView {
        DebugView(Box::new(move || {
            let mut view = self.0();
            let own = view["inner"].as_array().cloned().unwrap_or_default();
            view["inner"] = own.into_iter().chain(inner.iter().map(|it| serde_json::json!(it))).collect();
            view
        }))
    }
}

impl Serialize for DebugView {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0().serialize(serializer)
    }
}

/// A kept test that names a brain, and says what that is given.
pub trait TestFile {
    /// The texts under a key such as `in`, `beliefs` or `tuples`.
    fn list(&mut self, key: &str) -> Vec<String>;

    /// Its `event`, as written.
    fn event(&mut self) -> Option<String>;

    /// One of its `facts`, which must be of this type. A fact that nothing asks for is a mistake in the test.
    fn fact(&mut self, name: &str, kind: Type) -> Result<Option<Value>, Problem>;

    /// Places a problem at a dotted key.
    fn at(&self, key: &str, problem: Problem) -> Problem;

    /// Refuses a name at a dotted key, unless the test may mean it.
    fn check_name(&self, key: &str, unknown: UnknownName) -> Result<(), Problem>;

    /// A fact that is a number, and 0 if it is left out.
    fn number(&mut self, name: &str) -> Result<f64, Problem> {
        Ok(if let Some(Value::Number(number)) = self.fact(name, Type::Number)? { number } else { 0.0 })
    }
}
