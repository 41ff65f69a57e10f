use super::*;

#[test]
fn each_class_uses_its_trick() {
    for (class, tricks) in
        [("fast", ["one_two", "backstep"]), ("heavy", ["charge", "slam"]), ("acrobat", ["tumble", "throw"])]
    {
        let mut show = Show::new(1);
        let enemy = show.enemy_at(class, 4.0, 0.0);
        let moves = show.moves_of(enemy, 4000);
        assert!(tricks.iter().all(|trick| moves.iter().any(|made| made.1 == *trick)), "{class}: {moves:?}");
    }
}

#[test]
fn muscle_blocks() {
    let blocks = |&seed: &u64| {
        let mut show = Show::new(seed);
        show.enemy_at("muscle", 1.1, 0.0);
        show.sees(CueKind::Blocked, 8, Some(2))
    };
    assert!((10..20).contains(&(0..20).filter(blocks).count()));
}

#[test]
fn only_the_martial_artist_dodges_a_flying_kick() {
    for (class, result) in [("martial_artist", CueKind::Dodged), ("standard", CueKind::KnockDown)] {
        let mut show = Show::new(1);
        let enemy = show.enemy_at(class, 8.0, 0.0);
        show.play(Pad { x: 1, ..JUMP }, 20);
        show.gym.enemy_mut(enemy).position = (show.gym.hero().position + glam::Vec3::X * 1.5).with_y(0.0);
        show.play(Pad { x: 1, ..ATTACK }, 1);
        assert!(show.sees(result, 30, None), "{class}");
    }
}

#[test]
fn the_boss_has_phases_and_calls_allies() {
    let mut show = Show::of(Gym::open(1, &["hero.health=10000", "mode=waves", "waves.boss_every=1"]), 1);
    assert!(show.sees(CueKind::Entered, 400, None));
    let boss = show.view().enemies[0].id;
    assert!(
        !show.sees(CueKind::Call, 600, None) && show.is_in(boss, "Cocky") && show.view().enemies.len() == 1
    );
    show.gym.enemy_mut(boss).health = 200;
    assert!(show.sees(CueKind::Call, 1500, None) && show.is_in(boss, "Angry"));
    show.play(NOTHING, 300);
    assert_eq!(show.view().enemies.len(), 3);
    show.gym.enemy_mut(boss).health = 50;
    assert!(show.reaches(boss, "Desperate", 1) && show.reaches(boss, "Quake", 4000));
}
