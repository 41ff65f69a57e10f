//! Records one brain's calls as they are made.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use cunning_attach::IS_SHIPPING;
use cunning_core::{Problem, Role};
use cunning_engine::{
    ActionCall, Activity, Addressee, Directory, Environment, Input, NodeCall, NodeOrder, Output, Progress,
    WordId,
};
use cunning_expr::{Handle, Type, Value};
use cunning_logic::{Misfit, Term, Verdict};
use cunning_senses::Senses;

use super::{Runner, StepContext};
use crate::recording::call::Given;
use crate::recording::entry::{Entry, Snapshot, append};
use crate::recording::senses::SensesTape;
use crate::recording::{Answer, CallBuffer, Effect, Recorder, Roll, TICKS_A_SECOND, delta};

/// A fact of this name that is a vector is always recorded, and draws its agent.
const POSITION: &str = "position";
/// A seek plays on from the last snapshot, so this bounds its work.
const SNAPSHOT_EVERY: u32 = 10 * TICKS_A_SECOND;

/// Lent to a runner for one call.
pub(crate) struct Taping<'a> {
    pub recorder: &'a Recorder,
    pub buffer: &'a mut CallBuffer,
    pub handle: Handle,
    pub rank: u8,
}

/// What a runner keeps while it is recorded.
pub(crate) struct Tape {
    pub number: u32,
    /// Whether it has changed since its last call in some other way, so that it needs a snapshot.
    pub is_broken: bool,
    pub senses: SensesTape,
    /// The length of the log, and the tick, at which its next snapshot is due.
    due: (u64, u32),
    snapshot_size: usize,
    /// Of its calls since that snapshot.
    calls_size: usize,
    last_call: Vec<u8>,
    always: Vec<WordId>,
    position: Option<(WordId, Option<[f32; 3]>)>,
    /// The last few handles whose names it has recorded.
    named: [Option<Handle>; 4],
    roll: Arc<Roll>,
}

impl Recorder {
    /// Makes a call on a runner, and records it. `rank` is the brain's place among its agent's.
    #[inline(always)]
    pub fn observe<T>(
        recorder: Option<(&Recorder, &mut CallBuffer)>,
        (handle, rank): (Handle, u8),
        runner: &mut Runner,
        context: &mut StepContext<'_>,
        call: impl FnOnce(&mut Runner, &mut StepContext<'_>) -> T,
    ) -> T {
        let (mut recorder, first) = (recorder.filter(|_| !IS_SHIPPING), context.outputs.len());
        let StepContext { environment, outputs, directory, explains, tick, .. } = context;
        let studio = recorder.as_ref().and_then(|it| it.0.studio.as_ref());
        let is_explained = *explains || studio.is_some_and(|it| it.wants_reasons(runner.tape_number()));
        let taping = recorder.as_mut().map(|(recorder, buffer)| Taping { recorder, buffer, handle, rank });
        let (environment, tick) = (&mut **environment, *tick);
        // It is called in one place only, so that it is inlined.
        let result = call(
            runner,
            &mut StepContext { environment, outputs, directory, explains: is_explained, tick, taping },
        );
        if let Some((recorder, buffer)) = recorder.filter(|_| outputs.len() > first) {
            recorder.hear_brain(&runner.identity().name, runner.tape_number(), &outputs[first..], buffer);
            let is_unasked =
                |it: &mut Output| !*explains && matches!(it, Output::Decided(_) | Output::Entered(_));
            outputs.extract_if(first.., is_unasked).for_each(drop);
        }
        result
    }
}

impl Runner {
    /// Has the recording explain these senses at this brain's next call. It does nothing unless the brain is being
    /// recorded. A [`Runtime`](crate::Runtime) calls it for you.
    pub fn record_senses<T>(&mut self, senses: &Senses<T>) {
        if let Some(tape) = self.tape.as_mut().filter(|_| !IS_SHIPPING) {
            tape.senses.note(senses);
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.roll.living.fetch_sub(1, Relaxed);
        self.roll.snapshot_bytes.fetch_sub(self.snapshot_size as u64, Relaxed);
        self.roll.departed.lock().unwrap_or_else(PoisonError::into_inner).push(self.number);
    }
}

impl Tape {
    /// One for a runner that has none, if there is room for it.
    #[inline]
    pub(super) fn admit(recorder: &Recorder, name: &str) -> Option<Box<Tape>> {
        let is_sought = || recorder.studio.as_ref().is_some_and(|studio| studio.finds(name));
        (recorder.roll.living.load(Relaxed) < recorder.options.most_brains || is_sought())
            .then(|| Tape::new(&recorder.roll))
    }

