//! Counts the present matchup out to the next faint, as a practised player does before a throw, a shield or a
//! switch. Unlike a duel it keeps the turns of a fast move in flight, and values what is carried on.

use super::tactics::Bout;
use crate::rules::{Battle, Fighter, Order, Prompt, Side, unwitnessed};

/// What each is worth, in whole creatures. The first three are fitted to how champions' battles end after a faint.
const ENERGY: f64 = 0.0055;
const SHIELD: f64 = 0.28;
const STAGE: f64 = 0.08;
const WIN: f64 = 0.3;

/// A trainer shields a throw that could take more than this share of its full HP.
const SHIELDS_ABOVE: f64 = 0.35;
/// The foe's habit is not known, so a forecast is the mean over these.
const FOE_SHIELDS_ABOVE: [f64; 3] = [0.2, 0.35, 0.5];

/// A way to play the rest of a matchup.
#[derive(Clone, Copy, Default)]
pub struct Line<'a> {
    /// Its first orders.
    pub orders: &'a [Order],
    /// Its answer to the first throw.
    pub shield: Option<bool>,
    /// After its first orders it throws only what it would otherwise lose.
    pub farms: bool,
}

impl<'a> Line<'a> {
    pub fn opening(orders: &'a [Order]) -> Line<'a> {
        Line { orders, ..Line::default() }
    }
}

/// How far a side would be ahead at the next faint, in whole creatures, against a foe that plays as usual.
pub fn forecast(bout: Bout<'_>, line: Line<'_>) -> f64 {
    let (mut sum, mut lead, mut least_shielded) = (0.0, 0.0, 0.0);
    for shields_above in FOE_SHIELDS_ABOVE {
        // A foe that is more sparing plays the same battle, unless it would let one of those throws through.
        if least_shielded <= shields_above {
            let mut players = [Player::new(line, SHIELDS_ABOVE), Player::new(Line::default(), shields_above)];
            players.rotate_left(bout.side);
            lead = lead_of(&play(*bout.battle, &mut players), bout.side);
            least_shielded = players[1 - bout.side].least_shielded;
        }
        sum += lead;
    }
    sum / FOE_SHIELDS_ABOVE.len() as f64
}

fn play(mut battle: Battle, players: &mut [Player<'_>; 2]) -> Battle {
    loop {
        match battle.prompt {
            Prompt::Turn => {
                let orders = [players[0].order(Bout::of(&battle, 0)), players[1].order(Bout::of(&battle, 1))];
                battle.play_turn(orders, &mut unwitnessed);
            }
            Prompt::Charged { side, slot } => {
                let shield = players[1 - side].shields(Bout::of(&battle, 1 - side));
                let effect = battle.sides[side].fighter().charged()[slot].chance >= 0.5;
                battle.land_charged(1.0, shield, effect, &mut unwitnessed);
            }
            Prompt::Replace | Prompt::Over => return battle,
        }
    }
}

fn lead_of(battle: &Battle, side: usize) -> f64 {
    let (own, foe) = (&battle.sides[side], &battle.sides[1 - side]);
    if battle.prompt == Prompt::Over {
        let health = |side: &Side| side.team.iter().map(Fighter::health).sum::<f64>();
        return health(own) - health(foe) + WIN * f64::from((own.hp() - foe.hp()).signum());
    }
    let fighter = |fighter: &Fighter| {
        let stages = f64::from(fighter.stages[0] + fighter.stages[1]);
        fighter.health() * (1.0 + STAGE * stages) + ENERGY * f64::from(fighter.energy)
    };
    let worth = |side: &Side| {
        let standing = side.team.iter().filter(|fighter| fighter.is_standing());
        standing.map(fighter).sum::<f64>() + SHIELD * f64::from(side.shields)
    };
    worth(own) - worth(foe)
}

struct Player<'a> {
    line: Line<'a>,
    shields_above: f64,
    /// The mildest throw that it has shielded by habit.
    least_shielded: f64,
}

impl<'a> Player<'a> {
    fn new(line: Line<'a>, shields_above: f64) -> Player<'a> {
        Player { line, shields_above, least_shielded: f64::INFINITY }
    }

    fn order(&mut self, bout: Bout<'_>) -> Order {
        if bout.own.in_flight > 0 {
            return Order::Wait;
        }
        if let Some(&order) = self.line.orders.split_off_first() {
            return order;
        }
        let slot = if self.line.farms { bout.farmers_throw() } else { bout.usual_throw() };
        slot.map_or(Order::Fast, Order::Charged)
    }

    fn shields(&mut self, bout: Bout<'_>) -> bool {
        if let Some(shield) = self.line.shield.take() {
            return shield;
        }
        let (own, worst) = (bout.own.fighter(), bout.reversed().hardest_damage());
        if bout.own.shields == 0 || bout.own.reserves().next().is_none() || self.line.farms && worst >= own.hp
        {
            return true;
        }
        let share = f64::from(worst.min(own.hp)) / f64::from(own.full_hp);
        if share > self.shields_above {
            self.least_shielded = self.least_shielded.min(share);
        }
        share > self.shields_above
    }
}
