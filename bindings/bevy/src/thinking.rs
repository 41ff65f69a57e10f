//! Gives brains their turns: round and round, a share of them in each frame.

use std::marker::PhantomData;
use std::ops::Range;
use std::time::Duration;

use bevy_ecs::entity::{EntityHashSet, EntityIndexSet};
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryEntityError, ReleaseStateQueryData};
use bevy_time::Time;
use bevy_utils::Parallel;
use cunning_runtime::{CallBuffer, Input, Output, Problem, Recorder, StepContext};

use crate::brain::{Thinker, take_turn};
use crate::library::Library;
use crate::society::{Society, deliver};
use crate::{Acted, Body, Brain, Engine, Fault, Kind, Perception, Said, Studio, handle_of};

type Senses<E> = <<E as Engine>::Kind as Kind>::Senses;

#[derive(Clone, Copy)]
pub struct Pace {
    pub every: Duration,
    pub budget: usize,
    pub is_observed: bool,
}

#[derive(Resource)]
pub struct Rota<E: 'static> {
    pace: Pace,
    /// Its plugin's, among a [`Thinker`]'s.
    bit: u64,
    members: EntityIndexSet,
    /// Those that have been reported for lacking their senses.
    senseless: EntityHashSet,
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
    fn take_turns(&mut self, elapsed: Duration) -> [Range<usize>; 2] {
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

pub fn enrol<E: Engine>(
    changed: Query<(Entity, &Brain<E>, Option<&Name>), Changed<Brain<E>>>,
    mut rota: ResMut<Rota<E>>,
    (mut library, mut society): (ResMut<Library<E>>, ResMut<Society>),
) {
    for (entity, brain, name) in &changed {
        if rota.members.insert(entity) {
            society.enrol(entity, name);
        }
        library.files.entry(brain.file.id()).or_default();
    }
}

/// What one thread's brains have done and said in a frame.
pub struct Workbench<K: Kind> {
    deeds: Vec<Acted<K>>,
    said: Vec<Said>,
    outputs: Vec<Output>,
    calls: CallBuffer,
    senseless: Vec<Entity>,
}

impl<K: Kind> Default for Workbench<K> {
    fn default() -> Self {
        let (deeds, said, outputs, calls, senseless) = Default::default();
        Workbench { deeds, said, outputs, calls, senseless }
    }
}

fn lacks_senses<E: Engine>() -> Problem {
    let senses = std::any::type_name::<Senses<E>>();
    Problem::new(format!("this brain cannot think until its entity has all of its `Senses`: `{senses}`"))
        .with_help("add the component, or make it an `Option` in `Senses`")
        .into_warning()
}

pub fn think<E: Engine>(
    mut brains: Query<(Entity, &mut Brain<E>, &mut Thinker, Senses<E>, Option<&Perception>)>,
    (mut rota, library, society): (ResMut<Rota<E>>, Res<Library<E>>, Res<Society>),
    (time, studio, enabled): (Res<Time>, Option<Res<Studio>>, Query<(), With<Brain<E>>>),
    (mut acted, mut faults, mut said): (
        MessageWriter<Acted<E::Kind>>,
        MessageWriter<Fault>,
        MessageWriter<Said>,
    ),
    mut commands: Commands,
    mut benches: Local<Parallel<Workbench<E::Kind>>>,
) {
    let (now, studio, setup) =
        (time.elapsed(), studio.as_deref().and_then(Studio::recorder), &library.brains);
    let (directory, tick, bit) = (&society.directory, Recorder::tick_at(now), rota.bit);
    for range in rota.take_turns(time.delta()) {
        let Some(due) = rota.members.get_range(range).filter(|due| !due.is_empty()) else { continue };
        brains.par_iter_many_unique_mut(due).for_each_init(
            || benches.borrow_local_mut(),
            |bench, found| {
                let (entity, mut brain, mut thinker, senses, perception) = match found {
                    Ok(found) => found,
                    Err(QueryEntityError::QueryDoesNotMatch(entity, _)) => {
                        return bench.senseless.push(entity);
                    }
                    Err(_) => return,
                };
                // Thinking is not a change: `enrol` looks only at brains that are new or have been told something.
                let (brain, Workbench { deeds, said, outputs, calls, .. }) =
                    (brain.bypass_change_detection(), &mut **bench);
                let Some((latest, question)) =
                    library.files.get(&brain.file.id()).and_then(|file| file.compiled.as_ref())
                else {
                    return;
                };
                let mut body =
                    Body { senses: Senses::<E>::shrink(Senses::<E>::release_state(senses)), entity, deeds };
                if brain.runner.is_none() {
                    let name = directory.name(handle_of(entity)).map_or("", |name| name);
                    brain.runner = Some(brain.first_runner((setup, latest), name, &body, outputs));
                }
                let Some(runner) = &mut brain.runner else { return };
                perception.into_iter().for_each(|perception| runner.record_senses(perception));
                let place = thinker.saved.iter().position(|(file, _)| file == latest.name());
                let saved = place.map(|place| Box::new(thinker.saved.remove(place).1));
                let elapsed = now.saturating_sub(brain.thought_at.replace(now).unwrap_or(now));
                // An `Input` is large, so a crowd is quicker if none is moved where there is none.
                let inputs = &mut brain.news;
                setup.perceive.iter().for_each(|perceive| inputs.insert(0, Input::Percepts(perceive(&body))));
                question.iter().for_each(|question| inputs.push(question.clone()));
                {
                    let environment = &mut setup.words.bind(&mut body);
                    let mut context = StepContext::new(environment, outputs);
                    (context.directory, context.tick) = (directory, tick);
                    let recorder = studio.map(|studio| (studio, calls));
                    Recorder::observe(
                        recorder,
                        (handle_of(entity), studio.map_or(0, |_| thinker.rank(bit))),
                        runner,
                        &mut context,
                        |runner, context| {
                            take_turn(runner, (latest, saved), inputs, elapsed, context);
                        },
                    );
                }
                if outputs.is_empty() {
                    return;
                }
                for output in outputs.drain(..) {
                    match (&setup.hear, &output) {
                        (Some(hear), Output::Chose { .. } | Output::Reply(_)) => hear(&mut body, &output),
                        _ => said.push(Said { entity, output }),
                    }
                }
            },
        );
    }
    let (mut deeds, mut sayings) = (Vec::new(), Vec::new());
    for bench in benches.iter_mut() {
        studio.inspect(|studio| studio.flush(&mut bench.calls));
        deeds.append(&mut bench.deeds);
        sayings.append(&mut bench.said);
        for entity in
            bench.senseless.drain(..).filter(|&it| enabled.contains(it) && rota.senseless.insert(it))
        {
            faults.write(Fault::logged(Some(entity), lacks_senses::<E>()));
        }
    }
    deeds.sort_by_key(|acted| acted.entity.index());
    sayings.sort_by_key(|said| said.entity.index());
    for Acted { entity, deed } in deeds.iter().filter(|_| rota.pace.is_observed) {
        commands.trigger(Acted::<E::Kind> { entity: *entity, deed: deed.clone() });
    }
    acted.write_batch(deeds);
    for Said { entity, output } in sayings {
        match output {
            Output::Mail(mail) => commands.queue(move |world: &mut World| deliver(world, entity, &mail)),
            Output::Service { name, is_offered } => commands.queue(move |world: &mut World| {
                world.resource_mut::<Society>().directory.list_service(handle_of(entity), &name, is_offered)
            }),
            Output::Printed(line) => log::info!("{entity}: {line}"),
            Output::Logged(place, line) => log::debug!("{entity}: {place}: {line}"),
            Output::Problem(problem) | Output::Refused(problem) | Output::Fault(problem) => {
                faults.write(Fault::logged(Some(entity), problem));
            }
            output => _ = said.write(Said { entity, output }),
        }
    }
}
