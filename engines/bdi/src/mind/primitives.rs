//! Solving formulas, with the internal actions that need the agent or its host.

use cunning_core::Stream;
use cunning_logic::machine::{
    Answers, Bindings, Builtins, Conjunction, Detached, Form, Goal, SolveError, Solver, known,
};
use cunning_logic::syntax::{Span, Syntax};
use cunning_logic::{Symbol, Term, answer};

use super::Thinker;
use super::agenda::{Agenda, Frame};
use crate::Output;
use crate::code::{Code, Kind};
use crate::library::{self, ACTIONS, ArgumentError, Given, Meaning, Primitive};
use crate::load::Formulas;
use crate::vocabulary::{Outside, misfit_message};

/// A line costs as much as several steps, so that a loop which prints for ever is stopped before it fills a disk.
const PRINTING_WORK: u32 = 256;

struct Primitives<'a> {
    code: &'a Code,
    name: Symbol,
    dice: &'a mut Stream,
    output: &'a mut Vec<Output>,
    host: &'a dyn Outside,
    agenda: &'a mut Agenda,
    /// Those of the intention that asks, which is in no queue meanwhile.
    frames: &'a [Frame],
    complaint: &'a mut Option<(Span, String)>,
}

impl Thinker<'_> {
    #[inline(never)]
    pub fn with_solver<T>(
        &mut self,
        frames: &[Frame],
        bindings: &mut Bindings,
        solve: impl FnOnce(&mut Solver<'_>) -> T,
    ) -> T {
        let mut builtins = Primitives {
            code: self.code,
            name: self.mind.name,
            dice: &mut self.mind.dice,
            output: &mut self.notes.output,
            host: self.host,
            agenda: &mut self.mind.agenda,
            frames,
            complaint: &mut self.complaint,
        };
        solve(&mut Solver::new(&self.mind.beliefs, bindings, &mut builtins))
    }

    /// Keeps the first solution. With none, variables may be left bound, for the caller to undo.
    #[inline(always)]
    pub fn holds(
        &mut self,
        mut goals: &[Goal],
        base: u32,
        frames: &[Frame],
        bindings: &mut Bindings,
    ) -> Result<bool, SolveError> {
        while let [goal, rest @ ..] = goals {
            match bindings.decide(goal, base) {
                Some(Ok(true)) => goals = rest,
                Some(decided) => return decided,
                None => return self.with_solver(frames, bindings, |solver| solver.first(goals, base)),
            }
        }
        Ok(true)
    }
}

impl Builtins for Primitives<'_> {
    fn call(
        &mut self,
        id: u32,
        arguments: &[Term],
        span: Span,
        bindings: &mut Bindings,
    ) -> Result<Answers, SolveError> {
        let (name, answers) = match ACTIONS.get(id as usize) {
            Some(&(name, _, Meaning::Primitive(primitive))) => {
                (name, self.primitive(primitive, Given(arguments), bindings))
            }
            _ => {
                let word = (id - Primitive::FIRST_OF_HOST) as usize;
                (self.code.words[word].key.name.name(), self.ask_host(word, arguments, bindings))
            }
        };
        answers.or_else(|error| match error {
            ArgumentError::Limit(error) => Err(error),
            ArgumentError::Misfit(misfit) => {
                *self.complaint = Some((span, misfit_message(name, arguments, misfit)));
                Ok(Answers::Holds(false))
            }
        })
    }

    fn compile(&mut self, formula: &Term, span: Span) -> Option<Conjunction> {
        let is_truth = [known::TRUE, known::FALSE].map(Term::Atom).contains(formula);
        if !is_truth && formula.form() != Some(Form::Operator) && formula.dotted_name().is_none() {
            return None;
        }
        let mut formulas = Formulas::new(&self.code.words, None);
        let goals = formulas.conjunction(&Syntax::at(formula, span));
        if let Some((_, mistake)) = formulas.mistakes.pop() {
            *self.complaint = Some((span, mistake.message));
        }
        Some(goals)
    }
}

