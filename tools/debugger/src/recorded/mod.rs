//! The debugger on a recording of a user's own game, whose brains are run again to explain themselves.

mod all_agents;
mod history;
mod parting;
mod playback;
mod trial;

use std::sync::Arc;

use cunning_core::games::{AgentId, AgentInfo, Explanation};
use cunning_core::{BrainElement, Ticks};
use cunning_runtime::Output;
use cunning_runtime::recording::{Recording, Track, TrackId};

pub use all_agents::AllAgents;
pub use history::{AgentHistory, AgentState};
pub use parting::ForkComparison;
pub use playback::Playback;
pub use trial::{Change, Finding, Trial};

use crate::Step;

/// The debugger lists each brain as an agent.
pub fn agent_of(track: &Track) -> AgentInfo {
    AgentInfo { id: AgentId(track.id.0), name: track.label.to_string(), seat: None }
}

pub fn track_of(recording: &Recording, agent: AgentId) -> Option<&Track> {
    recording.track(TrackId(agent.0))
}

/// Those of the files that were in use at a tick.
pub fn elements_at(recording: &Recording, tick: Ticks) -> Vec<BrainElement> {
    let brains = recording.files_at(tick.0).into_iter().filter_map(|files| files.compiled().ok());
    brains.flat_map(|brain| brain.elements()).collect()
}

/// Adds what a brain explained in one call.
fn note(step: &mut Step, track: &Track, outputs: Vec<Output>) {
    let id = AgentId(track.id.0);
    for output in outputs {
        match output {
            Output::Decided(decision) => step.explanations.push(Arc::new(Explanation::new(
                id,
                track.label.to_string(),
                step.tick,
                decision,
            ))),
            Output::Entered(element) => step.entered.push((id, element)),
            _ => {}
        }
    }
}
