use cunning_core::Seed;

use super::*;

const FILE: &str = "format = 1\nbrain = \"watch\"\noption = \"skill\"\n\
    points = [{ value = 0, rating = 1000 }, { value = 0.5, rating = 1400 }, { value = 1, rating = 2200 }]\n";

fn read(text: &str) -> Result<Curve, Problem> {
    Curve::read(&Source::new("curve.toml", text))
}

/// Plays a player whose true rating in each match is `strength`, against opponents whose true rating is `truth` of
/// their value. Returns whether each match was won.
fn play(
    (seed, wanted, count, matches): (u64, f64, u32, usize),
    strength: impl Fn(usize) -> f64,
    truth: impl Fn(f64) -> f64,
) -> Vec<bool> {
    let (curve, mut dice) = (read(FILE).unwrap(), Seed(seed).stream());
    let mut player = Player::new(&curve);
    let one = |at| {
        let opponent = player.opponents(&curve, wanted, count).unwrap();
        let odds = f64::from(count) * libm::pow(10.0, (truth(opponent.value) - strength(at)) / 400.0);
        let is_won = dice.chance(1.0 / (1.0 + odds));
        player.record(&curve, &opponent, if is_won { Outcome::Win } else { Outcome::Loss });
        is_won
    };
    (0..matches).map(one).collect()
}

fn share(won: &[bool]) -> f64 {
    won.iter().filter(|&&is_won| is_won).count() as f64 / won.len() as f64
}

#[test]
fn steady_and_improving_players_win_their_share_though_the_curve_is_wrong() {
    let strengths: [fn(usize) -> f64; 4] =
        [|_| 1400.0, |_| 1600.0, |_| 1900.0, |at| 1400.0 + 2.5 * at as f64];
    for (at, strength) in strengths.into_iter().enumerate() {
        for (wanted, count) in [(0.25, 1), (0.5, 1), (0.8, 1), (0.25, 3), (0.5, 3)] {
            for seed in 0..20 {
                let won = play((seed, wanted, count, 210), strength, |value| 900.0 + 1400.0 * value);
                let share = share(&won[10..]);
                assert!((share - wanted).abs() < 0.05, "player {at}, seed {seed}: {share} for {wanted}");
            }
        }
    }
}

#[test]
fn a_long_run_below_the_weakest_skill_is_not_paid_back_later() {
    let strength = |at| if at < 300 { 500.0 } else { 1100.0 };
    let later = |seed| share(&play((seed, 0.5, 1, 380), strength, |value| 1000.0 + 800.0 * value)[330..]);
    let mean = (0..40).map(later).sum::<f64>() / 40.0;
    assert!((mean - 0.5).abs() < 0.05, "{mean}");
}

#[test]
fn a_win_raises_the_rating_and_the_next_opponent_and_a_loss_lowers_them() {
    let curve = read(FILE).unwrap();
    let first = Player::new(&curve).opponent(&curve, 0.5).unwrap();
    assert_eq!((first.rating, first.value, first.is_at_limit), (1300.0, 0.375, false));
    for (outcome, change, next) in
        [(Outcome::Win, 120.0, 1435.0), (Outcome::Draw, 0.0, 1300.0), (Outcome::Loss, -120.0, 1165.0)]
    {
        let mut player = Player::new(&curve);
        assert_eq!(player.record(&curve, &first, outcome), change);
        assert_eq!(player.opponent(&curve, 0.5).unwrap().rating, next);
    }
    let mut giant = Player { rating: 5000.0, results: 50, surplus: 0.0 };
    let strongest = giant.opponent(&curve, 0.5).unwrap();
    assert_eq!((strongest.value, strongest.is_at_limit), (1.0, true));
    assert_eq!(giant.record(&curve, &strongest, Outcome::Win), 0.0);
    for wanted in [0.0, 65.0, f64::NAN] {
        assert!(giant.opponent(&curve, wanted).unwrap_err().message.contains("between 0 and 1"));
    }
}

#[test]
fn an_option_may_weaken_a_brain() {
    let curve =
        Curve::new("watch", "delay", vec![(0.0, 1500.0), (2.0, 1100.0), (4.0, 1100.0), (6.0, 1000.0)])
            .unwrap();
    assert_eq!(
        [900.0, 1050.0, 1100.0, 1300.0, 1600.0].map(|rating| curve.value_at(rating)),
        [6.0, 5.0, 4.0, 1.0, 0.0]
    );
}

#[test]
fn a_curve_and_a_player_are_read_as_they_were_written_and_as_windows_saves_them() {
    let curve = Curve::new("my \"guard\".scxml", "skill", vec![(0.1, -3.5), (1.0, 1e9)]).unwrap();
    assert_eq!(read(&format!("\u{feff}{}", curve.to_string().replace('\n', "\r\n"))), Ok(curve));
    let player = Player { rating: 1234.5678, results: 7, surplus: -0.1 };
    assert_eq!(Player::restore(&Source::new("player", &player.save())), Ok(player));
    let stored = Source::new("player", "format = 1\nrating = 1234.5678\nresults = 7\nsurplus = -0.1\n");
    assert_eq!(Player::restore(&stored), Ok(player));
    assert!(Player::restore(&Source::new("player", &player.save().replace("-0.1", "nan"))).is_err());
}

#[test]
fn a_mistake_in_a_curve_is_named_with_its_line() {
    for (from, to, line, message) in [
        ("format = 1", "format = 2\nlater = true", 1, "has format 2"),
        ("option", "optoin", 3, "optoin"),
        ("1400", "2400", 4, "must rise"),
        ("0.5", "0", 4, "given twice"),
        ("1400", "nan", 4, "must be a number"),
        (", { value = 0.5, rating = 1400 }, { value = 1, rating = 2200 }", "", 4, "two points"),
    ] {
        let problem = read(&FILE.replace(from, to)).unwrap_err();
        assert!(problem.message.contains(message), "{problem}");
        assert_eq!(problem.excerpt.unwrap().line, line);
    }
}
