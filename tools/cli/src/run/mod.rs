mod agents;
mod centres;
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
///
/// Reactions (.rsp) are one tuple centre each, named after the file. They read lines of input, a primitive such as
/// `out(a(1))` or `wait MILLISECONDS`. Each result is printed, and at the end the tuples.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  printf 'event push\\nwait 1000\\n' | cunning run door.scxml\n  cunning run scout.asl captain.asl\n  echo 'out(step(orc,2,3))' | cunning run traps.rsp"
)]
pub struct Run {
    /// One chart, or any number of agents or of centres, that need no game
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Decides what is drawn at random
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// The steps after which a loop counts as endless [default: 100000 for each event of a chart, 20000000 for agents, 50000000 for each line to a centre]
    #[arg(long, value_name = "STEPS")]
    budget: Option<u64>,
    /// Who makes the requests to a tuple centre
    #[arg(long, default_value = "hero", value_name = "NAME")]
    agent: String,
}

impl Run {
    pub fn run(&self) -> Done {
        let sources = self.files.iter().map(Source::read).collect::<Result<Vec<_>, _>>()?;
        let (kind, seed) = (extension(&sources[0]), Seed(self.seed));
        match (kind.as_str(), &sources[..], sources.iter().find(|source| extension(source) != kind)) {
            ("asl", _, None) => agents::run(&sources, seed, self.budget),
            ("rsp", _, None) => centres::run(&sources, seed, self.budget, &self.agent),
            ("scxml", [only], _) => chart::run(only, seed, self.budget),
            (.., odd) => {
                let message = "only one chart (.scxml), or agents (.asl), or tuple centres (.rsp) can be run";
                Err(Problem::new(message).in_file(odd.unwrap_or(&sources[0]).name()).into())
            }
        }
    }
}

/// The errors and warnings in a file that is read with no game, or `None` if it is not of a kind that runs.
pub fn inspect(source: &Source) -> Option<Vec<Problem>> {
    let warnings = match extension(source).as_str() {
        "scxml" => chart::compile(source).map(|chart| chart.warnings().to_vec()),
        "asl" => agents::compile(source).map(|program| program.warnings().to_vec()),
        "rsp" => cunning_tuples::Laws::compile(source).map(|laws| laws.warnings().to_vec()),
        _ => return None,
    };
    Some(warnings.unwrap_or_else(|problems| problems.0))
}

fn extension(source: &Source) -> String {
    Path::new(source.name()).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
