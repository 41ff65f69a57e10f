//! Views and actions as numbers, for learners. `docs/brawler.md` lists the layout.

use super::action::{Action, Deed, Order, Pad};
use super::body::{Body, Facing};
use super::validation::{MOST_ENEMIES, MOST_MOVES};
use super::view::View;
use super::{GANG_SEAT, HERO_SEAT};

const PER_BODY: usize = 12;
const LISTS_PER_ORDER: usize = 4;
const FACINGS: [Option<Facing>; 3] = [None, Some(Facing::Left), Some(Facing::Right)];

pub fn observe(view: &View<'_>) -> Vec<f32> {
    let bottle = view
        .bottle
        .map_or([0.0; 4], |bottle| [1.0, bottle.position.x, bottle.position.z, f32::from(bottle.size as u8)]);
    let risk_level = view.risk_level.unwrap_or(0) as f32 / view.rules.hero.health as f32;
    let bodies = [Some(view.hero), Some(view.partner)].into_iter().chain(slots(view));
    let bodies = bodies.flat_map(|body| body.map_or([0.0; PER_BODY], |body| describe(body, view)));
    [view.power, view.wake, risk_level].into_iter().chain(bottle).chain(bodies).collect()
}

fn describe(body: &Body, view: &View<'_>) -> [f32; PER_BODY] {
    let blow = body.current_move(view.rules);
    [
        1.0,
        f32::from(view.rules.appearance(body.role).0 as u8),
        body.position.x,
        body.position.y,
        body.position.z,
        body.facing.sign(),
        body.health as f32 / view.rules.full_health(body.role) as f32,
        f32::from(body.pose as u8),
        body.pose_ticks.seconds(super::TICKS_PER_SECOND) as f32,
        blow.map_or(0.0, |blow| (blow.startup - body.pose_ticks).seconds(super::TICKS_PER_SECOND) as f32),
        blow.map_or(0.0, |blow| blow.reach),
        f32::from(view.carrier == Some(body.id)),
    ]
}

pub fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
    match view.seat {
        HERO_SEAT => [3, 3, 2, 2].map(|count| vec![true; count]).into(),
        GANG_SEAT => slots(view).flat_map(|enemy| order_choices(enemy, view)).collect(),
        _ => order_choices(Some(view.partner), view).into(),
    }
}

/// The first choice of every list does nothing, and is all that an empty slot allows.
fn order_choices(body: Option<&Body>, view: &View<'_>) -> [Vec<bool>; LISTS_PER_ORDER] {
    let three = || vec![true, body.is_some(), body.is_some()];
    let known = deeds().map(|deed| deed.is_none_or(|deed| body.is_some_and(|body| view.knows(body, deed))));
    [three(), three(), three(), known.collect()]
}

pub fn action(view: &View<'_>, chosen: &[usize]) -> Action {
    match view.seat {
        HERO_SEAT => Action::Hero(Pad {
            x: axis(chosen[0]),
            z: axis(chosen[1]),
            jump: chosen[2] == 1,
            attack: chosen[3] == 1,
        }),
        GANG_SEAT => {
            let orders = view.enemies.iter().zip(chosen.chunks(LISTS_PER_ORDER));
            Action::Gang(orders.map(|(enemy, chosen)| (enemy.id, order(chosen))).collect())
        }
        _ => Action::Partner(order(chosen)),
    }
}

fn order(chosen: &[usize]) -> Order {
    Order {
        walk: [axis(chosen[0]) * Order::FULL_SPEED, axis(chosen[1]) * Order::FULL_SPEED],
        face: FACINGS[chosen[2]],
        gaze: None,
        deed: deeds().nth(chosen[3]).flatten(),
    }
}

fn axis(choice: usize) -> i8 {
    [0, -1, 1][choice]
}

fn deeds() -> impl Iterator<Item = Option<Deed>> {
    let enemies = [Deed::Block, Deed::Taunt, Deed::Astonished, Deed::Call, Deed::Lift];
    let strikes = (0..MOST_MOVES as u8).map(Deed::Strike);
    [None].into_iter().chain(enemies.into_iter().chain(Deed::PARTNERS).chain(strikes).map(Some))
}

fn slots<'a>(view: &View<'a>) -> impl Iterator<Item = Option<&'a Body>> {
    (0..MOST_ENEMIES).map(|slot| view.enemies.get(slot))
}
