//! A game of the user's own: one that is running, or only its manifest and the folder's files.
//! The game never waits, so pausing and seeking move only the view.

mod edits;
mod line;
mod record;
pub mod scene;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use cunning_attach::wire::{Game, MOST_WATCHED, News, Order};
use cunning_core::games::{AgentId, AgentInfo, Mind, Replay, TunableValue};
use cunning_core::{BrainElement, BrainKind, HostDeclaration, Problem, Problems, Reading, Source, Ticks};
use cunning_debugger::{
    BrainTest, Coverage, DecisionLog, Expectation, Lanes, Search, Step, Trigger, draft, hosted,
};

use crate::background_job::Work;
use crate::folder::Folder;
use crate::messages::{Update, View, name_and_text};
use crate::subject::{Eyes, Subject};
use edits::Edits;
use line::{Heard, Line};
use record::Record;

pub struct Attached {
    port: Option<u16>,
    line: Option<Line>,
    game: Game,
    /// From `--host`, in place of the game's own.
    host: Option<Vec<BrainKind>>,
    /// By the game's ids: those on its roster, and all that have been watched.
    agents: BTreeMap<u64, (AgentInfo, bool)>,
    next_id: u32,
    /// The latest first.
    watched: Vec<u64>,
    sought: String,
    record: Record,
    tick: Ticks,
    end: Ticks,
    /// The last tick that the game said it was at.
    told_tick: Option<Ticks>,
    follows: bool,
    dropped: u64,
    edits: Edits,
    file_problems: Vec<Problem>,
    news: Vec<Update>,
    reported: Option<(bool, u64)>,
}

impl Attached {
    pub fn open(folder: &Folder) -> Result<Attached, Problem> {
        if folder.attached.is_none() && folder.host.is_none() {
            return Err(Problem::new("no game is attached").with_help("run `cunning studio --attach PORT`"));
        }
        let (agents, next_id, watched, sought, record, tick, end, told_tick) = Default::default();
        let (dropped, edits, file_problems, reported) = Default::default();
        let (port, host, game) =
            (folder.attached, folder.host.clone(), Game { ticks_per_second: 60, ..Game::default() });
        let (seed, seats, person, length) = Default::default();
        let news =
            vec![Update::Started { game: "", seed, seats, person, length, resumes: false, is_fork: false }];
        let (line, follows) = (port.map(Line::to), true);
        let mut attached = Attached {
            port,
            line,
            game,
            host,
            agents,
            next_id,
            watched,
            sought,
            record,
            tick,
            end,
            told_tick,
            follows,
            dropped,
            edits,
            file_problems,
            news,
            reported,
        };
        attached.reload(folder);
        Ok(attached)
    }

    pub fn find(&mut self, text: String) {
        self.sought.clone_from(&text);
        self.order(&Order::Find(text));
    }

    /// Has the game trace an agent, beside the last few that were chosen.
    pub fn watch(&mut self, agent: AgentId) {
        let Some((&id, known)) = self.agents.iter_mut().find(|known| known.1.0.id == agent) else { return };
        known.1 = true;
        self.watched.retain(|watched| *watched != id);
        self.watched.truncate(MOST_WATCHED - 1);
        self.watched.insert(0, id);
        self.order(&Order::Watch(self.watched.clone()));
    }

    fn order(&mut self, order: &Order) {
        self.line.iter_mut().for_each(|line| line.order(order));
    }

    fn is_connected(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.is_connected)
    }

    fn take_in(&mut self, news: Heard, size: usize) {
        match news {
            News::Game(game) => self.meet(game),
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
            News::Layer(..) | News::Log(_) => {}
            News::Dropped(count) => self.dropped = count,
        }
    }

    fn meet(&mut self, game: Game) {
        // A game that has started again may have other files, but it has reloaded nothing.
        let is_reload = self.is_connected();
        if let Some(line) = self.line.as_mut().filter(|line| !line.is_connected) {
            line.is_connected = true;
            line.order(&Order::Find(self.sought.clone()));
            line.order(&Order::Watch(self.watched.clone()));
            self.edits.end_run(self.end, self.ticks_per_second());
        }
        let was = |source: &Source| self.game.files.iter().find(|file| file.0.name() == source.name());
        for (source, _) in game.files.iter().filter(|file| was(&file.0).is_some_and(|was| was.0 != file.0)) {
            self.record.was_reloaded = true;
            self.news.extend(is_reload.then(|| Update::Reloaded { file: source.name().to_owned() }));
        }
        (self.game, self.reported) = (game, None);
    }

    fn reach(&mut self, tick: Ticks) {
        if tick < self.record.latest || self.told_tick.is_none() {
            self.restart(tick);
        }
        self.end = self.end.max(tick);
    }

    fn restart(&mut self, tick: Ticks) {
        (self.record, self.tick, self.end, self.told_tick) = (Record::starting(tick), tick, tick, Some(tick));
    }
}

