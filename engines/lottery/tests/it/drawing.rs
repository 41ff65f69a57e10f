use super::*;

const BOXING: &str = "abilities = { feinting = 2 }
[l]
attack = { base = 8, fresh = 'health' }
clinch = { when = 'health > 0 && health < 0.6', base = 1 }
feint = { needs = 'feinting', base = 5 }";

fn choices(weights: &Weights<Boxer>, chooser: &mut Chooser, count: usize) -> Vec<String> {
    let choose = |_| {
        weights.tell(chooser, "hit");
        weights.lottery("l").unwrap().choose(chooser, &0.5).unwrap().to_owned()
    };
    (0..count).map(choose).collect()
}

fn share_of(name: &str, level: f64) -> f64 {
    let all = choices(&compile(BOXING), &mut Chooser::new(Seed(7), level), 20_000);
    all.iter().filter(|choice| *choice == name).count() as f64 / 20_000.0
}

#[test]
fn options_win_as_often_as_their_chances_say() {
    assert_eq!(chances(&draw(BOXING, 2.0, 0.5)), [0.4, 0.1, 0.5]);
    for (name, chance) in [("attack", 0.4), ("clinch", 0.1), ("feint", 0.5)] {
        assert!((share_of(name, 2.0) - chance).abs() < 0.01, "{name}");
    }
}

#[test]
fn an_ability_is_locked_below_its_level_and_blends_in_between() {
    assert_eq!(share_of("feint", 1.0), 0.0);
    assert!((share_of("feint", 1.4) - 0.2).abs() < 0.01);
}

#[test]
fn a_dial_blends_between_levels_and_stays_past_the_last() {
    let weights = compile("dials = { delay = [12, 8, 4] }\nl.a.slow = 'delay'");
    let dials =
        [0.0, 0.25, 2.0, 9.5].map(|level| weights.dial(&Chooser::new(Seed(1), level), "delay").unwrap());
    assert_eq!(dials, [12.0, 11.0, 4.0, 4.0]);
    assert_eq!(
        draw("dials = { delay = [12, 8] }\nl.a.slow = 'delay + level'", 0.5, 0.0).tickets[0].weight,
        10.5
    );
}

#[test]
fn an_explanation_gives_chances_shares_and_what_blocked() {
    let options = draw(BOXING, 0.0, 0.5).decision().options;
    assert!(
        options[0].reason.ends_with("80%: weight 4 from base 8 (75%) × fresh 0.5 (25%)"),
        "{}",
        options[0].reason
    );
    assert_eq!(options[0].source.as_ref().unwrap().to_string(), "boxer.toml:3");
    assert_eq!(options[2].reason, "`can('feinting')` is false; level is 0; the level needed is 2");
    let options = draw(BOXING, 0.0, 0.9).decision().options;
    assert_eq!(
        (options[0].status, &*options[1].reason),
        (Status::Chosen, "`health < 0.6` is false; health is 0.9")
    );
}

#[test]
fn explaining_changes_no_draw_and_reports_the_random_numbers_used() {
    let text = "[l]\na = { when = 'chance(0.8)', luck = 'random()', more = 'random()' }\nb.luck = 'random()'";
    let (weights, mut watched) = (compile(text), explaining(0.5));
    assert_eq!(choices(&weights, &mut watched, 200), choices(&weights, &mut Chooser::new(Seed(1), 0.5), 200));
    for odds in watched.drain_draws().flat_map(|draw| draw.tickets).filter(|odds| odds.blocked.is_none()) {
        assert_eq!(odds.weight, odds.factors.iter().map(|factor| factor.value).product::<f64>());
    }
}

#[test]
fn the_floor_leaves_a_poor_option_a_chance_and_the_cutoff_drops_it_to_that() {
    let options = "a.base = 100\nb.base = 20\nc.base = 0";
    assert_eq!(chances(&draw(&format!("[l]\nfloor = 0.05\n{options}"), 0.0, 0.0)), [0.8, 0.16, 0.04]);
    assert_eq!(
        chances(&draw(&format!("[l]\nfloor = 0.125\ncutoff = 0.25\n{options}"), 0.0, 0.0)),
        [0.8, 0.1, 0.1]
    );
}

#[test]
fn weights_that_are_no_use_count_as_nothing_and_then_the_first_open_option_wins() {
    let drawn = draw("[l]\na.when = 'false'\nb.x = '0 / 0'\nc = { x = '-2', y = '-2' }", 0.0, 0.0);
    assert_eq!((drawn.winner, chances(&drawn)), (Some(1), vec![0.0, 1.0, 0.0]));
    assert_eq!(chances(&draw("[l]\na.x = '1 / 0'\nb.x = '1 / 0'", 0.0, 0.0)), [0.5, 0.5]);
    assert_eq!(draw("l.a.when = 'false'", 0.0, 0.0).winner, None);
}

