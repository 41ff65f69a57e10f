//! Reads the creatures that opponents field: slots by role, and preset teams.
//!
//! PvPoke's files, which have `pokemon` for `creatures`, go with the data of their day, and PvPoke passes over their
//! slips. So what is an error in a file of ours is a warning in one of those.

use std::collections::BTreeSet;
use std::sync::Arc;

use cunning_core::games::Recent;
use cunning_core::{Problem, Source};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Build, Charter, League, Moveset, SpeciesId, json, keys};

const MOST_MEMBERS: usize = 10_000;

#[derive(Debug, Default)]
pub struct Teams {
    pub slots: Vec<Slot>,
    /// Each has a whole team as its members, in order.
    pub presets: Vec<Slot>,
    pub warnings: Vec<Problem>,
}

#[derive(Debug)]
pub struct Slot {
    pub name: String,
    pub weight: f64,
    /// The slots that cover its weaknesses.
    pub synergies: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub species: SpeciesId,
    pub moves: Moveset,
    pub difficulty: u8,
    pub weight: f64,
    /// A roster has at most one of each.
    pub role: Option<String>,
}

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow, default)]
    slots: Vec<SlotEntry<&'a RawValue>>,
    #[serde(borrow, default)]
    presets: Vec<SlotEntry<&'a RawValue>>,
}

/// With no `slot`, it is a preset.
#[derive(Deserialize, Serialize)]
struct SlotEntry<T> {
    slot: Option<String>,
    #[serde(skip_serializing)]
    name: Option<String>,
    weight: Option<f64>,
    #[serde(default)]
    synergies: Vec<String>,
    #[serde(alias = "pokemon")]
    creatures: Vec<T>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct MemberEntry {
    species_id: String,
    fast_move: Option<String>,
    charged_moves: Option<Vec<String>>,
    difficulty: Option<u8>,
    weight: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<String>,
    #[serde(skip_serializing)]
    shadow_type: Option<String>,
}

fn is_pvpokes(source: &Source) -> bool {
    source.text().contains("\"pokemon\"")
}

/// Whether a file of JSON is of teams, and not data or a pool.
pub fn is_of_teams(source: &Source) -> bool {
    ["slots", "presets"].iter().any(|key| keys::has(source, key))
        || ["slot", "creatures", "pokemon"].iter().any(|key| keys::first_has(source, key))
}

fn unknown_key(source: &Source) -> Result<(), Problem> {
    if json::is_a_list(source) { &keys::SLOT } else { &keys::TEAMS }.check(source)
}

pub fn check_keys(source: &Source) -> Result<(), Problem> {
    if is_pvpokes(source) { Ok(()) } else { unknown_key(source) }
}

impl Teams {
    pub fn open(league: &League, source: Source) -> Result<Arc<Teams>, Problem> {
        static OPENED: Recent<(Charter, Source), Teams> = Recent::new();
        OPENED.get_or_make((league.charter.clone(), source), |(_, source)| Teams::read(league, source))
    }

    pub fn read(league: &League, source: &Source) -> Result<Teams, Problem> {
        let entries: Vec<SlotEntry<&RawValue>> = if json::is_a_list(source) {
            json::parse(source, source.text())?
        } else {
            let File { slots, presets } = json::parse(source, source.text())?;
            slots.into_iter().chain(presets).collect()
        };
        let misplaced = |problem| json::place(source, source.text(), problem);
        if entries.len().max(entries.iter().map(|entry| entry.creatures.len()).sum()) > MOST_MEMBERS {
            return Err(misplaced(Problem::new(format!(
                "there are more creatures or slots than the limit of {MOST_MEMBERS}"
            ))));
        }
        let mut reader = Reader { league, source, is_pvpokes: is_pvpokes(source), warnings: Vec::new() };
        let names: BTreeSet<&str> = entries.iter().filter_map(|entry| entry.slot.as_deref()).collect();
        let mut teams = Teams::default();
        for SlotEntry { slot, name, weight, synergies, creatures } in &entries {
            let mut members = Vec::new();
            for text in creatures {
                members.extend(reader.member(text.get(), slot.is_some())?);
            }
            let numbered = || format!("team {}", teams.presets.len() + 1);
            let name = slot.clone().or(name.clone()).unwrap_or_else(numbered);
            let read = Slot { name, weight: weight.unwrap_or(1.0), synergies: synergies.clone(), members };
            if slot.is_some() { &mut teams.slots } else { &mut teams.presets }.push(read);
        }
        if teams.members().next().is_none() {
            let first = reader.warnings.first().map_or("add one", |warning| &warning.message);
            return Err(source.error(0..1, "the file has no creature that can be used").with_help(first));
        }
        if let Some(unknown) =
            entries.iter().flat_map(|it| &it.synergies).find(|it| !names.contains(it.as_str()))
        {
            reader.slip(misplaced(
                Problem::new(format!("there is no slot `{unknown}`")).suggesting(unknown, &names),
            ))?;
        }
        reader
            .warnings
            .extend(unknown_key(source).err().filter(|_| reader.is_pvpokes).map(Problem::into_warning));
        Ok(Teams { warnings: reader.warnings, ..teams })
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.slots.iter().chain(&self.presets).flat_map(|slot| &slot.members)
    }
}

struct Reader<'a> {
    league: &'a League,
    source: &'a Source,
    is_pvpokes: bool,
    warnings: Vec<Problem>,
}

