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
fn an_earlier_writer_gives_way_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("base.db");
    let ((mut first, _), (mut second, _)) = (Store::open(&path).unwrap(), Store::open(&path).unwrap());
    let mut base = line(Optimistic, None, &["a"]);
    second.keep(&base);
    second.close().unwrap();
    let kept = summary(&base);
    reward(&mut base, 1, 0.0, 1.0);
    first.keep(&base);
    assert!(first.close().unwrap_err().message.contains("opened for writing elsewhere"));
    assert_eq!(summary(&Store::read(&path).unwrap()), kept);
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
