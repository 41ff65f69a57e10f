use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::deferred::Deferred;
use super::replay::Reload;
use super::stored::Format;
use super::table::AnyTable;
use super::{
    AgentId, AgentInfo, Explanation, Fault, GameInfo, Incident, Journal, Mind, Notes, Outcome, PERSON,
    Replay, Seat, Setup, Watch,
};
use crate::{BrainElement, Problem, Problems, Reading, Source, Ticks};

pub(super) const SAVE_FORMAT: Format = Format { name: "saved match", version: 3 };

/// What a call of [`Match::step`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// One tick was played.
    Played,
    /// Nothing: a person must act first.
    Waiting,
    /// Nothing: the match has ended.
    Over,
}

/// A match of any game, live or played back. A [`GameDescriptor`](super::GameDescriptor) starts one.
pub struct Match {
    pub(super) info: &'static GameInfo,
    pub(super) table: Box<dyn AnyTable>,
    /// With the files as they are now, after any reloads.
    pub(super) setup: Setup,
    pub(super) journal: Journal,
    pub(super) tape: Tape,
    /// `None` until the first reload.
    pub(super) deferred: Option<Arc<Deferred>>,
}

#[derive(Clone)]
pub(super) enum Tape {
    Off,
    Recording(Box<Replay>),
    Playing(Playback),
}

#[derive(Clone)]
pub(super) struct Playback {
    pub replay: Arc<Replay>,
    pub read: Read,
    /// The first sign that the brains no longer act as they did.
    pub divergence: Option<Problem>,
}

impl Playback {
    fn diverge(&mut self, tick: Ticks, why: &str) {
        let message = format!("from tick {tick}, {why}; explanations after that may not be of this match");
        self.divergence.get_or_insert(Problem::new(message).into_warning());
    }
}

/// How much of each of a replay's lists lies before a moment.
#[derive(Clone, Copy, Default)]
pub(super) struct Read {
    pub actions: usize,
    pub reloads: usize,
    pub handovers: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub game: String,
    pub setup: Setup,
    pub tick: Ticks,
    #[serde(with = "serde_bytes")]
    pub table: Vec<u8>,
    pub recording: Option<Box<Replay>>,
}

impl Match {
    /// Even an endless match stops here: nearly five hours at 60 ticks a second.
    pub const MAX_TICKS: Ticks = Ticks(1 << 20);

    pub(super) fn new(
        info: &'static GameInfo,
        table: Box<dyn AnyTable>,
        setup: Setup,
        tape: Tape,
        tick: Ticks,
    ) -> Match {
        let mut journal = Journal::default();
        journal.tick = tick;
        Match { info, table, setup, journal, tape, deferred: None }
    }

    /// Plays one tick if it can. Only a replay can fail: when it is damaged, a checksum differs, or a tool gives up on it.
    pub fn step(&mut self) -> Result<Progress, Problems> {
        self.journal.notes = Notes::default();
        if self.is_over() {
            return Ok(Progress::Over);
        }
        self.setup.cancellation.check()?;
        if matches!(self.tape, Tape::Playing(_)) {
            self.play_back()?;
        } else if !self.play() {
            return Ok(Progress::Waiting);
        }
        // A replay may stop in mid-match, and a fork then goes on from there.
        if self.has_run_its_course() {
            self.table.finish();
        }
        Ok(Progress::Played)
    }

    /// Plays until the match ends or must wait for a person. For a replay, this verifies it.
    pub fn run(&mut self) -> Result<Progress, Problems> {
        loop {
            match self.step()? {
                Progress::Played => {}
                stopped => return Ok(stopped),
            }
        }
    }

    fn play(&mut self) -> bool {
        let mut recording = match &mut self.tape {
            Tape::Recording(replay) => Some(replay),
            _ => None,
        };
        if !self.table.play(&mut self.journal, recording.as_mut().map(|replay| &mut replay.actions)) {
            return false;
        }
        self.journal.tick += Ticks::ONE;
        if let Some(replay) = recording.filter(|_| self.journal.tick.0.is_multiple_of(Replay::CHECK_EVERY)) {
            replay.checksums.push(self.table.game().checksum());
        }
        true
    }

