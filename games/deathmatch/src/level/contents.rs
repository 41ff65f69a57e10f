//! What a brush is made of. The compilers of Quake 1 go by a texture's name, of Quake 2 by a face's flags, and of Quake 3
//! by a shader, of which a map has only the name.

use super::read::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuff {
    Wall,
    /// A wall that is not drawn, and lets the sun in.
    Sky,
    /// Stops players only.
    Clip,
    Water,
    Slime,
    Lava,
    /// A trigger, a mist, or a hint for a compiler.
    Nothing,
}

const NOT_SOLID: &[&str] = &[
    "antiportal",
    "areaportal",
    "botclip",
    "clip_mon",
    "clusterportal",
    "donotenter",
    "hintlocal",
    "lightgrid",
    "monsterclip",
    "nodrawnonsolid",
    "nodrop",
    "subtlehint",
];
/// Solid to shots as well as to players.
const FULL_CLIPS: &[&str] = &["weapclip", "full_clip", "fullclip"];
/// These only hide a face, so the brush's other faces say what it is.
const HIDDEN: &[&str] = &["skip", "nodraw", "caulk"];

/// The bits of a face's first number, in the order that they count. Quake 2 and 3 agree on them.
const CONTENTS: &[(u32, Stuff)] = &[
    (0x3, Stuff::Wall),
    (0x8, Stuff::Lava),
    (0x10, Stuff::Slime),
    (0x20, Stuff::Water),
    (0x1_0000, Stuff::Clip),
    // Mist, an area portal, a clip for monsters, an origin.
    (0x40 | 0x8000 | 0x2_0000 | 0x100_0000, Stuff::Nothing),
];
/// The bits of its second number.
const SKY: u32 = 0x4;
const HINT: u32 = 0x100;
const SKIP: u32 = 0x200;

/// Its folder, if it has one, and its own name.
fn split(texture: &str) -> (&str, &str) {
    let (folders, name) = texture.rsplit_once('/').unwrap_or(("", texture));
    (folders.rsplit('/').next().unwrap_or_default(), name)
}

/// For a texture's name in lower case.
pub fn is_drawn(texture: &str) -> bool {
    let name = split(texture).1;
    !HIDDEN.contains(&name) && !FULL_CLIPS.contains(&name) && Stuff::of_name(texture) != Stuff::Sky
}

fn liquid(name: &str) -> Stuff {
    match name {
        _ if name.contains("lava") => Stuff::Lava,
        _ if name.contains("slime") => Stuff::Slime,
        _ => Stuff::Water,
    }
}

impl Stuff {
    /// What stops a player.
    pub const BARRIERS: &[Stuff] = &[Stuff::Wall, Stuff::Sky, Stuff::Clip];
    /// What stops a shot, or sight.
    pub const WALLS: &[Stuff] = &[Stuff::Wall, Stuff::Sky];

    /// By the names of Quake 1. Version 1 of the rules knows only these, and looks only at a brush's first face.
    pub fn in_quake_1(texture: &str) -> Stuff {
        let name = split(texture).1;
        match name.strip_prefix(['*', '!']) {
            Some(name) => liquid(name),
            None if name.starts_with("sky") => Stuff::Sky,
            None if name.ends_with("clip") => Stuff::Clip,
            None if ["trigger", "hint", "hintskip", "origin"].contains(&name) => Stuff::Nothing,
            None => Stuff::Wall,
        }
    }

    fn of_name(texture: &str) -> Stuff {
        match split(texture) {
            (_, name) if NOT_SOLID.contains(&name) => Stuff::Nothing,
            (_, name) if FULL_CLIPS.contains(&name) => Stuff::Wall,
            ("liquids", name) | (_, name @ ("watercaulk" | "slimecaulk" | "lavacaulk")) => liquid(name),
            ("skies", _) => Stuff::Sky,
            ("fogs", _) => Stuff::Nothing,
            ("sfx", name) if name.contains("fog") => Stuff::Nothing,
            _ => Stuff::in_quake_1(texture),
        }
    }

    /// `None` if the face is only hidden.
    fn of_side(side: &Side<'_>) -> Option<Stuff> {
        let (texture, [contents, surface]) = (side.texture.to_lowercase(), side.flags);
        let by_flags = CONTENTS.iter().find(|it| contents & it.0 != 0).map(|it| it.1);
        match Stuff::of_name(&texture) {
            Stuff::Wall if FULL_CLIPS.contains(&split(&texture).1) => Some(Stuff::Wall),
            Stuff::Wall if surface & SKY != 0 => Some(Stuff::Sky),
            Stuff::Wall if HIDDEN.contains(&split(&texture).1) || surface & SKIP != 0 => by_flags,
            Stuff::Wall => Some(by_flags.unwrap_or(Stuff::Wall)),
            named => Some(named),
        }
    }

    pub fn of_brush(sides: &[Side<'_>]) -> Stuff {
        let is_named = |side: &Side<'_>, name: &str| split(side.texture).1.eq_ignore_ascii_case(name);
        if sides.iter().any(|side| is_named(side, "hint") || side.flags[1] & HINT != 0) {
            return Stuff::Nothing;
        }
        // A brush of `skip` is an unseen wall in Quake 1, whose textures have no folders, and nothing in the later games.
        let is_solid = |side: &Side<'_>| {
            is_named(side, "caulk") || !side.texture.contains('/') && side.flags[1] & SKIP == 0
        };
        let unseen = if sides.iter().any(is_solid) { Stuff::Wall } else { Stuff::Nothing };
        sides.iter().find_map(Stuff::of_side).unwrap_or(unseen)
    }
}
