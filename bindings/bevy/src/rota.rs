//! Whose turn it is: round and round, a share of the brains in each frame.

use std::marker::PhantomData;
use std::ops::Range;
use std::time::Duration;

use bevy_ecs::entity::{EntityHashSet, EntityIndexSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::library::Library;
use crate::society::Society;
use crate::{Brain, Engine};

#[derive(Clone, Copy)]
pub struct Pace {
    pub every: Duration,
    pub budget: usize,
    pub is_observed: bool,
}

#[derive(Resource)]
pub struct Rota<E: 'static> {
    pub pace: Pace,
    /// Its plugin's, among a [`Thinker`]'s.
    pub bit: u64,
    pub members: EntityIndexSet,
    /// Those that have been reported for lacking their senses.
    pub senseless: EntityHashSet,
    next: usize,
    /// The part of a turn that was left over from the last frame.
    owed: f64,
    engine: PhantomData<fn() -> E>,
}

impl<E> Rota<E> {
    pub fn new(pace: Pace, bit: u64) -> Rota<E> {
        let (members, senseless) = Default::default();
        Rota { pace, bit, members, senseless, next: 0, owed: 0.0, engine: PhantomData }
    }

    /// Whose turn it is: up to the end of the list, and then from its start.
    pub fn take_turns(&mut self, elapsed: Duration) -> [Range<usize>; 2] {
        let (count, Pace { every, budget, .. }) = (self.members.len(), self.pace);
        self.owed += count as f64 * if every.is_zero() { 1.0 } else { elapsed.div_duration_f64(every) };
        let turns = (self.owed as usize).min(count).min(budget);
        let (start, end) = (self.next.min(count), self.next.min(count) + turns);
        (self.owed, self.next) = (self.owed.fract(), if end > count { end - count } else { end });
        [start..end.min(count), 0..end.saturating_sub(count)]
    }
}

/// An observer, since a schedule that does not run in every frame would miss some of `RemovedComponents`.
pub fn dismiss<E: Engine>(gone: On<Remove<Brain<E>>>, mut rota: ResMut<Rota<E>>) {
    rota.members.swap_remove(&gone.entity);
    rota.senseless.remove(&gone.entity);
}

/// It takes in disabled entities too, since their brains are no longer new when they are enabled.
pub fn enrol<E: Engine>(
    changed: Query<(Entity, &Brain<E>, Option<&Name>), (Changed<Brain<E>>, Allow<Disabled>)>,
    mut rota: ResMut<Rota<E>>,
    (mut library, mut society): (ResMut<Library<E>>, ResMut<Society>),
) {
    for (entity, brain, name) in &changed {
        if rota.members.insert(entity) {
            society.enrol(entity, name);
        }
        library.files.entry(brain.file()).or_default();
    }
}
