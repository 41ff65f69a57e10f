//! `.suspend` and `.resume`. A suspended intention's wait goes on, and it is set aside only when that is over.

use std::time::Duration;

use cunning_logic::machine::{Detached, SolveError};
use rustc_hash::FxHashSet;

use super::Thinker;
use super::intention::{Awaited, Intention};
use super::outcome::{Outcome, Patience};

impl Thinker<'_> {
    /// With no goal, it is the current intention that is suspended.
    pub fn suspend_goal(
        &mut self,
        goal: Option<&Detached>,
        current: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        let (mut ids, mut is_own) = (FxHashSet::default(), true);
        if let Some(goal) = goal {
            (ids, is_own) = (self.pursuers(goal, current)?, current.find_goal(goal)?.is_some());
            for event in self.take_queued(goal, false, &mut current.bindings)? {
                self.mind.agenda.aside.suspended.extend(event.intention.as_ref().map(|it| it.id));
                self.mind.goal_state(self.code, &event.literal, "suspended", "suspend_ia".into());
                self.mind.agenda.aside.events.push_back(event);
            }
        }
        ids.retain(|&id| self.mind.agenda.aside.suspended.insert(id));
        self.report_all(&ids, "suspended", "suspend_ia");
        self.sort_out();
        if !is_own {
            return Ok(Outcome::Proceed);
        }
        self.mind.agenda.aside.suspended.insert(current.id);
        self.report(current, 0, &["suspended"], "suspend_ia");
        // Its plan stays on the stack even if this was its last step, for `.resume` to find.
        Ok(Outcome::wait(Awaited::Time, Patience { timeout: Some(Duration::ZERO), elapsed: None }))
    }

    pub fn resume_goal(&mut self, goal: &Detached, current: &mut Intention) -> Result<Outcome, SolveError> {
        let mut ids = self.pursuers(goal, current)?;
        for event in self.take_queued(goal, true, &mut current.bindings)? {
            ids.extend(event.intention.as_ref().map(|it| it.id));
            self.mind.goal_state(self.code, &event.literal, "resumed", "resume_ia".into());
            self.mind.agenda.events.push_back(event);
        }
        ids.retain(|id| self.mind.agenda.aside.suspended.remove(id));
        self.report_all(&ids, "resumed", "resume_ia");
        self.sort_out();
        Ok(Outcome::Proceed)
    }

    /// Sets aside what is suspended, and brings back what no longer is.
    fn sort_out(&mut self) {
        self.credit -= self.mind.agenda.load() as i64;
        let agenda = &mut self.mind.agenda;
        let intentions =
            std::mem::take(&mut agenda.running).into_iter().chain(std::mem::take(&mut agenda.aside.parked));
        intentions.for_each(|intention| agenda.run(intention));
        let (owned, others) = agenda.aside.events.drain(..).partition(|event| event.intention.is_some());
        agenda.aside.events = others;
        std::mem::take(&mut agenda.events).into_iter().chain(owned).for_each(|event| agenda.post(event));
    }
}
