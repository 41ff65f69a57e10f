//! Goals that fail, and goals that are ended from outside.

use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Detached, SolveError};
use cunning_logic::syntax::Span;
use rustc_hash::FxHashSet;

use super::Thinker;
use super::agenda::{Event, Intention, matches};
use super::steps::Outcome;
use crate::code::{Effect, Kind};

const ANNOTATIONS: [&str; 5] = ["error", "error_msg", "code", "code_src", "code_line"];
/// Describing a failure costs about as much as this many clauses tried.
const FAILING_WORK: u32 = 128;

pub struct Failure {
    pub error: &'static str,
    pub message: String,
}

/// A failure, with the step at fault.
struct Blame {
    failure: Failure,
    code: Detached,
    span: Span,
}

impl Thinker<'_> {
    /// The step that the intention took last has failed.
    pub fn fail(&mut self, mut intention: Box<Intention>, failure: Failure) -> Result<(), SolveError> {
        let blame = self.blame(&mut intention, failure, &Term::Nil)?;
        self.unwind(intention, blame)
    }

    /// No plan applies to a goal, or to the failure of one.
    pub fn fail_unanswered(
        &mut self,
        mut intention: Box<Intention>,
        kind: Kind,
        goal: Term,
    ) -> Result<(), SolveError> {
        let shown = format!("{}{:.200}", kind.signs(), goal.with_annotations(Term::Nil).to_string());
        let failure = match self.code.relevant(kind, goal.key()) {
            [] => Failure { error: "no_relevant", message: format!("there is no plan for `{shown}`") },
            _ => Failure { error: "no_applicable", message: format!("no plan for `{shown}` applies") },
        };
        let blame = self.blame(&mut intention, failure, &goal)?;
        match kind.failure() {
            None => self.abandon(intention, &blame),
            Some(failed) if self.code.relevant(failed, goal.key()).is_empty() => {
                self.unwind(intention, blame)?
            }
            Some(failed) => self.post_failure(intention, failed, &goal, &blame, false)?,
        }
        Ok(())
    }

    fn blame(&self, intention: &mut Intention, failure: Failure, goal: &Term) -> Result<Blame, SolveError> {
        let top = intention
            .frames
            .last()
            .and_then(|frame| Some((self.code.plans.get(frame.plan as usize)?, frame)));
        if let Some((plan, frame)) = top
            && let Some(step) = plan.steps.get(frame.at as usize)
        {
            let code = intention.bindings.resolve(&step.term, frame.entered.slots)?;
            let code = if code.annotations() == &self.code.from_self {
                code.with_annotations(Term::Nil)
            } else {
                code
            };
            return Ok(Blame { failure, code: code.into(), span: step.span });
        }
        let initial = self.code.goals.iter().find(|initial| initial.clause.head.key() == goal.key());
        let span = top.map(|top| top.0.span).or(initial.map(|initial| initial.span)).unwrap_or(self.span);
        Ok(Blame { failure, code: goal.clone().into(), span })
    }

    /// Hands the failure to the innermost goal that has a plan for it.
    fn unwind(&mut self, mut intention: Box<Intention>, blame: Blame) -> Result<(), SolveError> {
        let handled = intention.frames.iter().enumerate().rev().find_map(|(index, frame)| {
            frame
                .kind
                .failure()
                .filter(|&failed| !self.code.relevant(failed, frame.goal.key()).is_empty())
                .map(|failed| (index, failed))
        });
        let Some((index, failed)) = handled else {
            self.abandon(intention, &blame);
            return Ok(());
        };
        let frame = intention.cut_to(index);
        let (chosen, goal) = (frame.chosen, frame.goal.clone());
        intention.bindings.undo(chosen);
        let goal = intention.bindings.resolve(&goal, 0)?;
        self.post_failure(intention, failed, &goal, &blame, true)
    }

    fn post_failure(
        &mut self,
        mut intention: Box<Intention>,
        kind: Kind,
        goal: &Term,
        blame: &Blame,
        replaces: bool,
    ) -> Result<(), SolveError> {
        let place = self.code.place(blame.span);
        let code = intention.bindings.attach(&blame.code);
        let values = [
            blame.failure.error.into(),
            Term::text(&blame.failure.message),
            code,
            Term::text(&*place.file),
            place.line.into(),
        ];
        let kept = goal
            .annotations()
            .items()
            .filter(|old| old.name().is_none_or(|name| !ANNOTATIONS.contains(&name.name())));
        let added = ANNOTATIONS.into_iter().zip(values).map(|(name, value)| Term::literal(name, (value,)));
        let literal =
            goal.with_annotations(Term::set(kept.cloned().chain(added).collect(), Term::Nil)).checked()?;
        intention.bindings.spend(FAILING_WORK)?;
        self.charge(&mut intention);
        self.mind.announce(kind, &literal);
        self.mind.agenda.post(Event { kind, literal, intention: Some(intention), replaces });
        Ok(())
    }

    fn abandon(&mut self, intention: Box<Intention>, Blame { failure, span, .. }: &Blame) {
        self.warn(self.code.error(*span, format!("an intention is dropped: {}", failure.message)));
        self.end(intention);
    }

    /// `.drop_intention`, `.drop_desire`, `.succeed_goal` and `.fail_goal`.
    pub fn interrupt(
        &mut self,
        effect: Effect,
        goal: &Detached,
        current: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        if effect != Effect::DropIntention {
            self.interrupt_queued(effect, goal, &mut current.bindings)?;
        }
        let mut ids = FxHashSet::default();
        self.mind.agenda.each_pursuer(&goal.term, |other| {
            current.bindings.spend(other.frames.len() as u32)?;
            other.bindings.fuel = self.step_limit;
            ids.extend(other.find_goal(goal)?.map(|_| other.id));
            Ok(())
        })?;
        for other in self.mind.agenda.extract(&ids, &goal.term) {
            self.cut(effect, goal, other)?;
        }
        if current.find_goal(goal)?.is_none() {
            return Ok(Outcome::Proceed);
        }
        // What is left behind has no frames, and the number of no intention, so that ending it releases none.
        let own = std::mem::replace(
            current,
            Intention { bindings: Bindings::fuelled(self.step_limit), ..Intention::default() },
        );
        self.cut(effect, goal, Box::new(own)).map(|()| Outcome::Proceed)
    }

    fn cut(
        &mut self,
        effect: Effect,
        goal: &Detached,
        mut intention: Box<Intention>,
    ) -> Result<(), SolveError> {
        self.host.interrupt(intention.id);
        match (effect, intention.find_goal(goal)?) {
            (Effect::SucceedGoal, Some(index)) => {
                let entered = intention.cut_to(index).entered;
                intention.bindings.undo(entered);
                self.proceed(intention)
            }
            (Effect::FailGoal, Some(index)) => {
                intention.cut_to(index);
                self.unwind(intention, self.failed_from_outside(goal))
            }
            _ => {
                self.end(intention);
                Ok(())
            }
        }
    }

    fn failed_from_outside(&self, goal: &Detached) -> Blame {
        let failure =
            Failure { error: "fail_goal", message: format!("`{}` ended it", self.code.text(self.span)) };
        Blame { failure, code: goal.clone(), span: self.span }
    }

    /// The same, for goals that have no plan yet.
    fn interrupt_queued(
        &mut self,
        effect: Effect,
        goal: &Detached,
        bindings: &mut Bindings,
    ) -> Result<(), SolveError> {
        let mut hits = Vec::new();
        for (index, event) in self.mind.agenda.events.iter_mut().enumerate() {
            bindings.spend(1)?;
            if event.kind != Kind::Achieve
                || goal.term.key().is_some_and(|key| Some(key) != event.literal.key())
            {
                continue;
            }
            // If it is intended as well, the outermost of the two decides.
            if let Some(intention) = &mut event.intention {
                intention.bindings.fuel = self.step_limit;
                if intention.find_goal(goal)?.is_some() {
                    continue;
                }
            }
            let mark = bindings.mark();
            let literal = bindings.attach(&event.literal.clone().into());
            hits.extend(matches(bindings, goal, &literal)?.then_some(index));
            bindings.undo(mark);
        }
        let taken: Vec<Event> =
            hits.into_iter().rev().filter_map(|index| self.mind.agenda.events.remove(index)).collect();
        for Event { literal, intention, .. } in taken.into_iter().rev() {
            let intention = self.own_or_new(intention, &literal);
            match effect {
                Effect::SucceedGoal => self.proceed(intention)?,
                Effect::FailGoal if self.code.relevant(Kind::AchieveFailed, literal.key()).is_empty() => {
                    self.unwind(intention, self.failed_from_outside(goal))?;
                }
                Effect::FailGoal => self.post_failure(
                    intention,
                    Kind::AchieveFailed,
                    &literal,
                    &self.failed_from_outside(goal),
                    false,
                )?,
                _ => self.end(intention),
            }
        }
        Ok(())
    }
}
