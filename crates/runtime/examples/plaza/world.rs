//! A crowd of walkers, and a dog that runs round them.

use std::time::Duration;

use cunning_runtime::{Agent, Handle, In, Me, Problems, Progress, Runtime, Seed, Source, Vocabulary};

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

#[derive(Clone)]
pub struct Plaza {
    seconds: f32,
    pub dog: [f32; 3],
    walkers: Vec<Walker>,
}

#[derive(Clone)]
struct Walker {
    at: [f32; 3],
    stamina: f32,
}

impl Plaza {
    pub fn new(count: u64) -> Plaza {
        let mut stream = Seed(1).stream();
        let walker =
            |_| Walker { at: [stream.between(0.0, 60.0), stream.between(0.0, 40.0), 0.0], stamina: 100.0 };
        Plaza { seconds: 0.0, dog: [48.0, 20.0, 0.0], walkers: (0..count).map(walker).collect() }
    }

    pub fn advance(&mut self) {
        self.seconds += FRAME.as_secs_f32();
        self.dog = [30.0 + 18.0 * (self.seconds * 0.4).cos(), 20.0 + 12.0 * (self.seconds * 0.4).sin(), 0.0];
        self.walkers.iter_mut().for_each(|walker| walker.stamina = (walker.stamina + 0.2).min(100.0));
    }

    /// With a brain for each walker.
    pub fn runtime(&self) -> Result<Runtime<Plaza>, Problems> {
        let mut runtime = Runtime::new(words(), Seed(1));
        runtime.load(&[Source::new("walker.scxml", include_str!("walker.scxml"))])?;
        for id in 0..self.walkers.len() as u64 {
            runtime.spawn(Agent::new(Handle(id), &format!("walker-{id}")).brain("walker.scxml"))?;
        }
        Ok(runtime)
    }
}

fn own<'a>(me: &'a Me<'_, Plaza>) -> &'a Walker {
    &me.world.walkers[me.id.0 as usize]
}

fn distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

fn words() -> Vocabulary<In<Plaza>> {
    Vocabulary::<In<Plaza>>::new()
        .fact("position", "Where it is.", |me| own(me).at)
        .fact("stamina", "From 0 to 100.", |me| own(me).stamina)
        .fact("dog", "Where the dog is.", |me| me.world.dog)
        .function("distanceTo(place)", "In metres.", |me, place| distance(own(me).at, place))
        .running_action(
            "walkTo(place, speed)",
            "Speed tires it.",
            |me, (place, speed): ([f32; 3], f32), _| {
                let Walker { at, stamina } = &mut me.world.walkers[me.id.0 as usize];
                let share = (speed * FRAME.as_secs_f32() / distance(*at, place)).min(1.0);
                (*at, *stamina) = (
                    [0, 1, 2].map(|axis| at[axis] + (place[axis] - at[axis]) * share),
                    *stamina - speed / 8.0,
                );
                if share < 1.0 { Progress::Running } else { Progress::Succeeded }
            },
        )
}
