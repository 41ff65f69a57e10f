//! Searches for rule values by the cross-entropy method: each generation is drawn round the best of those before.

use cunning_core::{Problem, Problems, Source};
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use super::{Arena, distinct, payoff_table, within};
use crate::bench::lock;
use crate::duel::{self, Block, Duel, FailedBlocks, RoundRobin};
use crate::report::{Cell, Plot, Table};
use crate::seating::Seating;
use crate::statistics::{Estimate, equilibrium, fullest_mix, mean, normal};
use crate::{Lab, Report, toml_text};

const POPULATION: usize = 16;
const ELITE: usize = 4;
/// Blocks for each pair: of a candidate, of a finalist, and of the check before and after.
const BLOCKS: [usize; 3] = [4, 20, 50];
/// Every strategy should have this much of an even share of the mix.
const FLOOR: f64 = 0.45;
/// Rules count as balanced up to this imbalance.
const TOLERANCE: f64 = 0.05;
/// That of a strategy which wins every match.
const WORST_IMBALANCE: f64 = 0.5;
/// What moving a value across its whole range costs. It only settles ties, toward the smaller change.
const THRIFT: f64 = 0.02;

/// A search for rules under which the equilibrium uses every strategy.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(export_to = "lab.ts")]
pub struct Balance {
    /// The strategies.
    pub brains: Vec<String>,
    /// Each as `key=low..high`. With none, those that the game suggests.
    pub vary: Vec<String>,
    /// A brain that should go on scoring as well as it does against the strategies.
    pub keep: Option<String>,
    /// Each tries 16 sets of values.
    pub generations: usize,
}

/// A rule value that may change. The search has it as a share of its range.
struct Knob {
    key: String,
    low: f64,
    high: f64,
    now: f64,
    is_whole: bool,
}

/// How the strategies do under one set of values.
struct Trial {
    shares: Vec<f64>,
    changes: Vec<String>,
    pairs: Vec<(usize, usize, Estimate)>,
    payoffs: Vec<Vec<f64>>,
    /// The kept brain's score against each strategy.
    kept: Vec<Estimate>,
    imbalance: f64,
}

impl Knob {
    fn parse(text: &str, rules: &Source) -> Result<Knob, Problem> {
        let parts = text.split_once('=').and_then(|(key, range)| {
            let (low, high) = range.split_once("..")?;
            Some((key.trim(), low.trim().parse::<f64>().ok()?, high.trim().parse::<f64>().ok()?))
        });
        let (key, low, high) = (parts.filter(|(_, low, high)| low < high && (high - low).is_finite()))
            .ok_or_else(|| {
                Problem::new(format!("`{text}` is not a range"))
                    .with_help("write KEY=LOW..HIGH, as in attack.cost=40..90")
            })?;
        let span = toml_text::span_of(rules, key)?;
        let (now, is_whole) = match rules.text()[span.clone()].parse() {
            Ok(toml::Value::Integer(now)) => (now as f64, low.fract() == 0.0 && high.fract() == 0.0),
            Ok(toml::Value::Float(now)) => (now, false),
            _ => return Err(rules.error(span, format!("`{key}` is not a number"))),
        };
        Ok(Knob { key: key.to_owned(), low, high, now, is_whole })
    }

    fn share_now(&self) -> f64 {
        (self.now - self.low) / (self.high - self.low)
    }

    fn value(&self, share: f64) -> f64 {
        let grain = if self.is_whole { 1.0 } else { 1000.0 };
        ((self.low + share * (self.high - self.low)) * grain).round() / grain
    }
}

struct Search<'a> {
    job: &'a Balance,
    lab: &'a Lab<'a>,
    arena: &'a Arena,
    knobs: Vec<Knob>,
    /// Every round is on seeds of its own.
    blocks_played: usize,
}

