//! The two ways in which a tree reaches its host: straight, for the typed calls, and through a runtime's turn.

use cunning_engine::{
    ActionCall, ActionId, Environment, InnerCall, NodeCall, NodeOrder, NodeStatus, Phase, Progress, Turn,
    WordId,
};
use cunning_expr::{Handle, Text, Value};

use crate::trace::Trace;

/// A running action: its node's key, its word, and the arguments that it started with.
pub type Running<'a> = (u64, WordId, &'a [Value]);

pub trait World {
    type Host: Environment + ?Sized;

    /// Whether an action can go on when its node has another key.
    const CAN_REASSIGN: bool;

    /// Whether its functions may be another language's, and throw.
    const HOST_MAY_FAIL: bool = false;

    fn host(&mut self) -> &mut Self::Host;

    fn start(&mut self, action: Running<'_>) -> Progress;

    fn poll(&mut self, action: Running<'_>) -> Progress;

    fn cancel(&mut self, action: Running<'_>);

    /// Ticks one of the host's own leaves.
    fn tick_leaf(&mut self, key: u64, word: WordId, call: &mut NodeCall<'_>) -> NodeOrder;

    fn start_within(&mut self, _key: u64, _call: &InnerCall) -> Progress {
        Progress::Failed
    }

    fn choose_within(&mut self, file: Text, choice: Text) -> Option<String> {
        self.host().choose_within(file, choice)
    }

    /// After a restore: the old and the new key of each action that goes on. Any other is cancelled.
    fn reassign(&mut self, _kept: &[(u64, u64)]) {}

    #[inline(always)]
    fn trace(&mut self) -> Option<&mut Trace> {
        None
    }

    fn name(&self, handle: Handle) -> String {
        Value::from(handle).to_string()
    }
}

/// An action's id is its node's key.
pub struct Direct<'a, E>(pub &'a mut E);

impl<E: Environment> Direct<'_, E> {
    #[inline(always)]
    fn call(&mut self, (key, word, arguments): Running<'_>, phase: Phase) -> Progress {
        self.0.act(word, arguments, ActionCall { id: ActionId(key), phase })
    }
}

impl<E: Environment> World for Direct<'_, E> {
    type Host = E;

    const CAN_REASSIGN: bool = false;

    #[inline(always)]
    fn host(&mut self) -> &mut E {
        self.0
    }

    #[inline(always)]
    fn start(&mut self, action: Running<'_>) -> Progress {
        self.call(action, Phase::Start)
    }

    #[inline(always)]
    fn poll(&mut self, action: Running<'_>) -> Progress {
        self.call(action, Phase::Continue)
    }

    fn cancel(&mut self, action: Running<'_>) {
        if action.1 != WordId::INNER {
            self.call(action, Phase::Cancel);
        }
    }

    fn tick_leaf(&mut self, _: u64, word: WordId, call: &mut NodeCall<'_>) -> NodeOrder {
        self.0.tick_node(word, call)
    }
}

pub struct InTurn<'a, 't> {
    pub turn: &'a mut Turn<'t>,
    pub trace: Option<&'a mut Trace>,
}

impl InTurn<'_, '_> {
    fn index(&self, key: u64) -> Option<usize> {
        self.turn.actions.running.iter().position(|action| action.owner == key)
    }
}

impl<'t> World for InTurn<'_, 't> {
    type Host = dyn Environment + 't;

    const CAN_REASSIGN: bool = true;
    const HOST_MAY_FAIL: bool = true;

    fn host(&mut self) -> &mut Self::Host {
        self.turn.environment
    }

    #[inline]
    fn start(&mut self, (key, word, arguments): Running<'_>) -> Progress {
        let Turn { actions, environment, words, .. } = &mut *self.turn;
        actions.attempt(key, (word, &words.get(word).name), arguments, *environment)
    }

    #[inline]
    fn poll(&mut self, (key, ..): Running<'_>) -> Progress {
        self.index(key)
            .map_or(Progress::Failed, |index| self.turn.actions.poll_at(index, self.turn.environment))
    }

    fn cancel(&mut self, (key, ..): Running<'_>) {
        if let Some(index) = self.index(key) {
            self.turn.actions.cancel_at(index, self.turn.environment);
        }
    }

    fn tick_leaf(&mut self, key: u64, word: WordId, call: &mut NodeCall<'_>) -> NodeOrder {
        let index = self.index(key);
        let Turn { actions, environment, words, .. } = &mut *self.turn;
        let index = index.unwrap_or_else(|| {
            call.action.phase = Phase::Start;
            actions.add(key, (word, &words.get(word).name), &[call.label.into()]);
            actions.running.len() - 1
        });
        call.action.id = actions.running[index].id;
        let order = match actions.running[index].progress {
            Progress::Running => environment.tick_node(word, call),
            ended => NodeOrder::Answer(ended.into()),
        };
        if order != NodeOrder::Answer(NodeStatus::Running) {
            actions.remove(index);
        }
        order
    }

    fn start_within(&mut self, key: u64, call: &InnerCall) -> Progress {
        self.turn.owner = key;
        let id = self.turn.act_within(call.file.as_str(), call);
        self.turn.poll(id).unwrap_or(Progress::Failed)
    }

    fn reassign(&mut self, kept: &[(u64, u64)]) {
        let new_key = |old: u64| kept.iter().find(|keys| keys.0 == old).map(|keys| keys.1);
        self.turn.cancel(|action| new_key(action.owner).is_none());
        for action in &mut self.turn.actions.running {
            action.owner = new_key(action.owner).unwrap_or_default();
        }
    }

    #[inline]
    fn trace(&mut self) -> Option<&mut Trace> {
        self.trace.as_deref_mut()
    }

    fn name(&self, handle: Handle) -> String {
        self.turn.name(handle)
    }
}
