//! Gives brains their turns: round and round, a share of them in each frame.

use std::marker::PhantomData;
use std::ops::Range;
use std::time::Duration;

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, ReleaseStateQueryData};
use bevy_time::Time;
use bevy_utils::Parallel;
use cunning_core::{Problem, Severity};

use crate::engine::Turn;
use crate::library::Library;
use crate::{Acted, Body, Brain, Engine, Fault, Kind, Studio};

type Senses<E> = <<E as Engine>::Kind as Kind>::Senses;

#[derive(Clone, Copy)]
pub struct Pace {
    pub every: Duration,
    pub budget: usize,
    pub is_observed: bool,
}

#[derive(Resource)]
pub struct Rota<E> {
    pace: Pace,
    members: EntityIndexSet,
    next: usize,
    /// The part of a turn that was left over from the last frame.
    owed: f64,
    engine: PhantomData<E>,
}

impl<E> Rota<E> {
    pub fn new(pace: Pace) -> Rota<E> {
        Rota { pace, members: EntityIndexSet::default(), next: 0, owed: 0.0, engine: PhantomData }
    }

    /// Whose turn it is: up to the end of the list, and then from its start.
    fn take_turns(&mut self, elapsed: Duration) -> [Range<usize>; 2] {
        let (count, Pace { every, budget, .. }) = (self.members.len(), self.pace);
        self.owed += count as f64 * if every.is_zero() { 1.0 } else { elapsed.div_duration_f64(every) };
        let turns = (self.owed as usize).min(count).min(budget);
        let (start, end) = (self.next.min(count), self.next.min(count) + turns);
        (self.owed, self.next) = (self.owed.fract(), if end > count { end - count } else { end });
        [start..end.min(count), 0..end.saturating_sub(count)]
    }
}

pub fn enrol<E: Engine>(
    changed: Query<(Entity, &Brain<E>), Changed<Brain<E>>>,
    mut gone: RemovedComponents<Brain<E>>,
    mut rota: ResMut<Rota<E>>,
    mut library: ResMut<Library<E>>,
) {
    for entity in gone.read() {
        rota.members.swap_remove(&entity);
    }
    for (entity, brain) in &changed {
        rota.members.insert(entity);
        library.want(brain.file.id());
    }
}

pub struct Workbench<E: Engine> {
    scratch: E::Scratch,
    deeds: Vec<Acted<E::Kind>>,
    problems: Vec<(Entity, Problem)>,
}

impl<E: Engine> Default for Workbench<E> {
    fn default() -> Self {
        Workbench { scratch: E::Scratch::default(), deeds: Vec::new(), problems: Vec::new() }
    }
}

pub fn think<E: Engine>(
    mut brains: Query<(Entity, &mut Brain<E>, Senses<E>)>,
    (mut rota, library, time, studio): (ResMut<Rota<E>>, Res<Library<E>>, Res<Time>, Option<Res<Studio>>),
    (mut acted, mut faults, mut commands): (MessageWriter<Acted<E::Kind>>, MessageWriter<Fault>, Commands),
    mut benches: Local<Parallel<Workbench<E>>>,
) {
    let (now, link) = (time.elapsed(), studio.as_ref().map(|studio| &studio.link));
    for range in rota.take_turns(time.delta()) {
        let Some(due) = rota.members.get_range(range).filter(|due| !due.is_empty()) else { continue };
        brains.par_iter_many_unique_mut(due).for_each_init(
            || benches.borrow_local_mut(),
            |bench, found| {
                let Ok((entity, mut brain, senses)) = found else { return };
                // Thinking is not a change: `enrol` looks only at brains that are new or have been told something.
                let (brain, Workbench { scratch, deeds, problems }) =
                    (brain.bypass_change_detection(), &mut **bench);
                let Some(latest) =
                    library.files.get(&brain.file.id()).and_then(|file| file.compiled.as_ref())
                else {
                    return;
                };
                let mut turn = Turn {
                    body: Body {
                        senses: Senses::<E>::shrink(Senses::<E>::release_state(senses)),
                        entity,
                        deeds: &mut *deeds,
                    },
                    elapsed: now.saturating_sub(brain.thought_at.replace(now).unwrap_or(now)),
                    news: std::mem::take(&mut brain.news),
                    scratch,
                    trace: link.and_then(|link| link.trace(entity.to_bits())),
                    warnings: Vec::new(),
                };
                let failure = brain.take_turn(&library.engine, latest, &mut turn).err();
                problems.extend(turn.warnings.into_iter().chain(failure).map(|problem| (entity, problem)));
            },
        );
    }

    let (mut deeds, mut problems) = (Vec::new(), Vec::new());
    for bench in benches.iter_mut() {
        deeds.append(&mut bench.deeds);
        problems.append(&mut bench.problems);
    }
    deeds.sort_by_key(|acted| acted.entity.index());
    problems.sort_by_key(|problem| problem.0.index());
    for Acted { entity, deed } in deeds.iter().filter(|_| rota.pace.is_observed) {
        commands.trigger(Acted::<E::Kind> { entity: *entity, deed: deed.clone() });
    }
    if let Some(link) = link {
        let errors = problems.iter().filter(|problem| problem.1.severity == Severity::Error);
        errors.for_each(|problem| link.report_fault(&problem.1));
    }
    acted.write_batch(deeds);
    faults.write_batch(problems.into_iter().map(|(entity, problem)| Fault::logged(Some(entity), problem)));
}
