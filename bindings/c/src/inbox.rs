//! Keeps what a game's function says while it runs, and its failures until the step is over.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use cunning_core::host_failure;
use cunning_runtime::{Handle, Term, Text, Type, Value};

use crate::status::{CunningStatus, Error, Outcome, guarded};
use crate::value::{CunningValue, PartCount};

/// What the function that is running has said through the library, and the failures of this call so far.
#[derive(Default)]
pub(crate) struct Inbox {
    has_news: Cell<bool>,
    pub(crate) said: RefCell<Said>,
    /// What the function that is running may answer with.
    expects: Cell<Expected>,
    first_failure: RefCell<Option<String>>,
    failures: Cell<usize>,
}

// Only the thread that holds the runtime's lock touches it.
unsafe impl Sync for Inbox {}

#[derive(Clone, Copy, Default)]
pub(crate) enum Expected {
    #[default]
    Nothing,
    Value(Type),
    /// Of this many terms each.
    Rows(usize),
    Ports,
    Bytes,
}

#[derive(Default)]
pub(crate) struct Said {
    pub(crate) failure: Option<String>,
    pub(crate) value: Option<Value>,
    pub(crate) rows: Vec<Term>,
    /// Of the rows.
    pub(crate) parts: PartCount,
    pub(crate) ports: Vec<(Text, CunningValue)>,
    pub(crate) bytes: Option<Vec<u8>>,
}

// Its ports point only to text that lasts.
unsafe impl Send for Said {}

thread_local!(static INBOX: RefCell<Option<Arc<Inbox>>> = const { RefCell::new(None) });

impl Inbox {
    /// Runs a call on its runtime, which fails if any of the game's functions does.
    pub(crate) fn during<T>(self: Arc<Self>, call: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        struct Ends;
        impl Drop for Ends {
            fn drop(&mut self) {
                INBOX.take();
            }
        }
        INBOX.set(Some(self.clone()));
        let (_ends, outcome) = (Ends, call());
        let Some(mut message) = self.first_failure.take() else { return outcome };
        let (place, others) = (host_failure::take_place(), self.failures.take() - 1);
        message += &if others > 0 { format!(" (and {others} more)") } else { String::new() };
        let status = CunningStatus::CunningCallbackFailed;
        Err(match place {
            Some(at) => Error {
                status,
                message: format!("{at}: {message}"),
                file: at.file.to_string(),
                line: at.line,
            },
            None => Error::new(status, message),
        })
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failures.get() > 0
    }

    #[cold]
    pub(crate) fn fail(&self, word: &str, agent: Option<Handle>, why: &str) {
        if self.failures.replace(self.failures.get() + 1) == 0 {
            let whose = agent.map(|agent| format!(" for the agent {}", agent.0)).unwrap_or_default();
            self.first_failure.replace(Some(format!("`{word}` failed{whose}: {why}")));
            host_failure::note(word);
        }
    }

    /// Runs one of the game's functions. Gives what it said through the library, if anything, or why it failed.
    #[inline]
    pub(crate) fn hear(
        &self,
        expected: Expected,
        function: impl FnOnce(),
    ) -> Result<Option<Box<Said>>, String> {
        self.expects.set(expected);
        function();
        if !self.has_news.replace(false) {
            return Ok(None);
        }
        let mut said = Box::new(self.said.take());
        said.failure.take().map_or(Ok(Some(said)), Err)
    }
}

/// For the functions that only a callback may call. If one of those fails, so does the callback.
pub(crate) fn say(say: impl FnOnce(Expected, &mut Said) -> Outcome) -> CunningStatus {
    guarded(|| {
        let inbox = INBOX
            .with_borrow(Clone::clone)
            .ok_or_else(|| Error::argument("only a callback can call this"))?;
        let mut said = inbox.said.borrow_mut();
        inbox.has_news.set(true);
        say(inbox.expects.get(), &mut said)
            .inspect_err(|error| _ = said.failure.get_or_insert(error.message.clone()))
    })
}
