//! Moves the view through a recording and, if the game allows it, keeps the game in step with the view.

use cunning_attach::wire::{Breakpoint, Order};
use cunning_core::Ticks;
use cunning_debugger::recorded::AllAgents;
use cunning_debugger::{Step, Trigger, is_same_agent};

use super::RecordedGame;
use crate::subject::Subject;

#[derive(Default)]
pub struct Pace {
    /// Whether the view keeps up with the game. A game that can be paused is paused whenever it does not.
    pub follows: bool,
    /// Where the game was when it answered. No breakpoint stops in what it had recorded before.
    pub live_from: Option<Ticks>,
    /// Whether all that has been heard has been tested against the breakpoints.
    pub is_caught_up: bool,
    /// The game's last tick, while a step that it was asked for has yet to be heard of.
    pub stepped_from: Option<Ticks>,
    /// Those of the breakpoints that the game has been sent.
    pub triggers: Option<Vec<Trigger>>,
    /// What the game was last told.
    is_paused: Option<bool>,
    released: Option<u32>,
    watched: Option<u32>,
}

impl Pace {
    pub fn following() -> Pace {
        Pace { follows: true, ..Pace::default() }
    }

    pub fn forget_game(&mut self) {
        *self = Pace { follows: self.follows, ..Pace::default() };
    }
}

impl RecordedGame {
    pub(super) fn advance(&mut self, notes_facts: bool) -> Option<Step> {
        let (end, is_live) = (self.run.range().1, self.connection.has_a_line());
        self.pace.follows |= is_live && self.tick >= end;
        let furthest = if self.pace.follows { end } else { (self.tick + Ticks::ONE).min(end) };
        let unheard_of =
            self.pace.live_from.filter(|from| self.pace.follows && self.tick + Ticks::ONE < *from);
        if self.pace.triggers.as_ref().is_none_or(Vec::is_empty) || unheard_of.is_some() {
            self.all_agents = None;
        } else {
            let agents = self.all_agents.get_or_insert_with(|| AllAgents::before(self.tick + Ticks::ONE));
            if let Some(step) = agents.next(self.run.recording(), furthest, notes_facts) {
                self.tick = step.tick;
                return Some(step);
            }
        }
        let tick = unheard_of.map_or(furthest, |from| furthest.min(from - Ticks::ONE));
        self.pace.is_caught_up = tick == end;
        (std::mem::replace(&mut self.tick, tick) != tick).then(|| Step { tick, ..Step::default() })
    }

    pub(super) fn go_to(&mut self, tick: Ticks) {
        let (first, end) = self.run.range();
        // After a breakpoint the view is put where it already is.
        self.all_agents.take_if(|_| tick != self.tick);
        (self.tick, self.pace.follows) =
            (tick.max(first).min(end), tick > end && self.connection.has_a_line());
    }

    pub(super) fn step_by_one(&mut self) {
        let end = self.run.range().1;
        if self.tick >= end && self.pace.is_paused == Some(true) && self.connection.status().can_pause {
            self.pace.stepped_from = Some(end);
            self.connection.order(&Order::Step);
        }
        self.go_to((self.tick + Ticks::ONE).min(end));
    }

    pub(super) fn send_breakpoints(&mut self, triggers: Vec<Trigger>) {
        if self.pace.triggers.as_ref() == Some(&triggers) {
            return;
        }
        let elements = self.parts();
        let breakpoint = |trigger: &Trigger| {
            let track = self.recording().tracks().find(|track| is_same_agent(&track.label, &trigger.agent));
            let agent = track.map_or(trigger.agent.trim(), |track| &track.agent).to_owned();
            Breakpoint { names: trigger.names_among(&elements), agent, needs_facts: trigger.needs_facts() }
        };
        let order = Order::Breakpoints(triggers.iter().map(breakpoint).collect());
        self.connection.order(&order);
        self.pace.triggers = Some(triggers);
    }

    /// A halt is released only after any pause that it has led to.
    pub(super) fn send_wishes(&mut self) {
        let (watched, halt) = (self.selected_number(), self.recording().halt);
        let (Pace { follows, is_caught_up, is_paused, released, .. }, line) =
            (&mut self.pace, &mut self.connection);
        if is_paused.replace(!*follows) != Some(!*follows) {
            line.order(&Order::Pause(!*follows));
        }
        if let Some(halt) = halt.filter(|_| (!*follows || *is_caught_up) && *released != halt) {
            *released = Some(halt);
            line.order(&Order::Release(halt));
        }
        if std::mem::replace(&mut self.pace.watched, watched) != watched {
            line.order(&Order::Watch(watched.into_iter().map(u64::from).collect()));
        }
    }
}
