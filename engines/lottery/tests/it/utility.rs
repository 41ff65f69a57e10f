use std::time::Duration;

use super::*;

const SECOND: Duration = Duration::from_secs(1);

/// The first letter of each winner of `l`, which is asked once a second.
fn play(weights: &Weights<Boxer>, chooser: &mut Chooser, healths: &[f64]) -> String {
    let ask = |health| {
        let winner = weights.lottery("l").unwrap().choose(chooser, health).unwrap_or("-");
        chooser.advance(SECOND);
        &winner[..1]
    };
    healths.iter().map(ask).collect()
}

fn winners(text: &str, healths: &[f64]) -> String {
    play(&compile(text), &mut explaining(0.0), healths)
}

#[test]
fn each_curve_gives_its_values_and_is_level_beyond_its_ends() {
    let inputs = [f64::NEG_INFINITY, 0.0, 25.0, 50.0, 100.0, 900.0, f64::NAN];
    let curves = [
        ("to = 100", [0.0, 0.0, 0.25, 0.5, 1.0, 1.0, 0.0]),
        ("from = 100, to = -100, low = 1, high = 5", [5.0, 3.0, 2.5, 2.0, 1.0, 1.0, 0.0]),
        ("curve = 'power', exponent = 2, to = 100", [0.0, 0.0, 0.063, 0.25, 1.0, 1.0, 0.0]),
        ("curve = 'power', exponent = 0.5, to = 100", [0.0, 0.0, 0.5, 0.707, 1.0, 1.0, 0.0]),
        ("curve = 'logistic', to = 100", [0.007, 0.007, 0.076, 0.5, 0.993, 0.993, 0.0]),
        (
            "curve = 'logistic', from = 100, to = 0, midpoint = 25, steepness = 4",
            [0.731, 0.731, 0.5, 0.269, 0.047, 0.047, 0.0],
        ),
        ("points = [[-10, 2], [0, 0], [50, 4], [150, 1]]", [2.0, 0.0, 2.0, 4.0, 2.5, 1.0, 0.0]),
    ];
    for (keys, expected) in curves {
        let text = format!("l.a.x = {{ input = 'health', {keys} }}");
        assert_eq!(
            inputs.map(|it| (draw(&text, 0.0, it).tickets[0].weight * 1e3).round() / 1e3),
            expected,
            "{keys}"
        );
        let curve = compile(&text).picture_in(&explaining(0.0), &25.0).curves.remove(0);
        let drawn = curve.points.iter().chain(&curve.present);
        assert!(drawn.clone().count() > 2 && curve.present.unwrap()[0] == 25.0);
        drawn.for_each(|&[input, factor]| assert_eq!(draw(&text, 0.0, input).tickets[0].weight, factor));
    }
}

#[test]
fn the_best_wins_whatever_the_seed_and_inertia_stops_the_dithering() {
    let (text, healths) = (
        "[l]\npick = 'best'\na.x = 'health'\nb.x = 1\nc = { when = 'health < 0', x = 9 }\n",
        [1.0, 0.9, 1.1, 0.7, 1.2, 1.3],
    );
    for seed in 0..20 {
        assert_eq!(play(&compile(text), &mut Chooser::new(Seed(seed), 0.0), &healths), "ababaa");
    }
    assert_eq!(winners(&format!("{text}inertia = 0.25"), &healths), "aaabba");
    assert_eq!(
        winners("[l]\npick = 'best'\ninertia = 9\na.when = 'health > 0'\nb.x = 0", &[1.0, 0.0, 1.0]),
        "aba"
    );
}

#[test]
fn inertia_goes_to_one_ticket_in_a_draw_and_to_none_in_a_deal() {
    let (weights, mut chooser) = (compile("[l]\ninertia = 'health'\nfoe.x = 1"), explaining(0.0));
    let (lottery, tickets) =
        (weights.lottery("l").unwrap(), ["orc", "imp"].map(|it| Ticket::new("foe", 2.0).named(it)));
    let first = lottery.draw(&mut chooser, &tickets).unwrap();
    assert_eq!(chooser.current("l"), Some(tickets[first].name()));
    lottery.deal(&mut chooser, &tickets, 1);
    lottery.draw(&mut chooser, &tickets);
    let odds: Vec<_> = chooser.drain_draws().map(|draw| chances(&draw)[first]).collect();
    assert_eq!(odds, [0.5, 0.5, 0.75]);
}

#[test]
fn a_cooldown_runs_by_game_time_from_the_win_or_from_the_end() {
    let text = |cooldown: &str| {
        format!("[l]\npick = 'best'\na = {{ x = 'health', cooldown = {{ {cooldown} }} }}\nb.x = 1")
    };
    assert_eq!(winners(&text("seconds = 3"), &[2.0; 7]), "abbabba");
    assert_eq!(winners(&text("seconds = 'health'"), &[4.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0]), "abbbaba");
    assert_eq!(winners(&text("seconds = 2, from = 'end'"), &[2.0, 2.0, 2.0, 0.0, 2.0, 2.0]), "aaabba");
    assert_eq!(winners(&text("seconds = 0"), &[2.0; 3]), "aaa");
    assert_eq!(winners(&text("seconds = '1 / 0'"), &[2.0; 3]), "abb");
    assert_eq!(winners("l.a.cooldown.seconds = 2", &[0.0; 4]), "a-a-");

    let (weights, mut chooser) = (compile(&text("seconds = 3")), explaining(0.0));
    let lottery = weights.lottery("l").unwrap();
    assert_eq!([(); 3].map(|()| lottery.choose(&mut chooser, &2.0).unwrap()), ["a", "b", "b"]);
    assert_eq!(lottery.cooling(&chooser, "a").map(|it| it.left), Some(3.0));
}

