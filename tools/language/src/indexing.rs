//! Makes an analysis, from each language's index of its files.

use std::collections::BTreeSet;
use std::sync::Arc;

use cunning_core::games::GameDescriptor;
use cunning_core::{HostDeclaration, Source};

use crate::file::File;
use crate::index::{MAIN_TREE, SharedBlackboard};
use crate::language::Language;
use crate::programs::programs;
use crate::{Analysis, languages};

/// In all the files. Each takes some hundreds of bytes, and a rename holds them twice.
const MOST_MENTIONS: usize = 1_000_000;

impl Analysis {
    /// `neighbours` are the files that may name `source` or be named by it; any of its own name is passed over.
    /// `words` gives the host's words for a file's name, and `game` is the host if that is a shipped game.
    pub fn new(
        source: &Source,
        neighbours: &[Source],
        words: impl Fn(&str) -> Arc<[HostDeclaration]>,
        game: Option<GameDescriptor>,
    ) -> Analysis {
        let mut names = BTreeSet::new();
        let sources = [source].into_iter().chain(neighbours).filter(|it| names.insert(it.name()));
        let read = |source: &Source| {
            let (language, words) = (Language::of(source, game), words(source.name()));
            let index = language.map(|it| it.index(source, &words)).unwrap_or_default();
            File { source: source.clone(), language, words, index }
        };
        let (mut files, mut mentions) = (Vec::new(), 0);
        for source in sources {
            let file = read(source);
            mentions += file.index.mentions.len();
            if mentions > MOST_MENTIONS && !files.is_empty() {
                break;
            }
            files.push(file);
        }
        let is_cut = mentions > MOST_MENTIONS && names.len() > files.len();
        let passed_limit = is_cut.then(|| format!("{MOST_MENTIONS} names"));
        languages::rules::claim_values(&mut files);
        let programs = programs(&files);
        for (place, file) in files.iter_mut().enumerate() {
            let is_a_part =
                programs.iter().enumerate().any(|(outer, it)| outer != place && it.contains(&place));
            let main = file.index.main_tree.clone().filter(|_| !is_a_part);
            file.index.shared.extend(main.map(|main| SharedBlackboard {
                trees: [main, MAIN_TREE.to_owned()],
                except: Vec::new(),
                shares_all: true,
            }));
        }
        Analysis { files, programs, game, manifest: None, passed_limit }
    }
}
