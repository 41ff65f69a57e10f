//! The debugger's commands, and what its server does that a page cannot show.

mod stops;

use std::time::Duration;

use cunning_attach::{Link, Manifest, wire};
use cunning_statechart::{Seed, Source, Vocabulary};
use serde_json::{Value, json};

use crate::Desk;
use crate::studio::{Page, Server};

const WANDER: &str = "chance(0.3 - 0.25 * skill)";
const MOMENT: &str =
    "format = 1\nreplay = 'r.replay'\ntick = 337\nagent = 'enemy-2'\nshould_not = 'Wander'\nwithin = 30\n";

fn with_replay() -> Desk {
    let desk = Desk::with_brawler();
    std::fs::create_dir(desk.path("tests")).unwrap();
    desk.ok("match brawler --set tick_limit=900 --record tests/r.replay");
    desk
}

fn open_replay(server: &Server, tick: u32) -> Page {
    let mut page = server.page();
    page.send(json!({"type": "openReplay", "name": "tests/r.replay"}));
    page.send(json!({"type": "pause", "paused": true}));
    page.send(json!({"type": "seek", "tick": tick}));
    page.next_where("frame", |frame| frame["tick"] == tick);
    page
}

#[test]
fn a_kept_moment_fails_until_the_brain_is_mended() {
    let desk = with_replay();
    desk.write("tests/a.test.toml", MOMENT);
    let ran = desk.run("test tests");
    assert!(
        ran.status == 1 && ran.out.contains("FAILED") && ran.out.contains("enemy.scxml:46"),
        "{}",
        ran.out
    );
    desk.edit("enemy.scxml", WANDER, &format!("!behindHero &amp;&amp; {WANDER}"));
    assert!(desk.ok("test tests").ends_with("1 of 1 passed\n"));
    assert_eq!(desk.json("test tests/a.test.toml")[0]["passed"], true);
    desk.ok("new brawler shipped");
    assert_eq!(desk.run("test tests --brains shipped").status, 1);
}

#[test]
fn a_test_that_cannot_run_is_a_failure_with_its_cause() {
    let desk = with_replay();
    desk.refused("test tests", "no file here");
    desk.refused("test nowhere", "cannot read the folder");
    for (from, to, cause) in [
        ("Wander", "Wandr", "did you mean `Wander`?"),
        ("enemy-2", "enemy-22", "no agent `enemy-22`"),
        ("337", "901", "ends at tick 900"),
        ("337\nagent = 'enemy-2'", "900\nagent = 'hero'", "nothing is played after tick 900"),
        ("r.replay", "../r.replay", "outside the folder"),
        ("format = 1", "format = 3", "formats 1 and 2"),
    ] {
        desk.write("tests/a.test.toml", &MOMENT.replace(from, to));
        desk.refused("test tests", cause);
    }
    desk.write("tests/a.test.toml", MOMENT);
    desk.write("enemy.scxml", "<scxml");
    desk.refused("test tests", "enemy.scxml");
}

#[test]
fn check_and_test_take_a_manifest() {
    let desk = Desk::new();
    desk.write(
        "host.json",
        &Manifest::new(Vocabulary::<()>::new().fact("fear", "", |_| 0.0).offers()).to_json(),
    );
    desk.write(
        "g.scxml",
        r#"<scxml><state id="A"><transition cond="fear > 1" target="B"/></state><state id="B"/></scxml>"#,
    );
    desk.write("a.test.toml", "format = 1\nbrain = 'g.scxml'\nin = ['A']\nshould = 'B'\nfacts.fear = 2");
    for command in ["check --shipped g.scxml", "test ."] {
        desk.refused(command, "fear");
        desk.ok(&format!("{command} --host host.json"));
        desk.refused(&format!("{command} --host g.scxml"), "g.scxml:1");
    }
}

