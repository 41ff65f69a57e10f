//! What recording costs a game that does little but step its brains, and how fast the recording is played again.

#[path = "../examples/plaza/world.rs"]
mod world;

use std::time::{Duration, Instant};

use cunning_runtime::RecordOptions;
use cunning_runtime::recording::{Player, Recording};
use world::{FRAME, Plaza};

const WALKERS: u64 = 1000;
const FRAMES: u32 = 3600;

fn main() -> Result<(), cunning_runtime::Problems> {
    let plaza = Plaza::new(WALKERS);
    let mut games = [(plaza.runtime()?, plaza.clone()), (plaza.runtime()?, plaza)];
    games[1].0.record(RecordOptions::new("Plaza"))?;
    // The two take turns, so that both meet the same load on the machine.
    let mut times = [Duration::ZERO; 2];
    for _ in 0..FRAMES {
        for ((runtime, plaza), time) in games.iter_mut().zip(&mut times) {
            let began = Instant::now();
            assert!(runtime.step(FRAME, plaza).is_empty());
            plaza.advance();
            *time += began.elapsed();
        }
    }
    let [plain_time, recorded_time] =
        times.map(|time| time.as_secs_f64() * 1e9 / f64::from(FRAMES) / WALKERS as f64);
    let ratio = recorded_time / plain_time;
    println!(
        "a step of one of {WALKERS} agents: {plain_time:.0} ns, and {recorded_time:.0} ns recorded ({ratio:.2}x)"
    );

    let (runtime, began) = (&games[1].0, Instant::now());
    let (bytes, packing) = (runtime.recording().unwrap_or_default(), began.elapsed());
    let recording = Recording::from_bytes(&bytes)?;
    let seconds = f64::from(recording.end() - recording.first()) / 60.0;
    println!("64 MiB keeps {seconds:.0} s; its file is {} MiB, and takes {packing:.1?}", bytes.len() >> 20);
    for explains in [false, true] {
        let (began, mut calls) = (Instant::now(), 0);
        for track in recording.tracks().take(100) {
            let mut player = Player::near(&recording, track, 0)?;
            while player.next(&recording, u32::MAX, explains)?.is_some() {
                calls += 1;
            }
            assert_eq!(player.divergence(), None);
        }
        println!("played again, explaining {explains}: {:.1?} a call", began.elapsed() / calls);
    }
    Ok(())
}
