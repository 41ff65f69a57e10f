//! The game, which knows no brain.

mod action;
mod board;
mod figures;
mod grid;
mod kind;
mod map;
mod numeric;
mod scene;
mod terrain;
mod tick;
mod view;

use std::sync::Arc;

pub use action::{Action, Refusal};
pub use board::{Board, Structure};
use cunning_core::games::{
    AgentId, AgentInfo, Checksum, Game, Incident, Journal, MeasureInfo, Outcome, RuleValues, Seat, Setup,
};
use cunning_core::{Problem, Problems, Ticks};
#[cfg(test)]
pub use figures::SHIPPED_RULES;
pub use figures::{Figures, RULES_FILE, Rules};
pub use grid::Grid;
pub use kind::Kind;
pub use map::Map;
pub use scene::{Event, Happening, Scene, Tally};
use serde::{Deserialize, Serialize};
pub use terrain::{Cell, Terrain};
pub use view::View;

pub const TICKS_PER_SECOND: u32 = 10;
pub const SEATS: [&str; 2] = ["cyan", "ember"];
pub const MEASURES: &[MeasureInfo] = &[
    MeasureInfo { name: "built", summary: "Structures that both sides built." },
    MeasureInfo { name: "destroyed", summary: "Structures that both sides lost." },
    MeasureInfo { name: "late", summary: "1 if it lasted until the bases began to decay." },
];

/// Two energy networks that grow toward each other.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rts {
    pub(crate) rules: Arc<Rules>,
    terrain: Arc<Terrain>,
    pub(crate) board: Board,
    pub(crate) resources: [u32; 2],
    pub(crate) ready_at: [Ticks; 2],
    pub(crate) tick: Ticks,
    has_fallen: [bool; 2],
    tallies: [Tally; 2],
    pub(crate) events: Vec<Event>,
}

/// The rules, and the map that they or the set-up name.
fn open(setup: &mut Setup) -> Result<(Rules, Map), Problems> {
    let source = setup.files.open(RULES_FILE)?;
    let rules = Rules::read(&source, &setup.set)?;
    let map = match setup.map.as_deref().unwrap_or(&rules.map) {
        "" => Map::open_field(rules.width as i32, rules.height as i32),
        name => Map::read(&setup.files.open(name)?)?,
    };
    Ok((rules, map))
}

impl Rts {
    pub(crate) fn new(rules: Rules, map: Map) -> Rts {
        let mut board = Board::default();
        map.structures.into_iter().for_each(|(side, kind, cell)| board.add(side, kind, cell, &rules));
        board.rewire(&rules);
        let rules = rules.for_distance(board.distance_between_bases());
        let (resources, (ready_at, tick, has_fallen, tallies, events)) =
            ([rules.resources; 2], Default::default());
        Rts {
            rules: Arc::new(rules),
            terrain: Arc::new(map.terrain),
            board,
            resources,
            ready_at,
            tick,
            has_fallen,
            tallies,
            events,
        }
    }

    pub(crate) fn view_of(&self, side: usize) -> View<'_> {
        let Rts { rules, terrain, board, tick, .. } = self;
        View {
            side,
            tick: *tick,
            resources: self.resources[side],
            recharge: self.ready_at[side] - *tick,
            rules,
            terrain,
            board,
        }
    }
}

impl Game for Rts {
    type View<'a> = View<'a>;
    type Action = Action;
    type Scene = Scene;

