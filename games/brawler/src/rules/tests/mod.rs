//! One test for each rule of the game, played through the seats' actions.

mod fighting;
mod files;
mod gang;
mod hero;
mod partner;

use cunning_core::games::{AgentId, Game, Journal, Playable, Setup};
use cunning_core::{Seed, Source};
use glam::Vec3;

use super::*;

pub const NOTHING: Pad = Pad { x: 0, z: 0, jump: false, attack: false };
pub const ATTACK: Pad = Pad { attack: true, ..NOTHING };
pub const JUMP: Pad = Pad { jump: true, ..NOTHING };
pub const RIGHT: Pad = Pad { x: 1, ..NOTHING };
pub const LEFT: Pad = Pad { x: -1, ..NOTHING };

pub fn shipped_setup(seed: u64, set: &[&str]) -> Setup {
    let mut setup = Setup::new(Seed(seed));
    for (name, text) in Brawler::INFO.files {
        setup.files.insert(name, Source::new(name, text));
    }
    setup.set = set.iter().map(|change| change.to_string()).collect();
    setup
}

/// A game whose seats the test plays by hand.
pub struct Gym {
    pub game: Brawler,
    pub heard: Vec<Cue>,
    pub orders: Vec<(AgentId, Order)>,
    pub partner_order: Order,
}

impl Gym {
    /// Enemies arrive as the rules say.
    pub fn open(seed: u64, set: &[&str]) -> Gym {
        let game = Brawler::start(&mut shipped_setup(seed, set)).unwrap();
        Gym { game, heard: Vec::new(), orders: Vec::new(), partner_order: Order::default() }
    }

    /// Nobody arrives but those that the test places.
    pub fn closed(seed: u64, set: &[&str]) -> Gym {
        let mut gym = Gym::open(seed, &[&["gang.arrival_gap=1000000"], set].concat());
        gym.play(NOTHING, 1);
        gym.game.enemies.clear();
        gym
    }

    pub fn new() -> Gym {
        Gym::closed(1, &[])
    }

    pub fn place(&mut self, class: &str, x: f32, z: f32) -> AgentId {
        self.game.admit(class, &self.game.rules.clone());
        let enemy = self.game.enemies.last_mut().unwrap();
        enemy.position = Vec3::new(x, 0.0, z);
        enemy.turn(Facing::along(self.game.hero.body.position.x - x));
        enemy.id
    }

    /// Deeds are given for the first tick only; walks last.
    pub fn play(&mut self, pad: Pad, ticks: u32) {
        for _ in 0..ticks {
            self.orders.retain(|order| self.game.enemies.iter().any(|enemy| enemy.id == order.0));
            let actions =
                [Action::Hero(pad), Action::Gang(self.orders.clone()), Action::Partner(self.partner_order)];
            for (seat, action) in actions.iter().enumerate() {
                self.game.check(Seat(seat), action).unwrap();
            }
            self.game.step(&actions.map(Some), &mut Journal::default());
            self.heard.extend_from_slice(self.game.cues.latest());
            self.orders.iter_mut().for_each(|order| order.1.deed = None);
            self.partner_order.deed = None;
        }
    }

    /// Returns the ticks that it took.
    #[track_caller]
    pub fn play_until(&mut self, pad: Pad, done: impl Fn(&Gym) -> bool) -> u32 {
        for ticks in 0..3000 {
            if done(self) {
                return ticks;
            }
            self.play(pad, 1);
        }
        panic!("it never happened");
    }

    /// Presses attack once, and waits until the hero is free again.
    pub fn attack(&mut self) {
        self.play(ATTACK, 1);
        self.play_until(NOTHING, |gym| gym.hero().pose.is_free());
    }

    /// Presses attack every `period` ticks, until `ticks` have passed or he has woken.
    pub fn mash(&mut self, period: u32, ticks: u32) {
        for tick in 0..ticks {
            if self.hero().health == 0 {
                self.play(if tick % period == 0 { ATTACK } else { NOTHING }, 1);
            }
        }
    }

    pub fn order(&mut self, id: AgentId, order: Order) {
        self.orders.retain(|order| order.0 != id);
        self.orders.push((id, order));
        self.orders.sort_by_key(|order| order.0);
    }

    pub fn deed(&mut self, id: AgentId, deed: Deed) {
        self.order(id, Order { deed: Some(deed), ..Order::default() });
    }

    pub fn strike(&mut self, id: AgentId, name: &str) {
        let moves = &self.game.rules.class(self.body(id).role).unwrap().moves;
        self.deed(id, Deed::Strike(moves.iter().position(|known| known == name).unwrap() as u8));
    }

    pub fn partner_does(&mut self, deed: Deed) {
        self.partner_order = Order { deed: Some(deed), ..Order::default() };
        self.play(NOTHING, 1);
    }

    pub fn seat_partner(&mut self) {
        self.game.partner.position = self.game.rules.stage.bench();
        self.partner_does(Deed::Sit);
    }

    pub fn knock_out(&mut self) {
        self.play_until(NOTHING, |gym| gym.hero().pose.is_free() && gym.hero().shielded == Ticks::ZERO);
        self.game.hero.body.position = Vec3::ZERO;
        self.game.hero.body.health = 1;
        let enemy = self.place("standard", 1.0, 0.0);
        self.strike(enemy, "punch");
        self.play_until(NOTHING, |gym| gym.hero().pose == Pose::OutCold);
        self.game.enemies.retain(|other| other.id != enemy);
    }

    pub fn hero_mut(&mut self) -> &mut Body {
        &mut self.game.hero.body
    }

    pub fn enemy_mut(&mut self, id: AgentId) -> &mut Body {
        self.game.enemies.iter_mut().find(|enemy| enemy.id == id).unwrap()
    }

    pub fn hero(&self) -> &Body {
        &self.game.hero.body
    }

    pub fn body(&self, id: AgentId) -> &Body {
        self.game.public_view().body(id).unwrap()
    }

    pub fn count(&self, kind: CueKind) -> usize {
        self.heard.iter().filter(|cue| cue.kind == kind).count()
    }

    pub fn hero_move(&self) -> Option<&str> {
        self.hero().blow.as_ref().map(|blow| self.game.rules.moves.name(blow.row))
    }
}
