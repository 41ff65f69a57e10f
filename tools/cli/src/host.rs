use std::path::PathBuf;

use cunning_attach::Manifest;
use cunning_core::{BrainKind, Problem, Source};
use cunning_runtime::read_nodes_model;

#[derive(clap::Args, Default)]
pub struct Host {
    /// The manifest of your own game, with its facts, events and actions; or an XML file with a TreeNodesModel
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
}

impl Host {
    pub fn kinds(&self) -> Result<Option<Vec<BrainKind>>, Problem> {
        let Some(source) = self.host.as_ref().map(Source::read).transpose()? else { return Ok(None) };
        if !source.text().trim_start().starts_with('<') {
            return Ok(Some(Manifest::read(&source)?.kinds().to_vec()));
        }
        let refusal = || Problem::new("there is no `<TreeNodesModel>` in this file").in_file(source.name());
        kinds_in_model(&source)?.ok_or_else(refusal).map(Some)
    }
}

/// A model's nodes serve every file.
pub fn kinds_in_model(source: &Source) -> Result<Option<Vec<BrainKind>>, Problem> {
    let kind = |words| BrainKind {
        name: source.name().to_owned(),
        files: vec!["*".to_owned()],
        closed: false,
        words,
    };
    Ok(read_nodes_model(source)?.map(|words| vec![kind(words)]))
}
