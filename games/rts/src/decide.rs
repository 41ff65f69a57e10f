//! What `cunning rts decide` asks: the agent's next moves in a position, with time standing still.

use cunning_core::games::{Files, Journal, Playable, RuleValues};
use cunning_core::{Problem, Problems, Seed, Source, Ticks};
use serde::Serialize;

use crate::brains::{Planner, files_of};
use crate::rules::{Action, Kind, Map, RULES_FILE, Rts, Rules};

const ORDERS: u32 = 3;

/// An action other than waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Order {
    pub action: &'static str,
    /// What is built or scrapped.
    pub structure: &'static str,
    pub x: i32,
    pub y: i32,
}

/// The first seat's agent in a position.
#[derive(Clone)]
pub struct Position {
    game: Rts,
    planner: Planner,
}

impl Position {
    /// Without `resources`, it has enough for any three actions. The rules and the plans come from `files`.
    pub fn new(map: &Source, resources: Option<u32>, seed: Seed, files: Files) -> Result<Position, Problems> {
        let mut files = files.or_shipped(Rts::INFO);
        let rules = Rules::read(&files.open(RULES_FILE)?, &[])?;
        let enough = Kind::BUILT.iter().map(|&kind| ORDERS * rules.of(kind).cost).max();
        let mut game = Rts::new(rules, Map::read(map)?);
        game.resources[0] = resources.or(enough).unwrap_or_default();
        let planner = Planner::new(&game.view_of(0), files_of(None, &files), 1.0, seed, &mut files)?;
        Ok(Position { game, planner })
    }

    /// Takes its next action, unless it would wait.
    pub fn next_order(&mut self) -> Result<Option<Order>, Problem> {
        let view = self.game.view_of(0);
        let action = loop {
            match self.planner.ponder(&view, &mut Journal::default()) {
                Some(action) => break action,
                None if self.planner.is_stopped() => {
                    return Err(Problem::new("the position is too large for the agent's budget"));
                }
                None => {}
            }
        };
        let (verb, kind, cell) = match action {
            Action::Wait => return Ok(None),
            Action::Build(kind, cell) => ("build", Some(kind), cell),
            Action::Scrap(cell) => ("scrap", view.board.at(cell).map(|structure| structure.kind), cell),
        };
        self.game.act([action, Action::Wait]);
        self.game.ready_at[0] = Ticks::ZERO;
        Ok(kind.map(|kind| Order { action: verb, structure: kind.name(), x: cell.x, y: cell.y }))
    }

    /// Up to three.
    pub fn orders(mut self) -> Result<Vec<Order>, Problem> {
        (0..ORDERS).map_while(|_| self.next_order().transpose()).collect()
    }
}