impl Search<'_> {
    /// The strategies' round robin, and the kept brain's duels with each.
    fn duels(&self, shares: &[f64]) -> Result<(Vec<String>, RoundRobin, Vec<Duel>), Problems> {
        let Search { job, lab, arena, .. } = *self;
        let changes: Vec<String> = self
            .knobs
            .iter()
            .zip(shares)
            .map(|(knob, &share)| format!("{}={}", knob.key, knob.value(share)))
            .collect();
        let mut setup = arena.setup.clone();
        setup.set.extend(changes.iter().cloned());
        let kept = job.keep.iter().flat_map(|keep| {
            job.brains
                .iter()
                .map(|brain| Duel::new(lab, &arena.game, &setup, [keep, brain], arena.series_length, false))
        });
        let kept = kept.collect::<Result<_, _>>()?;
        Ok((changes, RoundRobin::new(lab, &arena.game, &setup, &job.brains, arena.series_length)?, kept))
    }

    /// Tries each set of values on the same new seeds. The kept brain plays a quarter as many, but for the check.
    fn try_all(&mut self, candidates: Vec<Vec<f64>>, blocks: usize) -> Result<Vec<Trial>, Problems> {
        let all = candidates.iter().map(|shares| self.duels(shares)).collect::<Result<Vec<_>, _>>()?;
        // Brains that keep their seats play each seed once, so they need twice the seeds for as many matches.
        let is_one_way =
            all.iter().flat_map(|it| it.1.duels()).any(|duel| matches!(duel.seating, Seating::Opposed(_)));
        let (first, stretch) = (self.blocks_played, 1 + usize::from(is_one_way));
        self.blocks_played += stretch * blocks;
        let play = |duels: Vec<&Duel>, blocks: usize| -> Result<_, Problems> {
            let played = Duel::play_all(self.lab, &duels, first..first + stretch * blocks)?;
            let score = |(blocks, duel): (Vec<Block>, &Duel)| {
                let mut failures = FailedBlocks::default();
                failures.add(&blocks);
                // With no block to go by, the search still needs a number; the failures mark it as worthless.
                let scores = Some(duel::scores(&blocks)).filter(|scores| !scores.is_empty());
                let unknown = Estimate { value: 0.5, low: 0.0, high: 1.0 };
                (scores.map_or(unknown, |it| Estimate::of_share(&it, duel.size())), failures.are_most())
            };
            Ok(played.into_iter().zip(duels).map(score).collect::<Vec<_>>().into_iter())
        };
        let mut scores = play(all.iter().flat_map(|it| it.1.duels()).collect(), blocks)?;
        let mut kept = play(
            all.iter().flat_map(|it| &it.2).collect(),
            if blocks == BLOCKS[2] { blocks } else { blocks / 4 },
        )?;
        let trial = |(shares, (changes, league, duels)): (Vec<f64>, (Vec<String>, RoundRobin, Vec<Duel>))| {
            let (pairs, failed): (Vec<_>, Vec<bool>) = (league.pairs.iter().zip(&mut scores))
                .map(|(&(a, b, _), (score, has_failed))| ((a, b, score), has_failed))
                .unzip();
            let payoffs = league.payoffs(pairs.iter().map(|pair| pair.2.value));
            // Values that make matches fail give even scores, which must not pass for balance.
            let imbalance = if failed.contains(&true) { WORST_IMBALANCE } else { imbalance(&payoffs) };
            Trial {
                shares,
                changes,
                pairs,
                payoffs,
                kept: kept.by_ref().take(duels.len()).map(|kept| kept.0).collect(),
                imbalance,
            }
        };
        Ok(candidates.into_iter().zip(all).map(trial).collect())
    }

    fn loss(&self, trial: &Trial, before: &Trial) -> f64 {
        let moved =
            mean(self.knobs.iter().zip(&trial.shares).map(|(knob, share)| (share - knob.share_now()).abs()));
        // Where one strategy sweeps the rest the imbalance is flat, and any loosening of its grip shows the way.
        let grip = trial.payoffs.iter().map(|row| mean(row.iter().copied())).fold(0.0, f64::max) - 0.5;
        trial.imbalance + 0.2 * grip + 0.5 * trial.setback(before) + THRIFT * moved
    }
}

