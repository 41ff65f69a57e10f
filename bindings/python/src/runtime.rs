//! `cunning.Runtime`, which hosts the agents of a game that is written in Python.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, TryLockError};

use cunning_logic::prolog::atom;
use cunning_runtime::{
    ActionId, Agent, Content, Handle, Input, Mail, Output, Problem, Problems, RecordOptions, Report, Seed,
    Source, Symbol, Words,
};
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping};
use pyo3::{PyTraverseError, PyVisit};

use crate::callbacks::{Callback, World};
use crate::convert::{Dict, Text, class, duration, entries, raise};
use crate::shapes::Shape;
use crate::state::BrainState;
use crate::terms::Spelling::Shared;
use crate::values::{remapping, to_python};
use crate::{inputs, reports, senses, vocabulary};

type Core = cunning_runtime::Runtime<World>;

#[pyclass(frozen, generic, weakref, module = "cunning")]
pub struct Runtime {
    hosted: Mutex<Hosted>,
    /// A cycle through a function passes through this list, which the garbage collector can clear.
    functions: Py<PyList>,
    entities: Option<Py<PyAny>>,
}

struct Hosted {
    core: Core,
    /// The reports of steps that raised, for the next that does not.
    unreturned: Vec<Report>,
}

impl Runtime {
    /// It never waits: the holder may be this thread, further up its stack.
    fn lock(&self) -> PyResult<MutexGuard<'_, Hosted>> {
        match self.hosted.try_lock() {
            Ok(hosted) => Ok(hosted),
            Err(TryLockError::Poisoned(hosted)) => Ok(hosted.into_inner()),
            Err(TryLockError::WouldBlock) => Err(PyRuntimeError::new_err(
                "the runtime is in the middle of a call, so neither a word's function nor another thread can use it; \
                 note what is to be done, and do it once that call has returned",
            )),
        }
    }

    /// Makes a call that may reach the game's functions. What those raise comes before any error of its own.
    fn in_world<T, E: Into<Problems>>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mut Hosted, &mut World) -> Result<T, E>,
    ) -> PyResult<T> {
        let mut world =
            World::new(self.functions.clone_ref(py), self.entities.as_ref().map(|it| it.clone_ref(py)));
        let result = call(&mut *self.lock()?, &mut world);
        world.raise_failures(py).and(result.map_err(raise))
    }

    fn give_turns<'py>(
        &self,
        py: Python<'py>,
        turns: impl FnOnce(&mut Core, &mut World) -> Vec<Report>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.in_world(py, |hosted, world| {
            hosted.unreturned.extend(turns(&mut hosted.core, world));
            Ok::<_, Problem>(())
        })?;
        let said = std::mem::take(&mut self.lock()?.unreturned);
        said.iter().map(|report| reports::report(py, report)).collect()
    }

    /// Builds an input by the words of an agent's brains.
    fn by_words(&self, agent: u64, build: impl FnOnce(&[&Words]) -> PyResult<Input>) -> PyResult<Input> {
        let hosted = self.lock()?;
        build(&hosted.core.brains(Handle(agent)).map(|runner| &**runner.brain().words()).collect::<Vec<_>>())
    }

    fn give(&self, agent: u64, input: Input) -> PyResult<()> {
        self.lock()?.core.tell(Handle(agent), input).map_err(raise)
    }
}

fn named(name: &str, source: Text) -> PyResult<Source> {
    Ok(source.read(name)?.renamed(name))
}

fn callable<'a, 'py>(name: &str, given: &'a Bound<'py, PyAny>) -> PyResult<&'a Bound<'py, PyAny>> {
    let error = || PyTypeError::new_err(format!("`{name}` must be a function, such as a lambda"));
    given.is_callable().then_some(given).ok_or_else(error)
}

