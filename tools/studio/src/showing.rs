//! A match of one of the games as the studio shows it: live or a replay, and perhaps with a fork.

use std::sync::Arc;
use std::time::Instant;

use cunning_core::games::{
    AgentId, AgentInfo, Entry, Figure, Keeping, Match, Mind, PERSON, Replay, Seat, Setup,
};
use cunning_core::{Offer, Part, Problem, Problems, Reading, Source, Ticks};
use cunning_debugger::{Account, Coverage, Expectation, History, Lanes, Moment, Run, Search, Step, Trigger};
use serde_json::Value;

use crate::errand::Work;
use crate::folder::{Folder, PICKED};
use crate::fork::{Fork, edits};
use crate::messages::{Update, View, name_and_text};
use crate::subject::{Eyes, Subject};

pub struct Showing {
    game: Entry,
    original: History,
    fork: Option<Fork>,
    /// A tick that was asked for before it had been played.
    awaited: Option<Ticks>,
    /// The files of a live match's learners.
    keeping: Option<Keeping>,
    /// Why they are no longer written, or why a replay is shown without its minds.
    warning: Option<Problem>,
    file_problems: Vec<Problem>,
    news: Vec<Update>,
    /// The counts of reloads that the page's outline and sceneries are of.
    outlined: Option<(usize, usize)>,
    sceneries: [Option<Value>; 2],
}

impl Showing {
    /// `before` is the match that it replaces.
    pub fn live(
        game: Entry,
        setup: Setup,
        folder: &Folder,
        before: Option<&mut Showing>,
    ) -> Result<Showing, Problems> {
        let before = before.filter(|before| before.original.is_live());
        let last_good = before.as_ref().map(|before| &before.original.head().setup().files);
        let mut playing = folder.start(game, setup, last_good)?;
        // The match before must finish writing a memory before this one reads it.
        if let Some(before) = before
            && before.keeping.take().is_some_and(|keeping| !keeping.is_empty())
        {
            before.warning =
                Some(Problem::new("what is learnt in this match is no longer kept").into_warning());
        }
        let mut setup = playing.setup().clone();
        let keeping = Keeping::open(&game, &mut setup, |name| folder.place_for(name))?;
        if !keeping.is_empty() {
            playing = game.record(setup)?;
        }
        let file_problems = folder.reload(&mut playing).problems;
        Ok(Showing { keeping: Some(keeping), file_problems, ..Showing::new(game, History::live(playing)) })
    }

    pub fn replay(game: Entry, replay: Arc<Replay>) -> Result<Showing, Problems> {
        let (history, warning) = History::replay(game, replay)?;
        Ok(Showing { warning, ..Showing::new(game, history) })
    }

    fn new(game: Entry, original: History) -> Showing {
        let (fork, awaited, keeping, warning, file_problems, news, outlined, sceneries) = Default::default();
        let mut showing = Showing {
            game,
            original,
            fork,
            awaited,
            keeping,
            warning,
            file_problems,
            news,
            outlined,
            sceneries,
        };
        showing.announce(false);
        showing
    }

    pub fn act(&mut self, action: Value) -> Result<(), Problem> {
        let seat = self.person().ok_or_else(|| Problem::new("no seat of this match is yours"))?;
        self.history_mut().present().map_or(Ok(()), |playing| playing.submit(seat, action))
    }

    pub fn recording(&mut self) -> Result<Arc<Replay>, Problem> {
        let live = Some(self.history_mut()).filter(|history| history.is_live());
        live.map(History::recording).ok_or_else(|| Problem::new("this is already a replay"))
    }

    pub fn fork(&mut self, taken: Option<Seat>, folder: &Folder) -> Result<(), Problems> {
        self.fork = Some(Fork::of(&self.original, taken, folder)?);
        self.announce(true);
        Ok(())
    }

    pub fn leave_fork(&mut self) {
        if let Some(fork) = self.fork.take() {
            self.original.seek(fork.from);
            self.announce(true);
        }
    }

    fn announce(&mut self, resumes: bool) {
        let (history, setup) = (self.history(), self.history().head().setup());
        self.news.push(Update::Started {
            game: self.game.info().name,
            seed: setup.seed.0.to_string(),
            seats: setup.seats.clone(),
            person: self.person(),
            length: (!history.is_live()).then(|| history.end()),
            resumes,
        });
        (self.awaited, self.outlined) = (None, None);
        if resumes {
            self.file_problems.clear();
            self.sceneries[1] = None;
        }
    }

    fn history(&self) -> &History {
        self.fork.as_ref().map_or(&self.original, |fork| &fork.history)
    }

    fn history_mut(&mut self) -> &mut History {
        self.fork.as_mut().map_or(&mut self.original, |fork| &mut fork.history)
    }

    fn shown(&self) -> &Match {
        &self.history().shown().playing
    }

    fn person(&self) -> Option<Seat> {
        self.history().head().person()
    }

