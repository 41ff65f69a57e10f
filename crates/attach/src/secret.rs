//! The secret that one user's studios and games share, through a file that only that user can read.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use hmac_sha256::{HMAC, Hash};

const HEADER: &str = "cunning secret 1\n";
/// Of a secret, a challenge or a signature, in hexadecimal digits.
pub const LENGTH: usize = 64;

#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    /// One that nothing else knows.
    pub fn fresh() -> io::Result<Secret> {
        random().map(Secret)
    }

    /// From what [`Secret::reveal`] gave.
    pub fn spelt(digits: &str) -> io::Result<Secret> {
        match digits.len() == LENGTH && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            true => Ok(Secret(digits.to_owned())),
            false => Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("a key is {LENGTH} hexadecimal digits"),
            )),
        }
    }

    /// The user's own, which is made at its first use.
    pub fn of_user() -> io::Result<Secret> {
        Secret::kept_in(&private_folder()?)
    }

    /// A file that is damaged, or that others could read, is replaced by a new secret.
    pub fn kept_in(folder: &Path) -> io::Result<Secret> {
        let path = folder.join("secret");
        let mut file = open_private(&path)?;
        // A game and a studio may both be the first.
        file.lock()?;
        let mut stored = Vec::new();
        (&file).take(1024).read_to_end(&mut stored)?;
        let digits =
            str::from_utf8(&stored).ok().and_then(|text| text.strip_prefix(HEADER)).map(str::trim_end);
        if let Some(digits) = digits.filter(|digits| digits.len() == LENGTH) {
            return Ok(Secret(digits.to_owned()));
        }
        let secret = Secret::fresh()?;
        file.set_len(0)?;
        file.rewind()?;
        file.write_all(format!("{HEADER}{}\n", secret.0).as_bytes())?;
        Ok(secret)
    }

    /// Another secret, from which this one cannot be worked out.
    pub fn derive(&self, purpose: &str) -> Secret {
        Secret(self.sign(purpose))
    }

    /// The message's HMAC-SHA-256.
    pub fn sign(&self, message: &str) -> String {
        hexadecimal(HMAC::mac(message, &self.0))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

/// Compares in a time that does not tell how much of a guess was right.
pub fn is_same(given: &[u8], expected: &str) -> bool {
    Hash::verify(given, &Hash::hash(expected.as_bytes()))
}

pub fn random() -> io::Result<String> {
    #[cfg(not(target_family = "wasm"))]
    {
        let mut bytes = [0; LENGTH / 2];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(hexadecimal(bytes))
    }
    #[cfg(target_family = "wasm")]
    Err(io::ErrorKind::Unsupported.into())
}

fn hexadecimal(bytes: [u8; LENGTH / 2]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A folder that only this user can enter: in their home or, if that cannot be written, among the temporary files.
/// No `XDG_` variable moves it, because a game and a studio are often started with different ones.
pub fn private_folder() -> io::Result<PathBuf> {
    let inner = if cfg!(windows) { "AppData/Local/cunning" } else { ".local/state/cunning" };
    let home = std::env::home_dir().filter(|home| home.is_absolute()).ok_or(io::ErrorKind::NotFound);
    home.map_err(io::Error::from).and_then(|home| make_private(home.join(inner))).or_else(|_| {
        let folder = std::env::temp_dir().join(format!("cunning-{}", user_id()?));
        make_private(folder.clone()).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot keep a secret in {}: {error}", folder.display()))
        })
    })
}

fn make_private(folder: PathBuf) -> io::Result<PathBuf> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(&folder)?;
    #[cfg(unix)]
    {
        // Of a link, both ends must be the user's: its maker could point it elsewhere.
        let (link, target) = (folder.symlink_metadata()?, folder.metadata()?);
        if [link.uid(), target.uid()] != [user_id()?; 2] {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it belongs to another user"));
        }
        if target.mode() & 0o777 != 0o700 {
            std::fs::set_permissions(&folder, std::fs::Permissions::from_mode(0o700))?;
        }
    }
    open_private(&folder.join("secret"))?;
    Ok(folder)
}

/// Opens or makes a file that only this user can read. One that is open to others is removed first.
pub fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    {
        options.mode(0o600);
        let user = user_id()?;
        if path.metadata().is_ok_and(|found| found.mode() & 0o077 != 0 || found.uid() != user) {
            std::fs::remove_file(path)?;
        }
    }
    options.read(true).write(true).create(true).truncate(false).open(path)
}

/// The standard library has no call for this, but a new pipe belongs to whoever made it.
#[cfg(unix)]
fn user_id() -> io::Result<u32> {
    Ok(File::from(std::os::fd::OwnedFd::from(io::pipe()?.0)).metadata()?.uid())
}

/// Elsewhere, the home and the temporary folder are each user's own.
#[cfg(not(unix))]
fn user_id() -> io::Result<u32> {
    Ok(0)
}
