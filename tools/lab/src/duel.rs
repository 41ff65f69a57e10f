//! Two brains against each other, in a game of any number of seats.

use std::ops::Range;
use std::sync::Arc;

use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Problem, Problems};

use crate::Lab;
use crate::bench::{Fixture, Played, Series, lock};
use crate::results::Record;
use crate::statistics::mean;

/// The brains take alternate seats, and then each other's. A *block* is one seed played both ways, or for a learner
/// one series of seeds; blocks are independent, and so are the unit of all statistics.
pub struct Duel {
    ways: [Arc<Fixture>; 2],
    first_seed: u64,
    /// Seeds in a block.
    length: u64,
}

/// How one block went.
#[derive(Clone, Copy)]
pub struct Block {
    /// The first brain's, with a draw as half.
    pub score: f64,
    /// In half of its matches or more, the rules failed or the brains forfeited in turn. Its even score then tells nothing.
    pub has_failed: bool,
}

impl Block {
    fn of(ways: &[Played]) -> Block {
        let matches = || {
            let ways = ways.iter().enumerate();
            ways.flat_map(|(first, way)| way.records.iter().map(move |record| (first, record)))
        };
        let won = |(first, record): (usize, &Record)| record.won_by(|seat| (seat + first) % 2 == 0);
        let forfeits = |result| matches().filter(|&it| it.1.forfeit.is_some() && won(it) == result).count();
        let failed = forfeits(None) + 2 * forfeits(Some(0.0)).min(forfeits(Some(1.0)));
        Block {
            score: mean(matches().map(|it| won(it).unwrap_or(0.5))),
            has_failed: 2 * failed >= matches().count(),
        }
    }
}

pub fn scores(blocks: &[Block]) -> Vec<f64> {
    blocks.iter().map(|block| block.score).collect()
}

/// How many of some blocks have failed.
#[derive(Default)]
pub struct FailedBlocks {
    pub failed: usize,
    pub all: usize,
}

impl FailedBlocks {
    pub fn add(&mut self, blocks: &[Block]) {
        self.failed += blocks.iter().filter(|block| block.has_failed).count();
        self.all += blocks.len();
    }

    pub fn are_most(&self) -> bool {
        2 * self.failed > self.all
    }
}

impl Duel {
    pub fn new(
        lab: &Lab<'_>,
        game: GameDescriptor,
        setup: &Setup,
        brains: [&str; 2],
        series_length: u32,
    ) -> Result<Duel, Problems> {
        let seats = game.start(setup.clone())?.setup().seats.len();
        if seats < 2 {
            return Err(Problem::new("two brains need two seats or more").into());
        }
        let way = |first: usize| {
            let mut setup = setup.clone();
            setup.seats = (0..seats).map(|seat| brains[(seat + first) % 2].to_owned()).collect();
            lab.fixture(game, setup)
        };
        let ways = [way(0)?, way(1)?];
        let length = if ways.iter().any(|way| way.learns) { series_length.into() } else { 1 };
        Ok(Duel { ways, first_seed: setup.seed.0, length })
    }

    pub fn learns(&self) -> bool {
        self.ways.iter().any(|way| way.learns)
    }

    /// Matches in a block.
    pub fn size(&self) -> usize {
        2 * self.length as usize
    }

    fn series(&self, block: usize) -> [Series; 2] {
        let seed = |step| self.first_seed.wrapping_add(block as u64 * self.length + step);
        self.ways.each_ref().map(|way| (0..self.length).map(|step| (way.clone(), seed(step))).collect())
    }

    pub fn play(&self, lab: &Lab<'_>, blocks: Range<usize>) -> Result<Vec<Block>, Problems> {
        Ok(Duel::play_all(lab, &[self], blocks)?.remove(0))
    }

    pub fn play_all(
        lab: &Lab<'_>,
        duels: &[&Duel],
        blocks: Range<usize>,
    ) -> Result<Vec<Vec<Block>>, Problems> {
        let all: Vec<Series> =
            duels.iter().flat_map(|duel| blocks.clone().flat_map(|block| duel.series(block))).collect();
        let played: Vec<Block> = lab.play(&all)?.chunks(2).map(Block::of).collect();
        lock(&lab.failures).add(&played);
        Ok(played.chunks(blocks.len().max(1)).map(<[Block]>::to_vec).collect())
    }
}

/// Every pair of some brains.
pub struct RoundRobin {
    pub pairs: Vec<(usize, usize, Duel)>,
    count: usize,
}

impl RoundRobin {
    pub fn new(
        lab: &Lab<'_>,
        game: GameDescriptor,
        setup: &Setup,
        brains: &[String],
        series_length: u32,
    ) -> Result<RoundRobin, Problems> {
        let pairs = (0..brains.len()).flat_map(|a| (a + 1..brains.len()).map(move |b| (a, b)));
        let duel = |(a, b): (usize, usize)| {
            Ok((a, b, Duel::new(lab, game, setup, [&brains[a], &brains[b]], series_length)?))
        };
        Ok(RoundRobin { pairs: pairs.map(duel).collect::<Result<_, Problems>>()?, count: brains.len() })
    }

    pub fn duels(&self) -> Vec<&Duel> {
        self.pairs.iter().map(|pair| &pair.2).collect()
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
