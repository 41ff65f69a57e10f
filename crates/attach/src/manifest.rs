use cunning_core::{BrainKind, HostDeclaration, Problem, Role, Source};
use serde::{Deserialize, Serialize};

use crate::json;

const FORMAT: u32 = 2;

/// A game's kinds of brain, each with its words, as a JSON file for `--host`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    kinds: Vec<BrainKind>,
}

/// Format 1 has the words of all of a game's vocabularies in one list.
#[derive(Deserialize)]
struct Format1 {
    words: Vec<HostDeclaration>,
}

impl Manifest {
    /// From the `offers()` of one vocabulary, or of several one after another. The words of AgentSpeak are kept apart
    /// from those of expressions, and a word that comes again begins the next vocabulary.
    pub fn new(words: impl IntoIterator<Item = HostDeclaration>) -> Manifest {
        let takes_terms =
            |word: &HostDeclaration| matches!(word.role, Role::Percept | Role::Query | Role::Deed);
        let mut kinds: Vec<BrainKind> = Vec::new();
        for word in words {
            let is_same = |old: &HostDeclaration| {
                (old.role, &old.name, old.parameters.len()) == (word.role, &word.name, word.parameters.len())
            };
            let last = kinds.iter_mut().rfind(|kind| takes_terms(&kind.words[0]) == takes_terms(&word));
            match last.filter(|kind| !kind.words.iter().any(is_same)) {
                Some(kind) => kind.words.push(word),
                None => kinds.push(BrainKind { words: vec![word], ..BrainKind::default() }),
            }
        }
        Manifest::of_kinds(kinds)
    }

    /// From kinds that say which files they are for. Of two that have a file, the first counts.
    pub fn of_kinds(kinds: Vec<BrainKind>) -> Manifest {
        Manifest { format: FORMAT, kinds }
    }

    /// Its kinds.
    pub fn kinds(&self) -> &[BrainKind] {
        &self.kinds
    }

    /// The contents of its file.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// Reads its file.
    pub fn read(source: &Source) -> Result<Manifest, Problem> {
        match json::format_of(source)? {
            1 => json::parse(source).map(|Format1 { words }| Manifest::new(words)),
            FORMAT => json::parse(source),
            format => {
                let message = format!("this manifest has format {format}; this release reads up to {FORMAT}");
                Err(Problem::new(message).in_file(source.name()))
            }
        }
    }
}
