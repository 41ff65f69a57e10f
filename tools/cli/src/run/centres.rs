use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use cunning_core::{Problem, Seed, Severity, Source};
use cunning_tuples::{Centres, Laws, Reply, Request, Symbol, Ticket, atom, spell};

use crate::failure::{Done, Failure};
use crate::lines::stdin_lines;
use crate::output::{Stdout, stdout, stop_if_unread};

const USUAL_BUDGET: u64 = 50_000_000;
const LONGEST_LINE: usize = 1 << 20;

struct Console {
    centres: Centres,
    agent: Symbol,
    /// The centre of a request that names none.
    usual: Symbol,
    waiting: BTreeMap<Ticket, Request>,
    out: BufWriter<Stdout>,
}

pub fn run(sources: &[Source], seed: Seed, budget: Option<u64>, agent: &str) -> Done {
    let (mut centres, mut names) = (Centres::new(seed), Vec::new());
    centres.budget = budget.unwrap_or(USUAL_BUDGET);
    for source in sources {
        let name = atom(&Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy());
        if names.contains(&name) {
            return Err(Problem::new(format!("there is a centre `{name}` already"))
                .in_file(source.name())
                .into());
        }
        names.push(centres.install(name.name(), &Laws::default()));
    }
    // Every centre is there before any timer can link to it.
    for (name, source) in names.iter().zip(sources) {
        centres.install(name.name(), &Laws::compile(source)?);
    }
    let out = BufWriter::new(stdout());
    let mut console = Console { centres, agent: atom(agent), usual: names[0], waiting: BTreeMap::new(), out };
    console.report()?;
    for line in stdin_lines(LONGEST_LINE) {
        stop_if_unread()?;
        let (number, line) = line?;
        console.obey(number, line.trim())?;
        console.report()?;
    }
    for name in names {
        match name == console.usual {
            true => writeln!(console.out, "tuples:")?,
            false => writeln!(console.out, "tuples of {name}:")?,
        }
        console
            .centres
            .tuples(name)
            .iter()
            .try_for_each(|tuple| writeln!(console.out, "{}", spell(tuple)))?;
    }
    Ok(console.out.flush()?)
}

impl Console {
    fn obey(&mut self, number: u32, line: &str) -> Done {
        let source = Source::new("stdin", line);
        let on_its_line = |problem: Problem| {
            let mut problem =
                if problem.excerpt.is_some() { problem } else { source.at(0..line.len(), problem) };
            problem.excerpt.iter_mut().for_each(|excerpt| excerpt.line = number);
            problem
        };
        if line.is_empty() || line.starts_with('%') {
            return Ok(());
        }
        if let ["wait", time] = line.split_whitespace().collect::<Vec<_>>()[..] {
            let time = time
                .parse()
                .map_err(|_| on_its_line(Problem::new("`wait` takes a whole number of milliseconds")))?;
            self.centres.advance(Duration::from_millis(time));
            return Ok(());
        }
        let (centre, request) = Request::read(&source).map_err(on_its_line)?;
        match self
            .centres
            .request(self.agent, centre.unwrap_or(self.usual), request.clone())
            .map_err(on_its_line)?
        {
            Reply::Done(result) => writeln!(self.out, "{}", spell(&request.call(Some(&result))))?,
            Reply::Failed => writeln!(self.out, "failed: {request}")?,
            Reply::Waiting(ticket) => {
                writeln!(self.out, "waiting: {request}")?;
                self.waiting.insert(ticket, request);
            }
        }
        Ok(())
    }

    /// Prints the waiting requests that have been served, and what went wrong.
    fn report(&mut self) -> Done {
        for (ticket, result) in self.centres.drain_served() {
            if let Some(request) = self.waiting.remove(&ticket) {
                writeln!(self.out, "served: {}", spell(&request.call(Some(&result))))?;
            }
        }
        self.out.flush()?;
        let problems: Vec<Problem> = self.centres.drain_problems().collect();
        problems.iter().for_each(|problem| eprintln!("{problem}"));
        if problems.iter().any(|problem| problem.severity == Severity::Error) {
            Err(Failure::Reported)
        } else {
            Ok(())
        }
    }
}
