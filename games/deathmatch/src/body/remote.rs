//! The body of a program that plays over a socket. It has a bot's eyes and hands, and legs that only run straight.

use cunning_core::Seed;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::aim::angles_of;
use super::legs::steer_in_the_air;
use super::mouse::Wish;
use super::recollection::Foe;
use super::{Body, Instruction, Look, Preference, steering};
use crate::level::{WAIST, Weapon};
use crate::rules::{Action, Legs, Sighting, TICK, Trigger, View, ticks};

/// Across, and up or down: it turns for the second point of a run this near the first, and stops this near the last.
const PASSING: (f32, f32) = (20.0, 40.0);
const STOPPING: (f32, f32) = (3.0, 12.0);
/// A point this near the pad or teleporter that took it has been reached.
const AT_THE_GATE: f32 = 96.0;
/// Nothing but a teleporter moves a player so far in one tick.
const TELEPORTED: f32 = 64.0;
/// It does not turn to look at a point that is nearly underfoot.
const UNDERFOOT: f32 = 24.0;
/// A jump or a dodge waits so many seconds for the ground.
const LEAP_WAITS: f32 = 0.2;

pub struct RemoteBody {
    body: Body,
    doing: Doing,
}

/// What ends with a life.
#[derive(Default)]
struct Doing {
    run: Run,
    /// With `None` it faces the way that it runs.
    look: Option<Look>,
    /// Whether the look was asked for by itself, and so is made as carefully as an aim.
    is_turning: bool,
    /// An [`Instruction::Shoot`].
    shot: Option<(Option<usize>, Option<Vec3>, bool)>,
    /// With the tick at which it was asked for, or at which the first of two jumps was made.
    leap: Option<(Leap, u32)>,
    weapon: Option<Weapon>,
    was_at: Option<Vec3>,
    /// The way that it last ran toward a point, before it was right on top of it.
    approach: Vec2,
    /// The pad whose flight it is on.
    thrown_from: Option<Vec3>,
    /// The first point that it was sent to in that flight. To make for a later one would miss the ledge.
    landing: Option<Vec3>,
}

#[derive(Clone, Copy, Default)]
enum Run {
    #[default]
    Still,
    Ahead,
    To(Vec3, Option<Vec3>),
}

#[derive(Clone, Copy)]
enum Leap {
    Jump(Option<f32>),
    SecondJump(f32),
    Dodge(Vec2),
    Suicide,
}

impl RemoteBody {
    pub fn new(skill: f32, seed: Seed, view: &View<'_>) -> RemoteBody {
        let mut body = Body::new(skill, seed);
        body.fit(view, true);
        RemoteBody { body, doing: Doing::default() }
    }

    pub fn take_in(&mut self, view: &View<'_>) {
        self.body.recollection.take_in(view, &self.body.profile, &self.body.limits);
        if !view.me.is_alive() {
            self.doing = Doing::default();
        }
    }

    /// The enemies in its field of view that it has had time to react to.
    pub fn enemies_in_sight(&self, tick: u32) -> impl Iterator<Item = Sighting> {
        self.body.recollection.visible(tick).map(|foe| foe.last)
    }

    /// Where it last saw an enemy, if it still remembers.
    pub fn last_saw(&self, seat: usize) -> Option<Vec3> {
        self.body.recollection.known().find(|foe| foe.last.seat == seat).map(|foe| foe.last.position)
    }

    /// The cosine of half its field of view.
    pub fn view_cosine(&self) -> f32 {
        self.body.limits.view_cosine
    }

    /// The ticks that a bot of its skill takes to notice a projectile.
    pub fn notices_after(&self) -> u32 {
        self.body.limits.reaction * 2 / 3
    }

    /// Whether it has been told to fire, and if so whether with the second fire.
    pub fn firing(&self) -> Option<bool> {
        self.doing.shot.map(|shot| shot.2)
    }

