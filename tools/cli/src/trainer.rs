use std::io::{self, Write};
use std::path::PathBuf;

use cunning_catalog::GAMES;
use cunning_core::Source;
use cunning_core::games::GameDescriptor;
use cunning_trainer::commands::{Matchup, Play, Workshop};
use rayon::prelude::*;
use serde::Serialize;

use crate::conditions::open_files_named;
use crate::failure::{Done, print_json, print_warnings, stop_if_unread};
use crate::folder::{Folder, name_files_taken};
use crate::lines::stdin_lines;
use crate::output::stdout;

const LONGEST_LINE: usize = 1 << 20;

/// Simulate, rank and replay trainer battles of one against one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning trainer matchup loafer wickwit")]
pub struct Trainer {
    /// PvPoke's gamemaster.json, or another file of its form [default: the rules' `data`]
    #[arg(long, value_name = "FILE", global = true)]
    data: Option<PathBuf>,
    /// Change one value of the rules, such as cp_limit=2500
    #[arg(long, value_name = "KEY=VALUE", global = true)]
    set: Vec<String>,
    #[command(flatten)]
    folder: Folder,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Show one creature against another, in the four scenarios at each count of shields
    #[command(after_help = "Example:\n  cunning trainer matchup loafer wickwit:SLOW_ROAST,HOT_FOOT")]
    Matchup {
        /// SPECIES, or SPECIES:FAST,CHARGED with one or two charged moves
        a: String,
        /// The same
        b: String,
        /// Solve each battle exactly, so that an added move never lowers a rating; slower, and less like PvPoke
        #[arg(long)]
        best: bool,
    },
    /// Play every pair in a pool, and rank it
    #[command(
        after_help = "Example:\n  cunning trainer rank --data gamemaster.json --pool pool.json --shields 1"
    )]
    Rank {
        /// A JSON list of {species, level, ivs, fast, charged} [default: those that opponents field]
        #[arg(long, value_name = "FILE")]
        pool: Option<PathBuf>,
        /// For each side; or N,M for the row's and the column's
        #[arg(long, value_name = "N", default_value = "1", value_parser = shields)]
        shields: [u8; 2],
        /// Solve each battle exactly, so that an added move never lowers a rating; slower, and less like PvPoke
        #[arg(long)]
        best: bool,
    },
    /// Read battles from stdin, one line of JSON each, and print what their decisions lead to
    #[command(after_help = "Example:\n  cunning trainer replay --data gamemaster.json < battles.jsonl")]
    Replay,
    /// Print the roster slots that are derived from the data, as a file to edit
    #[command(after_help = "Example:\n  cunning trainer slots > slots.json")]
    Slots,
}

#[derive(Serialize)]
struct Ranking {
    shields: [u8; 2],
    species: Vec<String>,
    ratings: Vec<Vec<i32>>,
}

fn shields(text: &str) -> Result<[u8; 2], &'static str> {
    let count = |text: &str| {
        text.trim().parse().ok().filter(|count| *count <= 5).ok_or("expected a number from 0 to 5")
    };
    let (own, foe) = text.split_once(',').unwrap_or((text, text));
    Ok([count(own)?, count(foe)?])
}

impl Trainer {
    pub fn run(&self) -> Done {
        let mut files = self.folder.files();
        open_files_named(
            &self.set,
            &mut files,
            GameDescriptor::find(GAMES, "trainer")?.info(),
            &self.folder,
        )?;
        let workshop = Workshop::open(self.data.as_ref().map(Source::read).transpose()?, &self.set, files)?;
        name_files_taken();
        print_warnings(&workshop.warnings());
        match &self.task {
            Task::Matchup { a, b, best } => {
                let matchup = workshop.matchup([a, b], if *best { Play::Best } else { Play::Quick })?;
                if self.json { print_json(&matchup) } else { print_matchup(&matchup) }
            }
            Task::Rank { pool, shields, best } => {
                let pool = match pool {
                    Some(path) => workshop.read_pool(&Source::read(path)?)?,
                    None => workshop.usual_pool(),
                };
                print_warnings(&pool.warnings);
                let ratings = (0..pool.species.len())
                    .into_par_iter()
                    .map(|row| match best {
                        true => workshop.best_ratings(&pool, row, *shields),
                        false => Ok(workshop.ratings(&pool, row, *shields)),
                    })
                    .collect::<Result<_, _>>()?;
                let ranking = Ranking { shields: *shields, species: pool.species, ratings };
                if self.json { print_json(&ranking) } else { print_ranking(&ranking) }
            }
            Task::Replay => replay(&workshop),
            Task::Slots => Ok(writeln!(
                stdout(),
                "{}",
                serde_json::to_string_pretty(&workshop.slots()).map_err(io::Error::from)?
            )?),
        }
    }
}

fn replay(workshop: &Workshop) -> Done {
    for line in stdin_lines(LONGEST_LINE) {
        stop_if_unread()?;
        let (number, line) = line?;
        let battle = Source::new("stdin", &line);
        if !battle.text().trim().is_empty() {
            print_json(&workshop.replay(&battle).map_err(|mut problem| {
                problem.excerpt.iter_mut().for_each(|excerpt| excerpt.line = number);
                problem
            })?)?;
        }
    }
    Ok(())
}

fn print_matchup(Matchup { creatures, cp, scores, battles }: &Matchup) -> Done {
    let mut out = stdout();
    for (build, cp) in creatures.iter().zip(cp) {
        let moves: Vec<&str> =
            build.fast.iter().chain(build.charged.iter().flatten()).map(String::as_str).collect();
        writeln!(
            out,
            "{}: CP {cp}, level {}, {}",
            build.species,
            build.level.unwrap_or_default(),
            moves.join(", ")
        )?;
    }
    write!(out, "\nThe rating of {}; above 500 it wins.\n\nshields    ", creatures[0].species)?;
    let of = |scenario| battles.iter().filter(move |battle| battle.scenario == scenario);
    of(scores[0].0).try_for_each(|battle| write!(out, "  {}-{}", battle.shields[0], battle.shields[1]))?;
    writeln!(out, "  score")?;
    for &(scenario, score) in scores {
        let ratings: String = of(scenario).map(|battle| format!("{:5}", battle.ratings[0])).collect();
        writeln!(out, "{scenario:11}{ratings}{score:7.0}")?;
    }
    for battle in of(scores[0].0).filter(|battle| battle.shields[0] == battle.shields[1]) {
        writeln!(out, "\n{}, shields {1}-{1}", battle.scenario, battle.shields[0])?;
        battle.story.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        writeln!(out, "  turn {}: it ends; HP {} to {}", battle.turns, battle.hp[0], battle.hp[1])?;
    }
    Ok(())
}

fn print_ranking(Ranking { species, ratings, .. }: &Ranking) -> Done {
    let standing = |(index, row): (usize, &Vec<i32>)| {
        let others = || row.iter().enumerate().filter(move |cell| cell.0 != index).map(|cell| *cell.1);
        let mean = f64::from(others().sum::<i32>()) / others().count().max(1) as f64;
        (mean, others().filter(|&rating| rating > 500).count(), &species[index])
    };
    let mut standings: Vec<_> = ratings.iter().enumerate().map(standing).collect();
    standings.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut out = stdout();
    writeln!(out, "rank  rating  wins  species")?;
    for (rank, (mean, wins, name)) in (1..).zip(standings) {
        writeln!(out, "{rank:4}  {mean:6.0}  {wins:4}  {name}")?;
    }
    Ok(())
}
