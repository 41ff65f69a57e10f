//! A roster may not hold a creature and its own shadow.

use super::*;

/// Three creatures and their shadows, so that most rosters drawn by chance would break the rule.
fn among_shadows(seed: u64, seats: [&str; 2], set: &[&str]) -> Setup {
    let data = edited_data(|data| {
        let plain = data["creatures"].as_array().unwrap()[..3].to_vec();
        let shadows = plain.iter().cloned().map(|mut it| {
            it["speciesId"] = json!(format!("{}_shadow", it["speciesId"].as_str().unwrap()));
            it["tags"] = json!(["shadow"]);
            it
        });
        data["creatures"] = shadows.chain(plain.clone()).collect();
    });
    let mut setup = setup(seed, seats, set);
    setup.files.insert("creatures.json", data);
    setup
}

#[test]
fn a_person_is_refused_the_pair() {
    let mut playing = GAME.start(among_shadows(1, [PERSON, "novice"], &[])).unwrap();
    let mut submit = |last| {
        playing.submit(Seat(0), json!({"roster": [build("thimblit"), build("lanthorn"), build(last)]}))
    };
    assert!(submit("thimblit_shadow").unwrap_err().message.contains("its own shadow"));
    submit("dungaroo_shadow").unwrap();
}

#[test]
fn no_brain_and_no_stock_roster_draws_the_pair() {
    for seed in 0..20 {
        let mut playing = GAME.start(among_shadows(seed, [PERSON, "elite"], &[])).unwrap();
        step_meekly(&mut playing);
        assert_eq!(playing.refusals(), 0);
    }
}

#[test]
fn a_tournament_needs_six_that_can_share_a_roster() {
    let problems = GAME.start(among_shadows(1, ["novice"; 2], &["format=tournament"])).err().unwrap();
    assert!(problems.to_string().contains("fewer than 6 species"));
}

#[test]
fn a_teams_shadow_type_picks_the_shadow() {
    let mut setup = among_shadows(1, ["novice"; 2], &["slots=teams.json"]);
    let members = [("thimblit", " Shadow"), ("lanthorn", "purified"), ("dungaroo", "shady")]
        .map(|(key, kind)| json!({"speciesId": key, "shadowType": kind}));
    setup.files.insert("teams.json", Source::new("teams.json", &json!([{"pokemon": members}]).to_string()));
    let mut playing = GAME.start(setup).unwrap();
    playing.step().unwrap();
    let roster = &playing.scene(None)["rosters"][1];
    assert_eq!([&roster[0]["key"], &roster[1]["key"]], ["thimblit_shadow", "lanthorn"]);
    assert!(playing.warnings()[0].message.contains("not `shady`"));
}
