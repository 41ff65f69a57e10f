//! What the other side probably has, from what it has been seen to do.

use cunning_core::{Seed, Stream};

use super::opponent::Opponent;
use crate::data::{SpeciesId, Spread};
use crate::rules::{Battle, Fighter, MOST_ENERGY, Prompt, Side, TEAM_SIZE, View};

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
