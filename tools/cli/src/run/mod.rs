mod console;
mod creating;
mod script;

use std::path::{Path, PathBuf};

use cunning_core::{BrainKind, Problems, Seed, Source};
use cunning_debugger::{StubHost, hosted};
use cunning_runtime::{
    Agent, ENGINES, Engine, Handle, Limits, Runtime, Vocabulary, Words, engine_for, with_used_files_on_disk,
};

use self::console::Console;
use crate::failure::Done;
use crate::host::Host;
use crate::limit_options::MemoryOption;

/// What one query of an agent that works by itself may cost. Its `--budget` is for the whole run.
const LONGEST_QUERY: u64 = 4_000_000;

/// Run brain files with no game, on a virtual clock
///
/// Each file is an agent, named after it, and they can send one another mail. Lines of input drive them:
/// `wait MILLISECONDS`, `event NAME`, `goal GOAL`, `perceive [PERCEPTS]`, `choose NAME`, `reward NUMBER`, or a
/// primitive such as `out(a(1))`. With --host, `set FACT VALUE` gives a fact, and `answer ACTION LETTERS` says whether
/// an action succeeds (S), fails (F) or is still running (R).
///
/// A chart (.scxml) prints its active states after each line, and reactions (.rsp) print each result and at the end
/// their tuples. Plans (.asl) run until none has anything left to do; by themselves and with no --host, they read no input.
///
/// A tree (.xml) takes a step only at the line `tick`, which prints its calls and its status. Any leaf that it does not
/// know is a stand-in, and `answer NAME LETTERS` gives the answers of those with that name, or else of that kind.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  printf 'event push\\nwait 1000\\n' | cunning run door.scxml\n  printf 'answer Walk RS\\ntick\\ntick\\n' | cunning run guard.xml\n  cunning run scout.asl captain.asl\n  echo 'out(step(orc,2,3))' | cunning run traps.rsp\n  printf 'set alert true\\nchoose bark\\n' | cunning run --host game.json barks.toml"
)]
pub struct Run {
    /// Brains of any engines
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    host: Host,
    /// Decides what is drawn at random
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// The steps after which a loop counts as endless [default: 100000 for each event of a chart, 20000000 for plans, 50000000 for each line to a centre]
    #[arg(long, value_name = "STEPS")]
    budget: Option<u64>,
    /// Who makes the requests to a tuple centre
    #[arg(long, default_value = "hero", value_name = "NAME")]
    agent: String,
    #[command(flatten)]
    memory: MemoryOption,
}

/// An agent's name, and the files of each of its brains.
type Member = (String, Vec<(&'static Engine, Vec<Source>)>);

impl Run {
    pub fn run(&self) -> Done {
        // Each agent has a limit of its own, but a program can create a thousand.
        let _watchdog = self.memory.watch(&self.files[0]);
        let (kinds, members) = (self.host.kinds()?, self.members()?);
        let engines: Vec<&Engine> =
            members.iter().flat_map(|member| &member.1).map(|brain| brain.0).collect();
        let autonomous = engines.iter().filter(|engine| engine.console.is_autonomous);
        let is_ticked = engines.iter().any(|engine| engine.console.is_ticked);
        let budget = autonomous
            .map(|engine| self.budget.unwrap_or(engine.console.budget))
            .max()
            .filter(|_| !is_ticked);
        let mut runtime = Runtime::new(Vocabulary::new(), Seed(self.seed));
        for (index, member) in (0..).zip(&members) {
            let mut agent = self.load(
                Handle(index),
                member,
                members.len() == 1 || is_ticked,
                kinds.as_deref(),
                &mut runtime,
            )?;
            if members.len() == 1 && budget.is_none() {
                agent = agent.seed(Seed(self.seed));
            }
            runtime.spawn(agent)?;
        }
        let reads_input = kinds.is_some() || engines.iter().any(|engine| !engine.console.is_autonomous);
        Console::new(self, runtime, budget, is_ticked).run(reads_input, &engines, &self.agent)
    }

    /// Files of one name and several engines are the brains of one agent.
    fn members(&self) -> Result<Vec<Member>, Problems> {
        let mut members: Vec<Member> = Vec::new();
        for path in &self.files {
            let source = Source::read(path)?;
            let engine = engine_for(source.name())?;
            let name =
                Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let mut brains = members.iter_mut().flat_map(|member| &mut member.1);
            if let Some(shared) = brains.find(|brain| engine.console.is_shared && brain.0.name == engine.name)
            {
                shared.1.push(source);
                continue;
            }
            let has_room = |member: &&mut Member| {
                member.0 == name && member.1.iter().all(|brain| brain.0.name != engine.name)
            };
            match members.iter_mut().find(has_room) {
                Some(member) => member.1.push((engine, vec![source])),
                None => members.push((name, vec![(engine, vec![source])])),
            }
        }
        Ok(members)
    }

    fn load(
        &self,
        handle: Handle,
        (name, brains): &Member,
        is_alone: bool,
        kinds: Option<&[BrainKind]>,
        runtime: &mut Runtime<StubHost>,
    ) -> Result<Agent, Problems> {
        let (mut agent, mut limits) = (Agent::new(handle, name), Limits::default());
        for (engine, sources) in brains {
            let sources = &with_used_files_on_disk(sources)?;
            let mut words = Words::clone(&hosted::fit(sources, kinds.unwrap_or_default())?.words);
            for engine in ENGINES {
                words =
                    (engine.console.stand_ins)(sources, &words).into_iter().try_fold(words, Words::with)?;
            }
            runtime.add_kind(name, &["*"], StubHost::vocabulary(&words)?);
            runtime.load(sources)?;
            agent = agent.brain(sources[0].name());
            let budget = self.budget.unwrap_or(engine.console.budget);
            limits.endless =
                limits.endless.max(Some(if engine.console.is_autonomous { LONGEST_QUERY } else { budget }));
            // Several take turns step by step, as they do in Jason.
            let alone = console::STEPS_A_MILLISECOND.min(self.budget.unwrap_or(u64::MAX)).max(1);
            limits.steps_a_turn = if is_alone { alone as u32 } else { 1 };
        }
        Ok(agent.limits(limits))
    }
}
