mod agents;
mod chart;

use std::path::{Path, PathBuf};

use cunning_core::{Problem, Seed, Source};

use crate::failure::Done;

/// Run a brain file alone, on a virtual clock
///
/// A chart (.scxml) reads lines of input, `event NAME` or `wait MILLISECONDS`. After starting, and after each
/// line, the active states that have no children are printed as one JSON array.
///
/// AgentSpeak files (.asl) are one agent each, named after the file. They run, and can message one another, until
/// none has anything left to do. What they print is printed.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  printf 'event push\\nwait 1000\\n' | cunning run door.scxml\n  cunning run scout.asl captain.asl"
)]
pub struct Run {
    /// One chart, or any number of agents, that need no game
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Decides what is drawn at random
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// The steps after which a loop counts as endless [default: 100000 for each event of a chart, 20000000 for agents]
    #[arg(long, value_name = "STEPS")]
    budget: Option<u64>,
}

impl Run {
    pub fn run(&self) -> Done {
        let sources = self.files.iter().map(Source::read).collect::<Result<Vec<_>, _>>()?;
        match (&sources[..], sources.iter().find(|source| extension(source) != "asl")) {
            (_, None) => agents::run(&sources, Seed(self.seed), self.budget),
            ([only], _) if extension(only) == "scxml" => chart::run(only, Seed(self.seed), self.budget),
            (_, Some(odd)) => {
                let message =
                    "only one chart, which ends in .scxml, or agents, which end in .asl, can be run";
                Err(Problem::new(message).in_file(odd.name()).into())
            }
        }
    }
}

/// The errors and warnings in a file that is read with no game, or `None` if it is not of a kind that runs.
pub fn inspect(source: &Source) -> Option<Vec<Problem>> {
    let warnings = match extension(source).as_str() {
        "scxml" => chart::compile(source).map(|chart| chart.warnings().to_vec()),
        "asl" => agents::compile(source).map(|program| program.warnings().to_vec()),
        _ => return None,
    };
    Some(warnings.unwrap_or_else(|problems| problems.0))
}

fn extension(source: &Source) -> String {
    Path::new(source.name()).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
