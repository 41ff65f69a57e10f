use cunning_core::Problem;
use cunning_expr::{Handle, Type, Value};
use cunning_logic::Term;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{ToTerm, from_term};

/// What [`Instance::save`](crate::Instance::save) wrote, and which engine can read it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedState {
    /// [`Engine::name`](crate::Engine::name)
    pub engine: String,
    /// In the engine's own form, which carries its version.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// A value in the compact form that [`decode`] reads. It is the same on every machine.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("saved types have no sequence of unknown length")
}

/// Reads what [`encode`] wrote.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    decode_first(bytes).map(|(value, _)| value)
}

/// The same, with the bytes that follow it.
pub fn decode_first<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), Problem> {
    postcard::take_from_bytes(bytes)
        .map_err(|error| Problem::new(format!("the save is damaged, or from a later release: {error}")))
}

/// Gives each saved handle its entity's new one, or `None` for an entity that is gone.
pub struct Remap<'a>(pub &'a mut dyn FnMut(Handle) -> Option<Handle>);

impl Remap<'_> {
    /// The value, with its handle rewritten if it is one.
    pub fn value(&mut self, value: Value) -> Value {
        if let Value::Handle(Some(handle)) = value { Value::Handle(self.0(handle)) } else { value }
    }

    /// Rewrites each `handle(N)` in a term.
    pub fn term(&mut self, term: &mut Term) {
        *term = term
            .replaced(&mut |part| from_term(part, Type::Handle).ok().map(|old| self.value(old).to_term()));
    }
}
