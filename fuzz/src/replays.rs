//! Replays in a form worth mutating: unpacked, so that no checksum refuses them, and with each shipped
//! text cut down to a mark, so that changes fall on the structure and the actions.

use cunning_core::games::{Replay, encode};

use crate::shipped;

const MARK: [u8; 2] = [0xfe, 0xfd];
const HEADER: &[u8] = b"cunning replay 2\n";

/// A replay in that form.
pub fn abridge(replay: &Replay) -> Vec<u8> {
    let mut bytes = zstd::decode_all(&replay.to_bytes()[HEADER.len()..]).unwrap();
    for (index, (.., text)) in shipped().enumerate() {
        let text = encode(&text);
        if let Some(at) = bytes.windows(text.len()).position(|window| window == text) {
            bytes.splice(at..at + text.len(), [MARK[0], MARK[1], index as u8]);
        }
    }
    bytes
}

/// The file that such bytes stand for.
pub fn expand(mut abridged: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let [first, rest @ ..] = abridged {
        abridged = match abridged.strip_prefix(&MARK) {
            Some([index, rest @ ..]) => {
                bytes.extend(shipped().nth(*index as usize).map(|file| encode(&file.2)).unwrap_or_default());
                rest
            }
            _ => {
                bytes.push(*first);
                rest
            }
        };
    }
    [HEADER, &zstd::encode_all(&bytes[..], -5).unwrap()].concat()
}