impl Subject for Attached {
    fn ticks_per_second(&self) -> u32 {
        self.game.ticks_per_second.clamp(1, 1000)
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

    fn work(&mut self, until: Instant) -> bool {
        let mut has_heard = false;
        while let Some((news, size)) =
            self.line.as_mut().filter(|_| Instant::now() < until).and_then(Line::hear)
        {
            self.take_in(news, size);
            has_heard = true;
        }
        if !self.is_connected() {
            self.edits.end_run(self.end, self.ticks_per_second());
        }
        has_heard
    }

    fn is_busy(&self) -> bool {
        false
    }

    fn reload(&mut self, folder: &Folder) {
        if self.line.is_none() {
            let files: Vec<_> = folder.brains().into_iter().map(|source| (source, Vec::new())).collect();
            if files != self.game.files {
                (self.game.files, self.reported) = (files, None);
            }
            return;
        }
        self.file_problems.clear();
        for running in self.sources() {
            match folder.stored(running.name()) {
                Ok(stored) if self.is_connected() => {
                    let due = self.edits.due(&running, stored, self.end);
                    due.into_iter().for_each(|source| self.order(&Order::Reload(source)));
                }
                Ok(stored) => self.edits.forget_unless(&stored.unwrap_or(running)),
                Err(problem) => self.file_problems.push(problem.into_warning()),
            }
        }
    }

    fn take_news(&mut self) -> Vec<Update> {
        let mut news = std::mem::take(&mut self.news);
        let (is_connected, dropped) = (self.is_connected(), self.dropped);
        let before = self.reported.replace((is_connected, dropped));
        if before != self.reported {
            let (name, port, ticks_per_second) = (self.game.name.clone(), self.port, self.ticks_per_second());
            news.push(Update::Attached {
                name,
                port,
                is_connected,
                ticks_per_second,
                dropped: dropped as f64,
            });
        }
        if before.is_none() {
            let files = self.game.files.iter().map(|file| file.0.name().to_owned()).collect();
            news.push(Update::Outline { files, parts: self.parts() });
        }
        news
    }

    fn problems(&self) -> Vec<Problem> {
        let Some(line) = &self.line else { return Vec::new() };
        // What a game complained of goes when it does.
        let own = [&self.game.refusal, &self.game.faults].into_iter().flatten().filter(|_| line.is_connected);
        own.chain(&line.problem)
            .chain(&self.file_problems)
            .cloned()
            .chain(self.edits.problems(line.is_connected))
            .collect()
    }

    fn views(&self, _eyes: Eyes) -> (View, Option<View>) {
        (View { tick: self.tick, scene: serde_json::Value::Null, agents: self.agents(), outcome: None }, None)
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
        self.game.files.iter().map(|file| file.0.clone()).collect()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.game.files.iter().flat_map(|file| file.1.clone()).collect()
    }

    fn kinds(&self) -> &[BrainKind] {
        self.host.as_ref().unwrap_or(&self.game.kinds)
    }

    fn offers(&self, file: &str) -> Vec<HostDeclaration> {
        let unnamed =
            || self.kinds().iter().filter(|kind| kind.files.is_empty()).flat_map(|kind| kind.words.clone());
        let own = self.kinds().iter().find(|kind| kind.has_file(file));
        own.map_or_else(|| unnamed().collect(), |kind| kind.words.clone())
    }

    fn inspect(&self, source: &Source, _folder: &Folder) -> (Vec<Problem>, Vec<TunableValue>) {
        let figures = if source.name().ends_with(".toml") { source.figures(&[]) } else { Vec::new() };
        (hosted::inspect(source, self.kinds()).unwrap_or_default(), figures)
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

    fn moment(
        &self,
        agent: AgentId,
        expectation: &Expectation,
    ) -> Result<(BrainTest, Option<Replay>), Problems> {
        let account = self.record.account(agent);
        let decision = account.last_weighing(&expectation.option).or(account.latest.clone());
        let decision = decision.ok_or_else(|| Problem::new("that agent has reported no decision yet"))?;
        let words: Vec<_> = self.kinds().iter().flat_map(|kind| kind.words.clone()).collect();
        Ok((draft(&decision, &self.record.knows(agent), &words, expectation)?, None))
    }
}
