//! A game with its players seated: the part of a match that knows the game's types.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::Value;

use super::deferred::ReadAtStart;
use super::stored::{append, decode, encode};
use super::{AgentId, AgentInfo, Brain, BrainSpec, Checksum, Game, Incident, Journal, Mind, Outcome};
use super::{PERSON, Playable, Replay, Seat, Seating, Setup};
use crate::{BrainElement, Problem, Problems, Reading, Ticks};

/// A person's actions wait their turn, so that a tap between two ticks is not lost. Past this many, the
/// oldest is dropped: lag is worse.
const MOST_WAITING_ACTIONS: usize = 6;

/// [`Table`] without its types.
pub(super) trait AnyTable: Send {
    /// Asks the players and plays a tick, unless it must wait for a person.
    fn play(&mut self, journal: &mut Journal, tape: Option<&mut Vec<u8>>) -> bool;
    /// Plays the first tick of a tape. Returns the rest, and a seat whose brain would have acted otherwise.
    fn play_back<'t>(&mut self, journal: &mut Journal, tape: &'t [u8]) -> Option<(&'t [u8], Option<Seat>)>;
    fn submit(&mut self, seat: Seat, action: Value) -> Result<(), String>;
    fn is_late(&self, seat: Seat, action: &Value) -> bool;
    fn last_actions(&self) -> String;
    fn choose(&mut self, seat: Seat, chosen: &[usize]) -> Result<(), String>;
    fn reload_rules(&mut self, setup: &mut Setup) -> Result<(), Problems>;
    fn reload_brains(&mut self, setup: &mut Setup) -> Result<(), Problems>;
    fn validate(&self, setup: &mut Setup) -> Result<(), Problems>;
    fn read_at_start(&self) -> ReadAtStart;
    fn finish(&mut self);
    fn duplicate(&self) -> Box<dyn AnyTable>;
    fn save(&self) -> Vec<u8>;
    fn memories(&self) -> Vec<Option<Vec<u8>>>;
    fn mind(&self, agent: AgentId) -> Option<Mind>;
    fn doing(&self, agent: &AgentInfo) -> Option<String>;
    fn knows(&self, agent: &AgentInfo) -> Vec<Reading>;
    fn parts(&self) -> Vec<BrainElement>;
    fn is_seated(&self) -> bool;
    fn person(&self) -> Option<Seat>;
    fn hand_over(&mut self, seat: Seat);
    fn echo(&mut self, echo: Echo);
    fn game(&self) -> &dyn AnyGame;
}

/// What tools may ask of a [`Game`], without its types.
pub(super) trait AnyGame {
    fn must_act(&self, seat: Seat) -> bool;
    fn seconds(&self) -> f64;
    fn tick_limit(&self) -> Ticks;
    fn is_over(&self) -> bool;
    fn outcome(&self) -> Outcome;
    fn measures(&self) -> Vec<f64>;
    fn measures_for(&self, seat: Seat) -> Vec<Option<f64>>;
    fn warnings(&self) -> Vec<Problem>;
    fn agents(&self) -> Vec<AgentInfo>;
    fn incidents(&self) -> Vec<Incident>;
    fn checksum(&self) -> u64;
    fn scene(&self, viewer: Option<Seat>) -> Value;
    fn scenery(&self) -> Option<Value>;
    fn observe(&self, seat: Seat) -> Vec<f32>;
    fn choices(&self, seat: Seat) -> Vec<Vec<bool>>;
    fn action(&self, seat: Seat, chosen: &[usize]) -> Result<Value, String>;
}

/// How to fill a table.
#[derive(Clone, Copy)]
pub(super) enum Fill<'a> {
    /// A new game, with nobody seated: enough to play a replay back.
    RulesOnly,
    /// A new game and its players.
    Players,
    /// As [`AnyTable::save`] left it, in a saved match of this format.
    Saved(&'a [u8], u32),
}

/// In a fork, what people did in the match that it left.
#[derive(Clone)]
pub(super) struct Echo {
    pub script: Option<Arc<Replay>>,
    /// How many bytes of its actions have been played.
    pub read: usize,
    /// The one seat whose person is really there.
    pub taken: Option<Seat>,
}

enum Player<G: Game> {
    Brain(Box<dyn Brain<G>>),
    Person { waiting: VecDeque<G::Action>, last: Option<G::Action> },
}

pub(super) struct Table<G: Game> {
    game: G,
    players: Vec<Player<G>>,
    actions: Vec<Option<G::Action>>,
    echo: Option<Echo>,
}

