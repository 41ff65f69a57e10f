//! Steps 100,000 agents of `bench-enemy.scxml` for 100 frames, beside a hand-written `match`.
//! `CUNNING_DATA` names the folder that holds `scxml/bench-enemy.scxml`.

use std::hint::black_box;
use std::time::Instant;

use cunning_statechart::*;

const AGENTS: usize = 100_000;
const FRAMES: usize = 100;
const ROUNDS: usize = 7;
const SUMS: [f64; 3] = [5_940_025.0, 241_363.0, 1_409_804.0];

#[derive(Clone, Copy, PartialEq)]
enum Signal {
    Tick,
    Hit,
    See,
    Lost,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Patrol,
    Flee,
    Dead,
    Approach,
    Aim,
    Fire,
    Reload,
    Strafe,
    Cover,
    Melee,
    Stunned,
}

#[derive(Clone, Copy)]
struct Enemy {
    state: State,
    hp: f64,
    ammo: f64,
    dist: f64,
}

impl Enemy {
    #[inline]
    fn send(&mut self, signal: Signal) {
        use {Signal::*, State::*};
        let Enemy { state, hp, ammo, dist } = *self;
        let in_combat = !matches!(state, Idle | Patrol | Flee | Dead);
        let next = match (state, signal) {
            (Idle, Tick) => Patrol,
            (Patrol, Tick) if dist > 25.0 => Patrol,
            (Patrol, Tick) | (Idle | Patrol, See) => {
                self.dist += 2.0;
                Approach
            }
            (Approach, Tick) if dist <= 5.0 => Melee,
            (Approach, Tick) if dist < 20.0 && ammo > 0.0 => Aim,
            (Approach, Tick) if ammo <= 0.0 => Reload,
            (Aim, Tick) => Fire,
            (Fire | Stunned, Tick) if ammo <= 0.0 => Cover,
            (Fire, Tick) if hp > 50.0 && dist < 15.0 && ammo > 1.0 => Aim,
            (Fire | Melee, Tick) => Strafe,
            (Strafe, Tick) if dist < 18.0 && ammo > 0.0 => Aim,
            (Approach | Reload | Strafe | Stunned, Tick) => Approach,
            (Cover, Tick) => Reload,
            (Flee, Tick) if dist < 30.0 => Flee,
            (Flee | Dead, Tick) => Idle,
            (_, Hit) if in_combat && hp <= 20.0 => Dead,
            (_, Hit) if in_combat && hp < 60.0 && ammo <= 1.0 => Flee,
            (_, Hit) if in_combat => Stunned,
            (_, Lost) if in_combat && dist > 10.0 => Patrol,
            _ => return,
        };
        self.state = next;
        match next {
            Idle => self.dist = 40.0,
            Patrol => self.dist -= 5.0,
            Approach => self.dist -= 6.0,
            Aim => self.dist -= 1.0,
            Fire => self.ammo -= 1.0,
            Reload => self.ammo = 4.0,
            Strafe => self.dist += 4.0,
            Cover => self.hp += 5.0,
            Melee => self.dist = 12.0,
            Stunned => self.hp -= 20.0,
            Flee => (self.dist, self.hp) = (dist + 15.0, hp + 10.0),
            Dead => (self.hp, self.ammo) = (100.0, 4.0),
        }
    }
}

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

fn main() -> Result<(), Problems> {
    let data = std::env::var("CUNNING_DATA")
        .map_err(|_| Problem::new("set CUNNING_DATA to the folder of public data"))?;
    let source = Source::read(format!("{data}/scxml/bench-enemy.scxml"))?;
    let chart = Chart::compile(&source, &Vocabulary::new())?;
    // A parallel state that is never entered changes no result, but takes away the table of routes.
    let general = source.text().replace("</scxml>", "<parallel><state/></parallel></scxml>");
    let general = Chart::compile(&Source::new("general", &general), &Vocabulary::new())?;

    let (script, enemy) = (script(), Enemy { state: State::Idle, hp: 100.0, ammo: 4.0, dist: 40.0 });
    let by_hand = || time(&script, &enemy, Enemy::send, |enemy| [enemy.hp, enemy.ammo, enemy.dist]);
    let rounds: Vec<[f64; 3]> = (0..ROUNDS)
        .map(|_| [by_hand(), time_chart(&script, &chart), time_chart(&script, &general)])
        .collect();
    let medians = [0, 1, 2].map(|column| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[column]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    for (name, median) in ["hand-written match", "chart", "chart, general algorithm only"].iter().zip(medians)
    {
        println!("{name:30} {median:6.2} ms a frame  {:5.2}x", median / medians[0]);
    }
    let agent = chart.start(Seed(1), &mut (), &mut Scratch::new())?;
    let heap = allocation_counter::measure(|| drop(black_box(agent.clone()))).bytes_total;
    println!("an agent is {} bytes, and {heap} more on the heap", size_of::<Agent>());
    Ok(())
}
