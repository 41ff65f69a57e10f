//! Asks of a recording all that the commands and the studio do.

use cunning_core::Ticks;
use cunning_debugger::recorded::{AllAgents, Playback, Trial, agent_of, elements_at};
use cunning_debugger::{Expectation, StepDraft};
use cunning_runtime::recording::Player;

use crate::accepted;

/// The entries in a recording's file.
pub fn unpack(file: &[u8]) -> Vec<u8> {
    let packed = file.splitn(2, |&byte| byte == b'\n').nth(1).unwrap();
    miniz_oxide::inflate::decompress_to_vec_zlib(packed).unwrap()
}

pub fn look_through(playback: &mut Playback) {
    let recording = &playback.recording.clone();
    let (first, end) = (recording.first(), recording.end());
    let middle = Ticks(first.midpoint(end));
    _ = (recording.kinds(), elements_at(recording, middle), playback.errors_at(Ticks(end)).count());
    recording.layers.iter().for_each(|layer| drop(layer.shapes_at(end)));
    for track in recording.tracks().take(3) {
        if let Some(mut player) = accepted(Player::near(recording, track, 0)) {
            while accepted(player.next(recording, u32::MAX, false)).flatten().is_some() {}
        }
        let agent = agent_of(track).id;
        for tick in [Ticks(end), middle] {
            playback.with_agent(agent, tick, |state| (state.mind(recording), state.knows(recording)));
            _ = (recording.senses(track, tick.0), track.position_at(tick.0));
        }
        playback.draw_lanes(&[agent], || true);
        let expectation = Expectation { about: String::new(), option: "a".into(), should: true, within: 30 };
        accepted(StepDraft::new(recording, track, middle, &expectation));
        let edits = track.files_at(end).map(|files| files.sources.clone()).unwrap_or_default();
        accepted(Trial::run(recording, (middle, Some(agent)), &edits, |_| false));
    }
    let mut everyone = AllAgents::before(middle);
    while everyone.next(recording, Ticks(end), true).is_some() {}
    playback.forget_before(middle);
}
