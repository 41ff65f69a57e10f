//! Charts behind the interface that every engine has.

mod reload;
mod test;

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::{BrainElement, Problem, Problems, Reading, ReadingKind, Role, Source};
use cunning_engine::{
    ActionId, Activity, Compiled, Console, Content, DebugView, Engine, InnerCall, Input, Instance, Output,
    Progress, ReloadReport, Remap, SavedState, TestFile, Turn, UnknownName, WordId, Words, decode, encode,
    reading, short_name,
};
use cunning_expr::{Handle, Type, Value};
use cunning_logic::machine::fingerprint;

use self::reload::EntryWork;
use crate::model::Model;
use crate::step::Notice;
use crate::{Agent, Chart, Detail, Event, Saved, Scratch, Trail, bits};

/// Runs `.scxml` files.
pub const ENGINE: Engine = Engine {
    name: "statechart",
    holds: "a chart",
    extension: "scxml",
    own_ending: "scxml",
    recognises: |_| true,
    joins_files: false,
    uses: crate::load::invoke::uses,
    compile,
    remap_handles,
    console: Console { budget: 100_000, usage: "`event NAME`", ..Console::PLAIN },
};

const USUAL_BUDGET: u32 = 10_000;

/// After the name of an action that runs, for the event that tells of its end.
const ENDINGS: [(Progress, &str); 2] = [(Progress::Succeeded, "done"), (Progress::Failed, "failed")];

/// With no work on entry listed, it is the save of an agent of the typed calls.
type State = (Saved, Option<EntryWork>);

struct CompiledChart(Chart<Turn<'static>>);

/// One agent of a chart, as the runtime holds it.
#[derive(Clone)]
pub struct ChartInstance {
    chart: Arc<CompiledChart>,
    agent: Agent,
    trail: Trail,
}

fn compile(sources: &[Source], words: &Arc<Words>) -> Result<Arc<dyn Compiled>, Problems> {
    let mut vocabulary = words
        .expressions::<Turn<'static>>(
            |turn, word, arguments| turn.environment.read(word, arguments),
            |turn, word, arguments| _ = turn.act(word, arguments),
        )
        .naming(|turn, handle| turn.name(handle));
    for (_, action) in words.with_role(Role::Action).filter(|action| action.1.runs) {
        for (_, ending) in ENDINGS {
            vocabulary = vocabulary.event(&format!("{}.{ending}", action.name), &[], "");
        }
    }
    Ok(Arc::new(CompiledChart(Chart::<Turn<'static>>::with_listener(
        &sources[0],
        &vocabulary,
        Some(listen),
    )?)))
}

fn listen(turn: &mut Turn<'_>, notice: Notice<'_>) {
    match notice {
        Notice::Acting(state) => turn.owner = fingerprint(state),
        Notice::Leaving(_) if turn.actions.running.is_empty() => {}
        Notice::Leaving(state) => {
            let owner = fingerprint(state);
            turn.cancel(|action| action.owner == owner);
        }
        Notice::Mail(to, event) => turn.send(to.as_str(), Content::Event(*event)),
        Notice::Invoke(chart, path, event) => {
            let file = short_name(chart, chart, path.as_str());
            let call = InnerCall { file, name: event.name, values: event.data().collect() };
            turn.act_within(reload::invocation_name(path, event.name), &call);
        }
    }
}

fn remap_handles(saved: &[u8], remap: &mut Remap<'_>) -> Result<Vec<u8>, Problem> {
    let mut state: State = decode(saved)?;
    state.0.remap_handles(&mut remap.0);
    Ok(encode(&state))
}

/// From a save of the typed calls.
impl From<Saved> for SavedState {
    fn from(saved: Saved) -> SavedState {
        SavedState { engine: ENGINE.name.to_owned(), bytes: encode(&(saved, None::<EntryWork>)) }
    }
}

