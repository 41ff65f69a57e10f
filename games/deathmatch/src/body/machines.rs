//! What a bot does about the doors, lifts and switches on its route.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::stride::Stride;
use crate::level::{Bounds, HALF_BODY, WAIST};
use crate::nav::{Atlas, Place, Way};
use crate::rules::{Phase, View, ticks};

/// So many links ahead, it sees that a door will need its switch.
const FORESIGHT: usize = 28;
/// So many links from a shaft, it waits for the lift to come back.
const WAITING_ROOM: usize = 4;
const ERRAND_SECONDS: f32 = 12.0;
/// The cost of the way to a switch's landmark, within which it walks straight at the switch.
const AT_THE_SWITCH: f32 = 60.0;

/// A switch that it is on its way to touch, and the tick at which it gives up.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Errand(Option<(usize, u32)>);

pub enum Chore {
    /// Goes to a landmark first.
    Detour(usize),
    /// Stands, or steps to where it should stand.
    Wait(Stride),
    /// Stands, and fires at a point.
    Shoot(Vec3),
}

impl Errand {
    /// `None` if nothing keeps it from following its route.
    pub fn chore(&mut self, here: u32, destination: usize, view: &View<'_>, atlas: &Atlas) -> Option<Chore> {
        // One that is out of earshot is taken to be at rest.
        let rests = |mover: usize| view.mover(mover).is_none_or(|(phase, _)| phase == Phase::Resting);
        let feet = view.me.position();
        self.0 = self.0.filter(|&(switch, until)| view.tick < until && rests(switch));
        let detour = self.0.and_then(|(switch, _)| Some((switch, *atlas.switches.get(&switch)?)));
        if let Some((switch, landmark)) = detour
            && atlas.cost(here, landmark).is_some_and(|cost| cost < AT_THE_SWITCH)
        {
            let toward = view.level.movers[switch].bounds.middle() - feet;
            return Some(Chore::Wait(Stride::exact(toward.xy().normalize_or_zero())));
        }

        let mut from = atlas.mesh.place(here);
        for (steps, link) in
            atlas.route(here, detour.map_or(destination, |it| it.1)).take(FORESIGHT).enumerate()
        {
            let (to, mover) = (atlas.mesh.place(link.to), atlas.mesh.mover_for(from, link));
            let switch =
                link.switch.map(usize::from).filter(|&switch| mover.is_some_and(rests) && rests(switch));
            match switch {
                Some(switch) if !view.level.movers[switch].is_shootable && detour.is_none() => {
                    self.0 = Some((switch, view.tick + ticks(ERRAND_SECONDS)));
                    return atlas.switches.get(&switch).map(|&landmark| Chore::Detour(landmark));
                }
                Some(switch) if view.level.movers[switch].is_shootable && steps == 0 => {
                    return view.mover(switch).map(|(_, bounds)| Chore::Shoot(bounds.middle()));
                }
                _ => {}
            }
            let wait = match link.way {
                _ if steps > WAITING_ROOM => None,
                Way::Ride if steps == 0 => ride(from, view),
                _ => to
                    .rests_on
                    .filter(|&lift| from.needs != Some(lift))
                    .and_then(|lift| keep_clear(lift, view)),
            };
            if let Some(way) = wait {
                return Some(Chore::Wait(Stride::exact(way)));
            }
            if link.way == Way::Ride {
                break;
            }
            from = to;
        }
        detour.map(|(_, landmark)| Chore::Detour(landmark))
    }
}

fn is_aboard(bounds: Bounds, feet: Vec3) -> bool {
    feet.z > bounds.high.z - WAIST.z && is_over(bounds.grown(HALF_BODY), feet)
}

fn is_over(bounds: Bounds, feet: Vec3) -> bool {
    bounds.nearest_to(feet).xy() == feet.xy()
}

/// Keeps to the middle of a lift.
fn ride(from: &Place, view: &View<'_>) -> Option<Vec2> {
    let (lift, feet) = (from.rests_on.or(from.needs)?, view.me.position());
    let (_, bounds) = view.mover(lift)?;
    let inward = (bounds.middle() - feet).xy();
    let is_well_on = is_over(bounds.grown(-HALF_BODY * 0.75), feet) || inward.length() < 12.0;
    match is_aboard(bounds, feet) || from.needs.is_some() {
        true if is_well_on => Some(Vec2::ZERO),
        true => Some(inward.normalize_or_zero() * 0.5),
        false => keep_clear(lift, view),
    }
}

/// Stays out of the shaft of a lift that is away, and off one that is waiting for its rider to leave.
fn keep_clear(lift: usize, view: &View<'_>) -> Option<Vec2> {
    let ((phase, bounds), feet) = (view.mover(lift)?, view.me.position());
    let is_leaving_with_it = phase == Phase::Going && is_aboard(bounds, feet);
    if phase == Phase::Resting || is_leaving_with_it || view.level.movers[lift].wait.is_none() {
        return None;
    }
    let is_in_the_way = is_over(bounds.grown(HALF_BODY + 4.0), feet);
    Some(if is_in_the_way { (feet - bounds.middle()).xy().normalize_or(Vec2::X) * 0.6 } else { Vec2::ZERO })
}
