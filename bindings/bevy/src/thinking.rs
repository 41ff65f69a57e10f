//! Has the brains whose turn it is think, on every thread, and passes on what they did in a fixed order.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryEntityError, QueryItem, ReleaseStateQueryData};
use bevy_time::Time;
use bevy_utils::Parallel;
use cunning_runtime::{CallBuffer, Directory, Input, Output, Problem, Recorder, StepContext};

use crate::brain::{Thinker, take_turn};
use crate::library::{Latest, Library};
use crate::rota::Rota;
use crate::society::{Society, deliver};
use crate::{Acted, Body, Brain, Engine, Fault, Kind, Perception, Said, Studio, handle_of};

type Senses<E> = <<E as Engine>::Kind as Kind>::Senses;
type Parts<E> = (Entity, &'static mut Brain<E>, &'static mut Thinker, Senses<E>, Option<&'static Perception>);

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

/// What is the same for all of a plugin's brains in one frame.
struct Frame<'a, E: Engine> {
    library: &'a Library<E>,
    directory: &'a Directory,
    studio: Option<&'a Recorder>,
    now: Duration,
    tick: u32,
    /// The plugin's, among a [`Thinker`]'s.
    bit: u64,
}

impl<'a, E: Engine> Frame<'a, E> {
    /// It takes the item apart in the query's own loop, since copying it whole stalls the processor.
    #[inline(always)]
    fn give_turn(
        &self,
        found: QueryItem<'_, '_, Parts<E>>,
        bench: &mut Workbench<E::Kind>,
        last: &mut Option<&'a Latest>,
    ) {
        let (entity, mut brain, mut thinker, senses, perception) = found;
        // Thinking is not a change: `enrol` looks only at brains that are new or have been told something.
        let (brain, thinker) = (brain.bypass_change_detection(), thinker.bypass_change_detection());
        // Neighbours mostly run one file, so it need not be looked up.
        if !brain.runner.as_ref().zip(*last).is_some_and(|(runner, last)| runner.brain().is(&last.0)) {
            *last = self.library.files.get(&brain.file()).and_then(|file| file.compiled.as_ref());
        }
        if let Some(latest) = *last {
            let senses = Senses::<E>::shrink(Senses::<E>::release_state(senses));
            self.think((entity, brain), (thinker, perception), senses, latest, bench);
        }
    }

    #[inline(never)]
    fn think<'b>(
        &self,
        (entity, brain): (Entity, &mut Brain<E>),
        (thinker, perception): (&mut Thinker, Option<&Perception>),
        senses: QueryItem<'b, 'static, Senses<E>>,
        (latest, question): &Latest,
        Workbench { deeds, said, outputs, calls, .. }: &'b mut Workbench<E::Kind>,
    ) {
        let Frame { library, directory, studio, now, tick, bit } = *self;
        let (setup, mut body) = (&library.brains, Body { senses, entity, deeds });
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
    }
}

pub fn think<E: Engine>(
    mut brains: Query<Parts<E>>,
    (mut rota, library, society): (ResMut<Rota<E>>, Res<Library<E>>, Res<Society>),
    (time, studio, enabled): (Res<Time>, Option<Res<Studio>>, Query<Entity, With<Brain<E>>>),
    (mut acted, mut faults, mut said): (
        MessageWriter<Acted<E::Kind>>,
        MessageWriter<Fault>,
        MessageWriter<Said>,
    ),
    mut commands: Commands,
    mut benches: Local<Parallel<Workbench<E::Kind>>>,
) {
    let (now, studio) = (time.elapsed(), studio.as_deref().and_then(Studio::recorder));
    let (directory, tick, bit) = (&society.directory, Recorder::tick_at(now), rota.bit);
    let frame = Frame { library: &library, directory, studio, now, tick, bit };
    let turns = rota.take_turns(time.delta());
    // Going through the tables in order is far quicker than looking each entity up.
    if turns[0].len() + turns[1].len() == rota.members.len() {
        if brains.count() < enabled.count() {
            benches.borrow_local_mut().senseless.extend(enabled.iter().filter(|&it| !brains.contains(it)));
        }
        let begin = || (benches.borrow_local_mut(), None);
        brains
            .par_iter_mut()
            .for_each_init(begin, |(bench, last), found| frame.give_turn(found, bench, last));
    } else {
        for due in
            turns.into_iter().filter_map(|range| rota.members.get_range(range)).filter(|due| !due.is_empty())
        {
            brains.par_iter_many_unique_mut(due).for_each_init(
                || (benches.borrow_local_mut(), None),
                |(bench, last), found| match found {
                    Ok(found) => frame.give_turn(found, bench, last),
                    Err(QueryEntityError::QueryDoesNotMatch(entity, _)) => bench.senseless.push(entity),
                    Err(_) => {}
                },
            );
        }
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
