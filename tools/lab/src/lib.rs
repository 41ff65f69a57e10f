//! Measures brains and rules. It knows games only through their contracts, or as programs that answer requests.
//!
//! Every match is stored under a digest of all that decides it, and every job is a pure function of its matches.
//! Running a job again therefore resumes it, and gives the same report on any number of threads.
//!
//! It serves the command, the studio and the Python package, and may change in any release.
#![doc(hidden)]

mod bench;
mod bout;
mod digest;
mod duel;
mod jobs;
mod lock;
mod number;
mod outputs;
mod program;
mod record;
mod report;
mod reporting;
mod results;
mod resume;
mod seating;
mod shipped;
mod simulator;
mod statistics;
mod toml_text;

pub use bench::{Lab, Observer};
pub use bout::{Workers, play_batch};
pub use jobs::{Arena, Balance, Calibrate, Compare, Experiment, Job, Tournament, with_option};
pub use number::Number;
pub use outputs::{RulesOutput, claim_curve, claim_report};
pub use program::{Answer, Program, ProgramOutline};
pub use report::{Report, Summary};
pub use results::open_replay;
pub use shipped::{Guest, Guests};
pub use simulator::{Prepared, Simulator};