    fn play_back(&mut self) -> Result<(), Problems> {
        self.repeat_changes()?;
        let Tape::Playing(playback) = &mut self.tape else { return Ok(()) };
        let (replay, tick) = (playback.replay.clone(), self.journal.tick);
        let unread = &replay.actions[playback.read.actions..];
        let (rest, differing) = (self.table.play_back(&mut self.journal, unread))
            .ok_or_else(|| Problem::new(format!("the replay's actions are damaged at tick {tick}")))?;
        playback.read.actions = replay.actions.len() - rest.len();
        if let Some(Seat(seat)) = differing {
            let seat = self.info.seats[seat].name;
            playback.diverge(tick, &format!("the brain in the seat `{seat}` now acts differently"));
        }

        self.journal.tick += Ticks::ONE;
        if self.journal.tick == replay.ticks {
            // A reload after the last tick is part of the result, and may be what ended the match.
            self.repeat_changes()?;
        }
        let Ticks(played) = self.journal.tick;
        let game = self.table.game();
        let agrees = if self.journal.tick == replay.ticks {
            game.checksum() == replay.last_checksum && game.outcome() == replay.outcome
        } else if played.is_multiple_of(Replay::CHECK_EVERY) {
            replay.checksums.get((played / Replay::CHECK_EVERY - 1) as usize) == Some(&game.checksum())
        } else {
            !game.is_over()
        };
        if agrees {
            return Ok(());
        }
        Err(Problem::new(format!("the match differs from its recording by tick {played}")).into())
    }

    /// Makes the replay's handovers and reloads that are due.
    fn repeat_changes(&mut self) -> Result<(), Problems> {
        let Tape::Playing(playback) = &mut self.tape else { return Ok(()) };
        let tick = self.journal.tick;
        while let Some(&(_, seat)) =
            playback.replay.handovers.get(playback.read.handovers).filter(|entry| entry.0 <= tick)
        {
            playback.read.handovers += 1;
            self.table.hand_over(seat);
            self.setup.seats.iter_mut().skip(seat.0).take(1).for_each(|brain| *brain = PERSON.to_owned());
        }
        while let Some(reload) =
            playback.replay.reloads.get(playback.read.reloads).filter(|reload| reload.tick <= tick)
        {
            self.setup.cancellation.check()?;
            playback.read.reloads += 1;
            self.setup.files.replace(&reload.files);
            self.table.reload_rules(&mut self.setup)?;
            self.journal.faults.clear();
            if self.table.reload_brains(&mut self.setup).is_err() {
                playback.diverge(tick, "a brain file that was reloaded then no longer loads");
            }
        }
        Ok(())
    }

    /// Whether the rules, the tick limit or the end of the replay has stopped it.
    pub fn is_over(&self) -> bool {
        match &self.tape {
            Tape::Playing(playback) => self.tick() >= playback.replay.ticks || self.table.game().is_over(),
            _ => self.has_run_its_course(),
        }
    }

    /// Whether it has been stopped before the rules ended it.
    pub fn is_out_of_time(&self) -> bool {
        self.is_over() && !self.table.game().is_over()
    }

    fn has_run_its_course(&self) -> bool {
        let game = self.table.game();
        let limit = if self.setup.endless { Self::MAX_TICKS } else { game.tick_limit().min(Self::MAX_TICKS) };
        self.tick() >= limit || game.is_over()
    }

    /// A JSON array of what each seat did in the last tick; `null` if it had nothing to do, or its action was refused.
    pub fn last_actions(&self) -> String {
        self.table.last_actions()
    }

    /// Whether an action, in the game's JSON form, answers a question that has passed.
    pub fn is_late(&self, seat: Seat, action: &Value) -> bool {
        self.table.is_late(seat, action)
    }

    /// Queues a person's action, in the game's JSON form, or refuses it with the reason.
    pub fn submit(&mut self, seat: Seat, action: Value) -> Result<(), Problem> {
        self.table.submit(seat, action).map_err(|why| Problem::new(format!("the action is refused: {why}")))
    }

