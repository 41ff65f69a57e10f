//! Derives from the data the creatures that opponents field, in slots by role.

use std::sync::Arc;

use cunning_core::Problem;
use cunning_core::games::Files;
use cunning_core::games::Recent;

use crate::data::teams::{Member, Slot, Teams};
use crate::data::{Charter, Element, League, Moveset, SpeciesId, Spread};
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

/// Those of the rules' file, or else derived ones.
pub fn open(league: &League, rules: &Rules, files: &mut Files) -> Result<Arc<Teams>, Problem> {
    static DERIVED: Recent<Charter, Teams> = Recent::new();
    match rules.slots.is_empty() {
        true => DERIVED
            .get_or_make(league.charter.clone(), |_| Ok(Teams { slots: derive(league), ..Teams::default() })),
        false => Teams::open(league, files.open(&rules.slots)?),
    }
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
                role: None,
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
