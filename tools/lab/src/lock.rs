use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in one match does not keep the others from the lock.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
