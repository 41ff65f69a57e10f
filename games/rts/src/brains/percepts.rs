//! A view as beliefs.

use std::sync::LazyLock;

use cunning_bdi::{Symbol, Term};

use super::percept_cache::PerceptCache;
use super::survey::{SECTORS, Survey};
use crate::rules::{Kind, TICKS_PER_SECOND};

/// An enemy attack structure this near to one of its own is a threat, whether or not it is firing yet.
const THREAT_REACH: i32 = 4;

macro_rules! percepts {
    ($($name:ident $arguments:literal $about:literal)*) => {
        pub const PERCEPTS: &[(&str, &str)] = &[$((concat!(stringify!($name), $arguments), $about)),*];
        struct Names { $($name: Symbol),* }
        static NAMES: LazyLock<Names> = LazyLock::new(|| Names { $($name: Symbol::new(stringify!($name))),* });
    };
}

percepts! {
    turn "(N)" "Counts its chances to act, from 1."
    seconds "(T)" "Game time."
    late "" "Shields have weakened, and the bases decay."
    skill "(S)" "The brain's option, from 0 to 1."
    resources "(R)" "What it has to spend."
    income "(Side, I)" "Resources a second."
    cost "(Kind, C)" "Of a collector, an attack or a defence."
    base "(Side, X, Y)" "Where a base stands."
    structure "(Side, Kind, X, Y, Health)" "Every structure, with its share of full health."
    dark "(Side, X, Y)" "A structure without power."
    count "(Side, Kind, N)" "How many of a kind are powered."
    buildable "(X, Y)" "A free cell that it powers."
    threat "(X, Y, Guns)" "A powered enemy attack within 4 cells of one of its structures, and how many of its own have that in range."
    under_fire "(Kind, X, Y, Guns)" "One of its structures, and how many fire at it."
    sector "(S, X, Y, Room)" "One of the 3 by 3 sectors, from 0 at the top left: its centre, and how many of its cells are buildable."
    density "(S, Side, Kind, D)" "A sector's attack or defence structures, divided by its cells."
    average "(Side, Kind, D)" "That density, averaged over the sectors."
}

static KINDS: LazyLock<[Symbol; 4]> = LazyLock::new(|| Kind::ALL.map(|kind| kind.name().into()));
/// Its own side, and the other.
pub static SIDES: LazyLock<[Symbol; 2]> = LazyLock::new(|| ["me", "foe"].map(Symbol::new));

impl From<Kind> for Term {
    #[inline]
    fn from(kind: Kind) -> Term {
        KINDS[kind as usize].into()
    }
}

pub fn rounded(number: f64, places: f64) -> f64 {
    (number * places).round() / places
}

pub fn percepts(survey: &Survey<'_>, turn: u32, skill: f64, cache: &mut PerceptCache) -> Vec<Term> {
    let (view, names) = (&survey.view, &*NAMES);
    cache.add(names.turn, (turn,));
    cache.add(names.seconds, (view.tick.seconds(TICKS_PER_SECOND),));
    cache.add(names.skill, (skill,));
    cache.add(names.resources, (view.resources,));
    if view.is_late() {
        cache.add(names.late, ());
    }
    for kind in Kind::BUILT {
        cache.add(names.cost, (kind, view.rules.of(kind).cost));
    }
    for (cell, _) in survey.sites() {
        cache.add(names.buildable, (cell.x, cell.y));
    }
    for (side, who) in [view.side, view.foe()].into_iter().zip(*SIDES) {
        cache.add(names.income, (who, rounded(view.income(side), 100.0)));
        cache.add(names.base, (who, survey.base(side).x, survey.base(side).y));
        let mut powered = [0_u32; Kind::ALL.len()];
        view.board.of(side).for_each(|it| powered[it.kind as usize] += u32::from(it.is_powered()));
        for kind in Kind::BUILT {
            cache.add(names.count, (who, kind, powered[kind as usize]));
        }
        for structure in view.board.of(side) {
            let (cell, full) = (structure.cell, view.rules.of(structure.kind).health);
            let share = f64::from(structure.health) / f64::from(full);
            let health = if structure.health == full { 1.0 } else { rounded(share, 100.0) };
            cache.add(names.structure, (who, structure.kind, cell.x, cell.y, health));
            if !structure.is_powered() {
                cache.add(names.dark, (who, cell.x, cell.y));
            }
        }
    }
    for gun in survey.enemies_within(THREAT_REACH) {
        if gun.is_live(view.foe(), Kind::Attack) {
            cache.add(names.threat, (gun.cell.x, gun.cell.y, u32::from(survey.bearing(gun.cell).cover)));
        }
    }
    for (own, guns) in survey.under_fire() {
        cache.add(names.under_fire, (own.kind, own.cell.x, own.cell.y, guns));
    }
    add_summary(survey, cache);
    cache.take()
}

fn add_summary(survey: &Survey<'_>, cache: &mut PerceptCache) {
    let (sectors, names) = (survey.sectors(), &*NAMES);
    for (index, sector) in sectors.iter().enumerate() {
        cache.add(names.sector, (index, sector.centre.x, sector.centre.y, sector.room));
    }
    for (side, who) in SIDES.into_iter().enumerate() {
        for (arm, kind) in [Kind::Attack, Kind::Defence].into_iter().enumerate() {
            let densities = sectors
                .map(|sector| f64::from(sector.structures[side][arm]) / f64::from(sector.cells.max(1)));
            for (index, density) in densities.into_iter().enumerate() {
                cache.add(names.density, (index, who, kind, rounded(density, 1e7)));
            }
            let average = densities.iter().sum::<f64>() / SECTORS as f64;
            cache.add(names.average, (who, kind, rounded(average, 1e7)));
        }
    }
}
