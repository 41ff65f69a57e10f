//! The nodes that have one child.

use cunning_engine::NodeStatus::{self, *};

use super::{Answer, Fault, Run};
use crate::datum::Datum;
use crate::model::{Loop, Node};
use crate::script::{Expr, Script};
use crate::world::World;

impl<'a, W: World> Run<'a, W> {
    /// Ticks its child, and resets that if it finishes.
    #[inline(always)]
    fn tick_child(&mut self, node: &Node) -> Answer {
        let status = self.tick(node.first.into())?;
        if status.is_finished() {
            self.set_mark(node.first.into(), Idle);
        }
        Ok(status)
    }

    #[inline(always)]
    pub(super) fn map(&mut self, index: usize, node: &Node, answers: &[NodeStatus; 3]) -> Answer {
        self.set_mark(index, Running);
        Ok(match self.tick_child(node)? {
            Success => answers[0],
            Failure => answers[1],
            Skipped => answers[2],
            status => status,
        })
    }

    pub(super) fn repeat(
        &mut self,
        index: usize,
        node: &Node,
        (counts, yields): (NodeStatus, bool),
        rounds: &Expr,
    ) -> Answer {
        let (child, mut done) = (node.first.into(), u32::from_le_bytes(self.recall(node, 0)));
        let mut most = self.number(index, rounds)?;
        self.set_mark(index, Running);
        let mut was_idle = false;
        let status = loop {
            if f64::from(done) >= most && most != -1.0 {
                break counts;
            }
            if was_idle && yields {
                break self.yield_tick()?;
            }
            was_idle = self.mark(child) == Idle;
            match self.tick_child(node)? {
                status if status == counts => done = done.saturating_add(1),
                Skipped => break self.finish(node, Skipped)?,
                status => break status,
            }
            // Only a retry sees what its child has made of the limit.
            if counts == Failure {
                most = self.number(index, rounds)?;
            }
            if !yields {
                self.spend(index, self.model.round_cost)?;
            }
        };
        self.remember(node, 0, if status.is_finished() { 0 } else { done }.to_le_bytes());
        Ok(status)
    }

    pub(super) fn run_once(&mut self, index: usize, node: &Node, then_skip: &Expr) -> Answer {
        let result = crate::agent::status_of(self.recall::<1>(node, 0)[0]);
        if result.is_finished() {
            return Ok(if self.evaluate(index, then_skip)?.holds() { Skipped } else { result });
        }
        self.set_mark(index, Running);
        let status = self.tick_child(node)?;
        self.remember(node, 0, [if status.is_finished() { status as u8 } else { 0 }]);
        Ok(status)
    }

    /// The nanoseconds left of a time in milliseconds, which starts now unless it has started.
    fn time_left(&mut self, index: usize, node: &Node, milliseconds: &Expr) -> Result<u64, Fault> {
        // One more than the moment that it ends, so that 0 can mean that it has not started.
        let mut end = u64::from_le_bytes(self.recall(node, 0));
        if end == 0 {
            let time = (self.number(index, milliseconds)? * 1e6).round() as u64;
            end = self.clock.saturating_add(time).saturating_add(1);
            self.remember(node, 0, end.to_le_bytes());
        }
        let left = (end - 1).saturating_sub(self.clock);
        self.alarm = if left > 0 { self.alarm.min(left) } else { self.alarm };
        Ok(left)
    }

    fn rearm_unless_running(&mut self, node: &Node, status: NodeStatus) -> Answer {
        if status != Running {
            self.remember(node, 0, [0; 8]);
        }
        Ok(status)
    }

    pub(super) fn timeout(&mut self, index: usize, node: &Node, milliseconds: &Expr) -> Answer {
        let has_started = self.recall(node, 0) != [0; 8];
        self.set_mark(index, Running);
        let is_up = self.time_left(index, node, milliseconds)? == 0;
        if is_up && !has_started {
            self.remember(node, 0, [u8::MAX; 8]);
        }
        let status = if is_up && has_started { self.finish(node, Failure)? } else { self.tick_child(node)? };
        self.rearm_unless_running(node, status)
    }

