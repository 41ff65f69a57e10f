//! The game's frame: whose turn it is, and who sees what. What a step leads to is for the reactions.

mod centres;
mod figures;
mod floor;
mod map;
mod scene;
mod turn;
mod view;

use std::collections::BTreeSet;
use std::sync::Arc;

use centres::Blueprint;
pub use centres::WORDS;
use cunning_core::games::{
    AgentId, AgentInfo, Checksum, Files, Game, Incident, Journal, MeasureInfo, Mind, Outcome, RuleValues,
    Seat, Setup,
};
use cunning_core::{BrainElement, Problem, Problems, Source, Stream, Ticks};
use cunning_tuples::{Centres, Laws, spell};
pub use figures::{RULES_FILE, Rules};
pub use floor::{Cell, Floor, Way};
use map::Map;
pub use scene::{Cue, Happening, Scene};
use serde::{Deserialize, Serialize};
pub use view::View;

/// A tick is one character's step.
pub const TICKS_PER_SECOND: u32 = 5;
const HELL_FILE: &str = "hell.rsp";
const ARENA_FILE: &str = "arena.rsp";
pub const NAMES: [&str; 4] = ["Goblin", "Troll", "Ranger", "Paladin"];
/// The characters' ids are their seats.
const ARENA: AgentId = AgentId(4);
const HELL: AgentId = AgentId(5);
pub const MEASURES: &[MeasureInfo] = &[
    MeasureInfo { name: "rounds", summary: "In each, the living move once." },
    MeasureInfo { name: "deaths", summary: "Characters that left the game." },
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[ts(export_to = "dungeon.ts")]
pub struct Figure {
    pub seat: usize,
    pub cell: Cell,
    pub life: i32,
}

/// A battle to the last one standing, played out in two tuple centres.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dungeon {
    rules: Arc<Rules>,
    pub(crate) centres: Centres,
    /// Kept until the first tick, whose watchers are told of the set-up.
    #[serde(skip)]
    blueprint: Option<Arc<Blueprint>>,
    dice: Stream,
    /// The seats that have yet to move in this round; the next is last.
    pub(crate) order: Vec<usize>,
    round: u32,
    tick: Ticks,
    known_traps: [BTreeSet<Cell>; 4],
    /// Each with the seats that saw it.
    cues: Vec<(Cue, [bool; 4])>,
    graves: [Option<Figure>; 4],

    // The rest is a copy of what the centres hold.
    floor: Arc<Floor>,
    floor_revision: u64,
    figures: [Option<Figure>; 4],
    winner: Option<usize>,
}

fn open(setup: &mut Setup) -> Result<(Rules, Map, [Laws; 2]), Problems> {
    let rules = Rules::read(&setup.files.open(RULES_FILE)?, &setup.set)?;
    let map = Map::read(&setup.files.open(setup.map.as_deref().unwrap_or(&rules.map))?)?;
    let laws =
        [Laws::compile(&setup.files.open(HELL_FILE)?)?, Laws::compile(&setup.files.open(ARENA_FILE)?)?];
    Ok((rules, map, laws))
}

/// The warnings in one of the rules' own files.
pub fn inspect(source: &Source, mut files: Files) -> Option<Result<Vec<Problem>, Problems>> {
    Some(match source.name().rsplit_once('.')?.1.to_lowercase().as_str() {
        _ if cunning_runtime::share_an_engine(source.name(), ARENA_FILE) => {
            Laws::compile(source).map(|laws| laws.warnings().to_vec())
        }
        "map" | "txt" => Map::read(source).map(|_| Vec::new()).map_err(Problems::from),
        "toml" if source.name().ends_with(RULES_FILE) || source.text().contains("[paladin]") => {
            Rules::read(source, &[]).and_then(|rules| {
                Map::read(&files.open(&rules.map).map_err(|problem| source.at_key("map", problem))?)?;
                Ok(Vec::new())
            })
        }
        _ => return None,
    })
}

impl Dungeon {
    fn turn(&self) -> Option<usize> {
        self.order.last().copied().filter(|_| self.winner.is_none())
    }
}

impl Game for Dungeon {
    type View<'a> = View<'a>;
    type Action = Way;
    type Scene = Scene;

