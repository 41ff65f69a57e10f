//! A guard with facts, guards, timers, a history and a parallel state: by hand, by the typed calls, and in the runtime.
//! An argument names the one way to run, for a profiler.

mod by_hand;
mod world;

use std::time::Instant;

use cunning_runtime::{Agent, Handle, In, Me, Problems, RecordOptions, Runtime, Seed, Source};
use cunning_statechart::{Chart, Event, Host, Scratch, Vocabulary};
use world::{Body, FRAME, bodies, hearers};

const SECONDS: usize = 15;
/// After these the guards are spread over their states.
const UNTIMED_SECONDS: usize = 4;

/// Plays one frame of all the brains.
type Think = Box<dyn FnMut(usize, &mut Vec<Body>)>;
type Way = (&'static str, fn(&mut Vec<Body>) -> Result<Think, Problems>);

struct OneBody;

impl Host for OneBody {
    type Context<'a> = Body;
}

/// The same words for either host, given how to find a guard's body.
macro_rules! words {
    ($host:ty, $read:expr, $change:expr) => {
        Vocabulary::<$host>::new()
            .fact("place", "Metres east of his post.", |me| $read(me).place)
            .fact("stamina", "From 0 to 100.", |me| $read(me).stamina)
            .fact("seesThief", "Whether he faces a thief who is near.", |me| $read(me).sees_thief)
            .fact("distance", "Metres to the thief.", |me| $read(me).distance())
            .fact("toward", "1 if the thief is east, or else -1.", |me| $read(me).toward())
            .action("walk(speed)", "Eastward.", |me, speed| $change(me).walk(speed))
            .action("strike()", "Hits the thief.", |me, ()| $change(me).strike())
            .action("shout(sightings)", "Calls for help.", |me, sightings| $change(me).shout(sightings))
            .event("noise", &[], "Something has fallen.")
    };
}

fn source() -> Source {
    Source::new("guard.scxml", include_str!("guard.scxml"))
}

#[expect(clippy::ptr_arg, reason = "every way has one signature")]
fn by_hand(bodies: &mut Vec<Body>) -> Result<Think, Problems> {
    let mut guards: Vec<_> = bodies.iter_mut().map(by_hand::Guard::new).collect();
    Ok(Box::new(move |frame, bodies| {
        hearers(frame, bodies.len()).for_each(|at| guards[at].hear_noise(&mut bodies[at]));
        guards.iter_mut().zip(bodies).for_each(|(guard, body)| guard.advance(FRAME.as_nanos() as u64, body));
    }))
}

#[expect(clippy::ptr_arg, reason = "every way has one signature")]
fn typed(bodies: &mut Vec<Body>) -> Result<Think, Problems> {
    let chart = Chart::compile(&source(), &words!(OneBody, std::convert::identity, std::convert::identity))?;
    let (mut scratch, noise) = (Scratch::new(), Event::new("noise"));
    let agents = bodies.iter_mut().map(|body| chart.start(Seed(1), body, &mut scratch));
    let mut agents = agents.collect::<Result<Vec<_>, _>>()?;
    Ok(Box::new(move |frame, bodies| {
        for at in hearers(frame, bodies.len()) {
            chart.send(&mut agents[at], &noise, &mut bodies[at], &mut scratch).unwrap();
        }
        for (agent, body) in agents.iter_mut().zip(bodies) {
            chart.advance(agent, FRAME, body, &mut scratch).unwrap();
        }
    }))
}

fn in_runtime(bodies: &mut Vec<Body>, records: bool) -> Result<Think, Problems> {
    fn read<'a>(me: &'a Me<'_, Vec<Body>>) -> &'a Body {
        &me.world[me.id.0 as usize]
    }
    fn change<'a>(me: &'a mut Me<'_, Vec<Body>>) -> &'a mut Body {
        &mut me.world[me.id.0 as usize]
    }
    let (mut runtime, noise) =
        (Runtime::new(words!(In<Vec<Body>>, read, change), Seed(1)), Event::new("noise"));
    runtime.load(&[source()])?;
    for id in 0..bodies.len() as u64 {
        runtime.spawn(Agent::new(Handle(id), &format!("guard-{id}")).brain("guard.scxml"))?;
    }
    if records {
        runtime.record(RecordOptions::new("Guards"))?;
    }
    assert!(runtime.catch_up(bodies).is_empty());
    Ok(Box::new(move |frame, bodies| {
        hearers(frame, bodies.len()).for_each(|at| runtime.tell(Handle(at as u64), noise).unwrap());
        assert!(runtime.step(FRAME, bodies).is_empty());
    }))
}

const WAYS: [Way; 4] = [
    ("hand", by_hand),
    ("typed", typed),
    ("runtime", |bodies| in_runtime(bodies, false)),
    ("recorded", |bodies| in_runtime(bodies, true)),
];

/// The nanoseconds of one guard's step in each timed second. The ways take turns, to meet the same load on the machine.
fn time(ways: &[Way], count: usize, moves: bool) -> Result<Vec<Vec<f64>>, Problems> {
    let mut games = Vec::new();
    for (_, begin) in ways {
        let mut bodies = bodies(count);
        games.push((begin(&mut bodies)?, bodies, Vec::new()));
    }
    for second in 0..SECONDS {
        for (think, bodies, times) in &mut games {
            let mut spent = 0.0;
            for frame in 60 * second..60 * (second + 1) {
                if moves {
                    bodies.iter_mut().for_each(Body::advance);
                }
                let began = Instant::now();
                think(frame, bodies);
                spent += began.elapsed().as_secs_f64();
            }
            times.extend((second >= UNTIMED_SECONDS).then_some(spent * 1e9 / 60.0 / count as f64));
        }
    }
    assert!(games.iter().all(|game| game.1 == games[0].1), "the ways did not act alike");
    let actions: u32 = games[0].1.iter().map(|body| body.actions).sum();
    let (world, rate) =
        (if moves { "moves" } else { "is still" }, f64::from(actions) / (count * SECONDS) as f64);
    println!("\n{count} guards whose world {world}; each acts {rate:.2} times a second");
    Ok(games.into_iter().map(|game| game.2).collect())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<(), Problems> {
    let only = std::env::args().nth(1).filter(|word| word != "--bench");
    for (count, moves, ways) in [(100_000, true, 3), (100_000, false, 3), (1000, true, 4)] {
        let is_wanted = |way: &Way| only.as_ref().is_none_or(|only| only == way.0);
        let ways: Vec<Way> = WAYS[..ways].iter().copied().filter(is_wanted).collect();
        if ways.is_empty() {
            continue;
        }
        let times = time(&ways, count, moves)?;
        for (index, (name, _)) in ways.iter().enumerate() {
            print!("{name}: {:.1} ns a step", median(times[index].iter().copied()));
            if let Some(before) = index.checked_sub(1) {
                let ratios = times[index].iter().zip(&times[before]).map(|(own, other)| own / other);
                print!(", {:.2}x {}", median(ratios), ways[before].0);
            }
            println!();
        }
        if only.is_some() {
            break;
        }
    }
    Ok(())
}
