//! The lab's five commands.

use std::io::Write;
use std::path::{Path, PathBuf};

use cunning_core::games::Setup;
use cunning_core::{Problem, Problems, Source};
use cunning_lab::{Arena, Balance, Calibrate, Compare, Experiment, Job, Lab, Observer, Report, Tournament};
use cunning_lab::{RulesOutput, claim_curve, claim_report};
use indicatif::{ProgressBar, ProgressStyle};

use crate::conditions::{Conditions, admit, find_game};
use crate::failure::{Done, Failure, print_json, print_warnings};
use crate::folder::{Folder, folder_of, name_files_taken};
use crate::output::stdout;

#[derive(clap::Subcommand)]
pub enum Measure {
    /// Rate brains against each other, in a round robin
    #[command(after_help = "Example:\n  cunning tournament trainer novice rival elite champion")]
    Tournament {
        #[command(flatten)]
        place: Place,
        /// Built-in names or files, with options after a colon
        #[arg(value_name = "BRAIN", required = true, num_args = 2..)]
        brains: Vec<String>,
        /// Seeds that each pair plays from both sides [default: 50, or 6 series with a learner]
        #[arg(long, value_name = "N")]
        seeds: Option<usize>,
    },
    /// Play until it is clear which of two brains is stronger, or that they are within 5 points
    #[command(after_help = "Example:\n  cunning compare deathmatch scripted:skill=4 scripted:skill=3")]
    Compare {
        #[command(flatten)]
        place: Place,
        /// The brain that the verdict is said of
        a: String,
        /// The other
        b: String,
    },
    /// Find the value of an option at which a brain gets a score, or measure the curve for an adaptive opponent
    #[command(
        after_help = "Example:\n  cunning calibrate rts bdi --option skill --against turtle --target 0.6\n  cunning calibrate rts bdi --option skill --curve rts-curve.toml"
    )]
    Calibrate {
        #[command(flatten)]
        place: Place,
        /// A built-in name or a file, with any other options after a colon
        brain: String,
        /// One of its number options
        #[arg(long, value_name = "NAME")]
        option: String,
        /// Its opponent [default for a curve: itself, at other values]
        #[arg(long, value_name = "BRAIN", required_unless_present = "curve")]
        against: Option<String>,
        /// Its share of the wins, between 0 and 1, with a draw as half
        #[arg(long, value_name = "P", required_unless_present = "curve")]
        target: Option<f64>,
        /// Rate it across the option's whole range, and write that to this file
        #[arg(long, value_name = "FILE", conflicts_with = "target")]
        curve: Option<PathBuf>,
    },
    /// Tune the rules until none of some strategies dominates
    #[command(
        after_help = "Example:\n  cunning balance rts rush turtle boom --vary defence.health=100..400 --keep bdi"
    )]
    Balance {
        #[command(flatten)]
        place: Place,
        /// The strategies
        #[arg(value_name = "BRAIN", required = true, num_args = 2..)]
        brains: Vec<String>,
        /// A rule value that may change, and its range; once for each [default: those that the game suggests]
        #[arg(long, value_name = "KEY=LOW..HIGH")]
        vary: Vec<String>,
        /// A brain that must keep its record against the strategies
        #[arg(long, value_name = "BRAIN")]
        keep: Option<String>,
        /// A range that one of the game's measures must stay in, such as median:seconds=180..300; once for each
        #[arg(long, value_name = "MEASURE=LOW..HIGH")]
        require: Vec<String>,
        /// Rounds of the search, each of which tries 16 sets of values
        #[arg(long, value_name = "N", default_value_t = 6)]
        generations: usize,
        /// The rules file to write: a new one, an earlier output, or the one being balanced [default: GAME-balanced.toml]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Run grids of brains, options and rules from a TOML file
    #[command(after_help = "Example:\n  cunning experiment experiments/dungeon-study.toml")]
    Experiment {
        /// The experiment. Game files beside it, or else in the current folder, take the place of the shipped ones
        file: PathBuf,
        #[command(flatten)]
        folder: Folder,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(clap::Args)]
pub struct Place {
    /// One of those that `cunning games` lists, or a folder with a cunning.toml, such as . or ./heist
    game: String,
    #[command(flatten)]
    conditions: Conditions,
    /// Matches in a learner's series, each of which starts from its shipped memory
    #[arg(long, value_name = "N", default_value_t = 20)]
    series: u32,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Output {
    /// The SQLite file that matches are kept in. Those of a shipped game that are already in it are not played again
    #[arg(long, value_name = "FILE", default_value = "lab.db")]
    results: PathBuf,
    /// The HTML report to write [default: the command's or the experiment's name, with .html]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Threads to use; the results are the same on any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print one JSON object
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print every figure as CSV
    #[arg(long)]
    csv: bool,
}

struct Meter(ProgressBar);

impl Observer for Meter {
    fn counted(&self, done: u64, expected: u64) {
        if done == 1 {
            self.0.suspend(name_files_taken);
        }
        if expected > 0 && self.0.length().is_none() {
            self.0.set_length(expected);
            self.0.set_style(ProgressStyle::default_bar());
        }
        self.0.inc(1);
    }
}

impl Measure {
    pub fn run(self) -> Done {
        match self {
            Measure::Tournament { place, brains, seeds } => place.run("tournament", None, |seat| {
                Ok(Job::Tournament(Tournament {
                    brains: brains.iter().map(seat).collect::<Result<_, _>>()?,
                    seeds,
                }))
            }),
            Measure::Compare { place, a, b } => {
                place.run("compare", None, |seat| Ok(Job::Compare(Compare { a: seat(&a)?, b: seat(&b)? })))
            }
            Measure::Calibrate { place, brain, option, against, target, curve } => {
                place.run("calibrate", curve.as_deref(), |seat| {
                    let (brain, against) = (seat(&brain)?, against.as_ref().map(seat).transpose()?);
                    Ok(Job::Calibrate(Calibrate { brain, option, against, target, mean_rating: None }))
                })
            }
            Measure::Balance { place, brains, vary, keep, require, generations, out } => {
                place.run("balance", out.as_deref(), |seat| {
                    let keep = keep.as_ref().map(&mut *seat).transpose()?;
                    Ok(Job::Balance(Balance {
                        brains: brains.iter().map(seat).collect::<Result<_, _>>()?,
                        vary,
                        keep,
                        require,
                        generations,
                    }))
                })
            }
            Measure::Experiment { file, folder, output } => {
                // Even with `--shipped`, the maps and brains that only the experiment has are beside it.
                let folders = [folder_of(&file)].into_iter().chain((!folder.shipped).then(|| ".".into()));
                let files = Folder { shipped: false }.files_in(folders.collect());
                let experiment =
                    Experiment { source: Source::read(&file)?, files, is_shipped: folder.shipped };
                let find = |name: &str| find_game(name, file.parent().unwrap_or(&file));
                let name = Path::new(file.file_name().unwrap_or_default());
                output.deliver(name, Product::None, |lab| experiment.run(lab, find))
            }
        }
    }
}

/// Reads a brain's file, if it has one, and gives its name for a seat.
type Seater<'a> = &'a mut dyn FnMut(&String) -> Result<String, Problem>;

impl Place {
    fn run(
        &self,
        name: &str,
        out: Option<&Path>,
        job: impl FnOnce(Seater<'_>) -> Result<Job, Problem>,
    ) -> Done {
        let game = find_game(&self.game, Path::new(""))?;
        let mut setup: Setup = self.conditions.setup(&game)?;
        let mut job = job(&mut |brain| admit(&game, &mut setup, brain))?;
        print_warnings(&game.prepare(setup.clone(), None)?.warnings);
        let arena = Arena { game, setup, series_length: self.series };
        let product = match (&mut job, out) {
            (Job::Calibrate(calibrate), Some(path)) => {
                let (curve, mean_rating) =
                    claim_curve(path, &self.output.page(Path::new(name)), &self.output.results)?;
                calibrate.mean_rating = mean_rating;
                Product::Curve(curve)
            }
            (Job::Balance(balance), _) => {
                let usual = PathBuf::from(format!("{}-balanced.toml", arena.game.name()));
                // Any other file may be the user's, with edits to those very values.
                let varied = if out.is_none() { balance.varied(&arena) } else { Vec::new() };
                let mut rules = RulesOutput::claim(out.unwrap_or(&usual), &arena.rules_file()?, &varied)?;
                for change in rules.leave_out_far_files(&arena, balance.varied(&arena))? {
                    let name = rules.path().display();
                    eprintln!("note: {name} can name only files beside it, so play it with `--set {change}`");
                }
                rules.keep_apart(&self.output.page(Path::new(name)), &self.output.results)?;
                Product::Rules(rules)
            }
            _ => Product::None,
        };
        self.output.deliver(Path::new(name), product, |lab| job.run(lab, &arena))
    }
}

/// The file that a job writes beside its report.
enum Product {
    None,
    Rules(RulesOutput),
    Curve(cunning_core::games::Output),
}

impl Product {
    /// Returns its path, if the job found anything to write.
    fn write(&self, report: &Report) -> Result<Option<&Path>, Problem> {
        match (self, report.rules(), report.curve()) {
            (Product::Rules(rules), Some(text), _) => rules.write(text).map(|()| Some(rules.path())),
            (Product::Curve(curve), _, Some(text)) => {
                curve.write(text.as_bytes()).map(|()| Some(curve.path()))
            }
            _ => Ok(None),
        }
    }
}

impl Output {
    fn page(&self, name: &Path) -> PathBuf {
        self.report.clone().unwrap_or_else(|| name.with_extension("html"))
    }

    fn deliver(
        &self,
        name: &Path,
        product: Product,
        run: impl FnOnce(&Lab<'_>) -> Result<Report, Problems>,
    ) -> Done {
        let page = claim_report(&self.page(name), &self.results)?;
        let style = ProgressStyle::with_template("{spinner} {pos} matches").expect("the template is valid");
        let meter = Meter(ProgressBar::no_length().with_style(style));
        let lab = Lab::open(
            &self.results,
            &self.results.display().to_string(),
            self.jobs.unwrap_or(0).into(),
            &meter,
        )?;
        let report = run(&lab);
        meter.0.finish_and_clear();
        let report = report?;

        page.write(report.html().as_bytes())?;
        eprintln!("wrote {}", page.path().display());
        product.write(&report)?.into_iter().for_each(|path| eprintln!("wrote {}", path.display()));
        if lab.reused() > 0 {
            eprintln!("{} matches were already in {}", lab.reused(), self.results.display());
        }
        report.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        match (self.json, self.csv) {
            (true, _) => print_json(&report.json())?,
            (_, true) => report.write_csv(stdout())?,
            _ => write!(stdout(), "{report}")?,
        }
        if report.succeeded() { Ok(()) } else { Err(Failure::Reported) }
    }
}
