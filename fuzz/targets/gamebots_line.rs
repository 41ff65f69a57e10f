#![no_main]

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

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("gamebots_line"), |line: &str| {
    rewrite(line);
});
