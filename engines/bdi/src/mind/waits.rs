//! Intentions that wait for a time, an event or a condition.

use std::time::Duration;

use cunning_logic::machine::{Detached, Form, Goal, SolveError};

use super::alarms::duration;
use super::conditions::awaited_condition;
use super::failure::Failure;
use super::intention::{Awaited, Intention, Waiting};
use super::outcome::{Outcome, Patience};
use super::{Message, Thinker};
use crate::code::{Kind, Step};
use crate::library::trigger_of;

impl Thinker<'_> {
    pub fn wait(
        &mut self,
        step: &Step,
        condition: &[Goal],
        base: u32,
        intention: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        let call = intention.bindings.resolve(&step.term, base)?;
        let (what, limits) = (&call.arguments()[0], &call.arguments()[1..]);
        let patience =
            Patience { timeout: limits.first().and_then(duration), elapsed: limits.get(1).cloned() };
        Ok(match (what.form(), trigger_of(what, &mut intention.bindings)) {
            _ if patience.timeout.is_none() && !limits.is_empty() => {
                Outcome::failure("ia_failed", "the timeout of `.wait` must be a number")
            }
            _ if what.number().is_some() => {
                Outcome::wait(Awaited::Time, Patience { timeout: duration(what), ..patience })
            }
            (_, Some((kind, literal))) => Outcome::wait(Awaited::Event(kind, literal), patience),
            (form, _) if what.is_variable() || matches!(form, None | Some(Form::Function(_))) => {
                Outcome::failure(
                    "ia_failed",
                    format!("`.wait` needs a time, a trigger or a condition, not `{:.60}`", what.to_string()),
                )
            }
            _ if self.solve(condition, base, intention)? => {
                if let Some(elapsed) = &patience.elapsed {
                    intention.bindings.unify((elapsed, 0), (&0.into(), 0))?;
                }
                Outcome::Proceed
            }
            _ => Outcome::wait(Awaited::Condition, patience),
        })
    }

    pub fn suspend(
        &mut self,
        mut intention: Box<Intention>,
        awaited: Awaited,
        Patience { timeout, elapsed }: Patience,
    ) {
        self.charge(&mut intention);
        if self.code.features.goal_states && !self.mind.agenda.aside.suspended.contains(&intention.id) {
            self.report_top(
                &mut intention,
                &["waiting"],
                if matches!(awaited, Awaited::Host) { "action" } else { "wait" },
            );
        }
        let reads =
            if matches!(awaited, Awaited::Condition) { self.facts_read(&mut intention) } else { Vec::new() };
        let (since, agenda) = (self.mind.clock, &mut self.mind.agenda);
        agenda.holds(&intention);
        let queue = match awaited {
            Awaited::Time if timeout == Some(Duration::ZERO) => return agenda.woken.push_back(intention),
            Awaited::Event(..) | Awaited::Condition => &mut agenda.listening,
            _ => &mut agenda.sleeping,
        };
        queue.push(Waiting {
            intention,
            awaited,
            since,
            deadline: timeout.map(|timeout| since.saturating_add(timeout)),
            elapsed,
            reads,
        });
    }

    pub fn wake(&mut self, Waiting { mut intention, since, elapsed, .. }: Waiting) -> Result<(), SolveError> {
        if let Some(elapsed) = elapsed {
            let milliseconds = self.mind.clock.saturating_sub(since).as_nanos() as f64 / 1e6;
            intention.bindings.unify((&elapsed, 0), (&milliseconds.into(), 0))?;
        }
        if self.code.features.goal_states && !self.mind.agenda.aside.suspended.contains(&intention.id) {
            self.report_top(&mut intention, &["executing"], "resumed");
        }
        self.mind.agenda.woken.push_back(intention);
        Ok(())
    }

    /// Ends the waits for the host, and those whose time has come, earliest first.
    pub fn wake_sleepers(&mut self) -> Result<(), SolveError> {
        let (now, agenda) = (self.mind.clock, &mut self.mind.agenda);
        if [&agenda.sleeping, &agenda.listening]
            .iter()
            .all(|waits| waits.next_alarm().is_none_or(|at| at > now))
        {
            return Ok(());
        }
        let mut due = agenda.sleeping.take_due(now);
        due.extend(agenda.listening.take_due(now));
        due.sort_by_key(|waiting| waiting.deadline);
        // One that passes a limit must not take the others with it.
        due.into_iter().map(|waiting| self.time_out(waiting)).fold(Ok(()), Result::and)
    }

    fn time_out(&mut self, mut waiting: Waiting) -> Result<(), SolveError> {
        // An answer that has come by now may hold a tuple, which would be lost.
        let is_awaited =
            |it: &Message| it.force.is_none() && waiting.awaited.questions().contains(&it.number);
        if !waiting.awaited.questions().is_empty()
            && let Some(index) = self.mind.inbox.iter().position(is_awaited)
            && let Some(answer) = self.mind.inbox.remove(index)
        {
            return self.give_answer(waiting, &answer)?.map_or(Ok(()), |rest| self.time_out(rest));
        }
        self.take_up(&mut waiting.intention);
        match &waiting.awaited {
            Awaited::Event(..) | Awaited::Condition if waiting.elapsed.is_none() => {
                self.fail(waiting.intention, Failure::new("wait_timeout", "`.wait` timed out"))
            }
            Awaited::Reply(_, answer) => {
                waiting.intention.bindings.unify((answer, 0), (&"timeout".into(), 0))?;
                self.wake(waiting)
            }
            Awaited::Replies { answers, wanted, .. } => {
                waiting.intention.bindings.unify((wanted, 0), (&answers.clone().into(), 0))?;
                self.wake(waiting)
            }
            _ => self.wake(waiting),
        }
    }

    /// Wakes the intentions that the latest events concern.
    pub fn hear(&mut self) -> Result<(), SolveError> {
        let events = std::mem::take(&mut self.mind.unheard);
        if events.is_empty() {
            return Ok(());
        }
        for place in self.mind.agenda.listening.concerned(events.iter().map(|event| (event.0, &event.1.term)))
        {
            self.credit -= 1;
            self.mind.agenda.listening.settle(place);
            let Some((intention, awaited)) = self.mind.agenda.listening.at(place) else { continue };
            let (mut intention, awaited) = (std::mem::take(intention), awaited.clone());
            self.take_up(&mut intention);
            let is_over = self.is_over(&mut intention, &awaited, &events);
            let is_over = is_over.inspect_err(|_| drop(self.mind.agenda.listening.remove(place)))?;
            self.charge(&mut intention);
            if let Some((emptied, _)) = self.mind.agenda.listening.at(place) {
                *emptied = intention;
            }
            if let Some(waiting) = is_over.then(|| self.mind.agenda.listening.remove(place)).flatten() {
                self.wake(waiting)?;
            }
        }
        Ok(())
    }

    fn is_over(
        &mut self,
        intention: &mut Intention,
        awaited: &Awaited,
        events: &[(Kind, Detached)],
    ) -> Result<bool, SolveError> {
        if let Awaited::Event(kind, pattern) = awaited {
            let mark = intention.bindings.mark();
            for (_, literal) in events.iter().filter(|event| event.0 == *kind) {
                let base = intention.bindings.allocate(literal.variables);
                if intention.bindings.unify((pattern, 0), (&literal.term, base))? {
                    return Ok(true);
                }
                intention.bindings.undo(mark);
            }
            return Ok(false);
        }
        let Some((step, condition, base)) = awaited_condition(self.code, intention) else { return Ok(true) };
        self.span = step.span;
        self.solve(condition, base, intention)
    }
}
