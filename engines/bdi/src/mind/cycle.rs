//! The reasoning cycle: a message, an event, a step.

use cunning_core::{EXPLAINS, Problem};
use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Detached, SolveError};

use super::failure::Failure;
use super::intention::{Event, Frame, Intention};
use super::outcome::Outcome;
use super::{Editing, Thinker, WORK_A_STEP};
use crate::code::{END, Kind, Plan};
use crate::plan_edit::Edit;
use crate::{Output, Thought};

const DEEPEST_INTENTION: usize = 1_000_000;
const MOST_EVENTS_AND_INTENTIONS: usize = 1_000_000;
/// Past this many frames, a loop of several goals that each end by calling the next is folded too.
const SHALLOW: usize = 64;

impl Thinker<'_> {
    /// An error names the limit that an intention passed. That intention is dropped, and the rest can go on.
    ///
    /// It breaks off if a step changes the code. It is then called again with what became of that.
    pub fn think(
        &mut self,
        edited: Option<(Editing, Result<Option<u32>, String>)>,
    ) -> Result<Thought, Problem> {
        let run = || {
            match edited {
                Some((editing, result)) => self.go_on_after(editing, result)?,
                None => {
                    self.wake_sleepers()?;
                    self.ring_alarms()?;
                    self.hear_of_providers()?;
                }
            }
            self.hear()?;
            while self.credit > 0 && self.mind.agenda.load() <= MOST_EVENTS_AND_INTENTIONS {
                if self.code.features.idle_signals {
                    self.signal_idleness();
                }
                if !self.cycle()? {
                    return Ok(Thought::Idle);
                }
                self.credit -= WORK_A_STEP;
                if self.editing.is_some() {
                    return Ok(Thought::Busy);
                }
                self.check_memory(None)?;
            }
            Ok(Thought::Busy)
        };
        let thought = run().map_err(|error: SolveError| {
            self.mind.agenda.forget(self.current);
            self.credit -= if error == SolveError::Endless { self.step_limit } else { 0 };
            self.code.error(self.span, error.to_string())
        })?;
        if self.mind.agenda.load() > MOST_EVENTS_AND_INTENTIONS {
            self.editing = None;
            self.mind.agenda = super::Agenda { numbered: self.mind.agenda.numbered, ..Default::default() };
            let message = format!(
                "there are more than {MOST_EVENTS_AND_INTENTIONS} events and intentions, so all are dropped"
            );
            return Err(self.code.error(self.span, message));
        }
        Ok(thought)
    }

    /// Whether there was anything to do.
    #[inline]
    fn cycle(&mut self) -> Result<bool, SolveError> {
        let mut is_busy = !self.mind.inbox.is_empty() && self.read_message()?;
        while let Some(intention) = self.mind.agenda.woken.pop_front() {
            self.mind.agenda.run(intention);
        }
        while let Some(event) = self.mind.agenda.next_event() {
            is_busy = true;
            if self.select(event)? {
                break;
            }
        }
        if let Some(intention) = self.mind.agenda.next_intention() {
            is_busy = true;
            self.run(intention)?;
        }
        if self.complaint.is_some() {
            self.report_complaint();
        }
        if !self.mind.unheard.is_empty() && self.editing.is_none() {
            self.hear()?;
        }
        Ok(is_busy)
    }

    fn report_complaint(&mut self) {
        if let Some((span, complaint)) = self.complaint.take() {
            self.warn(self.code.error(span, complaint));
        }
    }

    /// The same warning is not given twice running.
    pub fn warn(&mut self, problem: Problem) {
        let warning = Output::Warning(problem.into_warning());
        self.credit -= 64 * WORK_A_STEP;
        if self.notes.output.last() != Some(&warning) {
            self.notes.output.push(warning);
        }
    }

    /// Readies an intention to do some work.
    #[inline]
    pub fn take_up(&mut self, intention: &mut Intention) {
        (self.current, intention.bindings.fuel) = (intention.id, self.step_limit);
    }

    /// Charges the budget for its work so far.
    #[inline]
    pub fn charge(&mut self, intention: &mut Intention) {
        self.credit -= self.step_limit - std::mem::replace(&mut intention.bindings.fuel, self.step_limit);
    }

    #[inline]
    pub fn resume(&mut self, mut intention: Box<Intention>) {
        self.charge(&mut intention);
        self.mind.agenda.run(intention);
    }

    /// The intention of an event, or a new one with room for its literal's variables.
    #[inline]
    pub fn own_or_new(&mut self, intention: Option<Box<Intention>>, literal: &Term) -> Box<Intention> {
        intention.unwrap_or_else(|| {
            let mut bindings = Bindings::fuelled(self.step_limit);
            bindings.allocate(Detached::from(literal.clone()).variables);
            Box::new(Intention { id: self.mind.agenda.number(), bindings, ..Intention::default() })
        })
    }

    /// Answers an event. Returns `false` if it was only discarded.
    #[inline]
    fn select(
        &mut self,
        Event { kind, mut literal, intention, replaces }: Event,
    ) -> Result<bool, SolveError> {
        let is_new = intention.is_none();
        let mut intention = self.own_or_new(intention, &literal);
        self.take_up(&mut intention);
        if self.choose(&mut intention, kind, &mut literal, replaces)? {
            self.resume(intention);
        } else if is_new && kind.is_news() {
            self.end(intention);
            return Ok(false);
        } else {
            self.leave_unanswered(intention, kind, literal)?;
        }
        Ok(true)
    }

    fn leave_unanswered(
        &mut self,
        intention: Box<Intention>,
        kind: Kind,
        literal: Term,
    ) -> Result<(), SolveError> {
        if kind.is_news() {
            self.resume(intention);
            return Ok(());
        }
        self.fail_unanswered(intention, kind, literal)
    }

    fn go_on_after(
        &mut self,
        Editing { mut intention, edit }: Editing,
        result: Result<Option<u32>, String>,
    ) -> Result<(), SolveError> {
        self.take_up(&mut intention);
        match (result, *edit) {
            (Err(message), _) => self.fail(intention, Failure::new("wrong_arguments", message)),
            (Ok(Some(plan)), Edit::Run { mut event, .. }) => {
                self.push_first(&[plan], &mut intention, (Kind::Added, &mut event), false)?;
                self.resume(intention);
                Ok(())
            }
            (Ok(_), Edit::Include { .. }) => {
                // It may have brought rules.
                self.refile_conditions();
                self.proceed(intention)
            }
            (Ok(_), _) => self.proceed(intention),
        }
    }

    /// Pushes the first plan that applies, if any does, and moves the literal into its frame.
    #[inline(always)]
    fn choose(
        &mut self,
        intention: &mut Intention,
        kind: Kind,
        literal: &mut Term,
        replaces: bool,
    ) -> Result<bool, SolveError> {
        let (code, event) = (self.code, (kind, literal.key()));
        let relevant = match self.looked_up {
            Some((last, relevant)) if last == event => relevant,
            _ => self.looked_up.insert((event, code.relevant(kind, event.1))).1,
        };
        if EXPLAINS && self.explains {
            self.explain(kind, literal, relevant, intention);
        }
        let is_chosen = self.push_first(relevant, intention, (kind, literal), replaces)?;
        if code.features.goal_states && is_chosen && kind == Kind::Achieve {
            self.report_top(intention, &["executing"], "");
        }
        Ok(is_chosen)
    }

    #[inline(always)]
    fn push_first(
        &mut self,
        relevant: &[u32],
        intention: &mut Intention,
        (kind, literal): (Kind, &mut Term),
        replaces: bool,
    ) -> Result<bool, SolveError> {
        let (code, entered) = (self.code, intention.bindings.mark());
        let Intention { frames, bindings, .. } = intention;
        for &index in relevant {
            let plan = &code.plans[index as usize];
            self.span = plan.span;
            if !(is_triggered(plan, literal, bindings)?
                && self.holds(&plan.context, entered.slots, frames, bindings)?)
            {
                bindings.undo(entered);
                bindings.spend(1)?;
                continue;
            }
            let is_atomic = plan.is_atomic || frames.last().is_some_and(|caller| caller.is_atomic);
            let (goal, chosen) = (std::mem::take(literal), bindings.mark());
            let frame = Frame {
                plan: index,
                at: END,
                next: plan.first,
                kind,
                goal,
                is_atomic,
                floor: entered,
                entered,
                chosen,
            };
            if replaces && let Some(spent) = frames.last_mut() {
                let old = std::mem::replace(spent, Frame { floor: spent.floor, ..frame });
                self.spares.keep(old.goal);
            } else if frames.len() < DEEPEST_INTENTION {
                frames.push(frame);
            } else {
                return Err(SolveError::Recursion);
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Takes an intention's step. While nothing else could come between, it takes its next cycles too, and saves the
    /// trips through the queues.
    #[inline]
    fn run(&mut self, mut intention: Box<Intention>) -> Result<(), SolveError> {
        self.take_up(&mut intention);
        let mut literal = Term::Nil;
        loop {
            self.check_memory(Some(&intention))?;
            match self.step(&mut intention, &mut literal)? {
                Outcome::Proceed => {
                    self.pop_finished(&mut intention)?;
                    if intention.frames.is_empty() || !self.goes_on_alone(&mut intention) {
                        self.requeue(intention);
                        return Ok(());
                    }
                }
                Outcome::Call(kind) => {
                    let replaces = fold_tail_call(&mut intention, kind, &mut literal)?;
                    if self.code.features.goal_states {
                        self.report_call(&mut intention, (kind, &literal), replaces);
                    }
                    if !self.goes_on_alone(&mut intention) {
                        self.mind.announce(kind, &literal);
                        self.mind.agenda.post(Event { kind, literal, intention: Some(intention), replaces });
                        return Ok(());
                    }
                    if !self.choose(&mut intention, kind, &mut literal, replaces)? {
                        return self.leave_unanswered(intention, kind, literal);
                    }
                }
                Outcome::Fail(failure) => return self.fail(intention, *failure),
                Outcome::Wait(wait) => {
                    self.suspend(intention, wait.0, wait.1);
                    return Ok(());
                }
                Outcome::Edit(edit) => {
                    self.charge(&mut intention);
                    self.credit -= edit.work(self.code, self.mind);
                    self.editing = Some(Editing { intention, edit });
                    return Ok(());
                }
            }
        }
    }

    /// Charges for the work so far and, if the next cycle would belong to this intention whole, for that cycle.
    #[inline(always)]
    fn goes_on_alone(&mut self, intention: &mut Intention) -> bool {
        self.charge(intention);
        let agenda = &self.mind.agenda;
        let others = agenda.events.len() + agenda.running.len() + agenda.woken.len() + agenda.listening.len();
        let is_alone =
            others + self.mind.inbox.len() == 0 && self.complaint.is_none() && self.credit > WORK_A_STEP;
        self.credit -= if is_alone { WORK_A_STEP } else { 0 };
        is_alone
    }

    #[inline(always)]
    fn pop_finished(&mut self, intention: &mut Intention) -> Result<(), SolveError> {
        let mut floor = None;
        if self.code.features.goal_states {
            let first = intention.frames.iter().rposition(|frame| frame.next != END).map_or(0, |it| it + 1);
            self.report(intention, first, &["achieved", "finished"], "");
        }
        while let Some(frame) = intention.frames.pop_if(|frame| frame.next == END) {
            floor = Some(frame.floor);
            self.spares.keep(frame.goal);
        }
        floor.map_or(Ok(()), |floor| intention.bindings.settle(floor, &mut Term::Nil))
    }

    #[inline]
    fn requeue(&mut self, intention: Box<Intention>) {
        if !intention.frames.is_empty() {
            return self.resume(intention);
        }
        self.host.achieved(intention.id);
        self.end(intention);
    }

    /// Pops the plans that have finished, and lets the intention go on if any is left.
    pub fn proceed(&mut self, mut intention: Box<Intention>) -> Result<(), SolveError> {
        self.pop_finished(&mut intention).map(|()| self.requeue(intention))
    }

    pub fn end(&mut self, mut intention: Box<Intention>) {
        self.charge(&mut intention);
        self.mind.agenda.forget(intention.id);
    }
}

/// Makes room for a plan's variables, and unifies its trigger with an event's literal.
#[inline(always)]
pub fn is_triggered(plan: &Plan, literal: &Term, bindings: &mut Bindings) -> Result<bool, SolveError> {
    if plan.takes_anything {
        bindings.allocate_with(literal.arguments(), plan.variables);
        return Ok(true);
    }
    let base = bindings.allocate(plan.variables);
    match plan.trigger.key() {
        Some(_) => bindings.unify_literals((&plan.trigger, base), (literal, 0), 0),
        None => bindings.unify((&plan.trigger, base), (literal, 0)),
    }
}

/// Frees the frame that a call in tail position makes needless: an earlier one for the same event, with nothing left to
/// do in it or above it. Its shell stays until the call has a plan, so that the goal is intended throughout.
#[inline(always)]
fn fold_tail_call(intention: &mut Intention, kind: Kind, literal: &mut Term) -> Result<bool, SolveError> {
    let frames = &intention.frames;
    let Some(top) = frames.last().filter(|top| top.next == END) else { return Ok(false) };
    if top.kind != kind || top.goal.key() != literal.key() {
        let Some(index) = start_of_loop(frames, kind, literal) else { return Ok(false) };
        let is_atomic = top.is_atomic;
        intention.cut_to(index).is_atomic = is_atomic;
    }
    let Intention { frames, bindings, .. } = intention;
    let Some(frame) = frames.last_mut() else { return Ok(false) };
    bindings.settle(frame.floor, literal)?;
    (frame.entered, frame.chosen, frame.at) = (bindings.mark(), bindings.mark(), END);
    if !frame.goal.is_ground() {
        frame.goal = literal.clone();
    }
    Ok(true)
}

fn start_of_loop(frames: &[Frame], kind: Kind, literal: &Term) -> Option<usize> {
    let finished = frames.iter().enumerate().rev().take(if frames.len() > SHALLOW { SHALLOW } else { 0 });
    let is_same = |frame: &Frame| {
        (frame.kind == kind || Some(frame.kind) == kind.failure()) && frame.goal.key() == literal.key()
    };
    finished.take_while(|frame| frame.1.next == END).find(|frame| is_same(frame.1)).map(|frame| frame.0)
}
