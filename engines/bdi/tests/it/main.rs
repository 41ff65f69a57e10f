//! The engine from outside.

mod concurrency;
mod directives;
mod explaining;
mod hosting;
mod language;
mod library;
mod limits;
mod loading;
mod messages;
mod plans_as_data;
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

/// Runs agents by turns, one step at a time, explaining, and through JSON and back before each.
fn run_all_restoring(programs: &[(&str, Program)]) -> Vec<String> {
    let mut agents: Vec<Agent> = programs.iter().map(|(name, it)| it.start(name, Seed(1))).collect();
    agents.iter_mut().for_each(|agent| programs.iter().for_each(|other| agent.meet(other.0.into())));
    let (mut lines, mut elapsed) = (Vec::new(), Duration::ZERO);
    loop {
        let mut is_busy = false;
        for (index, (_, program)) in programs.iter().enumerate() {
            let json = serde_json::to_string(&agents[index].save()).unwrap();
            let mut agent = program.restore(serde_json::from_str(&json).unwrap()).unwrap().clone();
            agent.explains = true;
            is_busy |= agent.think(elapsed, 1, &mut ()).unwrap() == Thought::Busy;
            agent.picture();
            lines.extend(agent.drain_output().map(said));
            for message in agent.drain_mail() {
                agents.iter_mut().find(|it| it.name() == message.to()).unwrap().deliver(message);
                is_busy = true;
            }
            agents[index] = agent;
        }
        elapsed = match agents.iter().filter_map(Agent::next_alarm).min() {
            _ if is_busy => Duration::ZERO,
            Some(alarm) => alarm,
            None => return lines,
        };
    }
}

fn run_restoring(text: &str) -> Vec<String> {
    run_all_restoring(&[("bob", compile(text).unwrap())])
}

/// It must be the same when they are restored at each step.
#[track_caller]
fn run_both_ways(programs: &[(&str, Program)]) -> Vec<String> {
    let mut agents: Vec<Agent> = programs.iter().map(|(name, it)| it.start(name, Seed(1))).collect();
    let lines = run_all(&mut agents, 1_000_000).unwrap();
    assert_eq!(run_all_restoring(programs), lines, "restored at each step");
    lines
}

fn error(text: &str) -> Problem {
    compile(text).err().unwrap_or_else(|| panic!("{text} loads")).0.remove(0)
}

/// For the body of one goal, whose failure prints its error.
#[track_caller]
fn assert_body_prints(body: &str, expected: &str) {
    assert_prints(&format!("!go. +!go <- {body}. -!go[error(E)] <- .print(E)."), expected);
}

/// The lines are separated by ` / `.
#[track_caller]
fn assert_prints(text: &str, expected: &str) {
    assert_eq!(run(text).join(" / "), expected);
    assert_eq!(run_restoring(text).join(" / "), expected, "restored at each step");
}
