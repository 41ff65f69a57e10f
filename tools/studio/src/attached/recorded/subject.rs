//! The debugger's questions about a recorded game.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use cunning_attach::wire::Order;
use cunning_core::games::{AgentId, AgentInfo, Mind, TunableValue};
use cunning_core::{
    BrainElement, BrainKind, HostDeclaration, Problem, Problems, Reading, Role, Source, Ticks,
};
use cunning_debugger::recorded::{AgentState, AllAgents, agent_of, track_of};
use cunning_debugger::{
    Coverage, DecisionLog, Expectation, KnownNames, Lanes, Search, Step, StepDraft, Trigger,
};
use cunning_runtime::recording::{Player, Recording};

use super::{MOST_LISTED, RecordedGame};
use crate::attached::fork::GameFork;
use crate::attached::scene::{Dot, WorldScene};
use crate::background_job::Work;
use crate::folder::Folder;
use crate::messages::{OwnGame, Update, View, name_and_text};
use crate::subject::{Eyes, Subject};
use crate::test_draft::TestDraft;
use crate::transport::SHORTEST_FRAME;

impl RecordedGame {
    fn with_agent<T>(&self, agent: AgentId, look: impl FnOnce(&AgentState) -> T) -> Option<T> {
        self.run.playback.with_agent(agent, self.tick, look)?.ok()
    }

    fn original(&self) -> Option<&Recording> {
        Some(self.fork.as_ref()?.original.as_ref()?.recording())
    }
}

/// By their handles, the first brains of those that are in the game.
fn agents_by_handle(recording: &Recording, tick: Ticks) -> HashMap<u64, AgentId> {
    let agents = recording.tracks().filter(|track| track.is_first() && track.is_alive_at(tick.0));
    agents.filter_map(|track| Some((track.handle_at(tick.0)?.0, AgentId(track.id.0)))).collect()
}

fn scene(recording: &Recording, tick: Ticks) -> serde_json::Value {
    let agents = recording.tracks().filter(|track| track.is_first() && track.is_alive_at(tick.0));
    let dots = agents.filter_map(|track| {
        let at = track.position_at(tick.0)?.into();
        Some(Dot { agent: AgentId(track.id.0), name: track.label.to_string(), at })
    });
    let scene = WorldScene::changing(&recording.layers, tick, || agents_by_handle(recording, tick));
    serde_json::json!(WorldScene { dots: dots.collect(), ..scene })
}

/// Every tick of a recording.
fn steps(recording: &Recording, notes_facts: bool) -> impl Iterator<Item = Step> {
    let mut agents = AllAgents::before(Ticks(recording.first()));
    std::iter::from_fn(move || agents.next(recording, Ticks(recording.end()), notes_facts))
}

impl Subject for RecordedGame {
    fn ticks_per_second(&self) -> u32 {
        self.connection.ticks_per_second()
    }

    fn tick(&self) -> Ticks {
        self.tick
    }

    fn range(&self) -> (Ticks, Ticks) {
        self.run.range()
    }

    fn has_ended(&self) -> bool {
        !self.connection.has_a_line() && self.tick >= self.range().1
    }

    fn step(&mut self, notes_facts: bool) -> Option<Step> {
        self.advance(notes_facts)
    }

    fn step_once(&mut self) {
        self.step_by_one();
    }

    fn seek(&mut self, tick: Ticks) {
        self.go_to(tick);
    }

    fn sets_the_pace(&self) -> bool {
        self.pace.follows
    }

    fn fall_behind(&mut self) {
        self.pace.follows = false;
    }

    fn arm(&mut self, triggers: Vec<Trigger>) {
        self.send_breakpoints(triggers);
    }

    fn select(&mut self, agent: Option<AgentId>) {
        self.selected = agent;
    }

    fn find(&mut self, text: String) {
        self.sought = text.trim().to_lowercase();
        self.connection.order(&Order::Find(self.sought.clone()));
    }

    fn work(&mut self, until: Instant) -> bool {
        self.send_wishes();
        let has_heard = self.listen(until);
        let until = until.max(Instant::now() + SHORTEST_FRAME / 3);
        if let Some(GameFork { original: Some(original), comparison, .. }) = &mut self.fork {
            while comparison.advance(original.recording(), self.run.recording()) && Instant::now() < until {}
        }
        self.draw_lanes(until.max(Instant::now() + SHORTEST_FRAME / 3)) || has_heard
    }

    fn is_busy(&self) -> bool {
        self.is_drawing_lanes
    }

    fn reload(&mut self, folder: &Folder) {
        self.take_up_saved_files(folder);
    }

    fn take_news(&mut self) -> Vec<Update> {
        let is_file = !self.connection.has_a_line();
        let mut news =
            self.connection.take_news(OwnGame { is_file, faulty: self.faulty, ..self.connection.status() });
        news.extend(self.fork.as_mut().and_then(GameFork::take_news));
        news.extend(self.follow_files());
        let original = self.fork.as_ref().and_then(|fork| fork.original.as_ref());
        for (index, run) in [Some(&self.run), original].into_iter().flatten().enumerate() {
            news.extend(self.sceneries[index].follow(&run.recording().layers, self.tick, index == 1));
        }
        news
    }

