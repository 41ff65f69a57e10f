//! Digests the code that decides matches, so that the lab never takes a stored result of other code for this code's.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

fn main() -> io::Result<()> {
    let workspace = Path::new("../..");
    let mut inputs = vec![workspace.join("Cargo.lock")];
    for group in ["crates", "engines", "games"] {
        // A published crate has no workspace round it, and there its version names its code.
        let packages = sorted_entries(&workspace.join(group)).unwrap_or_default();
        inputs.extend(packages.iter().flat_map(|package| ["src", "assets"].map(|part| package.join(part))));
    }
    let mut digest = DefaultHasher::new();
    println!("cargo::rerun-if-changed=build.rs");
    for input in inputs.iter().filter(|input| input.exists()) {
        println!("cargo::rerun-if-changed={}", input.display());
        add(input, &mut digest)?;
    }
    println!("cargo::rustc-env=CUNNING_BUILD={:016x}", digest.finish());
    Ok(())
}

fn add(path: &Path, digest: &mut DefaultHasher) -> io::Result<()> {
    if path.ends_with("src/tests") {
        return Ok(());
    }
    if path.is_dir() {
        return sorted_entries(path)?.iter().try_for_each(|entry| add(entry, digest));
    }
    digest.write(&fs::read(path)?);
    Ok(())
}

/// Without the hidden files that editors leave.
fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    let shown = entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<PathBuf> = shown.map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}
