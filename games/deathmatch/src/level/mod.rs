//! A level: what a Quake map's brushes and entities mean in this game.

mod brush;
mod contents;
mod items;
mod layers;
mod light;
mod movers;
mod read;
mod scenery;
mod solid;
mod terrain;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub use brush::Brush;
pub use contents::Stuff;
use cunning_core::games::Recent;
use cunning_core::{Problem, Source};
use glam::{Vec3, vec3};
pub use items::{Ammo, Goods, Weapon};
use light::Lighting;
pub use movers::{Bounds, Mover, MoverKind};
use read::Entity;
pub use scenery::Scenery;
pub use solid::Solid;
pub use terrain::{FLOOR, Terrain};

use crate::rules::RULES_VERSION;

/// Half of a player's box.
pub const HALF_BODY: Vec3 = vec3(16.0, 16.0, 28.0);
/// From a player's feet to the middle of their box.
pub const WAIST: Vec3 = vec3(0.0, 0.0, HALF_BODY.z);
/// A map marks a player by a point this far above their feet.
const ORIGIN: Vec3 = vec3(0.0, 0.0, 24.0);
const NOT_IN_DEATHMATCH: u32 = 2048;
const MOST_ITEMS: usize = 512;
const MOST_GATES: usize = 256;

#[derive(Debug)]
pub struct Level {
    pub source: Source,
    /// Under version 1 nothing moves or swims: doors are open, and lifts and buttons are left out. No layer is omitted.
    pub rules_version: u32,
    title: String,
    /// The fixed parts that stop a player.
    pub barriers: Solid,
    /// The fixed parts that stop a shot, or sight.
    pub walls: Solid,
    pub liquids: Solid,
    pub low: Vec3,
    pub high: Vec3,
    pub spawns: Vec<Spot>,
    pub items: Vec<Item>,
    pub gates: Vec<Gate>,
    pub movers: Vec<Mover>,
    /// Each mover's offset before anything has started it.
    pub rest_offsets: Vec<Vec3>,
    pub warnings: Vec<Problem>,
    lighting: Lighting,
    scenery: OnceLock<Scenery>,
}

/// Where a player's feet arrive, and which way they face.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub position: Vec3,
    pub degrees: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub goods: Goods,
    /// On the floor.
    pub position: Vec3,
}

/// A trigger that moves whoever touches it.
#[derive(Debug)]
pub struct Gate {
    pub brush: Brush,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Teleport(Spot),
    /// A velocity, under Quake's gravity of 800.
    Push(Vec3),
    /// A flight whose highest point is here.
    Throw(Vec3),
}

impl Level {
    pub fn load(source: &Source) -> Result<Arc<Level>, Problem> {
        Level::load_under(RULES_VERSION, source)
    }

    pub fn load_under(rules_version: u32, source: &Source) -> Result<Arc<Level>, Problem> {
        static RECENT: Recent<(u32, Source), Level> = Recent::new();
        RECENT.get_or_make((rules_version, source.clone()), |_| Level::read(rules_version, source))
    }

    /// A level that is played elsewhere, of which only the items are known.
    pub fn without_walls(source: Source, items: Vec<Item>) -> Level {
        Level {
            title: source.name().to_owned(),
            source,
            rules_version: RULES_VERSION,
            barriers: Solid::default(),
            walls: Solid::default(),
            liquids: Solid::default(),
            low: Vec3::ZERO,
            high: Vec3::ZERO,
            spawns: Vec::new(),
            items,
            gates: Vec::new(),
            movers: Vec::new(),
            rest_offsets: Vec::new(),
            warnings: Vec::new(),
            lighting: Lighting::default(),
            scenery: OnceLock::new(),
        }
    }

