//! What one trainer knows. The game is a private field, so a brain can reach nothing else.

use std::sync::Arc;

use super::log::has_shown;
use super::{Battle, Deed, Fighter, Format, Prompt, Question, Round, Rules, Side, TEAM_SIZE, Trainer};
use crate::data::{Build, League, MoveId, SpeciesId};

pub struct View<'a> {
    game: &'a Trainer,
    pub side: usize,
}

/// The other side, as it looks from across the field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foe {
    /// `None` until it has come in.
    pub team: [Option<Glimpse>; TEAM_SIZE],
    pub active: usize,
    pub shields: u8,
    pub in_flight: u8,
    pub switch_clock: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glimpse {
    pub species: SpeciesId,
    /// As a health bar shows it: in whole hundredths, rounded up.
    pub health: f64,
    pub stages: [i8; 2],
}

/// Something that both trainers saw a fighter do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sighting {
    Began(MoveId),
    Landed(MoveId),
    Threw(MoveId),
    Entered,
    Fainted,
}

pub fn health_bar(fighter: &Fighter) -> f64 {
    f64::from((fighter.hp * 100 + fighter.full_hp - 1) / fighter.full_hp) / 100.0
}

impl<'a> View<'a> {
    pub(super) fn new(game: &'a Trainer, side: usize) -> View<'a> {
        View { game, side }
    }

    pub fn rules(&self) -> &'a Rules {
        &self.game.rules
    }

    pub fn league(&self) -> &'a Arc<League> {
        &self.game.league
    }

    pub fn question(&self) -> Option<Question> {
        self.game.question(self.side)
    }

    pub fn stock_roster(&self) -> Vec<Build> {
        self.game.stock_roster(self.side)
    }

    /// Whether a roster may not hold both.
    pub fn clash(&self, a: SpeciesId, b: SpeciesId) -> bool {
        self.game.clash(a, b)
    }

    pub fn roster(&self) -> &'a [Fighter] {
        &self.game.rosters[self.side]
    }

    /// Shown in a tournament only.
    pub fn foe_roster(&self) -> Vec<SpeciesId> {
        let shown =
            self.game.rosters[1 - self.side].iter().filter(|_| self.game.rules.format == Format::Tournament);
        shown.map(|fighter| fighter.species).collect()
    }

    /// The winner of each round so far.
    pub fn results(&self) -> &'a [Option<usize>] {
        &self.game.results
    }

    /// Its own, for the latest round.
    pub fn picks(&self) -> [usize; TEAM_SIZE] {
        self.game.picks[self.side]
    }

    pub fn own(&self) -> Option<&'a Side> {
        Some(&self.round()?.battle.sides[self.side])
    }

    /// The turn and the clock.
    pub fn time(&self) -> (u32, i32) {
        self.round().map_or((0, 0), |round| (round.battle.turn, round.battle.clock))
    }

    pub fn foe(&self) -> Option<Foe> {
        let (round, index) = (self.round()?, 1 - self.side);
        let Side { team, active, shields, in_flight, switch_clock, .. } = round.battle.sides[index];
        let glimpse = |place: usize| Glimpse {
            species: team[place].species,
            health: health_bar(&team[place]),
            stages: team[place].stages,
        };
        let team = std::array::from_fn(|place| has_shown(&round.log, index, place).then(|| glimpse(place)));
        Some(Foe { team, active, shields, in_flight, switch_clock })
    }

    /// The latest round's, in order, each with the side and the place of who did it.
    pub fn sightings(&self) -> impl ExactSizeIterator<Item = (usize, usize, Sighting)> + use<'a> {
        self.round().map_or(&[][..], |round| &round.log).iter().map(|entry| {
            let sighting = match entry.event.deed {
                Deed::Began(blow) => Sighting::Began(blow),
                Deed::Landed { blow, .. } => Sighting::Landed(blow),
                Deed::Threw { blow, .. } => Sighting::Threw(blow),
                Deed::Entered { .. } => Sighting::Entered,
                Deed::Fainted { .. } => Sighting::Fainted,
            };
            (entry.event.side, entry.event.place, sighting)
        })
    }

    /// The battle as it would be if the other side were `guess`.
    pub fn battle_against(&self, guess: Side) -> Option<Battle> {
        Some(self.round()?.battle.with_side(1 - self.side, guess))
    }

    /// Whether the other side is throwing a charged move now.
    pub fn is_under_fire(&self) -> bool {
        self.round().is_some_and(
            |round| matches!(round.battle.prompt, Prompt::Charged { side, .. } if side != self.side),
        )
    }

    fn round(&self) -> Option<&'a Round> {
        self.game.round.as_ref()
    }
}
