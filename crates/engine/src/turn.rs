use std::sync::Arc;

use cunning_core::{Host, Problem, Seed};
use cunning_expr::{Handle, Text, Value};
use serde::{Deserialize, Serialize};

use crate::{ActionCall, ActionId, Actions, Content, Directory, Environment, Mail, Output, Phase, Progress};
use crate::{InnerCall, RunningAction, WordId, Words};

/// In one turn. A brain may answer each of thousands of inputs with thousands of letters.
const MOST_LETTERS: u32 = 100_000;

/// Who a brain belongs to, and what it starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The agent's, by which others send it mail.
    pub name: Arc<str>,
    /// Decides all its chances.
    pub seed: Seed,
    /// These take the place of the file's own values, before anything runs.
    pub parameters: Vec<(Text, Value)>,
    /// How much work and memory it may use.
    pub limits: Limits,
}

/// How much one brain may do. They count steps and not time, so that a run repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// The reasoning of one step, after which an agent that is not done goes on at its next. It is 1,000 at first.
    pub steps_a_turn: u32,
    /// The work that one event or query may lead to before it counts as endless. `None` leaves it to the engine.
    pub endless: Option<u64>,
    /// Roughly the bytes of beliefs or tuples that it may hold. `None` leaves it to the engine.
    pub memory: Option<u64>,
}

/// One call on one brain: its way to the world, and where it reports.
pub struct Turn<'a> {
    /// Whose it is.
    pub identity: &'a Identity,
    /// What its files were compiled against.
    pub words: &'a Words,
    /// The world.
    pub environment: &'a mut dyn Environment,
    /// Whom it can send mail to.
    pub directory: &'a Directory,
    /// Its running actions.
    pub actions: &'a mut Actions,
    /// What it says.
    pub outputs: &'a mut Vec<Output>,
    /// Whether to report decisions. That must change nothing else.
    pub explains: bool,
    /// The host's count of time, which dates what a panel shows.
    pub tick: u32,
    /// The engine's number for the state or intention that is acting.
    pub owner: u64,
    /// Actions from this one on were started in this turn, and so are not asked about in it.
    pub first_new_action: ActionId,
    /// How many letters it has tried to [`send`](Turn::send) in this turn.
    pub letters: u32,
    /// What its inputs have cost in this turn, in the engine's own units. Each has a budget, but there may be thousands.
    pub work: u64,
}

impl Host for Turn<'static> {
    type Context<'a> = Turn<'a>;
}

impl Identity {
    /// With no parameters, and the usual limits.
    pub fn new(name: &str, seed: Seed) -> Identity {
        Identity { name: name.into(), seed, parameters: Vec::new(), limits: Limits::default() }
    }

    /// The value that it was given for a parameter.
    pub fn parameter(&self, name: &str) -> Option<Value> {
        self.parameters.iter().rfind(|given| given.0.as_str() == name).map(|given| given.1)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { steps_a_turn: 1000, endless: None, memory: None }
    }
}

impl Turn<'_> {
    /// Does an action. If it is one that runs, it belongs to the [`owner`](Turn::owner), and its id is returned.
    #[inline]
    pub fn act(&mut self, word: WordId, arguments: &[Value]) -> Option<ActionId> {
        let declared = self.words.get(word);
        if declared.runs {
            return Some(self.actions.start(self.owner, (word, &declared.name), arguments, self.environment));
        }
        self.environment.act(word, arguments, ActionCall { id: ActionId::default(), phase: Phase::Start });
        None
    }

    /// Starts an action that an inner brain does. It belongs to the [`owner`](Turn::owner), and goes by `name`.
    pub fn act_within(&mut self, name: &str, call: &InnerCall) -> ActionId {
        self.actions.start(self.owner, (WordId::INNER, name), &call.to_arguments(), self.environment)
    }

    /// How a running action stands; its end is told once. `None` if it has been cancelled.
    pub fn poll(&mut self, id: ActionId) -> Option<Progress> {
        self.actions.poll(id, id < self.first_new_action, self.environment)
    }

    /// Cancels the running actions that match, and returns them.
    pub fn cancel(&mut self, matches: impl Fn(&RunningAction) -> bool) -> Vec<RunningAction> {
        self.actions.cancel(matches, self.environment)
    }

    /// Sends mail to the agent of this name. Past 100,000 letters in a turn, the rest are dropped with one warning.
    pub fn send(&mut self, to: &str, content: Content) {
        if self.letters < MOST_LETTERS {
            let from = self.identity.name.clone();
            self.outputs.push(Output::Mail(Mail { from, to: to.into(), content }));
        } else if self.letters == MOST_LETTERS {
            let message = format!("letters past the limit of {MOST_LETTERS} in one step are dropped");
            self.outputs.push(Output::Problem(Problem::new(message).into_warning()));
        }
        self.letters = self.letters.saturating_add(1);
    }

    /// Says that an input makes no sense. That is no fault of the brain's, which goes on.
    pub fn refuse(&mut self, problem: Problem) {
        self.outputs.push(Output::Refused(problem));
    }

    /// How explanations name a handle.
    pub fn name(&self, handle: Handle) -> String {
        self.directory.name_in(self.environment, handle)
    }
}
