use cunning_core::games::{Files, GameDescriptor, PERSON, Seat, Setup};
use cunning_core::{Seed, Source, Ticks};
use cunning_debugger::{Comparison, History};

use crate::{edited, game, play_on, played};

fn fork_of(original: &History, edits: &[(String, Source)]) -> (History, Comparison) {
    let (mut fork, mut comparison) =
        (original.fork(None, Files::default(), edits).unwrap(), Comparison::new(original, None));
    fork.survey(|| true, &mut |step, playing| comparison.follow(step, playing));
    (fork, comparison)
}

/// By the rules alone, and with the brains thinking alongside.
fn assert_verifies(game: GameDescriptor, history: &mut History) {
    for playing in [game.play_back(history.recording()), game.re_run(history.recording())] {
        let mut playing = playing.unwrap();
        playing.run().unwrap();
        assert_eq!(
            (playing.checksum(), playing.divergence()),
            (history.head().checksum(), None),
            "{}",
            game.info().name
        );
    }
}

#[test]
fn a_fork_with_nothing_edited_never_parts() {
    for game in &crate::engine_games() {
        let mut original = played(*game, 300);
        original.seek(Ticks(37));
        let (mut fork, comparison) = fork_of(&original, &[]);
        assert!(comparison.parting.is_none() && comparison.drift.is_none(), "{}", game.info().name);
        assert_eq!(fork.head().checksum(), original.head().checksum());
        assert_verifies(*game, &mut fork);
    }
}

#[test]
fn an_edit_that_only_moves_lines_does_not_part_it() {
    for (name, file, start) in [
        ("brawler", "enemy.scxml", "<datamodel>"),
        ("dungeon", "arena.rsp", "%"),
        ("trainer", "weights.toml", "#"),
    ] {
        let mut original = played(game(name), 300);
        original.seek(Ticks(10));
        let (_, comparison) = fork_of(&original, &edited(&original, file, start, &format!("\n\n{start}")));
        assert!(comparison.parting.is_none(), "{name}: {:?}", comparison.parting);
    }
}

#[test]
fn an_edited_chart_parts_at_the_decision_that_it_changes_and_the_fork_verifies() {
    let mut original = played(game("brawler"), 600);
    original.seek(Ticks(330));
    let edits = edited(
        &original,
        "enemy.scxml",
        "chance(0.3 - 0.25 * skill)",
        "chance(0.3 - 0.25 * skill) &amp;&amp; false",
    );
    let (mut fork, comparison) = fork_of(&original, &edits);
    let parting = comparison.parting.unwrap();
    assert_eq!((parting.tick, parting.name.as_str()), (Ticks(337), "enemy-2"));
    assert!(parting.was.unwrap().options.iter().any(|option| option.label == "Choose -> Wander" && option.status == cunning_core::Status::Chosen));
    assert_ne!(fork.head().checksum(), original.head().checksum());
    assert_verifies(game("brawler"), &mut fork);
}

#[test]
fn a_broken_edit_is_refused_at_its_line() {
    let original = played(game("brawler"), 50);
    let edits = edited(&original, "enemy.scxml", r#"target="Die""#, r#"target="Dye""#);
    let problems = original.fork(None, Files::default(), &edits).err().unwrap();
    assert_eq!(problems.0[0].excerpt.as_ref().unwrap().line, 13);
}

/// Plays the first seat with legal actions at random.
fn play_as_person(history: &mut History, ticks: u32) {
    let mut dice = Seed(3).stream();
    for _ in 0..ticks {
        let playing = history.present().unwrap();
        if playing.must_act(Seat(0)) && !playing.is_over() {
            let mut pick = |legal: Vec<bool>| {
                let open: Vec<usize> = (0..legal.len()).filter(|&index| legal[index]).collect();
                open[dice.below(open.len())]
            };
            let chosen: Vec<usize> = playing.choices(Seat(0)).into_iter().map(&mut pick).collect();
            playing.submit(Seat(0), playing.action(Seat(0), &chosen).unwrap()).unwrap();
        }
        play_on(history, 1);
    }
}

#[test]
fn a_person_can_take_over_a_seat_of_every_game_and_the_fork_verifies() {
    for game in &crate::engine_games() {
        let mut original = played(*game, 100);
        original.seek(Ticks(20));
        let mut fork = original.fork(Some(Seat(0)), Files::default(), &[]).unwrap();
        play_as_person(&mut fork, 80);
        assert!(fork.tick() > Ticks(30) && fork.head().checksum() != original.head().checksum());
        assert_verifies(*game, &mut fork);
        let lanes = fork.lanes.window(Ticks::ZERO, fork.end(), 200, Ticks::ZERO).lanes;
        assert!(lanes.iter().flat_map(|lane| &lane.spans).any(|span| span.2 == "played by a person"));
        fork.seek(Ticks(25));
        assert_eq!(fork.shown().playing.setup().seats[0], PERSON);
    }
    assert!(played(game("brawler"), 1).fork(Some(Seat(1)), Files::default(), &[]).is_err());
}

#[test]
fn a_fork_repeats_what_a_person_did() {
    for game in &crate::engine_games() {
        let mut setup = Setup::new(Seed(1));
        setup.seats = vec![PERSON.to_owned()];
        let mut original = History::live(game.record(setup).unwrap());
        play_as_person(&mut original, 90);
        original.seek(Ticks(12));
        let (fork, comparison) = fork_of(&original, &[]);
        assert_eq!(
            (fork.head().checksum(), fork.head().person(), comparison.drift),
            (original.head().checksum(), None, None)
        );
    }
}
