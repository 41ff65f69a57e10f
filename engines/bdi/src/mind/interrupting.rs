//! Goals and intentions that are ended from outside.

use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Detached, SolveError};
use rustc_hash::FxHashSet;

use super::Thinker;
use super::agenda::Alarm;
use super::failure::{Blame, Failure};
use super::intention::{Event, Intention, matches};
use crate::code::{Effect, Kind};

impl Thinker<'_> {
    /// Takes the intention that is running out of the hands of the cycle. What is left behind has no frames, and the
    /// number of no intention, so that ending it releases none.
    pub fn detach(&mut self, current: &mut Intention) -> Box<Intention> {
        let nobody = Intention { bindings: Bindings::fuelled(self.step_limit), ..Intention::default() };
        Box::new(std::mem::replace(current, nobody))
    }

    /// It is in no queue. Its goals from a frame upward are told of it.
    pub fn drop_intention(&mut self, mut intention: Box<Intention>, first: usize) {
        self.host.interrupt(intention.id);
        self.report(&mut intention, first, &["dropped", "finished"], "");
        self.mind.agenda.forget(intention.id);
    }

    /// As in Jason, the intention that asks for this goes on.
    pub fn drop_all(&mut self, intentions: bool, events: bool) {
        let agenda = &mut self.mind.agenda;
        self.credit -= agenda.load() as i64;
        let mut ids = FxHashSet::default();
        if intentions {
            ids.extend(agenda.intentions().map(|intention| intention.id));
            agenda.aside.alarms.retain(|alarm| !matches!(alarm.1, Alarm::Event(..)));
        }
        for queue in [&mut agenda.events, &mut agenda.aside.events].into_iter().filter(|_| events) {
            queue.retain(|event| event.intention.as_ref().map(|it| ids.insert(it.id)).is_some());
        }
        for intention in agenda.extract(&ids, &Term::Nil) {
            self.drop_intention(intention, 0);
        }
    }

    /// The other intentions that have a goal that matches.
    pub fn pursuers(
        &mut self,
        goal: &Detached,
        current: &mut Intention,
    ) -> Result<FxHashSet<u64>, SolveError> {
        let mut ids = FxHashSet::default();
        self.mind.agenda.each_pursuer(&goal.term, |other| {
            current.bindings.spend(other.frames.len() as u32)?;
            other.bindings.fuel = self.step_limit;
            ids.extend(other.find_goal(goal)?.map(|_| other.id));
            Ok(())
        })?;
        Ok(ids)
    }

    /// `.drop_intention`, `.drop_desire`, `.drop_event`, `.succeed_goal` and `.fail_goal`.
    pub fn interrupt(
        &mut self,
        effect: Effect,
        goal: &Detached,
        current: &mut Intention,
    ) -> Result<(), SolveError> {
        if effect != Effect::DropIntention {
            self.interrupt_queued(effect, goal, &mut current.bindings)?;
        }
        if effect == Effect::DropEvent {
            return Ok(());
        }
        let (ids, mut rejoined) = (self.pursuers(goal, current)?, FxHashSet::default());
        for other in self.mind.agenda.extract(&ids, &goal.term) {
            self.cut(effect, goal, other, &mut rejoined)?;
        }
        if current.find_goal(goal)?.is_some() {
            let own = self.detach(current);
            self.cut(effect, goal, own, &mut rejoined)?;
        }
        Ok(())
    }

    fn cut(
        &mut self,
        effect: Effect,
        goal: &Detached,
        mut intention: Box<Intention>,
        rejoined: &mut FxHashSet<u64>,
    ) -> Result<(), SolveError> {
        let is_dropped = matches!(effect, Effect::DropIntention | Effect::DropDesire);
        let Some(index) = intention.find_goal(goal)?.filter(|_| !is_dropped) else {
            self.charge(&mut intention);
            self.drop_intention(intention, 0);
            return Ok(());
        };
        self.host.interrupt(intention.id);
        if !self.mind.agenda.rejoin(&mut intention, index, rejoined) {
            return Ok(());
        }
        self.report(&mut intention, index + 1, &["dropped", "finished"], "");
        let entered = intention.cut_to(index).entered;
        if effect != Effect::SucceedGoal {
            return self.unwind(intention, self.failed_from_outside(effect, goal));
        }
        intention.bindings.undo(entered);
        self.proceed(intention)
    }

    fn failed_from_outside(&self, effect: Effect, goal: &Detached) -> Blame {
        let failure = match effect {
            Effect::MissDeadline => Failure::new("deadline_reached", "its deadline has come"),
            _ => Failure::new("fail_goal", format!("`{}` ended it", self.code.text(self.span))),
        };
        Blame { failure, code: goal.clone(), span: self.span }
    }

    /// Takes out the events for a goal, from the queue or from those that are suspended.
    pub fn take_queued(
        &mut self,
        goal: &Detached,
        are_suspended: bool,
        bindings: &mut Bindings,
    ) -> Result<Vec<Event>, SolveError> {
        self.take_queued_if(goal, are_suspended, bindings, |_| Ok(true))
    }

    fn take_queued_if(
        &mut self,
        goal: &Detached,
        are_suspended: bool,
        bindings: &mut Bindings,
        mut may_go: impl FnMut(&mut Intention) -> Result<bool, SolveError>,
    ) -> Result<Vec<Event>, SolveError> {
        let (agenda, mut hits) = (&mut self.mind.agenda, Vec::new());
        let queue = if are_suspended { &mut agenda.aside.events } else { &mut agenda.events };
        for (index, event) in queue.iter_mut().enumerate() {
            bindings.spend(1)?;
            if event.kind != Kind::Achieve
                || goal.term.key().is_some_and(|key| Some(key) != event.literal.key())
                || !event.intention.as_deref_mut().map_or(Ok(true), &mut may_go)?
            {
                continue;
            }
            let mark = bindings.mark();
            let literal = bindings.attach(&event.literal.clone().into());
            hits.extend(matches(bindings, goal, &literal)?.then_some(index));
            bindings.undo(mark);
        }
        let mut taken: Vec<Event> = hits.into_iter().rev().filter_map(|index| queue.remove(index)).collect();
        taken.reverse();
        Ok(taken)
    }

    /// The same as [`Self::interrupt`], for goals that have no plan yet.
    fn interrupt_queued(
        &mut self,
        effect: Effect,
        goal: &Detached,
        bindings: &mut Bindings,
    ) -> Result<(), SolveError> {
        // If it is intended as well, the outermost of the two decides.
        let fuel = self.step_limit;
        let is_outermost = |intention: &mut Intention| {
            intention.bindings.fuel = fuel;
            Ok(effect == Effect::DropEvent || intention.find_goal(goal)?.is_none())
        };
        let mut taken = self.take_queued_if(goal, false, bindings, is_outermost)?;
        taken.extend(self.take_queued_if(goal, true, bindings, is_outermost)?);
        for Event { literal, intention, .. } in taken {
            let mut intention = self.own_or_new(intention, &literal);
            match effect {
                Effect::SucceedGoal => {
                    self.report_goals(vec![literal], &["achieved", "finished"], "");
                    self.proceed(intention)?
                }
                Effect::FailGoal | Effect::MissDeadline => self.fail_goal(
                    intention,
                    (Kind::AchieveFailed, literal),
                    self.failed_from_outside(effect, goal),
                )?,
                _ => {
                    self.report_goals(vec![literal], &["dropped", "finished"], "");
                    self.charge(&mut intention);
                    self.drop_intention(intention, 0);
                }
            }
        }
        Ok(())
    }
}
