use std::time::Duration;

use cunning_core::{Problem, Problems, Seed, Source};
use cunning_statechart::{Agent, Chart, Detail, Event, Scratch, Vocabulary};

use crate::failure::{Done, print_json};
use crate::lines::stdin_lines;
use crate::output::stop_if_unread;

const LONGEST_LINE: usize = 4096;
const USUAL_BUDGET: u32 = 100_000;

enum Input {
    Event(Event),
    Wait(Duration),
}

pub fn run(source: &Source, seed: Seed, budget: Option<u64>) -> Done {
    let chart = compile(source)?;
    let mut scratch = Scratch::new();
    scratch.detail = Detail::Trace;
    scratch.budget = budget.map_or(USUAL_BUDGET, |steps| steps.try_into().unwrap_or(u32::MAX));
    let mut agent = with_logs(&mut scratch, |scratch| chart.start(seed, &mut (), scratch))?;
    print_states(&chart, &agent)?;

    for line in stdin_lines(LONGEST_LINE) {
        stop_if_unread()?;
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

pub fn compile(source: &Source) -> Result<Chart, Problems> {
    Chart::compile(source, &Vocabulary::new())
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
