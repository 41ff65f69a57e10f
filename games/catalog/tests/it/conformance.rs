use std::collections::BTreeSet;
use std::sync::Arc;

use cunning_catalog::GAMES;
use cunning_core::games::{Files, GameDescriptor, Match, PERSON, Progress, Replay, Seat, Setup, Watch};
use cunning_core::{Seed, Source, Stream};
use rayon::prelude::*;
use serde_json::Value;

/// Long enough for every game to get into its stride.
const TICKS: usize = 3000;

/// Each game with its default brains, then with each built-in brain in every seat.
fn line_ups() -> Vec<(GameDescriptor, Setup)> {
    let mut all = Vec::new();
    for game in GAMES {
        let brains =
            game.info().brains.iter().map(|brain| vec![brain.name.to_owned(); game.info().usual_seats]);
        for (seed, seats) in [Vec::new()].into_iter().chain(brains).enumerate() {
            let mut setup = Setup::new(Seed(seed as u64));
            setup.seats = seats;
            all.push((*game, setup));
        }
    }
    all
}

/// Plays on, and returns the checksum after each tick.
fn checksums(playing: &mut Match, ticks: usize) -> Vec<u64> {
    let step = |_| (playing.step().unwrap() == Progress::Played).then(|| playing.checksum());
    (0..ticks).map_while(step).collect()
}

fn name(playing: &Match) -> String {
    format!("{} {:?}", playing.info().name, playing.setup().seats)
}

#[test]
fn the_same_seed_gives_the_same_match_on_one_thread_and_on_two() {
    let play_all = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let play = |(game, setup): (GameDescriptor, Setup)| checksums(&mut game.start(setup).unwrap(), TICKS);
        pool.install(|| line_ups().into_par_iter().map(play).collect::<Vec<_>>())
    };
    assert!(play_all(1) == play_all(2));
}

#[test]
fn another_seed_gives_another_match() {
    for game in GAMES {
        let outcome = |seed| {
            let mut playing = game.start(Setup::new(Seed(seed))).unwrap();
            checksums(&mut playing, TICKS);
            playing.scene(None).to_string()
        };
        assert_ne!(outcome(1), outcome(2), "{}", game.info().name);
    }
}

#[test]
fn explaining_never_changes_a_match() {
    for (game, setup) in line_ups() {
        let by_default = setup.seats.is_empty();
        let (mut quiet, mut watched) = (game.start(setup.clone()).unwrap(), game.start(setup).unwrap());
        watched.watch(Watch::Everyone);
        let mut explained = 0;
        for _ in 0..TICKS {
            assert_eq!(checksums(&mut quiet, 1), checksums(&mut watched, 1), "{}", name(&quiet));
            assert!(quiet.take_explanations().is_empty());
            explained += watched.take_explanations().len();
        }
        assert!(explained > 0 || !by_default, "{} explained nothing", name(&quiet));
    }
}

#[test]
fn only_the_watched_agent_is_explained() {
    for game in GAMES {
        let mut playing = game.start(Setup::new(Seed(1))).unwrap();
        let agent = playing.agents().remove(0);
        playing.watch(Watch::Agent(agent.id));
        let mut explained = BTreeSet::new();
        for _ in 0..TICKS {
            playing.step().unwrap();
            explained.extend(playing.take_explanations().into_iter().map(|explanation| explanation.agent));
        }
        assert_eq!(explained, BTreeSet::from([agent.name]));
    }
}

#[test]
fn a_match_saved_or_cloned_on_the_way_continues_identically() {
    for (game, setup) in line_ups() {
        let mut original = game.record(setup).unwrap();
        for lead_up in [0, 1, 137, 900] {
            checksums(&mut original, lead_up);
            let (mut restored, mut cloned) = (game.restore(&original.save()).unwrap(), original.clone());
            let expected = checksums(&mut original, 500);
            assert!(checksums(&mut restored, 500) == expected, "{} restored", name(&original));
            assert!(checksums(&mut cloned, 500) == expected, "{} cloned", name(&original));
            assert!(restored.replay().unwrap().to_bytes() == original.replay().unwrap().to_bytes());
        }
    }
}

#[test]
fn a_whole_match_ends_by_its_limit_with_no_fault_and_its_replay_verifies() {
    for (game, setup) in line_ups() {
        let mut played = game.record(setup).unwrap();
        assert_eq!(played.run().unwrap(), Progress::Over);
        assert!(played.tick() < Match::MAX_TICKS, "{} has no tick limit", name(&played));
        assert_eq!((played.faults(), played.refusals()), (&[][..], 0), "{}", name(&played));
        assert_eq!(played.measures().len(), game.info().measures.len());
        assert_eq!(played.outcome().scores.len(), played.setup().seats.len());

        let replay = Arc::new(Replay::from_bytes(&played.replay().unwrap().to_bytes()).unwrap());
        for mut again in [game.play_back(replay.clone()).unwrap(), game.re_run(replay).unwrap()] {
            again.run().unwrap();
            assert_eq!((again.tick(), again.checksum()), (played.tick(), played.checksum()));
            assert_eq!(again.divergence(), None);
        }
    }
}

