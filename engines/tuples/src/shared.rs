use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use cunning_core::Problem;
use cunning_logic::{Symbol, Term};

use crate::{Centres, Reply, Request};

/// Centres for several threads. A request that must wait blocks its own thread and no other. Clones share the centres.
#[derive(Clone)]
pub struct Shared(Arc<(Mutex<Centres>, Condvar)>);

impl Shared {
    /// Takes the centres over.
    pub fn new(centres: Centres) -> Shared {
        Shared(Arc::new((Mutex::new(centres), Condvar::new())))
    }

    /// Returns the result, or `None` if a probe fails or `patience` runs out; the request is then withdrawn.
    /// `Duration::MAX` waits for ever.
    pub fn request(
        &self,
        agent: Symbol,
        centre: Symbol,
        request: Request,
        patience: Duration,
    ) -> Result<Option<Term>, Problem> {
        let ticket = match self.with(|centres| centres.request(agent, centre, request))? {
            Reply::Done(result) => return Ok(Some(result)),
            Reply::Failed => return Ok(None),
            Reply::Waiting(ticket) => ticket,
        };
        let (lock, served) = &*self.0;
        let centres = lock.lock().unwrap_or_else(PoisonError::into_inner);
        let woken =
            served.wait_timeout_while(centres, patience, |centres| !centres.answers.contains_key(&ticket));
        Ok(woken.unwrap_or_else(PoisonError::into_inner).0.cancel(ticket))
    }

    /// For anything else, such as moving the clock on. The threads whose requests it serves are woken.
    pub fn with<R>(&self, work: impl FnOnce(&mut Centres) -> R) -> R {
        let (lock, served) = &*self.0;
        let mut centres = lock.lock().unwrap_or_else(PoisonError::into_inner);
        let result = work(&mut centres);
        if !centres.answers.is_empty() {
            served.notify_all();
        }
        result
    }
}
