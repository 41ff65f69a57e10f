//! How a saved agent is stored. Each version adds its fields after those of the one before.

use cunning_logic::Term;
use cunning_logic::machine::{Detached, Key};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{RunningPlan, Saved, VERSION};
use crate::mind::agenda::Aside;
use crate::mind::{Holdings, Mind};

const FIELDS: &[&str] =
    &["version", "mind", "beliefs", "plans", "goals", "stated", "limits", "running", "aside", "holdings"];

#[derive(Deserialize)]
struct Stored {
    version: u32,
    mind: Mind,
    beliefs: Vec<(Key, Vec<Option<Detached>>)>,
    plans: Vec<u64>,
    goals: Vec<u64>,
    stated: Vec<Term>,
    #[serde(default)]
    limits: Option<(u32, usize)>,
    #[serde(default)]
    running: Vec<RunningPlan>,
    #[serde(default)]
    aside: Aside,
    #[serde(default)]
    holdings: Holdings,
}

impl Serialize for Saved {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Saved", FIELDS.len())?;
        fields.serialize_field("version", &self.version)?;
        fields.serialize_field("mind", &self.mind)?;
        fields.serialize_field("beliefs", &self.beliefs)?;
        fields.serialize_field("plans", &self.plans)?;
        fields.serialize_field("goals", &self.goals)?;
        fields.serialize_field("stated", &self.stated)?;
        fields.serialize_field("limits", &self.limits)?;
        fields.serialize_field("running", &self.running)?;
        fields.serialize_field("aside", &self.mind.agenda.aside)?;
        fields.serialize_field("holdings", &self.mind.holdings)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Saved {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Saved, D::Error> {
        let Stored { version, mut mind, beliefs, plans, goals, stated, limits, running, aside, holdings } =
            deserializer.deserialize_struct("Saved", FIELDS, AnyVersion)?;
        (mind.agenda.aside, mind.holdings) = (aside, holdings);
        // It is now in the newest form, should it be stored again.
        let version = if version == 1 { VERSION } else { version };
        Ok(Saved { version, mind, beliefs, plans, goals, stated, limits, running })
    }
}

/// A format that stores by position cannot tell that a field is missing, so the version must say.
struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = Stored;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a saved agent")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Stored, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Stored, A::Error> {
        macro_rules! next {
            () => {
                fields.next_element()?.ok_or_else(|| A::Error::custom("the saved agent is cut short"))?
            };
        }
        let (version, mind, beliefs, plans, goals, stated) =
            (next!(), next!(), next!(), next!(), next!(), next!());
        let (limits, running, aside, holdings) =
            if version >= 2 { (next!(), next!(), next!(), next!()) } else { Default::default() };
        Ok(Stored { version, mind, beliefs, plans, goals, stated, limits, running, aside, holdings })
    }
}
