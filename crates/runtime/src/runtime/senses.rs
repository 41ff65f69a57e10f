//! Records and saves the senses that a game keeps in its world.

use cunning_engine::ReloadReport;
use cunning_expr::Handle;
use cunning_senses::Senses;

use super::Runtime;
use crate::SavedAgents;

pub(super) type LendSenses<W> = Box<dyn Fn(&mut W, Handle, &mut dyn FnMut(&mut Senses)) + Send + Sync>;

impl<W: 'static> Runtime<W> {
    /// Says where in the world an agent's senses are, if it has any. The studio then explains them at every tick,
    /// [`save_with_senses`](Runtime::save_with_senses) saves them, and [`restore`](Runtime::restore) puts them back.
    pub fn keep_senses(
        &mut self,
        find: impl Fn(&mut W, Handle) -> Option<&mut Senses> + Send + Sync + 'static,
    ) {
        self.keep_lent_senses(move |world, agent, visit| find(world, agent).into_iter().for_each(visit));
    }

    /// The same, for senses that are behind a lock. `lend` calls its last argument with them.
    pub fn keep_lent_senses(
        &mut self,
        lend: impl Fn(&mut W, Handle, &mut dyn FnMut(&mut Senses)) + Send + Sync + 'static,
    ) {
        self.senses = Some(Box::new(lend));
    }

    /// As [`save`](Runtime::save), with the senses that [`keep_senses`](Runtime::keep_senses) finds.
    pub fn save_with_senses(&self, world: &mut W) -> Vec<u8> {
        let mut senses = Vec::new();
        if let Some(lend) = &self.senses {
            self.agents().for_each(|agent| lend(world, agent, &mut |own| senses.push((agent, own.clone()))));
        }
        SavedAgents { senses, ..self.saved_agents() }.to_bytes()
    }

    pub(super) fn restore_senses(
        &self,
        saved: Vec<(Handle, Senses)>,
        report: &mut ReloadReport,
        world: &mut W,
    ) {
        for (agent, senses) in saved {
            let mut left = Some(senses);
            if let Some(lend) = &self.senses {
                lend(world, agent, &mut |own| left.take().into_iter().for_each(|senses| *own = senses));
            }
            if left.is_some() {
                report.drop("senses", self.directory.describe(agent));
            }
        }
    }

    pub(super) fn record_senses(&mut self, world: &mut W) {
        let Some(lend) = self.senses.as_ref().filter(|_| self.is_recording()) else { return };
        for character in self.characters.iter_mut().flatten() {
            let brains = &mut character.brains;
            lend(world, character.handle, &mut |senses| {
                brains.iter_mut().for_each(|brain| brain.runner.record_senses(senses))
            });
        }
    }
}
