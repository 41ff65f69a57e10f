//! Plays one creature against another to the end, well and quickly.
//!
//! After a charged move both sides are free, and until the next one they only trade fast moves, which is
//! arithmetic. So the search steps from throw to throw. Each side has a habit that says what it would throw.
//! Unless habit gives a clear winner, alpha-beta then looks for departures from it that change the result.
//! That is quick, but may miss a better line. `best` solves the same duel exactly, and slowly.

mod best;
mod habit;
mod position;
mod search;

use crate::data::Move;
use crate::rules::{Fighter, MOST_ENERGY, Physics, rating};
pub use best::best_play;
use search::Window;

/// For a battle that habit wins by less than this share of HP, how often each side may depart from habit.
/// More finds a few more upsets, and costs speed.
const DEPARTURES: [(f64, u8); 2] = [(0.1, 4), (0.35, 3)];

/// A search that reaches this many endings is given up, and habit stands. Only very long battles do.
const MOST_ENDINGS: u32 = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// May throw its cheap move to draw a shield.
    Bait,
    NoBait,
    /// Fast moves only.
    Farm,
}

/// A fighter as it stands now.
#[derive(Clone, Copy)]
pub struct Contender<'a> {
    pub fighter: &'a Fighter,
    pub shields: u8,
    pub style: Style,
}

/// A charged move in the line that was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Throw {
    pub turn: u32,
    pub side: usize,
    pub slot: usize,
    pub shielded: bool,
    pub effect: bool,
}

#[derive(Clone, Copy)]
pub struct Ending {
    /// Of the first contender's lead in shares of HP, scaled to a whole number.
    lead: i32,
    pub hp: [i32; 2],
    line: u32,
}

