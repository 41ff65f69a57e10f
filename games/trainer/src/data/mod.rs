//! Species and moves, as a data file gives them and a league limits them.

mod build;
mod elements;
mod gamemaster;
pub mod json;
pub mod keys;
mod movesets;
mod stats;
pub mod teams;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use cunning_core::games::Recent;
use cunning_core::{Problem, Source};
use serde::{Deserialize, Serialize};

pub use build::Build;
pub use elements::{Element, Potency};
pub use gamemaster::Settings;
pub use movesets::Moveset;
pub use stats::{BaseStats, HIGHEST_IV, MULTIPLIERS, Spread};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SpeciesId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MoveId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub id: MoveId,
    pub element: Element,
    /// 0 for a charged move.
    pub turns: u8,
    /// Gained by a fast move, and paid for a charged one.
    pub energy: i32,
    pub power: f64,
    /// Of the stages below; 0 if it has no effect.
    pub chance: f64,
    /// Added to the attack and defence stages of its user, and of the defender.
    pub own_stages: [i8; 2],
    pub foe_stages: [i8; 2],
}

#[derive(Debug)]
pub struct NamedMove {
    pub key: String,
    pub name: String,
    pub figures: Move,
}

#[derive(Debug)]
pub struct Species {
    pub key: String,
    pub name: String,
    /// A hint to the page, which draws it.
    pub shape: Option<String>,
    pub base: BaseStats,
    pub types: [Element; 2],
    pub is_shadow: bool,
    /// Whether a player could field it in some league, and so an opponent may.
    pub is_obtainable: bool,
    /// Why none can enter this league, if that is so.
    pub barred: Option<String>,
    /// Its CP once it is purified, if that is what keeps it from having Return in this league.
    pub purified_cp: Option<u32>,
    pub fast: Vec<MoveId>,
    pub charged: Vec<MoveId>,
    spreads: OnceLock<Vec<Spread>>,
    typical_spread: OnceLock<Option<Spread>>,
    movesets: OnceLock<Vec<Moveset>>,
}

/// All that a [`League`] is made from, and what is stored of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charter {
    pub data: Source,
    pub cp_limit: u32,
    pub level_limit: f64,
    /// How many of each species' best spreads are kept.
    pub spreads: usize,
    /// Under version 1 of the rules, which only replays have, a creature can be of any level, however it was got.
    #[serde(skip)]
    pub has_no_floors: bool,
}

#[derive(Debug)]
pub struct League {
    pub charter: Charter,
    pub settings: Settings,
    species: Vec<Species>,
    moves: Vec<NamedMove>,
    species_by_key: BTreeMap<String, SpeciesId>,
    moves_by_key: BTreeMap<String, MoveId>,
    /// The entries that could not be modelled, by key, with why.
    skipped: Vec<(String, Problem)>,
}

impl League {
    pub fn open(charter: Charter) -> Result<Arc<League>, Problem> {
        static OPENED: Recent<Charter, League> = Recent::new();
        OPENED.get_or_make(charter, gamemaster::read)
    }

    pub fn species(&self, SpeciesId(id): SpeciesId) -> &Species {
        &self.species[usize::from(id)]
    }

    pub fn all_species(&self) -> impl Iterator<Item = (SpeciesId, &Species)> {
        (0..).map(SpeciesId).zip(&self.species)
    }

    pub fn named_move(&self, MoveId(id): MoveId) -> &NamedMove {
        &self.moves[usize::from(id)]
    }

    pub fn all_moves(&self) -> &[NamedMove] {
        &self.moves
    }

    pub fn warnings(&self) -> Vec<Problem> {
        self.skipped.iter().map(|(_, problem)| problem.clone()).collect()
    }

    pub fn find_species(&self, key: &str) -> Result<SpeciesId, Problem> {
        self.find(&self.species_by_key, "species", key)
    }

    /// Why a species of the data cannot enter, if it cannot.
    pub fn bar_on(&self, key: &str) -> Option<&str> {
        match self.find_species(key) {
            Ok(id) => self.species(id).barred.as_deref(),
            Err(_) => {
                self.skipped.iter().any(|skipped| skipped.0 == key).then_some("it was skipped in the data")
            }
        }
    }

    pub fn find_move(&self, key: &str) -> Result<MoveId, Problem> {
        self.find(&self.moves_by_key, "move", key)
    }

    fn find<T: Copy>(&self, index: &BTreeMap<String, T>, kind: &str, key: &str) -> Result<T, Problem> {
        let in_any_case =
            || index.iter().find(|known| known.0.eq_ignore_ascii_case(key.trim())).map(|known| known.1);
        index.get(key).or_else(in_any_case).copied().ok_or_else(|| {
            match self.skipped.iter().find(|skipped| skipped.0 == key) {
                Some((_, why)) => Problem::new(why.message.clone()),
                None => Problem::new(format!("there is no {kind} `{key}` in {}", self.charter.data.name()))
                    .suggesting(key, index.keys()),
            }
        })
    }

    /// A species' best spreads within the limits, by stat product. Empty if it is too strong at level 1.
    pub fn spreads(&self, id: SpeciesId) -> &[Spread] {
        let Species { base, spreads, .. } = self.species(id);
        spreads.get_or_init(|| {
            let all = (0..=HIGHEST_IV)
                .flat_map(|a| (0..=HIGHEST_IV).flat_map(move |d| (0..=HIGHEST_IV).map(move |h| [a, d, h])));
            let mut ranked: Vec<_> = all
                .filter_map(|ivs| self.raised(id, ivs))
                .map(|spread| (base.at(spread).product(), spread))
                .collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            ranked.into_iter().take(self.charter.spreads).map(|(_, spread)| spread).collect()
        })
    }

    /// These IVs at the highest level within the limits.
    pub fn raised(&self, id: SpeciesId, ivs: [u8; 3]) -> Option<Spread> {
        self.species(id).base.raised(ivs, self.charter.cp_limit, self.charter.level_limit)
    }

    /// A good spread that takes no search: the guess at a stranger's.
    pub fn typical_spread(&self, id: SpeciesId) -> Option<Spread> {
        let tried = [[0, 0, 0], [3, 13, 13], [15, 15, 15]].into_iter().filter_map(|ivs| self.raised(id, ivs));
        let product = |spread: &Spread| self.species(id).base.at(*spread).product();
        *self
            .species(id)
            .typical_spread
            .get_or_init(|| tried.max_by(|a, b| product(a).total_cmp(&product(b))))
    }

    /// The species that a trainer could bring, each with its typical spread.
    pub fn fieldable(&self) -> impl Iterator<Item = (SpeciesId, Spread)> {
        let obtainable =
            self.all_species().filter(|(_, species)| species.is_obtainable && species.barred.is_none());
        obtainable.filter_map(|(id, _)| Some((id, self.typical_spread(id)?)))
    }

    /// The sets of moves that a species might have, likeliest first.
    pub fn movesets(&self, id: SpeciesId) -> &[Moveset] {
        self.species(id).movesets.get_or_init(|| movesets::ranked(self, self.species(id)))
    }
}
