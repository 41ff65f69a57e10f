//! The C interface, called as C would, and the files that the other languages' tests compare with.

mod header;
mod misuse;
mod scenario;

use std::path::Path;

fn assert_current(path: &Path, bytes: &[u8]) {
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(path, bytes).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == bytes,
        "{} is stale: run `UPDATE_GENERATED=1 cargo test`",
        path.display()
    );
}
