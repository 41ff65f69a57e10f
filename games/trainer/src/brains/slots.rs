//! The creatures that opponents field, in slots by role: read from a file, or derived from the data.

use std::sync::Arc;

use cunning_core::games::Files;
use cunning_core::{Problem, Source};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::data::{Build, Charter, Element, League, Moveset, Recent, SpeciesId, Spread, json};
use crate::rules::{Fighter, Physics, Rules};
use crate::sim::duel;
use crate::sim::scenario::{SCENARIOS, contenders};

/// Species tried, by stat product and moves; those of them that the rest are tried against; and those kept.
const TRIED: usize = 360;
const PANEL: usize = 40;
const KEPT: usize = 120;
const MOVESETS_TRIED: usize = 6;
/// The bulkiest of this many kept are tanks, whatever their types.
const ONE_TANK_IN: usize = 7;
const MOST_MEMBERS: usize = 10_000;

/// A creature has the first role that names one of its types, and otherwise the last.
const ROLES: [(&str, &[Element]); 8] = [
    ("mud", &[Element::Ground]),
    ("grass", &[Element::Grass]),
    ("flier", &[Element::Flying]),
    ("brawler", &[Element::Fighting, Element::Rock]),
    ("shade", &[Element::Ghost, Element::Dark]),
    ("water", &[Element::Water, Element::Ice]),
    ("flex", &[]),
    ("tank", &[]),
];

#[derive(Debug)]
pub struct Slot {
    pub name: String,
    pub weight: f64,
    /// The slots that cover its weaknesses.
    pub synergies: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub species: SpeciesId,
    pub moves: Moveset,
    pub difficulty: u8,
    pub weight: f64,
}

#[derive(Deserialize, Serialize)]
struct SlotEntry<T> {
    slot: String,
    weight: f64,
    #[serde(default)]
    synergies: Vec<String>,
    #[serde(alias = "pokemon")]
    creatures: Vec<T>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct MemberEntry {
    species_id: String,
    fast_move: Option<String>,
    charged_moves: Option<Vec<String>>,
    difficulty: u8,
    weight: f64,
}

pub fn open(league: &League, rules: &Rules, files: &mut Files) -> Result<Arc<Vec<Slot>>, Problem> {
    static OPENED: Recent<(Charter, Option<Source>), Vec<Slot>> = Recent::new();
    let written = (!rules.slots.is_empty()).then(|| files.open(&rules.slots)).transpose()?;
    OPENED.get((league.charter.clone(), written), |(_, written)| {
        written.as_ref().map_or_else(|| Ok(derive(league)), |source| read(league, source))
    })
}

pub fn read(league: &League, source: &Source) -> Result<Vec<Slot>, Problem> {
    let entries: Vec<SlotEntry<&RawValue>> = json::parse(source, source.text())?;
    let misplaced = |problem| json::place(source, source.text(), problem);
    if entries.len().max(entries.iter().map(|entry| entry.creatures.len()).sum()) > MOST_MEMBERS {
        return Err(misplaced(Problem::new(format!(
            "there are more creatures or slots than the limit of {MOST_MEMBERS}"
        ))));
    }
    let member = |text: &&RawValue| {
        let MemberEntry { species_id, fast_move, charged_moves, difficulty, weight } =
            json::parse(source, text.get())?;
        let ivs = league
            .find_species(&species_id)
            .ok()
            .and_then(|id| league.typical_spread(id))
            .map(|spread| spread.ivs);
        let admitted = match (difficulty, weight) {
            (4.., _) => Err(Problem::new(format!("`difficulty` is from 0 to 3, not {difficulty}"))),
            (_, ..0.0) => Err(Problem::new("`weight` cannot be below 0")),
            _ => Build { species: species_id, level: None, ivs, fast: fast_move, charged: charged_moves }
                .admit(league),
        };
        admitted
            .map(|(species, _, moves)| Member { species, moves, difficulty, weight })
            .map_err(|problem| json::place(source, text.get(), problem))
    };
    let mut slots = Vec::new();
    for SlotEntry { slot, weight, synergies, creatures } in &entries {
        if let Some(unknown) = synergies.iter().find(|name| entries.iter().all(|entry| entry.slot != **name))
        {
            return Err(misplaced(
                Problem::new(format!("there is no slot `{unknown}`"))
                    .suggesting(unknown, entries.iter().map(|entry| &entry.slot)),
            ));
        }
        slots.push(Slot {
            name: slot.clone(),
            weight: *weight,
            synergies: synergies.clone(),
            members: creatures.iter().map(member).collect::<Result<_, _>>()?,
        });
    }
    match slots.iter().all(|slot| slot.members.is_empty()) {
        true => Err(misplaced(Problem::new("the slots have no creatures"))),
        false => Ok(slots),
    }
}

/// In the form that [`read`] takes.
pub fn written(league: &League, slots: &[Slot]) -> impl Serialize + use<> {
    let key = |id| league.named_move(id).key.clone();
    let member = |Member { species, moves, difficulty, weight }| MemberEntry {
        species_id: league.species(species).key.clone(),
        fast_move: Some(key(moves.fast)),
        charged_moves: Some(moves.charged().map(key).collect()),
        difficulty,
        weight,
    };
    let entry = |slot: &Slot| SlotEntry {
        slot: slot.name.clone(),
        weight: slot.weight,
        synergies: slot.synergies.clone(),
        creatures: slot.members.iter().copied().map(member).collect(),
    };
    slots.iter().map(entry).collect::<Vec<_>>()
}

struct Trial {
    fighter: Fighter,
    /// Its two best, best first.
    movesets: Vec<Moveset>,
    strength: f64,
}

/// Margins count only so far, or frail creatures that win big and lose often would head the list.
fn mean_rating<'a>(physics: &Physics, fighter: &Fighter, foes: impl Iterator<Item = &'a Fighter>) -> f64 {
    let rate =
        |foe| duel::ratings(physics, contenders([fighter, foe], [1, 1], SCENARIOS[0]))[0].clamp(400, 600);
    let (sum, count) =
        foes.map(rate).fold((0.0, 0.0), |(sum, count), rating| (sum + f64::from(rating), count + 1.0));
    sum / f64::max(count, 1.0)
}

