//! Tries edited files on a recorded game: on its recording, or by forking the game itself.

use cunning_attach::wire::Order;
use cunning_core::{Problem, Problems, Severity, Source};
use cunning_debugger::recorded::Trial;

use super::RecordedGame;
use crate::attached::fork::{GameFork, with_edits};
use crate::background_job::Work;
use crate::folder::Folder;
use crate::fork::Draft;
use crate::messages::Update;
use crate::subject::Subject;

impl RecordedGame {
    pub fn try_edits(&self, drafts: &[Draft], folder: &Folder) -> Result<Work, Problems> {
        let recorded = self.recording().files_at(self.tick.0);
        let running: Vec<Source> = recorded.iter().flat_map(|files| files.sources.clone()).collect();
        let mut edits = with_edits(&running, drafts, folder)?;
        edits.retain(|edit| !running.contains(edit));
        if edits.is_empty() {
            let problem =
                Problem::new(format!("the brains are as they were at tick {}", self.tick)).into_warning();
            return Err(problem.with_help("edit one under Source first; you need not save it").into());
        }
        let (recording, start) = (self.recording().clone(), (self.tick, self.selected));
        Ok(Box::new(move |job| {
            let trial = Trial::run(&recording, start, &edits, |trial| {
                job.draft(|| Update::Tried { trial: Box::new(trial.clone()) });
                !job.has_left()
            })?;
            Ok(Update::Tried { trial: Box::new(trial) })
        }))
    }

    pub fn fork(&mut self, drafts: Vec<Draft>, folder: &Folder) -> Result<(), Problems> {
        let first = self.connection.game.forks_from.filter(|_| self.connection.status().can_fork);
        let first =
            first.ok_or_else(|| Problem::new("this game does not offer saves, so it cannot be forked"))?;
        if self.fork.is_some() {
            return Err(Problem::new("leave this fork before you make another").into());
        } else if self.tick.0 < first {
            return Err(Problem::new(format!("the game's first save is of tick {first}")).into());
        }
        let running = self.sources();
        let files = self.checked(with_edits(&running, &drafts, folder)?, &running)?;
        self.connection.order(&Order::Fork(self.tick.0, files.clone()));
        self.fork = Some(GameFork::new(self.tick, running, drafts, files));
        Ok(())
    }

    pub fn leave_fork(&mut self) {
        self.return_from_fork();
        // The game must not play on in the present before it has heard that it is to wait there.
        self.send_wishes();
        self.connection.order(&Order::LeaveFork);
    }

    /// A fork starts again from its first tick when a file is saved. The game in the present hears of that afterwards.
    pub(super) fn take_up_saved_files(&mut self, folder: &Folder) {
        let Some(mut fork) = self.fork.take() else {
            return self.connection.send_edits(folder, self.run.range().1);
        };
        fork.drafts.retain(|draft| !draft.is_saved(folder));
        if let Some(files) =
            with_edits(&fork.running, &fork.drafts, folder).ok().filter(|it| *it != fork.files)
        {
            self.connection.order(&Order::Fork(fork.from.0, files.clone()));
            fork.files = files;
        }
        self.fork = Some(fork);
    }

    /// A brain of several files is left to the game, since one of them alone need make no sense.
    fn checked(&self, files: Vec<Source>, running: &[Source]) -> Result<Vec<Source>, Problems> {
        let recorded = self.recording().files_at(self.tick.0);
        let is_alone =
            |file: &&Source| recorded.iter().any(|it| it.sources.len() == 1 && it.name() == file.name());
        let edited = files.iter().filter(|file| !running.contains(file)).filter(is_alone);
        let problems = edited.flat_map(|file| self.connection.inspect(file).0);
        let errors: Vec<_> = problems.filter(|problem| problem.severity == Severity::Error).collect();
        if errors.is_empty() { Ok(files) } else { Err(Problems(errors)) }
    }
}
