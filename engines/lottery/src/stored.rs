//! The stored form of a chooser. Format 2 is format 1 and then the histories, and is written only if there are any.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use cunning_core::Stream;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Chooser;
use crate::history::History;

const LATEST_FORMAT: u32 = 2;
const FIELDS: &[&str] = &["format", "level", "form", "stream", "commitments", "histories"];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Chooser")]
struct Stored<'a> {
    format: Format,
    level: f64,
    form: f64,
    stream: Cow<'a, Stream>,
    commitments: Cow<'a, BTreeMap<String, String>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    histories: Cow<'a, BTreeMap<String, History>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Format(u32);

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(version: u32) -> Result<Format, String> {
        match version {
            1..=LATEST_FORMAT => Ok(Format(version)),
            _ => Err(format!(
                "this chooser was saved in format {version}, and this release reads up to {LATEST_FORMAT}"
            )),
        }
    }
}

impl Serialize for Chooser {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            format: Format(if self.histories.is_empty() { 1 } else { 2 }),
            level: self.level,
            form: self.form,
            stream: Cow::Borrowed(&self.stream),
            commitments: Cow::Borrowed(&self.commitments),
            histories: Cow::Borrowed(&self.histories),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Chooser {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Chooser, D::Error> {
        let Stored { format, level, form, stream, commitments, histories } =
            deserializer.deserialize_struct("Chooser", FIELDS, Fields)?;
        if format.0 == 2 && histories.is_empty() {
            return Err(Error::custom(
                "this chooser is marked as format 2, but lacks that format's `histories`",
            ));
        }
        let (stream, commitments, histories) =
            (stream.into_owned(), commitments.into_owned(), histories.into_owned());
        Ok(Chooser { level, form, stream, commitments, histories, explains: false, draws: Vec::new() })
    }
}

/// In a format that stores by position, only the version says where a chooser ends and the game's next value begins.
struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = Stored<'static>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a chooser")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(fields: &mut A) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| Error::custom("the chooser is cut short"))
        }
        let format: Format = next(&mut fields)?;
        Ok(Stored {
            format,
            level: next(&mut fields)?,
            form: next(&mut fields)?,
            stream: next(&mut fields)?,
            commitments: next(&mut fields)?,
            histories: if format.0 == 1 { Cow::default() } else { next(&mut fields)? },
        })
    }
}
