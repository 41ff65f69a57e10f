use cunning_core::games::encode;
use xxhash_rust::xxh3::xxh3_64;

/// The id under which the results store a value, or what follows from it.
pub(crate) fn digest(of: &impl serde::Serialize) -> String {
    format!("{:016x}", xxh3_64(&encode(of)))
}
