//! Plays a whole battle out by the real rules, with a quick and sensible trainer on each side.

use cunning_core::Stream;
use serde::{Deserialize, Serialize};

use super::tactics::{Bout, CHEAP_FARM, edge};
use crate::rules::{Battle, Order, Prompt, unwitnessed};

/// How often the trainers do the other thing. Without it every playout of a position would be the same, and
/// one lucky line would pass for a sure win.
const WHIM: f64 = 0.08;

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
                _ if dice.chance(3.0 * WHIM) => None,
                _ => best_reserve(Bout::of(battle, side)).map(|(place, _)| place),
            });
            battle.replace(places, 0, &mut unwitnessed);
        }
        Prompt::Over => {}
    }
}

fn best_reserve(Bout { physics, own, foe, .. }: Bout<'_>) -> Option<(usize, f64)> {
    own.reserves()
        .map(|place| (place, edge(physics, &own.team[place], foe.fighter())))
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

fn order(bout: Bout<'_>, turn: u32, dice: &mut Stream) -> Order {
    let looks_up = bout.own.switch_clock == 0 && turn % 8 < u32::from(bout.own.fighter().fast.turns);
    if looks_up
        && dice.chance(0.6)
        && let Some(place) = better_reserve(bout)
    {
        return Order::Switch(place);
    }
    let Some((cheap_slot, _)) = bout.affordable().min_by_key(|(_, blow)| blow.energy) else {
        return Order::Fast;
    };
    let usual = bout.usual_throw();
    if dice.chance(WHIM) && bout.cost_of_farming() >= CHEAP_FARM {
        return usual.map_or(Order::Charged(cheap_slot), |_| Order::Fast);
    }
    let baits = bout.foe.shields > 0 && dice.chance(0.5);
    usual.map_or(Order::Fast, |slot| Order::Charged(if baits { cheap_slot } else { slot }))
}

/// It leaves a matchup more readily when the foe cannot answer with a switch.
fn better_reserve(bout: Bout<'_>) -> Option<usize> {
    let (own, is_foe_locked) =
        (bout.own.fighter(), bout.foe.switch_clock > 0 || bout.foe.reserves().next().is_none());
    let (leaves_below, needs) = if is_foe_locked { (0.9, 1.15) } else { (0.55, 1.2) };
    if own.health() <= 0.5 || edge(bout.physics, own, bout.foe.fighter()) >= leaves_below {
        return None;
    }
    best_reserve(bout).filter(|&(_, edge)| edge >= needs).map(|(place, _)| place)
}

/// It shields a throw that would leave it low, and more readily with few reserves to keep a shield for.
fn shields(bout: Bout<'_>, dice: &mut Stream) -> bool {
    let own = bout.own.fighter();
    if bout.own.shields == 0 || bout.own.reserves().next().is_none() {
        return true;
    }
    let harm = f64::from(bout.reversed().hardest_damage().min(own.hp)) / f64::from(own.full_hp);
    let urge =
        1.5 * harm - 1.3 * own.health() + 0.4 * f64::from(bout.own.shields) - 0.5 * bout.own.reserve_health();
    urge + 0.25 > 0.6 * (dice.unit() - 0.5)
}