impl Primitives<'_> {
    fn ask_host(
        &self,
        word: usize,
        arguments: &[Term],
        bindings: &mut Bindings,
    ) -> Result<Answers, ArgumentError> {
        let (inputs, outputs) = arguments.split_at(self.code.words[word].inputs);
        // The host may have to read all of a long list.
        inputs.iter().try_for_each(|input| bindings.spend(input.size() - 1))?;
        let mut answers = self.host.ask(word, arguments).map_err(ArgumentError::Misfit)?;
        for open in answers.iter_mut().filter(|answer| !answer.is_ground()) {
            *open = bindings.attach(&open.clone().into());
        }
        let pattern = || answer(outputs.iter().cloned());
        Ok(match answers.len() {
            0 => Answers::Holds(false),
            1 => Answers::Unify(pattern(), answers.remove(0)),
            _ => Answers::Each(pattern(), Box::new(answers.into_iter())),
        })
    }

    fn primitive(
        &mut self,
        primitive: Primitive,
        given: Given<'_>,
        bindings: &mut Bindings,
    ) -> Result<Answers, ArgumentError> {
        if let Some(holds) = given.0.first().and_then(|term| library::test(primitive, term)) {
            return Ok(Answers::Holds(holds));
        }
        Ok(match primitive {
            Primitive::Print | Primitive::Println => {
                let line = library::joined(given.0)?;
                bindings.spend(line.len() as u32 + PRINTING_WORK)?;
                self.output.push(Output::Line(line));
                Answers::Holds(true)
            }
            Primitive::Random => {
                let bound = given.0.get(1).map_or(1.0, |bound| bound.number().unwrap_or(f64::NAN));
                Answers::Unify(given.0[0].clone(), (self.dice.unit() * bound).into())
            }
            Primitive::Shuffle => {
                let mut items = given.list(0)?;
                bindings.spend(items.len() as u32)?;
                (1..items.len()).rev().for_each(|last| items.swap(last, self.dice.below(last + 1)));
                given.result(items)
            }
            Primitive::MyName => given.result(self.name),
            Primitive::Fail => Answers::Holds(false),
            Primitive::Intend | Primitive::Desire => {
                let goals = self.goals(&given.0[0], primitive == Primitive::Desire, bindings)?;
                let goals: Vec<Term> = goals.iter().map(|goal| bindings.attach(goal)).collect();
                Answers::Each(given.0[0].clone(), Box::new(goals.into_iter()))
            }
            _ => library::compute(primitive, given, bindings)?,
        })
    }

    /// The goals that may match a pattern: those intended, and perhaps those still queued.
    fn goals(
        &mut self,
        pattern: &Term,
        with_queued: bool,
        bindings: &mut Bindings,
    ) -> Result<Vec<Detached>, SolveError> {
        let (key, mut goals) = (pattern.key(), Vec::new());
        if with_queued {
            let queued = self.agenda.events.iter().filter(|event| event.kind == Kind::Achieve);
            goals.extend(
                queued
                    .filter(|event| key.is_none() || key == event.literal.key())
                    .map(|event| event.literal.clone().into()),
            );
        }
        let mut search = |frames: &[Frame], bindings: &mut Bindings| {
            bindings.spend(frames.len() as u32)?;
            for frame in frames.iter().rev().filter(|frame| frame.pursues(key)) {
                goals.push(bindings.resolve(&frame.goal, 0)?.into());
            }
            Ok(())
        };
        search(self.frames, bindings)?;
        self.agenda.each_pursuer(pattern, |other| {
            other.bindings.fuel = bindings.fuel;
            search(&other.frames, &mut other.bindings)?;
            bindings.fuel = other.bindings.fuel;
            Ok(())
        })?;
        Ok(goals)
    }
}
