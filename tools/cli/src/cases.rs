use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cunning_cases::{Case, CaseBase, Store, is_damaged_store, is_exported_csv, is_unedited_csv};
use cunning_catalog::GAMES;
use cunning_core::games::{Files, GameDescriptor, Output, write_whole};
use cunning_core::{Problem, Problems, Severity, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::failure::{Done, print_json};
use crate::folder::folder_of;
use crate::output::stdout;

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
    /// Write the cases as CSV. An earlier export that has been edited is kept as a backup
    #[command(after_help = "Example:\n  cunning cases export bot.db bot.csv")]
    Export {
        /// The case base
        base: PathBuf,
        /// The file to write [default: standard output]
        csv: Option<PathBuf>,
    },
    /// Replace the cases with those of a CSV file. The old base is kept as a backup
    #[command(after_help = "Example:\n  cunning cases import bot.db bot.csv")]
    Import {
        /// The case base; it is made if it is missing
        base: PathBuf,
        /// As `export` writes it. Only `solution` and the features are needed
        csv: PathBuf,
    },
    /// Make every marker neutral, and drop the cases that were learnt. The old base is kept as a backup
    #[command(after_help = "Example:\n  cunning cases reset bot.db")]
    Reset {
        /// The case base
        base: PathBuf,
    },
}

/// Solutions may be of any type, so they stay JSON.
type Base = CaseBase<Value>;

/// The name under which games know a sheet of cases.
const SHEET: &str = "cases.csv";

trait Solution: Clone + Serialize + DeserializeOwned + Send + 'static {}
impl Solution for Value {}
impl Solution for String {}

impl Cases {
    pub fn run(&self) -> Done {
        match &self.task {
            Task::List { base, json } => list(&Store::read(base)?, *json),
            Task::Export { base, csv: None } => Ok(Store::<Value>::read(base)?.write_csv(stdout())?),
            Task::Export { base, csv: Some(csv) } => export(base, csv),
            Task::Import { base, csv } => import(base, &Source::read(csv)?),
            Task::Reset { base } => reset(base),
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
    let mut out = stdout();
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
    let output = Output::claim(csv, "export of cases", is_exported_csv)?;
    let sheet = csv_of(&Store::<Value>::read(path)?)?;
    // An export is made to be edited.
    let old = if csv.is_file() { fs::read(csv)? } else { Vec::new() };
    if !old.is_empty() && !is_unedited_csv(&String::from_utf8_lossy(&old)) {
        back_up(csv)?;
    }
    Ok(output.write(&sheet)?)
}

fn csv_of(base: &CaseBase<impl Serialize>) -> io::Result<Vec<u8>> {
    let mut sheet = Vec::new();
    base.write_csv(&mut sheet).map(|()| sheet)
}

fn import(path: &Path, sheet: &Source) -> Done {
    if !path.exists() {
        // Read first, so that a bad sheet makes no file.
        let base = with_cases(Base::import_csv(sheet)?, sheet)?;
        return finish(Store::open(path)?.0, path, &base, "cases");
    }
    // Where the solutions are text, so is one that looks like a number.
    if Store::<String>::read(path).is_ok() {
        replace::<String>(path, sheet)
    } else {
        replace::<Value>(path, sheet)
    }
}

fn replace<S: Solution>(path: &Path, sheet: &Source) -> Done {
    let (store, found) = Store::<S>::open(path)?;
    let Some(mut base) = found else {
        return finish(store, path, &with_cases(CaseBase::import_csv(sheet)?, sheet)?, "cases");
    };
    let before = Source::new(SHEET, &String::from_utf8_lossy(&csv_of(&base)?));
    base.replace_from_csv(sheet)?;
    let base = with_cases(base, sheet)?;
    refuse_unplayable(path, &before, sheet)?;
    back_up(path)?;
    finish(store, path, &base, "cases")
}

fn with_cases<S>(base: CaseBase<S>, sheet: &Source) -> Result<CaseBase<S>, Problem> {
    if base.cases().is_empty() {
        Err(sheet.error(0..0, "the sheet has headings, but no cases"))
    } else {
        Ok(base)
    }
}

/// A game that can play the cases of a base must be able to play those that replace them.
fn refuse_unplayable(path: &Path, before: &Source, after: &Source) -> Result<(), Problems> {
    let errors = |game: &GameDescriptor, sheet: &Source| {
        let files = Files::in_folders(vec![".".into(), folder_of(path)], |_| ());
        let mut problems = game.inspect(&sheet.renamed(SHEET), files)?;
        problems.retain(|problem| problem.severity == Severity::Error);
        Some(problems.into_iter().map(|problem| problem.in_file(sheet.name())).collect::<Vec<_>>())
    };
    let mut players =
        GAMES.iter().filter(|game| errors(game, before).is_some_and(|errors| errors.is_empty()));
    players
        .find_map(|game| errors(game, after).filter(|errors| !errors.is_empty()))
        .map_or(Ok(()), |it| Err(Problems(it)))
}

fn reset(path: &Path) -> Done {
    // The name is all that tells a base whose header is lost from a file that was named by mistake.
    let has_a_bases_name =
        path.extension().is_some_and(|ending| ["db", "sqlite", "sqlite3"].iter().any(|it| ending == *it));
    if has_a_bases_name && is_damaged_store(path) {
        back_up(path)?;
        write_whole(path, &[])?;
        Store::<Value>::open(path)?.0.close()?;
        eprintln!(
            "{} was damaged, and is now empty: a bot starts it again from its own cases",
            path.display()
        );
        return Ok(());
    }
    // Opening would make a missing file.
    path.metadata().map_or_else(|_| Store::<Value>::read(path).map(drop), |_| Ok(()))?;
    let (store, found) = Store::<Value>::open(path)?;
    let Some(mut base) = found else {
        eprintln!("{} holds no cases yet", path.display());
        return Ok(());
    };
    back_up(path)?;
    base.reset();
    finish(store, path, &base, "neutral cases")
}

/// Copies `bot.db` to `bot.backup-1.db`, or the first such name that is free.
fn back_up(path: &Path) -> Done {
    let ending = path.extension().unwrap_or_default();
    let backup = Output::claim_new(|number| {
        path.with_extension(format!("backup-{number}")).with_added_extension(ending)
    })?;
    fs::copy(path, backup.path()).map_err(|error| {
        Problem::new(format!("cannot make a backup: {error}")).in_file(&backup.path().display().to_string())
    })?;
    eprintln!("the old {} is kept as {}", path.display(), backup.path().display());
    Ok(())
}

fn finish<S: Solution>(mut store: Store<S>, path: &Path, base: &CaseBase<S>, what: &str) -> Done {
    store.keep(base);
    store.close()?;
    eprintln!("{} now holds {} {what}", path.display(), base.cases().len());
    Ok(())
}
