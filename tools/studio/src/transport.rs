//! Moves the subject through time: by the wall clock, by steps, and as far as a breakpoint.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use cunning_core::games::AgentId;
use cunning_core::{Problem, Ticks};
use cunning_debugger::Hit;

use crate::breakpoints::Breakpoints;
use crate::messages::Update;
use crate::subject::Subject;

const SPEEDS: RangeInclusive<f64> = 0.1..=16.0;
pub const SHORTEST_FRAME: Duration = Duration::from_millis(12);
/// After a longer stall the game slows down, and does not rush to catch up under the player's hands.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(100);
/// How far a step by choice plays on into what is new, in game seconds.
const FURTHEST_CHOICE: u32 = 30;

pub struct Transport {
    pub paused: bool,
    pub speed: f64,
    next_tick: Instant,
    pub breakpoints: Breakpoints,
    /// The tick of the last stop, which must not stop it again when it goes on.
    passed: Option<Ticks>,
    stop: Option<Hit>,
}

impl Transport {
    pub fn new(paused: bool, breakpoints: Breakpoints) -> Transport {
        Transport {
            paused,
            speed: 1.0,
            next_tick: Instant::now() + SHORTEST_FRAME,
            breakpoints,
            passed: None,
            stop: None,
        }
    }

    pub fn checked_speed(factor: f64) -> Result<f64, Problem> {
        let refusal = || Problem::new(format!("speed is from {} to {}", SPEEDS.start(), SPEEDS.end()));
        Some(factor).filter(|factor| SPEEDS.contains(factor)).ok_or_else(refusal)
    }

    /// `None` if no tick is coming.
    pub fn time_to_spare(&self, subject: &dyn Subject) -> Option<Duration> {
        let until_tick = self.next_tick.saturating_duration_since(Instant::now());
        let is_batched = self.speed > 1.0 || subject.sets_the_pace();
        (!self.paused && !subject.has_ended())
            .then(|| if is_batched { until_tick.max(SHORTEST_FRAME) } else { until_tick })
    }

    /// Says whether it played any.
    pub fn play_due_ticks(&mut self, subject: &mut dyn Subject) -> bool {
        let (now, mut has_moved) = (Instant::now(), false);
        if self.paused
            || subject.has_ended()
            || now.saturating_duration_since(self.next_tick) > LONGEST_CATCH_UP
        {
            self.next_tick = now;
        }
        if self.paused {
            subject.fall_behind();
        }
        subject.arm(self.breakpoints.armed());
        while !self.paused
            && subject.sets_the_pace()
            && now.elapsed() < LONGEST_CATCH_UP
            && self.advance(subject)
        {
            has_moved = true;
        }
        let tick = Duration::from_secs_f64(1.0 / (f64::from(subject.ticks_per_second()) * self.speed));
        while !self.paused
            && !subject.has_ended()
            && self.next_tick <= now
            && now.elapsed() < LONGEST_CATCH_UP
        {
            self.next_tick += tick;
            has_moved |= self.advance(subject) || subject.has_ended();
        }
        has_moved
    }

    pub fn seek(&mut self, subject: &mut dyn Subject, tick: Ticks) {
        self.passed = None;
        subject.seek(tick);
    }

    pub fn step_to_choice(&mut self, subject: &mut dyn Subject, agent: Option<AgentId>, is_forward: bool) {
        let (from, mut steps) =
            (subject.tick(), 0..FURTHEST_CHOICE.saturating_mul(subject.ticks_per_second()));
        self.paused = true;
        loop {
            if let Some(tick) = subject.lanes().choice_near(from, agent, is_forward) {
                return self.seek(subject, tick);
            }
            if !is_forward || steps.next().is_none() || subject.step(false).is_none() {
                return;
            }
        }
    }

    /// What has come of the breakpoints since this was last called. Tallies alone wait until they are `due`.
    pub fn take_news(&mut self, is_due: bool) -> Vec<Update> {
        let mut news = Vec::new();
        if is_due || self.stop.is_some() {
            news.extend(self.breakpoints.take_news());
        }
        news.extend(self.stop.take().map(|hit| Update::Stopped { hit }));
        news
    }

    fn advance(&mut self, subject: &mut dyn Subject) -> bool {
        let Some(step) = subject.step(self.breakpoints.needs_facts()) else { return false };
        if self.passed.take() == Some(step.tick) {
            return true;
        }
        self.stop = self.breakpoints.take_in(&step, subject);
        if self.stop.is_some() {
            subject.seek(step.tick);
            (self.paused, self.passed) = (true, Some(step.tick));
        }
        true
    }
}
