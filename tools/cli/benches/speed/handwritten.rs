//! The benchmark's enemy as a `match`, and again for statig.

use statig::prelude::{Outcome, Super, Transition, state_machine};

#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    Tick,
    Hit,
    See,
    Lost,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Patrol,
    Flee,
    Dead,
    Approach,
    Aim,
    Fire,
    Reload,
    Strafe,
    Cover,
    Melee,
    Stunned,
}

#[derive(Clone, Copy)]
pub struct Enemy {
    state: State,
    hp: f64,
    ammo: f64,
    dist: f64,
}

impl Enemy {
    pub const FRESH: Enemy = Enemy { state: State::Idle, hp: 100.0, ammo: 4.0, dist: 40.0 };

    pub fn figures(&self) -> [f64; 3] {
        [self.hp, self.ammo, self.dist]
    }

    #[inline]
    pub fn send(&mut self, signal: Signal) {
        use {Signal::*, State::*};
        let Enemy { state, hp, ammo, dist } = *self;
        let in_combat = !matches!(state, Idle | Patrol | Flee | Dead);
        let next = match (state, signal) {
            (Idle, Tick) => Patrol,
            (Patrol, Tick) if dist > 25.0 => Patrol,
            (Patrol, Tick) | (Idle | Patrol, See) => {
                self.dist += 2.0;
                Approach
            }
            (Approach, Tick) if dist <= 5.0 => Melee,
            (Approach, Tick) if dist < 20.0 && ammo > 0.0 => Aim,
            (Approach, Tick) if ammo <= 0.0 => Reload,
            (Aim, Tick) => Fire,
            (Fire | Stunned, Tick) if ammo <= 0.0 => Cover,
            (Fire, Tick) if hp > 50.0 && dist < 15.0 && ammo > 1.0 => Aim,
            (Fire | Melee, Tick) => Strafe,
            (Strafe, Tick) if dist < 18.0 && ammo > 0.0 => Aim,
            (Approach | Reload | Strafe | Stunned, Tick) => Approach,
            (Cover, Tick) => Reload,
            (Flee, Tick) if dist < 30.0 => Flee,
            (Flee | Dead, Tick) => Idle,
            (_, Hit) if in_combat && hp <= 20.0 => Dead,
            (_, Hit) if in_combat && hp < 60.0 && ammo <= 1.0 => Flee,
            (_, Hit) if in_combat => Stunned,
            (_, Lost) if in_combat && dist > 10.0 => Patrol,
            _ => return,
        };
        self.state = next;
        match next {
            Idle => self.dist = 40.0,
            Patrol => self.dist -= 5.0,
            Approach => self.dist -= 6.0,
            Aim => self.dist -= 1.0,
            Fire => self.ammo -= 1.0,
            Reload => self.ammo = 4.0,
            Strafe => self.dist += 4.0,
            Cover => self.hp += 5.0,
            Melee => self.dist = 12.0,
            Stunned => self.hp -= 20.0,
            Flee => (self.dist, self.hp) = (dist + 15.0, hp + 10.0),
            Dead => (self.hp, self.ammo) = (100.0, 4.0),
        }
    }
}

#[derive(Clone)]
pub struct Compiled {
    pub hp: f64,
    pub ammo: f64,
    pub dist: f64,
}

#[state_machine(initial = "Mode::idle()", state(name = "Mode", derive(Clone)))]
impl Compiled {
    #[action]
    fn enter_idle(&mut self) {
        self.dist = 40.0;
    }

