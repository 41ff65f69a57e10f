//! Times each `.asl` file in `$CUNNING_DATA/agentspeak/bench`, parsing included, and checks what it prints.
//! If `python3` has the package `agentspeak`, that is timed on the same files.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use cunning_bdi::{Output, Program, Seed, Source, Vocabulary, run_together};

const RUNS: usize = 21;
const PEER: &str = "
import sys, time, agentspeak.runtime, agentspeak.stdlib
start = time.process_time()
environment = agentspeak.runtime.Environment()
environment.build_agent(open(sys.argv[1]), agentspeak.stdlib.actions)
environment.run()
print(time.process_time() - start)";

fn seconds(source: &Source, expected: &str) -> f64 {
    let (start, mut printed) = (Instant::now(), String::new());
    let program = Program::<()>::compile(std::slice::from_ref(source), &Vocabulary::new()).unwrap();
    let hear = |_, output| {
        if let Output::Line(line) = output {
            printed += &format!("{line}\n");
        }
        ControlFlow::Continue(())
    };
    run_together(&mut [program.start("bob", Seed(1))], u64::MAX, &mut (), hear).unwrap();
    assert_eq!(printed, expected);
    start.elapsed().as_secs_f64()
}

fn peer_seconds(path: &Path) -> Option<f64> {
    let output = Command::new("python3").args(["-c", PEER]).arg(path).output().ok()?;
    String::from_utf8(output.stdout).ok()?.lines().last()?.parse().ok()
}

fn main() {
    let data = std::env::var_os("CUNNING_DATA").expect("CUNNING_DATA names the folder of public data");
    for name in ["count", "query", "intentions"] {
        let path = PathBuf::from(&data).join(format!("agentspeak/bench/{name}.asl"));
        let (source, expected) =
            (Source::read(&path).unwrap(), Source::read(path.with_extension("out")).unwrap());
        let mut times: Vec<f64> = (0..RUNS).map(|_| seconds(&source, expected.text())).collect();
        times.sort_by(f64::total_cmp);
        let median = times[RUNS / 2];
        let peer = peer_seconds(&path)
            .map(|peer| format!("; python-agentspeak {peer:.1} s, {:.0} times as long", peer / median));
        println!(
            "{name}: median {:.1} ms, best {:.1}{}",
            median * 1e3,
            times[0] * 1e3,
            peer.unwrap_or_default()
        );
    }
}
