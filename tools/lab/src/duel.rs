//! Two brains against each other, in a game of any number of seats.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use cunning_core::games::Setup;
use cunning_core::{Problem, Problems};

use crate::bench::{FailedBlocks, Fixture, Played, Series};
use crate::lock::lock;
use crate::record::Record;
use crate::seating::{Lineup, Seating};
use crate::statistics::mean;
use crate::{Lab, Simulator};

/// A *block* is one seed played in each way that the [`Seating`] has, or for a learner one series of seeds; blocks are
/// independent, and so are the unit of all statistics.
pub struct Duel {
    pub seating: Seating,
    ways: Vec<Way>,
    first_seed: u64,
    /// Seeds in a block.
    length: u64,
}

struct Way {
    fixture: Arc<Fixture>,
    lineup: Lineup,
}

/// How one block went.
#[derive(Clone)]
pub struct Block {
    /// The first brain's, with a draw as half. There is none if a match was left out, since the rest would be one-sided.
    pub score: Option<f64>,
    /// It has no score; or in half of its matches or more, the rules failed or the brains forfeited in turn, so that
    /// its even score tells nothing.
    pub has_failed: bool,
    pub records: Vec<Record>,
}

pub fn scores(blocks: &[Block]) -> Vec<f64> {
    blocks.iter().filter_map(|block| block.score).collect()
}

impl FailedBlocks {
    pub fn among(blocks: &[Block]) -> FailedBlocks {
        let mut failures = FailedBlocks::default();
        failures.add(blocks);
        failures
    }

    pub fn add(&mut self, blocks: &[Block]) {
        self.failed += blocks.iter().filter(|block| block.has_failed).count();
        self.all += blocks.len();
    }
}

impl Duel {
    /// See [`Seating::of`] for `are_opponents`.
    pub fn new(
        lab: &Lab<'_>,
        game: &Simulator,
        setup: &Setup,
        brains: [&str; 2],
        series_length: u32,
        are_opponents: bool,
    ) -> Result<Duel, Problems> {
        let defaults = game.prepare(setup.clone(), None)?.setup.seats;
        let seated = |lineup: &[Option<usize>]| {
            let mut setup = setup.clone();
            let seats = lineup.iter().zip(&defaults);
            setup.seats =
                seats.map(|(brain, default)| brain.map_or(&**default, |it| brains[it]).to_owned()).collect();
            setup
        };
        let duel = |fits: [Vec<usize>; 2]| -> Result<Duel, Problems> {
            let seating = Seating::of(fits, are_opponents);
            let way = |lineup: Lineup| Ok(Way { fixture: lab.fixture(game, seated(&lineup))?, lineup });
            let ways: Vec<Way> =
                seating.lineups(defaults.len()).into_iter().map(way).collect::<Result<_, Problems>>()?;
            let length = if ways.iter().any(|way| way.fixture.learns) { series_length.into() } else { 1 };
            Ok(Duel { seating, ways, first_seed: setup.seed.0, length })
        };
        let fitting = |brain: usize| {
            let alone =
                |seat| (0..defaults.len()).map(|it| (it == seat).then_some(brain)).collect::<Lineup>();
            seats_that_fit(&game.seats()[..defaults.len()], |seat| {
                lab.prepare(game, seated(&alone(seat))).map(drop)
            })
        };
        // Most brains fit every seat, and to try each seat alone takes a start of the game.
        let every_seat = || (0..defaults.len()).collect();
        duel([every_seat(), every_seat()]).or_else(|_| duel([fitting(0)?, fitting(1)?]))
    }

    pub fn learns(&self) -> bool {
        self.ways.iter().any(|way| way.fixture.learns)
    }

    /// Matches in a block.
    pub fn size(&self) -> usize {
        self.ways.len() * self.length as usize
    }

    fn series(&self, block: usize) -> impl Iterator<Item = Series> {
        let seed = move |step| self.first_seed.wrapping_add(block as u64 * self.length + step);
        self.ways
            .iter()
            .map(move |way| (0..self.length).map(|step| (way.fixture.clone(), seed(step))).collect())
    }

    pub fn play(&self, lab: &Lab<'_>, blocks: Range<usize>) -> Result<Vec<Block>, Problems> {
        Ok(Duel::play_all(lab, &[self], blocks)?.remove(0))
    }

    pub fn play_all(
        lab: &Lab<'_>,
        duels: &[&Duel],
        blocks: Range<usize>,
    ) -> Result<Vec<Vec<Block>>, Problems> {
        // Paired duels share a brain's matches against the defaults, which are played once.
        let (mut all, mut places) = (Vec::new(), BTreeMap::new());
        let mut place_of = |series: Series| {
            *places.entry((series[0].0.id.clone(), series[0].1, series.len())).or_insert_with(|| {
                all.push(series);
                all.len() - 1
            })
        };
        let mut places_of = |duel: &Duel| -> Vec<Vec<usize>> {
            blocks.clone().map(|block| duel.series(block).map(&mut place_of).collect()).collect()
        };
        let wanted: Vec<_> = duels.iter().map(|duel| places_of(duel)).collect();
        let played = lab.play(&all)?;
        let judged = |(duel, blocks): (&&Duel, Vec<Vec<usize>>)| {
            let judge =
                |ways: Vec<usize>| duel.judge(&ways.iter().map(|&at| &played[at]).collect::<Vec<_>>());
            let blocks: Vec<Block> = blocks.into_iter().map(judge).collect();
            lock(&lab.failures).add(&blocks);
            blocks
        };
        Ok(duels.iter().zip(wanted).map(judged).collect())
    }

