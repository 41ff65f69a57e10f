use cunning_core::games::{AgentId, Match, PERSON, Seat, Watch};
use cunning_core::{Status, Ticks};

use super::*;
use crate::decide::Position;

fn shipped(name: &str) -> &'static str {
    GAME.info().files.iter().find(|file| file.0 == name).unwrap().1
}

fn play_to(playing: &mut Match, tick: u32) {
    while playing.tick() < Ticks(tick) && !playing.is_over() {
        playing.step().unwrap();
    }
}

fn built(playing: &Match) -> u64 {
    playing.scene(None)["sides"][0]["tally"]["built"].as_u64().unwrap()
}

/// Plays so many matches from each seat. Of each that the first brain wins, gives the seconds and whether the storm had come.
fn victories(brain: &str, other: &str, each: u64, set: &[&str]) -> Vec<(f64, bool)> {
    let victory = |seed: u64| {
        let seat = seed as usize % 2;
        let mut setup = setup(seed, if seat == 0 { [brain, other] } else { [other, brain] });
        setup.set = set.iter().map(|change| change.to_string()).collect();
        let mut playing = GAME.start(setup).unwrap();
        playing.run().unwrap();
        assert!(playing.faults().is_empty() && playing.refusals() == 0, "{:?}", playing.faults());
        (playing.outcome().winner == Some(Seat(seat)))
            .then(|| (playing.seconds(), playing.measures()[2] == 1.0))
    };
    (0..2 * each).filter_map(victory).collect()
}

#[test]
fn bdi_shoots_down_each_fixed_strategy_in_three_to_five_minutes_and_they_beat_random() {
    let mut seconds = Vec::new();
    for fixed in ["rush", "turtle", "boom"] {
        let won = victories("bdi", fixed, 15, &[]);
        let before_the_storm = won.iter().filter(|victory| !victory.1).count();
        assert!(won.len() >= 21 && 10 * before_the_storm >= 7 * won.len(), "{fixed}: {won:?}");
        seconds.extend(won.iter().map(|victory| victory.0));
        assert!(victories(fixed, "random", 10, &[]).len() >= 18, "{fixed}");
    }
    seconds.sort_by(f64::total_cmp);
    assert!((180.0..=300.0).contains(&seconds[seconds.len() / 2]), "{seconds:?}");
}

#[test]
fn bdi_wins_on_the_smallest_map_and_fights_on_a_large_one() {
    let won =
        ["rush", "turtle", "boom"].map(|fixed| victories("bdi", fixed, 15, &["width=10", "height=10"]).len());
    assert!(won.iter().sum::<usize>() >= 63, "{won:?}");

    let mut setup = setup(1, ["bdi", "turtle"]);
    setup.set = vec!["width=350".into()];
    let mut playing = GAME.start(setup).unwrap();
    let storm = playing.scene(None)["late"].as_u64().unwrap();
    play_to(&mut playing, storm as u32 - 1);
    assert!(playing.faults().is_empty() && playing.measures()[1] >= 20.0, "{:?}", playing.measures());
}

#[test]
fn bdi_finds_its_way_round_rocks() {
    for map in ["map=straits.map", "map=crater.map"] {
        assert_eq!(victories("bdi", "random", 2, &[map]).len(), 4);
    }
}

#[test]
fn less_skill_is_slower_and_weaker_with_the_same_resources() {
    let start = |brain| GAME.start(setup(1, [brain, PERSON])).unwrap();
    let (mut keen, mut dull) = (start("bdi"), start("bdi:skill=0"));
    assert_eq!(keen.scene(None), dull.scene(None));
    play_to(&mut keen, 120);
    play_to(&mut dull, 120);
    assert!(built(&keen) >= 2 * built(&dull) && built(&dull) > 0);
    assert!(victories("bdi", "bdi:skill=0.3", 3, &[]).len() >= 5);
}

