use cunning_core::Seed;

#[test]
fn derived_seeds_are_unrelated_to_one_another() {
    let mut firsts: Vec<u64> = (0..50)
        .flat_map(|seed| {
            (0..50).flat_map(move |index| ["agent", "seat"].map(|purpose| Seed(seed).derive(purpose, index)))
        })
        .map(|seed| seed.stream().unit().to_bits())
        .collect();
    firsts.sort_unstable();
    firsts.dedup();
    assert_eq!(firsts.len(), 5000);
}

#[test]
fn draws_are_even_and_in_range() {
    let (mut stream, mut counts) = (Seed(7).stream(), [0; 6]);
    for _ in 0..60_000 {
        counts[stream.below(6)] += 1;
        assert!((-2.0..=3.0).contains(&stream.between(-2.0, 3.0)));
    }
    assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    assert!((2_800..3_200).contains(&(0..10_000).filter(|_| stream.chance(0.3)).count()));
    assert_eq!(stream.pick::<u8>(&[]), None);
}
