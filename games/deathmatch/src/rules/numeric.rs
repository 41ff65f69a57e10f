//! A view and its actions as numbers, for learners.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::action::{Action, Legs, STRAIGHT_UP, Trigger, to_angle};
use super::view::View;
use crate::level::{WAIST, Weapon};

const ENEMIES: usize = 3;
const FEELERS: usize = 12;
const FAR: f32 = 1000.0;
/// Degrees in a tick.
const TURNS: [f32; 9] = [0.0, 0.3, -0.3, 1.0, -1.0, 3.0, -3.0, 7.0, -7.0];
const TILTS: usize = 7;

/// The player, the nearest enemies in sight, and the distance to the walls all round. Directions are as the player faces.
pub fn observe(view: &View<'_>) -> Vec<f32> {
    let View { me, rules, level, .. } = *view;
    let own =
        |vector: Vec3| Vec2::from_angle(-me.yaw()).rotate(vector.truncate()).extend(vector.z).to_array();
    let mut numbers = vec![
        me.health / rules.player.health,
        me.armour.total() / 100.0,
        me.pitch(),
        view.scores[view.seat].frags as f32 / rules.frag_limit as f32,
        f32::from(me.motion.grounded),
        f32::from(view.tick >= me.loaded_at.max(me.drawn_at)),
    ];
    numbers.extend(((me.position() - level.low) / (level.high - level.low).max(Vec3::ONE)).to_array());
    numbers.extend(me.aim.to_array());
    numbers.extend(own(me.motion.velocity / rules.movement.run));
    numbers.extend(own(view.senses.pain.unwrap_or_default()));
    for weapon in Weapon::ALL {
        numbers
            .extend([f32::from(me.weapon == weapon), me.ammo_of(weapon) / rules.weapons[weapon].ammo.most]);
    }

    let mut enemies = view.senses.enemies.clone();
    enemies.sort_by(|a, b| a.position.distance(me.position()).total_cmp(&b.position.distance(me.position())));
    for enemy in (0..ENEMIES).map(|rank| enemies.get(rank)) {
        numbers.push(f32::from(enemy.is_some()));
        numbers.extend(own(enemy.map_or(Vec3::ZERO, |enemy| (enemy.position - me.position()) / FAR)));
        numbers.extend(own(enemy.map_or(Vec3::ZERO, |enemy| enemy.velocity / rules.movement.run)));
    }
    let waist = me.position() + WAIST;
    numbers.extend((0..FEELERS).map(|feeler| {
        let way = Vec2::from_angle(me.yaw() + TAU * feeler as f32 / FEELERS as f32).extend(0.0) * FAR;
        view.terrain().sweep(waist, waist + way, Vec3::ZERO).map_or(1.0, |hit| hit.fraction)
    }));
    numbers
}

/// Forward, left, turn, tilt, trigger, legs, and weapon (the first keeps the one in hand).
pub fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
    let weapons = [true].into_iter().chain(Weapon::ALL.map(|weapon| view.me.holds(weapon))).collect();
    [3, 3, TURNS.len(), TILTS, 3, 3].into_iter().map(|count| vec![true; count]).chain([weapons]).collect()
}

pub fn action(view: &View<'_>, chosen: &[usize]) -> Action {
    let now = view.me.controls;
    let turn = |choice: usize| to_angle(TURNS[choice].to_radians());
    Action {
        forward: [0, 127, -127][chosen[0]],
        left: [0, 127, -127][chosen[1]],
        yaw: now.yaw.wrapping_add(turn(chosen[2])),
        pitch: (now.pitch + turn(chosen[3]).cast_signed()).clamp(-STRAIGHT_UP, STRAIGHT_UP),
        trigger: [Trigger::Released, Trigger::Primary, Trigger::Secondary][chosen[4]],
        legs: [Legs::Run, Legs::Jump, Legs::Dodge][chosen[5]],
        weapon: chosen[6].checked_sub(1).map(|weapon| Weapon::ALL[weapon]),
        throw: false,
    }
}
