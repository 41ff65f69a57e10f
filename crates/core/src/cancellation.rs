use std::sync::{Arc, OnceLock};

use crate::Problem;

/// Lets a tool stop all that plays one file, from another thread. Its copies are cancelled together, and for good.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<OnceLock<Problem>>);

impl Cancellation {
    /// Only the first reason is kept.
    pub fn cancel(&self, reason: Problem) {
        self.0.get_or_init(|| reason);
    }

    /// Fails with the reason, once it has been cancelled.
    pub fn check(&self) -> Result<(), Problem> {
        self.0.get().cloned().map_or(Ok(()), Err)
    }
}
