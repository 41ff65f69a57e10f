//! What a brain can read and do, and what the studio draws.

use std::time::Duration;

use cunning_runtime::{Handle, In, Phase, Progress, Shape, Vocabulary};

use super::world::{COINS_TO_WIN, CORNER, GUARD, Place, THIEF, World};

pub const FRAME: Duration = Duration::from_millis(20);
/// In metres a second.
const WALK: f32 = 3.0;
const RUN: f32 = 3.5;

pub fn words() -> Vocabulary<In<World>> {
    let seconds = FRAME.as_secs_f32();
    Vocabulary::<In<World>>::new()
        .fact("position", "Where I am. The studio draws me there.", |me| me.world.places[me.id.0 as usize])
        .fact("foeDistance", "Metres to the other.", |me| me.world.gap())
        .fact("coin", "Where the next coin lies.", |me| me.world.coin())
        .fact("hideout", "The corner that is farthest from the guard.", |me| me.world.hideout())
        .running_action("walkTo(place)", "Succeeds on arrival.", move |me, place: Place, call| {
            let is_wanted = call.phase != Phase::Cancel;
            let has_arrived = is_wanted && me.world.move_towards(me.id.0 as usize, place, WALK * seconds);
            if has_arrived { Progress::Succeeded } else { Progress::Running }
        })
        .running_action("chase()", "Runs after the thief until it is cancelled.", move |me, (), call| {
            if call.phase != Phase::Cancel {
                me.world.move_towards(me.id.0 as usize, me.world.places[THIEF], RUN * seconds);
            }
            Progress::Running
        })
}

pub fn shapes(world: &World) -> Vec<Shape> {
    let body =
        |who: usize, colour| Shape::point(world.places[who], 0.35).colour(colour).of(Handle(who as u64));
    vec![
        Shape::path([[0.0, 0.0], [CORNER[0], 0.0], [CORNER[0], CORNER[1]], [0.0, CORNER[1]], [0.0, 0.0]]),
        Shape::point(world.coin(), 0.2).colour(0xf2c14e),
        Shape::label([CORNER[0] / 2.0, -0.6], format!("{} of {COINS_TO_WIN} coins", world.coins)),
        body(THIEF, 0x4ea5f2),
        body(GUARD, 0xf2664e),
    ]
}
