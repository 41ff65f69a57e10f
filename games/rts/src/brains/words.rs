//! What a plan can ask and do.

use std::fmt::Write;
use std::sync::LazyLock;

use cunning_bdi::{FromTerm, Host, Symbol, Term, Verdict, Vocabulary, WordKind};

use super::percepts::{PERCEPTS, SIDES, rounded};
use super::survey::Survey;
use crate::rules::{Action, Cell, Kind};

/// What an agent is lent for one turn.
pub struct Turn<'a> {
    pub survey: Survey<'a>,
    pub order: Option<Action>,
}

pub struct Field;

impl Host for Field {
    type Context<'a> = Turn<'a>;
}

impl FromTerm for Kind {
    const EXPECTED: &'static str = "`collector`, `attack` or `defence`";

    fn from_term(term: &Term) -> Option<Kind> {
        Kind::BUILT.into_iter().find(|&kind| *term == kind.into())
    }
}

/// Whether it is the foe.
struct Side(bool);

impl FromTerm for Side {
    const EXPECTED: &'static str = "`me` or `foe`";

    fn from_term(term: &Term) -> Option<Side> {
        SIDES.iter().position(|&side| Some(side) == Symbol::from_term(term)).map(|index| Side(index == 1))
    }
}

/// Far enough off any map, and small enough that no sum of them overflows.
const FARTHEST: i32 = 1 << 24;

fn cell(x: i32, y: i32) -> Cell {
    Cell { x: x.clamp(-FARTHEST, FARTHEST), y: y.clamp(-FARTHEST, FARTHEST) }
}

impl FromTerm for Cell {
    const EXPECTED: &'static str = "a cell, such as `at(2, 3)`";

    fn from_term(term: &Term) -> Option<Cell> {
        let [x, y] = term.arguments() else { return None };
        Some(cell(i32::from_term(x)?, i32::from_term(y)?))
    }
}

fn pair(cell: Cell) -> (i32, i32) {
    (cell.x, cell.y)
}

fn prospect(cell: Cell, gain: f64) -> (i32, i32, f64) {
    (cell.x, cell.y, rounded(gain, 100.0))
}

impl Turn<'_> {
    /// A second action in one turn waits for the next.
    fn take(&mut self, action: Action) -> Verdict {
        if self.order.is_some() {
            return Verdict::Underway;
        }
        self.order = Some(action).filter(|&action| self.survey.view.check(action).is_ok());
        self.order.is_some().into()
    }
}

pub static WORDS: LazyLock<Vocabulary<Field>> = LazyLock::new(|| {
    let words = PERCEPTS.iter().fold(Vocabulary::<Field>::new().closed(), |words, (signature, about)| {
        words.percept(signature, about)
    });
    let words = words
        .action(
            "build(Kind, X, Y)",
            "Builds a `collector`, an `attack` or a `defence`.",
            |turn, (kind, x, y)| turn.take(Action::Build(kind, cell(x, y))),
        )
        .action("scrap(X, Y)", "Removes one of its own structures.", |turn, (x, y)| {
            turn.take(Action::Scrap(cell(x, y)))
        })
        .action("wait", "Lets the turn go by.", |turn, ()| turn.take(Action::Wait));
    with_links(with_sites(with_facts(words)))
});

fn with_facts(words: Vocabulary<Field>) -> Vocabulary<Field> {
    words
        .query(
            "map.distance(X1, Y1, X2, Y2, D)",
            "The larger of the two differences.",
            |_, (x1, y1, x2, y2)| Some((cell(x1, y1).distance(cell(x2, y2)),)),
        )
        .query(
            "map.gap(X, Y, Cells, D)",
            "The distance to the nearest of a list of cells, such as `[at(2, 3)]`.",
            |_, (x, y, cells): (_, _, Vec<Cell>)| Some((cells.iter().map(|other| other.distance(cell(x, y))).min()?,)),
        )
        .query(
            "map.guns(X, Y, Theirs, Ours)",
            "The powered attack structures that have a cell in range.",
            |turn, (x, y)| {
                let bearing = turn.survey.bearing(cell(x, y));
                Some((u32::from(bearing.exposure), u32::from(bearing.cover)))
            },
        )
        .test("map.shielded(X, Y)", "One of its defences shields the cell.", |turn, (x, y)| {
            turn.survey.bearing(cell(x, y)).is_shielded
        })
        .query(
            "map.aim(X, Y, Kind, AtX, AtY)",
            "What an attack structure built on a cell would fire at.",
            |turn, (x, y)| turn.survey.aim(cell(x, y)).map(|enemy| (enemy.kind, enemy.cell.x, enemy.cell.y)),
        )
        .query(
            "map.nearest_enemy(X, Y, AtX, AtY)",
            "The enemy structure that is nearest to a cell.",
            |turn, (x, y)| turn.survey.nearest_enemy(cell(x, y)).map(|enemy| pair(enemy.cell)),
        )
        .query(
            "map.enemy_within(Reach, Kind, X, Y)",
            "Each enemy structure that is so near to one of its own, the nearest to its base first.",
            |turn, (reach,)| {
                turn.survey
                    .enemies_within(reach)
                    .into_iter()
                    .map(|enemy| (enemy.kind, enemy.cell.x, enemy.cell.y))
                    .collect::<Vec<_>>()
            },
        )
        .query(
            "map.obstruction(AtX, AtY, X, Y)",
"Its attack or defence structure, with no enemy in range, that stands where a collector would go toward a target.",
|turn, (x, y)| turn.survey.obstruction(cell(x, y)).map(pair),
        )
}

