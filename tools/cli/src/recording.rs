//! What `replay` and `why` do with the recording of a user's own game.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use cunning_core::{BrainElement, Problem, Ticks};
use cunning_debugger::recorded::{AgentHistory, elements_at};
use cunning_debugger::{DecisionLog, is_same_agent};
use cunning_runtime::recording::{ENDING, Player, Recording, Track, is_a_recording};
use rayon::prelude::*;
use serde_json::json;

use crate::failure::{Done, print_json};
use crate::output::stdout;

/// Each agent's name and record, and the elements of their files.
pub type Decisions = (Vec<(String, DecisionLog)>, Vec<BrainElement>);

/// `None` if neither its name nor its first line is a recording's.
pub fn open(path: &Path) -> Result<Option<Recording>, Problem> {
    let mut head = Vec::new();
    // A pipe can be read only once, and the reader of replays says what is wrong with a path.
    let _ = path.is_file().then(|| File::open(path)?.take(32).read_to_end(&mut head));
    let is_named = path.to_string_lossy().ends_with(ENDING) && !head.starts_with(b"cunning replay");
    (is_a_recording(&head) || is_named).then(|| Recording::read(path)).transpose()
}

/// Runs every brain again, and compares its actions, its mail and its state with those that were recorded.
pub fn verify(recording: &Recording, as_json: bool) -> Done {
    let count_calls = |track: &&Track| -> Result<u64, Problem> {
        let (mut player, mut calls) = (Player::near(recording, track, 0)?, 0);
        while player.divergence().is_none() && player.next(recording, u32::MAX, false)?.is_some() {
            calls += 1;
        }
        player.divergence().cloned().map_or(Ok(calls), Err)
    };
    let tracks: Vec<&Track> = recording.tracks().collect();
    let counts: Vec<_> = tracks.par_iter().map(count_calls).collect();
    let calls = counts.into_iter().sum::<Result<u64, Problem>>()?;
    if tracks.is_empty() {
        return Err(Problem::new("the recording has no brain in it, so there is nothing to verify").into());
    }
    let (game, brains, first, end) = (&recording.game, tracks.len(), recording.first(), recording.end());
    let faults = recording.marks.iter().filter_map(|mark| match &mark.problem {
        Some((track, problem, true)) => Some((mark.tick, &*recording.track(*track)?.label, problem)),
        _ => None,
    });
    if as_json {
        let faults: Vec<_> = faults
            .map(|(tick, agent, problem)| json!({ "tick": tick, "agent": agent, "problem": problem }))
            .collect();
        return print_json(&json!({
            "game": game, "brains": brains, "calls": calls, "first": first, "ticks": end, "faults": faults, "verified": true
        }));
    }
    let [s_of_brains, s_of_calls] = [brains == 1, calls == 1].map(|is_one| if is_one { "" } else { "s" });
    writeln!(
        stdout(),
        "verified: {game}, {brains} brain{s_of_brains}, {calls} call{s_of_calls}, ticks {first} to {end}"
    )?;
    for (tick, agent, problem) in faults {
        writeln!(stdout(), "\nAt tick {tick} a fault stopped {agent}, as it did in the game:\n{problem}")?;
    }
    Ok(())
}

/// Those of the agents that are in the game at a tick, or of the one that is named, which may have left by then.
pub fn decisions(recording: &Recording, tick: Ticks, agent: Option<&str>) -> Result<Decisions, Problem> {
    let (first, end) = (recording.first(), recording.end());
    if !(first..=end).contains(&tick.0) {
        return Err(Problem::new(format!(
            "the recording is of ticks {first} to {end}, and not of tick {tick}"
        )));
    }
    let is_wanted = |track: &&Track| match agent {
        Some(name) => {
            track.first() <= tick.0 && [&track.label, &track.agent].iter().any(|it| is_same_agent(it, name))
        }
        None => track.is_alive_at(tick.0),
    };
    let tracks: Vec<&Track> = recording.tracks().filter(is_wanted).collect();
    if let Some(name) = agent.filter(|_| tracks.is_empty()) {
        let problem = Problem::new(format!("there is no agent `{name}` by tick {tick}"));
        return Err(problem.suggesting(name, recording.tracks().map(|track| &track.label)));
    }
    let log_of = |track: &&Track| {
        let mut history = AgentHistory::default();
        let state = history.at(recording, track, tick.min(Ticks(track.end().unwrap_or(end))))?;
        let warnings: Vec<Problem> =
            state.divergence().into_iter().chain(state.runner().fault()).cloned().collect();
        Ok(((track.label.to_string(), DecisionLog::clone(&state.log)), warnings))
    };
    let (logs, warnings): (Vec<_>, Vec<_>) = tracks.par_iter().map(log_of).collect::<Result<_, Problem>>()?;
    let mut warnings = warnings.concat();
    warnings.dedup();
    warnings.into_iter().for_each(|warning| eprintln!("{}\n", warning.into_warning()));
    Ok((logs, elements_at(recording, tick)))
}
