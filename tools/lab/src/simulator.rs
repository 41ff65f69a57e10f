//! Whatever plays the lab's matches. The jobs know a game only through this.

use std::path::Path;
use std::sync::Arc;

use cunning_core::games::{BrainSpec, GameDescriptor, OptionValues, Setup};
use cunning_core::{Problem, Problems};

use crate::number::NumberOption;
use crate::program::Program;
use crate::record::Record;
use crate::shipped::{self, Guests};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A game that can play a match without a window.
#[derive(Clone)]
pub enum Simulator {
    /// One that is compiled in.
    Shipped(GameDescriptor),
    /// The user's own, in other processes.
    Program(Arc<Program>),
}

/// A set-up that is known to start.
pub struct Prepared {
    /// With every seat filled, and every file that the match reads.
    pub setup: Setup,
    /// Whether some brain carries a memory from one match to the next.
    pub learns: bool,
    /// What is doubtful in its files.
    pub warnings: Vec<Problem>,
}

impl From<GameDescriptor> for Simulator {
    fn from(game: GameDescriptor) -> Simulator {
        Simulator::Shipped(game)
    }
}

impl Simulator {
    /// Whether a game's name stands for a folder with a program in it.
    pub fn is_folder(name: &str) -> bool {
        name.contains(std::path::is_separator) || name == "." || name == ".."
    }

    /// Finds one of `games` by its name, or a program by its folder, which is a path from `base`.
    /// Its matches will run that program's command, so the name must come from the user.
    pub fn find(games: &[GameDescriptor], name: &str, base: &Path) -> Result<Simulator, Problem> {
        let folder = base.join(name);
        if Simulator::is_folder(name) {
            return Ok(Simulator::Program(Arc::new(Program::open(&folder)?)));
        }
        GameDescriptor::find(games, name).map(Simulator::Shipped).map_err(|problem| {
            match folder.join(Program::MANIFEST).is_file() {
                true => problem.with_help(format!("for the program in that folder, write `./{name}`")),
                false => problem,
            }
        })
    }

    /// As reports call it.
    pub fn name(&self) -> &str {
        match self {
            Simulator::Shipped(game) => game.info().name,
            Simulator::Program(program) => program.name(),
        }
    }

    /// Every seat that it can have.
    pub fn seats(&self) -> Vec<&str> {
        match self {
            Simulator::Shipped(game) => game.info().seats.iter().map(|seat| seat.name).collect(),
            Simulator::Program(program) => program.seats(),
        }
    }

    /// The name of its rules among a set-up's files.
    pub fn rules_file(&self) -> Result<&str, Problem> {
        match self {
            Simulator::Shipped(game) => Ok(game.info().rules_file),
            Simulator::Program(program) => program.rules_file(),
        }
    }

    /// Checks a set-up, and completes it. This starts no program.
    pub fn prepare(&self, setup: Setup, guests: Option<&dyn Guests>) -> Result<Prepared, Problems> {
        Ok(match self {
            Simulator::Shipped(game) => {
                let trial = shipped::start(*game, setup, guests)?;
                Prepared { setup: trial.setup().clone(), learns: trial.learns(), warnings: trial.warnings() }
            }
            Simulator::Program(program) => {
                Prepared { setup: program.complete(setup)?, learns: false, warnings: Vec::new() }
            }
        })
    }

    /// The name by which another machine finds it.
    pub(crate) fn address(&self) -> String {
        match self {
            Simulator::Shipped(game) => game.info().name.to_owned(),
            Simulator::Program(program) => program.absolute_folder.display().to_string(),
        }
    }

    /// The code that plays it, as far as that is known. Matches that other code played may have gone otherwise.
    pub(crate) fn build(&self) -> String {
        let build = match self {
            Simulator::Shipped(game) => game.build(),
            Simulator::Program(program) => &program.fingerprint,
        };
        format!("{VERSION} (build {build})")
    }

    /// Takes note of a match that was played elsewhere or earlier. The error stops a program whose matches mostly fail.
    pub(crate) fn count(&self, record: &Record) -> Result<(), Problem> {
        match self {
            Simulator::Shipped(_) => Ok(()),
            Simulator::Program(program) => program.count(record.seed, record.left_out()),
        }
    }

    /// The ranges that `balance` varies when it is given none.
    pub(crate) fn tunable(&self) -> &'static [&'static str] {
        match self {
            Simulator::Shipped(game) => game.tunable(),
            Simulator::Program(_) => &[],
        }
    }

    /// What a learner's memory rates highest.
    pub(crate) fn favourites(&self, memory: &[u8]) -> Vec<String> {
        match self {
            Simulator::Shipped(game) => game.favourites(memory),
            Simulator::Program(_) => Vec::new(),
        }
    }

    /// A brain's own name, and its number options.
    pub(crate) fn number_options(&self, brain: &str) -> Result<(&str, Vec<NumberOption>), Problem> {
        let info = match self {
            Simulator::Shipped(game) => game.info(),
            Simulator::Program(program) => return program.number_options(brain),
        };
        let spec = BrainSpec::parse(info, brain)?;
        let options = info.brains.iter().filter(|it| it.name == spec.name()).flat_map(|it| it.options);
        let numbers = options.filter_map(|option| match option.values {
            OptionValues::Number { least, most, .. } => Some(NumberOption {
                name: option.name.to_owned(),
                least,
                most,
                is_given: spec.gives(option.name),
            }),
            _ => None,
        });
        Ok((spec.name(), numbers.collect()))
    }
}
