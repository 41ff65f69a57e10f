//! All of a game's agents: their files, their turns and their mail.

mod agent;
mod debugging;
mod files;
mod forks;
mod report;
mod save;
mod senses;

use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;
use std::time::Duration;

use cunning_attach::Manifest;
use cunning_core::{BrainKind, Host, Problem, Reading, Seed, Source};
use cunning_engine::{ActionId, Activity, Directory, Input, Mail, Output, Reply, ReplyStatus, Vocabulary};
use cunning_expr::Handle;
use cunning_logic::Lifecycle;
use cunning_logic::prolog::atom;

pub use self::agent::Agent;
use self::agent::Character;
pub use self::files::brains_in_folder;
use self::files::{Folder, Loaded};
use self::forks::Saves;
pub use self::report::Report;
use crate::{CallBuffer, IS_SHIPPING, Recorder, Runner, StepContext};

/// The host of a [`Runtime`]'s vocabularies: `Vocabulary<In<World>>`. Their functions are given a [`Me`].
pub struct In<W>(PhantomData<fn() -> W>);

impl<W: 'static> Host for In<W> {
    type Context<'a> = Me<'a, W>;
}

/// The agent whose brain is asking, and its world.
pub struct Me<'a, W> {
    /// As it was spawned.
    pub id: Handle,
    /// What was lent to the runtime for this call.
    pub world: &'a mut W,
}

struct Kind<W: 'static> {
    described: BrainKind,
    vocabulary: Vocabulary<In<W>>,
}

/// Hosts the brains of a game whose world is a `W`. The same seed, files and calls give the same run.
pub struct Runtime<W: 'static> {
    seed: Seed,
    /// Of two that have a file, the later counts.
    kinds: Vec<Kind<W>>,
    /// By the name of the first file.
    brains: BTreeMap<String, Loaded>,
    folders: Vec<Folder>,
    /// The last edit of each file, if that was not taken up.
    refused: BTreeMap<String, Source>,
    /// In the order spawned. One that is despawned leaves a gap until the next step.
    characters: Vec<Option<Character>>,
    places: HashMap<Handle, usize>,
    directory: Directory,
    clock: Duration,
    tick: u32,
    activity: Activity,
    recorder: Option<Box<Recorder>>,
    /// Those that the recorder is yet to be given.
    calls: CallBuffer,
    saves: Option<Saves<W>>,
    senses: Option<senses::LendSenses<W>>,
    outputs: Vec<Output>,
    /// For the next step to return.
    reports: Vec<Report>,
}

