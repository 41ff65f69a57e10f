//! Edits that a running match accepts, but cannot play by.

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Seed, Source};

#[test]
fn an_edit_that_does_nothing_yet_says_so_until_it_is_undone() {
    for (game, set, file, from, to, told) in [
        (
            "brawler",
            "mode=classic",
            "brawler.toml",
            "mode = \"classic\"",
            "mode = \"waves\"",
            "overrides `mode`",
        ),
        ("brawler", "", "brawler.toml", "mode = \"classic\"", "mode = \"waves\"", ""),
        ("rts", "", "rts.toml", "map = \"\"", "map = \"crater.map\"", "`map` takes effect in the next match"),
        ("trainer", "", "trainer.toml", "shields = 2", "shields = 0", "in the next round"),
        ("rts", "map=crater.map", "crater.map", "...", ".#.", "in the next match"),
        ("rts", "", "rts.toml", "cost = 50", "cost = 51", ""),
        ("dungeon", "", "dungeon.toml", "life = 100", "life = 101", "`goblin.life`"),
        ("trainer", "", "trainer.toml", "cp_limit = 1500", "cp_limit = 1400", "`cp_limit`"),
        ("deathmatch", "", "cases.csv", ",22,0,59,", ",23,0,59,", "without a memory"),
    ] {
        let mut setup = Setup::new(Seed(1));
        setup.set.extend((!set.is_empty()).then(|| set.to_owned()));
        let mut playing = GameDescriptor::find(GAMES, game).unwrap().start(setup).unwrap();
        let before = playing.setup().files.look_up(file).unwrap();
        assert!(before.text().contains(from));
        playing
            .reload(&[(file.to_owned(), Source::new(file, &before.text().replacen(from, to, 1)))])
            .unwrap();
        let warnings = playing.deferred();
        assert_eq!(warnings.len(), usize::from(!told.is_empty()), "{file}: {warnings:?}");
        assert!(
            warnings.iter().all(|it| it.message.contains(told) && it.file.as_deref() == Some(file)),
            "{warnings:?}"
        );
        playing.reload(&[(file.to_owned(), before)]).unwrap();
        assert_eq!(playing.deferred(), []);
    }
}
