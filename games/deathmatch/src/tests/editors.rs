//! Maps as editors save them, for the three Quakes.

use std::sync::Arc;

use super::*;
use crate::level::{Level, Stuff};

const INSIDE: Vec3 = Vec3::new(300.0, 0.0, 50.0);

fn load(map: &str) -> Arc<Level> {
    Level::load(&Source::new("a.map", map)).unwrap()
}

fn pillar(texture: &str) -> String {
    block([250, -50, 0], [350, 50, 100], texture)
}

fn pillars_stuff(level: &Level) -> Option<Stuff> {
    level.barriers.stuff_at(INSIDE, Vec3::ZERO).or(level.liquids.stuff_at(INSIDE, Vec3::ZERO))
}

#[test]
fn a_brush_is_what_its_games_compiler_makes_of_it() {
    use Stuff::*;
    for (first, rest, flags, expected) in [
        ("skip", "hint", "", None),
        ("wall", "HINT", "", None),
        ("skip", "skip", "", Some(Wall)),
        ("skip", "*water0", "", Some(Water)),
        ("wall", "wall", "-1", Some(Wall)),
        ("wall", "wall", "32", Some(Wall)),
        ("wall", "wall", "-1 -1 0", Some(Wall)),
        ("monsterclip", "monsterclip", "", None),
        ("playerclip", "playerclip", "", Some(Clip)),
        ("e1u1/skip", "e1u1/skip", "", None),
        ("e1u1/grate", "e1u1/grate", "64 0 0", None),
        ("e1u1/grate", "e1u1/grate", "131072 128 0", None),
        ("e1u1/grate", "e1u1/grate", "196608 128 0", Some(Clip)),
        ("e1u1/grate", "e1u1/grate", "134217728 0 0", Some(Wall)),
        ("e1u1/grate", "e1u1/grate", "2 16 0", Some(Wall)),
        ("e1u1/grate", "e1u1/grate", "0 256 0", None),
        ("e1u1/blue", "e1u1/blue", "32 8 0", Some(Water)),
        ("e1u1/red", "e1u1/red", "-2147483640 0 0", Some(Lava)),
        ("e1u1/night", "e1u1/night", "0 5 100", Some(Sky)),
        ("common/nodraw", "common/nodraw", "0 0 0", None),
        ("common/nodraw", "gothic/wall", "0 0 0", Some(Wall)),
        ("common/caulk", "common/caulk", "0 0 0", Some(Wall)),
        ("common/caulk", "liquids/slime1", "0 0 0", Some(Slime)),
        ("common/nodraw", "sfx/hellfog", "0 0 0", None),
        ("common/areaportal", "common/skip", "0 0 0", None),
        ("common/botclip", "common/botclip", "0 0 0", None),
        ("common/weapclip", "common/weapclip", "0 0 0", Some(Wall)),
        ("skies/stars", "skies/stars", "0 0 0", Some(Sky)),
    ] {
        let brush = pillar("@")
            .replacen('@', first, 1)
            .replace('@', rest)
            .replace(" 1 1\n", &format!(" 1 1 {flags}\n"));
        assert_eq!(pillars_stuff(&load(&yard(&brush, ""))), expected, "{first}, {rest}, {flags}");
    }
}

#[test]
fn an_omitted_layer_is_left_out_with_all_that_is_in_it() {
    let holder = |kind, id, more: &[(&str, &str)], brushes: &str| {
        entity("func_group", &[&[("_tb_type", kind), ("_tb_id", id)], more].concat(), brushes)
    };
    let map = |omits| {
        let entities = [
            entity("item_health", &[("origin", "99 0 0"), ("_tb_group", "3")], ""),
            entity("item_health", &[("origin", "-99 0 0"), ("_tb_group", "1")], ""),
            holder("_tb_group", "1", &[], ""),
            holder("_tb_group", "3", &[("_tb_group", "2")], &pillar("wall")),
            holder("_tb_group", "2", &[("_tb_layer", "1")], ""),
            holder("_tb_layer", "1", &[("_tb_layer_omit_from_export", omits)], &pillar("wall")),
        ];
        yard("", &entities.concat())
    };
    let found = |level: Arc<Level>| (pillars_stuff(&level), level.items.len());
    assert_eq!(found(load(&map("1"))), (None, 1));
    assert_eq!(found(load(&map("0"))), (Some(Stuff::Wall), 2));
    let in_an_old_replay = Level::load_under(1, &Source::new("a.map", &map("1"))).unwrap();
    assert_eq!(found(in_an_old_replay), (Some(Stuff::Wall), 2));

    let guide = entity("func_detail", &[("_omitbrushes", "1")], &pillar("wall"));
    assert_eq!(pillars_stuff(&load(&yard("", &guide))), None);

    let floor = block([-800, -200, -16], [800, 200, 0], "floor");
    let only_a_layer = [
        entity("worldspawn", &[("_tb_layer_omit_from_export", "1")], &pillar("wall")),
        holder("_tb_layer", "1", &[], &floor),
        entity("info_player_deathmatch", &[("origin", "0 0 24"), ("_tb_layer", "1")], ""),
        entity("item_health", &[("origin", "99 0 0")], ""),
    ];
    assert_eq!(found(load(&only_a_layer.concat())), (None, 0));
}

#[test]
fn comments_quoted_textures_and_coloured_lights_are_read() {
    let drawn = |map: &str| serde_json::to_string(load(map).scenery()).unwrap();
    let lit = |keys: &[(&str, &str)]| {
        yard(&pillar("wall"), &entity("light", &[&[("origin", "0 0 99")], keys].concat(), ""))
    };
    let plain = lit(&[("light", "200"), ("_color", "1 0 0")]);
    assert!(drawn(&lit(&[("light", "255 0 0 200")])) == drawn(&plain));
    assert!(drawn(&lit(&[("light", "200 0 0")])) == drawn(&plain));
    assert!(drawn(&lit(&[("light", "0 255 0 200")])) != drawn(&plain));
    assert!(drawn(&format!("; by QuArK\n{}", plain.replace(" 1 1\n", " 1 1;TX1 {\n"))) == drawn(&plain));
    assert!(drawn(&plain.replace("wall", "\"old stone/wall 1\"")).contains("old stone/wall 1"));
}

#[test]
fn an_exit_that_touches_a_wall_and_a_ceiling_is_moved_to_the_nearest_room() {
    let corner =
        block([300, -200, 0], [304, 200, 200], "wall") + &block([0, -200, 100], [300, 200, 104], "wall");
    let teleporter =
        entity("trigger_teleport", &[("target", "exit")], &block([-99, -9, 0], [-90, 9, 9], "trigger"));
    let exit = entity("info_teleport_destination", &[("targetname", "exit"), ("origin", "297 0 55")], "");
    let level = load(&yard(&corner, &(teleporter + &exit)));
    let crate::level::Effect::Teleport(spot) = level.gates[0].effect else { panic!() };
    assert_eq!(spot.position, Vec3::new(280.5, 0.0, 41.5));
}

#[test]
fn patches_and_brush_primitives_are_refused_by_name() {
    for (keyword, told) in [("patchDef2", "curved patches"), ("brushDef", "brush primitives")] {
        let map = yard(&format!("{{\n{keyword}\n{{\n}}\n}}\n"), "");
        let problem = Level::load(&Source::new("a.map", &map)).unwrap_err();
        assert!(problem.message.contains(told) && problem.excerpt.unwrap().text == keyword);
    }
}
