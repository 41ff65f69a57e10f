//! Solving formulas, with the internal actions that need the agent or its host.

use std::time::Duration;

use cunning_core::host_failure::Watch;
use cunning_core::{Seed, Stream};
use cunning_logic::machine::{
    Answers, Bindings, Builtins, Conjunction, Database, Detached, Form, Goal, Proof, SolveError, Solver,
    known,
};
use cunning_logic::syntax::{Span, Syntax};
use cunning_logic::{Symbol, Term, answer};

use super::Thinker;
use super::agenda::Agenda;
use super::collections::Collections;
use super::intention::Frame;
use super::rules::AddedRules;
use super::services::Services;
use crate::Output;
use crate::code::Code;
use crate::library::{self, ACTIONS, ArgumentError, Given, Meaning, Primitive, each, id_of, spelt};
use crate::load::Formulas;
use crate::vocabulary::{Outside, misfit_message};

/// The release whose language this is.
const JASON_VERSION: &str = "3.3.2";
/// A line costs as much as several steps, so that a loop which prints for ever is stopped before it fills a disk.
const PRINTING_WORK: u32 = 256;

/// The parts of a mind that a query may use, beside its beliefs.
pub struct Faculties<'a> {
    name: Symbol,
    clock: Duration,
    dice: &'a mut Stream,
    acquaintances: &'a [Symbol],
    services: &'a Services,
    collections: &'a mut Collections,
    pub agenda: &'a mut Agenda,
    pub rules: &'a AddedRules,
    pub properties: &'a [Detached],
}

pub struct Primitives<'a> {
    pub code: &'a Code,
    pub beliefs: &'a Database,
    pub mind: Faculties<'a>,
    /// The intention that asks, which is in no queue meanwhile.
    pub current: u64,
    pub frames: &'a [Frame],
    output: &'a mut Vec<Output>,
    host: &'a dyn Outside,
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
        let mind = &mut *self.mind;
        let mut builtins = Primitives {
            code: self.code,
            beliefs: &mind.beliefs,
            mind: Faculties {
                name: mind.name,
                clock: mind.clock,
                dice: &mut mind.dice,
                acquaintances: &mind.acquaintances,
                services: &mind.holdings.services,
                collections: &mut mind.holdings.collections,
                agenda: &mut mind.agenda,
                rules: &mind.rules,
                properties: &mind.holdings.properties,
            },
            current: self.current,
            frames,
            output: &mut self.notes.output,
            host: self.host,
            complaint: &mut self.complaint,
        };
        solve(&mut Solver::new(&mind.beliefs, bindings, &mut builtins))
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
                (name, self.primitive((name, primitive), Given(arguments), bindings))
            }
            _ => {
                let word = id as usize - ACTIONS.len();
                let (watch, answers) = (Watch::begin(), self.ask_host(word, arguments, bindings));
                watch.end(|_| self.code.link(span));
                (self.code.words[word].key.name.name(), answers)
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
        let goal = |proof| Goal { proof, span };
        match (formula.form(), formula.arguments()) {
            (Some(Form::Qualified), [namespace, literal]) if !literal.is_unnamed() => {
                let names = self.namespaces(&mut Bindings::fuelled(i64::MAX)).ok()?;
                let within = |name: Symbol| {
                    let proofs = [
                        Proof::Unify(namespace.clone(), name.into()),
                        Proof::Call(literal.in_namespace(name)),
                    ];
                    proofs.map(goal).into()
                };
                return Some([goal(Proof::Either(names.into_iter().map(within).collect()))].into());
            }
            _ if formula.is_unnamed() => {
                return Some([goal(Proof::Builtin(id_of(".belief"), [formula.clone()].into()))].into());
            }
            _ => {}
        }
        let is_truth =
            formula.key().is_some_and(|it| it.arity == 0 && [known::TRUE, known::FALSE].contains(&it.name));
        let is_formula = matches!(formula.form(), Some(Form::Operator | Form::Body));
        if !is_truth && !is_formula && formula.dotted_name().is_none() {
            return None;
        }
        let formula = &formula.with_annotations(Term::Nil);
        let mut formulas = Formulas::new(self.code, None);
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
        (name, primitive): (&str, Primitive),
        given: Given<'_>,
        bindings: &mut Bindings,
    ) -> Result<Answers, ArgumentError> {
        use Primitive::*;
        let collections = &mut *self.mind.collections;
        if let Collection(change) = primitive {
            return collections.act((name, change), given, bindings);
        }
        if collections.is_empty() {
            return self.plain(primitive, given, bindings);
        }
        // To the other internal actions a collection is a list, or else a piece of text.
        let terms = given.0.iter();
        let terms: Result<Vec<Term>, _> =
            match (primitive, given.0.first().and_then(|it| collections.length(it))) {
                (Length, Some(length)) => return Ok(given.result(length)),
                (Empty, Some(length)) => return Ok(Answers::Holds(length == 0)),
                (Member, _) if let Some(holds) = collections.set_contains(&given.0[1], &given.0[0]) => {
                    return Ok(Answers::Holds(holds));
                }
                (Print | Printf | Log | Concat | TermToString, _) => {
                    terms.map(|it| collections.shown(it, bindings)).collect()
                }
                (Member, _) => {
                    collections.as_list(&given.0[1], bindings).map(|list| vec![given.0[0].clone(), list])
                }
                (Nth | Sort | Min | Max | Reverse | Shuffle | Union | Intersection | Difference, _) => {
                    terms.map(|it| collections.as_list(it, bindings)).collect()
                }
                _ => Ok(given.0.to_vec()),
            };
        self.plain(primitive, Given(&terms?), bindings)
    }

    fn print(&mut self, line: String, bindings: &mut Bindings) -> Result<Answers, SolveError> {
        bindings.spend(line.len() as u32 + PRINTING_WORK)?;
        self.output.push(Output::Line(line));
        Ok(Answers::Holds(true))
    }

    fn plain(
        &mut self,
        primitive: Primitive,
        given: Given<'_>,
        bindings: &mut Bindings,
    ) -> Result<Answers, ArgumentError> {
        use Primitive::*;
        let (terms, Faculties { name, clock, .. }) = (given.0, &self.mind);
        Ok(match primitive {
            Print => self.print(library::joined(terms)?, bindings)?,
            Printf => self.print(library::printf(given)?, bindings)?,
            Log if matches!(&*spelt(&terms[0]), "fine" | "finer" | "finest") => Answers::Holds(true),
            Log => self.print(library::joined(&terms[1..])?, bindings)?,
            ListPlans | ListRules => {
                let anything = Term::Variable(bindings.allocate(1), known::ANYTHING);
                let listed = match primitive {
                    ListPlans => self.plans(terms.first(), bindings)?,
                    _ => self.rules(&anything, bindings)?,
                };
                for text in listed.iter().map(Term::to_string) {
                    self.print(
                        format!("{}.", text.trim_start_matches("{ ").strip_suffix(" }").unwrap_or(&text)),
                        bindings,
                    )?;
                }
                Answers::Holds(true)
            }
            Random => random(given, self.mind.dice)?,
            RandomBelow => {
                let bound = terms[1].number().unwrap_or(f64::NAN);
                Answers::Unify(terms[0].clone(), (self.mind.dice.unit() * bound).into())
            }
            Shuffle => {
                let mut items = given.list(0)?;
                bindings.spend(items.len() as u32)?;
                (1..items.len()).rev().for_each(|last| items.swap(last, self.mind.dice.below(last + 1)));
                given.result(items)
            }
            SetSeed => {
                *self.mind.dice = Seed(given.number(0)? as i64 as u64).stream();
                Answers::Holds(true)
            }
            Date => given.rows(0, [date(clock.as_secs() / 86_400).map(|it| Term::from(it as f64)).to_vec()]),
            Time => {
                let seconds = clock.as_secs();
                let time =
                    [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60, clock.subsec_millis().into()];
                given.rows(0, [time.map(|it| Term::from(it as f64)).to_vec()])
            }
            Clock(unit) => given.result((clock.as_nanos() / u128::from(unit)) as f64),
            Version => given.result(Term::text(JASON_VERSION)),
            Succeed | Fail => Answers::Holds(primitive == Succeed),
            MyName => given.result(*name),
            AllNames => {
                let names = self.host.all_agents().into_iter().chain(self.mind.acquaintances.iter().copied());
                let names: Vec<Term> = names.chain([*name]).map(Term::Atom).collect();
                bindings.spend(names.len() as u32)?;
                given.result(Term::set(names, Term::Nil))
            }
            Search => {
                let names = self.mind.services.providers(&spelt(&terms[0]), *name, self.host);
                bindings.spend(names.len() as u32 + terms[0].size())?;
                given.result(Term::list(names))
            }
            Intend | Desire | Suspended | Intention | CurrentIntention | Belief | Namespace | Property
            | RelevantPlans | RelevantPlan | PlanLabel | RelevantRules => {
                self.introspect(primitive, given, bindings)?
            }
            _ => library::compute(primitive, given, bindings)?,
        })
    }
}

