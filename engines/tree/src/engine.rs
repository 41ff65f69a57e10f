//! Trees behind the interface that every engine has.

use std::sync::Arc;
use std::time::Duration;

use cunning_core::{BrainElement, Problem, Problems, Reading, Source};
use cunning_engine::{
    ActionId, Activity, Compiled, Console, DebugView, Engine, Input, Instance, NodeStatus, Output, Progress,
    ReloadReport, Remap, TestFile, Turn, UnknownName, Words,
};
use cunning_expr::{Event, Handle, Type, Value};

use crate::agent::Agent;
use crate::model::Model;
use crate::saved::Saved;
use crate::tick::{Run, USUAL_BUDGET};
use crate::trace::Trace;
use crate::world::InTurn;
use crate::{debug_view, explain, load};

/// Runs behaviour trees in `.xml` files.
pub const ENGINE: Engine = Engine {
    name: "tree",
    holds: "a tree",
    extension: "xml",
    own_ending: "tree.xml",
    recognises,
    joins_files: false,
    uses: load::files::uses,
    compile,
    remap_handles,
    console: Console {
        budget: USUAL_BUDGET,
        usage: "`tick`, `answer NAME LETTERS`, `event NAME`",
        is_ticked: true,
        stand_ins: load::host_words::stand_ins,
        ..Console::PLAIN
    },
};

/// One agent of a tree, as the runtime holds it.
#[derive(Clone)]
pub struct TreeInstance {
    model: Arc<Model>,
    agent: Agent,
    /// Of its last tick, if it explained that.
    trace: Option<Arc<Trace>>,
}

fn recognises(source: &Source) -> bool {
    let text = source.text();
    text.contains("<BehaviorTree") || text.contains("main_tree_to_execute")
}

fn compile(sources: &[Source], words: &Arc<Words>) -> Result<Arc<dyn Compiled>, Problems> {
    Ok(Arc::new(load::load(sources, words)?))
}

fn remap_handles(saved: &[u8], remap: &mut Remap<'_>) -> Result<Vec<u8>, Problem> {
    let mut saved = Saved::read(saved)?;
    saved.remap_handles(remap);
    Ok(saved.to_bytes())
}

impl Model {
    fn instance(self: Arc<Self>, turn: &Turn<'_>) -> TreeInstance {
        let mut agent = Agent::new(&self, turn.identity.seed);
        // The others are for the agent's other brains.
        turn.identity.parameters.iter().for_each(|&(name, value)| _ = agent.set(&self, name.as_str(), value));
        TreeInstance { model: self, agent, trace: None }
    }

    fn instance_in_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &Turn<'_>,
    ) -> Result<TreeInstance, Problem> {
        let mut instance = self.clone().instance(turn);
        for (_, slot) in self.main_slots() {
            let given = match slot.kind {
                Some(kind) => test.fact(&slot.name, kind)?,
                None => Type::ALL.into_iter().find_map(|kind| test.fact(&slot.name, kind).ok()).flatten(),
            };
            given.map_or(Ok(()), |value| instance.agent.set(&self, &slot.name, value))?;
        }
        Ok(instance)
    }
}

impl Compiled for Model {
    fn elements(&self) -> Vec<BrainElement> {
        self.elements.clone()
    }

    fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    fn parameters(&self) -> Vec<(String, Option<Type>)> {
        self.main_slots().map(|(_, slot)| (slot.name.clone(), slot.kind)).collect()
    }

    fn is_an_action(&self) -> bool {
        true
    }

    fn takes(&self, input: &Input) -> bool {
        matches!(input, Input::Event(_))
    }

