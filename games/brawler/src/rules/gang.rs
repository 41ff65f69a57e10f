//! What orders do to an enemy's body.

use super::Brawler;
use super::action::{Deed, Order};
use super::body::Pose;
use super::cue::CueKind;
use super::figures::Rules;

impl Brawler {
    pub(super) fn command_enemy(&mut self, index: usize, order: Order, rules: &Rules) {
        let can_lift = order.deed == Some(Deed::Lift) && self.public_view().can_lift(&self.enemies[index]);
        let enemy = &mut self.enemies[index];
        let Some(class) = rules.class(enemy.role) else { return };
        enemy.gaze = order.gaze;

        if !enemy.takes_deeds() || !enemy.pose.is_free() && order.deed.is_none() {
            return;
        }
        enemy.turn(order.facing());
        if self.carrier == Some(enemy.id) {
            return enemy.walk(order.direction(), rules.gang.carry_speed, rules);
        }
        let mut gesture = |pose, length, cue| {
            enemy.perform(pose, length);
            self.cues.add(cue, enemy);
        };
        match order.deed {
            Some(Deed::Taunt) => gesture(Pose::Taunt, rules.gang.taunt, CueKind::Taunt),
            Some(Deed::Astonished) => gesture(Pose::Astonished, rules.gang.astonished, CueKind::Astonished),
            Some(Deed::Call) => gesture(Pose::Call, rules.gang.call, CueKind::Call),
            Some(Deed::Strike(index)) => enemy.strike(&class.moves[usize::from(index)], rules),
            Some(Deed::Block) => enemy.perform(Pose::Block, rules.gang.block),
            Some(Deed::Lift) if can_lift => enemy.perform(Pose::Lift, rules.gang.lift),
            _ => enemy.walk(order.direction(), class.speed, rules),
        }
    }

    /// Lets a tick pass for every enemy. A lift or a call takes effect only if it was not interrupted.
    pub(super) fn age_enemies(&mut self, rules: &Rules) {
        let mut index = 0;
        while index < self.enemies.len() {
            match self.enemies[index].age(rules) {
                Some(Pose::Demolished | Pose::Gone) => {
                    self.enemies.remove(index);
                    continue;
                }
                Some(Pose::Lift) => self.lift_partner(index),
                Some(Pose::Call) => {
                    let caller = rules.class(self.enemies[index].role);
                    self.arrivals.call(caller.map_or(&[], |class| &class.allies));
                }
                _ => {}
            }
            index += 1;
        }
    }
}