#[test]
fn reloading_files_that_mean_the_same_changes_nothing_and_replays() {
    for game in GAMES {
        let mut plain = game.start(Setup::new(Seed(1))).unwrap();
        let mut reloaded = game.record(Setup::new(Seed(1))).unwrap();
        for round in 1..=5 {
            assert!(checksums(&mut plain, 333) == checksums(&mut reloaded, 333), "after {round} rounds");
            let padded = |(name, source): (&str, &Source)| {
                (name.to_owned(), Source::new(name, &format!("{}\n", source.text())))
            };
            let files: Vec<_> = reloaded.setup().files.opened().map(padded).collect();
            reloaded.reload(&files).unwrap();
        }
        let mut again = game.re_run(Arc::new(reloaded.replay().unwrap())).unwrap();
        again.run().unwrap();
        assert_eq!(again.divergence(), None);
    }
}

#[test]
fn a_broken_file_is_refused_with_its_place_and_the_match_goes_on() {
    for game in GAMES {
        let mut playing = game.start(Setup::new(Seed(1))).unwrap();
        checksums(&mut playing, 300);
        let mut untouched = playing.clone();
        for (name, source) in untouched.setup().files.opened() {
            let broken = Source::new(name, &format!("{}\n<<< oops", source.text()));
            let problem = playing.reload(&[(name.to_owned(), broken)]).unwrap_err().0.remove(0);
            assert!(problem.file.as_deref() == Some(name) && problem.excerpt.is_some(), "{problem}");
        }
        assert!(checksums(&mut playing, 300) == checksums(&mut untouched, 300));
    }
}

fn people_in_every_seat(game: &GameDescriptor, seed: u64) -> Match {
    let mut setup = Setup::new(Seed(seed));
    setup.seats = vec![PERSON.to_owned(); game.info().usual_seats];
    game.record(setup).unwrap()
}

fn legal_action(playing: &Match, seat: Seat, random: &mut Stream) -> Value {
    let pick =
        |list: &Vec<bool>| *random.pick(&(0..list.len()).filter(|&at| list[at]).collect::<Vec<_>>()).unwrap();
    playing.action(seat, &playing.choices(seat).iter().map(pick).collect::<Vec<_>>()).unwrap()
}

#[test]
fn the_numeric_form_keeps_its_shape_and_its_legal_choices_are_legal() {
    for game in GAMES {
        let (mut playing, mut random) = (people_in_every_seat(game, 1), Seed(1).stream());
        let shape = |playing: &Match, seat| {
            (playing.observe(seat).len(), playing.choices(seat).iter().map(Vec::len).collect::<Vec<_>>())
        };
        let seats = || (0..game.info().usual_seats).map(Seat);
        let shapes: Vec<_> = seats().map(|seat| shape(&playing, seat)).collect();
        for _ in 0..1000 {
            for seat in seats().filter(|&seat| playing.must_act(seat)).collect::<Vec<_>>() {
                assert_eq!(shape(&playing, seat), shapes[seat.0]);
                assert!(playing.observe(seat).iter().all(|number| number.is_finite()));
                playing.submit(seat, legal_action(&playing, seat, &mut random)).unwrap();
            }
            assert_ne!(playing.step().unwrap(), Progress::Waiting);
        }
        assert_eq!(playing.refusals(), 0);
        assert!(playing.action(Seat(0), &[usize::MAX]).is_err());
    }
}

/// Replaces some of the numbers in an action with awkward ones.
fn corrupt(value: &mut Value, random: &mut Stream) {
    const AWKWARD: [i64; 9] = [-1, 0, 2, 9, 127, -128, 255, 65_536, i64::MAX];
    match value {
        Value::Number(_) if random.chance(0.1) => *value = (*random.pick(&AWKWARD).unwrap()).into(),
        Value::Array(items) => items.iter_mut().for_each(|item| corrupt(item, random)),
        Value::Object(fields) => fields.values_mut().for_each(|field| corrupt(field, random)),
        _ => {}
    }
}

#[test]
fn illegal_actions_are_refused_without_a_panic() {
    for game in GAMES {
        let (mut playing, mut random) = (people_in_every_seat(game, 2), Seed(2).stream());
        let (seats, mut refused) = (game.info().usual_seats, 0);
        for _ in 0..TICKS {
            for seat in (0..seats).map(Seat) {
                let anything: Vec<_> =
                    playing.choices(seat).iter().map(|list| random.below(list.len())).collect();
                let mut action = match random.chance(0.5) {
                    true => playing.action(seat, &anything).unwrap(),
                    false => legal_action(&playing, seat, &mut random),
                };
                corrupt(&mut action, &mut random);
                let to = if random.chance(0.1) { Seat(random.below(seats + 1)) } else { seat };
                refused += usize::from(playing.submit(to, action).is_err());
            }
            playing.step().unwrap();
        }
        assert!(refused > 0 && playing.tick().0 > 0);
        game.play_back(Arc::new(playing.replay().unwrap())).unwrap().run().unwrap();
    }
}

#[test]
fn shipped_files_have_no_warnings_and_can_share_a_folder() {
    let mut names = BTreeSet::new();
    for game in GAMES {
        for (name, text) in game.info().files {
            assert_eq!(game.inspect(&Source::new(name, text), Files::default()), Some(Vec::new()), "{name}");
            assert!(names.insert(name), "two games ship a file called {name}");
        }
    }
}
