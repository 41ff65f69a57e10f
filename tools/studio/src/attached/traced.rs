//! A user's game that reports on the few agents that are watched, or only its manifest and the folder's files.
//! The game never waits, so pausing and seeking move only the view.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use cunning_attach::wire::{MOST_WATCHED, News, Order};
use cunning_core::games::{AgentId, AgentInfo, Mind, TunableValue};
use cunning_core::{BrainElement, BrainKind, HostDeclaration, Problem, Problems, Reading, Source, Ticks};
use cunning_debugger::{Coverage, DecisionLog, Expectation, Lanes, Search, Step, Trigger, draft, hosted};

use super::connection::Connection;
use super::line::Heard;
use super::reports::Reports;
use super::scene::{Scenery, WorldScene};
use super::{RecordedGame, started};
use crate::background_job::Work;
use crate::folder::Folder;
use crate::messages::{OwnGame, Update, View, name_and_text};
use crate::subject::{Eyes, Subject};
use crate::test_draft::TestDraft;

#[derive(Default)]
pub struct TracedGame {
    connection: Connection,
    /// By the game's ids: those on its roster, and all that have been watched.
    agents: BTreeMap<u64, (AgentInfo, bool)>,
    next_id: u32,
    /// The latest first.
    watched: Vec<u64>,
    sought: String,
    record: Reports,
    tick: Ticks,
    end: Ticks,
    /// The last tick that the game said it was at.
    told_tick: Option<Ticks>,
    follows: bool,
    dropped: u64,
    scenery: Scenery,
}

impl TracedGame {
    /// Which kind of game is attached is not known until it answers; see [`TracedGame::give_way`].
    pub fn open(folder: &Folder) -> Result<TracedGame, Problem> {
        if folder.attached.is_none() && folder.host.is_none() {
            return Err(Problem::new("no game is attached").with_help("run `cunning studio --attach PORT`"));
        }
        let mut game = TracedGame::on(Connection::new(folder.attached.clone(), folder.host.clone()));
        game.connection.news.push(started(None, false, false));
        game.reload(folder);
        Ok(game)
    }

    /// A subject for its line, if the game there sends a recording.
    pub fn give_way(&mut self) -> Option<RecordedGame> {
        self.connection.game.records.then(|| RecordedGame::attached(std::mem::take(&mut self.connection)))
    }

    /// A subject for a recorded game's line, if the game there no longer sends a recording.
    pub fn in_place_of(recorded: &mut RecordedGame) -> Option<TracedGame> {
        recorded.give_way().map(TracedGame::on)
    }

    fn on(connection: Connection) -> TracedGame {
        TracedGame { connection, follows: true, ..TracedGame::default() }
    }

    /// Has the game trace an agent, beside the last few that were chosen.
    fn watch(&mut self, agent: AgentId) {
        let Some((&id, known)) = self.agents.iter_mut().find(|known| known.1.0.id == agent) else { return };
        known.1 = true;
        self.watched.retain(|watched| *watched != id);
        self.watched.truncate(MOST_WATCHED - 1);
        self.watched.insert(0, id);
        self.connection.order(&Order::Watch(self.watched.clone()));
    }

    fn take_in(&mut self, Heard { news, size, .. }: Heard) {
        match news {
            News::Game(_) | News::Log(_) => {}
            News::Tick(tick) => {
                let before = self.told_tick.replace(Ticks(tick));
                if before.is_none_or(|before| Ticks(tick) < before) && self.record.next_tick().is_none() {
                    self.restart(Ticks(tick));
                }
                self.end = self.end.max(Ticks(tick));
            }
            News::Roster(roster) => {
                self.agents.retain(|id, known| known.1 || roster.iter().any(|listed| listed.0 == *id));
                for (id, name) in roster {
                    self.next_id = self.next_id.wrapping_add(1);
                    let fresh = AgentInfo { id: AgentId(self.next_id), name: String::new(), seat: None };
                    self.agents.entry(id).or_insert((fresh, false)).0.name = name;
                }
            }
            News::Report(report) => {
                self.reach(Ticks(report.tick));
                if let Some((agent, _)) = self.agents.get(&report.agent) {
                    self.record.add(agent.clone(), report, size);
                }
            }
            News::Incident(tick, text) => {
                self.reach(Ticks(tick));
                self.record.mark(Ticks(tick), text, size);
            }
            News::Layer(tick, name, shapes) => {
                self.reach(Ticks(tick));
                self.record.draw(Ticks(tick), &name, &shapes, size);
            }
            News::Dropped(count) => self.dropped = count,
        }
    }

    fn reach(&mut self, tick: Ticks) {
        if tick < self.record.latest || self.told_tick.is_none() {
            self.restart(tick);
        }
        self.end = self.end.max(tick);
    }

    fn restart(&mut self, tick: Ticks) {
        (self.record, self.tick, self.end, self.told_tick) =
            (Reports::starting(tick), tick, tick, Some(tick));
        // The game sends its shapes again when it hears this.
        self.connection.order(&Order::Find(self.sought.clone()));
        self.scenery = Scenery::default();
    }
}

impl Subject for TracedGame {
    fn ticks_per_second(&self) -> u32 {
        self.connection.ticks_per_second()
    }

    fn tick(&self) -> Ticks {
        self.tick
    }

