use std::path::{Path, PathBuf};
use std::time::Duration;

use cunning_core::{Problem, Problems, Seed, Source};
use cunning_statechart::{Agent, Chart, Detail, Event, Scratch, Vocabulary};

use crate::failure::{Done, print_json};
use crate::lines::stdin_lines;

const LONGEST_LINE: usize = 4096;

/// Run one chart alone, on a virtual clock
///
/// Each line of input is `event NAME` or `wait MILLISECONDS`. After starting, and after each line, the
/// active states that have no children are printed as one JSON array.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf 'event push\\nwait 1000\\n' | cunning run door.scxml")]
pub struct Run {
    /// A chart (.scxml) that needs no game
    file: PathBuf,
    /// Decides what random() and chance() give
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// The steps that one event may lead to, before the chart counts as endless
    #[arg(long, default_value_t = 100_000, value_name = "STEPS")]
    budget: u32,
}

enum Input {
    Event(Event),
    Wait(Duration),
}

impl Run {
    pub fn run(&self) -> Done {
        let source = Source::read(&self.file)?;
        let not_a_chart =
            || Problem::new("only a chart, which ends in .scxml, can be run").in_file(source.name());
        let chart = compile(&source).ok_or_else(not_a_chart)??;
        let mut scratch = Scratch::new();
        (scratch.detail, scratch.budget) = (Detail::Trace, self.budget);
        let mut agent = with_logs(&mut scratch, |scratch| chart.start(Seed(self.seed), &mut (), scratch))?;
        print_states(&chart, &agent)?;

        for line in stdin_lines(LONGEST_LINE) {
            let (number, line) = line?;
            let refusal = |message: String| Problem::new(format!("stdin:{number}: {message}"));
            let Some(input) = parse(&line).map_err(refusal)? else { continue };
            with_logs(&mut scratch, |scratch| match input {
                Input::Event(event) => chart.send(&mut agent, &event, &mut (), scratch),
                Input::Wait(time) => chart.advance(&mut agent, time, &mut (), scratch),
            })?;
            print_states(&chart, &agent)?;
        }
        Ok(())
    }
}

/// The errors and warnings in a file that is read with no game, or `None` if it is not of a kind that runs.
pub fn inspect(source: &Source) -> Option<Vec<Problem>> {
    Some(compile(source)?.map_or_else(|problems| problems.0, |chart| chart.warnings().to_vec()))
}

fn compile(source: &Source) -> Option<Result<Chart, Problems>> {
    let is_chart = Path::new(source.name()).extension()?.eq_ignore_ascii_case("scxml");
    is_chart.then(|| Chart::compile(source, &Vocabulary::new()))
}

/// `None` for a blank line.
fn parse(line: &str) -> Result<Option<Input>, String> {
    let time = |milliseconds: &str| {
        let nanoseconds = (milliseconds.parse::<f64>().ok()? * 1e6).round();
        (0.0..u64::MAX as f64).contains(&nanoseconds).then(|| Duration::from_nanos(nanoseconds as u64))
    };
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] => Ok(None),
        ["event", name] => Ok(Some(Input::Event(Event::new(name)))),
        ["wait", milliseconds] => match time(milliseconds) {
            Some(time) => Ok(Some(Input::Wait(time))),
            None => Err(format!("cannot wait `{milliseconds}` milliseconds")),
        },
        _ => Err(format!("expected `event NAME` or `wait MILLISECONDS`, found `{}`", line.trim())),
    }
}

/// Prints what `<log>` said, even if the step then failed. Of an endless loop's, only the first are shown.
fn with_logs<T>(
    scratch: &mut Scratch,
    step: impl FnOnce(&mut Scratch) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let result = step(scratch);
    let shown = if result.is_ok() { usize::MAX } else { 20 };
    scratch.drain_logs().take(shown).for_each(|log| eprintln!("{}: {}", log.place, log.text));
    result
}

fn print_states(chart: &Chart, agent: &Agent) -> Done {
    print_json(&chart.active_leaves(agent).collect::<Vec<_>>())
}
