//! A user's game as a recording shows it: one that is attached and growing, or a file.

mod edits;
mod pace;
mod subject;

use std::time::Instant;

use cunning_attach::log::Slice;
use cunning_attach::wire::{News, Order};
use cunning_core::games::AgentId;
use cunning_core::{BrainElement, Problem, Source, Ticks};
use cunning_debugger::Lanes;
use cunning_debugger::recorded::{AllAgents, ForkComparison, track_of};
use cunning_runtime::recording::{Recording, Track, TrackId, write_new};

use self::pace::Pace;
use super::connection::Connection;
use super::fork::GameFork;
use super::line::Heard;
use super::run::RecordedRun;
use super::scene::Scenery;
use super::started;
use crate::folder::{Folder, REPLAYS};
use crate::messages::Update;

const MOST_LISTED: usize = 100;

#[derive(Default)]
pub struct RecordedGame {
    connection: Connection,
    /// The one that is shown.
    run: RecordedRun,
    fork: Option<GameFork>,
    /// What is shown is as it was after this tick's calls.
    tick: Ticks,
    pace: Pace,
    /// They are at the tick shown, while a breakpoint needs them.
    all_agents: Option<AllAgents>,
    selected: Option<AgentId>,
    /// In lower case.
    sought: String,
    /// The files in use at the tick shown, with their elements.
    files: Vec<(Source, Vec<BrainElement>)>,
    /// The tick that those were found for; `None` for the present.
    files_tick: Option<Option<Ticks>>,
    sceneries: [Scenery; 2],
    is_drawing_lanes: bool,
    /// In a file, the brain that had the last fault.
    faulty: Option<AgentId>,
}

impl RecordedGame {
    pub(super) fn attached(connection: Connection) -> RecordedGame {
        RecordedGame { connection, pace: Pace::following(), ..RecordedGame::default() }
    }

    /// It opens at its last fault, if it has one.
    pub fn of_file(recording: Recording) -> RecordedGame {
        let mut connection = Connection::new(None, None);
        let game = &mut connection.game;
        (game.name, game.kinds, game.records) = (recording.game.clone(), recording.kinds(), true);
        let run = RecordedRun::of(recording);
        let (first, end) = run.range();
        connection.news.push(started(Some(end), false, false));
        let fault = run.playback.errors_at(end).last().map(|(tick, agent, _)| (tick.max(first), agent));
        let (tick, faulty) = fault.unzip();
        RecordedGame { connection, run, tick: tick.unwrap_or(first), faulty, ..RecordedGame::default() }
    }

    pub fn opens_at_a_fault(&self) -> bool {
        self.faulty.is_some()
    }

    /// Its line, if another game has come to it that sends no recording.
    pub(super) fn give_way(&mut self) -> Option<Connection> {
        (!self.connection.game.records).then(|| std::mem::take(&mut self.connection))
    }

    pub fn save(&self, folder: &Folder) -> Result<String, Problem> {
        let bytes = self.run.to_bytes().ok_or_else(|| Problem::new("there is no new recording to save"))?;
        let path = write_new(&folder.make_inner(REPLAYS)?, &self.connection.game.name, &bytes)?;
        Ok(format!("{REPLAYS}/{}", path.file_name().unwrap_or_default().display()))
    }

    fn recording(&self) -> &Recording {
        self.run.recording()
    }

    /// Those that the search finds and that were in the game at the tick shown, and the selected one.
    fn listed(&self, most: usize) -> Vec<&Track> {
        let found = self.run.playback.agents(&self.sought).filter(|track| track.is_alive_at(self.tick.0));
        self.with_selected(found.take(most).collect())
    }

    fn with_selected<'a>(&'a self, mut listed: Vec<&'a Track>) -> Vec<&'a Track> {
        let selected = self.selected.and_then(|agent| track_of(self.recording(), agent));
        listed.extend(selected.filter(|own| listed.iter().all(|track| track.id != own.id)));
        listed
    }

    /// It says whether the game said anything.
    fn listen(&mut self, until: Instant) -> bool {
        let mut has_heard = false;
        while Instant::now() < until
            && self.connection.game.records
            && let Some(Heard { news, bytes, .. }) = self.connection.hear(self.run.range().1)
        {
            if std::mem::take(&mut self.connection.is_new) {
                self.greet();
            }
            match news {
                News::Tick(tick) => _ = self.pace.live_from.get_or_insert(Ticks(tick)),
                News::Log(slice) => self.take_slice(slice, &bytes),
                _ => {}
            }
            has_heard = true;
        }
        if !self.connection.is_connected() {
            self.return_from_fork();
        }
        has_heard
    }

