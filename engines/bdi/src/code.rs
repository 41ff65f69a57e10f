//! A program as it is compiled.

use cunning_core::{BrainElement, BrainElementKind, Place, Problem, Source};
use cunning_logic::Term;
use cunning_logic::machine::{Clause, Conjunction, Key};
use cunning_logic::syntax::Span;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Word;

/// In place of a step's index: the plan has no more.
pub const END: u32 = u32::MAX;

/// What an event says of its literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Added,
    Removed,
    Achieve,
    AchieveFailed,
    Test,
    TestFailed,
    /// Only the built-in plans hear these two.
    Message,
    MessageFailed,
}

impl Kind {
    pub const WRITTEN: [Kind; 6] =
        [Kind::Added, Kind::Removed, Kind::Achieve, Kind::AchieveFailed, Kind::Test, Kind::TestFailed];

    pub fn signs(self) -> &'static str {
        match self {
            Kind::Added => "+",
            Kind::Removed => "-",
            Kind::Achieve | Kind::Message => "+!",
            Kind::AchieveFailed | Kind::MessageFailed => "-!",
            Kind::Test => "+?",
            Kind::TestFailed => "-?",
        }
    }

    /// The event that a goal's failure raises; `None` for what is not a goal.
    pub fn failure(self) -> Option<Kind> {
        match self {
            Kind::Achieve => Some(Kind::AchieveFailed),
            Kind::Test => Some(Kind::TestFailed),
            Kind::Message => Some(Kind::MessageFailed),
            _ => None,
        }
    }

    pub fn is_belief(self) -> bool {
        matches!(self, Kind::Added | Kind::Removed)
    }
}

pub struct Plan {
    /// Its label, or else its goal and a hash of its trigger and context, so that editing its body keeps it.
    pub id: String,
    pub label: Option<String>,
    pub is_atomic: bool,
    pub kind: Kind,
    pub trigger: Term,
    /// Whether the trigger's arguments are the plan's first variables, in order, and it asks for no annotation.
    pub takes_anything: bool,
    /// Of the trigger.
    pub span: Span,
    /// From its label to its full stop.
    pub whole: Span,
    pub context: Conjunction,
    pub steps: Vec<Step>,
    pub first: u32,
    pub variables: u32,
    /// Of its tokens, so that it is known again after an edit elsewhere in its file.
    pub fingerprint: u64,
}

pub struct Step {
    pub work: Work,
    /// Computes the functions in its terms that read beliefs or draw lots.
    pub prelude: Conjunction,
    /// As written, for `code(…)`.
    pub term: Term,
    /// Whether that is a literal that has its name and its source already.
    pub is_complete: bool,
    pub span: Span,
    pub next: u32,
}

/// Whose event a change of belief raises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Same,
    New,
}

/// Most act on the step's term.
pub enum Work {
    Achieve,
    Spawn,
    Add {
        focus: Focus,
        at_back: bool,
    },
    Remove(Focus),
    Replace,
    Test(Conjunction),
    /// A relation or an internal action, and the error that its failure gives.
    Check(Conjunction, &'static str),
    /// One of the host's words; `None` if that is known only once a variable is bound, or there is no host.
    Act(Option<usize>),
    Effect(Effect),
    /// Its condition, if it waits for one.
    Wait(Conjunction),
    If {
        condition: Conjunction,
        then: u32,
    },
    While {
        condition: Conjunction,
        body: u32,
    },
    For {
        query: Conjunction,
        variables: Vec<Term>,
        body: u32,
    },
}

/// The internal actions that change the agent, and so can only be steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Abolish,
    Wait,
    DropIntention,
    DropDesire,
    SucceedGoal,
    FailGoal,
    Send,
    Broadcast,
    Reply,
}

/// A fact or a goal that an agent starts with.
pub struct Initial {
    pub clause: Clause,
    pub prelude: Conjunction,
    pub span: Span,
    pub fingerprint: u64,
}

#[derive(Default)]
pub struct Code {
    /// The program's files, then the built-in plans, and then each plan that a reload replaced while it ran.
    pub sources: Vec<Source>,
    /// The index of the built-in plans among them.
    pub built_in: u32,
    pub words: Vec<Word>,
    pub plans: Vec<Plan>,
    /// Facts and rules.
    pub beliefs: Vec<Initial>,
    pub goals: Vec<Initial>,
    /// In source order. Under `None` are those whose trigger is a variable, which every other list includes.
    pub relevant: FxHashMap<(Kind, Option<Key>), Vec<u32>>,
    pub warnings: Vec<Problem>,
    /// `[source(self)]`
    pub from_self: Term,
}

impl Code {
    #[inline]
    pub fn relevant(&self, kind: Kind, key: Option<Key>) -> &[u32] {
        self.relevant
            .get(&(kind, key))
            .or_else(|| self.relevant.get(&(kind, None)))
            .map_or(&[], Vec::as_slice)
    }

    pub fn step(&self, plan: u32, step: u32) -> Option<&Step> {
        self.plans.get(plan as usize)?.steps.get(step as usize)
    }

    pub fn source(&self, span: Span) -> &Source {
        &self.sources[span.file as usize]
    }

    pub fn place(&self, span: Span) -> Place {
        self.source(span).place(span.start as usize)
    }

    /// As written, on one line.
    pub fn text(&self, span: Span) -> String {
        self.source(span).text()[span.range()].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn label(&self, plan: &Plan) -> String {
        plan.label.clone().unwrap_or_else(|| self.text(plan.span))
    }

    /// `None` for a built-in plan.
    pub fn part(&self, plan: &Plan) -> Option<BrainElement> {
        let part = || {
            BrainElement::new(BrainElementKind::Plan, self.label(plan), self.place(plan.span))
                .with_id(&plan.id)
        };
        (!self.is_built_in(plan.span)).then(|| part().considered(format!("on `{}`", self.text(plan.span))))
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Problem {
        self.source(span).error(span.range(), message)
    }

    pub fn is_built_in(&self, span: Span) -> bool {
        span.file == self.built_in
    }

    /// Whether it is from an earlier version of the files, kept for an intention to finish.
    pub fn is_outdated(&self, span: Span) -> bool {
        span.file > self.built_in
    }

    /// Whether it is in the program's files as they are now.
    pub fn is_written(&self, span: Span) -> bool {
        span.file < self.built_in
    }
}
