//! Charts behind the interface that every engine has.

mod events;
mod files;
mod reload;
mod test;

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::{BrainElement, Problem, Problems, Reading, ReadingKind, Role, Source};
use cunning_engine::{
    ActionId, Activity, Addressee, Compiled, Console, Content, DebugView, Engine, InnerCall, Input, Instance,
    Mail, Output, ReloadReport, Remap, SavedState, TestFile, Turn, UnknownName, Words, decode, encode,
    reading,
};
use cunning_expr::{Datum, Handle, Text, Type, Value};
use cunning_logic::machine::fingerprint;

use self::events::ENDINGS;
use self::files::Sources;
use self::reload::EntryWork;
use crate::step::Notice;
use crate::{Agent, Chart, Detail, Saved, Scratch, Trail};

/// Runs `.scxml` files.
pub const ENGINE: Engine = Engine {
    name: "statechart",
    holds: "a chart",
    extension: "scxml",
    own_ending: "scxml",
    recognises: |_| true,
    joins_files: false,
    uses: files::uses,
    compile,
    remap_handles,
    console: Console { budget: 100_000, usage: "`event NAME`", ..Console::PLAIN },
};

const USUAL_BUDGET: u32 = 10_000;

/// With no work on entry listed, it is the save of an agent of the typed calls.
type State = (Saved, Option<EntryWork>);

struct CompiledChart(Chart<Turn<'static>>);

/// One agent of a chart, as the runtime holds it.
#[derive(Clone)]
pub struct ChartInstance {
    chart: Arc<CompiledChart>,
    agent: Agent,
    /// Apart, since most steps leave it alone.
    trail: Box<Trail>,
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
        Some((listen, &Sources(sources))),
    )?)))
}

fn listen(turn: &mut Turn<'_>, notice: Notice<'_>) -> bool {
    match notice {
        Notice::Acting(state) => turn.owner = fingerprint(state),
        Notice::Leaving(_) if turn.actions.running.is_empty() => {}
        Notice::Leaving(state) => {
            let owner = fingerprint(state);
            turn.cancel(|action| action.owner == owner);
        }
        Notice::Mail(to, event) => turn.send(to, Content::Event(*event)),
        Notice::IsThere(name) => {
            return !turn.environment.look_up(&Addressee::Named(name.to_owned()), turn.directory).is_empty();
        }
        Notice::RunTree(tree, event) => {
            turn.act_within(
                &tree.name,
                &InnerCall { file: tree.file, name: tree.event, values: event.data().collect() },
            );
        }
    }
    true
}

