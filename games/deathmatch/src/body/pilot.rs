//! Steers a body that a server moves. It knows no walls, so it keeps to the links of the server's graph, even in a fight.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::legs::closing;
use super::{Body, Goal, Instruction, Look, second_fire};
use crate::level::Weapon;
use crate::nav::{Atlas, Door, Graph, Way};
use crate::rules::{View, ticks};

/// How near a point it must come: to run on, and to jump or ride from there.
const PASSING: f32 = 28.0;
const ON_THE_SPOT: f32 = 9.0;
const SAME_FLOOR: f32 = 28.0;
/// Further than this from its link, it looks for a nearer one.
const ASTRAY: f32 = 72.0;
/// It is stuck after so many seconds within a few steps of one spot; or many more, if it is waiting for a lift.
const PATIENCE: f32 = 0.8;
const LONGEST_WAIT: f32 = 8.0;
const FEW_STEPS: f32 = 20.0;
/// How far a dodge carries.
const DODGE_ROOM: f32 = 200.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pilot {
    /// The link that it is on: the point behind, and the one ahead. They are the same if it is only making for a point.
    link: Option<(u32, u32)>,
    /// The point that the server was told to run on to.
    onward: Option<u32>,
    has_jumped: bool,
    /// A spot that it has not got away from, and since when.
    stall: (Vec3, u32),
    /// After it has been stuck, it keeps to the link that it has until this tick.
    committed_until: u32,
    /// 1 or -1, and the tick at which that changes.
    circling: (f32, u32),
    is_shooting: bool,
}

/// What a pilot steers by.
#[derive(Clone, Copy)]
struct Chart<'a> {
    view: &'a View<'a>,
    graph: &'a Graph,
    atlas: &'a Atlas,
}

/// How far a point is from the line between two others. Height counts for more, to keep to its floor.
fn distance_to_link(feet: Vec3, from: Vec3, to: Vec3) -> f32 {
    let (way, offset) = (to - from, feet - from);
    let along = (offset.dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
    ((offset - way * along) * Vec3::new(1.0, 1.0, 1.5)).length()
}

impl Chart<'_> {
    fn at(&self, point: u32) -> Vec3 {
        self.graph.point(point).position
    }

    fn way(&self, from: u32, to: u32) -> Way {
        self.graph.link(from, to).map_or(Way::Walk, |edge| edge.way)
    }

    fn off(&self, from: u32, to: u32) -> f32 {
        distance_to_link(self.view.me.position(), self.at(from), self.at(to))
    }

    /// The points that it can walk to from one, stop at, and walk back from.
    fn neighbours(&self, from: u32) -> impl Iterator<Item = u32> {
        let is_easy = move |&(to, edge): &(u32, crate::nav::Edge)| {
            edge.way == Way::Walk && edge.door != Door::Locked && self.graph.link(to, from).is_some()
        };
        self.graph.links(from).filter(is_easy).map(|link| link.0)
    }

    /// The walk that it is nearest to, or else the nearest point. A link is less often behind a wall than a point is.
    fn nearest_link(&self) -> Option<(u32, u32)> {
        let near = self.graph.by_distance(self.view.me.position());
        let links =
            near.iter().take(12).flat_map(|&to| self.neighbours(to).chain([to]).map(move |from| (from, to)));
        links.min_by(|a, b| self.off(a.0, a.1).total_cmp(&self.off(b.0, b.1)))
    }
}

impl Pilot {
    /// The body remembers, and counts its ways from the point that it is making for.
    pub fn take_in(&mut self, body: &mut Body, view: &View<'_>, graph: &Graph, atlas: &Atlas) {
        body.recollection.take_in(view, &body.profile, &body.limits);
        if view.me.is_alive() {
            self.link = self.link.or_else(|| Chart { view, graph, atlas }.nearest_link());
            body.legs.place = self.link.map(|link| link.1);
        } else {
            (*self, body.legs, body.target, body.weapon, body.haunt) = Default::default();
        }
    }

