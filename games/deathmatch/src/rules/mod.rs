//! The rules. They know no brain.

mod action;
mod cue;
mod figures;
mod firing;
mod flight;
mod habits;
mod harm;
mod machinery;
mod migration;
mod motion;
mod numeric;
mod pickups;
mod player;
mod scene;
mod tally;
mod travel;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

pub use action::{Action, Legs, STRAIGHT_UP, Trigger, to_angle, to_radians};
pub use cue::{Cue, Event};
use cunning_core::games::{
    AgentId, AgentInfo, Checksum, Game, Incident, Journal, Outcome, RuleValues, Seat, SeatInfo, Setup,
};
use cunning_core::{Problem, Problems, Source, Stream, Ticks};
pub use figures::{Fire, Movement, RULES_FILE, RULES_VERSION, Rules, TICK, TICKS_PER_SECOND, ticks};
use flight::Projectile;
use glam::Vec3;
pub use habits::{Habit, Habits};
use machinery::MoverState;
pub use machinery::Phase;
pub use motion::Motion;
use pickups::Dropped;
pub use pickups::is_in_reach;
pub use player::{EYE, Player};
use scene::Scene;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use tally::MEASURES;
use tally::Tally;
use ts_rs::TS;
pub use view::{ITEM_SIGHT, Senses, Sighting, View, heard_at};

use crate::level::{Level, Terrain};

const fn bot(name: &'static str) -> SeatInfo {
    SeatInfo { name, default_brain: "scripted", playable: false }
}

/// Each is named for its colour.
pub const SEATS: &[SeatInfo] = &[
    SeatInfo { name: "amber", default_brain: "cases", playable: true },
    bot("cobalt"),
    bot("jade"),
    bot("rose"),
    bot("violet"),
    bot("cyan"),
    bot("scarlet"),
    bot("ivory"),
    bot("lime"),
    bot("coral"),
    bot("teal"),
    bot("plum"),
    bot("lemon"),
    bot("slate"),
    bot("rust"),
    bot("mint"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export_to = "deathmatch.ts")]
pub struct Score {
    /// A suicide takes one away.
    pub frags: i32,
    pub deaths: u32,
}

/// A match of the arena shooter.
#[derive(Clone, Serialize, Deserialize)]
pub struct Deathmatch {
    pub(crate) rules: Arc<Rules>,
    /// For each of the level's movers, its state, and how far that puts it from where the map draws it.
    pub(crate) movers: Vec<MoverState>,
    pub(crate) offsets: Vec<Vec3>,
    #[serde(serialize_with = "save_level", deserialize_with = "restore_level")]
    pub(crate) level: Arc<Level>,
    pub(crate) tick: u32,
    stream: Stream,
    pub(crate) players: Vec<Player>,
    pub(crate) scores: Vec<Score>,
    pub(crate) projectiles: Vec<Projectile>,
    pub(crate) dropped: Vec<Dropped>,
    /// For each of the level's items.
    pub(crate) restocked_at: Vec<u32>,
    senses: Vec<Senses>,
    cues: VecDeque<Cue>,
    cues_given: u32,
    feed: VecDeque<Cue>,
    tally: Tally,
}

fn save_level<S: Serializer>(level: &Arc<Level>, serializer: S) -> Result<S::Ok, S::Error> {
    (level.rules_version, &level.source).serialize(serializer)
}

fn restore_level<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Level>, D::Error> {
    let (rules_version, source): (u32, Source) = Deserialize::deserialize(deserializer)?;
    Level::load_under(rules_version, &source).map_err(serde::de::Error::custom)
}

pub fn read_rules(setup: &mut Setup) -> Result<Rules, Problems> {
    Rules::read(&setup.files.open(RULES_FILE)?, &setup.set)
}

