//! The engine from outside.

mod explaining;
mod hosting;
mod language;
mod limits;
mod loading;
mod messages;
mod public;
mod saving;
mod waiting;

use std::ops::ControlFlow;
use std::time::Duration;

use cunning_bdi::*;

fn compile(text: &str) -> Result<Program, Problems> {
    Program::compile(&[Source::new("bob.asl", text)], &Vocabulary::new())
}

fn start(text: &str) -> Agent {
    compile(text).unwrap().start("bob", Seed(1))
}

fn said(output: Output) -> String {
    match output {
        Output::Line(line) => line,
        Output::Warning(warning) => format!("warning: {}", warning.message),
        _ => unreachable!(),
    }
}

fn run_all(agents: &mut [Agent], budget: u64) -> Result<Vec<String>, Problem> {
    let mut lines = Vec::new();
    run_together(agents, budget, &mut (), |_, output| {
        lines.push(said(output));
        ControlFlow::Continue(())
    })?;
    Ok(lines)
}

fn run(text: &str) -> Vec<String> {
    run_all(&mut [start(text)], 10_000_000).unwrap()
}

fn think(agent: &mut Agent, milliseconds: u64) -> Vec<String> {
    assert_eq!(agent.think(Duration::from_millis(milliseconds), 10_000, &mut ()), Ok(Thought::Idle));
    agent.drain_output().map(said).collect()
}

/// Runs one step at a time, explaining, and through JSON and back before each.
fn run_restoring(text: &str) -> Vec<String> {
    let program = compile(text).unwrap();
    let (mut agent, mut lines, mut elapsed) = (program.start("bob", Seed(1)), Vec::new(), Duration::ZERO);
    loop {
        let json = serde_json::to_string(&agent.save()).unwrap();
        agent = program.restore(serde_json::from_str(&json).unwrap()).unwrap().clone();
        agent.explains = true;
        let thought = agent.think(elapsed, 1, &mut ()).unwrap();
        agent.picture();
        lines.extend(agent.drain_output().map(said));
        elapsed = match (thought, agent.next_alarm()) {
            (Thought::Busy, _) => Duration::ZERO,
            (Thought::Idle, Some(alarm)) => alarm,
            (Thought::Idle, None) => return lines,
        };
    }
}

/// The lines are separated by ` / `.
#[track_caller]
fn assert_prints(text: &str, expected: &str) {
    assert_eq!(run(text).join(" / "), expected);
    assert_eq!(run_restoring(text).join(" / "), expected, "restored at each step");
}
