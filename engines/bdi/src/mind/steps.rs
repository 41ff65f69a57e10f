//! Takes one step of a plan.

use cunning_core::host_failure::Watch;
use cunning_logic::Term;
use cunning_logic::machine::{Form, Goal, Proof, SolveError, known};

use super::beliefs::any_like;
use super::effects::run_as_body;
use super::intention::{Awaited, Intention, Loop};
use super::outcome::Outcome;
use super::{Thinker, sourced};
use crate::code::{END, Effect, Focus, Kind, Step, Work};
use crate::library::{ACTIONS, Meaning, Primitive};
use crate::refit::{is_half_done, is_replaced};
use crate::vocabulary::misfit_message;
use crate::{Verdict, WordKind};

impl Thinker<'_> {
    /// The literal of a call is left in `called`.
    #[inline(always)]
    pub fn step(&mut self, intention: &mut Intention, called: &mut Term) -> Result<Outcome, SolveError> {
        let Some(frame) = intention.frames.last_mut().filter(|frame| frame.next != END) else {
            return Ok(Outcome::Proceed);
        };
        let (step, base) =
            (&self.code.plans[frame.plan as usize].steps[frame.next as usize], frame.entered.slots);
        (frame.at, frame.next, self.span) = (frame.next, step.next, step.span);
        if !step.prelude.is_empty() && !self.solve(&step.prelude, base, intention)? {
            return Ok(Outcome::failure(
                "no_value",
                format!("a function in `{}` has no value", self.code.text(step.span)),
            ));
        }
        match &step.work {
            Work::Achieve if step.is_complete => {
                intention.bindings.instantiate(&step.term, base, &mut self.spares, called)?;
                Ok(Outcome::Call(Kind::Achieve))
            }
            Work::Check(goals, error) => self.check(goals, error, base, intention),
            _ => self.work(step, base, intention, called),
        }
    }

    /// Keeps the first solution, or changes nothing.
    #[inline]
    pub fn solve(
        &mut self,
        goals: &[Goal],
        base: u32,
        intention: &mut Intention,
    ) -> Result<bool, SolveError> {
        let mark = intention.bindings.mark();
        let holds = self.holds(goals, base, &intention.frames, &mut intention.bindings)?;
        if !holds {
            intention.bindings.undo(mark);
        }
        Ok(holds)
    }

    #[inline(never)]
    fn work(
        &mut self,
        step: &Step,
        base: u32,
        intention: &mut Intention,
        called: &mut Term,
    ) -> Result<Outcome, SolveError> {
        match &step.work {
            Work::Test(goals) => self.test(goals, base, intention, called),
            Work::If { condition, then } => {
                if self.solve(condition, base, intention)? {
                    jump(intention, *then);
                }
                Ok(Outcome::Proceed)
            }
            Work::While { .. } if self.code.is_outdated(step.span) && self.leaves_old_loop(intention) => {
                let frame = intention.cut_to(intention.frames.len() - 1);
                let (kind, goal, entered) = (frame.kind, frame.goal.clone(), frame.entered);
                intention.bindings.undo(entered);
                *called = intention.bindings.resolve(&goal, 0)?;
                Ok(Outcome::Call(kind))
            }
            Work::While { .. } | Work::For { .. } => self.go_round(&step.work, base, intention),
            Work::Fork(firsts, needs_all) => self.fork(firsts, *needs_all, intention),
            Work::Join => self.join(intention),
            Work::Act(word) => self.act(step, *word, base, intention),
            Work::Wait(condition) => self.wait(step, condition, base, intention),
            Work::Effect(effect) => {
                let call = intention.bindings.resolve(&step.term, base)?;
                self.effect(*effect, &call, intention)
            }
            work => {
                let literal = intention.bindings.resolve(&step.term, base)?;
                if literal.key().is_none() {
                    return self.change_knowledge(work, literal, intention);
                }
                *called = sourced(literal, &self.code.from_self);
                // A goal may have a deadline, which takes its place among the alarms.
                self.credit -= (self.mind.agenda.aside.alarms.len() / 64) as i64;
                match work {
                    Work::Achieve => {
                        self.mind.note_deadline(called);
                        Ok(Outcome::Call(Kind::Achieve))
                    }
                    _ => self.change(work, called, intention),
                }
            }
        }
    }

    #[inline]
    fn check(
        &mut self,
        goals: &[Goal],
        error: &'static str,
        base: u32,
        intention: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        if self.solve(goals, base, intention)? {
            return Ok(Outcome::Proceed);
        }
        Ok(match self.complaint.take() {
            Some((_, message)) => {
                Outcome::failure(if error == "ia_failed" { "wrong_arguments" } else { error }, message)
            }
            None => Outcome::failure(error, format!("`{}` failed", self.code.text(self.span))),
        })
    }

    fn test(
        &mut self,
        goals: &[Goal],
        base: u32,
        intention: &mut Intention,
        called: &mut Term,
    ) -> Result<Outcome, SolveError> {
        if self.solve(goals, base, intention)? {
            return Ok(Outcome::Proceed);
        }
        if let [Goal { proof: Proof::Call(literal), .. }] = goals {
            let literal = intention.bindings.resolve(literal, base)?;
            if literal.key().is_some() && !self.code.relevant(Kind::Test, literal.key()).is_empty() {
                *called = sourced(literal, &self.code.from_self);
                return Ok(Outcome::Call(Kind::Test));
            }
        }
        Ok(Outcome::failure("test_goal_failed", format!("`{}` has no answer", self.code.text(self.span))))
    }

    /// `+` and `-` also take a plan or a rule.
    fn change_knowledge(
        &mut self,
        work: &Work,
        term: Term,
        intention: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        match (term.form(), work) {
            (Some(Form::Rule), Work::Add { at_back, .. }) => Ok(self.change_rule(&term, Some(*at_back))),
            (Some(Form::Rule), Work::Remove(_)) => Ok(self.change_rule(&term, None)),
            (Some(Form::Plan), Work::Add { at_back, .. }) => {
                let call = Term::literal("+", (term, known::SELF, if *at_back { "end" } else { "begin" }));
                self.effect(Effect::AddPlan, &call, intention)
            }
            (Some(Form::Plan), Work::Remove(_)) => {
                self.effect(Effect::RemovePlan, &Term::literal("-", (term,)), intention)
            }
            _ => Ok(Outcome::failure(
                "wrong_arguments",
                format!("`{:.60}` is not a belief or a goal", term.to_string()),
            )),
        }
    }

    fn change(
        &mut self,
        work: &Work,
        called: &mut Term,
        intention: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        let (literal, bindings) = (std::mem::take(called), &mut intention.bindings);
        let (kind, changed, focus) = match *work {
            Work::Add { focus, at_back } => (Kind::Added, self.mind.add(&literal, at_back, bindings)?, focus),
            Work::Remove(focus) => (Kind::Removed, self.mind.remove(&literal, bindings)?, focus),
            Work::Replace => {
                let mark = bindings.mark();
                if let Some(removed) = self.mind.remove(&any_like(&literal, bindings), bindings)? {
                    self.mind.raise(self.code, Kind::Removed, removed);
                }
                bindings.undo(mark);
                (Kind::Added, self.mind.add(&literal, false, bindings)?, Focus::Same)
            }
            _ => (Kind::Achieve, Some(literal), Focus::New),
        };
        match (changed, focus) {
            (Some(changed), Focus::Same) => {
                *called = changed;
                return Ok(Outcome::Call(kind));
            }
            (Some(changed), Focus::New) => self.mind.raise(self.code, kind, changed),
            (None, _) => {}
        }
        Ok(Outcome::Proceed)
    }

    /// Enters a loop, or comes back to it after a pass.
    fn go_round(&mut self, work: &Work, base: u32, intention: &mut Intention) -> Result<Outcome, SolveError> {
        let place = (intention.frames.len(), intention.frames.last().map_or(END, |frame| frame.at));
        let mut current = match intention.loops.pop_if(|inner| inner.place == place) {
            Some(current) => current,
            None => self.enter_loop(work, place, base, intention)?,
        };
        intention.bindings.undo(current.mark);
        let body = match (work, current.answers.pop()) {
            (Work::While { condition, body }, _) => self.solve(condition, base, intention)?.then_some(body),
            (Work::For { body, .. }, Some(answer)) => {
                let answer_base = intention.bindings.allocate(answer.variables);
                intention.bindings.unify((&current.template, 0), (&answer.term, answer_base))?;
                Some(body)
            }
            _ => None,
        };
        if let Some(&body) = body {
            intention.loops.push(current);
            jump(intention, body);
        }
        Ok(Outcome::Proceed)
    }

    /// A `while` that an edit found in the middle of a pass gives way to the new plans when that pass is done.
    #[cold]
    fn leaves_old_loop(&self, intention: &Intention) -> bool {
        let Intention { frames, loops, .. } = intention;
        frames.last().zip(loops.last()).is_some_and(|(frame, inner)| {
            inner.place == (frames.len(), frame.at)
                && !self.mind.agenda.aside.forks.contains_key(&intention.id)
                && is_replaced(self.code, frame.plan)
                && !is_half_done(self.code, frame.plan, frame.at)
        })
    }

    fn enter_loop(
        &mut self,
        work: &Work,
        place: (usize, u32),
        base: u32,
        intention: &mut Intention,
    ) -> Result<Loop, SolveError> {
        let Intention { frames, bindings, .. } = intention;
        let mut entered = Loop { place, mark: bindings.mark(), template: Term::Nil, answers: Vec::new() };
        if let Work::For { query, variables, .. } = work {
            let mut open = variables
                .iter()
                .map(|variable| bindings.resolve(variable, base))
                .collect::<Result<Vec<_>, _>>()?;
            entered.template = Term::list(open.iter().filter(|value| !value.is_ground()).cloned());
            open = variables
                .iter()
                .zip(open)
                .filter(|pair| !pair.1.is_ground())
                .map(|pair| pair.0.clone())
                .collect();
            entered.answers =
                self.with_solver(frames, bindings, |solver| solver.all(&open.into(), query, base))?;
            entered.answers.reverse();
        }
        Ok(entered)
    }

    fn act(
        &mut self,
        step: &Step,
        word: Option<usize>,
        base: u32,
        intention: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        let action = intention.bindings.resolve(&step.term, base)?;
        let (action, words) =
            (if word.is_some() { action } else { action.in_namespace(known::DEFAULT) }, &self.code.words);
        let word = word.or_else(|| {
            words.iter().position(|it| it.kind == WordKind::Action && Some(it.key) == action.key())
        });
        if word.is_none() {
            let is_an_effect = |it: &(&str, _, Meaning)| {
                Some(it.0) == action.dotted_name()
                    && matches!(it.2, Meaning::Effect(_) | Meaning::Primitive(Primitive::Fail))
            };
            if matches!(action.form(), Some(Form::Body | Form::Step | Form::Trigger))
                || ACTIONS.iter().any(is_an_effect)
            {
                return Ok(run_as_body(action));
            }
            if action.is_unnamed() {
                return Ok(Outcome::failure("body_var_without_value", format!("`{action}` has no value")));
            }
            if action.key().is_none()
                || action.dotted_name().is_some()
                || [true, false].map(Term::from).contains(&action)
            {
                let goal = Goal { proof: Proof::Call(step.term.clone()), span: step.span };
                return self.check(&[goal], "ia_failed", base, intention);
            }
        }
        let watch = Watch::begin();
        let verdict =
            word.map_or(Ok(Verdict::Refused), |word| self.host.act(word, action.arguments(), intention.id));
        watch.end(|_| self.code.link(step.span));
        Ok(match verdict {
            Ok(Verdict::Refused) => {
                Outcome::failure("action_failed", format!("the action `{:.200}` failed", action.to_string()))
            }
            Ok(Verdict::Found(found)) => {
                let found = intention.bindings.attach(&Term::list(found).checked()?.into());
                match intention.bindings.unify((&Term::list(action.arguments().to_vec()), 0), (&found, 0))? {
                    true => Outcome::wait(Awaited::Host, Default::default()),
                    false => Outcome::failure(
                        "action_failed",
                        format!("the result `{:.200}` does not fit", found.to_string()),
                    ),
                }
            }
            Ok(verdict) => {
                if verdict == Verdict::Underway {
                    jump(intention, intention.frames.last().map_or(END, |frame| frame.at));
                }
                Outcome::wait(Awaited::Host, Default::default())
            }
            Err(misfit) => Outcome::failure(
                "action_failed",
                misfit_message(action.name().map_or("", |name| name.name()), action.arguments(), misfit),
            ),
        })
    }
}

fn jump(intention: &mut Intention, step: u32) {
    if let Some(frame) = intention.frames.last_mut() {
        frame.next = step;
    }
}
