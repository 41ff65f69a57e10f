use cunning_core::games::{Match, Setup};
use cunning_core::{Seed, Ticks};
use cunning_debugger::History;

use crate::{edited, game, play_on, played};

/// The world, and every agent's mind and last choices.
fn state(history: &History) -> String {
    let (run, agents) = (history.shown(), history.shown().playing.agents());
    let minds = agents
        .iter()
        .map(|agent| (run.playing.mind(agent.id), run.account(agent.id).map(|account| &account.chosen)));
    format!("{} {:?}", run.playing.checksum(), minds.collect::<Vec<_>>())
}

#[test]
fn a_seek_finds_the_world_and_the_minds_as_they_were_live_or_in_the_replay() {
    for game in &crate::engine_games() {
        let (mut live, mut states) = (played(*game, 0), Vec::new());
        while states.len() < 20 && !live.has_ended() {
            states.push((live.tick(), state(&live)));
            play_on(&mut live, 23);
        }
        let (mut replay, warning) = History::replay(*game, live.recording()).unwrap();
        replay.survey(|| true, &mut |_, _| {});
        assert_eq!((warning, replay.tick()), (None, Ticks::ZERO));
        let mut dice = Seed(5).stream();
        for _ in 0..12 {
            let (tick, expected) = &states[dice.below(states.len())];
            for history in [&mut live, &mut replay] {
                history.seek(*tick);
                assert!(state(history) == *expected, "{} at {tick}", game.info().name);
            }
        }
    }
}

#[test]
fn a_match_that_was_wound_back_goes_on_as_if_it_had_not_been() {
    for game in &crate::engine_games() {
        let (mut wound, mut plain) = (played(*game, 60), game.start(Setup::new(Seed(1))).unwrap());
        wound.seek(Ticks(10));
        wound.shown().foresee(wound.head().agents()[0].id);
        assert!(wound.present().is_none());
        play_on(&mut wound, 110);
        (0..120).for_each(|_| _ = plain.step().unwrap());
        assert_eq!(wound.present().map(|playing| Match::checksum(playing)), Some(plain.checksum()));
    }
}

#[test]
fn the_past_keeps_the_files_that_it_ran_on() {
    let mut history = played(game("brawler"), 200);
    let files = edited(&history, "enemy.scxml", "chance(0.2)", "chance(0.9)");
    history.present().unwrap().reload(&files).unwrap();
    play_on(&mut history, 200);
    for (tick, reloads) in [(199, 0), (300, 1), (20, 0)] {
        history.seek(Ticks(tick));
        assert_eq!(
            (history.shown().playing.reloads(), history.shown().playing.divergence()),
            (reloads, None)
        );
    }
}

#[test]
fn seeks_are_still_right_once_bookmarks_have_been_thinned() {
    let mut history = played(game("brawler"), 3001);
    let early = state(&history);
    play_on(&mut history, 4400);
    assert_eq!(history.tick(), Ticks(7401));
    history.seek(Ticks(3001));
    assert!(state(&history) == early);
}

#[test]
fn lanes_have_every_games_doings_and_events_in_no_more_detail_than_was_asked() {
    for game in &crate::engine_games() {
        let history = played(*game, 2500);
        let window = history.lanes.window(Ticks::ZERO, history.end(), 40, Ticks::ZERO);
        assert!(
            window.lanes.iter().any(|lane| lane.spans.len() > 1) && !window.marks.is_empty(),
            "{window:?}"
        );
        for lane in window.lanes {
            assert!(
                lane.spans.len() <= 40 && lane.spans.windows(2).all(|pair| pair[0].1 == pair[1].0),
                "{lane:?}"
            );
        }
    }
}
