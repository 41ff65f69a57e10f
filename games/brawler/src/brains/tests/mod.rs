//! One test for each rule of behaviour, played by the shipped charts against a hero that the test controls.

mod classes;
mod editing;
mod enemies;
mod partner;
mod teamwork;

use cunning_core::Seed;
use cunning_core::games::{AgentId, Brain, Files, Game, Journal};

use super::troupe::Troupe;
use crate::rules::tests::*;
use crate::rules::*;

struct Show {
    gym: Gym,
    gang: Troupe,
    partner: Troupe,
    files: Files,
}

impl Show {
    /// Nobody arrives but those that the test places, and the hero cannot be knocked out by accident.
    fn new(seed: u64) -> Show {
        Show::of(Gym::closed(seed, &["hero.health=10000"]), seed)
    }

    fn of(gym: Gym, seed: u64) -> Show {
        let mut files = shipped_setup(seed, &[]).files;
        let [gang, partner] = [GANG_SEAT, PARTNER_SEAT].map(|seat| {
            Troupe::new(&gym.game.view(seat), Default::default(), 0.5, Seed(seed), &mut files).unwrap()
        });
        Show { gym, gang, partner, files }
    }

    fn play(&mut self, pad: Pad, ticks: u32) {
        for _ in 0..ticks {
            let journal = &mut Journal::default();
            let gang = self.gang.act(&self.gym.game.view(GANG_SEAT), journal);
            let (Action::Gang(orders), Action::Partner(order)) =
                (gang, self.partner.act(&self.gym.game.view(PARTNER_SEAT), journal))
            else {
                panic!("a brain acted for another seat");
            };
            (self.gym.orders, self.gym.partner_order) = (orders, order);
            self.gym.play(pad, 1);
        }
    }

    fn view(&self) -> View<'_> {
        self.gym.game.view(PARTNER_SEAT)
    }

    fn is_in(&self, id: AgentId, state: &str) -> bool {
        let mind = serde_json::json!(if id == PARTNER { &self.partner } else { &self.gang }.mind(id));
        let states = mind["state"]["states"].as_array().into_iter().flatten();
        states.filter(|found| found["active"] == true).any(|found| found["id"] == state)
    }

    /// Whether the agent gets there within so many ticks.
    fn reaches(&mut self, id: AgentId, state: &str, ticks: u32) -> bool {
        (0..ticks).any(|_| {
            self.play(NOTHING, 1);
            self.is_in(id, state)
        })
    }

    /// Whether it happens within so many ticks, while the hero taps attack every so often.
    fn sees(&mut self, kind: CueKind, ticks: u32, tap_every: Option<u32>) -> bool {
        let before = self.gym.count(kind);
        (1..=ticks).any(|tick| {
            self.play(if tap_every.is_some_and(|period| tick % period == 0) { ATTACK } else { NOTHING }, 1);
            self.gym.count(kind) > before
        })
    }

    /// An enemy that has walked in, and is then put at a spot.
    fn enemy_at(&mut self, class: &str, x: f32, z: f32) -> AgentId {
        let id = self.gym.place(class, 5.5, -1.7);
        assert!(self.reaches(id, "Move", 200));
        let enemy = self.gym.enemy_mut(id);
        (enemy.position.x, enemy.position.z) = (x, z);
        id
    }

    /// The hero is out cold in the middle, and his partner cries on the bench.
    fn with_hero_out(seed: u64) -> Show {
        let mut show = Show::new(seed);
        assert!(show.reaches(PARTNER, "Watch", 300));
        show.gym.knock_out();
        assert!(show.reaches(PARTNER, "Cry", 2));
        show
    }

    /// The moves that an enemy starts in a while, each with its tick.
    fn moves_of(&mut self, id: AgentId, ticks: u32) -> Vec<(u32, String)> {
        let mut moves = Vec::new();
        for tick in 0..ticks {
            self.play(NOTHING, 1);
            let body = self.gym.body(id);
            let begun = body.blow.as_ref().filter(|_| body.pose_ticks.0 == 0);
            moves.extend(begun.map(|blow| (tick, self.view().rules.moves.name(blow.row).to_owned())));
        }
        moves
    }
}
