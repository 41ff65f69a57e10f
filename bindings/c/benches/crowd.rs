//! The crowd of `bindings/shared/README.md` on the runtime itself, which the other languages are measured against.

use std::time::{Duration, Instant};

use cunning_runtime::{Agent, Handle, In, Runtime, Seed, Source, Vocabulary};

const GUARDS: u64 = 10_000;
const FRAMES: u64 = 200;

#[derive(Default)]
struct World {
    frame: u64,
    actions: u64,
}

fn round() -> (Duration, u64) {
    let words = Vocabulary::<In<World>>::new()
        .fact("distance", "", |me| ((me.world.frame + 7 * me.id.0) % 40) as f64)
        .action("patrol()", "", |me, ()| me.world.actions += 1)
        .action("chase()", "", |me, ()| me.world.actions += 1);
    let (mut runtime, mut world) = (Runtime::new(words, Seed(1)), World::default());
    runtime.load(&[Source::new("guard.scxml", include_str!("../../shared/crowd/guard.scxml"))]).unwrap();
    for guard in 0..GUARDS {
        runtime.spawn(Agent::new(Handle(guard), &format!("guard{guard}")).brain("guard.scxml")).unwrap();
    }
    let mut step = |frame| {
        world.frame = frame;
        assert!(runtime.step(Duration::from_secs_f64(1.0 / 60.0), &mut world).is_empty());
    };
    step(0);
    let start = Instant::now();
    (1..=FRAMES).for_each(step);
    (start.elapsed(), world.actions)
}

fn main() {
    let mut rounds = [(); 5].map(|()| round());
    rounds.sort();
    println!("Rust\t{:.1}\t{}", rounds[2].0.as_nanos() as f64 / (GUARDS * FRAMES) as f64, rounds[2].1);
}
