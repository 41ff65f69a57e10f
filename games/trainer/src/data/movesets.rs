//! Which moves a sensible trainer would give a species.

use serde::{Deserialize, Serialize};

use super::{Element, League, Move, MoveId, Potency, Species};

/// Damage a turn that being able to throw something every turn would be worth: cheap moves draw shields.
const WORTH_OF_PACE: f64 = 22.0;

/// Of each kind of move, for a species that learns nearly everything.
const MOST_CONSIDERED: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moveset {
    pub fast: MoveId,
    pub first: MoveId,
    pub second: Option<MoveId>,
}

impl Moveset {
    pub fn charged(self) -> impl Iterator<Item = MoveId> {
        [Some(self.first), self.second].into_iter().flatten()
    }
}

impl Move {
    /// What its effect multiplies its worth by, roughly. Harm to its user counts for less than harm to the
    /// foe, since the user chooses when.
    pub fn worth_of_effect(&self) -> f64 {
        let sum = |stages: [i8; 2]| f64::from(stages[0]) + f64::from(stages[1]);
        let own = sum(self.own_stages);
        (1.0 + self.chance * (own * if own < 0.0 { 0.1 } else { 0.2 } - 0.2 * sum(self.foe_stages))).max(0.3)
    }
}

/// By damage a turn, averaged over the 18 types that it might meet.
pub fn ranked(league: &League, species: &Species) -> Vec<Moveset> {
    let against_each = |id: MoveId| {
        let figures = league.named_move(id).figures;
        let power = figures.power * if species.types.contains(&figures.element) { 1.2 } else { 1.0 };
        let factor = |defender| match figures.element.against(defender) {
            Potency::Even => 1.0,
            Potency::Strong => 1.4,
            Potency::Resisted => 0.625,
            Potency::Shrugged => 0.4,
        };
        (figures, Element::ALL.map(|defender| power * factor(defender)))
    };
    let considered = |known: &[MoveId], worth: fn(&Move, f64) -> f64| {
        let mut known: Vec<_> = known.iter().map(|&id| against_each(id)).collect();
        let worth = |(figures, damage): &(Move, [f64; 18])| worth(figures, damage.iter().sum::<f64>() / 18.0);
        known.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        known.truncate(MOST_CONSIDERED);
        known
    };
    let charged = considered(&species.charged, |blow, damage| damage / f64::from(blow.energy));
    let yields = |(figures, damage): &(Move, [f64; 18]), foe: usize| {
        damage[foe] * figures.worth_of_effect() / f64::from(figures.energy)
    };
    let mut pairs = Vec::new();
    for (place, first) in charged.iter().enumerate() {
        let seconds = if charged.len() == 1 { &charged[..] } else { &charged[place + 1..] };
        for second in seconds {
            let each_energy = (0..18).map(|foe| yields(first, foe).max(yields(second, foe))).sum::<f64>()
                / 18.0
                + WORTH_OF_PACE / f64::from(first.0.energy.min(second.0.energy));
            let [cheap, dear] = if second.0.energy < first.0.energy {
                [second.0.id, first.0.id]
            } else {
                [first.0.id, second.0.id]
            };
            pairs.push((each_energy, cheap, Some(dear).filter(|&dear| dear != cheap)));
        }
    }
    let mut all = Vec::new();
    for (fast, damage) in considered(&species.fast, |blow, damage| {
        (damage + 1.5 * f64::from(blow.energy)) / f64::from(blow.turns)
    }) {
        let mean = damage.iter().sum::<f64>() / 18.0;
        all.extend(pairs.iter().map(|&(each_energy, first, second)| {
            (
                (mean + each_energy * f64::from(fast.energy)) / f64::from(fast.turns),
                Moveset { fast: fast.id, first, second },
            )
        }));
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.into_iter().map(|(_, moveset)| moveset).collect()
}
