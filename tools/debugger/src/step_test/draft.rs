//! Makes a test of a moment in a recording: the agent's state then, and the calls that followed.

use std::collections::BTreeSet;

use cunning_core::{BrainKind, ExactValue, Problem, Ticks};
use cunning_runtime::recording::{Player, Recording, Rerun, Track};
use cunning_runtime::{Handle, Runner};

use super::FORMAT;
use super::inputs::undeclared_names;
use super::namesakes::{exact_name, namesakes};
use super::roster::Roster;
use super::state::spell_state;
use super::transcript::{Transcript, entries};
use super::values::{array, entry, inline_table, quoted, spell_arguments};
use crate::Expectation;
use crate::judge::LONGEST_WITHIN;

/// A test's file is read only up to this size.
const MOST_BYTES: usize = 1 << 20;
/// Of what the comment above the state says that the agent knew.
const MOST_KNOWN: usize = 24;

/// A test of format 2 that has yet to be written.
#[derive(Clone)]
pub struct StepDraft {
    about: String,
    files: Vec<String>,
    kind: BrainKind,
    /// Its text from `agent` on.
    body: String,
}

impl StepDraft {
    /// It starts just before the calls of `tick`, and ends early if the brain is reloaded.
    pub fn new(
        recording: &Recording,
        track: &Track,
        tick: Ticks,
        expectation: &Expectation,
    ) -> Result<StepDraft, Problem> {
        let (Ticks(tick), label) = (tick, &track.label);
        if !track.is_alive_at(tick) {
            return Err(Problem::new(format!("{label} is not recorded at tick {tick}")));
        }
        let mut player = Player::before(recording, track, tick)?;
        let (before, breaks) = (player.runner().clone(), player.breaks());
        if before.fault().is_some() {
            return Err(Problem::new(format!(
                "a fault had stopped {label} by tick {tick}, so it decided nothing"
            )));
        }
        let (brain, last) =
            (before.brain(), tick.saturating_add(expectation.within.clamp(1, LONGEST_WITHIN) - 1));
        let (mut transcript, mut agents) = (Transcript::new(brain.words()), Roster::at(recording, tick));
        let (mut first_agents, mut undeclared, mut name) = (None, BTreeSet::new(), None);
        let elements = brain.elements();
        for _ in 0..LONGEST_WITHIN {
            let running = player.runner().running_actions().map(|it| (it.id, it.name.clone())).collect();
            let Some(Rerun { call, outputs }) = player.next(recording, last, name.is_none())? else { break };
            if player.breaks() != breaks || transcript.bytes > MOST_BYTES {
                break;
            }
            let earlier = agents.clone();
            agents.follow(&call, recording);
            let changed =
                (first_agents.is_some() && agents != earlier).then(|| inline_table(agents.entries()));
            first_agents.get_or_insert_with(|| agents.clone());
            transcript.add(&call, running, changed.map(|table| entry("agents", table)))?;
            undeclared.extend(call.inputs.iter().flat_map(|input| undeclared_names(brain, input)));
            name = name.or_else(|| exact_name(&outputs, &expectation.option, &elements));
        }
        let Some(agents) = first_agents else {
            let problem =
                Problem::new(format!("{label} had no turn at tick {tick}, so there is nothing to test"));
            return Err(problem.with_help("choose a tick at which it decided, or a larger `within`"));
        };

        let mut keys = vec![entry("agent", quoted(&before.identity().name))];
        let list = |key: &str, names: Vec<&str>| {
            (!names.is_empty()).then(|| entry(key, array(names.into_iter().map(quoted))))
        };
        if expectation.should {
            let name = name.as_ref().unwrap_or(&expectation.option);
            keys.push(entry("should", quoted(name)));
            keys.extend(list("namesakes", namesakes(name, &elements).collect()));
        } else {
            keys.push(entry("should_not", quoted(&expectation.option)));
        }
        keys.extend(list("undeclared", undeclared.iter().map(String::as_str).collect()));
        keys.extend(agents.entries().next().map(|_| entry("agents", inline_table(agents.entries()))));
        let lines = |lines: Vec<String>| lines.into_iter().map(|line| line + "\n").collect::<String>();
        let tables = transcript
            .opening
            .iter()
            .map(|(name, table)| format!("[{name}]\n{}", lines(entries(table).collect())));
        let comment = lines(describe(&before, tick, &|handle| recording.name(handle, tick)));
        let state = format!("{comment}[state]\n{}\n", entry("saved", spell_state(&before.save())));
        let sections: Vec<String> =
            [lines(keys)].into_iter().chain(tables).chain(transcript.steps()).chain([state]).collect();

        let files: Vec<String> = brain.own_sources().iter().map(|source| source.name().to_owned()).collect();
        let kind = brain.words().kind(brain.name(), &files.iter().map(String::as_str).collect::<Vec<_>>());
        let draft = StepDraft { about: expectation.about.clone(), files, kind, body: sections.join("\n") };
        if draft.to_toml("").len() > MOST_BYTES {
            let problem = Problem::new("this test would be larger than the limit of 1 MiB");
            return Err(problem.with_help("choose a smaller `within`"));
        }
        Ok(draft)
    }

    /// The words that its manifest must have for its brain.
    pub fn kind(&self) -> &BrainKind {
        &self.kind
    }

    pub fn rename_brain(&mut self, rename: impl Fn(&str) -> String) {
        self.files.iter_mut().for_each(|file| *file = rename(file));
        (self.kind.name, self.kind.files) = (self.files[0].clone(), self.files.clone());
    }

    /// `manifest` is the name of that file, beside this one.
    pub fn to_toml(&self, manifest: &str) -> String {
        let brain = match &self.files[..] {
            [file] => quoted(file),
            files => array(files.iter().map(|file| quoted(file))),
        };
        let about =
            if self.about.is_empty() { String::new() } else { entry("about", quoted(&self.about)) + "\n" };
        format!("format = {FORMAT}\n{about}brain = {brain}\nhost = {}\n{}", quoted(manifest), self.body)
    }
}

/// The lines of a comment that says what a saved state holds.
fn describe(runner: &Runner, tick: u32, name: &dyn Fn(Handle) -> String) -> Vec<String> {
    let agent = &runner.identity().name;
    let mut lines = vec![match (runner.instance(), runner.doing().filter(|it| !it.is_empty())) {
        (None, _) => format!("Before tick {tick}, {agent} had not started."),
        (_, Some(doing)) => format!("Before tick {tick}, {agent} was at: {doing}"),
        (_, None) => format!("The state of {agent} before tick {tick}."),
    }];
    lines.extend(
        runner
            .running_actions()
            .map(|it| format!("Running: {}({})", it.name, spell_arguments(&it.arguments))),
    );
    let knows = runner.instance().into_iter().flat_map(|instance| {
        let readings = instance.knows(name).into_iter().map(|it| match it.exact {
            Some(ExactValue::Term { source, .. }) => source,
            _ => format!("{} = {}", it.name, it.value),
        });
        readings.chain(instance.closing_lines())
    });
    let knows: Vec<String> = knows.collect();
    lines.extend((!knows.is_empty()).then(|| "It knew:".to_owned()));
    lines.extend(knows.iter().take(MOST_KNOWN).map(|line| format!("  {line}")));
    lines.extend((knows.len() > MOST_KNOWN).then(|| format!("  and {} more", knows.len() - MOST_KNOWN)));
    lines.iter().map(|line| format!("# {:.160}", line.replace(char::is_control, " "))).collect()
}