    /// A game that has just answered may be another run of it, and may have been left in a fork.
    fn greet(&mut self) {
        self.return_from_fork();
        self.begin_run();
        self.pace.forget_game();
        self.connection.order(&Order::LeaveFork);
        self.connection.order(&Order::Find(self.sought.clone()));
    }

    /// It returns the one that was shown.
    fn begin_run(&mut self) -> RecordedRun {
        (self.all_agents, self.files_tick, self.tick, self.sceneries) = Default::default();
        self.pace.follows = true;
        let next = RecordedRun::of(self.recording().sequel());
        std::mem::replace(&mut self.run, next)
    }

    fn take_slice(&mut self, slice: Slice, bytes: &[u8]) {
        let (is_forked, is_a_fork) = (self.fork.is_some(), slice.run.forked_at.is_some());
        let has_forked = self.fork.as_ref().is_some_and(|fork| fork.original.is_some());
        // It was on its way when the fork was left.
        if is_a_fork && !is_forked {
            return;
        }
        if !self.run.can_take(&slice) || is_a_fork && !has_forked {
            let left = self.begin_run();
            if let Some(fork) = self.fork.as_mut().filter(|_| is_a_fork) {
                self.run = RecordedRun::of(fork.original.get_or_insert(left).recording().past_of(bytes));
                self.tick = fork.from - Ticks::ONE;
                (fork.comparison, fork.told) = (ForkComparison::from(fork.from), None);
                self.pace.live_from = Some(fork.from + Ticks::ONE);
                self.announce();
            }
        }
        self.run.take(slice, bytes);
        self.pace.is_caught_up = false;
        let (first, end) = self.run.range();
        self.tick = self.tick.max(first).min(end);
        if self.pace.stepped_from.take_if(|from| end > *from).is_some() {
            (self.tick, self.all_agents) = (end, None);
        }
    }

    /// Shows the original again, at the tick that the fork left it.
    fn return_from_fork(&mut self) {
        if let Some(GameFork { original: Some(original), from, .. }) = self.fork.take() {
            (self.run, self.tick, self.all_agents, self.pace.follows) = (original, from, None, false);
            self.announce();
        }
    }

    fn announce(&mut self) {
        self.connection.news.push(started(None, true, self.fork.is_some()));
        (self.sceneries, self.files_tick) = Default::default();
    }

    /// It says whether anything is new.
    fn draw_lanes(&mut self, until: Instant) -> bool {
        // While there is room, those that have left or are yet to come have lanes too.
        let all: Vec<_> = self.run.playback.agents(&self.sought).take(Lanes::MOST_SHOWN).collect();
        let tracks = if all.len() < Lanes::MOST_SHOWN {
            self.with_selected(all)
        } else {
            self.listed(Lanes::MOST_SHOWN - 1)
        };
        let mut agents: Vec<_> = tracks.iter().map(|track| AgentId(track.id.0)).collect();
        agents.sort_by_key(|&agent| Some(agent) != self.selected);
        let has_drawn = self.run.playback.draw_lanes(&agents, || Instant::now() < until);
        self.is_drawing_lanes = Instant::now() >= until;
        has_drawn
    }

    /// The outline, if the files in use at the tick shown are not those that the page has.
    fn follow_files(&mut self) -> Option<Update> {
        let at =
            Some(self.tick).filter(|_| !self.connection.is_connected() || self.tick < self.run.range().1);
        let at = at.filter(|_| !(self.pace.follows && self.connection.is_connected()));
        if self.files_tick.replace(at) == Some(at) && !std::mem::take(&mut self.connection.has_new_files) {
            return None;
        }
        let mut files = self.connection.game.files.clone();
        for recorded in at.into_iter().flat_map(|tick| self.recording().files_at(tick.0)) {
            // The files that the page has stay, so that their edits can be saved.
            self.recording().cancellation.check().ok()?;
            for source in &recorded.sources {
                let elements = match self.files.iter().find(|file| file.0 == *source) {
                    Some(known) => known.1.clone(),
                    None => recorded.compiled().map(|brain| brain.elements()).unwrap_or_default(),
                };
                files.retain(|file| file.0.name() != source.name());
                files.push((
                    source.clone(),
                    elements.into_iter().filter(|it| *it.source.file == *source.name()).collect(),
                ));
            }
        }
        files.sort_by(|a, b| a.0.name().cmp(b.0.name()));
        (files != self.files).then(|| {
            self.files = files;
            self.pace.triggers = None;
            let files = self.files.iter().map(|file| file.0.name().to_owned()).collect();
            Update::Outline { files, parts: self.files.iter().flat_map(|file| file.1.clone()).collect() }
        })
    }

    fn selected_number(&self) -> Option<u32> {
        self.recording().number_of(TrackId(self.selected?.0))
    }
}