    fn new(roll: &Arc<Roll>) -> Box<Tape> {
        roll.living.fetch_add(1, Relaxed);
        let (due, snapshot_size, calls_size, last_call, always, position, named) = Default::default();
        let (number, roll) = (roll.last_number.fetch_add(1, Relaxed), roll.clone());
        Box::new(Tape {
            number,
            is_broken: true,
            senses: SensesTape::default(),
            due,
            snapshot_size,
            calls_size,
            last_call,
            always,
            position,
            named,
            roll,
        })
    }

    /// By time, snapshots take no more room than calls do. By the log's length, each brain has one in what is kept.
    fn is_due(&self, recorder: &Recorder) -> bool {
        self.is_broken
            || recorder.length() >= self.due.0
            || recorder.tick() >= self.due.1 && self.calls_size >= self.snapshot_size
    }

    #[cold]
    fn snapshot(&mut self, runner: &Runner, Taping { recorder, buffer, handle, rank }: &mut Taping<'_>) {
        let mut saved = runner.save();
        (saved.inbox, saved.questions) = Default::default();
        let (saved, files, agent) =
            (&saved.to_bytes(), recorder.number_of(runner.brain()), &runner.identity().name);
        let (brain, is_a_break) = (self.number, std::mem::take(&mut self.is_broken));
        let snapshot = Snapshot { brain, agent, handle: *handle, rank: *rank, files, is_a_break, saved };
        append(&Entry::Snapshot(snapshot), &mut buffer.entries);

        let growth = (saved.len() as u64).wrapping_sub(self.snapshot_size as u64);
        let everyone = self.roll.snapshot_bytes.fetch_add(growth, Relaxed).wrapping_add(growth);
        // From a half to the whole, so that a crowd's snapshots do not all fall in one frame.
        let share = |whole: u64| whole - whole / 2 * u64::from(self.number.wrapping_mul(157) % 256) / 256;
        let bytes = share((recorder.options.memory as u64 / 8).max(4 * everyone));
        self.due =
            (recorder.length() + bytes, recorder.tick().saturating_add(share(SNAPSHOT_EVERY.into()) as u32));
        (self.snapshot_size, self.calls_size, self.named) = (saved.len(), 0, Default::default());
        self.last_call.clear();
        self.senses.begin_segment();

        let words = runner.brain().words();
        self.always =
            recorder.options.always.iter().filter_map(|name| words.find(Role::Fact, name)).collect();
        let position =
            words.find(Role::Fact, POSITION).filter(|&word| words.gives(word) == Some(Type::Vector));
        self.position = position.filter(|_| *rank == 0).map(|word| (word, None));
    }

    /// Reads the facts that are recorded whether the brain asks for them or not.
    fn read_facts(&mut self, runner: &Runner, host: &dyn Environment, taping: &mut Taping<'_>) {
        let CallBuffer { entries, facts, .. } = taping.buffer;
        let read = |word| (word, host.read(word, &[]));
        facts.clear();
        if taping.recorder.wants_every_fact(self.number) {
            facts.extend(runner.brain().words().with_role(Role::Fact).map(|word| read(word.0)));
        } else {
            facts.extend(self.always.iter().copied().map(read));
        }
        if let Some((word, last)) = &mut self.position
            && let Value::Vector(at) = host.read(*word, &[])
            && last.replace(at) != Some(at)
        {
            append(&Entry::Position(self.number, at), entries);
        }
    }