    const RULES_READ_AT_START: &'static [&'static str] = &["map", "width", "height", "resources"];

    /// All but the plans are maps.
    fn takes_effect(file: &str) -> Option<&'static str> {
        cunning_runtime::engine_for(file).is_err().then_some("in the next match")
    }

    fn migrate(saved: &[u8]) -> Result<Vec<u8>, Problem> {
        figures::migrate(saved)
    }

    fn start(setup: &mut Setup) -> Result<Rts, Problems> {
        if setup.seats.len() != SEATS.len() {
            return Err(Problem::new("the rts needs both of its seats filled").into());
        }
        open(setup).map(|(rules, map)| Rts::new(rules, map))
    }

    /// A changed map is checked, and waits for the next match.
    fn reload(&mut self, setup: &mut Setup) -> Result<(), Problems> {
        let rules = Arc::new(open(setup)?.0.for_distance(self.board.distance_between_bases()));
        for structure in &mut self.board.structures {
            let [was, is] = [&self.rules, &rules].map(|rules| u64::from(rules.of(structure.kind).health));
            structure.health = (u64::from(structure.health) * is).div_ceil(was) as u32;
        }
        self.rules = rules;
        self.board.rewire(&self.rules);
        Ok(())
    }

    fn must_act(&self, _seat: Seat) -> bool {
        true
    }

    fn view(&self, seat: Seat) -> View<'_> {
        self.view_of(seat.0)
    }

    fn check(&self, seat: Seat, action: &Action) -> Result<(), String> {
        self.view(seat).check(*action).map_err(|refusal| refusal.to_string())
    }

    fn step(&mut self, actions: &[Option<Action>], _journal: &mut Journal) {
        self.play([0, 1].map(|side| actions[side].unwrap_or(Action::Wait)));
    }

    fn without_input(&self, _seat: Seat, _last: Option<&Action>) -> Option<Action> {
        Some(Action::Wait)
    }

    fn seconds(&self) -> f64 {
        self.tick.seconds(TICKS_PER_SECOND)
    }

    fn tick_limit(&self) -> Ticks {
        self.rules.late.limit
    }

    fn is_over(&self) -> bool {
        self.has_fallen.contains(&true) || self.tick >= self.rules.late.limit
    }

    fn outcome(&self) -> Outcome {
        let winner = (0..2).find(|&side| !self.has_fallen[side] && self.has_fallen[1 - side]).map(Seat);
        Outcome {
            winner,
            scores: (0..2).map(|side| self.board.base(side).map_or(0, |base| base.health.into())).collect(),
        }
    }

    fn measures(&self) -> Vec<f64> {
        let [first, second] = self.tallies;
        vec![
            (first.built + second.built).into(),
            (first.lost + second.lost).into(),
            self.view_of(0).is_late().into(),
        ]
    }

    fn agents(&self) -> Vec<AgentInfo> {
        let agent = |side: usize| AgentInfo {
            id: AgentId(side as u32),
            seat: Some(Seat(side)),
            name: SEATS[side].to_owned(),
        };
        vec![agent(0), agent(1)]
    }

    fn incidents(&self) -> Vec<Incident> {
        let incident = |&Event { side, what, .. }: &Event| {
            let befell = match what {
                Happening::Destroyed(kind) => format!("loses a structure: {}", kind.name()),
                Happening::Darkened(count) => format!("has {count} cut off"),
                _ => return None,
            };
            Some(Incident { agent: Some(AgentId(side as u32)), text: format!("{} {befell}", SEATS[side]) })
        };
        self.events.iter().filter(|event| event.tick == self.tick).filter_map(incident).collect()
    }

    fn checksum(&self, sum: &mut Checksum) {
        sum.add(&(self.tick, self.resources, self.ready_at));
        for structure in &self.board.structures {
            let Structure { side, kind, cell, health, charge, target, .. } = structure;
            sum.add(&(side, kind, cell, health, charge, target, structure.is_powered()));
        }
    }

    fn scene(&self, viewer: Option<Seat>) -> Scene {
        Scene::of(self, viewer.map(|seat| seat.0))
    }

    fn observe(view: &View<'_>) -> Vec<f32> {
        numeric::observe(view)
    }

    fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
        numeric::choices(view)
    }

    fn action(view: &View<'_>, chosen: &[usize]) -> Action {
        numeric::action(view, chosen[0])
    }
}
