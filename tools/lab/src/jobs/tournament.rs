use cunning_core::Problems;
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use super::{Arena, MOST_MATCHES, distinct, payoff_table, within};
use crate::duel::{self, Block, Duel, RoundRobin};
use crate::report::{Cell, Plot, Table};
use crate::statistics::{Estimate, mean, ratings};
use crate::{Lab, Report};

/// Blocks for each pair: of single seeds, and of series.
const USUAL_BLOCKS: [usize; 2] = [50, 6];
const DRAFTS: usize = 10;

/// A round robin.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(export_to = "lab.ts")]
pub struct Tournament {
    /// Two or more.
    pub brains: Vec<String>,
    /// The seeds, or with a learner the series, that each pair plays both ways.
    pub seeds: Option<usize>,
}

impl Tournament {
    pub(super) fn run(&self, lab: &Lab<'_>, arena: &Arena) -> Result<Report, Problems> {
        distinct(&self.brains)?;
        let mut brains = self.brains.clone();
        brains.sort();
        let league = RoundRobin::new(lab, &arena.game, &arena.setup, &brains, arena.series_length)?;
        let duels = league.duels();
        let blocks = self.seeds.unwrap_or(USUAL_BLOCKS[usize::from(duels.iter().any(|duel| duel.learns()))]);
        let matches = blocks.saturating_mul(league.size());
        within("the number of seeds", blocks, 2, MOST_MATCHES)?;
        within("the number of matches", matches, 1, MOST_MATCHES)?;
        lab.expect(matches);

        let stride = if lab.observer.wants_drafts() { blocks.div_ceil(DRAFTS).max(2) } else { blocks };
        let mut played = vec![Vec::new(); duels.len()];
        loop {
            let next = played[0].len()..blocks.min(played[0].len() + stride);
            played
                .iter_mut()
                .zip(Duel::play_all(lab, &duels, next)?)
                .for_each(|(all, more)| all.extend(more));
            let report = || report(lab, arena, &brains, &league, &played);
            if played[0].len() == blocks {
                return Ok(report());
            }
            lab.draft(report);
        }
    }
}

fn report(
    lab: &Lab<'_>,
    arena: &Arena,
    brains: &[String],
    league: &RoundRobin,
    blocks: &[Vec<Block>],
) -> Report {
    let aligned: Vec<Vec<f64>> = blocks
        .iter()
        .map(|blocks| blocks.iter().map(|block| block.score.unwrap_or(f64::NAN)).collect())
        .collect();
    let aligned = league.pairs.iter().zip(&aligned).map(|(&(a, b, _), scores)| (a, b, &scores[..]));
    let mut rated = ratings(brains.len(), &aligned.collect::<Vec<_>>());
    let shares: Vec<_> = (league.pairs.iter().zip(blocks))
        .map(|((a, b, duel), blocks)| (*a, *b, Estimate::of_share(&duel::scores(blocks), duel.size())))
        .collect();
    let payoffs = league.payoffs(shares.iter().map(|share| share.2.value));
    let overall = |brain: usize| {
        let others = (0..brains.len()).filter(|&other| other != brain);
        mean(others.map(|other| payoffs[brain][other]).filter(|score| !score.is_nan()))
    };
    // A brain whose every block was left out has no rating, and comes last.
    let (mut order, unrated): (Vec<usize>, Vec<usize>) =
        (0..brains.len()).partition(|&it| !overall(it).is_nan());
    order.sort_by(|&a, &b| rated[b].value.total_cmp(&rated[a].value));
    let bars = order.iter().map(|&brain| (brains[brain].clone(), rated[brain])).collect();
    for brain in unrated {
        rated[brain] = Estimate { value: f64::NAN, low: f64::NAN, high: f64::NAN };
        order.push(brain);
    }

    let matches = league.size() * blocks[0].len();
    let headline = format!("{} rates highest, over {matches} matches.", brains[order[0]]);
    let mut report = Report::new(lab, format!("A tournament of {}", arena.game.name()), headline);
    let row = |&brain: &usize| {
        vec![
            Cell::from(&brains[brain]),
            Cell::Range(rated[brain]),
            Cell::Number((overall(brain) * 1000.0).round() / 10.0),
        ]
    };
    report.tables = vec![
        Table::new("Ratings", ["brain", "rating", "score %"], order.iter().map(row)),
        payoff_table("The row's score against the column, %", brains, &order, &shares),
    ];
    report.plots = vec![Plot::bars("Ratings", bars)];
    let rating = |&brain: &usize| {
        let Estimate { value, low, high } = rated[brain];
        json!({"brain": brains[brain], "rating": value, "low": low, "high": high, "score": overall(brain)})
    };
    let matrix: Vec<Vec<f64>> =
        order.iter().map(|&row| order.iter().map(|&column| payoffs[row][column]).collect()).collect();
    report.facts = json!({"ratings": order.iter().map(rating).collect::<Vec<_>>(), "payoffs": matrix, "matches": matches});
    report
}
