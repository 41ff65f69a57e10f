//! What the debugger needs of the thing that it shows: a match of our own, or a game that is attached.

use std::sync::Arc;
use std::time::Instant;

use cunning_core::games::{AgentId, AgentInfo, Mind, TunableValue};
use cunning_core::{BrainElement, BrainKind, HostDeclaration, Problem, Problems, Reading, Source, Ticks};
use cunning_debugger::{DecisionLog, Expectation, KnownNames, Lanes, Step, Trigger};

use crate::background_job::Work;
use crate::folder::Folder;
use crate::messages::{Update, View};
use crate::test_draft::TestDraft;

/// Whose eyes a frame is seen through.
#[derive(Clone, Copy)]
pub enum Eyes {
    /// The person's, or else a spectator's.
    Usual,
    World,
    Of(AgentId),
}

pub trait Subject {
    fn ticks_per_second(&self) -> u32;
    /// The one that is shown.
    fn tick(&self) -> Ticks;
    /// The first and the last that can be gone to.
    fn range(&self) -> (Ticks, Ticks);
    fn has_ended(&self) -> bool;
    /// Shows the next tick, if there is one yet.
    fn step(&mut self, notes_facts: bool) -> Option<Step>;
    /// The same, for a person who presses Step.
    fn step_once(&mut self) {
        self.fall_behind();
        self.step(false);
    }
    fn seek(&mut self, tick: Ticks);
    /// Whether it keeps its own time, so that steps are due as soon as they can be taken.
    fn sets_the_pace(&self) -> bool;
    /// It has been paused, and so no longer keeps its own time.
    fn fall_behind(&mut self) {}
    /// Tells it the breakpoints that its steps are tested against.
    fn arm(&mut self, _triggers: Vec<Trigger>) {}
    fn select(&mut self, _agent: Option<AgentId>) {}
    /// Narrows its agents to the names that contain this, if it has too many to list.
    fn find(&mut self, _text: String) {}
    /// Does what can be done between ticks, and says whether anything to be seen has changed.
    fn work(&mut self, until: Instant) -> bool;
    /// Whether [`Subject::work`] has more to do at once.
    fn is_busy(&self) -> bool;
    /// Takes up the files that have been saved.
    fn reload(&mut self, folder: &Folder);
    /// What the page must be told, since this was last called.
    fn take_news(&mut self) -> Vec<Update>;
    fn problems(&self) -> Vec<Problem>;

    /// With the original's, beside a fork.
    fn views(&self, eyes: Eyes) -> (View, Option<View>);
    fn lanes(&self) -> &Lanes;
    fn mind(&self, agent: AgentId) -> Option<Mind>;
    fn agents(&self) -> Vec<AgentInfo>;
    fn knows(&self, agent: AgentId) -> Vec<Reading>;
    /// An agent's record up to the tick shown. `foresees` adds what it is about to decide on that tick's view.
    fn account(&self, agent: AgentId, foresees: bool) -> Arc<DecisionLog>;

    /// The files in use at the tick shown.
    fn sources(&self) -> Vec<Source>;
    fn parts(&self) -> Vec<BrainElement>;
    /// Whether the file has an edit that was taken up, but that is not played by.
    fn is_deferred(&self, _file: &str) -> bool {
        false
    }
    fn offers(&self, file: &str) -> Vec<HostDeclaration>;

    /// Those of a user's own game.
    fn kinds(&self) -> &[BrainKind] {
        &[]
    }
    fn inspect(&self, source: &Source, folder: &Folder) -> (Vec<Problem>, Vec<TunableValue>);

    fn search(&mut self, trigger: Trigger) -> Work;
    fn cover(&self, matches: u32, folder: &Folder) -> Result<Work, Problems>;
    /// The tick shown as a test.
    fn moment(&self, agent: AgentId, expectation: &Expectation) -> Result<TestDraft, Problems>;

    /// What a breakpoint or a search could name, as far as is known at the tick shown.
    fn known_names(&self) -> KnownNames {
        let (mut known, agents) = (KnownNames::default(), self.agents());
        known.add_parts(&self.parts());
        known.add_agents(&agents);
        known.add_agents(&self.lanes().agents());
        for agent in agents {
            known.add_account(&self.account(agent.id, false));
            known.add_facts(&self.knows(agent.id));
        }
        known
    }
}