/// Lends this thread's scratch, and then reports what that recorded.
fn with_scratch<T>(
    trail: &mut Trail,
    turn: &mut Turn<'_>,
    work: impl FnOnce(&mut Turn<'_>, &mut Scratch) -> Result<T, Problem>,
) -> Result<T, Problem> {
    thread_local!(static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    let mut scratch = SPARE.take().unwrap_or_default();
    scratch.detail = if turn.explains { Detail::Decisions } else { Detail::Trace };
    scratch.budget =
        turn.identity.limits.endless.map_or(USUAL_BUDGET, |it| it.try_into().unwrap_or(u32::MAX));
    let result = work(turn, &mut scratch);
    if turn.explains {
        turn.outputs.extend(scratch.drain_decisions().map(Output::Decided));
        turn.outputs.extend(scratch.drain_entered().map(Output::Entered));
    }
    if !(scratch.taken.is_empty() && scratch.logs.is_empty()) {
        turn.outputs
            .extend(scratch.logs.iter().map(|log| Output::Logged(log.place.clone(), log.text.clone())));
        trail.record(&mut scratch, turn.tick);
    }
    SPARE.set(Some(scratch));
    result
}

impl CompiledChart {
    fn instance(self: Arc<Self>, turn: &Turn<'_>) -> ChartInstance {
        let agent = Agent::blank(self.0.number, &self.0.model.layout, turn.identity.seed.stream());
        ChartInstance { chart: self, agent, trail: Trail::default() }
    }
}

impl Compiled for CompiledChart {
    fn elements(&self) -> Vec<BrainElement> {
        self.0.parts()
    }

    fn warnings(&self) -> &[Problem] {
        self.0.warnings()
    }

    fn parameters(&self) -> Vec<(String, Option<Type>)> {
        self.0.model.variables.iter().map(|variable| (variable.name.clone(), Some(variable.kind))).collect()
    }

    fn takes(&self, input: &Input) -> bool {
        matches!(input, Input::Event(_))
    }

    fn start(self: Arc<Self>, turn: &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem> {
        let (mut instance, identity) = (self.instance(turn), turn.identity);
        instance.work(turn, |chart, agent, turn, scratch| {
            let (unborn, mut run) = (Saved::unborn(identity.seed.stream()), chart.run(agent, turn, scratch));
            run.fit(&unborn, &identity.parameters).and_then(|fit| run.resume(&unborn, &fit))
        })?;
        Ok(Box::new(instance))
    }

    fn restore(
        self: Arc<Self>,
        saved: &[u8],
        report: &mut ReloadReport,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let ((saved, entry_work), mut instance): (State, _) = (decode(saved)?, self.instance(turn));
        instance.agent.stream = saved.stream();
        instance.work(turn, |chart, agent, turn, scratch| {
            reload::resume(chart.run(agent, turn, scratch), &saved, entry_work, report)
        })?;
        Ok(Box::new(instance))
    }

    fn start_in_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(test::start(self, test, turn)?))
    }

    fn run_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(test::run(self, test, turn)?))
    }

    fn unknown_names(&self, input: &Input, words: &Words) -> Vec<UnknownName> {
        let Input::Event(event) = input else { return Vec::new() };
        Vec::from_iter(UnknownName::of_event(event.name.as_str(), self.0.model.classes.descriptors(), words))
    }
}

impl ChartInstance {
    /// Whether the state with this id is active, at any depth.
    pub fn is_in(&self, state: &str) -> bool {
        self.chart.0.is_in(&self.agent, state)
    }

    /// The ids of the active states that have no children, in document order.
    pub fn active_leaves(&self) -> impl Iterator<Item = &str> {
        self.chart.0.active_leaves(&self.agent)
    }

    /// The value of a variable.
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.chart.0.variable(&self.agent, name)
    }

    fn work(
        &mut self,
        turn: &mut Turn<'_>,
        work: impl FnOnce(&Chart<Turn<'static>>, &mut Agent, &mut Turn<'_>, &mut Scratch) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        with_scratch(&mut self.trail, turn, |turn, scratch| {
            work(&self.chart.0, &mut self.agent, turn, scratch)
        })?;
        if self.agent.is_finished() {
            turn.cancel(|_| true);
        }
        Ok(())
    }
}

