//! The game's end of a recording.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cunning_attach::IS_SHIPPING;
use cunning_attach::log::{Log, Run, SharedLog};
use cunning_core::{Problem, Severity, Shape};
use cunning_engine::{Output, WordId, encode};
use cunning_expr::Value;

use super::entry::{Entry, StoredFiles, append};
use super::{RecordOptions, TICKS_A_SECOND, layers};
use crate::CompiledBrain;
use crate::studio_link::StudioLink;

/// The log is forgotten in this many parts.
const CHUNKS: usize = 16;
const MOST_FAULT_FILES: usize = 8;

/// Records [`Runner`](crate::Runner)s, and shows them in the studio. A [`Runtime`](crate::Runtime) keeps one for you.
///
/// In each frame call [`frame`](Recorder::frame), make each call on a runner through [`observe`](Recorder::observe),
/// and then [`flush`](Recorder::flush). Threads can share it between frames, each with a [`CallBuffer`] of its own.
pub struct Recorder {
    pub(crate) options: RecordOptions,
    pub(crate) log: SharedLog,
    pub(crate) studio: Option<StudioLink>,
    pub(crate) timeline: Timeline,
    /// The log's, which is read too often to take its lock.
    length: AtomicU64,
    /// The brains whose files are in the last chunk, in order.
    files: Mutex<Vec<CompiledBrain>>,
    /// The size at which that chunk ends.
    chunk_limit: usize,
    runs: u64,
    pub(crate) roll: Arc<Roll>,
    /// Those that have had a file, or are about to.
    pub(super) faults: Mutex<Vec<Problem>>,
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub(super) faults_written: usize,
}

/// The calls that one thread has recorded, until [`Recorder::flush`] takes them.
#[derive(Default)]
pub struct CallBuffer {
    pub(crate) entries: Vec<u8>,
    /// The call that is being made.
    pub(crate) call: Vec<u8>,
    pub(crate) difference: Vec<u8>,
    pub(crate) facts: Vec<(WordId, Value)>,
}

/// What all the tapes of one recorder share.
#[derive(Default)]
pub(crate) struct Roll {
    pub living: AtomicU32,
    pub last_number: AtomicU32,
    /// The size of everyone's last snapshots together.
    pub snapshot_bytes: AtomicU64,
    pub departed: Mutex<Vec<u32>>,
}

/// What a fork goes back to, beside the brains and the world.
#[derive(Clone, Default)]
pub(crate) struct Timeline {
    /// It never goes back, although the game's own may.
    tick: u32,
    game_tick: Option<u32>,
    layers: BTreeMap<Arc<str>, DrawnLayer>,
    last_order: u64,
}

#[derive(Clone)]
struct DrawnLayer {
    order: u64,
    /// In postcard.
    shapes: Arc<[u8]>,
    is_new: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Timeline {
    pub fn tick(&self) -> u32 {
        self.tick
    }
}

impl Recorder {
    /// `None` in a build that was made with `CUNNING_SHIPPING=1`.
    pub fn new(options: RecordOptions) -> Option<Recorder> {
        if IS_SHIPPING {
            return None;
        }
        let (log, studio, timeline, length, files, chunk_limit, runs, roll, faults, faults_written) =
            Default::default();
        let mut recorder = Recorder {
            options,
            log,
            studio,
            timeline,
            length,
            files,
            chunk_limit,
            runs,
            roll,
            faults,
            faults_written,
        };
        recorder.begin_chunk();
        Some(recorder)
    }

    /// The studio's tick at a game time. It has 60 to the second.
    pub fn tick_at(clock: Duration) -> u32 {
        (clock.as_secs_f64() * f64::from(TICKS_A_SECOND)).round() as u32
    }

    /// The recording's tick. It is the game's own until that goes back, as when a save is loaded.
    pub fn tick(&self) -> u32 {
        self.timeline.tick
    }

    /// Begins a frame, and hears what the studio wants.
    pub fn frame(&mut self, game_tick: u32) {
        // A shipping build has no recorder, but the linker cannot always tell, and would keep all that this calls.
        if IS_SHIPPING {
            return;
        }
        self.note_departures();
        let Timeline { tick, game_tick: last, .. } = &mut self.timeline;
        let passed = last.replace(game_tick).map_or(Some(game_tick), |last| game_tick.checked_sub(last));
        *tick = tick.saturating_add(passed.unwrap_or(1));
        self.write(&Entry::Tick(self.tick()));
        if passed.is_none() {
            self.mark("the game goes back to an earlier time");
        }
        self.write_layers(false);
        self.make_room();
        self.hear_studio();
    }

    /// Adds the calls in a buffer to the recording. Do that before another thread calls any of the same brains.
    pub fn flush(&self, buffer: &mut CallBuffer) {
        if !buffer.entries.is_empty() {
            self.append(&buffer.entries);
            buffer.entries.clear();
        }
    }

    /// Marks something that happened on the timeline, such as "the alarm goes off".
    pub fn mark(&self, text: &str) {
        self.write(&Entry::Mark(text));
    }

