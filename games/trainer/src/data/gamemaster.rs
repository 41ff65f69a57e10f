//! Reads data in the form of PvPoke's `gamemaster.json`. Fields that the rules do not need are ignored.

use std::sync::OnceLock;

use cunning_core::Problem;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{BaseStats, Charter, Element, League, Move, MoveId, NamedMove, Species, SpeciesId, Spread, json};

const MOST_ENTRIES: usize = 20_000;
const MOST_MOVES_OF_A_KIND: usize = 1000;
/// Purifying a shadow teaches it Return, and raises it to at least this level and these IVs.
const PURIFIED: (f64, [u8; 3]) = (25.0, [2; 3]);
/// The `defaultIVs` that PvPoke gives for a league that a species cannot enter.
const NO_SPREAD: [f64; 4] = [1.0, 0.0, 0.0, 0.0];
/// A data file's `greatLeagueIneligible` holds under any lower limit.
const ULTRA_LEAGUE: u32 = 2500;

#[derive(Deserialize)]
struct File<'a> {
    #[serde(default)]
    settings: Settings,
    #[serde(borrow, alias = "creatures")]
    pokemon: Vec<&'a RawValue>,
    #[serde(borrow)]
    moves: Vec<&'a RawValue>,
    #[serde(default, rename = "greatLeagueIneligible")]
    ineligible: Vec<String>,
}

/// What a data file may say in place of the rules file.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub max_buff_stages: Option<u8>,
    pub buff_divisor: Option<f64>,
    pub shadow_atk_mult: Option<f64>,
    pub shadow_def_mult: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MoveEntry {
    name: Option<String>,
    r#type: Element,
    power: f64,
    energy: f64,
    #[serde(default)]
    energy_gain: f64,
    cooldown: Option<f64>,
    turns: Option<f64>,
    buffs: Option<[i8; 2]>,
    buffs_self: Option<[i8; 2]>,
    buffs_opponent: Option<[i8; 2]>,
    buff_target: Option<Target>,
    buff_apply_chance: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Target {
    #[serde(rename = "self")]
    User,
    Opponent,
    Both,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpeciesEntry {
    species_name: Option<String>,
    shape: Option<String>,
    base_stats: StatsEntry,
    types: Vec<Element>,
    fast_moves: Vec<String>,
    charged_moves: Vec<String>,
    #[serde(default)]
    tags: Vec<String>,
    released: Option<bool>,
    form_change: Option<IgnoredAny>,
    // Any value is taken, so that a stored match opens with whatever its data had here.
    #[serde(default, rename = "level25CP")]
    purified_cp: Value,
    #[serde(default)]
    level_floor: Value,
    #[serde(default, rename = "defaultIVs")]
    default_ivs: Value,
}

#[derive(Deserialize)]
struct StatsEntry {
    atk: f64,
    def: f64,
    hp: f64,
}

#[derive(Deserialize)]
struct Keyed {
    #[serde(rename = "speciesId")]
    species: Option<String>,
    #[serde(rename = "moveId")]
    r#move: Option<String>,
}

pub fn read(charter: &Charter) -> Result<League, Problem> {
    let source = &charter.data;
    let File { settings, pokemon, moves, ineligible } = json::parse(source, source.text())?;
    if pokemon.len().max(moves.len()) > MOST_ENTRIES {
        return Err(
            source.error(0..1, format!("there are more species or moves than the limit of {MOST_ENTRIES}"))
        );
    }
    let factors = [
        settings.max_buff_stages.map(f64::from),
        settings.buff_divisor,
        settings.shadow_atk_mult,
        settings.shadow_def_mult,
    ];
    if factors.into_iter().flatten().any(|factor| !(0.1..=16.0).contains(&factor)) {
        return Err(json::place(
            source,
            source.text(),
            Problem::new("each number in `settings` must be from 0.1 to 16"),
        ));
    }
    let (species, species_by_key, moves_by_key, skipped) = Default::default();
    let mut league = League {
        charter: charter.clone(),
        settings,
        species,
        moves: Vec::new(),
        species_by_key,
        moves_by_key,
        skipped,
    };
    for entry in moves {
        league.take(entry.get(), "move", League::add_move);
    }
    for entry in pokemon {
        league.take(entry.get(), "species", League::add_species);
    }
    for key in ineligible.iter().filter(|_| charter.cp_limit < ULTRA_LEAGUE && !charter.has_no_floors) {
        if let Some(species) = league.species_by_key.get(key).map(|id| &mut league.species[usize::from(id.0)])
        {
            species.barred = Some("the data lists it as ineligible".to_owned());
        }
    }
    if league.species.is_empty() {
        let first = league
            .skipped
            .first()
            .map(|skipped| skipped.1.message.clone())
            .unwrap_or_else(|| "add one".to_owned());
        return Err(source.error(0..1, "there is no species that can be used").with_help(first));
    }
    Ok(league)
}

fn within(name: &str, value: f64, least: f64, most: f64) -> Result<f64, Problem> {
    match (least..=most).contains(&value) {
        true => Ok(value),
        false => Err(Problem::new(format!("its `{name}` is {value}, and must be from {least} to {most}"))),
    }
}

fn whole(name: &str, value: f64, least: f64, most: f64) -> Result<i32, Problem> {
    match value.fract() == 0.0 {
        true => within(name, value, least, most).map(|value| value as i32),
        false => Err(Problem::new(format!("its `{name}` is {value}, and must be a whole number"))),
    }
}

fn entry<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|error| Problem::new(json::describe(&error)))
}