#[test]
fn the_command_and_the_studio_give_the_same_reasons() {
    let desk = with_replay();
    let server = Server::start(&desk, "studio");
    let mut page = open_replay(&server, 500);
    page.send(json!({"type": "select", "agent": 3}));
    page.send(json!({"type": "inquire", "topic": {"type": "why", "not": "Attack"}}));
    let (why, command) = (page.next("why"), "why tests/r.replay --tick 500 --agent enemy-2");
    assert_eq!(why["reasons"], desk.json(command)[0]["reasons"]);
    assert_eq!(why["against"], desk.json(&format!("{command} --not Attack"))[0]["reasons"]);
    assert!(
        desk.ok(&format!("{command} --not Attack"))
            .contains(why["against"][0]["remarks"][0]["text"].as_str().unwrap())
    );
    assert!(desk.ok("why tests/r.replay --tick 900 --agent enemy-1").contains("Die"));
}

#[test]
fn a_save_keeps_line_ends_and_never_overwrites_a_change_on_disk() {
    let desk = with_replay();
    let clean = desk.read("enemy.scxml");
    let as_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    desk.write("enemy.scxml", &as_windows(&clean));
    desk.write("notes.txt", "mine");
    let server = Server::start(&desk, "studio");
    let mut page = open_replay(&server, 5);
    let mut save = |file: &str, text: &str, base: Value| {
        page.send(json!({"type": "saveFile", "file": file, "text": text, "base": base}));
        page.next("written")["problem"]["message"].as_str().map(str::to_owned)
    };
    let edited = clean.replace(WANDER, "false");
    assert_eq!(save("enemy.scxml", &edited, json!(clean)), None);
    for stale in [json!(clean), Value::Null] {
        assert!(save("enemy.scxml", "lost", stale).unwrap().contains("changed on disk"));
    }
    assert_eq!(desk.read("enemy.scxml"), as_windows(&edited));
    for file in ["notes.txt", "../enemy.scxml"] {
        assert!(save(file, "lost", json!("mine")).unwrap().contains("not one of the files in use"));
    }
    std::fs::remove_file(desk.path("hero.scxml")).unwrap();
    assert_eq!((save("hero.scxml", "new", Value::Null), desk.read("hero.scxml")), (None, "new".to_owned()));
}

