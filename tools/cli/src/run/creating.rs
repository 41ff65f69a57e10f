//! Makes the agents that programs ask for with `.create_agent`.

use cunning_core::{Problem, Problems, Source, resolve_path};
use cunning_debugger::StubHost;
use cunning_runtime::{Agent, Handle, Runtime, engine_for, open_on_disk};

use super::Run;

const MOST_AGENTS: usize = 1000;

impl Run {
    /// Its file must be within the folder of its creator's.
    pub(super) fn create(
        &self,
        runtime: &mut Runtime<StubHost>,
        (creator, handle): (Handle, Handle),
        (name, path): (&str, &str),
    ) -> Result<(), Problems> {
        let own = runtime.brains(creator).find(|it| it.brain().engine().console.is_autonomous);
        let Some(own) = own else { return Ok(()) };
        let (limits, first) = (own.identity().limits, Source::new(own.brain().name(), ""));
        if runtime.agents().count() >= MOST_AGENTS {
            return Err(own.error_here(&format!("a run may have up to {MOST_AGENTS} agents")).into());
        }
        let source = resolve_path(&first, &first, path)
            .ok_or_else(|| Problem::new(format!("`{path}` is outside the folder of `{}`", first.name())))
            .and_then(|file| open_on_disk(std::slice::from_ref(&first), &file))
            .map_err(|problem| own.error_here(&problem.message))?;
        let is_loaded = |agent| runtime.brains(agent).any(|it| it.brain().name() == source.name());
        let agent = if runtime.agents().any(is_loaded) {
            Agent::new(handle, name).brain(source.name())
        } else {
            let member = (name.to_owned(), vec![(engine_for(source.name())?, vec![source])]);
            self.load(handle, &member, false, None, runtime)?
        };
        Ok(runtime.spawn(agent.limits(limits)).map(drop)?)
    }
}
