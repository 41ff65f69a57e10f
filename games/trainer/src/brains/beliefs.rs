//! What the other side probably has, from what it has been seen to do.

use cunning_core::{Seed, Stream};
use serde::{Deserialize, Serialize};

use super::opponent::Opponent;
use crate::data::{League, MoveId, Moveset, SpeciesId, Spread};
use crate::rules::{Battle, Fighter, MOST_ENERGY, Prompt, Side, Sighting, TEAM_SIZE, View};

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
    fn moveset(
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

impl Opponent {
    /// Its standing guess at one of their species: the same, until something that it sees rules that out.
    pub(super) fn guess_at(&self, view: &View<'_>, species: SpeciesId) -> Fighter {
        self.fighter(view, species, MOST_ENERGY, self.hunch_about(species))
    }

    /// The battle by its standing guesses.
    pub(super) fn believed(&self, view: &View<'_>) -> Option<Battle> {
        self.suppose(view, &mut self.memory.hunches.stream(), |species, _| self.hunch_about(species))
    }

    /// One of the battles that fit what it has seen.
    pub(super) fn imagined(&self, view: &View<'_>, dice: &mut Stream) -> Option<Battle> {
        let mut battle = self.suppose(view, dice, |_, dice| dice.unit())?;
        if let Prompt::Charged { side, slot } = &mut battle.prompt {
            let thrower = battle.sides[*side].fighter();
            let affordable: Vec<_> = (0..thrower.charged().len())
                .filter(|&slot| thrower.charged()[slot].energy <= thrower.energy)
                .collect();
            *slot = dice.pick(&affordable).copied().unwrap_or(0);
        }
        Some(battle)
    }

    fn hunch_about(&self, species: SpeciesId) -> f64 {
        Seed(self.memory.hunches.0 ^ u64::from(species.0)).stream().unit()
    }

    fn suppose(
        &self,
        view: &View<'_>,
        dice: &mut Stream,
        luck: impl Fn(SpeciesId, &mut Stream) -> f64,
    ) -> Option<Battle> {
        let foe = view.foe()?;
        let mut taken: Vec<SpeciesId> = foe.team.iter().flatten().map(|glimpse| glimpse.species).collect();
        let team: [Fighter; TEAM_SIZE] = std::array::from_fn(|place| {
            let species = foe.team[place]
                .map_or_else(|| self.unseen_species(view, &taken, dice), |glimpse| glimpse.species);
            taken.push(species);
            let energy = self.memory.evidence.energy[place];
            let throws_with = if place == foe.active && view.is_under_fire() { energy } else { MOST_ENERGY };
            let mut fighter = self.fighter(view, species, throws_with, luck(species, dice));
            if let Some(glimpse) = foe.team[place] {
                (fighter.hp, fighter.energy, fighter.stages) = (
                    ((glimpse.health - 0.005) * f64::from(fighter.full_hp)).ceil().max(0.0) as i32,
                    energy,
                    glimpse.stages,
                );
            }
            fighter
        });
        view.battle_against(Side {
            active: foe.active,
            in_flight: foe.in_flight,
            switch_clock: foe.switch_clock,
            ..Side::new(&team, foe.shields)
        })
    }

    /// From their roster if that was shown, and otherwise from those that it would field itself.
    fn unseen_species(&self, view: &View<'_>, taken: &[SpeciesId], dice: &mut Stream) -> SpeciesId {
        let mut possible = view.foe_roster();
        if possible.is_empty() {
            possible.extend(self.teams.members().map(|member| member.species));
        }
        possible.retain(|species| !taken.contains(species));
        *dice.pick(&possible).unwrap_or(&taken[0])
    }

    fn fighter(&self, view: &View<'_>, species: SpeciesId, throws_with: i32, luck: f64) -> Fighter {
        let league = view.league();
        let moves = self.memory.evidence.moveset(league, species, throws_with, self.dial("certainty"), luck);
        Fighter::new(league, (species, league.typical_spread(species).unwrap_or(Spread::LOWEST), moves))
    }
}
