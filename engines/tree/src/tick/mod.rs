//! Ticks and halts nodes, with the conditions that any node may have.

mod controls;
mod decorators;
mod host;
mod leaves;

use cunning_core::host_failure::Watch;
use cunning_core::{Problem, Stream};
use cunning_engine::NodeStatus::{self, *};

use crate::agent::{Agent, Entry, status_of};
use crate::model::{Hooks, Model, Node, Op, ROOT};
use crate::script::Script;
use crate::world::World;

/// The rounds of loops that one tick may make, unless its limits say otherwise.
pub const USUAL_BUDGET: u64 = 10_000;

/// The [`Run`] holds the problem, so that an answer stays one byte.
pub struct Fault;

pub type Answer = Result<NodeStatus, Fault>;

/// One call on one agent.
pub struct Run<'a, W> {
    pub model: &'a Model,
    nodes: &'a [Node],
    state: &'a mut [u8],
    pub entries: &'a mut [Entry],
    pub stream: &'a mut Stream,
    status: &'a mut NodeStatus,
    clock: u64,
    pub world: W,
    problem: Option<Box<Problem>>,
    /// The rounds that loops may still make.
    pub budget: u64,
    /// The nanoseconds until it has work again by itself: 0 if a node yielded, and the most if no timer runs.
    pub alarm: u64,
}

