use Visibility::*;

use super::*;

#[test]
fn a_cone_has_a_range_an_angle_and_walls_in_two_dimensions_and_in_three() {
    let places = [
        ([5.0, 4.9, 0.0], Seen),
        ([5.0, 5.1, 0.0], OutOfView),
        ([5.0, 0.0, -4.9], Seen),
        ([5.0, 4.0, 4.0], OutOfView),
        ([0.0, 0.0, 0.0], Seen),
        ([9.0, 0.0, 0.0], Blocked),
        ([10.1, 0.0, 0.0], OutOfRange),
    ];
    for (place, expected) in places {
        let mut guard = Guard::new();
        assert_eq!(guard.watch(1, place), expected, "{place:?}");
        assert_eq!(guard.last_known().is_some(), expected == Seen);
        let long = Eye::new([0.0, 0.0], [30.0, 0.0]);
        assert_eq!(guard.profile.has_in_view(long, place, |_, to| to.x() < 8.0), expected == Seen);
    }
}

#[test]
fn the_host_is_asked_once_and_only_where_a_wall_could_matter() {
    let profile =
        Profile::new([Cone::new(10.0, 90.0), Cone::new(9.0, 60.0), Cone::new(2.0, 360.0).through_walls()]);
    let targets =
        (0..).zip([AHEAD, BEHIND, [50.0, 0.0], [1.0, 0.0], [-1.0, 0.0]]).map(|(id, at)| Target::new(id, at));
    let (mut senses, mut asked) = (Senses::new(), Vec::new());
    senses.look(&profile, FRAME, EYE, targets, |_, to| *asked.push_mut(to) != to).unwrap();
    assert_eq!(asked, [AHEAD.into()]);
    let all: Vec<_> = senses.contacts().iter().map(Contact::visibility).collect();
    assert_eq!(all, [Blocked, OutOfView, OutOfRange, Reacting, Reacting]);
}

#[test]
fn awareness_builds_by_the_quickest_cone_and_the_exposure_and_fades() {
    let mut guard = Guard::new();
    guard.profile.cones = vec![Cone::new(10.0, 90.0).noticing_in(1.0), Cone::new(3.0, 90.0).noticing_in(0.5)];
    assert_eq!((guard.watch(4, AHEAD), guard.awareness(), guard.last_known()), (Noticing, 0.4, None));
    assert_eq!((guard.watch(4, BEHIND), guard.awareness()), (OutOfView, 0.2));
    assert_eq!(guard.senses.suspect().unwrap().glimpse(), Some(AHEAD.into()));
    guard.look(2, &[Target::new(1, AHEAD).exposure(0.5)]);
    assert_eq!(guard.awareness(), 0.3);
    assert_eq!((guard.watch(3, [2.0, 0.0]), guard.watch(1, AHEAD)), (Noticing, Seen));
    guard.look(20, &[Target::new(1, AHEAD).exposure(0.0)]);
    assert_eq!((guard.senses.explain(1).visibility, guard.senses.suspect()), (Hidden, None));
}

#[test]
fn a_delay_of_whole_frames_takes_exactly_those_at_any_rate() {
    for rate in [10, 30, 60, 144] {
        let profile = Profile { reaction: 0.5, ..Profile::new([Cone::new(10.0, 90.0).noticing_in(1.0)]) };
        let (mut senses, frame) = (Senses::new(), Duration::from_secs(1) / rate);
        let is_seen = |_: &u32| {
            senses.look(&profile, frame, EYE, [Target::new(1, AHEAD)], |_, _| true).unwrap();
            senses.sees(1)
        };
        assert_eq!((1..1000).find(is_seen), Some(rate * 3 / 2));
    }
}

#[test]
fn a_reaction_is_needed_at_first_not_after_a_blink_and_less_while_he_remembers() {
    let mut guard = Guard::new();
    (guard.profile.reaction, guard.profile.reaction_again) = (0.4, Some(0.2));
    assert_eq!((guard.watch(4, AHEAD), guard.senses.foe()), (Reacting, None));
    assert_eq!(guard.watch(1, AHEAD), Seen);
    assert_eq!((guard.watch(19, BEHIND), guard.watch(1, AHEAD)), (OutOfView, Seen));
    guard.watch(20, BEHIND);
    assert_eq!((guard.watch(2, [6.0, 0.0]), guard.last_known()), (Reacting, Some(AHEAD.into())));
    assert_eq!((guard.watch(1, [6.0, 0.0]), guard.last_known()), (Seen, Some([6.0, 0.0].into())));
}