#[test]
fn a_fork_starts_again_when_a_file_is_saved_and_keeps_the_last_good_one() {
    let desk = with_replay();
    let server = Server::start(&desk, "studio");
    let mut page = open_replay(&server, 337);
    page.send(json!({"type": "fork", "taken": null}));
    page.send(json!({"type": "seek", "tick": 360}));
    let same = page.next_where("frame", |frame| frame["tick"] == 360 && frame["twin"]["tick"] == 360);
    assert_eq!(same["scene"], same["twin"]["scene"]);

    desk.edit("enemy.scxml", WANDER, "false");
    assert_eq!(page.next_where("forked", |fork| !fork["parting"].is_null())["parting"]["tick"], 337);
    let parted = page.next_where("frame", |frame| frame["tick"] == 360 && frame["twin"]["tick"] == 360);
    assert!(parted["scene"] != same["scene"] && parted["twin"]["scene"] == same["scene"]);

    desk.edit("enemy.scxml", r#"cond="false""#, r#"cond="fals""#);
    page.next_where("problems", |update| update["problems"][0]["file"] == "enemy.scxml");
    page.send(json!({"type": "pause", "paused": true}));
    assert_eq!(page.next("frame")["scene"], parted["scene"]);
}

#[test]
fn an_attached_games_lottery_is_shown_and_its_history_starts_afresh_with_its_clock() {
    let desk = Desk::new();
    desk.write("boxer.toml", "[tactic]\njab = { base = 1 }\nhook = { base = 1, when = 'false' }");
    let weights = Source::read(desk.path("boxer.toml").canonicalize().unwrap()).unwrap();
    let weights = cunning_lottery::Weights::compile(&weights, &Vocabulary::<()>::new()).unwrap();
    let mut link = Link::listen("Ring", 60, 0).unwrap();
    link.offer(weights.source(), weights.parts());
    let server = Server::start(&desk, &format!("studio --attach {}", link.port()));
    let mut page = server.page();
    page.send(json!({"type": "attach"}));
    // The studio is there before the game's first frame.
    page.next_where("attached", |attached| attached["isConnected"] == true);
    let (restart, restarts) = std::sync::mpsc::channel();
    let game = std::thread::spawn(move || {
        let (mut boxer, mut tick) = (cunning_lottery::Chooser::new(Seed(1), 0.0), 100_000);
        loop {
            tick = match restarts.recv_timeout(Duration::from_millis(5)) {
                Err(std::sync::mpsc::RecvTimeoutError::Disconnected) => return,
                told => told.unwrap_or(tick + 1),
            };
            link.frame(tick);
            link.roster(|| [(u64::MAX, "champ".to_owned())]);
            let trace = link.trace(u64::MAX);
            boxer.explains = trace.is_some();
            weights.lottery("tactic").unwrap().choose(&mut boxer, &());
            if let Some(mut trace) = trace {
                trace
                    .decided(boxer.drain_draws().map(|draw| draw.decision()))
                    .mind("lottery", || weights.picture(&boxer));
            }
        }
    });

    let frame = page.next_where("frame", |frame| frame["agents"][0]["name"] == "champ" && frame["end"] != 0);
    assert!(frame["first"].as_u64().unwrap() >= 100_000);
    page.send(json!({"type": "select", "agent": frame["agents"][0]["id"]}));
    page.next_where("mind", |mind| mind["mind"]["engine"] == "lottery");
    page.send(json!({"type": "inquire", "topic": {"type": "why", "not": "hook"}}));
    assert!(page.next("why")["against"][0]["source"].as_str().unwrap().ends_with("boxer.toml:3"));
    page.send(
        json!({"type": "keep", "expectation": {"about": "", "option": "hook", "should": false, "within": 1}}),
    );
    assert_eq!(page.next("kept")["file"], "tests/hook-1.test.toml");
    assert!(desk.read("tests/hook-1.test.toml").contains("brain = \"boxer.toml\""));
    assert!(desk.ok("test tests").ends_with("1 of 1 passed\n"));

    restart.send(0).unwrap();
    page.next_where("frame", |frame| frame["end"].as_u64().unwrap() < 100_000);
    drop(restart);
    game.join().unwrap();
    page.next_where("attached", |attached| attached["isConnected"] == false);
}

#[test]
fn keep_writes_a_test_once_and_never_one_that_cannot_run() {
    let desk = with_replay();
    let server = Server::start(&desk, "studio");
    let mut page = open_replay(&server, 337);
    page.send(json!({"type": "select", "agent": 3}));
    let keep = |option: &str, should: bool, must_pass: bool| {
        let expectation = json!({"about": "a", "option": option, "should": should, "within": 1});
        json!({"type": "keep", "expectation": expectation, "mustPass": must_pass})
    };
    let count = || desk.path("tests").read_dir().unwrap().count() - 1;
    page.send(keep("Wandr", false, false));
    assert_eq!(page.next("kept")["problems"][0]["help"], "did you mean `Wander`?");
    page.send(keep("Kidnap", true, true));
    assert_eq!((&page.next("kept")["verdict"]["passed"], count()), (&json!(false), 0));
    for _ in 0..2 {
        page.send(keep("Wander", true, true));
        assert_eq!((&page.next("kept")["file"], count()), (&json!("tests/a-1.test.toml"), 2));
    }
    desk.ok("test tests");
    page.send(keep("Wander", false, false));
    assert_eq!(page.next("kept")["file"], "tests/a-2.test.toml");

    page.send(json!({"type": "fork", "taken": 0}));
    page.send(json!({"type": "step"}));
    page.send(json!({"type": "select", "agent": 0}));
    page.send(keep("Wander", false, false));
    assert!(page.next("kept")["problems"][0]["message"].as_str().unwrap().contains("played by a person"));
}

#[test]
fn a_fork_takes_every_unsaved_file_and_writes_none() {
    let desk = with_replay();
    let server = Server::start(&desk, "studio");
    let mut page = open_replay(&server, 337);
    let (chart, rules) = (desk.read("enemy.scxml"), desk.read("brawler.toml"));
    let unsaved =
        [("enemy.scxml", chart.replace(WANDER, "false")), ("brawler.toml", rules.replace("Johnny", "Jo"))];
    page.send(json!({"type": "fork", "taken": null, "unsaved": unsaved}));
    let fork = page.next_where("forked", |fork| fork["parting"]["tick"] == 337);
    assert_eq!(fork["unsaved"], json!(["brawler.toml", "enemy.scxml"]));
    assert_eq!((desk.read("enemy.scxml"), desk.read("brawler.toml")), (chart, rules));

    desk.edit("enemy.scxml", WANDER, "false &amp;&amp; true");
    let fork = page.next_where("forked", |fork| fork["unsaved"] == json!(["brawler.toml"]));
    assert_eq!(fork["edited"], json!(["brawler.toml", "enemy.scxml"]));
}

#[test]
fn a_refusal_is_lifted_when_its_file_is_mended() {
    let desk = with_replay();
    let server = Server::start(&desk, "studio");
    let mut page = open_replay(&server, 5);
    desk.edit("enemy.scxml", WANDER, "fals");
    page.send(json!({"type": "fork", "taken": null}));
    assert_eq!(page.next("refused")["problems"][0]["file"], "enemy.scxml");
    desk.edit("enemy.scxml", "\"fals\"", "\"false\"");
    page.next("refusalLifted");
}

#[test]
fn an_edit_that_keeps_stopping_an_attached_game_is_held_back_until_it_changes() {
    let desk = Desk::new();
    desk.write("g.scxml", "fatal");
    let mut link = Link::listen("Frail", 60, 0).unwrap();
    let port = link.port();
    let server = Server::start(&desk, &format!("studio --attach {port}"));
    let mut page = server.page();
    page.send(json!({"type": "attach"}));
    // Like a game that has its brain built in, and that ends on the first edit that it is sent.
    let game = std::thread::spawn(move || {
        let mut received = Vec::new();
        loop {
            link.offer(&Source::new("g.scxml", "built in"), Vec::new());
            received.push(poll(|| {
                link.frame(0);
                link.reloads().pop().map(|source| source.text().to_owned())
            }));
            if received.len() == 3 {
                return received;
            }
            drop(link);
            link = poll(|| Link::listen("Frail", 60, port).ok());
        }
    });
    page.next_where("problems", |update| update.to_string().contains("held back"));
    page.next_where("attached", |attached| attached["isConnected"] == true);
    page.send(json!({"type": "openFile", "file": "g.scxml"}));
    page.next("file");
    desk.write("new", "mended");
    std::fs::rename(desk.path("new"), desk.path("g.scxml")).unwrap();
    assert_eq!(game.join().unwrap(), ["fatal", "fatal", "mended"]);
}

fn poll<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut attempts = (0..6000).map(|_| std::thread::sleep(Duration::from_millis(5)));
    attempts.find_map(|()| attempt()).expect("it never came")
}

#[test]
fn a_program_that_poses_as_the_game_is_sent_no_file_and_is_not_believed() {
    use std::io::{Read, Write};

    let desk = Desk::new();
    desk.write("g.scxml", "private");
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let server = Server::start(&desk, &format!("studio --attach {}", listener.local_addr().unwrap().port()));
    let mut page = server.page();
    page.send(json!({"type": "attach"}));
    let (mut stream, _) = listener.accept().unwrap();
    let files = vec![(Source::new("g.scxml", ""), Vec::new())];
    let game = wire::line(&wire::News::<()>::Game(wire::Game { files, ..wire::Game::default() }));
    stream.write_all(&["0".repeat(128).as_bytes(), &game].concat()).unwrap();
    page.until(|update| {
        assert_ne!(update["isConnected"], true);
        update.to_string().contains("did not prove")
    });
    let mut heard = Vec::new();
    // The line may be reset, with the pretence unread.
    let _ = stream.read_to_end(&mut heard);
    assert!(!String::from_utf8_lossy(&heard).contains("private"));
}
