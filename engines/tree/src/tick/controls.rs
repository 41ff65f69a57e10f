//! The nodes that have several children.

use cunning_core::ReadingKind;
use cunning_engine::NodeStatus::{self, *};
use cunning_expr::Text;

use super::{Answer, Fault, Run};
use crate::model::Node;
use crate::script::Expr;
use crate::world::World;

impl<'a, W: World> Run<'a, W> {
    #[inline(always)]
    fn cursor(&self, node: &Node) -> u16 {
        u16::from_le_bytes(self.recall(node, 0))
    }

    #[inline(always)]
    fn set_cursor(&mut self, node: &Node, cursor: u16) {
        self.remember(node, 0, cursor.to_le_bytes());
    }

    /// Ticks the children from its cursor up to `end`, while they answer `goes_on` or are skipped. It gives the first
    /// other answer; or else `goes_on`, or a skip if all were skipped, and then its cursor is at `end`.
    #[inline(always)]
    fn advance(&mut self, index: usize, node: &Node, end: u16, goes_on: NodeStatus, yields: bool) -> Answer {
        let mut cursor = self.cursor(node);
        // As in BehaviorTree.CPP, a node that is still marked as finished keeps its count.
        let mut skipped = if self.mark(index) == Idle { 0 } else { u16::from_le_bytes(self.recall(node, 2)) };
        self.set_mark(index, Running);
        let status = loop {
            if cursor >= end {
                break if std::mem::take(&mut skipped) == end { Skipped } else { goes_on };
            }
            let child = usize::from(node.first + cursor);
            let may_yield = yields && self.mark(child) == Idle;
            match self.tick(child)? {
                status if status == goes_on => {
                    cursor += 1;
                    if may_yield && cursor < end {
                        break self.yield_tick()?;
                    }
                }
                Skipped => (cursor, skipped) = (cursor + 1, skipped.wrapping_add(1)),
                status => break status,
            }
        };
        self.remember(node, 0, (u32::from(cursor) | u32::from(skipped) << 16).to_le_bytes());
        Ok(status)
    }

    #[inline(always)]
    pub(super) fn sequence(
        &mut self,
        index: usize,
        node: &Node,
        goes_on: NodeStatus,
        yields: bool,
    ) -> Answer {
        match self.advance(index, node, node.count, goes_on, yields)? {
            Running => Ok(Running),
            status => self.rewind(node, status),
        }
    }

    #[inline(always)]
    fn rewind(&mut self, node: &Node, status: NodeStatus) -> Answer {
        self.set_cursor(node, 0);
        self.finish(node, status)
    }

    pub(super) fn sequence_with_memory(&mut self, index: usize, node: &Node, yields: bool) -> Answer {
        match self.advance(index, node, node.count, Success, yields)? {
            Running => Ok(Running),
            Failure => {
                let mut rest = node.children().skip(self.cursor(node).into());
                rest.try_for_each(|child| self.reset(child)).map(|()| Failure)
            }
            status => self.rewind(node, status),
        }
    }

    #[inline(always)]
    pub(super) fn reactive(&mut self, index: usize, node: &Node, goes_on: NodeStatus) -> Answer {
        self.set_mark(index, Running);
        let mut at_the_end = Skipped;
        for child in node.children() {
            match self.tick(child)? {
                status if status == goes_on => at_the_end = status,
                Running => {
                    for other in node.children() {
                        if other != child {
                            self.reset(other)?;
                        }
                    }
                    return Ok(Running);
                }
                Skipped => self.reset(child)?,
                status => return self.finish(node, status),
            }
        }
        self.finish(node, at_the_end)
    }

    /// A number of its children. A negative one counts back from all of them.
    fn threshold(&mut self, index: usize, node: &Node, port: &Expr) -> Result<(usize, bool), Fault> {
        let (written, children) = (self.number(index, port)?, f64::from(node.count));
        if written > children {
            return Err(self.fail(index, format!("it has {children} children, so it cannot count {written}")));
        }
        Ok((if written < 0.0 { children + written + 1.0 } else { written } as usize, written < 0.0))
    }

    fn marked(&self, node: &Node, status: NodeStatus) -> usize {
        node.children().filter(|&child| self.mark(child) == status).count()
    }

    pub(super) fn parallel(&mut self, index: usize, node: &Node, counts: &[Expr; 2]) -> Answer {
        let (needed, counts_skips) = self.threshold(index, node, &counts[0])?;
        let (most_failures, children) = (self.threshold(index, node, &counts[1])?.0, usize::from(node.count));
        let (mut successes, mut failures, mut skips) =
            (self.marked(node, Success), self.marked(node, Failure), 0);
        self.set_mark(index, Running);
        for child in node.children() {
            if !self.mark(child).is_finished() {
                match self.tick(child)? {
                    Success => successes += 1,
                    Failure => failures += 1,
                    Skipped => skips += 1,
                    _ => {}
                }
            }
            if successes + if counts_skips { skips } else { 0 } >= needed {
                return self.finish(node, Success);
            }
            if children - failures < needed || failures == most_failures {
                return self.finish(node, Failure);
            }
        }
        match successes + failures + skips == children {
            _ if skips == children => Ok(Skipped),
            // Nothing runs, so it would wait for ever.
            true => self.finish(node, if failures == 0 { Success } else { Failure }),
            false => Ok(Running),
        }
    }