    fn read(rules_version: u32, source: &Source) -> Result<Level, Problem> {
        let (written, mut entities) = (read::entities(source)?, Vec::new());
        for entity in if rules_version > 1 { layers::exported(written) } else { written } {
            if entity.class().is_empty() {
                return Err(entity.error("classname", "this entity has no `classname`"));
            }
            let brushes = entity.brushes.iter().map(|outline| Brush::new(outline, source, rules_version));
            let brushes = brushes.collect::<Result<Vec<_>, _>>()?;
            if flags(&entity)? & NOT_IN_DEATHMATCH == 0 {
                entities.push((entity, brushes));
            }
        }
        let world = entities.iter().map(|pair| &pair.0).find(|entity| entity.class() == "worldspawn");
        let world = world.ok_or_else(|| source.error(0..0, "the map has no `worldspawn` entity"))?;

        let is_fixed = |class: &str| {
            ["worldspawn", "func_wall", "func_group"].contains(&class)
                || class.starts_with("func_detail") && !class.ends_with("illusionary")
        };
        let fixed = || entities.iter().filter(|pair| is_fixed(pair.0.class())).flat_map(|pair| &pair.1);
        let made_of =
            |kinds: &[Stuff]| Solid::new(fixed().filter(|brush| kinds.contains(&brush.stuff)).cloned());
        let kind_of = |(entity, brushes): &(Entity<'_>, Vec<Brush>)| {
            let has_a_shape = |&kind: &MoverKind| kind == MoverKind::Trigger || !brushes.is_empty();
            MoverKind::of(entity.class()).filter(|kind| rules_version > 1 && has_a_shape(kind))
        };
        let moving = entities.iter().filter_map(|pair| Some((kind_of(pair)?, &pair.0, pair.1.as_slice())));
        let movers = movers::read(&moving.collect::<Vec<_>>())?;
        let mut level = Level {
            source: source.clone(),
            rules_version,
            title: world.text("message").unwrap_or(source.name()).to_owned(),
            barriers: made_of(Stuff::BARRIERS),
            walls: made_of(Stuff::WALLS),
            liquids: made_of(&[Stuff::Water, Stuff::Slime, Stuff::Lava]),
            low: fixed().map(|brush| brush.low).fold(Vec3::MAX, Vec3::min),
            high: fixed().map(|brush| brush.high).fold(Vec3::MIN, Vec3::max),
            spawns: Vec::new(),
            items: Vec::new(),
            gates: Vec::new(),
            rest_offsets: movers.iter().map(|mover| mover.offset_at(0)).collect(),
            movers,
            warnings: Vec::new(),
            lighting: Lighting::new(world)?,
            scenery: OnceLock::new(),
        };

        let mut ignored = Vec::new();
        for (entity, brushes) in
            entities.iter().filter(|pair| !is_fixed(pair.0.class()) && kind_of(pair).is_none())
        {
            if !level.place(entity, brushes, entities.iter().map(|pair| &pair.0))? {
                ignored.push(entity);
            }
            for (count, limit, kind) in
                [(level.items.len(), MOST_ITEMS, "items"), (level.gates.len(), MOST_GATES, "trigger brushes")]
            {
                if count > limit {
                    return Err(
                        entity.error("classname", format!("this is past the limit of {limit} {kind}"))
                    );
                }
            }
        }
        if level.spawns.is_empty() {
            let problem = world.error("classname", "the level has no spawn point");
            return Err(problem.with_help("add an `info_player_deathmatch` entity"));
        }
        if let Some(first) = ignored.first() {
            let classes: Vec<&str> =
                ignored.iter().map(|entity| entity.class()).collect::<BTreeSet<_>>().into_iter().collect();
            let message = format!("these entities are left out: `{}`", classes.join("`, `"));
            level.warnings.push(first.error("classname", message).into_warning());
        }
        Ok(level)
    }

