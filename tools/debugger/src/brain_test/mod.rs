//! A moment kept as a test: a small TOML file that says what an agent should or should not choose.

mod situation;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use cunning_core::games::{AgentId, Files, GameDescriptor, Match, PERSON, Replay};
use cunning_core::{BrainKind, Problem, Problems, Source, Ticks, portable_path};
use cunning_runtime::Manifest;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::judge::{Judge, LONGEST_WITHIN};
use crate::{DecisionLog, Step, Verdict, edited_files, is_same_agent, step_test};

const FORMAT: u32 = 1;

/// A file of format 1. It has either `replay`, `tick` and `agent`, or `brain` and what that is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BrainTest {
    format: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    about: String,
    replay: Option<String>,
    tick: Option<u32>,
    agent: Option<String>,
    pub(crate) brain: Option<String>,
    host: Option<String>,
    #[serde(rename = "in", default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) states: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) beliefs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tuples: Vec<String>,
    pub(crate) event: Option<String>,
    should: Option<String>,
    should_not: Option<String>,
    pub(crate) within: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) undeclared: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) facts: BTreeMap<String, toml::Value>,
}

/// What a designer asks of a moment.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Expectation {
    pub about: String,
    pub option: String,
    pub should: bool,
    /// Ticks, counting the moment's own.
    pub within: u32,
}

impl BrainTest {
    pub const ENDING: &str = ".test.toml";

    pub fn expecting(Expectation { about, option, should, .. }: &Expectation) -> BrainTest {
        let (should, should_not) = (should.then(|| option.clone()), (!should).then(|| option.clone()));
        BrainTest { format: FORMAT, about: about.clone(), should, should_not, ..BrainTest::default() }
    }

    /// A moment of a match, and as much of its replay as that needs. [`BrainTest::rename_replay`] names that.
    pub fn of_match(
        playing: &Match,
        agent: &str,
        expectation: &Expectation,
    ) -> Result<(BrainTest, Replay), Problems> {
        let within = expectation.within.clamp(1, LONGEST_WITHIN);
        let (replay, tick, agent) = (Some(String::new()), Some(playing.tick().0), Some(agent.to_owned()));
        let moment =
            BrainTest { replay, tick, agent, within: Some(within), ..BrainTest::expecting(expectation) };
        // What people did in those ticks is part of the test.
        let mut ahead = playing.fork(None, Files::default())?;
        (0..within).try_for_each(|_| ahead.step().map(drop))?;
        Ok((moment, ahead.replay().expect("a fork is recorded")))
    }

    /// It does nothing to a moment that has no replay.
    pub fn rename_replay(&mut self, name: &str) {
        self.replay = self.replay.as_ref().map(|_| name.to_owned());
    }

    pub fn brain(&self) -> Option<&str> {
        self.brain.as_deref()
    }

    pub fn rename_brain(&mut self, rename: impl FnOnce(&str) -> String) {
        self.brain = self.brain.as_deref().map(rename);
    }

    /// It does nothing to a moment of a match, which needs no manifest.
    pub fn name_manifest(&mut self, name: &str) {
        self.host = self.brain.as_ref().map(|_| name.to_owned());
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a moment is plain data")
    }

    /// Reads a moment's file and runs it. Each brain or rules file comes from `brains`, or else as shipped.
    /// With no kinds in `host`, they are those of the manifest that the test names.
    pub fn run(
        path: &Path,
        games: &[GameDescriptor],
        brains: &Files,
        host: &[BrainKind],
    ) -> Result<Verdict, Problems> {
        let source = Source::read(path)?;
        let find_replay = |name: &str| {
            let beside =
                |test: &Path| Files::in_folder(test.with_file_name("")).path_in_folder(&portable_path(name));
            // A link to a test leads to its replay too.
            let file = (beside(&Path::new(".").join(path)).transpose())
                .or_else(|| beside(&path.canonicalize().ok()?).transpose())
                .transpose();
            let missing = || Problem::new(format!("there is no file `{name}` beside this one"));
            let file = file.and_then(|file| file.ok_or_else(missing));
            Ok(Replay::read(&file.map_err(|problem| source.at_key("replay", problem))?)?)
        };
        let named = if host.is_empty() { named_manifest(path, &source)? } else { None };
        BrainTest::run_source(
            &source,
            find_replay,
            games,
            brains,
            named.as_ref().map_or(host, Manifest::kinds),
        )
    }

