//! A view as beliefs.

use std::sync::LazyLock;

use cunning_bdi::{Symbol, Term};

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
    fn from(kind: Kind) -> Term {
        KINDS[kind as usize].into()
    }
}

fn rounded(number: f64, places: f64) -> f64 {
    (number * places).round() / places
}

pub fn percepts(survey: &Survey<'_>, turn: u32, skill: f64) -> Vec<Term> {
    let (view, names) = (&survey.view, &*NAMES);
    let mut all = vec![
        Term::literal(names.turn, (turn,)),
        Term::literal(names.seconds, (view.tick.seconds(TICKS_PER_SECOND),)),
        Term::literal(names.skill, (skill,)),
        Term::literal(names.resources, (view.resources,)),
    ];
    all.extend(view.is_late().then(|| names.late.into()));
    all.extend(Kind::BUILT.map(|kind| Term::literal(names.cost, (kind, view.rules.of(kind).cost))));
    all.extend(survey.sites().iter().map(|(cell, _)| Term::literal(names.buildable, (cell.x, cell.y))));
    for (side, who) in [view.side, view.foe()].into_iter().zip(*SIDES) {
        all.push(Term::literal(names.income, (who, rounded(view.income(side), 100.0))));
        all.push(Term::literal(names.base, (who, survey.base(side).x, survey.base(side).y)));
        let live = |kind: Kind| view.board.of(side).filter(|structure| structure.is_live(side, kind)).count();
        all.extend(Kind::BUILT.map(|kind| Term::literal(names.count, (who, kind, live(kind)))));
        for structure in view.board.of(side) {
            let (cell, health) = (
                structure.cell,
                f64::from(structure.health) / f64::from(view.rules.of(structure.kind).health),
            );
            all.push(Term::literal(
                names.structure,
                (who, structure.kind, cell.x, cell.y, rounded(health, 100.0)),
            ));
            all.extend((!structure.is_powered()).then(|| Term::literal(names.dark, (who, cell.x, cell.y))));
        }
    }
    let threats =
        survey.enemies_within(THREAT_REACH).into_iter().filter(|near| near.is_live(view.foe(), Kind::Attack));
    all.extend(
        threats
            .map(|gun| Term::literal(names.threat, (gun.cell.x, gun.cell.y, survey.bearing(gun.cell).cover))),
    );
    all.extend(
        survey
            .under_fire()
            .into_iter()
            .map(|(own, guns)| Term::literal(names.under_fire, (own.kind, own.cell.x, own.cell.y, guns))),
    );
    all.extend(summary(survey));
    all
}

fn summary(survey: &Survey<'_>) -> Vec<Term> {
    let (sectors, names) = (survey.sectors(), &*NAMES);
    let outline = |index: usize| {
        Term::literal(
            names.sector,
            (index, sectors[index].centre.x, sectors[index].centre.y, sectors[index].room),
        )
    };
    let mut all: Vec<Term> = (0..SECTORS).map(outline).collect();
    for (side, who) in SIDES.into_iter().enumerate() {
        for (arm, kind) in [Kind::Attack, Kind::Defence].into_iter().enumerate() {
            let densities = sectors
                .map(|sector| f64::from(sector.structures[side][arm]) / f64::from(sector.cells.max(1)));
            all.extend((0..SECTORS).map(|index| {
                Term::literal(names.density, (index, who, kind, rounded(densities[index], 1e7)))
            }));
            all.push(Term::literal(
                names.average,
                (who, kind, rounded(densities.iter().sum::<f64>() / SECTORS as f64, 1e7)),
            ));
        }
    }
    all
}
