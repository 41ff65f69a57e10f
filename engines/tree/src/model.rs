//! A compiled tree, with its subtrees written out and every name resolved.

use std::ops::Range;

use cunning_core::{BrainElement, Problem, Source};
use cunning_engine::{NodeStatus, WordId, Words};
use cunning_expr::{Text, Type};
use std::sync::Arc;

use crate::datum::Datum;
use crate::script::{Expr, Script};
use crate::shape::Shape;

pub const ROOT: usize = 0;

pub struct Model {
    pub sources: Vec<Source>,
    pub words: Arc<Words>,
    /// A node's children are next to one another, and after it.
    pub nodes: Vec<Node>,
    /// For each node, what ticking it does not need.
    pub origins: Vec<Origin>,
    /// One for each node that is written, however many subtrees it stands in.
    pub elements: Vec<BrainElement>,
    pub slots: Vec<Slot>,
    pub awaited: Vec<AwaitedEvent>,
    /// The bytes of an agent's state: a status for each node, and then the nodes' own memory.
    pub state_size: usize,
    /// What a round of a built-in loop takes from a tick's budget: more in a large tree, where it may do more.
    pub round_cost: u64,
    /// Tells its agents from those of another tree.
    pub fingerprint: u32,
    pub warnings: Vec<Problem>,
}

pub struct Node {
    pub op: Op,
    pub first: u16,
    pub count: u16,
    /// Where its memory starts in an agent's state.
    pub at: u32,
    /// The owner of its running action. It does not change when other nodes are added.
    pub key: u64,
    pub hooks: Option<Box<Hooks>>,
}

/// The conditions that any node may have.
#[derive(Default)]
pub struct Hooks {
    /// In the order that they are tried: the value that stops the node, and what it then answers.
    pub guards: Vec<(Script, bool, NodeStatus)>,
    pub on_success: Option<Script>,
    pub on_failure: Option<Script>,
    pub on_halted: Option<Script>,
    pub post: Option<Script>,
}

pub struct Origin {
    pub file: usize,
    pub span: Range<usize>,
    pub parent: usize,
    pub element: usize,
    pub label: Text,
    pub is_named: bool,
    pub kind: String,
    /// Its ports and conditions, as written.
    pub attributes: Vec<(String, String)>,
    pub shape: Shape,
}

/// A port that takes a number, a status or the like holds any expression.
#[repr(u8)]
pub enum Op {
    /// A `Sequence` goes on after success, and a `Fallback` after failure.
    Sequence {
        goes_on: NodeStatus,
        yields: bool,
    },
    Reactive {
        goes_on: NodeStatus,
    },
    /// That of version 3 never yields, and a halt rewinds it.
    SequenceWithMemory {
        is_old: bool,
    },
    Parallel(Box<[Expr; 2]>),
    ParallelAll(Box<Expr>),
    IfThenElse,
    WhileDoElse,
    /// The variable, and then each case.
    Switch(Vec<Expr>),
    TryCatch(Box<Expr>),
    Choose {
        file: Text,
        choice: Text,
    },
    /// Its answers when its child succeeds, fails and is skipped.
    Map([NodeStatus; 3]),
    Repeat {
        counts: NodeStatus,
        yields: bool,
        rounds: Box<Expr>,
    },
    RunOnce(Box<Expr>),
    Timeout(Box<Expr>),
    Delay(Box<Expr>),
    Precondition(Box<(Script, Expr)>),
    Loop(Box<Loop>),
    /// With no child it is `WasEntryUpdated`.
    IfUpdated {
        slot: usize,
        otherwise: NodeStatus,
    },
    /// Two values, and the answer if they differ.
    BlackboardCheck(Box<[Expr; 3]>),
    Constant(NodeStatus),
    Script(Box<Script>),
    Condition(Box<Script>),
    Set {
        slot: usize,
        value: Box<Expr>,
    },
    Unset(usize),
    Sleep(Box<Expr>),
    /// The slot that is set when the event comes, and where each of its values is copied from and to.
    Heard(usize, Box<[(usize, usize)]>),
    /// One that runs keeps the arguments that it started with in the slots from `kept` on.
    Action {
        word: WordId,
        runs: bool,
        kept: u32,
        arguments: Box<[Expr]>,
    },
    /// One of the host's own nodes, with each of its ports.
    Host {
        word: WordId,
        ports: Box<[HostPort]>,
    },
    Achieve(Box<Goal>),
}