    /// Replaces some of a live match's files, by name. After an error the match is exactly as it was.
    pub fn reload(&mut self, files: &[(String, Source)]) -> Result<(), Problems> {
        if matches!(self.tape, Tape::Playing(_)) {
            return Err(Problem::new("a replay's files cannot change").into());
        }
        let (mut table, mut setup) = (self.table.duplicate(), self.setup.clone());
        setup.files.replace(files);
        // A fork of an old replay may have had such a mistake all along.
        if let Err(problems) = table.validate(&mut setup)
            && table.validate(&mut self.setup.clone()).is_ok()
        {
            return Err(problems);
        }
        table.reload_rules(&mut setup)?;
        table.reload_brains(&mut setup)?;
        let (earlier, at_start) = (self.deferred.as_deref(), self.table.read_at_start());
        let deferred =
            Deferred::after_reload(earlier, (&self.setup, &setup), self.info.rules_file, &at_start);
        self.deferred = Some(Arc::new(deferred));
        if let Tape::Recording(replay) = &mut self.tape {
            let files = setup.files.changed_since(&self.setup.files);
            replay.reloads.push(Reload { tick: self.journal.tick, files });
        }
        self.journal.faults.clear();
        (self.table, self.setup) = (table, setup);
        Ok(())
    }

    /// A warning for each edit that a reload has accepted, but that this match does not play by.
    pub fn deferred(&self) -> Vec<Problem> {
        self.deferred.iter().flat_map(|deferred| deferred.warnings.clone()).collect()
    }

    /// Chooses whose decisions are explained from now on.
    pub fn watch(&mut self, watch: Watch) {
        self.journal.watch = watch;
    }

    /// Takes the watched agents' decisions in the last step.
    pub fn take_explanations(&mut self) -> Vec<Explanation> {
        std::mem::take(&mut self.journal.notes.explanations)
    }

    /// Takes all that the watched agents reported in the last step.
    #[doc(hidden)]
    pub fn take_notes(&mut self) -> Notes {
        std::mem::take(&mut self.journal.notes)
    }

    /// Chooses whether [`Notes::facts`] is filled from now on.
    #[doc(hidden)]
    pub fn note_facts(&mut self, notes_facts: bool) {
        self.journal.notes_facts = notes_facts;
    }

    /// The brains that were stopped, since the start or the last reload.
    pub fn faults(&self) -> &[Fault] {
        &self.journal.faults
    }

    /// After a step has panicked, the seat whose brain was deciding.
    #[doc(hidden)]
    pub fn deciding(&self) -> Option<Seat> {
        self.journal.acting
    }

    /// How many actions the rules have refused at the moment of playing them.
    pub fn refusals(&self) -> u32 {
        self.journal.refusals
    }

    /// A warning, once the brains that re-run a replay have acted otherwise than it records.
    pub fn divergence(&self) -> Option<&Problem> {
        match &self.tape {
            Tape::Playing(playback) => playback.divergence.as_ref(),
            _ => None,
        }
    }

    /// The match so far, if it is being recorded.
    pub fn replay(&self) -> Option<Replay> {
        let Tape::Recording(replay) = &self.tape else { return None };
        let mut replay = Replay::clone(replay);
        (replay.ticks, replay.last_checksum, replay.outcome) = (self.tick(), self.checksum(), self.outcome());
        Some(replay)
    }

    /// The game, the brains and any recording, for [`GameDescriptor::restore`](super::GameDescriptor::restore).
    pub fn save(&self) -> Vec<u8> {
        SAVE_FORMAT.pack(&Saved {
            game: self.info.name.to_owned(),
            setup: self.setup.clone(),
            tick: self.tick(),
            table: self.table.save(),
            recording: self.replay().map(Box::new),
        })
    }

    /// For each seat, what its brain has learnt, or else the memory that it was given: the next [`Setup::memories`]
    /// of a series.
    pub fn memories(&self) -> Vec<Option<Vec<u8>>> {
        let given = |seat: usize| self.setup.memories.get(seat)?.clone();
        self.table
            .memories()
            .into_iter()
            .enumerate()
            .map(|(seat, learnt)| learnt.or_else(|| given(seat)))
            .collect()
    }

