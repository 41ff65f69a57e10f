use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::action::{Action, Legs, to_angle, to_radians};
use super::figures::{Absorption, Rules, ticks};
use super::motion::Motion;
use crate::level::{HALF_BODY, Spot, WAIST, Weapon, heading};

pub const EYE: Vec3 = Vec3::new(0.0, 0.0, 50.0);

/// All that the rules know of one player, and all that the player knows of themselves. Moments are ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub motion: Motion,
    /// What the controls' yaw counts from. The rules turn a player by changing it.
    pub bearing: u16,
    pub controls: Action,
    /// Where the controls point.
    pub aim: Vec3,
    pub health: f32,
    pub armour: Armour,
    /// For each weapon that is held.
    pub ammo: [Option<f32>; 9],
    pub weapon: Weapon,
    /// When the weapon is in hand after a change.
    pub drawn_at: u32,
    pub loaded_at: u32,
    pub fired_at: u32,
    /// Shots since the last pause.
    pub burst: u32,
    /// Seconds for which the trigger has been held.
    pub charge: f32,
    pub guarding: bool,
    pub spawned_at: u32,
    pub died_at: Option<u32>,
    pub protected_until: u32,
    pub doubled_until: u32,
    pub may_jump_again: bool,
    /// `None` in mid-dodge.
    pub may_dodge_at: Option<u32>,
    pub last_blow: Option<Blow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    pub by: usize,
    /// `None` for a fall, or lava.
    pub weapon: Option<Weapon>,
    pub tick: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Armour {
    pub strong: f32,
    pub weak: f32,
}

impl Armour {
    pub fn total(self) -> f32 {
        self.strong + self.weak
    }

    /// Wears down, and returns the damage that gets through.
    pub fn absorb(&mut self, damage: f32, figures: &Absorption) -> f32 {
        let surplus = (self.total() - figures.total_above).clamp(0.0, damage);
        let of_weak = surplus.min(self.weak);
        (self.weak, self.strong) = (self.weak - of_weak, self.strong - (surplus - of_weak));
        let (mut unmet, mut through) = (damage - surplus, 0.0);
        for (points, share) in [(&mut self.strong, figures.super_shield), (&mut self.weak, figures.shield)] {
            let met = unmet.min(*points / share);
            *points = (*points - met * share).max(0.0);
            (unmet, through) = (unmet - met, through + met * (1.0 - share));
        }
        through + unmet
    }
}

impl Player {
    pub fn spawn(spot: Spot, controls: Action, tick: u32, rules: &Rules) -> Player {
        let issued = |weapon| matches!(weapon, Weapon::ShieldGun | Weapon::AssaultRifle);
        let mut player = Player {
            motion: Motion { position: spot.position, ..Motion::default() },
            bearing: 0,
            controls,
            aim: Vec3::X,
            health: rules.player.health,
            armour: Armour::default(),
            ammo: Weapon::ALL.map(|weapon| issued(weapon).then_some(rules.weapons[weapon].ammo.start)),
            weapon: Weapon::AssaultRifle,
            drawn_at: tick,
            loaded_at: tick,
            fired_at: 0,
            burst: 0,
            charge: 0.0,
            guarding: false,
            spawned_at: tick,
            died_at: None,
            protected_until: tick + ticks(rules.player.protection),
            doubled_until: 0,
            may_jump_again: false,
            may_dodge_at: Some(tick),
            last_blow: None,
        };
        player.face(spot.degrees);
        player
    }

    pub fn face(&mut self, degrees: f32) {
        self.bearing = to_angle(degrees.to_radians()).wrapping_sub(self.controls.yaw);
        self.take(self.controls);
    }

    pub fn take(&mut self, controls: Action) {
        self.controls = controls;
        self.aim = heading(self.yaw(), self.pitch());
    }

    pub fn yaw(&self) -> f32 {
        to_radians(self.bearing.wrapping_add(self.controls.yaw))
    }

    pub fn pitch(&self) -> f32 {
        to_radians(self.controls.pitch)
    }

    /// The way that the controls ask to go, at most 1 long.
    pub fn wish(&self) -> Vec2 {
        let stick = Vec2::new(self.controls.forward.into(), self.controls.left.into()) / 127.0;
        Vec2::from_angle(self.yaw()).rotate(stick.clamp_length_max(1.0))
    }

    /// The same in deep liquid, where forward is wherever they look, and a jump is up.
    pub fn swimming_wish(&self) -> Vec3 {
        let rise = self.aim.z * f32::from(self.controls.forward) / 127.0;
        self.wish().extend(if self.controls.legs == Legs::Jump { 1.0 } else { rise }).clamp_length_max(1.0)
    }

    pub fn is_alive(&self) -> bool {
        self.died_at.is_none()
    }

    pub fn position(&self) -> Vec3 {
        self.motion.position
    }

    pub fn eye(&self) -> Vec3 {
        self.position() + EYE
    }

    pub fn ammo_of(&self, weapon: Weapon) -> f32 {
        self.ammo[weapon as usize].unwrap_or(0.0)
    }

    pub fn holds(&self, weapon: Weapon) -> bool {
        self.ammo[weapon as usize].is_some()
    }

    /// The weapons that are held and could fire.
    pub fn usable(&self, rules: &Rules) -> impl Iterator<Item = Weapon> {
        let can_fire = |&weapon: &Weapon| {
            self.holds(weapon) && self.ammo_of(weapon) >= rules.weapons[weapon].primary.cost
        };
        Weapon::ALL.into_iter().filter(can_fire)
    }

    /// The point of the player's box that is nearest to another.
    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        let middle = self.position() + WAIST;
        point.clamp(middle - HALF_BODY, middle + HALF_BODY)
    }

    /// The share of a way that is travelled before it enters the player's box.
    pub fn is_crossed(&self, from: Vec3, way: Vec3) -> Option<f32> {
        crosses(self.position() + WAIST, HALF_BODY, from, way)
    }
}

pub fn crosses(middle: Vec3, half: Vec3, from: Vec3, way: Vec3) -> Option<f32> {
    let way = Vec3::select(way.abs().cmplt(Vec3::splat(1e-6)), Vec3::splat(1e-6), way);
    let (a, b) = ((middle - half - from) / way, (middle + half - from) / way);
    let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
    (enter <= leave).then_some(enter)
}
