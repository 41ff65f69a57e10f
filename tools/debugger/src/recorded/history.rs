//! One recorded brain at any tick: its state, its decisions so far, and what it had read.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_core::games::{AgentId, Mind};
use cunning_core::{Problem, Reading, ReadingKind, Role, Ticks};
use cunning_runtime::recording::{Answer, Call, Player, Recording, Rerun, TICKS_A_SECOND, Track};
use cunning_runtime::{Runner, Value, WordId, reading};

use crate::{DecisionLog, Step};

/// How far back a brain's record of its decisions begins. It bounds the wait when an agent is selected.
const LOOK_BACK: u32 = 5 * 60 * TICKS_A_SECOND;
const BOOKMARK_EVERY: u32 = 5 * TICKS_A_SECOND;
const MOST_BOOKMARKS: usize = 128;
/// Of the functions that it called in one tick, so many are listed.
const MOST_CALLS: usize = 64;

#[derive(Default)]
pub struct AgentHistory {
    cursor: Option<AgentState>,
    /// By their ticks.
    bookmarks: BTreeMap<u32, AgentState>,
}

#[derive(Clone)]
pub struct AgentState {
    player: Player,
    /// That of its last call or snapshot.
    tick: u32,
    pub log: Arc<DecisionLog>,
    read: Read,
}

/// What a brain has had from its host.
#[derive(Clone, Default)]
pub(super) struct Read {
    /// That of its last call.
    tick: u32,
    /// Each with the last tick in which it was recorded.
    facts: BTreeMap<WordId, (u32, Value)>,
    /// Of functions, in the last tick.
    calls: Vec<(WordId, Vec<Value>, Value)>,
}

impl AgentHistory {
    /// After the calls of a tick.
    pub fn at(
        &mut self,
        recording: &Recording,
        track: &Track,
        Ticks(tick): Ticks,
    ) -> Result<&AgentState, Problem> {
        let bookmark = self.bookmarks.range(..=tick).next_back().map(|bookmark| bookmark.1);
        let cursor = self
            .cursor
            .take()
            .filter(|it| it.tick <= tick && bookmark.is_none_or(|mark| mark.tick <= it.tick));
        let is_of_use =
            |state: &AgentState| tick - state.tick <= LOOK_BACK && !state.player.is_lost(recording);
        let mut state = match cursor.or_else(|| bookmark.cloned()).filter(is_of_use) {
            Some(state) => state,
            None => AgentState::new(recording, track, tick.saturating_sub(LOOK_BACK))?,
        };
        while let Some(next) = state.player.next_tick(recording).filter(|&next| next <= tick) {
            if next / BOOKMARK_EVERY > state.tick / BOOKMARK_EVERY {
                self.bookmarks.insert(state.tick, state.clone());
            }
            state.play(recording, track, next)?;
        }
        while self.bookmarks.len() > MOST_BOOKMARKS {
            let furthest = self.bookmarks.keys().copied().max_by_key(|mark| mark.abs_diff(tick));
            furthest.map(|mark| self.bookmarks.remove(&mark));
        }
        Ok(self.cursor.insert(state))
    }
}

impl AgentState {
    fn new(recording: &Recording, track: &Track, from: u32) -> Result<AgentState, Problem> {
        let player = Player::near(recording, track, from)?;
        let tick = player.next_tick(recording).unwrap_or(from).min(from.max(track.first()));
        Ok(AgentState {
            player,
            tick,
            log: Arc::new(DecisionLog::opened(Ticks(tick))),
            read: Read::default(),
        })
    }

    fn play(&mut self, recording: &Recording, track: &Track, tick: u32) -> Result<(), Problem> {
        let (mut step, brain) =
            (Step { tick: Ticks(tick), ..Step::default() }, self.runner().brain().clone());
        while let Some(Rerun { call, outputs }) = self.player.next(recording, tick, true)? {
            self.read.take_in(&call, self.player.runner());
            super::note(&mut step, track, outputs);
        }
        if *self.runner().brain() != brain {
            Arc::make_mut(&mut self.log).reopen(step.tick);
        }
        step.file_under(AgentId(track.id.0), Arc::make_mut(&mut self.log));
        self.tick = tick;
        Ok(())
    }

    pub fn runner(&self) -> &Runner {
        self.player.runner()
    }

    pub fn divergence(&self) -> Option<&Problem> {
        self.player.divergence()
    }

    pub fn mind(&self, recording: &Recording) -> Option<Mind> {
        let view = self.runner().debug_view(&|handle| recording.name(handle, self.tick))?;
        Some(Mind::new(self.runner().brain().engine().name, &view))
    }

    /// What it holds and what it read in its last tick, and then the facts that it did not read.
    pub fn knows(&self, recording: &Recording) -> Vec<Reading> {
        let (Read { tick, facts, .. }, name) = (&self.read, |handle| recording.name(handle, self.tick));
        let unread = self.runner().brain().words().with_role(Role::Fact).filter_map(|(word, fact)| {
            let text = match facts.get(&word) {
                Some((read_at, _)) if read_at == tick => return None,
                Some(&(read_at, value)) => {
                    format!(
                        "not read; it was {} at tick {read_at}",
                        reading(ReadingKind::Fact, "", value, &name).value
                    )
                }
                None => "not read".to_owned(),
            };
            Some(Reading::shown_as(ReadingKind::Unrecorded, &fact.name, text, None))
        });
        self.read.known(self.runner(), recording).into_iter().chain(unread).collect()
    }
}

impl Read {
    pub fn take_in(&mut self, call: &Call, runner: &Runner) {
        if std::mem::replace(&mut self.tick, call.tick) != call.tick {
            self.calls.clear();
        }
        for (word, value) in call.known_facts(runner.brain().words()) {
            // The first value of a tick is the one that was decided on.
            if self.facts.get(&word).is_none_or(|known| known.0 != call.tick) {
                self.facts.insert(word, (call.tick, value));
            }
        }
        for answer in &call.answers {
            if let Answer::Read(word, arguments, value) = answer
                && !self.facts.contains_key(word)
                && self.calls.len() < MOST_CALLS
                && self.calls.iter().all(|known| (known.0, &known.1[..]) != (*word, arguments))
            {
                self.calls.push((*word, arguments.to_vec(), *value));
            }
        }
    }

    /// The facts and functions of its last tick, and its own variables or beliefs.
    pub fn known(&self, runner: &Runner, recording: &Recording) -> Vec<Reading> {
        let (words, name) = (runner.brain().words(), |handle| recording.name(handle, self.tick));
        let declared = |word: &WordId| words.declared().get(word.0).map_or("", |word| &word.name);
        let facts = self.facts.iter().filter(|fact| fact.1.0 == self.tick);
        let facts = facts.map(|(word, fact)| reading(ReadingKind::Fact, declared(word), fact.1, &name));
        let calls = self.calls.iter().map(|(word, arguments, value)| {
            let shown: Vec<_> =
                arguments.iter().map(|it| reading(ReadingKind::Fact, "", *it, &name).value).collect();
            let call = format!("{}({})", declared(word), shown.join(", "));
            reading(ReadingKind::Call(declared(word).to_owned()), &call, *value, &name)
        });
        facts.chain(runner.instance().into_iter().flat_map(|it| it.knows(&name))).chain(calls).collect()
    }
}
