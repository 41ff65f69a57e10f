//! The guards of the eventless transitions, laid out at load as tests that lead to one another.
//!
//! Nearly every frame of an agent only finds that none of them holds. This finds that with no queues and no tree to
//! walk. It tests in the order of the general algorithm, which can therefore go on from the first guard that holds.

use cunning_core::Stream;
use cunning_core::host_failure::Watch;
use cunning_expr::{
    Bounds, Comparison, Condition, Expr, Host, Local, Predicate, Reader, Subject, Type, Typed, Value,
    Vocabulary,
};

use crate::agent::Session;
use crate::bits;
use crate::frame::{AgentFrame, Tally};
use crate::message::Message;
use crate::model::{Kind, Model, Slot};

pub(crate) struct Eventless<H: Host> {
    /// The leaves that have anything to test, as a set of states.
    leaves: Vec<u64>,
    /// By state: the first test of its transitions, after which come those of its ancestors.
    starts: Vec<u32>,
    tests: Vec<Test<H>>,
    vocabulary: Vocabulary<H>,
}

/// The first transition that a scan did not rule out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub(crate) transition: u32,
    /// False if its guard has yet to be tested.
    pub(crate) holds: bool,
}

struct Test<H: Host> {
    check: Check<H>,
    on_pass: u32,
    on_fail: u32,
    /// Where its guard starts in the text.
    offset: u32,
}

/// Where a test leads when nothing is left.
const END: u32 = u32::MAX;

/// A crowd's agents are in any states, so the processor mostly guesses this wrong. With a tag of its own and few
/// variants, it learns the truth sooner.
#[repr(u8)]
enum Check<H: Host> {
    FactWithin(Reader<H>, Bounds),
    FactHolds(Reader<H>),
    Lesser(LesserCheck<H>),
}

#[repr(u8)]
enum LesserCheck<H: Host> {
    FactIs(Reader<H>, Value),
    /// Against the number in this word.
    FactAgainst(Reader<H>, Comparison, usize),
    In(usize),
    VariableWithin(usize, Bounds),
    /// The seconds since the time in this word.
    TimeWithin(usize, Bounds),
    Other(Box<Expr>),
    Found(Found),
}

impl<H: Host> Check<H> {
    fn simple(model: &Model, vocabulary: &Vocabulary<H>, test: &Expr) -> Option<Check<H>> {
        let slot = |local: Local| model.slots[local.0 as usize];
        let word = |local| match slot(local) {
            Slot::Variable { word, kind: Type::Number, .. } => Some(word),
            _ => None,
        };
        Some(match test.as_test()? {
            (Subject::Fact(fact), predicate) => match (fact.reader(vocabulary), predicate) {
                (read, Predicate::Holds) => Check::FactHolds(read),
                (read, Predicate::Within(bounds)) => Check::FactWithin(read, bounds),
                (read, Predicate::Is(value)) => Check::Lesser(LesserCheck::FactIs(read, value)),
                (read, Predicate::Against(comparison, local)) => {
                    Check::Lesser(LesserCheck::FactAgainst(read, comparison, word(local)?))
                }
            },
            (Subject::Local(local), predicate) => match (slot(local), predicate) {
                (Slot::In(state), Predicate::Holds) => Check::Lesser(LesserCheck::In(state)),
                (Slot::TimeSince { stamp }, Predicate::Within(it)) => {
                    Check::Lesser(LesserCheck::TimeWithin(stamp, it))
                }
                (_, Predicate::Within(bounds)) => {
                    Check::Lesser(LesserCheck::VariableWithin(word(local)?, bounds))
                }
                _ => return None,
            },
        })
    }
}

impl<H: Host> Eventless<H> {
    pub(crate) fn plan(model: &Model, vocabulary: &Vocabulary<H>) -> Eventless<H> {
        let (leaves, vocabulary) = (vec![0; model.layout.active.len()], vocabulary.clone());
        let mut table = Eventless { leaves, starts: vec![END], tests: Vec::new(), vocabulary };
        for (index, state) in model.states.iter().enumerate().skip(1) {
            // An ancestor that regions share is tested once, after the first of them.
            let parent = &model.states[state.parent];
            let is_a_later_region = parent.kind == Kind::Parallel && parent.children.first() != Some(&index);
            let mut next = if is_a_later_region { END } else { table.starts[state.parent] };
            for &transition in state.eventless.iter().rev() {
                let guard = model.transitions[transition].guard.as_ref();
                let condition =
                    guard.and_then(|guard| Some((guard.as_condition()?, guard.span.start as u32)));
                let found = Found { transition: transition as u32, holds: condition.is_some() };
                let found = table.add(Check::Lesser(LesserCheck::Found(found)), (END, END), 0);
                next =
                    condition.map_or(found, |(it, offset)| table.lay_out(model, it, (found, next), offset));
            }
            table.starts.push(next);
            if state.kind.is_leaf() && next != END {
                bits::add(&mut table.leaves, index);
            }
        }
        table
    }

