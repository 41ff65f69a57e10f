//! Messages on stdin and stdout. `lsp-server`'s own reader ends at the first bad one, and believes any length.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

use lsp_server::Message;

/// Room for the largest file, with every letter escaped.
const LARGEST: u64 = 64 << 20;
const LONGEST_HEADER: u64 = 4096;

/// What the client says, until it closes stdin. A message that cannot be read is named on stderr, and passed over.
pub fn messages() -> Receiver<Message> {
    let (sender, receiver) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        while let Some(body) = read_body(&mut io::stdin().lock()) {
            match body.and_then(|body| parse(&body)).map(|message| sender.send(message)) {
                Ok(Ok(())) => {}
                Ok(Err(_)) => return,
                Err(reason) => eprintln!("warning: a message was passed over: {reason}"),
            }
        }
    });
    receiver
}

pub fn send(message: impl Into<Message>) {
    // This fails only when the client has gone, and then stdin ends too.
    let _ = message.into().write(&mut io::stdout().lock());
}

/// `None` at the end of the input.
fn read_body(input: &mut impl BufRead) -> Option<Result<Vec<u8>, String>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        // What is left of a message with a wrong length may come before the next header.
        match String::from_utf8_lossy(&line).trim().to_lowercase().rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse::<u64>().ok(),
            None if line.trim_ascii().is_empty() => break,
            None => {}
        }
    }
    let Some(length) = length.filter(|&length| length <= LARGEST) else {
        return Some(Err(format!("it has no length, or one above the limit of {} MiB", LARGEST >> 20)));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(Ok(body))
}

/// A buffer may hold bytes that are not UTF-8, or half of a UTF-16 pair. Each is replaced by a letter of the same
/// width, since to drop the message would leave us with an old text.
fn parse(body: &[u8]) -> Result<Message, String> {
    let chunks =
        body.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()));
    let text: String = chunks.collect();
    serde_json::from_str(&text)
        .or_else(|_| serde_json::from_str(&without_surrogates(&text)))
        .map_err(|it| it.to_string())
}

fn without_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let (length, is_sound) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, true),
            (Some(0xd800..0xe000), _) => (6, false),
            _ => (escape.ceil_char_boundary(2), true),
        };
        mended.extend([&rest[..at], if is_sound { &escape[..length] } else { "\u{fffd}" }]);
        rest = &escape[length..];
    }
    mended + rest
}
