//! Calls a game's functions from inside a step, and keeps their failures until the step is over.

use std::cell::{Cell, RefCell};
use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use cunning_core::host_failure;
use cunning_runtime::{
    ActionCall, Binding, Directory, Handle, In, Me, Misfit, Phase, Progress, Role, Term, Text, Type, Value,
    Verdict, answer, from_term,
};

use crate::crowd::Crowd;
use crate::nodes::CunningNode;
use crate::signature::Signature;
use crate::status::{CunningStatus, Error, Outcome, array, guarded, member, one, text};
use crate::value::{Arena, CunningValue};

const MOST_ANSWERS: usize = 1_000_000;

/// Why the function of an action that runs, or of a tree's node, is called.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningPhase {
    /// The brain has just asked for it.
    CunningStart,
    /// It was running at the last step.
    CunningContinue,
    /// The brain no longer wants it. The answer is ignored.
    CunningCancel,
}

/// How an action or a tree's node stands.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningProgress {
    /// It has done its work.
    CunningSucceeded,
    /// It could not.
    CunningFailed,
    /// It is asked again at the next step.
    CunningRunning,
    /// Only for a tree's node: its parent goes on as if it were not there.
    CunningSkipped,
    /// Only of a node's child: it has just been halted.
    CunningIdle,
}

/// One call of a game's function.
#[repr(C)]
#[derive(Debug)]
pub struct CunningCall {
    /// Whose brain is asking.
    pub agent: u64,
    /// Of an action that runs. It is the same from its start to its end, and cunning_finish takes it.
    pub action: u64,
    /// Of an action that runs, or of a node.
    pub phase: CunningPhase,
    /// The function sets this CunningProgress. It is CUNNING_SUCCEEDED at first.
    pub progress: u32,
    /// A fact or a calculation sets the field of its declared type. Text must outlive the function, as a literal
    /// does; give any other with cunning_answer.
    pub result: CunningValue,
    /// In the order declared. The text of a typed one lasts as long as the process.
    pub arguments: *const CunningValue,
    /// NULL unless the word is a tree's node.
    pub node: *mut CunningNode,
    /// Of the arguments.
    pub count: u32,
}

/// The function behind a word.
pub type CunningFunction = Option<unsafe extern "C" fn(user: *mut c_void, call: *mut CunningCall)>;

/// What a runtime lends to its words.
#[derive(Default)]
pub(crate) struct World {
    pub(crate) crowd: Crowd,
    pub(crate) inbox: Arc<Inbox>,
}

/// What the function that is running has said through the library, and the failures of this call so far.
#[derive(Default)]
pub(crate) struct Inbox {
    has_news: Cell<bool>,
    pub(crate) said: RefCell<Said>,
    /// What the function that is running may answer with.
    expects: Cell<Expected>,
    first_failure: RefCell<Option<String>>,
    failures: Cell<usize>,
}

// Only the thread that holds the runtime's lock touches it.
unsafe impl Sync for Inbox {}

#[derive(Clone, Copy, Default)]
pub(crate) enum Expected {
    #[default]
    Nothing,
    Value(Type),
    /// Of this many terms each.
    Rows(usize),
    Ports,
    Bytes,
}

#[derive(Default)]
pub(crate) struct Said {
    failure: Option<String>,
    value: Option<Value>,
    rows: Vec<Term>,
    pub(crate) ports: Vec<(Text, CunningValue)>,
    pub(crate) bytes: Option<Vec<u8>>,
}

// Its ports point only to text that lasts.
unsafe impl Send for Said {}

thread_local!(static INBOX: RefCell<Option<Arc<Inbox>>> = const { RefCell::new(None) });

impl Inbox {
    /// Runs a call on its runtime, which fails if any of the game's functions does.
    pub(crate) fn during<T>(self: Arc<Self>, call: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        struct Ends;
        impl Drop for Ends {
            fn drop(&mut self) {
                INBOX.take();
            }
        }
        INBOX.set(Some(self.clone()));
        let (_ends, outcome) = (Ends, call());
        let Some(mut message) = self.first_failure.take() else { return outcome };
        let (place, others) = (host_failure::take_place(), self.failures.take() - 1);
        message += &if others > 0 { format!(" (and {others} more)") } else { String::new() };
        let status = CunningStatus::CunningCallbackFailed;
        Err(match place {
            Some(at) => Error {
                status,
                message: format!("{at}: {message}"),
                file: at.file.to_string(),
                line: at.line,
            },
            None => Error::new(status, message),
        })
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failures.get() > 0
    }

    #[cold]
    pub(crate) fn fail(&self, word: &str, agent: Option<Handle>, why: &str) {
        if self.failures.replace(self.failures.get() + 1) == 0 {
            let whose = agent.map(|agent| format!(" for the agent {}", agent.0)).unwrap_or_default();
            self.first_failure.replace(Some(format!("`{word}` failed{whose}: {why}")));
            host_failure::note(word);
        }
    }

