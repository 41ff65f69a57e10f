//! All that joins the game to Cunning: the words that brains may use, the agents, and the loop.

use crate::{Fallible, drawing::LAYERS, knowledge::*, setup::Setup, world::*};
use cunning_runtime::*;

fn words() -> Vocabulary<In<World>> {
    Vocabulary::<In<World>>::new()
        .senses(|me| &me.world.people[me.id.0 as usize].senses)
        .fact("position", "Where he stands.", |me| me.world.known_to(me.id.0).position())
        .fact("isWatched", "Whether one is looking at him.", |me| me.world.known_to(me.id.0).is_watched())
        .fact("cover", "A good place to hide.", |me| me.world.known_to(me.id.0).cover())
        .fact("mood", "What he last barked about.", |me| Text::new(me.world.known_to(me.id.0).mood()))
        .fact("alarm", "Whether the alarm is ringing.", |me| me.world.is_alarm_on())
        .fact("jewels", "How many are still in their cases.", |me| me.world.jewels.len())
        .function("waypoint(n)", "A stop on his round.", |me, n| me.world.known_to(me.id.0).waypoint(n))
        .function("prize(n)", "A jewel, or the safest exit.", |me, n| me.world.known_to(me.id.0).prize(n))
        .function("nook(near, which)", "A place to search, from 0 to 1.", |_, (at, n)| nook(at, n))
        .query("landmark(Kind, Place)", "Each door or exit.", |_, of: Text| landmarks(of.as_str()))
        .running_action("goTo(place, gait)", "Walks or runs there.", |me, (to, gait): (_, Text), call| {
            match call.phase {
                Phase::Start => me.world.set_out((me.id.0, call.id.0), to, gait.as_str()),
                Phase::Continue => {}
                Phase::Cancel => me.world.stop((me.id.0, call.id.0)),
            }
            if me.world.known_to(me.id.0).is_on_the_way() { Progress::Running } else { Progress::Succeeded }
        })
        .action("face(place)", "Turns to look at it.", |me, place| me.world.face(me.id.0, place))
        .action("bark(mood)", "Says something.", |me, mood: Text| me.world.bark(me.id.0, mood.as_str()))
        .action("raiseAlarm()", "Rings it, and turns the lights on.", |me, ()| me.world.raise_alarm())
        .event("noise", &[("at", Type::Vector)], "Running feet, or a case that breaks.")
        .event("order", &[("at", Type::Vector)], "The captain sends him there.")
        .choice("bark", &[], "The line to say.")
}

/// Plays one night, for as long as `goes_on` says so before each step.
pub fn play(setup: &Setup, world: &mut World, mut goes_on: impl FnMut(&World) -> bool) -> Fallible<()> {
    let mut runtime = Runtime::new(words(), Seed(setup.seed));
    runtime.keep_senses(|world, who| Some(&mut world.people[who.0 as usize].senses));
    runtime.load_all(setup.files.iter().map(|(name, text)| Source::new(name, text)))?;
    for (who, person) in (0..).zip(&world.people) {
        let (files, options) = setup.brains(person.role);
        let agent = files.into_iter().fold(Agent::new(Handle(who), person.name), Agent::brain);
        runtime.spawn(options.iter().fold(agent, |agent, (name, &value)| agent.parameter(name, value)))?;
    }
    if let Some(port) = setup.port {
        runtime.record(RecordOptions::new("Heist").always(["alarm"]))?;
        runtime.offer_saves(World::clone, World::clone_from);
        println!("Watch with: cunning studio --attach {}", runtime.attach_studio("Heist", port)?);
    }
    while goes_on(world) {
        LAYERS.iter().for_each(|(name, shapes)| runtime.draw(name, || shapes(world)));
        if !runtime.is_paused(world) && !world.is_done {
            runtime.step(STEP_TIME, world).iter().for_each(|report| eprintln!("{report}"));
            for news in world.advance() {
                match news {
                    News::Noise(who, at) => runtime.tell(Handle(who), Event::new("noise").with("at", at))?,
                    News::Bark(id) => runtime.choose(Handle(id), "bark", world).map(|s| world.say(id, s))?,
                    News::Milestone(text) => runtime.mark(&text),
                }
            }
        }
    }
    Ok(())
}
