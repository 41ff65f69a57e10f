//! One call on an agent: its events, its timers, and the steps until it has settled.

use cunning_core::Problem;
use cunning_expr::{Host, Vocabulary};

use crate::agent::STOPPED;
use crate::eventless::Found;
use crate::frame::Tally;
use crate::message::{Envelope, EventType, Message, Target};
use crate::model::{Model, ROOT};
use crate::statement::TreeRun;
use crate::{Agent, Event, Scratch, bits};

/// How many times a scratch's budget may be spent on all the timers of one `advance`, or on all the inputs of one turn.
pub(crate) const MOST_BUDGETS: u64 = 100;

/// A step that visits more states, guards and statements than this counts as several.
pub(crate) const WORK_A_STEP: u64 = 128;

/// What the runtime needs to hear of, and a typed host does not.
#[cfg_attr(not(feature = "engine"), expect(dead_code))]
pub(crate) enum Notice<'a> {
    /// The actions that follow belong to the state with this key.
    Acting(&'a str),
    Leaving(&'a str),
    Mail(&'a str, &'a Event),
    /// Asks whether there is an agent of this name. No other notice has an answer.
    IsThere(&'a str),
    /// The event holds its parameters.
    RunTree(&'a TreeRun, &'a Event),
}

pub(crate) type Listener<H> = for<'c> fn(&mut <H as Host>::Context<'c>, Notice<'_>) -> bool;

/// A clock stops one short of the end of time, when a timer that is set to wait for ever is due.
#[inline]
pub(crate) fn later(clock: u64, nanoseconds: u64) -> u64 {
    clock.saturating_add(nanoseconds).min(u64::MAX - 1)
}

/// One call on one agent.
pub(crate) struct Run<'a, 'c, H: Host> {
    pub(crate) model: &'a Model,
    pub(crate) vocabulary: &'a Vocabulary<H>,
    pub(crate) listener: Option<Listener<H>>,
    pub(crate) agent: &'a mut Agent,
    pub(crate) context: &'a mut H::Context<'c>,
    pub(crate) scratch: &'a mut Scratch,
    /// `_event`
    pub(crate) event: Message,
    pub(crate) fault: Option<Box<Problem>>,
    pub(crate) tally: Tally,
    /// The state that the host's actions now belong to.
    pub(crate) acting: usize,
    /// Where each eventless transition's guard that has failed in this call starts.
    pub(crate) failed_guards: Vec<usize>,
    /// How far the next search for eventless transitions has been made already.
    pub(crate) found: Option<Found>,
}

impl<'a, 'c, H: Host> Run<'a, 'c, H> {
    #[inline]
    pub(crate) fn new(
        model: &'a Model,
        vocabulary: &'a Vocabulary<H>,
        listener: Option<Listener<H>>,
        agent: &'a mut Agent,
        context: &'a mut H::Context<'c>,
        scratch: &'a mut Scratch,
    ) -> Self {
        let event = agent.words.session().map_or(Message::none(), |session| session.event.clone());
        let (fault, tally, failed_guards) = Default::default();
        Run {
            model,
            vocabulary,
            listener,
            agent,
            context,
            scratch,
            event,
            fault,
            tally,
            acting: ROOT,
            failed_guards,
            found: None,
        }
    }

    #[inline]
    pub(crate) fn notify<'n>(&mut self, notice: impl FnOnce() -> Notice<'n>) {
        if let Some(listener) = self.listener {
            listener(self.context, notice());
        }
    }

    #[inline]
    pub(crate) fn act_as(&mut self, state: usize) {
        let model = self.model;
        self.acting = state;
        self.notify(|| Notice::Acting(&model.states[state].key));
    }

    #[inline]
    pub(crate) fn set_event(&mut self, message: Message) {
        if self.model.keeps_event {
            self.agent.words.session_mut().into_iter().for_each(|session| session.event = message.clone());
        }
        self.event = message;
    }

    /// Picks the transitions for an event. Whether there are any.
    #[inline(always)]
    fn take_up(&mut self, message: Message) -> bool {
        self.set_event(message);
        if !self.model.invokes.is_empty() && self.event.kind == EventType::External {
            self.show_invocations();
        }
        if self.event.envelope.is_none() {
            return self.select(Some(self.model.classes.of(self.event.event.name)));
        }
        let is_heard = self.select(Some(self.model.classes.of_name(self.event.name())));
        if let Some(Envelope { failed_at: Some(span), data, .. }) =
            self.event.envelope.as_deref().filter(|_| !is_heard)
        {
            let help = format!("the chart went on; a transition on `{}` can take this", self.event.name());
            self.scratch.note_error(self.model.source.error(span.clone(), data.to_text()).with_help(help));
        }
        is_heard
    }

    /// Gives the number of steps, as do the next two.
    #[inline]
    pub(crate) fn send(&mut self, message: Message) -> Result<u32, Problem> {
        let is_heard = self.take_up(message);
        self.scratch.deaf.clear();
        if is_heard {
            self.microstep();
        }
        self.settle()
    }

    pub(crate) fn advance(&mut self, nanoseconds: u64) -> Result<u32, Problem> {
        let (model, mut spent) = (self.model, 0);
        if let Some(clock) = model.layout.clock {
            let end = later(self.agent.words[clock], nanoseconds);
            while let Some(steps) = self.fire_timer(clock, end, spent)? {
                spent += 1 + u64::from(steps);
            }
            self.agent.words[clock] = end;
            (0..model.invokes.len()).for_each(|index| self.with_child(index, &mut |child| child.advance(0)));
        }
        let steps = if self.agent.is_running() { self.settle()? } else { 0 };
        Ok(u32::try_from(spent).unwrap_or(u32::MAX).saturating_add(steps))
    }

    /// Fires the next timer that is due by `end`, its own or an invoked chart's. `None` if there is none.
    #[inline]
    fn fire_timer(&mut self, clock: usize, end: u64, spent: u64) -> Result<Option<u32>, Problem> {
        let model = self.model;
        let own = self.agent.timers(&model.layout).next().map(|timer| (timer[0], None));
        let inner = self.agent.next_child_due(model).map(|(due, index)| (due, Some(index)));
        let Some((due, child)) = own.into_iter().chain(inner).min().filter(|next| next.0 <= end) else {
            return Ok(None);
        };
        let span =
            child.map_or_else(|| &self.agent.timer_send(model, 0).span, |index| &model.invokes[index].span);
        if spent > u64::from(self.scratch.budget) * MOST_BUDGETS {
            let message = format!("timers ran through {spent} steps in one advance of the clock");
            return Err(self.stop(model.source.error(span.clone(), message)));
        }
        self.agent.words[clock] = due;
        if let Some(index) = child {
            self.with_child(index, &mut |child| child.advance(0));
            return self.settle().map(Some);
        }
        let letter = self.agent.timer_letter(model, 0);
        self.agent.remove_timer(&model.layout, 0);
        if letter.target == Target::Itself {
            return self.send(letter.message).map(Some);
        }
        self.deliver(letter, span);
        self.settle().map(Some)
    }

    /// Runs until nothing is enabled and the queues are empty.
    pub(crate) fn settle(&mut self) -> Result<u32, Problem> {
        let budget = self.scratch.budget;
        let mut steps = 0u32;
        loop {
            if let Some(fault) = self.fault.take() {
                return Err(self.stop(*fault));
            }
            if self.agent.is_finished() {
                self.finish();
                return Ok(steps);
            }
            if !self.select(None) {
                if !self.model.invokes.is_empty()
                    && self.scratch.internal.is_empty()
                    && self.start_invocations()
                {
                    continue;
                }
                let scratch = &mut *self.scratch;
                let Some(message) = scratch.internal.pop_front().or_else(|| scratch.external.pop_front())
                else {
                    return Ok(steps.saturating_add(self.take_work()));
                };
                self.take_up(message);
            }
            steps = steps.saturating_add(1).saturating_add(self.take_work());
            if steps > budget / 2
                || self.scratch.internal.len() + self.scratch.external.len() > budget as usize / 2
            {
                self.watch_for_a_cycle(steps)?;
            } else {
                self.scratch.cycling.clear();
            }
            if !self.scratch.selected.is_empty() {
                self.microstep();
            }
        }
    }

    /// In steps.
    #[inline]
    fn take_work(&mut self) -> u32 {
        u32::try_from(std::mem::take(&mut self.tally.work) / WORK_A_STEP).unwrap_or(u32::MAX)
    }

    #[cold]
    fn watch_for_a_cycle(&mut self, steps: u32) -> Result<(), Problem> {
        const MOST_NAMED: usize = 64;
        let Scratch { cycling, selected, budget, internal, external, .. } = &mut *self.scratch;
        for &(transition, _) in selected.iter() {
            if cycling.len() < MOST_NAMED && !cycling.contains(&transition) {
                cycling.push(transition);
            }
        }
        if steps <= *budget && internal.len() + external.len() <= *budget as usize {
            return Ok(());
        }
        cycling.sort_unstable();
        let transitions = || cycling.iter().map(|&index| &self.model.transitions[index]);
        let labels: Vec<String> = transitions().map(|transition| self.model.label(transition)).collect();
        let span =
            transitions().next().map_or(self.model.states[ROOT].span.clone(), |first| first.span.clone());
        let message = match labels.is_empty() {
            true => format!("the chart raised more events than the budget of {budget}"),
            false => {
                format!("the chart did not settle within {budget} steps; it goes round {}", labels.join("; "))
            }
        };
        let help = "make a transition of the cycle wait for an event, or for `timeInState > 0`";
        Err(self.stop(self.model.source.error(span, message).with_help(help)))
    }

    #[cold]
    fn stop(&mut self, problem: Problem) -> Problem {
        self.agent.halt(STOPPED);
        self.scratch.cycling.clear();
        self.scratch.drop_queues();
        problem
    }

    #[cold]
    fn finish(&mut self) {
        let model = self.model;
        if let Some(last) =
            bits::first(self.agent.active(&model.layout), model.states[ROOT].descendants.clone())
        {
            self.execute(&model.states[last].on_exit);
            self.report_finish(last);
        }
        self.agent.remove_timers(&model.layout);
        self.scratch.drop_queues();
    }
}
