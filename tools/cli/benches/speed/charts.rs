//! Steps 100,000 agents of `bench-enemy.scxml` for 100 frames, beside a hand-written `match`, statig and XState.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use cunning_statechart::*;
use statig::prelude::IntoStateMachineExt;

use crate::handwritten::{Compiled, Enemy, Signal};
use crate::{Done, ask_peer, at_most, data, median};

const AGENTS: usize = 100_000;
const FRAMES: usize = 100;
const ROUNDS: usize = 7;
const SUMS: [f64; 3] = [5_940_025.0, 241_363.0, 1_409_804.0];
const XSTATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../studio/web/benches/xstate.mjs");

fn script() -> Vec<Signal> {
    let draws =
        std::iter::successors(Some(1u32), |x| Some(x.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    let signal = |x: u32| match x >> 28 {
        0..12 => Signal::Tick,
        12..14 => Signal::Hit,
        14 => Signal::See,
        _ => Signal::Lost,
    };
    draws.skip(1).take(9001 * FRAMES + AGENTS).map(signal).collect()
}

/// Milliseconds a frame, after checking the result.
fn time<A: Clone>(
    script: &[Signal],
    fresh: &A,
    mut send: impl FnMut(&mut A, Signal),
    read: impl Fn(&A) -> [f64; 3],
) -> f64 {
    let mut crowd = vec![fresh.clone(); AGENTS];
    let start = Instant::now();
    for frame in 0..FRAMES {
        black_box(&mut crowd)
            .iter_mut()
            .zip(&script[9001 * frame..])
            .for_each(|(agent, &signal)| send(agent, signal));
    }
    let elapsed = start.elapsed();
    assert_eq!([0, 1, 2].map(|column| crowd.iter().map(|agent| read(agent)[column]).sum::<f64>()), SUMS);
    elapsed.as_secs_f64() * 1e3 / FRAMES as f64
}

fn time_chart(script: &[Signal], chart: &Chart) -> f64 {
    let events = ["tick", "hit", "see", "lost"].map(Event::new);
    let mut scratch = Scratch::new();
    let fresh = chart.start(Seed(1), &mut (), &mut scratch).unwrap();
    let send = |agent: &mut Agent, signal| {
        chart.send(agent, &events[signal as usize], &mut (), &mut scratch).unwrap()
    };
    let read = |agent: &Agent| {
        ["hp", "ammo", "dist"].map(|name| match chart.variable(agent, name) {
            Some(Value::Number(number)) => number,
            _ => f64::NAN,
        })
    };
    time(script, &fresh, send, read)
}

/// One round of the chart alone.
pub fn work() -> Done {
    time_chart(&script(), &Chart::compile(&data("scxml/bench-enemy.scxml")?, &Vocabulary::new())?);
    Ok(())
}

pub fn run() -> Done {
    let source = data("scxml/bench-enemy.scxml")?;
    let chart = Chart::compile(&source, &Vocabulary::new())?;
    // A parallel state that is never entered changes no result, but takes away the table of routes.
    let general = source.text().replace("</scxml>", "<parallel><state/></parallel></scxml>");
    let general = Chart::compile(&Source::new("general", &general), &Vocabulary::new())?;

    let (script, compiled) = (script(), Compiled { hp: 100.0, ammo: 4.0, dist: 40.0 });
    let compiled = compiled.uninitialized_state_machine().init();
    let round = |_| {
        [
            time(&script, &Enemy::FRESH, Enemy::send, Enemy::figures),
            time(
                &script,
                &compiled,
                |enemy, signal| enemy.handle(&signal),
                |enemy| [enemy.hp, enemy.ammo, enemy.dist],
            ),
            time_chart(&script, &chart),
            time_chart(&script, &general),
        ]
    };
    let rounds: Vec<[f64; 4]> = (0..ROUNDS).map(round).collect();
    let [by_hand, statig, ours, general] =
        [0, 1, 2, 3].map(|column| median(rounds.iter().map(|round| round[column])));
    let xstate =
        ask_peer("XState", Command::new("node").arg(XSTATE)).map(|event| event[0] * AGENTS as f64 * 1e3);
    let others =
        [("hand-written match", by_hand), ("statig", statig), ("chart, general algorithm only", general)];
    for (name, frame) in
        others.into_iter().chain(xstate.map(|frame| ("XState, scaled from one agent", frame)))
    {
        println!("{name}: {frame:.2} ms a frame, {:.2}x the match", frame / by_hand);
    }
    println!(
        "chart: {ours:.2} ms a frame, {:.2}x the match {}",
        ours / by_hand,
        at_most(ours / by_hand, 2.0)
    );
    println!("an agent is {} bytes {}", size_of::<Agent>(), at_most(size_of::<Agent>() as f64, 64.0));
    Ok(())
}
