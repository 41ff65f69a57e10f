use std::io::{self, Write};
use std::process::ExitCode;

use cunning_core::{Problem, Problems};

use crate::output::{reader_has_left, stdout};

/// What a shell reports of a program that a closed pipe has stopped.
const CLOSED_PIPE: u8 = 141;

pub type Done = Result<(), Failure>;

/// Why a command stops early.
pub enum Failure {
    Input(Problems),
    /// The problems have been printed on the way.
    Reported,
    /// The reader of stdout left before the work was done, so nobody knows whether it would have passed.
    CutShort,
    Output(io::Error),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match self {
            Failure::CutShort => return ExitCode::from(CLOSED_PIPE),
            Failure::Output(error) => eprintln!("{}", Problem::new(error.to_string())),
            Failure::Input(problems) => eprintln!("{problems}"),
            Failure::Reported => {}
        }
        ExitCode::FAILURE
    }
}

/// For a command that could go on for ever to ask before it does more work.
pub fn stop_if_unread() -> Done {
    if reader_has_left() { Err(Failure::CutShort) } else { Ok(()) }
}

/// One line each: a large data file may have many.
pub fn print_warnings(warnings: &[Problem]) {
    for Problem { message, file, excerpt, .. } in warnings {
        let line = excerpt.as_ref().map(|excerpt| format!(":{}", excerpt.line)).unwrap_or_default();
        eprintln!("warning: {}{line}: {message}", file.as_deref().unwrap_or_default());
    }
}

/// Prints a value as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Done {
    let line = serde_json::to_string(value).map_err(io::Error::from)?;
    Ok(writeln!(stdout(), "{line}")?)
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Failure {
        Failure::Input(problems)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Failure::Input(problem.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}
