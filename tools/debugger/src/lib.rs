//! The mind debugger that the studio and the command share. It is theirs alone, and may change in any release.
//! It knows no engine: it works on the one form of explanation, and runs brains through the runtime.
#![doc(hidden)]
#![allow(missing_docs)]

mod anchor;
mod brain_test;
mod condition;
mod coverage;
mod draft;
mod file_limits;
mod fork;
mod history;
pub mod hosted;
mod judge;
mod known;
mod lanes;
mod ledger;
mod names;
pub mod recorded;
mod remote;
mod run;
mod search;
mod step_test;
mod stub_host;
mod trigger;
mod why;

pub use anchor::LineAnchor;
pub use brain_test::{BrainTest, Expectation};
pub use coverage::{Count, Coverage};
pub use draft::draft;
pub use file_limits::{FileLimits, Watchdog};
pub use fork::{Comparison, Parting, edited_files};
pub use history::History;
pub use judge::Verdict;
pub use known::KnownNames;
pub use lanes::{Lanes, Window};
pub use ledger::DecisionLog;
use names::is_called;
pub use names::is_same_agent;
pub use remote::{REMOTE, player_of, seat_remote};
pub use run::{Run, Step};
pub use search::Search;
pub use step_test::StepDraft;
pub use stub_host::StubHost;
pub use trigger::{Hit, Trigger};
pub use why::{Alternative, Reason, Remark};
