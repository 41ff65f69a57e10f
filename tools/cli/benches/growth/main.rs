//! Each job at a usual size and at ten times that. All are linear in their size, so a ratio near 10 is right.

mod editors;
mod engines;
mod games;
mod runtime;

use std::time::Instant;

use cunning_core::{Problems, Source};

type Done = Result<(), Problems>;
type Job = (&'static str, usize, fn(usize) -> Done);

const JOBS: &[Job] = &[
    ("states: load a ring, and walk it", 400, engines::states),
    ("nodes: load a tree, and tick each", 1000, engines::nodes),
    ("plans: load, and run each", 1000, engines::plans),
    ("beliefs: add, and look each up", 10_000, engines::beliefs),
    ("tuples: put, and take each", 10_000, engines::tuples),
    ("requests: wait, and be served in another order", 1000, engines::requests),
    ("intentions: sleep, and wake one at a time", 4000, engines::sleepers),
    ("cases: load, and retrieve 1,000 times", 10_000, engines::cases),
    ("agents: spawn, step, save, restore and despawn", 2000, runtime::agents),
    ("agents: record 20 frames, and play them again", 500, runtime::recorded_agents),
    ("frames: record four agents, and play them again", 3000, runtime::recorded_frames),
    ("targets: look at them for 600 frames", 100, runtime::targets),
    ("states: draw them", 100, editors::drawing),
    ("states: index their names, and rename one", 400, editors::names),
    ("brushes: load, navigate and play a second", 200, games::brushes),
    ("minutes: record a deathmatch", 3, games::minutes),
];

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// A chart in which `go` leads from each state to the next.
fn ring(count: usize) -> Source {
    let state = |index| {
        format!(r#"<state id="s{index}"><transition event="go" target="s{}"/></state>"#, (index + 1) % count)
    };
    Source::new("ring.scxml", &format!("<scxml>{}</scxml>", lines(count, state)))
}

fn main() {
    println!("\n== growth");
    for (name, usual, job) in JOBS.iter().copied() {
        let [(time, bytes), (more_time, more_bytes)] = [usual, 10 * usual].map(|size| {
            let round = |_| {
                let start = Instant::now();
                let peak = allocation_counter::measure(|| job(size).unwrap()).bytes_max;
                (start.elapsed(), peak as f64 / 1e6)
            };
            (0..3).map(round).min_by_key(|round| round.0).unwrap()
        });
        println!(
            "{name}; {usual}: {time:.1?}, {bytes:.1} MB; ten times: {:.1}x the time, {:.1}x the memory",
            more_time.div_duration_f64(time),
            more_bytes / bytes
        );
    }
}
