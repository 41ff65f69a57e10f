//! A small stealth game with brains of every engine, to record.

use std::collections::BTreeMap;
use std::time::Duration;

use cunning_runtime::recording::Recording;
use cunning_runtime::*;

/// Each is one brain's files.
pub const BRAINS: [&[(&str, &str)]; 8] = [
    &[("guard.scxml", include_str!("../../../cli/tests/stealth/guard.scxml"))],
    &[("captain.asl", include_str!("../../../cli/tests/stealth/captain.asl"))],
    &[("barks.toml", include_str!("../../../cli/tests/stealth/barks.toml"))],
    &[("squad.rsp", include_str!("../../../cli/tests/stealth/squad.rsp"))],
    &[("hound.scxml", include_str!("../brains/hound.scxml"))],
    &[
        ("scout.asl", include_str!("../brains/scout.asl")),
        ("scouting.asl", include_str!("../brains/scouting.asl")),
    ],
    &[("tactic.csv", include_str!("../brains/tactic.csv"))],
    &[
        ("cat.xml", include_str!("../brains/cat.xml")),
        ("whims.toml", include_str!("../brains/whims.toml")),
        ("hunting.asl", include_str!("../brains/hunting.asl")),
    ],
];

/// Its handle needs all 64 bits.
const THIEF: Handle = Handle(u64::MAX - 1);
const GUARDS: [Handle; 3] = [Handle(1), Handle(2), Handle(3)];
const CAPTAIN: Handle = Handle(4);
const HOUND: Handle = Handle(5);
const SCOUT: Handle = Handle(6);
const SQUAD: Handle = Handle(7);
const CAT: Handle = Handle(8);
const SIZE: f32 = 20.0;

type Place = [f32; 3];

#[derive(Default)]
struct Body {
    at: Place,
    goal: Option<Place>,
    wounds: f64,
    waypoint: u32,
    has_flank: bool,
}

#[derive(Default)]
struct World {
    bodies: BTreeMap<Handle, Body>,
    last_seen: Option<Place>,
    scents: u32,
    rings: u32,
    trots: BTreeMap<Handle, ActionId>,
    events: Vec<(Handle, Event)>,
    requests: Vec<(Handle, String)>,
}

/// The same numbers on every machine.
pub struct Dice(cunning_core::Stream);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Seed(seed).stream())
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound)
    }

    fn unit(&mut self) -> f32 {
        self.below(1 << 20) as f32 / (1 << 20) as f32
    }
}

fn distance(a: Place, b: Place) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

fn is_inside(place: Place) -> bool {
    place[..2].iter().all(|part| (0.0..=SIZE).contains(part))
}

impl World {
    fn at(&self, who: impl Into<Option<Handle>>) -> Place {
        who.into().and_then(|who| self.bodies.get(&who)).map_or([f32::NAN; 3], |body| body.at)
    }

    fn between(&self, me: Handle, other: impl Into<Option<Handle>>) -> f32 {
        distance(self.at(me), self.at(other))
    }

    fn sees(&self, me: Handle, other: impl Into<Option<Handle>>) -> bool {
        self.between(me, other) < 4.0
    }

    fn body(&mut self, who: Handle) -> &mut Body {
        self.bodies.get_mut(&who).unwrap()
    }

    fn sighting(&self) -> Option<(f32, f32)> {
        self.last_seen.map(|at| (at[0].round(), at[1].round()))
    }

    /// Gives those who have arrived.
    fn walk(&mut self, seconds: f32) -> Vec<Handle> {
        let arrives = |body: &mut Body| {
            let (goal, stride) = (body.goal?, 5.0 * seconds);
            let share = (stride / distance(body.at, goal)).min(1.0);
            body.at = std::array::from_fn(|axis| body.at[axis] + (goal[axis] - body.at[axis]) * share);
            body.goal.take_if(|_| share == 1.0)
        };
        self.bodies.iter_mut().filter_map(|(who, body)| arrives(body).map(|_| *who)).collect()
    }
}

