use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Command};

use cunning_gamebots::Message;
use serde_json::Value;

use crate::Desk;

const MANUAL: &str = include_str!("../../../../docs/gamebots.md");
/// No test depends on how soon a client answers.
const LOCK_STEP: &str = "--lock-step --patience 600 --map cistern.map";

/// A server on a free port. It is stopped if its test fails.
struct Served {
    child: Child,
    log: BufReader<ChildStderr>,
    address: String,
}

/// A client that a test drives line by line.
struct Raw(BufReader<TcpStream>);

impl Served {
    fn start(desk: &Desk, arguments: &str) -> Served {
        let mut child = desk.command(&format!("gamebots serve --port 0 --json {arguments}")).spawn().unwrap();
        let log = BufReader::new(child.stderr.take().unwrap());
        let mut served = Served { child, log, address: String::new() };
        served.address = served.logs("Waiting for").split_whitespace().last().unwrap().to_owned();
        served
    }

    /// The next line of the log that has this in it.
    #[track_caller]
    fn logs(&mut self, text: &str) -> String {
        let found = (&mut self.log).lines().map(Result::unwrap).find(|line| line.contains(text));
        found.unwrap_or_else(|| panic!("the server never logged `{text}`"))
    }

    fn results(mut self) -> Vec<Value> {
        let lines = BufReader::new(self.child.stdout.take().unwrap()).lines();
        let results = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
        assert!(self.child.wait().unwrap().success());
        results
    }

    fn play(&self, arguments: &str) -> String {
        format!("gamebots play --address {} {arguments}", self.address)
    }

    fn connect(&self) -> Raw {
        Raw(BufReader::new(TcpStream::connect(&self.address).unwrap()))
    }

    /// One that has a seat, and says that it will answer each batch.
    fn join(&self, name: &str) -> Raw {
        let mut client = self.connect();
        client.send(&format!("READY\r\nPING\r\nINIT {{Name {name}}}\r\n"));
        client.until("INITED");
        client
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Raw {
    /// The server may have hung up on it.
    fn send(&mut self, text: &str) {
        _ = self.0.get_mut().write_all(text.as_bytes());
    }

    /// The lines up to and with the next of this type, or `FIN`.
    #[track_caller]
    fn until(&mut self, kind: &str) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            let mut line = String::new();
            self.0.read_line(&mut line).unwrap();
            assert!(line.ends_with("\r\n"), "waiting for {kind}, got `{line}`");
            let is_last = [kind, "FIN"].contains(&Message::parse(&line).unwrap().kind());
            lines.push(line.trim_end().to_owned());
            if is_last {
                return lines;
            }
        }
    }

    /// Answers every batch with these commands, and returns all that it was told.
    fn play_out(mut self, commands: &str) -> Vec<String> {
        let mut told = self.until("END");
        while told.last().unwrap() != "FIN" {
            self.send(&format!("{commands}PING\r\n"));
            told.extend(self.until("END"));
        }
        told
    }
}

fn frags(results: &[Value]) -> i64 {
    results.iter().map(|result| result["scores"][0].as_i64().unwrap()).sum()
}

#[test]
fn a_client_that_speaks_as_pogamut_does_gets_the_handshake_in_order_and_plays_by_the_clock() {
    let desk = Desk::new();
    let mut served = Served::start(&desk, "--map cistern.map --set minutes=0.02 --record it.replay");
    assert!(served.address.starts_with("127.0.0.1:"));
    let mut client = served.connect();
    assert_eq!(client.until("HELLO_BOT"), ["HELLO_BOT"]);
    client.send("READY\r\n");
    let handshake = client.until("EHS");
    let kinds = handshake.iter().filter_map(|line| line.split(' ').next());
    let mut kinds: Vec<&str> = kinds.filter(|kind| !kind.ends_with("NGP")).collect();
    kinds.dedup();
    assert_eq!(
        kinds.join(" "),
        "SHS NFO SMUT EMUT SITC ITC EITC SNAV NAV ENAV SMOV EMOV SINV INV EINV SPLR PLR EPLR EHS"
    );
    for item in handshake.iter().filter(|line| line.starts_with("INV")).map(|it| Message::parse(it).unwrap())
    {
        let is_listed = |start: String| handshake.iter().any(|line| line.contains(&start));
        assert!(is_listed(format!("{{PickupType {}}}", item.text("Type").unwrap())));
        assert!(is_listed(format!("NAV {{Id {}}}", item.text("NavPointId").unwrap())));
    }

    client.send("CONF {Name Probe}\r\nINIT {Name Pro{be\u{1b}} {Team 255} {DesiredSkill 5} {ManualSpawn True}\r\nRESPAWN\r\n");
    let greeting = client.until("SPW");
    assert!(
        greeting.len() == 3 && greeting[0].starts_with("CONFCH ") && greeting[1].starts_with("INITED "),
        "{greeting:?}"
    );
    assert!(greeting[0].contains("{Name Pro_be_} {VisionTime 0.25}"));
    assert!(served.logs("joins").ends_with("joins as amber, with skill 6"));
    let told = client.until("FIN");
    assert_eq!(told.iter().filter(|line| line.starts_with("BEG ")).count(), 5);
    assert_eq!(told.iter().filter(|line| line.starts_with("UPD ")).count(), 25);
    drop(client);
    assert_eq!(served.results()[0]["ticks"], 72);
    desk.ok("replay it.replay --verify");
}