pub struct Loop {
    pub queue: Expr,
    /// `None` for whole numbers.
    pub kind: Option<Type>,
    pub value: Option<usize>,
    pub if_empty: Expr,
}

pub struct HostPort {
    pub input: Expr,
    pub output: Option<usize>,
    /// `None` if it takes any value.
    pub kind: Option<Type>,
}

pub struct Goal {
    pub file: Text,
    pub name: Text,
    pub arguments: Vec<Expr>,
}

/// A place in an agent's blackboards.
pub struct Slot {
    pub name: String,
    /// The `SubTree` whose blackboard has it, or the action whose argument it is. `None` in the main blackboard.
    pub owner: Option<usize>,
    pub initial: Option<Datum>,
    /// That of the ports that use it.
    pub kind: Option<Type>,
    /// Whether a node writes it.
    pub is_written: bool,
    /// Whether a port names it, so that `=` needs no `:=` before it.
    pub is_port: bool,
}

pub struct AwaitedEvent {
    pub name: Text,
    /// It is set from the event's arrival to the end of the next tick.
    pub slot: usize,
    pub fields: Vec<(Text, usize)>,
}

impl Slot {
    /// Starts the name of a slot that is the engine's own.
    pub const HIDDEN: char = '#';

    pub fn is_hidden(&self) -> bool {
        self.name.starts_with(Slot::HIDDEN)
    }
}

impl Node {
    #[inline]
    pub fn children(&self) -> Range<usize> {
        self.first.into()..usize::from(self.first) + usize::from(self.count)
    }

    /// Whether the host, or an inner brain, is at work while it runs.
    pub fn has_an_action(&self) -> bool {
        self.count == 0 && matches!(self.op, Op::Action { runs: true, .. } | Op::Host { .. } | Op::Achieve(_))
    }

    /// The bytes that it needs beside its status.
    pub fn memory_size(&self) -> usize {
        match self.op {
            Op::RunOnce(_) | Op::Precondition(_) => 1,
            Op::IfThenElse | Op::Switch(_) | Op::Choose { .. } => 2,
            Op::Sequence { .. } | Op::SequenceWithMemory { .. } | Op::TryCatch(_) | Op::Repeat { .. } => 4,
            Op::IfUpdated { .. } => 5,
            Op::Timeout(_) | Op::Delay(_) | Op::Sleep(_) => 8,
            Op::Loop(_) => 9,
            Op::Host { .. } if self.count > 0 => 32,
            _ => 0,
        }
    }

    /// Whether its memory starts with the place among its children that it has reached.
    pub fn has_cursor(&self) -> bool {
        use Op::*;
        matches!(
            self.op,
            Sequence { .. }
                | SequenceWithMemory { .. }
                | TryCatch(_)
                | IfThenElse
                | Switch(_)
                | Choose { .. }
        )
    }
}

impl Model {
    pub fn error(&self, node: usize, message: impl Into<String>) -> Problem {
        let origin = &self.origins[node];
        self.sources[origin.file].error(origin.span.clone(), message)
    }

    /// Whether a node is a leaf that only tests something.
    pub fn is_condition(&self, node: usize) -> bool {
        self.nodes[node].count == 0
            && match self.nodes[node].op {
                Op::Condition(_) | Op::Heard(..) | Op::IfUpdated { .. } => true,
                Op::Host { word, .. } => !self.words.get(word).runs,
                _ => false,
            }
    }

    /// The entries of the main blackboard, which a host can read and write.
    pub fn main_slots(&self) -> impl Iterator<Item = (usize, &Slot)> + Clone {
        self.slots.iter().enumerate().filter(|(_, slot)| slot.owner.is_none() && !slot.is_hidden())
    }

    pub fn main_slot(&self, name: &str) -> Option<usize> {
        self.main_slots().find(|slot| slot.1.name == name).map(|slot| slot.0)
    }
}
