//! The moves and the energy that the other side has shown, and the movesets that fit them.

use serde::{Deserialize, Serialize};

use crate::data::{League, MoveId, Moveset, SpeciesId};
use crate::rules::{MOST_ENERGY, Sighting, TEAM_SIZE};

/// Movesets less likely than this many others are not imagined.
const MOST_IMAGINED: usize = 12;

/// What has been seen of the other side's species. Moves are remembered from round to round.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    moves: Vec<(SpeciesId, MoveId)>,
    /// By place in this round's team.
    pub energy: [i32; TEAM_SIZE],
}

impl Evidence {
    pub fn note(&mut self, league: &League, species: SpeciesId, place: usize, sighting: Sighting) {
        let (Sighting::Began(id) | Sighting::Landed(id) | Sighting::Threw(id)) = sighting else { return };
        if !self.has_seen(species, id) {
            self.moves.push((species, id));
        }
        let energy = league.named_move(id).figures.energy;
        match sighting {
            Sighting::Landed(_) => self.energy[place] = (self.energy[place] + energy).min(MOST_ENERGY),
            Sighting::Threw(_) => self.energy[place] -= energy,
            _ => {}
        }
    }

    pub fn has_seen(&self, species: SpeciesId, id: MoveId) -> bool {
        self.moves.contains(&(species, id))
    }

    /// One of the movesets that fit, likelier the more sensible it is. `certainty` is how much likelier, and
    /// `luck`, from 0 to 1, picks among them. It must be able to throw something for `throws_with` energy.
    pub fn moveset(
        &self,
        league: &League,
        species: SpeciesId,
        throws_with: i32,
        certainty: f64,
        luck: f64,
    ) -> Moveset {
        let fits = |moves: &&Moveset| {
            let mut seen = self.moves.iter().filter(|seen| seen.0 == species);
            seen.all(|&(_, id)| id == moves.fast || moves.charged().any(|charged| charged == id))
                && moves.charged().any(|id| league.named_move(id).figures.energy <= throws_with)
        };
        let all = league.movesets(species);
        let fitting: Vec<_> = all
            .iter()
            .filter(fits)
            .take(MOST_IMAGINED)
            .zip(1..)
            .map(|(moves, rank)| (moves, libm::pow(f64::from(rank), -certainty)))
            .collect();
        let mut left = luck * fitting.iter().map(|fit| fit.1).sum::<f64>();
        let drawn = fitting.iter().find(|(_, weight)| {
            left -= weight;
            left <= 0.0
        });
        drawn.or(fitting.first()).map_or_else(|| self.as_seen(league, species, all[0]), |fit| *fit.0)
    }

    /// For moves so odd that no moveset on the list has them.
    fn as_seen(&self, league: &League, species: SpeciesId, usual: Moveset) -> Moveset {
        let seen = self.moves.iter().filter(|seen| seen.0 == species).map(|seen| seen.1);
        let (fast, charged): (Vec<_>, Vec<_>) = seen.partition(|&id| league.named_move(id).figures.turns > 0);
        let fast = fast.first().copied().unwrap_or(usual.fast);
        Moveset {
            fast,
            first: charged.first().copied().unwrap_or(usual.first),
            second: charged.get(1).copied(),
        }
    }
}