fn with_sites(words: Vocabulary<Field>) -> Vocabulary<Field> {
    words
        .query(
            "map.firing_site(AtX, AtY, X, Y)",
            "The safest buildable cell in range of a target, preferring one that would fire at that very target.",
            |turn, (x, y)| turn.survey.firing_site(cell(x, y)).map(pair),
        )
        .query(
            "map.shield_site(AtX, AtY, X, Y, Wards)",
            "The cell beside one of its structures where a defence would shield the most that are exposed and bare, and how many.",
            |turn, (x, y)| turn.survey.shield_site(cell(x, y)).map(|(site, wards)| (site.x, site.y, wards)),
        )
        .query("map.nearest_site(AtX, AtY, X, Y)", "The buildable cell that is nearest to a target.", |turn, (x, y)| {
            turn.survey.nearest_site(cell(x, y), None).map(pair)
        })
        .query("map.sector_site(S, AtX, AtY, X, Y)", "The same, within a sector.", |turn, (sector, x, y)| {
            turn.survey.nearest_site(cell(x, y), Some(sector)).map(pair)
        })
        .query(
            "map.step_toward(AtX, AtY, X, Y)",
            "Where a collector, out of the enemy's range, carries its power nearer to a target. The way to the enemy's base goes round rocks.",
            |turn, (x, y)| turn.survey.step_toward(cell(x, y)).map(pair),
        )
        .query(
            "map.sheltered_site(AtX, AtY, X, Y)",
            "A cell for a collector that is only to earn: out of the enemy's reach and fed twice if it can be, and then near the given one.",
            |turn, (x, y)| turn.survey.sheltered_site(cell(x, y)).map(pair),
        )
        .query(
            "map.earning_site(X, Y, Payback)",
            "The cell, out of the enemy's range, where a collector would earn most, and the seconds that it would take to earn its cost. A cell that the enemy can get at is ranked as if it earned half.",
            |turn, ()| turn.survey.earning_site().map(|(site, seconds)| (site.x, site.y, seconds.round())),
        )
        .query(
            "map.forecast(Kind, X, Y, Gain)",
            "Each cell where a structure would help in the fighting if nothing else were built, the best first. `Gain` is what it would destroy and save, less what it would lose, over its cost. A collector is judged together with the best attack structure that it makes possible.",
            |turn, (kind,)| turn.survey.forecast(kind).iter().map(|it| prospect(it.cell, it.gain)).collect::<Vec<_>>(),
        )
}

fn with_links(words: Vocabulary<Field>) -> Vocabulary<Field> {
    words
        .query(
            "map.weak_link(Side, X, Y, Loss)",
            "Each collector whose loss would darken other structures, and how many; the worst first.",
            |turn, (Side(is_foe),)| {
                let links = turn.survey.weak_links(turn.survey.view.side ^ usize::from(is_foe));
                links.iter().filter(|link| link.1 > 0).map(|(cell, loss)| (cell.x, cell.y, *loss)).collect::<Vec<_>>()
            },
        )
        .query("map.bypass(AtX, AtY, X, Y)", "Where a collector would carry power round one of its weak links.", |turn, (x, y)| {
            turn.survey.bypass(cell(x, y)).map(pair)
        })
        .query(
            "map.repair(X, Y, Length, Gain)",
            "The first collector of the shortest chain, of up to 6, to its dark structures; the chain's length; and how many it lights.",
            |turn, ()| turn.survey.repair().map(|repair| (repair.site.x, repair.site.y, repair.length, repair.gain)),
        )
}

pub fn reference() -> String {
    let mut page = "# What an RTS agent can use\n\n\
        `Side` is `me` or `foe`. `Kind` is `base`, `collector`, `attack` or `defence`. Cells count from 0 at the top left.\n"
        .to_owned();
    for (kind, heading) in
        [(WordKind::Percept, "Beliefs"), (WordKind::Query, "Geometry"), (WordKind::Action, "Actions")]
    {
        let inputs =
            |count: usize| if kind == WordKind::Query { format!(" {count} |") } else { String::new() };
        let columns = if kind == WordKind::Query {
            "| Word | Inputs | Means |\n|---|---:|---|"
        } else {
            "| Word | Means |\n|---|---|"
        };
        let _ = writeln!(page, "\n## {heading}\n\n{columns}");
        for word in WORDS.words().iter().filter(|word| word.kind == kind) {
            let _ = writeln!(page, "| `{}` |{} {} |", word.signature, inputs(word.inputs), word.about);
        }
    }
    page
}