    pub(super) fn parallel_all(&mut self, index: usize, node: &Node, most_failures: &Expr) -> Answer {
        let (most_failures, mut skips, mut runs) = (self.threshold(index, node, most_failures)?.0, 0, false);
        self.set_mark(index, Running);
        for child in node.children() {
            if !self.mark(child).is_finished() {
                let status = self.tick(child)?;
                (skips, runs) = (skips + u16::from(status == Skipped), runs || status == Running);
            }
        }
        match self.marked(node, Failure) >= most_failures {
            _ if skips == node.count => Ok(Skipped),
            _ if runs => Ok(Running),
            has_failed => self.finish(node, if has_failed { Failure } else { Success }),
        }
    }

    /// The first child of an `IfThenElse` or a `WhileDoElse`.
    fn tick_test(&mut self, index: usize, node: &Node) -> Answer {
        self.set_mark(index, Running);
        match self.tick(node.first.into())? {
            Skipped => Err(self.fail(index, "its first child was skipped, so it has no branch to take")),
            status => Ok(status),
        }
    }

    /// Passes on the answer of the child at this place.
    fn branch(&mut self, node: &Node, place: u16) -> Answer {
        self.set_cursor(node, place);
        match self.tick((node.first + place.min(node.count - 1)).into())? {
            Running => Ok(Running),
            status => self.rewind(node, status),
        }
    }

    pub(super) fn if_then_else(&mut self, index: usize, node: &Node) -> Answer {
        let place = match self.cursor(node) {
            0 => match self.tick_test(index, node)? {
                Success => 1,
                Failure if node.count == 3 => 2,
                status => return Ok(status),
            },
            place => place,
        };
        self.branch(node, place)
    }

    pub(super) fn while_do_else(&mut self, index: usize, node: &Node) -> Answer {
        let first = usize::from(node.first);
        let (chosen, other) = match self.tick_test(index, node)? {
            Running => return Ok(Running),
            Success => (first + 1, first + 2),
            _ => (first + 2, first + 1),
        };
        if node.children().contains(&other) {
            self.reset(other)?;
        }
        match if node.children().contains(&chosen) { self.tick(chosen)? } else { Failure } {
            Running => Ok(Running),
            status => self.finish(node, status),
        }
    }

    pub(super) fn switch(&mut self, index: usize, node: &Node, ports: &[Expr]) -> Answer {
        let (variable, mut place) = (self.optional(index, &ports[0])?, 0);
        for case in &ports[1..] {
            if let Some(variable) = &variable
                && self.optional(index, case)?.is_some_and(|case| variable.matches(&case))
            {
                break;
            }
            place += 1;
        }
        let before = self.cursor(node);
        if self.mark(index) == Running && before != place && before < node.count {
            self.reset((node.first + before).into())?;
        }
        let status = self.tick((node.first + place).into())?;
        self.set_cursor(node, if status == Running { place } else { node.count });
        if status.is_finished() { self.finish(node, status) } else { Ok(status) }
    }

    /// It asks when it starts, and keeps to that child until it ends.
    pub(super) fn choose(&mut self, index: usize, node: &Node, file: Text, choice: Text) -> Answer {
        let place = self.cursor(node);
        if place < node.count && self.mark((node.first + place).into()) == Running {
            return self.branch(node, place);
        }
        let Some(option) = self.world.choose_within(file, choice) else { return Ok(Failure) };
        self.note(|| (ReadingKind::Derived, choice.as_str()), option.as_str().into());
        match node.children().position(|child| self.model.origins[child].label.as_str() == option) {
            Some(place) => self.branch(node, place as u16),
            None => Err(self.fail(index, format!("`{file}` chose `{option}`, and no child has that name"))),
        }
    }

    /// While its cursor is at its last child, it is catching.
    pub(super) fn try_catch(&mut self, index: usize, node: &Node) -> Answer {
        let last = node.count - 1;
        if self.cursor(node) < last {
            match self.advance(index, node, last, Success, false)? {
                Running => return Ok(Running),
                Failure => self.reset_children(node)?,
                status => return self.rewind(node, status),
            }
        }
        Ok(if self.branch(node, last)? == Running { Running } else { Failure })
    }

    pub(super) fn catch_on_halt(&mut self, index: usize, node: &Node, catches: &Expr) -> Result<(), Fault> {
        if self.cursor(node) < node.count - 1 && self.evaluate(index, catches)?.holds() {
            self.spend(index, self.model.round_cost)?;
            let last = node.children().end - 1;
            (node.first.into()..last).try_for_each(|child| self.reset(child))?;
            self.tick(last)?;
        }
        Ok(())
    }
}
