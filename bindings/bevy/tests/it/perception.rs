use cunning_bevy::runtime::recording::Recording;
use cunning_bevy::runtime::senses::{Cone, Eye, Profile, Target};
use cunning_bevy::runtime::{Handle, Vocabulary};

use super::*;

fn spawn_orc(app: &mut App) -> Entity {
    let chart = file(app, "orc.scxml", r#"<scxml><state id="Stand"/></scxml>"#);
    app.world_mut().spawn((Health(1.0), Brain::<Brains<Orc>>::new(chart, Seed(1)))).id()
}

#[test]
fn perception_is_recorded_and_is_saved_with_the_brain() {
    let (profile, mut perception) = (Profile::new([Cone::new(10.0, 90.0)]), Perception::default());
    perception
        .look(&profile, FRAME, Eye::new([0.0, 0.0], [1.0, 0.0]), [Target::new(7, [5.0, 0.0])], |_, _| false)
        .unwrap();
    let mut app = App::new();
    let plugins =
        (BrainPlugin::new(Brains::new(Vocabulary::<Of<Orc>>::new())), StudioPlugin::recording_only("Camp"));
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default(), plugins));
    let orc = spawn_orc(&mut app);
    app.world_mut().entity_mut(orc).insert(perception.clone());
    (0..3).for_each(|_| app.update());
    let recording = Recording::from_bytes(&app.world().resource::<Studio>().recording().unwrap()).unwrap();
    let said = recording.senses(recording.tracks().next().unwrap(), recording.end());
    assert!(said[0].value.starts_with("not seen: behind a wall since tick"), "{said:?}");

    let (saved, loaded) = (save_brains(app.world()), spawn_orc(&mut app));
    app.world_mut().despawn(orc);
    let remap = |old| Some(if old == handle_of(orc) { handle_of(loaded) } else { Handle(8) });
    restore_brains(app.world_mut(), &saved, remap).unwrap();
    perception.remap_ids(|_| Some(8));
    assert_eq!(app.world().get::<Perception>(loaded), Some(&perception));
}
