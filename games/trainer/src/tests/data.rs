use cunning_core::games::Files;

use super::*;
use crate::data::Element;
use crate::data::teams::{self, Teams};

#[test]
fn the_shipped_creatures_cover_every_type_and_none_is_skipped() {
    let league = workshop().league;
    assert!(league.fieldable().count() >= 48 && league.warnings().is_empty());
    for element in Element::ALL {
        assert!(league.all_species().any(|(_, species)| species.types.contains(&element)));
        assert!(league.all_moves().iter().any(|blow| blow.figures.element == element));
    }
}

#[test]
fn pvpokes_new_fields_are_ignored_and_an_entry_that_cannot_be_modelled_is_named_and_skipped() {
    let source = edited_data(|data| {
        data["timestamp"] = json!("today");
        data["creatures"][0]["nativeStatBuffs"] = json!([0, 1]);
        data["creatures"][1]["formChange"] = json!({ "type": "toggle" });
        data["creatures"][2]["types"][0] = json!("stellar");
        data["creatures"][3]["baseStats"]["hp"] = json!(-4);
        data["creatures"][4]["chargedMoves"][0] = json!("BACK_ALLY");
        data["moves"][0]["turns"] = json!(2);
        data["moves"][2]["buffApplyChance"] = json!(0.5);
        data["moves"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "moveId": "ODD", "type": "fire", "power": 1, "energy": 0, "cooldown": 750 }));
        data["pokemon"] = data.as_object_mut().unwrap().remove("creatures").unwrap();
    });
    let league = Workshop::open(Some(source), &[], Default::default()).unwrap().league;
    let warnings = league.warnings();
    let named: Vec<_> = warnings.iter().map(|warning| warning.message.split('`').nth(1).unwrap()).collect();
    assert_eq!(named, ["ODD", "lanthorn", "dungaroo", "snickerel", "mugwing"]);
    assert_eq!(
        (warnings[4].help.as_deref(), warnings[4].excerpt.as_ref().unwrap().text.trim()),
        (Some("did you mean `BACK_ALLEY`?"), "\"BACK_ALLY\",")
    );
    assert!(league.find_species("lanthorn").unwrap_err().message.contains("changes form"));
    assert_eq!(league.all_species().count(), workshop().league.all_species().count() - 3);
}

#[test]
fn a_file_that_is_cut_off_says_so_at_its_end() {
    let text = shipped("creatures.json");
    for end in (0..text.len() - 2).step_by(211) {
        let problem = Workshop::open(Some(Source::new("cut.json", &text[..end])), &[], Default::default())
            .err()
            .unwrap()
            .0
            .remove(0);
        assert!(problem.message.contains("cut off"), "{problem}");
        assert_eq!(problem.excerpt.unwrap().line as usize, text[..end].trim_end().lines().count().max(1));
    }
}

#[test]
fn a_bad_roster_is_refused_with_the_entry_and_a_way_out() {
    let loafer = |change: fn(&mut Build)| {
        let mut loafer = build("loafer");
        change(&mut loafer);
        loafer
    };
    let cases = [
        (build("lofer"), "no species `lofer` in creatures.json; did you mean `loafer`?"),
        (build("zaplet"), "`zaplet` is in the roster twice"),
        (
            loafer(|it| it.fast = Some("HEAD_BONC".into())),
            "`loafer`: there is no move `HEAD_BONC` in creatures.json; did you mean `HEAD_BONK`?",
        ),
        (loafer(|it| it.fast = Some("SPOUT".into())), "`loafer`: it does not learn `SPOUT`"),
        (loafer(|it| it.fast = Some("STAMPEDE".into())), "`STAMPEDE` is not a fast move"),
        (loafer(|it| it.charged = Some(vec!["STAMPEDE".into(); 2])), "it has `STAMPEDE` twice"),
        (loafer(|it| it.charged = Some(Vec::new())), "one or two charged moves, not 0"),
        (
            loafer(|it| it.level = Some(40.0)),
            "over the limit of 1500; with these IVs it can be level 27 at most",
        ),
        (loafer(|it| it.level = Some(3.2)), "in half steps, not 3.2"),
        (loafer(|it| it.ivs = Some([0, 16, 0])), "from 0 to 15, not 16"),
    ];
    let mut playing = GAME.start(setup(1, [PERSON, "novice"], &[])).unwrap();
    for (bad, expected) in cases {
        let problem = playing
            .submit(Seat(0), json!({ "roster": [build("zaplet"), build("drippet"), bad] }))
            .unwrap_err();
        assert!(problem.message.contains(expected), "{problem}");
    }
}

#[test]
fn derived_slots_can_be_written_edited_and_read_back() {
    let workshop = workshop();
    let text = serde_json::to_string_pretty(&workshop.slots()).unwrap();
    let read =
        |text: &str| Teams::read(&workshop.league, &Source::new("slots.json", text)).map(|it| it.slots);
    let again = read(&text).unwrap();
    assert!(again.len() >= 6 && again.iter().all(|slot| slot.synergies.len() == 2));
    assert_eq!(serde_json::to_string_pretty(&teams::written(&workshop.league, &again)).unwrap(), text);
    let problem = read(&text.replacen("\"loafer\"", "\"lofer\"", 1)).unwrap_err();
    assert!(problem.excerpt.unwrap().text.contains("lofer") && problem.help.unwrap().contains("`loafer`"));
}

#[test]
fn a_weights_file_is_held_to_the_lotteries_and_facts_of_the_game() {
    for (from, to, help) in [
        ("[strategy.bait]", "[strategy.biat]", "`bait`"),
        ("foeShields > 0", "foeShield > 0", "`foeShields`"),
        ("[pause]", "[pauses]", "`pauses`"),
        ("reaction =", "reactions =", "`reactions`"),
    ] {
        let source = Source::new("weights.toml", &shipped("weights.toml").replacen(from, to, 1));
        assert!(
            GAME.inspect(&source, Files::default()).unwrap()[0].help.as_ref().unwrap().contains(help),
            "{to}"
        );
    }
}
