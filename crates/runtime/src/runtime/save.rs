use cunning_core::Problem;
use cunning_engine::{Directory, ReloadReport};
use cunning_expr::Handle;

use super::agent::{Seated, Seats, taken};
use super::{Me, Runtime};
use crate::{Runner, SavedAgent, SavedAgents, StepContext};

impl<W: 'static> Runtime<W> {
    /// Every agent, with all its brains, its running actions and the mail that it has yet to read. The bytes carry a
    /// version, and are the same on every machine. They hold no files, so load those before you restore.
    ///
    /// It leaves out senses, which are in the world; [`save_with_senses`](Runtime::save_with_senses) takes those too.
    pub fn save(&self) -> Vec<u8> {
        self.saved_agents().to_bytes()
    }

    pub(super) fn saved_agents(&self) -> SavedAgents {
        let agents = self.characters.iter().flatten().map(|character| {
            let brains =
                character.brains.iter().map(|it| (it.runner.brain().name().to_owned(), it.runner.save()));
            SavedAgent { handle: character.handle, name: character.name.clone(), brains: brains.collect() }
        });
        SavedAgents { clock: self.clock, tick: self.tick, agents: agents.collect(), senses: Vec::new() }
    }

    /// Replaces every agent with those of a save. They go on exactly or, where a file has been edited since, as after a
    /// reload. After an error the agents are as they were. The running actions of those that it replaces are not
    /// cancelled, since the world that ran them is being replaced too.
    ///
    /// `remap` gives each saved handle its entity's new one; pass `Some` if they are the same. `None` makes it `null`,
    /// and leaves out the agent that had it.
    pub fn restore(
        &mut self,
        saved: &[u8],
        remap: impl FnMut(Handle) -> Option<Handle>,
        world: &mut W,
    ) -> Result<ReloadReport, Problem> {
        let mut saved = SavedAgents::from_bytes(saved)?;
        saved.remap_handles(remap)?;
        let SavedAgents { clock, tick, agents, senses } = saved;
        let mut directory = Directory::default();
        for SavedAgent { handle, name, brains } in &agents {
            if !directory.add(*handle, name) {
                return Err(taken(*handle, name, &directory));
            }
            brains.iter().try_for_each(|(file, _)| {
                self.load_if_used(file).and_then(|()| self.loaded(file).map(drop))
            })?;
        }
        let (mut restored, mut report) = (Vec::new(), ReloadReport::default());
        for SavedAgent { handle, name, brains } in agents {
            let (mut seats, mut outputs) = (Seats::new(), Vec::new());
            for (file, saved) in brains {
                let (loaded, mut me) = (self.loaded(&file)?, Me { id: handle, world: &mut *world });
                let environment = &mut self.kinds[loaded.kind].vocabulary.bind(&mut me);
                let context = &mut StepContext {
                    directory: &directory,
                    tick,
                    ..StepContext::new(environment, &mut outputs)
                };
                let (runner, own) = Runner::restore(&loaded.brain, saved, context)?;
                seats.push(Seated { runner, kind: loaded.kind });
                report.merge(own);
            }
            restored.push((handle, name, seats, outputs));
        }
        (self.characters, self.places, self.directory) = Default::default();
        (self.clock, self.tick) = (clock, tick);
        let mut said = Vec::new();
        for (handle, name, seats, outputs) in restored {
            self.admit(handle, name, seats)?;
            said.push(outputs);
        }
        for (place, outputs) in said.into_iter().enumerate() {
            self.outputs = outputs;
            self.pass_on(place);
        }
        self.restore_senses(senses, &mut report, world);
        Ok(report)
    }
}