    fn agent(&self, id: AgentId) -> Option<AgentInfo> {
        self.shown().agents().into_iter().find(|agent| agent.id == id)
    }

    /// Whether the original should be further on, to stand beside the fork. It is never played on in a person's absence.
    fn twin_lags(&self) -> bool {
        let may_go_on = self.original.tick() < self.original.end() || self.original.head().person().is_none();
        self.original.tick() < self.tick() && may_go_on && !self.original.has_ended()
    }

    /// A fork without a person starts again from its first tick, and comes back to the one shown.
    fn reload_fork(&mut self, folder: &Folder) -> Result<Vec<String>, Problems> {
        let Some(fork) = &mut self.fork else { return Ok(Vec::new()) };
        if fork.taken.is_some() {
            let Some(playing) = fork.history.present() else { return Ok(Vec::new()) };
            let edited = edits(playing, folder)?;
            if !edited.is_empty() {
                playing.reload(&edited)?;
            }
            return Ok(edited.into_iter().map(|file| file.0).collect());
        }
        let edited = edits(&fork.origin, folder)?;
        if edited != fork.edited {
            // Tried first, so that a broken file does not cost a seek at every look.
            fork.origin.fork(None, folder.files())?.reload(&edited)?;
            let tick = self.awaited.unwrap_or(fork.history.tick());
            self.original.seek(fork.from);
            let forked = self.fork(None, folder);
            self.seek(tick);
            self.history_mut().look_ahead_to(tick);
            forked?;
        }
        Ok(Vec::new())
    }
}

impl Subject for Showing {
    fn ticks_per_second(&self) -> u32 {
        self.game.info().ticks_per_second
    }

    fn tick(&self) -> Ticks {
        self.history().tick()
    }

    fn range(&self) -> (Ticks, Ticks) {
        (Ticks::ZERO, self.history().end())
    }

    fn has_ended(&self) -> bool {
        self.history().has_ended()
    }

    fn step(&mut self, notes_facts: bool) -> Option<Step> {
        if self.awaited.is_some() {
            return None;
        }
        if let Some(Fork { history, comparison, .. }) = &mut self.fork {
            return history.step(notes_facts, &mut |step, playing| comparison.follow(step, playing));
        }
        let step = self.original.step(notes_facts, &mut |_, _| {})?;
        if let Some(Err(problem)) = self.keeping.as_mut().map(|keeping| keeping.follow(self.original.head()))
        {
            self.warning = Some(problem.into_warning());
        }
        Some(step)
    }

    fn seek(&mut self, tick: Ticks) {
        self.awaited = (tick > self.history().head().tick()).then_some(tick);
        if self.awaited.is_none() {
            self.history_mut().seek(tick);
        }
    }

    fn sets_the_pace(&self) -> bool {
        false
    }

    fn work(&mut self, until: Instant) -> bool {
        let (was_busy, has_time) = (self.is_busy(), || Instant::now() < until);
        match &mut self.fork {
            Some(Fork { history, comparison, .. }) => {
                history.survey(has_time, &mut |step, playing| comparison.follow(step, playing))
            }
            None => self.original.survey(has_time, &mut |_, _| {}),
        }
        let (reached, is_surveyed) = (self.history().head().tick(), self.history().is_surveyed());
        if let Some(tick) = self.awaited.take_if(|tick| *tick <= reached || is_surveyed) {
            self.history_mut().seek(tick);
        }
        if self.fork.is_some() {
            self.original.seek(self.tick());
            let until = until.max(Instant::now() + crate::transport::SHORTEST_FRAME);
            while self.twin_lags()
                && Instant::now() < until
                && self.original.step(false, &mut |_, _| {}).is_some()
            {}
        }
        was_busy
    }

    fn is_busy(&self) -> bool {
        !self.history().is_surveyed() || self.awaited.is_some() || self.twin_lags()
    }

    fn reload(&mut self, folder: &Folder) {
        let (reloaded, problems) = match self.original.present() {
            _ if self.fork.is_some() => self
                .reload_fork(folder)
                .map_or_else(|problems| (Vec::new(), problems.0), |names| (names, Vec::new())),
            Some(playing) => {
                let changes = folder.reload(playing);
                (changes.reloaded, changes.problems)
            }
            None => Default::default(),
        };
        self.file_problems = problems;
        self.news.extend(reloaded.into_iter().map(|file| Update::Reloaded { file }));
    }

    fn take_news(&mut self) -> Vec<Update> {
        let mut news = std::mem::take(&mut self.news);
        news.extend(self.fork.as_mut().and_then(Fork::take_news));
        let reloads = (self.shown().reloads(), self.original.shown().playing.reloads());
        if self.outlined.replace(reloads) != Some(reloads) {
            let files = self.sources().iter().map(|source| source.name().to_owned()).collect();
            news.push(Update::Outline { files, parts: self.parts() });
            let twin = self.fork.as_ref().and_then(|_| self.original.shown().playing.scenery());
            for (index, now) in [self.shown().scenery(), twin].into_iter().enumerate() {
                let changed =
                    now.filter(|now| self.sceneries[index].replace(now.clone()).as_ref() != Some(now));
                news.extend(changed.map(|scenery| Update::Scenery { scenery, is_twin: index == 1 }));
            }
        }
        news
    }