    /// The same, for a test that need not be in a file.
    pub fn run_source(
        source: &Source,
        find_replay: impl FnOnce(&str) -> Result<Replay, Problems>,
        games: &[GameDescriptor],
        brains: &Files,
        host: &[BrainKind],
    ) -> Result<Verdict, Problems> {
        let at = |key: &str, message: &str| source.at_key(key, Problem::new(message));
        let table: toml::Table = source.toml()?;
        match table.get("format").map(|format| format.as_integer().and_then(|it| u32::try_from(it).ok())) {
            Some(Some(FORMAT)) => {}
            Some(Some(step_test::FORMAT)) => return step_test::run(source, brains, host),
            Some(_) => return Err(at("format", "this release reads tests of formats 1 and 2").into()),
            None => {
                return Err(at("format", "missing key `format`").with_help("begin with `format = 2`").into());
            }
        }
        let moment: BrainTest = source.toml()?;
        let mut judge = Judge::new(source, (&moment.should, &moment.should_not), moment.within)?;
        match (&moment.replay, moment.tick, &moment.agent, &moment.brain) {
            (Some(name), Some(tick), Some(agent), None) => {
                let replay = find_replay(name)?;
                if Ticks(tick) > replay.ticks() {
                    return Err(at("tick", &format!("the replay ends at tick {}", replay.ticks())).into());
                }
                let fork = resume(GameDescriptor::find(games, replay.game())?, replay, Ticks(tick), brains)?;
                let agents = fork.agents();
                let found =
                    agents.iter().find(|known| is_same_agent(&known.name, agent)).ok_or_else(|| {
                        at("agent", &format!("there is no agent `{agent}` at tick {tick}"))
                            .suggesting(agent, agents.iter().map(|known| &known.name))
                    })?;
                // Where no brain gets to decide, every `should_not` would pass.
                if found.seat.is_some_and(|seat| fork.setup().seats[seat.0] == PERSON) {
                    return Err(at(
                        "agent",
                        &format!("`{agent}` is played by a person, so there is no brain to test"),
                    )
                    .into());
                }
                if play(&mut judge, fork, found.id, moment.within.unwrap_or(1))? == 0 {
                    let problem = at(
                        "tick",
                        &format!("nothing is played after tick {tick}, so there is nothing to test"),
                    );
                    return Err(problem.with_help("choose an earlier tick").into());
                }
            }
            (None, None, None, Some(brain)) => {
                let brain = brains
                    .on_disk(&portable_path(brain))?
                    .ok_or_else(|| at("brain", &format!("there is no file `{brain}` among the brains")))?;
                situation::run((&brain, brains), host, &moment, source, &mut judge)?;
            }
            _ => {
                return Err(at("format", "a test has either `replay`, `tick` and `agent`, or `brain`").into());
            }
        }
        let who = moment.agent.as_ref().or(moment.brain.as_ref()).map_or("", String::as_str);
        Ok(judge.verdict(who)?)
    }
}

/// The manifest at a test's `host`, which is a path from its own folder.
fn named_manifest(test: &Path, source: &Source) -> Result<Option<Manifest>, Problem> {
    let table: toml::Table = source.toml()?;
    let Some(name) = table.get("host").and_then(toml::Value::as_str) else { return Ok(None) };
    // A link to a test leads to its manifest too.
    let places = [Some(test.to_owned()), test.canonicalize().ok()].into_iter().flatten();
    let file = places
        .map(|test| test.with_file_name("").join(portable_path(name)))
        .find(|file| file.is_file())
        .ok_or_else(|| {
            let problem = Problem::new(format!("there is no manifest `{name}` beside this test"));
            source.at_key(
                "host",
                problem.with_help("write `runtime.manifest().to_json()` there, or name one with --host"),
            )
        })?;
    Manifest::read(&Source::read(file)?).map(Some)
}

/// The recorded brains bring the match to its moment, and then the current ones take over.
fn resume(game: GameDescriptor, replay: Replay, tick: Ticks, brains: &Files) -> Result<Match, Problems> {
    let mut playing = game.re_run(Arc::new(replay))?;
    while playing.tick() < tick && !playing.is_over() {
        playing.step()?;
    }
    let edited = edited_files(&playing, |name| {
        let shipped =
            game.info().files.iter().find(|file| file.0 == name).map(|file| Source::new(name, file.1));
        let extension = name.rsplit('.').next();
        match brains.on_disk(name)?.or(shipped) {
            None if game.info().brains.iter().any(|brain| brain.extension == extension) => {
                Err(Problem::new(format!("there is no file `{name}` among the brains"))
                    .with_help("name their folder with --brains"))
            }
            found => Ok(found),
        }
    })?;
    let mut fork = playing.fork(None, brains.clone())?;
    if !edited.is_empty() {
        fork.reload(&edited)?;
    }
    Ok(fork)
}

/// Gives the number of ticks that it played.
fn play(judge: &mut Judge<'_>, mut fork: Match, agent: AgentId, within: u32) -> Result<u32, Problems> {
    (judge.parts, judge.account, judge.dated) =
        (fork.parts(), DecisionLog::opened(fork.tick()), Some("at tick"));
    let mut played = 0;
    while played < within && judge.taken.is_none() {
        let Some(step) = Step::of(&mut fork)? else {
            judge.cut_short_at = Some(fork.tick());
            break;
        };
        judge.take_in(&step, agent);
        played += 1;
    }
    // A brain that has been stopped chooses nothing, and would pass every `should_not`.
    let fault = fork.faults().iter().find(|fault| fault.problem.severity == cunning_core::Severity::Error);
    fault.map_or(Ok(played), |fault| Err(fault.problem.clone().into()))
}
