//! Searches for rule values by the cross-entropy method: each generation is drawn round the best of those before.

mod measures;
mod report;

use cunning_core::{Problem, Problems, Source};
use measures::{Constraint, Measures, TOP_SCORE, exactly};
use serde::Deserialize;
use ts_rs::TS;

use super::{Arena, distinct, within};
use crate::bench::FailedBlocks;
use crate::duel::{self, Block, Duel, RoundRobin};
use crate::lock::lock;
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
/// What a breach of a constraint costs: one of a quarter is as bad as the worst imbalance.
const STRICTNESS: f64 = 2.0;
/// And what any breach costs a finalist, so that one that meets them all wins if there is one.
const VETO: f64 = 1.0;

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
    /// Ranges that the game's measures must stay in, each as `measure=low..high`.
    #[serde(default)]
    pub require: Vec<String>,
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
    /// Of the strategies' matches, and of the kept brain's.
    measures: [Measures; 2],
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
    constraints: Vec<Constraint>,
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
        let play = |duels: Vec<&Duel>, blocks: usize| {
            Duel::play_all(self.lab, &duels, first..first + stretch * blocks).map(Vec::into_iter)
        };
        let mut league_blocks = play(all.iter().flat_map(|it| it.1.duels()).collect(), blocks)?;
        let kept_count = if blocks == BLOCKS[2] { blocks } else { blocks / 4 };
        let mut kept_blocks = play(all.iter().flat_map(|it| &it.2).collect(), kept_count)?;
        let trial = |(shares, (changes, league, duels)): (Vec<f64>, (Vec<String>, RoundRobin, Vec<Duel>))| {
            let played: Vec<Vec<Block>> = league_blocks.by_ref().take(league.pairs.len()).collect();
            let played_kept: Vec<Vec<Block>> = kept_blocks.by_ref().take(duels.len()).collect();
            let pairs: Vec<_> = league
                .pairs
                .iter()
                .zip(&played)
                .map(|((a, b, duel), blocks)| (*a, *b, score(duel, blocks)))
                .collect();
            let payoffs = league.payoffs(pairs.iter().map(|pair| pair.2.value));
            // Values that make matches fail give even scores, which must not pass for balance.
            let has_failed = played.iter().any(|blocks| FailedBlocks::among(blocks).are_most());
            let imbalance = if has_failed { WORST_IMBALANCE } else { imbalance(&payoffs) };
            let mut measures = [&played, &played_kept].map(|played| Measures::of(&self.arena.game, played));
            let top_score = payoffs.iter().flatten().copied().fold(0.0, f64::max);
            measures[0].0.insert(TOP_SCORE.to_owned(), exactly(top_score));
            let kept = duels.iter().zip(&played_kept).map(|(duel, blocks)| score(duel, blocks)).collect();
            Trial { shares, changes, pairs, payoffs, kept, imbalance, measures }
        };
        Ok(candidates.into_iter().zip(all).map(trial).collect())
    }

    /// 0 if every constraint is met.
    fn breach(&self, trial: &Trial) -> f64 {
        self.constraints.iter().flat_map(|it| trial.measures.iter().map(|measures| it.breach(measures))).sum()
    }

    fn loss(&self, trial: &Trial, before: &Trial) -> f64 {
        let moved =
            mean(self.knobs.iter().zip(&trial.shares).map(|(knob, share)| (share - knob.share_now()).abs()));
        // Where one strategy sweeps the rest the imbalance is flat, and any loosening of its grip shows the way.
        let grip = trial.payoffs.iter().map(|row| mean(row.iter().copied())).fold(0.0, f64::max) - 0.5;
        trial.imbalance
            + 0.2 * grip
            + 0.5 * trial.setback(before)
            + THRIFT * moved
            + STRICTNESS * self.breach(trial)
    }
}

/// With no block to go by, the search still needs a number; the failures mark it as worthless.
fn score(duel: &Duel, blocks: &[Block]) -> Estimate {
    let scores = Some(duel::scores(blocks)).filter(|scores| !scores.is_empty());
    scores.map_or(Estimate { value: 0.5, low: 0.0, high: 1.0 }, |it| Estimate::of_share(&it, duel.size()))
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
        let constraints =
            self.require.iter().map(|text| Constraint::parse(text)).collect::<Result<Vec<_>, _>>()?;
        constraints.iter().try_for_each(|constraint| constraint.check(&arena.game, None))?;
        let mut search = Search { job: self, lab, arena, knobs, constraints, blocks_played: 0 };
        // A range that the rules refuse is found out before anything is played.
        [0.0, 1.0].into_iter().try_for_each(|end| search.duels(&vec![end; now.len()]).map(drop))?;

        let before = search.try_all(vec![now.clone()], BLOCKS[2])?.remove(0);
        if lock(&lab.failures).are_most() {
            let mut report = search.report(&before, &before, &[before.imbalance], "No search was made.");
            report.facts["balanced"] = false.into();
            return Ok(report);
        }
        search.constraints.iter().try_for_each(|it| it.check(&arena.game, Some(&before.measures[0])))?;
        if before.imbalance <= TOLERANCE && search.breach(&before) == 0.0 {
            let mut report =
                search.report(&before, &before, &[before.imbalance], "These rules are balanced already.");
            (report.rules, report.facts["balanced"]) = (Some(rules.text().to_owned()), true.into());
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
        let loss = |it: &Trial| search.loss(it, &before) + VETO * f64::from(search.breach(it) > 0.0);
        let best = finalists.min_by(|a, b| loss(a).total_cmp(&loss(b)));
        let after = search.try_all(best.into_iter().map(|best| best.shares).collect(), BLOCKS[2])?.remove(0);
        let is_balanced = after.imbalance <= TOLERANCE
            && after.setback(&before) <= TOLERANCE
            && search.breach(&after) == 0.0;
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
