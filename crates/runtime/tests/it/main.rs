//! The runtime, and every engine through it.

mod actions;
mod centres;
mod conformance;
mod files;
mod mail;
mod mixing;
mod recording;
mod reloading;
mod senses;
mod specimens;
mod studio;

use std::time::Duration;

use cunning_runtime::*;

const TICK: Duration = Duration::from_millis(100);
const ME: Handle = Handle(1);

/// Foes are called by their place among the handles, so that a log is the same whatever those are.
#[derive(Clone, Default)]
struct World {
    tick: u32,
    first_foe: u64,
    /// The steps that each walk has left.
    walks: Vec<(ActionId, u32)>,
    log: Vec<String>,
}

impl World {
    fn foe(&self) -> Handle {
        Handle(self.first_foe + u64::from(self.tick / 7 % 3))
    }

    fn name(&self, who: Option<Handle>) -> String {
        who.map_or("nobody".to_owned(), |who| format!("foe-{}", who.0.wrapping_sub(self.first_foe)))
    }
}

fn words() -> Vocabulary<In<World>> {
    Vocabulary::<In<World>>::new()
        .fact("health", "", |me| 100 - me.world.tick * 3 % 100)
        .fact("alert", "", |me| me.world.tick % 10 > 4)
        .fact("foe", "", |me| Some(me.world.foe()))
        .function("distanceTo(who)", "", |me, who: Option<Handle>| {
            who.map_or(0, |it| (it.0 - me.world.first_foe) as u32)
        })
        .query("near(Radius, Who)", "", |me, radius: u32| {
            (0..radius.into()).map(|index| Handle(me.world.first_foe + index)).collect::<Vec<_>>()
        })
        .percept("sees(Who)", "", |me| (me.world.tick % 10 > 4).then(|| me.world.foe()))
        .event("noise", &[("who", Type::Handle)], "")
        .event("order.flank", &[("side", Type::Number)], "")
        .goal("guard(Who)", "")
        .tuple("job(Who)", "")
        .tuple("claimed(Who, Luck)", "")
        .choice("tactic", &["charge", "snipe", "hide"], "")
        .action("say(number)", "", |me, number: f64| me.world.log.push(format!("say {number}")))
        .action("greet(who)", "", |me, who| me.world.log.push(format!("greet {}", me.world.name(who))))
        .leaf("Spot(out who: handle)", "", |me, call| {
            call.set("who", me.world.foe());
            if call.action.phase == Phase::Start { Progress::Running } else { Progress::Succeeded }
        })
        .control("Cycle(rests: boolean = true)", "Its children take turns.", |_, call| match call.child {
            Some((_, status)) if call.get("rests") == Some(true) => {
                call.memory[0] += f64::from(status.is_finished());
                NodeOrder::Answer(status)
            }
            _ => NodeOrder::Tick(call.memory[0] as usize % call.children),
        })
        .running_action(
            "walkTo(who, steps)",
            "Fails at once with no steps.",
            |me, (who, steps): (_, u32), call| {
                let world = &mut *me.world;
                if call.phase != Phase::Continue {
                    world.log.push(format!("{:?} walk to {}", call.phase, world.name(who)));
                }
                let left = world
                    .walks
                    .extract_if(.., |walk| walk.0 == call.id)
                    .next()
                    .map_or(steps, |walk| walk.1 - 1);
                match (call.phase, left) {
                    (Phase::Cancel, _) | (Phase::Start, 0) => Progress::Failed,
                    (_, 0) => Progress::Succeeded,
                    _ => {
                        world.walks.push((call.id, left));
                        Progress::Running
                    }
                }
            },
        )
}

struct Game {
    runtime: Runtime<World>,
    world: World,
}

impl Game {
    fn loading(files: &[(&str, &str)], seed: u64) -> Game {
        let mut runtime = Runtime::new(words(), Seed(seed));
        files.iter().for_each(|(name, text)| runtime.load(&specimens::sources(name, text)).unwrap());
        Game { runtime, world: World { first_foe: 10, ..World::default() } }
    }

    /// An agent for each file, named after it, with handles from 1.
    fn new(files: &[(&str, &str)]) -> Game {
        let mut game = Game::loading(files, 1);
        for (id, (file, _)) in (1..).zip(files) {
            game.runtime.spawn(Agent::new(Handle(id), file.split('.').next().unwrap()).brain(file)).unwrap();
        }
        game
    }

    fn step(&mut self) -> Vec<Report> {
        self.world.tick += 1;
        self.runtime.step(TICK, &mut self.world)
    }

    /// What is done and said in so many steps.
    fn play(&mut self, steps: u32) -> Vec<String> {
        for _ in 0..steps {
            let reports = self.step();
            self.world
                .log
                .extend(reports.iter().filter(|report| report.agent.is_some()).map(Report::to_string));
        }
        std::mem::take(&mut self.world.log)
    }

    fn reload(&mut self, file: &str, text: &str) -> ReloadReport {
        self.runtime.reload(Source::new(file, text), &mut self.world).unwrap()
    }
}
