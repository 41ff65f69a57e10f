use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// A number that is written without a point when it is whole, so that a reader which wants an integer gets one.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        // A binary format must be read as the type that it was written as.
        if serializer.is_human_readable() && whole as f64 == self.0 {
            serializer.serialize_i64(whole)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

/// An option of a brain that takes a number.
pub(crate) struct NumberOption {
    pub name: String,
    pub least: f64,
    pub most: f64,
    /// Whether the brain was named with a value for it.
    pub is_given: bool,
}