/// What does not change during a duel.
struct Kit<'a> {
    fighter: &'a Fighter,
    style: Style,
    /// Its charged moves, cheapest first, each with its slot; the first twice if it has one.
    moves: [(&'a Move, usize); 2],
    /// Which of them does most for its energy.
    best: usize,
    has_two: bool,
    /// Copies of the figures that every step of a search reads.
    costs: [i32; 2],
    may_throw: [bool; 2],
    fast_turns: i32,
    fast_energy: i32,
    /// The force and potency of the two, and then of its fast move.
    factors: [(f64, f64); 3],
}

#[derive(Clone, Copy)]
struct Corner {
    hp: i32,
    energy: i32,
    /// Dealt by its two charged moves and its fast move, at the present stages.
    damage: [i32; 3],
    stages: [i8; 2],
    uses: [u8; 2],
    shields: u8,
}

impl Corner {
    #[inline(always)]
    fn dealt_by(&self, blow: usize) -> i32 {
        if blow == 0 { self.damage[0] } else { self.damage[1] }
    }
}

#[derive(Clone, Copy)]
struct State {
    corners: [Corner; 2],
    clock: i32,
    turn: i32,
}

struct Duel<'a> {
    physics: &'a Physics,
    kits: [Kit<'a>; 2],
    /// Whose move lands first.
    first: usize,
    endings: u32,
    /// The throws so far, and those that led to each ending.
    record: Option<(Vec<Throw>, Vec<Vec<Throw>>)>,
}

/// The ratings of both sides.
pub fn ratings(physics: &Physics, contenders: [Contender<'_>; 2]) -> [i32; 2] {
    let mut duel = Duel::new(physics, contenders);
    let Ending { hp, .. } = duel.play(contenders);
    duel.ratings(hp)
}

/// The charged moves of the battle that [`ratings`] rates, of which the last for a side and turn stands; every other turn is a fast move.
pub fn line(physics: &Physics, contenders: [Contender<'_>; 2]) -> Vec<Throw> {
    let mut duel = Duel { record: Some(Default::default()), ..Duel::new(physics, contenders) };
    let ending = duel.play(contenders);
    duel.record.map(|(_, mut lines)| lines.swap_remove(ending.line as usize)).unwrap_or_default()
}

impl<'a> Kit<'a> {
    fn new(physics: &Physics, Contender { fighter, style, .. }: Contender<'a>, foe: &Fighter) -> Kit<'a> {
        let charged = fighter.charged();
        let mut moves = [(&charged[0], 0), (&charged[charged.len() - 1], charged.len() - 1)];
        if (moves[1].0.energy, moves[1].0.id) < (moves[0].0.energy, moves[0].0.id) {
            moves.swap(0, 1);
        }
        let factors = [moves[0].0, moves[1].0, &fighter.fast]
            .map(|blow| (physics.force(blow, fighter), physics.potency(blow, foe)));
        let worth = |blow: usize| {
            factors[blow].0 * factors[blow].1 * moves[blow].0.worth_of_effect()
                / f64::from(moves[blow].0.energy)
        };
        Kit {
            fighter,
            style,
            moves,
            best: usize::from(worth(1) > worth(0)),
            has_two: charged.len() == 2,
            costs: [moves[0].0.energy, moves[1].0.energy],
            may_throw: [style != Style::Farm, style != Style::Farm && charged.len() == 2],
            fast_turns: fighter.fast.turns.into(),
            fast_energy: fighter.fast.energy,
            factors,
        }
    }
}

impl<'a> Duel<'a> {
    fn new(physics: &'a Physics, [first, second]: [Contender<'a>; 2]) -> Duel<'a> {
        let kits = [Kit::new(physics, first, second.fighter), Kit::new(physics, second, first.fighter)];
        Duel {
            physics,
            kits,
            first: usize::from(second.fighter.attack > first.fighter.attack),
            endings: 0,
            record: None,
        }
    }

    fn start(&self, contenders: [Contender<'_>; 2]) -> State {
        let corner = |Contender { fighter, shields, .. }: Contender<'_>| Corner {
            hp: fighter.hp,
            energy: fighter.energy,
            damage: [0; 3],
            stages: fighter.stages,
            uses: [0; 2],
            shields,
        };
        let mut state = State { corners: contenders.map(corner), clock: 0, turn: 0 };
        self.assess(&mut state);
        state
    }

    fn play(&mut self, contenders: [Contender<'_>; 2]) -> Ending {
        let state = self.start(contenders);
        let by_habit = self.search(&state, [0; 2], Window(i32::MIN, i32::MAX));
        let margin = f64::from(by_habit.lead.abs())
            / f64::from(self.kits[0].fighter.full_hp * self.kits[1].fighter.full_hp);
        let Some(&(_, departures)) = DEPARTURES.iter().find(|(within, _)| margin < *within) else {
            return by_habit;
        };

        // The window asks only whether the loser can do better than lose, which is far quicker than asking how well.
        let (alpha, beta) =
            (if by_habit.lead < 0 { -1 } else { i32::MIN }, if by_habit.lead > 0 { 1 } else { i32::MAX });
        let searched = self.search(&state, [departures; 2], Window(alpha, beta));
        if self.endings > MOST_ENDINGS
            || by_habit.lead != 0 && searched.lead.signum() == by_habit.lead.signum()
        {
            by_habit
        } else {
            searched
        }
    }

    /// Lands a charged move. True if its effect applies.
    #[inline(always)]
    fn strike(&self, state: &mut State, side: usize, blow: usize, shielded: bool) -> bool {
        let (figures, foe) = (self.kits[side].moves[blow].0, 1 - side);
        state.corners[side].energy -= figures.energy;
        state.corners[foe].shields -= u8::from(shielded);
        state.corners[foe].hp -= if shielded { 1 } else { state.corners[side].dealt_by(blow) };
        if figures.chance <= 0.0 {
            return false;
        }
        // Only a chance needs the count, and positions that differ in nothing else are then the same.
        if figures.chance < 1.0 {
            let [cheap, dear] = &mut state.corners[side].uses;
            (*cheap, *dear) = (cheap.saturating_add(1 - blow as u8), dear.saturating_add(blow as u8));
            if !meter_rises(figures.chance, if blow == 0 { *cheap } else { *dear }) {
                return false;
            }
        }
        state.corners[side].stages = self.physics.staged(state.corners[side].stages, figures.own_stages);
        state.corners[foe].stages = self.physics.staged(state.corners[foe].stages, figures.foe_stages);
        self.assess(state);
        true
    }

    #[inline(always)]
    fn land_fasts(&self, state: &mut State, side: usize, count: i32) {
        let corner = &mut state.corners[side];
        corner.energy = (corner.energy + count * self.kits[side].fast_energy).min(MOST_ENERGY);
        state.corners[1 - side].hp -= count * corner.damage[2];
    }

    #[inline]
    fn ratings(&self, hp: [i32; 2]) -> [i32; 2] {
        let (first, second) = ([hp[0], self.kits[0].fighter.full_hp], [hp[1], self.kits[1].fighter.full_hp]);
        [rating(first, second), rating(second, first)]
    }

    fn is_tie(&self) -> bool {
        self.kits[0].fighter.attack == self.kits[1].fighter.attack
    }

    #[inline(always)]
    fn assess(&self, State { corners: [first, second], .. }: &mut State) {
        first.damage = self.damage(0, first.stages[0], second.stages[1]);
        second.damage = self.damage(1, second.stages[0], first.stages[1]);
    }

    /// What a side's moves deal at these stages of its attack and its foe's defence.
    #[inline(always)]
    fn damage(&self, side: usize, attack: i8, defence: i8) -> [i32; 3] {
        let (kit, foe) = (&self.kits[side], &self.kits[1 - side]);
        let advantage = self.physics.advantage(kit.fighter, attack, foe.fighter, defence);
        let dealt =
            |blow: usize| self.physics.damage_at(kit.factors[blow].0, advantage, kit.factors[blow].1, 1.0);
        [dealt(0), dealt(1), dealt(2)]
    }
}

/// Whether a move's effect applies on this use, counted from 1, by the meter that stands in for dice.
fn meter_rises(chance: f64, uses: u8) -> bool {
    let level = |uses: u8| (if chance == 0.5 { 0.0 } else { chance } + chance * f64::from(uses)) as u32;
    level(uses) > level(uses - 1)
}
