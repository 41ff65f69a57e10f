//! Drives the agents of `cunning run`, and prints what they say.

use std::io::{BufWriter, Write};
use std::time::Duration;

use cunning_core::{Problem, Severity, Source};
use cunning_debugger::StubHost;
use cunning_runtime::{
    Engine, Handle, Input, Instance, Lifecycle, Output, Phase, ReplyStatus, Report, Runner, Runtime,
};

use super::Run;
use super::script::{Line, Reader};
use crate::failure::{Done, Failure, stop_if_unread};
use crate::lines::stdin_lines;
use crate::output::{Stdout, stdout};

/// A millisecond passes for each of these, so that an agent which polls cannot keep another's timer from ringing.
pub const STEPS_A_MILLISECOND: u64 = 10_000;
const LONGEST_LINE: usize = 1 << 20;
/// A loop may raise a warning, or log a line, for each pass.
const MOST_SHOWN: usize = 20;
/// Of mail that answers mail, with no time passing.
const MOST_ROUNDS: u32 = 100_000;

pub struct Console<'a> {
    command: &'a Run,
    runtime: Runtime<StubHost>,
    world: StubHost,
    /// For all the agents that work by themselves, if there are any.
    budget: Option<u64>,
    used: u64,
    /// With a tree among the agents, time passes only at a `tick`. This is what has been waited since the last.
    waited: Option<Duration>,
    warnings: usize,
    /// How many agents there have been.
    spawned: u64,
    /// Whether a program has ended the run.
    is_over: bool,
    out: BufWriter<Stdout>,
}

impl<'a> Console<'a> {
    pub fn new(command: &'a Run, runtime: Runtime<StubHost>, budget: Option<u64>, is_ticked: bool) -> Self {
        Console {
            command,
            spawned: runtime.agents().count() as u64,
            is_over: false,
            runtime,
            world: StubHost::default(),
            budget,
            used: 0,
            waited: is_ticked.then_some(Duration::ZERO),
            warnings: 0,
            out: BufWriter::new(stdout()),
        }
    }

