//! The objects that callers know by number. No number is given out twice, so a stale one is always caught.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use crate::status::{CunningStatus, Error, Outcome};

pub(crate) trait Object: Any + Send {
    /// For messages.
    const KIND: &'static str;
}

/// It is `None` once it has been freed.
type Slot<T> = Mutex<Option<T>>;

struct Registry {
    last: u32,
    objects: BTreeMap<u32, (&'static str, Arc<dyn Any + Send + Sync>)>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { last: 0, objects: BTreeMap::new() });

thread_local!(static IS_IN_A_CALL: Cell<bool> = const { Cell::new(false) });

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While a thread is in one call, another can come only from a callback.
pub(crate) fn refuse_in_callback() -> Outcome {
    match IS_IN_A_CALL.get() {
        true => {
            Err(Error::new(CunningStatus::CunningInCallback, "this cannot be called from within a callback"))
        }
        false => Ok(()),
    }
}

pub(crate) fn add<T: Object>(object: T) -> Outcome<u32> {
    refuse_in_callback()?;
    let mut registry = registry();
    let handle = registry.last.checked_add(1).ok_or_else(|| Error::argument("all handles have been used"))?;
    registry.last = handle;
    registry.objects.insert(handle, (T::KIND, Arc::new(Mutex::new(Some(object)))));
    Ok(handle)
}

fn find<T: Object>(handle: u32) -> Outcome<Arc<Slot<T>>> {
    refuse_in_callback()?;
    let registry = registry();
    let message = match registry.objects.get(&handle) {
        Some((kind, object)) => match object.clone().downcast() {
            Ok(slot) => return Ok(slot),
            Err(_) => format!("the handle {handle} is a {kind}, not a {}", T::KIND),
        },
        None if (1..=registry.last).contains(&handle) => return Err(freed(handle)),
        None => format!("{handle} is not the handle of a {}", T::KIND),
    };
    Err(Error::new(CunningStatus::CunningBadHandle, message))
}

fn freed(handle: u32) -> Error {
    Error::new(CunningStatus::CunningBadHandle, format!("the handle {handle} has been freed"))
}

fn busy<T: Object>() -> Error {
    Error::new(CunningStatus::CunningBusy, format!("another thread is using this {}", T::KIND))
}

pub(crate) fn with<T: Object, R>(handle: u32, work: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
    struct InACall;
    impl Drop for InACall {
        fn drop(&mut self) {
            IS_IN_A_CALL.set(false);
        }
    }
    let slot = find::<T>(handle)?;
    let mut object = slot.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => busy::<T>(),
        TryLockError::Poisoned(_) => Error::new(
            CunningStatus::CunningPanicked,
            format!("an earlier fault has broken this {}", T::KIND),
        ),
    })?;
    IS_IN_A_CALL.set(true);
    let _in_a_call = InACall;
    work(object.as_mut().ok_or_else(|| freed(handle))?)
}

/// To free 0 does nothing, as with a null pointer.
pub(crate) fn free<T: Object>(handle: u32) -> Outcome {
    if handle == 0 {
        return Ok(());
    }
    let slot = find::<T>(handle)?;
    let object = match slot.try_lock() {
        Ok(mut object) => object.take(),
        Err(TryLockError::Poisoned(broken)) => broken.into_inner().take(),
        Err(TryLockError::WouldBlock) => return Err(busy::<T>()),
    };
    registry().objects.remove(&handle);
    object.map(drop).ok_or_else(|| freed(handle))
}
