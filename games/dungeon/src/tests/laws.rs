use cunning_core::games::{AgentId, Seat, Watch};

use super::*;
use Way::*;

#[test]
fn hell_holds_the_map_and_refuses_what_cannot_be() {
    let mut game = game("", &[]);
    let hell = game.centres.tuples(WORDS.hell);
    assert_eq!(
        (spell(&hell[0]), spell(&hell[1]), hell.len()),
        ("'Dungeon'(20,20)".into(), "'Wall'(5,0)".into(), 145)
    );
    for tuple in ["'Dungeon'(-1, 5)", "'Dungeon'(5, -1)", "'Wall'(20, 0)", "'Wall'(0, -1)"] {
        game.centres.request("vandal".into(), WORDS.hell, format!("out({tuple})").parse().unwrap()).unwrap();
    }
    assert_eq!(game.centres.tuples(WORDS.hell), hell);
}

#[test]
fn the_set_up_is_explained_only_to_a_watcher_of_the_first_tick() {
    assert_eq!(game("", &[]).centres.drain_decisions().count(), 0);
    let mut playing = GAME.start(setup(1, "", &[])).unwrap();
    playing.watch(Watch::Everyone);
    let by_hell = [(); 2].map(|()| {
        playing.step().unwrap();
        playing.take_explanations().iter().filter(|explanation| explanation.agent == "hell").count()
    });
    assert_eq!(by_hell, [145, 0]);
}

#[test]
fn a_watcher_does_not_undo_a_reload_before_the_first_tick() {
    let laws = format!("{}\nreaction(time(0), true, out(well)).", shipped("arena.rsp"));
    let [quiet, watched] = [Watch::Nobody, Watch::Everyone].map(|watch| {
        let mut playing = GAME.start(setup(1, "", &[])).unwrap();
        playing.watch(watch);
        playing.reload(&[("arena.rsp".into(), Source::new("arena.rsp", &laws))]).unwrap();
        playing.step().unwrap();
        assert!(format!("{:?}", playing.mind(AgentId(4))).contains("\"well\""));
        playing.checksum()
    });
    assert_eq!(quiet, watched);
}

#[test]
fn a_move_replaces_a_position_and_leaves_nothing_else() {
    let mut game = game("", &[]);
    let count = arena(&game).len();
    walk(&mut game, GOBLIN, &[East, North]);
    assert_holds(&game, &["'Goblin'(3,1,100)"]);
    assert_eq!(arena(&game).len(), count);
}

#[test]
fn a_trap_hurts_whoever_fails_to_disarm_it_and_stays() {
    let mut game = game("G^#T^#R^#P^", &["goblin.life=10000", "ranger.life=10000"]);
    for seat in [GOBLIN, RANGER, PALADIN] {
        walk(&mut game, seat, &[East, West].repeat(200));
    }
    let all = arena(&game);
    let notes =
        |name: &str| all.iter().filter(|tuple| tuple.starts_with(&format!("'{name} on trap'"))).count();
    assert_eq!((notes("Goblin"), notes("Paladin")), (200, 0));
    assert!((80..120).contains(&notes("Ranger")));
    let count = |damage: i64| {
        all.iter().filter(|tuple| **tuple == format!("'Goblin on trap'(1,0,'Damage: {damage}')")).count()
            as i64
    };
    assert!((4..=10).all(|damage| count(damage) > 10));
    assert_eq!(
        game.outcome().scores[GOBLIN],
        10000 - (4..=10).map(|damage| damage * count(damage)).sum::<i64>()
    );
}

#[test]
fn fights_and_traps_kill_until_one_wins() {
    let mut game = game("GT.P/R^..", &["ranger.life=4", "ranger.disarms=0", "paladin.life=101"]);
    walk(&mut game, GOBLIN, &[East]);
    assert_holds(&game, &["'Goblin attacks Troll'", "'Goblin is dead'(1,0,100)", "'Troll'(1,0,101)"]);
    walk(&mut game, RANGER, &[East]);
    assert_holds(&game, &["'Ranger is dead'(1,1,0)"]);
    assert!(!game.is_over() && game.check(Seat(RANGER), &North).is_err());
    walk(&mut game, PALADIN, &[West, West]);
    assert_holds(&game, &["'Paladin attacks Troll'", "'Paladin'(1,0,1)", "'Paladin wins'", "'All_dead'(1)"]);
    assert!(game.is_over());
    assert_eq!((game.outcome().winner, game.outcome().scores), (Some(Seat(PALADIN)), vec![0, 0, 0, 1]));
}

