//! Settles how each door and lift on a route is started, and drops the links of those that a bot cannot start in time.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::mesh::{Mesh, Way};
use crate::level::{Bounds, Level};
use crate::rules::{EYE, Movement, TICK};

/// The furthest that a bot runs from a switch to a door that stays open.
const LONGEST_ERRAND: f32 = 4000.0;
/// A lift leaves at once, so its switch must be this near.
const ARMS_LENGTH: f32 = 64.0;
const LONGEST_SHOT: f32 = 800.0;
/// About the distance that could be run while it takes aim, fires, and waits.
const SHOT_COST: u32 = 600;

/// Returns, for each switch that is worked by touch, the place to stand.
pub fn wire(mesh: &mut Mesh, level: &Level, figures: &Movement) -> BTreeMap<usize, u32> {
    let mut worked: BTreeMap<usize, Vec<(usize, usize)>> = BTreeMap::new();
    for (from, place) in mesh.places.iter().enumerate() {
        for (at, &link) in place.links.iter().enumerate() {
            mesh.mover_for(place, link)
                .into_iter()
                .for_each(|mover| worked.entry(mover).or_default().push((from, at)));
        }
    }
    let (mut reaches, mut stands, mut hopeless) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for (number, links) in worked {
        let (mover, switches) = (&level.movers[number], switches_of(number, level));
        let open_for = mover
            .wait
            .map_or(f32::MAX, |wait| wait.saturating_add(mover.travel) as f32 * TICK * figures.run * 0.8);
        for (from, at) in links {
            let (feet, link) = (mesh.places[from].position, mesh.places[from].links[at]);
            if mover.team.iter().any(|&member| level.movers[member].is_touched_at(feet)) {
                continue;
            }
            let in_time = if link.way == Way::Ride { ARMS_LENGTH } else { open_for };
            let cost = |&switch: &usize| {
                if level.movers[switch].is_shootable {
                    return can_shoot(feet, switch, level).then_some((SHOT_COST, switch, None));
                }
                let reach = reaches.entry(switch).or_insert_with(|| reach_from(switch, mesh, level));
                let (stand, distances) = reach.as_ref()?;
                let distance = distances.get(&(from as u32)).filter(|&&distance| distance <= in_time)?;
                Some((100 + *distance as u32, switch, Some(*stand)))
            };
            match switches.iter().filter_map(cost).min() {
                Some((cost, switch, stand)) => {
                    let link = &mut mesh.places[from].links[at];
                    (link.switch, link.cost) = (Some(switch as u16), link.cost + cost);
                    stands.extend(stand.map(|stand| (switch, stand)));
                }
                None => hopeless.push((from, at)),
            }
        }
    }
    hopeless.sort_unstable();
    hopeless.into_iter().rev().for_each(|(from, at)| _ = mesh.places[from].links.remove(at));
    stands
}

/// A mover's team, and all that starts it by any chain of targets.
fn switches_of(number: usize, level: &Level) -> Vec<usize> {
    let mut found = level.movers[number].team.clone();
    let mut done = 0;
    while let Some(&started) = found.get(done) {
        for (index, mover) in level.movers.iter().enumerate() {
            if mover.targets.contains(&started) && !found.contains(&index) {
                found.push(index);
            }
        }
        done += 1;
    }
    found
}

fn can_shoot(feet: Vec3, switch: usize, level: &Level) -> bool {
    let (bounds, eye) = (level.movers[switch].bounds.moved(level.rest_offsets[switch]), feet + EYE);
    let end = level.at_rest().ray(eye, bounds.middle()).map_or(1.0, |hit| hit.fraction);
    bounds.distance_to(eye) < LONGEST_SHOT && bounds.distance_to(eye.lerp(bounds.middle(), end)) < 1.0
}

/// The place from which a switch is touched, and about how far others are from it with no mover on the way.
fn reach_from(switch: usize, mesh: &Mesh, level: &Level) -> Option<(u32, FxHashMap<u32, f32>)> {
    let field = level.movers[switch].field?;
    let within_a_step = field.grown(Vec3::new(mesh.spacing, mesh.spacing, 0.0));
    let is_fit = |&index: &u32| {
        let (place, eye) = (mesh.place(index), mesh.place(index).position + EYE);
        place.needs.is_none()
            && within_a_step.overlaps(Bounds::of_player(place.position))
            && level.walls.is_clear(eye, field.nearest_to(eye))
    };
    let remoteness = |index: u32| mesh.place(index).position.distance(field.middle());
    let stand = (0..mesh.places.len() as u32)
        .filter(is_fit)
        .min_by(|&a, &b| remoteness(a).total_cmp(&remoteness(b)))?;

    let (mut distances, mut open) = (FxHashMap::from_iter([(stand, 0.0)]), VecDeque::from([(stand, 0.0)]));
    while let Some((index, distance)) = open.pop_front() {
        let place = mesh.place(index);
        for link in place.links.iter().filter(|&&link| mesh.mover_for(place, link).is_none()) {
            let further =
                distance + if link.way == Way::Walk { mesh.spacing * 1.2 } else { link.cost as f32 };
            if further < LONGEST_ERRAND && !distances.contains_key(&link.to) {
                distances.insert(link.to, further);
                open.push_back((link.to, further));
            }
        }
    }
    Some((stand, distances))
}
