//! What the page shows of species and moves, and all of them for the team builder.

use serde::Serialize;
use ts_rs::TS;

use crate::data::{Element, League, MULTIPLIERS, MoveId, NamedMove, Potency, SpeciesId};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
pub struct Kind {
    key: String,
    name: String,
    shape: Option<String>,
    types: Vec<Element>,
    is_shadow: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
pub struct MoveCard {
    key: String,
    name: String,
    element: Element,
    power: f64,
    energy: i32,
    /// 0 for a charged move.
    turns: u8,
    chance: f64,
    own_stages: [i8; 2],
    foe_stages: [i8; 2],
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "trainer.ts")]
struct Listing {
    kind: Kind,
    /// The same for a species and its shadow, of which a roster may have one.
    family: String,
    /// Attack, defence and HP.
    base: [f64; 3],
    /// Indexes into the moves, the usual ones first.
    fast: Vec<u16>,
    charged: Vec<u16>,
    /// Attack, defence and HP at a typical spread.
    typical: [f64; 3],
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
pub struct Catalog {
    file: String,
    cp_limit: u32,
    level_limit: f64,
    /// For each level from 1, in half steps.
    multipliers: Vec<f64>,
    species: Vec<Listing>,
    moves: Vec<MoveCard>,
    /// Each attacking type, with the types that it is strong against, resisted by and shrugged off by.
    chart: Vec<(Element, [Vec<Element>; 3])>,
    /// Why entries of the file were left out.
    skipped: Vec<String>,
}

impl Kind {
    pub fn of(league: &League, id: SpeciesId) -> Kind {
        let species = league.species(id);
        let types = species.types.into_iter().filter(|&element| element != Element::None).collect();
        Kind {
            key: species.key.clone(),
            name: species.name.clone(),
            shape: species.shape.clone(),
            types,
            is_shadow: species.is_shadow,
        }
    }
}

impl MoveCard {
    pub fn of(NamedMove { key, name, figures }: &NamedMove) -> MoveCard {
        let crate::data::Move { element, power, energy, turns, chance, own_stages, foe_stages, .. } =
            *figures;
        MoveCard {
            key: key.clone(),
            name: name.clone(),
            element,
            power,
            energy,
            turns,
            chance,
            own_stages,
            foe_stages,
        }
    }
}

impl Catalog {
    pub fn of(league: &League) -> Catalog {
        let list = |(id, spread)| {
            let (species, usual) = (league.species(id), league.movesets(id)[0]);
            let usual_first = |known: &[MoveId]| {
                let mut known = known.to_vec();
                known.sort_by_key(|&id| (id != usual.fast && id != usual.first, Some(id) != usual.second));
                known.into_iter().map(|id| id.0).collect()
            };
            let stats = species.base.at(spread);
            let typical = [stats.attack.round(), stats.defence.round(), stats.hp.into()];
            Listing {
                kind: Kind::of(league, id),
                family: super::family(league, id).to_owned(),
                base: species.base.0,
                fast: usual_first(&species.fast),
                charged: usual_first(&species.charged),
                typical,
            }
        };
        let relations = |attack: Element| {
            let with = |potency| {
                Element::ALL.into_iter().filter(|&defender| attack.against(defender) == potency).collect()
            };
            (attack, [Potency::Strong, Potency::Resisted, Potency::Shrugged].map(with))
        };
        Catalog {
            file: league.charter.data.name().to_owned(),
            cp_limit: league.charter.cp_limit,
            level_limit: league.charter.level_limit,
            multipliers: MULTIPLIERS.into(),
            species: league.fieldable().map(list).collect(),
            moves: league.all_moves().iter().map(MoveCard::of).collect(),
            chart: Element::ALL.map(relations).into(),
            skipped: league.warnings().into_iter().map(|problem| problem.message).collect(),
        }
    }
}
