//! One query at a time among 112 and 100,000 random cases of ten features, with no window.
//! `peers.py` then times faiss and scikit-learn on the same numbers, if `python3` has them.

use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use cunning_cases::*;

const QUERIES: usize = 2000;
/// Each feature's highest value and weight. An index gains least when all count alike.
const SCHEMAS: [(&str, [(f32, f32); 10]); 2] = [
    (
        "deathmatch",
        [
            (25., 10.),
            (1., 45.),
            (60., 3.),
            (30., 5.),
            (1., 30.),
            (100., 10.),
            (25., 10.),
            (3., 15.),
            (8., 3.),
            (1., 30.),
        ],
    ),
    ("even", [(1., 1.); 10]),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, features) in SCHEMAS {
        for size in [112, 100_000] {
            let mut random = Seed(1).stream();
            let mut draw = |count| -> Vec<[f32; 10]> {
                (0..count).map(|_| features.map(|(most, _)| random.between(0.0, most))).collect()
            };
            let (cases, queries) = (draw(size), draw(QUERIES));
            let feature = |(at, &(most, weight))| Feature::new(&format!("f{at}"), 0.0..=most, weight);
            let mut learning = Learning::new(Seed(1));
            learning.window = None;
            let schema = Schema::new(features.iter().enumerate().map(feature))?;
            let base = CaseBase::new(schema, learning, cases.iter().map(|&case| (case, ())))?;

            let round = |_| {
                let start = Instant::now();
                queries.iter().for_each(|query| _ = black_box(base.retrieve(black_box(query))));
                start.elapsed().as_secs_f64() * 1e6 / QUERIES as f64
            };
            let ours = (0..5).map(round).fold(f64::MAX, f64::min);
            println!("{name}, {size} cases: {ours:.2} µs");

            let weigh = |points: &[[f32; 10]]| -> Vec<[f32; 10]> {
                points.iter().map(|point| std::array::from_fn(|at| point[at] * features[at].1)).collect()
            };
            let mut peers = Command::new("python3");
            let mut peers = peers.args(["-c", include_str!("peers.py")]).stdin(Stdio::piped()).spawn()?;
            let job = serde_json::to_vec(&(weigh(&cases), weigh(&queries), ours))?;
            peers.stdin.take().ok_or("no pipe")?.write_all(&job)?;
            peers.wait()?;
        }
    }
    Ok(())
}
