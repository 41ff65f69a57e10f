//! One agent puts `job(I)` and takes `job(X)` by turns: TuCSoN's own test. Then a match among a million.

use std::hint::black_box;

use cunning_tuples::*;

use crate::{Done, at_least, median, seconds};

const ROUNDS: usize = 11;
const PAIRS: u32 = 500_000;
/// Each with TuCSoN's operations a CPU-second, which were measured elsewhere, and the target's multiple of those.
const CASES: [(&str, &str, f64, f64); 2] = [
    ("no reactions", "", 39_000.0, 100.0),
    (
        "a reaction to each out",
        "reaction(out(job(_)), (operation, completion), (in(count(N)), M is N + 1, out(count(M)))).",
        14_000.0,
        200.0,
    ),
];

fn alternate(laws: &str, pairs: u32) -> Done {
    let (agent, job, take): (_, _, Request) =
        (Symbol::new("worker"), Symbol::new("job"), "in(job(X))".parse()?);
    let mut centres = Centres::new(Seed(1));
    let centre = centres.install("shop", &Laws::compile(&Source::new("shop.rsp", laws))?);
    centres.request(agent, centre, "out(count(0))".parse()?)?;
    for index in 0..pairs {
        centres.request(agent, centre, Request::new(Primitive::Out, Term::literal(job, (index,))))?;
        black_box(centres.request(agent, centre, take.clone())?);
    }
    assert_eq!(centres.tuples(centre), [Term::literal("count", (if laws.is_empty() { 0 } else { pairs },))]);
    Ok(())
}

/// A short round with the reaction.
pub fn work() -> Done {
    alternate(CASES[1].1, PAIRS / 20)
}

pub fn run() -> Done {
    for (name, laws, baseline, target) in CASES {
        let rate =
            f64::from(2 * PAIRS) / median((0..ROUNDS).map(|_| seconds(|| alternate(laws, PAIRS).unwrap())));
        let ratio = rate / baseline;
        println!(
            "{name}: {:.1} million a second; {ratio:.0}x TuCSoN's baseline {}",
            rate / 1e6,
            at_least(ratio, target)
        );
    }

    let (mut centres, agent, cell) = (Centres::new(Seed(1)), Symbol::new("worker"), Symbol::new("cell"));
    let (centre, anything) = (centres.install("map", &Laws::default()), parse("_")?);
    for index in 0..1_000_000u32 {
        let tuple = Term::literal(cell, (index / 1000, index % 1000, index));
        centres.request(agent, centre, Request::new(Primitive::Out, tuple))?;
    }
    let mut read = |index: u32| {
        let template = Term::literal(cell, (index * 7 % 1000, index * 13 / 100 % 1000, anything.clone()));
        assert!(matches!(
            centres.request(agent, centre, Request::new(Primitive::Rd, template)),
            Ok(Reply::Done(_))
        ));
    };
    let round = median((0..ROUNDS).map(|_| seconds(|| (0..100_000).for_each(&mut read))));
    println!("a match among a million: {:.2} µs", round * 10.0);
    Ok(())
}
