use std::path::PathBuf;

/// A recording that is larger could not be opened.
pub(super) const MOST_MEMORY: usize = 256 << 20;
const LEAST_MEMORY: usize = 64 << 10;

/// What is recorded, and how much of it is kept.
#[derive(Clone, Debug)]
pub struct RecordOptions {
    pub(crate) game: String,
    pub(crate) memory: usize,
    pub(crate) most_brains: u32,
    pub(crate) always: Vec<String>,
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub(crate) fault_folder: Option<PathBuf>,
}

impl RecordOptions {
    /// `game` is the name that the studio shows, and that begins the names of files.
    pub fn new(game: &str) -> RecordOptions {
        RecordOptions {
            game: game.to_owned(),
            memory: 64 << 20,
            most_brains: 10_000,
            always: Vec::new(),
            fault_folder: None,
        }
    }

    /// The bytes to keep, from 64 KiB to 256 MiB; it is 64 MiB at first. Past that the oldest are forgotten.
    pub fn memory(self, bytes: usize) -> RecordOptions {
        RecordOptions { memory: bytes.clamp(LEAST_MEMORY, MOST_MEMORY), ..self }
    }

    /// How many brains are recorded at once; it is 10,000 at first. The studio's search adds up to a hundred others.
    pub fn most_brains(self, most_brains: u32) -> RecordOptions {
        RecordOptions { most_brains, ..self }
    }

    /// Records these facts at every step, whether a brain reads them or not. An edit that reads them can then be tried
    /// on the past.
    pub fn always(mut self, facts: impl IntoIterator<Item = impl Into<String>>) -> RecordOptions {
        self.always.extend(facts.into_iter().map(Into::into));
        self
    }

    /// Writes the recording into this folder when a fault stops a brain: once for each fault, and at most eight times.
    /// A panic that drops the recorder writes one too.
    pub fn on_fault(self, folder: impl Into<PathBuf>) -> RecordOptions {
        RecordOptions { fault_folder: Some(folder.into()), ..self }
    }
}
