//! Plays one creature against another to the end, well and quickly.
//!
//! After a charged move both sides are free, and until the next one they only trade fast moves, which is
//! arithmetic. So the search steps from throw to throw. Each side has a habit that says what it would throw.
//! Unless habit gives a clear winner, alpha-beta then looks for departures from it that change the result.

use crate::data::Move;
use crate::rules::{Fighter, MOST_ENERGY, Physics, rating};

const NEVER: i32 = i32::MAX;
/// For a battle that habit wins by less than this share of HP, how often each side may depart from habit.
/// More finds a few more upsets, and costs speed.
const DEPARTURES: [(f64, u8); 2] = [(0.1, 4), (0.35, 3)];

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
    departures: u8,
}

#[derive(Clone, Copy)]
struct State {
    corners: [Corner; 2],
    clock: i32,
    turn: i32,
}

/// A moment at which a side could throw, after this many fast moves.
#[derive(Clone, Copy, Default)]
struct Chance {
    turn: i32,
    fasts: i32,
    side: u8,
    blow: u8,
}

/// The chances before the battle would end without a throw, in the order that they come.
struct Outlook {
    chances: [Chance; 6],
    count: usize,
    last_turn: i32,
}

struct Duel<'a> {
    physics: &'a Physics,
    kits: [Kit<'a>; 2],
    /// Whose move lands first.
    first: usize,
    /// The throws so far, and those that led to each ending.
    record: Option<(Vec<Throw>, Vec<Vec<Throw>>)>,
}

/// The ratings of both sides.
pub fn ratings(physics: &Physics, contenders: [Contender<'_>; 2]) -> [i32; 2] {
    let Ending { hp, .. } = Duel::new(physics, contenders).play(contenders);
    let [first, second] = [0, 1].map(|side| [hp[side], contenders[side].fighter.full_hp]);
    [rating(first, second), rating(second, first)]
}

/// The charged moves of the battle that [`ratings`] rates; every other turn is a fast move.
pub fn line(physics: &Physics, contenders: [Contender<'_>; 2]) -> Vec<Throw> {
    let mut duel = Duel { record: Some(Default::default()), ..Duel::new(physics, contenders) };
    let ending = duel.play(contenders);
    duel.record.map(|(_, mut lines)| lines.swap_remove(ending.line as usize)).unwrap_or_default()
}

#[inline]
fn div_up(amount: i32, each: i32) -> i32 {
    ((amount + each - 1) as u32 / each as u32) as i32
}

/// Whether a move's effect applies on this use, counted from 1, by the meter that stands in for dice.
fn meter_rises(chance: f64, uses: u8) -> bool {
    let level = |uses: u8| (if chance == 0.5 { 0.0 } else { chance } + chance * f64::from(uses)) as u32;
    level(uses) > level(uses - 1)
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
            factors,
        }
    }
}

impl Outlook {
    fn add(&mut self, chance: Chance, first: usize) {
        let order = |chance: &Chance| chance.turn * 2 + i32::from(usize::from(chance.side) != first);
        let mut place = self.count;
        while place > 0 && order(&self.chances[place - 1]) > order(&chance) {
            self.chances[place] = self.chances[place - 1];
            place -= 1;
        }
        self.chances[place] = chance;
        self.count += 1;
    }

    fn next_of(&self, side: usize, after: usize) -> usize {
        (after + 1..self.count)
            .find(|&place| usize::from(self.chances[place].side) == side)
            .unwrap_or(usize::MAX)
    }
}

