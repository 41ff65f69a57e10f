//! A file that has been indexed.

use std::sync::Arc;

use cunning_core::{HostDeclaration, Source};

use crate::host_words::find;
use crate::index::{Index, Kind, Mention};
use crate::language::Language;

pub struct File {
    pub source: Source,
    pub language: Option<Language>,
    pub words: Arc<[HostDeclaration]>,
    pub index: Index,
}

impl File {
    /// The host's word that a mention stands for. A port stands for its node's, and an option for its lottery's.
    pub fn host_word(&self, mention: &Mention) -> Option<&HostDeclaration> {
        let find = |kind, name| find(&self.words, self.language?, kind, name);
        match mention.kind {
            Kind::Port => find(Kind::Node, &mention.scope),
            Kind::Option => find(Kind::Lottery, &mention.scope)
                .filter(|word| word.parameters.iter().any(|it| it.choices.contains(&mention.name))),
            // A host that declares `hit` may also send `hit.hard`.
            Kind::Event => find(Kind::Event, &mention.name)
                .or_else(|| find(Kind::Event, mention.name.rsplit_once('.')?.0)),
            kind => find(kind, &mention.name),
        }
    }
}
