use super::*;

fn said(guard: &Guard) -> String {
    guard.senses.explanations().last().map_or_else(String::new, |it| it.to_string())
}

fn noise(guard: &Guard) -> Option<f64> {
    guard.senses.noise().map(|noise| noise.place.x())
}

#[test]
fn a_sound_carries_by_its_loudness_is_reacted_to_and_is_forgotten() {
    let mut guard = Guard::new();
    guard.profile.reaction = 0.2;
    assert!(!guard.hear(Sound::new([-15.0, 0.0])));
    assert_eq!(said(&guard), "not heard: a sound at (-15, 0, 0) 0.0 s ago was 15 away, and carried 10");
    assert!(guard.hear(Sound::new([-15.0, 0.0]).loudness(2.0)));
    guard.look(1, &[]);
    assert!(noise(&guard).is_none() && said(&guard).starts_with("not heard yet"));
    guard.look(48, &[]);
    assert_eq!(
        (noise(&guard), said(&guard)),
        (Some(-15.0), "heard: a sound at (-15, 0, 0) 4.9 s ago".into())
    );
    assert_eq!(guard.senses.foe(), None);
    guard.look(1, &[]);
    assert_eq!((noise(&guard), said(&guard)), (None, String::new()));
    guard.profile.hearing = 0.0;
    assert!(!guard.hear(Sound::new(EYE.place)));
}

#[test]
fn a_near_noise_keeps_his_attention_until_it_is_stale() {
    let mut guard = Guard::new();
    assert!(guard.hear(Sound::new([2.0, 0.0])) && guard.hear(Sound::new([6.0, 0.0])));
    assert!(noise(&guard) == Some(2.0) && said(&guard).starts_with("ignored"));
    guard.look(21, &[]);
    guard.hear(Sound::new([6.0, 0.0]));
    assert_eq!(noise(&guard), Some(6.0));
}

#[test]
fn footsteps_give_their_maker_away_however_fast_they_come() {
    let mut guard = Guard::new();
    (guard.profile.reaction, guard.profile.cones[0].notice) = (0.3, 1.0);
    for step in 0..3 {
        assert_eq!((guard.last_known(), noise(&guard)), (None, None));
        guard.hear(Sound::new([f64::from(step) - 9.0, 0.0]).made_by(1));
        guard.watch(1, BEHIND);
    }
    assert_eq!((guard.last_known(), noise(&guard)), (Some([-7.0, 0.0].into()), Some(-7.0)));
    assert!(
        !guard.senses.sees(1) && guard.senses.explain(1).to_string().contains("last heard at (-7, 0, 0)")
    );
    assert_eq!(guard.awareness(), 0.45);
    assert_eq!(guard.watch(9, AHEAD), Visibility::Seen);
    guard.hear(Sound::new(BEHIND).made_by(1));
    assert_eq!(guard.last_known(), Some(AHEAD.into()));
}