    pub fn obey(&mut self, instruction: Instruction, view: &View<'_>) {
        let (doing, View { me, tick, .. }) = (&mut self.doing, *view);
        match instruction {
            _ if !me.is_alive() => {}
            Instruction::Move { first, second, look } => {
                (doing.run, doing.look, doing.is_turning) = (Run::To(first, second), look, false)
            }
            Instruction::RunAhead => doing.run = Run::Ahead,
            Instruction::Stop => doing.run = Run::Still,
            Instruction::Turn(look) => (doing.look, doing.is_turning) = (Some(look), true),
            Instruction::Rotate(by) => {
                self.obey(Instruction::Turn(Look::Angles(Vec2::new(me.yaw(), me.pitch()) + by)), view)
            }
            Instruction::Jump(second) => doing.leap = Some((Leap::Jump(second), tick)),
            Instruction::Dodge(way) => {
                doing.leap = Some((Leap::Dodge(Vec2::from_angle(me.yaw()).rotate(way)), tick))
            }
            Instruction::Shoot { player, point, is_second } => doing.shot = Some((player, point, is_second)),
            Instruction::StopShooting => doing.shot = None,
            Instruction::ChangeWeapon(weapon) => {
                doing.weapon = weapon.or_else(|| Some(self.body.choose_weapon(Preference::Suited, view)))
            }
            Instruction::Suicide => doing.leap = Some((Leap::Suicide, tick)),
        }
    }

    pub fn act(&mut self, view: &View<'_>) -> Action {
        let Body { hands, limits, stream, .. } = &mut self.body;
        hands.pass_time(view, limits, stream);
        self.doing.pass_points(view);
        let wanted = self.wanted_angles(view);
        let (angles, trigger) = self.point(wanted, view);
        let (way, legs) = self.doing.stride(wanted.x, view);
        let stick = Vec2::from_angle(-angles.x).rotate(way.clamp_length_max(1.0));
        Action { trigger, legs, weapon: self.doing.weapon.take(), ..steering(angles, stick, view.me) }
    }

    fn wanted_angles(&self, view: &View<'_>) -> Vec2 {
        let (me, now) = (view.me, Vec2::new(view.me.yaw(), view.me.pitch()));
        let point = match (self.doing.look, self.doing.run) {
            (Some(Look::Angles(angles)), _) => return angles.with_y(angles.y.clamp(-1.5, 1.5)),
            (Some(Look::Toward(point)), _) | (None, Run::To(point, _)) => Some(point),
            (Some(Look::Player(seat)), _) => self.last_saw(seat),
            (None, _) => None,
        };
        point
            .map(|point| point - me.position())
            .filter(|way| way.xy().length() > UNDERFOOT)
            .map_or(now, angles_of)
    }

    /// The yaw and pitch after this tick, and the trigger.
    fn point(&mut self, wanted: Vec2, view: &View<'_>) -> (Vec2, Trigger) {
        let View { me, tick, rules, .. } = *view;
        let (player, point, is_second) = self.doing.shot.unwrap_or_default();
        // Unreal has second fires that this game lacks.
        let is_second = is_second && rules.weapons[me.weapon].secondary.is_some();
        let seen = self.body.recollection.visible(tick).find(|foe| Some(foe.last.seat) == player);
        let mark = |point: Vec3| {
            let (position, velocity, aim, weapon) = (point - WAIST, Vec3::ZERO, Vec3::X, me.weapon);
            let still = Sighting {
                seat: view.seat,
                position,
                velocity,
                aim,
                weapon,
                grounded: false,
                protected: false,
            };
            Foe::in_sight(still, tick)
        };
        let is_shaken = self.body.is_shaken(tick);
        let Body { hands, limits, stream, .. } = &mut self.body;
        if let Some(foe) = seen.or(point.map(mark)) {
            return hands.shoot(&foe, is_shaken, is_second, view, limits, stream);
        }
        let now = Vec2::new(me.yaw(), me.pitch());
        let wish = Wish { gap: wanted - now, target_motion: self.doing.is_turning.then_some(Vec2::ZERO) };
        let trigger = match self.doing.shot {
            None => Trigger::Released,
            Some(_) if is_second => Trigger::Secondary,
            Some(_) => Trigger::Primary,
        };
        (now + hands.turn(wish, tick, limits, stream), trigger)
    }
}