    /// Has the studio draw these shapes from the next frame on, in place of those of the same layer. Layers are
    /// painted in the order in which they were first drawn.
    pub fn draw(&mut self, layer: &str, shapes: impl IntoIterator<Item = Shape>) {
        let mut shapes = encode(&shapes.into_iter().collect::<Vec<_>>());
        if shapes.len() > layers::MOST_BYTES {
            // It could not be shown, and would push the brains out of the log.
            let text =
                format!("`{layer:.60}` is past the limit of {} MiB for a layer", layers::MOST_BYTES >> 20);
            shapes = encode(&vec![Shape::label([0.0, 0.0], text)]);
        }
        let Timeline { layers, last_order, .. } = &mut self.timeline;
        match layers.get_mut(layer) {
            Some(drawn) if *drawn.shapes == shapes => {}
            Some(drawn) => (drawn.shapes, drawn.is_new) = (shapes.into(), true),
            None => {
                *last_order += 1;
                layers.insert(
                    layer.into(),
                    DrawnLayer { order: *last_order, shapes: shapes.into(), is_new: true },
                );
            }
        }
    }

    /// Forgets the oldest part of the log if it is full.
    pub(crate) fn make_room(&mut self) {
        if self.log.lock().last_chunk_size() >= self.chunk_limit {
            self.begin_chunk();
        }
    }

    /// Goes back to a timeline, in a new log for a fork from `forked_at`. It returns the log that it had.
    pub(crate) fn branch(&mut self, timeline: Timeline, forked_at: u32) -> Log {
        self.runs += 1;
        self.resume(timeline, Log::of(Run { number: self.runs, forked_at: Some(forked_at) }))
    }

    /// Goes on with another log, and returns the one that it had.
    pub(crate) fn resume(&mut self, timeline: Timeline, log: Log) -> Log {
        let left = std::mem::replace(&mut *self.log.lock(), log);
        self.timeline = timeline;
        self.begin_chunk();
        left
    }

    pub(crate) fn note_departures(&self) {
        std::mem::take(&mut *lock(&self.roll.departed))
            .into_iter()
            .for_each(|brain| self.write(&Entry::End(brain)));
    }

    pub(crate) fn write_halt(&self, number: u32) {
        self.write(&Entry::Halt(number));
    }

    #[inline]
    pub(crate) fn length(&self) -> u64 {
        self.length.load(Relaxed)
    }

    #[inline]
    pub(crate) fn wants_every_fact(&self, brain: u32) -> bool {
        self.studio.as_ref().is_some_and(|studio| studio.wants_every_fact(brain))
    }

    /// The number of a brain's files in this chunk. They are written at once, so that they precede every thread's use.
    pub(crate) fn number_of(&self, brain: &CompiledBrain) -> u32 {
        let mut files = lock(&self.files);
        let number = files.iter().position(|known| known == brain).unwrap_or_else(|| {
            let stored = StoredFiles {
                engine: brain.engine().name.to_owned(),
                sources: brain.sources().to_vec(),
                words: brain.words().declared().to_vec(),
                strictness: brain.words().strictness,
            };
            self.write(&Entry::Files(&serde_json::json!(stored).to_string()));
            files.push(brain.clone());
            files.len() - 1
        });
        number as u32
    }

    /// `brain` is the number of its tape, if it has one.
    pub(crate) fn hear_brain(
        &self,
        agent: &str,
        brain: Option<u32>,
        outputs: &[Output],
        buffer: &mut CallBuffer,
    ) {
        for output in outputs {
            let Some(problem) = output.problem() else { continue };
            let is_a_fault = matches!(output, Output::Fault(_));
            if let Some(brain) = brain {
                append(&Entry::Problem(brain, Box::new(problem.clone()), is_a_fault), &mut buffer.entries);
            }
            if let Some(studio) = self.studio.as_ref().filter(|_| problem.severity == Severity::Error) {
                studio.link.report_fault(problem);
            }
            let mut faults = lock(&self.faults);
            if is_a_fault && faults.len() < MOST_FAULT_FILES && !faults.contains(problem) {
                faults.push(problem.clone());
            }
        }
        self.studio.iter().for_each(|studio| studio.test_breakpoints(agent, outputs));
    }

    fn begin_chunk(&mut self) {
        let chunk = self.options.memory / CHUNKS;
        {
            let mut log = self.log.lock();
            log.trim_to(self.options.memory - chunk);
            log.begin_chunk();
        }
        self.write(&Entry::Chunk { game: &self.options.game, tick: self.tick() });
        self.write_layers(true);
        lock(&self.files).clear();
        // What each chunk repeats must not be most of it.
        self.chunk_limit = chunk.max(4 * self.log.lock().last_chunk_size());
    }

    /// The new ones, or else those that are in the log already.
    fn write_layers(&mut self, repeats: bool) {
        let mut due: Vec<_> =
            self.timeline.layers.iter_mut().filter(|layer| layer.1.is_new != repeats).collect();
        due.sort_by_key(|layer| layer.1.order);
        let mut bytes = Vec::new();
        for (name, layer) in due {
            append(&Entry::Layer(name, &layer.shapes), &mut bytes);
            layer.is_new = false;
        }
        // An empty list is one byte.
        self.timeline.layers.retain(|_, layer| layer.is_new || layer.shapes.len() > 1);
        self.append(&bytes);
    }

    fn write(&self, entry: &Entry<'_>) {
        self.append(&encode(entry));
    }

    fn append(&self, bytes: &[u8]) {
        let mut log = self.log.lock();
        log.append(bytes);
        self.length.store(log.end(), Relaxed);
    }
}
