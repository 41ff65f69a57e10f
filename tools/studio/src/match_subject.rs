//! A match of one of the games as the studio shows it: live or a replay, and perhaps with a fork.

use std::sync::Arc;
use std::time::Instant;

use cunning_core::games::{
    AgentId, AgentInfo, GameDescriptor, Match, Mind, PERSON, Progress, Replay, Seat, Setup, TunableValue,
};
use cunning_core::{BrainElement, HostDeclaration, Problem, Problems, Reading, Source, Ticks};
use cunning_debugger::{
    BrainTest, Coverage, DecisionLog, Expectation, History, Lanes, Run, Search, Step, Trigger, player_of,
};
use serde_json::Value;

use crate::background_job::Work;
use crate::broadcast::Broadcast;
use crate::folder::{Folder, PICKED};
use crate::fork::{Draft, Fork, edits};
use crate::learners::Learners;
use crate::messages::{Update, View, name_and_text};
use crate::reloading::{Reloading, with_effect};
use crate::subject::{Eyes, Subject};
use crate::test_draft::TestDraft;

pub struct MatchSubject {
    game: GameDescriptor,
    original: History,
    /// The match that the original is a copy of, if it is one.
    pub broadcast: Option<Arc<Broadcast>>,
    fork: Option<Fork>,
    /// A tick that was asked for before it had been played.
    awaited: Option<Ticks>,
    learners: Learners,
    /// One that holds for the whole match, such as why a replay is shown without its minds.
    pub warning: Option<Problem>,
    reloading: Reloading,
    news: Vec<Update>,
    /// The counts of reloads that the page's outline and sceneries are of.
    outlined: Option<(usize, usize)>,
    sceneries: [Option<Value>; 2],
}

impl MatchSubject {
    /// `before` is the match that it replaces.
    pub fn live(
        game: GameDescriptor,
        setup: Setup,
        folder: &Folder,
        before: Option<&mut MatchSubject>,
    ) -> Result<MatchSubject, Problems> {
        let mut before = before.filter(|before| before.original.is_live());
        let last_good = before.as_ref().map(|before| &before.original.head().setup().files);
        let first = folder.start(game, setup, last_good)?;
        // The match before must finish writing a memory before this one reads it.
        before.iter_mut().for_each(|before| before.learners.close(before.original.head()));
        let (mut playing, learners) = with_memories(game, first, folder).inspect_err(|_| {
            before
                .iter_mut()
                .for_each(|before| before.learners.reopen(before.game, before.original.head(), folder));
        })?;
        let mut reloading = Reloading::default();
        reloading.apply(&mut playing);
        let mut match_subject = MatchSubject::new(game, History::live(playing), None);
        (match_subject.learners, match_subject.reloading) = (learners, reloading);
        Ok(match_subject)
    }

    pub fn replay(game: GameDescriptor, replay: Arc<Replay>) -> Result<MatchSubject, Problems> {
        let (history, warning) = History::replay(game, replay)?;
        let mut match_subject = MatchSubject::new(game, history, None);
        match_subject.warning = warning;
        Ok(match_subject)
    }

    pub fn following(broadcast: Arc<Broadcast>) -> Result<MatchSubject, Problems> {
        let copy = broadcast.game.record(broadcast.setup.clone())?;
        Ok(MatchSubject::new(broadcast.game, History::live(copy), Some(broadcast)))
    }

    fn new(game: GameDescriptor, original: History, broadcast: Option<Arc<Broadcast>>) -> MatchSubject {
        let (fork, awaited, learners, warning, reloading, news, outlined, sceneries) = Default::default();
        let mut match_subject = MatchSubject {
            game,
            original,
            broadcast,
            fork,
            awaited,
            learners,
            warning,
            reloading,
            news,
            outlined,
            sceneries,
        };
        match_subject.announce(false);
        match_subject
    }

    pub fn game(&self) -> GameDescriptor {
        self.game
    }

