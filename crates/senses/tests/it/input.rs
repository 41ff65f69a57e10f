use super::*;

#[test]
fn a_bad_profile_is_named_by_its_field() {
    let mistakes = [
        (
            "cones = [{range = 1, degrees = 9}, {range = -1, degrees = 9}]",
            "`cones[1].range` must be 0 or more, not -1",
        ),
        ("cones = [{range = 1, degrees = 400}]", "`cones[0].degrees` must be from 0 to 360, not 400"),
        ("cones = [{range = 1, degrees = 9, notice = inf}]", "`cones[0].notice` must be finite"),
        ("memory = nan", "`memory` must be 0 or more, not NaN"),
        ("reaction_again = -1", "`reaction_again`"),
        (&format!("cones = [{}]", "{range = 1, degrees = 9},".repeat(17)), "the limit is 16"),
    ];
    for (text, said) in mistakes {
        let (profile, mut senses) = (toml::from_str(text).unwrap(), Senses::new());
        let problem = senses.look(&profile, FRAME, EYE, [], |_, _| true).unwrap_err();
        assert!(problem.message.contains(said), "{problem}");
        assert_eq!(senses.hear(&profile, AHEAD, Sound::new(AHEAD)), Err(problem));
    }
    assert!(toml::from_str::<Profile>("memroy = 3").is_err());
}

#[test]
fn a_bad_look_or_sound_is_named_and_changes_nothing() {
    let mut guard = Guard::new();
    guard.watch(1, AHEAD);
    let (Guard { profile, mut senses }, fine) = (guard, Target::new(1, AHEAD));
    let before = senses.clone();
    let mut look = |eye, targets: &mut dyn Iterator<Item = Target>| {
        senses.look(&profile, FRAME, eye, targets, |_, _| true).unwrap_err().message
    };
    for (second, said) in [
        (Target::new(2, [f64::NAN, 0.0]), "the place of target 2 must be finite, not (NaN, 0, 0)"),
        (Target::new(2, AHEAD).heading([1e300, 0.0]), "the heading of target 2"),
        (Target::new(2, AHEAD).exposure(1.5), "the exposure of target 2 must be from 0 to 1, not 1.5"),
        (fine, "two targets have the id 1"),
    ] {
        assert!(look(EYE, &mut [fine, second].into_iter()).contains(said), "{said}");
    }
    assert!(look(EYE, &mut (0..).map(|id| Target::new(id, AHEAD))).contains("limit of 1024"));
    assert!(look(Eye::new(AHEAD, [0.0, 0.0]), &mut [fine].into_iter()).contains("a direction"));
    assert!(
        senses
            .hear(&profile, AHEAD, Sound::new(AHEAD).loudness(-1.0))
            .unwrap_err()
            .message
            .contains("loudness")
    );
    assert!(senses.learn(Target::new(1, [f64::INFINITY, 0.0]), FRAME).is_err());
    assert_eq!(senses, before);
}

#[test]
fn an_endless_memory_keeps_only_the_latest_of_an_endless_crowd() {
    let mut guard = Guard::new();
    guard.profile.memory = f64::INFINITY;
    for wave in (0..4).rev() {
        guard.look(1, &Vec::from_iter((0..1024).map(|id| Target::new(wave * 1024 + id, AHEAD))));
    }
    assert!(guard.senses.contacts().iter().map(Contact::id).eq(0..2048));
}
