//! One page's thread: it answers requests, and plays the match by the wall clock.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use cunning_core::games::{Entry, Keeping, Setup};
use cunning_core::{Problem, Problems, Seed, Source};
use tokio::sync::mpsc::Sender;

use crate::folder::{Folder, PICKED};
use crate::lab::Running;
use crate::messages::{Request, Update};
use crate::showing::Showing;

const SPEEDS: RangeInclusive<f64> = 0.1..=16.0;
const FILES_EVERY: Duration = Duration::from_millis(200);
const MIND_EVERY: Duration = Duration::from_millis(100);
const SHORTEST_FRAME: Duration = Duration::from_millis(12);
/// After a longer stall the game slows down, and does not rush to catch up under the player's hands.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(100);

pub struct Session {
    folder: Arc<Folder>,
    updates: Sender<Update>,
    showing: Option<Showing>,
    picked: Option<Source>,
    lab: Option<Running>,
    paused: bool,
    speed: f64,
    next_tick: Instant,
    next_mind: Instant,
    next_files: Instant,
    frame_owed: bool,
    mind_owed: bool,
    file_problems: Vec<Problem>,
    problems_shown: Vec<Problem>,
}

impl Session {
    pub fn new(folder: Arc<Folder>, updates: Sender<Update>) -> Session {
        let now = Instant::now();
        Session {
            folder,
            updates,
            showing: None,
            picked: None,
            lab: None,
            paused: false,
            speed: 1.0,
            next_tick: now,
            next_mind: now,
            next_files: now,
            frame_owed: false,
            mind_owed: false,
            file_problems: Vec::new(),
            problems_shown: Vec::new(),
        }
    }

