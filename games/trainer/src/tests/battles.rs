//! The rules of teams and switching, which the recorded battles do not cover.

use super::*;
use crate::rules::Order::{Charged, Fast, Switch, Wait};
use crate::rules::{Battle, Order, Prompt, Side, unwitnessed};

/// Every fighter has full energy, and a fast move of this many turns.
fn battle(turns: [u8; 2]) -> Battle {
    let side = |names: [&str; 3], turns| {
        let ready = |name| {
            let mut fighter = fighter(name);
            (fighter.energy, fighter.fast.turns) = (100, turns);
            fighter
        };
        Side::new(&names.map(ready), 2)
    };
    Battle::new(
        workshop().physics,
        [
            side(["amperoo", "drippet", "cairnie"], turns[0]),
            side(["loafer", "zaplet", "sheetling"], turns[1]),
        ],
        0,
    )
}

fn turn(battle: &mut Battle, orders: [Order; 2]) {
    battle.play_turn(orders, &mut unwitnessed);
}

fn land(battle: &mut Battle, shield: bool) {
    battle.land_charged(1.0, shield, false, &mut unwitnessed);
}

fn hurt(battle: &Battle, side: usize) -> [bool; 3] {
    battle.sides[side].team.map(|fighter| fighter.hp < fighter.full_hp)
}

#[test]
fn a_due_fast_move_hits_who_leaves_and_anything_later_hits_who_comes_in() {
    for (turns, order, expected) in [
        (1, Fast, [true, false, false]),
        (2, Fast, [false, true, false]),
        (1, Charged(0), [false, true, false]),
    ] {
        let mut battle = battle([turns, 1]);
        turn(&mut battle, [order, Switch(1)]);
        land(&mut battle, false);
        turn(&mut battle, [Wait, Wait]);
        assert_eq!(hurt(&battle, 1), expected);
    }
}

#[test]
fn a_switch_keeps_hp_and_energy_clears_stages_and_starts_a_clock_that_charged_moves_run_down() {
    let mut battle = battle([1, 1]);
    (battle.sides[0].team[0].hp, battle.sides[0].team[0].stages) = (40, [2, -1]);
    turn(&mut battle, [Switch(2), Wait]);
    let left = battle.sides[0].team[0];
    assert_eq!((left.hp, left.energy, left.stages, battle.sides[0].switch_clock), (40, 100, [0, 0], 59_500));
    assert_eq!(battle.refusal(0, Switch(0)), Some("the switch clock is still running"));
    turn(&mut battle, [Wait, Charged(0)]);
    land(&mut battle, true);
    assert_eq!((battle.sides[0].switch_clock, battle.sides[0].shields), (49_500, 1));
}

#[test]
fn a_faint_drops_fast_moves_and_the_replacement_takes_a_turn_without_restarting_the_clock() {
    let mut battle = battle([1, 4]);
    (battle.sides[1].team[0].hp, battle.sides[1].switch_clock, battle.sides[0].team[0].stages) =
        (1, 20_000, [1, 0]);
    turn(&mut battle, [Fast, Fast]);
    assert_eq!((battle.prompt, battle.sides[1].in_flight), (Prompt::Replace, 0));
    battle.replace([None, None], 13_000, &mut unwitnessed);
    assert_eq!(
        (battle.sides[1].active, battle.turn, battle.clock, battle.sides[1].switch_clock),
        (1, 2, 14_000, 6000)
    );
    assert_eq!((hurt(&battle, 0), battle.sides[0].fighter().stages), ([false; 3], [1, 0]));
}

#[test]
fn a_fighter_that_has_fainted_neither_throws_nor_switches() {
    for order in [Charged(0), Switch(1)] {
        let mut battle = battle([1, 1]);
        battle.sides[1].team[0].hp = 1;
        turn(&mut battle, [Fast, order]);
        assert_eq!(
            (battle.prompt, battle.sides[1].active, battle.sides[1].fighter().energy),
            (Prompt::Replace, 0, 100)
        );
    }
}

#[test]
fn the_higher_attack_throws_first_and_ties_are_judged_from_the_fighters_in_play() {
    let mut battle = battle([1, 1]);
    battle.first_on_ties = 1;
    let mut tied = battle;
    turn(&mut battle, [Charged(0), Charged(1)]);
    assert_eq!(battle.prompt, Prompt::Charged { side: 0, slot: 0 });

    (tied.sides[0].active, tied.sides[0].team[1].hp, tied.sides[0].team[1].attack) =
        (1, 1, tied.sides[1].team[0].attack);
    turn(&mut tied, [Charged(0), Charged(1)]);
    assert_eq!(tied.prompt, Prompt::Charged { side: 1, slot: 1 });
    land(&mut tied, false);
    assert_eq!(tied.prompt, Prompt::Charged { side: 0, slot: 0 });
}

#[test]
fn after_a_double_faint_both_pick_and_a_last_double_faint_is_a_draw() {
    let mut battle = battle([1, 1]);
    battle.sides.iter_mut().flat_map(|side| &mut side.team).for_each(|fighter| fighter.hp = 1);
    turn(&mut battle, [Fast, Fast]);
    battle.replace([Some(2), Some(1)], 0, &mut unwitnessed);
    assert_eq!(battle.sides.map(|side| side.active), [2, 1]);
    turn(&mut battle, [Fast, Fast]);
    battle.replace([None, None], 0, &mut unwitnessed);
    turn(&mut battle, [Fast, Fast]);
    assert_eq!((battle.prompt, battle.leader()), (Prompt::Over, None));
}

#[test]
fn past_the_time_limit_more_hp_wins() {
    let mut battle = battle([1, 1]);
    battle.sides[1].team[2].hp = 1;
    while battle.prompt == Prompt::Turn {
        turn(&mut battle, [Wait, Wait]);
    }
    assert_eq!((battle.clock, battle.leader()), (240_500, Some(0)));
}