#[test]
fn no_bad_connection_changes_anybody_elses_match() {
    let desk = Desk::new();
    let checksum = |misbehaviour: Option<(&str, &str)>| {
        let mut served = Served::start(&desk, &format!("{LOCK_STEP} --clients 2 --set minutes=0.2"));
        let mut visitors = Vec::new();
        if misbehaviour.is_some() {
            for (text, logged) in [
                ("MOVE {FirstLocation 1,2}\r\n", "expected three numbers at column 21"),
                ("DANCE {Style x}\r\n", "the unknown command `DANCE` is ignored"),
                ("POST / HTTP/1.1\r\n\r\nINIT\r\n", "it speaks HTTP"),
            ] {
                visitors.push(served.connect());
                visitors.last_mut().unwrap().send(text);
                served.logs(logged);
            }
            visitors.extend((0..33).map(|_| served.connect()));
            served.logs("limit of 32 connections");
        }
        let (mut good, mut bad) = (served.join("good"), served.join("bad"));
        bad.until("END");
        assert_eq!(served.connect().until("HELLO_BOT"), ["HELLO_BOT {ServerFull True}"]);
        let (text, logged) = misbehaviour.unwrap_or(("QUIT\r\n", "it quit"));
        bad.send(text);
        bad.0.get_ref().shutdown(Shutdown::Write).ok();
        served.logs(logged);
        assert!(good.until("END").iter().any(|line| line == "JOIN {Id DM-Cistern.Player1} {Name bad}"));
        good.send("PING\r\n");
        assert!(
            good.play_out("CMOVE\r\nSHOOT\r\n")
                .iter()
                .any(|line| line.starts_with("LEFT {Id DM-Cistern.Player1}"))
        );
        served.results()[0]["checksum"].clone()
    };
    let (calm, endless, flood) = (checksum(None), "A".repeat(20_000), "STOP\r\n".repeat(20_000));
    for misbehaviour in
        [("", "closed the connection"), (&endless, "limit of 16 KiB"), (&flood, "limit of 1000 commands")]
    {
        assert_eq!(checksum(Some(misbehaviour)), calm, "{}", misbehaviour.1);
    }
}

#[test]
fn lock_step_drops_a_client_that_stops_answering_and_plays_on() {
    let desk = Desk::new();
    let mut served = Served::start(&desk, "--lock-step --patience 1 --map cistern.map --set minutes=0.2");
    let _silent = served.join("silent");
    served.logs("did not answer a batch within 1s");
    assert_eq!(served.results()[0]["ticks"], 720);
}

#[test]
fn over_the_socket_scripted_gets_seven_tenths_of_its_frags_and_the_same_seed_gives_the_same_match() {
    let (desk, rules) = (Desk::new(), "--set minutes=4 --set frag_limit=999");
    let over_the_socket = |matches: u32| {
        let served =
            Served::start(&desk, &format!("{LOCK_STEP} {rules} --matches {matches} --record it.replay"));
        let own = desk.ok(&served.play(&format!("--brain scripted --matches {matches} --json")));
        let own: Vec<Value> = own.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let results = served.results();
        assert!(own.iter().map(|it| &it["scores"]).eq(results.iter().map(|it| &it["scores"])));
        results
    };
    let remote = over_the_socket(3);
    let local =
        desk.ok(&format!("match deathmatch --map cistern.map {rules} --seat scripted --matches 3 --json"));
    let local: Vec<Value> = local.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        frags(&local) > 30 && frags(&remote) * 10 >= frags(&local) * 7,
        "{} of {}",
        frags(&remote),
        frags(&local)
    );
    assert_eq!(over_the_socket(1)[0], remote[0]);
    desk.ok("replay it-2.replay --verify");
}

