//! Times the one-against-one simulator and the master's decisions, on one thread.
//! `CUNNING_DATA` names the folder that holds `trainer/`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use cunning_core::games::{Entry, Progress, Setup};
use cunning_core::{Problems, Seed, Source};
use cunning_trainer::Trainer;
use cunning_trainer::commands::Workshop;

const PASSES: usize = 41;
const MATCHES: u64 = 40;

fn main() -> Result<(), Problems> {
    let folder = std::env::var_os("CUNNING_DATA").expect("set CUNNING_DATA to the folder of public data");
    let read = |name| Source::read(Path::new(&folder).join("trainer").join(name));
    let workshop = Workshop::open(Some(read("gamemaster.json")?), &[])?;
    let pool = workshop.read_pool(&read("great-league-pool.json")?)?;
    let size = pool.species.len();
    let pass = |_| {
        let start = Instant::now();
        (0..size).for_each(|row| drop(black_box(workshop.ratings(&pool, row, [1, 1]))));
        start.elapsed()
    };
    let passes = sorted((0..PASSES).map(pass).collect());
    println!(
        "simulator: {:.0} battles a second, median of {PASSES} passes; the best was {:.0}",
        (size * size) as f64 / passes[PASSES / 2].as_secs_f64(),
        (size * size) as f64 / passes[0].as_secs_f64()
    );

    let mut steps = Vec::new();
    for seed in 0..MATCHES {
        let mut setup = Setup::new(Seed(seed));
        setup.seats = vec!["master".into(), "random".into()];
        setup.files.insert("creatures.json", read("gamemaster.json")?);
        let (mut playing, mut start) = (Entry::of::<Trainer>().start(setup)?, Instant::now());
        while playing.step()? == Progress::Played {
            steps.push(std::mem::replace(&mut start, Instant::now()).elapsed());
        }
    }
    let steps = sorted(steps);
    println!(
        "master: {:.1?} at the 99th percentile of {} steps, {:.1?} at worst",
        steps[steps.len() * 99 / 100],
        steps.len(),
        steps[steps.len() - 1]
    );
    Ok(())
}

fn sorted(mut times: Vec<Duration>) -> Vec<Duration> {
    times.sort();
    times
}