    /// Runs one of the game's functions. Gives what it said through the library, if anything, or why it failed.
    #[inline]
    pub(crate) fn hear(
        &self,
        expected: Expected,
        function: impl FnOnce(),
    ) -> Result<Option<Box<Said>>, String> {
        self.expects.set(expected);
        function();
        if !self.has_news.replace(false) {
            return Ok(None);
        }
        let mut said = Box::new(self.said.take());
        said.failure.take().map_or(Ok(Some(said)), Err)
    }
}

/// For the functions that only a callback may call. If one of those fails, so does the callback.
pub(crate) fn say(say: impl FnOnce(Expected, &mut Said) -> Outcome) -> CunningStatus {
    guarded(|| {
        let inbox = INBOX
            .with_borrow(Clone::clone)
            .ok_or_else(|| Error::argument("only a callback can call this"))?;
        let mut said = inbox.said.borrow_mut();
        inbox.has_news.set(true);
        say(inbox.expects.get(), &mut said)
            .inspect_err(|error| _ = said.failure.get_or_insert(error.message.clone()))
    })
}

/// For a callback. Gives one answer of a query or a percept, with a value for each output; or the one value of a fact,
/// a calculation or a naming, in place of `result`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_answer(values: *const CunningValue, count: u32) -> CunningStatus {
    say(|expected, said| unsafe {
        match (expected, array("values", values, count)?) {
            (Expected::Value(kind), [value]) => said.value = Some(value.to_value("the result", Some(kind))?),
            (Expected::Rows(_), _) if said.rows.len() == MOST_ANSWERS => {
                return Err(Error::argument(format!("there are more than {MOST_ANSWERS} answers")));
            }
            (Expected::Rows(outputs), row) if row.len() == outputs => {
                said.rows.push(answer(row.iter().map(|it| it.to_term()).collect::<Outcome<Vec<_>>>()?));
            }
            (Expected::Rows(outputs), _) => {
                return Err(Error::argument(format!("an answer has {outputs} values, not {count}")));
            }
            _ => return Err(Error::argument("this word does not answer with those")),
        }
        Ok(())
    })
}

/// For a callback of a tree's node. Writes the entry of the blackboard that an output port names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_set_port(port: *const c_char, value: *const CunningValue) -> CunningStatus {
    say(|expected, said| unsafe {
        let Expected::Ports = expected else { return Err(Error::argument("only a tree's node has ports")) };
        let port = text("port", port)?;
        said.ports.push((Text::new(port), CunningValue::of(one("value", value)?.to_value(port, None)?)));
        Ok(())
    })
}

/// For a callback. Says that it has failed, as by an exception. The brain goes on with an unset value or a failed
/// action, and the call on the runtime ends with CUNNING_CALLBACK_FAILED, which names the brain's file and line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_fail(why: *const c_char) -> CunningStatus {
    say(|_, said| unsafe { text("why", why) }.map(|why| _ = said.failure.get_or_insert(why.to_owned())))
}

#[derive(Clone)]
pub(crate) struct Callback {
    word: Arc<str>,
    function: unsafe extern "C" fn(*mut c_void, *mut CunningCall),
    user: User,
}

/// The header makes the game answer for the threads on which it calls.
#[derive(Clone, Copy)]
pub(crate) struct User(pub(crate) *mut c_void);
unsafe impl Send for User {}
unsafe impl Sync for User {}

impl CunningCall {
    #[inline]
    pub(crate) fn new(agent: Handle, arguments: &[CunningValue]) -> CunningCall {
        CunningCall {
            agent: agent.0,
            action: 0,
            phase: CunningPhase::CunningStart,
            progress: CunningProgress::CunningSucceeded as u32,
            result: CunningValue::NONE,
            arguments: if arguments.is_empty() { null() } else { arguments.as_ptr() },
            node: null_mut(),
            count: arguments.len() as u32,
        }
    }

    #[inline]
    pub(crate) fn of_action(self, call: ActionCall) -> CunningCall {
        CunningCall { action: call.id.0, phase: call.phase.into(), ..self }
    }

    fn progress(&self) -> Outcome<Progress> {
        member("progress", &[Progress::Succeeded, Progress::Failed, Progress::Running], self.progress)
    }
}

impl From<Phase> for CunningPhase {
    fn from(phase: Phase) -> CunningPhase {
        match phase {
            Phase::Start => CunningPhase::CunningStart,
            Phase::Continue => CunningPhase::CunningContinue,
            Phase::Cancel => CunningPhase::CunningCancel,
        }
    }
}

