//! Picks a cell to go to, and takes the cheapest way there, where traps and the strong make a way dear.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use cunning_core::games::{AgentId, Brain, Journal, decode, encode};
use cunning_core::{Candidate, Decision, Problems, Reading, Seed, Status, Stream};
use serde::{Deserialize, Serialize};

use crate::rules::{Cell, Dungeon, Figure, NAMES, View, Way};

/// Rounds for which it acts on where it last saw someone.
const MEMORY: u32 = 8;
/// Steps that it will go out of its way to save one life point.
const STEPS_A_POINT: f64 = 5.0;
/// What a cell costs, in steps, at each distance from someone who could kill it.
const DREAD: [u32; 5] = [5000, 400, 120, 25, 6];
/// The life points that it will pay for a kill even while it lies low.
const EASY_PREY: i32 = 10;
/// Cells that it draws, to choose the best as its next goal.
const DRAWS: usize = 6;

#[derive(Clone, Serialize, Deserialize)]
pub struct Scripted {
    dice: Stream,
    /// By seat, with the round.
    sightings: [Option<(Figure, u32)>; 4],
    haunt: Option<Cell>,
}

impl Scripted {
    pub fn new(seed: Seed) -> Scripted {
        Scripted { dice: seed.stream(), sightings: [None; 4], haunt: None }
    }

    /// Those seen of late: the ones that it would beat, and the rest.
    fn company(&mut self, view: &View<'_>) -> (Vec<Figure>, Vec<Figure>) {
        view.others().for_each(|other| self.sightings[other.seat] = Some((other, view.round)));
        let me = view.me();
        let is_fresh = |(other, round): &(Figure, u32)| {
            view.living[other.seat] && view.round - round <= MEMORY && other.cell != me.cell
        };
        // The attacker wins a tie with one point left, which is worth it only for the last kill.
        let edge = i32::from(view.living.iter().filter(|&&lives| lives).count() > 2);
        self.sightings
            .into_iter()
            .flatten()
            .filter(is_fresh)
            .map(|sighting| sighting.0)
            .partition(|other| me.life >= other.life + edge)
    }

    /// As far as it knows.
    fn is_outmatched(&self, view: &View<'_>) -> bool {
        let life = |seat: usize| {
            self.sightings[seat].map_or(view.rules.natures()[seat].life as i32, |sighting| sighting.0.life)
        };
        (0..NAMES.len()).any(|seat| seat != view.seat && view.living[seat] && life(seat) > view.me().life)
    }

    /// Somewhere to wander to, or with a menace about, to get away to.
    fn haunt(&mut self, view: &View<'_>, menaces: &[Figure], is_lying_low: bool) -> Cell {
        let here = view.me().cell;
        let lead = |cell: Cell| {
            menaces.iter().map(|menace| menace.cell.distance(cell) - here.distance(cell)).min().unwrap_or(1)
        };
        let kept = self.haunt.filter(|&haunt| haunt != here && lead(haunt) > 0 && !self.dice.chance(0.02));
        *self.haunt.insert(kept.unwrap_or_else(|| {
            let open = reachable(view, is_lying_low && view.rules.natures()[view.seat].disarms < 1.0);
            let drawn = (0..DRAWS).filter_map(|_| self.dice.pick(&open).copied());
            drawn.max_by_key(|&cell| (lead(cell), !view.traps.contains(&cell))).unwrap_or(here)
        }))
    }
}

/// The other cells that it can walk to, perhaps without crossing a trap that it knows.
fn reachable(view: &View<'_>, avoids_traps: bool) -> Vec<Cell> {
    let (mut found, mut done) = (vec![view.me().cell], 0);
    let mut known: BTreeSet<Cell> =
        view.traps.iter().copied().filter(|_| avoids_traps).chain([found[0]]).collect();
    while let Some(&cell) = found.get(done) {
        found.extend(view.floor.exits(cell).map(|exit| exit.1).filter(|&next| known.insert(next)));
        done += 1;
    }
    found.split_off(1)
}

