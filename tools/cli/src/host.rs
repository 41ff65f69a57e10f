use std::path::PathBuf;

use cunning_attach::Manifest;
use cunning_core::{BrainKind, Problem, Source};

#[derive(clap::Args, Default)]
pub struct Host {
    /// The manifest of your own game, with its facts, events and actions
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
}

impl Host {
    pub fn kinds(&self) -> Result<Option<Vec<BrainKind>>, Problem> {
        self.host.as_ref().map(|path| Ok(Manifest::read(&Source::read(path)?)?.kinds().to_vec())).transpose()
    }
}
