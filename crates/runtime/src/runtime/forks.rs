//! Takes a whole game back to an earlier tick for the studio, and then returns it to where it was.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::mem::{replace, take};
use std::time::Duration;

use cunning_attach::log::Log;
use cunning_core::Source;
use cunning_engine::Directory;
use cunning_expr::Handle;

use super::agent::Character;
use super::{Loaded, Runtime};
use crate::recording::{TICKS_A_SECOND, Timeline};
use crate::studio_link::ForkOrder;

const SAVE_EVERY: u32 = TICKS_A_SECOND / 2;
/// Past this many they are thinned, the older the more.
const MOST_SAVES: usize = 64;

type SavedWorld = Box<dyn Any + Send + Sync>;
type Save<W> = Box<dyn Fn(&W) -> SavedWorld + Send + Sync>;
type Load<W> = Box<dyn Fn(&mut W, &SavedWorld) + Send + Sync>;

pub(super) struct Saves<W> {
    save: Save<W>,
    load: Load<W>,
    /// Oldest first.
    past: Vec<(SavedWorld, State)>,
    fork: Option<Fork>,
}

struct Fork {
    present: (SavedWorld, State),
    log: Log,
    /// It plays as before up to this tick, and then takes up the edits.
    from: u32,
    edits: Vec<Source>,
}

/// All of a runtime that changes as its game is played.
#[derive(Clone)]
struct State {
    brains: BTreeMap<String, Loaded>,
    characters: Vec<Option<Character>>,
    places: HashMap<Handle, usize>,
    directory: Directory,
    clock: Duration,
    tick: u32,
    timeline: Timeline,
}

impl<W> Saves<W> {
    pub fn edits_due(&mut self, tick: u32) -> Vec<Source> {
        self.fork
            .as_mut()
            .filter(|fork| tick >= fork.from)
            .map(|fork| take(&mut fork.edits))
            .unwrap_or_default()
    }
}

impl<W: 'static> Runtime<W> {
    /// Lets the studio fork the game: go back to an earlier tick, play on from there with edited brains, and then return.
    /// The world is saved twice a second, and at most 64 saves are kept. The brains are saved with it.
    ///
    /// Both functions are called from [`is_paused`](Runtime::is_paused), so the game must call that too.
    pub fn offer_saves<S: Any + Send + Sync>(
        &mut self,
        save: impl Fn(&W) -> S + Send + Sync + 'static,
        load: impl Fn(&mut W, &S) + Send + Sync + 'static,
    ) {
        self.saves = Some(Saves {
            save: Box::new(move |world| Box::new(save(world))),
            load: Box::new(move |world, saved| {
                saved.downcast_ref().into_iter().for_each(|it| load(world, it))
            }),
            past: Vec::new(),
            fork: None,
        });
    }

    pub(super) fn save_if_due(&mut self, world: &W) {
        let (Some(saves), Some(recorder)) = (&mut self.saves, &mut self.recorder) else { return };
        let tick = recorder.tick();
        let is_due =
            saves.past.last().is_none_or(|last| tick.saturating_sub(last.1.timeline.tick()) >= SAVE_EVERY);
        if !is_due || saves.fork.is_some() || recorder.port().is_none() {
            return;
        }
        let state = State {
            brains: self.brains.clone(),
            characters: self.characters.clone(),
            places: self.places.clone(),
            directory: self.directory.clone(),
            clock: self.clock,
            tick: self.tick,
            timeline: recorder.timeline.clone(),
        };
        let Saves { save, past, .. } = saves;
        past.push((save(world), state));
        if past.len() == 1 {
            recorder.link().into_iter().for_each(|link| link.change(|game| game.forks_from = Some(tick)));
        } else if past.len() > MOST_SAVES {
            let at = |index: usize| past[index].1.timeline.tick();
            let gap_for_age =
                |&index: &usize| f64::from(at(index + 1) - at(index - 1)) / f64::from(tick - at(index));
            let least_missed = (1..MOST_SAVES).min_by(|a, b| gap_for_age(a).total_cmp(&gap_for_age(b)));
            least_missed.map(|index| past.remove(index));
        }
    }

    pub(super) fn obey_fork_order(&mut self, world: &mut W) {
        let Some(order) = self.recorder_mut().and_then(|recorder| recorder.take_fork_order()) else { return };
        let Some(mut saves) = self.saves.take() else { return };
        match order {
            ForkOrder::Begin(from, edits) => self.fork(&mut saves, from, edits, world),
            ForkOrder::Leave => {
                if let Some(Fork { present: (saved, state), log, .. }) = saves.fork.take() {
                    (saves.load)(world, &saved);
                    let timeline = state.timeline.clone();
                    self.exchange(state);
                    self.recorder_mut().map(|recorder| recorder.resume(timeline, log));
                }
            }
        }
        self.saves = Some(saves);
    }

    fn fork(&mut self, saves: &mut Saves<W>, from: u32, mut edits: Vec<Source>, world: &mut W) {
        let index = saves.past.partition_point(|save| save.1.timeline.tick() < from).saturating_sub(1);
        let Some((saved, state)) = saves.past.get(index) else { return };
        let (left_world, left) =
            (saves.fork.is_none().then(|| (saves.save)(world)), self.exchange(state.clone()));
        (saves.load)(world, saved);
        let Some(log) = self.recorder_mut().map(|recorder| recorder.branch(state.timeline.clone(), from))
        else {
            return;
        };
        edits.retain(|edit| !self.brains.values().any(|loaded| loaded.brain.sources().contains(edit)));
        saves.fork = match saves.fork.take() {
            Some(earlier) => Some(Fork { from, edits, ..earlier }),
            None => left_world.map(|saved| Fork { present: (saved, left), log, from, edits }),
        };
    }

    /// It returns the state that it had. The recorder's timeline is left to the caller.
    fn exchange(&mut self, state: State) -> State {
        self.flush_recording();
        let left = State {
            brains: replace(&mut self.brains, state.brains),
            characters: replace(&mut self.characters, state.characters),
            places: replace(&mut self.places, state.places),
            directory: replace(&mut self.directory, state.directory),
            clock: replace(&mut self.clock, state.clock),
            tick: replace(&mut self.tick, state.tick),
            timeline: self.recorder().map(|recorder| recorder.timeline.clone()).unwrap_or_default(),
        };
        if let Some(recorder) = &mut self.recorder {
            self.brains.values().for_each(|loaded| recorder.offer(&loaded.brain));
        }
        left
    }
}
