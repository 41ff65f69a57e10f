//! Picking three of six for a round of a tournament.

use cunning_core::Stream;

use super::opponent::Opponent;
use super::words::Facts;
use crate::rules::{TEAM_SIZE, View};
use crate::sim::scenario::{self, NO_BAIT};

/// The score of each of its creatures against each of theirs.
pub struct Matchups(pub Vec<Vec<f64>>);

/// Its own picks last round, and the place in their roster of who led against it.
pub type LastRound = ([usize; TEAM_SIZE], usize);

impl Opponent {
    pub(super) fn pick_team(&mut self, view: &View<'_>) -> [usize; TEAM_SIZE] {
        self.review(view);
        let (physics, foe_roster) = (&view.rules().battle, view.foe_roster());
        let foes: Vec<_> = foe_roster.iter().map(|&species| self.guess_at(view, species)).collect();
        let score = |own| {
            foes.iter()
                .map(|foe| scenario::score(physics, [own, foe], [physics.shields; 2], NO_BAIT))
                .collect()
        };
        let matchups = Matchups(view.roster().iter().map(score).collect());
        let last_lead = view
            .foe()
            .and_then(|foe| foe.team[0])
            .and_then(|lead| foe_roster.iter().position(|&species| species == lead.species));
        let facts = Facts {
            round: view.results().len() + 1,
            won_last: view.results().last() == Some(&Some(view.side)),
            ..Facts::default()
        };
        let strategy = self
            .weights
            .lottery("pick")
            .ok()
            .and_then(|lottery| lottery.choose(&mut self.memory.chooser, &facts));
        matchups.team(
            strategy.unwrap_or("basic"),
            last_lead.map(|lead| (view.picks(), lead)),
            &mut self.memory.dice,
        )
    }
}

fn best_by(among: impl Iterator<Item = usize>, score: impl Fn(usize) -> f64) -> usize {
    among.max_by(|&a, &b| score(a).total_cmp(&score(b)).then(b.cmp(&a))).unwrap_or(0)
}

impl Matchups {
    pub fn team(&self, strategy: &str, last: Option<LastRound>, dice: &mut Stream) -> [usize; TEAM_SIZE] {
        let top = self.top_scorer(&[]);
        match (strategy, last) {
            ("basic", _) => {
                let first = dice.below(self.0.len() - 2);
                [first, first + 1, first + 2]
            }
            ("counter", _) => self.built_round(self.counter_to(best_by(0..self.0[0].len(), |foe| {
                -self.0.iter().map(|row| row[foe]).sum::<f64>()
            }))),
            ("unbalanced", _) => {
                let second = self.top_scorer(&[top]);
                [self.bodyguard(&[top, second]), top, second]
            }
            ("sameTeam", Some((picks, _))) => picks,
            ("newLead", Some(([lead, bodyguard, third], _))) => [bodyguard, lead, third],
            ("counterLead", Some((_, lead))) => self.built_round(self.counter_to(lead)),
            _ => {
                let [top, bodyguard, third] = self.built_round(top);
                if dice.chance(0.5) { [top, bodyguard, third] } else { [bodyguard, top, third] }
            }
        }
    }

    fn others<'a>(&self, taken: &'a [usize]) -> impl Iterator<Item = usize> + use<'a> {
        (0..self.0.len()).filter(|own| !taken.contains(own))
    }

    fn top_scorer(&self, taken: &[usize]) -> usize {
        best_by(self.others(taken), |own| self.0[own].iter().sum())
    }

    fn counter_to(&self, foe: usize) -> usize {
        best_by(self.others(&[]), |own| self.0[own][foe])
    }

    /// The best answer to the two worst matchups of those that it guards.
    fn bodyguard(&self, guarded: &[usize]) -> usize {
        let danger = |foe: usize| -guarded.iter().map(|&own| self.0[own][foe]).sum::<f64>();
        let worst = best_by(0..self.0[0].len(), danger);
        let next = best_by((0..self.0[0].len()).filter(|&foe| foe != worst), danger);
        best_by(self.others(guarded), |own| self.0[own][worst] + self.0[own][next])
    }

    fn built_round(&self, lead: usize) -> [usize; TEAM_SIZE] {
        let bodyguard = self.bodyguard(&[lead]);
        [lead, bodyguard, self.bodyguard(&[lead, bodyguard])]
    }
}
