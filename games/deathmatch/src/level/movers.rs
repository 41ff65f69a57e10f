//! Doors, lifts, buttons and the triggers that work them, with the keys and defaults that Quake gives them.

use std::collections::BTreeSet;

use cunning_core::Problem;
use glam::{Vec3, vec3};
use petgraph::unionfind::UnionFind;

use super::read::Entity;
use super::{Brush, HALF_BODY, Solid, Stuff, WAIST, direction, flags};
use crate::rules::ticks;

const MOST_MOVERS: usize = 512;
/// How near a player must come to open a door.
const DOOR_FIELD: Vec3 = vec3(60.0, 60.0, 8.0);
/// How far onto a lift a player must step to start it.
const LIFT_RIM: f32 = 25.0;
const TOUCH: Vec3 = Vec3::splat(2.0);

const DOOR_STARTS_OPEN: u32 = 1;
const DOOR_IS_UNLINKED: u32 = 4;
const DOOR_TOGGLES: u32 = 32;
const SECRET_OPENS_ONCE: u32 = 1;
const SECRET_GOES_LEFT: u32 = 2;
const SECRET_GOES_DOWN: u32 = 4;
const SECRET_IS_ALWAYS_SHOOTABLE: u32 = 16;
const LIFT_HAS_A_LOW_FIELD: u32 = 1;
const TRIGGER_IGNORES_TOUCH: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoverKind {
    Door,
    /// It steps aside and then slides away, when it is shot.
    SecretDoor,
    Lift,
    Button,
    /// It has nothing solid, and only starts its targets.
    Trigger,
}

#[derive(Debug)]
pub struct Mover {
    pub kind: MoverKind,
    /// These three are where the map draws it.
    pub barriers: Solid,
    pub walls: Solid,
    pub bounds: Bounds,
    /// Its offsets from there: at rest, at any corner, and at its end.
    path: [Vec3; 3],
    /// Ticks from rest to its end.
    pub travel: u32,
    /// Ticks at its end before it goes back. With `None` it stays.
    pub wait: Option<u32>,
    /// Whether starting it at its end sends it back.
    pub toggles: bool,
    /// The damage to someone who blocks it.
    pub crush: f32,
    /// A player who touches this starts it.
    pub field: Option<Bounds>,
    pub is_shootable: bool,
    /// Those that start with it, such as the other leaf of a door, and itself.
    pub team: Vec<usize>,
    pub targets: Vec<usize>,
    /// Ticks before its targets start.
    pub delay: u32,
}

/// A box that lies along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub fn of_player(feet: Vec3) -> Bounds {
        Bounds { low: feet + WAIST - HALF_BODY, high: feet + WAIST + HALF_BODY }
    }

    pub fn moved(self, offset: Vec3) -> Bounds {
        Bounds { low: self.low + offset, high: self.high + offset }
    }

    pub fn grown(self, margin: Vec3) -> Bounds {
        Bounds { low: self.low - margin, high: self.high + margin }
    }

    pub fn overlaps(self, other: Bounds) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    pub fn middle(self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn nearest_to(self, point: Vec3) -> Vec3 {
        point.max(self.low).min(self.high)
    }

    pub fn distance_to(self, point: Vec3) -> f32 {
        self.nearest_to(point).distance(point)
    }
}

impl MoverKind {
    pub fn of(class: &str) -> Option<MoverKind> {
        Some(match class {
            "func_door" => MoverKind::Door,
            "func_door_secret" => MoverKind::SecretDoor,
            "func_plat" => MoverKind::Lift,
            "func_button" => MoverKind::Button,
            "trigger_multiple" | "trigger_once" | "trigger_secret" | "trigger_relay" => MoverKind::Trigger,
            _ => return None,
        })
    }

    /// Whether it is worked only to start something else.
    pub fn is_a_switch(self) -> bool {
        matches!(self, MoverKind::Button | MoverKind::Trigger)
    }
}

impl Mover {
    /// Its offset after so many ticks of travel.
    pub fn offset_at(&self, progress: u32) -> Vec3 {
        let [rest, corner, end] = self.path;
        let first = rest.distance(corner);
        let gone = (first + corner.distance(end)) * progress as f32 / self.travel as f32;
        match progress >= self.travel {
            true => end,
            false if gone < first => rest.move_towards(corner, gone),
            false => corner.move_towards(end, gone - first),
        }
    }

    pub fn is_touched_at(&self, feet: Vec3) -> bool {
        self.field.is_some_and(|field| field.overlaps(Bounds::of_player(feet)))
    }

