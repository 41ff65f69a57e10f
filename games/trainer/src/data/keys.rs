//! Refuses unknown keys in the JSON that people type, since a misspelt one would be ignored.
//!
//! It is apart from the readers because a stored match must open with whatever keys it was played with.

use std::collections::BTreeMap;

use cunning_core::{Problem, Source};
use serde_json::value::RawValue;

use super::json;

/// The keys that an object may have.
pub struct Keys {
    /// Separated by spaces.
    used: &'static str,
    /// Those that PvPoke's tools write, and that mean nothing here.
    ignored: &'static str,
    /// The keys that hold an object, or a list of them.
    inner: &'static [(&'static str, &'static Keys)],
}

pub const POOL_ENTRY: Keys =
    Keys { used: "species level ivs shadow fast charged", ignored: "cp rank", inner: &[] };

pub const BATTLE: Keys = Keys {
    used: "sides decisions",
    ignored: "id group policy after_charged end",
    inner: &[
        (
            "sides",
            &Keys { used: "species level ivs shadow fast charged shields hp energy stages", ..POOL_ENTRY },
        ),
        ("decisions", &Keys { used: "turn side fast charged shielded buff", ignored: "", inner: &[] }),
    ],
};

const MEMBER: Keys = Keys {
    used: "speciesId fastMove chargedMoves difficulty weight role shadowType",
    ignored: "",
    inner: &[],
};

pub const SLOT: Keys = Keys {
    used: "slot name weight synergies creatures",
    ignored: "pokemon restricted slug img cup cupName league description link",
    inner: &[("creatures", &MEMBER), ("pokemon", &MEMBER)],
};

pub const TEAMS: Keys =
    Keys { used: "slots presets", ignored: "", inner: &[("slots", &SLOT), ("presets", &SLOT)] };

const SETTINGS: Keys =
    Keys { used: "maxBuffStages buffDivisor shadowAtkMult shadowDefMult", ignored: "partySize", inner: &[] };

const SPECIES: Keys = Keys {
    used: "speciesId speciesName shape baseStats types fastMoves chargedMoves tags released formChange level25CP levelFloor",
    ignored: "aliasId buddyDistance defaultIVs dex eliteMoves family legacyMoves nicknames \
              searchPriority thirdMoveCost",
    inner: &[("baseStats", &Keys { used: "atk def hp", ignored: "", inner: &[] })],
};

const MOVE: Keys = Keys {
    used: "moveId name type power energy energyGain cooldown turns buffs buffsSelf buffsOpponent buffTarget \
           buffApplyChance",
    ignored: "abbreviation archetype",
    inner: &[],
};

const DATA: Keys = Keys {
    used: "settings creatures moves",
    ignored: "cups formats pokemonRegions pokemonTags pokemonTraits rankingScenarios shadowPokemon",
    inner: &[("settings", &SETTINGS), ("creatures", &SPECIES), ("moves", &MOVE)],
};

/// PvPoke's own data, which has `pokemon` for `creatures`, gains keys with each version, and is not checked.
pub fn check_data(source: &Source) -> Result<(), Problem> {
    if has(source, "pokemon") { Ok(()) } else { DATA.check(source) }
}

/// Nothing, if it is not an object. What is malformed is the reader's to refuse.
fn fields(text: &str) -> BTreeMap<String, &RawValue> {
    serde_json::from_str(text).unwrap_or_default()
}

impl Keys {
    /// Checks a file that holds one such object, or a list of them. A key that starts with `_` is a comment.
    pub fn check(&self, source: &Source) -> Result<(), Problem> {
        self.check_part(source, source.text())
    }

    fn check_part(&self, source: &Source, text: &str) -> Result<(), Problem> {
        let objects = serde_json::from_str::<Vec<&RawValue>>(text)
            .map_or_else(|_| vec![text], |list| list.into_iter().map(RawValue::get).collect());
        for object in objects {
            for (key, value) in fields(object) {
                let mut known = self.used.split_whitespace().chain(self.ignored.split_whitespace());
                if !key.starts_with('_') && !known.any(|known| known == key) {
                    let problem = Problem::new(format!("unknown key `{key}`"))
                        .suggesting(&key, self.used.split_whitespace());
                    return Err(json::place(source, object, problem));
                }
                if let Some((_, inner)) = self.inner.iter().find(|inner| inner.0 == key) {
                    inner.check_part(source, value.get())?;
                }
            }
        }
        Ok(())
    }
}

/// Whether a file is an object with this key.
pub fn has(source: &Source, key: &str) -> bool {
    fields(source.text()).contains_key(key)
}

/// Whether a file is a list whose first object has this key.
pub fn first_has(source: &Source, key: &str) -> bool {
    let list: Vec<&RawValue> = serde_json::from_str(source.text()).unwrap_or_default();
    list.first().is_some_and(|first| fields(first.get()).contains_key(key))
}
