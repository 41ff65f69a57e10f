//! Cunning beside its peers, on one thread. `benches/run` installs those, and `docs/speed.md` gives the method.
//! Arguments name the parts to run.

mod cases;
mod charts;
mod explanations;
mod handwritten;
mod maps;
mod matches;
mod plans;
mod rts;
mod trainer;
mod trees;
mod tuples;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use cunning_core::{Problem, Problems, Source};

type Done = Result<(), Problems>;
type Benchmark = (&'static str, fn() -> Done);

const PARTS: [Benchmark; 10] = [
    ("charts", charts::run),
    ("trees", trees::run),
    ("plans", plans::run),
    ("tuples", tuples::run),
    ("cases", cases::run),
    ("trainer", trainer::run),
    ("rts", rts::run),
    ("matches", matches::run),
    ("maps", maps::run),
    ("explanations", explanations::run),
];

fn main() -> Done {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, work] = &wanted[..]
        && flag == explanations::FLAG
    {
        return explanations::work(work);
    }
    for (name, run) in
        PARTS.iter().filter(|part| wanted.is_empty() || wanted.iter().any(|word| word == part.0))
    {
        println!("\n== {name}");
        run()?;
    }
    Ok(())
}

/// A file of the public data.
fn data(name: &str) -> Result<Source, Problem> {
    let folder = std::env::var_os("CUNNING_DATA");
    Source::read(
        Path::new(&folder.ok_or_else(|| Problem::new("set CUNNING_DATA to the folder of public data"))?)
            .join(name),
    )
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// The value that this share of them lie below.
fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

/// The numbers on the last line that a peer prints, or `None` if it is not installed.
fn ask_peer(name: &str, command: &mut Command) -> Option<Vec<f64>> {
    let output = command.output().ok().filter(|output| output.status.success());
    let Some(output) = output else {
        println!("{name} did not run; benches/run installs it");
        return None;
    };
    String::from_utf8(output.stdout).ok()?.lines().last()?.split(' ').map(|word| word.parse().ok()).collect()
}

fn at_least(value: f64, target: f64) -> String {
    format!("[target {target}: {}]", if value >= target { "met" } else { "MISSED" })
}

fn at_most(value: f64, target: f64) -> String {
    format!("[target {target}: {}]", if value <= target { "met" } else { "MISSED" })
}
