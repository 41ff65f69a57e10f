use std::sync::Arc;

use cunning_core::games::*;
use cunning_core::{Seed, Ticks};
use serde_json::json;

use crate::duel::{BRAIN_WAS_REWRITTEN, Duel};

const DUEL: GameDescriptor = GameDescriptor::of::<Duel>();

fn setup(seats: &[&str]) -> Setup {
    let mut setup = Setup::new(Seed(1));
    setup.seats = seats.iter().map(|seat| seat.to_string()).collect();
    setup
}

fn played(setup: Setup) -> Match {
    let mut playing = DUEL.record(setup).unwrap();
    playing.run().unwrap();
    playing
}

#[test]
fn a_turn_based_match_waits_for_a_person_only_on_their_turn() {
    let mut playing = played(setup(&[PERSON, "counter:hide=3"]));
    assert_eq!(playing.tick(), Ticks(0));
    assert!(playing.submit(Seat(0), json!(10)).unwrap_err().message.contains("too large"));
    assert!(playing.submit(Seat(1), json!(1)).is_err());
    for number in [7, 0] {
        playing.submit(Seat(0), json!(number)).unwrap();
    }
    assert_eq!(
        (playing.run().unwrap(), playing.tick(), playing.seconds()),
        (Progress::Waiting, Ticks(3), 2.0)
    );
    assert_eq!((playing.scene(Some(Seat(0))), playing.scene(None)), (json!([7]), json!([7, 3])));
    playing.submit(Seat(0), json!(3)).unwrap();
    assert_eq!((playing.run().unwrap(), playing.outcome().winner), (Progress::Over, Some(Seat(0))));

    let mut again = DUEL.re_run(Arc::new(playing.replay().unwrap())).unwrap();
    assert_eq!((again.run().unwrap(), again.divergence()), (Progress::Over, None));
}

#[test]
fn a_learner_takes_its_memory_to_the_next_match_and_into_its_replay() {
    let first = played(setup(&[]));
    let mut next = setup(&[]);
    next.memories = first.memories();
    let second = played(next);
    assert_eq!((first.tick(), second.tick()), (Ticks(20), Ticks(2)));

    let mut again = DUEL.re_run(Arc::new(second.replay().unwrap())).unwrap();
    assert_eq!((again.run().unwrap(), again.divergence()), (Progress::Over, None));
}

#[test]
fn a_brains_illegal_actions_are_refused_and_the_tick_limit_ends_the_match() {
    let drawn = played(setup(&["counter:pace=leap", "counter:pace=leap"]));
    assert_eq!((drawn.tick(), drawn.outcome().winner, drawn.refusals()), (Ticks(200), None, 199 - 6));
}

#[test]
fn a_changed_brain_breaks_no_replay_but_is_reported_when_re_run() {
    let replay = Arc::new(played(setup(&[])).replay().unwrap());
    BRAIN_WAS_REWRITTEN.set(true);
    let (mut viewed, mut re_run) = (DUEL.play_back(replay.clone()).unwrap(), DUEL.re_run(replay).unwrap());
    assert_eq!((viewed.run().unwrap(), viewed.divergence()), (Progress::Over, None));
    assert_eq!((re_run.run().unwrap(), re_run.checksum()), (Progress::Over, viewed.checksum()));
    assert!(re_run.divergence().unwrap().message.starts_with("from tick 3,"));
}

#[test]
fn a_replay_with_any_byte_changed_or_cut_off_is_refused() {
    let bytes = played(setup(&[])).replay().unwrap().to_bytes();
    let unchanged =
        |damaged: &[u8]| Replay::from_bytes(damaged).is_ok_and(|replay| replay.to_bytes() == bytes);
    for at in 0..bytes.len() {
        assert!(Replay::from_bytes(&bytes[..at]).is_err());
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x41;
        assert!(Replay::from_bytes(&damaged).is_err() || unchanged(&damaged), "byte {at}");
    }
}