#[test]
fn with_no_room_it_scraps_what_no_longer_serves() {
    let map = Source::new("full.map", "BDD.........b\nDDD..........\nDDD..........");
    let orders = Position::new(&map, None, Seed(1), Default::default()).unwrap().orders().unwrap();
    assert_eq!((orders[0].action, orders[0].structure, orders[0].x), ("scrap", "defence", 2));
    assert_eq!((orders[1].structure, orders[1].x, orders[1].y), ("collector", 2, orders[0].y));
}

#[test]
fn it_orders_no_more_than_it_can_pay_for() {
    let map = Source::new("open.map", "B...........b");
    let count = |resources| {
        Position::new(&map, Some(resources), Seed(1), Default::default()).unwrap().orders().unwrap().len()
    };
    assert_eq!([49, 50, 149, u32::MAX].map(count), [0, 1, 2, 3]);
}

#[test]
fn it_saves_up_and_remembers_only_what_it_really_built() {
    let mut playing = GAME.start(setup(1, ["bdi", PERSON])).unwrap();
    play_to(&mut playing, 280);
    let mind = serde_json::json!(playing.mind(AgentId(0)))["state"]["beliefs"].to_string();
    assert_eq!(mind.matches("built(").count() as u64, built(&playing));
}

#[test]
fn it_says_which_part_of_a_context_failed() {
    let mut playing = GAME.start(setup(1, ["bdi", PERSON])).unwrap();
    playing.watch(Watch::Everyone);
    let mut explanations = Vec::new();
    while explanations.is_empty() {
        playing.step().unwrap();
        explanations = playing.take_explanations();
    }
    assert_eq!(explanations.last().unwrap().question, "Which plan for `+!decide`?");
    let options = || explanations.iter().flat_map(|explanation| &explanation.options);
    assert!(options().any(|option| option.label == "opening" && option.status == Status::Chosen));
    let mend = options().find(|option| option.label == "mend").unwrap();
    assert_eq!(mend.condition.as_deref(), Some("map.repair(X, Y, Length, Gain)"));
    let mind = &serde_json::json!(playing.mind(AgentId(0)))["state"];
    assert_eq!(mind["intentions"].as_array().unwrap().len(), 4);
}

#[test]
fn an_edited_controller_takes_over_in_mid_match() {
    let mut playing = GAME.start(setup(1, ["bdi", PERSON])).unwrap();
    play_to(&mut playing, 50);
    let wall = "+!guard : buildable(X, Y) <- !propose(defence, 100, build(defence, X, Y)); !guard.\n";
    let edited = Source::new("defence.asl", &format!("{wall}{}", shipped("defence.asl")));
    playing.reload(&[("defence.asl".into(), edited)]).unwrap();
    play_to(&mut playing, 120);
    assert!(playing.faults().is_empty());
    assert!(playing.scene(None)["structures"].to_string().matches("defence").count() >= 2);
}

#[test]
fn an_agent_that_loops_is_stopped_until_its_file_is_mended() {
    let mut setup = setup(1, ["mine.asl", PERSON]);
    setup.files.insert("mine.asl", Source::new("mine.asl", "!play.\n+!play <- !play."));
    let mut playing = GAME.start(setup).unwrap();
    play_to(&mut playing, 100);
    assert!(playing.faults()[0].problem.message.contains("without acting"));
    playing.reload(&[("mine.asl".into(), Source::new("mine.asl", shipped("rush.asl")))]).unwrap();
    play_to(&mut playing, 140);
    assert!(built(&playing) > 0);
}

#[test]
fn a_misspelt_word_is_an_error_when_the_file_loads() {
    let mut setup = setup(1, ["mine.asl", PERSON]);
    setup
        .files
        .insert("mine.asl", Source::new("mine.asl", "!go.\n+!go : buildable(X, Y) <- biuld(attack, X, Y)."));
    let problem = GAME.start(setup).err().unwrap().to_string();
    assert!(problem.contains("mine.asl:2:27") && problem.contains("`build`"), "{problem}");
}
