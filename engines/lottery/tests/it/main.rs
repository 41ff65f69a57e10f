//! The engine, as a game would use it.

mod drawing;
mod loading;
mod utility;

use cunning_lottery::*;

struct Boxer;

impl Host for Boxer {
    type Context<'a> = f64;
}

fn try_compile(text: &str) -> Result<Weights<Boxer>, Problems> {
    let words =
        Vocabulary::new().fact("health", "", |health| *health).event("bell", &[], "").event("hit", &[], "");
    Weights::compile(&Source::new("boxer.toml", text), &words)
}

fn compile(text: &str) -> Weights<Boxer> {
    try_compile(text).unwrap()
}

fn explaining(level: f64) -> Chooser {
    let mut chooser = Chooser::new(Seed(1), level);
    chooser.explains = true;
    chooser
}

/// One explained draw of the lottery `l`.
fn draw(text: &str, level: f64, health: f64) -> Draw {
    let mut chooser = explaining(level);
    compile(text).lottery("l").unwrap().choose(&mut chooser, &health);
    chooser.drain_draws().next().unwrap()
}

fn chances(draw: &Draw) -> Vec<f64> {
    draw.tickets.iter().map(|odds| (odds.chance * 1e3).round() / 1e3).collect()
}
