//! Keeps a moment as a test in the folder `tests`. It is run first, so that one that cannot run is never written.

use std::sync::{Arc, Mutex, PoisonError};

use cunning_attach::Manifest;
use cunning_core::games::{AgentId, Replay, write_whole};
use cunning_core::{BrainKind, Problem, Problems, Source};
use cunning_debugger::{BrainTest, Expectation};

use crate::background_job::Work;
use crate::folder::Folder;
use crate::kept_manifest::add_kind;
use crate::messages::Update;
use crate::subject::Subject;
use crate::test_draft::{MANIFEST, TestDraft};

const TESTS: &str = "tests";
/// The test's name while it is tried.
const DRAFT: &str = "draft";

/// Keeps two requests from both finding that a test is not there, or from losing each other's words in the manifest.
static KEEPING: Mutex<()> = Mutex::new(());

/// With `must_pass`, a test that fails is not written either.
pub fn keep(
    subject: &dyn Subject,
    agent: Option<AgentId>,
    expectation: Expectation,
    must_pass: bool,
    folder: Arc<Folder>,
) -> Work {
    let agent = agent.ok_or_else(|| Problem::new("no agent is selected").into());
    let (draft, host) =
        (agent.and_then(|agent| subject.moment(agent, &expectation)), subject.kinds().to_vec());
    let try_and_write = move || -> Result<Update, Problems> {
        let mut draft = draft?;
        let kind = draft.localise(&folder, &host)?;
        let manifest = kind.clone().map(|kind| manifest_with(kind, &folder)).transpose()?;
        let (source, kinds) =
            (Source::new(DRAFT, &draft.text("")), manifest.as_ref().map_or(&[][..], Manifest::kinds));
        let find_replay =
            |_: &str| draft.replay().cloned().ok_or_else(|| Problem::new("there is no replay").into());
        let verdict = BrainTest::run_source(&source, find_replay, folder.games, &folder.files(), kinds)?;
        let (file, text) = match verdict.passed || !must_pass {
            true => Some(write(draft, kind, &stem(&expectation), &folder)?).unzip(),
            false => (None, None),
        };
        Ok(Update::Kept { file, text, verdict: Some(verdict), problems: Vec::new() })
    };
    Box::new(move |_| {
        Ok(try_and_write().unwrap_or_else(|Problems(mut problems)| {
            for problem in problems.iter_mut().filter(|problem| problem.file.as_deref() == Some(DRAFT)) {
                (problem.file, problem.excerpt) = (None, None);
            }
            Update::Kept { file: None, text: None, verdict: None, problems }
        }))
    })
}

/// The tests' manifest as it would be with this kind. Any other file of its name is an error, and so is never replaced.
fn manifest_with(kind: BrainKind, folder: &Folder) -> Result<Manifest, Problem> {
    let held = folder.files().on_disk(&format!("{TESTS}/{MANIFEST}"))?.map(|source| Manifest::read(&source));
    let held = held.transpose().map_err(|it| {
        it.with_help("kept tests need this name for the game's manifest; move the file away")
    })?;
    let mut kinds = held.map(|manifest| manifest.kinds().to_vec()).unwrap_or_default();
    add_kind(&mut kinds, kind);
    Ok(Manifest::of_kinds(kinds))
}

fn stem(Expectation { about, option, .. }: &Expectation) -> String {
    let about = if about.trim().is_empty() { option } else { about };
    let words = about.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.take(8).collect::<Vec<_>>().join("-").to_lowercase().chars().take(48).collect();
    if stem.is_empty() { "moment".to_owned() } else { stem }
}

/// Numbers the name so that no file has it, unless the same test is there already. Gives the file's name and text.
fn write(
    mut draft: TestDraft,
    kind: Option<BrainKind>,
    stem: &str,
    folder: &Folder,
) -> Result<(String, String), Problem> {
    let _turn = KEEPING.lock().unwrap_or_else(PoisonError::into_inner);
    let (tests, recording) = (folder.make_inner(TESTS)?, draft.replay().map(Replay::to_bytes));
    if let Some(kind) = kind {
        write_whole(&tests.join(MANIFEST), manifest_with(kind, folder)?.to_json().as_bytes())?;
    }
    for number in 1u64.. {
        let (name, replay_name) =
            (format!("{stem}-{number}{}", BrainTest::ENDING), format!("{stem}-{number}.replay"));
        let (text, paths) = (draft.text(&replay_name), [tests.join(&name), tests.join(&replay_name)]);
        let files = paths.iter().zip([Some(text.as_bytes()), recording.as_deref()]);
        let mut files = files.filter_map(|(path, bytes)| Some((path, bytes?)));
        if paths.iter().all(|path| path.symlink_metadata().is_err()) {
            // The replay goes first, so that a test is never there without it.
            files.rev().try_for_each(|(path, bytes)| write_whole(path, bytes))?;
        } else if !files
            .all(|(path, bytes)| path.is_file() && std::fs::read(path).is_ok_and(|held| held == bytes))
        {
            continue;
        }
        return Ok((format!("{TESTS}/{name}"), text.clone()));
    }
    Err(Problem::new("every name is taken"))
}
