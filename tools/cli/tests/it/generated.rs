//! Committed files that are made from the Rust source. `UPDATE_GENERATED=1 cargo test` rewrites them.

use std::fs;
use std::path::{Path, PathBuf};

use cunning_brawler::Brawler;
use cunning_core::games::Game;
use cunning_deathmatch::Deathmatch;
use cunning_dungeon::Dungeon;
use cunning_rts::Rts;
use cunning_trainer::Trainer;
use ts_rs::TS;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn assert_committed(path: &Path, fresh: &str) {
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(path, fresh).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap_or_default();
    assert!(committed == fresh, "{} is out of date: run the tests with UPDATE_GENERATED=1", path.display());
}

#[test]
fn the_pages_types_are_those_of_the_rust_messages() {
    let fresh = tempfile::tempdir().unwrap();
    let config = ts_rs::Config::new().with_out_dir(fresh.path());
    cunning_studio::export_message_types(&config).unwrap();
    <Brawler as Game>::Scene::export_all(&config).unwrap();
    <Brawler as Game>::Action::export_all(&config).unwrap();
    <Trainer as Game>::Scene::export_all(&config).unwrap();
    <Trainer as Game>::Action::export_all(&config).unwrap();
    <Rts as Game>::Scene::export_all(&config).unwrap();
    <Rts as Game>::Action::export_all(&config).unwrap();
    <Dungeon as Game>::Scene::export_all(&config).unwrap();
    <Dungeon as Game>::Action::export_all(&config).unwrap();
    <Deathmatch as Game>::Scene::export_all(&config).unwrap();
    <Deathmatch as Game>::Action::export_all(&config).unwrap();
    cunning_deathmatch::export_page_types(&config).unwrap();
    cunning_cases::DebugView::export_all(&config).unwrap();
    cunning_tuples::DebugView::export_all(&config).unwrap();
    cunning_bdi::DebugView::export_all(&config).unwrap();
    cunning_lottery::DebugView::export_all(&config).unwrap();
    cunning_statechart::DebugView::export_all(&config).unwrap();
    cunning_tree::DebugView::export_all(&config).unwrap();

    let committed = repository().join("tools/studio/web/src/generated");
    for file in fs::read_dir(fresh.path()).unwrap().map(Result::unwrap) {
        assert_committed(&committed.join(file.file_name()), &fs::read_to_string(file.path()).unwrap());
    }
    assert_eq!(fs::read_dir(fresh.path()).unwrap().count(), fs::read_dir(committed).unwrap().count());
}

#[test]
fn the_manual_lists_each_games_vocabulary() {
    for game in cunning_catalog::GAMES.iter().filter(|game| !game.vocabulary().is_empty()) {
        assert_committed(
            &repository().join(format!("docs/{}-vocabulary.md", game.info().name)),
            &game.vocabulary(),
        );
    }
}