fn parameters(turn: &Turn<'_>) -> Vec<(Text, Datum)> {
    turn.identity.parameters.iter().map(|&(name, value)| (name, value.into())).collect()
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

fn detail(turn: &Turn<'_>) -> Detail {
    if turn.explains { Detail::Decisions } else { Detail::Trace }
}

/// Lends this thread's scratch, and then reports what that recorded.
fn with_scratch<T>(
    trail: &mut Trail,
    turn: &mut Turn<'_>,
    work: impl FnOnce(&mut Turn<'_>, &mut Scratch) -> Result<T, Problem>,
) -> Result<T, Problem> {
    thread_local!(static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    let mut scratch = SPARE.take().unwrap_or_default();
    scratch.detail = detail(turn);
    scratch.budget =
        turn.identity.limits.endless.map_or(USUAL_BUDGET, |it| it.try_into().unwrap_or(u32::MAX));
    let result = work(turn, &mut scratch);
    if !scratch.errors.is_empty() {
        turn.outputs.extend(scratch.drain_errors().map(Output::Problem));
    }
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
        let mut agent = Agent::blank(self.0.number, &self.0.model, turn.identity.seed.stream());
        agent.words.session_mut().into_iter().for_each(|session| session.id = turn.identity.name.clone());
        ChartInstance { chart: self, agent, trail: Box::default() }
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
        let variables = self.0.model.variables.iter();
        variables.map(|it| (it.name.clone(), Some(it.kind).filter(|&kind| kind != Type::Any))).collect()
    }

    fn takes(&self, input: &Input) -> bool {
        match input {
            Input::Mail(Mail { content: Content::Event(_), .. }) => self.0.model.has_envelopes,
            _ => matches!(input, Input::Event(_)),
        }
    }

    fn start(self: Arc<Self>, turn: &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem> {
        let (mut instance, identity, given) = (self.instance(turn), turn.identity, parameters(turn));
        instance.work(turn, |chart, agent, turn, scratch| {
            let (unborn, mut run) = (Saved::unborn(identity.seed.stream()), chart.run(agent, turn, scratch));
            run.fit(&unborn, &given).and_then(|fit| run.resume(&unborn, &fit))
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
        Vec::from_iter(UnknownName::of_event(
            event.name.as_str(),
            self.0.model.family().into_iter().flat_map(|it| it.classes.descriptors()),
            words,
        ))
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

    /// See [`Chart::variable`].
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.chart.0.variable(&self.agent, name)
    }

    /// The value of any variable, spelt as in JSON.
    pub fn variable_text(&self, name: &str) -> Option<String> {
        self.chart.0.variable_text(&self.agent, name)
    }

    #[inline(never)]
    fn work<T>(
        &mut self,
        turn: &mut Turn<'_>,
        work: impl FnOnce(&Chart<Turn<'static>>, &mut Agent, &mut Turn<'_>, &mut Scratch) -> Result<T, Problem>,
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

impl Instance for ChartInstance {
    fn input(&mut self, input: Input, turn: &mut Turn<'_>) -> Result<(), Problem> {
        self.work(turn, |chart, agent, turn, scratch| {
            if turn.work > u64::from(scratch.budget) * crate::step::MOST_BUDGETS {
                let message = format!("the events that waited for one turn ran through {} steps", turn.work);
                let problem = Problem::new(message).in_file(chart.model.source.name());
                return Err(problem.with_help("send it fewer at once, or let each do less"));
            }
            let steps = match input {
                _ if !agent.is_running() => 0,
                Input::Event(event) => events::send(&mut chart.run(agent, turn, scratch), event)?,
                Input::Mail(Mail { from, content: Content::Event(event), .. }) => {
                    chart.run(agent, turn, scratch).send(events::mail(&from, event))?
                }
                _ => 0,
            };
            turn.work += u64::from(steps);
            Ok(())
        })
    }

    fn step(&mut self, elapsed: Duration, turn: &mut Turn<'_>) -> Result<Activity, Problem> {
        let chart = &self.chart.0;
        if !turn.actions.running.is_empty()
            && let Some(first) = events::next_ending(ActionId::default(), chart, turn)
        {
            self.work(turn, |chart, agent, turn, scratch| {
                events::send_endings(first, chart, &mut chart.run(agent, turn, scratch))?;
                chart.advance(agent, elapsed, turn, scratch)
            })?;
        } else if let Some(left) = chart.advance_quietly(&mut self.agent, elapsed, turn, detail(turn)) {
            self.work(turn, |chart, agent, turn, scratch| chart.advance_in_full(agent, left, turn, scratch))?;
        }
        let model = &self.chart.0.model;
        let due = self.agent.next_due(model).map(|due| due.saturating_sub(self.agent.clock(&model.layout)));
        Ok(Activity { next_alarm: due.map(Duration::from_nanos), ..Activity::default() })
    }

    fn save(&self) -> Vec<u8> {
        let chart = &self.chart.0;
        encode(&(
            chart.save(&self.agent),
            Some(reload::entry_work(&chart.model, &chart.vocabulary, &self.agent)),
        ))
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
        let known = self.chart.0.model.variables.iter().map(|variable| match self.agent.get(variable) {
            Datum::Plain(value) => reading(ReadingKind::Variable, &variable.name, value, name),
            other => other.reading(ReadingKind::Variable, &variable.name),
        });
        known.collect()
    }

    fn status_line(&self) -> Option<String> {
        Some(serde_json::json!(self.active_leaves().collect::<Vec<_>>()).to_string())
    }
}
