//! Runs one reaction's body against a centre.

use std::sync::Arc;

use cunning_core::{EXPLAINS, Reading};
use cunning_logic::machine::{
    Answers, Bindings, Builtins, Conjunction, Detached, Goal, Proof, SolveError, Solver,
};
use cunning_logic::prolog::Spelt;
use cunning_logic::syntax::{Span, Syntax};
use cunning_logic::{Symbol, Term};

use super::pure::{gives, needed};
use super::{MOST_IN_FLIGHT, REACTIONS_A_UNIT, parts_in_flight};
use crate::address::{Address, address};
use crate::centre::Store;
use crate::error::Error;
use crate::event::{Event, Guard, Party};
use crate::laws::Reaction;
use crate::laws::builtin::{BUILTINS, Builtin, Field, View};
use crate::laws::goals::Compiler;
use crate::laws::guards::builtin_in_guard;
use crate::request::subject_of;
use crate::spelling::{is_named, operands_of};
use crate::{Laws, Primitive, Request};

/// Compiling a reaction costs as much as this many goals.
const WORK_OF_COMPILING: u32 = 50;

/// What a body leads to, if it succeeds.
#[derive(Clone)]
pub enum Effect {
    /// With the reactions whose Prolog guards it did not pass.
    Raised(Event, Vec<Barred>),
    /// An event that no reaction is there for, kept only to be told.
    Unheard(Event),
    Link(Symbol, Request),
    Wrote(Term),
}

/// A reaction whose named guards hold, and whose goals do not.
#[derive(Clone)]
pub struct Barred {
    pub reaction: Arc<Reaction>,
    pub error: Option<String>,
    /// If it is explained: the goal that failed, and the values that it read.
    pub obstacle: Option<(usize, Vec<Reading>)>,
}

