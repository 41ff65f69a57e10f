use std::path::PathBuf;

use cunning_attach::Manifest;
use cunning_core::{HostDeclaration, Problem, Source};

#[derive(clap::Args, Default)]
pub struct Host {
    /// The manifest of your own game, with its facts, events and actions
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
}

impl Host {
    pub fn words(&self) -> Result<Option<Vec<HostDeclaration>>, Problem> {
        self.host.as_ref().map(|path| Ok(Manifest::read(&Source::read(path)?)?.words().to_vec())).transpose()
    }
}
