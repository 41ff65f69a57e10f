//! Goals that fail.

use cunning_logic::Term;
use cunning_logic::machine::{Detached, SolveError};
use cunning_logic::syntax::Span;

use super::Thinker;
use super::intention::{Event, Intention};
use crate::code::Kind;

const ANNOTATIONS: [&str; 5] = ["error", "error_msg", "code", "code_src", "code_line"];
/// Describing a failure costs about as much as this many clauses tried.
const FAILING_WORK: u32 = 128;

pub struct Failure {
    pub error: &'static str,
    pub message: String,
    /// A list of the program's own annotations for it.
    pub notes: Detached,
}

impl Failure {
    pub fn new(error: &'static str, message: impl Into<String>) -> Failure {
        Failure { error, message: message.into(), notes: Term::Nil.into() }
    }
}

/// A failure, with the step at fault.
pub struct Blame {
    pub failure: Failure,
    pub code: Detached,
    pub span: Span,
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
            [] => Failure::new("no_relevant", format!("there is no plan for `{shown}`")),
            _ => Failure::new("no_applicable", format!("no plan for `{shown}` applies")),
        };
        let blame = self.blame(&mut intention, failure, &goal)?;
        let Some(failed) = kind.failure() else {
            self.abandon(intention, &blame);
            return Ok(());
        };
        self.fail_goal(intention, (failed, goal), blame)
    }

    /// A goal that has no plan yet fails, with this kind of event.
    pub fn fail_goal(
        &mut self,
        intention: Box<Intention>,
        (failed, goal): (Kind, Term),
        blame: Blame,
    ) -> Result<(), SolveError> {
        let is_handled = !self.code.relevant(failed, goal.key()).is_empty();
        if failed == Kind::AchieveFailed {
            let states = ["failed", if is_handled { "executing" } else { "finished" }];
            self.report_goals(vec![goal.clone()], &states, blame.failure.error);
        }
        if is_handled {
            self.post_failure(intention, failed, &goal, &blame, false)
        } else {
            self.unwind(intention, blame)
        }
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
    pub fn unwind(&mut self, mut intention: Box<Intention>, blame: Blame) -> Result<(), SolveError> {
        let handled = intention.frames.iter().enumerate().rev().find_map(|(index, frame)| {
            frame
                .kind
                .failure()
                .filter(|&failed| !self.code.relevant(failed, frame.goal.key()).is_empty())
                .map(|failed| (index, failed))
        });
        let Some((index, failed)) = handled.filter(|handled| self.fail_forks(&mut intention, handled.0))
        else {
            self.abandon(intention, &blame);
            return Ok(());
        };
        self.report(&mut intention, index + 1, &["failed", "finished"], blame.failure.error);
        let frame = intention.cut_to(index);
        let (chosen, goal) = (frame.chosen, frame.goal.clone());
        self.report_top(&mut intention, &["failed", "executing"], blame.failure.error);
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
        let notes = intention.bindings.attach(&blame.failure.notes);
        let all = kept.chain(notes.items()).cloned().chain(added).collect();
        let literal = goal.with_annotations(Term::set(all, Term::Nil)).checked()?;
        intention.bindings.spend(FAILING_WORK)?;
        self.charge(&mut intention);
        self.mind.announce(kind, &literal);
        self.mind.agenda.post(Event { kind, literal, intention: Some(intention), replaces });
        Ok(())
    }

    fn abandon(&mut self, mut intention: Box<Intention>, Blame { failure, span, .. }: &Blame) {
        self.warn(self.code.error(*span, format!("an intention is dropped: {}", failure.message)));
        self.fail_forks(&mut intention, 0);
        self.report(&mut intention, 0, &["failed", "finished"], failure.error);
        self.end(intention);
    }
}
