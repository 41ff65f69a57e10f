use std::sync::{Arc, Mutex, PoisonError};

const KEPT: usize = 6;

/// The last few results of a slow, pure function. A level takes longer to prepare than a headless match to play.
pub struct Recent<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K: PartialEq, V> Recent<K, V> {
    pub const fn new() -> Self {
        Recent(Mutex::new(Vec::new()))
    }

    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match kept.iter().position(|entry| entry.0 == key) {
            Some(at) => kept.remove(at).1,
            None => Arc::new(make()?),
        };
        kept.truncate(KEPT - 1);
        kept.insert(0, (key, value.clone()));
        Ok(value)
    }
}
