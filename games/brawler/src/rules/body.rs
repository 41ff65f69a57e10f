//! A character's body: what anyone in the gym can see of it.

use cunning_core::Ticks;
use cunning_core::games::AgentId;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::figures::{Move, Role, RowId, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Facing {
    Left,
    Right,
}

impl Facing {
    pub fn sign(self) -> f32 {
        match self {
            Facing::Left => -1.0,
            Facing::Right => 1.0,
        }
    }

    /// The way that an offset along x points, if it points at all.
    pub fn along(offset: f32) -> Option<Facing> {
        (offset != 0.0).then_some(if offset < 0.0 { Facing::Left } else { Facing::Right })
    }
}

/// What a body is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
pub enum Pose {
    Stand,
    Walk,
    Jump,
    Strike,
    /// Filling the power bar.
    Power,
    Drink,
    Block,
    Stunned,
    /// Flying through the air after a strong hit.
    Thrown,
    Down,
    GetUp,
    OutCold,
    /// Lying after the last knock-back, until removed.
    Demolished,
    Taunt,
    Astonished,
    Call,
    /// Bending to take the partner.
    Lift,
    Sit,
    /// Seated, lobbing a bottle.
    Toss,
    Cry,
    Carried,
    Struggle,
    /// Out through the entrance for good.
    Gone,
}

impl Pose {
    /// Free to walk or start anything.
    pub fn is_free(self) -> bool {
        matches!(self, Pose::Stand | Pose::Walk)
    }

    /// Knocked off its feet, and not yet back on them.
    pub fn is_floored(self) -> bool {
        matches!(self, Pose::Thrown | Pose::Down | Pose::GetUp | Pose::OutCold | Pose::Demolished)
    }

    pub fn is_seated(self) -> bool {
        matches!(self, Pose::Sit | Pose::Toss | Pose::Cry)
    }

    pub fn is_held(self) -> bool {
        matches!(self, Pose::Carried | Pose::Struggle)
    }
}

/// A move in progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    pub row: RowId,
    /// Those it has met. It meets each only once, however long it stays active.
    pub met: Vec<AgentId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub id: AgentId,
    pub role: Role,
    /// Of the feet, in metres: x runs right, y up, and z toward the camera.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    pub facing: Facing,
    pub pose: Pose,
    pub pose_ticks: Ticks,
    /// `None` for a pose that does not end by itself.
    pub pose_length: Option<Ticks>,
    pub blow: Option<Blow>,
    pub health: u32,
    /// Hit-stop still to serve, during which time stands still for this body.
    pub frozen: Ticks,
    /// How much longer it cannot be hit.
    pub shielded: Ticks,
    pub gaze: Option<AgentId>,
}

impl Body {
    pub fn new(id: AgentId, role: Role, position: Vec3, rules: &Rules) -> Body {
        Body {
            id,
            role,
            position,
            velocity: Vec3::ZERO,
            facing: Facing::Right,
            pose: Pose::Stand,
            pose_ticks: Ticks::ZERO,
            pose_length: None,
            blow: None,
            health: rules.full_health(role),
            frozen: Ticks::ZERO,
            shielded: Ticks::ZERO,
            gaze: None,
        }
    }

    /// Takes a pose until something changes it. Taking the same one again does not restart it.
    pub fn hold(&mut self, pose: Pose) {
        if self.pose != pose {
            (self.pose, self.pose_ticks, self.pose_length, self.blow) = (pose, Ticks::ZERO, None, None);
        }
    }

    /// Stops walking, and takes a pose that ends by itself.
    pub fn perform(&mut self, pose: Pose, length: Ticks) {
        (self.pose, self.pose_ticks, self.pose_length, self.blow) = (pose, Ticks::ZERO, Some(length), None);
        if !self.is_airborne() {
            self.velocity = Vec3::ZERO;
        }
    }

    /// Starts a move. The rules file was checked, so a name from it is always found.
    pub fn strike(&mut self, name: &str, rules: &Rules) {
        let Some(row) = rules.moves.find(name) else { return };
        let blow = &rules.moves[row];
        self.perform(Pose::Strike, blow.startup + blow.active + blow.recovery);
        self.blow = Some(Blow { row, met: Vec::new() });
    }

    /// Sets the speed over the floor. `direction` is x and z, and no longer than 1 counts.
    pub fn steer(&mut self, direction: Vec2, speed: f32, rules: &Rules) {
        let velocity = direction.clamp_length_max(1.0) * speed;
        (self.velocity.x, self.velocity.z) = (velocity.x, velocity.y * rules.bodies.depth_speed);
    }

    pub fn walk(&mut self, direction: Vec2, speed: f32, rules: &Rules) {
        self.steer(direction, speed, rules);
        self.hold(if direction == Vec2::ZERO { Pose::Stand } else { Pose::Walk });
    }

    pub fn turn(&mut self, facing: Option<Facing>) {
        self.facing = facing.unwrap_or(self.facing);
    }

    pub fn is_airborne(&self) -> bool {
        self.position.y > 0.0 || self.velocity.y > 0.0
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen > Ticks::ZERO
    }

    /// A gesture roots an enemy to the spot, but any deed cuts it short.
    pub fn takes_deeds(&self) -> bool {
        let gesturing = matches!(self.pose, Pose::Taunt | Pose::Astonished | Pose::Block);
        (self.pose.is_free() || gesturing) && !self.is_frozen()
    }

    pub fn current_move<'r>(&self, rules: &'r Rules) -> Option<&'r Move> {
        self.blow.as_ref().map(|blow| &rules.moves[blow.row])
    }

    /// The move in progress, during its active ticks.
    pub fn active_move<'r>(&self, rules: &'r Rules) -> Option<&'r Move> {
        self.current_move(rules)
            .filter(|blow| (blow.startup..blow.startup + blow.active).contains(&self.pose_ticks))
    }

    /// Whether a move from here would reach the other body, whatever that is doing.
    pub fn reaches(&self, blow: &Move, other: &Body) -> bool {
        /// A blow also catches someone who stands almost on top of the striker.
        const BEHIND: f32 = 0.25;
        let offset = other.position - self.position;
        let within = if blow.all_round {
            offset.with_y(0.0).length() <= blow.reach
        } else {
            (-BEHIND..=blow.reach).contains(&(offset.x * self.facing.sign())) && offset.z.abs() <= blow.depth
        };
        within && blow.reach > 0.0 && offset.y.abs() <= blow.height
    }

    /// Over the floor, ignoring height.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        (point - self.position).with_y(0.0).length()
    }
}
