//! A game's link, spoken to as the studio does.

#[path = "../../examples/yard/mod.rs"]
mod yard;

mod access;

use std::io::{BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use cunning_attach::secret::Secret;
use cunning_attach::wire::{self, News, Order};
use cunning_attach::{Link, Manifest, handshake};
use cunning_core::Source;
use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(30);

struct Game {
    yard: yard::Yard,
    link: Link,
    tick: u32,
}

impl Game {
    fn new() -> Game {
        let (yard, mut link) = (yard::Yard::new(300).unwrap(), Link::listen("Guards", 60, 0).unwrap());
        link.offer(yard.chart.source(), yard.chart.parts());
        Game { yard, link, tick: 0 }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.link.port())).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    fn call(&self, orders: &[Order]) -> BufReader<TcpStream> {
        let mut stream = self.connect();
        handshake::introduce(&stream, &Secret::of_user().unwrap()).unwrap();
        orders.iter().for_each(|order| stream.write_all(&wire::line(order)).unwrap());
        BufReader::new(stream)
    }

    #[track_caller]
    fn play_until(&mut self, mut is_done: impl FnMut(&Game) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < PATIENCE);
            self.yard.step(self.tick, Some(&mut self.link));
            self.tick += 1;
        }
    }

    /// Plays a frame for each thing that the studio hears, until it finds what it wants.
    #[track_caller]
    fn hear<T>(
        &mut self,
        studio: &mut BufReader<TcpStream>,
        mut wanted: impl FnMut(News<Value>) -> Option<T>,
    ) -> T {
        let mut found = None;
        self.play_until(|_| {
            found = wanted(wire::read(studio).unwrap().0);
            found.is_some()
        });
        found.unwrap()
    }
}

#[test]
fn only_the_watched_are_traced_and_the_roster_can_be_searched() {
    let mut game = Game::new();
    let mut studio = game.call(&[Order::Watch(vec![7]), Order::Find("GUARD-29".to_owned())]);
    let (agent, mind) = game.hear(&mut studio, |news| {
        if let News::Report(report) = news { Some((report.agent, report.mind?)) } else { None }
    });
    assert_eq!((agent, mind.0.as_str(), &mind.1["file"]), (7, "statechart", &"guard.scxml".into()));
    assert_eq!((0..300).filter(|&id| game.link.trace(id).is_some()).collect::<Vec<_>>(), [7]);
    game.hear(&mut studio, |news| matches!(news, News::Roster(roster) if roster.len() == 11).then_some(()));
}

#[test]
fn a_reload_is_taken_up_or_refused_with_its_line() {
    let mut game = Game::new();
    let text = game.yard.chart.source().text().to_owned();
    let reload = |name, to| Order::Reload(Source::new(name, &text.replace("stamina > 60", to)));
    let mut studio = game.call(&[reload("other.scxml", "true"), reload("guard.scxml", "stamna > 60")]);
    let refusal = game
        .hear(&mut studio, |news| if let News::Game(mut game) = news { game.refusal.pop() } else { None });
    assert_eq!((refusal.excerpt.unwrap().line, game.yard.chart.source().text()), (22, text.as_str()));
    studio.get_mut().write_all(&wire::line(&reload("guard.scxml", "stamina > 90"))).unwrap();
    game.play_until(|game| game.yard.chart.source().text().contains("stamina > 90"));
}

#[test]
fn a_studio_that_reads_nothing_costs_only_reports() {
    let mut game = Game::new();
    let _hung = game.call(&[Order::Watch((0..8).collect())]);
    game.play_until(|game| game.link.trace(0).is_some());
    // The game plays on while the socket fills, until the link lets that studio go.
    game.play_until(|game| !game.link.is_attached());
    let mut next = game.call(&[]);
    assert_eq!(
        game.hear(&mut next, |news| if let News::Game(game) = news { Some(game.name) } else { None }),
        "Guards"
    );
}

#[test]
fn tracing_ends_when_the_studio_vanishes() {
    let mut game = Game::new();
    let studio = game.call(&[Order::Watch(vec![1])]);
    game.play_until(|game| game.link.trace(1).is_some());
    drop(studio);
    game.play_until(|game| game.link.trace(1).is_none() && !game.link.is_attached());
}

#[test]
fn a_chart_that_loops_stops_its_guards_and_not_the_game() {
    for from in ["stamina &lt; 5", "stamina > 60"] {
        let mut game = Game::new();
        let good = game.yard.chart.source().clone();
        let looping = Source::new("guard.scxml", &good.text().replace(from, "stamina > 0"));
        let mut studio = game.call(&[Order::Reload(looping)]);
        let complaints = |news| match news {
            News::Game(game) => Some([game.refusal, game.faults].concat()),
            _ => None,
        };
        let problem = game.hear(&mut studio, |news| complaints(news)?.pop());
        assert_eq!(problem.file.as_deref(), Some("guard.scxml"));
        studio.get_mut().write_all(&wire::line(&Order::Reload(good))).unwrap();
        game.hear(&mut studio, |news| complaints(news).filter(Vec::is_empty));
    }
}

#[test]
fn a_manifest_reads_back_and_a_bad_one_says_where() {
    let manifest = Manifest::new(yard::words().offers());
    let read = |text: &str| Manifest::read(&Source::new("host.json", text));
    assert_eq!(read(&format!("\u{feff}{}", manifest.to_json().replace('\n', "\r\n"))), Ok(manifest));
    let stored = r#"{"format": 1, "words": [{"role": "fact", "name": "hp", "parameters": [], "gives": "number", "about": ""}]}"#;
    assert_eq!(read(stored).unwrap().kinds()[0].words[0].name, "hp");
    assert!(read(r#"{"format": 3}"#).unwrap_err().message.contains("format 3"));
    assert_eq!(read("{\n\"format\": 1,\n\"words\": 3}").unwrap_err().excerpt.unwrap().line, 3);
}
