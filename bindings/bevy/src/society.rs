//! What concerns all brains together, whichever plugins run them: their names, their mail and their save.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use cunning_runtime::{
    Directory, Handle, Input, Mail, Problem, Role, Runner, SavedAgent, SavedAgents, SavedBrain, Words,
};

use crate::brain::Thinker;
use crate::{Brain, Engine, Fault, Perception};

/// How a vocabulary refers to an entity.
pub fn handle_of(entity: Entity) -> Handle {
    Handle(entity.to_bits())
}

#[derive(Resource, Default)]
pub struct Society {
    pub directory: Directory,
    /// For the names of those that have none of their own.
    numbered: u64,
    plugins: Vec<Plugged>,
    /// Of every plugin's vocabulary.
    pub facts: BTreeSet<String>,
}

/// Reaches an entity's brain of one plugin.
#[derive(Clone, Copy)]
struct Plugged {
    /// Whether one that is not stopped took it; `None` if the entity has no such brain.
    deliver: fn(&mut World, Entity, &Mail) -> Option<Result<bool, Problem>>,
    save: fn(&World, Entity) -> Option<Runner>,
}

impl Society {
    /// Gives the plugin's bit among a [`Thinker`]'s.
    pub fn plug<E: Engine>(&mut self, words: &Words) -> u64 {
        self.facts.extend(words.with_role(Role::Fact).map(|fact| fact.1.name.clone()));
        self.plugins.push(Plugged {
            deliver: |world, entity, mail| {
                let brain = world.get_mut::<Brain<E>>(entity)?.into_inner();
                let admitted = match &brain.runner {
                    Some(runner) => runner.brain().admit(Input::Mail(mail.clone())),
                    None => Ok(Input::Mail(mail.clone())),
                };
                Some(admitted.map(|input| {
                    brain.news.push(input);
                    brain.runner.as_ref().is_none_or(|runner| runner.fault().is_none())
                }))
            },
            save: |world, entity| {
                let brain = world.get::<Brain<E>>(entity)?;
                let mut runner = brain.runner.clone()?;
                // What it would refuse at its next turn need not be kept.
                brain.news.iter().for_each(|input| _ = runner.tell(input.clone()));
                Some(runner)
            },
        });
        1 << (self.plugins.len() - 1).min(63)
    }

    /// An entity goes by its `Name` if no other has that, and else by a numbered one.
    pub fn enrol(&mut self, entity: Entity, name: Option<&Name>) {
        let (handle, own) = (handle_of(entity), name.map(Name::as_str));
        let mut is_listed = self.directory.name(handle).is_some()
            || own.is_some_and(|name| self.directory.add(handle, &name.into()));
        while !is_listed {
            self.numbered += 1;
            is_listed =
                self.directory.add(handle, &format!("{}_{}", own.unwrap_or("agent"), self.numbered).into());
        }
    }
}

pub fn forget(gone: On<Remove<Thinker>>, mut society: ResMut<Society>) {
    society.directory.remove(handle_of(gone.entity));
}

/// A question that nobody will read is answered `false`, so that its asker does not wait for ever.
pub fn deliver(world: &mut World, sender: Entity, mail: &Mail) {
    let society = world.resource::<Society>();
    let (receiver, plugins) =
        (society.directory.handle(&mail.to).map(|it| Entity::from_bits(it.0)), society.plugins.clone());
    let mut results = Vec::new();
    for plugin in plugins {
        if !(mail.is_question() && results.contains(&Ok(true))) {
            results.extend(receiver.and_then(|receiver| (plugin.deliver)(world, receiver, mail)));
        }
    }
    if !mail.ends_a_question() && !results.iter().any(Result::is_ok) {
        let problem = results.iter().find_map(|result| result.clone().err());
        let problem =
            problem.unwrap_or_else(|| Problem::new(format!("there is no agent `{}` to send to", mail.to)));
        world.write_message(Fault::logged(Some(sender), problem.into_warning()));
    }
    if let Some(no) = mail.answer(false.into()).filter(|_| !results.contains(&Ok(true))) {
        deliver(world, sender, &no);
    }
}

/// Every brain that has had a turn, with its running actions, all that it has been told, and its entity's
/// [`Perception`]. The bytes carry a version.
pub fn save_brains(world: &World) -> Vec<u8> {
    let agents = world.get_resource::<Society>().into_iter().flat_map(|society| {
        society.directory.iter().map(move |(handle, name)| {
            let entity = Entity::from_bits(handle.0);
            let mut brains: Vec<(String, SavedBrain)> =
                world.get::<Thinker>(entity).map(|it| it.saved.clone()).unwrap_or_default();
            let waiting = brains.len();
            for runner in society.plugins.iter().filter_map(|plugin| (plugin.save)(world, entity)) {
                if brains[..waiting].iter().all(|(file, _)| file != runner.brain().name()) {
                    brains.push((runner.brain().name().to_owned(), runner.save()));
                }
            }
            SavedAgent { handle, name: name.clone(), brains }
        })
    });
    let agents: Vec<SavedAgent> = agents.collect();
    let senses = |agent: &SavedAgent| {
        Some((agent.handle, world.get::<Perception>(Entity::from_bits(agent.handle.0))?.0.clone()))
    };
    SavedAgents { senses: agents.iter().filter_map(senses).collect(), agents, ..SavedAgents::default() }
        .to_bytes()
}

/// Has each brain go on from a save at its next turn. First spawn the entities, each with a new [`Brain`] on the same file.
///
/// `remap` gives each saved handle its entity's new one; `None` is for an entity that is gone. After an error nothing has changed.
pub fn restore_brains(
    world: &mut World,
    saved: &[u8],
    remap: impl FnMut(Handle) -> Option<Handle>,
) -> Result<(), Problem> {
    let mut saved = SavedAgents::from_bytes(saved)?;
    saved.remap_handles(remap)?;
    let society =
        world.get_resource::<Society>().ok_or_else(|| Problem::new("the app has no `BrainPlugin`"))?;
    let mut directory = society.directory.clone();
    saved.agents.iter().for_each(|agent| directory.remove(agent.handle));
    let check = |SavedAgent { handle, name, .. }: &SavedAgent, directory: &mut Directory| {
        let entity = Entity::try_from_bits(handle.0).filter(|&entity| world.get::<Thinker>(entity).is_some());
        let entity = entity.ok_or_else(|| Problem::new(format!("the entity for `{name}` has no brain")))?;
        let is_free = directory.add(*handle, &Arc::clone(name));
        is_free
            .then_some(entity)
            .ok_or_else(|| Problem::new(format!("another agent has the name or the entity of `{name}`")))
    };
    let entities =
        saved.agents.iter().map(|agent| check(agent, &mut directory)).collect::<Result<Vec<_>, _>>()?;
    world.resource_mut::<Society>().directory = directory;
    let mut senses: BTreeMap<u64, _> =
        saved.senses.into_iter().map(|(agent, senses)| (agent.0, senses)).collect();
    for (entity, agent) in entities.into_iter().zip(saved.agents) {
        if let Some(senses) = senses.remove(&agent.handle.0) {
            world.entity_mut(entity).insert(Perception(senses));
        }
        if let Some(mut thinker) = world.get_mut::<Thinker>(entity) {
            thinker.saved = agent.brains;
        }
    }
    Ok(())
}
