//! The studio's server, spoken to as its page does.

mod killing;
mod matches;
mod programs;
mod state;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::WebSocket;

use crate::Desk;

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Server {
    process: Child,
    address: String,
    host: String,
    token: String,
}

impl Server {
    pub fn start(desk: &Desk, command: &str) -> Server {
        Server::spawn(&mut desk.command(&format!("{command} --port 0 --no-open")))
    }

    fn spawn(command: &mut Command) -> Server {
        let mut process = command.spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let host = address.split('/').nth(2).unwrap().to_owned();
        let token = address.split(['=', '#']).nth(1).unwrap().to_owned();
        Server { process, address, host, token }
    }

    fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    pub fn page(&self) -> Page {
        Page(
            tungstenite::client(format!("ws://{}/socket?token={}", self.host, self.token), self.stream())
                .unwrap()
                .0,
        )
    }

    fn status(&self, path: &str, headers: &str) -> String {
        let mut stream = self.stream();
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        BufReader::new(stream).lines().next().unwrap().unwrap()[9..12].to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

pub struct Page(WebSocket<TcpStream>);

impl Page {
    pub fn send(&mut self, request: Value) {
        self.0.send(request.to_string().into()).unwrap();
    }

    pub fn start(&mut self, seats: &[&str], paused: bool) {
        self.send(json!({"type": "start", "game": "brawler", "seats": seats, "set": [], "seed": 1, "paused": paused}));
        self.next("started");
    }

    #[track_caller]
    pub fn next_where(&mut self, kind: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        self.until(|update| update["type"] == kind && wanted(update))
    }

    #[track_caller]
    pub fn until(&mut self, mut wanted: impl FnMut(&Value) -> bool) -> Value {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            let update: Value = serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap();
            if wanted(&update) {
                return update;
            }
        }
        panic!("no such update came");
    }

    #[track_caller]
    pub fn next(&mut self, kind: &str) -> Value {
        self.next_where(kind, |_| true)
    }

    #[track_caller]
    pub fn frame_after(&mut self, tick: u64) -> Value {
        self.next_where("frame", |frame| frame["tick"].as_u64().unwrap() > tick)
    }
}

#[test]
fn it_answers_only_its_own_page() {
    let desk = Desk::with_brawler();
    let server = Server::start(&desk, "studio");
    let own = format!("Host: {}", server.host);
    assert!(server.host.starts_with("127.0.0.1:"));
    assert_eq!(server.status("/", &own), "200");
    assert_eq!(server.status("/", "Host: other.example"), "403");
    assert_eq!(
        server.status(
            &format!("/socket?token={}", server.token),
            &format!("{own}\r\nOrigin: http://other.example")
        ),
        "403"
    );
    assert_eq!(server.status("/brawler.toml", &own), "404");
    desk.refused(
        &format!("studio --no-open --port {}", server.host.split(':').nth(1).unwrap()),
        "cannot listen",
    );
}

#[test]
fn the_socket_needs_this_ports_token_which_outlasts_a_restart() {
    let desk = Desk::new();
    let (server, other) = (Server::start(&desk, "studio"), Server::start(&desk, "studio"));
    let upgrade = format!(
        "Host: {}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a2V5",
        server.host
    );
    let (token, port) = (server.token.clone(), server.host.split(':').nth(1).unwrap().to_owned());
    for query in
        ["", "?token=", "?proof=", &format!("?token={}", &token[1..]), &format!("?token={}", other.token)]
    {
        assert_eq!(server.status(&format!("/socket{query}"), &upgrade), "403", "{query}");
    }
    assert_eq!(server.status(&format!("/socket?token={token}"), &upgrade), "101");

    drop(server);
    let again = || desk.command(&format!("studio --no-open --port {port}"));
    assert_eq!(Server::spawn(&mut again()).token, token);
    let home = Desk::new();
    assert_ne!(
        Server::spawn(again().env("HOME", home.path("")).env("USERPROFILE", home.path(""))).token,
        token
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_started_on_a_private_file_and_not_on_the_token() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    desk.write("browser", "#!/bin/sh\necho \"$@\" > told.new && mv told.new told\n");
    fs::set_permissions(desk.path("browser"), Permissions::from_mode(0o755)).unwrap();
    let mut command = desk.command("studio --port 0");
    let server = Server::spawn(command.env("HOME", desk.path("")).env("BROWSER", desk.path("browser")));
    let began = Instant::now();
    while !desk.path("told").exists() {
        assert!(began.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
    let told = desk.read("told");
    let file = told.trim().trim_start_matches("file://");
    assert!(!told.contains(&server.token) && fs::read_to_string(file).unwrap().contains(&server.address));
    assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_tap_between_two_ticks_is_not_lost() {
    let desk = Desk::new();
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&["person"], true);
    for attack in [true, false] {
        page.send(
            json!({"type": "act", "action": {"hero": {"x": 0, "z": 0, "jump": false, "attack": attack}}}),
        );
    }
    page.send(json!({"type": "step"}));
    assert_eq!(page.frame_after(0)["scene"]["figures"][0]["strike"]["animation"], "jab");
}

#[test]
fn a_saved_chart_reaches_living_enemies_a_broken_one_does_not_and_the_replay_has_it_all() {
    let desk = Desk::with_brawler();
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&["idle"], false);
    page.send(json!({"type": "select", "agent": 2}));
    page.frame_after(10);

    let line = desk.edit("enemy.scxml", r#"target="Die""#, r#"target="Dye""#);
    let shown = page.next_where("problems", |update| update["problems"][0]["help"] == "did you mean `Die`?");
    assert_eq!(
        (&shown["problems"][0]["file"], &shown["problems"][0]["excerpt"]["line"]),
        (&json!("enemy.scxml"), &json!(line))
    );
    let tick = page.next("frame")["tick"].as_u64().unwrap();
    page.frame_after(tick + 10);

    desk.edit(
        "enemy.scxml",
        r#"target="Dye"/>"#,
        r#"target="Die"/><transition cond="!busy" type="internal" target="Taunt"/>"#,
    );
    assert_eq!(page.next("reloaded")["file"], "enemy.scxml");
    page.next_where("problems", |update| update["problems"] == json!([]));
    page.next_where("mind", |mind| mind["history"].to_string().contains("NotHit -> Taunt"));

    page.send(json!({"type": "saveReplay"}));
    let name = page.next("saved")["name"].as_str().unwrap().to_owned();
    desk.ok(&format!("replay {name} --verify"));
    let ticks = desk.json(&format!("replay {name} --verify"))["ticks"].clone();
    let why = desk.run(&format!("why {name} --tick {ticks} --agent enemy-1"));
    assert!(why.out.contains("NotHit -> Taunt") && why.err.is_empty(), "{}", why.err);
}

#[test]
fn a_match_starts_even_on_a_broken_file_and_says_what_is_wrong() {
    let desk = Desk::with_brawler();
    desk.write("partner.scxml", "");
    desk.edit("brawler.toml", "Johnny Thunder", "Someone Else");
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&[], false);
    assert_eq!(page.next("problems")["problems"][0]["file"], "partner.scxml");
    assert_eq!(page.frame_after(1)["scene"]["figures"][0]["title"], "Someone Else");
}

#[test]
fn a_replay_can_be_wound_both_ways() {
    let desk = Desk::new();
    let played = desk.json("match brawler --set tick_limit=2000 --record r.replay");
    let server = Server::start(&desk, "replay r.replay");
    assert!(server.address.ends_with("#/replay/r%2Ereplay"));
    let mut page = server.page();
    page.send(json!({"type": "openReplay", "name": "r.replay"}));
    assert_eq!(page.next("started")["length"], 2000);
    page.send(json!({"type": "pause", "paused": true}));
    let mut seek = |tick: u32| {
        page.send(json!({"type": "seek", "tick": tick}));
        page.next_where("frame", |frame| frame["tick"] == tick)
    };
    let (first_visit, end) = (seek(1500), seek(2000));
    assert_eq!(end["outcome"]["scores"], played["scores"]);
    seek(700);
    assert_eq!(seek(1500)["scene"], first_visit["scene"]);
}

#[test]
fn bad_requests_are_refused_and_two_pages_do_not_meet() {
    let desk = Desk::new();
    let server = Server::start(&desk, "studio");
    let (mut page, mut other) = (server.page(), server.page());
    other.start(&[], false);
    let start = |seat: &str| json!({"type": "start", "game": "brawler", "seats": [seat], "set": [], "seed": 1, "paused": false});
    for (request, reason) in [
        (json!("hello"), "not understood"),
        (json!({"type": "step"}), "no match is open"),
        (json!({"type": "speed", "factor": 0}), "speed is from"),
        (json!({"type": "openReplay", "name": "../r.replay"}), "outside the folder"),
        (start("../hero.scxml"), "outside the folder"),
    ] {
        page.send(request);
        assert!(page.next("refused").to_string().contains(reason), "{reason}");
    }
    drop(page);
    other.frame_after(30);
}

#[test]
fn a_memory_is_kept_only_inside_the_studios_folder() {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    #[cfg(unix)]
    std::os::unix::fs::symlink(elsewhere.path("bot.db"), desk.path("link.db")).unwrap();
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    let outside = elsewhere.path("bot.db").display().to_string();
    for name in ["../bot.db", &outside].into_iter().chain(cfg!(unix).then_some("link.db")) {
        let seats = [format!("cases:memory={name}")];
        page.send(json!({"type": "start", "game": "deathmatch", "seats": seats, "set": [], "seed": 1, "paused": true}));
        assert!(page.next("refused")["problems"][0]["message"].as_str().unwrap().contains("folder"));
    }
    assert!(!elsewhere.path("bot.db").exists());
}

#[test]
fn a_flood_of_input_and_pages_that_vanish_hold_up_no_other_page() {
    let desk = Desk::new();
    let server = Server::start(&desk, "studio");
    let (mut flooding, mut other) = (server.page(), server.page());
    other.start(&[], false);
    flooding.start(&["person"], false);
    // It reads nothing, so the server must come to stop listening to it.
    flooding.0.get_ref().set_write_timeout(Some(Duration::from_millis(300))).unwrap();
    let act = json!({"type": "act", "action": {"hero": {"x": 1, "z": 0, "jump": true, "attack": true}}})
        .to_string();
    let sent = (0..50_000).take_while(|_| flooding.0.send(act.clone().into()).is_ok()).count();
    assert!(sent > 1000);
    let tick = other.next("frame")["tick"].as_u64().unwrap();
    other.frame_after(tick + 30);

    // More than the studio takes at once, so each must give its place back.
    for _ in 0..40 {
        server.page().start(&[], false);
    }
    let mut oversized = server.page();
    oversized.next("home");
    let _ = oversized.0.send("x".repeat(17 << 20).into());
    assert!(!oversized.0.read().is_ok_and(|message| message.is_text()));
    server.page().start(&[], false);
}
