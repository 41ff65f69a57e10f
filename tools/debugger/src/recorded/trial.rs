//! Tries edited files on the recorded past, to find where each brain would first do otherwise.

use std::sync::Arc;

use cunning_core::games::{AgentId, Explanation};
use cunning_core::{Problem, Problems, ReadingKind, Source, Ticks};
use cunning_runtime::recording::{
    BrainFiles, Difference, Played, Player, Recording, Rerun, Track, replay, take_up,
};
use cunning_runtime::{CompiledBrain, Output, Runner};
use serde::Serialize;
use ts_rs::TS;

use crate::Step;
use crate::fork::{choices, first_difference};

const MOST_LISTED: usize = 100;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "debugger.ts")]
pub struct Trial {
    pub from: Ticks,
    pub to: Ticks,
    pub edited: Vec<String>,
    /// How many brains run those files, and how many of them would differ or cannot be told.
    pub tried: u32,
    pub differing: u32,
    pub unknown: u32,
    /// The selected agent's, if it runs one of those files.
    pub own: Option<Finding>,
    /// The earliest of all who would differ or cannot be told.
    pub findings: Vec<Finding>,
    /// The first tick in which anyone would differ. The recorded world does not apply after it.
    pub parts_at: Option<Ticks>,
    pub is_done: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Finding {
    pub agent: AgentId,
    pub name: String,
    pub tick: Ticks,
    pub change: Change,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(export_to = "debugger.ts")]
pub enum Change {
    /// `None` if it chose nothing.
    Decision {
        was: Option<Arc<Explanation>>,
        now: Option<Arc<Explanation>>,
    },
    /// It would choose as before, but do or say something else.
    Action {
        was: Option<String>,
        now: Option<String>,
    },
    /// It would ask something that was not recorded.
    Unknown {
        asked: String,
        is_a_fact: bool,
    },
    Fault {
        problem: Problem,
    },
    /// Up to this tick, which is its last or that of its next reload.
    Nothing {
        is_cut_short: bool,
    },
}

impl Trial {
    /// `edits` take the place of the files of their names, from just before the calls of `from`. `goes_on` is shown
    /// what has been found after each brain.
    pub fn run(
        recording: &Recording,
        (from, selected): (Ticks, Option<AgentId>),
        edits: &[Source],
        mut goes_on: impl FnMut(&Trial) -> bool,
    ) -> Result<Trial, Problems> {
        let (to, edited) =
            (Ticks(recording.end()), edits.iter().map(|edit| edit.name().to_owned()).collect());
        let (tried, differing, unknown, own, findings, parts_at, is_done) = Default::default();
        let mut trial =
            Trial { from, to, edited, tried, differing, unknown, own, findings, parts_at, is_done };
        let mut tracks: Vec<_> =
            recording.tracks().filter(|it| it.end().is_none_or(|end| end >= from.0)).collect();
        tracks.sort_by_key(|track| Some(AgentId(track.id.0)) != selected);
        let mut versions: Vec<(&Arc<BrainFiles>, Option<CompiledBrain>)> = Vec::new();
        for track in tracks {
            let start = from.0.max(track.first());
            let Some(files) = track.files_at(start) else { continue };
            let brain = match versions.iter().find(|version| Arc::ptr_eq(version.0, files)) {
                Some(version) => &version.1,
                None => &versions.push_mut((files, edit(files, edits)?)).1,
            };
            let Some(brain) = brain else { continue };
            let (tick, change) = try_on(recording, track, start, brain)?;
            trial.add(
                Finding { agent: AgentId(track.id.0), name: track.label.to_string(), tick, change },
                selected,
            );
            if !goes_on(&trial) {
                break;
            }
        }
        Ok(Trial { is_done: true, ..trial })
    }