    /// Has the runner think, and records that.
    pub(crate) fn record(
        &mut self,
        runner: &mut Runner,
        elapsed: Option<Duration>,
        context: &mut StepContext<'_>,
        taping: &mut Taping<'_>,
    ) -> Result<Activity, Problem> {
        if self.is_due(taping.recorder) {
            self.snapshot(runner, taping);
        }
        let name = |handle| context.environment.name(handle);
        self.senses.write(self.number, taping.recorder.tick(), name, &mut taping.buffer.entries);
        if runner.fault().is_some() || elapsed.is_none() && runner.instance().is_some() && !runner.has_input()
        {
            return Ok(Activity::default());
        }
        self.read_facts(runner, context.environment, taping);
        let CallBuffer { entries, call, difference, facts } = taping.buffer;
        let (inputs, ended) = (runner.inbox().into(), runner.ended_actions());
        call.clear();
        append(
            &Given { elapsed, explained: context.explains, inputs, ended, facts: Cow::from(&facts[..]) },
            call,
        );

        let written = RefCell::new(Written { call, entries, named: &mut self.named });
        let mut host = Listening { host: context.environment, written };
        facts.iter().for_each(|fact| host.name_any(fact.1));
        for input in runner.inbox() {
            if let Input::Event(event) = input {
                event.data().for_each(|field| host.name_any(field.1));
            }
        }
        let (said, mut listened) = (context.outputs.len(), StepContext::new(&mut host, context.outputs));
        (listened.directory, listened.explains, listened.tick) =
            (context.directory, context.explains, context.tick);
        let result = runner.think(elapsed, &mut listened);

        let is_silent = context.outputs.len() == said && result.is_ok();
        let effects =
            if is_silent { Vec::new() } else { Effect::all(&context.outputs[said..], result.is_err()) };
        append(&(None::<Answer>, effects), call);
        difference.clear();
        delta::write(&mut self.last_call, call, difference);
        append(&Entry::Call(self.number, difference), entries);
        self.calls_size += difference.len();
        result
    }
}

/// A host whose answers are written down.
struct Listening<'a> {
    host: &'a mut dyn Environment,
    written: RefCell<Written<'a>>,
}

struct Written<'a> {
    call: &'a mut Vec<u8>,
    entries: &'a mut Vec<u8>,
    named: &'a mut [Option<Handle>; 4],
}

impl Listening<'_> {
    #[inline]
    fn write(&self, answer: Answer<'_>) {
        append(&Some(answer), self.written.borrow_mut().call);
    }

    #[inline]
    fn name_any(&self, value: Value) {
        let Value::Handle(Some(handle)) = value else { return };
        let Written { entries, named, .. } = &mut *self.written.borrow_mut();
        if !named.contains(&Some(handle)) {
            named.rotate_right(1);
            named[0] = Some(handle);
            self.host.name(handle).inspect(|name| append(&Entry::Name(handle, name), entries));
        }
    }
}

fn stored(&(index, expected): &Misfit) -> (usize, String) {
    (index, expected.to_owned())
}

impl Environment for Listening<'_> {
    fn read(&self, word: WordId, arguments: &[Value]) -> Value {
        let value = self.host.read(word, arguments);
        self.write(Answer::Read(word, arguments.into(), value));
        self.name_any(value);
        value
    }

    fn query(&self, word: WordId, arguments: &[Term]) -> Result<Option<Vec<Term>>, Misfit> {
        let rows = self.host.query(word, arguments);
        let borrowed = rows.as_ref().map(|rows| rows.as_deref().map(Cow::from)).map_err(stored);
        self.write(Answer::Query(word, arguments.into(), borrowed));
        rows
    }

    fn act(&mut self, word: WordId, arguments: &[Value], call: ActionCall) -> Progress {
        let progress = self.host.act(word, arguments, call);
        self.write(Answer::Act(word, arguments.into(), call, progress));
        progress
    }

    fn act_on_terms(&mut self, word: WordId, arguments: &[Term]) -> Result<Verdict, Misfit> {
        let verdict = self.host.act_on_terms(word, arguments);
        self.write(Answer::ActOnTerms(word, arguments.into(), verdict.as_ref().cloned().map_err(stored)));
        verdict
    }

    fn tick_node(&mut self, word: WordId, call: &mut NodeCall<'_>) -> NodeOrder {
        let (asked, order) = (call.to_terms(), self.host.tick_node(word, call));
        self.write(Answer::ActOnTerms(word, asked.into(), Ok(call.to_verdict(order))));
        order
    }

    fn name(&self, handle: Handle) -> Option<String> {
        self.host.name(handle)
    }

    fn look_up(&self, addressee: &Addressee, directory: &Directory) -> Vec<Arc<str>> {
        let names = self.host.look_up(addressee, directory);
        self.write(Answer::LookUp(addressee.clone(), names.clone()));
        names
    }
}