    const RULES_READ_AT_START: &'static [&'static str] = &["map", "*.life"];

    /// All but the plans and the laws are maps.
    fn takes_effect(file: &str) -> Option<&'static str> {
        cunning_runtime::engine_for(file).is_err().then_some("in the next match")
    }

    fn start(setup: &mut Setup) -> Result<Dungeon, Problems> {
        let (rules, map, laws) = open(setup)?;
        let rules = Arc::new(rules);
        let blueprint = Blueprint { seed: setup.seed.derive("centres", 0), laws, rules: rules.clone(), map };
        let (order, round, tick, known_traps, cues, graves, floor, floor_revision, figures, winner) =
            Default::default();
        let mut game = Dungeon {
            rules,
            centres: centres::set_up(&blueprint, false)?,
            blueprint: Some(Arc::new(blueprint)),
            dice: setup.seed.derive("order", 0).stream(),
            order,
            round,
            tick,
            known_traps,
            cues,
            graves,
            floor,
            floor_revision,
            figures,
            winner,
        };
        game.read_back(None);
        Ok(game)
    }

    /// A changed map, and changed life points, wait for the next match.
    fn reload(&mut self, setup: &mut Setup) -> Result<(), Problems> {
        let (rules, _, laws) = open(setup)?;
        // Doing it at the first tick would undo this reload.
        self.explain_set_up();
        centres::install(&mut self.centres, &laws);
        centres::change_figures(&mut self.centres, &self.rules, &rules)?;
        self.rules = Arc::new(rules);
        self.read_back(None);
        Ok(())
    }

    fn must_act(&self, seat: Seat) -> bool {
        self.turn() == Some(seat.0)
    }

    fn view(&self, Seat(seat): Seat) -> View<'_> {
        let sees = |other: &Figure| {
            self.figures[seat].is_some_and(|me| self.floor.in_sight(me.cell, other.cell, self.rules.sight))
        };
        View {
            seat,
            round: self.round,
            rules: &self.rules,
            floor: &self.floor,
            seen: self.figures.map(|figure| figure.filter(sees)),
            living: self.figures.map(|figure| figure.is_some()),
            traps: &self.known_traps[seat],
        }
    }

    fn check(&self, seat: Seat, way: &Way) -> Result<(), String> {
        let me = self.figures[seat.0].ok_or("that character is dead")?;
        let reason =
            if *way == Way::Stay { "a character that can move must" } else { "there is a wall that way" };
        if self.floor.allows(me.cell, *way) { Ok(()) } else { Err(reason.to_owned()) }
    }

    fn step(&mut self, actions: &[Option<Way>], journal: &mut Journal) {
        self.play(self.turn().and_then(|seat| actions[seat]), journal);
    }

    fn without_input(&self, seat: Seat, _last: Option<&Way>) -> Option<Way> {
        self.check(seat, &Way::Stay).ok().map(|()| Way::Stay)
    }

    fn seconds(&self) -> f64 {
        self.tick.seconds(TICKS_PER_SECOND)
    }

    fn tick_limit(&self) -> Ticks {
        Ticks(self.rules.limit)
    }

    fn is_over(&self) -> bool {
        self.turn().is_none()
    }

    fn outcome(&self) -> Outcome {
        Outcome {
            winner: self.winner.map(Seat),
            scores: self.figures.map(|figure| figure.map_or(0, |figure| figure.life.into())).into(),
        }
    }

    fn measures(&self) -> Vec<f64> {
        vec![self.round.into(), self.graves.iter().flatten().count() as f64]
    }

    fn agents(&self) -> Vec<AgentInfo> {
        let centres = [(ARENA, WORDS.arena), (HELL, WORDS.hell)].map(|(id, name)| AgentInfo {
            id,
            seat: None,
            name: name.to_string(),
        });
        let character = |&Figure { seat, .. }| AgentInfo {
            id: AgentId(seat as u32),
            seat: Some(Seat(seat)),
            name: NAMES[seat].to_owned(),
        };
        centres.into_iter().chain(self.figures.iter().flatten().map(character)).collect()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.centres.parts()
    }

    fn incidents(&self) -> Vec<Incident> {
        let incident = |&(Cue { seat, what, .. }, _): &(Cue, _)| {
            let befell = match what {
                Happening::Sprang => "springs a trap".to_owned(),
                Happening::Disarmed => "disarms a trap".to_owned(),
                Happening::Attacked(other) => format!("attacks the {}", NAMES[other]),
                Happening::Died => "dies".to_owned(),
                Happening::Changed(_) => return None,
            };
            Some(Incident {
                agent: Some(AgentId(seat as u32)),
                text: format!("the {} {befell}", NAMES[seat]),
            })
        };
        self.cues.iter().filter(|entry| entry.0.tick == self.tick).filter_map(incident).collect()
    }

    fn checksum(&self, sum: &mut Checksum) {
        sum.add(&(self.tick, &self.order, &*self.floor));
        self.centres.tuples(WORDS.arena).iter().for_each(|tuple| sum.add(&spell(tuple)));
    }

    fn scene(&self, viewer: Option<Seat>) -> Scene {
        Scene::of(self, viewer.map(|seat| seat.0))
    }

    /// Both centres, with the chosen one first.
    fn mind(&self, agent: AgentId) -> Option<Mind> {
        let mut picture = self.centres.picture();
        picture
            .centres
            .sort_by_key(|centre| centre.name != if agent == HELL { WORDS.hell } else { WORDS.arena }.name());
        Some(Mind::new("tuples", &picture))
    }

    fn observe(view: &View<'_>) -> Vec<f32> {
        view.numbers()
    }

    fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
        vec![Way::ALL.map(|way| view.allows(way)).into()]
    }

    fn action(_view: &View<'_>, chosen: &[usize]) -> Way {
        Way::ALL[chosen[0]]
    }
}
