//! The nodes that a host adds to behaviour trees. Their state is kept in the agent, so they save and replay.

use std::time::Duration;

use cunning_core::{Direction, HostDeclaration, Parameter, Port, Problem, Role};
use cunning_expr::{Handle, Text, Type, Typed, Value};
use cunning_logic::{Symbol, Term, Verdict};
use serde::{Deserialize, Serialize};

use crate::{ActionCall, Phase, Progress, ToTerm, from_term};

/// How a tree's node stands, or what it answers to a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NodeStatus {
    /// It has not started, or has been halted. No tick answers this.
    #[default]
    Idle,
    /// It goes on at its next tick.
    Running,
    /// It has done its work, or its condition holds.
    Success,
    /// It could not do its work, or its condition does not hold.
    Failure,
    /// Its parent goes on as if it were not there.
    Skipped,
}

/// What one of the host's controls or decorators does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeOrder {
    /// Ticks the child at this index, from 0.
    Tick(usize),
    /// Halts that child if it is running, and leaves it idle.
    Halt(usize),
    /// Ends the tick. After success or failure, all its children are halted.
    Answer(NodeStatus),
}

/// One call of the host's function for a node.
#[derive(Debug)]
pub struct NodeCall<'a> {
    /// It starts when it was not running. A leaf is cancelled when it is halted, and then has no ports.
    pub action: ActionCall,
    /// Its `name` in the tree, or else its kind.
    pub label: Text,
    /// The game time since the tree started.
    pub now: Duration,
    /// How many it has.
    pub children: usize,
    /// The child that it has just ticked, with the answer; or has just halted, and which is idle. `None` at the start of a tick.
    pub child: Option<(usize, NodeStatus)>,
    /// A control's or a decorator's own numbers. They are 0 at first, and last as long as the agent.
    pub memory: [f64; 4],
    /// As declared.
    pub ports: &'a [Parameter],
    /// One for each port.
    #[doc(hidden)]
    pub values: &'a mut [Option<Value>],
    /// A bit for each port that has been set.
    #[doc(hidden)]
    pub written: u32,
}

impl NodeStatus {
    /// In the order of their numbers.
    pub const ALL: [NodeStatus; 5] = [
        NodeStatus::Idle,
        NodeStatus::Running,
        NodeStatus::Success,
        NodeStatus::Failure,
        NodeStatus::Skipped,
    ];

    /// Such as `running`.
    pub fn name(self) -> &'static str {
        ["idle", "running", "success", "failure", "skipped"][self as usize]
    }

    /// Whether it is success or failure.
    #[inline]
    pub fn is_finished(self) -> bool {
        matches!(self, NodeStatus::Success | NodeStatus::Failure)
    }
}

impl From<Progress> for NodeStatus {
    #[inline]
    fn from(progress: Progress) -> NodeStatus {
        match progress {
            Progress::Running => NodeStatus::Running,
            Progress::Succeeded => NodeStatus::Success,
            Progress::Failed => NodeStatus::Failure,
        }
    }
}

/// Text is a string here, since a port may have no type to tell the text `true` from the boolean.
fn spell(value: Value) -> Term {
    if let Value::Text(text) = value { Term::text(text.as_str()) } else { value.to_term() }
}

fn read(term: &Term) -> Option<Value> {
    let kinds = [Type::Number, Type::Boolean, Type::Vector, Type::Handle];
    term.as_text().map(Value::from).or_else(|| kinds.into_iter().find_map(|kind| from_term(term, kind).ok()))
}

