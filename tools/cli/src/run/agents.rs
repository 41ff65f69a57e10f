use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use cunning_bdi::{Output, Program, Vocabulary, run_together};
use cunning_core::{Problems, Seed, Source};

use crate::failure::Done;
use crate::output::stdout;

const USUAL_BUDGET: u64 = 20_000_000;
/// A loop may raise one for each pass.
const MOST_WARNINGS: usize = 20;

pub fn run(sources: &[Source], seed: Seed, budget: Option<u64>) -> Done {
    let mut agents = Vec::new();
    for source in sources {
        let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
        agents.push(compile(source)?.start(&name, seed.derive(&name, 0)));
    }
    let (mut stdout, mut written, mut warnings) = (BufWriter::new(stdout()), Ok(()), 0);
    let ran = run_together(&mut agents, budget.unwrap_or(USUAL_BUDGET), &mut (), |_, output| {
        match output {
            Output::Line(line) => written = writeln!(stdout, "{line}"),
            Output::Warning(warning) if warnings < MOST_WARNINGS => {
                (written, warnings) = (stdout.flush(), warnings + 1);
                eprintln!(
                    "{warning}{}",
                    if warnings == MOST_WARNINGS { "\nnote: later warnings are not shown" } else { "" }
                );
            }
            _ => {}
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written.and(stdout.flush())?;
    Ok(ran?)
}

pub fn compile(source: &Source) -> Result<Program, Problems> {
    Program::compile(std::slice::from_ref(source), &Vocabulary::new())
}