#[test]
fn a_replay_whose_actions_were_altered_fails_to_verify() {
    let replay = played(setup(&["counter:hide=7", "counter:hide=8"])).replay().unwrap();
    let mut fields = encode(&replay);
    let hiding = fields.windows(4).position(|window| window == [1, 7, 1, 8]).unwrap();
    fields[hiding + 3] = 9;
    let mut altered = DUEL.play_back(Arc::new(decode(&fields).unwrap())).unwrap();
    assert!(altered.run().unwrap_err().to_string().contains("differs from its recording"));
}

#[test]
fn a_replay_from_a_later_release_says_so() {
    let problem = Replay::from_bytes(b"cunning replay 99\n...").unwrap_err();
    assert!(problem.message.contains("format version 99") && problem.help.unwrap().contains("newer release"));
}

#[test]
fn a_brain_is_a_name_or_a_file_with_checked_options() {
    for file in ["12:30/mine.count", "v2:final.count", r"\\?\C:\mine.count"] {
        assert_eq!(BrainSpec::parse(Duel::INFO, file).unwrap().file(), Some(file));
        assert_eq!(BrainSpec::parse(Duel::INFO, &format!("{file}:hide=2.5")).unwrap().number("hide"), 2.5);
    }
    let spec = BrainSpec::parse(Duel::INFO, r"C:\brains\mine.count: hide = 2.5 , pace=leap").unwrap();
    assert_eq!((spec.name(), spec.file()), ("counter", Some(r"C:\brains\mine.count")));
    assert_eq!((spec.number("hide"), spec.word("pace")), (2.5, "leap"));
    for (text, advice) in [
        ("conter", "did you mean `counter`?"),
        ("counter:hid=1", "did you mean `hide`?"),
        ("counter:hide=NaN", "from 0 to 9"),
        ("counter:hide", "from 0 to 9"),
        ("counter:pace=lep", "did you mean `leap`?"),
        ("counter:hide=1,hide=2", "given twice"),
    ] {
        assert!(BrainSpec::parse(Duel::INFO, text).unwrap_err().to_string().contains(advice), "{text}");
    }
}

#[test]
fn more_brains_than_seats_are_refused() {
    assert!(DUEL.start(setup(&["counter"; 3])).err().unwrap().to_string().contains("has 2 seats, not 3"));
}

#[test]
fn a_small_file_cannot_unpack_into_vast_lists_or_names() {
    let file =
        |bytes: Vec<u8>| [&b"cunning replay 2\n"[..], &zstd::encode_all(&bytes[..], 1).unwrap()].concat();
    let replay = |game: &str, seats: usize| {
        let mut setup = Setup::default();
        setup.seats = vec![String::new(); seats];
        // No ticks, actions, reloads or checksums, and an empty outcome.
        Replay::from_bytes(&file(encode(&(game, setup, [0u8; 8])))).map_err(|problem| problem.message)
    };
    assert_eq!(replay("duel", 2).unwrap().game(), "duel");
    assert!(replay("duel", 600_000).unwrap_err().contains("limits"));
    assert!(replay(&"a".repeat(5000), 2).unwrap_err().contains("longer"));
}

#[test]
fn a_replay_that_is_empty_or_longer_than_any_match_is_refused() {
    assert!(Replay::from_bytes(b"").unwrap_err().message.contains("the file is empty"));
    let started = DUEL.start(setup(&[])).unwrap();
    let open = |ticks: u32| {
        // No actions, reloads or checksums, and an empty outcome.
        let replay = decode(&encode(&("duel", started.setup(), ticks, [0u8; 7]))).unwrap();
        DUEL.play_back(Arc::new(replay)).err().map(|it| it.to_string())
    };
    assert_eq!(open(1 << 20), None);
    for ticks in [(1 << 20) + 1, u32::MAX] {
        assert!(open(ticks).unwrap().contains("longer than 1048576 ticks"));
    }
}
