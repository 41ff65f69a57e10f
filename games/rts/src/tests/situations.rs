use super::sketch::{Builds, Sketch, always};
use super::*;

fn arms(builds: &Builds) -> impl Iterator<Item = Cell> {
    builds.iter().filter(|build| build.0 != Kind::Collector).map(|build| build.1)
}

fn faces(arm: Cell, guns: &[Cell]) -> bool {
    guns.iter().any(|gun| gun.distance(arm) <= 3)
}

/// An arm of its network along the top edge, or the left, with perhaps some structures at its tip, which it returns.
fn wing(sketch: &mut Sketch, turn: fn(i32, i32) -> Cell) -> i32 {
    let (tip, home) = (sketch.roll(9, 12), sketch.home);
    sketch.chain('C', home, turn(tip, 2));
    for _ in 0..sketch.roll(0, 3) {
        let (letter, cell) =
            (['C', 'A', 'D'][sketch.dice.below(3)], turn(tip - sketch.roll(0, 2), sketch.roll(0, 3)));
        sketch.put(letter, cell);
    }
    tip
}

/// Up to `most` powered guns, the first of them 1 to 4 cells from the tip of a wing.
fn raid(sketch: &mut Sketch, turn: fn(i32, i32) -> Cell, tip: i32, most: i32) -> Vec<Cell> {
    let (front, away) = (tip + sketch.roll(1, 4), sketch.away);
    let corner = sketch.chain('c', away, turn(front + 2, 10));
    sketch.chain('c', corner, turn(front + 2, 0));
    let guns: Vec<_> = (0..sketch.roll(1, most))
        .map(|index| turn(front, [2, 3, 1, 4, 0, 5, 6, 7][index as usize]))
        .collect();
    guns.iter().for_each(|&gun| sketch.put('a', gun));
    guns
}

const TOP: fn(i32, i32) -> Cell = at;
const LEFT: fn(i32, i32) -> Cell = |along, out| at(out, along);

#[test]
fn it_opens_with_a_collector_toward_the_enemy() {
    always(7, |&mut Sketch { home, away, .. }| {
        move |builds, _| builds[0].0 == Kind::Collector && builds[0].1.straight(away) < home.straight(away)
    });
}

#[test]
fn it_storms_a_base_that_stands_alone_within_reach() {
    always(12, |sketch| {
        let (home, away) = (sketch.home, sketch.away);
        let tip = at(away.x - sketch.roll(2, 6), away.y - sketch.roll(0, 6));
        sketch.chain('C', home, tip);
        move |builds, _| {
            builds.iter().filter(|(kind, cell)| *kind == Kind::Attack && cell.distance(away) <= 2).count()
                >= 2
        }
    });
}

#[test]
fn it_answers_an_attack_on_one_flank_there() {
    always(20, |sketch| {
        let (tip, _) = (wing(sketch, TOP), wing(sketch, LEFT));
        let guns = raid(sketch, TOP, tip, 4);
        move |builds, _| arms(builds).next().is_some() && arms(builds).all(|arm| faces(arm, &guns))
    });
}

#[test]
fn it_answers_attacks_on_both_flanks_at_both_however_unequal() {
    always(20, |sketch| {
        let tips = (wing(sketch, TOP), wing(sketch, LEFT));
        let flanks = [raid(sketch, TOP, tips.0, 8), raid(sketch, LEFT, tips.1, 3)];
        move |builds, _| flanks.iter().all(|guns| arms(builds).any(|arm| faces(arm, guns)))
    });
}

#[test]
fn on_a_small_map_it_gets_both_flanks_of_its_base_in_range() {
    always(10, |sketch| {
        let (home, away) = (sketch.home, sketch.away);
        let hub = sketch.chain('c', away, at(home.x + 5, home.y + 5));
        sketch.chain('c', hub, at(hub.x, home.y));
        sketch.chain('c', hub, at(home.x, hub.y));
        let guns = [at(home.x + sketch.roll(3, 4), home.y), at(home.x, home.y + sketch.roll(3, 4))];
        guns.iter().for_each(|&gun| sketch.put('a', gun));
        move |builds, _| guns.iter().all(|gun| arms(builds).any(|arm| arm.distance(*gun) <= 2))
    });
}

/// A branch down the left edge, which one to `most` collectors would reach. Returns its root.
fn branch(sketch: &mut Sketch, most: i32) -> Cell {
    let home = sketch.home;
    let stump = sketch.chain('C', home, at(2, 6));
    let root = at(sketch.roll(0, 4), stump.y + sketch.roll(3, 2 + 2 * most));
    sketch.put('C', root);
    for _ in 0..sketch.roll(0, 4) {
        let (letter, cell) = (
            ['C', 'A', 'D'][sketch.dice.below(3)],
            at(root.x + sketch.roll(0, 2), root.y + sketch.roll(1, 2)),
        );
        sketch.put(letter, cell);
    }
    root
}

#[test]
fn it_reconnects_a_dark_branch() {
    always(20, |sketch| {
        let root = branch(sketch, 3);
        move |_, game| game.board.at(root).unwrap().is_powered()
    });
}

#[test]
fn it_reconnects_a_dark_branch_and_answers_an_attack_as_well() {
    always(20, |sketch| {
        let (root, tip) = (branch(sketch, 1), wing(sketch, TOP));
        let guns = raid(sketch, TOP, tip, 5);
        move |builds, game| {
            game.board.at(root).unwrap().is_powered() && arms(builds).any(|arm| faces(arm, &guns))
        }
    });
}

#[test]
fn it_turns_first_on_a_few_near_its_base_rather_than_many_far_away() {
    always(20, |sketch| {
        let (home, away, tip) = (sketch.home, sketch.away, wing(sketch, TOP));
        raid(sketch, TOP, tip, 8);
        let near = at(sketch.roll(0, 2), home.y + sketch.roll(3, 5));
        let letter = ['a', 'a', 'c'][sketch.dice.below(3)];
        sketch.put(letter, near);
        if sketch.dice.chance(0.7) {
            let corner = sketch.chain('c', away, at(near.x, 16));
            sketch.chain('c', corner, at(near.x, near.y + 2));
        }
        move |builds, _| arms(builds).next().is_some_and(|arm| faces(arm, &[near]))
    });
}
