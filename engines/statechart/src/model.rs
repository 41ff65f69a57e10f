//! A chart after loading: every name resolved to an index, and every part of an agent given its word.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use cunning_core::{BrainElement, Source};
use cunning_expr::{Text, Type};
use serde::Serialize;

use crate::event::{Class, Classes};
use crate::statement::{Block, Code, Payload, Send};

/// The `<scxml>` element, which is always active.
pub(crate) const ROOT: usize = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "statechart.ts", rename = "StateKind"))]
#[serde(rename_all = "camelCase")]
pub(crate) enum Kind {
    Atomic,
    Compound,
    Parallel,
    Final,
    ShallowHistory,
    DeepHistory,
}

impl Kind {
    pub(crate) fn is_history(self) -> bool {
        matches!(self, Kind::ShallowHistory | Kind::DeepHistory)
    }

    pub(crate) fn is_leaf(self) -> bool {
        matches!(self, Kind::Atomic | Kind::Final)
    }
}

/// States are numbered in document order, so that a state's descendants are a range.
#[derive(Debug)]
pub(crate) struct State {
    pub(crate) id: String,
    /// Its id after its chart's prefix, which no other state of the agent has.
    pub(crate) key: String,
    /// Whether its id was made up from its number, because it was written without one.
    pub(crate) is_anonymous: bool,
    pub(crate) kind: Kind,
    pub(crate) span: Range<usize>,
    pub(crate) parent: usize,
    pub(crate) descendants: Range<usize>,
    /// Without the history states.
    pub(crate) children: Vec<usize>,
    pub(crate) histories: Vec<usize>,
    /// Where a compound state starts, or a history state that remembers nothing.
    pub(crate) default: Vec<usize>,
    pub(crate) on_default: Block,
    pub(crate) on_entry: Block,
    pub(crate) on_exit: Block,
    pub(crate) on_event: Vec<usize>,
    pub(crate) eventless: Vec<usize>,
    /// `done.state.ID`.
    pub(crate) done: Text,
    pub(crate) done_data: Option<Box<Payload>>,
    /// The word that holds when it was entered, if anything asks.
    pub(crate) stamp: Option<usize>,
    /// The words that hold what a history state remembers.
    pub(crate) memory: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Transition {
    pub(crate) source: usize,
    pub(crate) span: Range<usize>,
    /// The `event` attribute as written.
    pub(crate) event: String,
    pub(crate) classes: Vec<Class>,
    pub(crate) guard: Option<Code>,
    pub(crate) targets: Vec<usize>,
    pub(crate) internal: bool,
    /// The state within which everything is left, unless that depends on a history.
    pub(crate) domain: Option<usize>,
    pub(crate) content: Block,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) kind: Type,
    /// For [`Type::Any`], its index in the session's data.
    pub(crate) word: usize,
    pub(crate) initial: Option<Code>,
    /// The variables that its initial value reads.
    pub(crate) inputs: Vec<usize>,
    /// Nothing assigns to it, so it is a designer's setting.
    pub(crate) is_setting: bool,
    pub(crate) late: Option<LateBinding>,
}

/// For a variable that gets its first value when a state is first entered.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LateBinding {
    pub(crate) state: usize,
    /// The word that is 1 once it has.
    pub(crate) is_bound: usize,
}

/// What a [`Local`](cunning_expr::Local) stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slot {
    Variable {
        index: usize,
        word: usize,
        kind: Type,
    },
    In(usize),
    TimeSince {
        stamp: usize,
    },
    Event,
    EventPart(&'static str),
    EventData(Text, Type),
    /// The chart's `name`.
    Name(Text),
    SessionId,
    Processors,
}

#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) source: Source,
    /// Among the charts of one agent. The outermost is 0.
    pub(crate) number: usize,
    /// Empty, or for an invoked chart the keys of the `<invoke>`s that lead to it.
    pub(crate) prefix: String,
    pub(crate) states: Vec<State>,
    pub(crate) state_by_id: HashMap<String, usize>,
    pub(crate) transitions: Vec<Transition>,
    pub(crate) sends: Vec<Send>,
    pub(crate) invokes: Vec<Invoke>,
    pub(crate) variables: Vec<Variable>,
    /// The `<script>`s under `<scxml>`.
    pub(crate) script: Block,
    /// Whether its own events need more than an [`Event`](crate::Event) holds.
    pub(crate) has_envelopes: bool,
    /// Whether `_event` may be read in a later call than the one that brought it.
    pub(crate) keeps_event: bool,
    pub(crate) has_eventless: bool,
    pub(crate) has_history: bool,
    /// Whether a transition names `error.communication`, or `error`.
    pub(crate) awaits_errors: bool,
    pub(crate) slots: Vec<Slot>,
    pub(crate) classes: Classes,
    pub(crate) layout: Layout,
    /// Made when first asked for, so that a chart that is never explained does not pay for them.
    pub(crate) elements: OnceLock<Elements>,
}

