use cunning_core::{Problem, Source};

use super::*;
use crate::level::{Goods, Level};

fn refusal(map: &str) -> (u32, String) {
    let Problem { excerpt, message, .. } = Level::load(&Source::new("bad.map", map)).unwrap_err();
    (excerpt.unwrap().line, message)
}

#[test]
fn a_malformed_brush_is_refused_with_its_line() {
    let good = block([0, 0, 100], [64, 64, 164], "wall");
    let top = "( 0 0 164 ) ( 0 1 164 ) ( 1 0 164 ) wall 0 0 0 1 1\n";
    // The floor takes lines 3 to 10, so this brush opens on 11 and its top is on 17.
    for (face, line, told) in [
        ("", 11, "open on one side"),
        ("( 0 0 50 ) ( 0 1 50 ) ( 1 0 50 ) wall 0 0 0 1 1\n", 11, "encloses nothing"),
        ("( 0 0 100 ) ( 0 1 100 ) ( 1 0 100 ) wall 0 0 0 1 1\n", 11, "encloses nothing"),
        ("( 0 0 164 ) ( 0 1 164 ) ( 0 2 164 ) wall 0 0 0 1 1\n", 17, "in a line"),
        ("( 0 0 164 ) ( 0 1 164 ) wall 0 0 0 1 1\n", 17, "three points"),
        ("( 0 0 NaN ) ( 0 1 164 ) ( 1 0 164 ) wall 0 0 0 1 1\n", 17, "a number"),
        ("( 0 0 164 ) ( 0 1 164 ) ( 1 0 164 ) wall 0 0\n", 17, "stops short"),
    ] {
        let (at, message) = refusal(&yard(&good.replace(top, face), ""));
        assert!(at == line && message.contains(told), "{at}: {message}");
    }
}

#[test]
fn a_level_that_cannot_be_played_is_refused_with_its_line() {
    assert_eq!(
        refusal(&yard("", "").replace("info_player_deathmatch", "info_null")),
        (2, "the level has no spawn point".into())
    );
    assert_eq!(
        refusal(&yard(&block([-99, -99, 0], [99, 99, 200], "wall"), "")).1,
        "a player here would be inside a wall"
    );
    assert_eq!(
        refusal(&yard("", "").replace("0 0 24", "0 0")),
        (14, "`origin` must be three numbers".into())
    );
    let gate = entity("trigger_teleport", &[("target", "nowhere")], "");
    assert_eq!(refusal(&yard("", &gate)), (18, "no entity has the `targetname` `nowhere`".into()));
    let whole = yard("", "");
    assert!((0..whole.len() - 2).all(|cut| Level::load(&Source::new("cut.map", &whole[..cut])).is_err()));
}

#[test]
fn the_valve_form_and_an_editors_habits_give_the_same_level() {
    let standard = yard(&block([100, -50, 0], [200, 50, 64], "{fence"), "");
    let valve = standard
        .replace(" 0 0 0 1 1", " [ 1 0 0 0 ] [ 0 -1 0 0.5 ] 0 1 1 // face")
        .replace('\n', " \r\n\r\n");
    let drawn = |map: &str| {
        serde_json::to_string(Level::load(&Source::new("a.map", map)).unwrap().scenery()).unwrap()
    };
    assert!(
        drawn(&standard).contains("{fence")
            && drawn(&format!("\u{feff}// Game: Quake\n{valve}")) == drawn(&standard)
    );
}

#[test]
fn entities_that_are_not_understood_share_one_warning() {
    let at = [("origin", "100 0 0")];
    let wall = block([300, -200, 0], [316, 200, 99], "wall");
    let entities = [
        entity("func_train", &[], &wall),
        entity("item_artifact_invisibility", &at, ""),
        entity("func_train", &[], ""),
        entity("weapon_supershotgun", &at, ""),
        entity("weapon_lightning", &[at[0], ("spawnflags", "2048")], ""),
    ];
    let level = Level::load(&Source::new("a.map", &yard("", &entities.concat()))).unwrap();
    let warnings: Vec<_> = level.warnings.iter().map(|warning| &warning.message).collect();
    assert_eq!(warnings, ["these entities are left out: `func_train`, `item_artifact_invisibility`"]);
    assert_eq!(
        level.items.iter().map(|item| item.goods).collect::<Vec<_>>(),
        [Goods::Weapon(Weapon::FlakCannon)]
    );
    assert!(level.has_room(Vec3::new(308.0, 0.0, 1.0)));
}
