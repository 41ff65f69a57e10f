//! A log, sorted into a track for each brain.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use cunning_core::{BrainKind, Cancellation, Problem};
use cunning_expr::{Handle, Value};

use super::entry::{Entry, Snapshot, damaged};
use super::track::Segment;
use super::{BrainFiles, Layers, Track, TrackId};

/// Each takes many times its size in the log. A full log of a real game has a tenth as many.
const MOST_RECORDS: usize = 3_000_000;

/// A brain's agent, its file and its rank.
type BrainKey = (Arc<str>, Arc<str>, u8);

/// A copy shares the calls, so it is quick to make one for another thread.
#[derive(Clone, Default)]
pub struct Recording {
    pub game: String,
    pub marks: Vec<Mark>,
    pub layers: Layers,
    /// The number of the halt that the game last waited at.
    pub halt: Option<u32>,
    /// Once it is cancelled, every [`Player`](super::Player) of this recording and of its copies fails.
    pub cancellation: Cancellation,
    first: Option<u32>,
    end: u32,
    tracks: BTreeMap<TrackId, Track>,
    /// Each brain's id and label.
    known: BTreeMap<BrainKey, (TrackId, Arc<str>)>,
    labels: HashSet<Arc<str>>,
    last_id: u32,
    /// By the recorder's numbers, the brains that are not gone.
    living: HashMap<u32, TrackId>,
    /// The recorder's numbers of the brains whose last snapshots have been forgotten, until their next.
    awaited: HashSet<u32>,
    /// By their numbers in this chunk.
    files: Vec<Arc<BrainFiles>>,
    all_files: Vec<Arc<BrainFiles>>,
    /// Each lasts until the next.
    names: BTreeMap<Handle, Vec<(u32, Arc<str>)>>,
    /// When each of those was last given.
    named_at: BTreeMap<Handle, u32>,
    records: usize,
}

/// Something that the game marked, or that a brain complained of.
#[derive(Clone, Debug)]
pub struct Mark {
    pub tick: u32,
    pub text: String,
    /// With the brain's track, and whether that was stopped.
    pub problem: Option<(TrackId, Box<Problem>, bool)>,
}

impl Recording {
    /// An empty one for another run of the same game, in which the same agents have the same ids.
    pub fn sequel(&self) -> Recording {
        let (known, labels) = (self.known.clone(), self.labels.clone());
        Recording { game: self.game.clone(), known, labels, last_id: self.last_id, ..Recording::default() }
    }

    /// Its past, for a fork whose log begins with these entries to go on from.
    pub fn past_of(&self, entries: &[u8]) -> Recording {
        let mut past = self.sequel();
        if let Ok((Entry::Chunk { tick, .. }, _)) = postcard::take_from_bytes(entries)
            && (self.first()..=self.end).contains(&tick)
        {
            past.tracks = self.tracks().filter_map(|track| Some((track.id, track.until(tick)?))).collect();
            past.marks = self.marks.iter().take_while(|mark| mark.tick <= tick).cloned().collect();
            (past.names, past.named_at) = (self.names.clone(), self.named_at.clone());
            past.names.retain(|_, names| {
                names.retain(|name| name.0 <= tick);
                !names.is_empty()
            });
            (past.first, past.end, past.layers) = (self.first, tick, self.layers.until(tick));
        }
        past
    }

    /// Takes the next whole entries of its log.
    pub fn add(&mut self, mut entries: &[u8]) -> Result<(), Problem> {
        while !entries.is_empty() {
            let entry;
            (entry, entries) = postcard::take_from_bytes(entries).map_err(|_| damaged())?;
            self.take(entry).ok_or_else(damaged)?;
            if self.records > MOST_RECORDS {
                let message =
                    format!("the recording has over {MOST_RECORDS} snapshots, marks, names and layers");
                return Err(Problem::new(message));
            }
        }
        Ok(())
    }

    /// The first tick from which every brain can be played.
    pub fn first(&self) -> u32 {
        self.first.unwrap_or_default()
    }