impl SpeciesEntry {
    /// Why even the weakest that can be caught is over a limit.
    fn bar(&self, base: BaseStats, cp_limit: u32) -> Option<String> {
        let floor = self.level_floor.as_f64().and_then(|level| Spread::new(level, [0; 3]).ok());
        let (weakest, usual) = (floor.unwrap_or(Spread::LOWEST), &self.default_ivs[format!("cp{cp_limit}")]);
        let has_no_spread =
            floor.is_some() && (0..4).all(|index| usual[index].as_f64() == Some(NO_SPREAD[index]));
        (base.at(weakest).cp > cp_limit || has_no_spread).then(|| {
            format!("it is over the CP limit of {cp_limit} at its lowest level, {}", weakest.level())
        })
    }
}

impl League {
    fn take(&mut self, text: &str, kind: &str, add: fn(&mut League, &str, &str) -> Result<(), Problem>) {
        let key = entry::<Keyed>(text)
            .ok()
            .and_then(|keyed| keyed.species.or(keyed.r#move))
            .map(|key| key.trim().to_owned());
        let added = key
            .as_ref()
            .map_or_else(|| Err(Problem::new(format!("it has no {kind}Id"))), |key| add(self, key, text));
        if let Err(mut problem) = added {
            let key = key.unwrap_or_else(|| "?".to_owned());
            problem.message = format!("the {kind} `{key}` is skipped: {}", problem.message);
            self.note(key, text, problem);
        }
    }

    fn note(&mut self, key: String, text: &str, problem: Problem) {
        self.skipped.push((key, json::place(&self.charter.data, text, problem).into_warning()));
    }

    fn add_move(&mut self, key: &str, text: &str) -> Result<(), Problem> {
        let read: MoveEntry = entry(text)?;
        if self.moves_by_key.contains_key(key) {
            return Err(Problem::new("an earlier one has that id"));
        }
        let (turns, energy) = if read.energy != 0.0 {
            (0, whole("energy", read.energy, 1.0, 100.0)?)
        } else {
            let turns = read.cooldown.map(|cooldown| cooldown / 500.0).or(read.turns).unwrap_or(0.0);
            (
                whole("cooldown / 500", turns, 1.0, 20.0)? as u8,
                whole("energyGain", read.energy_gain, 0.0, 100.0)?,
            )
        };
        let (own_stages, foe_stages) = match read.buff_target {
            None if read.buffs.is_some() => return Err(Problem::new("it has `buffs` and no buffTarget")),
            None => (None, None),
            Some(_) if turns > 0 => return Err(Problem::new("a fast move cannot have an effect")),
            Some(Target::User) => (read.buffs, None),
            Some(Target::Opponent) => (None, read.buffs),
            Some(Target::Both) => (read.buffs_self, read.buffs_opponent),
        };
        let chance = match own_stages.or(foe_stages) {
            None => 0.0,
            Some(_) => {
                let written = read
                    .buff_apply_chance
                    .and_then(|chance| chance.as_f64().or_else(|| chance.as_str()?.trim().parse().ok()));
                within("buffApplyChance", written.unwrap_or(f64::NAN), 0.0, 1.0)?
            }
        };
        let id = MoveId(self.moves.len() as u16);
        let (own_stages, foe_stages) = (own_stages.unwrap_or_default(), foe_stages.unwrap_or_default());
        let power = within("power", read.power, 0.0, 1000.0)?;
        let figures = Move { id, element: read.r#type, turns, energy, power, chance, own_stages, foe_stages };
        self.moves_by_key.insert(key.to_owned(), id);
        self.moves.push(NamedMove {
            key: key.to_owned(),
            name: read.name.unwrap_or_else(|| key.to_owned()),
            figures,
        });
        Ok(())
    }

    fn add_species(&mut self, key: &str, text: &str) -> Result<(), Problem> {
        let read: SpeciesEntry = entry(text)?;
        if self.species_by_key.contains_key(key) {
            return Err(Problem::new("an earlier one has that id"));
        }
        if read.form_change.is_some() {
            return Err(Problem::new("it changes form in battle, which these rules do not model"));
        }
        let types = match read.types[..] {
            [only] => [only, Element::None],
            [first, second] => [first, second],
            _ => return Err(Problem::new("it must have one or two `types`")),
        };
        let StatsEntry { atk, def, hp } = read.base_stats;
        let base = BaseStats([
            within("atk", atk, 1.0, 2000.0)?,
            within("def", def, 1.0, 2000.0)?,
            within("hp", hp, 1.0, 2000.0)?,
        ]);
        let has = |tag: &str| read.tags.iter().any(|known| known == tag);
        let (fast, left_out) = self.learnt(&read.fast_moves, true)?;
        let (mut charged, also_left_out) = self.learnt(&read.charged_moves, false)?;
        let Charter { cp_limit, has_no_floors, .. } = self.charter;
        let worked_out = || Some(base.at(Spread::new(PURIFIED.0, PURIFIED.1).ok()?).cp);
        let purified_cp = (read.purified_cp.as_f64().map(|cp| cp as u32).or_else(worked_out))
            .filter(|&cp| has("shadoweligible") && cp > cp_limit && !has_no_floors);
        let barred = read.bar(base, cp_limit).filter(|_| !has_no_floors);
        // No species lists these.
        let by_tag =
            [("RETURN", has("shadoweligible") && purified_cp.is_none()), ("FRUSTRATION", has("shadow"))];
        let by_tag = by_tag.iter().filter(|it| it.1).filter_map(|it| self.move_of_kind(it.0, false).ok());
        charged.extend(by_tag.filter(|id| !charged.contains(id)).collect::<Vec<_>>());
        if let Some(mut problem) = left_out.or(also_left_out) {
            problem.message = format!("`{key}` goes without a move: {}", problem.message);
            self.note(String::new(), text, problem);
        }
        self.species_by_key.insert(key.to_owned(), SpeciesId(self.species.len() as u16));
        self.species.push(Species {
            key: key.to_owned(),
            is_shadow: has("shadow"),
            is_obtainable: read.released != Some(false)
                && !["mega", "duplicate", "teambuilderexclude"].into_iter().any(has),
            name: read.species_name.unwrap_or_else(|| key.to_owned()),
            shape: read.shape,
            base,
            types,
            barred,
            purified_cp,
            fast,
            charged,
            spreads: OnceLock::new(),
            typical_spread: OnceLock::new(),
            movesets: OnceLock::new(),
        });
        Ok(())
    }

    /// The moves of a list that can be used, and the first reason that another cannot.
    fn learnt(&self, keys: &[String], is_fast: bool) -> Result<(Vec<MoveId>, Option<Problem>), Problem> {
        if keys.len() > MOST_MOVES_OF_A_KIND {
            return Err(Problem::new(format!(
                "it lists more moves than the limit of {MOST_MOVES_OF_A_KIND}"
            )));
        }
        let (mut ids, mut left_out) = (Vec::new(), None);
        for key in keys {
            match self.move_of_kind(key, is_fast) {
                Ok(id) if !ids.contains(&id) => ids.push(id),
                Ok(_) => {}
                Err(problem) => left_out = left_out.or(Some(problem)),
            }
        }
        match ids.is_empty() {
            true => Err(left_out.unwrap_or_else(|| Problem::new("it needs a fast move and a charged move"))),
            false => Ok((ids, left_out)),
        }
    }

    pub(super) fn move_of_kind(&self, key: &str, is_fast: bool) -> Result<MoveId, Problem> {
        let id = self.find_move(key)?;
        match (self.named_move(id).figures.turns > 0) == is_fast {
            true => Ok(id),
            false => Err(Problem::new(format!(
                "`{key}` is not a {} move",
                if is_fast { "fast" } else { "charged" }
            ))),
        }
    }
}
