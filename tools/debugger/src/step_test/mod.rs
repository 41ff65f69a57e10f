//! A test of format 2: one brain, how it starts, and what the game tells and answers it in each step.

mod draft;
mod file;
mod inputs;
mod namesakes;
mod play;
mod roster;
mod script;
mod start;
mod state;
mod terms;
mod transcript;
mod values;
mod world;

use std::sync::Arc;

use cunning_core::games::{AgentId, Files};
use cunning_core::{BrainKind, Problem, Problems, Source, Ticks, portable_path};
use cunning_runtime::{CompiledBrain, Directory, Input, Strictness, Words, engine_for};

pub use self::draft::StepDraft;
use self::file::TestKeys;
use self::play::Play;
use self::script::{ScriptReader, ScriptStep};
use self::start::Start;
use crate::judge::{Judge, LONGEST_WITHIN};
use crate::{DecisionLog, Step, Verdict, hosted};

pub const FORMAT: u32 = 2;
const MOST_FILES: usize = 64;

pub fn run(source: &Source, brains: &Files, host: &[BrainKind]) -> Result<Verdict, Problems> {
    let keys = TestKeys::read(source)?;
    let brain = compile(&keys, source, brains, host)?;
    let [should, should_not] = [&keys.should, &keys.should_not].map(|name| {
        name.clone()
            .map(|name| namesakes::successor(&name, &keys.namesakes, &brain.elements()).unwrap_or(name))
    });
    let mut judge = Judge::new(source, (&should, &should_not), keys.within)?;
    let saved = start::saved_state(&keys, source)?;
    let name = saved.as_ref().map(|saved| saved.identity().name.to_string());
    let name = name.or_else(|| keys.agent.clone()).unwrap_or_else(|| "me".to_owned());

    let (undeclared, agents) = (&keys.undeclared, Directory::default());
    let mut reader = ScriptReader { source, brain: &brain, name: &name, undeclared, agents };
    let agents = reader.read_agents(&keys.agents)?;
    let start = Start::read(&keys, saved, &reader)?;
    let facts = reader.read_changes(&keys.facts, &keys.queries)?;
    let mut steps = keys.steps.iter().map(|step| reader.read_step(step)).collect::<Result<Vec<_>, _>>()?;
    let count = fit_to_within(&mut steps, keys.within, source)?;
    let turns = steps.iter().flat_map(ScriptStep::turns).take(count as usize);
    refuse_unasked(&brain, turns.clone().map(|turn| turn.0), source)?;

    (judge.parts, judge.account) = (brain.elements(), DecisionLog::opened(Ticks::ONE));
    judge.dated = (count > 1).then_some("in step");
    // Explaining reads more than deciding does. So one copy of the agent explains, and another finds what is missing.
    let begin = |explains| Play::start(&brain, &start, (&facts, &agents), explains);
    let (mut deciding, mut explaining) = (begin(false)?, begin(true)?);
    for ((step, elapsed), number) in turns.clone().zip(1..) {
        deciding.step(step, elapsed);
        let missing = deciding.refuse_missing(source, step, number);
        let said = match Step::of_outputs(&name, Ticks(number), explaining.step(step, elapsed)) {
            Ok(said) => said,
            Err(problem) => {
                let span = step.input_span.clone().unwrap_or(step.span.clone());
                return missing.and(Err(if problem.file.is_some() {
                    problem
                } else {
                    source.at(span, problem)
                }
                .into()));
            }
        };
        judge.take_in(&said, AgentId(0));
        // What follows from a choice, such as the new state's actions, may well ask what the test does not say.
        let is_taken_with_other_guesses = || {
            let mut contrary = begin(true).ok()?.guessing_otherwise();
            let last = turns
                .clone()
                .take(number as usize)
                .map(|(step, elapsed)| contrary.step(step, elapsed))
                .last();
            judge.taken_in(&Step::of_outputs(&name, Ticks(number), last?).ok()?, AgentId(0))
        };
        if missing.is_err()
            && (judge.taken.is_none()
                || judge.rests_on(&said, &deciding.missing_words())
                || is_taken_with_other_guesses().is_none())
        {
            missing?;
        }
        if judge.taken.is_some() {
            break;
        }
    }
    let is_named = keys.agent.is_some() || keys.state.is_some();
    let mut verdict = judge.verdict(if is_named { &name } else { brain.name() })?;
    let unset = explaining.missing_keys();
    if !verdict.passed && !unset.is_empty() {
        verdict.summary += &format!(" (the reasons take `{}` as unset)", unset.join("`, `"));
    }
    Ok(verdict)
}

fn compile(
    keys: &TestKeys,
    source: &Source,
    brains: &Files,
    host: &[BrainKind],
) -> Result<CompiledBrain, Problems> {
    let at = |message: String| source.at_key("brain", Problem::new(message));
    let names = keys.brain.as_array().map_or(std::slice::from_ref(&keys.brain), Vec::as_slice);
    let names: Option<Vec<&str>> = names.iter().map(toml::Value::as_str).collect();
    let names = names.filter(|names| (1..=MOST_FILES).contains(&names.len())).ok_or_else(|| {
        at(format!("`brain` is a file's name, or a list of up to {MOST_FILES} that make one brain"))
    })?;
    let read = |name: &&str| {
        engine_for(name).map_err(|problem| source.at_key("brain", problem))?;
        brains
            .on_disk(&portable_path(name))?
            .ok_or_else(|| at(format!("there is no file `{name}` among the brains")))
    };
    let sources = hosted::with_files_in(&names.iter().map(read).collect::<Result<Vec<_>, _>>()?, brains)?;
    // The game may have been lenient, and a manifest does not say.
    let words = Words::new(hosted::fit(&sources, host)?.words.declared(), Strictness::Lenient)?;
    CompiledBrain::new(&sources, &Arc::new(words))
}

/// Gives the number of steps to run. Past those that are written, time goes on as in the last, and nothing is told.
fn fit_to_within(steps: &mut Vec<ScriptStep>, within: Option<u32>, source: &Source) -> Result<u32, Problem> {
    let written = steps.iter().flat_map(ScriptStep::turns).take(LONGEST_WITHIN as usize + 1).count() as u32;
    let count = within.unwrap_or(written.max(1));
    if count > LONGEST_WITHIN {
        return Err(
            source.at_key("steps", Problem::new(format!("a test has at most {LONGEST_WITHIN} steps")))
        );
    }
    let last = steps.iter().flat_map(|step| &step.times).rev().find_map(|&time| time);
    let span = steps.last().map_or(0..0, |step| step.span.clone());
    steps.push(ScriptStep {
        span,
        times: vec![Some(last.unwrap_or_default())],
        repeat: count.saturating_sub(written),
        ..ScriptStep::default()
    });
    Ok(count)
}

/// A brain that decides only when it is asked would pass every `should_not`.
fn refuse_unasked<'a>(
    brain: &CompiledBrain,
    mut steps: impl Iterator<Item = &'a ScriptStep>,
    source: &Source,
) -> Result<(), Problem> {
    match brain.choices().first() {
        Some(choice)
            if !steps.any(|step| step.inputs.iter().any(|it| matches!(it, Input::Choose { .. }))) =>
        {
            let problem = Problem::new("nothing asks this brain to choose, so there is nothing to test");
            let help = format!("give a step `inputs = [{{ choose = \"{choice}\" }}]`");
            Err(source.at_key("brain", problem.with_help(help)))
        }
        _ => Ok(()),
    }
}