/// The event for the next action, from this one on, that has ended, with its word and its owner. Each event may cancel
/// those after it.
fn next_ending(from: &mut ActionId, turn: &mut Turn<'_>) -> Option<(Event, WordId, u64)> {
    loop {
        let action =
            turn.actions.running.iter().find(|action| (*from..turn.first_new_action).contains(&action.id))?;
        let (id, word, owner) = (action.id, action.word, action.owner);
        from.0 = id.0 + 1;
        let progress = turn.poll(id);
        let word = word.filter(|&word| word != WordId::INNER);
        if let Some((word, (_, ending))) = word.zip(ENDINGS.iter().find(|ending| Some(ending.0) == progress))
        {
            return Some((Event::new(&format!("{}.{ending}", turn.words.get(word).name)), word, owner));
        }
    }
}

/// The states that wait for another run of an action than the one that `owner` began, which has ended.
fn waiting_for_another(
    model: &Model,
    agent: &Agent,
    (word, owner): (WordId, u64),
    turn: &Turn<'_>,
) -> Vec<usize> {
    let runs = turn.actions.running.iter().filter(|action| action.word == Some(word));
    let others: Vec<u64> = runs.map(|action| action.owner).collect();
    let is_waiting = |&state: &usize| {
        let mut lineage = model.lineage(state).map(|it| fingerprint(&model.states[it].id));
        lineage.find(|id| *id == owner || others.contains(id)).is_some_and(|nearest| nearest != owner)
    };
    if others.is_empty() {
        Vec::new()
    } else {
        bits::members(agent.active(&model.layout)).filter(is_waiting).collect()
    }
}

impl Instance for ChartInstance {
    fn input(&mut self, input: Input, turn: &mut Turn<'_>) -> Result<(), Problem> {
        let Input::Event(event) = input else { return Ok(()) };
        self.work(turn, |chart, agent, turn, scratch| chart.send_in_full(agent, &event, turn, scratch))
    }

    fn step(&mut self, elapsed: Duration, turn: &mut Turn<'_>) -> Result<Activity, Problem> {
        self.work(turn, |chart, agent, turn, scratch| {
            let mut from = ActionId::default();
            while let Some((event, word, owner)) = next_ending(&mut from, turn).filter(|_| agent.is_running())
            {
                scratch.deaf = waiting_for_another(&chart.model, agent, (word, owner), turn);
                chart.send_in_full(agent, &event, turn, scratch)?;
            }
            chart.advance(agent, elapsed, turn, scratch)
        })?;
        let layout = &self.chart.0.model.layout;
        let due =
            self.agent.timers(layout).next().map(|timer| timer[0].saturating_sub(self.agent.clock(layout)));
        Ok(Activity { next_alarm: due.map(Duration::from_nanos), ..Activity::default() })
    }

    fn save(&self) -> Vec<u8> {
        let chart = &self.chart.0;
        encode(&(chart.save(&self.agent), Some(reload::entry_work(chart, &self.agent))))
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn debug_view(&self, name: &dyn Fn(Handle) -> String) -> DebugView {
        DebugView::new(self.chart.0.picture(&self.agent, &self.trail, name))
    }

    fn doing(&self) -> Option<String> {
        Some(self.chart.0.doing(&self.agent))
    }

    fn knows(&self, name: &dyn Fn(Handle) -> String) -> Vec<Reading> {
        let variables = self.chart.0.model.variables.iter();
        let value =
            |variable: &crate::model::Variable| variable.kind.unpack(&self.agent.words[variable.word..]);
        variables
            .map(|variable| reading(ReadingKind::Variable, &variable.name, value(variable), name))
            .collect()
    }

    fn status_line(&self) -> Option<String> {
        Some(serde_json::json!(self.active_leaves().collect::<Vec<_>>()).to_string())
    }
}