impl<'a, W: World> Run<'a, W> {
    #[inline]
    pub fn new(model: &'a Model, agent: &'a mut Agent, world: W) -> Run<'a, W> {
        let Agent { state, entries, clock, stream, status, .. } = agent;
        let (nodes, clock, budget) = (&model.nodes, *clock, USUAL_BUDGET);
        Run {
            model,
            nodes,
            state,
            entries,
            stream,
            status,
            clock,
            world,
            problem: None,
            budget,
            alarm: u64::MAX,
        }
    }

    /// A root that finishes starts again at the next tick.
    #[inline]
    pub fn tick_root(&mut self) -> Result<NodeStatus, Problem> {
        let status = self.tick(ROOT).map_err(|Fault| self.take_problem())?;
        if status.is_finished() {
            self.set_mark(ROOT, Idle);
        }
        for awaited in &self.model.awaited {
            self.entries[awaited.slot].value = None;
        }
        *self.status = status;
        Ok(status)
    }

    pub fn halt_root(&mut self) -> Result<(), Problem> {
        *self.status = Idle;
        self.reset(ROOT).map_err(|Fault| self.take_problem())
    }

    #[cold]
    pub fn fail(&mut self, node: usize, message: impl Into<String>) -> Fault {
        self.problem = Some(Box::new(self.model.error(node, message)));
        Fault
    }

    #[cold]
    fn take_problem(&mut self) -> Problem {
        *self.problem.take().expect("only `fail` makes a fault")
    }

    /// Counts a round of a loop that does not yield.
    fn spend(&mut self, node: usize, cost: u64) -> Result<(), Fault> {
        let refusal = || format!("`{}` goes round without end in one tick", self.model.origins[node].label);
        self.budget =
            self.budget.checked_sub(cost).ok_or_else(refusal).map_err(|message| self.fail(node, message))?;
        Ok(())
    }

    #[inline(always)]
    fn mark(&self, node: usize) -> NodeStatus {
        status_of(self.state[node])
    }

    #[inline(always)]
    fn set_mark(&mut self, node: usize, status: NodeStatus) {
        self.state[node] = status as u8;
    }

    #[inline(always)]
    fn recall<const N: usize>(&self, node: &Node, offset: usize) -> [u8; N] {
        *self.state[node.at as usize + offset..].first_chunk().expect("each node is given its memory")
    }

    #[inline(always)]
    fn remember<const N: usize>(&mut self, node: &Node, offset: usize, bytes: [u8; N]) {
        self.state[node.at as usize + offset..][..N].copy_from_slice(&bytes);
    }

    /// Answers that it is running, and asks for another tick.
    fn yield_tick(&mut self) -> Answer {
        self.alarm = 0;
        Ok(Running)
    }

    /// The commonest leaf is ticked in its parent's own loop.
    #[inline(always)]
    fn tick(&mut self, index: usize) -> Answer {
        self.asking(index, |run| run.tick_quickly(index))
    }

    /// Does a node's work, which may call the host.
    #[inline(always)]
    fn asking<T>(&mut self, index: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let (watch, result) = (W::HOST_MAY_FAIL.then(Watch::begin), work(self));
        if let Some(watch) = watch {
            watch.end(|_| Some(self.model.elements[self.model.origins[index].element].source.clone()));
        }
        result
    }

    #[inline(always)]
    fn tick_quickly(&mut self, index: usize) -> Answer {
        let node = &self.nodes[index];
        match (&node.op, &node.hooks) {
            (Op::Action { word, runs: true, arguments, .. }, None)
                if arguments.is_empty() && self.world.trace().is_none() =>
            {
                let action = (node.key, *word, &[][..]);
                let progress = if self.mark(index) == Running {
                    self.world.poll(action)
                } else {
                    self.world.start(action)
                };
                self.set_mark(index, progress.into());
                Ok(progress.into())
            }
            _ => self.tick_node(index, node),
        }
    }

    fn tick_node(&mut self, index: usize, node: &'a Node) -> Answer {
        let mark = self.mark(index);
        let parent = self.world.trace().map(|trace| trace.enter(index, mark));
        let status = match (&node.hooks, &node.op) {
            (None, &Op::Sequence { goes_on, yields }) => self.sequence(index, node, goes_on, yields)?,
            (None, &Op::Reactive { goes_on }) => self.reactive(index, node, goes_on)?,
            (None, Op::Map(answers)) => self.map(index, node, answers)?,
            (None, _) => self.work(index, node)?,
            (Some(hooks), _) => self.work_with_hooks(index, node, hooks)?,
        };
        // A skip is never stored, so a node that began work and was then skipped is still marked as running.
        if status != Skipped {
            self.set_mark(index, status);
        }
        if let Some((trace, parent)) = self.world.trace().zip(parent) {
            trace.leave(parent, status);
        }
        Ok(status)
    }

    #[inline(never)]
    fn work_with_hooks(&mut self, index: usize, node: &'a Node, hooks: &Hooks) -> Answer {
        let status = match self.check_guards(index, hooks)? {
            Some(status) => status,
            None => self.work(index, node)?,
        };
        if status.is_finished() {
            self.run_script(index, if status == Success { &hooks.on_success } else { &hooks.on_failure })?;
            self.run_script(index, &hooks.post)?;
        }
        Ok(status)
    }

    /// What one of its conditions answers in its place. While it runs, only `_while` is tried.
    fn check_guards(&mut self, index: usize, hooks: &Hooks) -> Result<Option<NodeStatus>, Fault> {
        let mark = self.mark(index);
        for (script, stops_on, status) in &hooks.guards {
            if (mark == Idle || mark == Running && !stops_on) && self.test(index, script)? == *stops_on {
                self.world.trace().into_iter().for_each(|trace| trace.here().is_barred = true);
                return self.reset(index).map(|()| Some(*status));
            }
        }
        self.world.trace().into_iter().for_each(|trace| trace.here().test = None);
        Ok(None)
    }

    fn run_script(&mut self, node: usize, script: &Option<Script>) -> Result<(), Fault> {
        script.iter().try_for_each(|script| self.evaluate(node, &script.body).map(drop))
    }

    #[inline(never)]
    fn work(&mut self, index: usize, node: &'a Node) -> Answer {
        match &node.op {
            &Op::Sequence { goes_on, yields } => self.sequence(index, node, goes_on, yields),
            &Op::Reactive { goes_on } => self.reactive(index, node, goes_on),
            &Op::SequenceWithMemory { is_old } => self.sequence_with_memory(index, node, !is_old),
            Op::Parallel(counts) => self.parallel(index, node, counts),
            Op::ParallelAll(most_failures) => self.parallel_all(index, node, most_failures),
            Op::IfThenElse => self.if_then_else(index, node),
            Op::WhileDoElse => self.while_do_else(index, node),
            Op::Switch(ports) => self.switch(index, node, ports),
            Op::TryCatch(_) => self.try_catch(index, node),
            &Op::Choose { file, choice } => self.choose(index, node, file, choice),
            Op::Map(answers) => self.map(index, node, answers),
            Op::Repeat { counts, yields, rounds } => self.repeat(index, node, (*counts, *yields), rounds),
            Op::RunOnce(then_skip) => self.run_once(index, node, then_skip),
            Op::Timeout(time) => self.timeout(index, node, time),
            Op::Delay(time) | Op::Sleep(time) => self.delay(index, node, time),
            Op::Precondition(ports) => self.precondition(index, node, &ports.0, &ports.1),
            Op::Loop(ports) => self.each_item(index, node, ports),
            &Op::IfUpdated { slot, otherwise } => self.if_updated(node, slot, otherwise),
            Op::BlackboardCheck(ports) => self.blackboard_check(index, node, ports),
            Op::Host { word, ports } => self.host_node(index, node, *word, ports),
            _ => self.leaf(index, node),
        }
    }

    /// Halts a node if it runs, and leaves it idle.
    #[inline(always)]
    fn reset(&mut self, index: usize) -> Result<(), Fault> {
        if self.mark(index) == Running {
            self.halt(index)?;
        }
        self.set_mark(index, Idle);
        Ok(())
    }

    #[inline(always)]
    fn reset_children(&mut self, node: &Node) -> Result<(), Fault> {
        for child in node.children() {
            self.reset(child)?;
        }
        Ok(())
    }

    /// Answers with a status, after resetting the children.
    #[inline(always)]
    fn finish(&mut self, node: &Node, status: NodeStatus) -> Answer {
        self.reset_children(node).map(|()| status)
    }

    #[inline(never)]
    fn halt(&mut self, index: usize) -> Result<(), Fault> {
        let node = &self.nodes[index];
        self.world.trace().into_iter().for_each(|trace| trace.visits[index].was_halted = true);
        match &node.op {
            Op::TryCatch(catches) => self.catch_on_halt(index, node, catches)?,
            _ if node.has_an_action() => self.asking(index, |run| run.cancel_action(index, node)),
            _ => {}
        }
        // The rest of a node's memory outlasts a halt.
        let forgotten = match node.op {
            Op::SequenceWithMemory { is_old: false } | Op::RunOnce(_) | Op::Host { .. } => 0,
            Op::Loop(_) | Op::IfUpdated { .. } => 1,
            _ => node.memory_size(),
        };
        self.state[node.at as usize..][..forgotten].fill(0);
        self.reset_children(node)?;
        self.set_mark(index, Idle);
        node.hooks.iter().try_for_each(|hooks| self.run_script(index, &hooks.on_halted))
    }
}
