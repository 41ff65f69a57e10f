//! Finds the decisions that cost most, by playing each alternative out with everything known.

use cunning_core::Seed;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::playout::{Choice, play_out};
use crate::data::League;
use crate::rules::{Battle, Order, Prompt};

const FIRST_LOOK: u64 = 12;
/// The worst of the first look are tried again with new dice, so that luck does not pass for a mistake.
const SECOND_LOOK: u64 = 200;
const SUSPECTS: usize = 10;
const MOST_ADVICE: usize = 3;
/// Of a playout's score; less is not worth mentioning.
const LEAST_COST: f64 = 15.0;
/// Decisions nearer than this many turns are one mistake.
const TURNS_APART: u32 = 10;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Moment {
    pub battle: Battle,
    pub side: usize,
    pub choice: Choice,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "trainer.ts")]
pub struct Advice {
    pub turn: u32,
    /// Such as "Loafer against Wickwit".
    matchup: String,
    pub did: String,
    pub better: String,
    /// The share of playouts won after each.
    pub wins: [f64; 2],
    /// How much more HP the better choice ends with, in whole creatures.
    health: f64,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    score: f64,
    win: f64,
    lead: f64,
}

pub fn advise(league: &League, moments: &[Moment], side: usize) -> Vec<Advice> {
    let own = moments.iter().filter(|moment| moment.side == side);
    let mut suspects: Vec<_> = own
        .filter_map(|moment| Some((moment, moment.regret(moment.alternatives(), 0..FIRST_LOOK)?)))
        .collect();
    suspects.sort_by(|a, b| b.1.cost().total_cmp(&a.1.cost()));
    let retried = suspects.iter().take(SUSPECTS).filter_map(|(moment, first)| {
        Some((*moment, moment.regret(vec![first.better], FIRST_LOOK..FIRST_LOOK + SECOND_LOOK)?))
    });
    let mut mistakes: Vec<_> = retried.filter(|(_, regret)| regret.cost() >= LEAST_COST).collect();
    mistakes.sort_by(|a, b| b.1.cost().total_cmp(&a.1.cost()));

    let mut advice: Vec<Advice> = Vec::new();
    for (moment, Regret { better, means: [taken, other] }) in mistakes {
        let (turn, [did, better]) =
            (moment.battle.turn, [moment.choice, better].map(|choice| moment.describe(league, choice)));
        if advice.len() < MOST_ADVICE
            && advice.iter().all(|given| {
                given.turn.abs_diff(turn) >= TURNS_APART && (&given.did, &given.better) != (&did, &better)
            })
        {
            let [own, foe] = [side, 1 - side]
                .map(|side| &league.species(moment.battle.sides[side].fighter().species).name);
            advice.push(Advice {
                turn,
                matchup: format!("{own} against {foe}"),
                did,
                better,
                wins: [taken.win, other.win],
                health: other.lead - taken.lead,
            });
        }
    }
    advice
}

struct Regret {
    better: Choice,
    /// After what was done, and after the better choice.
    means: [Mean; 2],
}

impl Regret {
    fn cost(&self) -> f64 {
        self.means[1].score - self.means[0].score
    }
}

impl Moment {
    fn alternatives(&self) -> Vec<Choice> {
        let reserves = || self.battle.sides[self.side].reserves();
        let all: Vec<_> = match self.choice {
            Choice::Shield(shield) => vec![Choice::Shield(!shield)],
            Choice::Replace(_) => reserves().map(Choice::Replace).collect(),
            Choice::Order(_) => {
                let orders = [Order::Fast, Order::Charged(0), Order::Charged(1)]
                    .into_iter()
                    .chain(reserves().map(Order::Switch));
                orders
                    .filter(|&order| self.battle.refusal(self.side, order).is_none())
                    .map(Choice::Order)
                    .collect()
            }
        };
        all.into_iter().filter(|&choice| choice != self.choice).collect()
    }

    fn regret(&self, alternatives: Vec<Choice>, seeds: std::ops::Range<u64>) -> Option<Regret> {
        let mean = |choice| {
            let share = 1.0 / (seeds.end - seeds.start) as f64;
            seeds.clone().fold(Mean::default(), |mean, seed| {
                let prospect = play_out(self.battle, self.side, choice, &mut Seed(seed).stream());
                Mean {
                    score: mean.score + share * prospect.score(),
                    win: mean.win + share * prospect.win,
                    lead: mean.lead + share * prospect.lead,
                }
            })
        };
        let (better, best) = alternatives
            .into_iter()
            .map(|choice| (choice, mean(choice)))
            .max_by(|a, b| a.1.score.total_cmp(&b.1.score))?;
        Some(Regret { better, means: [mean(self.choice), best] })
    }

    fn describe(&self, league: &League, choice: Choice) -> String {
        let own = &self.battle.sides[self.side];
        let name = |place: usize| &league.species(own.team[place].species).name;
        let blow = |side: usize, slot: usize| {
            &league.named_move(self.battle.sides[side].fighter().charged()[slot].id).name
        };
        match (choice, self.battle.prompt) {
            (Choice::Order(Order::Charged(slot)), _) => format!("throwing {}", blow(self.side, slot)),
            (Choice::Order(Order::Switch(place)), _) => format!("switching to {}", name(place)),
            (Choice::Order(Order::Wait), _) => "waiting".to_owned(),
            (Choice::Shield(true), Prompt::Charged { side, slot }) => {
                format!("shielding {}", blow(side, slot))
            }
            (Choice::Shield(false), Prompt::Charged { side, slot }) => {
                format!("letting {} through", blow(side, slot))
            }
            (Choice::Replace(place), _) => format!("sending in {}", name(place)),
            _ => format!("going on with {}", league.named_move(own.fighter().fast.id).name),
        }
    }
}
