//! What one tick did at each node. It is noted as it happens, so explaining asks the host nothing more.

use cunning_core::{Miss, Reading};
use cunning_engine::NodeStatus;

#[derive(Clone, Default)]
pub struct Trace {
    /// One for each node.
    pub visits: Vec<Visit>,
    /// The node that is being ticked.
    pub current: usize,
    /// Between the two numbers of the last comparison.
    pub gap: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Visit {
    /// Idle if it was not ticked.
    pub answer: NodeStatus,
    /// It was not running before.
    pub has_started: bool,
    pub was_halted: bool,
    /// One of its own conditions, such as `_skipIf`, answered in its place.
    pub is_barred: bool,
    /// The last script that it tested.
    pub test: Option<Test>,
    pub readings: Vec<Reading>,
    pub last_child: Option<usize>,
}

#[derive(Clone)]
pub struct Test {
    /// Such as `_while`.
    pub attribute: &'static str,
    /// As written. Of several that are joined by `&&`, the one that failed.
    pub condition: String,
    pub holds: bool,
    pub readings: Vec<Reading>,
    pub miss: Miss,
}

impl Trace {
    pub fn new(nodes: usize) -> Trace {
        Trace { visits: vec![Visit::default(); nodes], ..Trace::default() }
    }

    pub fn here(&mut self) -> &mut Visit {
        &mut self.visits[self.current]
    }

    /// Returns the node that was being ticked before.
    pub fn enter(&mut self, node: usize, mark: NodeStatus) -> usize {
        if node != self.current {
            self.here().last_child = Some(node);
        }
        let visit = &mut self.visits[node];
        *visit = Visit {
            has_started: mark != NodeStatus::Running,
            was_halted: visit.was_halted,
            ..Visit::default()
        };
        std::mem::replace(&mut self.current, node)
    }

    pub fn leave(&mut self, parent: usize, answer: NodeStatus) {
        self.here().answer = answer;
        self.current = parent;
    }
}
