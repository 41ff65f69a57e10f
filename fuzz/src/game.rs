//! A small game on the runtime, with a brain of every engine. Its words take any argument, so a panic is never theirs.

use std::time::Duration;

use cunning_runtime::senses::{Cone, Eye, Profile, Senses, Sound, Target};
use cunning_runtime::*;

#[allow(dead_code)]
#[path = "../../crates/runtime/tests/it/specimens.rs"]
mod specimens;

/// The first agent's handle.
pub const ME: Handle = Handle(1);
const TICK: Duration = Duration::from_millis(100);

/// Brains that keep more kinds of state than the runtime's specimens do.
const TOURS: [(&str, &str); 6] = [
    ("data.scxml", include_str!("../seeds/chart/data.scxml")),
    ("door.scxml", include_str!("../seeds/chart/door.scxml")),
    ("family.scxml", include_str!("../seeds/chart/family.scxml")),
    ("nodes.xml", include_str!("../seeds/tree/nodes.xml")),
    ("tour.asl", include_str!("../seeds/plans/tour.asl")),
    ("tour.rsp", include_str!("../seeds/reactions/tour.rsp")),
];

#[derive(Clone, Default)]
pub struct World {
    tick: u32,
    senses: Senses,
}

impl World {
    fn foe(&self) -> Handle {
        Handle(10 + u64::from(self.tick / 7 % 3))
    }

    fn progress(&self) -> Progress {
        [Progress::Running, Progress::Succeeded, Progress::Running, Progress::Failed]
            [self.tick as usize / 2 % 4]
    }
}

/// Each brain's own file, and then those that it names.
pub fn brains() -> Vec<Vec<Source>> {
    let own = specimens::specimens().map(|it| (it.file, it.text));
    own.chain(TOURS).map(|(file, text)| specimens::sources(file, text)).collect()
}

pub fn words() -> Vocabulary<In<World>> {
    Vocabulary::<In<World>>::new()
        .strictness(Strictness::Lenient)
        .fact("health", "", |me| 100 - me.world.tick * 3 % 100)
        .fact("alert", "", |me| me.world.tick % 10 > 4)
        .fact("foe", "", |me| Some(me.world.foe()))
        .fact("position", "", |me| [me.world.tick as f32, 0.0, 0.0])
        .function("distanceTo(who)", "", |_, who: Option<Handle>| who.map_or(0, |it| it.0 as u32 % 3))
        .query("near(Radius, Who)", "", |_, radius: u32| (10..10 + u64::from(radius % 4)).map(Handle))
        .percept("sees(Who)", "", |me| (me.world.tick % 10 > 4).then(|| me.world.foe()))
        .event("noise", &[("who", Type::Handle)], "")
        .event("push", &[], "")
        .event("pull.hard", &[], "")
        .event("poke", &[], "")
        .goal("guard(Who)", "")
        .tuple("job(Who)", "")
        .tuple("claimed(Who, Luck)", "")
        .choice("tactic", &["charge", "snipe", "hide"], "")
        .action("say(number)", "", |_, _: f64| {})
        .action("greet(who)", "", |_, _: Option<Handle>| {})
        .running_action("walkTo(who, steps)", "", |me, _: (Option<Handle>, f64), _| me.world.progress())
        .leaf("Act(inout to: number)", "", |me, _| me.world.progress())
        .leaf("Spot(out who: handle)", "", |me, call| {
            call.set("who", me.world.foe());
            me.world.progress()
        })
        .control("Cycle(rests: boolean = true)", "", |_, call| call.stand_in())
        .control("InTurn()", "", |_, call| call.stand_in())
}

pub struct Game {
    pub runtime: Runtime<World>,
    pub world: World,
}

impl Game {
    /// With these brains loaded, and nobody in it.
    pub fn loading(brains: &[Vec<Source>]) -> Game {
        let mut runtime = Runtime::new(words(), Seed(1));
        runtime.keep_senses(|world, agent| (agent == ME).then_some(&mut world.senses));
        brains.iter().for_each(|sources| runtime.load(sources).unwrap());
        Game { runtime, world: World::default() }
    }

    /// With an agent for each brain.
    pub fn new(brains: &[Vec<Source>]) -> Game {
        let mut game = Game::loading(brains);
        for (id, sources) in (ME.0..).zip(brains) {
            let name = if id == ME.0 { "bob".to_owned() } else { format!("agent{id}") };
            game.runtime.spawn(Agent::new(Handle(id), &name).brain(sources[0].name())).unwrap();
        }
        game
    }

    /// Offers each agent every kind of input in turn, of which it takes those that it can.
    pub fn play(&mut self, steps: u32) {
        let Game { runtime, world } = self;
        let profile = Profile::new([Cone::new(10.0, 90.0).noticing_in(0.2)]);
        for _ in 0..steps {
            let (tick, foe) = (world.tick, world.foe());
            let target = Target::new(foe.0, [f64::from(tick % 12), 0.0]);
            _ = world.senses.look(&profile, TICK, Eye::new([0.0, 0.0], [1.0, 0.0]), [target], |_, _| true);
            _ = world.senses.hear(&profile, [0.0, 0.0], Sound::new([0.0, f64::from(tick % 30)]));
            let request = |call| Input::Request { who: Symbol::new("elf"), call };
            let inputs = [
                (3, Event::new("noise").with("who", foe).into()),
                (4, Event::new(["push", "poke"][tick as usize / 4 % 2]).into()),
                (11, Input::Goal(literal("guard", foe))),
                (2, Input::Reward(f64::from(tick % 5) - 2.5)),
                (1, Input::choose("tactic")),
                (4, request(literal("out", literal("job", foe)))),
                (3, request("in(claimed(_, _))".parse().unwrap())),
            ];
            for agent in runtime.agents().collect::<Vec<_>>() {
                for (_, input) in inputs.iter().filter(|input| tick % input.0 == 0) {
                    _ = runtime.tell(agent, input.clone());
                }
            }
            runtime.step(TICK, world).iter().for_each(|report| drop(report.to_string()));
            world.tick += 1;
        }
    }

    /// Asks all that the studio would.
    pub fn show(&mut self) {
        for agent in self.runtime.agents().collect::<Vec<_>>() {
            _ = (self.runtime.doing(agent), self.runtime.knows(agent, &mut self.world));
            for brain in self.runtime.brains(agent) {
                serde_json::to_vec(&brain.debug_view(&|_| String::new())).unwrap();
            }
        }
    }
}

/// One brain's first seconds, with a mark, a shape and a break.
pub fn recording_of(sources: &[Source]) -> Vec<u8> {
    let mut game = Game::new(&[sources.to_vec()]);
    game.runtime.record(RecordOptions::new("fuzz")).unwrap();
    game.play(4);
    game.runtime.mark("a mark");
    game.runtime.draw("layer", || [Shape::point([1.0, 2.0], 1.0)]);
    game.play(4);
    game.runtime.restore(&game.runtime.save(), Some, &mut game.world).unwrap();
    game.play(3);
    game.runtime.recording().unwrap()
}