/// A number below 1 or an item of a list, as many times as is asked, or without end for 0.
fn random(given: Given<'_>, dice: &mut Stream) -> Result<Answers, ArgumentError> {
    let place = usize::from(given.0[0].is_list() && given.0.len() > 1);
    let (options, wanted) = (if place == 1 { given.list(0)? } else { Vec::new() }, &given.0[place]);
    let count = if given.0.len() > place + 1 { given.number(place + 1)? as usize } else { 1 };
    if place == 1 && options.is_empty() {
        return Ok(Answers::Holds(false));
    }
    let draw = move |dice: &mut Stream| match options.len() {
        0 => dice.unit().into(),
        length => options[dice.below(length)].clone(),
    };
    if count == 1 {
        return Ok(Answers::Unify(wanted.clone(), draw(dice)));
    }
    // The answers are drawn as they are asked for, when the agent's own stream is out of reach.
    let mut own = Seed(dice.unit().to_bits()).stream();
    Ok(each(
        wanted,
        std::iter::repeat_with(move || draw(&mut own)).take(if count == 0 { usize::MAX } else { count }),
    ))
}

/// The year, month and day. An agent's clock starts at the beginning of 1970.
fn date(days: u64) -> [u64; 3] {
    // Years are counted from March, so that a leap day is the last of its year.
    let (era, day) = ((days + 719_468) / 146_097, (days + 719_468) % 146_097);
    let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
    let day = day - (365 * year + year / 4 - year / 100);
    let month = (5 * day + 2) / 153;
    [400 * era + year + u64::from(month >= 10), (month + 2) % 12 + 1, day - (153 * month + 2) / 5 + 1]
}
