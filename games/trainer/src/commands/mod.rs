//! The work behind `cunning trainer`. It serves that command, and is not a stable interface.

pub(crate) mod matchup;
mod recorded;

use std::sync::Arc;

use cunning_core::games::{Files, Playable, RuleValues};
use cunning_core::{Problem, Problems, Source};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::brains::slots;
use crate::data::{Build, League, json, keys, teams};
use crate::rules::{Fighter, Physics, RULES_FILE, Rules, Trainer};
use crate::sim::duel::{self, Contender, Throw};
use crate::sim::scenario::{SCENARIOS, contenders};
pub use matchup::{Matchup, Outcome};

const LARGEST_POOL: usize = 3000;

/// A league and its physics.
pub struct Workshop {
    pub(crate) league: Arc<League>,
    pub(crate) physics: Physics,
}

/// How both sides play a duel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Play {
    /// By habit and a short search, which is near to how PvPoke plays.
    Quick,
    /// Solved exactly.
    Best,
}

/// Creatures to rank.
pub struct Pool {
    pub species: Vec<String>,
    /// Why some of them could not be fielded in the league.
    pub warnings: Vec<Problem>,
    pub(crate) fighters: Vec<Fighter>,
}

#[derive(Deserialize)]
struct PoolEntry {
    #[serde(flatten)]
    build: Build,
    shadow: Option<bool>,
}

impl Workshop {
    /// The rules come from `files`, with the changes of `set`. `data` replaces the creatures that they name.
    pub fn open(data: Option<Source>, set: &[String], files: Files) -> Result<Workshop, Problems> {
        let mut files = files.or_shipped(Trainer::INFO);
        let rules = Rules::read(&files.open(RULES_FILE)?, set)?;
        data.into_iter().for_each(|data| files.insert(&rules.data, data));
        let charter = rules.charter(&mut files)?;
        keys::check_data(&charter.data)?;
        let league = League::open(charter)?;
        Ok(Workshop { physics: rules.battle.with(league.settings), league })
    }

    pub fn warnings(&self) -> Vec<Problem> {
        self.league.warnings()
    }

    pub fn slots(&self) -> impl Serialize + use<> {
        teams::written(&self.league, &slots::derive(&self.league))
    }

    /// The species that opponents field, each with its best moves.
    pub fn usual_pool(&self) -> Pool {
        let mut members: Vec<_> =
            slots::derive(&self.league).into_iter().flat_map(|slot| slot.members).collect();
        members.dedup_by_key(|member| member.species);
        members.sort_by_key(|member| member.species);
        let fighter = |member: &teams::Member| {
            Some(Fighter::new(
                &self.league,
                (member.species, *self.league.spreads(member.species).first()?, member.moves),
            ))
        };
        self.pool(members.iter().filter_map(fighter).collect(), Vec::new())
    }

    pub fn read_pool(&self, source: &Source) -> Result<Pool, Problem> {
        keys::POOL_ENTRY.check(source)?;
        let entries: Vec<&RawValue> = json::parse(source, source.text())?;
        if !(1..=LARGEST_POOL).contains(&entries.len()) {
            return Err(source.error(
                0..1,
                format!("a pool has from 1 to {LARGEST_POOL} creatures, not {}", entries.len()),
            ));
        }
        let (mut fighters, mut warnings) = (Vec::new(), Vec::new());
        for text in entries.into_iter().map(RawValue::get) {
            let entry: PoolEntry = json::parse(source, text)?;
            let Build { species, level, .. } = &entry.build;
            if let Some(why) = self.league.bar_on(species).filter(|_| level.is_none()) {
                let problem =
                    Problem::new(format!("`{species}` cannot enter this league, and is not ranked: {why}"));
                warnings.push(json::place(source, text, problem).into_warning());
                continue;
            }
            fighters.push(self.fighter(&entry).map_err(|problem| json::place(source, text, problem))?);
            warnings.extend(
                entry
                    .build
                    .admit(&self.league)
                    .err()
                    .map(|problem| json::place(source, text, problem).into_warning()),
            );
        }
        if fighters.is_empty() {
            return Err(source
                .error(0..1, "none of the pool can enter this league")
                .with_help(warnings.remove(0).message));
        }
        Ok(self.pool(fighters, warnings))
    }

    /// One creature's rating against each of the pool, when both bait.
    pub fn ratings(&self, pool: &Pool, row: usize, shields: [u8; 2]) -> Vec<i32> {
        let rate = |foe| {
            duel::ratings(&self.physics, contenders([&pool.fighters[row], foe], shields, SCENARIOS[0]))[0]
        };
        pool.fighters.iter().map(rate).collect()
    }

    /// The same at best play.
    pub fn best_ratings(&self, pool: &Pool, row: usize, shields: [u8; 2]) -> Result<Vec<i32>, Problem> {
        let rate = |foe| Ok(self.solve(contenders([&pool.fighters[row], foe], shields, SCENARIOS[0]))?.1[0]);
        pool.fighters.iter().map(rate).collect()
    }

    fn solve(&self, contenders: [Contender<'_>; 2]) -> Result<(Vec<Throw>, [i32; 2]), Problem> {
        duel::best_play(&self.physics, contenders).ok_or_else(|| {
            let [first, second] = contenders.map(|each| &self.league.species(each.fighter.species).key);
            Problem::new(format!("`{first}` against `{second}` is too long a battle to solve"))
                .with_help("give fewer shields or a shorter time limit, or leave out --best")
        })
    }

    fn pool(&self, fighters: Vec<Fighter>, warnings: Vec<Problem>) -> Pool {
        Pool {
            species: fighters
                .iter()
                .map(|fighter| self.league.species(fighter.species).key.clone())
                .collect(),
            warnings,
            fighters,
        }
    }

    fn fighter(&self, PoolEntry { build, shadow }: &PoolEntry) -> Result<Fighter, Problem> {
        let mut fighter = Fighter::new(&self.league, build.resolve(&self.league)?);
        fighter.is_shadow = shadow.unwrap_or(fighter.is_shadow);
        Ok(fighter)
    }
}
