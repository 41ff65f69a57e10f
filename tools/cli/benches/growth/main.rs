//! Each job at a usual size and at ten times that. All are linear in their size, so a ratio near 10 is right.

use std::fmt::Write;
use std::time::{Duration, Instant};

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Problems, Seed, Source};

type Done = Result<(), Problems>;
type Job = (&'static str, usize, fn(usize) -> Done);

const JOBS: [Job; 9] = [
    ("states: load a ring, and walk it", 400, states),
    ("plans: load, and run each", 1000, plans),
    ("beliefs: add, and look each up", 10_000, beliefs),
    ("tuples: put, and take each", 10_000, tuples),
    ("requests: wait, and be served in another order", 1000, requests),
    ("intentions: sleep, and wake one at a time", 4000, sleepers),
    ("cases: load, and retrieve 1,000 times", 10_000, cases),
    ("brushes: load, navigate and play a second", 200, brushes),
    ("minutes: record a deathmatch", 3, minutes),
];

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn states(count: usize) -> Done {
    use cunning_statechart::*;
    let state = |index| {
        format!(r#"<state id="s{index}"><transition event="go" target="s{}"/></state>"#, (index + 1) % count)
    };
    let chart = Chart::<()>::compile(
        &Source::new("ring", &format!("<scxml>{}</scxml>", lines(count, state))),
        &Vocabulary::new(),
    )?;
    let (mut scratch, go) = (Scratch::new(), Event::new("go"));
    let mut agent = chart.start(Seed(1), &mut (), &mut scratch)?;
    (0..count).try_for_each(|_| chart.send(&mut agent, &go, &mut (), &mut scratch))?;
    assert!(chart.is_in(&agent, "s0"));
    Ok(())
}

fn think(text: &str) -> Done {
    use cunning_bdi::*;
    let mut agent =
        Program::<()>::compile(&[Source::new("plans", text)], &Vocabulary::new())?.start("bob", Seed(1));
    agent.think(Duration::ZERO, u32::MAX, &mut ())?;
    assert_eq!(agent.drain_output().collect::<Vec<_>>(), [Output::Line("done".into())]);
    Ok(())
}

fn plans(count: usize) -> Done {
    think(&format!(
        "!g0. {} +!g{count} <- .print(done).",
        lines(count, |index| format!("+!g{index} <- !g{}.", index + 1))
    ))
}

fn beliefs(count: usize) -> Done {
    think(&format!(
        "!go. +!go <- for (.range(I, 1, {count})) {{ +b(I, I mod 7) }}; for (.range(J, 1, {count})) {{ ?b(J, _) }}; .print(done)."
    ))
}

fn tuples(count: usize) -> Done {
    use cunning_tuples::*;
    let mut centres = Centres::new(Seed(1));
    let centre = centres.install("board", &Laws::default());
    for primitive in [Primitive::Out, Primitive::In] {
        for index in 0..count {
            centres.request(
                centre,
                centre,
                Request::new(primitive, Term::literal("cell", (index * 7919 % count, 0))),
            )?;
        }
    }
    assert!(centres.tuples(centre).is_empty());
    Ok(())
}

fn requests(count: usize) -> Done {
    use cunning_tuples::*;
    let mut centres = Centres::new(Seed(1));
    let centre = centres.install("board", &Laws::default());
    for (primitive, stride) in [(Primitive::In, 1), (Primitive::Out, 7919)] {
        for index in 0..count {
            centres.request(
                centre,
                centre,
                Request::new(primitive, Term::literal("job", (index * stride % count,))),
            )?;
        }
    }
    assert_eq!(centres.drain_served().count(), count);
    Ok(())
}

fn sleepers(count: usize) -> Done {
    use cunning_bdi::*;
    let text =
        format!("!go. +!go <- for (.range(I, 1, {count})) {{ !!nap(I) }}. +!nap(I) <- .wait(I); .print(I).");
    let agent =
        Program::<()>::compile(&[Source::new("plans", &text)], &Vocabulary::new())?.start("bob", Seed(1));
    let mut woken = 0;
    run_together(&mut [agent], u64::MAX, &mut (), |_, _| {
        woken += 1;
        std::ops::ControlFlow::Continue(())
    })?;
    assert_eq!(woken, count);
    Ok(())
}

fn cases(count: usize) -> Done {
    use cunning_cases::*;
    let (mut dice, mut learning) = (Seed(1).stream(), Learning::new(Seed(1)));
    learning.window = None;
    let mut point = || [0.0f32; 10].map(|_| dice.between(0.0, 1.0));
    let schema = Schema::new((0..10).map(|index| Feature::new(&format!("f{index}"), 0.0..=1.0, 1.0)))?;
    let base = CaseBase::new(schema, learning, (0..count).map(|_| (point(), ())))?;
    assert!((0..1000).all(|_| base.retrieve(&point()).is_some()));
    Ok(())
}

/// A floor of tiles, every fourth a crate.
fn brushes(count: usize) -> Done {
    let (mut text, side) = ("{\n\"classname\" \"worldspawn\"\n".to_owned(), count.isqrt());
    for index in 0..count {
        let (x, y, top) = (index % side * 64, index / side * 64, if index % 4 == 3 { 16 } else { 0 });
        let (far_x, far_y) = (x + 64, y + 64);
        let faces = [
            [(x, 0, 0), (x, 1, 0), (x, 0, 1)],
            [(0, y, 0), (0, y, 1), (1, y, 0)],
            [(far_x, 0, 0), (far_x, 0, 1), (far_x, 1, 0)],
            [(0, far_y, 0), (1, far_y, 0), (0, far_y, 1)],
            [(0, 0, top), (0, 1, top), (1, 0, top)],
            [(0, 0, -16), (1, 0, -16), (0, 1, -16)],
        ];
        let face =
            |at: usize| faces[at].map(|(x, y, z)| format!("( {x} {y} {z} ) ")).concat() + "stone 0 0 0 1 1";
        writeln!(text, "{{\n{}}}", lines(6, face)).unwrap();
    }
    text += "}\n";
    text += &lines(2, |at| {
        format!("{{\n\"classname\" \"info_player_deathmatch\"\n\"origin\" \"{} 96 48\"\n}}", 96 + 256 * at)
    });
    let mut setup = Setup::new(Seed(1));
    // A new name each time, so that no level is remembered.
    let name = format!("{:?}.map", Instant::now());
    setup.files.insert(&name, Source::new(&name, &format!("// {name}\n{text}")));
    setup.map = Some(name);
    let mut playing = GameDescriptor::find(GAMES, "deathmatch")?.start(setup)?;
    (0..60).try_for_each(|_| playing.step().map(drop))
}

fn minutes(count: usize) -> Done {
    let mut setup = Setup::new(Seed(1));
    setup.set = vec![format!("minutes={count}"), "frag_limit=1000".to_owned()];
    let mut playing = GameDescriptor::find(GAMES, "deathmatch")?.record(setup)?;
    playing.run().map(drop)
}

fn main() {
    println!("\n== growth");
    for (name, usual, job) in JOBS {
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
