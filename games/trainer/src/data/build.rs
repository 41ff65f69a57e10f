use cunning_core::Problem;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{League, Moveset, SpeciesId, Spread};

/// A creature as its trainer describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export_to = "trainer.ts")]
pub struct Build {
    pub species: String,
    /// Left out, the highest that the league allows.
    pub level: Option<f64>,
    /// Attack, defence and HP. Left out, the best for the league.
    pub ivs: Option<[u8; 3]>,
    /// Left out, the species' usual one.
    pub fast: Option<String>,
    /// One or two. Left out, the species' usual ones.
    pub charged: Option<Vec<String>>,
}

impl Build {
    pub fn of(league: &League, species: SpeciesId, spread: Spread, moves: Moveset) -> Build {
        let key = |id| league.named_move(id).key.clone();
        Build {
            species: league.species(species).key.clone(),
            level: Some(spread.level()),
            ivs: Some(spread.ivs),
            fast: Some(key(moves.fast)),
            charged: Some(moves.charged().map(key).collect()),
        }
    }

    /// Looks up its names, and fills in what it leaves out.
    pub fn resolve(&self, league: &League) -> Result<(SpeciesId, Spread, Moveset), Problem> {
        let species = league.find_species(&self.species)?;
        let resolved = self
            .spread(league, species)
            .and_then(|spread| Ok((species, spread, self.moves(league, species)?)));
        resolved.map_err(|problem| self.blame(problem))
    }

    /// Holds it to the league's limits, and to the moves that its species learns.
    pub fn admit(&self, league: &League) -> Result<(SpeciesId, Spread, Moveset), Problem> {
        let (id, spread, moves) = self.resolve(league)?;
        let (species, charter) = (league.species(id), &league.charter);
        if let Some(why) = &species.barred {
            return Err(self.blame(Problem::new(format!("it cannot enter this league, since {why}"))));
        }
        let cp = species.base.at(spread).cp;
        if cp > charter.cp_limit || spread.level() > charter.level_limit {
            let problem = Problem::new(match cp > charter.cp_limit {
                true => format!("its CP is {cp}, over the limit of {}", charter.cp_limit),
                false => {
                    format!("its level is {}, over the limit of {}", spread.level(), charter.level_limit)
                }
            });
            let advice = league.raised(id, spread.ivs).map_or("choose another".to_owned(), |most| {
                format!("with these IVs it can be level {} at most", most.level())
            });
            return Err(self.blame(problem.with_help(advice)));
        }
        for (id, known) in
            moves.charged().map(|id| (id, &species.charged)).chain([(moves.fast, &species.fast)])
        {
            if !known.contains(&id) {
                let (key, known) =
                    (&league.named_move(id).key, known.iter().map(|&id| &league.named_move(id).key));
                return Err(self.blame(match species.purified_cp.filter(|_| key == "RETURN") {
                    Some(cp) => Problem::new(format!(
                        "it cannot have `RETURN` under {} CP, since purifying raises it to {cp}",
                        charter.cp_limit
                    )),
                    None => Problem::new(format!("it does not learn `{key}`")).suggesting(key, known),
                }));
            }
        }
        Ok((id, spread, moves))
    }

    fn blame(&self, mut problem: Problem) -> Problem {
        problem.message = format!("`{}`: {}", self.species, problem.message);
        problem
    }

    fn spread(&self, league: &League, species: SpeciesId) -> Result<Spread, Problem> {
        let too_strong =
            || Problem::new(format!("it is over the CP limit of {} at level 1", league.charter.cp_limit));
        let ivs = self.ivs.or_else(|| Some(league.spreads(species).first()?.ivs)).ok_or_else(too_strong)?;
        let level =
            self.level.or_else(|| Some(league.raised(species, ivs)?.level())).ok_or_else(too_strong)?;
        Spread::new(level, ivs).map_err(Problem::new)
    }

    fn moves(&self, league: &League, species: SpeciesId) -> Result<Moveset, Problem> {
        let usual = || league.movesets(species)[0];
        let fast =
            self.fast.as_ref().map_or_else(|| Ok(usual().fast), |key| league.move_of_kind(key, true))?;
        let (first, second) = match self.charged.as_deref() {
            None => (usual().first, usual().second),
            Some([only]) => (league.move_of_kind(only, false)?, None),
            Some([first, second]) => {
                (league.move_of_kind(first, false)?, Some(league.move_of_kind(second, false)?))
            }
            Some(other) => {
                return Err(Problem::new(format!(
                    "it must have one or two charged moves, not {}",
                    other.len()
                )));
            }
        };
        match second == Some(first) {
            true => Err(Problem::new(format!("it has `{}` twice", league.named_move(first).key))),
            false => Ok(Moveset { fast, first, second }),
        }
    }
}
