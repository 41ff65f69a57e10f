//! The match that is served, with the ids that clients know its things by.

use std::collections::BTreeMap;

use cunning_core::Problems;
use cunning_core::games::{Game, Journal, Match};
use glam::Vec3;

use crate::gamebots::classes;
use crate::gamebots::commands::Named;
use crate::level::{WAIST, Weapon};
use crate::nav::{Graph, Point};
use crate::rules::{Action, Deathmatch, SEATS};

#[derive(Clone)]
pub struct World {
    /// A [`Match`] does not show its game's types, so this is a twin that is given the same actions.
    pub game: Deathmatch,
    /// Where each mover was a tick ago.
    pub offsets_before: Vec<Vec3>,
    pub graph: Graph,
    /// Such as `DM-Foundry`. Every id starts with it.
    pub level: String,
    pub point_ids: Vec<String>,
    pub item_ids: Vec<String>,
    pub player_ids: Vec<String>,
    /// For each seat. A client's is `None` while it is free.
    pub names: Vec<Option<String>>,
    named: BTreeMap<String, Named>,
}

/// Pogamut's lexer takes only letters, digits and `_-.` in an id.
fn level_name(file: &str) -> String {
    let stem = std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let mut name: String = stem.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    format!("DM-{}", if name.is_empty() { "Level" } else { &name })
}

fn class_of(point: &Point) -> &'static str {
    match point {
        Point { item: Some(_), .. } => "InventorySpot",
        Point { is_start: true, .. } => "PlayerStart",
        Point { is_teleporter: true, .. } => "Teleporter",
        Point { is_pad: true, .. } => "UTJumpPad",
        Point { lift_centre: Some(_), .. } => "LiftCenter",
        Point { lift_exit: Some(_), .. } => "LiftExit",
        _ => "PathNode",
    }
}

impl World {
    pub fn new(game: Deathmatch) -> World {
        let graph = Graph::derive(&game.level, &game.rules.movement);
        let level = level_name(game.level.source.name());
        let mut named = BTreeMap::new();
        let mut name = |class: &str, index: usize, thing: Named| {
            let id = format!("{level}.{class}{index}");
            named.insert(id.clone(), thing);
            id
        };
        let points =
            graph.points().map(|(at, it)| name(class_of(it), at as usize, Named::Place(it.position)));
        let point_ids = points.collect();
        let items = game.level.items.iter().enumerate();
        let items = items
            .map(|(at, it)| name(classes::short(&classes::pickup(it.goods)), at, Named::Place(it.position)));
        let item_ids = items.collect();
        let player_ids =
            (0..game.players.len()).map(|seat| name("Player", seat, Named::Player(seat))).collect();
        let names = SEATS.iter().take(game.players.len()).map(|seat| Some(seat.name.to_owned())).collect();
        let offsets_before = game.offsets.clone();
        let mut world =
            World { game, offsets_before, graph, level, point_ids, item_ids, player_ids, names, named };
        for weapon in Weapon::ALL {
            world.named.insert(world.weapon_id(weapon), Named::Weapon(weapon));
        }
        world
    }

    /// `playing` has not yet been stepped.
    pub fn twin_of(playing: &Match) -> Result<World, Problems> {
        Ok(World::new(Deathmatch::start(&mut playing.setup().clone())?))
    }

    /// Plays the step that the match has just played.
    pub fn follow(&mut self, playing: &Match) {
        let actions: Vec<Option<Action>> =
            serde_json::from_str(&playing.last_actions()).expect("a deathmatch's actions are its own");
        self.step(&actions);
    }

    pub fn step(&mut self, actions: &[Option<Action>]) {
        self.offsets_before.clone_from(&self.game.offsets);
        self.game.step(actions, &mut Journal::default());
    }

    pub fn named(&self, id: &str) -> Option<Named> {
        self.named.get(id).copied()
    }

    /// In a player's inventory.
    pub fn weapon_id(&self, weapon: Weapon) -> String {
        format!("{}.{}", self.level, classes::short(&classes::weapon(weapon)))
    }

    pub fn mover_id(&self, mover: usize) -> String {
        format!("{}.Mover{mover}", self.level)
    }

    pub fn name_of(&self, seat: usize) -> &str {
        self.names[seat].as_deref().unwrap_or(SEATS[seat].name)
    }

    /// The points from the one nearest to a place to the one nearest to another, or none if there is no way.
    pub fn path(&self, from: Vec3, to: Vec3) -> Vec<u32> {
        let nearest = |feet: Vec3| {
            let near = self.graph.by_distance(feet);
            let is_in_view = |&point: &u32| {
                self.game.level.barriers.is_clear(feet + WAIST, self.graph.point(point).position + WAIST)
            };
            near.iter().copied().take(8).find(is_in_view).or(near.first().copied())
        };
        nearest(from).zip(nearest(to)).and_then(|(from, to)| self.graph.route(from, to)).unwrap_or_default()
    }
}
