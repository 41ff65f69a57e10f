use super::*;
use crate::brains::survey::Survey;

fn best(rows: &str, kind: Kind) -> Option<(Cell, f64)> {
    let game = game(rows);
    Survey::new(game.view_of(0), 0).forecast(kind).first().map(|it| (it.cell, it.gain))
}

#[test]
fn nothing_is_gained_where_there_is_no_fight() {
    for kind in Kind::BUILT {
        assert_eq!(best("B.C..........c.b/................", kind), None);
    }
}

#[test]
fn a_gun_goes_where_it_darkens_most_and_none_goes_into_a_lost_fight() {
    let rows = "B.C.C....../.........../c.c.c.c.c.b";
    let (cell, gain) = best(rows, Kind::Attack).unwrap();
    let game = game(rows);
    assert_eq!(game.board.nearest_enemy(0, cell, &game.rules).unwrap().cell, at(6, 2));
    assert!(gain > 1.0, "{gain}");
    assert_eq!(best("B...ad./....adb/....ad.", Kind::Attack), None);
}

#[test]
fn a_defence_goes_beside_the_gun_whose_duel_it_turns() {
    let (cell, gain) = best("B.A.a.b/.......", Kind::Defence).unwrap();
    assert!(cell.distance(at(2, 0)) == 1 && gain > 0.5, "{cell:?} {gain}");
}

#[test]
fn a_collector_is_judged_with_the_gun_that_it_would_power() {
    let rows = "B.....c.b/........./......c../........./......c..";
    assert_eq!(best(rows, Kind::Attack), None);
    assert_eq!(best(rows, Kind::Collector).unwrap().0.x, 2);
}

#[test]
fn a_front_of_hundreds_is_cut_down_to_what_is_nearest_its_base() {
    let rows = format!("B.a.b{}", "/C.a.c".repeat(100));
    assert!(best(&rows, Kind::Attack).is_some_and(|(cell, _)| cell.y < 50));
}
