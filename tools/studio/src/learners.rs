//! The memory files of a live match. The first page to open one writes it, and another plays on a copy.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cunning_core::games::{BrainSpec, GameDescriptor, Match, MemoryFiles, PERSON, Setup};
use cunning_core::{Problem, Problems};

use crate::folder::Folder;

/// A page that is reloaded asks for its files while its last match may still be closing them.
const HANDOVER: Duration = Duration::from_millis(700);

type Memory = Option<Vec<u8>>;

/// The files that some page is writing, each with what it held when that match began.
static IN_USE: Mutex<BTreeMap<PathBuf, Memory>> = Mutex::new(BTreeMap::new());
static RELEASED: Condvar = Condvar::new();

fn in_use() -> MutexGuard<'static, BTreeMap<PathBuf, Memory>> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Learners {
    keeping: Option<MemoryFiles>,
    /// The seats whose files this match writes.
    owned: Vec<(usize, PathBuf)>,
    /// Why something that is learnt is not saved.
    pub warnings: Vec<Problem>,
}

impl Learners {
    /// Puts each seat's memory into the set-up.
    pub fn open(game: GameDescriptor, setup: &mut Setup, folder: &Folder) -> Result<Learners, Problem> {
        let mut wanted = Vec::new();
        for (seat, brain) in setup.seats.iter().enumerate() {
            if let Some(name) = BrainSpec::parse(game.info(), brain).ok().as_ref().and_then(BrainSpec::memory)
            {
                wanted.push((seat, folder.place_for(name)?, name.to_owned()));
            }
        }
        let is_busy = |held: &mut BTreeMap<_, _>| wanted.iter().any(|file| held.contains_key(&file.1));
        let (mut held, _) =
            RELEASED.wait_timeout_while(in_use(), HANDOVER, is_busy).unwrap_or_else(PoisonError::into_inner);
        let (shared, owned): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|file| held.contains_key(&file.1));
        let mut learners = Learners::default();
        learners.claim(
            game,
            setup,
            owned.into_iter().map(|file| (file.0, file.1)).collect(),
            &mut held,
            folder,
        )?;
        for (seat, path, name) in shared {
            setup.memories.resize(setup.memories.len().max(seat + 1), None);
            setup.memories[seat] = held[&path].clone();
            let message = "another tab is saving this memory, so what is learnt in this match is not kept";
            learners.warnings.push(Problem::new(message).in_file(&name).into_warning());
        }
        Ok(learners)
    }

    /// For a match that is played without its memories, which these problems rule out.
    pub fn set_aside(Problems(problems): Problems) -> Learners {
        let warn = |mut problem: Problem| {
            problem.message += ", so this match neither uses nor changes any memory";
            problem
                .with_help("undo the edit, or start that memory afresh with `cunning cases reset`")
                .into_warning()
        };
        Learners { keeping: None, owned: Vec::new(), warnings: problems.into_iter().map(warn).collect() }
    }

    /// Call it after each tick. A match that is over lets its files go.
    pub fn follow(&mut self, playing: &Match) {
        if playing.is_over() {
            self.close(playing);
        } else if let Some(Err(problem)) = self.keeping.as_mut().map(|keeping| keeping.follow(playing)) {
            self.warnings = vec![problem.into_warning()];
        }
    }

    /// Saves all that has been learnt, and lets the files go.
    pub fn close(&mut self, playing: &Match) {
        let Some(mut keeping) = self.keeping.take() else { return };
        if let Err(problem) = keeping.keep(playing).and(keeping.close()) {
            self.warnings = vec![problem.into_warning()];
        }
        self.release();
    }

    /// Takes the files up again after [`Learners::close`], if the match goes on.
    pub fn reopen(&mut self, game: GameDescriptor, playing: &Match, folder: &Folder) {
        if self.keeping.is_none()
            && !playing.is_over()
            && let Err(problem) =
                self.claim(game, &mut playing.setup().clone(), self.owned.clone(), &mut in_use(), folder)
        {
            self.warnings = vec![problem.into_warning()];
        }
    }

    fn claim(
        &mut self,
        game: GameDescriptor,
        setup: &mut Setup,
        owned: Vec<(usize, PathBuf)>,
        held: &mut BTreeMap<PathBuf, Memory>,
        folder: &Folder,
    ) -> Result<(), Problem> {
        // `MemoryFiles` opens the file of every seat that names one, so the others are hidden from it.
        let is_other = |seat: &usize| owned.iter().all(|file| file.0 != *seat);
        let hidden: Vec<_> = (0..setup.seats.len())
            .filter(is_other)
            .map(|seat| (seat, std::mem::replace(&mut setup.seats[seat], PERSON.to_owned())))
            .collect();
        let keeping = MemoryFiles::open(&game, setup, |name| folder.place_for(name));
        hidden.into_iter().for_each(|(seat, brain)| setup.seats[seat] = brain);
        self.keeping = Some(keeping?);
        held.extend(
            owned.iter().map(|(seat, path)| (path.clone(), setup.memories.get(*seat).cloned().flatten())),
        );
        self.owned = owned;
        Ok(())
    }

    fn release(&self) {
        in_use().retain(|path, _| self.owned.iter().all(|file| file.1 != *path));
        RELEASED.notify_all();
    }
}

impl Drop for Learners {
    fn drop(&mut self) {
        if self.keeping.take().is_some() {
            self.release();
        }
    }
}