impl<G: Playable> Table<G> {
    pub fn set_up(setup: &mut Setup, fill: Fill<'_>) -> Result<Box<dyn AnyTable>, Problems> {
        let (game, saved_players): (G, Vec<Vec<u8>>) = match fill {
            Fill::Saved(saved, ..=2) => decode(&G::migrate(saved)?)?,
            Fill::Saved(saved, _) => decode(saved)?,
            _ => (G::start(setup)?, Vec::new()),
        };
        let mut table =
            Table { game, players: Vec::new(), actions: vec![None; setup.seats.len()], echo: None };
        if !matches!(fill, Fill::RulesOnly) {
            for seat in (0..setup.seats.len()).map(Seat) {
                table.players.push(table.seat(seat, setup)?);
            }
        }
        for (seat, (player, saved)) in table.players.iter_mut().zip(saved_players).enumerate() {
            match player {
                Player::Brain(brain) => {
                    let saved =
                        if matches!(fill, Fill::Saved(_, ..=2)) { brain.migrate(saved)? } else { saved };
                    brain.restore(&table.game.view(Seat(seat)), &saved)?;
                }
                Player::Person { waiting, last } => (*waiting, *last) = decode(&saved)?,
            }
        }
        Ok(Box::new(table))
    }

    fn seat(&self, seat: Seat, setup: &mut Setup) -> Result<Player<G>, Problems> {
        if setup.seats[seat.0] == PERSON {
            return Ok(Player::Person { waiting: VecDeque::new(), last: None });
        }
        let seating = Seating {
            seat,
            spec: &BrainSpec::parse(G::INFO, &setup.seats[seat.0])?,
            seed: setup.seed.derive("seat", seat.0 as u64),
            memory: setup.memories.get(seat.0).and_then(Option::as_deref),
            files: &mut setup.files,
        };
        G::brain(&self.game.view(seat), seating).map(Player::Brain)
    }
}

impl<G: Game> Table<G> {
    /// What was legal when a person sent it may no longer be, and must not use up the answer to a prompt.
    fn drop_stale_actions(&mut self) {
        for (seat, player) in self.players.iter_mut().enumerate() {
            if let Player::Person { waiting, .. } = player {
                while waiting.pop_front_if(|action| self.game.check(Seat(seat), action).is_err()).is_some() {}
            }
        }
    }

    /// Queues what absent people did on this tick, and gives its length in bytes. An answer to a prompt that no
    /// longer fits is left out, so that the fork waits there.
    fn queue_echoes(&mut self) -> Option<usize> {
        let Echo { script, read, taken } = self.echo.as_ref()?;
        let unread = script.as_ref()?.actions.get(*read..)?;
        let mut rest = unread;
        for (index, player) in self.players.iter_mut().enumerate() {
            let (seat, recorded): (Seat, Option<G::Action>);
            (seat, (recorded, rest)) = (Seat(index), postcard::take_from_bytes(rest).ok()?);
            if let Player::Person { waiting, last } = player
                && *taken != Some(seat)
            {
                let is_prompt = self.game.without_input(seat, last.as_ref()).is_none();
                waiting.clear();
                waiting.extend(recorded.filter(|action| !is_prompt || self.game.check(seat, action).is_ok()));
            }
        }
        Some(unread.len() - rest.len())
    }

    fn queue(
        &mut self,
        seat: Seat,
        action: impl FnOnce(&G) -> Result<G::Action, String>,
    ) -> Result<(), String> {
        let Some(Player::Person { waiting, .. }) = self.players.get_mut(seat.0) else {
            return Err(format!("seat {} is not a person's", seat.0));
        };
        let action = action(&self.game)?;
        self.game.check(seat, &action)?;
        if waiting.len() == MOST_WAITING_ACTIONS {
            waiting.pop_front();
        }
        waiting.push_back(action);
        Ok(())
    }

    fn brain_of(&self, agent: &AgentInfo) -> Option<&dyn Brain<G>> {
        self.players.get(agent.seat?.0)?.brain()
    }

    fn waits_for_a_person(&self) -> bool {
        self.players.iter().enumerate().any(|(seat, player)| match player {
            Player::Person { waiting, last } if waiting.is_empty() && self.game.must_act(Seat(seat)) => {
                self.game.without_input(Seat(seat), last.as_ref()).is_none()
            }
            _ => false,
        })
    }

