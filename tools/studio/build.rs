//! Builds the page. It works on a copy in `OUT_DIR`, because a build may not change its own package.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const NOT_SOURCE: [&str; 4] = ["node_modules", "dist", "tests", "benches"];

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            println!("cargo::error=cannot build the studio's page: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> io::Result<()> {
    let copy = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("web");
    fs::create_dir_all(&copy)?;
    for entry in fs::read_dir("web")? {
        let entry = entry?;
        if !NOT_SOURCE.iter().any(|name| entry.file_name() == *name) {
            println!("cargo::rerun-if-changed={}", entry.path().display());
            replace_with_copy(&entry.path(), &copy.join(entry.file_name()))?;
        }
    }

    let (lock, installed) =
        (fs::read("web/package-lock.json")?, copy.join("node_modules/installed-lock.json"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(&copy, &["ci", "--omit=dev", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(&copy, &["run", "build"])
}

fn replace_with_copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let entry = entry?;
        replace_with_copy(&entry.path(), &to.join(entry.file_name()))
    })
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let status = Command::new(NPM).args(arguments).current_dir(folder).status().map_err(|error| {
        io::Error::other(format!("it needs Node.js 20 or newer, and `npm` could not be run ({error})"))
    })?;
    status
        .success()
        .then_some(())
        .ok_or_else(|| io::Error::other(format!("`npm {}` failed", arguments.join(" "))))
}
