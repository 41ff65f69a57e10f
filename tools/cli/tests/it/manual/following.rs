//! Follows each page that has a `src/main.rs`: it writes the page's files and runs its `console` blocks, in order.
//!
//! A build by Cargo for each page would take minutes. So all their programs are compiled as one, against the
//! libraries that are built already, and that stands in for `cargo run`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::{Page, pages};
use crate::Desk;

const PROGRAM: &str = "src/main.rs";

enum Step<'a> {
    /// A block whose first line is a comment with a file's name.
    Write { name: &'a str, text: &'a str },
    /// A line of a `console` block that starts with `$`, and the lines under it.
    Run { command: &'a str, printed: &'a str },
}

fn steps(page: &Page) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for block in page.text.split("```").skip(1).step_by(2) {
        if let Some(session) = block.strip_prefix("console") {
            let runs = session.split("\n$ ").skip(1).map(|run| run.split_once('\n').unwrap_or((run, "")));
            steps.extend(runs.map(|(command, printed)| Step::Run { command, printed }));
        } else if let Some((_, text)) = block.split_once('\n')
            && let ["//" | "#" | "%", name] | ["<!--", name, "-->"] =
                Vec::from_iter(text.lines().take(1).flat_map(str::split_whitespace))[..]
        {
            steps.push(Step::Write { name, text });
        }
    }
    steps
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn libraries_folder() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// Compiles a program in the desk, and gives the compiler's errors if it cannot.
fn compile(desk: &Desk, text: &str, arguments: &[&str]) -> Result<(), String> {
    desk.write("all.rs", text);
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "-Dwarnings", "-Cstrip=debuginfo"]).arg(desk.path("all.rs"));
    rustc.arg(format!("-Ldependency={}", libraries_folder().display()));
    let output = rustc.args(arguments).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// The `--extern` for a crate. Cargo keeps a build for each set of features, so this takes the latest with which
/// `probe` compiles.
fn library(desk: &Desk, name: &str, probe: &str) -> String {
    let files = fs::read_dir(libraries_folder()).unwrap().map(|entry| entry.unwrap().path());
    let mut builds = Vec::from_iter(files.filter(|path| {
        let file = path.file_name().unwrap().to_string_lossy();
        file.starts_with(&format!("lib{name}-")) && file.ends_with(".rlib")
    }));
    builds.sort_by_key(|path| path.metadata().unwrap().modified().unwrap());
    let (probe, out) =
        (format!("pub use {name}::{probe};"), format!("--out-dir={}", desk.path("").display()));
    let fits =
        |flag: &String| compile(desk, &probe, &[flag, "--crate-type=lib", "--emit=metadata", &out]).is_ok();
    let mut flags = builds.iter().rev().map(|path| format!("--extern={name}={}", path.display()));
    flags.find(fits).unwrap_or_else(|| panic!("no build of {name} has all that the manual uses"))
}

/// Makes a `cargo` in the desk, which runs whichever of the pages' programs is in the current folder.
fn build_programs(desk: &Desk, pages: &[Page]) {
    let (mut modules, mut arms) = (String::new(), String::new());
    for (index, page) in pages.iter().enumerate() {
        for step in steps(page) {
            let Step::Write { name, text } = step else { continue };
            write(&desk.path(&format!("{index}/{name}")), &text.replace("\nfn main(", "\npub fn main("));
            if name == PROGRAM {
                modules += &format!("#[path = \"{index}/{PROGRAM}\"] mod page{index};\n");
                arms += &format!("{text:?} => std::process::Termination::report(page{index}::main()),\n");
            }
        }
    }
    let main = format!(
        "{modules} fn main() -> std::process::ExitCode {{
            match &*std::fs::read_to_string({PROGRAM:?}).unwrap() {{ {arms} _ => unreachable!() }}
        }}"
    );
    let engines =
        "{CasesInstance, CentresInstance, ChartInstance, ChooserInstance, PlansInstance, TreeInstance}";
    let (runtime, serve) =
        (library(desk, "cunning_runtime", engines), library(desk, "cunning_serve", "serve"));
    let out = format!("-o{}", desk.path("cargo").display());
    compile(desk, &main, &[&runtime, &serve, &out]).unwrap_or_else(|errors| panic!("{errors}"));
}

/// Each command that printed something other than the page says.
fn follow(page: &Page, tools: &Desk) -> Vec<String> {
    let (desk, mut differences) = (Desk::new(), Vec::new());
    let cunning = Path::new(env!("CARGO_BIN_EXE_cunning")).parent().unwrap().display();
    let path = format!("{}:{cunning}:{}", tools.path("").display(), env::var("PATH").unwrap());
    for step in steps(page) {
        match step {
            Step::Write { name, text } => write(&desk.path(name), text),
            Step::Run { command, printed } => {
                let mut shell = Command::new("sh");
                shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(desk.path(""));
                let output = shell.env("PATH", &path).env("HOME", tools.path("")).output().unwrap();
                let said = String::from_utf8(output.stdout).unwrap();
                if said.trim_end() != printed.trim_end() {
                    differences.push(format!("{}\n$ {command}\n{said}", page.path.display()));
                }
            }
        }
    }
    differences
}

#[test]
fn each_page_with_a_program_prints_what_it_says() {
    let (tools, mut pages) = (Desk::new(), pages());
    pages.retain(|page| page.text.contains(&format!("```rust\n// {PROGRAM}\n")));
    assert!(pages.len() >= 14, "only {} pages have a program", pages.len());
    build_programs(&tools, &pages);
    let differences = Vec::from_iter(pages.iter().flat_map(|page| follow(page, &tools)));
    assert!(differences.is_empty(), "these printed otherwise:\n\n{}", differences.join("\n"));
}
