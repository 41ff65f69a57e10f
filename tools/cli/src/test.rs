use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cunning_catalog::GAMES;
use cunning_core::Problem;
use cunning_debugger::{Moment, Verdict};
use rayon::prelude::*;
use serde_json::json;

use crate::failure::{Done, Failure, print_json};
use crate::host::Host;
use crate::output::stdout;
use crate::why::print_reasons;

/// Run the moments that were kept as tests against the current brains
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning test tests")]
pub struct Test {
    /// A folder of .test.toml files, or one of them
    #[arg(value_name = "DIR")]
    path: PathBuf,
    /// Where the brains and rules are [default: in DIR, or else in the folder that holds it]
    #[arg(long, value_name = "DIR")]
    brains: Option<PathBuf>,
    #[command(flatten)]
    host: Host,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

impl Test {
    pub fn run(&self) -> Done {
        let (host, (folder, paths)) = (self.host.words()?.unwrap_or_default(), self.find()?);
        let folders = match &self.brains {
            Some(brains) if !brains.is_dir() => return Err(about(brains, "this is not a folder").into()),
            Some(brains) => vec![brains.clone()],
            None => vec![folder.clone(), folder.join("..")],
        };
        let results: Vec<_> =
            paths.par_iter().map(|path| (path, Moment::run(path, GAMES, &folders, &host))).collect();
        let passed =
            results.iter().filter(|result| result.1.as_ref().is_ok_and(|verdict| verdict.passed)).count();
        if self.json {
            let rows = results.iter().map(|(file, result)| match result {
                Ok(Verdict { passed, summary, reasons }) => json!({ "file": file.to_string_lossy(), "passed": passed, "summary": summary, "reasons": reasons }),
                Err(problems) => json!({ "file": file.to_string_lossy(), "passed": false, "problems": problems.0 }),
            });
            print_json(&rows.collect::<Vec<_>>())?;
        } else {
            for (path, result) in &results {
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

    /// The tests, and their folder. To find none is an error, or a misspelt path would pass.
    fn find(&self) -> Result<(PathBuf, Vec<PathBuf>), Problem> {
        if self.path.is_file() {
            return Ok((Path::new(".").join(&self.path).with_file_name(""), vec![self.path.clone()]));
        }
        let listed = self
            .path
            .read_dir()
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
        let mut paths =
            listed.map_err(|error| about(&self.path, &format!("cannot read the folder: {error}")))?;
        paths.retain(|path| path.to_string_lossy().ends_with(Moment::ENDING));
        paths.sort();
        if paths.is_empty() {
            return Err(about(&self.path, &format!("there is no file here that ends in {}", Moment::ENDING)));
        }
        Ok((self.path.clone(), paths))
    }
}

fn about(path: &Path, message: &str) -> Problem {
    Problem::new(message).in_file(&path.display().to_string())
}