const COMMITTING: &str =
    "[l]\nuntil = ['bell']\na.when = 'health > 0'\nb.when = 'health > 0'\nc.when = 'health == 0'";

#[test]
fn a_choice_is_kept_until_its_event_or_until_it_is_blocked() {
    let (weights, mut chooser) = (compile(COMMITTING), explaining(0.0));
    let kept = choices(&weights, &mut chooser, 50);
    assert!(kept.iter().all(|choice| *choice == kept[0]) && chooser.drain_draws().count() == 1);
    weights.tell(&mut chooser, "bell");
    assert_eq!(chooser.commitment("l"), None);
    choices(&weights, &mut chooser, 1);
    assert_eq!(weights.lottery("l").unwrap().choose(&mut chooser, &0.0), Some("c"));
}

#[test]
fn a_commitment_survives_saving_and_a_reload_that_keeps_its_option() {
    let mut chooser = Chooser::new(Seed(1), 0.0);
    let kept = choices(&compile(COMMITTING), &mut chooser, 1);
    let saved = serde_json::to_string(&chooser).unwrap();
    let mut restored: Chooser = serde_json::from_str(&saved).unwrap();
    assert_eq!(choices(&compile(&format!("{COMMITTING}\nd.base = 1e9")), &mut restored, 1), kept);
    assert_eq!(choices(&compile("[l]\nuntil = ['bell']\nd.base = 1"), &mut restored, 1), ["d"]);
    let future = serde_json::from_str::<Chooser>(&saved.replace("\"format\":1", "\"format\":2"));
    assert!(future.unwrap_err().to_string().contains("format 2"));
}

#[test]
fn a_deal_repeats_nothing_and_each_winner_boosts_its_partners() {
    let weights = compile("[l]\ntank = { base = 1e12, boosts = { other = 1 } }\nother.base = 'health'");
    let tickets = [
        Ticket::new("other", 1.0).named("healer"),
        Ticket::new("tank", 0.0).boosting("healer", 4.0),
        Ticket::new("other", 1.0).named("archer"),
        Ticket::new("unwritten", 1.0),
    ];
    let mut chooser = explaining(0.0);
    let mut dealt = weights.lottery("l").unwrap().deal(&mut chooser, &tickets, 9);
    assert_eq!(chances(&chooser.drain_draws().nth(1).unwrap()), [0.75, 0.25]);
    dealt.sort();
    assert_eq!(dealt, [0, 1, 2]);
}

#[test]
fn scenarios_score_unlocked_tickets_within_the_budget() {
    let weights = compile(
        "abilities = { x = 1 }\n[l]\nscenarios = { calm = 3, storm = 1 }\nlocked.needs = 'x'
         go = { near = 'score / bestScore', worst = \"scenario('storm')\" }",
    );
    let (lottery, mut chooser, mut runs) = (weights.lottery("l").unwrap(), explaining(0.0), 0);
    let mut tickets = [Ticket::new("go", 8.0), Ticket::new("go", 16.0), Ticket::new("locked", 99.0)];
    lottery.rehearse(&chooser, &mut tickets, 11, |run| {
        runs += 1;
        if run.scenario == "calm" { *run.context } else { run.context * run.round as f64 }
    });
    assert_eq!((runs, tickets.each_ref().map(Ticket::score)), (8, [Some(7.0), Some(14.0), None]));
    lottery.draw(&mut chooser, &tickets);
    assert_eq!(chances(&chooser.drain_draws().next().unwrap()), [0.2, 0.8, 0.0]);
}

#[test]
fn an_options_id_is_its_key_whatever_its_ticket_is_called() {
    let weights = compile("['a.b']\nc = { base = 1 }\n[a]\n'b.c' = { base = 1 }\nc = { base = 1 }");
    let mut ids: Vec<_> = weights.parts().into_iter().map(|part| part.id).collect();
    ids.sort();
    assert_eq!(ids, ["\"a.b\".c", "a.\"b.c\"", "a.c"]);
    let mut chooser = explaining(0.0);
    weights.lottery("a").unwrap().draw(&mut chooser, &[Ticket::new("c", 1.0).named("left hook")]).unwrap();
    let option = chooser.drain_draws().next().unwrap().decision().options.remove(0);
    assert_eq!((option.id.as_str(), option.label.as_str()), ("a.c", "left hook"));
    assert_eq!(option.names, ["left", "hook"]);
}
