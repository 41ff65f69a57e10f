use super::bottle::BottleSize;
use super::*;

fn with_bottle(seed: u64) -> Gym {
    let mut gym = Gym::closed(seed, &[]);
    gym.seat_partner();
    gym.partner_does(Deed::Toss);
    gym.play_until(NOTHING, |gym| gym.count(CueKind::BottleLanded) == 1);
    gym
}

/// Returns the carrier.
fn kidnap(gym: &mut Gym) -> AgentId {
    gym.seat_partner();
    gym.partner_does(Deed::Cry);
    let enemy = gym.place("standard", -4.5, -2.0);
    gym.deed(enemy, Deed::Lift);
    gym.play_until(NOTHING, |gym| gym.game.carrier == Some(enemy));
    enemy
}

fn carry_out(gym: &mut Gym) {
    let carrier = kidnap(gym);
    gym.order(carrier, Order { walk: [100, 0], ..Order::default() });
    gym.play_until(NOTHING, |gym| gym.body(carrier).position.x > 5.5);
    gym.order(carrier, Order { walk: [0, -100], ..Order::default() });
    gym.play_until(NOTHING, |gym| gym.game.partner.pose == Pose::Gone);
}

#[test]
fn the_risk_level_is_below_a_ceiling_of_40_or_50() {
    let levels: Vec<u32> = (0..400).map(|seed| Gym::open(seed, &[]).game.risk_level).collect();
    assert_eq!((levels.iter().min(), levels.iter().max()), (Some(&15), Some(&49)));
    // Half of the games have the higher ceiling, and 10 of its 35 values are 40 or more.
    let high = levels.iter().filter(|&&level| level >= 40).count();
    assert!((35..=80).contains(&high), "{high}");
}

#[test]
fn a_bottle_lands_on_the_floor_and_heals_within_the_range_of_its_size() {
    let mut sizes = Vec::new();
    for seed in 0..60 {
        let bottle = with_bottle(seed).game.bottle.unwrap();
        let range = match bottle.seen.size {
            BottleSize::Small => 5..=10,
            BottleSize::Medium => 20..=40,
            BottleSize::Large => 50..=100,
        };
        let place = bottle.seen.position;
        assert!(
            range.contains(&bottle.heals) && place.y == 0.0 && place.x.abs() <= 9.0 && place.z.abs() <= 2.4
        );
        sizes.push(bottle.seen.size);
    }
    assert!(
        [BottleSize::Small, BottleSize::Medium, BottleSize::Large].iter().all(|size| sizes.contains(size))
    );
}

#[test]
fn there_is_never_more_than_one_bottle() {
    let mut gym = with_bottle(1);
    gym.partner_does(Deed::Toss);
    gym.play(NOTHING, 120);
    assert_eq!(gym.count(CueKind::BottleThrown), 1);
}

#[test]
fn attack_beside_a_bottle_drinks_it_up_to_full_health() {
    for (before, after) in [(10, 40), (90, 100)] {
        let mut gym = with_bottle(1);
        let bottle = gym.game.bottle.as_mut().unwrap();
        bottle.heals = 30;
        gym.game.hero.body.position = bottle.seen.position + Vec3::X;
        gym.game.hero.body.health = before;
        gym.attack();
        assert_eq!(gym.hero().health, before, "out of reach");
        gym.play(LEFT, 3);
        gym.attack();
        assert_eq!((gym.hero().health, gym.game.bottle.is_none()), (after, true));
        assert_eq!(gym.game.outcome().scores[2], i64::from(after - before));
    }
}

#[test]
fn she_can_be_taken_only_while_she_cries() {
    let mut gym = Gym::new();
    gym.seat_partner();
    let enemy = gym.place("standard", -4.5, -2.0);
    gym.deed(enemy, Deed::Lift);
    gym.play(NOTHING, 60);
    assert_eq!(gym.game.carrier, None);

    gym.partner_does(Deed::Cry);
    gym.deed(enemy, Deed::Lift);
    gym.play(NOTHING, 20);
    gym.partner_does(Deed::Sit);
    gym.play(NOTHING, 60);
    assert_eq!(gym.game.carrier, None, "she stopped crying before he had her");
}

#[test]
fn any_hit_makes_the_carrier_drop_her() {
    let mut gym = Gym::new();
    let carrier = kidnap(&mut gym);
    gym.game.hero.body.position = gym.body(carrier).position - Vec3::X;
    gym.attack();
    gym.play(NOTHING, 30);
    assert_eq!(
        (gym.game.carrier, gym.game.partner.pose, gym.game.partner.position.y),
        (None, Pose::Stand, 0.0)
    );
}

#[test]
fn once_she_is_carried_out_he_fights_on_without_bottles_until_next_out_cold() {
    let mut gym = Gym::new();
    carry_out(&mut gym);
    gym.partner_does(Deed::Sit);
    gym.partner_does(Deed::Toss);
    gym.play(NOTHING, 120);
    assert!(gym.game.enemies.is_empty() && gym.game.partner.pose == Pose::Gone, "both are gone for good");
    assert!(gym.game.bottle.is_none() && !gym.game.is_over());
    assert_eq!(gym.game.outcome().winner, Some(HERO_SEAT));
    gym.knock_out();
    assert!(gym.game.is_over());
    assert_eq!(gym.game.outcome().winner, Some(GANG_SEAT));
}

#[test]
fn the_game_is_lost_at_once_if_he_is_out_cold_when_she_goes() {
    let mut gym = Gym::new();
    gym.knock_out();
    carry_out(&mut gym);
    assert!(gym.game.is_over());
    assert_eq!(gym.count(CueKind::Lost), 1);
}

#[test]
fn hidden_state_changes_no_view_but_the_partners_own() {
    let gym = with_bottle(1);
    let mut other = gym.game.clone();
    other.random = Seed(99).stream();
    other.risk_level += 1;
    other.bottle.as_mut().unwrap().heals += 1;
    other.arrivals.queue.push_back("boss".to_owned());
    let seen =
        |game: &Brawler, seat| format!("{:?} {:?}", game.view(seat), Brawler::observe(&game.view(seat)));
    for seat in [HERO_SEAT, GANG_SEAT] {
        assert_eq!(seen(&gym.game, seat), seen(&other, seat));
    }
    assert_ne!(seen(&gym.game, PARTNER_SEAT), seen(&other, PARTNER_SEAT));
    other.risk_level -= 1;
    assert_eq!(seen(&gym.game, PARTNER_SEAT), seen(&other, PARTNER_SEAT));
}
