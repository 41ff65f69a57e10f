//! Checks an agent that was read from outside.

use cunning_core::Problem;
use cunning_logic::Term;
use cunning_logic::machine::{Detached, Form};

use super::{Saved, VERSION};
use crate::code::{Code, END};
use crate::mind::intention::{Intention, RETIRED};

impl Saved {
    /// Refuses what would make the interpreter read outside its memory.
    pub(crate) fn check(&mut self, code: &Code) -> Result<(), Problem> {
        if self.version != VERSION {
            let message = format!(
                "this saved agent has format version {}; this release reads up to {VERSION}",
                self.version
            );
            return Err(Problem::new(message));
        }
        let same_plans = self.same_plans(code);
        let agenda = &mut self.mind.agenda;
        let events_fit =
            agenda.events.iter().chain(&agenda.aside.events).all(|event| match &event.intention {
                Some(intention) => intention.bindings.mark().covers(&event.literal),
                None => Detached::from(event.literal.clone()).term == event.literal,
            });
        let waits_fit = agenda.waiting().all(|waiting| {
            waiting
                .awaited
                .terms()
                .chain(&waiting.elapsed)
                .all(|term| waiting.intention.bindings.mark().covers(term))
        });
        let key_of = |belief: &Term| match belief.form() {
            Some(Form::Rule) => belief.arguments().first()?.key(),
            _ => belief.key(),
        };
        let facts_fit = self
            .beliefs
            .iter()
            .all(|(key, facts)| facts.iter().flatten().all(|fact| key_of(&fact.term) == Some(*key)));
        let percepts_fit = self.mind.percepts.iter().all(Term::is_ground);
        if events_fit
            && waits_fit
            && facts_fit
            && percepts_fit
            && self.mind.holdings.collections.is_sound()
            && self.mind.debt >= 0
            && agenda.intentions().all(|intention| is_sound(intention, code, &same_plans))
        {
            return Ok(());
        }
        Err(Problem::new("the saved agent is damaged"))
    }
}

fn is_sound(
    Intention { frames, loops, bindings, .. }: &Intention,
    code: &Code,
    same_plans: &[Option<u32>],
) -> bool {
    let top = bindings.mark();
    let frames_fit = frames.iter().all(|frame| {
        let plan =
            same_plans.get(frame.plan as usize).copied().flatten().map(|index| &code.plans[index as usize]);
        let has_step = |step: u32| step == END || plan.is_none_or(|plan| (step as usize) < plan.steps.len());
        let is_spent = frame.at == END && frame.next == END;
        [frame.floor, frame.entered, frame.chosen, top].is_sorted_by(|a, b| a.precedes(*b))
            && (is_spent
                || plan.is_none_or(|plan| plan.variables <= frame.chosen.slots - frame.entered.slots))
            && (frame.plan != RETIRED || is_spent)
            && has_step(frame.at)
            && has_step(frame.next)
            && frame.entered.covers(&frame.goal)
    });
    let is_stacked = frames.is_sorted_by(|below, above| below.chosen.precedes(above.floor));
    let loops_fit = loops.iter().all(|inner| {
        let frame = frames.get(inner.place.0.wrapping_sub(1));
        frame.is_some_and(|frame| frame.chosen.precedes(inner.mark))
            && inner.mark.precedes(top)
            && inner.mark.covers(&inner.template)
    });
    let marks = frames
        .iter()
        .flat_map(|frame| [frame.floor, frame.entered, frame.chosen])
        .chain(loops.iter().map(|inner| inner.mark));
    frames_fit && is_stacked && loops_fit && bindings.is_sound(marks.collect())
}
