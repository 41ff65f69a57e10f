//! Against PvPoke's published data and results, in `$CUNNING_DATA/trainer`.

use super::*;
use crate::data::Spread;
use crate::data::teams::Teams;

fn read(name: &str) -> Source {
    let folder = std::env::var("CUNNING_DATA").expect("CUNNING_DATA names the folder of public data");
    Source::read(format!("{folder}/trainer/{name}")).unwrap()
}

fn published() -> Workshop {
    Workshop::open(Some(read("gamemaster.json")), &[], Default::default()).unwrap()
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn all_600_recorded_battles_are_reproduced() {
    let (workshop, battles) = (published(), read("battles.jsonl"));
    for line in battles.text().lines() {
        let recorded: Value = serde_json::from_str(line).unwrap();
        let replayed = json!(workshop.replay(&Source::new("line", line)).unwrap());
        assert_eq!(
            replayed,
            json!({ "after_charged": recorded["after_charged"], "end": recorded["end"] }),
            "{}",
            recorded["id"]
        );
    }
    assert_eq!(battles.text().lines().count(), 600);
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn all_400_stat_rows_match() {
    let (league, rows) = (published().league, read("stats.jsonl"));
    for line in rows.text().lines() {
        let (row, build): (Value, Build) =
            (serde_json::from_str(line).unwrap(), serde_json::from_str(line).unwrap());
        let spread = Spread::new(build.level.unwrap(), build.ivs.unwrap()).unwrap();
        let stats = league.species(league.find_species(&build.species).unwrap()).base.at(spread);
        let is_near = |ours: f64, name: &str| (ours - row[name].as_f64().unwrap()).abs() < 1e-9;
        assert!(
            is_near(stats.attack, "attack")
                && is_near(stats.defence, "defence")
                && row["hp"] == stats.hp
                && row["cp"] == stats.cp,
            "{line}"
        );
    }
    assert_eq!(rows.text().lines().count(), 400);
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn the_simulator_names_the_same_winner_in_nine_cells_of_ten_with_the_reversals_that_the_manual_counts() {
    let workshop = published();
    let pool = workshop.read_pool(&read("great-league-pool.json")).unwrap();
    let theirs: Value = serde_json::from_str(read("pool-ratings.json").text()).unwrap();
    let agreed = |row: usize| {
        let cells = workshop.ratings(&pool, row, [1, 1]).into_iter().enumerate().filter(|cell| cell.0 != row);
        cells
            .filter(|&(column, ours)| {
                i64::from(ours).cmp(&500) == theirs["ratings"][row][column].as_i64().unwrap().cmp(&500)
            })
            .count()
    };
    let agreed: usize = (0..100).map(agreed).sum();
    println!("agreed on {agreed} of 9900");
    assert!(agreed >= 8910, "{agreed}");
    assert_eq!(super::duels::reversals(&workshop, &pool.fighters), [(29, 19_800), (4, 59_400)]);
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn at_best_play_a_second_move_lowers_no_rating_in_either_pool() {
    let (shipped, published) = (workshop(), published());
    let pool = published.read_pool(&read("great-league-pool.json")).unwrap();
    let lowered = [(&shipped, &shipped.usual_pool()), (&published, &pool)]
        .map(|(workshop, pool)| super::best_play::lowered_by_a_second_move(workshop, &pool.fighters));
    assert_eq!(lowered, [[481, 0, 5724], [1504, 0, 19_800]]);
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn the_published_data_and_slots_are_played_as_they_are() {
    let league = published().league;
    assert_eq!((league.all_species().count(), league.warnings().len()), (1585, 1));
    assert_eq!(Teams::read(&league, &read("roster-slots.json")).unwrap().slots.len(), 8);
    for (seed, slots) in (0..).zip(["slots=''", "slots=slots.json"]) {
        let mut setup = setup(seed, ["novice", "master"], &["data=data.json", slots, "format=tournament"]);
        setup.files.insert("data.json", read("gamemaster.json"));
        setup.files.insert("slots.json", read("roster-slots.json"));
        let mut playing = GAME.start(setup).unwrap();
        playing.run().unwrap();
        assert!(playing.refusals() == 0 && playing.outcome().winner.is_some());
    }
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn in_the_great_league_three_species_are_barred_and_crobat_has_no_return() {
    let workshop = published();
    let barred = workshop.league.all_species().filter(|it| it.1.barred.is_some()).map(|it| it.1.key.as_str());
    assert_eq!(barred.collect::<Vec<_>>(), ["volcarona", "keldeo_ordinary", "regidrago"]);
    let pool = r#"[{"species":"crobat","charged":["RETURN"]}, {"species":"sableye","charged":["RETURN"]}]"#;
    let warnings = workshop.read_pool(&Source::new("pool.json", pool)).unwrap().warnings;
    assert!(
        warnings.len() == 1
            && warnings[0].message.contains("`crobat`: it cannot have `RETURN` under 1500 CP")
    );
}
