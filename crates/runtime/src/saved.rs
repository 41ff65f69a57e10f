use std::sync::Arc;
use std::time::Duration;

use cunning_core::Problem;
use cunning_engine::{ActionId, Actions, Identity, Input, Remap, SavedState, decode, encode};
use cunning_expr::{Event, Handle, Text};
use cunning_senses::Senses;
use serde::{Deserialize, Serialize};

use crate::ENGINES;
use crate::brain::DEEPEST;
use crate::questions::Questions;

const FORMAT: u32 = 1;
const AGENTS_FORMAT: u32 = 2;
const HEADER: &str = "cunning agents ";

/// One brain's whole state, by names. It carries a version. It holds numbers that JSON cannot, so store
/// [`to_bytes`](SavedBrain::to_bytes) unless your serde format is binary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedBrain {
    pub(crate) format: Format,
    pub(crate) identity: Identity,
    /// `None` if it has not started, or has been stopped.
    pub(crate) state: Option<SavedState>,
    pub(crate) fault: Option<Problem>,
    pub(crate) inbox: Vec<Input>,
    pub(crate) actions: Actions,
    pub(crate) questions: Option<Box<Questions>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Format(u32);

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(version: u32) -> Result<Format, String> {
        let refusal = || format!("this brain was saved in format {version}, and this release reads {FORMAT}");
        (version == FORMAT).then_some(Format(version)).ok_or_else(refusal)
    }
}

impl SavedBrain {
    /// From the save of an engine's typed calls, which converts to a [`SavedState`].
    pub fn new(identity: Identity, state: Option<SavedState>, fault: Option<Problem>) -> SavedBrain {
        SavedBrain {
            format: Format(FORMAT),
            identity,
            state,
            fault,
            inbox: Vec::new(),
            actions: Actions::default(),
            questions: None,
        }
    }

    /// Whose it is.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The same bytes on every machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// Reads what [`to_bytes`](SavedBrain::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<SavedBrain, Problem> {
        Format::try_from(decode::<u32>(bytes)?).map_err(Problem::new)?;
        decode(bytes)
    }

    /// Rewrites every handle, for a world whose entities got new ids when it was loaded. `None` gives `null`.
    pub fn remap_handles(&mut self, mut remap: impl FnMut(Handle) -> Option<Handle>) -> Result<(), Problem> {
        self.remap_within(&mut Remap(&mut remap), 0)
    }

    /// `depth` is the number of brains that it is inside.
    fn remap_within(&mut self, remap: &mut Remap<'_>, depth: usize) -> Result<(), Problem> {
        self.state.iter_mut().try_for_each(|state| remap_state(state, remap, depth))?;
        let arguments = self.actions.running.iter_mut().flat_map(|action| &mut action.arguments);
        let parameters = self.identity.parameters.iter_mut().map(|parameter| &mut parameter.1);
        arguments.chain(parameters).for_each(|value| *value = remap.value(*value));
        self.inbox.iter_mut().for_each(|input| input.remap_handles(remap));
        Ok(())
    }
}

/// In place of an engine's name, for a brain that runs others.
pub(crate) const MIXED: &str = "mixed";

/// It has the version of the [`SavedBrain`] that holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mixed {
    pub own: SavedState,
    pub runs: Vec<(Text, Option<ActionId>, SavedBrain)>,
    pub counts: Counts,
    pub ends: Vec<(ActionId, Event)>,
}

impl Mixed {
    pub fn read(state: SavedState) -> Result<Mixed, Problem> {
        let (runs, counts, ends) = Default::default();
        if state.engine == MIXED {
            decode(&state.bytes)
        } else {
            Ok(Mixed { own: state, runs, counts, ends })
        }
    }

    fn remap_handles(bytes: &[u8], remap: &mut Remap<'_>, depth: usize) -> Result<Vec<u8>, Problem> {
        let mut mixed: Mixed = decode(bytes)?;
        if depth >= DEEPEST {
            return Err(Problem::new("the save is damaged"));
        }
        remap_state(&mut mixed.own, remap, depth + 1)?;
        mixed.runs.iter_mut().try_for_each(|run| run.2.remap_within(remap, depth + 1))?;
        Ok(encode(&mixed))
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// Of brains that were started. Each has a seed of its own.
    pub runs: u64,
    /// Of the actions of the brains at each depth below.
    pub actions: [u64; DEEPEST],
}

fn remap_state(state: &mut SavedState, remap: &mut Remap<'_>, depth: usize) -> Result<(), Problem> {
    let SavedState { engine: name, bytes } = state;
    *bytes = match ENGINES.iter().find(|engine| engine.name == name) {
        Some(engine) => (engine.remap_handles)(bytes, remap)?,
        None if name == MIXED => Mixed::remap_handles(bytes, remap, depth)?,
        None => return Err(Problem::new(format!("this build has no engine `{name}`"))),
    };
    Ok(())
}

/// All of a game's agents. Its bytes are a line that names the format and its version, and then postcard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedAgents {
    /// The game time.
    pub clock: Duration,
    /// The studio's count of that.
    pub tick: u32,
    /// In the order of their turns.
    pub agents: Vec<SavedAgent>,
    /// Of those that were saved with their senses.
    pub senses: Vec<(Handle, Senses)>,
}

/// One of [`SavedAgents`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedAgent {
    /// The game's id for it.
    pub handle: Handle,
    /// By which others send it mail.
    pub name: Arc<str>,
    /// Each with the name of its file.
    pub brains: Vec<(String, SavedBrain)>,
}

impl SavedAgents {
    /// The same bytes on every machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        [format!("{HEADER}{AGENTS_FORMAT}\n").into_bytes(), encode(self)].concat()
    }

    /// Reads what [`to_bytes`](SavedAgents::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<SavedAgents, Problem> {
        let rest = bytes
            .strip_prefix(HEADER.as_bytes())
            .ok_or_else(|| Problem::new("this is not a save of Cunning's agents"))?;
        if let Some(body) = rest.strip_prefix(b"1\n") {
            return decode(body).map(|(clock, tick, agents)| SavedAgents {
                clock,
                tick,
                agents,
                senses: Vec::new(),
            });
        }
        let body = rest.strip_prefix(format!("{AGENTS_FORMAT}\n").as_bytes());
        decode(body.ok_or_else(|| {
            Problem::new(format!(
                "these agents are in a later format than {AGENTS_FORMAT}, which this release reads"
            ))
        })?)
    }

    /// Rewrites every handle. An agent whose own handle gives `None` is left out.
    pub fn remap_handles(&mut self, mut remap: impl FnMut(Handle) -> Option<Handle>) -> Result<(), Problem> {
        self.agents.retain_mut(|agent| remap(agent.handle).map(|handle| agent.handle = handle).is_some());
        self.senses.retain_mut(|(agent, senses)| {
            senses.remap_ids(|id| remap(Handle(id)).map(u64::from));
            remap(*agent).map(|handle| *agent = handle).is_some()
        });
        let mut brains = self.agents.iter_mut().flat_map(|agent| &mut agent.brains);
        brains.try_for_each(|(_, brain)| brain.remap_handles(&mut remap))
    }
}