#[test]
fn someone_who_darts_past_is_known_of_late_and_forgotten_in_time() {
    let mut guard = Guard::new();
    guard.profile.reaction = 0.3;
    guard.watch(1, AHEAD);
    guard.look(2, &[]);
    assert_eq!(guard.last_known(), None);
    guard.look(97, &[]);
    assert_eq!((guard.last_known(), guard.senses.sees(1)), (Some(AHEAD.into()), false));
    guard.look(1, &[]);
    assert_eq!(guard.senses.contacts(), []);
}

#[test]
fn with_no_memory_and_no_fade_he_knows_just_what_he_sees_and_with_endless_ones_keeps_all() {
    for (seconds, kept) in [(0.0, None), (f64::INFINITY, Some(AHEAD.into()))] {
        let mut guard = Guard::new();
        (guard.profile.memory, guard.profile.fade) = (seconds, seconds);
        assert_eq!((guard.watch(1, BEHIND), guard.awareness()), (OutOfView, 0.0));
        assert_eq!((guard.watch(2, AHEAD), guard.last_known()), (Seen, Some(AHEAD.into())));
        guard.watch(500, BEHIND);
        assert_eq!((guard.last_known(), guard.awareness()), (kept, f64::from(kept.is_some())));
    }
}

#[test]
fn where_an_unseen_target_goes_changes_nothing_that_he_knows() {
    let knowledge = |hiding: [f64; 2]| {
        let mut guard = Guard::new();
        guard.watch(3, AHEAD);
        guard.watch(3, hiding);
        let foe = guard.senses.foe().unwrap();
        (foe.latest(), foe.last_known(), foe.glimpse(), foe.awareness())
    };
    assert!([[9.0, 0.0], [40.0, 3.0]].map(knowledge).iter().all(|it| *it == knowledge(BEHIND)));
}

#[test]
fn the_foe_is_the_nearest_in_sight_and_else_the_latest() {
    let mut guard = Guard::new();
    let (far, near) = (Target::new(1, AHEAD), Target::new(2, [2.0, 0.0]));
    let mut foe_after = |targets: &[Target]| {
        guard.look(1, targets);
        guard.senses.foe().map(Contact::id)
    };
    assert_eq!([&[][..], &[near, far], &[far], &[]].map(&mut foe_after), [None, Some(2), Some(1), Some(1)]);
    guard.senses.forget(1);
    assert_eq!(guard.senses.foe().map(Contact::id), Some(2));
}

#[test]
fn a_report_counts_only_if_it_is_newer_and_a_detail_goes_with_its_sighting() {
    let (profile, mut senses) = (Guard::new().profile, Senses::default());
    for (place, weapon) in [(AHEAD, "knife"), (BEHIND, "gun")] {
        senses.look(&profile, FRAME, EYE, [Target::new(1, place).with_detail(weapon)], |_, _| true).unwrap();
    }
    senses.learn(Target::new(1, [0.0, 9.0]).with_detail("bow"), FRAME * 2).unwrap();
    assert_eq!(senses.foe().unwrap().detail(), Some(&"knife"));
    senses.learn(Target::new(1, [0.0, 9.0]).with_detail("bow"), Duration::ZERO).unwrap();
    assert_eq!(senses.foe().unwrap().detail(), Some(&"bow"));
    assert!(senses.explain(1).to_string().ends_with("; last reported at (0, 9, 0) 0.0 s ago"));
}

#[test]
fn an_explanation_dates_the_change_and_stays_the_same_until_the_next() {
    let mut guard = Guard::new();
    let mut after = |frames, place: [f64; 2]| {
        guard.watch(frames, place);
        guard.senses.explanations().next().unwrap()
    };
    assert_eq!(after(3, AHEAD).at_tick(404, 60), "seen since tick 392");
    let (first, later) = (after(1, [9.0, 0.0]), after(10, [9.5, 0.0]));
    assert_eq!(
        later.at_tick(470, 60),
        "not seen: behind a wall since tick 410; last seen at (5, 0, 0) in tick 404"
    );
    assert!(later.follows_from(&first, 1.0, 0.01) && !later.follows_from(&first, 2.0, 0.01));
    assert!(!after(1, BEHIND).follows_from(&later, 0.1, 5.0));
    assert_eq!(guard.senses.explain(2).to_string(), "not seen: out of sight");
}