#[pymethods]
impl Runtime {
    #[new]
    #[pyo3(signature = (words, entities = None, *, seed = 1))]
    fn new(words: &Bound<'_, PyAny>, entities: Option<Py<PyAny>>, seed: u64) -> PyResult<Runtime> {
        let functions = PyList::empty(words.py());
        let core = Core::new(vocabulary::bind(words, &functions)?, Seed(seed));
        let hosted = Mutex::new(Hosted { core, unreturned: Vec::new() });
        Ok(Runtime { hosted, functions: functions.unbind(), entities })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.functions)?;
        visit.call(&self.entities)
    }

    fn add_kind(&self, name: &str, files: Vec<String>, words: &Bound<'_, PyAny>) -> PyResult<()> {
        let words = vocabulary::bind(words, self.functions.bind(words.py()))?;
        self.lock()?.core.add_kind(name, &files.iter().map(String::as_str).collect::<Vec<_>>(), words);
        Ok(())
    }

    fn load_folder(&self, path: PathBuf) -> PyResult<()> {
        self.lock()?.core.load_folder(path).map_err(raise)
    }

    fn load_all(&self, files: &Bound<'_, pyo3::types::PyMapping>) -> PyResult<()> {
        let read = |item: Bound<'_, PyAny>| {
            item.extract().and_then(|(name, source): (String, Text)| named(&name, source))
        };
        let sources = files.items()?.iter().map(read).collect::<PyResult<Vec<_>>>()?;
        self.lock()?.core.load_all(sources).map_err(raise)
    }

    #[pyo3(signature = (name, source, *, joined_with = None))]
    fn load(&self, name: &str, source: Text, joined_with: Dict) -> PyResult<()> {
        let others = entries(joined_with)?.into_iter().map(|(name, source)| named(&name, source.extract()?));
        let sources = [named(name, source)].into_iter().chain(others).collect::<PyResult<Vec<_>>>()?;
        self.lock()?.core.load(&sources).map_err(raise)
    }

    fn reload<'py>(&self, py: Python<'py>, name: &str, source: Text) -> PyResult<Bound<'py, PyAny>> {
        let source = named(name, source)?;
        reports::reload_report(py, &self.in_world(py, |hosted, world| hosted.core.reload(source, world))?)
    }

    fn reload_folders(&self, py: Python<'_>) -> PyResult<()> {
        self.in_world(py, |hosted, world| {
            hosted.core.reload_folders(world);
            Ok::<_, Problem>(())
        })
    }

    #[pyo3(signature = (agent, name, /, *brains, parameters = None, seed = None, limits = None))]
    fn spawn(
        &self,
        agent: u64,
        name: &str,
        brains: Vec<String>,
        parameters: Dict,
        seed: Option<u64>,
        limits: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let agent = Agent::new(Handle(agent), name).limits(inputs::limits(limits)?);
        let mut agent = brains.iter().fold(agent, |agent, file| agent.brain(file));
        for (name, value) in inputs::named_values(&[], parameters)? {
            agent = agent.parameter(name.as_str(), value);
        }
        let agent = seed.map(Seed).into_iter().fold(agent, Agent::seed);
        self.lock()?.core.spawn(agent).map(drop).map_err(raise)
    }

    fn despawn(&self, py: Python<'_>, agent: u64) -> PyResult<bool> {
        self.in_world(py, |hosted, world| Ok::<_, Problem>(hosted.core.despawn(Handle(agent), world)))
    }

    fn step<'py>(&self, py: Python<'py>, seconds: f64) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let elapsed = duration(seconds)?;
        self.give_turns(py, |core, world| core.step(elapsed, world))
    }

    fn catch_up<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.give_turns(py, Core::catch_up)
    }

    #[getter]
    fn activity<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let activity = self.lock()?.core.activity();
        let next_alarm = activity.next_alarm.map(|time| time.as_secs_f64());
        class(py, "Activity")?.call1((activity.is_busy, next_alarm, activity.steps))
    }

    #[pyo3(signature = (agent, event, /, **data))]
    fn tell(&self, agent: u64, event: &str, data: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        self.give(agent, self.by_words(agent, |words| inputs::event(words, event, data, true))?)
    }

    fn perceive(&self, agent: u64, percepts: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        self.give(agent, inputs::percepts(&percepts, Shared)?)
    }

    fn adopt(&self, agent: u64, goal: &Bound<'_, PyAny>) -> PyResult<()> {
        self.give(agent, inputs::goal(goal, Shared)?)
    }

    fn mail(&self, agent: u64, sender: &str, force: &str, literal: &Bound<'_, PyAny>) -> PyResult<()> {
        let literal = Shared.term_of(literal, str::parse)?;
        let content = Content::Message { force: Some(Symbol::new(force)), literal, question: 0 };
        let to = self.lock()?.core.brains(Handle(agent)).next().map(|runner| runner.identity().name.clone());
        self.give(agent, Input::Mail(Mail { from: sender.into(), to: to.unwrap_or_default(), content }))
    }

    #[pyo3(signature = (agent, choice, tickets = None, /, **facts))]
    fn choose(
        &self,
        py: Python<'_>,
        agent: u64,
        choice: String,
        tickets: Option<Vec<Bound<'_, PyAny>>>,
        facts: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Option<String>> {
        let question = self.by_words(agent, |words| {
            let tickets = tickets.map(|all| all.iter().map(|it| inputs::ticket(words, it)).collect());
            Ok(Input::Choose {
                choice,
                facts: inputs::named_values(words, facts)?,
                tickets: tickets.transpose()?,
            })
        })?;
        self.in_world(py, |hosted, world| hosted.core.choose_by(Handle(agent), question, world))
    }

    fn reward(&self, agent: u64, reward: f64) -> PyResult<()> {
        self.give(agent, Input::Reward(reward))
    }

    fn request<'py>(
        &self,
        py: Python<'py>,
        centre: u64,
        who: &str,
        primitive: &Bound<'_, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let request =
            Input::Request { who: atom(who), call: Shared.term_of(primitive, cunning_tuples::parse)? };
        let answers = self.in_world(py, |hosted, world| hosted.core.ask(Handle(centre), request, world))?;
        let reply =
            answers.iter().find_map(|it| if let Output::Reply(reply) = it { Some(reply) } else { None });
        reports::reply(py, reply.ok_or_else(|| raise(Problem::new("the centre gave no reply")))?)
    }

    fn withdraw(&self, centre: u64, who: &str) -> PyResult<()> {
        self.give(centre, Input::Withdraw(atom(who)))
    }

    #[pyo3(signature = (agent, action, succeeded = true))]
    fn finish(&self, agent: u64, action: u64, succeeded: bool) -> PyResult<bool> {
        Ok(self.lock()?.core.finish(Handle(agent), ActionId(action), succeeded))
    }

    #[pyo3(signature = (agent, explains = true))]
    fn explain(&self, agent: u64, explains: bool) -> PyResult<()> {
        self.lock()?.core.explain(Handle(agent), explains).map_err(raise)
    }

    #[getter]
    fn agents<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.lock()?.core.agents().map(|agent| to_python(py, agent)).collect()
    }

    fn brains(&self, agent: u64) -> PyResult<Vec<BrainState>> {
        Ok(self.lock()?.core.brains(Handle(agent)).cloned().map(BrainState).collect())
    }

    fn doing(&self, agent: u64) -> PyResult<Option<String>> {
        Ok(self.lock()?.core.doing(Handle(agent)))
    }

    fn faults<'py>(&self, py: Python<'py>) -> PyResult<BTreeMap<u64, Vec<Bound<'py, PyAny>>>> {
        let (core, mut faults) = (&self.lock()?.core, BTreeMap::<_, Vec<_>>::new());
        for agent in core.agents() {
            for fault in core.brains(agent).filter_map(|runner| runner.fault()) {
                faults.entry(agent.0).or_default().push(reports::problem(py, fault)?);
            }
        }
        Ok(faults)
    }

    fn keep_senses(&self, find: &Bound<'_, PyAny>) -> PyResult<()> {
        let functions = self.functions.bind(find.py());
        functions.append(callable("find", find)?)?;
        let find = Callback { index: functions.len() - 1, word: "keep_senses".to_owned() };
        senses::keep(&mut self.lock()?.core, find);
        Ok(())
    }

    fn save(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.in_world(py, |hosted, world| Ok::<_, Problem>(hosted.core.save_with_senses(world)))
    }

    #[pyo3(signature = (saved, handles = None))]
    fn restore<'py>(
        &self,
        py: Python<'py>,
        saved: &[u8],
        handles: Option<&Bound<'_, PyMapping>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let remap = remapping(handles)?;
        let report = self.in_world(py, |hosted, world| hosted.core.restore(saved, remap, world))?;
        reports::reload_report(py, &report)
    }

    fn manifest(&self) -> PyResult<String> {
        Ok(self.lock()?.core.manifest().to_json())
    }

    #[pyo3(signature = (game, port = 0))]
    fn attach_studio(&self, game: &str, port: u16) -> PyResult<u16> {
        Ok(self.lock()?.core.attach_studio(game, port)?)
    }

    #[pyo3(signature = (game, *, always = Vec::new(), memory = None, most_brains = None, on_fault = None))]
    fn record(
        &self,
        game: &str,
        always: Vec<String>,
        memory: Option<usize>,
        most_brains: Option<u32>,
        on_fault: Option<PathBuf>,
    ) -> PyResult<()> {
        let options = memory.into_iter().fold(RecordOptions::new(game).always(always), RecordOptions::memory);
        let options = most_brains.into_iter().fold(options, RecordOptions::most_brains);
        self.lock()?.core.record(on_fault.into_iter().fold(options, RecordOptions::on_fault)).map_err(raise)
    }

    #[getter]
    fn is_recording(&self) -> PyResult<bool> {
        Ok(self.lock()?.core.is_recording())
    }

    fn recording(&self) -> PyResult<Option<Vec<u8>>> {
        Ok(self.lock()?.core.recording())
    }

    fn write_recording(&self, path: PathBuf) -> PyResult<()> {
        self.lock()?.core.write_recording(path).map_err(raise)
    }

    fn draw(&self, layer: &str, shapes: &Bound<'_, PyAny>) -> PyResult<()> {
        let shapes = callable("shapes", shapes)?;
        if self.is_recording()? {
            // Outside the lock, so that a label can say what an agent is `doing`.
            let shapes = shapes.call0()?.try_iter()?.map(|shape| Ok(shape?.cast::<Shape>()?.get().0.clone()));
            let shapes = shapes.collect::<PyResult<Vec<_>>>()?;
            self.lock()?.core.draw(layer, || shapes);
        }
        Ok(())
    }

    fn is_paused(&self, py: Python<'_>) -> PyResult<bool> {
        self.in_world(py, |hosted, world| Ok::<_, Problem>(hosted.core.is_paused(world)))
    }

    fn offer_saves(&self, save: &Bound<'_, PyAny>, load: &Bound<'_, PyAny>) -> PyResult<()> {
        let functions = self.functions.bind(save.py());
        let keep = |word: &str, function| {
            functions.append(callable(word, function)?)?;
            PyResult::Ok(Callback { index: functions.len() - 1, word: word.to_owned() })
        };
        let (save, load) = (keep("save", save)?, keep("load", load)?);
        // A save that raised has been reported, and there is nothing of it to load.
        self.lock()?.core.offer_saves(
            move |world| world.call(&save, None),
            move |world, saved| saved.iter().for_each(|saved| drop(world.call(&load, Some(saved)))),
        );
        Ok(())
    }

    fn mark(&self, text: &str) -> PyResult<()> {
        self.lock()?.core.mark(text);
        Ok(())
    }
}