    fn problems(&self) -> Vec<Problem> {
        let mut problems = self.connection.problems();
        let recorded = self.run.playback.errors_at(self.tick).filter(|_| !self.connection.is_connected());
        let selected = self.selected.and_then(|agent| {
            let own = self.run.playback.with_agent(agent, self.tick, |state| {
                state.runner().fault().cloned().or_else(|| Some(state.divergence()?.clone().into_warning()))
            });
            own?.unwrap_or_else(Some)
        });
        for problem in recorded.map(|error| error.2.clone()).chain(selected).chain(self.run.problem.clone()) {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        problems
    }

    fn views(&self, _eyes: Eyes) -> (View, Option<View>) {
        let view = |recording: &Recording, agents| {
            let tick = self.tick.min(Ticks(recording.end()));
            View { tick, scene: scene(recording, tick), agents, outcome: None }
        };
        (view(self.recording(), self.agents()), self.original().map(|original| view(original, Vec::new())))
    }

    fn lanes(&self) -> &Lanes {
        &self.run.playback.lanes
    }

    fn mind(&self, agent: AgentId) -> Option<Mind> {
        self.with_agent(agent, |state| state.mind(self.recording()))?
    }

    fn agents(&self) -> Vec<AgentInfo> {
        self.listed(MOST_LISTED).into_iter().map(agent_of).collect()
    }

    fn knows(&self, agent: AgentId) -> Vec<Reading> {
        let recording = self.recording();
        let senses = track_of(recording, agent).map(|track| recording.senses(track, self.tick.0));
        self.with_agent(agent, |state| [senses.unwrap_or_default(), state.knows(recording)].concat())
            .unwrap_or_default()
    }

    fn account(&self, agent: AgentId, _foresees: bool) -> Arc<DecisionLog> {
        self.with_agent(agent, |state| state.log.clone()).unwrap_or_default()
    }

    fn sources(&self) -> Vec<Source> {
        self.files.iter().map(|file| file.0.clone()).collect()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.files.iter().flat_map(|file| file.1.clone()).collect()
    }

    fn kinds(&self) -> &[BrainKind] {
        self.connection.kinds()
    }

    fn offers(&self, file: &str) -> Vec<HostDeclaration> {
        self.connection.offers(file)
    }

    fn inspect(&self, source: &Source, _folder: &Folder) -> (Vec<Problem>, Vec<TunableValue>) {
        self.connection.inspect(source)
    }

    fn search(&mut self, trigger: Trigger) -> Work {
        let (recording, known) = (self.recording().clone(), self.known_names());
        Box::new(move |job| {
            let search = Search::among(steps(&recording, trigger.needs_facts()), &trigger, known, |search| {
                job.draft(|| Update::Found { trigger: trigger.clone(), search: search.clone() });
                !job.has_left()
            });
            Ok(Update::Found { trigger, search })
        })
    }

    /// There are no matches to play, so it counts what has been recorded.
    fn cover(&self, _matches: u32, _folder: &Folder) -> Result<Work, Problems> {
        let (mut coverage, recording) = (Coverage::new(self.parts()), self.recording().clone());
        let sources: Vec<_> = self.sources().iter().map(name_and_text).collect();
        Ok(Box::new(move |job| {
            for step in steps(&recording, false).take_while(|_| !job.has_left()) {
                coverage.take_in(&step);
                job.draft(|| Update::Covered {
                    coverage: coverage.clone(),
                    sources: sources.clone(),
                    is_done: false,
                });
            }
            Ok(Update::Covered { coverage, sources, is_done: true })
        }))
    }

    fn moment(&self, agent: AgentId, expectation: &Expectation) -> Result<TestDraft, Problems> {
        let track = track_of(self.recording(), agent)
            .ok_or_else(|| Problem::new("that agent is not in the recording"))?;
        Ok(TestDraft::Recording(StepDraft::new(self.recording(), track, self.tick, expectation)?))
    }

    /// To run every agent for its names would take too long, so it asks one for each file.
    fn known_names(&self) -> KnownNames {
        let (mut known, mut files) = (KnownNames::default(), Vec::new());
        known.add_parts(&self.parts());
        known.add_agents(&self.recording().tracks().map(agent_of).collect::<Vec<_>>());
        let facts = self.kinds().iter().flat_map(|kind| &kind.words).filter(|word| word.role == Role::Fact);
        known.add_facts(&facts.map(|fact| Reading::boolean(&fact.name, false)).collect::<Vec<_>>());
        for track in self.recording().tracks() {
            if let Some(name) =
                track.files_at(self.tick.0).map(|it| it.name()).filter(|it| !files.contains(it))
                && let Ok(player) = Player::before(self.recording(), track, (self.tick + Ticks::ONE).0)
            {
                files.push(name);
                known.add_facts(
                    &player.runner().instance().map(|it| it.knows(&|_| String::new())).unwrap_or_default(),
                );
            }
        }
        self.selected.inspect(|&agent| known.add_account(&self.account(agent, false)));
        known
    }
}
