//! A recording as the studio shows it, while it may still be growing.

use std::cell::RefCell;
use std::collections::BTreeMap;

use cunning_core::games::{AgentId, AgentInfo, Incident};
use cunning_core::{Problem, Severity, Ticks};
use cunning_runtime::recording::{Player, Recording, Rerun, Track, TrackId};

use super::{AgentHistory, AgentState, agent_of, track_of};
use crate::{Lanes, Step};

const MOST_HISTORIES: usize = 8;
const MOST_ERRORS: usize = 64;
/// Of one lane's ticks, between looks at the clock.
const BATCH: usize = 200;

#[derive(Default)]
pub struct Playback {
    pub recording: Recording,
    pub lanes: Lanes,
    /// Those that draw the lanes, each where it has got to; `None` if it cannot be played.
    painters: BTreeMap<TrackId, Option<Player>>,
    marks_taken: usize,
    /// The first time that each error was met in each version of a brain's files.
    errors: Vec<(u32, TrackId, Problem)>,
    /// The last one asked about comes first.
    histories: RefCell<Vec<(AgentId, AgentHistory)>>,
}

impl Playback {
    pub fn new(recording: Recording) -> Playback {
        let mut playback = Playback { recording, ..Playback::default() };
        playback.take_marks();
        playback
    }

    /// Takes the next entries of the log.
    pub fn add(&mut self, entries: &[u8]) -> Result<(), Problem> {
        self.recording.add(entries).map(|()| self.take_marks())
    }

    pub fn forget_before(&mut self, tick: Ticks) {
        self.recording.forget_before(tick.0);
        self.lanes.forget_before(tick);
        self.marks_taken = self.recording.marks.len();
    }

    /// Looks at an agent after the calls of a tick. `None` if it is not in the game then.
    pub fn with_agent<T>(
        &self,
        agent: AgentId,
        tick: Ticks,
        look: impl FnOnce(&AgentState) -> T,
    ) -> Option<Result<T, Problem>> {
        let track = track_of(&self.recording, agent).filter(|track| track.is_alive_at(tick.0))?;
        let mut histories = self.histories.borrow_mut();
        let own = histories
            .extract_if(.., |history| history.0 == agent)
            .next()
            .unwrap_or((agent, Default::default()));
        histories.truncate(MOST_HISTORIES - 1);
        Some(histories.insert_mut(0, own).1.at(&self.recording, track, tick).map(look))
    }

    /// Those whose names contain a text, in lower case.
    pub fn agents<'a>(&'a self, sought: &'a str) -> impl Iterator<Item = &'a Track> {
        self.recording
            .tracks()
            .filter(move |track| sought.is_empty() || track.label.to_lowercase().contains(sought))
    }

    /// The errors that brains had met by a tick, in the files that they still ran then.
    pub fn errors_at(&self, tick: Ticks) -> impl Iterator<Item = (Ticks, AgentId, &Problem)> {
        let errors =
            self.errors.iter().filter(move |error| error.0 <= tick.0 && self.has_the_files(error, tick.0));
        errors.map(|(tick, track, problem)| (Ticks(*tick), AgentId(track.0), problem))
    }

    /// Draws these agents' lanes further, in this order, for as long as there is time. Other lanes go.
    /// It says whether it drew anything.
    pub fn draw_lanes(&mut self, agents: &[AgentId], has_time: impl Fn() -> bool) -> bool {
        let Playback { recording, lanes, painters, .. } = self;
        let others = painters.extract_if(.., |id, _| !agents.contains(&AgentId(id.0)));
        let mut has_drawn = others.map(|(id, _)| lanes.remove(AgentId(id.0))).count() > 0;
        for track in agents.iter().filter_map(|&agent| track_of(recording, agent)) {
            let start = || Player::near(recording, track, recording.first()).ok();
            let painter = painters.entry(track.id).or_insert_with(start);
            if painter.as_ref().is_some_and(|player| player.is_lost(recording)) {
                *painter = start();
            }
            let mut count = 0;
            while let Some(player) = painter
                && let Some(tick) = player.next_tick(recording)
            {
                if count % BATCH == 0 && !has_time() {
                    return true;
                }
                (has_drawn, count) = (true, count + 1);
                let painted = paint(lanes, recording, (track, player), tick);
                painter.take_if(|_| painted.is_err());
            }
        }
        has_drawn
    }

    fn has_the_files(&self, (then, track, _): &(u32, TrackId, Problem), tick: u32) -> bool {
        let sources = |tick: u32| Some(&self.recording.track(*track)?.files_at(tick)?.sources);
        sources(*then).is_none_or(|then| Some(then) == sources(tick))
    }

    fn take_marks(&mut self) {
        for index in std::mem::replace(&mut self.marks_taken, self.recording.marks.len())..self.marks_taken {
            let mark = &self.recording.marks[index];
            let mut incident = Incident { agent: None, text: mark.text.clone() };
            if let Some((track, problem, stops)) = &mark.problem {
                let name = self.recording.track(*track).map_or("", |track| &track.label);
                let text = format!("{name}{}: {}", if *stops { " is stopped" } else { "" }, mark.text);
                incident = Incident { agent: Some(AgentId(track.0)), text };
                let is_it =
                    |error: &(_, _, Problem)| error.2 == **problem && self.has_the_files(error, mark.tick);
                if problem.severity == Severity::Error && !self.errors.iter().any(is_it) {
                    self.errors.drain(..(self.errors.len() + 1).saturating_sub(MOST_ERRORS));
                    self.errors.push((mark.tick, *track, Problem::clone(problem)));
                }
            }
            self.lanes.mark(Ticks(mark.tick), incident);
        }
    }
}

fn paint(
    lanes: &mut Lanes,
    recording: &Recording,
    (track, player): (&Track, &mut Player),
    tick: u32,
) -> Result<(), Problem> {
    let (agent @ AgentInfo { id, .. }, before) = (agent_of(track), player.runner().doing());
    let mut step = Step { tick: Ticks(tick), agents: vec![agent], ..Step::default() };
    while let Some(Rerun { outputs, .. }) = player.next(recording, tick, true)? {
        super::note(&mut step, track, outputs);
    }
    let doing = player.runner().fault().map(|_| "stopped".to_owned()).or_else(|| player.runner().doing());
    lanes.record(&step, |_| doing.clone());
    // What it is doing also changes with no decision, as when a plan ends.
    if doing != before {
        lanes.relabel(id, step.tick, doing.as_deref().unwrap_or("idle"));
    }
    Ok(())
}