    fn add(&mut self, check: Check<H>, (on_pass, on_fail): (u32, u32), offset: u32) -> u32 {
        self.tests.push(Test { check, on_pass, on_fail, offset });
        self.tests.len() as u32 - 1
    }

    /// Gives its first test.
    fn lay_out(&mut self, model: &Model, condition: Condition, (pass, fail): (u32, u32), offset: u32) -> u32 {
        match condition {
            Condition::Not(inner) => self.lay_out(model, *inner, (fail, pass), offset),
            Condition::And(both) => {
                let [left, right] = *both;
                let right = self.lay_out(model, right, (pass, fail), offset);
                self.lay_out(model, left, (right, fail), offset)
            }
            Condition::Or(either) => {
                let [left, right] = *either;
                let right = self.lay_out(model, right, (pass, fail), offset);
                self.lay_out(model, left, (pass, right), offset)
            }
            Condition::Test(test) => {
                let simple = Check::simple(model, &self.vocabulary, &test);
                self.add(
                    simple.unwrap_or_else(|| Check::Lesser(LesserCheck::Other(test.into()))),
                    (pass, fail),
                    offset,
                )
            }
        }
    }

    /// `None` if no guard holds.
    #[inline(always)]
    pub(crate) fn scan(
        &self,
        model: &Model,
        (words, session, stream): (&[u64], &Option<Box<Session>>, &mut Stream),
        context: &H::Context<'_>,
    ) -> Option<Found> {
        let (active, watch) = (&words[model.layout.active.start..], Watch::begin());
        let number = |read: &Reader<H>| f64::from_value(read(context, &[]));
        for (index, (leaves, active_here)) in self.leaves.iter().zip(active).enumerate() {
            let mut left = leaves & active_here;
            while left != 0 {
                let mut next = self.starts[index * 64 + left.trailing_zeros() as usize];
                left &= left - 1;
                while let Some(test) = self.tests.get(next as usize) {
                    let passes = match &test.check {
                        Check::FactWithin(read, bounds) => bounds.contain(number(read)),
                        Check::FactHolds(read) => match read(context, &[]) {
                            Value::Boolean(truth) => truth,
                            other => holds(other),
                        },
                        Check::Lesser(check) => match check {
                            LesserCheck::FactIs(read, value) => read(context, &[]) == *value,
                            LesserCheck::FactAgainst(read, comparison, word) => {
                                comparison.holds(number(read), f64::from_bits(words[*word]))
                            }
                            LesserCheck::In(state) => bits::has(active, *state),
                            LesserCheck::VariableWithin(word, bounds) => {
                                bounds.contain(f64::from_bits(words[*word]))
                            }
                            LesserCheck::TimeWithin(stamp, bounds) => {
                                bounds.contain(model.layout.seconds_since(words, *stamp))
                            }
                            LesserCheck::Other(test) => {
                                self.evaluate(test, model, (words, session, stream), context)
                            }
                            LesserCheck::Found(found) => return Some(*found),
                        },
                    };
                    watch.end(|_| Some(model.source.place(test.offset as usize)));
                    next = test.on_fail;
                    if passes {
                        // A branch, so that the next test need not wait for this one's answer.
                        std::hint::cold_path();
                        next = test.on_pass;
                    }
                }
            }
        }
        None
    }

    #[inline(never)]
    fn evaluate(
        &self,
        test: &Expr,
        model: &Model,
        (words, session, stream): (&[u64], &Option<Box<Session>>, &mut Stream),
        context: &H::Context<'_>,
    ) -> bool {
        let (session, tally, none) = (session.as_deref(), &mut Tally::default(), Message::none());
        let event = session.map_or(&none, |session| &session.event);
        test.value(&mut AgentFrame { model, words, session, event, stream, tally }, &self.vocabulary, context)
            .holds()
    }
}

#[inline(never)]
fn holds(value: Value) -> bool {
    value.holds()
}