#[test]
fn a_learner_goes_on_from_its_memory_and_keeps_it_when_the_server_goes_away() {
    let desk = Desk::new();
    let uses = || {
        let cases = desk.json("cases list bot.db");
        cases.as_array().unwrap().iter().map(|case| case["uses"].as_u64().unwrap()).sum::<u64>()
    };
    let served = Served::start(&desk, &format!("{LOCK_STEP} --set minutes=1"));
    desk.ok(&served.play("--brain cases:memory=bot.db"));
    let first = uses();
    assert!(first >= 2, "{first}");

    // The second client stops answering, which holds the match at a known moment.
    let mut served = Served::start(&desk, &format!("{LOCK_STEP} --clients 2"));
    let learner = desk.command(&served.play("--brain cases:memory=bot.db")).spawn().unwrap();
    served.logs("joins");
    let mut other = served.join("other");
    for _ in 0..240 {
        other.until("END");
        other.send("PING\r\n");
    }
    other.until("END");
    drop(served);
    let output = learner.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && said.contains("has gone away") && said.contains("kept in bot.db"),
        "{said}"
    );
    assert!(uses() >= first + 2);
}

#[test]
fn play_says_why_it_cannot_join() {
    let desk = Desk::new();
    desk.refused("gamebots play --address nowhere", "give it as HOST:PORT");
    for (greeting, reason) in [
        ("HELLO_BOT {ServerFull True}\r\n", "it is full"),
        ("HELLO_CONTROL_SERVER\r\n", "does not greet as a GameBots server"),
        ("HELLO_BOT\r\nSHS\r\nNAV {Id A} {Location 1,x,3}\r\nEHS\r\nINITED\r\n", "handshake:2"),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let play = format!("gamebots play --address {}", listener.local_addr().unwrap());
        desk.refused(&format!("{play} --brain scriptd"), "no brain `scriptd`");
        let server = std::thread::spawn(move || {
            let mut stream = listener.accept().unwrap().0;
            stream.write_all(greeting.as_bytes()).unwrap();
            _ = stream.read_to_end(&mut Vec::new());
        });
        desk.refused(&play, reason);
        server.join().unwrap();
    }
    desk.refused("gamebots serve --port 0 --seat person --lock-step", "not in lock-step");
    desk.refused("gamebots serve --port 0 --clients 16 --seat scripted", "has 16 seats, not 17");
}

#[test]
#[ignore = "needs Python"]
fn the_manuals_bot_plays_and_frags() {
    let desk = Desk::new();
    desk.write("bot.py", MANUAL.split("```python\n").nth(1).unwrap().split("```").next().unwrap());
    let served = Served::start(&desk, &format!("{LOCK_STEP} --set minutes=3"));
    let port = served.address.rsplit(':').next().unwrap();
    let ran = Command::new("python3").arg(desk.path("bot.py")).arg(port).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    assert!(frags(&served.results()) > 0);
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn each_end_takes_the_other_ends_lines_of_pogamuts_recorded_exchange() {
    let (desk, folder) =
        (Desk::new(), std::env::var("CUNNING_DATA").expect("CUNNING_DATA names the public data"));
    let exchange = std::fs::read_to_string(format!("{folder}/gamebots/exchange.txt")).unwrap();
    let from = |end: &str| -> String {
        exchange.lines().filter_map(|line| line.strip_prefix(end)).map(|line| format!("{line}\r\n")).collect()
    };
    let mut served = Served::start(&desk, "--lock-step --map cistern.map --set minutes=0.05");
    let mut client = served.connect();
    client.send(&(from("C ") + "QUIT\r\n"));
    assert!(
        served.logs("`Probe`").contains("joins") && served.logs("`Probe`").ends_with("it quit"),
        "nothing is ignored"
    );

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let play = format!("gamebots play --address {} --brain scripted", listener.local_addr().unwrap());
    let mut bot = desk.command(&play).spawn().unwrap();
    let (mut stream, mut commands) = (listener.accept().unwrap().0, String::new());
    stream.write_all((from("S ") + "FIN\r\n").as_bytes()).unwrap();
    stream.read_to_string(&mut commands).unwrap();
    assert!(bot.wait().unwrap().success());
    assert!(
        commands.contains("SHOOT {Target DM-Box.Bot1}") && commands.contains("MOVE {FirstLocation 600,0,0}"),
        "{commands}"
    );
}
