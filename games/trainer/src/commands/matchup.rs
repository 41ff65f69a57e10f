//! One creature against another, in every scenario.

use cunning_core::Problem;
use serde::Serialize;

use super::{Play, Workshop, recorded};
use crate::data::Build;
use crate::rules::{Battle, Deed, Event, Fighter, Order, Physics, Prompt, Side};
use crate::sim::duel::{self, Contender, Throw};
use crate::sim::scenario::{self, SCENARIOS, contenders};

#[derive(Serialize)]
pub struct Matchup {
    pub creatures: [Build; 2],
    pub cp: [u32; 2],
    /// Each scenario's score for the first creature, over all the counts of shields.
    pub scores: Vec<(&'static str, f64)>,
    pub battles: Vec<Outcome>,
}

#[derive(Serialize)]
pub struct Outcome {
    pub scenario: &'static str,
    pub shields: [u8; 2],
    pub ratings: [i32; 2],
    pub hp: [i32; 2],
    pub turns: u32,
    /// Its charged moves, in words.
    pub story: Vec<String>,
}

/// Plays one of the simulator's lines by the real rules.
pub(crate) fn enact(
    physics: &Physics,
    contenders: [Contender<'_>; 2],
    line: &[Throw],
    mut witness: impl FnMut(&Battle, Event),
) -> Battle {
    let mut battle = Battle::new(
        *physics,
        contenders.map(|contender| Side::new(&[*contender.fighter], contender.shields)),
        0,
    );
    let thrown = |side: usize, turn: u32| line.iter().rfind(|throw| (throw.side, throw.turn) == (side, turn));
    while battle.prompt != Prompt::Over {
        battle.play_turn(
            [0, 1].map(|side| {
                thrown(side, battle.turn + 1).map_or(Order::Fast, |throw| Order::Charged(throw.slot))
            }),
            &mut witness,
        );
        while let Prompt::Charged { side, .. } = battle.prompt {
            let (shielded, effect) =
                thrown(side, battle.turn).map_or((false, false), |throw| (throw.shielded, throw.effect));
            battle.land_charged(1.0, shielded, effect, &mut witness);
        }
    }
    battle
}

impl Workshop {
    /// Each creature is `SPECIES`, or `SPECIES:FAST,CHARGED` with a second charged move if it has one.
    pub fn matchup(&self, names: [&str; 2], play: Play) -> Result<Matchup, Problem> {
        let [first, second] = names.map(|text| {
            let (species, moves) = text.split_once(':').unwrap_or((text, ""));
            let mut moves =
                moves.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
            let (fast, charged) =
                (moves.next(), Some(moves.collect::<Vec<_>>()).filter(|charged| !charged.is_empty()));
            Build { species: species.to_owned(), fast, charged, ..Build::default() }.admit(&self.league)
        });
        let admitted = [first?, second?];
        let fighters = admitted.map(|admitted| Fighter::new(&self.league, admitted));
        let most = self.physics.shields;
        let counts = || (0..=most).flat_map(|own| (0..=most).map(move |foe| [own, foe]));
        let (mut scores, mut battles) = (Vec::new(), Vec::new());
        for scenario in SCENARIOS {
            let outcome =
                |shields| self.outcome(scenario.0, contenders(fighters.each_ref(), shields, scenario), play);
            let outcomes: Vec<_> = counts().map(outcome).collect::<Result<_, _>>()?;
            let rating = |[own, foe]: [u8; 2]| outcomes[usize::from(own * (most + 1) + foe)].ratings[0];
            scores.push((scenario.0, scenario::mean([most; 2], rating)));
            battles.extend(outcomes);
        }
        Ok(Matchup {
            creatures: admitted
                .map(|(species, spread, moves)| Build::of(&self.league, species, spread, moves)),
            cp: fighters.map(|fighter| fighter.cp),
            scores,
            battles,
        })
    }

    fn outcome(
        &self,
        scenario: &'static str,
        contenders: [Contender<'_>; 2],
        play: Play,
    ) -> Result<Outcome, Problem> {
        let line = match play {
            Play::Quick => duel::line(&self.physics, contenders),
            Play::Best => self.solve(contenders)?.0,
        };
        let mut story = Vec::new();
        let end = enact(&self.physics, contenders, &line, |battle, Event { side, deed, .. }| {
            if let Deed::Threw { blow, damage, shielded, .. } = deed {
                let (who, [first, second]) = (
                    &self.league.species(contenders[side].fighter.species).name,
                    battle.sides.each_ref().map(Side::hp),
                );
                let result = if shielded { "shielded".to_owned() } else { format!("{damage} damage") };
                story.push(format!(
                    "turn {}: {who} throws {}, {result}; HP {first} to {second}",
                    battle.turn,
                    self.league.named_move(blow).name
                ));
            }
        });
        let shields = contenders.map(|contender| contender.shields);
        Ok(Outcome {
            scenario,
            shields,
            ratings: recorded::ratings(&end),
            hp: end.sides.each_ref().map(Side::hp),
            turns: end.turn,
            story,
        })
    }
}