pub struct Body<'a> {
    pub here: Symbol,
    pub laws: &'a Laws,
    pub store: &'a mut Store,
    /// Those that hear its events: the centre's, as they were when it began.
    pub reactions: &'a [Arc<Reaction>],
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
    /// A guard may only read, and raises no events.
    pub is_guard: bool,
    /// The reaction whose guard used up the budget, if that is what stopped it.
    pub endless_guard: Option<Arc<Reaction>>,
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

    /// A plain `out`, `rd` or `in` whose event nobody needs, without the copies that an event takes. It costs the
    /// budget the same. `None` if it is not one, and then nothing has changed.
    #[inline(always)]
    fn unheard(
        &mut self,
        primitive: Primitive,
        wanted: &Term,
        bindings: &mut Bindings,
    ) -> Result<Option<bool>, Error> {
        use Primitive::*;
        let (key, event) = (wanted.key(), primitive.inside());
        if EXPLAINS && self.explains || self.reactions.iter().any(|reaction| reaction.may_answer(event, key))
        {
            return Ok(None);
        }
        let work = wanted.size() + (self.store.reactions.len() / REACTIONS_A_UNIT) as u32;
        match primitive {
            Out if wanted.is_ground() => {
                bindings.spend(work)?;
                self.store.add(Detached { term: wanted.clone(), variables: 0 })?;
                self.handle(parts_in_flight(wanted))?;
            }
            Rd | Rdp | In | Inp => {
                let Some((found, looking)) = self.store.space.first_if_plain(wanted) else { return Ok(None) };
                bindings.spend(work + looking)?;
                let Some((age, tuple)) = found else { return Ok(Some(false)) };
                let parts = parts_in_flight(&tuple.term);
                bindings.unify((wanted, 0), (&tuple.term, 0))?;
                if matches!(primitive, In | Inp) {
                    self.store.remove(age, key);
                }
                self.handle(parts)?;
            }
            _ => return Ok(None),
        }
        Ok(Some(true))
    }

    #[inline(never)]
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
            (Rd | Rdp | In | Inp | RdAll | InAll, variables @ ..=32) => Detached { term: wanted, variables },
            _ => Detached::from(wanted),
        };
        let size = subject.term.size();
        match primitive {
            OutS | SetS | InS | InpS => {
                bindings.spend(WORK_OF_COMPILING + size + self.store.reactions.len() as u32)?
            }
            Get | Set => bindings.spend(size + self.store.space.len() as u32)?,
            GetS => bindings.spend(self.store.reactions.len() as u32)?,
            _ => bindings.spend(size + (self.store.reactions.len() / REACTIONS_A_UNIT) as u32)?,
        }
        let Some(result) = self.store.perform(primitive, &subject, self.laws, bindings)? else {
            return Ok(Answers::Holds(false));
        };
        self.handle(parts_in_flight(&result.term))?;
        let answers = match primitive {
            Out | OutAll | OutS | Set | SetS | No | Nop | Uno | Unop | NoS | NopS => Answers::Holds(true),
            Get | GetS if arguments.is_empty() => Answers::Holds(true),
            RdAll | InAll | NoAll => Answers::Unify(arguments[1].clone(), bindings.attach(&result)),
            _ => Answers::Unify(subject_of(arguments), bindings.attach(&result)),
        };
        self.raise(primitive.inside(), result, Party::Centre(self.here), bindings)?;
        Ok(answers)
    }

    /// Its event has the phase, the outcome and the time of the outside request.
    #[inline(always)]
    fn raise(
        &mut self,
        primitive: Option<Primitive>,
        subject: Detached,
        target: Party,
        bindings: &mut Bindings,
    ) -> Result<(), Error> {
        let key = subject.term.key();
        let is_heard = self.reactions.iter().any(|reaction| reaction.may_answer(primitive, key));
        if primitive.is_some() && !self.is_guard && (is_heard || EXPLAINS && self.explains) {
            let Event { phase, time, .. } = *self.start;
            let event = Event { primitive, subject, phase, source: Party::Centre(self.here), target, time };
            return self.add_event(event, is_heard, bindings);
        }
        Ok(())
    }

    #[inline(never)]
    fn add_event(&mut self, event: Event, is_heard: bool, bindings: &mut Bindings) -> Result<(), Error> {
        let barred = is_heard.then(|| self.test_guards(&event, &mut bindings.fuel)).transpose()?;
        self.effects.push(match barred {
            Some(barred) => Effect::Raised(event, barred),
            None => Effect::Unheard(event),
        });
        Ok(())
    }

    #[inline(never)]
    fn link(&mut self, target: &Term, call: &Term, bindings: &mut Bindings) -> Result<Answers, Error> {
        bindings.spend(call.size())?;
        self.handle(parts_in_flight(call))?;
        let request = Request::of(call)?;
        let name = operands_of(target, "@").map_or(target, |operands| operands.0);
        if request.primitive.is_of_environment() {
            let needed = if request.primitive == Primitive::SetEnv { 2 } else { 1 };
            if let Some(open) = call.arguments()[..needed].iter().find(|argument| !argument.is_ground()) {
                return Err(format!("`{:.60}` has no value for the host", Spelt(open)).into());
            }
            let resource = address(&Address::of(name)?.name)?;
            self.raise(
                Some(request.primitive),
                request.subject.clone(),
                Party::Resource(resource),
                bindings,
            )?;
            self.effects.push(Effect::Link(resource, request));
        } else if is_named(name, "this") && name.arguments().is_empty() {
            return self.primitive(request.primitive, call.arguments(), bindings);
        } else {
            self.effects.push(Effect::Link(address(target)?, request));
        }
        Ok(Answers::Holds(true))
    }

    #[inline]
    fn handle(&mut self, parts: usize) -> Result<(), SolveError> {
        self.handled += parts;
        if self.handled > MOST_IN_FLIGHT { Err(SolveError::Memory) } else { Ok(()) }
    }

    #[inline(never)]
    fn observe(&self, view: View, field: Field, argument: &Term, bindings: &mut Bindings) -> Term {
        let event = if view == View::Start { self.start } else { self.event };
        let name_of = |party| match party {
            Party::Centre(name) => Address::named(name).observed_as(argument, self.laws.0.names.has_full),
            Party::Agent(name) | Party::Resource(name) => name.into(),
        };
        match (view, field) {
            (View::Current, Field::Time) => self.now.into(),
            (_, Field::Time) => event.time.into(),
            (View::Current, Field::Source | Field::Target) => name_of(Party::Centre(self.here)),
            (_, Field::Source) => name_of(event.source),
            (_, Field::Target) => name_of(event.target),
            (_, Field::Predicate) => bindings.attach(&event.call().into()),
            (_, Field::Tuple) if event.primitive.is_some_and(Primitive::has_pair) => {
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
        let passes = |guard: Guard| Ok(Answers::Holds(guard.holds(self.event, self.here)));
        match builtin {
            Builtin::Primitive(primitive) => {
                if let [wanted] = arguments
                    && let Some(holds) = self.unheard(primitive, wanted, bindings)?
                {
                    return Ok(Answers::Holds(holds));
                }
                self.primitive(primitive, arguments, bindings)
            }
            Builtin::Pure(prove) => prove(arguments, bindings),
            Builtin::Observe(view, field) => {
                gives(&arguments[0], self.observe(view, field, &arguments[0], bindings))
            }
            Builtin::Guard(guard) => passes(guard),
            Builtin::Period(name) => {
                passes(Guard::of(name, arguments).ok_or_else(|| format!("`{name}` needs numbers"))?)
            }
            Builtin::RandomShare => gives(&arguments[0], self.store.dice.unit()),
            Builtin::RandomWhole => match needed(&arguments[0])? {
                0 => Ok(Answers::Holds(false)),
                bound => gives(&arguments[1], self.store.dice.below(bound)),
            },
            Builtin::Link => self.link(&arguments[0], &arguments[1], bindings),
            Builtin::Write => {
                self.handle(parts_in_flight(&arguments[0]))?;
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
        let builtin = BUILTINS[id as usize].builtin;
        if self.is_guard && builtin.has_effect() {
            self.error = Some(builtin_in_guard(id));
            return Err(SolveError::Raised);
        }
        self.answer(builtin, arguments, bindings).map_err(|error| match error {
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