    /// Whether any of its brains learns, so that a series must be played in order.
    pub fn learns(&self) -> bool {
        self.table.memories().iter().any(Option::is_some)
    }

    /// The game's description.
    pub fn info(&self) -> &'static GameInfo {
        self.info
    }

    /// The set-up, with every seat filled, and the files as they are now.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The number of steps played.
    pub fn tick(&self) -> Ticks {
        self.journal.tick
    }

    /// Game time so far.
    pub fn seconds(&self) -> f64 {
        self.table.game().seconds()
    }

    /// The result, were the match to stop now.
    pub fn outcome(&self) -> Outcome {
        self.table.game().outcome()
    }

    /// The values of [`GameInfo::measures`].
    pub fn measures(&self) -> Vec<f64> {
        self.table.game().measures()
    }

    /// See [`Game::measures_for`](super::Game::measures_for).
    pub fn measures_for(&self, seat: Seat) -> Vec<Option<f64>> {
        self.table.game().measures_for(seat)
    }

    /// See [`Game::warnings`](super::Game::warnings).
    pub fn warnings(&self) -> Vec<Problem> {
        self.table.game().warnings()
    }

    /// A digest of the game's state.
    pub fn checksum(&self) -> u64 {
        self.table.game().checksum()
    }

    /// The agents that are in the game now.
    pub fn agents(&self) -> Vec<AgentInfo> {
        self.table.game().agents()
    }

    /// An agent's mind, if an engine runs it.
    pub fn mind(&self, agent: AgentId) -> Option<Mind> {
        self.table.mind(agent)
    }

    /// See [`Brain::doing`](super::Brain::doing).
    pub fn doing(&self, agent: &AgentInfo) -> Option<String> {
        self.table.doing(agent)
    }

    /// See [`Brain::knows`](super::Brain::knows).
    pub fn knows(&self, agent: &AgentInfo) -> Vec<Reading> {
        self.table.knows(agent)
    }

    /// The parts of the files that the brains and the rules run, once each, in order of file and line.
    pub fn parts(&self) -> Vec<BrainElement> {
        let mut parts = self.table.parts();
        parts.sort_by(|a, b| {
            (&a.source.file, a.source.line, &a.name).cmp(&(&b.source.file, b.source.line, &b.name))
        });
        parts.dedup_by(|a, b| (&a.source, &a.name) == (&b.source, &b.name));
        parts
    }

    /// See [`Game::incidents`](super::Game::incidents).
    pub fn incidents(&self) -> Vec<Incident> {
        self.table.game().incidents()
    }

    /// The picture for a person in a seat, or for a spectator.
    pub fn scene(&self, viewer: Option<Seat>) -> Value {
        self.table.game().scene(viewer)
    }

    /// See [`Game::scenery`](super::Game::scenery).
    pub fn scenery(&self) -> Option<Value> {
        self.table.game().scenery()
    }

    /// Whether the coming step wants an action from this seat.
    pub fn must_act(&self, seat: Seat) -> bool {
        self.table.game().must_act(seat)
    }

    /// A seat's view as numbers; see [`Game::observe`](super::Game::observe).
    pub fn observe(&self, seat: Seat) -> Vec<f32> {
        self.table.game().observe(seat)
    }

    /// A seat's legal actions as numbers; see [`Game::choices`](super::Game::choices).
    pub fn choices(&self, seat: Seat) -> Vec<Vec<bool>> {
        self.table.game().choices(seat)
    }

    /// The action, for [`Match::submit`], that one choice from each list of [`Match::choices`] stands for.
    pub fn action(&self, seat: Seat, chosen: &[usize]) -> Result<Value, Problem> {
        self.table.game().action(seat, chosen).map_err(Problem::new)
    }

    /// Submits the action that those choices stand for.
    pub fn choose(&mut self, seat: Seat, chosen: &[usize]) -> Result<(), Problem> {
        self.table.choose(seat, chosen).map_err(|why| Problem::new(format!("the action is refused: {why}")))
    }
}

impl Clone for Match {
    fn clone(&self) -> Match {
        Match { journal: self.journal.clone(), ..self.with_tape(self.tape.clone()) }
    }
}
