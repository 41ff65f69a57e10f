//! What a runner shows of itself, and of the brains inside it.

use cunning_core::{Problem, Reading, ReadingKind, Role};
use cunning_engine::{DebugView, Directory, Environment, reading};
use cunning_expr::Handle;
use cunning_logic::machine::fingerprint;
use serde::Serialize;

use super::Runner;
use super::inner::Run;

/// An inner brain, as the studio draws it inside the outer one.
#[derive(Serialize)]
struct InnerView {
    engine: &'static str,
    file: String,
    /// The ids of the outer brain's elements that it may be drawn in.
    users: Vec<String>,
    state: DebugView,
}

impl Runner {
    /// A few words on what it is about, such as its states or its goals, and then on what its inner brains are.
    pub fn doing(&self) -> Option<String> {
        let inner =
            self.runs().iter().filter(|run| run.action.is_some()).filter_map(|run| run.runner.doing());
        self.instance()?.doing().into_iter().chain(inner).reduce(|outer, inner| format!("{outer} / {inner}"))
    }

    /// The host's facts as it would read them now, and then its own variables or beliefs.
    pub fn knows(&self, environment: &dyn Environment, directory: &Directory) -> Vec<Reading> {
        let name = |handle| directory.name_in(environment, handle);
        let facts = self.brain.words().with_role(Role::Fact);
        let facts = facts
            .map(|(word, fact)| reading(ReadingKind::Fact, &fact.name, environment.read(word, &[]), &name));
        facts
            .chain(self.family().filter_map(Runner::instance).flat_map(|instance| instance.knows(&name)))
            .collect()
    }

    /// What its panel in the studio draws.
    pub fn debug_view(&self, name: &dyn Fn(Handle) -> String) -> Option<DebugView> {
        let view = self.instance()?.debug_view(name);
        let inner: Vec<InnerView> = self.runs().iter().filter_map(|run| self.inner_view(run, name)).collect();
        Some(if inner.is_empty() { view } else { view.with_inner(inner) })
    }

    /// An error at the step that it took last, or else in its file.
    pub fn error_here(&self, message: &str) -> Problem {
        let placed = self.instance().and_then(|instance| instance.error_here(message));
        placed.unwrap_or_else(|| Problem::new(message).in_file(self.brain.name()))
    }

    fn inner_view(&self, run: &Run, name: &dyn Fn(Handle) -> String) -> Option<InnerView> {
        let inner = self.brain.inner().iter().find(|inner| inner.name == run.file)?;
        let owner =
            self.actions.running.iter().find(|action| Some(action.id) == run.action).map(|it| it.owner);
        let mut users: Vec<String> = inner.users.iter().map(|user| user.id.clone()).collect();
        // Several states may run one file, and each owns its action by a hash of its id.
        if users.iter().any(|id| Some(fingerprint(id)) == owner) {
            users.retain(|id| Some(fingerprint(id)) == owner);
        }
        let (engine, file) = (inner.brain.engine().name, inner.brain.name().to_owned());
        Some(InnerView { engine, file, users, state: run.runner.debug_view(name)? })
    }
}