/// The strongest species, strongest first, by their ratings against a panel of their peers.
fn try_out(league: &League, physics: &Physics) -> Vec<Trial> {
    let usual = |(id, spread): (SpeciesId, Spread)| {
        (Fighter::new(league, (id, spread, league.movesets(id)[0])), spread)
    };
    let promise = |Fighter { attack, defence, full_hp, fast, .. }: &Fighter| {
        attack * defence * f64::from(*full_hp) * (fast.power + 1.5 * f64::from(fast.energy))
            / f64::from(fast.turns)
    };
    let mut tried: Vec<_> = league.fieldable().map(usual).collect();
    tried.sort_by(|a, b| promise(&b.0).total_cmp(&promise(&a.0)));
    tried.truncate(TRIED);
    let panel: Vec<&Fighter> = tried
        .iter()
        .map(|tried| &tried.0)
        .step_by(tried.len().div_ceil(PANEL * 2).max(1))
        .take(PANEL)
        .collect();
    let trial = |(usual, spread): &(Fighter, Spread)| {
        let with = |moves| Fighter::new(league, (usual.species, *spread, moves));
        let rated = league
            .movesets(usual.species)
            .iter()
            .take(MOVESETS_TRIED)
            .map(|&moves| (mean_rating(physics, &with(moves), panel.iter().copied()), moves));
        let mut rated: Vec<_> = rated.collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        Trial {
            fighter: with(rated[0].1),
            movesets: rated.iter().take(2).map(|rated| rated.1).collect(),
            strength: rated[0].0,
        }
    };
    let mut trials: Vec<_> = tried.iter().map(trial).collect();
    trials.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    trials.truncate(KEPT);
    trials
}

/// It goes by the shipped physics, so that tuning the rules does not reshuffle the rosters.
pub fn derive(league: &League) -> Vec<Slot> {
    let physics = Rules::shipped().battle.with(league.settings);
    let trials = try_out(league, &physics);
    let bulk = |trial: &Trial| trial.fighter.defence * f64::from(trial.fighter.full_hp);
    let role_of = |trial: &Trial| match trials.iter().filter(|other| bulk(other) > bulk(trial)).count()
        < trials.len() / ONE_TANK_IN
    {
        true => ROLES.len() - 1,
        false => ROLES
            .iter()
            .position(|role| role.1.iter().any(|element| trial.fighter.types.contains(element)))
            .unwrap_or(ROLES.len() - 2),
    };
    let roles = ROLES.iter().enumerate().map(|(index, role)| {
        (role.0, trials.iter().filter(|trial| role_of(trial) == index).collect::<Vec<_>>())
    });
    let roles: Vec<_> = roles.filter(|role| !role.1.is_empty()).collect();
    let strength = |members: &[&Trial], foes: &[&Fighter]| {
        members.iter().map(|trial| mean_rating(&physics, &trial.fighter, foes.iter().copied())).sum::<f64>()
            / members.len() as f64
    };

    let slot = |(name, members): &(&str, Vec<&Trial>)| {
        let mut threats: Vec<_> =
            trials.iter().map(|trial| (strength(members, &[&trial.fighter]), &trial.fighter)).collect();
        threats.sort_by(|a, b| a.0.total_cmp(&b.0));
        let threats: Vec<_> = threats.iter().take(trials.len().div_ceil(5)).map(|threat| threat.1).collect();
        let mut covers: Vec<_> = roles
            .iter()
            .filter(|role| role.0 != *name)
            .map(|role| (strength(&role.1, &threats), role.0))
            .collect();
        covers.sort_by(|a, b| b.0.total_cmp(&a.0));
        let entries = members.iter().enumerate().flat_map(|(rank, trial)| {
            let difficulty = 3 - (4 * rank / members.len()) as u8;
            trial.movesets.iter().zip([3.0, 1.0]).map(move |(&moves, weight)| Member {
                species: trial.fighter.species,
                moves,
                difficulty,
                weight,
            })
        });
        let synergies = covers.iter().take(2).map(|cover| cover.1.to_owned()).collect();
        Slot {
            name: (*name).to_owned(),
            weight: (40.0 * members.len() as f64 / trials.len() as f64).ceil(),
            synergies,
            members: entries.collect(),
        }
    };
    roles.iter().map(slot).collect()
}