impl<'a> Duel<'a> {
    fn new(physics: &'a Physics, [first, second]: [Contender<'a>; 2]) -> Duel<'a> {
        let kits = [Kit::new(physics, first, second.fighter), Kit::new(physics, second, first.fighter)];
        Duel { physics, kits, first: usize::from(second.fighter.attack > first.fighter.attack), record: None }
    }

    fn play(&mut self, contenders: [Contender<'_>; 2]) -> Ending {
        let corner = |Contender { fighter, shields, .. }: Contender<'_>| Corner {
            hp: fighter.hp,
            energy: fighter.energy,
            damage: [0; 3],
            stages: fighter.stages,
            uses: [0; 2],
            shields,
            departures: 0,
        };
        let mut state = State { corners: contenders.map(corner), clock: 0, turn: 0 };
        self.assess(&mut state);
        let by_habit = self.search(&state, i32::MIN, i32::MAX);
        let margin = f64::from(by_habit.lead.abs())
            / f64::from(self.kits[0].fighter.full_hp * self.kits[1].fighter.full_hp);
        let Some(&(_, departures)) = DEPARTURES.iter().find(|(within, _)| margin < *within) else {
            return by_habit;
        };

        state.corners.iter_mut().for_each(|corner| corner.departures = departures);
        // The window asks only whether the loser can do better than lose, which is far quicker than asking how well.
        let (alpha, beta) =
            (if by_habit.lead < 0 { -1 } else { i32::MIN }, if by_habit.lead > 0 { 1 } else { i32::MAX });
        let searched = self.search(&state, alpha, beta);
        if by_habit.lead != 0 && searched.lead.signum() == by_habit.lead.signum() {
            by_habit
        } else {
            searched
        }
    }

    fn assess(&self, state: &mut State) {
        for side in 0..2 {
            let (kit, foe) = (&self.kits[side], &self.kits[1 - side]);
            let advantage = self.physics.advantage(
                kit.fighter,
                state.corners[side].stages[0],
                foe.fighter,
                state.corners[1 - side].stages[1],
            );
            state.corners[side].damage =
                kit.factors.map(|(force, potency)| self.physics.damage_at(force, advantage, potency, 1.0));
        }
    }

    fn search(&mut self, state: &State, alpha: i32, beta: i32) -> Ending {
        if state.corners[0].hp <= 0 || state.corners[1].hp <= 0 || state.clock > self.physics.time_limit {
            return self.end([state.corners[0].hp, state.corners[1].hp]);
        }
        let (outlook, habits) = self.look_ahead(state);
        self.walk(*state, &outlook, habits, 0, alpha, beta)
    }

    /// The coming chances, and the place among them of the one that each side would take by habit.
    fn look_ahead(&self, state: &State) -> (Outlook, [usize; 2]) {
        let corners = &state.corners;
        let wins_on = [0, 1].map(|side| {
            div_up(corners[1 - side].hp, corners[side].damage[2])
                * i32::from(self.kits[side].fighter.fast.turns)
        });
        let mut last_turn = wins_on[0].min(wins_on[1]);
        if state.clock + last_turn * self.physics.turn > self.physics.time_limit {
            last_turn = (self.physics.time_limit - state.clock) / self.physics.turn + 1;
        }
        let mut ready = [[Chance { turn: NEVER, ..Chance::default() }; 2]; 2];
        let mut lethal = [[false; 2]; 2];
        for side in 0..2 {
            let (kit, corner, foe) = (&self.kits[side], &corners[side], &corners[1 - side]);
            let fast = &kit.fighter.fast;
            for blow in 0..if kit.style == Style::Farm { 0 } else { 1 + usize::from(kit.has_two) } {
                let fasts = match kit.moves[blow].0.energy - corner.energy {
                    ..=0 => 0,
                    _ if fast.energy == 0 => break,
                    short => div_up(short, fast.energy),
                };
                let turn = fasts * i32::from(fast.turns) + 1;
                if turn <= last_turn && turn < wins_on[1 - side] {
                    ready[side][blow] = Chance { turn, fasts, side: side as u8, blow: blow as u8 };
                    lethal[side][blow] =
                        foe.shields == 0 && corner.damage[blow] + fasts * corner.damage[2] >= foe.hp;
                }
            }
        }

        let mut outlook = Outlook { chances: [Chance::default(); 6], count: 0, last_turn };
        let mut habits = [Chance { turn: NEVER, ..Chance::default() }; 2];
        for side in 0..2 {
            let (kit, [cheap, dear]) = (&self.kits[side], ready[side]);
            if cheap.turn == NEVER {
                continue;
            }
            let doom = (0..2)
                .find(|&blow| lethal[1 - side][blow])
                .map_or(NEVER - 1, |blow| ready[1 - side][blow].turn - i32::from(side != self.first));
            let (has_time, is_shielded) = (dear.turn <= doom, corners[1 - side].shields > 0);
            let prefers_dear = has_time && kit.best == 1;
            let bait = Chance { blow: 0, ..dear };
            let baits = is_shielded && prefers_dear && kit.style == Style::Bait;
            let length = i32::from(self.kits[1 - side].fighter.fast.turns);
            let needs_no_throw = wins_on[side] < wins_on[1 - side].min(cheap.turn + length)
                && wins_on[side] <= ready[1 - side][0].turn
                && wins_on[side] / length <= cheap.turn / length;
            habits[side] = match () {
                _ if needs_no_throw => habits[side],
                _ if lethal[side][0] => cheap,
                _ if baits => bait,
                _ if prefers_dear || has_time && lethal[side][1] => dear,
                _ => cheap,
            };
            if !(is_shielded && prefers_dear) || baits {
                outlook.add(cheap, self.first);
            }
            if baits && bait.turn != cheap.turn {
                outlook.add(bait, self.first);
            }
            if dear.turn != NEVER {
                outlook.add(dear, self.first);
            }
        }
        let place_of = |habit: Chance| {
            let is_it = |chance: &Chance| {
                (chance.turn, chance.side, chance.blow) == (habit.turn, habit.side, habit.blow)
            };
            outlook.chances[..outlook.count].iter().position(is_it).unwrap_or(usize::MAX)
        };
        let habits = habits.map(place_of);
        (outlook, habits)
    }

    /// Lets the owner of each chance in turn take it or pass.
    fn walk(
        &mut self,
        mut state: State,
        outlook: &Outlook,
        mut habits: [usize; 2],
        mut place: usize,
        mut alpha: i32,
        mut beta: i32,
    ) -> Ending {
        let is_idle = |place: usize| {
            let side = usize::from(outlook.chances[place].side);
            habits[side] != place && state.corners[side].departures == 0
        };
        while place < outlook.count && is_idle(place) {
            place += 1;
        }
        if place == outlook.count {
            let left = |side: usize| {
                state.corners[side].hp
                    - outlook.last_turn / i32::from(self.kits[1 - side].fighter.fast.turns)
                        * state.corners[1 - side].damage[2]
            };
            return self.end([left(0), left(1)]);
        }
        let side = usize::from(outlook.chances[place].side);
        let is_habit = habits[side] == place;
        let usual = match is_habit {
            true => self.throw(state, outlook, habits, place, alpha, beta),
            false => self.walk(state, outlook, habits, place + 1, alpha, beta),
        };
        if state.corners[side].departures == 0 || narrow(side, usual, &mut alpha, &mut beta) {
            return usual;
        }
        state.corners[side].departures -= 1;
        let other = if is_habit {
            habits[side] = outlook.next_of(side, place);
            self.walk(state, outlook, habits, place + 1, alpha, beta)
        } else {
            self.throw(state, outlook, habits, place, alpha, beta)
        };
        better(side, usual, other)
    }

    /// Plays the fast moves up to a chance, and then its throw.
    fn throw(
        &mut self,
        mut state: State,
        outlook: &Outlook,
        habits: [usize; 2],
        place: usize,
        alpha: i32,
        beta: i32,
    ) -> Ending {
        let Chance { turn, fasts, side, blow } = outlook.chances[place];
        let (side, foe) = (usize::from(side), usize::from(1 - side));
        let reply =
            outlook.chances.get(habits[foe]).filter(|reply| habits[foe] > place && reply.turn == turn);
        let length = i32::from(self.kits[foe].fighter.fast.turns);
        let foe_fasts = reply.map_or(turn / length, |reply| reply.fasts);
        self.land_fasts(&mut state, side, fasts);
        self.land_fasts(&mut state, foe, foe_fasts);
        state.clock += (turn - 1) * self.physics.turn + self.physics.charged;
        state.turn += turn;
        let sequel = reply
            .map_or(if foe_fasts * length < turn { Sequel::Fast } else { Sequel::Nothing }, |reply| {
                Sequel::Charged(usize::from(reply.blow))
            });
        self.defend(state, side, usize::from(blow), sequel, alpha, beta)
    }

    /// The defender shields by habit. It is not told the move, so it can only choose to take one when nothing
    /// worse could be coming.
    fn defend(
        &mut self,
        mut state: State,
        side: usize,
        blow: usize,
        sequel: Sequel,
        mut alpha: i32,
        mut beta: i32,
    ) -> Ending {
        let (user, target) = (state.corners[side], state.corners[1 - side]);
        let usual = self.land(state, (side, blow, target.shields > 0), sequel, alpha, beta);
        let could_be_worse = user.damage[1 - blow] > user.damage[blow]
            && user.energy >= self.kits[side].moves[1 - blow].0.energy;
        if target.shields == 0
            || target.departures == 0
            || could_be_worse
            || user.damage[blow] >= target.hp
            || narrow(1 - side, usual, &mut alpha, &mut beta)
        {
            return usual;
        }
        state.corners[1 - side].departures -= 1;
        better(1 - side, usual, self.land(state, (side, blow, false), sequel, alpha, beta))
    }

    fn land(
        &mut self,
        mut state: State,
        (side, blow, shielded): (usize, usize, bool),
        sequel: Sequel,
        alpha: i32,
        beta: i32,
    ) -> Ending {
        let ((figures, slot), foe) = (self.kits[side].moves[blow], 1 - side);
        state.corners[side].energy -= figures.energy;
        state.corners[side].uses[blow] = state.corners[side].uses[blow].saturating_add(1);
        state.corners[foe].shields -= u8::from(shielded);
        state.corners[foe].hp -= if shielded { 1 } else { state.corners[side].damage[blow] };
        let effect = figures.chance > 0.0 && meter_rises(figures.chance, state.corners[side].uses[blow]);
        if effect {
            state.corners[side].stages = self.physics.staged(state.corners[side].stages, figures.own_stages);
            state.corners[foe].stages = self.physics.staged(state.corners[foe].stages, figures.foe_stages);
            self.assess(&mut state);
        }
        if let Some((line, _)) = &mut self.record {
            line.push(Throw { turn: state.turn as u32, side, slot, shielded, effect });
        }
        let (is_standing, is_tie) =
            (state.corners[foe].hp > 0, self.kits[0].fighter.attack == self.kits[1].fighter.attack);
        let ending = match sequel {
            Sequel::Charged(reply) if is_standing || is_tie => {
                state.clock += if is_tie && !shielded { 0 } else { self.physics.charged };
                self.defend(state, foe, reply, Sequel::Nothing, alpha, beta)
            }
            _ => {
                self.land_fasts(&mut state, foe, i32::from(is_standing && matches!(sequel, Sequel::Fast)));
                self.search(&state, alpha, beta)
            }
        };
        if let Some((line, _)) = &mut self.record {
            line.pop();
        }
        ending
    }

    #[inline]
    fn land_fasts(&self, state: &mut State, side: usize, count: i32) {
        let corner = &mut state.corners[side];
        corner.energy = (corner.energy + count * self.kits[side].fighter.fast.energy).min(MOST_ENERGY);
        state.corners[1 - side].hp -= count * corner.damage[2];
    }

    fn end(&mut self, hp: [i32; 2]) -> Ending {
        let hp = hp.map(|hp| hp.max(0));
        let mut ending = Ending {
            lead: hp[0] * self.kits[1].fighter.full_hp - hp[1] * self.kits[0].fighter.full_hp,
            hp,
            line: 0,
        };
        if let Some((line, lines)) = &mut self.record {
            ending.line = lines.len() as u32;
            lines.push(line.clone());
        }
        ending
    }
}

/// What the defender has under way when a charged move lands.
#[derive(Clone, Copy)]
enum Sequel {
    Nothing,
    Fast,
    Charged(usize),
}

/// Narrows the window by what a side has in hand. True if nothing else that it might do can matter.
#[inline]
fn narrow(side: usize, ending: Ending, alpha: &mut i32, beta: &mut i32) -> bool {
    if side == 0 {
        *alpha = ending.lead.max(*alpha)
    } else {
        *beta = ending.lead.min(*beta)
    }
    alpha >= beta
}

#[inline]
fn better(side: usize, usual: Ending, other: Ending) -> Ending {
    if if side == 0 { other.lead > usual.lead } else { other.lead < usual.lead } { other } else { usual }
}
