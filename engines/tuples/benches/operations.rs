//! One agent puts `job(I)` and takes `job(X)` by turns, on one thread: TuCSoN's own test. Then a match among a million.

use std::hint::black_box;
use std::time::Instant;

use cunning_tuples::*;

const ROUNDS: usize = 11;
const PAIRS: u32 = 500_000;
/// TuCSoN's operations a CPU-second were measured elsewhere; it is not run here.
const CASES: [(&str, &str, f64); 2] = [
    ("no reactions", "", 39_000.0),
    (
        "a reaction to each out",
        "reaction(out(job(_)), (operation, completion), (in(count(N)), M is N + 1, out(count(M)))).",
        14_000.0,
    ),
];

fn median(mut round: impl FnMut() -> Result<(), Problem>) -> Result<f64, Problem> {
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        let start = Instant::now();
        round()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[ROUNDS / 2].as_secs_f64())
}

fn main() -> Result<(), Problems> {
    let (agent, job, take): (_, _, Request) =
        (Symbol::new("worker"), Symbol::new("job"), "in(job(X))".parse()?);
    for (name, text, published) in CASES {
        let mut centres = Centres::new(Seed(1));
        let centre = centres.install("shop", &Laws::compile(&Source::new("shop.rsp", text))?);
        centres.request(agent, centre, "out(count(0))".parse()?)?;
        let seconds = median(|| {
            (0..PAIRS).try_for_each(|index| {
                centres.request(agent, centre, Request::new(Primitive::Out, Term::literal(job, (index,))))?;
                centres.request(agent, centre, take.clone()).map(|reply| drop(black_box(reply)))
            })
        })?;
        let counted = if text.is_empty() { 0 } else { PAIRS * ROUNDS as u32 };
        assert_eq!(centres.tuples(centre), [Term::literal("count", (counted,))]);
        let rate = f64::from(2 * PAIRS) / seconds;
        println!(
            "{name}: {:.1} million operations a second, {:.0} times TuCSoN's figure",
            rate / 1e6,
            rate / published
        );
    }

    let mut centres = Centres::new(Seed(1));
    let (centre, cell) = (centres.install("map", &Laws::default()), Symbol::new("cell"));
    let anything = parse("_")?;
    for index in 0..1_000_000u32 {
        centres.request(
            agent,
            centre,
            Request::new(Primitive::Out, Term::literal(cell, (index / 1000, index % 1000, index))),
        )?;
    }
    let seconds = median(|| {
        (0..100_000u32).try_for_each(|index| {
            let template = Term::literal(cell, (index * 7 % 1000, index * 13 / 100 % 1000, anything.clone()));
            centres
                .request(agent, centre, Request::new(Primitive::Rd, template))
                .map(|reply| assert!(matches!(reply, Reply::Done(_))))
        })
    })?;
    println!("a match among a million: {:.2} microseconds", seconds * 10.0);
    Ok(())
}
