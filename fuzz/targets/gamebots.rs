#![no_main]

use cunning_core::games::{GameDescriptor, Setup, Watch};
use cunning_core::{Seed, Source};
use cunning_deathmatch::gamebots::{RemoteMatch, rehearse};
use cunning_gamebots::{Lines, Message};

/// What can be read can be written, and reads the same.
fn rewrite(line: &str) -> Option<()> {
    let (message, mut lines) = (cunning_fuzz::accepted(Message::parse(line))?, Lines::default());
    let mut writer = lines.message(message.kind());
    for (key, value) in message.fields() {
        _ = (message.number(key), message.vector(key), message.flag(key));
        writer.with(key, value);
    }
    drop(writer);
    assert_eq!(lines.as_str().lines().count(), 1);
    let keys = |message: &Message<'_>| message.fields().map(|field| field.0.to_owned()).collect::<Vec<_>>();
    assert_eq!(keys(&Message::parse(lines.as_str()).unwrap()), keys(&message));
    Some(())
}

/// Takes the text for a server's: a handshake, and then a message at every other tick.
fn join(text: &str) -> Option<()> {
    let (handshake, news) = text.split_once("SPW\n")?;
    let mut setup = Setup::new(Seed(1));
    setup.seats = vec![["scripted", "random"][text.len() % 2].to_owned()];
    setup.files.insert(RemoteMatch::HANDSHAKE, Source::new(RemoteMatch::HANDSHAKE, handshake));
    let mut playing = cunning_fuzz::accepted(GameDescriptor::of::<RemoteMatch>().start(setup))?;
    playing.watch(Watch::Everyone);
    for line in ["SPW"].into_iter().chain(news.lines()).take(200) {
        playing.submit(RemoteMatch::SERVER, line.into()).unwrap();
        (0..2).for_each(|_| _ = playing.step().unwrap());
    }
    _ = (playing.scene(None), playing.scenery(), playing.knows(&playing.agents()[0]));
    Some(())
}

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("gamebots"), |text: &str| {
    text.lines().for_each(|line| _ = rewrite(line));
    if !text.contains("SPW\n") {
        let commands: Vec<&str> = text.lines().take(40).collect();
        rehearse(&commands.join("\n")).1.lines().for_each(|line| _ = Message::parse(line).unwrap());
    }
    join(text);
});