impl NodeCall<'_> {
    /// How many ports a node can have.
    pub const MOST_PORTS: usize = 32;

    /// The value of a port. `None` if the tree left it out, its entry is not set, or it has another type.
    pub fn get<T: Typed>(&self, port: &str) -> Option<T> {
        let value = self.values[self.ports.iter().position(|it| it.name == port)?]?;
        (value.kind() == T::TYPE).then(|| T::from_value(value))
    }

    /// Writes a port's entry of the blackboard. It is false if the node has no such output.
    pub fn set(&mut self, port: &str, value: impl Into<Value>) -> bool {
        let is_output = |it: &Parameter| it.port.as_ref().is_some_and(|it| it.direction != Direction::In);
        let Some(index) = self.ports.iter().position(|it| it.name == port && is_output(it)) else {
            return false;
        };
        self.values[index] = Some(value.into());
        self.written |= 1 << index;
        true
    }

    /// What a node does whose host is not here: a leaf succeeds, and any other runs its children as a `Sequence` does.
    pub fn stand_in(&mut self) -> NodeOrder {
        let next = match self.child {
            None if self.action.phase == Phase::Start => 0,
            None => self.memory[0] as usize,
            Some((child, NodeStatus::Success | NodeStatus::Skipped)) => child + 1,
            Some((_, status)) => return NodeOrder::Answer(status),
        };
        self.memory[0] = next as f64;
        if next < self.children { NodeOrder::Tick(next) } else { NodeOrder::Answer(NodeStatus::Success) }
    }

    /// A leaf's running action has its label as its one argument.
    pub(crate) fn cancelling(action: ActionCall, arguments: &[Value]) -> NodeCall<'static> {
        let label = arguments.first().map(|&label| Text::from_value(label)).unwrap_or_default();
        let (now, children, child, memory, ports, values, written) = Default::default();
        NodeCall { action, label, now, children, child, memory, ports, values, written }
    }

    /// What tells it from another call, as the arguments of an action on terms.
    #[doc(hidden)]
    pub fn to_terms(&self) -> Vec<Term> {
        let child = self.child.map(|(index, status)| Term::literal(status.name(), (index as f64,)));
        let ports = self.port_terms(|_| true);
        [spell(self.label.into()), Handle(self.action.id.0).to_term()]
            .into_iter()
            .chain(child)
            .chain(ports)
            .collect()
    }

    /// All that came of it, as that action's verdict.
    #[doc(hidden)]
    pub fn to_verdict(&self, order: NodeOrder) -> Verdict {
        let is_plain = self.children == 0 && self.written == 0;
        let order = match order {
            NodeOrder::Answer(NodeStatus::Running) if is_plain => return Verdict::Underway,
            NodeOrder::Answer(NodeStatus::Success) if is_plain => return Verdict::Done,
            NodeOrder::Answer(NodeStatus::Failure) if is_plain => return Verdict::Refused,
            NodeOrder::Answer(status) => status.name().into(),
            NodeOrder::Tick(child) => Term::literal("tick", (child as f64,)),
            NodeOrder::Halt(child) => Term::literal("halt", (child as f64,)),
        };
        let written = self.port_terms(|index| self.written >> index & 1 == 1);
        Verdict::Found([order, Term::list(self.memory)].into_iter().chain(written).collect())
    }

    pub(crate) fn take_verdict(&mut self, verdict: Verdict) -> NodeOrder {
        let found = match verdict {
            Verdict::Found(found) => found,
            Verdict::Done => return self.stand_in(),
            Verdict::Underway => return NodeOrder::Answer(NodeStatus::Running),
            _ => Vec::new(),
        };
        let [order, memory, written @ ..] = &found[..] else { return NodeOrder::Answer(NodeStatus::Failure) };
        for (own, given) in self.memory.iter_mut().zip(memory.items()) {
            *own = given.number().unwrap_or(f64::NAN);
        }
        for port in written {
            if let [name, value] = port.arguments()
                && let Some((name, value)) = name.as_text().zip(read(value))
            {
                self.set(name, value);
            }
        }
        match (order.name().map_or("", Symbol::name), order.arguments().first().and_then(Term::number)) {
            ("tick", Some(child)) => NodeOrder::Tick(child as usize),
            ("halt", Some(child)) => NodeOrder::Halt(child as usize),
            (name, _) => NodeOrder::Answer(
                NodeStatus::ALL.into_iter().find(|it| it.name() == name).unwrap_or_default(),
            ),
        }
    }

    fn port_terms(&self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = Term> {
        let wanted = self.ports.iter().zip(&*self.values).enumerate().filter(move |port| is_wanted(port.0));
        wanted.filter_map(|(_, (port, value))| {
            Some(Term::literal("port", (Term::text(&port.name), spell((*value)?))))
        })
    }
}

/// Reads a signature such as `FindCover(within: number = 10, out place: vector)`. A port is an input unless `out` or
/// `inout` comes before its name, and holds any value unless it has a type.
pub fn declare_node(role: Role, signature: &str, about: &str) -> Result<HostDeclaration, Problem> {
    let (name, ports) = signature.trim().split_once('(').unwrap_or((signature, ")"));
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let read = |port: &str| {
        let (port, default) =
            port.split_once('=').map_or((port, None), |(port, it)| (port, Some(it.trim().to_owned())));
        let (port, kind) = port.split_once(':').unwrap_or((port, ""));
        let (direction, name) = match port.split_whitespace().collect::<Vec<_>>()[..] {
            [name] => (Direction::In, name),
            ["out", name] => (Direction::Out, name),
            ["inout", name] => (Direction::InOut, name),
            _ => return None,
        };
        let port = Some(Port { direction, default, about: String::new() });
        is_name(name).then(|| Parameter { port, ..Parameter::new(name, kind.trim()) })
    };
    let ports = ports.strip_suffix(')').filter(|_| is_name(name.trim()));
    let ports =
        ports.and_then(|ports| ports.split(',').filter(|it| !it.trim().is_empty()).map(read).collect());
    let refusal = || {
        Problem::new(format!(
            "`{signature}` is not a signature such as `Find(within: number = 10, out place: vector)`"
        ))
    };
    let mut word = HostDeclaration::new(role, name.trim(), ports.ok_or_else(refusal)?, about);
    word.runs = role == Role::Leaf;
    Ok(word)
}
