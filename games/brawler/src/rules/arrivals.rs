//! Who comes through the entrance, and when.

use std::collections::VecDeque;

use cunning_core::Ticks;
use cunning_core::games::AgentId;
use serde::{Deserialize, Serialize};

use super::body::{Body, Facing};
use super::cue::CueKind;
use super::figures::{Mode, Role, Rules, Waves};
use super::{Brawler, PARTNER};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arrivals {
    /// From 1; 0 before the first wave, and in `classic`.
    pub wave: u32,
    /// The classes of those waiting outside.
    pub queue: VecDeque<String>,
    arrived: u32,
    wait: Ticks,
}

impl Arrivals {
    /// Allies answer a call only when nobody is waiting, so that calls cannot pile up.
    pub fn call(&mut self, allies: &[String]) {
        if self.queue.is_empty() {
            self.queue.extend(allies.iter().cloned());
        }
    }
}

impl Brawler {
    pub(super) fn admit_enemies(&mut self, rules: &Rules) {
        let arrivals = &mut self.arrivals;
        arrivals.wait = arrivals.wait - Ticks::ONE;
        if rules.mode == Mode::Waves && self.enemies.is_empty() && arrivals.queue.is_empty() {
            arrivals.wave += 1;
            arrivals.queue = rules.waves.lineup(arrivals.wave).into();
            arrivals.wait = rules.waves.rest;
            self.cues.add(CueKind::Wave, &self.hero.body).amount = arrivals.wave;
        }
        if arrivals.wait > Ticks::ZERO || self.enemies.len() >= rules.gang.most as usize {
            return;
        }
        let replacement = || (rules.mode == Mode::Classic).then(|| rules.classic.class.clone());
        if let Some(class) = arrivals.queue.pop_front().or_else(replacement) {
            arrivals.wait = rules.gang.arrival_gap;
            self.admit(&class, rules);
        }
    }

    pub(super) fn admit(&mut self, class: &str, rules: &Rules) {
        // A reload may have removed the class since he joined the queue.
        let Some(class) = rules.classes.find(class) else { return };
        self.arrivals.arrived += 1;
        let mut position = rules.stage.street();
        position.x += self.random.between(-0.5, 0.5) * rules.stage.entrance_width;
        let mut enemy =
            Body::new(AgentId(PARTNER.0 + self.arrivals.arrived), Role::Enemy(class), position, rules);
        enemy.turn(Facing::along(self.hero.body.position.x - position.x));
        self.cues.add(CueKind::Entered, &enemy);
        self.enemies.push(enemy);
    }
}

impl Waves {
    /// Once the line-ups are used up they come round again, each time with one more enemy.
    pub(super) fn lineup(&self, wave: u32) -> Vec<String> {
        if wave.is_multiple_of(self.boss_every) {
            return vec![self.boss.clone()];
        }
        let ordinary = (wave - 1 - wave / self.boss_every) as usize;
        let lineup = &self.lineups[ordinary % self.lineups.len()];
        lineup.iter().cycle().take(lineup.len() + ordinary / self.lineups.len()).cloned().collect()
    }
}
