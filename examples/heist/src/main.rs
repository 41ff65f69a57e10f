//! A thief, three jewels and four guards. `glue.rs` is all that joins the game to its brains.

mod actions;
mod drawing;
mod glue;
mod knowledge;
mod museum;
mod person;
mod rules;
mod setup;
mod vector;
mod world;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use cunning_serve::{Answer, Request, serve};

use crate::museum::MUSEUM;
use crate::setup::Setup;
use crate::world::{Outcome, STEP_TIME, World};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Plays one night in the museum, with the brains and rules of the current folder.
#[derive(Parser)]
struct Options {
    /// The same seed and files give the same night
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The thief's brain, such as brains/thief.xml
    #[arg(long, default_value = setup::THIEF, value_name = "FILE")]
    thief: String,
    /// Plays by the clock, and lets `cunning studio --attach PORT` watch until you press Ctrl+C
    #[arg(long, value_name = "PORT")]
    studio: Option<u16>,
    /// How many times faster than the clock it plays for the studio
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    speed: u32,
    /// Plays the matches that Cunning's lab asks for
    #[arg(long, conflicts_with_all = ["seed", "thief", "studio"])]
    lab: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let result = if options.lab { serve_the_lab() } else { play_one_night(&options) };
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play_one_night(options: &Options) -> Fallible<()> {
    let (mut due, mut was_over) = (Instant::now(), false);
    let goes_on = |world: &World| {
        if let Some(outcome) = world.outcome.filter(|_| !was_over) {
            println!("After {:.1} s, {outcome}.", world.time());
        }
        was_over = world.outcome.is_some();
        if options.studio.is_some() {
            due = Instant::now().max(due + STEP_TIME / options.speed);
            std::thread::sleep(due - Instant::now());
        }
        // The studio can still rewind a night that is over, and fork it.
        options.studio.is_some() || !was_over
    };
    let setup = Setup::from_folder(options.seed, &options.thief, options.studio)?;
    glue::play(&setup, &mut World::new(setup.rules.clone()), goes_on)
}

fn play_for_the_lab(request: &Request) -> Fallible<World> {
    let setup = Setup::from_request(request)?;
    let mut world = World::new(setup.rules.clone());
    glue::play(&setup, &mut world, |world| world.outcome.is_none())?;
    Ok(world)
}

fn serve_the_lab() -> Fallible<()> {
    Ok(serve(|request| {
        // The lab reports the end of the log of a program that stops.
        let world = play_for_the_lab(request).unwrap_or_else(|error| {
            eprintln!("{error}");
            std::process::exit(1)
        });
        let has_escaped = world.outcome == Some(Outcome::Escaped);
        Answer::new(Some(usize::from(!has_escaped)), [has_escaped, !has_escaped].map(f64::from))
            .with_seconds(world.time())
            .with_measure("alarms", world.alarms.into())
            .with_measure("jewels", (MUSEUM.marked(b'*').len() - world.jewels.len()) as f64)
    })?)
}
