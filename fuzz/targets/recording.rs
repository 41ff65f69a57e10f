#![no_main]

//! A brain's number, and the entries that follow its files in a recording. With any other number, all the entries.

use std::sync::LazyLock;

use cunning_debugger::recorded::Playback;
use cunning_fuzz::game::{brains, recording_of};
use cunning_fuzz::recordings::{look_through, unpack};
use cunning_fuzz::{accepted, sow_one};
use cunning_runtime::recording::Recording;

/// Each brain's recording as far as its files, which would otherwise take most of the changes and of the time.
static BEGINNINGS: LazyLock<Vec<Recording>> = LazyLock::new(|| {
    let begin = |(number, sources): (usize, Vec<_>)| {
        let file = recording_of(&sources);
        let entries = unpack(&file);
        let within_files = entries.windows(10).position(|window| window == b"strictness").unwrap();
        let read = |length: usize| {
            let mut recording = Recording::default();
            recording.add(&entries[..length]).ok().map(|()| (recording, length))
        };
        let (recording, length) = (within_files..entries.len()).find_map(read).unwrap();
        sow_one("recording", sources[0].name(), [&[number as u8], &entries[length..]].concat());
        if number == 0 {
            sow_one("recording", "entries", [&[u8::MAX], &entries[..]].concat());
            sow_one("recording", "file", file);
        }
        recording
    };
    brains().into_iter().enumerate().map(begin).collect()
});

fn run(bytes: &[u8]) -> Option<()> {
    accepted(Recording::from_bytes(bytes));
    let (&number, entries) = bytes.split_first()?;
    let mut playback = Playback::new(BEGINNINGS.get(usize::from(number)).cloned().unwrap_or_default());
    // The studio shows what came before any damage.
    accepted(playback.add(entries));
    look_through(&mut playback);
    Some(())
}

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&BEGINNINGS), |bytes: &[u8]| {
    run(bytes);
});