    /// With no child it is a `Sleep`.
    pub(super) fn delay(&mut self, index: usize, node: &Node, milliseconds: &Expr) -> Answer {
        if self.time_left(index, node, milliseconds)? > 0 {
            return Ok(Running);
        }
        self.set_mark(index, Running);
        match if node.count == 0 { Success } else { self.tick_child(node)? } {
            Skipped => Ok(Skipped),
            status => self.rearm_unless_running(node, status),
        }
    }

    /// A port such as `else`, which holds `SUCCESS`, `FAILURE`, `RUNNING` or `SKIPPED`.
    fn status_in(&mut self, index: usize, port: &Expr) -> Answer {
        let datum = self.evaluate(index, port)?;
        datum.status().ok_or_else(|| self.fail(index, format!("{} is not a status", datum.describe())))
    }

    pub(super) fn precondition(
        &mut self,
        index: usize,
        node: &Node,
        test: &Script,
        otherwise: &Expr,
    ) -> Answer {
        if self.recall(node, 0) == [0] && !self.test(index, test)? {
            // An edit may have put it above a child that runs.
            self.reset_children(node)?;
            return self.status_in(index, otherwise);
        }
        let status = self.tick_child(node)?;
        self.remember(node, 0, [u8::from(!status.is_finished())]);
        Ok(status)
    }

    /// Its memory is whether its child runs, the offset of its next item, and its entry's count of writes.
    pub(super) fn each_item(&mut self, index: usize, node: &Node, ports: &Loop) -> Answer {
        if self.mark(index) == Idle || self.recall(node, 0) == [0] {
            let Some(item) = self.next_item(index, node, ports)? else {
                return self.status_in(index, &ports.if_empty);
            };
            ports.value.into_iter().for_each(|slot| self.entries[slot].write(item.clone()));
        }
        if self.mark(index) == Idle {
            self.set_mark(index, Running);
        }
        let status = self.tick_child(node)?;
        self.remember(node, 0, [u8::from(status == Running)]);
        match status {
            Running | Failure => Ok(status),
            _ => self.yield_tick(),
        }
    }

    /// A queue that is written out starts again with the node. One in an entry is used up, until that is written again.
    fn next_item(&mut self, index: usize, node: &Node, ports: &Loop) -> Result<Option<Datum>, Fault> {
        let starts_again = match ports.queue {
            Expr::Entry(slot) => self.has_been_written(node, 5, slot),
            _ => self.mark(index) == Idle,
        };
        let offset = if starts_again { 0 } else { u32::from_le_bytes(self.recall(node, 1)) };
        let queue = self.optional(index, &ports.queue)?;
        let queue = queue.as_ref().map(Datum::spelt).unwrap_or_default();
        let item = queue
            .get(offset as usize..)
            .filter(|rest| !rest.is_empty())
            .and_then(|rest| rest.split(';').next());
        self.remember(node, 1, (offset + item.map_or(0, |item| item.len() as u32 + 1)).to_le_bytes());
        let refusal = |item| format!("`{item:.60}` is not an item for this loop");
        item.map(|item| Datum::item(item, ports.kind).ok_or_else(|| self.fail(index, refusal(item))))
            .transpose()
    }

    /// Whether an entry was written since the node last looked. It keeps the count at this offset of its memory.
    fn has_been_written(&mut self, node: &Node, offset: usize, slot: usize) -> bool {
        let (seen, writes) = (self.recall(node, offset), self.entries[slot].writes.to_le_bytes());
        self.remember(node, offset, writes);
        seen != writes && self.entries[slot].value.is_some()
    }

    pub(super) fn if_updated(&mut self, node: &Node, slot: usize, otherwise: NodeStatus) -> Answer {
        if self.recall(node, 0) == [0] && !self.has_been_written(node, 1, slot) {
            return self.finish(node, otherwise);
        }
        let status = if node.count == 0 { Success } else { self.tick_child(node)? };
        self.remember(node, 0, [u8::from(status == Running)]);
        Ok(status)
    }

    pub(super) fn blackboard_check(
        &mut self,
        index: usize,
        node: &Node,
        [a, b, otherwise]: &[Expr; 3],
    ) -> Answer {
        self.set_mark(index, Running);
        match (self.optional(index, a)?, self.optional(index, b)?) {
            (Some(a), Some(b)) if a.matches(&b) => self.tick_child(node),
            _ => self.reset_children(node).and_then(|()| self.status_in(index, otherwise)),
        }
    }
}
