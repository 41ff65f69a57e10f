use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryItem, ReadOnlyQueryData, ReleaseStateQueryData};
use cunning_runtime::{Host, Output, Problem};

/// A sort of character: what its brain can read, and what it can do.
pub trait Kind: Send + Sync + 'static {
    /// The components that facts come from, as in a query. An entity without them does not think.
    type Senses: ReadOnlyQueryData + ReleaseStateQueryData;
    /// What its actions become.
    type Deed: Clone + Send + Sync + 'static;
}

/// The host that a kind's vocabulary is written for. Its facts and actions are given a [`Body`].
pub struct Of<K>(PhantomData<K>);

impl<K: Kind> Host for Of<K> {
    type Context<'a> = Body<'a, K>;
}

/// One entity, while its brain thinks.
pub struct Body<'a, K: Kind> {
    /// Its components.
    pub senses: QueryItem<'a, 'static, K::Senses>,
    pub(crate) entity: Entity,
    pub(crate) deeds: &'a mut Vec<Acted<K>>,
}

impl<K: Kind> Body<'_, K> {
    /// Whose it is.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Sends an [`Acted`], once everyone has thought.
    pub fn act(&mut self, deed: K::Deed) {
        self.deeds.push(Acted { entity: self.entity, deed });
    }
}

/// A brain's action. Those of a frame come in the order of their entities, on any number of threads.
#[derive(Message, EntityEvent)]
pub struct Acted<K: Kind> {
    /// Whose.
    pub entity: Entity,
    /// What it does.
    pub deed: K::Deed,
}

/// A brain's answer to a choice or a request, or what a reload has made of it.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Said {
    /// Whose.
    pub entity: Entity,
    /// What it says.
    pub output: Output,
}

/// A file that was refused or has warnings, or a brain that failed. It is logged too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// `None` for a file.
    pub entity: Option<Entity>,
    /// What is wrong, and where.
    pub problem: Problem,
}

impl Fault {
    pub(crate) fn logged(entity: Option<Entity>, problem: Problem) -> Fault {
        log::warn!("{}{problem}", entity.map(|entity| format!("{entity}: ")).unwrap_or_default());
        Fault { entity, problem }
    }
}
