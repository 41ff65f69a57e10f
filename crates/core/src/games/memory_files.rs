//! Carries a learner's memory between a match and its file. Brains touch no file, so a replay never writes to one.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{BrainSpec, GameDescriptor, Match, MemoryFile, Setup};
use crate::Problem;

/// The most play that a crash can lose, beside what is being written.
const KEEP_EVERY: Duration = Duration::from_millis(200);

/// The memory files of a match or a series.
pub struct MemoryFiles {
    /// With their seats.
    keepers: Vec<(usize, Box<dyn MemoryFile>)>,
    due: Instant,
}

impl MemoryFiles {
    /// Opens the file of each seat that names one, and puts what it holds, and the options that it was learnt with,
    /// into the set-up. `locate` turns a name into a path, or refuses it.
    pub fn open(
        game: &GameDescriptor,
        setup: &mut Setup,
        locate: impl Fn(&str) -> Result<PathBuf, Problem>,
    ) -> Result<MemoryFiles, Problem> {
        let (mut keepers, mut paths) = (Vec::new(), Vec::new());
        setup.files.shipped = game.info().files;
        for (seat, brain) in setup.seats.iter_mut().enumerate() {
            let Ok(spec) = BrainSpec::parse(game.info(), brain) else { continue };
            let Some(name) = spec.memory() else { continue };
            let path = locate(name)?;
            let keeper =
                (game.keeper)(&path, &spec, &mut setup.files).map_err(|problem| match &problem.file {
                    Some(file) if Path::new(file) != path => problem,
                    _ if path.canonicalize().is_ok_and(|path| paths.contains(&path)) => {
                        Problem::new("two seats cannot keep their memories in one file").in_file(name)
                    }
                    _ => problem.in_file(name),
                })?;
            keeper.options().iter().for_each(|option| *brain += &format!(",{option}"));
            setup.memories.resize(setup.memories.len().max(seat + 1), None);
            setup.memories[seat] = keeper.found();
            paths.extend(path.canonicalize());
            keepers.push((seat, keeper));
        }
        Ok(MemoryFiles { keepers, due: Instant::now() })
    }

    /// Whether no seat has a file.
    pub fn is_empty(&self) -> bool {
        self.keepers.is_empty()
    }

    /// The seats whose files are written.
    pub fn written_seats(&self) -> impl Iterator<Item = usize> {
        self.keepers.iter().filter(|keeper| !keeper.1.is_read_only()).map(|keeper| keeper.0)
    }

    /// Call it as often as is handy: it keeps the memories a few times a second, and when the match is over.
    pub fn follow(&mut self, playing: &Match) -> Result<(), Problem> {
        if self.is_empty() || !playing.is_over() && Instant::now() < self.due {
            return Ok(());
        }
        self.keep(playing)
    }

    /// Keeps the memories as they are now.
    pub fn keep(&mut self, playing: &Match) -> Result<(), Problem> {
        self.due = Instant::now() + KEEP_EVERY;
        let memories = playing.memories();
        self.keepers.iter_mut().try_for_each(|(seat, keeper)| match memories.get(*seat) {
            Some(Some(memory)) => keeper.keep(memory),
            _ => Ok(()),
        })
    }

    /// Waits until all is written.
    pub fn close(self) -> Result<(), Problem> {
        self.keepers.into_iter().try_for_each(|(_, keeper)| keeper.close())
    }
}
