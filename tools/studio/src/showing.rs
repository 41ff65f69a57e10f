//! A match as the studio shows it: with its agents' recent decisions and, for a replay, a way back.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use cunning_core::games::{
    AgentId, Entry, Explanation, Keeping, Match, PERSON, Progress, Replay, Seat, Watch,
};
use cunning_core::{Problem, Problems, Ticks};

use crate::messages::Update;

const KEPT_DECISIONS: usize = 12;
/// A replay keeps a copy of itself this often. A seek also explains this much of the lead-up.
const BOOKMARK_EVERY: Ticks = Ticks(600);

pub struct Showing {
    pub playing: Match,
    /// Set for a replay.
    pub length: Option<Ticks>,
    pub selected: Option<AgentId>,
    /// The files of a live match's learners.
    pub keeping: Option<Keeping>,
    /// Why they are no longer written.
    forgetful: Option<Problem>,
    /// By agent name.
    decisions: BTreeMap<String, Recent>,
    bookmarks: Vec<Match>,
    /// Why a replay is shown without its minds.
    mindless: Option<Problem>,
    /// Why a replay cannot go on from here.
    broken: Option<Problems>,
}

#[derive(Default)]
struct Recent {
    chosen: VecDeque<Explanation>,
    latest: Option<Explanation>,
}

impl Showing {
    pub fn live(playing: Match) -> Showing {
        let (decisions, bookmarks) = Default::default();
        Showing {
            playing,
            length: None,
            selected: None,
            keeping: None,
            forgetful: None,
            decisions,
            bookmarks,
            mindless: None,
            broken: None,
        }
    }

    pub fn replay(game: Entry, replay: Arc<Replay>) -> Result<Showing, Problems> {
        let length = Some(replay.ticks());
        let (playing, mindless) = match game.re_run(replay.clone()) {
            Ok(playing) => (playing, None),
            Err(_) => {
                let message = "this replay's brains no longer load, so it is shown without their minds";
                (game.play_back(replay)?, Some(Problem::new(message).into_warning()))
            }
        };
        Ok(Showing { length, mindless, bookmarks: vec![playing.clone()], ..Showing::live(playing) })
    }

    /// The seat that the page plays.
    pub fn person(&self) -> Option<Seat> {
        self.playing
            .setup()
            .seats
            .iter()
            .position(|seat| seat == PERSON)
            .filter(|_| self.length.is_none())
            .map(Seat)
    }

    pub fn has_ended(&self) -> bool {
        self.playing.is_over() || self.broken.is_some()
    }

    /// Plays a tick. While any agent is selected all are explained, so that another can be picked
    /// during a pause and already has a past.
    pub fn step(&mut self) -> bool {
        self.step_watching(self.selected.is_some())
    }

    fn step_watching(&mut self, explain: bool) -> bool {
        if self.has_ended() {
            return false;
        }
        self.playing.watch(if explain { Watch::Everyone } else { Watch::Nobody });
        match self.playing.step() {
            Ok(Progress::Played) => {}
            Ok(_) => return false,
            Err(problems) => {
                self.broken = Some(problems);
                return false;
            }
        }
        if let Some(Err(problem)) = self.keeping.as_mut().map(|keeping| keeping.follow(&self.playing)) {
            self.forgetful = Some(problem.into_warning());
        }
        if explain {
            self.keep_decisions();
        } else {
            self.decisions.clear();
        }
        if self.bookmarks.last().is_some_and(|last| self.playing.tick() == last.tick() + BOOKMARK_EVERY) {
            self.bookmarks.push(self.playing.clone());
        }
        true
    }

    fn keep_decisions(&mut self) {
        for explanation in self.playing.take_explanations() {
            let recent = self.decisions.entry(explanation.agent.clone()).or_default();
            if explanation.chose {
                recent.chosen.truncate(KEPT_DECISIONS - 1);
                recent.chosen.push_front(explanation.clone());
            }
            recent.latest = Some(explanation);
        }
        let agents = self.playing.agents();
        self.decisions.retain(|name, _| agents.iter().any(|agent| agent.name == *name));
    }

    pub fn seek(&mut self, tick: Ticks) -> Result<(), Problem> {
        let tick = tick.min(self.length.ok_or_else(|| Problem::new("only a replay can be wound to a tick"))?);
        let lead_up = tick - BOOKMARK_EVERY;
        if let Some(bookmark) = self.bookmarks.iter().rfind(|bookmark| bookmark.tick() <= lead_up) {
            (self.playing, self.broken) = (bookmark.clone(), None);
        }
        self.decisions.clear();
        while self.playing.tick() < tick && self.step_watching(self.playing.tick() >= lead_up) {}
        Ok(())
    }

    pub fn started(&self) -> Update {
        let setup = self.playing.setup();
        Update::Started {
            game: self.playing.info().name,
            seed: setup.seed.0.to_string(),
            seats: setup.seats.clone(),
            person: self.person(),
            length: self.length,
        }
    }

    pub fn frame(&self, paused: bool, speed: f64) -> Update {
        Update::Frame {
            tick: self.playing.tick(),
            scene: self.playing.scene(self.person()),
            agents: self.playing.agents(),
            paused,
            speed,
            outcome: self.has_ended().then(|| self.playing.outcome()),
        }
    }

    pub fn mind(&self) -> Option<Update> {
        let agent = self.selected?;
        let name = self.playing.agents().into_iter().find(|known| known.id == agent).map(|known| known.name);
        let recent = name.and_then(|name| self.decisions.get(&name));
        Some(Update::Mind {
            agent,
            mind: self.playing.mind(agent),
            history: recent.map(|recent| recent.chosen.iter().cloned().collect()).unwrap_or_default(),
            latest: recent.and_then(|recent| recent.latest.clone()),
        })
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let faults = self.playing.faults().iter().map(|fault| &fault.problem);
        let broken = self.broken.iter().flat_map(|problems| &problems.0);
        broken.chain(faults).chain(self.playing.divergence()).chain(&self.mindless).chain(&self.forgetful)
    }
}
