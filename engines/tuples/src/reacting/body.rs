//! Runs one reaction's body against a centre.

use cunning_core::EXPLAINS;
use cunning_logic::machine::{
    Answers, Bindings, Builtins, Conjunction, Detached, Goal, Proof, SolveError, Solver,
};
use cunning_logic::prolog::Spelt;
use cunning_logic::syntax::{Span, Syntax};
use cunning_logic::{Symbol, Term};

use super::pure::{gives, needed};
use super::{MOST_IN_FLIGHT, parts_in_flight};
use crate::centre::{Error, Store};
use crate::event::{Event, Guard, Party, Phase};
use crate::laws::Reaction;
use crate::laws::builtin::{BUILTINS, Builtin, Field, View};
use crate::laws::goals::Compiler;
use crate::request::{address, subject_of};
use crate::{Laws, Primitive, Request};

/// Compiling a reaction costs as much as this many goals.
const WORK_OF_COMPILING: u32 = 50;

/// What a body leads to, if it succeeds.
#[derive(Clone)]
pub enum Effect {
    Raised(Event),
    /// An event that no reaction is there for, kept only to be told.
    Unheard(Event),
    Link(Symbol, Request),
    Wrote(Term),
}

pub struct Body<'a> {
    pub here: Symbol,
    pub laws: &'a Laws,
    pub store: &'a mut Store,
    /// In milliseconds since the centre was made.
    pub now: f64,
    pub event: &'a Event,
    /// The outside operation that began the chain.
    pub start: &'a Event,
    pub effects: &'a mut Vec<Effect>,
    pub explains: bool,
    /// The parts of the terms that its effects and its undo log may hold.
    pub handled: usize,
    pub error: Option<String>,
}

