//! Checks the brain files of a game that is not here, by its manifest.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use cunning_core::games::Files;
use cunning_core::{BrainKind, HostDeclaration, Problem, Severity, Source};
use cunning_runtime::{CompiledBrain, Strictness, Words, engine_for, is_brain, with_used_files};

/// The words that a file may use, and anything to say about how they were found.
pub struct Fit {
    pub words: Arc<Words>,
    pub warning: Option<Problem>,
}

fn words_of(declared: &[HostDeclaration], is_closed: bool) -> Result<Arc<Words>, Problem> {
    Words::new(declared, if is_closed { Strictness::Closed } else { Strictness::Misspellings }).map(Arc::new)
}

/// The words of the kind that has the file. Of kinds that name no files, it is the one that the file fits best.
/// After the brain's own file come those that it names.
pub fn fit(sources: &[Source], kinds: &[BrainKind]) -> Result<Fit, Problem> {
    let source = &sources[0];
    if let Some(kind) = kinds.iter().find(|kind| kind.has_file(source.name())) {
        return Ok(Fit { words: words_of(&kind.words, kind.closed)?, warning: None });
    }
    let unnamed: Vec<&BrainKind> = kinds.iter().filter(|kind| kind.files.is_empty()).collect();
    if unnamed.is_empty() && !kinds.is_empty() {
        let patterns: Vec<&str> = kinds.iter().flat_map(|kind| &kind.files).map(String::as_str).collect();
        let problem = Problem::new("no kind of brain in the manifest has this file").in_file(source.name());
        return Err(problem.with_help(format!("its kinds have `{}`", patterns.join("`, `"))));
    }
    let written: BTreeSet<&str> = sources
        .iter()
        .flat_map(|it| it.text().split(|it: char| !it.is_alphanumeric() && it != '_'))
        .collect();
    let read = |words: Arc<Words>| {
        let used =
            words.declared().iter().filter(|word| word.name.split('.').all(|part| written.contains(part)));
        let used: BTreeSet<&str> = used.map(|word| word.name.as_str()).collect();
        let problems = CompiledBrain::inspect(sources, &words);
        let fails = problems.iter().any(|problem| problem.severity == Severity::Error);
        ((!problems.is_empty(), Reverse(used.len()), fails, problems.len()), words.clone())
    };
    let readings = unnamed.iter().map(|kind| words_of(&kind.words, kind.closed).map(read));
    let best = readings.collect::<Result<Vec<_>, _>>()?.into_iter().min_by_key(|reading| reading.0);
    let Some(((_, _, fails, _), words)) = best else {
        return Ok(Fit { words: Arc::new(Words::none()), warning: None });
    };
    // Where one vocabulary ends in a plain list of words is a guess, which must not fail a sound file.
    let all = || words_of(&unnamed.iter().flat_map(|kind| kind.words.clone()).collect::<Vec<_>>(), false);
    match (fails && unnamed.len() > 1).then(all).transpose()?.map(read) {
        Some(((_, _, false, _), words)) => {
            let problem =
                Problem::new("this file seems to use the words of more than one of the game's vocabularies");
            let help = "a manifest that gives each kind its `files` can tell; `Runtime::manifest` writes one";
            Ok(Fit { words, warning: Some(problem.in_file(source.name()).with_help(help).into_warning()) })
        }
        _ => Ok(Fit { words, warning: None }),
    }
}

/// The errors and warnings in a brain file, or `None` if it is no brain.
pub fn inspect(sources: &[Source], kinds: &[BrainKind]) -> Option<Vec<Problem>> {
    let source = &sources[0];
    let names_it =
        |kind: &BrainKind| kind.has_file(source.name()) && kind.files.iter().all(|pattern| pattern != "*");
    let is_named = engine_for(source.name()).is_ok() && kinds.iter().any(names_it);
    (is_named || is_brain(source)).then(|| match fit(sources, kinds) {
        Ok(Fit { words, warning }) => {
            CompiledBrain::inspect(sources, &words).into_iter().chain(warning).collect()
        }
        Err(problem) => vec![problem],
    })
}

/// Of several brains, each with all its files, the largest that has this file. A file that another names is checked as
/// a part of that one, since it may make no sense alone.
pub fn brain_with<'a>(file: &str, brains: &'a [Vec<Source>]) -> Option<&'a [Source]> {
    let users = brains.iter().filter(|sources| sources.iter().any(|source| source.name() == file));
    users.max_by_key(|sources| sources.len()).map(Vec::as_slice)
}

/// A brain's files from a folder, with all that they name.
pub fn with_files_in(own: &[Source], folder: &Files) -> Result<Vec<Source>, Problem> {
    with_used_files(own, |name| folder.look_up(name))
}
