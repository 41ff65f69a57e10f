//! One query at a time among random cases. `cases.py` does the timing, so that all are called from Python.

use std::process::Command;

use crate::{Done, ask_peer, at_least};

const DEATHMATCH: &str = "250,45,180,150,30,1000,250,45,24,30";
/// An index gains least when all features count alike.
const EVEN: &str = "1,1,1,1,1,1,1,1,1,1";

pub fn run() -> Done {
    for (name, spans, size) in [
        ("deathmatch", DEATHMATCH, "112"),
        ("deathmatch", DEATHMATCH, "100000"),
        ("even", EVEN, "112"),
        ("even", EVEN, "100000"),
    ] {
        let mut timer = Command::new("python3");
        let times = ask_peer("cases.py", timer.args(["-c", include_str!("cases.py"), size, spans]));
        let Some([ours, faiss, tree]) = times.as_deref() else { break };
        let ratio = faiss.min(*tree) / ours;
        println!(
            "{name} weights, {size} cases: {ours:.2} µs; faiss {faiss:.1}, KDTree {tree:.0}; {ratio:.1}x the better {}",
            at_least(ratio, 5.0)
        );
    }
    Ok(())
}
