use std::io::{BufReader, Write};
use std::net::TcpStream;
use std::time::Instant;

use cunning_attach::handshake;
use cunning_attach::secret::Secret;
use cunning_attach::wire::{self, News, Order};

use crate::specimens::specimens;
use crate::*;

#[test]
fn the_studio_lists_each_brain_sees_its_panel_and_its_faults_and_sends_edits() {
    let files: Vec<_> = specimens().map(|specimen| (specimen.file, specimen.text)).collect();
    let mut game = Game::loading(&files, 1);
    let port = game.runtime.attach_studio("Test", 0).unwrap();
    game.runtime.spawn(files.iter().fold(Agent::new(ME, "me"), |agent, file| agent.brain(file.0))).unwrap();
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    handshake::introduce(&stream, &Secret::of_user().unwrap()).unwrap();
    let (mut incoming, began) = (BufReader::new(stream.try_clone().unwrap()), Instant::now());
    let mut until = |game: &mut Game, is_it: &mut dyn FnMut(News<serde_json::Value>) -> bool| {
        loop {
            let reports = game.step();
            assert!(
                began.elapsed().as_secs() < 60
                    && !reports.iter().any(|it| matches!(it.output, Output::Decided(_)))
            );
            // The link sends a tick with each round of news, so this reads all that there is.
            loop {
                let news = wire::read(&mut incoming).unwrap().0;
                let is_last = matches!(news, News::Dropped(_));
                if is_it(news) {
                    return;
                } else if is_last {
                    break;
                }
            }
        }
    };

    let mut roster = Vec::new();
    until(&mut game, &mut |news| {
        if let News::Roster(listed) = news { (roster = listed, true).1 } else { false }
    });
    assert_eq!((roster.len(), &*roster[0].1, &*roster[1].1), (ENGINES.len(), "me", "me/brain.asl"));
    stream.write_all(&wire::line(&Order::Watch(roster.iter().map(|listed| listed.0).collect()))).unwrap();
    let mut unseen: Vec<&str> = ENGINES.iter().map(|engine| engine.name).collect();
    until(&mut game, &mut |news| {
        if let News::Report(wire::Report { mind: Some((engine, _)), facts: Some(facts), .. }) = news {
            assert_eq!(facts[0].name, "health");
            unseen.retain(|name| *name != engine);
        }
        unseen.is_empty()
    });

    let looping =
        Source::new("brain.scxml", r#"<scxml><state id="A"><transition target="A"/></state></scxml>"#);
    stream.write_all(&wire::line(&Order::Reload(looping))).unwrap();
    until(
        &mut game,
        &mut |news| matches!(news, News::Game(game) if game.faults.len() == 1 && game.kinds.len() == 1),
    );

    // Its steps are tenths of a second, and the studio's ticks sixtieths.
    let mut ticks = Vec::new();
    until(&mut game, &mut |news| {
        if let News::Tick(tick) = news { (ticks.push(tick), ticks.len() == 3).1 } else { false }
    });
    assert!(
        ticks.iter().all(|tick| tick % 6 == 0 && *tick <= game.world.tick * 6) && ticks[0] < ticks[2],
        "{ticks:?}"
    );
}
