//! Plays a whole battle out by the real rules, with a quick and sensible trainer on each side.

use cunning_core::Stream;
use serde::{Deserialize, Serialize};

use super::tactics::{Bout, edge};
use crate::rules::{Battle, MOST_ENERGY, Order, Prompt, unwitnessed};

/// How often the trainers do the other thing. Without it every playout of a position would be the same, and
/// one lucky line would pass for a sure win.
const WHIM: f64 = 0.12;

/// One side's answer to the battle's prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    Order(Order),
    Shield(bool),
    Replace(usize),
}

#[derive(Clone, Copy)]
pub struct Prospect {
    /// 1 for a win, 0 for a loss and a half for a draw.
    pub win: f64,
    /// The difference in HP left, in whole creatures.
    pub lead: f64,
}

impl Prospect {
    /// From 0 to 1000. The lead counts too, since it tells good from bad in far fewer playouts than wins do.
    pub fn score(self) -> f64 {
        350.0 + 300.0 * self.win + 350.0 * self.lead / 3.0
    }
}

/// How the battle ends for a side that makes this choice now.
pub fn play_out(mut battle: Battle, side: usize, choice: Choice, dice: &mut Stream) -> Prospect {
    let mut forced = [None; 2];
    forced[side] = Some(choice);
    while battle.prompt != Prompt::Over {
        answer(&mut battle, std::mem::take(&mut forced), dice);
    }
    let health = |side: usize| battle.sides[side].team.iter().map(|fighter| fighter.health()).sum::<f64>();
    Prospect {
        win: battle.leader().map_or(0.5, |leader| f64::from(leader == side)),
        lead: health(side) - health(1 - side),
    }
}

fn answer(battle: &mut Battle, forced: [Option<Choice>; 2], dice: &mut Stream) {
    match battle.prompt {
        Prompt::Turn => {
            let orders = [0, 1].map(|side| match forced[side] {
                Some(Choice::Order(order)) => order,
                _ if battle.sides[side].in_flight > 0 => Order::Wait,
                _ => order(Bout::of(battle, side), battle.turn, dice),
            });
            battle.play_turn(orders, &mut unwitnessed);
        }
        Prompt::Charged { side, slot } => {
            let shield = if let Some(Choice::Shield(shield)) = forced[1 - side] {
                shield
            } else {
                shields(Bout::of(battle, 1 - side), dice)
            };
            let effect = dice.chance(battle.sides[side].fighter().charged()[slot].chance);
            battle.land_charged(1.0, shield, effect, &mut unwitnessed);
        }
        Prompt::Replace => {
            let places = [0, 1].map(|side| match forced[side] {
                Some(Choice::Replace(place)) => Some(place),
                _ if dice.chance(2.0 * WHIM) => None,
                _ => best_reserve(Bout::of(battle, side)).map(|(place, _)| place),
            });
            battle.replace(places, 0, &mut unwitnessed);
        }
        Prompt::Over => {}
    }
}

fn best_reserve(Bout { physics, own, foe }: Bout<'_>) -> Option<(usize, f64)> {
    own.reserves()
        .map(|place| (place, edge(physics, &own.team[place], foe.fighter())))
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

fn order(bout: Bout<'_>, turn: u32, dice: &mut Stream) -> Order {
    let (own, foe) = (bout.own.fighter(), bout.foe.fighter());
    let looks_up = bout.own.switch_clock == 0 && turn % 8 < u32::from(own.fast.turns);
    if looks_up
        && dice.chance(0.6)
        && own.health() > 0.5
        && edge(bout.physics, own, foe) < 0.65
        && let Some((place, 1.1..)) = best_reserve(bout)
    {
        return Order::Switch(place);
    }
    let Some((cheap_slot, cheap)) = bout.affordable().min_by_key(|(_, blow)| blow.energy) else {
        return Order::Fast;
    };
    if bout.foe.reserves().next().is_some() && bout.cost_of_farming() < 0.15 {
        return Order::Fast;
    }
    let Some((hard_slot, hard)) = bout.affordable().max_by_key(|(_, blow)| bout.damage(blow)) else {
        return Order::Fast;
    };
    if dice.chance(WHIM) {
        return if dice.chance(0.5) { Order::Fast } else { Order::Charged(hard_slot) };
    }
    let is_shielded = bout.foe.shields > 0;
    if bout.damage(cheap) >= foe.hp {
        return Order::Charged(cheap_slot);
    }
    if !is_shielded && bout.damage(hard) >= foe.hp || bout.is_doomed() {
        return Order::Charged(hard_slot);
    }
    let charged = own.charged();
    let best = usize::from(charged.len() > 1 && bout.worth(&charged[1]) > bout.worth(&charged[0]));
    if charged[best].energy > own.energy
        || bout.turns_saved_by_waiting() > 0 && own.energy + own.fast.energy <= MOST_ENERGY
    {
        return Order::Fast;
    }
    Order::Charged(if is_shielded && dice.chance(0.5) { cheap_slot } else { best })
}

fn shields(bout: Bout<'_>, dice: &mut Stream) -> bool {
    let (own, theirs) = (bout.own.fighter(), bout.reversed());
    let worst = theirs.affordable().map(|(_, blow)| theirs.damage(blow)).max().unwrap_or(0).min(own.hp);
    bout.own.reserves().next().is_none()
        || (f64::from(worst) / f64::from(own.full_hp) > 0.25 + 0.25 * dice.unit()) != dice.chance(WHIM)
}
