//! The words that a game gives to its brains.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use cunning_core::Scale;
use cunning_runtime::{Binding, In, Role, Strictness, Type, Vocabulary, Words, declare_node};

use crate::call::CunningFunction;
use crate::callbacks::Callback;
use crate::handles::{self, Object};
use crate::signature::{self, Signature};
use crate::status::{CunningStatus, Error, Outcome, give, guarded, member, null, optional_text, text};
use crate::world::{Columns, World};

/// What brain files may use of a game. A runtime copies it, so it may be freed at once.
pub type CunningVocabulary = u32;

/// How a word is used. Each has its signature's form, and what its function does.
/// A type is number, boolean, string, vector, handle, or a choice of strings such as 'walk' | 'run'.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningRole {
    /// `health: number`. It sets the call's `result`. With no function, it is a column of cunning_step_crowd.
    CunningFact,
    /// `distanceTo(who: handle): number`. It sets `result`, and must have no effect, since explaining calls it again.
    CunningCalculation,
    /// `near(Radius: number, out Who)`. It calls cunning_answer for each answer. An input with no type takes any term.
    CunningQuery,
    /// `sees(Who, Distance)`, which plans read at each step. It calls cunning_answer for each instance.
    /// With no function, it is a belief that cunning_perceive or another agent gives.
    CunningPercept,
    /// `shout(what: string)`, which is over at once. With no function, cunning_step_crowd lists it.
    CunningInstantAction,
    /// `walkTo(place: vector)`, which takes time or can fail. It sets `progress`. It is called when it starts, at each
    /// later step, and once if it is cancelled. With no function, cunning_step_crowd lists its start and its cancelling.
    CunningRunningAction,
    /// `note(Anything)`: an action of plans that takes any terms. It may set `progress` to CUNNING_FAILED.
    CunningTermAction,
    /// `FindCover(within: number = 10, out place: vector)`: a tree's leaf. It reads the call's `node`, and sets `progress`.
    CunningLeaf,
    /// The same for a node with one child. It may also order that child to be ticked or halted.
    CunningDecorator,
    /// The same for a node with any number of children.
    CunningControl,
    /// `hit(damage: number)`, which the game or another agent sends. This and the next three have no function.
    CunningEvent,
    /// `guard(Place)`, which the game or another agent gives.
    CunningGoal,
    /// `job(Who)`, which is written to a tuple centre or read from one.
    CunningTuple,
    /// `tactic: 'charge' | 'hide'`: a lottery or a base of cases that the game asks. With a name alone, any option will do.
    CunningChoice,
    /// It has no signature. It is given a handle, and sets `result` to the name that explanations show for that.
    CunningNaming,
}

/// What becomes of a belief, a goal, a lottery or a tuple that neither its file nor the vocabulary declares.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum CunningStrictness {
    /// It is an error if it is a slip away from a known name, and else a warning.
    CunningMisspellings,
    /// It is at most a warning.
    CunningLenient,
    /// It is an error.
    CunningClosed,
}

/// In the order of [`CunningRole`], but for its last.
const ROLES: [Role; 14] = {
    use Role::*;
    [
        Fact, Function, Query, Percept, Action, Action, Deed, Leaf, Decorator, Control, Event, Goal, Tuple,
        Choice,
    ]
};

#[derive(Clone)]
pub(crate) struct Declared {
    /// The same words, which checks each as it comes.
    checked: Words,
    words: Vec<(Arc<Signature>, Option<Callback>)>,
    namer: Option<Callback>,
}

impl Object for Declared {
    const KIND: &'static str = "vocabulary";
}

impl Declared {
    fn add(&mut self, signature: Signature, function: CunningFunction, user: *mut c_void) -> Outcome {
        let word = &signature.word;
        let callback = Callback::new(&word.name, function, user);
        match (word.role, &callback) {
            (Role::Event | Role::Goal | Role::Tuple | Role::Choice, Some(_)) => {
                return Err(Error::argument(format!("`{}` takes no function", word.name)));
            }
            (Role::Fact | Role::Action, None) => Columns::check(&signature)?,
            (
                Role::Function | Role::Query | Role::Deed | Role::Leaf | Role::Decorator | Role::Control,
                None,
            ) => {
                return Err(null("function"));
            }
            _ => {}
        }
        self.checked = self.checked.clone().with(word.clone())?;
        self.words.push((Arc::new(signature), callback));
        Ok(())
    }

