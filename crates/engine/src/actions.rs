//! Actions that take time. Engines say when each starts and who owns it; the bookkeeping is the same for all.

use cunning_expr::Value;
use serde::{Deserialize, Serialize};

use crate::{ActionCall, ActionId, Environment, Phase, Progress, WordId};

/// One brain can run no more at once. A further one fails.
const MOST_RUNNING: usize = 1024;

/// An action whose end its brain has yet to hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunningAction {
    /// As the host was told.
    pub id: ActionId,
    /// The engine's number for the state or intention that wants it.
    pub owner: u64,
    /// As declared.
    pub name: String,
    /// As it was started with.
    pub arguments: Vec<Value>,
    /// The host's last word on it.
    pub progress: Progress,
    /// It is found again by name after a restore. `None` if the host no longer has it.
    #[serde(skip)]
    pub word: Option<WordId>,
}

/// One brain's running actions, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Actions {
    /// Those that have been started, and not yet heard of or cancelled.
    pub running: Vec<RunningAction>,
    /// The id that the next one gets.
    pub next_id: ActionId,
    /// The memory of those that have ended, so that starting another allocates nothing.
    #[serde(skip)]
    spare: Vec<(String, Vec<Value>)>,
}

impl PartialEq for Actions {
    fn eq(&self, other: &Actions) -> bool {
        (&self.running, self.next_id) == (&other.running, other.next_id)
    }
}

impl RunningAction {
    #[inline]
    fn call(&mut self, phase: Phase, environment: &mut dyn Environment) {
        if self.progress == Progress::Running {
            let call = ActionCall { id: self.id, phase };
            self.progress =
                self.word.map_or(Progress::Failed, |word| environment.act(word, &self.arguments, call));
        }
    }
}

impl Actions {
    /// It takes the place of the same action of the host's that the same owner runs.
    pub(crate) fn start(
        &mut self,
        owner: u64,
        (word, name): (WordId, &str),
        arguments: &[Value],
        environment: &mut dyn Environment,
    ) -> ActionId {
        if word != WordId::INNER {
            self.cancel(|action| action.owner == owner && action.word == Some(word), environment);
        }
        let action = self.add(owner, (word, name), arguments);
        action.call(Phase::Start, environment);
        action.id
    }

    /// Starts an action for an engine that hears of its end at once. It is listed only if it runs.
    #[inline]
    pub fn attempt(
        &mut self,
        owner: u64,
        (word, name): (WordId, &str),
        arguments: &[Value],
        environment: &mut dyn Environment,
    ) -> Progress {
        let call = ActionCall { id: self.next_id, phase: Phase::Start };
        let has_room = self.running.len() < MOST_RUNNING;
        let progress = if has_room { environment.act(word, arguments, call) } else { Progress::Failed };
        match progress {
            Progress::Running => _ = self.add(owner, (word, name), arguments),
            _ => self.next_id.0 = call.id.0.wrapping_add(1),
        }
        progress
    }

    /// Asks how the one at this index stands, and forgets it if it has ended.
    #[inline]
    pub fn poll_at(&mut self, index: usize, environment: &mut dyn Environment) -> Progress {
        self.running[index].call(Phase::Continue, environment);
        let progress = self.running[index].progress;
        if progress != Progress::Running {
            self.remove(index);
        }
        progress
    }

    /// Lists an action that its engine starts and asks about by itself, so that it is saved and cancelled as any is.
    pub fn add(
        &mut self,
        owner: u64,
        (word, name): (WordId, &str),
        arguments: &[Value],
    ) -> &mut RunningAction {
        let (id, (mut own_name, mut own_arguments)) = (self.next_id, self.spare.pop().unwrap_or_default());
        self.next_id.0 = id.0.wrapping_add(1);
        name.clone_into(&mut own_name);
        arguments.clone_into(&mut own_arguments);
        let progress = if self.running.len() < MOST_RUNNING { Progress::Running } else { Progress::Failed };
        let (name, arguments, word) = (own_name, own_arguments, Some(word));
        self.running.push_mut(RunningAction { id, owner, name, arguments, progress, word })
    }

    /// Forgets the one at this index, and tells the host nothing.
    pub fn remove(&mut self, index: usize) {
        let RunningAction { name, arguments, .. } = self.running.remove(index);
        self.spare.push((name, arguments));
    }

    /// Cancels the one at this index.
    pub fn cancel_at(&mut self, index: usize, environment: &mut dyn Environment) {
        self.running[index].call(Phase::Cancel, environment);
        self.remove(index);
    }

    /// Forgets it if it has ended. `None` if it was cancelled.
    pub(crate) fn poll(
        &mut self,
        id: ActionId,
        asks: bool,
        environment: &mut dyn Environment,
    ) -> Option<Progress> {
        let index = self.running.binary_search_by_key(&id, |action| action.id).ok()?;
        if asks {
            self.running[index].call(Phase::Continue, environment);
        }
        let progress = self.running[index].progress;
        if progress != Progress::Running {
            self.remove(index);
        }
        Some(progress)
    }

    /// Cancels those that match, newest first, and returns them.
    pub fn cancel(
        &mut self,
        matches: impl Fn(&RunningAction) -> bool,
        environment: &mut dyn Environment,
    ) -> Vec<RunningAction> {
        let mut cancelled: Vec<_> = self.running.extract_if(.., |action| matches(action)).collect();
        cancelled.iter_mut().rev().for_each(|action| action.call(Phase::Cancel, environment));
        cancelled
    }
}