impl Body<'_> {
    /// Proves the first goals of a reaction, and leaves its variables bound from slot 0.
    pub fn prove(
        &mut self,
        reaction: &Reaction,
        goals: &[Goal],
        bindings: &mut Bindings,
    ) -> Result<bool, Error> {
        bindings.undo(Default::default());
        bindings.allocate(reaction.pattern.variables);
        let base = bindings.allocate(self.event.subject.variables);
        if !bindings.unify((&reaction.pattern.term, 0), (&self.event.subject.term, base))? {
            return Ok(false);
        }
        let laws = self.laws;
        let proved = Solver::new(&laws.0.helpers, bindings, self).first(goals, 0);
        self.error.take().map_or(proved.map_err(Error::Limit), |message| Err(message.into()))
    }

    fn primitive(
        &mut self,
        primitive: Primitive,
        arguments: &[Term],
        bindings: &mut Bindings,
    ) -> Result<Answers, Error> {
        use Primitive::*;
        let wanted = subject_of(arguments);
        let subject = match (primitive, bindings.mark().slots) {
            // A template is only matched, so while the slots are few it can keep them, which saves a copy.
            (Rd | Rdp | In | Inp | RdAll | InAll, variables @ ..=32) => {
                Detached { term: wanted.clone(), variables }
            }
            _ => Detached::from(wanted.clone()),
        };
        match primitive {
            OutS | SetS | InS | InpS => {
                bindings.spend(WORK_OF_COMPILING + wanted.size() + self.store.reactions.len() as u32)?
            }
            Get | Set => bindings.spend(wanted.size() + self.store.space.len() as u32)?,
            GetS => bindings.spend(self.store.reactions.len() as u32)?,
            _ => bindings.spend(wanted.size() + self.store.reactions.len() as u32 / 16)?,
        }
        let Some(result) = self.store.perform(primitive, &subject, self.laws, bindings)? else {
            return Ok(Answers::Holds(false));
        };
        self.handle(&result.term)?;
        let answers = match primitive {
            Out | OutAll | OutS | Set | SetS | No | Nop | NoS | NopS => Answers::Holds(true),
            Get | GetS if arguments.is_empty() => Answers::Holds(true),
            RdAll | InAll => Answers::Unify(arguments[1].clone(), bindings.attach(&result)),
            _ => Answers::Unify(wanted, bindings.attach(&result)),
        };
        let (primitive, key) = (primitive.inside(), result.term.key());
        let is_heard = self.store.reactions.iter().any(|reaction| reaction.may_answer(primitive, key));
        if primitive.is_some() && (is_heard || EXPLAINS && self.explains) {
            let phase =
                if self.start.phase == Phase::Invocation { Phase::Invocation } else { Phase::Success };
            let (source, target) = (Party::Centre(self.here), self.here);
            let event = Event { primitive, subject: result, phase, source, target };
            self.effects.push(if is_heard { Effect::Raised(event) } else { Effect::Unheard(event) });
        }
        Ok(answers)
    }

    #[inline]
    fn handle(&mut self, term: &Term) -> Result<(), SolveError> {
        self.handled += parts_in_flight(term);
        if self.handled > MOST_IN_FLIGHT { Err(SolveError::Memory) } else { Ok(()) }
    }

    fn observe(&self, view: View, field: Field, bindings: &mut Bindings) -> Term {
        let event = if view == View::Start { self.start } else { self.event };
        match (view, field) {
            // A chain takes no time.
            (_, Field::Time) => self.now.into(),
            (View::Current, Field::Source | Field::Target) => self.here.into(),
            (_, Field::Source) => event.source.name().into(),
            (_, Field::Target) => event.target.into(),
            (_, Field::Predicate) => bindings.attach(&event.call().into()),
            (_, Field::Tuple) if event.primitive.is_some_and(Primitive::lists_matches) => {
                bindings.attach(&event.call().arguments()[0].clone().into())
            }
            (_, Field::Tuple) => bindings.attach(&event.subject),
        }
    }

    fn answer(
        &mut self,
        builtin: Builtin,
        arguments: &[Term],
        bindings: &mut Bindings,
    ) -> Result<Answers, Error> {
        let passes = |guard: Guard| Ok(Answers::Holds(guard.holds(self.event, self.here, self.now)));
        match builtin {
            Builtin::Primitive(primitive) => self.primitive(primitive, arguments, bindings),
            Builtin::Pure(prove) => prove(arguments, bindings),
            Builtin::Observe(view, field) => gives(&arguments[0], self.observe(view, field, bindings)),
            Builtin::Guard(guard) => passes(guard),
            Builtin::Period(name) => {
                passes(Guard::of(name, arguments).ok_or_else(|| format!("`{name}` needs numbers"))?)
            }
            Builtin::RandomShare => gives(&arguments[0], self.store.dice.unit()),
            Builtin::RandomWhole => match needed(&arguments[0])? {
                0 => Ok(Answers::Holds(false)),
                bound => gives(&arguments[1], self.store.dice.below(bound)),
            },
            Builtin::Link => {
                bindings.spend(arguments[1].size())?;
                self.handle(&arguments[1])?;
                self.effects.push(Effect::Link(address(&arguments[0])?, Request::of(&arguments[1])?));
                Ok(Answers::Holds(true))
            }
            Builtin::Write => {
                self.handle(&arguments[0])?;
                self.effects.push(Effect::Wrote(arguments[0].clone()));
                Ok(Answers::Holds(true))
            }
        }
    }
}

impl Builtins for Body<'_> {
    fn call(
        &mut self,
        id: u32,
        arguments: &[Term],
        _span: Span,
        bindings: &mut Bindings,
    ) -> Result<Answers, SolveError> {
        if self.error.is_some() {
            return Err(SolveError::Raised);
        }
        self.answer(BUILTINS[id as usize].builtin, arguments, bindings).map_err(|error| match error {
            Error::Limit(error) => error,
            Error::Misuse(message) => {
                self.error = Some(message);
                SolveError::Raised
            }
        })
    }

    fn compile(&mut self, formula: &Term, span: Span) -> Option<Conjunction> {
        let compiled = match formula.is_variable() {
            true => Err(format!("`{}` has no value, and cannot be called", Spelt(formula))),
            false => Compiler { defined: &self.laws.0.defined }
                .conjunction(&Syntax::at(formula, span))
                .map_err(|mistake| mistake.problem.message),
        };
        let goals = compiled.map_err(|message| self.error = Some(message)).ok()?;
        (!matches!(&goals[..], [Goal { proof: Proof::Call(_), .. }])).then_some(goals)
    }
}
