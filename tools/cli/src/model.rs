use std::io::Write;

use cunning_catalog::GAMES;
use cunning_core::games::GameDescriptor;
use cunning_core::{HostDeclaration, Problem};
use cunning_runtime::write_nodes_model;

use crate::failure::Done;
use crate::host::Host;
use crate::output::stdout;

/// Print a game's words as a TreeNodesModel, so that Groot2 can edit its behaviour trees
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cunning model --host game.json > nodes.xml\n  cunning model --game brawler"
)]
pub struct Model {
    /// A shipped game, in place of a manifest
    #[arg(long, conflicts_with = "host", required_unless_present = "host")]
    game: Option<String>,
    #[command(flatten)]
    host: Host,
    /// Only the words that a tree of this name may use
    #[arg(long = "for", value_name = "FILE")]
    tree: Option<String>,
}

impl Model {
    pub fn run(&self) -> Done {
        let words: Vec<HostDeclaration> = match (&self.game, &self.tree) {
            (Some(game), tree) => {
                GameDescriptor::find(GAMES, game)?.offers(tree.as_deref().unwrap_or("tree.xml"))
            }
            (None, None) => self.host.kinds()?.into_iter().flatten().flat_map(|kind| kind.words).collect(),
            (None, Some(tree)) => {
                let mut kinds = self.host.kinds()?.into_iter().flatten();
                kinds
                    .find(|kind| kind.files.is_empty() || kind.has_file(tree))
                    .map(|kind| kind.words)
                    .unwrap_or_default()
            }
        };
        if words.is_empty() {
            return Err(Problem::new("this game has no words for such a tree").into());
        }
        Ok(write!(stdout(), "{}", write_nodes_model(&words))?)
    }
}
