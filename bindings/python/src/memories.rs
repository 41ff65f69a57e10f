//! The memory files that an environment's brains name, as in `cases:memory=bot.db`.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cunning_core::Problem;
use cunning_core::games::{GameDescriptor, Match, MemoryFiles, Setup};

/// A learner with a file goes on from one episode to the next. Every other brain starts each as it did the first.
pub struct Memories {
    /// The seats whose files are written.
    seats: Vec<usize>,
    state: Mutex<State>,
}

struct State {
    /// `None` once it has been closed.
    keeping: Option<MemoryFiles>,
    /// For the next episode.
    latest: Vec<Option<Vec<u8>>>,
}

impl Memories {
    /// A file's name is taken from `folder`, as a brain's is.
    pub fn open(game: &GameDescriptor, setup: &mut Setup, folder: &Path) -> Result<Memories, Problem> {
        let keeping = MemoryFiles::open(game, setup, |name| Ok(folder.join(name)))?;
        let seats = keeping.written_seats().collect();
        Ok(Memories {
            seats,
            state: Mutex::new(State { keeping: Some(keeping), latest: setup.memories.clone() }),
        })
    }

    pub fn are_written(&self) -> bool {
        !self.seats.is_empty()
    }

    /// Gives a new episode what has been learnt so far.
    pub fn recall(&self, setup: &mut Setup) -> Result<(), Problem> {
        if self.are_written() {
            let state = self.state();
            state.keeping.as_ref().ok_or_else(closed)?;
            setup.memories.clone_from(&state.latest);
        }
        Ok(())
    }

    /// Call it after each step, and with `is_done` when an episode ends or is abandoned.
    pub fn follow(&self, playing: &Match, is_done: bool) -> Result<(), Problem> {
        if !self.are_written() {
            return Ok(());
        }
        let State { keeping, latest } = &mut *self.state();
        let keeping = keeping.as_mut().ok_or_else(closed)?;
        if !is_done {
            return keeping.follow(playing);
        }
        let mut learnt = playing.memories();
        self.seats.iter().for_each(|&seat| latest[seat] = learnt[seat].take());
        keeping.keep(playing)
    }

    /// Waits until all is written, and lets others write the files.
    pub fn close(&self, playing: Option<&Match>) -> Result<(), Problem> {
        let Some(mut keeping) = self.state().keeping.take() else { return Ok(()) };
        playing.map_or(Ok(()), |playing| keeping.keep(playing)).and(keeping.close())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn closed() -> Problem {
    Problem::new("the environment has been closed, and with it its brains' memories")
}