impl Doing {
    /// Moves on from a point that it has reached, or whose gate has taken it.
    fn pass_points(&mut self, view: &View<'_>) {
        let motion = view.me.motion;
        let left =
            self.was_at.replace(motion.position).filter(|it| it.distance(motion.position) > TELEPORTED);
        let on_a_pad = view.level.gate_at(motion.position).map(|_| motion.position);
        self.thrown_from = self.thrown_from.or(on_a_pad).filter(|_| !motion.grounded);
        self.landing = self.landing.filter(|_| self.thrown_from.is_some());
        let Run::To(first, second) = self.run else { return };
        let (way, (across, up)) =
            (first - motion.position, if second.is_some() { PASSING } else { STOPPING });
        let is_there =
            way.xy().length() < across && way.z.abs() < up && (motion.grounded || second.is_some());
        if is_there || left.or(self.thrown_from).is_some_and(|gate| gate.distance(first) < AT_THE_GATE) {
            self.run = second.map_or(Run::Still, |second| Run::To(second, None));
        }
        if let (Run::To(point, _), Some(_), None) = (self.run, self.thrown_from, self.landing) {
            self.landing = Some(point);
        }
    }

    /// The way to go, and what the legs do.
    fn stride(&mut self, wanted_yaw: f32, view: &View<'_>) -> (Vec2, Legs) {
        let (motion, figures) = (view.me.motion, &view.rules.movement);
        let is_wet = view.level.liquid_at(motion.position).is_some();
        let (way, climbs_out) = match self.run {
            Run::Still => (Vec2::ZERO, false),
            Run::Ahead => (Vec2::from_angle(wanted_yaw), false),
            Run::To(..) if view.me.may_dodge_at.is_none() => (Vec2::ZERO, false),
            Run::To(point, _) if !motion.grounded && !is_wet => {
                (steer_in_the_air(self.landing.unwrap_or(point), view).way, false)
            }
            Run::To(point, next) => {
                let (toward, distance) = (point - motion.position).xy().normalize_and_length();
                if distance > STOPPING.0 {
                    self.approach = toward;
                } else if point.z < motion.position.z - STOPPING.1 {
                    // It is on the very lip of a ledge above the point.
                    return (self.approach * 0.25, Legs::Run);
                }
                let braking = (figures.acceleration * distance).sqrt().min(distance * 20.0) / figures.run;
                let rise = point.z - motion.position.z - if motion.grounded { figures.step } else { -8.0 };
                let is_in_the_way = !motion.grounded || motion.velocity.length() < figures.run / 4.0;
                let climbs_out = is_wet && rise > 0.0 && (is_in_the_way || distance < rise * 2.0);
                (toward * if next.is_some() || climbs_out { 1.0 } else { braking.min(1.0) }, climbs_out)
            }
        };
        match self.leap(view) {
            Some((legs, dodge)) => (dodge.unwrap_or(way), legs),
            None => (way, if climbs_out { Legs::Jump } else { Legs::Run }),
        }
    }

    /// A leap that is due at this tick, with the way of a dodge.
    fn leap(&mut self, view: &View<'_>) -> Option<(Legs, Option<Vec2>)> {
        let View { me, tick, rules, level, .. } = *view;
        let (leap, since) = self.leap?;
        let (rise, is_wet) =
            (me.motion.velocity.z / rules.movement.jump, level.liquid_at(me.position()).is_some());
        // The rules allow a second jump only near the top of the first.
        let is_due = |delay: f32| rise < -0.3 || rise < 0.4 && (tick - since) as f32 * TICK >= delay;
        let (done, next) = match leap {
            // The rules take a leap only from a fresh press.
            _ if me.controls.legs != Legs::Run && !is_wet => return None,
            Leap::Suicide => (Some((Legs::Suicide, None)), None),
            Leap::Jump(second) if me.motion.grounded || is_wet => {
                (Some((Legs::Jump, None)), second.map(|delay| (Leap::SecondJump(delay), tick)))
            }
            Leap::Dodge(way) if me.motion.grounded && me.may_dodge_at.is_some_and(|at| at <= tick) => {
                (Some((Legs::Dodge, Some(way))), None)
            }
            Leap::SecondJump(_) if me.motion.grounded => (None, None),
            Leap::SecondJump(delay) if is_due(delay) => (Some((Legs::Jump, None)), None),
            Leap::SecondJump(_) => return None,
            _ => (None, self.leap.filter(|_| tick < since + ticks(LEAP_WAITS))),
        };
        self.leap = next;
        done
    }
}