    /// An action that comes while the past is shown waits for the present, if it can be played there.
    pub fn act(&mut self, action: Value) -> Result<Option<Update>, Problem> {
        let seat = self.person().ok_or_else(|| Problem::new("no seat of this match is yours"))?;
        if let Some(broadcast) = self.followed() {
            broadcast.act(action);
            return Ok(None);
        }
        let history = self.history_mut();
        if let Some(playing) = history.present() {
            // An order that crossed with a change of turn is no news to the player, who is asked anew.
            if playing.is_late(seat, &action) {
                return Ok(None);
            }
            return playing.submit(seat, action).map(|()| None);
        }
        // An answer to a past question must not be taken for the answer to the present one.
        let can_wait =
            history.head().clone_unrecorded().step().is_ok_and(|progress| progress == Progress::Played);
        if can_wait && history.submit(seat, action).is_ok() {
            return Ok(Some(Update::ActionHeld));
        }
        let problem = Problem::new("this is the past, which your controls cannot change").into_warning();
        Err(problem.with_help("press To now to go on, or take over in the Mind panel to play on from here"))
    }

    pub fn recording(&mut self) -> Result<Arc<Replay>, Problem> {
        let live = Some(self.history_mut()).filter(|history| history.is_live());
        live.map(History::recording).ok_or_else(|| Problem::new("this is already a replay"))
    }

    pub fn fork(&mut self, taken: Option<Seat>, drafts: Vec<Draft>, folder: &Folder) -> Result<(), Problems> {
        self.fork = Some(Fork::of(&self.original, taken, drafts, folder)?);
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
            seats: (0..setup.seats.len()).map(|seat| player_of(setup, Seat(seat)).to_owned()).collect(),
            person: self.person(),
            length: (!history.is_live()).then(|| history.end()),
            resumes,
            is_fork: self.fork.is_some(),
            is_broadcast: self.followed().is_some(),
        });
        (self.awaited, self.outlined) = (None, None);
        if resumes {
            self.reloading = Reloading::default();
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
        self.followed().map_or_else(|| self.history().head().person(), |broadcast| broadcast.person)
    }

    /// The broadcast, unless a fork is shown.
    fn followed(&self) -> Option<&Broadcast> {
        self.broadcast.as_deref().filter(|_| self.fork.is_none())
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
        fork.drop_saved_drafts(folder);
        if fork.taken.is_some() {
            let playing = fork.history.present().filter(|playing| !playing.is_over());
            let Some(playing) = playing else { return Ok(Vec::new()) };
            let (edited, deferred) = (edits(playing, &fork.drafts, folder)?, playing.deferred());
            if !edited.is_empty() {
                playing.reload(&edited)?;
            }
            return Ok(with_effect(edited.into_iter().map(|file| file.0).collect(), &deferred, playing));
        }
        let edited = edits(&fork.origin, &fork.drafts, folder)?;
        if edited != fork.edited {
            // Tried first, so that a broken file does not cost a seek at every look.
            fork.origin.fork(None, folder.files())?.reload(&edited)?;
            let (tick, drafts) = (self.awaited.unwrap_or(fork.history.tick()), fork.drafts.clone());
            self.original.seek(fork.from);
            let forked = self.fork(None, drafts, folder);
            self.seek(tick);
            self.history_mut().look_ahead_to(tick);
            forked?;
        }
        Ok(Vec::new())
    }
}

/// Starts a match again with what its learners' files hold, if it has any.
fn with_memories(game: GameDescriptor, first: Match, folder: &Folder) -> Result<(Match, Learners), Problems> {
    let mut setup = first.setup().clone();
    let learners = Learners::open(game, &mut setup, folder)?;
    if setup.memories.is_empty() {
        return Ok((first, learners));
    }
    // It started without them, so a memory no longer fits the files, as after an option is renamed.
    Ok(match game.record(setup) {
        Ok(playing) => (playing, learners),
        Err(problems) => (first, Learners::set_aside(problems)),
    })
}