    fn range(&self) -> (Ticks, Ticks) {
        (self.record.first, self.end)
    }

    fn has_ended(&self) -> bool {
        false
    }

    fn step(&mut self, _notes_facts: bool) -> Option<Step> {
        let next = self.record.next_tick();
        self.follows |= self.tick >= self.end;
        if self.tick >= self.end && next.is_none() {
            return None;
        }
        let furthest = if self.follows { self.end } else { (self.tick + Ticks::ONE).max(self.record.first) };
        self.tick = next.unwrap_or(furthest).min(furthest);
        Some(self.record.advance_to(self.tick))
    }

    fn seek(&mut self, tick: Ticks) {
        (self.tick, self.follows) = (tick.clamp(self.record.first, self.end), tick > self.end);
        self.record.seek(self.tick);
    }

    fn sets_the_pace(&self) -> bool {
        self.follows
    }

    fn fall_behind(&mut self) {
        self.follows = false;
    }

    fn select(&mut self, agent: Option<AgentId>) {
        agent.into_iter().for_each(|agent| self.watch(agent));
    }

    fn find(&mut self, text: String) {
        self.sought.clone_from(&text);
        self.connection.order(&Order::Find(text));
    }

    fn work(&mut self, until: Instant) -> bool {
        let mut has_heard = false;
        while Instant::now() < until && !self.connection.game.records {
            if std::mem::take(&mut self.connection.is_new) {
                self.connection.order(&Order::Find(self.sought.clone()));
                self.connection.order(&Order::Watch(self.watched.clone()));
            }
            let Some(heard) = self.connection.hear(self.end) else { break };
            self.record.was_reloaded |= self.connection.has_new_files;
            self.take_in(heard);
            has_heard = true;
        }
        has_heard
    }

    fn is_busy(&self) -> bool {
        false
    }

    fn reload(&mut self, folder: &Folder) {
        if self.connection.has_a_line() {
            return self.connection.send_edits(folder, self.end);
        }
        let files: Vec<_> = folder.brains().into_iter().map(|source| (source, Vec::new())).collect();
        self.connection.has_new_files |= files != self.connection.game.files;
        self.connection.game.files = files;
    }

    fn take_news(&mut self) -> Vec<Update> {
        let mut news =
            self.connection.take_news(OwnGame { dropped: self.dropped as f64, ..self.connection.status() });
        if std::mem::take(&mut self.connection.has_new_files) {
            let files = self.sources().iter().map(|file| file.name().to_owned()).collect();
            news.push(Update::Outline { files, parts: self.parts() });
        }
        news.extend(self.scenery.follow(&self.record.layers, self.tick, false));
        news
    }

    fn problems(&self) -> Vec<Problem> {
        self.connection.problems()
    }

    fn views(&self, _eyes: Eyes) -> (View, Option<View>) {
        let agents = || self.agents.iter().map(|(&id, known)| (id, known.0.id)).collect();
        let scene = serde_json::json!(WorldScene::changing(&self.record.layers, self.tick, agents));
        (View { tick: self.tick, scene, agents: self.agents(), outcome: None }, None)
    }

    fn lanes(&self) -> &Lanes {
        &self.record.lanes
    }

    fn mind(&self, agent: AgentId) -> Option<Mind> {
        self.record.mind(agent)
    }

    fn agents(&self) -> Vec<AgentInfo> {
        self.agents.values().map(|known| known.0.clone()).collect()
    }

    fn knows(&self, agent: AgentId) -> Vec<Reading> {
        self.record.knows(agent)
    }

    fn account(&self, agent: AgentId, _foresees: bool) -> Arc<DecisionLog> {
        self.record.account(agent)
    }

    fn sources(&self) -> Vec<Source> {
        self.connection.sources()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.connection.elements()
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
        let (steps, known) = (self.record.steps(), self.known_names());
        Box::new(move |_| {
            let search = Search::among(steps, &trigger, known, |_| true);
            Ok(Update::Found { trigger, search })
        })
    }

    /// There are no matches to play, so it counts what has been recorded.
    fn cover(&self, _matches: u32, _folder: &Folder) -> Result<Work, Problems> {
        let (mut coverage, steps) = (Coverage::new(self.parts()), self.record.steps());
        let sources = self.sources().iter().map(name_and_text).collect();
        Ok(Box::new(move |_| {
            steps.iter().for_each(|step| coverage.take_in(step));
            Ok(Update::Covered { coverage, sources, is_done: true })
        }))
    }

    fn moment(&self, agent: AgentId, expectation: &Expectation) -> Result<TestDraft, Problems> {
        let account = self.record.account(agent);
        let decision = account.last_weighing(&expectation.option).or(account.latest.clone());
        let decision = decision.ok_or_else(|| Problem::new("that agent has reported no decision yet"))?;
        let place = decision.options.iter().find_map(|option| option.source.as_ref());
        let source =
            self.sources().into_iter().find(|it| place.is_some_and(|place| *place.file == *it.name()));
        let fit = source.map(|source| hosted::fit(&[source], self.kinds())).transpose()?;
        let words = fit.as_ref().map_or(&[][..], |fit| fit.words.declared());
        Ok(TestDraft::Decision(draft(&decision, &self.record.knows(agent), words, expectation)?))
    }
}