/// Lends the first `count` values, with no allocation.
#[inline]
fn lend<T>(values: &[Value], count: usize, work: impl FnOnce(&[CunningValue]) -> T) -> T {
    match count {
        0 => work(&[]),
        1 => work(&[CunningValue::of(values[0])]),
        _ => work(
            &[0, 1, 2, 3].map(|at| values.get(at).map_or(CunningValue::NONE, |&it| CunningValue::of(it)))
                [..count],
        ),
    }
}

impl Callback {
    pub(crate) fn new(word: &str, function: CunningFunction, user: *mut c_void) -> Option<Callback> {
        function.map(|function| Callback { word: word.into(), function, user: User(user) })
    }

    /// Calls it, and reads what it answered. `None` if either failed.
    #[inline]
    pub(crate) fn call<T>(
        &self,
        me: &Me<'_, World>,
        (call, expected): (&mut CunningCall, Expected),
        read: impl FnOnce(&CunningCall, Option<Box<Said>>) -> Outcome<T>,
    ) -> Option<T> {
        let inbox = &me.world.inbox;
        let said = inbox.hear(expected, || unsafe { (self.function)(self.user.0, call) });
        let answer = said.and_then(|said| read(call, said).map_err(|error| error.message));
        answer.map_err(|why| inbox.fail(&self.word, Some(me.id), &why)).ok()
    }

    #[inline]
    fn read(
        &self,
        me: &Me<'_, World>,
        arguments: &[CunningValue],
        (kind, unset): (Type, u32),
    ) -> Option<Value> {
        let call = &mut CunningCall::new(me.id, arguments);
        call.result.r#type = unset;
        self.call(me, (call, Expected::Value(kind)), |call, said| match said.and_then(|said| said.value) {
            Some(value) => Ok(value),
            None => unsafe { call.result.to_value("the result", Some(kind)) },
        })
    }

    pub(crate) fn name(&self, me: &Me<'_, World>, handle: Handle) -> String {
        let name = self.read(me, &[CunningValue::of(handle.into())], with_number(Type::Text));
        name.map_or_else(|| Directory::EMPTY.describe(handle), |name| name.to_string())
    }

    pub(crate) fn binding(self, signature: &Arc<Signature>) -> Binding<In<World>> {
        let (word, count, signature) = (&signature.word, signature.inputs.len(), signature.clone());
        match (word.role, signature.gives.map(with_number)) {
            (_, Some(kind)) => Binding::Read(Arc::new(move |me, values| {
                lend(values, count, |arguments| self.read(me, arguments, kind)).unwrap_or(kind.0.unset())
            })),
            (Role::Query | Role::Percept, _) => Binding::Ask(Arc::new(move |me, terms| {
                let expected = Expected::Rows(signature.word.parameters.len() - count);
                let rows = |_: &CunningCall, said: Option<Box<Said>>| {
                    Ok(said.map(|said| said.rows).unwrap_or_default())
                };
                with_terms(me.id, &signature, terms, |call| {
                    self.call(me, (call, expected), rows).unwrap_or_default()
                })
            })),
            (Role::Deed, _) => Binding::DoWithTerms(Arc::new(move |me, terms| {
                with_terms(me.id, &signature, terms, |call| {
                    match self.call(me, (call, Expected::Nothing), |call, _| call.progress()) {
                        Some(Progress::Succeeded) => Verdict::Done,
                        _ => Verdict::Refused,
                    }
                })
            })),
            (Role::Action, _) if word.runs => Binding::Run(Arc::new(move |me, values, action| {
                lend(values, count, |arguments| {
                    let call = &mut CunningCall::new(me.id, arguments).of_action(action);
                    self.call(me, (call, Expected::Nothing), |call, _| call.progress())
                        .unwrap_or(Progress::Failed)
                })
            })),
            (Role::Action, _) => Binding::Do(Arc::new(move |me, values| {
                lend(values, count, |arguments| {
                    self.call(
                        me,
                        (&mut CunningCall::new(me.id, arguments), Expected::Nothing),
                        |_, _| Ok(()),
                    );
                });
            })),
            _ => Binding::Node(Arc::new(move |me, call| self.tick(me, call))),
        }
    }
}

/// With its number in C.
fn with_number(kind: Type) -> (Type, u32) {
    (kind, CunningValue::of(kind.unset()).r#type)
}

fn with_terms<T>(
    agent: Handle,
    signature: &Signature,
    terms: &[Term],
    work: impl FnOnce(&mut CunningCall) -> T,
) -> Result<T, Misfit> {
    let mut arena = Arena::default();
    let read = |(index, (term, kind)): (usize, (&Term, &Option<Type>))| match kind {
        Some(kind) => from_term(term, *kind).map(CunningValue::of).map_err(|expected| (index, expected)),
        None => Ok(arena.term(term)),
    };
    let arguments =
        terms.iter().zip(&signature.inputs).enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
    Ok(work(&mut CunningCall::new(agent, &arguments)))
}
