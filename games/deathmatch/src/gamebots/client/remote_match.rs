//! A match on a server, as one client knows it. It is a game of two seats, whose actions are lines of the protocol.

use std::sync::Arc;

use cunning_core::games::{
    AgentId, AgentInfo, Checksum, Game, Incident, Journal, Match, Outcome, Seat, Setup,
};
use cunning_core::{Problem, Problems, Source, Ticks};
use cunning_gamebots::Lines;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::arena::Arena;
use super::knowledge::Knowledge;
use super::scene::{RemoteScene, RemoteScenery};
use crate::body::Instruction;
use crate::gamebots::commands::{self, Named};
use crate::rules::{Rules, TICKS_PER_SECOND, View, read_rules};

/// What stands for no limit, which a server gives as 0.
const MOST_FRAGS: f64 = 10_000.0;
const MOST_MINUTES: f64 = 240.0;

/// The game that a [`Client`](super::Client) plays. Its first seat is a brain of the deathmatch, and its second the server.
#[derive(Clone, Serialize, Deserialize)]
pub struct RemoteMatch {
    #[serde(serialize_with = "save_arena", deserialize_with = "restore_arena")]
    arena: Arc<Arena>,
    rules: Arc<Rules>,
    known: Knowledge,
}

fn save_arena<S: Serializer>(arena: &Arc<Arena>, serializer: S) -> Result<S::Ok, S::Error> {
    arena.level.source.serialize(serializer)
}

fn restore_arena<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Arena>, D::Error> {
    Arena::read(&Source::deserialize(deserializer)?).map(Arc::new).map_err(serde::de::Error::custom)
}

impl RemoteMatch {
    /// The name, among a set-up's files, of the server's lines up to and with `INITED`.
    pub const HANDSHAKE: &str = "handshake";
    /// The seat whose actions are the lines that the server sent.
    pub const SERVER: Seat = Seat(1);

    /// The players' names, in the order of the scores of a match of this game. The client's own is the first.
    pub fn names(playing: &Match) -> Vec<String> {
        let scene = playing.scene(None);
        let players = scene["players"].as_array().into_iter().flatten();
        players.filter_map(|player| Some(player["name"].as_str()?.to_owned())).collect()
    }

    pub(crate) fn arena(&self) -> &Arena {
        &self.arena
    }

    pub(crate) fn bots_view(&self) -> View<'_> {
        let (Knowledge { tick, me, senses, scores, .. }, level) = (&self.known, &self.arena.level);
        View {
            seat: 0,
            tick: *tick,
            me,
            senses,
            scores,
            rules: &self.rules,
            level,
            movers: &[],
            offsets: &[],
        }
    }

    pub(crate) fn has_new_batch(&self) -> bool {
        self.known.has_new_batch
    }

    pub(crate) fn rise_of(&self, mover: usize) -> f32 {
        self.known.rises[mover]
    }

    pub(crate) fn name_of(&self, seat: usize) -> &str {
        &self.known.players[seat].1
    }

    pub(crate) fn commands(&self, instructions: &[Instruction]) -> String {
        let id = |named| match named {
            Named::Player(seat) => Some(self.known.players[seat].0.as_str()),
            Named::Weapon(weapon) => self.known.weapon_ids[weapon as usize].as_deref(),
            Named::Place(_) => None,
        };
        let mut lines = Lines::default();
        instructions.iter().for_each(|&instruction| commands::write(instruction, id, &mut lines));
        lines.take()
    }
}

impl Game for RemoteMatch {
    /// It holds only what the server has told this client.
    type View<'a> = &'a RemoteMatch;
    type Action = String;
    type Scene = RemoteScene;

    fn start(setup: &mut Setup) -> Result<RemoteMatch, Problems> {
        let (mut rules, arena) =
            (read_rules(setup)?, Arena::read(&setup.files.open(RemoteMatch::HANDSHAKE)?)?);
        let limit = |given: Option<f64>, most: f64| given.filter(|&it| it > 0.0).unwrap_or(most).min(most);
        rules.frag_limit = limit(arena.facts.frag_limit, MOST_FRAGS).ceil() as u32;
        rules.minutes = limit(arena.facts.minutes, MOST_MINUTES) as f32;
        rules.pickups.weapons_stay = arena.facts.weapons_stay;
        // The server has already held the body to its field of view and its time to react.
        (rules.hands.view, rules.hands.reaction) = ([360.0; 8], [0.0; 8]);
        Ok(RemoteMatch {
            known: Knowledge::new(&arena, &rules),
            arena: Arc::new(arena),
            rules: Arc::new(rules),
        })
    }

    fn reload(&mut self, _: &mut Setup) -> Result<(), Problems> {
        Err(Problem::new("a match on a server cannot take up edited files").into())
    }

    fn must_act(&self, seat: Seat) -> bool {
        seat <= RemoteMatch::SERVER
    }

    fn view(&self, _: Seat) -> &RemoteMatch {
        self
    }

    fn check(&self, _: Seat, _: &String) -> Result<(), String> {
        Ok(())
    }

    fn step(&mut self, actions: &[Option<String>], _: &mut Journal) {
        let lines = actions.get(RemoteMatch::SERVER.0).and_then(Option::as_deref).unwrap_or_default();
        self.known.advance(lines, &self.arena, &self.rules);
    }

    fn without_input(&self, _: Seat, _: Option<&String>) -> Option<String> {
        Some(String::new())
    }

    fn seconds(&self) -> f64 {
        Ticks(self.known.tick).seconds(TICKS_PER_SECOND)
    }

    fn tick_limit(&self) -> Ticks {
        Match::MAX_TICKS
    }

    fn is_over(&self) -> bool {
        self.known.is_over
    }

    /// It has a score for each player on the server.
    fn outcome(&self) -> Outcome {
        crate::rules::outcome_of(&self.known.scores)
    }

    fn measures(&self) -> Vec<f64> {
        vec![self.known.scores[0].deaths.into()]
    }

    fn agents(&self) -> Vec<AgentInfo> {
        vec![AgentInfo { id: AgentId(0), seat: Some(Seat(0)), name: self.name_of(0).to_owned() }]
    }

    fn incidents(&self) -> Vec<Incident> {
        let incident = |&(victim, killer): &(usize, usize)| Incident {
            agent: (victim == 0).then_some(AgentId(0)),
            text: match victim == killer {
                true => format!("{} dies", self.name_of(victim)),
                false => format!("{} frags {}", self.name_of(killer), self.name_of(victim)),
            },
        };
        self.known.deaths.iter().map(incident).collect()
    }

    fn checksum(&self, sum: &mut Checksum) {
        sum.add(&(self.known.tick, &self.known.scores, self.known.me.motion));
    }

    fn scene(&self, _: Option<Seat>) -> RemoteScene {
        RemoteScene::of(&self.known)
    }

    fn scenery(&self) -> Option<serde_json::Value> {
        serde_json::to_value(RemoteScenery::of(&self.arena)).ok()
    }

    /// A learner that wants numbers plays the deathmatch itself, so there are none here, and nothing to choose.
    fn observe(_: &&RemoteMatch) -> Vec<f32> {
        Vec::new()
    }

    fn choices(_: &&RemoteMatch) -> Vec<Vec<bool>> {
        Vec::new()
    }

    fn action(_: &&RemoteMatch, _: &[usize]) -> String {
        String::new()
    }
}