    /// What to tell the server, which has just reported. `lift_rise` says how far a mover is above its rest.
    pub fn instruct(
        &mut self,
        body: &mut Body,
        view: &View<'_>,
        (graph, atlas): (&Graph, &Atlas),
        lift_rise: impl Fn(usize) -> f32,
    ) -> Vec<Instruction> {
        let (chart, mut instructions) = (Chart { view, graph, atlas }, Vec::new());
        body.hands.pass_time(view, &body.limits, &mut body.stream);
        if let Some(link) = self.link.and_then(|link| self.advance(link, chart)) {
            body.legs.place = Some(link.1);
            body.arrive(view, atlas);
            self.travel(link, body, chart, lift_rise, &mut instructions);
        }
        let foe = body.foe().filter(|foe| foe.is_visible(view.tick));
        let was_shooting = std::mem::replace(&mut self.is_shooting, foe.is_some());
        instructions.extend(match foe {
            Some(foe) => {
                let is_second = second_fire::is_better(&foe, body.order.lobs_from, view);
                Some(Instruction::Shoot { player: Some(foe.last.seat), point: None, is_second })
            }
            None => was_shooting.then_some(Instruction::StopShooting),
        });
        let weapon = body.weapon.filter(|&weapon| weapon != view.me.weapon);
        instructions.extend(weapon.map(|weapon| Instruction::ChangeWeapon(Some(weapon))));
        instructions
    }

    /// The link that it is on by now.
    fn advance(&mut self, (from, to): (u32, u32), chart: Chart<'_>) -> Option<(u32, u32)> {
        let motion = chart.view.me.motion;
        let (left, way) = (chart.at(to) - motion.position, chart.way(from, to));
        let has_passed = |&next: &u32| match chart.way(to, next) {
            Way::Teleport => motion.position.distance(chart.at(next)) < left.length(),
            Way::Pad => !motion.grounded,
            _ if left.xy().length() < PASSING && left.z.abs() < SAME_FLOOR => true,
            _ => chart.off(to, next) + 1.0 < chart.off(from, to),
        };
        if let Some(next) = self.onward.take().filter(has_passed) {
            self.has_jumped = false;
            return Some((to, next));
        }
        let has_missed = self.has_jumped && left.length() > PASSING * 2.0;
        let is_lost = motion.grounded && (has_missed || chart.off(from, to) > ASTRAY && way != Way::Ride);
        self.has_jumped &= !motion.grounded;
        if is_lost && chart.view.tick >= self.committed_until {
            chart.nearest_link()
        } else {
            Some((from, to))
        }
    }

    fn travel(
        &mut self,
        mut link: (u32, u32),
        body: &mut Body,
        chart: Chart<'_>,
        lift_rise: impl Fn(usize) -> f32,
        instructions: &mut Vec<Instruction>,
    ) {
        let View { me, tick, .. } = *chart.view;
        let (feet, heading) = (me.position(), self.heading(body, chart));
        let destination = body.legs.destination;
        let pick = |from: u32| match heading {
            Some(heading) => {
                let fit = |&to: &u32| (chart.at(to) - chart.at(from)).xy().normalize_or_zero().dot(heading);
                chart.neighbours(from).max_by(|a, b| fit(a).total_cmp(&fit(b)))
            }
            None => None,
        };
        let next = |from: u32| pick(from).or_else(|| Some(chart.atlas.next(from, destination?)?.to));
        if tick >= self.committed_until && chart.neighbours(link.1).any(|back| back == link.0) {
            let cost = |end: u32| Some(chart.atlas.cost(end, destination?)? + chart.at(end).distance(feet));
            let turns_back = match heading {
                Some(heading) => {
                    (chart.at(link.1) - chart.at(link.0)).xy().normalize_or_zero().dot(heading) < -0.3
                }
                None => cost(link.0).zip(cost(link.1)).is_some_and(|(back, on)| back + PASSING < on),
            };
            link = if turns_back { (link.1, link.0) } else { link };
        }

        // A jump or a ride starts from rest, at its very point.
        let left = chart.at(link.1) - feet;
        let is_on_the_spot = left.xy().length() < ON_THE_SPOT && me.motion.grounded;
        let onward = next(link.1).map(|to| (to, chart.way(link.1, to)));
        let level_with = |point: u32| {
            let rise = chart.graph.point(point).lift_centre.map_or(0.0, &lift_rise);
            (chart.at(point).z + rise - feet.z).abs() < SAME_FLOOR / 2.0
        };
        let is_waiting = is_on_the_spot && onward.is_some_and(|it| it.1 == Way::Ride);
        match onward {
            Some((to, Way::Jump)) if is_on_the_spot && left.z.abs() < SAME_FLOOR => {
                (link, self.has_jumped) = ((link.1, to), true);
                instructions.push(Instruction::Jump(None));
            }
            Some((to, Way::Ride)) if is_waiting && level_with(to) => link = (link.1, to),
            _ => {}
        }
        if feet.distance(self.stall.0) > FEW_STEPS {
            self.stall = (feet, tick);
        } else if tick > self.stall.1 + ticks(if is_waiting { LONGEST_WAIT } else { PATIENCE }) {
            let near = chart.graph.by_distance(feet);
            let to = near[body.stream.below(near.len().min(5))];
            (link, self.stall.1, self.committed_until) = ((to, to), tick, tick + ticks(0.5));
            instructions.push(Instruction::Jump(None));
        }

        self.link = Some(link);
        self.onward = next(link.1).filter(|&to| !matches!(chart.way(link.1, to), Way::Jump | Way::Ride));
        instructions.extend(self.dodge(link, body, chart));
        body.legs.ahead = look_ahead(link.1, body, chart);
        let look = Look::Toward(feet + body.interest(chart.view).normalize_or(me.aim) * 1000.0);
        let (first, second) = (chart.at(link.1), self.onward.map(|to| chart.at(to)));
        instructions.push(Instruction::Move { first, second, look: Some(look) });
    }