fn words() -> Vocabulary<In<World>> {
    let mut words = Vocabulary::<In<World>>::new()
        .feature("health", (0.0..=100.0, 1.0), "", |me| 100.0 - me.world.bodies[&me.id].wounds as f32)
        .feature("foeDistance", (0.0..=20.0, 4.0), "", |me| me.world.between(me.id, THIEF))
        .fact("foeLoot", "", |_| 0.0)
        .fact("me", "", |me| Some(me.id))
        .fact("skill", "", |me| me.id.0 as f64 / 7.0)
        .fact("alert", "", |me| me.world.sees(me.id, THIEF))
        .fact("best", "", |me| me.world.sees(me.id, THIEF).then_some(THIEF))
        .fact("position", "", |me| me.world.at(me.id))
        .fact("lastKnown", "", |me| me.world.last_seen.unwrap_or_default())
        .fact("nearestCover", "", |_| [1.0, 1.0, 0.0])
        .fact("hasFlank", "", |me| me.world.bodies[&me.id].has_flank)
        .fact("scents", "", |me| me.world.scents)
        .fact("nextWaypoint", "", |me| {
            let turn = me.world.bodies[&me.id].waypoint + me.id.0 as u32;
            [(turn * 7 % 19) as f32, (turn * 11 % 17) as f32, 0.0]
        })
        .function("whereIs(who)", "", |me, who: Option<Handle>| me.world.at(who))
        .function("sees(who)", "", |me, who: Option<Handle>| me.world.sees(me.id, who))
        .function("distanceTo(who)", "", |me, who: Option<Handle>| me.world.between(me.id, who))
        .query("near(Radius, Who)", "", |me, radius: f32| {
            let others = me.world.bodies.keys().copied().filter(|&who| who != me.id);
            others.filter(|&who| me.world.between(me.id, who) < radius).rev().collect::<Vec<_>>()
        })
        .percept("seen(X, Y)", "", |me| me.world.sighting())
        .percept("idle(G, X, Y)", "", |me| {
            let idle = GUARDS.into_iter().filter(|&guard| !me.world.sees(guard, THIEF));
            idle.map(|it| (it, me.world.at(it)[0].round(), me.world.at(it)[1].round())).collect::<Vec<_>>()
        })
        .action("walkTo(place)", "", |me, place: Place| match is_inside(place) {
            true => me.world.body(me.id).goal = Some(place),
            false => me.world.events.push((me.id, Event::new("move.failed"))),
        })
        .running_action("trot(place)", "", |me, place: Place, call| match call.phase {
            Phase::Start if is_inside(place) => {
                me.world.body(me.id).goal = Some(place);
                me.world.trots.insert(me.id, call.id);
                Progress::Running
            }
            Phase::Continue if me.world.bodies[&me.id].goal.is_some() => Progress::Running,
            Phase::Continue => Progress::Succeeded,
            _ => Progress::Failed,
        })
        .leaf("Stalk(prey: vector, out way: vector)", "", |_, call| {
            let prey: Place = call.get("prey").unwrap_or_default();
            call.set("way", [(prey[0] + 7.0) % SIZE, prey[1], 0.0]);
            Progress::Succeeded
        })
        .control("InTurn()", "", |_, call| call.stand_in())
        .action("advanceRoute()", "", |me, ()| me.world.body(me.id).waypoint += 1)
        .action("bark()", "", |_, ()| {})
        .action("sniff()", "", |me, ()| me.world.scents += 1)
        .action("forgetScents()", "", |me, ()| me.world.scents = 0)
        .action("grab(who)", "", |me, _: Option<Handle>| me.world.events.push((me.id, Event::new("hurt"))))
        .action("claimFlank()", "", |me, ()| {
            me.world.requests.push((me.id, "inp(flank(_, _, _))".to_owned()));
            (me.world.body(me.id).has_flank, me.world.body(me.id).goal) = (me.id.0 < 3, me.world.last_seen);
        })
        .action("releaseFlank()", "", |me, ()| {
            me.world.requests.push((me.id, format!("out(done(guard{}))", me.id.0)));
            me.world.body(me.id).has_flank = false;
        })
        .action("callFriends(place)", "", |me, place: Place| {
            me.world.requests.push((me.id, format!("out(sighting({}, {}))", place[0], place[1])));
            me.world.last_seen = Some(place);
        })
        .event("noise", &[("loud", Type::Number), ("at", Type::Vector)], "")
        .event("whistle", &[("by", Type::Handle)], "")
        .tuple("sighting(X, Y)", "")
        .tuple("done(Who)", "")
        .tuple("flank(Side, X, Y)", "");
    for event in ["hurt", "order.flank", "move.done", "move.failed", "rethink"] {
        words = words.event(event, &[], "");
    }
    let order = Binding::DoWithTerms(std::sync::Arc::new(|me: &mut Me<'_, World>, terms: &[Term]| {
        let Ok(Value::Handle(Some(guard))) = from_term(&terms[0], Type::Handle) else {
            return Err((0, "a guard"));
        };
        me.world.events.push((guard, Event::new("order.flank")));
        Ok(Verdict::Done)
    }));
    let ring = Binding::DoWithTerms(std::sync::Arc::new(|me: &mut Me<'_, World>, _: &[Term]| {
        me.world.rings += 1;
        Ok([Verdict::Done, Verdict::Underway, Verdict::Underway, Verdict::Refused, Verdict::Underway]
            [me.world.rings as usize % 5]
            .clone())
    }));
    words
        .declare(HostDeclaration::new(Role::Deed, "order", vec![Parameter::new("G", "in")], ""), order)
        .unwrap();
    words.declare(HostDeclaration::new(Role::Deed, "ring", Vec::new(), ""), ring).unwrap();
    words
}

