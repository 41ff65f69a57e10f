//! Turns what a chart asked for, such as a place to be, into this tick's controls.

use cunning_core::games::AgentId;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::rules::{Body, Deed, Facing, Order, Pad, Pose, Role, SITTING_REACH, Stage, View};

/// Near enough to count as there, and not to set off again, in metres.
const THERE: f32 = 0.22;
/// A walker stops this near. The gap up to [`THERE`] keeps a follower from stuttering.
const STOP_WITHIN: f32 = 0.08;
/// How far inside the entrance a route turns toward it.
const DOORSTEP: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Goal {
    #[default]
    Stay,
    Point(Vec3),
    Beside(AgentId, Vec3),
}

/// One character's standing wishes. They last until its chart changes them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Motor {
    goal: Goal,
    /// The share of full speed.
    pub pace: f32,
    pub face: Option<AgentId>,
    /// Waits until the body is ready for it.
    pub deed: Option<Deed>,
    pub press_attack: bool,
    pub press_jump: bool,
    pub hold_attack: bool,
    last_pad: Pad,
}

impl Motor {
    pub fn head_for(&mut self, goal: Goal) {
        (self.goal, self.pace) = (goal, 1.0);
    }

    pub fn is_busy(&self, body: &Body) -> bool {
        let at_rest = body.pose.is_free() || matches!(body.pose, Pose::Sit | Pose::Cry);
        !at_rest || self.deed.is_some() || self.press_attack || self.press_jump
    }

    pub fn has_arrived(&self, body: &Body, view: &View<'_>) -> bool {
        self.destination(body, view).is_none_or(|point| body.distance_to(point) <= THERE)
    }

    pub fn order(&mut self, body: &Body, view: &View<'_>) -> Order {
        let deed =
            self.deed.take_if(|deed| is_ready(body, *deed, view)).filter(|&deed| view.knows(body, deed));
        if deed == Some(Deed::Sit) {
            self.goal = Goal::Stay;
        }
        let walk = self.offset(body, view).normalize_or_zero() * self.pace * f32::from(Order::FULL_SPEED);
        Order { walk: [walk.x as i8, walk.y as i8], face: self.facing(body, view), gaze: self.face, deed }
    }

    pub fn pad(&mut self, body: &Body, view: &View<'_>) -> Pad {
        let axis = |offset: f32| if offset.abs() > STOP_WITHIN / 2.0 { offset.signum() as i8 } else { 0 };
        let offset = self.offset(body, view);
        // A button must come up before it can be pressed again.
        let attack = !self.last_pad.attack && std::mem::take(&mut self.press_attack);
        let jump = !self.last_pad.jump && std::mem::take(&mut self.press_jump);
        let mut pad = Pad { x: axis(offset.x), z: axis(offset.y), jump, attack: attack || self.hold_attack };
        // He has no control for turning but a step that way.
        if let Some(facing) =
            self.facing(body, view).filter(|&facing| attack || pad.x == 0 && facing != body.facing)
        {
            pad.x = facing.sign() as i8;
        }
        self.press_attack &= !self.hold_attack;
        self.last_pad = pad;
        pad
    }

    fn facing(&self, body: &Body, view: &View<'_>) -> Option<Facing> {
        Facing::along(view.body(self.face?)?.position.x - body.position.x)
    }

    fn destination(&self, body: &Body, view: &View<'_>) -> Option<Vec3> {
        let stage = &view.rules.stage;
        let point = match self.goal {
            Goal::Stay => return None,
            Goal::Point(point) => point,
            Goal::Beside(other, offset) => stage.onto_floor(view.body(other)?.position + offset),
        };
        // Only a point out in the street is a wish to leave; any other that is off the floor is a wall.
        let leaves =
            body.role != Role::Hero && stage.is_past_entrance(point) && stage.is_across_entrance(point.x);
        Some(if leaves { point } else { stage.onto_floor(point) })
    }

    /// The way to walk now, as x and z; zero when there.
    fn offset(&self, body: &Body, view: &View<'_>) -> Vec2 {
        let near_enough = if body.pose == Pose::Walk { STOP_WITHIN } else { THERE };
        let Some(point) = self.destination(body, view).filter(|&point| body.distance_to(point) > near_enough)
        else {
            return Vec2::ZERO;
        };
        let offset = waypoint(body.position, point, &view.rules.stage) - body.position;
        Vec2::new(offset.x, offset.z / view.rules.bodies.depth_speed)
    }
}

/// Just inside the entrance.
pub fn doorway(stage: &Stage) -> Vec3 {
    Vec3::new(stage.entrance_x, 0.0, DOORSTEP - stage.half_depth)
}

/// The only obstacle is the back wall.
fn waypoint(from: Vec3, to: Vec3, stage: &Stage) -> Vec3 {
    let in_line = (from.x - stage.entrance_x).abs() < stage.entrance_width / 4.0;
    match (stage.is_inside(from), stage.is_inside(to)) {
        (false, true) => doorway(stage).with_x(from.x),
        (true, false) if !in_line => doorway(stage),
        _ => to,
    }
}

fn is_ready(body: &Body, deed: Deed, view: &View<'_>) -> bool {
    match deed {
        // She finishes a throw before she settles, unless the bottle is still in her hand.
        Deed::Sit if body.pose == Pose::Toss => view.bottle.is_none(),
        Deed::Sit => {
            body.pose.is_seated()
                || body.pose.is_free() && body.distance_to(view.rules.stage.bench()) <= SITTING_REACH
        }
        Deed::Toss => matches!(body.pose, Pose::Sit | Pose::Cry),
        Deed::Cry => body.pose.is_seated(),
        Deed::Struggle => true,
        _ => body.takes_deeds(),
    }
}
