//! Three AgentSpeak programs, parsing included, beside python-agentspeak.

use std::ops::ControlFlow;
use std::process::Command;

use cunning_bdi::{Output, Program, Seed, Source, Vocabulary, run_together};

use crate::{Done, ask_peer, at_least, data, median, seconds};

const RUNS: usize = 21;
/// Each with its target against python-agentspeak, and the seconds of a warm Jason, which were measured elsewhere.
const PROGRAMS: [(&str, f64, f64); 3] =
    [("count", 380.0, 0.77), ("query", 190.0, 2.0), ("intentions", 260.0, 0.69)];
const PEER: &str = "
import sys, time, agentspeak.runtime, agentspeak.stdlib
start = time.process_time()
environment = agentspeak.runtime.Environment()
environment.build_agent(open(sys.argv[1]), agentspeak.stdlib.actions)
environment.run()
print(time.process_time() - start)";

fn read(name: &str) -> Result<[Source; 2], cunning_core::Problem> {
    Ok([data(&format!("agentspeak/bench/{name}.asl"))?, data(&format!("agentspeak/bench/{name}.out"))?])
}

fn check([source, expected]: &[Source; 2]) {
    let mut printed = String::new();
    let program = Program::<()>::compile(std::slice::from_ref(source), &Vocabulary::new()).unwrap();
    let hear = |_, output| {
        if let Output::Line(line) = output {
            printed += &format!("{line}\n");
        }
        ControlFlow::Continue(())
    };
    run_together(&mut [program.start("bob", Seed(1))], u64::MAX, &mut (), hear).unwrap();
    assert_eq!(printed, expected.text());
}

/// Each program once.
pub fn work() -> Done {
    PROGRAMS.iter().try_for_each(|program| Ok(read(program.0).map(|files| check(&files))?))
}

pub fn run() -> Done {
    for (name, target, jason) in PROGRAMS {
        let files = read(name)?;
        let ours = median((0..RUNS).map(|_| seconds(|| check(&files))));
        println!(
            "{name}: {:.1} ms; {:.0}x Jason's baseline {}",
            ours * 1e3,
            jason / ours,
            at_least(jason / ours, 20.0)
        );
        if let Some(peer) =
            ask_peer("python-agentspeak", Command::new("python3").args(["-c", PEER, files[0].name()]))
        {
            let ratio = peer[0] / ours;
            println!("  python-agentspeak: {:.1} s; {ratio:.0}x {}", peer[0], at_least(ratio, target));
        }
    }
    Ok(())
}
