//! Which files are compiled together.

use std::collections::{BTreeSet, HashMap, HashSet};

use cunning_core::portable_path;

use crate::file::File;
use crate::index::Kind;

/// The name of the file that a path leads to from the file of this name.
pub fn join_path(from: &str, path: &str) -> String {
    let mut name = from[..from.rfind(['/', '\\']).map_or(0, |at| at + 1)].to_owned();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        let folder = name.trim_end_matches(['/', '\\']);
        match part {
            ".." if !folder.is_empty() => name.truncate(folder.rfind(['/', '\\']).map_or(0, |at| at + 1)),
            _ => name = format!("{name}{part}/"),
        }
    }
    name.trim_end_matches('/').to_owned()
}

/// Without its folder.
pub fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

pub fn follow_path(files: &[File], from: usize, path: &str) -> Option<usize> {
    let name = join_path(files[from].source.name(), path);
    let is_it = |other: &str| other.len() == name.len() && portable_path(other) == portable_path(&name);
    files.iter().position(|file| is_it(file.source.name()))
}

/// For each file, itself and all that it includes. After those come the sets that a host must be joining.
pub fn programs(files: &[File]) -> Vec<BTreeSet<usize>> {
    let included = |(from, file): (usize, &File)| {
        let links = file.index.links.iter().filter(|link| link.is_include);
        links.filter_map(|link| follow_path(files, from, &link.path)).collect()
    };
    let mut edges: Vec<BTreeSet<usize>> = files.iter().enumerate().map(included).collect();
    let mut programs: Vec<_> = (0..files.len()).map(|file| reachable(file, &edges)).collect();

    // A host may load several files as one brain. That shows when one calls what only another defines.
    let parts: BTreeSet<usize> = edges.iter().flatten().copied().collect();
    let needs = needs(files);
    let folders: Vec<String> = files.iter().map(|file| join_path(file.source.name(), "")).collect();
    let mut joined = BTreeSet::new();
    for file in (0..files.len()).filter(|file| !parts.contains(file)) {
        let needed = programs[file].iter().flat_map(|&part| &needs[part]);
        let missing = needed.filter(|definers| definers.is_disjoint(&programs[file]));
        let definers: BTreeSet<usize> = missing.flatten().copied().collect();
        for other in (0..files.len())
            .filter(|&it| !programs[it].is_disjoint(&definers) && folders[it] == folders[file])
        {
            edges[file].insert(other);
            edges[other].insert(file);
            joined.insert(file);
        }
    }
    programs.extend(joined.into_iter().map(|file| reachable(file, &edges)).collect::<BTreeSet<_>>());
    programs
}

/// For each file, and each goal or predicate that it calls and only others define, those others.
fn needs(files: &[File]) -> Vec<BTreeSet<BTreeSet<usize>>> {
    let calls = |file: usize, is_definition: bool| -> HashSet<(Kind, &str, &str)> {
        let mentions = files[file].index.mentions.iter();
        let calls =
            mentions.filter(|it| matches!(it.kind, Kind::Goal | Kind::Predicate) && it.path.is_none());
        let wanted = calls.filter(|it| it.is_definition == is_definition && !it.is_mail && !it.is_guess);
        wanted.map(|it| (it.kind, &*it.name, &*it.scope)).collect()
    };
    let mut definers = HashMap::<_, BTreeSet<usize>>::new();
    for file in 0..files.len() {
        calls(file, true).into_iter().for_each(|name| _ = definers.entry(name).or_default().insert(file));
    }
    let of = |file: usize| {
        let known = calls(file, false).into_iter().filter_map(|name| definers.get(&name));
        known.filter(|it| !it.contains(&file)).collect::<BTreeSet<_>>().into_iter().cloned().collect()
    };
    (0..files.len()).map(of).collect()
}

fn reachable(from: usize, edges: &[BTreeSet<usize>]) -> BTreeSet<usize> {
    let (mut reached, mut waiting) = (BTreeSet::from([from]), vec![from]);
    while let Some(file) = waiting.pop() {
        waiting.extend(edges[file].iter().filter(|&&other| reached.insert(other)));
    }
    reached
}
