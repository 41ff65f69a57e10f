use cunning_core::{Seed, Stream};

use super::*;

fn play_a_frame(guard: &mut Guard, stream: &mut Stream) {
    let place = |stream: &mut Stream| [(); 3].map(|()| stream.between(-3.0, 9.0));
    let mut targets = Vec::from_iter((0..4).map(|id| Target::new(id, place(stream))));
    targets.retain(|_| stream.chance(0.8));
    guard.look(1 + stream.below(8), &targets);
    if stream.chance(0.3) {
        guard.hear(Sound::new(place(stream)).made_by(stream.below(5) as u64));
    }
}

#[test]
fn restored_senses_go_on_as_the_saved_ones_did_and_stay_sound() {
    let profile =
        Profile { memory: 3.0, fade: 1.0, ..Profile::new([Cone::new(10.0, 120.0).noticing_in(0.3)]) };
    let (mut guard, mut stream) = (Guard { profile, senses: Senses::new() }, Seed(1).stream());
    let mut sightings = 0;
    for _ in 0..500 {
        let by_name = serde_json::from_str(&serde_json::to_string(&guard.senses).unwrap()).unwrap();
        let by_place = postcard::from_bytes(&postcard::to_stdvec(&guard.senses).unwrap()).unwrap();
        let copies = [by_name, by_place].map(|senses| {
            let mut copy = Guard { profile: guard.profile.clone(), senses };
            play_a_frame(&mut copy, &mut stream.clone());
            copy.senses
        });
        play_a_frame(&mut guard, &mut stream);
        assert!(copies.iter().all(|copy| *copy == guard.senses));
        for contact in guard.senses.contacts() {
            assert!((0.0..=1.0).contains(&contact.awareness()));
            assert!(contact.last_known().is_none_or(|last| last.age < 3.0));
            assert!(!contact.is_seen() || contact.last_known().is_some_and(|last| last.age == 0.0));
            sightings += usize::from(contact.is_seen());
        }
    }
    assert!(sightings > 50, "{sightings}");
}

#[test]
fn a_later_format_is_refused_and_ids_can_be_rewritten() {
    let mut guard = Guard::new();
    guard.look(1, &[1, 2, 3].map(|id| Target::new(id, [id as f64, 0.0])));
    let later = serde_json::to_string(&guard.senses).unwrap().replace("\"format\":1", "\"format\":2");
    assert!(serde_json::from_str::<Senses>(&later).unwrap_err().to_string().contains("format 2"));
    guard.senses.remap_ids(|id| (id != 2).then(|| 10 - id));
    assert!(guard.senses.known().map(|(it, last)| (it.id(), last.place.x())).eq([(7, 3.0), (9, 1.0)]));
    assert!(guard.senses.sees(9));
}