impl Drop for MatchSubject {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.learners.close(self.original.head());
        }
    }
}

impl Subject for MatchSubject {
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
        if let Some((broadcast, copy)) = self.broadcast.as_ref().zip(self.original.present()) {
            broadcast.feed(copy)?;
        }
        let step = self.original.step(notes_facts, &mut |_, _| {})?;
        self.learners.follow(self.original.head());
        Some(step)
    }

    fn seek(&mut self, tick: Ticks) {
        self.awaited = (tick > self.history().head().tick()).then_some(tick);
        if self.awaited.is_none() {
            self.history_mut().seek(tick);
        }
    }

    fn sets_the_pace(&self) -> bool {
        self.followed().is_some() && self.original.tick() == self.original.end()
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
        let mut reloaded = Vec::new();
        if self.fork.is_some() {
            (reloaded, self.reloading.problems) = self
                .reload_fork(folder)
                .map_or_else(|problems| (Vec::new(), problems.0), |names| (names, Vec::new()));
        } else if self.broadcast.is_some() {
            // A copy that took up an edit would no longer be of the same match.
        } else if let Some(playing) = self.original.present() {
            reloaded = self.reloading.apply(playing);
            // An edit can end a match, and then no tick follows.
            self.learners.follow(playing);
        } else if self.original.is_live() {
            self.reloading.check(self.original.head());
        }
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
        let is_mended =
            |fault: &&Problem| fault.file.as_ref().is_some_and(|file| self.reloading.is_waiting(file));
        let faults = playing.faults().iter().map(|fault| &fault.problem).filter(|fault| !is_mended(fault));
        let errors = self.reloading.problems.iter().chain(broken).chain(faults);
        let warnings = playing.divergence().into_iter().chain(&self.warning).chain(&self.learners.warnings);
        errors
            .chain(warnings)
            .cloned()
            .chain(self.history().head().deferred())
            .chain(playing.warnings())
            .collect()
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

    fn agents(&self) -> Vec<AgentInfo> {
        self.shown().agents()
    }

    fn knows(&self, agent: AgentId) -> Vec<Reading> {
        self.agent(agent).map(|agent| self.shown().knows(&agent)).unwrap_or_default()
    }

    fn account(&self, agent: AgentId, foresees: bool) -> Arc<DecisionLog> {
        let run = self.history().shown();
        if foresees { Arc::new(run.foresee(agent)) } else { run.account(agent).cloned().unwrap_or_default() }
    }

    fn sources(&self) -> Vec<Source> {
        let opened = self.shown().setup().files.opened().filter(|file| !file.0.starts_with(PICKED));
        opened.map(|file| file.1.clone()).collect()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.shown().parts()
    }

    fn is_deferred(&self, file: &str) -> bool {
        self.history().head().deferred().iter().any(|warning| warning.file.as_deref() == Some(file))
    }

    fn offers(&self, file: &str) -> Vec<HostDeclaration> {
        self.game.offers(file)
    }

    fn inspect(&self, source: &Source, folder: &Folder) -> (Vec<Problem>, Vec<TunableValue>) {
        let figures = if source.name().ends_with(".toml") { self.game.figures(source) } else { Vec::new() };
        (self.game.inspect(source, folder.files()).unwrap_or_default(), figures)
    }

    fn search(&mut self, trigger: Trigger) -> Work {
        let (playing, known) = (self.history_mut().rerun(), self.known_names());
        Box::new(move |runner| {
            let search = Search::over(playing, &trigger, known, |search| {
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

    fn moment(&self, agent: AgentId, expectation: &Expectation) -> Result<TestDraft, Problems> {
        let agent =
            self.agent(agent).ok_or_else(|| Problem::new("that agent is not in the game at this tick"))?;
        let (moment, replay) = BrainTest::of_match(self.shown(), &agent.name, expectation)?;
        Ok(TestDraft::Match(moment, replay.into()))
    }
}