    fn ask_players(&mut self, journal: &mut Journal) {
        for (index, player) in self.players.iter_mut().enumerate() {
            let seat = Seat(index);
            journal.acting = Some(seat);
            self.actions[index] = match player {
                _ if !self.game.must_act(seat) => None,
                Player::Brain(brain) => Some(brain.act(&self.game.view(seat), journal)),
                Player::Person { waiting, last } => match waiting.pop_front() {
                    Some(action) => Some(last.insert(action).clone()),
                    None => self.game.without_input(seat, last.as_ref()),
                },
            };
        }
        journal.acting = None;
        journal.name_agents(|| self.game.agents());
        if crate::EXPLAINS && journal.notes_facts {
            let movers = journal.notes.movers();
            let agents = self.game.agents().into_iter().filter(|agent| movers.contains(&agent.id));
            journal.notes.facts = agents.map(|agent| (agent.id, self.knows(&agent))).collect();
        }
    }

    fn step(&mut self, journal: &mut Journal) {
        for (seat, action) in self.actions.iter_mut().enumerate() {
            let seat = Seat(seat);
            let refused =
                action.take_if(|action| !self.game.must_act(seat) || self.game.check(seat, action).is_err());
            journal.refusals += u32::from(refused.is_some());
        }
        self.game.step(&self.actions, journal);
        journal.name_agents(|| self.game.agents());
    }

    fn brains(players: &mut [Player<G>]) -> impl Iterator<Item = (Seat, &mut Box<dyn Brain<G>>)> {
        players.iter_mut().enumerate().filter_map(|(seat, player)| match player {
            Player::Brain(brain) => Some((Seat(seat), brain)),
            Player::Person { .. } => None,
        })
    }
}

fn chosen_action<G: Game>(game: &G, seat: Seat, chosen: &[usize]) -> Result<G::Action, String> {
    let view = game.view(seat);
    let lists = G::choices(&view);
    if chosen.len() != lists.len() || chosen.iter().zip(&lists).any(|(&choice, list)| choice >= list.len()) {
        let lengths: Vec<usize> = lists.iter().map(Vec::len).collect();
        return Err(format!("expected one choice below each of {lengths:?}, not {chosen:?}"));
    }
    Ok(G::action(&view, chosen))
}

impl<G: Game> Player<G> {
    fn brain(&self) -> Option<&dyn Brain<G>> {
        match self {
            Player::Brain(brain) => Some(brain.as_ref()),
            Player::Person { .. } => None,
        }
    }
}

impl<G: Game> AnyTable for Table<G> {
    fn play(&mut self, journal: &mut Journal, tape: Option<&mut Vec<u8>>) -> bool {
        self.drop_stale_actions();
        let echoed = self.queue_echoes();
        if self.waits_for_a_person() {
            return false;
        }
        self.echo.iter_mut().for_each(|echo| echo.read += echoed.unwrap_or(0));
        self.ask_players(journal);
        if let Some(tape) = tape {
            self.actions.iter().for_each(|action| append(action, tape));
        }
        self.step(journal);
        true
    }

