//! One plan, as it is compiled.

use cunning_logic::Term;
use cunning_logic::machine::Conjunction;
use cunning_logic::syntax::{Scope, Span};
use serde::{Deserialize, Serialize};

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
    /// `^!g`
    GoalState,
}

impl Kind {
    /// The one that a program means by these signs.
    pub fn written(signs: &str) -> Option<Kind> {
        use Kind::*;
        let all = [Added, Removed, Achieve, AchieveFailed, Test, TestFailed, GoalState];
        all.into_iter().find(|kind| kind.signs() == signs)
    }

    pub fn signs(self) -> &'static str {
        match self {
            Kind::Added => "+",
            Kind::Removed => "-",
            Kind::Achieve | Kind::Message => "+!",
            Kind::AchieveFailed | Kind::MessageFailed => "-!",
            Kind::Test => "+?",
            Kind::TestFailed => "-?",
            Kind::GoalState => "^!",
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

    /// Whether it is no failure if no plan answers it.
    pub fn is_news(self) -> bool {
        matches!(self, Kind::Added | Kind::Removed | Kind::GoalState)
    }
}

#[derive(Clone)]
pub struct Plan {
    /// Its label, or else its goal and a hash of its trigger and context, so that editing its body keeps it.
    pub id: String,
    pub label: Option<String>,
    /// All of it as data, with a label that has its sources.
    pub term: Term,
    pub scope: Scope,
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

#[derive(Clone)]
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
    /// All of it as data, with its prefix or its blocks, and the step that follows all of that.
    pub whole: Term,
    pub after: u32,
}

/// Whose event a change of belief raises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Same,
    New,
}

/// Most act on the step's term.
#[derive(Clone)]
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
    /// The first step of each branch, and whether all must finish.
    Fork(Vec<u32>, bool),
    Join,
}

/// The internal actions that change the agent, and so can only be steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Abolish,
    Assert {
        at_back: bool,
    },
    SetProperty,
    Wait,
    At,
    Signal,
    /// `.fail` with annotations for the failure.
    Fail,
    DropIntention,
    DropDesire,
    DropEvent,
    DropAll {
        intentions: bool,
        events: bool,
    },
    SucceedGoal,
    FailGoal,
    /// What a `hard_deadline` does to its goal.
    MissDeadline,
    Suspend,
    Resume,
    AddPlan,
    RemovePlan,
    Include,
    Send,
    Broadcast,
    /// Offers a service, or withdraws it.
    Register(bool),
    Subscribe,
    CreateAgent,
    KillAgent,
    StopAll,
    /// Only the built-in plans have these two.
    Reply,
    Receive,
}
