//! Gives a live match the files that have been saved, and says what came of each.
//!
//! Reading a dozen small files a few times a second is cheap, and unlike change notifications it works with every
//! editor's way of saving and on every file system.

use cunning_core::games::Match;
use cunning_core::{Problem, Source};

use crate::folder::PICKED;

type Edits = Vec<(String, Source)>;

#[derive(Default)]
pub struct Reloading {
    pub problems: Vec<Problem>,
    /// The edits that were last tried on a copy of the match, and what was wrong with them.
    tried: Option<(Edits, Vec<Problem>)>,
}

impl Reloading {
    /// Takes up the files that are sound, and names those that changed something.
    pub fn apply(&mut self, playing: &mut Match) -> Vec<String> {
        if playing.is_over() {
            self.check(playing);
            return Vec::new();
        }
        let (edits, unreadable) = saved_edits(playing);
        let deferred = playing.deferred();
        let (taken, refused) = reload(playing, edits);
        *self = Reloading { problems: [unreadable, refused].concat(), tried: None };
        with_effect(taken, &deferred, playing)
    }

    /// Finds what is wrong with the files, but leaves the match as it is: it is over, or its past is shown.
    pub fn check(&mut self, playing: &Match) {
        let (edits, unreadable) = saved_edits(playing);
        if self.tried.as_ref().is_none_or(|tried| tried.0 != edits) {
            let (taken, mut problems) = reload(&mut playing.clone_unrecorded(), edits.clone());
            let too_late =
                Problem::new("this match is over, so the edit takes effect in the next").into_warning();
            problems.extend(
                taken.iter().filter(|_| playing.is_over()).map(|name| too_late.clone().in_file(name)),
            );
            self.tried = Some((edits, problems));
        }
        self.problems = unreadable;
        self.problems.extend(self.tried.iter().flat_map(|tried| tried.1.clone()));
    }

    /// Whether a file has an edit that the match has not been given.
    pub fn is_waiting(&self, file: &str) -> bool {
        self.tried.iter().flat_map(|tried| &tried.0).any(|edit| edit.0 == file)
    }
}

/// Those of the files just reloaded whose edit the match plays by. `before` is what it had deferred until then.
pub fn with_effect(mut files: Vec<String>, before: &[Problem], playing: &Match) -> Vec<String> {
    let gist = |problem: &Problem| Some((problem.message.clone(), problem.excerpt.as_ref()?.text.clone()));
    // A warning with no line is about the whole file, and so about every edit of it.
    let is_new = |now: &Problem| gist(now).is_none() || before.iter().all(|old| gist(old) != gist(now));
    for warning in playing.deferred().into_iter().filter(is_new) {
        files.retain(|file| warning.file.as_ref() != Some(file));
    }
    files
}

fn saved_edits(playing: &Match) -> (Edits, Vec<Problem>) {
    let (files, mut edits, mut unreadable) = (&playing.setup().files, Vec::new(), Vec::new());
    for (name, running) in files.opened().filter(|(name, _)| !name.starts_with(PICKED)) {
        match files.look_up(name) {
            Ok(source) if source != *running => edits.push((name.to_owned(), source)),
            Ok(_) => {}
            Err(problem) => unreadable.push(problem),
        }
    }
    (edits, unreadable)
}

/// Together first, since one edit may need another; then singly, so that a bad file holds no other back.
fn reload(playing: &mut Match, edits: Edits) -> (Vec<String>, Vec<Problem>) {
    let (together, mut taken, mut refused) =
        (edits.len() > 1 && playing.reload(&edits).is_ok(), Vec::new(), Vec::new());
    for edit in edits {
        match if together { Ok(()) } else { playing.reload(std::slice::from_ref(&edit)) } {
            Ok(()) => taken.push(edit.0),
            Err(problems) => refused.extend(problems.0),
        }
    }
    (taken, refused)
}
