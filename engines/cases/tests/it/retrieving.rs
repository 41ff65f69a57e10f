use cunning_cases::MarkerRule::{Classic, Optimistic};
use cunning_cases::*;

use crate::{learning, line, reward};

#[test]
fn retrieval_agrees_with_a_plain_search_while_the_base_learns() {
    let mut random = Seed(7).stream();
    for (size, width, window) in [
        (1, 1, None),
        (9, 3, Some(4)),
        (112, 10, Some(25)),
        (700, 2, None),
        (3000, 7, None),
        (900, 5, Some(300)),
    ] {
        let feature =
            |at: usize| Feature::new(&format!("f{at}"), 0.0..=8.0, [0.0, 0.1, 1.0, 7.0][(at + 1) % 4]);
        let schema = Schema::new((0..width).map(feature)).unwrap();
        // Whole numbers make ties common.
        let mut point = || (0..width).map(|_| random.below(9) as f32).collect::<Vec<_>>();
        let mut learning = learning(Optimistic, window);
        learning.most_learnt = 20;
        let mut base = CaseBase::new(schema.clone(), learning, (0..size).map(|_| (point(), ()))).unwrap();
        for round in 0..400 {
            let query = point();
            let recall = base.retrieve(&query).unwrap();
            let score = |case: &Case<()>| (schema.distance(&query, case.situation()), -base.marker(case));
            let ranked = base.ranked();
            let open = &ranked[..base.window()];
            let best = open.iter().map(|case| score(case)).min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
            assert_eq!(score(open.iter().find(|case| case.id() == recall.id).unwrap()), best);
            assert_eq!(recall.distance, best.0);
            base.revise(recall, &query, f64::from(round % 7) - 3.0);
            base.retain(&point(), (), f64::from(round % 5));
        }
        assert_eq!(base.cases().len(), size + 20);
    }
}

#[test]
fn retrieval_does_not_allocate() {
    for size in [112, 5000] {
        let base = line(Optimistic, None, &vec!["a"; size]);
        let allocations = allocation_counter::measure(|| assert!(base.retrieve(&[55.0]).is_some()));
        assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn a_case_outside_the_window_is_passed_over_and_the_explanation_says_why() {
    let mut base = line(Classic, Some(2), &["near", "middle", "far"]);
    reward(&mut base, 1, 0.0, -5.0);
    let recall = base.retrieve(&[1.0]).unwrap();
    assert_eq!((base.reuse(recall).unwrap().as_str(), recall.distance), ("middle", 18.0));
    let decision = base.explain(&[1.0], recall, |name| (name.clone(), None));
    let told: Vec<_> =
        decision.options.iter().map(|option| (&*option.label, option.status, &*option.reason)).collect();
    assert_eq!(
        told,
        [
            ("#2 middle", Status::Chosen, "the nearest of the 2 in the window, at 18"),
            ("#1 near", Status::Blocked, "its marker ranks 3 at -0.50, and the window ends at 0.00"),
            ("#3 far", Status::Outscored, "at 38 against 18; `x` adds 38"),
        ]
    );
    // The ranking has changed, and the ids have not.
    assert_eq!(decision.options.iter().map(|option| &option.id).collect::<Vec<_>>(), ["#2", "#1", "#3"]);
    assert_eq!(decision.options[0].names, ["#2", "middle"]);
    assert_eq!(decision.options[1].readings[0].exact, Some(ExactValue::Number(3.0)));
}

#[test]
fn the_seed_decides_which_equal_cases_get_into_the_window() {
    let window = |seed| {
        let mut base = line(Classic, Some(5), &["a"; 40]);
        let mut learning = base.learning();
        learning.seed = Seed(seed);
        base.retune(base.schema().clone(), learning).unwrap();
        base.ranked()[..5].iter().map(|case| case.id()).collect::<Vec<_>>()
    };
    assert_eq!(window(2), window(2));
    let seen: std::collections::BTreeSet<_> = (0..80).flat_map(window).collect();
    assert_eq!(seen.len(), 40);
}

#[test]
fn odd_numbers_neither_panic_nor_poison_the_base() {
    let mut base = line(Optimistic, None, &["a"; 11]);
    assert_eq!(base.retrieve(&[f32::NAN]).unwrap().id, CaseId(6));
    let recall = base.retrieve(&[f32::INFINITY]).unwrap();
    base.revise(recall, &[0.0], f64::NAN);
    base.revise(recall, &[0.0], f64::INFINITY);
    assert!(base.cases().iter().all(|case| base.standing(case).is_finite()));
    assert_eq!(base.retain(&[f32::NAN], "b".into(), 0.0), None);
    assert_eq!(line(Classic, Some(3), &[]).retrieve(&[0.0]), None);
}

#[test]
fn a_bad_schema_is_refused_by_name() {
    let refusal = |features: &[Feature]| Schema::new(features.to_vec()).unwrap_err().message;
    let x = Feature::new("x", 0.0..=1.0, 1.0);
    assert_eq!(refusal(&[x.clone(), x]), "the feature `x` is named twice");
    assert!(refusal(&[Feature::new("=1+1", 0.0..=1.0, 1.0)]).contains("starts with a letter"));
    assert!(refusal(&[Feature::new("x", 0.0..=1.0, -1.0)]).contains("weight"));
    assert!(refusal(&[Feature::new("x", 0.0..=f32::NAN, 1.0)]).contains("range"));
    assert!(refusal(&[]).contains("not 0"));
}
