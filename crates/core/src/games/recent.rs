use std::sync::{Arc, Mutex, PoisonError};

const KEPT: usize = 6;

/// The last few results of a slow, pure function, for many matches to share. A level can take longer to prepare than
/// a headless match to play.
pub struct Recent<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K: PartialEq, V> Recent<K, V> {
    /// An empty one, for a `static`.
    #[expect(clippy::new_without_default, reason = "a static needs a const function")]
    pub const fn new() -> Self {
        Recent(Mutex::new(Vec::new()))
    }

    /// Other threads wait while it makes one, so that none does that work again.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce(&K) -> Result<V, E>) -> Result<Arc<V>, E> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match kept.iter().position(|entry| entry.0 == key) {
            Some(at) => kept.remove(at).1,
            None => Arc::new(make(&key)?),
        };
        kept.truncate(KEPT - 1);
        kept.insert(0, (key, value.clone()));
        Ok(value)
    }
}
