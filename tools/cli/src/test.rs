use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use cunning_catalog::GAMES;
use cunning_core::Problem;
use cunning_core::games::Output;
use cunning_debugger::{BrainTest, Verdict};
use rayon::prelude::*;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use crate::failure::{Done, Failure, print_json};
use crate::folder::{Folder, folder_of, name_files_taken};
use crate::host::Host;
use crate::junit::{self, TestResult};
use crate::limit_options::LimitOptions;
use crate::output::stdout;
use crate::why::print_reasons;

/// Run the moments that were kept as tests against the current brains
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning test tests")]
pub struct Test {
    /// A folder with .test.toml files in it or below it, or one such file
    #[arg(value_name = "DIR")]
    path: PathBuf,
    /// Where the brains and rules are [default: beside each test, in a folder above it, or in the current folder]
    #[arg(long, value_name = "DIR")]
    brains: Option<PathBuf>,
    #[command(flatten)]
    folder: Folder,
    #[command(flatten)]
    host: Host,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
    /// Also write the results to this file as JUnit XML, for a CI server
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Test {
    pub fn run(&self) -> Done {
        let (host, paths) = (self.host.kinds()?.unwrap_or_default(), self.find()?);
        if let Some(brains) = self.brains.as_ref().filter(|brains| !brains.is_dir()) {
            return Err(about(brains, "this is not a folder").into());
        }
        let report = self
            .junit
            .as_ref()
            .map(|path| Output::claim(path, "JUnit report", junit::is_report))
            .transpose()?;
        let run = |path: &PathBuf| {
            let (began, _watchdog) = (Instant::now(), self.limits.watch(path));
            let result = BrainTest::run(path, GAMES, &self.folder.files_in(self.folders_for(path)), &host);
            TestResult { path: path.clone(), result, took: began.elapsed() }
        };
        let results: Vec<_> = paths.par_iter().map(run).collect();
        name_files_taken();
        report.map(|report| report.write(junit::report(&results).as_bytes())).transpose()?;
        let passed =
            results.iter().filter(|test| test.result.as_ref().is_ok_and(|verdict| verdict.passed)).count();
        if self.json {
            let rows = results.iter().map(|TestResult { path: file, result, .. }| match result {
                Ok(Verdict { passed, summary, reasons }) => json!({ "file": file.to_string_lossy(), "passed": passed, "summary": summary, "reasons": reasons }),
                Err(problems) => json!({ "file": file.to_string_lossy(), "passed": false, "problems": problems.0 }),
            });
            print_json(&rows.collect::<Vec<_>>())?;
        } else {
            for TestResult { path, result, .. } in &results {
                match result {
                    Ok(Verdict { passed, summary, reasons }) => {
                        writeln!(
                            stdout(),
                            "{:<6} {}: {summary}",
                            if *passed { "ok" } else { "FAILED" },
                            path.display()
                        )?;
                        print_reasons(reasons)?;
                    }
                    Err(problems) => {
                        writeln!(stdout(), "ERROR  {}", path.display())?;
                        eprintln!("{problems}\n");
                    }
                }
            }
            writeln!(stdout(), "{passed} of {} passed", results.len())?;
        }
        if passed == results.len() { Ok(()) } else { Err(Failure::Reported) }
    }

    /// To find no test is an error, or a misspelt path would pass.
    fn find(&self) -> Result<Vec<PathBuf>, Problem> {
        let is_shown =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let mut paths = Vec::new();
        for entry in
            WalkDir::new(&self.path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.depth() == 0 || is_a_test(entry.path()) => paths.push(entry.into_path()),
                Ok(_) => {}
                // The tests beyond a link back up the tree have been found already.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => match error.path() {
                    Some(link) if error.depth() > 0 && !link.exists() && !is_a_test(link) => {}
                    _ => return Err(about(&self.path, &format!("cannot read the folder: {error}"))),
                },
            }
        }
        if paths.is_empty() {
            return Err(about(
                &self.path,
                &format!("there is no file here that ends in {}", BrainTest::ENDING),
            ));
        }
        Ok(paths)
    }

    /// A test's own folder and those above it, as far as the project that holds DIR; and then the current folder.
    fn folders_for(&self, test: &Path) -> Vec<PathBuf> {
        if let Some(brains) = &self.brains {
            return vec![brains.clone()];
        }
        let top = if self.path.is_dir() { self.path.clone() } else { folder_of(&self.path) };
        let mut folders: Vec<PathBuf> = test
            .ancestors()
            .skip(1)
            .take_while(|it| it.starts_with(&top) && *it != top)
            .map(Path::to_owned)
            .collect();
        let above = top.canonicalize().unwrap_or(top);
        let above: Vec<&Path> = above.ancestors().collect();
        // The studio keeps tests in `tests`, in the folder that it was opened on.
        let is_a_project = |at: &usize| above[at - 1].ends_with("tests") || holds_a_games_file(above[*at]);
        let mut inside_repository = (1..above.len()).take_while(|at| !above[at - 1].join(".git").exists());
        let project = inside_repository.find(is_a_project).unwrap_or(1);
        folders.extend(above.iter().take(project + 1).map(|&folder| folder.to_owned()));
        folders.push(".".into());
        folders
    }
}

fn is_a_test(path: &Path) -> bool {
    path.to_string_lossy().ends_with(BrainTest::ENDING)
}

fn holds_a_games_file(folder: &Path) -> bool {
    GAMES.iter().flat_map(|game| game.info().files).any(|file| folder.join(file.0).symlink_metadata().is_ok())
}

fn about(path: &Path, message: &str) -> Problem {
    Problem::new(message).in_file(&path.display().to_string())
}