fn toll(view: &View<'_>, menaces: &[Figure], cell: Cell) -> u32 {
    let (trap, nature) = (view.rules.trap, view.rules.natures()[view.seat]);
    let pain = if view.traps.contains(&cell) {
        f64::from(trap.least + trap.most) / 2.0 * (1.0 - nature.disarms)
    } else {
        0.0
    };
    let dread: u32 = menaces.iter().filter_map(|menace| DREAD.get(menace.cell.distance(cell) as usize)).sum();
    1 + dread + (pain * STEPS_A_POINT).min(1000.0) as u32
}

/// For each exit, what it costs to reach the goal by it. An exit that leads nowhere near is dearer than any that does.
fn costs(view: &View<'_>, menaces: &[Figure], goal: Cell) -> Vec<(Way, u32)> {
    const UNREACHED: u32 = 1 << 30;
    let (floor, exits): (_, Vec<_>) = (view.floor, view.floor.exits(view.me().cell).collect());
    let mut onward = vec![UNREACHED; (floor.width * floor.height) as usize];
    let (mut open, mut unsettled) = (BinaryHeap::from([Reverse((0, goal))]), exits.len());
    while let Some(Reverse((cost, cell))) = open.pop().filter(|_| unsettled > 0) {
        let Some(known) =
            floor.index(cell).map(|index| &mut onward[index]).filter(|known| **known == UNREACHED)
        else {
            continue;
        };
        *known = cost;
        unsettled -= usize::from(exits.iter().any(|exit| exit.1 == cell));
        let through = cost + toll(view, menaces, cell);
        open.extend(floor.exits(cell).map(|next| Reverse((through, next.1))));
    }
    exits
        .into_iter()
        .filter_map(|(way, cell)| Some((way, onward[floor.index(cell)?] + toll(view, menaces, cell))))
        .collect()
}

impl Brain<Dungeon> for Scripted {
    fn act(&mut self, view: &View<'_>, journal: &mut Journal) -> Way {
        let (prey, menaces) = self.company(view);
        // A fight that it wins still costs it life, which it needs more while someone stronger lives.
        let (here, is_lying_low) = (view.me().cell, self.is_outmatched(view));
        let (shunned, prey): (Vec<_>, Vec<_>) =
            prey.into_iter().partition(|prey| is_lying_low && prey.life > EASY_PREY);
        let menaces = [menaces, shunned].concat();
        let quarry = prey.into_iter().min_by_key(|prey| prey.cell.distance(here));
        let goal = quarry.map_or_else(|| self.haunt(view, &menaces, is_lying_low), |quarry| quarry.cell);
        let costs = costs(view, &menaces, goal);
        let cheapest = costs.iter().map(|option| option.1).min();
        let best: Vec<Way> =
            costs.iter().filter(|option| Some(option.1) == cheapest).map(|option| option.0).collect();
        let chosen = self.dice.pick(&best).copied().unwrap_or(Way::Stay);

        let id = AgentId(view.seat as u32);
        if journal.watches(id) {
            let aim = match (quarry, menaces.first()) {
                (Some(quarry), _) => format!("hunt the {}", NAMES[quarry.seat]),
                (None, Some(menace)) => format!("flee the {}", NAMES[menace.seat]),
                (None, None) => "roam".to_owned(),
            };
            let option = |&way: &Way| match costs.iter().find(|option| option.0 == way) {
                None => Candidate::new(way.name(), Status::Blocked, "there is a wall that way"),
                Some(&(_, cost)) => {
                    let status = if way == chosen { Status::Chosen } else { Status::Outscored };
                    let mut option = Candidate::new(
                        way.name(),
                        status,
                        format!("to {aim} this way costs {cost}, with traps and dangers"),
                    );
                    option.score = Some(cost.into());
                    option
                }
            };
            let question = format!("Which way to {}, {}?", goal.x, goal.y);
            journal.decided(id, Decision::new(question, Way::ALL[..4].iter().map(option).collect()));
        }
        chosen
    }

    fn knows(&self, view: &View<'_>, _agent: AgentId) -> Vec<Reading> {
        view.readings()
    }

    fn duplicate(&self) -> Box<dyn Brain<Dungeon>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(self)
    }

    fn restore(&mut self, _: &View<'_>, saved: &[u8]) -> Result<(), Problems> {
        *self = decode(saved)?;
        Ok(())
    }
}