fn read_files(setup: &mut Setup) -> Result<(Arc<Rules>, Arc<Level>), Problems> {
    let rules = read_rules(setup)?;
    let map = setup.files.open(setup.map.as_ref().unwrap_or(&rules.map))?;
    Ok((Arc::new(rules), Level::load_under(setup.rules_version(), &map)?))
}

/// The one with the most frags wins, unless another has as many.
pub fn outcome_of(scores: &[Score]) -> Outcome {
    let scores: Vec<i64> = scores.iter().map(|score| score.frags.into()).collect();
    let mut leaders = (0..scores.len()).filter(|&seat| scores.iter().all(|&other| other <= scores[seat]));
    let winner = leaders.next().filter(|_| leaders.next().is_none()).map(Seat);
    Outcome { winner, scores }
}

impl Deathmatch {
    pub(crate) fn terrain(&self) -> Terrain<'_> {
        self.level.with(&self.offsets)
    }
}

impl Game for Deathmatch {
    type View<'a> = View<'a>;
    type Action = Action;
    type Scene = Scene;

    const RULES_READ_AT_START: &'static [&'static str] = &["players"];

    fn takes_effect(file: &str) -> Option<&'static str> {
        cunning_runtime::engine_for(file).is_ok_and(|engine| engine.name == "cases").then_some(
            "only for a bot that started without a memory; `cunning cases import` replaces the cases of one that has it",
        )
    }

    fn migrate(saved: &[u8]) -> Result<Vec<u8>, Problem> {
        migration::migrate(saved)
    }

    fn start(setup: &mut Setup) -> Result<Deathmatch, Problems> {
        let ((rules, level), seats) = (read_files(setup)?, setup.seats.len());
        let unborn =
            Player { died_at: Some(0), ..Player::spawn(level.spawns[0], Action::default(), 0, &rules) };
        let mut game = Deathmatch {
            movers: vec![MoverState::default(); level.movers.len()],
            offsets: level.rest_offsets.clone(),
            tick: 0,
            stream: setup.seed.derive("world", 0).stream(),
            players: vec![unborn; seats],
            scores: vec![Score::default(); seats],
            projectiles: Vec::new(),
            dropped: Vec::new(),
            restocked_at: vec![0; level.items.len()],
            senses: vec![Senses::default(); seats],
            cues: VecDeque::new(),
            cues_given: 0,
            feed: VecDeque::new(),
            tally: Tally::default(),
            rules,
            level,
        };
        (0..seats).for_each(|seat| game.respawn(seat));
        Ok(game)
    }

    /// On an edited level, players stay where they are if there is still room.
    fn reload(&mut self, setup: &mut Setup) -> Result<(), Problems> {
        let (rules, level) = read_files(setup)?;
        let items =
            |level: &Level| level.items.iter().map(|item| (item.goods, item.position)).collect::<Vec<_>>();
        if items(&level) != items(&self.level) {
            self.restocked_at = vec![0; level.items.len()];
            self.senses.fill(Senses::default());
        }
        if level.source != self.level.source {
            (self.movers, self.offsets) =
                (vec![MoverState::default(); level.movers.len()], level.rest_offsets.clone());
        }
        (self.rules, self.level) = (rules, level);
        for seat in 0..self.players.len() {
            if !self.level.has_room(self.players[seat].position()) {
                self.respawn(seat);
            }
        }
        Ok(())
    }

    fn must_act(&self, Seat(seat): Seat) -> bool {
        seat < self.players.len()
    }

    fn view(&self, Seat(seat): Seat) -> View<'_> {
        let Deathmatch { tick, players, senses, scores, rules, level, movers, offsets, .. } = self;
        View {
            seat,
            tick: *tick,
            me: &players[seat],
            senses: &senses[seat],
            scores,
            rules,
            level,
            movers,
            offsets,
        }
    }

    fn check(&self, _: Seat, action: &Action) -> Result<(), String> {
        if !(-STRAIGHT_UP..=STRAIGHT_UP).contains(&action.pitch) {
            return Err(format!("pitch is from -{STRAIGHT_UP} to {STRAIGHT_UP}"));
        }
        if action.forward.min(action.left) == i8::MIN {
            return Err("forward and left are from -127 to 127".to_owned());
        }
        Ok(())
    }

    fn step(&mut self, actions: &[Option<Action>], _: &mut Journal) {
        self.tick += 1;
        while self.cues.pop_front_if(|cue| cue.tick + TICKS_PER_SECOND / 2 < self.tick).is_some() {}
        self.run_movers();
        // Who goes first changes each tick, so that no seat wins every race to an item.
        let (count, first) = (self.players.len(), self.tick as usize);
        let seats = (first..first + count).map(|turn| turn % count);
        for seat in seats.clone() {
            let player = &mut self.players[seat];
            let before = player.controls;
            player.take(actions[seat].unwrap_or(Action {
                yaw: before.yaw,
                pitch: before.pitch,
                ..Action::default()
            }));
            if player.is_alive() {
                if player.controls.throw && !before.throw {
                    let velocity = player.motion.velocity + player.aim * 300.0 + Vec3::Z * 120.0;
                    self.drop_weapon(seat, velocity);
                }
                self.travel(seat, &before);
                self.touch_movers(seat);
                self.collect(seat);
            }
        }
        for seat in seats {
            if self.players[seat].is_alive() {
                self.handle_weapon(seat);
            }
        }
        self.fly_projectiles();
        self.move_dropped();
        self.settle_deaths();
        self.sense();
        self.keep_tally();
    }

    fn without_input(&self, _: Seat, last: Option<&Action>) -> Option<Action> {
        Some(Action { weapon: None, ..last.copied().unwrap_or_default() })
    }

    fn seconds(&self) -> f64 {
        Ticks(self.tick).seconds(TICKS_PER_SECOND)
    }

    fn tick_limit(&self) -> Ticks {
        Ticks(ticks(self.rules.minutes * 60.0))
    }

    fn is_over(&self) -> bool {
        Ticks(self.tick) >= self.tick_limit()
            || self.scores.iter().any(|score| score.frags >= self.rules.frag_limit as i32)
    }

    fn outcome(&self) -> Outcome {
        outcome_of(&self.scores)
    }

    fn measures(&self) -> Vec<f64> {
        self.tallied(0)
    }

    fn measures_for(&self, seat: Seat) -> Vec<Option<f64>> {
        self.tallied(seat.0).into_iter().map(Some).collect()
    }

    fn warnings(&self) -> Vec<Problem> {
        self.level.warnings.clone()
    }

    fn agents(&self) -> Vec<AgentInfo> {
        let agent = |seat| AgentInfo {
            id: AgentId(seat as u32),
            seat: Some(Seat(seat)),
            name: SEATS[seat].name.to_owned(),
        };
        (0..self.players.len()).map(agent).collect()
    }

    fn incidents(&self) -> Vec<Incident> {
        self.latest_cues().filter_map(Cue::incident).collect()
    }

    fn checksum(&self, sum: &mut Checksum) {
        sum.add(&(self.tick, &self.stream, &self.scores, &self.restocked_at));
        for player in &self.players {
            sum.add(&(player.motion, player.health, player.armour, player.ammo, player.weapon));
        }
        self.projectiles.iter().for_each(|projectile| sum.add(&projectile.position));
        self.offsets.iter().for_each(|offset| sum.add(offset));
    }

    fn scene(&self, viewer: Option<Seat>) -> Scene {
        Scene::of(self, viewer.map(|Seat(seat)| seat))
    }

    fn scenery(&self) -> Option<serde_json::Value> {
        serde_json::to_value(self.level.scenery()).ok()
    }

    fn observe(view: &View<'_>) -> Vec<f32> {
        numeric::observe(view)
    }

    fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
        numeric::choices(view)
    }

    fn action(view: &View<'_>, chosen: &[usize]) -> Action {
        numeric::action(view, chosen)
    }
}
