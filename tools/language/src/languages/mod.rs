//! Each language has an `index` of a file, and a `complete` that says what fits at the cursor.

mod cases;
mod chart;
mod expressions;
mod plans;
mod reactions;
pub mod rules;
mod tree;
pub mod weights;

use cunning_core::games::GameDescriptor;
use cunning_core::{HostDeclaration, Source};
use cunning_runtime::engine_for;

use crate::completer::Completer;
use crate::index::Index;
use crate::language::Language;
use crate::manifest::is_project_file;

impl Language {
    pub fn of(source: &Source, game: Option<GameDescriptor>) -> Option<Language> {
        Some(match engine_for(source.name()).ok()?.extension {
            "scxml" => Language::Chart,
            "xml" => Language::Tree,
            "asl" => Language::Plans,
            "rsp" => Language::Reactions,
            "csv" => Language::Cases,
            "toml" if !is_project_file(source) && weights::is_weights(source, game) => Language::Weights,
            "toml" => Language::Rules,
            _ => return None,
        })
    }

    pub fn index(self, source: &Source, words: &[HostDeclaration]) -> Index {
        let text = source.text();
        match self {
            _ if text.len() as u64 > Source::MAX_BYTES => Index { is_partial: true, ..Index::default() },
            Language::Chart => chart::index(text, words),
            Language::Tree => tree::index(text, words),
            Language::Plans => plans::index(text),
            Language::Reactions => reactions::index(source),
            Language::Weights => weights::index(text, words),
            Language::Rules => rules::index(text, words),
            Language::Cases => cases::index(source),
        }
    }

    /// Gives the start of the text that an option replaces.
    pub fn complete(self, completer: &mut Completer<'_>) -> Option<usize> {
        match self {
            _ if completer.text().len() as u64 > Source::MAX_BYTES => None,
            Language::Chart => chart::complete(completer),
            Language::Tree => tree::complete(completer),
            Language::Plans => plans::complete(completer),
            Language::Reactions => reactions::complete(completer),
            Language::Weights => weights::complete(completer),
            Language::Rules => rules::complete(completer),
            Language::Cases => cases::complete(completer),
        }
    }
}
