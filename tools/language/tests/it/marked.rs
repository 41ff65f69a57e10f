//! Files with the cursor written in as `‸`, and a small host.

use cunning_core::{HostDeclaration, Source};
use cunning_language::{Analysis, Location};
use cunning_runtime::Manifest;

pub const MANIFEST: &str = r#"{"format": 2, "kinds": [{"name": "any", "files": ["*"], "words": [
  {"role": "fact", "name": "health", "gives": "number", "about": "From 0 to <b>100</b>."},
  {"role": "fact", "name": "seesThief", "gives": "boolean"},
  {"role": "function", "name": "gap", "parameters": [{"name": "walkTo", "kind": "vector"}], "gives": "number"},
  {"role": "action", "name": "walkTo", "parameters": [{"name": "place", "kind": "vector"}], "runs": true, "about": "Walks there."},
  {"role": "action", "name": "strike", "parameters": [{"name": "move", "kind": "string", "choices": ["jab", "kick"]}]},
  {"role": "event", "name": "hit", "parameters": [{"name": "damage", "kind": "number"}], "about": "It hurts."},
  {"role": "percept", "name": "sees", "parameters": [{"name": "Who", "kind": "out"}]},
  {"role": "choice", "name": "stance", "parameters": [{"name": "option", "kind": "string", "choices": ["bold", "shy"]}]},
  {"role": "leaf", "name": "FindCover", "parameters": [
    {"name": "spot", "kind": "vector", "port": {"direction": "out", "about": "Where to hide."}},
    {"name": "near", "kind": "number", "port": {"direction": "in", "default": "{range}"}}]}
]}]}"#;

pub fn words() -> Vec<HostDeclaration> {
    Manifest::read(&Source::new("game.json", MANIFEST)).unwrap().kinds()[0].words.clone()
}

/// The first file has the cursor.
pub struct Marked {
    pub analysis: Analysis,
    pub sources: Vec<Source>,
    pub at: usize,
}

pub fn marked(files: &[(&str, &str)]) -> Marked {
    let sources: Vec<Source> =
        files.iter().map(|(name, text)| Source::new(name, &text.replace('‸', ""))).collect();
    let analysis = Analysis::new(&sources[0], &sources, |_| words().into(), None);
    let analysis = analysis.with_manifest(Some(Source::new("game.json", MANIFEST)));
    Marked { analysis, sources, at: files[0].1.find('‸').unwrap_or(0) }
}

/// Each as `FILE:LINE TEXT`.
pub fn places(found: Vec<Location>) -> Vec<String> {
    found
        .into_iter()
        .map(|it| format!("{} {}", it.source.place(it.span.start), &it.source.text()[it.span]))
        .collect()
}
