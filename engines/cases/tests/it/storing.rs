use cunning_cases::MarkerRule::Optimistic;
use cunning_cases::*;

use crate::{line, reward, summary};

#[test]
fn the_file_follows_a_base_through_rewards_new_cases_drops_and_resets() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("base.db");
    let mut base = line(Optimistic, Some(3), &["a'); DROP TABLE cases; --", "b", "c", "d"]);
    let mut random = Seed(5).stream();
    for visit in 0..4 {
        let (mut store, found) = Store::<String>::open(&path).unwrap();
        assert_eq!(found.as_ref().map(summary), (visit > 0).then(|| summary(&base)));
        base = found.unwrap_or(base);
        for step in 0..200 {
            let at = random.between(0.0, 100.0);
            base.revise(base.retrieve(&[at]).unwrap(), &[at], random.unit());
            base.retain(&[at], format!("new {step}"), random.unit());
            base.set_notes(format!("step {step}"));
            if (visit, step) == (2, 190) {
                base.reset();
            }
            if step % 3 == 1 {
                store.keep(&base);
            }
        }
        store.close().unwrap();
        assert_eq!(summary(&Store::read(&path).unwrap()), summary(&base));
    }
}

#[test]
fn a_second_writer_is_refused_until_the_first_has_closed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("base.db");
    let (mut first, _) = Store::open(&path).unwrap();
    assert!(Store::<String>::open(&path).err().unwrap().message.contains("is writing it"));
    let mut base = line(Optimistic, None, &["a"]);
    reward(&mut base, 1, 0.0, 1.0);
    first.keep(&base);
    first.close().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert_eq!(summary(&Store::open(&path).unwrap().1.unwrap()), summary(&base));
}

#[test]
fn a_writer_outlasts_a_reader_that_holds_the_file_and_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("base.db");
    let (mut store, _) = Store::open(&path).unwrap();
    let browser = rusqlite::Connection::open(&path).unwrap();
    browser.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut base = line(Optimistic, None, &["a", "b"]);
    for step in 0..60 {
        base.retain(&[step as f32], format!("new {step}"), f64::from(step % 7));
        reward(&mut base, 1, 0.0, 1.0);
        store.keep(&base);
        // Together these are several of the writer's timeouts.
        std::thread::sleep(std::time::Duration::from_millis(8));
    }
    drop(browser);
    store.close().unwrap();
    assert_eq!(summary(&Store::read(&path).unwrap()), summary(&base));
}

#[test]
fn a_file_of_another_kind_or_a_later_version_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("text"), "not a database, but long enough to be taken for one").unwrap();
    rusqlite::Connection::open(path("foreign")).unwrap().execute_batch("CREATE TABLE t (x)").unwrap();
    drop(Store::<String>::open(path("later")).unwrap());
    rusqlite::Connection::open(path("later")).unwrap().pragma_update(None, "user_version", 2).unwrap();
    for (name, told) in
        [("text", "not a database"), ("foreign", "some other program"), ("later", "version 2")]
    {
        let before = std::fs::read(path(name)).unwrap();
        assert!(Store::<String>::open(path(name)).err().unwrap().message.contains(told));
        assert!(std::fs::read(path(name)).unwrap() == before);
    }
    assert!(Store::<String>::read(path("missing")).is_err() && !path("missing").exists());
}
