//! The typed calls: a compiled tree, and what it does to its agents.

use std::time::Duration;

use cunning_core::{Host, Problem, Problems, Seed, Source};
use cunning_engine::{Environment, NodeStatus, ReloadReport, Vocabulary};
use cunning_expr::{Event, Value};

use crate::agent::Agent;
use crate::debug_view::running;
use crate::model::{Model, Op};
use crate::saved::Saved;
use crate::tick::Run;
use crate::world::Direct;

/// A compiled tree. It holds nothing of any one agent, so any number of agents and threads share it.
pub struct Tree(Model);

impl Tree {
    /// The first source has the main tree, and the others are the files that it includes. Its agents must be given
    /// this vocabulary, [bound](Vocabulary::bind) to each in turn.
    pub fn compile<H: Host>(sources: &[Source], vocabulary: &Vocabulary<H>) -> Result<Tree, Problems> {
        sources.first().ok_or_else(|| Problem::new("a tree needs a file"))?;
        let model = crate::load::load(sources, vocabulary.words())?;
        match model.nodes.iter().position(|node| matches!(node.op, Op::Choose { .. } | Op::Achieve(_))) {
            Some(node) => {
                Err(model.error(node, "only the runtime can run another brain inside a tree").into())
            }
            None => Ok(Tree(model)),
        }
    }

    /// What is allowed but probably a mistake.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// A new agent. The seed decides its `random()` and `chance()`.
    pub fn start(&self, seed: Seed) -> Agent {
        Agent::new(&self.0, seed)
    }

    /// Moves an agent's clock on, and ticks its tree once. After an error, [`halt`](Tree::halt) it.
    #[inline]
    pub fn tick(
        &self,
        agent: &mut Agent,
        elapsed: Duration,
        world: &mut impl Environment,
    ) -> Result<NodeStatus, Problem> {
        self.check(agent)?;
        agent.advance(elapsed);
        Run::new(&self.0, agent, Direct(world)).tick_root()
    }

    /// Halts whatever an agent is running, so that its next tick starts from the root.
    pub fn halt(&self, agent: &mut Agent, world: &mut impl Environment) -> Result<(), Problem> {
        self.check(agent)?;
        Run::new(&self.0, agent, Direct(world)).halt_root()
    }

    /// Makes the event's `on_` condition hold during the agent's next tick.
    pub fn send(&self, agent: &mut Agent, event: &Event) -> Result<(), Problem> {
        self.check(agent).map(|()| agent.hear(&self.0, event))
    }

    /// An entry of an agent's main blackboard, if it is set.
    pub fn get(&self, agent: &Agent, key: &str) -> Option<Value> {
        self.check(agent).ok().and_then(|()| agent.get(&self.0, key))
    }

    /// Writes an entry of an agent's main blackboard. It is an error if the tree never names that key.
    pub fn set(&self, agent: &mut Agent, key: &str, value: impl Into<Value>) -> Result<(), Problem> {
        self.check(agent).and_then(|()| agent.set(&self.0, key, value.into()))
    }

    /// The labels of the innermost nodes that an agent is running.
    pub fn running<'a>(&'a self, agent: &'a Agent) -> impl Iterator<Item = &'a str> {
        let nodes = self.check(agent).ok().map(|()| running(&self.0, agent));
        nodes.into_iter().flatten().map(|node| self.0.origins[node].label.as_str())
    }

    /// An agent's whole state, which carries a version and is the same on every machine.
    pub fn save(&self, agent: &Agent) -> Result<Vec<u8>, Problem> {
        self.check(agent).map(|()| Saved::of(&self.0, agent).to_bytes())
    }

    /// An agent that goes on from a save. If the tree has been edited since, it keeps the nodes and entries that still
    /// exist, and cancels its other actions.
    pub fn restore(
        &self,
        saved: &[u8],
        world: &mut impl Environment,
    ) -> Result<(Agent, ReloadReport), Problem> {
        let mut report = ReloadReport::default();
        Ok((Saved::read(saved)?.restore(&self.0, &mut Direct(world), &mut report), report))
    }

    #[inline]
    fn check(&self, agent: &Agent) -> Result<(), Problem> {
        let refusal = || {
            Problem::new("this agent is of another tree")
                .with_help("save it with that one, and restore it with this")
        };
        (agent.fingerprint == self.0.fingerprint).then_some(()).ok_or_else(refusal)
    }
}