    fn add(&mut self, finding: Finding, selected: Option<AgentId>) {
        self.tried += 1;
        if Some(finding.agent) == selected {
            self.own = Some(finding.clone());
        }
        match finding.change {
            Change::Nothing { .. } => return,
            Change::Unknown { .. } => self.unknown += 1,
            _ => {
                self.differing += 1;
                self.parts_at = Some(self.parts_at.map_or(finding.tick, |tick| tick.min(finding.tick)));
            }
        }
        self.findings.insert(self.findings.partition_point(|other| other.tick <= finding.tick), finding);
        self.findings.truncate(MOST_LISTED);
    }
}

/// `None` if the edits change none of its files.
fn edit(files: &BrainFiles, edits: &[Source]) -> Result<Option<CompiledBrain>, Problems> {
    let edited = |name: &str| edits.iter().find(|edit| edit.name() == name).cloned();
    let is_changed = files.sources.iter().any(|old| edited(old.name()).is_some_and(|new| new != *old));
    is_changed.then(|| files.compiled()?.with_edits(edited)).transpose()
}

fn try_on(
    recording: &Recording,
    track: &Track,
    from: u32,
    brain: &CompiledBrain,
) -> Result<(Ticks, Change), Problem> {
    let mut player = Player::before(recording, track, from)?;
    let (mut runner, breaks, mut reached) = (player.runner().clone(), player.breaks(), None);
    while let Some(Rerun { call, outputs }) = player.next(recording, u32::MAX, true)? {
        let tick = Ticks(call.tick);
        if player.breaks() != breaks {
            return Ok((tick, Change::Nothing { is_cut_short: true }));
        }
        if reached.replace(tick).is_none() {
            let reloaded = take_up(&mut runner, brain, &call, recording);
            if let Some(change) = fault_in(&reloaded.outputs).or(reloaded.difference.map(Change::from)) {
                return Ok((tick, change));
            }
        }
        // Explaining asks more than deciding does, so only a brain that is quiet shows what an edit needs to know.
        let explained = replay(&mut Runner::clone(&runner), &call, recording, true).outputs;
        let quiet = replay(&mut runner, &call, recording, false);
        let [was, now] = [outputs, explained].map(|outputs| {
            let mut step = Step { tick, ..Step::default() };
            super::note(&mut step, track, outputs);
            step
        });
        if let Some(change) = compare((&was, &now), AgentId(track.id.0), quiet) {
            return Ok((tick, change));
        }
    }
    Ok((reached.unwrap_or(Ticks(from)), Change::Nothing { is_cut_short: false }))
}

fn compare((was, now): (&Step, &Step), agent: AgentId, quiet: Played) -> Option<Change> {
    let Played { outputs, difference, unknown } = quiet;
    let is_sound = |decision: &Arc<Explanation>| {
        let mut readings = decision.options.iter().flat_map(|option| &option.readings);
        !readings.any(|it| it.kind == ReadingKind::Unrecorded && unknown.contains(&it.name))
    };
    // What follows from another choice may well be unknown. It is the choice that must not rest on a guess.
    let parting = first_difference(&choices(was, agent), &choices(now, agent)).filter(|(_, chosen)| {
        let at = now
            .explanations
            .iter()
            .position(|it| chosen.as_ref().is_some_and(|chosen| Arc::ptr_eq(it, chosen)));
        at.map_or(unknown.is_empty(), |at| now.explanations[..=at].iter().all(is_sound))
    });
    let fault = fault_in(&outputs).filter(|_| difference.is_some() && unknown.is_empty());
    fault.or(parting.map(|(was, now)| Change::Decision { was, now })).or(difference.map(Change::from))
}

fn fault_in(outputs: &[Output]) -> Option<Change> {
    outputs.iter().find_map(|it| {
        if let Output::Fault(it) = it { Some(Change::Fault { problem: it.clone() }) } else { None }
    })
}

impl From<Difference> for Change {
    fn from(difference: Difference) -> Change {
        match difference {
            Difference::Unknown { asked, is_a_fact } => Change::Unknown { asked, is_a_fact },
            Difference::Deed { was, now } => Change::Action { was, now },
        }
    }
}