    pub fn run(mut self, reads_input: bool, engines: &[&'static Engine], who: &str) -> Done {
        let ran = self.converse(reads_input, engines, who);
        self.out.flush()?;
        ran
    }

    fn converse(&mut self, reads_input: bool, engines: &[&'static Engine], who: &str) -> Done {
        if reads_input {
            let brains: Vec<_> = self.brains().map(|it| it.brain().clone()).collect();
            let reader =
                Reader { engines, words: brains.iter().map(|it| it.words().clone()).collect(), brains, who };
            // Entry actions read facts, so with a host the agents start only when the first of those have been set.
            let mut has_started = reader.words.iter().all(|words| words.declared().is_empty());
            if has_started {
                self.settle_and_show()?;
            }
            for line in stdin_lines(LONGEST_LINE) {
                stop_if_unread()?;
                if self.is_over {
                    break;
                }
                let (number, text) = line?;
                let line = Source::new("stdin", text.trim());
                let on_its_line = |problem: Problem| {
                    let mut problem =
                        if problem.file.is_some() { problem } else { line.at(0..text.len(), problem) };
                    let is_here = problem.file.as_deref() == Some(line.name());
                    problem.excerpt.iter_mut().filter(|_| is_here).for_each(|excerpt| excerpt.line = number);
                    problem
                };
                let Some(line) = reader.read(&line).map_err(on_its_line)? else { continue };
                let is_setting = matches!(line, Line::Set(..) | Line::Answer(..));
                if !is_setting && !std::mem::replace(&mut has_started, true) {
                    self.settle_and_show()?;
                }
                match line {
                    Line::Wait(time) if let Some(waited) = &mut self.waited => {
                        *waited = waited.saturating_add(time)
                    }
                    Line::Wait(time) => self.step(time)?,
                    Line::Tick => self.tick()?,
                    Line::Give(input) => self.give(&input, on_its_line)?,
                    Line::Set(name, value) => _ = self.world.values.insert(name, value),
                    Line::Answer(action, outcomes) => _ = self.world.outcomes.insert(action, outcomes),
                }
                if !is_setting {
                    self.settle_and_show()?;
                }
            }
            if !has_started {
                self.settle_and_show()?;
            }
        }
        self.work(true)?;
        let lines: Vec<String> =
            self.brains().filter_map(Runner::instance).flat_map(Instance::closing_lines).collect();
        Ok(lines.iter().try_for_each(|line| writeln!(self.out, "{line}"))?)
    }

    fn brains(&self) -> impl Iterator<Item = &Runner> {
        self.runtime.agents().flat_map(|agent| self.runtime.brains(agent))
    }

    /// To every agent that can take it.
    fn give(&mut self, input: &Input, place: impl Fn(Problem) -> Problem) -> Done {
        let takes =
            |agent: &Handle| self.runtime.brains(*agent).any(|it| it.brain().admit(input.clone()).is_ok());
        let takers: Vec<Handle> = self.runtime.agents().filter(takes).collect();
        // With no taker, the first agent says why.
        for agent in if takers.is_empty() { vec![Handle(0)] } else { takers } {
            for output in self.runtime.ask(agent, input.clone(), &mut self.world).map_err(&place)? {
                self.print(&output)?;
            }
        }
        Ok(())
    }

    fn settle_and_show(&mut self) -> Done {
        for round in 0.. {
            let reports = self.runtime.catch_up(&mut self.world);
            self.show(&reports)?;
            let Some(busy) = self.brains().find(|brain| brain.has_input()) else { break };
            if round == MOST_ROUNDS {
                return Err(busy
                    .error_here(&format!("mail is still going round after {round} rounds"))
                    .into());
            }
        }
        self.work(false)?;
        if self.waited.is_none() {
            self.show_status(|brain| brain.instance()?.status_line())?;
        }
        Ok(self.out.flush()?)
    }

    /// A tree's line has all the calls of the tick.
    fn tick(&mut self) -> Done {
        let elapsed = self.waited.as_mut().map(std::mem::take);
        self.step(elapsed.unwrap_or_default())?;
        let calls = std::mem::take(&mut self.world.ticked);
        self.show_status(|brain| {
            let status = brain.instance()?.status_line().filter(|_| elapsed.is_some())?;
            let is_ticked = brain.brain().engine().console.is_ticked;
            Some(if is_ticked {
                serde_json::json!({ "calls": calls, "status": status }).to_string()
            } else {
                status
            })
        })
    }

    fn show_status(&mut self, line: impl Fn(&Runner) -> Option<String>) -> Done {
        let is_alone = self.runtime.agents().count() == 1;
        let status = |brain: &Runner| {
            let line = line(brain)?;
            Some(if is_alone { line } else { format!("{}: {line}", brain.identity().name) })
        };
        let lines: Vec<String> = self.brains().filter_map(status).collect();
        Ok(lines.iter().try_for_each(|line| writeln!(self.out, "{line}"))?)
    }

    /// Lets the agents that work by themselves go on until they are idle. With `waits`, the clock then jumps to the next alarm.
    fn work(&mut self, waits: bool) -> Done {
        let (Some(budget), mut elapsed) = (self.budget, Duration::ZERO) else { return Ok(()) };
        loop {
            let before = self.used;
            self.world.is_running = false;
            let spawned = self.spawned;
            self.step(elapsed)?;
            if self.is_over {
                return Ok(());
            }
            let activity = self.runtime.activity();
            // A chart's timer may ring for ever, at no cost in steps.
            self.used += activity.steps.max(u64::from(!elapsed.is_zero()));
            if self.used > budget {
                let busiest = self.brains().filter(|it| it.brain().engine().console.is_autonomous);
                // With none left, only a chart's timers are ringing.
                let Some(brain) = busiest.max_by_key(|brain| brain.doing().is_some()) else { return Ok(()) };
                let problem = brain.error_here(&format!(
                    "`{}` is still at work after {budget} steps",
                    brain.identity().name
                ));
                return Err(problem.with_help("if it is not an endless loop, raise the budget").into());
            }
            elapsed = match activity.next_alarm {
                _ if activity.is_busy || self.spawned > spawned => {
                    Duration::from_millis(self.used / STEPS_A_MILLISECOND - before / STEPS_A_MILLISECOND)
                }
                Some(alarm) if (waits || alarm.is_zero()) && !self.world.is_running => alarm,
                _ => return Ok(()),
            };
        }
    }

    fn step(&mut self, elapsed: Duration) -> Done {
        if self.is_over {
            return Ok(());
        }
        let mut reports = self.runtime.step(elapsed, &mut self.world);
        let stop = reports.iter().position(|report| report.output == Output::Lifecycle(Lifecycle::Stop));
        reports.truncate(stop.unwrap_or(reports.len()));
        self.show(&reports)?;
        for Report { agent, output, .. } in reports {
            match (agent, output) {
                (Some(creator), Output::Lifecycle(Lifecycle::Create { name, file })) => {
                    self.command.create(
                        &mut self.runtime,
                        (creator, Handle(self.spawned)),
                        (&name, &file),
                    )?;
                    self.spawned += 1;
                }
                (_, Output::Lifecycle(Lifecycle::Kill(name))) => {
                    let is_it =
                        |agent: &Handle| self.runtime.brains(*agent).any(|it| *it.identity().name == name);
                    let agent = self.runtime.agents().find(is_it);
                    agent.map(|agent| self.runtime.despawn(agent, &mut self.world));
                }
                _ => {}
            }
        }
        self.is_over = stop.is_some() || self.runtime.agents().next().is_none();
        Ok(())
    }

    /// A file's warnings are left to `cunning check`. Any error ends the run.
    fn show(&mut self, reports: &[Report]) -> Done {
        let outputs = || reports.iter().filter(|report| report.agent.is_some()).map(|report| &report.output);
        let fails = outputs().filter_map(Output::problem).any(|problem| problem.severity == Severity::Error);
        let mut logs = 0;
        for output in outputs() {
            logs += usize::from(matches!(output, Output::Logged(..)));
            if !(fails && logs > MOST_SHOWN && matches!(output, Output::Logged(..))) {
                self.print(output)?;
            }
        }
        if self.waited.is_some() {
            self.world.calls.clear()
        } else {
            self.world.ticked.clear()
        }
        for (phase, call) in std::mem::take(&mut self.world.calls) {
            writeln!(self.out, "{}: {call}", if phase == Phase::Cancel { "cancel" } else { "do" })?;
        }
        if fails { Err(Failure::Reported) } else { Ok(()) }
    }

    fn print(&mut self, output: &Output) -> Done {
        match output {
            Output::Printed(line) => writeln!(self.out, "{line}")?,
            Output::Logged(place, text) => eprintln!("{place}: {text}"),
            Output::Chose { option, .. } => writeln!(self.out, "{}", serde_json::json!(option))?,
            Output::Reply(reply) => {
                let prefix = match reply.status {
                    ReplyStatus::Done(_) => "",
                    ReplyStatus::Failed => "failed: ",
                    ReplyStatus::Waiting => "waiting: ",
                    ReplyStatus::Served(_) => "served: ",
                };
                writeln!(self.out, "{prefix}{}", reply.spelt())?;
            }
            _ => {}
        }
        if let Some(problem) = output.problem() {
            self.warnings += usize::from(problem.severity == Severity::Warning);
            self.out.flush()?;
            match self.warnings {
                _ if problem.severity == Severity::Error => eprintln!("{problem}"),
                MOST_SHOWN => eprintln!("{problem}\nnote: later warnings are not shown"),
                ..MOST_SHOWN => eprintln!("{problem}"),
                _ => {}
            }
        }
        Ok(())
    }
}