/// How far from even some strategy scores against a mix of them all, or how far above even one scores against every
/// other if that is more.
fn imbalance(payoffs: &[Vec<f64>]) -> f64 {
    let worst = |(own, row): (usize, &Vec<f64>)| {
        row.iter().enumerate().filter(|(other, _)| *other != own).map(|(_, &score)| score).fold(1.0, f64::min)
    };
    let dominance = payoffs.iter().enumerate().map(worst).fold(0.0, f64::max) - 0.5;
    fullest_mix(payoffs, FLOOR / payoffs.len() as f64).1.max(dominance)
}

impl Trial {
    /// The mix that its verdict rests on. Near balance the exact equilibrium is no guide: 51% against 49% makes it 100 to 0.
    fn mix(&self) -> Vec<f64> {
        if self.imbalance <= TOLERANCE {
            fullest_mix(&self.payoffs, FLOOR / self.payoffs.len() as f64).0
        } else {
            equilibrium(&self.payoffs)
        }
    }

    /// How much the kept brain has lost, on average.
    fn setback(&self, before: &Trial) -> f64 {
        let losses =
            self.kept.iter().zip(&before.kept).map(|(now, before)| (before.value - now.value).max(0.0));
        losses.sum::<f64>() / self.kept.len().max(1) as f64
    }
}

impl Balance {
    fn ranges(&self, arena: &Arena) -> Vec<&str> {
        let given: Vec<&str> = self.vary.iter().map(String::as_str).collect();
        if given.is_empty() { arena.game.tunable().to_vec() } else { given }
    }

    /// The keys of the rule values that it may change.
    pub fn varied(&self, arena: &Arena) -> Vec<String> {
        let key = |range: &str| range.split('=').next().unwrap_or_default().trim().to_owned();
        self.ranges(arena).into_iter().map(key).collect()
    }

    pub(super) fn run(&self, lab: &Lab<'_>, arena: &Arena) -> Result<Report, Problems> {
        distinct(&self.brains)?;
        within("the number of generations", self.generations, 1, 1000)?;
        let (vary, keys) = (self.ranges(arena), self.varied(arena));
        within("the number of rule values to vary", vary.len(), 1, 32).map_err(|problem| {
            problem.with_help("give each as KEY=LOW..HIGH, as in `--vary attack.cost=40..90`")
        })?;
        if let Some((_, key)) = keys.iter().enumerate().find(|(at, key)| keys[..*at].contains(key)) {
            return Err(Problem::new(format!("`{key}` is varied twice")).into());
        }
        let rules = toml_text::with_settings(&arena.rules_file()?, &arena.setup.set)?;
        let knobs = vary.iter().map(|text| Knob::parse(text, &rules)).collect::<Result<Vec<_>, _>>()?;
        let now: Vec<f64> = knobs.iter().map(Knob::share_now).collect();
        let mut search = Search { job: self, lab, arena, knobs, blocks_played: 0 };
        // A range that the rules refuse is found out before anything is played.
        [0.0, 1.0].into_iter().try_for_each(|end| search.duels(&vec![end; now.len()]).map(drop))?;

        let before = search.try_all(vec![now.clone()], BLOCKS[2])?.remove(0);
        if before.imbalance <= TOLERANCE {
            let mut report =
                search.report(&before, &before, &[before.imbalance], "These rules are balanced already.");
            (report.rules, report.facts["balanced"]) = (Some(rules.text().to_owned()), true.into());
            return Ok(report);
        }
        if lock(&lab.failures).are_most() {
            let mut report = search.report(&before, &before, &[before.imbalance], "No search was made.");
            report.facts["balanced"] = false.into();
            return Ok(report);
        }
        let mut stream = arena.setup.seed.derive("balance", 0).stream();
        let mut spread: Vec<(f64, f64)> = now.iter().map(|&share| (share.clamp(0.0, 1.0), 0.4)).collect();
        let (mut elite, mut trail): (Vec<Vec<f64>>, _) = (Vec::new(), vec![before.imbalance]);
        for _ in 0..self.generations {
            let draw = |_| {
                spread
                    .iter()
                    .map(|(middle, width)| (middle + width * normal(&mut stream)).clamp(0.0, 1.0))
                    .collect()
            };
            // The elite are tried again, so that luck alone keeps none of them.
            let candidates = (elite.len()..POPULATION).map(draw).chain(elite.iter().cloned()).collect();
            let mut trials = search.try_all(candidates, BLOCKS[0])?;
            trials.sort_by(|a, b| search.loss(a, &before).total_cmp(&search.loss(b, &before)));
            elite = trials[..ELITE].iter().map(|trial| trial.shares.clone()).collect();
            for (knob, (middle, width)) in spread.iter_mut().enumerate() {
                *middle = mean(elite.iter().map(|shares| shares[knob]));
                *width = 0.6 * *width
                    + 0.4 * mean(elite.iter().map(|shares| (shares[knob] - *middle).powi(2))).sqrt();
            }
            trail.push(trials[0].imbalance);
            lab.draft(|| search.report(&before, &trials[0], &trail, "Searching; this is the best so far."));
        }

        let finalists = search.try_all(elite.into_iter().chain([now]).collect(), BLOCKS[1])?.into_iter();
        let best = finalists.min_by(|a, b| search.loss(a, &before).total_cmp(&search.loss(b, &before)));
        let after = search.try_all(best.into_iter().map(|best| best.shares).collect(), BLOCKS[2])?.remove(0);
        let is_balanced = after.imbalance <= TOLERANCE && after.setback(&before) <= TOLERANCE;
        let headline = match is_balanced {
            true => {
                "These rules are balanced: on fresh seeds, every strategy scores within 5 points of even against the mix below."
            }
            false => {
                "No balanced rules were found; these came nearest. Try wider ranges, other values or more generations."
            }
        };
        let mut report = search.report(&before, &after, &trail, headline);
        report.rules = Some(toml_text::changed(&rules, &after.changes)?.text().to_owned());
        report.succeeded = is_balanced;
        report.facts["balanced"] = is_balanced.into();
        Ok(report)
    }
}