    /// In a fight, the way that circles its enemy at the range of its order. `None` where the route must do.
    fn heading(&mut self, body: &mut Body, chart: Chart<'_>) -> Option<Vec2> {
        let (View { me, tick, .. }, Goal::Engage(range)) = (*chart.view, body.order.goal) else {
            return None;
        };
        let apart = body.foe().filter(|foe| foe.is_visible(tick))?.last.position - me.position();
        let range = if me.weapon == Weapon::ShieldGun { 0.0 } else { range };
        let ((toward, distance), habits) = (apart.xy().normalize_and_length(), &body.hands.habits);
        let (closing, pressing) = closing(distance, range, habits, chart.view);
        if tick >= self.circling.1 {
            let side = if self.circling.0 > 0.0 { -1.0 } else { 1.0 };
            self.circling = (side, tick + ticks(habits.circling.draw(&mut body.stream)));
        }
        let is_in_reach = closing <= 1.0 || apart.z.abs() <= 64.0;
        is_in_reach.then(|| (toward * pressing + toward.perp() * self.circling.0).normalize_or_zero())
    }

    /// A leap along its way, if that is across the path of a projectile and goes straight for long enough.
    fn dodge(&self, link: (u32, u32), body: &mut Body, chart: Chart<'_>) -> Option<Instruction> {
        let ((aside, _), me) = (body.recollection.threat.take()?, chart.view.me);
        let [first, last] = [link.1, self.onward.unwrap_or(link.1)].map(|to| chart.at(to) - me.position());
        let way = last.xy().normalize_or_zero();
        let is_walk = chart.way(link.0, link.1) == Way::Walk
            && chart.neighbours(link.1).any(|it| Some(it) == self.onward);
        let has_room = last.length() > DODGE_ROOM && way.perp_dot(first.xy()).abs() < FEW_STEPS;
        (is_walk && has_room && way.dot(aside.xy()).abs() > 0.6)
            .then(|| Instruction::Dodge(Vec2::from_angle(-me.yaw()).rotate(way)))
    }
}

/// The eyes lead the feet round a corner.
fn look_ahead(from: u32, body: &Body, chart: Chart<'_>) -> Vec3 {
    let route = body.legs.destination.into_iter().flat_map(|landmark| chart.atlas.route(from, landmark));
    let mut left = body.hands.habits.look_ahead.usual - chart.at(from).distance(chart.view.me.position());
    let in_view = route.take_while(|link| {
        left -= link.cost as f32;
        left > 0.0 && link.way != Way::Teleport
    });
    chart.at(in_view.last().map_or(from, |link| link.to))
}
