//! Matches with brains, options and rule values drawn at random. `CUNNING_SOAK=10000` plays that many.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, OptionValues, Progress, Replay, Setup, TunableValue, Watch};
use cunning_core::{Seed, Source, Stream};
use rayon::prelude::*;

/// Extreme rules can make a match last for hours.
const MOST_TICKS: usize = 3600;

fn any_brain(game: &GameDescriptor, dice: &mut Stream) -> String {
    let brain = dice.pick(game.info().brains).unwrap();
    let options = brain.options.iter().filter_map(|option| {
        let value = match option.values {
            OptionValues::Number { least, most, .. } => {
                [least, most, least + dice.unit() * (most - least)][dice.below(3)].to_string()
            }
            OptionValues::Word { choices } => dice.pick(choices)?.to_string(),
            _ => return None,
        };
        dice.chance(0.5).then(|| format!("{}={value}", option.name))
    });
    format!("{}:{}", brain.name, options.collect::<Vec<_>>().join(","))
}

/// Mostly near the shipped value, and sometimes an end of its range.
fn any_value(figure: &TunableValue, dice: &mut Stream) -> String {
    let value = match dice.below(8) {
        0 => figure.least,
        1 => figure.most,
        _ => (figure.value * (0.25 + 3.0 * dice.unit().powi(2))).clamp(figure.least, figure.most),
    };
    if figure.is_whole { format!("{}", value.round()) } else { format!("{value:?}") }
}

fn any_rules(game: &GameDescriptor, dice: &mut Stream) -> Source {
    let name = game.info().rules_file;
    let shipped = Source::new(name, game.info().files.iter().find(|file| file.0 == name).unwrap().1);
    let (figures, mut lines) =
        (game.figures(&shipped), shipped.text().lines().map(str::to_owned).collect::<Vec<_>>());
    let share = (1 + dice.below(8)) as f64 / figures.len() as f64;
    for figure in figures.iter().rev() {
        if dice.chance(share) {
            let start = figure.at.column as usize - 1;
            lines[figure.at.line as usize - 1]
                .replace_range(start..start + figure.at.length as usize, &any_value(figure, dice));
        }
    }
    let mut text = lines.join("\n");
    let maps: Vec<_> =
        game.info().files.iter().map(|file| file.0).filter(|name| name.ends_with(".map")).collect();
    if let Some((map, line)) = dice.pick(&maps).zip(lines.iter().find(|line| line.starts_with("map ="))) {
        text = text.replace(line, &format!("map = \"{map}\""));
    }
    for (usual, other) in [("= \"classic\"", "= \"waves\""), ("= \"single\"", "= \"tournament\"")] {
        text = if dice.chance(0.5) { text.replace(usual, other) } else { text };
    }
    Source::new(name, &text)
}

/// Draws until the game accepts the set-up, plays it, and verifies its replay.
fn play(number: u64) {
    let (game, mut dice) = (&GAMES[number as usize % GAMES.len()], Seed(number).stream());
    let attempt = |_| {
        let mut setup = Setup::new(Seed(number));
        setup.seats = (0..game.info().usual_seats).map(|_| any_brain(game, &mut dice)).collect();
        setup.files.insert(game.info().rules_file, any_rules(game, &mut dice));
        game.record(setup).ok()
    };
    let mut playing = (0..100).find_map(attempt).expect("some set-up is accepted");
    playing.watch(if number.is_multiple_of(7) { Watch::Everyone } else { Watch::Nobody });
    for tick in 0..MOST_TICKS {
        if playing.step().unwrap() == Progress::Over {
            break;
        }
        if tick == 500 {
            // Rules that do not fit a match in progress are refused, and it goes on.
            let _ = playing.reload(&[(game.info().rules_file.to_owned(), any_rules(game, &mut dice))]);
        }
    }
    playing.scene(None);
    assert!(playing.measures().iter().all(|measure| measure.is_finite()), "{:?}", playing.measures());
    let replay = Replay::from_bytes(&playing.replay().unwrap().to_bytes()).unwrap();
    let mut again = game.play_back(Arc::new(replay)).unwrap();
    again.run().unwrap();
    assert_eq!((again.tick(), again.checksum()), (playing.tick(), playing.checksum()));
}

#[test]
fn random_brains_and_rules_never_panic_and_always_replay() {
    let count = std::env::var("CUNNING_SOAK").map_or(25, |count| count.parse().unwrap());
    let fails = |&number: &u64| catch_unwind(AssertUnwindSafe(|| play(number))).is_err();
    assert_eq!((0..count).into_par_iter().filter(fails).collect::<Vec<_>>(), [0; 0]);
}
