//! Finds the file that declares a game's words. Nothing here runs what a file names.

use std::path::{Path, PathBuf};

use cunning_core::{BrainKind, Problem, Source, resolve_path};
use cunning_runtime::{Manifest, open_on_disk, read_nodes_model};

use crate::programs::file_name;
use crate::syntax::toml::Toml;

/// Marks the folder of a user's own game.
const PROJECT_FILE: &str = "cunning.toml";
/// Where the studio keeps a manifest, beside the tests.
const KEPT: &str = "tests/manifest.json";
/// Of one kind in one folder, no more files are read in search of a manifest.
const MOST_TRIED: usize = 200;

/// The kinds of brain in a manifest, or in an XML file with a `TreeNodesModel`.
pub fn read_host(source: &Source) -> Result<Vec<BrainKind>, Problem> {
    if !source.text().trim_start().starts_with('<') {
        return Ok(Manifest::read(source)?.kinds().to_vec());
    }
    let refusal = || Problem::new("there is no `<TreeNodesModel>` in this file").in_file(source.name());
    kind_in_model(source)?.ok_or_else(refusal).map(|kind| vec![kind])
}

/// A model's nodes serve every file.
pub fn kind_in_model(source: &Source) -> Result<Option<BrainKind>, Problem> {
    let kind = |words| BrainKind {
        name: source.name().to_owned(),
        files: vec!["*".to_owned()],
        closed: false,
        words,
    };
    Ok(read_nodes_model(source)?.map(kind))
}

/// A file's folder, and those above it up to the top of its project: the first that has a `cunning.toml` or a `.git`,
/// or is one of `roots`. If there is no such top, it is the file's folder alone.
pub fn project_folders(file: &Path, roots: &[PathBuf]) -> Vec<PathBuf> {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let folders: Vec<&Path> = file.ancestors().skip(1).collect();
    let is_top = |folder: &&Path| {
        roots.iter().any(|root| root == folder)
            || [PROJECT_FILE, ".git"].iter().any(|mark| folder.join(mark).exists())
    };
    let count = folders.iter().position(is_top).unwrap_or(0) + 1;
    folders.into_iter().take(count).map(Path::to_owned).collect()
}

pub fn is_project_file(source: &Source) -> bool {
    file_name(source.name()) == PROJECT_FILE
}

/// The plain files in a folder whose names fit, in order. A pipe or a device, which might never end, is not one.
pub fn files_in(folder: &Path, fits: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let fitting =
        entries.filter(|entry| entry.file_name().to_str().is_some_and(|name| fits(&name.to_lowercase())));
    let mut paths: Vec<PathBuf> = fitting.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths
}

/// A file as an editor has it, or else from the disk.
pub fn read(path: &Path, unsaved: &[Source]) -> Option<Source> {
    let open = unsaved.iter().find(|source| Path::new(source.name()) == path).cloned();
    open.or_else(|| Source::read(Some(path).filter(|path| path.is_file())?).ok())
}

/// The path that a `cunning.toml` gives for a key at its top, and the file that this leads to.
pub fn named_by(project: &Source, key: &str) -> Option<(std::ops::Range<usize>, Option<String>)> {
    let toml = Toml::parse(project.text());
    let value = toml.values.iter().find(|value| value.is_string && toml.path(value.key) == [key])?;
    Some((value.text.span.clone(), resolve_path(project, project, &value.text.text)))
}

/// The nearest manifest or model that has words for a brain, with its file.
pub fn find(
    brain: &Source,
    folders: &[PathBuf],
    unsaved: &[Source],
) -> Result<Option<(Vec<BrainKind>, Source)>, Problem> {
    let is_tree = brain.name().to_lowercase().ends_with(".xml");
    let whole_name = std::path::absolute(brain.name()).unwrap_or_default().display().to_string();
    let is_for_it =
        |kind: &BrainKind| kind.files.is_empty() || kind.has_file(brain.name()) || kind.has_file(&whole_name);
    for folder in folders {
        if let Some(project) = read(&folder.join(PROJECT_FILE), unsaved)
            && let Some((span, name)) = named_by(&project, "host")
        {
            let name = name.ok_or_else(|| {
                project.error(span.clone(), "the manifest must be in this folder, or below it")
            })?;
            let open = unsaved.iter().find(|source| source.name() == name).cloned();
            let source = open.map_or_else(|| open_on_disk(std::slice::from_ref(&project), &name), Ok);
            let source = source.map_err(|problem| project.at(span, problem))?;
            return Ok(Some((read_host(&source)?, source)));
        }
        let ending_in = |ending| files_in(folder, |name| name.ends_with(ending)).into_iter().take(MOST_TRIED);
        let paths = ending_in(".json")
            .chain([folder.join(KEPT)])
            .chain(is_tree.then(|| ending_in(".xml")).into_iter().flatten());
        let may_be_one = |source: &Source| match source.text().trim_start().starts_with('<') {
            true => source.text().contains("<TreeNodesModel") && !source.text().contains("<BehaviorTree"),
            false => source.text().contains("\"words\""),
        };
        let sources = paths.filter_map(|path| read(&path, unsaved)).filter(may_be_one);
        let mut hosts = sources.filter_map(|source| Some((read_host(&source).ok()?, source)));
        if let Some(host) = hosts.find(|host| host.0.iter().any(is_for_it)) {
            return Ok(Some(host));
        }
    }
    Ok(None)
}