    fn problems(&self) -> Vec<Problem> {
        let Run { playing, broken, .. } = self.history().shown();
        let broken = broken.iter().flat_map(|problems| &problems.0);
        let faults = playing.faults().iter().map(|fault| &fault.problem);
        let all = self
            .file_problems
            .iter()
            .chain(broken)
            .chain(faults)
            .chain(playing.divergence())
            .chain(&self.warning);
        all.cloned().collect()
    }

    fn views(&self, eyes: Eyes) -> (View, Option<View>) {
        let viewer = match eyes {
            Eyes::Usual => self.person(),
            Eyes::World => None,
            Eyes::Of(agent) => self.agent(agent).and_then(|agent| agent.seat),
        };
        let view = |history: &History, viewer: Option<Seat>| {
            let playing = &history.shown().playing;
            let outcome = history.has_ended().then(|| playing.outcome());
            View { tick: playing.tick(), scene: playing.scene(viewer), agents: playing.agents(), outcome }
        };
        let twin_viewer = viewer.filter(|_| !matches!(eyes, Eyes::Usual));
        (view(self.history(), viewer), self.fork.as_ref().map(|_| view(&self.original, twin_viewer)))
    }

    fn lanes(&self) -> &Lanes {
        &self.history().lanes
    }

    fn mind(&self, agent: AgentId) -> Option<Mind> {
        self.shown().mind(agent)
    }

    fn knows(&self, agent: AgentId) -> Vec<Reading> {
        self.agent(agent).map(|agent| self.shown().knows(&agent)).unwrap_or_default()
    }

    fn account(&self, agent: AgentId, foresees: bool) -> Arc<Account> {
        let run = self.history().shown();
        if foresees { Arc::new(run.foresee(agent)) } else { run.account(agent).cloned().unwrap_or_default() }
    }

    fn sources(&self) -> Vec<Source> {
        let opened = self.shown().setup().files.opened().filter(|file| !file.0.starts_with(PICKED));
        opened.map(|file| file.1.clone()).collect()
    }

    fn parts(&self) -> Vec<Part> {
        self.shown().parts()
    }

    fn offers(&self, file: &str) -> Vec<Offer> {
        self.game.offers(file)
    }

    fn inspect(&self, source: &Source, folder: &Folder) -> (Vec<Problem>, Vec<Figure>) {
        let figures = if source.name().ends_with(".toml") { self.game.figures(source) } else { Vec::new() };
        (self.game.inspect(source, folder.files()).unwrap_or_default(), figures)
    }

    fn search(&mut self, trigger: Trigger) -> Work {
        let playing = self.history_mut().rerun();
        Box::new(move |runner| {
            let search = Search::over(playing, &trigger, |search| {
                runner.draft(|| Update::Found { trigger: trigger.clone(), search: search.clone() });
                !runner.has_left()
            });
            Ok(Update::Found { trigger, search })
        })
    }

    fn cover(&self, matches: u32, folder: &Folder) -> Result<Work, Problems> {
        let (game, mut setup, mut files) = (self.game, self.shown().setup().clone(), folder.files());
        for (name, running) in setup.files.opened() {
            files.insert(name, folder.stored(name)?.unwrap_or_else(|| running.clone()));
        }
        setup.files = files;
        for (brain, seat) in setup.seats.iter_mut().zip(game.info().seats).filter(|seat| seat.0 == PERSON) {
            seat.default_brain.clone_into(brain);
        }
        let first = game.start(setup.clone())?;
        let parts = first.parts();
        let counted = first
            .setup()
            .files
            .opened()
            .filter(|file| parts.iter().any(|part| *part.source.file == *file.1.name()));
        let sources: Vec<_> = counted.map(|file| name_and_text(file.1)).collect();
        Ok(Box::new(move |runner| {
            let update = |coverage, is_done| Update::Covered { coverage, sources: sources.clone(), is_done };
            let tell = |coverage: &Coverage| runner.draft(|| update(coverage.clone(), false));
            Ok(update(Coverage::over(game, &setup, matches, tell, || !runner.has_left())?, true))
        }))
    }

    fn moment(
        &self,
        agent: AgentId,
        expectation: &Expectation,
        replay: &str,
    ) -> Result<(Moment, Option<Replay>), Problems> {
        let agent =
            self.agent(agent).ok_or_else(|| Problem::new("that agent is not in the game at this tick"))?;
        let (moment, replay) = Moment::of_match(self.shown(), &agent.name, expectation, replay)?;
        Ok((moment, Some(replay)))
    }
}
