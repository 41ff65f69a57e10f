//! The `cunning` command.

/// Takes the place of the standard one, which panics if the reader of stderr has left.
macro_rules! eprintln {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($text)*);
    }};
}

mod cases;
mod check;
mod conditions;
mod draw;
mod failure;
mod folder;
mod gamebots;
mod games;
mod host;
mod junit;
mod lab;
mod limit_options;
mod lines;
mod lsp;
mod match_report;
mod matches;
mod model;
mod new;
mod output;
mod recording;
mod replay;
mod rts;
mod run;
mod starter;
mod studio;
mod test;
mod trainer;
mod why;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Game opponents that play fair, explain themselves and can be tuned by measurement.
///
/// With no command, opens the studio on the current folder.
#[derive(Parser)]
#[command(
    name = "cunning",
    version,
    after_help = "Example:\n  cunning new brawler my && cd my && cunning studio"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Studio(studio::Open),
    Games(games::List),
    New(new::New),
    Check(check::Check),
    Lsp(lsp::Lsp),
    Run(run::Run),
    Draw(draw::Draw),
    Model(model::Model),
    Match(matches::Play),
    Replay(replay::Open),
    Why(why::Why),
    Test(test::Test),
    #[command(flatten)]
    Measure(lab::Measure),
    Cases(cases::Cases),
    Trainer(trainer::Trainer),
    Rts(rts::Rts),
    Gamebots(gamebots::GameBots),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command.unwrap_or(Command::Studio(studio::Open::default())) {
        Command::Studio(command) => command.run(),
        Command::Games(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Lsp(command) => command.run(),
        Command::Run(command) => command.run(),
        Command::Draw(command) => command.run(),
        Command::Model(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Why(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Measure(command) => command.run(),
        Command::Cases(command) => command.run(),
        Command::Trainer(command) => command.run(),
        Command::Rts(command) => command.run(),
        Command::Gamebots(command) => command.run(),
    };
    folder::name_files_taken();
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