    /// False for an entity that would affect play, and is not understood.
    fn place<'a>(
        &mut self,
        entity: &Entity<'_>,
        brushes: &[Brush],
        mut all: impl Iterator<Item = &'a Entity<'a>>,
    ) -> Result<bool, Problem> {
        let mut target = || {
            let name = entity
                .text("target")
                .ok_or_else(|| entity.error("classname", "this trigger has no `target`"))?;
            all.find(|other| other.text("targetname") == Some(name))
                .ok_or_else(|| entity.error("target", format!("no entity has the `targetname` `{name}`")))
        };
        let effect = match entity.class() {
            "trigger_teleport" => Effect::Teleport(self.spot(target()?, Vec3::Z * 3.0)?),
            "trigger_push" if entity.text("target").is_some() => Effect::Throw(target()?.origin()?),
            "trigger_push" => Effect::Push(push(entity)?),
            "info_player_deathmatch" => {
                self.spawns.push(self.spot(entity, -ORIGIN)?);
                return Ok(true);
            }
            class if class.starts_with("light") => return self.lighting.add(entity).map(|()| true),
            class => {
                let Some(goods) = Goods::of(class, flags(entity)?) else { return Ok(is_harmless(class)) };
                let middle =
                    entity.origin()? + if goods.is_a_crate() { vec3(16.0, 16.0, 8.0) } else { Vec3::Z * 8.0 };
                let floor = self.at_rest().sweep(middle, middle - Vec3::Z * 256.0, vec3(8.0, 8.0, 0.0));
                let position = middle - Vec3::Z * floor.map_or(8.0, |floor| floor.fraction * 256.0);
                self.items.push(Item { goods, position });
                return Ok(true);
            }
        };
        self.gates.extend(brushes.iter().map(|brush| Gate { brush: brush.clone(), effect }));
        Ok(true)
    }

    /// Editors often leave a point a little inside the floor or a wall, so the nearest room for a player is taken.
    fn spot(&self, entity: &Entity<'_>, to_feet: Vec3) -> Result<Spot, Problem> {
        let feet = entity.origin()? + to_feet;
        let beside = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|side| side * 8.0);
        let nudges =
            beside.into_iter().flat_map(|side| [0.5, 8.5, 16.5, 24.5, -8.5].map(|up| side + Vec3::Z * up));
        let position = nudges.map(|nudge| feet + nudge).find(|&feet| self.has_room(feet));
        // Those come first, though one may not be the nearest, because replays depend on where they lead.
        let position = position.or_else(|| self.nearest_room(feet));
        let position =
            position.ok_or_else(|| entity.error("origin", "a player here would be inside a wall"))?;
        let degrees = entity.number("angle")?.or(entity.vector("angles")?.map(|angles| angles.y));
        Ok(Spot { position, degrees: degrees.unwrap_or(0.0) })
    }

    /// Up to a player's width away along each axis, but never through a wall.
    fn nearest_room(&self, feet: Vec3) -> Option<Vec3> {
        let steps = || {
            [0.0].into_iter().chain([1.0, 4.5, 8.5, 16.5, 24.5, 32.5].into_iter().flat_map(|it| [it, -it]))
        };
        let mut nudges: Vec<Vec3> =
            steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| vec3(x, y, z)))).collect();
        nudges.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let middle = feet + WAIST;
        let is_buried = self.barriers.stuff_at(middle, Vec3::ZERO).is_some();
        let fits = |&nudge: &Vec3| {
            self.has_room(feet + nudge) && (is_buried || self.barriers.is_clear(middle, middle + nudge))
        };
        nudges.into_iter().find(fits).map(|nudge| feet + nudge)
    }

    pub fn has_room(&self, feet: Vec3) -> bool {
        self.barriers.stuff_at(feet + WAIST, HALF_BODY).is_none()
    }

    /// Whether a player is in up to the waist, and so swims.
    pub fn is_deep_at(&self, feet: Vec3) -> bool {
        self.rules_version > 1 && self.liquids.stuff_at(feet + WAIST, Vec3::ZERO).is_some()
    }

    /// The liquid that a player stands in.
    pub fn liquid_at(&self, feet: Vec3) -> Option<Stuff> {
        self.liquids.stuff_at(feet + Vec3::Z * 2.0, Vec3::ZERO)
    }

    pub fn gate_at(&self, feet: Vec3) -> Option<&Gate> {
        self.gates.iter().find(|gate| gate.brush.touches(feet + WAIST, HALF_BODY))
    }

    /// Lit on first use.
    pub fn scenery(&self) -> &Scenery {
        self.scenery.get_or_init(|| Scenery::of(self))
    }
}

fn flags(entity: &Entity<'_>) -> Result<u32, Problem> {
    Ok(entity.number("spawnflags")?.unwrap_or(0.0) as u32)
}

/// These only decorate or serve other modes. A door gets here only if it cannot move, and counts as open.
fn is_harmless(class: &str) -> bool {
    let kinds = [
        "info_",
        "ambient_",
        "path_",
        "monster_",
        "func_areaportal",
        "func_door",
        "trigger_changelevel",
        "target_position",
    ];
    kinds.iter().any(|kind| class.starts_with(kind)) || class.ends_with("illusionary")
}

/// The way that an entity points. An `angle` of -1 is up, and of -2 down.
fn direction(entity: &Entity<'_>) -> Result<Vec3, Problem> {
    Ok(match (entity.vector("angles")?, entity.number("angle")?) {
        (Some(angles), _) => heading(angles.y.to_radians(), -angles.x.to_radians()),
        (_, Some(-1.0)) => Vec3::Z,
        (_, Some(-2.0)) => Vec3::NEG_Z,
        (_, degrees) => heading(degrees.unwrap_or(0.0).to_radians(), 0.0),
    })
}

/// As Quake has it: ten times `speed`, with each part capped.
fn push(entity: &Entity<'_>) -> Result<Vec3, Problem> {
    let speed = entity.number("speed")?.unwrap_or(1000.0) * 10.0;
    Ok((direction(entity)? * speed).clamp(Vec3::splat(-2000.0), Vec3::splat(2000.0)))
}

/// The direction of a turn from the x axis and a tilt upward, in radians.
pub fn heading(yaw: f32, pitch: f32) -> Vec3 {
    let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (libm::sincosf(yaw), libm::sincosf(pitch));
    vec3(cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch)
}