    /// Runs until the page goes.
    pub fn run(mut self, requests: &Receiver<String>) {
        self.send(self.folder.home());
        loop {
            match requests.recv_timeout(self.time_to_spare()) {
                Ok(first) => self.answer_all([first].into_iter().chain(requests.try_iter().take(256))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            self.reload_files();
            self.play_due_ticks();
            self.report();
        }
    }

    fn is_running(&self) -> bool {
        !self.paused && self.showing.as_ref().is_some_and(|showing| !showing.has_ended())
    }

    fn time_to_spare(&self) -> Duration {
        if self.is_running() {
            let until_tick = self.next_tick.saturating_duration_since(Instant::now());
            if self.speed > 1.0 { until_tick.max(SHORTEST_FRAME) } else { until_tick }
        } else if self.frame_owed || self.mind_owed {
            SHORTEST_FRAME
        } else {
            FILES_EVERY
        }
    }

    fn answer_all(&mut self, texts: impl Iterator<Item = String>) {
        let mut requests = texts.map(|text| serde_json::from_str::<Request>(&text)).peekable();
        while let Some(request) = requests.next() {
            let result = match request {
                // Dragging the scrubber asks for many ticks, and only the last matters.
                Ok(Request::Seek { .. }) if matches!(requests.peek(), Some(Ok(Request::Seek { .. }))) => {
                    Ok(())
                }
                Ok(request) => self.answer(request),
                Err(error) => Err(Problem::new(format!("the request is not understood: {error}")).into()),
            };
            if let Err(Problems(problems)) = result {
                self.send(Update::Refused { problems });
            }
        }
    }

    fn answer(&mut self, request: Request) -> Result<(), Problems> {
        let shows_a_change = !matches!(request, Request::Act { .. } | Request::SaveReplay | Request::Home);
        match request {
            Request::Home => {
                (self.showing, self.file_problems) = (None, Vec::new());
                self.send(self.folder.home());
            }
            Request::Start { game, seats, set, seed, paused } => {
                let seed = seed.map_or_else(|| RandomState::new().hash_one(0) % 1_000_000, u64::from);
                let mut setup = Setup::new(Seed(seed));
                (setup.seats, setup.set, setup.endless) = (seats, set, true);
                setup.files = self.folder.files();
                if let Some(source) = self
                    .picked
                    .as_ref()
                    .filter(|source| setup.set.iter().any(|change| change.contains(source.name())))
                {
                    setup.files.insert(source.name(), source.clone());
                }
                let live = self.showing.as_ref().filter(|showing| showing.length.is_none());
                let last_good = live.map(|showing| &showing.playing.setup().files);
                let game = Entry::find(self.folder.games, &game)?;
                let mut playing = self.folder.start(game, setup, last_good)?;
                // The match before must finish writing a memory before this one reads it.
                self.showing.iter_mut().for_each(|showing| showing.keeping = None);
                let mut setup = playing.setup().clone();
                let keeping = Keeping::open(&game, &mut setup, |name| self.folder.database(name))?;
                if !keeping.is_empty() {
                    playing = game.record(setup)?;
                }
                self.file_problems = self.folder.reload(&mut playing).problems;
                let mut showing = Showing::live(playing);
                showing.keeping = Some(keeping);
                self.show(showing, paused);
            }
            Request::Supply { name, text } if text.len() as u64 > Source::MAX_BYTES => {
                let message = format!("the file is larger than the limit of {} MiB", Source::MAX_BYTES >> 20);
                return Err(Problem::new(message).in_file(&name).into());
            }
            Request::Supply { name, text } => {
                self.picked = Some(Source::new(&format!("{PICKED}{name}"), &text))
            }
            Request::OpenReplay { name } => {
                let replay = self.folder.open_replay(&name)?;
                let showing = Showing::replay(Entry::find(self.folder.games, replay.game())?, replay)?;
                self.file_problems.clear();
                self.show(showing, false);
            }
            Request::Act { action } => {
                let showing = self.showing()?;
                let seat = showing.person().ok_or_else(|| Problem::new("no seat of this match is yours"))?;
                showing.playing.submit(seat, action)?;
            }
            Request::Lab { run, task } => {
                self.lab = Some(Running::start(run, task, self.folder.clone(), self.updates.clone()));
            }
            Request::StopLab => self.lab = None,
            Request::Pause { paused } => self.paused = paused,
            Request::Speed { factor } if SPEEDS.contains(&factor) => self.speed = factor,
            Request::Speed { .. } => {
                return Err(
                    Problem::new(format!("speed is from {} to {}", SPEEDS.start(), SPEEDS.end())).into()
                );
            }
            Request::Step => {
                self.showing()?.step();
                self.paused = true;
            }
            Request::Seek { tick } => self.showing()?.seek(tick)?,
            Request::Select { agent } => self.showing.iter_mut().for_each(|showing| showing.selected = agent),
            Request::SaveReplay => {
                let replay = self.showing()?.playing.replay();
                let replay = replay.ok_or_else(|| Problem::new("this is already a replay"))?;
                self.send(Update::Saved { name: self.folder.save_replay(&replay)? });
            }
        }
        self.frame_owed |= shows_a_change;
        self.mind_owed |= shows_a_change;
        Ok(())
    }

    fn showing(&mut self) -> Result<&mut Showing, Problem> {
        self.showing.as_mut().ok_or_else(|| Problem::new("no match is open"))
    }

    fn show(&mut self, showing: Showing, paused: bool) {
        self.send(showing.started());
        if let Some(scenery) = showing.playing.scenery() {
            self.send(Update::Scenery { scenery });
        }
        (self.paused, self.speed, self.next_tick) = (paused, 1.0, Instant::now() + SHORTEST_FRAME);
        // The page forgets the old match's problems, so those that remain are sent again.
        if !std::mem::take(&mut self.problems_shown).is_empty() {
            self.send(Update::Problems { problems: Vec::new() });
        }
        self.showing = Some(showing);
    }

    fn reload_files(&mut self) {
        let live = self.showing.as_mut().filter(|showing| showing.length.is_none());
        let Some(showing) = live.filter(|_| Instant::now() >= self.next_files) else { return };
        let changes = self.folder.reload(&mut showing.playing);
        (self.file_problems, self.next_files) = (changes.problems, Instant::now() + FILES_EVERY);
        if let Some(scenery) = changes.reloaded.first().and_then(|_| showing.playing.scenery()) {
            self.send(Update::Scenery { scenery });
        }
        for file in changes.reloaded {
            (self.frame_owed, self.mind_owed) = (true, true);
            self.send(Update::Reloaded { file });
        }
    }

    fn play_due_ticks(&mut self) {
        let (now, running) = (Instant::now(), self.is_running());
        let Some(showing) = self.showing.as_mut().filter(|_| running) else {
            self.next_tick = now;
            return;
        };
        let tick =
            Duration::from_secs_f64(1.0 / (f64::from(showing.playing.info().ticks_per_second) * self.speed));
        if now.saturating_duration_since(self.next_tick) > LONGEST_CATCH_UP {
            self.next_tick = now;
        }
        while self.next_tick <= now {
            self.next_tick += tick;
            self.frame_owed |= showing.step() || showing.has_ended();
        }
        self.mind_owed |= self.frame_owed && (now >= self.next_mind || showing.has_ended());
    }

    /// Frames and minds are sent only when the page has room for them, and are owed until then.
    fn report(&mut self) {
        let of_match = self.showing.iter().flat_map(Showing::problems);
        let problems: Vec<Problem> = self.file_problems.iter().chain(of_match).cloned().collect();
        if problems != self.problems_shown {
            self.problems_shown = problems.clone();
            self.send(Update::Problems { problems });
        }
        let Some(showing) = &self.showing else {
            (self.frame_owed, self.mind_owed) = (false, false);
            return;
        };
        if self.frame_owed {
            self.frame_owed = self.updates.try_send(showing.frame(self.paused, self.speed)).is_err();
        }
        if self.mind_owed {
            self.mind_owed = showing.mind().is_some_and(|mind| self.updates.try_send(mind).is_err());
            self.next_mind = Instant::now() + MIND_EVERY;
        }
    }

    fn send(&self, update: Update) {
        // This fails only when the page has gone, and then the requests end too.
        let _ = self.updates.blocking_send(update);
    }
}
