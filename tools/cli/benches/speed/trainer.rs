//! The one-against-one simulator, and the master's decisions.

use std::hint::black_box;

use cunning_core::Seed;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_trainer::Trainer;
use cunning_trainer::commands::Workshop;

use crate::{Done, at_least, data, median, quantile, seconds};

const PASSES: usize = 41;
const MATCHES: u64 = 40;
/// Battles a second, measured elsewhere.
const PVPOKE: f64 = 4750.0;

pub fn run() -> Done {
    let creatures = data("trainer/gamemaster.json")?;
    let workshop = Workshop::open(Some(creatures.clone()), &[], Default::default())?;
    let pool = workshop.read_pool(&data("trainer/great-league-pool.json")?)?;
    let size = pool.species.len();
    let pass =
        |_| seconds(|| (0..size).for_each(|row| drop(black_box(workshop.ratings(&pool, row, [1, 1])))));
    let rate = (size * size) as f64 / median((0..PASSES).map(pass));
    let ratio = rate / PVPOKE;
    println!(
        "simulator: {rate:.0} battles a second; {ratio:.0}x PvPoke's baseline {}",
        at_least(ratio, 100.0)
    );

    let mut steps = Vec::new();
    for seed in 0..MATCHES {
        let mut setup = Setup::new(Seed(seed));
        setup.seats = vec!["master".into(), "random".into()];
        setup.files.insert("creatures.json", creatures.clone());
        let mut playing = GameDescriptor::of::<Trainer>().start(setup)?;
        while !playing.is_over() {
            steps.push(1e3 * seconds(|| playing.step().unwrap()));
        }
    }
    let [slow, worst] = [0.99, 1.0].map(|share| quantile(steps.clone(), share));
    println!("master: {slow:.1} ms at the 99th percentile of {} steps, {worst:.1} at worst", steps.len());
    Ok(())
}
