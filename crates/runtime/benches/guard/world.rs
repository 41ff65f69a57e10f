//! Guards who each have a wall and a thief of their own, so that no two are in step.

use std::time::Duration;

use cunning_runtime::Seed;

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

/// In metres, and metres a second.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub place: f32,
    pub stamina: f32,
    pub sees_thief: bool,
    speed: f32,
    thief: f32,
    thief_speed: f32,
    /// A digest of all its actions, in their order.
    history: u32,
    pub actions: u32,
}

pub fn bodies(count: usize) -> Vec<Body> {
    let mut stream = Seed(1).stream();
    let body = |_| Body {
        place: stream.between(-4.0, 4.0),
        stamina: 100.0,
        sees_thief: false,
        speed: 0.0,
        thief: stream.between(-30.0, 30.0),
        thief_speed: stream.between(2.0, 6.0) * if stream.chance(0.5) { 1.0 } else { -1.0 },
        history: 0,
        actions: 0,
    };
    (0..count).map(body).collect()
}

/// Those who hear a noise in this frame. Each hears one about every five seconds.
pub fn hearers(frame: usize, count: usize) -> impl Iterator<Item = usize> {
    (frame * 101 % 307..count).step_by(307)
}

impl Body {
    pub fn distance(&self) -> f32 {
        (self.thief - self.place).abs()
    }

    pub fn toward(&self) -> f32 {
        (self.thief - self.place).signum()
    }

    pub fn walk(&mut self, speed: f32) {
        self.speed = speed;
        self.note(speed.to_bits());
    }

    pub fn strike(&mut self) {
        self.note(1);
    }

    pub fn shout(&mut self, sightings: u32) {
        self.note(2 + sightings);
    }

    pub fn advance(&mut self) {
        let seconds = FRAME.as_secs_f32();
        self.place += self.speed * seconds;
        self.thief += self.thief_speed * seconds;
        if self.thief.abs() > 30.0 {
            self.thief_speed = -self.thief_speed.abs() * self.thief.signum();
        }
        let effort = if self.speed.abs() > 3.0 { -30.0 } else { 15.0 };
        self.stamina = (self.stamina + effort * seconds).clamp(0.0, 100.0);
        self.sees_thief = self.distance() < 15.0 && self.speed * self.toward() >= 0.0;
    }

    fn note(&mut self, action: u32) {
        (self.history, self.actions) = (self.history.wrapping_mul(31).wrapping_add(action), self.actions + 1);
    }
}
