use cunning_core::games::{AgentId, Match, PERSON, Seat, Watch};
use cunning_core::{Status, Ticks};

use super::*;
use crate::decide::Position;

fn shipped(name: &str) -> &'static str {
    GAME.info().files.iter().find(|file| file.0 == name).unwrap().1
}

fn play_to(playing: &mut Match, tick: u32) {
    while playing.tick() < Ticks(tick) {
        playing.step().unwrap();
    }
}

fn built(playing: &Match) -> u64 {
    playing.scene(None)["sides"][0]["tally"]["built"].as_u64().unwrap()
}

/// Of so many matches from each seat, those that the first brain wins.
fn wins(brain: &str, other: &str, each: u64, map: Option<&str>) -> usize {
    let is_won = |&seed: &u64| {
        let seat = seed as usize % 2;
        let mut setup = setup(seed, if seat == 0 { [brain, other] } else { [other, brain] });
        setup.map = map.map(str::to_owned);
        let mut playing = GAME.start(setup).unwrap();
        playing.run().unwrap();
        assert!(playing.faults().is_empty() && playing.refusals() == 0, "{:?}", playing.faults());
        playing.outcome().winner == Some(Seat(seat))
    };
    (0..2 * each).filter(is_won).count()
}

#[test]
fn bdi_beats_each_fixed_strategy_and_they_beat_random() {
    for fixed in ["rush", "turtle", "boom"] {
        assert!(wins("bdi", fixed, 15, None) >= 21, "{fixed}");
        assert!(wins(fixed, "random", 40, None) >= 72, "{fixed}");
    }
}

#[test]
fn bdi_finds_its_way_round_rocks() {
    for map in ["straits.map", "crater.map"] {
        assert_eq!(wins("bdi", "random", 2, Some(map)), 4);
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
    assert!(wins("bdi", "bdi:skill=0.3", 3, None) >= 5);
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
