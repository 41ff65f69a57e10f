//! Brains that do not fit every seat.

use std::collections::BTreeSet;

use super::programs::{desk_with_heist, take_requests, twisted};
use crate::Desk;

#[test]
fn two_brains_swap_seats_or_keep_them_or_take_one_in_turn() {
    let desk = desk_with_heist();
    for (brains, lineups, headline) in [
        ("lucky coin", &["coin lucky", "lucky coin"][..], "lucky is better than coin.\n"),
        (
            "watch bold",
            &["bold watch"],
            "watch is worse than bold. They kept their seats: guards against thief.\n",
        ),
        (
            "bold sneaky",
            &["bold watch", "sneaky watch"],
            "bold is better than sneaky. Each played as thief on",
        ),
    ] {
        let out = desk.ok(&format!("compare ./heist {brains}"));
        assert!(out.starts_with(headline), "{out}");
        let requests = take_requests(&desk);
        let seeds_of = |lineup: &&str| -> BTreeSet<u64> {
            let is_seated = |seats: &serde_json::Value| {
                lineup.split(' ').enumerate().all(|(at, it)| seats[at]["brain"] == it)
            };
            requests
                .iter()
                .filter(|it| is_seated(&it["seats"]))
                .map(|it| it["seed"].as_u64().unwrap())
                .collect()
        };
        let seeds: Vec<_> = lineups.iter().map(seeds_of).collect();
        assert!(
            seeds.iter().all(|it| *it == seeds[0] && it.len() * lineups.len() == requests.len()),
            "{brains}"
        );
    }
}

#[test]
fn paired_brains_that_end_alike_are_told_apart_by_their_seats_score() {
    let desk =
        twisted("answer.winner = 1; answer.scores = [request.seats[0].brain === 'bold' ? 0.5 : 0.25, 9]");
    let found = desk.json("compare ./heist sneaky bold");
    assert_eq!((found["verdict"].as_str(), found["score"].as_f64()), (Some("worse"), Some(0.0)));
}

#[test]
fn two_enemy_charts_of_the_brawler_are_compared() {
    let desk = Desk::with_brawler();
    let still = r#"<state id="Still"><transition cond="hasToken &amp;&amp; cornered" target="Stiller"/></state><state id="Stiller"/>"#;
    desk.write(
        "still.scxml",
        &format!(r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{still}</scxml>"#),
    );
    let out = desk.ok("compare brawler enemy.scxml still.scxml");
    assert!(out.starts_with("./enemy.scxml is better than still.scxml. Each played as gang"), "{out}");

    // It is one mistake from fitting the gang, and one from fitting the hero.
    desk.edit("still.scxml", "cond=\"hasToken &amp;&amp; cornered", "event=\"never\" cond=\"hasToken");
    desk.refused("compare brawler enemy.scxml still.scxml", "as gang: nothing sends the event `never`");
    desk.edit("enemy.scxml", "target=\"", "target=\"Nowhere");
    desk.refused("compare brawler enemy.scxml still.scxml", "Nowhere");
}
