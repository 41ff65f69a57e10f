#![no_main]

//! A test of format 1 or 2, which is run on the small game's brains.

use std::path::Path;
use std::sync::LazyLock;

use cunning_core::games::Files;
use cunning_core::{Problem, Source, Ticks};
use cunning_debugger::{BrainTest, Expectation, StepDraft};
use cunning_fuzz::game::{Game, brains, recording_of};
use cunning_fuzz::{accepted, sow, sow_one};
use cunning_runtime::Manifest;
use cunning_runtime::recording::Recording;

static HOST: LazyLock<(Manifest, Files)> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/brain_test_files");
    sow("brain_test");
    for sources in brains() {
        sources.iter().for_each(|source| sow_one("brain_test_files", source.name(), source.text()));
        let recording = Recording::from_bytes(&recording_of(&sources)).unwrap();
        let track = recording.tracks().next().unwrap();
        let option = track.files_at(recording.end()).unwrap().compiled().unwrap().elements().remove(1).id;
        let expectation = Expectation { about: String::new(), option, should: false, within: 18 };
        if let Ok(draft) = StepDraft::new(&recording, track, Ticks(24), &expectation) {
            sow_one("brain_test", sources[0].name(), draft.to_toml("manifest.json"));
        }
    }
    (Game::loading(&[]).runtime.manifest(), Files::in_folder(folder))
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&HOST), |text: &str| {
    let no_replay = |_: &str| Err(Problem::new("there is no replay").into());
    let source = Source::new("fuzz.test.toml", text);
    accepted(BrainTest::run_source(&source, no_replay, &[], &HOST.1, HOST.0.kinds()));
});