impl Search<'_> {
    fn report(&self, before: &Trial, after: &Trial, trail: &[f64], headline: &str) -> Report {
        let (brains, order) = (&self.job.brains, (0..self.job.brains.len()).collect::<Vec<_>>());
        let mut report =
            Report::new(self.lab, format!("Balancing {}", self.arena.game.name()), headline.to_owned());
        let knob = |(knob, &share): (&Knob, &f64)| {
            vec![Cell::from(&knob.key), Cell::Number(knob.now), Cell::Number(knob.value(share))]
        };
        let mixes = [before, after].map(Trial::mix);
        let share = |&brain: &usize| {
            [Cell::from(&brains[brain])]
                .into_iter()
                .chain(mixes.iter().map(|mix| Cell::Number((mix[brain] * 100.0).round().abs())))
                .collect()
        };
        report.tables = vec![
            Table::new(
                "Rule values",
                ["key", "before", "after"],
                self.knobs.iter().zip(&after.shares).map(knob),
            ),
            Table::new("Share of the equilibrium, %", ["brain", "before", "after"], order.iter().map(share)),
            payoff_table("Before: the row's score against the column, %", brains, &order, &before.pairs),
            payoff_table("After: the row's score against the column, %", brains, &order, &after.pairs),
        ];
        if let Some(keep) = &self.job.keep {
            let row = |&at: &usize| {
                vec![
                    Cell::from(&brains[at]),
                    Cell::Range(before.kept[at].percent()),
                    Cell::Range(after.kept[at].percent()),
                ]
            };
            report.tables.push(Table::new(
                &format!("The score of {keep}, %"),
                ["against", "before", "after"],
                order.iter().map(row),
            ));
        }
        let point = |(generation, &value): (usize, &f64)| {
            (generation as f64, Estimate { value, low: value, high: value }.percent())
        };
        let curve = ("the best of each generation".to_owned(), trail.iter().enumerate().map(point).collect());
        report.plots = vec![Plot::curves("Imbalance, in points", "generation", vec![curve])];
        let [before, after] = [(before, &mixes[0]), (after, &mixes[1])].map(|(trial, mix)| {
            json!({"set": trial.changes, "payoffs": trial.payoffs, "equilibrium": mix, "imbalance": trial.imbalance, "kept": trial.kept})
        });
        report.facts = json!({"brains": brains, "before": before, "after": after});
        report
    }
}
