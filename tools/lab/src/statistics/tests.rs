//! Simulations with known answers. `cargo test -p cunning-lab -- --nocapture` prints the figures that docs/lab.md gives.

use cunning_core::{Seed, Stream};

use super::*;

/// Two matches that are independent, or, in the worst case for a test, always agree.
fn block(stream: &mut Stream, chance: f64, agree: bool) -> f64 {
    let first = f64::from(stream.chance(chance));
    first.midpoint(if agree { first } else { f64::from(stream.chance(chance)) })
}

#[test]
fn the_sequential_test_keeps_its_error_rates_and_its_interval_covers() {
    const RUNS: usize = 1000;
    let mut stream = Seed(1).stream();
    for agree in [false, true] {
        for chance in [0.5, 0.525, 0.55, 0.4, 0.7, 0.95] {
            let (mut wrong, mut covered, mut blocks) = (0, 0, 0);
            for _ in 0..RUNS {
                let mut sequence = ConfidenceSequence::new();
                while sequence.verdict().is_none() {
                    sequence.add(block(&mut stream, chance, agree));
                    blocks += 1;
                }
                let Estimate { low, high, .. } = sequence.estimate();
                covered += usize::from(low < chance && chance < high);
                wrong += usize::from(match sequence.verdict().unwrap() {
                    Verdict::Better => chance <= 0.5,
                    Verdict::Worse => chance >= 0.5,
                    Verdict::Same => (chance - 0.5).abs() >= 0.05,
                });
            }
            println!(
                "agree {agree}, true {chance}: wrong {wrong}, covered {covered}, matches {}",
                2 * blocks / RUNS
            );
            assert!(wrong <= RUNS / 20 && covered >= RUNS - RUNS / 20);
            assert!(chance < 0.7 || blocks / RUNS < 60, "a clear difference is found quickly");
        }
    }
}

#[test]
fn a_shares_interval_covers_for_single_matches_and_for_series_that_differ() {
    let mut stream = Seed(2).stream();
    for (blocks, size, chance, spread) in
        [(50, 2, 0.5, 0.0), (50, 2, 0.97, 0.0), (200, 1, 0.02, 0.0), (6, 20, 0.6, 0.25)]
    {
        let covers = |_: &usize| {
            let mut share = |_| {
                let own = chance + spread * (stream.unit() * 2.0 - 1.0);
                mean((0..size).map(|_| f64::from(stream.chance(own))))
            };
            let Estimate { low, high, .. } =
                Estimate::of_share(&(0..blocks).map(&mut share).collect::<Vec<_>>(), size);
            (low..=high).contains(&chance)
        };
        let covered = (0..1000).filter(covers).count();
        println!("{blocks} blocks of {size} at {chance}: covered {covered}");
        assert!(covered >= 935 && (covered <= 975 || chance != 0.5));
    }
}

#[test]
fn ratings_recover_the_truth_and_their_intervals_cover_it() {
    let (truth, mut stream, mut covered) = ([-200.0, -50.0, 50.0, 200.0], Seed(3).stream(), 0);
    let pairs: Vec<(usize, usize)> = (0..4).flat_map(|a| (a + 1..4).map(move |b| (a, b))).collect();
    for _ in 0..150 {
        let mut play = |&(a, b): &(usize, usize)| -> Vec<f64> {
            (0..50)
                .map(|_| block(&mut stream, 1.0 / (1.0 + 10_f64.powf((truth[b] - truth[a]) / 400.0)), false))
                .collect()
        };
        let scores: Vec<_> = pairs.iter().map(&mut play).collect();
        let results: Vec<_> =
            pairs.iter().zip(&scores).map(|(&(a, b), scores)| (a, b, &scores[..])).collect();
        covered += ratings(4, &results)
            .iter()
            .zip(truth)
            .filter(|(rating, truth)| (rating.low..rating.high).contains(truth))
            .count();
    }
    println!("ratings covered {covered} of 600");
    assert!((552..=590).contains(&covered));
    let sweep = ratings(2, &[(0, 1, &[1.0; 20])]);
    assert!(sweep[0].low > 100.0 && sweep[0].high.is_finite() && sweep[0].low < sweep[0].value);
}

fn searches_within_five_points(curve: impl Fn(f64) -> f64, target: f64, stream: &mut Stream) -> usize {
    let is_close = |_: &usize| {
        let mut search = Search::new(0.0, 1.0, target);
        while let Some(value) = search.next() {
            search.probes.push((value, (0..32).map(|_| block(stream, curve(value), false)).collect()));
        }
        (curve(search.answer()) - target).abs() < 0.05
    };
    let close = (0..200).filter(is_close).count();
    println!("target {target}: {close} of 200 within 5 points");
    close
}

#[test]
fn a_search_ends_within_five_points_on_gentle_steep_and_falling_curves() {
    let mut stream = Seed(4).stream();
    for (slope, target) in [(2.5, 0.6), (25.0, 0.5), (-8.0, 0.25), (8.0, 0.9)] {
        let curve = |value: f64| 1.0 / (1.0 + (-slope * (value - 0.4)).exp());
        assert!(searches_within_five_points(curve, target, &mut stream) >= 196);
    }
}

#[test]
fn a_search_finds_a_short_rise_beside_a_long_plateau() {
    let mut stream = Seed(4).stream();
    for (rise, plateau, target) in [(0.1, 1.0, 0.7), (0.01, 1.0, 0.9), (0.02, 0.85, 0.6)] {
        let curve = |value: f64| (value / rise).min(plateau);
        assert!(searches_within_five_points(curve, target, &mut stream) >= 190);
        assert!(
            searches_within_five_points(|value| 1.0 - curve(1.0 - value), 1.0 - target, &mut stream) >= 190
        );
    }
}

#[test]
fn an_equilibrium_mixes_a_cycle_and_drops_what_is_dominated() {
    let rounded = |(mix, gap): (Vec<f64>, f64)| {
        (mix.iter().map(|share| (share * 100.0).round()).collect::<Vec<_>>(), (gap * 100.0).round())
    };
    let cycle = [vec![0.5, 0.9, 0.3], vec![0.1, 0.5, 0.7], vec![0.7, 0.3, 0.5]];
    assert_eq!(rounded(fullest_mix(&cycle, 0.1)), (vec![25.0, 25.0, 50.0], 0.0));
    let lopsided = [vec![0.5, 1.0], vec![0.0, 0.5]];
    assert_eq!(rounded((equilibrium(&lopsided), 0.0)), (vec![100.0, 0.0], 0.0));
    assert_eq!(rounded(fullest_mix(&lopsided, 0.2)), (vec![50.0, 50.0], 25.0));
}

#[test]
fn a_strategy_that_loses_to_all_the_others_cannot_hide_in_a_small_share() {
    let useless_third = [vec![0.5, 0.5, 0.8], vec![0.5, 0.5, 0.8], vec![0.2, 0.2, 0.5]];
    assert!((fullest_mix(&useless_third, 0.15).1 - 0.15).abs() < 1e-9);
}
