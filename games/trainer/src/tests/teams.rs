//! Files of teams in PvPoke's forms, and who may enter a league.

use std::collections::BTreeSet;

use super::*;

fn team(keys: &[&str]) -> Value {
    let member = |key: &&str| json!({"speciesId": key, "difficulty": 1});
    json!({"pokemon": keys.iter().map(member).collect::<Vec<_>>()})
}

fn slot(name: &str, keys: &[&str]) -> Value {
    let mut slot = team(keys);
    slot["slot"] = json!(name);
    slot
}

fn start(seed: u64, file: &Value, format: &str) -> Match {
    let mut setup = setup(seed, ["novice"; 2], &["slots=teams.json", &format!("format={format}")]);
    setup.files.insert("teams.json", Source::new("teams.json", &file.to_string()));
    GAME.start(setup).unwrap()
}

/// Each that comes up, as its keys with spaces between.
fn rosters(file: &Value, format: &str) -> BTreeSet<String> {
    let roster = |seed| {
        let mut playing = start(seed, file, format);
        playing.step().unwrap();
        let scene = playing.scene(None);
        let keys = scene["rosters"][1].as_array().unwrap().iter().map(|it| it["key"].as_str().unwrap());
        keys.collect::<Vec<_>>().join(" ")
    };
    (0..24).map(roster).collect()
}

const FIRST: [&str; 3] = ["loafer", "zaplet", "drippet"];
const SECOND: [&str; 3] = ["wickwit", "thimblit", "lanthorn"];

#[test]
fn a_preset_is_fielded_whole_and_in_order_and_two_fill_a_tournaments_roster() {
    let (first, second) = (FIRST.join(" "), SECOND.join(" "));
    for file in [json!({"presets": [team(&FIRST), team(&SECOND)]}), json!([team(&FIRST), team(&SECOND)])] {
        assert_eq!(rosters(&file, "single"), [first.clone(), second.clone()].into());
        assert_eq!(
            rosters(&file, "tournament"),
            [format!("{first} {second}"), format!("{second} {first}")].into()
        );
    }
}

#[test]
fn with_slots_and_presets_a_single_battle_has_either() {
    let met = rosters(&json!({"slots": [slot("all", &SECOND)], "presets": [team(&FIRST)]}), "single");
    let is_dealt = |roster: &&String| SECOND.iter().all(|key| roster.contains(key));
    assert_eq!(met.iter().filter(|it| !is_dealt(it)).collect::<Vec<_>>(), [&FIRST.join(" ")]);
    assert!(met.len() > 1);
}

#[test]
fn no_two_of_a_roster_have_one_role() {
    let mut all = slot("all", &[FIRST, SECOND].concat());
    (0..4).for_each(|index| all["pokemon"][index]["role"] = json!("tank"));
    assert!(
        rosters(&json!([all]), "single").iter().all(|it| it.contains("thimblit") && it.contains("lanthorn"))
    );
}

#[test]
fn a_member_that_cannot_be_used_is_skipped_with_a_warning() {
    let mut all = slot("all", &["nobody", "loafer", "wickwit", "thimblit", "lanthorn"]);
    let league = workshop().league;
    let known = &league.species(league.find_species("loafer").unwrap()).fast;
    let unlearnt =
        league.all_moves().iter().find(|it| it.figures.turns > 0 && !known.contains(&it.figures.id));
    (all["pokemon"][1]["fastMove"], all["synergies"]) = (json!(unlearnt.unwrap().key), json!(["none"]));
    let file = json!({"slots": [all]});
    let warnings = start(1, &file, "single").warnings();
    let expected = ["no species `nobody`", "`loafer`: it does not learn", "no slot `none`"];
    assert!(
        warnings.len() == 3 && warnings.iter().zip(expected).all(|it| it.0.message.contains(it.1)),
        "{warnings:?}"
    );
    assert!(rosters(&file, "single").iter().all(|roster| SECOND.iter().all(|key| roster.contains(key))));
}

#[test]
fn return_needs_room_for_level_25_and_a_species_over_the_limit_is_not_ranked() {
    let data = edited_data(|data| {
        let mut blow =
            data["moves"].as_array().unwrap().iter().find(|it| it["moveId"] == "STAMPEDE").unwrap().clone();
        blow["moveId"] = json!("RETURN");
        data["moves"].as_array_mut().unwrap().push(blow);
        for species in data["creatures"].as_array_mut().unwrap() {
            species["tags"] = json!(["shadoweligible"]);
            species["level25CP"] = json!(if species["speciesId"] == "loafer" { 1501 } else { 1500 });
            if species["speciesId"] == "drippet" {
                (species["levelFloor"], species["baseStats"]["atk"]) = (json!(40), json!(900));
            }
        }
    });
    let workshop = Workshop::open(Some(data), &[], Default::default()).unwrap();
    let pool = json!(FIRST.map(|key| json!({"species": key, "charged": ["RETURN"]})));
    let pool = workshop.read_pool(&Source::new("pool.json", &pool.to_string())).unwrap();
    assert_eq!(pool.species, ["loafer", "zaplet"]);
    assert_eq!(
        pool.warnings.iter().map(|it| &it.message).collect::<Vec<_>>(),
        [
            "`loafer`: it cannot have `RETURN` under 1500 CP, since purifying raises it to 1501",
            "`drippet` cannot enter this league, and is not ranked: it is over the CP limit of 1500 at its lowest level, 40"
        ]
    );
    let in_an_old_replay = crate::data::Charter { has_no_floors: true, ..workshop.league.charter.clone() };
    let league = crate::data::League::open(in_an_old_replay).unwrap();
    for key in FIRST {
        Build { charged: Some(vec!["RETURN".into()]), ..build(key) }.admit(&league).unwrap();
    }
}