/// Asks the guards' lotteries and cases now and then.
fn ask_guards(runtime: &mut Runtime<World>, world: &mut World, dice: &mut Dice) {
    let guard = GUARDS[dice.below(GUARDS.len())];
    match dice.below(40) {
        0 => drop(runtime.choose(guard, "bark", world).unwrap()),
        1 => {
            let ticket = |name| {
                Ticket::new("foe", name).with("foeDistance", 9.0 * dice.unit()).with("foeLoot", dice.below(3))
            };
            let tickets = ["thief", "the \"cat\"", "shadow"].map(ticket);
            runtime.choose_by(guard, Input::draw("target", tickets), world).unwrap();
        }
        2 if dice.below(3) == 0 => runtime.tell(guard, Event::new("rethink")).unwrap(),
        3 | 4 => {
            runtime.tell(guard, Input::Reward(f64::from(dice.unit()) * 2.0 - 1.0)).unwrap();
            runtime.choose(guard, "tactic", world).unwrap();
        }
        _ => {}
    }
}

/// So many frames of uneven length, as a file would give them back.
pub fn record(frames: u32) -> Recording {
    let (mut runtime, mut world, mut dice) = (Runtime::new(words(), Seed(1)), World::default(), Dice::new(1));
    runtime.record(RecordOptions::new("Stealth")).unwrap();
    for files in BRAINS {
        runtime.load(&files.iter().map(|(name, text)| Source::new(name, text)).collect::<Vec<_>>()).unwrap();
    }
    let guards = GUARDS.map(|it| {
        let guard = Agent::new(it, &format!("guard{}", it.0)).parameter("bravery", it.0 as f64 / 4.0);
        guard.brain("guard.scxml").brain("barks.toml").brain("tactic.csv")
    });
    let others = [
        (CAPTAIN, "captain.asl"),
        (HOUND, "hound.scxml"),
        (SCOUT, "scout.asl"),
        (SQUAD, "squad.rsp"),
        (CAT, "cat.xml"),
    ];
    let others = others.map(|(it, file)| Agent::new(it, file.split('.').next().unwrap()).brain(file));
    let spawned = guards.into_iter().chain(others).map(|agent| runtime.spawn(agent).unwrap());
    for who in spawned.chain([THIEF]) {
        world
            .bodies
            .insert(who, Body { at: [SIZE * dice.unit(), SIZE * dice.unit(), 0.0], ..Body::default() });
    }

    for _ in 0..frames {
        let seconds = 0.008 + 0.03 * dice.unit();
        world.body(THIEF).goal.get_or_insert_with(|| [SIZE * dice.unit(), SIZE * dice.unit(), 0.0]);
        for who in world.walk(seconds) {
            match who {
                // The hound's arrival is announced, and the scout has to ask.
                HOUND => _ = runtime.finish(HOUND, world.trots[&HOUND], true),
                _ if GUARDS.contains(&who) => world.events.push((who, Event::new("move.done"))),
                _ => {}
            }
        }
        let who = [GUARDS[0], GUARDS[1], GUARDS[2], HOUND, SCOUT][dice.below(5)];
        match dice.below(60) {
            0 => world
                .events
                .push((who, Event::new("noise").with("loud", dice.unit()).with("at", world.at(THIEF)))),
            1 => {
                world.body(who).wounds = 90.0 * f64::from(dice.unit());
                world.events.push((who, Event::new("hurt")));
            }
            2 => world.requests.push((who, format!("out(sighting({}, 3.5))", dice.below(20)))),
            _ => {}
        }
        for (who, event) in std::mem::take(&mut world.events) {
            runtime.tell(who, event).unwrap();
        }
        for (who, request) in std::mem::take(&mut world.requests) {
            runtime.request(SQUAD, &format!("guard{}", who.0), &request, &mut world).unwrap();
        }
        ask_guards(&mut runtime, &mut world, &mut dice);
        for report in runtime.step(Duration::from_secs_f32(seconds), &mut world) {
            assert!(report.output.problem().is_none_or(|it| it.severity == Severity::Warning), "{report}");
        }
    }
    recorded(&runtime)
}

pub fn recorded<W>(runtime: &Runtime<W>) -> Recording {
    Recording::from_bytes(&runtime.recording().unwrap()).unwrap()
}