    /// Its facts and actions that have no function are added to `columns`.
    pub(crate) fn bind(&self, columns: &mut Columns) -> Outcome<Vocabulary<In<World>>> {
        let mut vocabulary = Vocabulary::new().strictness(self.checked.strictness);
        for (signature, callback) in &self.words {
            let binding = match (callback.clone(), signature.word.role) {
                (Some(callback), role) if role.is_node() => callback.node_binding(),
                (Some(callback), _) => callback.binding(signature),
                (None, Role::Fact | Role::Action) => columns.binding(signature),
                (None, _) => Binding::None,
            };
            vocabulary.declare(signature.word.clone(), binding)?;
        }
        Ok(match self.namer.clone() {
            Some(namer) => vocabulary.naming(move |me, handle| namer.name(me, handle)),
            None => vocabulary,
        })
    }
}

/// Makes a vocabulary with no words. `strictness` is a CunningStrictness, and usually 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_vocabulary_new(
    strictness: u32,
    vocabulary: *mut CunningVocabulary,
) -> CunningStatus {
    guarded(|| {
        let all = [Strictness::Misspellings, Strictness::Lenient, Strictness::Closed];
        let checked = Words::new(&[], member("strictness", &all, strictness)?)?;
        if vocabulary.is_null() {
            return Err(null("vocabulary"));
        }
        handles::add(Declared { checked, words: Vec::new(), namer: None })
            .map(|it| unsafe { give(vocabulary, it) })
    })
}

/// To free 0 does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_vocabulary_free(vocabulary: CunningVocabulary) -> CunningStatus {
    guarded(|| handles::free::<Declared>(vocabulary))
}

/// Adds a word, in place of any of the same name and role. `role` is a CunningRole. `about` is for a designer, and may
/// be NULL. `function` is given `user` at each call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_declare(
    vocabulary: CunningVocabulary,
    role: u32,
    signature: *const c_char,
    about: *const c_char,
    function: CunningFunction,
    user: *mut c_void,
) -> CunningStatus {
    guarded(|| {
        handles::with(vocabulary, |declared: &mut Declared| {
            if role == CunningRole::CunningNaming as u32 {
                declared.namer =
                    Some(Callback::new("naming", function, user).ok_or_else(|| null("function"))?);
                return Ok(());
            }
            let (written, about) = unsafe { (text("signature", signature)?, optional_text("about", about)?) };
            let (kind, about) = (member("role", &ROLES, role)?, about.unwrap_or_default());
            let mut signature = match kind.is_node() {
                true => {
                    let word = declare_node(kind, written, about)?;
                    Signature { word, inputs: Vec::new(), gives: None, choices: Vec::new() }
                }
                false => signature::parse(kind, written, about)?,
            };
            signature.word.runs |= role == CunningRole::CunningRunningAction as u32;
            declared.add(signature, function, user)
        })
    })
}

/// Adds a number fact with its usual range, and the weight that a difference of 1 has in the distance between two cases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_declare_feature(
    vocabulary: CunningVocabulary,
    name: *const c_char,
    least: f32,
    most: f32,
    weight: f32,
    about: *const c_char,
    function: CunningFunction,
    user: *mut c_void,
) -> CunningStatus {
    guarded(|| {
        let (name, about) = unsafe { (text("name", name)?, optional_text("about", about)?) };
        let mut signature =
            signature::parse(Role::Fact, &format!("{name}: {}", Type::Number), about.unwrap_or_default())?;
        if !(least < most && weight >= 0.0 && [least, most, weight].iter().all(|it| it.is_finite())) {
            return Err(Error::argument(format!("`{name}` needs a finite range, and a weight of 0 or more")));
        }
        signature.word.scale = Some(Scale { least, most, weight });
        handles::with(vocabulary, |declared: &mut Declared| declared.add(signature, function, user))
    })
}