    /// Plays one match of each duel, on its seed of this number and in each of its ways in turn. Returns the first
    /// brain's score, unless the match was left out.
    pub fn play_once(lab: &Lab<'_>, duels: &[&Duel], turn: usize) -> Result<Vec<Option<f64>>, Problems> {
        let way = |duel: &Duel| turn % duel.ways.len();
        let series = |duel: &&Duel| {
            vec![(duel.ways[way(duel)].fixture.clone(), duel.first_seed.wrapping_add(turn as u64))]
        };
        let played = lab.play(&duels.iter().map(series).collect::<Vec<_>>())?;
        let score = |(duel, played): (&&Duel, Played)| {
            let record = played.records.first().filter(|record| !record.is_left_out)?;
            Some(record.won_by(|seat| duel.is_for_first(way(duel), seat)).unwrap_or(0.5))
        };
        Ok(duels.iter().zip(played).map(score).collect())
    }

    fn judge(&self, ways: &[&Played]) -> Block {
        let matches = || {
            let ways = ways.iter().enumerate();
            ways.flat_map(|(way, played)| played.records.iter().map(move |record| (way, record)))
        };
        let records = matches().map(|it| it.1.clone()).collect();
        if matches().any(|(_, record)| record.is_left_out) {
            return Block { score: None, has_failed: true, records };
        }
        let won = |(way, record): (usize, &Record)| record.won_by(|seat| self.is_for_first(way, seat));
        let forfeits = |result| matches().filter(|&it| it.1.forfeit.is_some() && won(it) == result).count();
        let failed = forfeits(None) + 2 * forfeits(Some(0.0)).min(forfeits(Some(1.0)));
        let score = match (&self.seating, mean(matches().map(|it| won(it).unwrap_or(0.5)))) {
            // Against defaults that nearly always win, or lose, only the seat's own score tells two brains apart.
            (&Seating::Paired(seat), 0.5) if matches().all(|it| it.1.forfeit.is_none()) => {
                let total = |way: usize| ways[way].records.iter().map(|it| it.scores[seat].0).sum::<f64>();
                0.5 + 0.5 * (f64::from(total(0) > total(1)) - f64::from(total(0) < total(1)))
            }
            (_, score) => score,
        };
        Block { score: Some(score), has_failed: 2 * failed >= matches().count(), records }
    }

    /// Whether a seat's win counts for the first brain or for the second.
    fn is_for_first(&self, way: usize, seat: usize) -> Option<bool> {
        match self.ways[way].lineup.get(seat)? {
            Some(brain) => Some(*brain == 0),
            // To beat one brain of a pair is to help the other.
            None => matches!(self.seating, Seating::Paired(_)).then_some(way == 1),
        }
    }
}

/// If there is none, the error is that of the seat with the fewest problems, which is likely the one that was meant.
fn seats_that_fit(
    seats: &[&str],
    try_seat: impl Fn(usize) -> Result<(), Problems>,
) -> Result<Vec<usize>, Problems> {
    let problems: Vec<Vec<Problem>> =
        (0..seats.len()).map(|seat| try_seat(seat).err().map(|it| it.0).unwrap_or_default()).collect();
    let fewest = problems.iter().map(Vec::len).min().unwrap_or(0);
    let best: Vec<usize> = (0..seats.len()).filter(|&seat| problems[seat].len() == fewest).collect();
    if fewest == 0 {
        return Ok(best);
    }
    if best.iter().all(|&seat| problems[seat] == problems[best[0]]) {
        return Err(Problems(problems[best[0]].clone()));
    }
    let told = |&seat: &usize| {
        problems[seat].iter().cloned().map(move |mut problem| {
            problem.message = format!("as {}: {}", seats[seat], problem.message);
            problem
        })
    };
    Err(Problems(best.iter().flat_map(told).collect()))
}

/// Every pair of some brains.
pub struct RoundRobin {
    pub pairs: Vec<(usize, usize, Duel)>,
    count: usize,
}

impl RoundRobin {
    pub fn new(
        lab: &Lab<'_>,
        game: &Simulator,
        setup: &Setup,
        brains: &[String],
        series_length: u32,
    ) -> Result<RoundRobin, Problems> {
        let pairs = (0..brains.len()).flat_map(|a| (a + 1..brains.len()).map(move |b| (a, b)));
        let duel = |(a, b): (usize, usize)| {
            Ok((a, b, Duel::new(lab, game, setup, [&brains[a], &brains[b]], series_length, false)?))
        };
        Ok(RoundRobin { pairs: pairs.map(duel).collect::<Result<_, Problems>>()?, count: brains.len() })
    }

    pub fn duels(&self) -> Vec<&Duel> {
        self.pairs.iter().map(|pair| &pair.2).collect()
    }

    /// The different matches in one block of every pair.
    pub fn size(&self) -> usize {
        let ways = self
            .pairs
            .iter()
            .flat_map(|(.., duel)| duel.ways.iter().map(|way| (&way.fixture.id, duel.length)));
        ways.collect::<BTreeSet<_>>().iter().map(|way| way.1 as usize).sum()
    }

    /// The row's score against the column, from the first brain's score in each pair.
    pub fn payoffs(&self, scores: impl IntoIterator<Item = f64>) -> Vec<Vec<f64>> {
        let mut payoffs = vec![vec![0.5; self.count]; self.count];
        for (&(a, b, _), score) in self.pairs.iter().zip(scores) {
            (payoffs[a][b], payoffs[b][a]) = (score, 1.0 - score);
        }
        payoffs
    }
}
