//! The interpreter: an agent's state, and the reasoning cycle that changes it.

pub mod agenda;
mod alarms;
mod beliefs;
mod collections;
mod conditions;
mod cycle;
mod effects;
mod explain;
mod failure;
mod forks;
mod goal_states;
mod initial;
pub mod intention;
mod interrupting;
mod introspection;
mod mail;
mod memory;
mod outcome;
mod perception;
mod primitives;
mod pursuers;
mod rules;
mod services;
mod steps;
mod suspended;
mod suspending;
mod topic;
mod waits;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use agenda::Agenda;
pub use agenda::Alarm;
pub use beliefs::{source, sourced};
use cunning_core::{Decision, Stream};
use cunning_logic::machine::{Database, Detached, Key, Spares};
use cunning_logic::syntax::Span;
use cunning_logic::{Symbol, Term};
pub use explain::brief;
pub use initial::STARTING_WORK;
use intention::{Event, Intention};
pub use mail::{FORCES, Message};
use serde::{Deserialize, Serialize};

use crate::Output;
use crate::code::{Code, Kind};
use crate::plan_edit::{Change, Edit};
use crate::vocabulary::Outside;

/// A cycle costs this much of the budget, beside the work of its queries.
pub const WORK_A_STEP: i64 = 16;

#[derive(Clone, Serialize, Deserialize)]
pub struct Mind {
    pub name: Symbol,
    pub dice: Stream,
    pub clock: Duration,
    /// Work done past the last budget, which the next one pays for.
    pub debt: i64,
    /// Rules are code, so [`Saved`](crate::Saved) keeps the beliefs in a form of its own.
    #[serde(skip)]
    pub beliefs: Database,
    pub percepts: Vec<Term>,
    /// Whether it knows that no two are equal, and that each has only a source, which is not itself. The next ones
    /// are then quicker to compare.
    #[serde(skip)]
    pub has_simple_percepts: bool,
    /// Whether it has removed what may be a percept, which it must then perceive again.
    pub has_forgotten: bool,
    pub agenda: Agenda,
    /// Events that the listening intentions have yet to hear.
    pub unheard: Vec<(Kind, Detached)>,
    pub acquaintances: Vec<Symbol>,
    pub inbox: VecDeque<Message>,
    pub outbox: Vec<Message>,
    /// A save holds this after all the rest, since its first version had no such thing.
    #[serde(skip)]
    pub holdings: Holdings,
    /// They are saved among the beliefs.
    #[serde(skip)]
    pub rules: rules::AddedRules,
}

/// What an agent has beside its beliefs, events and intentions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Holdings {
    /// To its plans, in order.
    pub changes: Vec<Change>,
    pub collections: collections::Collections,
    pub services: services::Services,
    /// Of namespaces. The arguments of each are the namespace, a key and a value.
    pub properties: Vec<Detached>,
    pub wakefulness: alarms::Wakefulness,
}

/// An intention whose step changes the code. No mind can be at work meanwhile, so the thinking breaks off for it.
pub struct Editing {
    pub intention: Box<Intention>,
    pub edit: Box<Edit>,
}

/// What the last `think` leaves for its caller.
#[derive(Clone, Default)]
pub struct Notes {
    pub output: Vec<Output>,
    pub decisions: Vec<Decision>,
    /// The plans that it took up with nothing to decide.
    pub entered: Vec<u32>,
    /// The last lines that it printed while it was explaining.
    pub printed: VecDeque<String>,
    /// For each goal, when its plan was last chosen, and how.
    pub latest: BTreeMap<(Kind, Option<Key>), (Duration, Arc<Decision>)>,
}

/// A mind at work.
pub struct Thinker<'a> {
    pub code: &'a Code,
    pub mind: &'a mut Mind,
    pub notes: &'a mut Notes,
    pub host: &'a mut dyn Outside,
    pub explains: bool,
    /// The most work that one step may take.
    pub step_limit: i64,
    /// Work left in the budget.
    pub credit: i64,
    pub memory_limit: usize,
    /// Its memory is counted when the credit falls below this.
    pub count_at: i64,
    /// What is being done, and for which intention, in case it passes a limit.
    pub span: Span,
    pub current: u64,
    /// Why an internal action last refused its arguments.
    pub complaint: Option<(Span, String)>,
    /// The last kind of event, with its plans: a loop asks for the same ones again.
    pub looked_up: Option<(Trigger, &'a [u32])>,
    pub spares: Spares,
    pub editing: Option<Editing>,
}

impl<'a> Thinker<'a> {
    /// With no budget yet.
    pub fn new(
        code: &'a Code,
        mind: &'a mut Mind,
        notes: &'a mut Notes,
        host: &'a mut dyn Outside,
    ) -> Thinker<'a> {
        let (explains, step_limit, credit, span, current, complaint, looked_up, spares) = Default::default();
        Thinker {
            code,
            mind,
            notes,
            host,
            explains,
            step_limit,
            credit,
            memory_limit: usize::MAX,
            count_at: i64::MIN,
            span,
            current,
            complaint,
            looked_up,
            spares,
            editing: None,
        }
    }
}

impl Mind {
    /// Tells the listening intentions of an event.
    #[inline]
    pub fn announce(&mut self, kind: Kind, literal: &Term) {
        if !self.agenda.listening.is_empty() {
            self.unheard.push((kind, literal.clone().into()));
        }
    }

    /// Raises an event for a new intention. A change of belief that no plan answers is not queued at all.
    pub fn raise(&mut self, code: &Code, kind: Kind, literal: Term) {
        self.announce(kind, &literal);
        if kind == Kind::Achieve {
            self.note_deadline(&literal);
            self.goal_state(code, &literal, "pending", Term::text(""));
        }
        if !kind.is_belief() || !code.relevant(kind, literal.key()).is_empty() {
            self.agenda.post(Event {
                kind,
                literal: Detached::from(literal).term,
                intention: None,
                replaces: false,
            });
        }
    }
}

/// What plans are filed under.
type Trigger = (Kind, Option<Key>);