#[test]
fn the_living_move_once_each_in_a_round_in_a_changing_order() {
    let (mut game, mut orders) = (game("G#T#R#P", &[]), std::collections::BTreeSet::new());
    for _ in 0..200 {
        let mut step = |_| {
            let seat = (0..4).find(|&seat| game.must_act(Seat(seat))).unwrap();
            game.step(&[Some(Stay); 4], &mut Journal::default());
            seat
        };
        orders.insert([0; 4].map(&mut step));
    }
    assert!(orders.len() == 24 && orders.iter().all(|order| (0..4).all(|seat| order.contains(&seat))));
}

#[test]
fn an_edit_to_the_reactions_alone_adds_a_healing_fountain() {
    let manual = include_str!("../../../../docs/dungeon.md");
    let fountain = manual.split("```prolog").nth(1).unwrap().split("```").next().unwrap();
    let mut setup = setup(1, "", &[]);
    let mut game = Dungeon::start(&mut setup).unwrap();
    walk(&mut game, GOBLIN, &[East, South]);
    let mut plain = game.clone();
    setup.files.insert("arena.rsp", Source::new("arena.rsp", &format!("{}{fountain}", shipped("arena.rsp"))));
    game.reload(&mut setup).unwrap();
    for (game, life) in [(&mut plain, 100), (&mut game, 125)] {
        walk(game, GOBLIN, &[South, West, East]);
        assert_eq!(game.outcome().scores[GOBLIN], life);
    }
    assert!(serde_json::to_string(&game.scene(None)).unwrap().contains("Fountain"));
}

#[test]
fn laws_that_loop_are_reported_and_a_wall_that_they_raise_blocks_the_way() {
    let mut setup = setup(1, "G...T/R...P", &[]);
    let more = "reaction(out(entered(_, X, Y)), internal, (Next is X + 1, hell ? out('Wall'(Next, Y)))).
                reaction(out(entered(_, 0, _)), internal, out(entered(nobody, 0, 9))).";
    setup.files.insert("arena.rsp", Source::new("arena.rsp", &format!("{}{more}", shipped("arena.rsp"))));
    let mut game = Dungeon::start(&mut setup).unwrap();
    walk(&mut game, GOBLIN, &[East]);
    assert!(game.check(Seat(GOBLIN), &East).is_err());
    setup.seats = vec!["random".into(); 4];
    let mut playing = GAME.start(setup).unwrap();
    while playing.faults().is_empty() && playing.tick().0 < 100 {
        playing.step().unwrap();
    }
    assert!(playing.faults()[0].problem.message.contains("did not end"));
}

#[test]
fn a_character_knows_nothing_of_what_is_out_of_sight_or_of_unsprung_traps() {
    let knowledge = |game: &Dungeon, seat| {
        (
            Dungeon::observe(&game.view(Seat(seat))),
            serde_json::to_string(&game.scene(Some(Seat(seat)))).unwrap(),
        )
    };
    let (mut one, mut other) =
        (game("G.^#T../..#..^./..R#..P", &[]), game("G..#.T./.^#^.../..R#..P", &["troll.disarms=0.5"]));
    walk(&mut one, PALADIN, &[West, North]);
    walk(&mut other, PALADIN, &[North, South]);
    assert_eq!(knowledge(&one, GOBLIN), knowledge(&other, GOBLIN));
    assert_ne!(knowledge(&one, TROLL), knowledge(&other, TROLL));
    assert!(one.view(Seat(GOBLIN)).seen[RANGER].is_some() && one.view(Seat(TROLL)).traps.len() == 1);
}

#[test]
fn a_bad_map_is_refused_with_its_line_and_column() {
    let wide = format!("GTRP{}", ".".repeat(200));
    for (rows, place, message) in [
        ("GT/R?", (2, 2), "no kind of cell"),
        ("GTRP/..", (2, 3), "this row has 2"),
        ("GTR.", (1, 1), "no `P`"),
        ("GTRPG", (1, 5), "second"),
        (&wide, (1, 101), "at most 100"),
    ] {
        let problem = Dungeon::start(&mut setup(1, rows, &[])).err().unwrap().0.remove(0);
        let excerpt = problem.excerpt.as_ref().unwrap();
        assert!(problem.message.contains(message) && (excerpt.line, excerpt.column) == place, "{problem}");
    }
}
