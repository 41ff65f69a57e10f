//! The reasoning cycle: a message, an event, a step.

use cunning_core::Problem;
use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Detached, Trouble};

use super::agenda::{Event, Frame, Intention};
use super::{Thinker, WORK_A_STEP};
use crate::code::{END, Kind, Plan};
use crate::{Output, Thought};

const DEEPEST_INTENTION: usize = 1_000_000;
const MOST_EVENTS_AND_INTENTIONS: usize = 1_000_000;
/// Past this many frames, a loop of several goals that each end by calling the next is folded too.
const SHALLOW: usize = 64;

impl Thinker<'_> {
    /// An error names the limit that an intention passed. That intention is dropped, and the rest can go on.
    pub fn think(&mut self) -> Result<Thought, Problem> {
        let mut run = || {
            self.wake_sleepers()?;
            self.hear()?;
            while self.credit > 0 && self.mind.agenda.load() <= MOST_EVENTS_AND_INTENTIONS {
                if !self.cycle()? {
                    return Ok(Thought::Idle);
                }
                self.credit -= WORK_A_STEP;
            }
            Ok(Thought::Busy)
        };
        let thought = run().map_err(|trouble: Trouble| {
            self.mind.agenda.release(self.current);
            self.credit -= if trouble == Trouble::Endless { self.step_limit } else { 0 };
            self.code.error(self.span, trouble.to_string())
        })?;
        if self.mind.agenda.load() > MOST_EVENTS_AND_INTENTIONS {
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
    fn cycle(&mut self) -> Result<bool, Trouble> {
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
            self.step(intention)?;
        }
        if self.complaint.is_some() {
            self.report_complaint();
        }
        if !self.mind.unheard.is_empty() {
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
    fn select(&mut self, Event { kind, literal, intention, replaces }: Event) -> Result<bool, Trouble> {
        let is_new = intention.is_none();
        let mut intention = self.own_or_new(intention, &literal);
        self.take_up(&mut intention);
        let (code, entered) = (self.code, intention.bindings.mark());
        let relevant = code.relevant(kind, literal.key());
        if self.explains {
            self.explain(kind, &literal, relevant, &intention);
        }
        for &index in relevant {
            let plan = &code.plans[index as usize];
            let Intention { frames, bindings, .. } = &mut *intention;
            self.span = plan.span;
            let base = bindings.allocate(plan.variables);
            if !(is_triggered(plan, base, &literal, bindings)?
                && self.holds(&plan.context, base, frames, bindings)?)
            {
                bindings.undo(entered);
                bindings.spend(1)?;
                continue;
            }
            let is_atomic = plan.is_atomic || frames.last().is_some_and(|caller| caller.is_atomic);
            let floor = frames.pop_if(|_| replaces).map_or(entered, |spent| spent.floor);
            if frames.len() >= DEEPEST_INTENTION {
                return Err(Trouble::Recursion);
            }
            let chosen = bindings.mark();
            frames.push(Frame {
                plan: index,
                at: END,
                next: plan.first,
                kind,
                goal: literal,
                is_atomic,
                floor,
                entered,
                chosen,
            });
            self.resume(intention);
            return Ok(true);
        }
        self.charge(&mut intention);
        match kind {
            Kind::Added | Kind::Removed if is_new => return Ok(false),
            Kind::Added | Kind::Removed => self.resume(intention),
            _ => self.fail_unanswered(intention, kind, literal, relevant)?,
        }
        Ok(true)
    }

    /// Suspends an intention until a plan has answered its event.
    #[inline]
    pub fn call(
        &mut self,
        mut intention: Box<Intention>,
        kind: Kind,
        mut literal: Term,
    ) -> Result<(), Trouble> {
        let spent = spent_frame(&intention.frames, kind, &literal);
        if let Some(index) = spent {
            let is_atomic = intention.is_atomic();
            intention.cut_to(index).is_atomic = is_atomic;
            let Intention { frames, bindings, .. } = &mut *intention;
            let frame = &mut frames[index];
            bindings.settle(frame.floor, &mut literal)?;
            (frame.entered, frame.chosen, frame.at) = (bindings.mark(), bindings.mark(), END);
            if !frame.goal.is_ground() {
                frame.goal = literal.clone();
            }
        }
        self.charge(&mut intention);
        self.mind.announce(kind, &literal);
        self.mind.agenda.post(Event { kind, literal, intention: Some(intention), replaces: spent.is_some() });
        Ok(())
    }

    /// Pops the plans that have finished, and lets the intention go on if any is left.
    #[inline]
    pub fn proceed(&mut self, mut intention: Box<Intention>) -> Result<(), Trouble> {
        let mut floor = None;
        while let Some(frame) = intention.frames.pop_if(|frame| frame.next == END) {
            floor = Some(frame.floor);
        }
        if intention.frames.is_empty() {
            self.end(intention);
            return Ok(());
        }
        if let Some(floor) = floor {
            intention.bindings.settle(floor, &mut Term::Nil)?;
        }
        self.resume(intention);
        Ok(())
    }

    pub fn end(&mut self, mut intention: Box<Intention>) {
        self.charge(&mut intention);
        self.mind.agenda.release(intention.id);
    }
}

#[inline]
pub fn is_triggered(
    plan: &Plan,
    base: u32,
    literal: &Term,
    bindings: &mut Bindings,
) -> Result<bool, Trouble> {
    match plan.trigger.key() {
        Some(_) => bindings.unify_literals((&plan.trigger, base), (literal, 0), 0),
        None => bindings.unify((&plan.trigger, base), (literal, 0)),
    }
}

/// The frame that a call in tail position makes needless: an earlier one for the same event, with nothing left to do
/// in it or above it.
#[inline]
fn spent_frame(frames: &[Frame], kind: Kind, literal: &Term) -> Option<usize> {
    let is_deep = frames.len() > SHALLOW;
    let finished = frames.iter().enumerate().rev().take(if is_deep { SHALLOW } else { 1 });
    let is_same = |frame: &Frame| {
        (frame.kind == kind || is_deep && Some(frame.kind) == kind.failure())
            && frame.goal.key() == literal.key()
    };
    finished.take_while(|frame| frame.1.next == END).find(|frame| is_same(frame.1)).map(|frame| frame.0)
}
