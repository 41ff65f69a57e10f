use std::io::{self, Write};

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, GameInfo, OptionInfo, OptionValues};

use crate::failure::{Done, print_json};
use crate::output::stdout;

/// List the games, with their seats, brains and options
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning games --json")]
pub struct List {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(&self) -> Done {
        let games: Vec<&GameInfo> = GAMES.iter().map(GameDescriptor::info).collect();
        if self.json {
            return print_json(&games);
        }
        Ok(games.into_iter().try_for_each(describe)?)
    }
}

fn describe(game: &GameInfo) -> io::Result<()> {
    let mut out = stdout();
    writeln!(out, "{}: {}", game.name, game.summary)?;
    let seats = game.seats.iter().map(|seat| format!("{} ({})", seat.name, seat.default_brain));
    writeln!(out, "  seats, with their default brains: {}", seats.collect::<Vec<_>>().join(", "))?;
    writeln!(out, "  brains:")?;
    for brain in game.brains {
        let file = brain.extension.map(|extension| format!(", FILE.{extension}")).unwrap_or_default();
        writeln!(out, "    {:<22} {}", format!("{}{file}", brain.name), brain.summary)?;
        for option in brain.options {
            writeln!(out, "      {:<20} {}", option.name, describe_option(option))?;
        }
    }
    Ok(())
}

fn describe_option(option: &OptionInfo) -> String {
    match option.values {
        OptionValues::Number { least, most, default } => {
            format!("{least} to {most}, default {default}. {}", option.summary)
        }
        OptionValues::Word { choices } => format!("{}. {}", choices.join(", "), option.summary),
        OptionValues::Memory => format!("FILE. {}", option.summary),
        _ => option.summary.to_owned(),
    }
}
