//! Calls a game's functions from inside a step.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use cunning_runtime::{
    Binding, Directory, Handle, In, Me, Misfit, Progress, Role, Term, Text, Type, Value, Verdict, answer,
    from_term,
};

use crate::call::{CunningCall, CunningFunction};
use crate::inbox::{Expected, Said, say};
use crate::signature::Signature;
use crate::status::{CunningStatus, Error, Outcome, array, one, text};
use crate::value::{Arena, CunningValue};
use crate::world::World;

const MOST_ANSWERS: usize = 1_000_000;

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
                let terms = row.iter().map(|it| it.to_term(&mut said.parts)).collect::<Outcome<Vec<_>>>()?;
                said.rows.push(answer(terms));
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

    /// For any word but a tree's node.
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
            _ => Binding::Do(Arc::new(move |me, values| {
                lend(values, count, |arguments| {
                    self.call(
                        me,
                        (&mut CunningCall::new(me.id, arguments), Expected::Nothing),
                        |_, _| Ok(()),
                    );
                });
            })),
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
