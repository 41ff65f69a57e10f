use std::sync::Arc;

use cunning_core::{Problem, Seed};
use cunning_engine::{ActionId, Identity, Input, Limits};
use cunning_expr::{Handle, Text, Value};
use smallvec::SmallVec;

use super::Runtime;
use crate::{CompiledBrain, Runner};

const MOST_BRAINS: usize = 16;

/// An agent to [`spawn`](Runtime::spawn).
#[derive(Clone, Debug)]
pub struct Agent {
    handle: Handle,
    name: String,
    brains: Vec<String>,
    parameters: Vec<(Text, Value)>,
    limits: Limits,
    seed: Option<Seed>,
}

impl Agent {
    /// The handle is the game's own id for it, such as its entity's. Others send it mail by its name, which also
    /// decides its random numbers. No two living agents share either.
    pub fn new(handle: Handle, name: &str) -> Agent {
        let (brains, parameters, limits, seed) = Default::default();
        Agent { handle, name: name.to_owned(), brains, parameters, limits, seed }
    }

    /// Adds a brain, by the name of a file that has been loaded.
    pub fn brain(mut self, file: &str) -> Agent {
        self.brains.push(file.to_owned());
        self
    }

    /// Gives its own value for a chart's variable, a fact that plans state, a lottery's `level`, and the like.
    /// Its brains have that before anything runs.
    pub fn parameter(mut self, name: &str, value: impl Into<Value>) -> Agent {
        self.parameters.push((Text::new(name), value.into()));
        self
    }

    /// Says how much each of its brains may do.
    pub fn limits(self, limits: Limits) -> Agent {
        Agent { limits, ..self }
    }

    /// Gives its first brain this seed, in place of one from the runtime's seed and its name.
    pub fn seed(self, seed: Seed) -> Agent {
        Agent { seed: Some(seed), ..self }
    }
}

/// An agent that has been spawned.
#[derive(Clone)]
pub(super) struct Character {
    pub handle: Handle,
    pub name: Arc<str>,
    pub explains: bool,
    pub brains: Seats,
}

/// Most agents have one brain, and a step then finds each beside the last.
pub(super) type Seats = SmallVec<[Seated; 1]>;

#[derive(Clone)]
pub(super) struct Seated {
    pub runner: Runner,
    /// An index into the runtime's kinds.
    pub kind: usize,
}

impl Character {
    /// The brains that can take an input. If none can, the refusal with a suggestion is the likeliest to be of use.
    pub fn takers(&self, input: &Input) -> Result<Vec<usize>, Problem> {
        let (mut takers, mut refusals) = (Vec::new(), Vec::new());
        for (index, brain) in self.brains.iter().enumerate() {
            brain
                .runner
                .brain()
                .admit(input.clone())
                .map_or_else(|problem| refusals.push(problem), |_| takers.push(index));
        }
        match refusals.into_iter().min_by_key(|problem| problem.help.is_none()) {
            Some(problem) if takers.is_empty() => Err(problem),
            _ => Ok(takers),
        }
    }

    /// Whether a brain that is not stopped took it. A question goes only to the first such brain.
    pub fn tell(&mut self, input: Input) -> Result<bool, Problem> {
        if let [Seated { runner, .. }] = &mut self.brains[..] {
            return runner.tell(input).map(|()| runner.fault().is_none());
        }
        let is_question = matches!(&input, Input::Mail(mail) if mail.is_question());
        self.takers(&input)?.into_iter().try_fold(false, |is_taken, index| {
            if is_taken && is_question {
                return Ok(true);
            }
            let runner = &mut self.brains[index].runner;
            runner.tell(input.clone()).map(|()| is_taken || runner.fault().is_none())
        })
    }
}

impl<W: 'static> Runtime<W> {
    /// Adds an agent, and returns its handle. Its brains start at its first turn.
    pub fn spawn(&mut self, agent: Agent) -> Result<Handle, Problem> {
        let Agent { handle, name, brains, parameters, limits, seed } = agent;
        if !(1..=MOST_BRAINS).contains(&brains.len()) {
            return Err(Problem::new(format!("`{name}` needs from 1 to {MOST_BRAINS} brains")));
        }
        brains.iter().try_for_each(|file| self.load_if_used(file))?;
        let loaded = brains.iter().map(|file| self.loaded(file)).collect::<Result<Vec<_>, _>>()?;
        CompiledBrain::check_parameters(&loaded.iter().map(|it| &it.brain).collect::<Vec<_>>(), &parameters)?;
        let (seed, name): (_, Arc<str>) = (seed.unwrap_or_else(|| self.seed.derive(&name, 0)), name.into());
        let seat = |(index, loaded): (u64, &super::Loaded)| {
            let seed = if index == 0 { seed } else { seed.derive("brain", index) };
            let identity = Identity { name: name.clone(), seed, parameters: parameters.clone(), limits };
            let runner =
                Runner::new(loaded.brain.clone(), identity).numbering_actions_from(ActionId(index << 48));
            Seated { runner, kind: loaded.kind }
        };
        let brains = (0..).zip(loaded).map(seat).collect();
        self.admit(handle, name, brains).map(|()| handle)
    }

    /// Takes an agent out, and ends its running actions and its questions. It is false if there was none of that handle.
    pub fn despawn(&mut self, agent: Handle, world: &mut W) -> bool {
        let Ok(place) = self.place(agent) else { return false };
        for brain in 0..self.character(place).brains.len() {
            self.call((place, brain), world, Runner::halt);
        }
        self.pass_on(place);
        self.characters[place] = None;
        self.places.remove(&agent);
        self.directory.remove(agent);
        self.flush_recording();
        true
    }

    pub(super) fn admit(&mut self, handle: Handle, name: Arc<str>, brains: Seats) -> Result<(), Problem> {
        if !self.directory.add(handle, &name) {
            return Err(taken(handle, &name, &self.directory));
        }
        self.places.insert(handle, self.characters.len());
        self.characters.push(Some(Character { handle, name, explains: false, brains }));
        Ok(())
    }
}

pub(super) fn taken(handle: Handle, name: &str, directory: &cunning_engine::Directory) -> Problem {
    Problem::new(match directory.name(handle) {
        Some(other) if **other != *name => {
            format!("`{name}` and `{other}` have the same handle, {}", handle.0)
        }
        _ => format!("two agents are called `{name}`"),
    })
}