    #[state(entry_action = "enter_idle")]
    fn idle(event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick => Transition(Mode::patrol()),
            Signal::See => Transition(Mode::approach()),
            _ => Super,
        }
    }

    #[action]
    fn enter_patrol(&mut self) {
        self.dist -= 5.0;
    }

    #[state(entry_action = "enter_patrol")]
    fn patrol(&self, event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick if self.dist > 25.0 => Transition(Mode::patrol()),
            Signal::Tick | Signal::See => Transition(Mode::approach()),
            _ => Super,
        }
    }

    #[action]
    fn enter_combat(&mut self) {
        self.dist += 2.0;
    }

    #[superstate(entry_action = "enter_combat")]
    fn combat(&self, event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Hit if self.hp <= 20.0 => Transition(Mode::dead()),
            Signal::Hit if self.hp < 60.0 && self.ammo <= 1.0 => Transition(Mode::flee()),
            Signal::Hit => Transition(Mode::stunned()),
            Signal::Lost if self.dist > 10.0 => Transition(Mode::patrol()),
            _ => Super,
        }
    }

    #[action]
    fn enter_approach(&mut self) {
        self.dist -= 6.0;
    }

    #[state(superstate = "combat", entry_action = "enter_approach")]
    fn approach(&self, event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick if self.dist <= 5.0 => Transition(Mode::melee()),
            Signal::Tick if self.dist < 20.0 && self.ammo > 0.0 => Transition(Mode::aim()),
            Signal::Tick if self.ammo <= 0.0 => Transition(Mode::reload()),
            Signal::Tick => Transition(Mode::approach()),
            _ => Super,
        }
    }

    #[action]
    fn enter_aim(&mut self) {
        self.dist -= 1.0;
    }

    #[state(superstate = "combat", entry_action = "enter_aim")]
    fn aim(event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick => Transition(Mode::fire()),
            _ => Super,
        }
    }

    #[action]
    fn enter_fire(&mut self) {
        self.ammo -= 1.0;
    }

    #[state(superstate = "combat", entry_action = "enter_fire")]
    fn fire(&self, event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick if self.ammo <= 0.0 => Transition(Mode::cover()),
            Signal::Tick if self.hp > 50.0 && self.dist < 15.0 && self.ammo > 1.0 => Transition(Mode::aim()),
            Signal::Tick => Transition(Mode::strafe()),
            _ => Super,
        }
    }

    #[action]
    fn enter_reload(&mut self) {
        self.ammo = 4.0;
    }

    #[state(superstate = "combat", entry_action = "enter_reload")]
    fn reload(event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick => Transition(Mode::approach()),
            _ => Super,
        }
    }

    #[action]
    fn enter_strafe(&mut self) {
        self.dist += 4.0;
    }

    #[state(superstate = "combat", entry_action = "enter_strafe")]
    fn strafe(&self, event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick if self.dist < 18.0 && self.ammo > 0.0 => Transition(Mode::aim()),
            Signal::Tick => Transition(Mode::approach()),
            _ => Super,
        }
    }

    #[action]
    fn enter_cover(&mut self) {
        self.hp += 5.0;
    }

    #[state(superstate = "combat", entry_action = "enter_cover")]
    fn cover(event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick => Transition(Mode::reload()),
            _ => Super,
        }
    }

    #[action]
    fn enter_melee(&mut self) {
        self.dist = 12.0;
    }

    #[state(superstate = "combat", entry_action = "enter_melee")]
    fn melee(event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick => Transition(Mode::strafe()),
            _ => Super,
        }
    }

    #[action]
    fn enter_stunned(&mut self) {
        self.hp -= 20.0;
    }

    #[state(superstate = "combat", entry_action = "enter_stunned")]
    fn stunned(&self, event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick if self.ammo <= 0.0 => Transition(Mode::cover()),
            Signal::Tick => Transition(Mode::approach()),
            _ => Super,
        }
    }

    #[action]
    fn enter_flee(&mut self) {
        (self.dist, self.hp) = (self.dist + 15.0, self.hp + 10.0);
    }

    #[state(entry_action = "enter_flee")]
    fn flee(&self, event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick if self.dist >= 30.0 => Transition(Mode::idle()),
            Signal::Tick => Transition(Mode::flee()),
            _ => Super,
        }
    }

    #[action]
    fn enter_dead(&mut self) {
        (self.hp, self.ammo) = (100.0, 4.0);
    }

    #[state(entry_action = "enter_dead")]
    fn dead(event: &Signal) -> Outcome<Mode> {
        match event {
            Signal::Tick => Transition(Mode::idle()),
            _ => Super,
        }
    }
}