impl Reader<'_> {
    fn slip(&mut self, problem: Problem) -> Result<(), Problem> {
        if !self.is_pvpokes {
            return Err(problem);
        }
        self.warnings.push(problem.into_warning());
        Ok(())
    }

    /// `None` for one that is skipped.
    fn member(&mut self, text: &str, is_in_a_slot: bool) -> Result<Option<Member>, Problem> {
        let (league, source) = (self.league, self.source);
        let skipped = |mut problem: Problem| {
            problem.message += ", so this one is skipped";
            problem.into_warning()
        };
        let read = json::parse(source, text).and_then(|entry: MemberEntry| {
            let build = self.build(&entry, is_in_a_slot).map_err(|it| json::place(source, text, it))?;
            Ok((entry, build))
        });
        let admitted = match read {
            Err(problem) if !self.is_pvpokes => return Err(problem),
            read => read.and_then(|(entry, build)| {
                Ok((entry, build.admit(league).map_err(|problem| json::place(source, text, problem))?))
            }),
        };
        let member = admitted.map(|(entry, (species, _, moves))| Member {
            species,
            moves,
            difficulty: entry.difficulty.unwrap_or_default(),
            weight: entry.weight.unwrap_or(1.0),
            role: entry.role,
        });
        Ok(member.map_err(|problem| self.warnings.push(skipped(problem))).ok())
    }

    /// One whose names are all known.
    fn build(&self, entry: &MemberEntry, is_in_a_slot: bool) -> Result<Build, Problem> {
        match (entry.difficulty, entry.weight) {
            (None, _) if is_in_a_slot => return Err(Problem::new("it needs a `difficulty`")),
            (Some(difficulty @ 4..), _) if !self.is_pvpokes => {
                return Err(Problem::new(format!("`difficulty` is from 0 to 3, not {difficulty}")));
            }
            (_, Some(..0.0)) => return Err(Problem::new("`weight` cannot be below 0")),
            _ => {}
        }
        let mut species = entry.species_id.trim().to_owned();
        match entry.shadow_type.as_deref().unwrap_or_default().trim().to_lowercase().as_str() {
            "shadow" if !species.to_lowercase().ends_with("_shadow") => species += "_shadow",
            "" | "normal" | "purified" | "shadow" => {}
            other => {
                return Err(Problem::new(format!(
                    "`shadowType` is shadow, purified or normal, not `{other}`"
                )));
            }
        }
        let mut charged = entry.charged_moves.clone();
        if let Some(charged) = charged.as_mut().filter(|_| self.is_pvpokes) {
            charged.truncate(2);
            charged.dedup();
            charged.retain(|key| key != "none");
        }
        let ivs = self.league.typical_spread(self.league.find_species(&species)?).map(|spread| spread.ivs);
        let build = Build { species, level: None, ivs, fast: entry.fast_move.clone(), charged };
        // One that is too strong is skipped when it is not admitted.
        if ivs.is_some() {
            build.resolve(self.league)?;
        }
        Ok(build)
    }
}

/// In the form that [`Teams::read`] takes.
pub fn written(league: &League, slots: &[Slot]) -> impl Serialize + use<> {
    let key = |id| league.named_move(id).key.clone();
    let member = |Member { species, moves, difficulty, weight, role }| MemberEntry {
        species_id: league.species(species).key.clone(),
        fast_move: Some(key(moves.fast)),
        charged_moves: Some(moves.charged().map(key).collect()),
        difficulty: Some(difficulty),
        weight: Some(weight),
        role,
        shadow_type: None,
    };
    let entry = |slot: &Slot| SlotEntry {
        slot: Some(slot.name.clone()),
        name: None,
        weight: Some(slot.weight),
        synergies: slot.synergies.clone(),
        creatures: slot.members.iter().cloned().map(member).collect(),
    };
    slots.iter().map(entry).collect::<Vec<_>>()
}
