use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cunning_cases::{Case, CaseBase, Learning, Store};
use cunning_core::games::write_whole;
use cunning_core::{Problem, Seed, Source};
use serde_json::{Value, json};

use crate::failure::{Done, print_json};

/// Look into a case base, exchange it with a spreadsheet, or make it forget
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cunning match deathmatch --seat cases:memory=bot.db --matches 20\n  cunning cases list bot.db"
)]
pub struct Cases {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// List the cases, best first, with the edge of the window
    #[command(after_help = "Example:\n  cunning cases list bot.db --json")]
    List {
        /// The case base
        base: PathBuf,
        /// Print one JSON array
        #[arg(long)]
        json: bool,
    },
    /// Write the cases as CSV
    #[command(after_help = "Example:\n  cunning cases export bot.db bot.csv")]
    Export {
        /// The case base
        base: PathBuf,
        /// The file to write [default: standard output]
        csv: Option<PathBuf>,
    },
    /// Replace the cases with those of a CSV file
    #[command(after_help = "Example:\n  cunning cases import bot.db bot.csv")]
    Import {
        /// The case base; it is made if it is missing
        base: PathBuf,
        /// As `export` writes it. Only `solution` and the features are needed
        csv: PathBuf,
    },
    /// Make every marker neutral, and drop the cases that were learnt
    #[command(after_help = "Example:\n  cunning cases reset bot.db")]
    Reset {
        /// The case base
        base: PathBuf,
    },
}

/// Solutions may be of any type, so they stay JSON.
type Base = CaseBase<Value>;

impl Cases {
    pub fn run(&self) -> Done {
        match &self.task {
            Task::List { base, json } => list(&Store::read(base)?, *json),
            Task::Export { base, csv: None } => {
                Ok(Store::<Value>::read(base)?.write_csv(io::stdout().lock())?)
            }
            Task::Export { base, csv: Some(csv) } => export(base, csv),
            Task::Import { base, csv } => import(base, &Source::read(csv)?),
            Task::Reset { base: path } => {
                let mut base: Base = Store::read(path)?;
                base.reset();
                write(path, &base, "neutral cases")
            }
        }
    }
}

fn list(base: &Base, as_json: bool) -> Done {
    let ranked = base.ranked();
    if as_json {
        let row = |(rank, case): (usize, &&Case<Value>)| {
            let features = base.schema().features().iter().map(|feature| feature.name.clone());
            let situation: serde_json::Map<_, _> =
                features.zip(case.situation().iter().map(|&value| value.into())).collect();
            json!({
                "id": case.id(), "solution": case.solution(), "marker": base.marker(case), "standing": base.standing(case),
                "uses": case.uses(), "learnt": case.is_learnt(), "inWindow": rank < base.window(), "situation": situation,
            })
        };
        return print_json(&ranked.iter().enumerate().map(row).collect::<Vec<_>>());
    }
    let mut out = io::stdout().lock();
    writeln!(out, "{} cases, {} markers", ranked.len(), base.learning().rule.name())?;
    writeln!(out, "{:>7} {:>9} {:>8} {:>6}  solution", "case", "standing", "marker", "uses")?;
    for (rank, case) in ranked.iter().enumerate() {
        if rank == base.window() {
            writeln!(out, "{:-^60}", " the window ends here ")?;
        }
        let (id, standing, marker, uses) =
            (case.id().to_string(), base.standing(case), base.marker(case), case.uses());
        let solution = case
            .solution()
            .as_str()
            .map_or_else(|| case.solution().to_string(), |text| text.escape_debug().to_string());
        let origin = if case.is_learnt() { " (learnt)" } else { "" };
        writeln!(out, "{id:>7} {standing:>9.2} {marker:>8.2} {uses:>6}  {solution}{origin}")?;
    }
    Ok(())
}

fn export(path: &Path, csv: &Path) -> Done {
    let base: Base = Store::read(path)?;
    let refuse = |why: String| Problem::new(why).in_file(&csv.display().to_string());
    if Store::<Value>::read(csv).is_ok() {
        return Err(refuse("this is a case base, which the CSV would overwrite".to_owned()).into());
    }
    let mut sheet = Vec::new();
    base.write_csv(&mut sheet)?;
    Ok(write_whole(csv, &sheet)?)
}

fn import(path: &Path, sheet: &Source) -> Done {
    // Read first, so that a bad sheet makes no file and displaces no writer.
    let base = match Store::read(path) {
        Ok(mut base) => base.replace_from_csv(sheet).map(|()| base)?,
        Err(_) if !path.exists() => Base::from_csv(sheet, Learning::new(Seed(0)))?,
        Err(problem) => return Err(problem.into()),
    };
    if base.cases().is_empty() {
        return Err(sheet.error(0..0, "the sheet has headings, but no cases").into());
    }
    write(path, &base, "cases")
}

fn write(path: &Path, base: &Base, what: &str) -> Done {
    let (mut store, _) = Store::open(path)?;
    store.keep(base);
    store.close()?;
    eprintln!("{} now holds {} {what}", path.display(), base.cases().len());
    Ok(())
}
