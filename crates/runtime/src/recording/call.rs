//! One call on one brain: what it was given, what the host answered, and what it said.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::Problem;
use cunning_engine::{
    ActionCall, ActionId, Addressee, Input, Mail, Output, Progress, ReplyStatus, WordId, Words, encode,
};
use cunning_expr::Value;
use cunning_logic::{Symbol, Term, Verdict};
use serde::{Deserialize, Serialize};

use super::entry::damaged;

/// It is stored as its `Given`, then each answer as a `Some`, then a `None`, and then its effects.
#[derive(Clone, Debug)]
pub struct Call {
    pub tick: u32,
    /// `None` if it only took its inputs.
    pub elapsed: Option<Duration>,
    /// As the brain read them, after its mail was numbered.
    pub inputs: Vec<Input>,
    /// Its actions that had ended, but that it had yet to hear of.
    pub ended: Vec<(ActionId, Progress)>,
    /// Those that were recorded whether it read them or not, from before the call.
    pub facts: Vec<(WordId, Value)>,
    /// Whether it explained itself, and so asked more.
    pub explained: bool,
    /// In the order asked.
    pub answers: Vec<Answer<'static>>,
    pub effects: Vec<Effect>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Given<'a> {
    pub elapsed: Option<Duration>,
    pub explained: bool,
    pub inputs: Cow<'a, [Input]>,
    pub ended: Vec<(ActionId, Progress)>,
    pub facts: Cow<'a, [(WordId, Value)]>,
}

/// A use of the [`Environment`](cunning_engine::Environment), with what came back. A misfit has its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answer<'a> {
    Read(WordId, Cow<'a, [Value]>, Value),
    Query(WordId, Cow<'a, [Term]>, Result<Option<Cow<'a, [Term]>>, (usize, String)>),
    Act(WordId, Cow<'a, [Value]>, ActionCall, Progress),
    ActOnTerms(WordId, Cow<'a, [Term]>, Result<Verdict, (usize, String)>),
    LookUp(Addressee, Vec<Arc<str>>),
}

/// What a brain said that others act on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Effect {
    Mail(Mail),
    /// What it was asked, and its option.
    Chose(String, Option<String>),
    /// The asker and the request, with whether that was done; `None` while it waits.
    Reply(Symbol, Term, Option<bool>),
    Fault,
}

impl Call {
    /// It has no word that `words` lacks.
    pub(super) fn decode(tick: u32, bytes: &[u8], words: &Words) -> Result<Call, Problem> {
        let read = || -> postcard::Result<Call> {
            let (given, mut rest) = postcard::take_from_bytes::<Given>(bytes)?;
            let mut answers = Vec::new();
            loop {
                let answer;
                (answer, rest) = postcard::take_from_bytes(rest)?;
                let Some(answer) = answer else { break };
                answers.push(answer);
            }
            let Given { elapsed, explained, inputs, ended, facts } = given;
            let (inputs, facts, effects) =
                (inputs.into_owned(), facts.into_owned(), postcard::from_bytes(rest)?);
            Ok(Call { tick, elapsed, inputs, ended, facts, explained, answers, effects })
        };
        let has_known_words = |call: &Call| {
            let mut used =
                call.answers.iter().filter_map(Answer::word).chain(call.facts.iter().map(|it| it.0));
            used.all(|word| word.0 < words.declared().len())
        };
        read().ok().filter(has_known_words).ok_or_else(damaged)
    }

    /// The facts that are known of it: those that were always recorded, and those that it read.
    pub fn known_facts<'a>(&'a self, words: &'a Words) -> impl Iterator<Item = (WordId, Value)> {
        let read = self.answers.iter().filter_map(|answer| match answer {
            Answer::Read(word, _, value) if words.get(*word).role == cunning_core::Role::Fact => {
                Some((*word, *value))
            }
            _ => None,
        });
        self.facts.iter().copied().chain(read)
    }
}

impl Answer<'_> {
    pub fn word(&self) -> Option<WordId> {
        match self {
            Answer::Read(word, ..)
            | Answer::Query(word, ..)
            | Answer::Act(word, ..)
            | Answer::ActOnTerms(word, ..) => Some(*word),
            Answer::LookUp(..) => None,
        }
    }

    /// Whether the world may have changed by it.
    pub fn is_an_action(&self) -> bool {
        matches!(self, Answer::Act(..) | Answer::ActOnTerms(..))
    }
}

impl Effect {
    pub(crate) fn all(outputs: &[Output], is_a_fault: bool) -> Vec<Effect> {
        let effect = |output: &Output| match output {
            Output::Mail(mail) => Some(Effect::Mail(mail.clone())),
            Output::Chose { choice, option, .. } => Some(Effect::Chose(choice.clone(), option.clone())),
            Output::Reply(reply) => {
                let is_done =
                    (reply.status != ReplyStatus::Waiting).then_some(reply.status != ReplyStatus::Failed);
                Some(Effect::Reply(reply.who, reply.call.clone(), is_done))
            }
            _ => None,
        };
        outputs.iter().filter_map(effect).chain(is_a_fault.then_some(Effect::Fault)).collect()
    }
}

/// Unlike `==`, it takes `NaN` for itself.
pub(super) fn is_same<T: PartialEq + Serialize>(these: &[T], those: &[T]) -> bool {
    #[allow(clippy::eq_op, reason = "only what holds a NaN differs from itself")]
    let has_nan = || these != these;
    these == those || has_nan() && encode(&these) == encode(&those)
}
