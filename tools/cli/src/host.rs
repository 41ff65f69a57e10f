use std::path::PathBuf;

use cunning_catalog::GAMES;
use cunning_core::games::GameDescriptor;
use cunning_core::{BrainKind, Problem, Source};
use cunning_language::read_host;

#[derive(clap::Args, Default)]
pub struct Host {
    /// The manifest of your own game, with its facts, events and actions; or an XML file with a TreeNodesModel
    #[arg(long, value_name = "FILE")]
    host: Option<PathBuf>,
}

impl Host {
    pub fn kinds(&self) -> Result<Option<Vec<BrainKind>>, Problem> {
        self.host.as_ref().map(|path| read_host(&Source::read(path)?)).transpose()
    }

    /// The manifest that was given, or else the shipped game of this name.
    pub fn or_game(&self, game: Option<&str>) -> Result<cunning_language::Host, Problem> {
        Ok(match (self.host.as_ref().map(Source::read).transpose()?, game) {
            (Some(manifest), _) => cunning_language::Host::Kinds(read_host(&manifest)?, Some(manifest)),
            (None, Some(game)) => cunning_language::Host::Game(GameDescriptor::find(GAMES, game)?),
            (None, None) => cunning_language::Host::None,
        })
    }
}