#[test]
fn a_commitment_outlasts_its_cooldown_and_a_deal_starts_each() {
    let (weights, mut chooser) =
        (compile("[l]\nuntil = ['bell']\na.cooldown.seconds = 9\nb.x = 0"), explaining(0.0));
    assert_eq!(play(&weights, &mut chooser, &[0.0; 3]), "aaa");
    weights.tell(&mut chooser, "bell");
    assert_eq!(play(&weights, &mut chooser, &[0.0]), "b");

    let weights = compile(
        "[l]\npick = 'best'\na = { x = 'health', cooldown = { seconds = 1, from = 'end' } }\nb.x = 1",
    );
    let tickets = [("b", 0.0), ("a", 2.0), ("a", 3.0)].map(|(option, health)| Ticket::new(option, health));
    assert_eq!(weights.lottery("l").unwrap().deal(&mut explaining(0.0), &tickets, 3), [2, 0]);
}

#[test]
fn the_manual_gives_the_reasons_that_its_soldier_does() {
    let manual = include_str!("../../../../docs/lotteries.md");
    let text = manual.split("r#\"").nth(1).unwrap().split("\"#").next().unwrap().replace("[act]", "[l]");
    let mut chooser = explaining(0.0);
    play(&compile(&text), &mut chooser, &[90.0, 75.0, 60.0, 48.0]);
    let [fight, flee, grenade] = &chooser.drain_draws().last().unwrap().decision().options[..] else {
        panic!()
    };
    assert_eq!(
        [fight.status, flee.status, grenade.status],
        [Status::Chosen, Status::Outscored, Status::Blocked]
    );
    assert_eq!((fight.score, grenade.score, grenade.miss.unwrap().short_by), (Some(0.6), None, Some(1.0)));
    assert_eq!(flee.miss.unwrap().short_by, Some(0.6 - flee.score.unwrap()));
    assert_eq!(flee.readings[0].exact, Some(ExactValue::Number(48.0)));
    for lost in [flee, grenade] {
        assert!(manual.contains(&format!("> {}: {}\n", lost.label, lost.reason)), "{}", lost.reason);
    }
}

const RESTLESS: &str = "[l]\ninertia = 'random()'\na.x = { input = 'health + random()', to = 3 }\n\
    b.cooldown.seconds = '3 * random()'\nc.cooldown = { seconds = 2, from = 'end' }";

#[test]
fn neither_explaining_nor_a_save_changes_a_later_choice() {
    let (weights, mut plain, mut watched) = (compile(RESTLESS), Chooser::new(Seed(1), 0.0), explaining(0.0));
    let mut all = String::new();
    for _ in 0..60 {
        let by_name: Chooser = serde_json::from_str(&serde_json::to_string(&plain).unwrap()).unwrap();
        let (by_place, next): (Chooser, u8) =
            postcard::from_bytes(&postcard::to_stdvec(&(&plain, 7u8)).unwrap()).unwrap();
        weights.picture_in(&watched, &1.0);
        let expected = play(&weights, &mut plain, &[1.0; 4]);
        assert_eq!((play(&weights, &mut watched, &[1.0; 4]), next), (expected.clone(), 7));
        assert!([by_name, by_place].iter_mut().all(|copy| play(&weights, copy, &[1.0; 4]) == expected));
        all += &expected;
    }
    assert!(["aa", "b", "cc"].iter().all(|run| all.contains(run)), "{all}");
}

#[test]
fn a_chooser_of_the_first_format_opens_whole_in_the_middle_of_a_save() {
    let released = include_bytes!("../../../../tools/cli/tests/stored/chooser-1.postcard");
    let (chooser, next): (Chooser, u8) = postcard::from_bytes(&[&released[..], &[7]].concat()).unwrap();
    assert_eq!((chooser.level(), chooser.commitment("tactic"), next), (2.5, Some("clinch"), 7));
    assert_eq!(postcard::to_stdvec(&chooser).unwrap(), released);
    let later = serde_json::to_string(&chooser).unwrap().replace("\"format\":1", "\"format\":3");
    assert!(serde_json::from_str::<Chooser>(&later).unwrap_err().to_string().contains("format 3"));
}

#[test]
fn an_edit_keeps_the_current_choice_and_can_shorten_or_remove_a_cooldown() {
    let text =
        "[l]\npick = 'best'\ninertia = 1\nc.x = 'health'\nb.x = 1\na = { x = 9, cooldown.seconds = 5 }";
    let mut chooser = explaining(0.0);
    assert_eq!(play(&compile(text), &mut chooser, &[0.0; 2]), "ab");
    for (cooldown, expected) in
        [("cooldown.seconds = 50", "bbba"), ("cooldown.seconds = 3", "bacc"), ("y = 1", "aaaa")]
    {
        let edited = compile(&text.replace("cooldown.seconds = 5", cooldown));
        assert_eq!(play(&edited, &mut chooser.clone(), &[1.5; 4]), expected);
    }
}

#[test]
fn the_new_keys_are_still_names_for_options_and_factors() {
    let text = "[l]\npick.cooldown = 3\ninertia.cooldown = 'health'";
    assert_eq!(chances(&draw(text, 0.0, 1.0)), [0.75, 0.25]);
    let warned: Vec<_> =
        compile(text).warnings().iter().map(|warning| warning.help.clone().unwrap()).collect();
    assert_eq!(warned, ["for a wait, write `cooldown = { seconds = 3 }`"]);
}
