use cunning_logic::Term;
use cunning_logic::machine::SolveError;
use cunning_logic::prolog::Spelt;

/// Why a primitive or a goal could not be carried out.
pub enum Error {
    Limit(SolveError),
    Misuse(String),
}

impl Error {
    /// Whether it stops the whole chain, and not only one reaction.
    pub fn is_endless(&self) -> bool {
        matches!(self, Error::Limit(SolveError::Endless | SolveError::Recursion | SolveError::Memory))
    }
}

impl From<SolveError> for Error {
    fn from(error: SolveError) -> Error {
        Error::Limit(error)
    }
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::Misuse(message)
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Error::Limit(error) => error.fmt(f),
            Error::Misuse(message) => f.write_str(message),
        }
    }
}

pub fn items(list: &Term) -> Result<impl Iterator<Item = &Term>, Error> {
    if list.ending().is_nil() {
        Ok(list.items())
    } else {
        Err(format!("`{:.60}` is not a list", Spelt(list)).into())
    }
}