impl<W: 'static> Runtime<W> {
    /// Every brain may use these words, unless its file is given a [kind](Runtime::add_kind) of its own.
    pub fn new(words: impl Into<Vocabulary<In<W>>>, seed: Seed) -> Runtime<W> {
        let (kinds, brains, folders, refused, characters, places) = Default::default();
        let (directory, clock, tick, activity, recorder, calls, saves, outputs, reports) = Default::default();
        let mut runtime = Runtime {
            seed,
            kinds,
            brains,
            folders,
            refused,
            characters,
            places,
            directory,
            clock,
            tick,
            activity,
            recorder,
            calls,
            saves,
            senses: None,
            outputs,
            reports,
        };
        runtime.add_kind("any", &["*"], words);
        runtime
    }

    /// Gives other words to the files that are loaded from now on and fit one of these patterns, such as `captain*.asl`.
    pub fn add_kind(&mut self, name: &str, files: &[&str], words: impl Into<Vocabulary<In<W>>>) {
        let vocabulary = words.into();
        let described = vocabulary.words().kind(name, files);
        self.recorder_mut().into_iter().for_each(|recorder| recorder.describe_kind(described.clone()));
        self.kinds.push(Kind { described, vocabulary });
    }

    /// Its kinds and their words, for `cunning check --host` and the other commands.
    pub fn manifest(&self) -> Manifest {
        Manifest::of_kinds(self.kinds.iter().rev().map(|kind| kind.described.clone()).collect())
    }

    /// Gives each agent its turn, in the order spawned, and each of its brains in the order given.
    ///
    /// It returns what they have said since the last step, faults among it. No fault stops another agent.
    #[must_use = "it holds the brains' faults and warnings, which someone should see"]
    pub fn step(&mut self, elapsed: Duration, world: &mut W) -> Vec<Report> {
        self.clock = self.clock.saturating_add(elapsed);
        // In a game of turns no time may pass at all, and the studio must still tell its steps apart.
        self.tick = Recorder::tick_at(self.clock).max(self.tick.saturating_add(elapsed.is_zero().into()));
        self.close_gaps();
        self.begin_frame(world);
        self.record_senses(world);
        self.give_turns(world, |runner, context| runner.step(elapsed, context))
    }

    /// Starts the agents that are new, and has all take what they have been told, with no time passing.
    #[must_use = "it holds the brains' faults and warnings, which someone should see"]
    pub fn catch_up(&mut self, world: &mut W) -> Vec<Report> {
        self.give_turns(world, |runner, context| {
            runner.catch_up(context);
            Activity::default()
        })
    }

    /// How the last step ended, for all the brains together. It is busy too if mail was delivered in it.
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// Gives an agent something to take at its next step, such as an `Event`. Each of its brains that can take it does,
    /// and it is an error if none can.
    pub fn tell(&mut self, agent: Handle, input: impl Into<Input>) -> Result<(), Problem> {
        let place = self.place(agent)?;
        self.character(place).tell(input.into()).map(drop)
    }

    /// Has an agent take something now, after whatever it was told before. It returns the choices and replies that
    /// follow; whatever else is said comes with the next step.
    pub fn ask(
        &mut self,
        agent: Handle,
        input: impl Into<Input>,
        world: &mut W,
    ) -> Result<Vec<Output>, Problem> {
        let (place, input) = (self.place(agent)?, input.into());
        let (mut answers, mut refusal) = (Vec::new(), None);
        for brain in self.character(place).takers(&input)? {
            self.call((place, brain), world, Runner::catch_up);
            self.pass_on(place);
            let runner = &mut self.character(place).brains[brain].runner;
            runner.fault().cloned().map_or_else(|| runner.tell(input.clone()), Err)?;
            self.call((place, brain), world, Runner::catch_up);
            let is_for_the_asker = |output: &mut Output| match output {
                Output::Reply(reply) => !matches!(reply.status, ReplyStatus::Served(_)),
                _ => matches!(output, Output::Chose { .. } | Output::Refused(_)),
            };
            for output in self.outputs.extract_if(.., is_for_the_asker) {
                if let Output::Refused(problem) = output {
                    refusal = Some(problem)
                } else {
                    answers.push(output)
                }
            }
            self.pass_on(place);
        }
        self.flush_recording();
        refusal.map_or(Ok(answers), Err)
    }

    /// Asks an agent's lottery, or its cases, for an option. `None` if all are blocked. For a draw among your own
    /// tickets, pass [`Input::draw`] to [`Runtime::choose_by`].
    pub fn choose(&mut self, agent: Handle, choice: &str, world: &mut W) -> Result<Option<String>, Problem> {
        self.choose_by(agent, Input::choose(choice), world)
    }

    /// The same, for any [`Input::Choose`].
    pub fn choose_by(
        &mut self,
        agent: Handle,
        question: Input,
        world: &mut W,
    ) -> Result<Option<String>, Problem> {
        let mut answers = self.ask(agent, question, world)?.into_iter();
        Ok(answers.find_map(|output| if let Output::Chose { option, .. } = output { option } else { None }))
    }

    /// Makes a request of an agent's tuple centre in the name of `who`, from text such as `in(token)`.
    /// For one that you have built as a term, [`ask`](Runtime::ask) takes [`Input::Request`].
    pub fn request(
        &mut self,
        centre: Handle,
        who: &str,
        request: &str,
        world: &mut W,
    ) -> Result<Reply, Problem> {
        let call = cunning_logic::prolog::Reader::new(&Source::new("request", request))?.only_term()?.term;
        let mut answers = self.ask(centre, Input::Request { who: atom(who), call }, world)?.into_iter();
        let reply =
            answers.find_map(|output| if let Output::Reply(reply) = output { Some(reply) } else { None });
        reply.ok_or_else(|| Problem::new("the centre gave no reply"))
    }

    /// Ends a running action without waiting to be asked. It is false if the agent no longer wants that one.
    pub fn finish(&mut self, agent: Handle, action: ActionId, succeeded: bool) -> bool {
        let Ok(place) = self.place(agent) else { return false };
        self.character(place).brains.iter_mut().any(|brain| brain.runner.finish(action, succeeded))
    }

    /// Whether the steps return an agent's decisions, with their reasons. That changes none of them.
    pub fn explain(&mut self, agent: Handle, explains: bool) -> Result<(), Problem> {
        let place = self.place(agent)?;
        self.character(place).explains = explains;
        Ok(())
    }

    /// Every agent's handle, in the order spawned.
    pub fn agents(&self) -> impl Iterator<Item = Handle> {
        self.characters.iter().flatten().map(|character| character.handle)
    }

    /// An agent's brains, to read their states, faults and running actions.
    pub fn brains(&self, agent: Handle) -> impl Iterator<Item = &Runner> {
        let character = self.places.get(&agent).and_then(|&place| self.characters[place].as_ref());
        character.into_iter().flat_map(|character| &character.brains).map(|brain| &brain.runner)
    }

    /// A few words on what an agent's first brain is about, such as its states or its goals.
    pub fn doing(&self, agent: Handle) -> Option<String> {
        self.brains(agent).next()?.doing()
    }

    /// What each of an agent's brains knows: the facts as it would read them now, and its own variables or beliefs.
    pub fn knows(&self, agent: Handle, world: &mut W) -> Vec<Vec<Reading>> {
        let character = self.places.get(&agent).and_then(|&place| self.characters[place].as_ref());
        let mut me = Me { id: agent, world };
        let seats = character.into_iter().flat_map(|character| &character.brains);
        seats
            .map(|seat| seat.runner.knows(&self.kinds[seat.kind].vocabulary.bind(&mut me), &self.directory))
            .collect()
    }

    fn place(&self, agent: Handle) -> Result<usize, Problem> {
        self.places
            .get(&agent)
            .copied()
            .ok_or_else(|| Problem::new(format!("there is no agent with the handle {}", agent.0)))
    }

    fn character(&mut self, place: usize) -> &mut Character {
        self.characters[place].as_mut().expect("a place that is listed is filled")
    }

    fn give_turns(
        &mut self,
        world: &mut W,
        turn: impl Fn(&mut Runner, &mut StepContext<'_>) -> Activity,
    ) -> Vec<Report> {
        let mut activity = Activity::default();
        self.activity = activity;
        for place in 0..self.characters.len() {
            for brain in 0..self.characters[place].as_ref().map_or(0, |character| character.brains.len()) {
                activity = activity.and(self.call((place, brain), world, &turn));
                if !self.outputs.is_empty() {
                    self.pass_on(place);
                }
            }
        }
        self.activity = self.activity.and(activity);
        self.directory.free_reserved();
        self.flush_recording();
        std::mem::take(&mut self.reports)
    }

    fn close_gaps(&mut self) {
        if self.characters.len() > self.places.len() {
            self.characters.retain(Option::is_some);
            self.places = self.agents().zip(0..).collect();
        }
    }

    /// Makes a call on one brain. What it says is left in `outputs`.
    fn call<T>(
        &mut self,
        (place, brain): (usize, usize),
        world: &mut W,
        call: impl FnOnce(&mut Runner, &mut StepContext<'_>) -> T,
    ) -> T {
        let character = self.characters[place].as_mut().expect("a place that is listed is filled");
        let (id, seat) = ((character.handle, brain as u8), &mut character.brains[brain]);
        let mut me = Me { id: character.handle, world };
        let environment = &mut self.kinds[seat.kind].vocabulary.bind(&mut me);
        let (directory, explains, tick) = (&self.directory, character.explains, self.tick);
        let context = &mut StepContext {
            environment,
            outputs: &mut self.outputs,
            directory,
            explains,
            tick,
            taping: None,
        };
        let recorder = self.recorder.as_deref().filter(|_| !IS_SHIPPING).map(|it| (it, &mut self.calls));
        Recorder::observe(recorder, id, &mut seat.runner, context, call)
    }

    /// Delivers the mail that a brain has sent, and keeps the rest of what it said for the host.
    #[inline(never)]
    fn pass_on(&mut self, place: usize) {
        let mut last_refusal = None;
        for output in std::mem::take(&mut self.outputs) {
            let output = match output {
                Output::Mail(mail) => {
                    // A full inbox would refuse thousands of letters in the same words.
                    let is_new = |it: &Problem| last_refusal.replace(it.clone()).as_ref() != Some(it);
                    let refusal = self.deliver(mail).err().filter(is_new);
                    refusal.map(|problem| Output::Problem(problem.into_warning()))
                }
                Output::Service { name, is_offered } => {
                    let agent = self.character(place).handle;
                    self.directory.list_service(agent, &name, is_offered);
                    // Another agent may have subscribed to it.
                    self.activity.is_busy = true;
                    None
                }
                Output::Lifecycle(Lifecycle::Create { ref name, .. }) => {
                    self.directory.reserve(name);
                    Some(output)
                }
                other => Some(other),
            };
            let character = self.character(place);
            let (agent, about) = (Some(character.handle), character.name.clone());
            self.reports.extend(output.map(|output| Report { agent, about, output }));
        }
    }

    /// A question that nobody will read is answered `false`, so that its asker does not wait for ever.
    fn deliver(&mut self, mail: Mail) -> Result<(), Problem> {
        self.activity.is_busy = true;
        let (no, to, may_be_lost) = (mail.answer(false.into()), mail.to.clone(), mail.ends_a_question());
        let delivered = match self.directory.handle(&to) {
            Some(agent) => self.place(agent).and_then(|place| self.character(place).tell(Input::Mail(mail))),
            None => {
                let known = self.directory.names_near(&to);
                Err(Problem::new(format!("there is no agent `{to}` to send to")).suggesting(&to, known))
            }
        };
        no.filter(|_| delivered != Ok(true)).map(|no| self.deliver(no));
        if may_be_lost { Ok(()) } else { delivered.map(drop) }
    }
}
