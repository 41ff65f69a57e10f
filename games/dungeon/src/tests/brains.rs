use cunning_core::games::{Match, Seat};

use super::*;

fn seated(mut setup: Setup, seats: [&str; 4]) -> Match {
    setup.seats = seats.map(str::to_owned).into();
    GAME.start(setup).unwrap()
}

fn wins(seat: usize, brain: &str, battles: u64) -> usize {
    let is_won = |&seed: &u64| {
        let mut seats = ["random"; 4];
        seats[seat] = brain;
        let mut playing = seated(setup(seed, "", &[]), seats);
        playing.run().unwrap();
        assert!(playing.faults().is_empty());
        playing.outcome().winner == Some(Seat(seat))
    };
    (0..battles).filter(is_won).count()
}

#[test]
fn among_random_walkers_the_paladin_wins_about_five_in_six() {
    let won = wins(PALADIN, "random", 150);
    assert!((112..=137).contains(&won), "{won}");
}

#[test]
fn a_scripted_ranger_wins_at_least_twice_as_often_as_a_random_one() {
    let [scripted, random] = ["scripted", "random"].map(|brain| wins(RANGER, brain, 100));
    assert!(random > 0 && scripted >= 2 * random, "{scripted} and {random}");
}

#[test]
fn both_thinking_brains_pounce_on_the_weak_and_keep_clear_of_the_strong() {
    for brain in ["scripted", "bdi"] {
        let first_step = |set: &[&str]| {
            let mut playing = seated(setup(1, "...GT#R#P", set), [brain, "person", "random", "random"]);
            while playing.scene(None)["figures"][0]["cell"]["x"] == 3 {
                assert_eq!(
                    playing.step().unwrap(),
                    cunning_core::games::Progress::Played,
                    "the Troll must not be first"
                );
            }
            playing.scene(None)["figures"][0]["cell"]["x"].clone()
        };
        assert_eq!(first_step(&["troll.life=50", "ranger.life=9", "paladin.life=9"]), 4, "{brain}");
        assert_eq!(first_step(&["troll.life=500"]), 2, "{brain}");
        if brain == "scripted" {
            assert_eq!(first_step(&["troll.life=50"]), 2, "it lies low while the Paladin is stronger");
            assert_eq!(first_step(&["troll.life=10"]), 4, "but takes easy prey");
        }
    }
}

fn with_character(text: &str) -> Match {
    let mut setup = setup(1, "G..#T#R#P", &[]);
    setup.files.insert("mine.asl", Source::new("mine.asl", text));
    let mut playing = seated(setup, ["mine.asl", "random", "random", "random"]);
    for _ in 0..8 {
        playing.step().unwrap();
    }
    playing
}

#[test]
fn an_agentspeak_character_reads_only_its_percepts_and_writes_only_its_move() {
    for forbidden in [
        "rdp(arena, 'Troll'(_, _, _))",
        "out(arena, 'Goblin wins')",
        "out(hell, 'Wall'(1, 0))",
        "inp(hell, 'Wall'(_, _))",
        "out(arena, move(west))",
    ] {
        let playing = with_character(&format!(
            "!go. +!go <- !try; in(arena, turn(_)); rd(hell, 'Wall'(3, 0)); out(arena, move(east)); in(arena, turn(_)); out(arena, move(east)).
             +!try <- {forbidden}; .drop_intention(go). -!try."
        ));
        assert!(playing.faults().is_empty(), "{forbidden}");
        assert_eq!(playing.scene(None)["figures"][0]["cell"]["x"], 2);
    }
}

#[test]
fn a_character_that_never_moves_is_reported_and_the_battle_goes_on() {
    for text in ["!go. +!go <- !go.", "!go. +!go <- in(arena, nothing).", ""] {
        let playing = with_character(text);
        assert!(playing.faults()[0].problem.message.contains("made no move") && playing.tick().0 == 8);
    }
}
