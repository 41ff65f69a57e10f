use std::collections::HashMap;
use std::fmt;
use std::sync::{LazyLock, PoisonError, RwLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A string that is as cheap to copy and compare as a number.
///
/// Each distinct string is kept until the process ends, so use it for names, not for chat.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Text(u32);

struct Table {
    strings: Vec<&'static str>,
    indices: HashMap<&'static str, u32>,
}

static TABLE: LazyLock<RwLock<Table>> =
    LazyLock::new(|| RwLock::new(Table { strings: vec![""], indices: HashMap::from([("", 0)]) }));

impl Text {
    /// The text that spells `string`.
    pub fn new(string: &str) -> Text {
        if let Some(&index) = TABLE.read().unwrap_or_else(PoisonError::into_inner).indices.get(string) {
            return Text(index);
        }
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        let Table { strings, indices } = &mut *table;
        let string: &'static str = String::from(string).leak();
        Text(*indices.entry(string).or_insert_with(|| {
            strings.push(string);
            strings.len() as u32 - 1
        }))
    }

    /// Its spelling.
    pub fn as_str(self) -> &'static str {
        let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
        table.strings.get(self.index()).copied().unwrap_or_default()
    }

    /// A small number for look-up tables. It differs from run to run, so it must never be saved.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn from_index(index: u32) -> Text {
        Text(index)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
        String::deserialize(deserializer).map(|string| Text::new(&string))
    }
}