/// An `<invoke>` of a chart.
#[derive(Debug)]
pub(crate) struct Invoke {
    pub(crate) state: usize,
    pub(crate) span: Range<usize>,
    /// Names it in a save.
    pub(crate) key: String,
    pub(crate) id: Option<Text>,
    pub(crate) id_location: Option<usize>,
    pub(crate) type_code: Option<Code>,
    pub(crate) parameters: Vec<(Text, Code)>,
    pub(crate) forwards: bool,
    pub(crate) finalize: Block,
    /// For an empty `<finalize>`, the variable that takes each field of the chart's events.
    pub(crate) returned: Vec<(Text, usize)>,
    /// Loaded for this `<invoke>` alone, with the types that it gives.
    pub(crate) chart: Model,
}

/// Numbered as the model's states and transitions are.
#[derive(Debug)]
pub(crate) struct Elements {
    pub(crate) states: Vec<BrainElement>,
    pub(crate) transitions: Vec<BrainElement>,
}

/// An agent's words: a header, the active states, the variables, then only what this chart needs of a clock,
/// entry times and histories. Pending timers follow, soonest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) active: Range<usize>,
    pub(crate) clock: Option<usize>,
    pub(crate) timers: usize,
    /// A timer is its due time, its `<send>`, and that one's data.
    pub(crate) timer_words: usize,
    /// Room for one timer of each `<send>` that can wait.
    pub(crate) capacity: usize,
    /// How many variables are in the session, and not in words.
    pub(crate) data: usize,
}

impl Layout {
    /// By an agent's clock, since the time in its word `stamp`.
    #[inline]
    pub(crate) fn seconds_since(&self, words: &[u64], stamp: usize) -> f64 {
        self.clock.map_or(0, |word| words[word]).saturating_sub(words[stamp]) as f64 / 1e9
    }
}

impl Model {
    pub(crate) fn has_session(&self) -> bool {
        self.has_envelopes || self.keeps_event || self.layout.data > 0
    }

    /// Itself, and every chart that it may invoke, at any depth.
    pub(crate) fn family(&self) -> Vec<&Model> {
        [self].into_iter().chain(self.invokes.iter().flat_map(|invoke| invoke.chart.family())).collect()
    }

    #[inline]
    pub(crate) fn is_inside(&self, state: usize, ancestor: usize) -> bool {
        self.states[ancestor].descendants.contains(&state)
    }

    /// The state and its ancestors, upward, without the root.
    pub(crate) fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| Some(self.states[state].parent))
            .take_while(|&state| state != ROOT)
    }

    /// Whether two states are in different regions of one parallel state.
    pub(crate) fn are_side_by_side(&self, a: usize, b: usize) -> bool {
        let shared = self.lineage(a).find(|&ancestor| ancestor == b || self.is_inside(b, ancestor));
        shared.is_some_and(|shared| shared != a && shared != b && self.states[shared].kind == Kind::Parallel)
    }

    /// The state within which a transition leaves and enters, given the first and last of its targets.
    pub(crate) fn domain(&self, transition: &Transition, first: usize, last: usize) -> usize {
        let source = transition.source;
        let holds_targets = |&state: &usize| {
            self.states[state].kind == Kind::Compound
                && self.is_inside(first, state)
                && self.is_inside(last, state)
        };
        self.lineage(source).skip(usize::from(!transition.internal)).find(holds_targets).unwrap_or(ROOT)
    }

    /// Such as `Move -> Attack`.
    pub(crate) fn label(&self, transition: &Transition) -> String {
        let source = &self.states[transition.source].id;
        match transition.targets[..] {
            [] => [source, " (stays)"].concat(),
            [target] => [source, " -> ", &self.states[target].id].concat(),
            _ => [source, " -> ", &self.names(transition.targets.iter().copied())].concat(),
        }
    }

    pub(crate) fn names(&self, states: impl Iterator<Item = usize>) -> String {
        states.map(|state| self.states[state].id.as_str()).collect::<Vec<_>>().join(" + ")
    }
}
