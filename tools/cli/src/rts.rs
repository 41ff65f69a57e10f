use std::io::Write;
use std::path::PathBuf;

use cunning_catalog::GAMES;
use cunning_core::Seed;
use cunning_core::games::GameDescriptor;
use cunning_rts::decide::{Order, Position};

use crate::conditions::open_map;
use crate::failure::{Done, print_json};
use crate::folder::Folder;
use crate::output::stdout;

/// Put a position of the RTS to its agent
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning rts decide straits.map")]
pub struct Rts {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Print the first seat's next actions, up to three, with time standing still
    #[command(after_help = "Example:\n  cunning rts decide straits.map --resources 120 --json")]
    Decide {
        /// One row of cells a line: . # B C A D, and small letters for the second seat
        map: PathBuf,
        /// What it has to spend [default: enough for any three]
        #[arg(long, value_name = "N")]
        resources: Option<u32>,
        /// Breaks ties between equally good cells
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
        #[command(flatten)]
        folder: Folder,
        /// Print one JSON array
        #[arg(long)]
        json: bool,
    },
}

impl Rts {
    pub fn run(&self) -> Done {
        let Task::Decide { map, resources, seed, folder, json } = &self.task;
        let mut files = folder.files();
        let map = open_map(map, &mut files, GameDescriptor::find(GAMES, "rts")?.info())?;
        let orders = Position::new(&map, *resources, Seed(*seed), files)?.orders()?;
        if *json {
            return print_json(&orders);
        }
        for Order { action, structure, x, y } in &orders {
            writeln!(stdout(), "{action} {structure} at ({x}, {y})")?;
        }
        if orders.is_empty() {
            writeln!(stdout(), "wait")?;
        }
        Ok(())
    }
}
