//! What a game's function is given.

use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};

use cunning_runtime::{ActionCall, Handle, Phase, Progress};

use crate::status::{Outcome, member};
use crate::value::{CunningField, CunningValue};

/// Why the function of an action that runs, or of a tree's node, is called.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningPhase {
    /// The brain has just asked for it.
    CunningStart,
    /// It was running at the last step.
    CunningContinue,
    /// The brain no longer wants it. The answer is ignored.
    CunningCancel,
}

/// How an action or a tree's node stands.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningProgress {
    /// It has done its work.
    CunningSucceeded,
    /// It could not.
    CunningFailed,
    /// It is asked again at the next step.
    CunningRunning,
    /// Only for a tree's node: its parent goes on as if it were not there.
    CunningSkipped,
    /// Only of a node's child: it has just been halted.
    CunningIdle,
}

/// One call of a game's function.
#[repr(C)]
#[derive(Debug)]
pub struct CunningCall {
    /// Whose brain is asking.
    pub agent: u64,
    /// Of an action that runs. It is the same from its start to its end, and cunning_finish takes it.
    pub action: u64,
    /// Of an action that runs, or of a node.
    pub phase: CunningPhase,
    /// The function sets this CunningProgress. It is CUNNING_SUCCEEDED at first.
    pub progress: u32,
    /// A fact or a calculation sets the field of its declared type. Text must outlive the function, as a literal
    /// does; give any other with cunning_answer.
    pub result: CunningValue,
    /// In the order declared. The text of a typed one lasts as long as the process.
    pub arguments: *const CunningValue,
    /// NULL unless the word is a tree's node.
    pub node: *mut CunningNode,
    /// Of the arguments.
    pub count: u32,
}

/// The function behind a word.
pub type CunningFunction = Option<unsafe extern "C" fn(user: *mut c_void, call: *mut CunningCall)>;

/// What a decorator or a control does next. It is called again after each child that it ticks or halts.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningOrder {
    /// It ends the tick with the call's `progress`. After success or failure, all its children are halted.
    CunningAnswerParent,
    /// It ticks `child`.
    CunningTickChild,
    /// It halts `child`, if that is running.
    CunningHaltChild,
}

/// The part of a call that only a tree's node has.
#[repr(C)]
#[derive(Debug)]
pub struct CunningNode {
    /// The seconds of game time since the tree started.
    pub now: f64,
    /// A decorator's or a control's own numbers, which it may change. They are 0 at first, and are saved with the agent.
    pub memory: [f64; 4],
    /// How many it has.
    pub children: u32,
    /// The one that it has just ticked or halted, from 0, or -1 at the start of a tick. An order sets it.
    pub child: i32,
    /// The CunningProgress that this child gave.
    pub answer: u32,
    /// The function may set this CunningOrder.
    pub order: u32,
    /// Its `name` in the tree, or else its kind.
    pub label: *const c_char,
    /// As declared. One that the tree leaves out is CUNNING_NONE, and a leaf that is cancelled has none.
    pub ports: *const CunningField,
    /// Of the ports.
    pub count: u32,
}

impl CunningCall {
    #[inline]
    pub(crate) fn new(agent: Handle, arguments: &[CunningValue]) -> CunningCall {
        CunningCall {
            agent: agent.0,
            action: 0,
            phase: CunningPhase::CunningStart,
            progress: CunningProgress::CunningSucceeded as u32,
            result: CunningValue::NONE,
            arguments: if arguments.is_empty() { null() } else { arguments.as_ptr() },
            node: null_mut(),
            count: arguments.len() as u32,
        }
    }

    #[inline]
    pub(crate) fn of_action(self, call: ActionCall) -> CunningCall {
        CunningCall { action: call.id.0, phase: call.phase.into(), ..self }
    }

    pub(crate) fn progress(&self) -> Outcome<Progress> {
        member("progress", &[Progress::Succeeded, Progress::Failed, Progress::Running], self.progress)
    }
}

impl From<Phase> for CunningPhase {
    fn from(phase: Phase) -> CunningPhase {
        match phase {
            Phase::Start => CunningPhase::CunningStart,
            Phase::Continue => CunningPhase::CunningContinue,
            Phase::Cancel => CunningPhase::CunningCancel,
        }
    }
}