    fn read(kind: MoverKind, entity: &Entity<'_>, brushes: &[Brush]) -> Result<Mover, Problem> {
        // Quake takes 0 for a key that is not there.
        let given = |key: &str| Ok::<_, Problem>(entity.number(key)?.filter(|&number| number != 0.0));
        let (flags, way) = (flags(entity)?, direction(entity)?);
        let corners = || brushes.iter().flat_map(|brush| [brush.low, brush.high]);
        let bounds = Bounds {
            low: corners().reduce(Vec3::min).unwrap_or_default(),
            high: corners().reduce(Vec3::max).unwrap_or_default(),
        };
        let size = bounds.high - bounds.low;
        let slide = |lip: f32| Ok::<_, Problem>(way * (way.abs().dot(size) - given("lip")?.unwrap_or(lip)));
        let (mut rest, mut corner, mut end) = (Vec3::ZERO, None, Vec3::ZERO);
        let (mut field, mut is_shootable) = (None, given("health")?.is_some());
        let (speed, wait, crush) = match kind {
            MoverKind::Door => {
                *(if flags & DOOR_STARTS_OPEN == 0 { &mut end } else { &mut rest }) = slide(8.0)?;
                field = (flags & DOOR_STARTS_OPEN == 0).then(|| bounds.grown(DOOR_FIELD));
                (100.0, 3.0, 2.0)
            }
            MoverKind::SecretDoor => {
                let right = way.cross(Vec3::Z) * if flags & SECRET_GOES_LEFT == 0 { 1.0 } else { -1.0 };
                let aside = if flags & SECRET_GOES_DOWN == 0 { right } else { Vec3::NEG_Z };
                let step = aside * given("t_width")?.unwrap_or(aside.abs().dot(size));
                (corner, end) = (Some(step), step + way * given("t_length")?.unwrap_or(way.abs().dot(size)));
                is_shootable = flags & SECRET_IS_ALWAYS_SHOOTABLE != 0;
                (50.0, if flags & SECRET_OPENS_ONCE == 0 { 5.0 } else { -1.0 }, 2.0)
            }
            MoverKind::Lift => {
                rest = Vec3::NEG_Z * given("height")?.unwrap_or(size.z - 8.0);
                let inner = bounds.grown(-(size / 2.0).min(Vec3::splat(LIFT_RIM)));
                let bottom = bounds.high.z + rest.z;
                let top = if flags & LIFT_HAS_A_LOW_FIELD == 0 { bounds.high.z } else { bottom };
                field = Some(Bounds {
                    low: inner.low.with_z(bottom),
                    high: inner.high.with_z(top.max(bottom) + 8.0),
                });
                (150.0, 3.0, 1.0)
            }
            MoverKind::Button => {
                (end, field) = (slide(4.0)?, Some(bounds.grown(TOUCH)));
                (40.0, 1.0, 0.0)
            }
            MoverKind::Trigger => {
                field = (flags & TRIGGER_IGNORES_TOUCH == 0 && !brushes.is_empty()).then_some(bounds);
                (
                    1.0,
                    if ["trigger_once", "trigger_secret"].contains(&entity.class()) { -1.0 } else { 0.2 },
                    0.0,
                )
            }
        };
        let speed = given("speed")?.unwrap_or(speed);
        if speed < 0.0 {
            return Err(entity.error("speed", "`speed` must be above 0"));
        }
        let (wait, corner) = (given("wait")?.unwrap_or(wait), corner.unwrap_or(rest));
        let toggles = kind == MoverKind::Door && flags & DOOR_TOGGLES != 0;
        let made_of = |kinds: &[Stuff]| {
            let solid =
                brushes.iter().filter(|brush| kind != MoverKind::Trigger && kinds.contains(&brush.stuff));
            Solid::new(solid.cloned())
        };
        Ok(Mover {
            kind,
            barriers: made_of(Stuff::BARRIERS),
            walls: made_of(Stuff::WALLS),
            bounds,
            path: [rest, corner, end],
            travel: ticks((rest.distance(corner) + corner.distance(end)) / speed).max(1),
            wait: (wait >= 0.0 && !toggles).then(|| ticks(wait)),
            toggles,
            crush: given("dmg")?.unwrap_or(crush).max(0.0),
            field: field.filter(|_| !is_shootable),
            is_shootable,
            team: Vec::new(),
            targets: Vec::new(),
            delay: ticks(given("delay")?.unwrap_or(0.0)),
        })
    }
}

/// Reads a level's movers, and wires them together.
pub fn read(entities: &[(MoverKind, &Entity<'_>, &[Brush])]) -> Result<Vec<Mover>, Problem> {
    if let Some((_, entity, _)) = entities.get(MOST_MOVERS) {
        let message =
            format!("this is past the limit of {MOST_MOVERS} doors, lifts, buttons and their triggers");
        return Err(entity.error("classname", message));
    }
    let (mut movers, mut links) = (Vec::new(), Vec::new());
    for &(kind, entity, brushes) in entities {
        let mut mover = Mover::read(kind, entity, brushes)?;
        let target = entity.text("target").filter(|name| !name.is_empty());
        let is_target = |other: &usize| target.is_some() && entities[*other].1.text("targetname") == target;
        mover.targets = (0..entities.len()).filter(is_target).collect();
        links.push(kind == MoverKind::Door && flags(entity)? & DOOR_IS_UNLINKED == 0);
        movers.push(mover);
    }

    let all = 0..movers.len();
    let mut teams = UnionFind::new(movers.len());
    for (a, b) in all.clone().flat_map(|a| (0..a).map(move |b| (a, b))) {
        if links[a] && links[b] && movers[a].bounds.overlaps(movers[b].bounds) {
            teams.union(a, b);
        }
    }
    for index in all.clone() {
        let team: Vec<usize> = all.clone().filter(|&other| teams.equiv(index, other)).collect();
        let is_targeted = (all.clone().filter(|other| !team.contains(other)))
            .any(|other| movers[other].targets.iter().any(|target| team.contains(target)));
        let is_shot = team.iter().any(|&member| movers[member].is_shootable);
        // A door that nothing here would start, such as one that wants a key, opens to anyone near.
        let mover = &mut movers[index];
        match mover.kind {
            MoverKind::Door if is_targeted || is_shot => mover.field = None,
            MoverKind::SecretDoor => mover.is_shootable |= !is_targeted,
            _ => {}
        }
        mover.team = team;
    }
    // Both leaves of a door often have one name, and a door that toggles must not be started twice.
    for index in all {
        let leaders: BTreeSet<usize> =
            movers[index].targets.iter().map(|&target| movers[target].team[0]).collect();
        movers[index].targets = leaders.into_iter().collect();
    }
    Ok(movers)
}
