//! The partner's body: the bench, her bottles, and being carried off.

use cunning_core::Ticks;
use glam::Vec3;

use super::Brawler;
use super::action::{Deed, Order};
use super::body::Pose;
use super::bottle::ThrownBottle;
use super::cue::CueKind;
use super::figures::Rules;

/// How near the bench she must be to sit down, in metres.
pub const SITTING_REACH: f32 = 0.3;
const SHOULDER: Vec3 = Vec3::new(0.0, 1.3, 0.0);
/// A carrier who got out stays an agent for this long, so that his chart can be seen to finish.
const FAREWELL: Ticks = Ticks(30);

impl Brawler {
    pub(super) fn command_partner(&mut self, order: Order, rules: &Rules) {
        let partner = &mut self.partner;
        partner.gaze = order.gaze;
        match (partner.pose, order.deed) {
            (Pose::Carried, Some(Deed::Struggle)) => partner.hold(Pose::Struggle),
            (Pose::Toss, _) if partner.pose_ticks == rules.partner.toss_release && self.bottle.is_none() => {
                let hand = partner.position + SHOULDER;
                self.bottle = Some(ThrownBottle::new(hand, self.hero.body.position, rules, &mut self.random));
                self.cues.add(CueKind::BottleThrown, partner);
            }
            (Pose::Sit | Pose::Cry, Some(Deed::Toss)) if self.bottle.is_none() => {
                partner.perform(Pose::Toss, rules.partner.toss);
            }
            (Pose::Sit | Pose::Toss, Some(Deed::Cry)) => {
                partner.hold(Pose::Cry);
                self.cues.add(CueKind::Cry, partner);
            }
            (Pose::Cry | Pose::Toss, Some(Deed::Sit)) => partner.hold(Pose::Sit),
            (Pose::Stand | Pose::Walk, Some(Deed::Sit))
                if partner.distance_to(rules.stage.bench()) <= SITTING_REACH =>
            {
                partner.velocity = Vec3::ZERO;
                partner.hold(Pose::Sit);
            }
            (Pose::Sit | Pose::Cry, _) if order.walk == [0, 0] => partner.turn(order.face),
            (Pose::Stand | Pose::Walk | Pose::Sit | Pose::Cry, _) => {
                partner.turn(order.facing());
                partner.walk(order.direction(), rules.partner.speed, rules);
            }
            _ => {}
        }
        if partner.pose.is_seated() {
            partner.position = rules.stage.bench();
        }
    }

    pub(super) fn lift_partner(&mut self, enemy: usize) {
        let enemy = &self.enemies[enemy];
        if self.public_view().can_lift(enemy) {
            self.carrier = Some(enemy.id);
            self.partner.hold(Pose::Carried);
            self.cues.add(CueKind::Lifted, &self.partner).by = Some(enemy.id);
        }
    }

    pub(super) fn drop_partner(&mut self) {
        self.partner.hold(Pose::Jump);
        self.cues.add(CueKind::Dropped, &self.partner).by = self.carrier.take();
    }

    pub(super) fn carry_partner(&mut self, rules: &Rules) {
        let Some(carrier) = self.enemies.iter_mut().find(|enemy| self.carrier == Some(enemy.id)) else {
            return;
        };
        (self.partner.position, self.partner.facing) = (carrier.position + SHOULDER, carrier.facing);
        if rules.stage.is_past_entrance(carrier.position) {
            carrier.perform(Pose::Gone, FAREWELL);
            self.partner.hold(Pose::Gone);
            self.cues.add(CueKind::CarriedOut, &self.partner).by = self.carrier.take();
        }
    }

    pub(super) fn fly_bottle(&mut self, rules: &Rules) {
        if let Some(bottle) = &mut self.bottle
            && bottle.fly(rules)
        {
            self.cues.add(CueKind::BottleLanded, &self.partner).position = bottle.seen.position.to_array();
        }
    }
}
