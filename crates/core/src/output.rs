//! Writes files so that nothing of the user's is lost: an output replaces only an earlier one of its own kind.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::Problem;

/// How much of an existing file is read to tell its kind.
const HEAD_BYTES: u64 = 64 << 10;
/// As in Linux.
const MOST_LINKS: usize = 40;

/// A path that a command may write its result to.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    /// The start of the file that may be replaced; empty if there was none.
    head: Vec<u8>,
}

impl Output {
    /// Call this before the work starts. It refuses a path that cannot be written, and a file that is there
    /// already, unless that is empty or `is_own` knows its first 64 KiB for an earlier `kind`, such as "report".
    pub fn claim(path: &Path, kind: &str, is_own: impl Fn(&[u8]) -> bool) -> Result<Output, Problem> {
        let head = head_of(path).map_err(|error| cannot_write(path, &error))?;
        if !head.is_empty() && !is_own(&head) {
            let problem = Problem::new(format!("this file is not an earlier {kind}, so it is not replaced"));
            return Err(about(path, problem.with_help("choose another name, or move the file away")));
        }
        if !is_stream(path) {
            open(path).and_then(AtomicWriteFile::discard).map_err(|error| cannot_write(path, &error))?;
        }
        Ok(Output { path: path.to_owned(), head })
    }

    /// Makes an empty file under the first of `name(1)`, `name(2)`... that is free, even of another process.
    pub fn claim_new(name: impl Fn(u32) -> PathBuf) -> Result<Output, Problem> {
        let create = |path: PathBuf| match File::create_new(&path) {
            Ok(_) => Some(Ok(Output { path, head: Vec::new() })),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => None,
            Err(error) => Some(Err(cannot_write(&path, &error))),
        };
        (1..=u32::MAX).map(name).find_map(create).unwrap_or_else(|| Err(Problem::new("every name is taken")))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether writing it would replace the file at `other`, which need not exist yet.
    pub fn is_at(&self, other: &Path) -> bool {
        !is_stream(other) && real_path(&self.path).is_ok_and(|own| real_path(other).is_ok_and(|it| it == own))
    }

    /// Writes it as [`write_whole`] does, unless another file has taken its place since the claim.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Problem> {
        let head = head_of(&self.path).map_err(|error| cannot_write(&self.path, &error))?;
        if !head.is_empty() && head != self.head {
            let problem = Problem::new("this file changed while the command ran, so it is not replaced");
            return Err(about(&self.path, problem));
        }
        write_whole(&self.path, bytes)
    }
}

/// Replaces a file of any kind; see [`Output`] for one that the user did not ask to edit. It writes through links,
/// keeps the file's mode, and refuses a read-only file. If it is interrupted, what was there before is still whole.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let write = || -> io::Result<()> {
        if is_stream(path) {
            return OpenOptions::new().write(true).open(path)?.write_all(bytes);
        }
        let mut file = open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// A device or a pipe, such as `/dev/null`, holds nothing to lose, and must not be renamed over.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn head_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    Ok(head)
}

fn open(path: &Path) -> io::Result<AtomicWriteFile> {
    let path = real_path(path)?;
    match path.metadata() {
        Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
        Ok(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        // A rename needs only the folder's permission, so the file's own is asked for here.
        Ok(_) => drop(OpenOptions::new().write(true).open(&path)?),
        Err(_) => {}
    }
    AtomicWriteFile::open(path)
}

/// Like `canonicalize`, for a file that may not exist yet, also at the end of a link.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let is_named = !path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| is_named) else {
            return Err(io::Error::other("it is a folder"));
        };
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    Err(io::Error::other("its links go round in a loop"))
}

fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    about(path, Problem::new(format!("cannot write the file: {error}")))
}

fn about(path: &Path, problem: Problem) -> Problem {
    problem.in_file(&path.display().to_string())
}
