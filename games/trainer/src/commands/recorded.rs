//! Replays a one-against-one battle from its decisions.

use cunning_core::{Problem, Source};
use serde::{Deserialize, Serialize};

use super::{PoolEntry, Workshop};
use crate::data::{json, keys};
use crate::rules::{Battle, Deed, Event, MOST_ENERGY, Order, Prompt, Side, rating};

#[derive(Deserialize)]
struct Recorded {
    sides: [SideEntry; 2],
    decisions: Vec<Decision>,
}

#[derive(Deserialize)]
struct SideEntry {
    #[serde(flatten)]
    creature: PoolEntry,
    shields: u8,
    hp: Option<i32>,
    #[serde(default)]
    energy: i32,
    #[serde(default)]
    stages: [i8; 2],
}

#[derive(Deserialize)]
struct Decision {
    turn: u32,
    side: usize,
    fast: Option<String>,
    charged: Option<String>,
    #[serde(default)]
    shielded: bool,
    #[serde(default)]
    buff: bool,
}

#[derive(Serialize)]
struct Standing {
    turn: u32,
    hp: [i32; 2],
    energy: [i32; 2],
    shields: [u8; 2],
    stages: [[i8; 2]; 2],
}

#[derive(Serialize)]
struct AfterCharged {
    side: usize,
    damage: i32,
    #[serde(flatten)]
    standing: Standing,
}

#[derive(Serialize)]
struct End {
    clock_ms: i32,
    ratings: [i32; 2],
    #[serde(flatten)]
    standing: Standing,
}

#[derive(Serialize)]
struct Replayed {
    after_charged: Vec<AfterCharged>,
    end: End,
}

impl Standing {
    fn of(Battle { sides, turn, .. }: &Battle) -> Standing {
        let fighters = sides.each_ref().map(Side::fighter);
        Standing {
            turn: *turn,
            hp: fighters.map(|fighter| fighter.hp),
            energy: fighters.map(|fighter| fighter.energy),
            shields: sides.each_ref().map(|side| side.shields),
            stages: fighters.map(|fighter| fighter.stages),
        }
    }
}

pub(super) fn ratings(battle: &Battle) -> [i32; 2] {
    let [first, second] = battle.sides.each_ref().map(|side| [side.fighter().hp, side.fighter().full_hp]);
    [rating(first, second), rating(second, first)]
}

impl Workshop {
    /// `line` holds one battle as JSON.
    pub fn replay(&self, line: &Source) -> Result<impl Serialize + use<>, Problem> {
        keys::BATTLE.check(line)?;
        let recorded: Recorded = json::parse(line, line.text())?;
        self.play(&recorded).map_err(|problem| json::place(line, line.text(), problem))
    }

    fn play(&self, Recorded { sides, decisions }: &Recorded) -> Result<Replayed, Problem> {
        let mut battle = Battle::new(self.physics, [self.side(&sides[0])?, self.side(&sides[1])?], 0);
        let (mut decisions, mut after_charged) = (decisions.iter().peekable(), Vec::new());
        let mut witness = |battle: &Battle, Event { side, deed, .. }| {
            if let Deed::Threw { damage, .. } = deed {
                after_charged.push(AfterCharged { side, damage, standing: Standing::of(battle) });
            }
        };
        while battle.prompt != Prompt::Over {
            let (turn, mut orders, mut rolls) = (battle.turn + 1, [Order::Wait; 2], [(false, false); 2]);
            for side in (0..2).filter(|&side| battle.sides[side].in_flight == 0) {
                let decision = decisions.next_if(|decision| (decision.turn, decision.side) == (turn, side));
                let decision = decision.ok_or_else(|| {
                    Problem::new(format!(
                        "side {side} is free on turn {turn}, but the next decision is not for that"
                    ))
                })?;
                orders[side] = self.order(&battle, decision).map_err(|mut problem| {
                    problem.message = format!("on turn {turn}, side {side}: {}", problem.message);
                    problem
                })?;
                rolls[side] = (decision.shielded, decision.buff);
            }
            battle.play_turn(orders, &mut witness);
            while let Prompt::Charged { side, .. } = battle.prompt {
                battle.land_charged(1.0, rolls[side].0, rolls[side].1, &mut witness);
            }
        }
        match decisions.next() {
            Some(left) => Err(Problem::new(format!(
                "the battle ends on turn {}, but there is still a decision for turn {}",
                battle.turn, left.turn
            ))),
            None => Ok(Replayed {
                after_charged,
                end: End {
                    clock_ms: battle.clock,
                    ratings: ratings(&battle),
                    standing: Standing::of(&battle),
                },
            }),
        }
    }

    fn side(&self, entry: &SideEntry) -> Result<Side, Problem> {
        let mut fighter = self.fighter(&entry.creature)?;
        (fighter.hp, fighter.energy, fighter.stages) =
            (entry.hp.unwrap_or(fighter.full_hp), entry.energy, entry.stages);
        let most = i32::from(self.physics.most_stages);
        let ranges = [
            ("hp", fighter.hp, 1, fighter.full_hp),
            ("energy", fighter.energy, 0, MOST_ENERGY),
            ("stages", fighter.stages[0].into(), -most, most),
            ("stages", fighter.stages[1].into(), -most, most),
        ];
        match ranges.into_iter().find(|(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((name, value, least, most)) => Err(Problem::new(format!(
                "the {name} of `{}` is {value}, and must be from {least} to {most}",
                entry.creature.build.species
            ))),
            None => Ok(Side::new(&[fighter], entry.shields)),
        }
    }

    fn order(&self, battle: &Battle, decision: &Decision) -> Result<Order, Problem> {
        let fighter = battle.sides[decision.side].fighter();
        let (key, known) = match (&decision.fast, &decision.charged) {
            (Some(key), None) => (key, std::slice::from_ref(&fighter.fast)),
            (None, Some(key)) => (key, fighter.charged()),
            _ => return Err(Problem::new("a decision has either a fast move or a charged one")),
        };
        let id = self.league.find_move(key)?;
        let slot = known.iter().position(|blow| blow.id == id).ok_or_else(|| {
            Problem::new(format!("it does not have `{key}`"))
                .suggesting(key, known.iter().map(|blow| &self.league.named_move(blow.id).key))
        })?;
        let order = if decision.fast.is_some() { Order::Fast } else { Order::Charged(slot) };
        let lacks_shield = (decision.shielded && battle.sides[1 - decision.side].shields == 0)
            .then_some("the other side has no shield for it");
        battle
            .refusal(decision.side, order)
            .or(lacks_shield)
            .map_or(Ok(order), |why| Err(Problem::new(format!("`{key}` cannot be played: {why}"))))
    }
}
