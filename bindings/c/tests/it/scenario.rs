//! The scenario that every binding must match, on the runtime itself. See `bindings/shared/README.md`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cunning_runtime::*;

#[derive(Default)]
struct World {
    tick: u32,
    log: String,
}

impl World {
    fn log(&mut self, line: impl std::fmt::Display) {
        self.log += &format!("{} {line}\n", self.tick);
    }

    fn is_alert(&self) -> bool {
        self.tick % 10 > 4
    }

    fn mood(&self) -> Text {
        Text::new(if self.is_alert() { "wary" } else { "blasé" })
    }
}

const FOE: Handle = Handle(10);

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/scenario")
}

fn words() -> Vocabulary<In<World>> {
    let mut words = Vocabulary::<In<World>>::new()
        .fact("health", "", |me| 100 - (me.world.tick * 3 + me.id.0 as u32) % 100)
        .fact("foe", "", |_| Some(FOE))
        .fact("home", "", |me| [me.id.0 as f32, 2.0, 0.5])
        .fact("mood", "", |me| me.world.mood())
        .feature("hunger", (0.0..=10.0, 1.0), "", |me| (me.world.tick % 10) as f32)
        .function("distanceTo(who)", "", |me, who: Option<Handle>| who.unwrap().0 as u32 + me.world.tick % 3)
        .query("near(Radius, Who)", "", |_, radius: u32| {
            (0..radius.into()).map(|index| Handle(FOE.0 + index))
        })
        .percept("sees(Who, Mood)", "", |me| me.world.is_alert().then(|| (FOE, me.world.mood())))
        .action("say(what, amount)", "", |me, (what, amount): (Text, i32)| {
            me.world.log(format!("{} say {what} {amount}", me.id.0));
        })
        .running_action("walkTo(place, steps)", "", |me, (place, steps): ([f32; 3], u32), call| {
            match call.phase {
                Phase::Start => me.world.log(format!("{} walk {}", me.id.0, place[0] as i32)),
                Phase::Cancel => me.world.log(format!("{} stop", me.id.0)),
                Phase::Continue if me.world.tick.is_multiple_of(steps) => return Progress::Succeeded,
                Phase::Continue => {}
            }
            Progress::Running
        })
        .leaf("Spot(within: number = 2, out who: handle)", "", |_, call| {
            call.set("who", Handle(FOE.0 + call.get::<u32>("within").map_or(0, u64::from)));
            Progress::Succeeded
        })
        .control("Cycle()", "", |_, call| match call.child {
            None => NodeOrder::Tick(call.memory[0] as usize % call.children),
            Some((_, status)) => {
                call.memory[0] += f64::from(status != NodeStatus::Running);
                NodeOrder::Answer(status)
            }
        })
        .event("noise", &[("who", Type::Handle), ("loudness", Type::Number)], "")
        .goal("guard(Who)", "")
        .tuple("job(Who)", "")
        .tuple("claimed(Who, Luck)", "")
        .choice("tactic", &["charge", "snipe", "hide"], "")
        .choice("meal", &[], "");
    let note = HostDeclaration::new(Role::Deed, "note", vec![Parameter::new("Anything", "in")], "");
    let log_it = Binding::<In<World>>::DoWithTerms(Arc::new(|me, terms| {
        let (name, list) = (terms[0].name().unwrap(), &terms[0].arguments()[1]);
        me.world.log(format!("{} note {name} {}", me.id.0, list.items().last().unwrap()));
        Ok(Verdict::Done)
    }));
    words.declare(note, log_it).unwrap();
    words
}

fn runtime() -> Runtime<World> {
    let mut runtime = Runtime::new(words(), Seed(7));
    runtime.load_folder(folder().join("brains")).unwrap();
    runtime
}

fn play(
    runtime: &mut Runtime<World>,
    world: &mut World,
    ticks: std::ops::RangeInclusive<u32>,
) -> Result<(), Problems> {
    let [captain, cook, yard] = [3, 4, 5].map(Handle);
    for tick in ticks {
        world.tick = tick;
        if tick % 7 == 0 {
            for agent in 1..=3 {
                runtime.tell(Handle(agent), Event::new("noise").with("who", FOE).with("loudness", tick))?;
            }
        }
        if tick % 20 == 1 {
            runtime.tell(captain, Input::Goal(literal("guard", FOE)))?;
        }
        if tick % 5 == 0 {
            for choice in ["tactic", "meal"] {
                let option = runtime.choose(cook, choice, world)?;
                world.log(format!("{choice} {}", option.unwrap()));
            }
            runtime.tell(cook, Input::Reward(f64::from(tick % 3) - 1.0))?;
        }
        if tick % 12 == 0 {
            let reply = runtime.request(yard, "porter", "in(claimed(Who, Luck))", world)?;
            world.log(if reply.status == ReplyStatus::Waiting {
                "waiting".to_owned()
            } else {
                reply.spelt()
            });
        }
        if tick == 45 {
            let text = std::fs::read_to_string(folder().join("brains/guard.scxml")).unwrap();
            let report =
                runtime.reload(Source::new("guard.scxml", &text.replace("'calm'", "'idle'")), world)?;
            world.log(report);
        }
        runtime.step(Duration::from_millis(100), world).into_iter().for_each(|report| world.log(report));
    }
    Ok(())
}

#[test]
fn the_scenarios_generated_files_are_current() -> Result<(), Problems> {
    let (mut first, mut world) = (runtime(), World::default());
    first.spawn(Agent::new(Handle(1), "guard").brain("guard.scxml").parameter("nerve", 0.9))?;
    first.spawn(Agent::new(Handle(2), "scout").brain("scout.xml"))?;
    first.spawn(Agent::new(Handle(3), "captain").brain("captain.asl"))?;
    first.spawn(Agent::new(Handle(4), "cook").brain("moods.toml").brain("meal.csv").parameter("level", 1))?;
    first.spawn(Agent::new(Handle(5), "yard").brain("yard.rsp"))?;
    play(&mut first, &mut world, 1..=30)?;
    let halfway = first.save();
    play(&mut first, &mut world, 31..=60)?;

    let (mut second, mut later) = (runtime(), World::default());
    second.restore(&halfway, Some, &mut later)?;
    play(&mut second, &mut later, 31..=60)?;
    assert!(world.log.ends_with(&later.log) && second.save() == first.save());

    for (name, bytes) in
        [("log.txt", world.log.into_bytes()), ("halfway.saved", halfway), ("final.saved", first.save())]
    {
        crate::assert_current(&folder().join(name), &bytes);
    }
    Ok(())
}