    pub fn end(&self) -> u32 {
        self.end
    }

    /// In the order in which they came.
    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.tracks.values()
    }

    pub fn track(&self, id: TrackId) -> Option<&Track> {
        self.tracks.get(&id)
    }

    /// The recorder's number for a brain that is not gone.
    pub fn number_of(&self, id: TrackId) -> Option<u32> {
        self.track(id).filter(|track| track.end().is_none()).map(|track| track.number)
    }

    /// The files of each brain as they were at a tick or, for one that comes later, as they first are.
    pub fn files_at(&self, tick: u32) -> Vec<&Arc<BrainFiles>> {
        let mut found = BTreeMap::new();
        for is_alive in [true, false] {
            for track in self.tracks().filter(|track| track.is_alive_at(tick) == is_alive) {
                let files = track.files_at(tick.max(track.first()));
                files.into_iter().for_each(|files| _ = found.entry(files.name()).or_insert(files));
            }
        }
        found.into_values().collect()
    }

    /// The words of each brain, as for a manifest.
    pub fn kinds(&self) -> Vec<BrainKind> {
        let mut kinds: Vec<BrainKind> = Vec::new();
        for files in self.files_at(self.end) {
            let names: Vec<&str> = files.sources.iter().map(|source| source.name()).collect();
            let kind = files.words.kind(files.name(), &names);
            match kinds.iter_mut().find(|known| (known.closed, &known.words) == (kind.closed, &kind.words)) {
                Some(known) => known.files.extend(kind.files),
                None => kinds.push(kind),
            }
        }
        kinds
    }

    /// What a handle was called at a tick, or else its number.
    pub fn name(&self, handle: Handle, tick: u32) -> String {
        let named =
            self.names.get(&handle).map(|all| &all[all.partition_point(|it| it.0 <= tick).saturating_sub(1)]);
        named.map_or_else(|| Value::from(handle).to_string(), |named| named.1.to_string())
    }

    pub fn forget_before(&mut self, tick: u32) {
        self.first = Some(self.first().max(tick));
        self.tracks.retain(|_, track| track.forget_before(tick));
        self.known.retain(|_, known| self.tracks.contains_key(&known.0));
        self.labels = self.known.values().map(|known| known.1.clone()).collect();
        self.marks.retain(|mark| mark.tick >= tick);
        self.layers.forget_before(tick);
        self.named_at.retain(|_, last| *last >= tick);
        self.names.retain(|handle, names| {
            names.drain(..names.partition_point(|it| it.0 <= tick).saturating_sub(1));
            self.named_at.contains_key(handle)
        });
        self.all_files.retain(|files| Arc::strong_count(files) > 1);
        self.records = 0;
    }

    /// `None` if it cannot follow those before it.
    fn take(&mut self, entry: Entry<'_>) -> Option<()> {
        let tick = self.end;
        self.records += usize::from(!matches!(
            entry,
            Entry::Tick(_) | Entry::Call(..) | Entry::Position(..) | Entry::Senses(..)
        ));
        match entry {
            Entry::Chunk { tick: next, .. } | Entry::Tick(next) if next < tick => return None,
            Entry::Chunk { game, tick } => {
                (self.game, self.end, self.files) = (game.to_owned(), tick, Vec::new());
                self.first.get_or_insert(tick);
            }
            Entry::Tick(next) => {
                self.end = next;
                // Nothing can be shown of the time before the first brain.
                self.first = self.first.filter(|_| !self.tracks.is_empty()).or(Some(next));
            }
            Entry::Files(json) => {
                let known = self.all_files.iter().rev().take(256).find(|known| known.json == json).cloned();
                let files = known
                    .or_else(|| Some(self.all_files.push_mut(Arc::new(BrainFiles::read(json)?)).clone()));
                self.files.push(files?);
            }
            Entry::Snapshot(snapshot) => self.begin_segment(snapshot)?,
            Entry::Call(brain, call) => match self.open_segment(brain) {
                Some(segment) => segment.add_call(tick, call),
                None => self.records += usize::from(self.awaited.insert(brain)),
            },
            Entry::Position(brain, at) => {
                self.open_segment(brain).into_iter().for_each(|it| it.positions.push((tick, at)))
            }
            Entry::Senses(brain, bytes) => {
                self.open_segment(brain).into_iter().for_each(|it| it.add_senses(tick, bytes))
            }
            Entry::End(brain) => {
                self.open_segment(brain).into_iter().for_each(|segment| segment.end = Some(tick));
                self.living.remove(&brain);
                self.awaited.remove(&brain);
            }
            Entry::Name(handle, name) => self.name_from_now(handle, name),
            Entry::Mark(text) => self.marks.push(Mark { tick, text: text.to_owned(), problem: None }),
            Entry::Problem(brain, problem, stops) => {
                let (text, track) = (problem.message.clone(), self.living.get(&brain));
                self.marks.extend(track.map(|&track| Mark {
                    tick,
                    text,
                    problem: Some((track, problem, stops)),
                }));
            }
            Entry::Layer(name, shapes) => self.layers.add(tick, name, shapes),
            Entry::Halt(number) => self.halt = Some(number),
        }
        Some(())
    }

    fn open_segment(&mut self, brain: u32) -> Option<&mut Segment> {
        self.tracks.get_mut(self.living.get(&brain)?)?.open_segment()
    }

    fn begin_segment(&mut self, snapshot: Snapshot<'_>) -> Option<()> {
        let Snapshot { brain, agent, handle, rank, files, is_a_break, saved } = snapshot;
        let (files, tick) = (self.files.get(files as usize)?.clone(), self.end);
        let id = match self.living.get(&brain) {
            Some(&id) => id,
            None => self.admit(brain, agent, files.name(), rank),
        };
        if self.awaited.remove(&brain) {
            self.first = Some(tick);
        }
        // The host's own name for the handle, if it has one, follows this.
        if is_a_break || !self.names.contains_key(&handle) {
            self.name_from_now(handle, agent);
        }
        self.named_at.insert(handle, tick);
        let (track, saved, (calls, positions)) =
            (self.tracks.get_mut(&id)?, saved.to_vec(), Default::default());
        if let Some(last) = track.open_segment() {
            last.calls.shrink_to_fit();
        }
        let is_a_break = is_a_break || track.end().is_some();
        track.segments.push_back(Arc::new(Segment {
            tick,
            end: None,
            handle,
            files,
            is_a_break,
            saved,
            calls,
            positions,
            senses: Vec::new(),
        }));
        Some(())
    }

    /// A brain takes over the track of an earlier one of its agent and its file, as when a save is loaded.
    fn admit(&mut self, brain: u32, agent: &str, file: &str, rank: u8) -> TrackId {
        let agent: Arc<str> = agent.into();
        let (id, label) = self.known.entry((agent.clone(), file.into(), rank)).or_insert_with(|| {
            let is_first = rank == 0 && !self.labels.contains(&agent);
            let short = format!("{agent}/{}", file.rsplit('/').next().unwrap_or(file));
            let label = match (is_first, self.labels.contains(&*short)) {
                (true, _) => agent.clone(),
                (_, false) => short.into(),
                _ => format!("{agent}/{file}").into(),
            };
            self.labels.insert(label.clone());
            self.last_id += 1;
            (TrackId(self.last_id), label)
        });
        let (id, label) = (*id, label.clone());
        let track = self.tracks.entry(id).or_insert_with(|| Track {
            id,
            label,
            agent,
            segments: [].into(),
            forgotten: 0,
            number: brain,
        });
        self.living.remove(&std::mem::replace(&mut track.number, brain));
        self.living.insert(brain, id);
        id
    }

    fn name_from_now(&mut self, handle: Handle, name: &str) {
        let names = self.names.entry(handle).or_default();
        if names.last().is_none_or(|last| *last.1 != *name) {
            names.push((self.end, name.into()));
        }
        self.named_at.insert(handle, self.end);
    }
}