    fn start(self: Arc<Self>, turn: &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(self.instance(turn)))
    }

    fn restore(
        self: Arc<Self>,
        saved: &[u8],
        report: &mut ReloadReport,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let mut agent = Saved::read(saved)?.restore(&self, &mut InTurn { turn, trace: None }, report);
        for &(name, value) in &turn.identity.parameters {
            let is_new =
                |&slot: &usize| agent.entries[slot].writes <= self.slots[slot].initial.is_some().into();
            if let Some(slot) = self.main_slot(name.as_str()).filter(is_new) {
                agent.entries[slot].write(value.into());
            }
        }
        Ok(Box::new(TreeInstance { model: self, agent, trace: None }))
    }

    fn start_in_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(self.instance_in_test(test, turn)?))
    }

    fn run_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let mut instance = self.instance_in_test(test, turn)?;
        if let Some(name) = test.event() {
            UnknownName::of_event(&name, [], turn.words)
                .map_or(Ok(()), |unknown| Err(test.at("event", unknown.problem)))?;
            let (mut event, words) = (Event::new(&name), turn.words);
            let fields = words
                .event(&name)
                .into_iter()
                .flat_map(|word| words.get(word).parameters.iter().zip(words.parameters(word)));
            for (field, &kind) in fields.take(Event::MOST_DATA) {
                let value = test.fact(&format!("_event.data.{}", field.name), kind)?;
                event = value.map_or(event, |value| event.with(&field.name, value));
            }
            instance.input(event.into(), turn)?;
        }
        instance.step(Duration::ZERO, turn)?;
        Ok(Box::new(instance))
    }

    fn unknown_names(&self, input: &Input, words: &Words) -> Vec<UnknownName> {
        let Input::Event(event) = input else { return Vec::new() };
        Vec::from_iter(UnknownName::of_event(event.name.as_str(), [], words))
    }
}

impl TreeInstance {
    /// What the tree answered to its last tick.
    pub fn status(&self) -> NodeStatus {
        self.agent.status
    }

    /// The labels of the innermost nodes that it is running.
    pub fn running(&self) -> impl Iterator<Item = &str> {
        debug_view::running(&self.model, &self.agent).map(|node| self.model.origins[node].label.as_str())
    }

    /// An entry of its main blackboard, if it is set.
    pub fn get(&self, key: &str) -> Option<Value> {
        self.agent.get(&self.model, key)
    }

    /// Writes an entry of its main blackboard. It is an error if the tree never names that key.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Problem> {
        self.agent.set(&self.model, key, value.into())
    }
}

impl Instance for TreeInstance {
    fn input(&mut self, input: Input, _: &mut Turn<'_>) -> Result<(), Problem> {
        if let Input::Event(event) = input {
            self.agent.hear(&self.model, &event);
        }
        Ok(())
    }

    fn step(&mut self, elapsed: Duration, turn: &mut Turn<'_>) -> Result<Activity, Problem> {
        let mut trace = turn.explains.then(|| Trace::new(self.model.nodes.len()));
        let budget = turn.identity.limits.endless.unwrap_or(USUAL_BUDGET);
        self.agent.advance(elapsed);
        let mut run = Run::new(&self.model, &mut self.agent, InTurn { turn, trace: trace.as_mut() });
        run.budget = budget;
        let alarm = run.tick_root().map(|_| run.alarm)?;
        turn.outputs
            .extend(trace.as_ref().map(|trace| Output::Decided(explain::decision(&self.model, trace))));
        self.trace = trace.map(Arc::new);
        let next_alarm = (alarm < u64::MAX / 2).then(|| Duration::from_nanos(alarm));
        Ok(Activity { is_busy: alarm == 0, next_alarm, steps: 1 })
    }

    fn progress(&mut self, _: ActionId) -> Progress {
        match self.agent.status {
            NodeStatus::Running | NodeStatus::Idle => Progress::Running,
            NodeStatus::Failure => Progress::Failed,
            _ => Progress::Succeeded,
        }
    }

    fn abandon(&mut self, _: ActionId, turn: &mut Turn<'_>) -> Result<(), Problem> {
        Run::new(&self.model, &mut self.agent, InTurn { turn, trace: None }).halt_root()
    }

    fn save(&self) -> Vec<u8> {
        Saved::of(&self.model, &self.agent).to_bytes()
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn debug_view(&self, name: &dyn Fn(Handle) -> String) -> DebugView {
        DebugView::new(crate::DebugView::new(&self.model, &self.agent, self.trace.as_deref(), name))
    }

    fn doing(&self) -> Option<String> {
        debug_view::doing(&self.model, &self.agent)
    }

    fn knows(&self, name: &dyn Fn(Handle) -> String) -> Vec<Reading> {
        debug_view::blackboard(&self.model, &self.agent, name)
    }

    fn error_here(&self, message: &str) -> Option<Problem> {
        debug_view::running(&self.model, &self.agent).next().map(|node| self.model.error(node, message))
    }

    fn status_line(&self) -> Option<String> {
        Some(self.agent.status.name().to_owned())
    }
}