    fn play_back<'t>(&mut self, journal: &mut Journal, tape: &'t [u8]) -> Option<(&'t [u8], Option<Seat>)> {
        self.ask_players(journal);
        let (mut rest, mut differing) = (tape, None);
        for (seat, action) in self.actions.iter_mut().enumerate() {
            let recorded;
            (recorded, rest) = postcard::take_from_bytes(rest).ok()?;
            if self.players.get(seat).and_then(Player::brain).is_some() && *action != recorded {
                differing.get_or_insert(Seat(seat));
            }
            *action = recorded;
        }
        self.step(journal);
        Some((rest, differing))
    }

    fn submit(&mut self, seat: Seat, action: Value) -> Result<(), String> {
        self.queue(seat, |_| serde_json::from_value(action).map_err(|error| error.to_string()))
    }

    fn last_actions(&self) -> String {
        serde_json::to_string(&self.actions).expect("an action is plain data")
    }

    fn is_late(&self, seat: Seat, action: &Value) -> bool {
        serde_json::from_value(action.clone()).is_ok_and(|action| self.game.is_late(seat, &action))
    }

    fn choose(&mut self, seat: Seat, chosen: &[usize]) -> Result<(), String> {
        self.queue(seat, |game| chosen_action(game, seat, chosen))
    }

    fn reload_rules(&mut self, setup: &mut Setup) -> Result<(), Problems> {
        self.game.reload(setup)
    }

    fn reload_brains(&mut self, setup: &mut Setup) -> Result<(), Problems> {
        Self::brains(&mut self.players)
            .try_for_each(|(seat, brain)| brain.reload(&self.game.view(seat), &mut setup.files))
    }

    fn validate(&self, setup: &mut Setup) -> Result<(), Problems> {
        G::validate(setup)
    }

    fn read_at_start(&self) -> ReadAtStart {
        ReadAtStart {
            rules: G::RULES_READ_AT_START,
            round_rules: G::RULES_READ_EACH_ROUND,
            takes_effect: G::takes_effect,
        }
    }

    fn finish(&mut self) {
        Self::brains(&mut self.players).for_each(|(seat, brain)| brain.finish(&self.game.view(seat)));
    }

    fn duplicate(&self) -> Box<dyn AnyTable> {
        let players = self.players.iter().map(|player| match player {
            Player::Brain(brain) => Player::Brain(brain.duplicate()),
            Player::Person { waiting, last } => {
                Player::Person { waiting: waiting.clone(), last: last.clone() }
            }
        });
        Box::new(Table {
            game: self.game.clone(),
            players: players.collect(),
            actions: self.actions.clone(),
            echo: self.echo.clone(),
        })
    }

    fn save(&self) -> Vec<u8> {
        let players = self.players.iter().map(|player| match player {
            Player::Brain(brain) => brain.save(),
            Player::Person { waiting, last } => encode(&(waiting, last)),
        });
        encode(&(&self.game, players.collect::<Vec<_>>()))
    }

    fn memories(&self) -> Vec<Option<Vec<u8>>> {
        self.players.iter().map(|player| player.brain()?.memory()).collect()
    }

    fn mind(&self, agent: AgentId) -> Option<Mind> {
        match self.game.agents().iter().find(|known| known.id == agent)?.seat {
            Some(seat) => self.players.get(seat.0)?.brain()?.mind(agent),
            None => self.game.mind(agent),
        }
    }

    fn doing(&self, agent: &AgentInfo) -> Option<String> {
        self.brain_of(agent)?.doing(agent.id)
    }

    fn knows(&self, agent: &AgentInfo) -> Vec<Reading> {
        let known = |(seat, brain): (Seat, &dyn Brain<G>)| brain.knows(&self.game.view(seat), agent.id);
        agent.seat.zip(self.brain_of(agent)).map(known).unwrap_or_default()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.players
            .iter()
            .filter_map(Player::brain)
            .flat_map(Brain::parts)
            .chain(self.game.parts())
            .collect()
    }

    fn is_seated(&self) -> bool {
        !self.players.is_empty()
    }

    fn person(&self) -> Option<Seat> {
        match &self.echo {
            Some(echo) => echo.taken,
            None => self.players.iter().position(|player| player.brain().is_none()).map(Seat),
        }
    }

    fn hand_over(&mut self, seat: Seat) {
        if let Some(player) = self.players.get_mut(seat.0) {
            *player = Player::Person { waiting: VecDeque::new(), last: None };
        }
    }

    fn echo(&mut self, echo: Echo) {
        self.echo = Some(echo);
    }

    fn game(&self) -> &dyn AnyGame {
        self
    }
}

impl<G: Game> AnyGame for Table<G> {
    fn must_act(&self, seat: Seat) -> bool {
        self.game.must_act(seat)
    }

    fn seconds(&self) -> f64 {
        self.game.seconds()
    }

    fn tick_limit(&self) -> Ticks {
        self.game.tick_limit()
    }

    fn is_over(&self) -> bool {
        self.game.is_over()
    }

    fn outcome(&self) -> Outcome {
        self.game.outcome()
    }

    fn measures(&self) -> Vec<f64> {
        self.game.measures()
    }

    fn measures_for(&self, seat: Seat) -> Vec<Option<f64>> {
        self.game.measures_for(seat)
    }

    fn warnings(&self) -> Vec<Problem> {
        self.game.warnings()
    }

    fn agents(&self) -> Vec<AgentInfo> {
        self.game.agents()
    }

    fn incidents(&self) -> Vec<Incident> {
        self.game.incidents()
    }

    fn checksum(&self) -> u64 {
        let mut sum = Checksum::default();
        self.game.checksum(&mut sum);
        sum.finish()
    }

    fn scene(&self, viewer: Option<Seat>) -> Value {
        serde_json::json!(self.game.scene(viewer))
    }

    fn scenery(&self) -> Option<Value> {
        self.game.scenery()
    }

    fn observe(&self, seat: Seat) -> Vec<f32> {
        G::observe(&self.game.view(seat))
    }

    fn choices(&self, seat: Seat) -> Vec<Vec<bool>> {
        G::choices(&self.game.view(seat))
    }

    fn action(&self, seat: Seat, chosen: &[usize]) -> Result<Value, String> {
        chosen_action(&self.game, seat, chosen).map(|action| serde_json::json!(action))
    }
}
