//! All that Rust says to the two centres, and all that it reads from them.

use std::sync::{Arc, LazyLock};

use cunning_core::{Problem, Seed};
use cunning_tuples::{Centres, FromTerm, FromTerms, Laws, Primitive, Request, Symbol, Term, atom, parse};

use super::floor::{Cell, Floor};
use super::map::Map;
use super::{Figure, NAMES, Rules};

/// Far more than a step of the shipped laws takes, and little enough that a loop does not stall the studio.
const BUDGET: u64 = 200_000;
/// Three times what the largest map takes.
pub const CAPACITY: usize = 150_000;

pub struct Words {
    pub hell: Symbol,
    pub arena: Symbol,
    pub dungeon: Symbol,
    pub wall: Symbol,
    pub trap: Symbol,
    pub characters: [Symbol; 4],
    set_up: Symbol,
    step: Symbol,
    positions: [Term; 4],
    trap_notes: [Term; 4],
    victories: [Term; 4],
}

pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let each = |form: &str| NAMES.map(|name| template(&form.replace('%', name)));
    Words {
        hell: atom("hell"),
        arena: atom("arena"),
        dungeon: atom("Dungeon"),
        wall: atom("Wall"),
        trap: atom("Trap"),
        characters: NAMES.map(atom),
        set_up: atom("set_up"),
        step: atom("move"),
        positions: each("'%'(_, _, _)"),
        trap_notes: each("'% on trap'(_, _, _)"),
        victories: each("'% wins'"),
    }
});

fn template(text: &str) -> Term {
    parse(text).expect("the game's own templates are sound")
}

fn write(centres: &mut Centres, centre: Symbol, tuple: Term) -> Result<(), Problem> {
    centres.request(WORDS.set_up, centre, Request::new(Primitive::Out, tuple)).map(drop)
}

pub fn install(centres: &mut Centres, [hell, arena]: &[Laws; 2]) {
    centres.install(WORDS.arena.name(), arena);
    centres.install(WORDS.hell.name(), hell);
}

/// All that the set-up agent works from.
pub struct Blueprint {
    pub seed: Seed,
    pub laws: [Laws; 2],
    pub rules: Arc<Rules>,
    pub map: Map,
}

/// The work of the set-up agent.
pub fn set_up(Blueprint { seed, laws, rules, map }: &Blueprint, explains: bool) -> Result<Centres, Problem> {
    let (mut centres, words) = (Centres::new(*seed), &*WORDS);
    (centres.budget, centres.capacity, centres.explains) = (BUDGET, CAPACITY, explains);
    centres.install(words.hell.name(), &Laws::default());
    install(&mut centres, laws);
    write(&mut centres, words.hell, Term::literal(words.dungeon, (map.width, map.height)))?;
    for (centre, name, cells) in [(words.hell, words.wall, &map.walls), (words.arena, words.trap, &map.traps)]
    {
        cells
            .iter()
            .try_for_each(|cell| write(&mut centres, centre, Term::literal(name, (cell.x, cell.y))))?;
    }
    figures(rules).try_for_each(|tuple| write(&mut centres, words.arena, tuple))?;
    for ((name, start), nature) in words.characters.into_iter().zip(map.starts).zip(rules.natures()) {
        write(&mut centres, words.arena, Term::literal("alive", (name,)))?;
        write(&mut centres, words.arena, Term::literal(name, (start.x, start.y, nature.life)))?;
    }
    centres.explains = false;
    Ok(centres)
}

fn figures(rules: &Rules) -> impl Iterator<Item = Term> {
    let chances = WORDS
        .characters
        .into_iter()
        .zip(rules.natures())
        .map(|(name, nature)| Term::literal("disarms", (name, nature.disarms)));
    chances.chain([Term::literal("trap_damage", (rules.trap.least, rules.trap.most))])
}

pub fn change_figures(centres: &mut Centres, old: &Rules, new: &Rules) -> Result<(), Problem> {
    for (was, is) in figures(old).zip(figures(new)).filter(|pair| pair.0 != pair.1) {
        centres.request(WORDS.set_up, WORDS.arena, Request::new(Primitive::Inp, was))?;
        write(centres, WORDS.arena, is)?;
    }
    Ok(())
}

/// The one thing that a character writes.
pub fn post_move(centres: &mut Centres, seat: usize, to: Cell) -> Result<(), Problem> {
    let name = WORDS.characters[seat];
    centres
        .request(
            name,
            WORDS.arena,
            Request::new(Primitive::Out, Term::literal(WORDS.step, (name, to.x, to.y))),
        )
        .map(drop)
}

pub fn floor(centres: &mut Centres) -> Floor {
    let size = centres.peek(WORDS.hell, &template("'Dungeon'(_, _)"));
    let (width, height) =
        size.first().and_then(|size| FromTerms::from_terms(size.arguments()).ok()).unwrap_or_default();
    Floor::new(width, height, centres.peek(WORDS.hell, &template("'Wall'(_, _)")).iter().filter_map(Cell::of))
}

/// `None` once it has left the game.
pub fn figure(centres: &mut Centres, seat: usize) -> Option<Figure> {
    let tuple = centres.peek(WORDS.arena, &WORDS.positions[seat]).pop()?;
    Some(Figure {
        seat,
        cell: Cell::of(&tuple)?,
        life: f64::from_term(&tuple.arguments()[2])?.ceil().clamp(-1e9, 1e9) as i32,
    })
}

pub fn has_trap(centres: &mut Centres, cell: Cell) -> bool {
    !centres.peek(WORDS.arena, &Term::literal(WORDS.trap, (cell.x, cell.y))).is_empty()
}

pub fn traps_sprung(centres: &mut Centres, seat: usize) -> usize {
    centres.peek(WORDS.arena, &WORDS.trap_notes[seat]).len()
}

pub fn winner(centres: &mut Centres) -> Option<usize> {
    WORDS.victories.iter().position(|victory| !centres.peek(WORDS.arena, victory).is_empty())
}
