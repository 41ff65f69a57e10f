//! `guard.scxml`, as a game programmer would write it with no library.

use crate::world::Body;

const REACH: f32 = 1.5;
const MILLISECOND: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
enum State {
    East,
    West,
    Listen,
    Chase,
    Strike,
}

pub struct Guard {
    state: State,
    /// The part of his duty that he left.
    resume: State,
    sightings: u32,
    /// In nanoseconds, like the next two.
    clock: u64,
    entered: u64,
    hoarse_until: u64,
}

impl Guard {
    pub fn new(body: &mut Body) -> Guard {
        let mut guard = Guard {
            state: State::East,
            resume: State::East,
            sightings: 0,
            clock: 0,
            entered: 0,
            hoarse_until: 0,
        };
        guard.enter(State::East, body);
        guard.settle(body);
        guard
    }

    pub fn hear_noise(&mut self, body: &mut Body) {
        if matches!(self.state, State::East | State::West) && body.distance() < 25.0 {
            self.enter(State::Listen, body);
        }
        self.settle(body);
    }

    #[inline]
    pub fn advance(&mut self, nanoseconds: u64, body: &mut Body) {
        let (end, recovered) = (self.clock + nanoseconds, self.entered + 800 * MILLISECOND);
        let recovered = if self.state == State::Strike { recovered } else { u64::MAX };
        let rested = if self.hoarse_until > self.clock { self.hoarse_until } else { u64::MAX };
        if recovered.min(rested) <= end {
            self.clock = recovered.min(rested);
            if recovered == self.clock {
                self.enter(State::Listen, body);
            }
            self.settle(body);
            return self.advance(end - self.clock, body);
        }
        self.clock = end;
        self.settle(body);
    }

    #[inline]
    fn settle(&mut self, body: &mut Body) {
        loop {
            let calls = self.state == State::Chase && self.hoarse_until <= self.clock;
            let spots = |body: &Body| body.sees_thief && body.distance() < 8.0 && body.stamina > 50.0;
            let next = match self.state {
                State::East if body.place > 4.0 => Some(State::West),
                State::West if body.place < -4.0 => Some(State::East),
                State::East | State::West if spots(body) => {
                    self.sightings += 1;
                    Some(State::Chase)
                }
                State::Listen if spots(body) => Some(State::Chase),
                State::Listen if self.clock - self.entered > 2000 * MILLISECOND => Some(self.resume),
                State::Chase if body.distance() < REACH => Some(State::Strike),
                State::Chase if body.distance() > 12.0 || body.stamina < 20.0 => Some(State::Listen),
                _ if calls => None,
                _ => return,
            };
            if let Some(next) = next {
                self.enter(next, body);
            }
            if calls {
                body.shout(self.sightings);
                self.hoarse_until = self.clock + 3000 * MILLISECOND;
            }
        }
    }

    fn enter(&mut self, state: State, body: &mut Body) {
        (self.state, self.entered) = (state, self.clock);
        match state {
            State::East | State::West => {
                self.resume = state;
                body.walk(if state == State::East { 2.0 } else { -2.0 });
            }
            State::Listen => body.walk(0.0),
            State::Chase => body.walk(4.0 * body.toward()),
            State::Strike => {
                body.walk(0.0);
                body.strike();
            }
        }
    }
}
