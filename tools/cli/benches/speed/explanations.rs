//! What explanations cost while they are off. The difference is far below the noise of a clock, so Valgrind counts the
//! instructions of this program, and of a build of it that has them compiled out.

use std::path::Path;
use std::process::Command;

use cunning_catalog::GAMES;
use cunning_core::games::GameDescriptor;

use crate::{Done, at_most, charts, matches, plans, tuples};

pub const FLAG: &str = "--work";

pub fn work(name: &str) -> Done {
    match name {
        "charts" => charts::work(),
        "plans" => plans::work(),
        "tuples" => tuples::work(),
        game => matches::play(GameDescriptor::find(GAMES, game)?, 1).map(drop),
    }
}

fn instructions(program: &Path, work: &str) -> Option<f64> {
    let mut counter = Command::new("valgrind");
    counter.args(["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]);
    let output =
        counter.arg(program).args([FLAG, work]).output().ok().filter(|output| output.status.success())?;
    let report = String::from_utf8(output.stderr).ok()?;
    report.split_once("refs:")?.1.split_whitespace().next()?.replace(',', "").parse().ok()
}

pub fn run() -> Done {
    let programs = std::env::current_exe().ok().zip(std::env::var_os("CUNNING_BENCH_WITHOUT_EXPLANATIONS"));
    for work in ["charts", "plans", "tuples"].into_iter().chain(GAMES.iter().map(|game| game.info().name)) {
        let count = |(with, without): &(_, _)| {
            Some((instructions(Path::new(with), work)?, instructions(Path::new(without), work)?))
        };
        let Some((with, without)) = programs.as_ref().and_then(count) else {
            println!("this needs Valgrind, and the second build that benches/run makes");
            break;
        };
        let more = (with / without - 1.0) * 100.0;
        println!("{work}: {:.0} million instructions; {more:+.2}% {}", with / 1e6, at_most(more, 1.0));
    }
    Ok(())
}
