#![no_main]

use cunning_core::games::{GameDescriptor, Setup, Watch};
use cunning_core::{Seed, Source};
use cunning_deathmatch::gamebots::{RemoteMatch, rehearse};
use cunning_gamebots::Message;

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

/// The level is prepared here, where its time does not count against the first input.
fn prepare() {
    cunning_fuzz::sow("gamebots");
    rehearse("");
}

libfuzzer_sys::fuzz_target!(init: prepare(), |text: &str| {
    if !text.contains("SPW\n") {
        let commands: Vec<&str> = text.lines().take(40).collect();
        rehearse(&commands.join("\n")).1.lines().for_each(|line| _ = Message::parse(line).unwrap());
    }
    join(text);
});
