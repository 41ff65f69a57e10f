//! A recording's file: a line that names the format and its version, and then the log's entries in one zlib stream.

use std::path::Path;

use cunning_attach::log::Log;
use cunning_core::Problem;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::options::MOST_MEMORY;
use super::{Recorder, Recording};

/// Of a recording's name.
pub const ENDING: &str = ".recording";
const FORMAT: u32 = 1;
const HEADER: &str = "cunning recording ";
/// The last chunk may overrun the memory that was asked for.
const MOST_BYTES: usize = MOST_MEMORY + MOST_MEMORY / 4;
/// The game waits while it is packed.
const QUICKEST: u8 = 1;

/// Whether a file that starts so is a recording, of any version.
pub fn is_a_recording(head: &[u8]) -> bool {
    head.starts_with(HEADER.as_bytes())
}

/// The bytes of a log's file.
pub fn pack(log: &Log) -> Vec<u8> {
    let entries = log.chunks().collect::<Vec<_>>().concat();
    [format!("{HEADER}{FORMAT}\n").into_bytes(), compress_to_vec_zlib(&entries, QUICKEST)].concat()
}

impl Recording {
    pub fn from_bytes(bytes: &[u8]) -> Result<Recording, Problem> {
        if bytes.is_empty() {
            let problem = Problem::new("the file is empty, so it holds no recording");
            return Err(problem.with_help("a game that is killed while it writes one can leave such a file"));
        }
        let header = || {
            let rest = bytes.strip_prefix(HEADER.as_bytes())?;
            let end = rest.iter().position(|&byte| byte == b'\n')?;
            Some((str::from_utf8(&rest[..end]).ok()?.parse::<u32>().ok()?, &rest[end + 1..]))
        };
        let (version, packed) = header().ok_or_else(|| Problem::new("this is not a Cunning recording"))?;
        if version != FORMAT {
            let message = format!("this recording has format version {version}; this release reads {FORMAT}");
            return Err(Problem::new(message).with_help("open it with a newer release of Cunning"));
        }
        let entries =
            decompress_to_vec_zlib_with_limit(packed, MOST_BYTES).map_err(|error| match error.status {
                TINFLStatus::HasMoreOutput => {
                    Problem::new(format!("the recording unpacks to over {} MiB", MOST_BYTES >> 20))
                }
                _ => Problem::new("the recording is damaged or cut short"),
            })?;
        let mut recording = Recording::default();
        recording.add(&entries).map(|()| recording)
    }

    pub fn read(path: &Path) -> Result<Recording, Problem> {
        let bytes = cunning_core::read_at_most(path, MOST_BYTES as u64)?;
        Recording::from_bytes(&bytes).map_err(|problem| problem.in_file(&path.display().to_string()))
    }
}

impl Recorder {
    /// The contents of a file with all that it still holds. `cunning replay` and `cunning why` open that.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.note_departures();
        pack(&self.log.lock())
    }
}

#[cfg(not(target_family = "wasm"))]
mod writing {
    use std::path::PathBuf;
    use std::sync::PoisonError;

    use cunning_core::output::Output;

    use super::*;

    impl Recorder {
        /// Writes [`to_bytes`](Recorder::to_bytes) to a file. It replaces only an earlier recording.
        pub fn write_file(&self, path: impl AsRef<Path>) -> Result<(), Problem> {
            Output::claim(path.as_ref(), "recording", is_a_recording)?.write(&self.to_bytes())
        }

        /// Writes the file that [`RecordOptions::on_fault`](crate::RecordOptions::on_fault) asks for, if there has been
        /// a new fault, and returns its path. Call it after [`flush`](Recorder::flush).
        pub fn write_after_fault(&mut self) -> Option<Result<PathBuf, Problem>> {
            let count = self.faults.get_mut().unwrap_or_else(PoisonError::into_inner).len();
            let is_new = std::mem::replace(&mut self.faults_written, count) < count;
            let folder = self.options.fault_folder.as_ref().filter(|_| is_new)?;
            Some(write_new(folder, &self.options.game, &self.to_bytes()))
        }
    }

    /// A game that panics is the fault that most needs a recording.
    impl Drop for Recorder {
        fn drop(&mut self) {
            let has_panicked = !cunning_attach::IS_SHIPPING && std::thread::panicking();
            if let Some(folder) = self.options.fault_folder.as_ref().filter(|_| has_panicked) {
                self.mark("the game panics");
                match write_new(folder, &self.options.game, &pack(&self.log.lock())) {
                    Ok(path) => eprintln!("{} shows what the brains did before the panic", path.display()),
                    Err(problem) => eprintln!("{problem}"),
                }
            }
        }
    }

    /// Writes a recording into a folder, under the game's name and the first number that is free.
    pub fn write_new(folder: &Path, game: &str, bytes: &[u8]) -> Result<PathBuf, Problem> {
        let words = game.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(48).collect();
        let stem = if stem.is_empty() { "game" } else { &stem };
        std::fs::create_dir_all(folder).map_err(|error| {
            Problem::new(format!("cannot make the folder: {error}")).in_file(&folder.display().to_string())
        })?;
        let file = Output::claim_new(|number| folder.join(format!("{stem}-{number}{ENDING}")))?;
        file.write(bytes).map(|()| file.path().to_owned())
    }
}

#[cfg(not(target_family = "wasm"))]
pub use writing::write_new;
