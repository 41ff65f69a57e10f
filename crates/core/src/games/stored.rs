//! The binary form of replays and saved matches: a line that names the format and its version, then
//! postcard inside one zstd frame with a checksum.

use std::io::{self, Read, Write};

use postcard::de_flavors::{Flavor, Slice};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Problem;

/// The most that a stored file may hold, packed or unpacked.
pub(super) const MAX_BYTES: u64 = 256 << 20;

/// The bytes of a stored file that may lie outside its texts, actions and memories. Each can become an entry of a list,
/// many times its size; the longest match has a third as many.
const MOST_STRUCTURE: usize = 1 << 19;

/// A value in the compact form that [`decode`] reads, for [`Brain::save`](super::Brain::save).
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(value, &mut bytes);
    bytes
}

/// Reads what [`encode`] wrote.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    decode_start(bytes).map(|(value, _)| value)
}

/// Reads the first of several values that [`encode`] wrote together, and returns the bytes of the rest.
pub fn decode_start<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), Problem> {
    postcard::take_from_bytes(bytes)
        .map_err(|error| Problem::new(format!("the stored data is damaged: {error}")))
}

/// Like [`decode`], for a value that keeps its bulk in strings and byte strings.
fn decode_bounded<T: DeserializeOwned>(bytes: &[u8]) -> postcard::Result<T> {
    T::deserialize(&mut postcard::Deserializer::from_flavor(Rationed(Slice::new(bytes), MOST_STRUCTURE)))
}

/// Input that gives out only so many single bytes.
struct Rationed<'de>(Slice<'de>, usize);

impl<'de> Flavor<'de> for Rationed<'de> {
    type Remainder = &'de [u8];
    type Source = &'de [u8];

    fn pop(&mut self) -> postcard::Result<u8> {
        self.1 = self.1.checked_sub(1).ok_or(postcard::Error::DeserializeBadEncoding)?;
        self.0.pop()
    }

    fn try_take_n(&mut self, count: usize) -> postcard::Result<&'de [u8]> {
        self.0.try_take_n(count)
    }

    fn finalize(self) -> postcard::Result<&'de [u8]> {
        self.0.finalize()
    }
}

pub(super) fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("stored types have no sequence of unknown length");
}

pub(super) struct Format {
    pub name: &'static str,
    pub version: u32,
}

impl Format {
    pub fn pack(&self, value: &impl Serialize) -> Vec<u8> {
        let pack = || -> io::Result<Vec<u8>> {
            let header = format!("cunning {} {}\n", self.name, self.version);
            let mut packer = zstd::Encoder::new(header.into_bytes(), zstd::DEFAULT_COMPRESSION_LEVEL)?;
            packer.include_checksum(true)?;
            packer.write_all(&encode(value))?;
            packer.finish()
        };
        pack().expect("writing to memory cannot fail")
    }

    pub fn unpack<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Problem> {
        let Format { name, version: readable } = *self;
        if bytes.is_empty() {
            let problem = Problem::new(format!("the file is empty, so it holds no {name}"));
            return Err(
                problem.with_help("a program that is killed while it writes one can leave such a file")
            );
        }
        let (version, packed) =
            self.header(bytes).ok_or_else(|| Problem::new(format!("this is not a Cunning {name}")))?;
        if !(1..=readable).contains(&version) {
            let message =
                format!("this {name} has format version {version}; this release reads up to {readable}");
            return Err(Problem::new(message).with_help("open it with a newer release of Cunning"));
        }
        let mut unpacked = Vec::new();
        let unpack = |mut unpacker: zstd::Decoder<_>| {
            unpacker.by_ref().take(MAX_BYTES - 1).read_to_end(&mut unpacked)?;
            unpacker.read(&mut [0])
        };
        let beyond = (zstd::Decoder::new(packed).and_then(unpack))
            .map_err(|error| Problem::new(format!("the {name} is damaged or cut short: {error}")))?;
        if beyond > 0 {
            return Err(Problem::new(format!("the {name} unpacks to over {} MiB", MAX_BYTES >> 20)));
        }
        // Both formats end with a replay, and version 2 adds a list to its end. A zero is an empty list.
        unpacked.extend((version == 1).then_some(0));
        decode_bounded(&unpacked)
            .map_err(|_| Problem::new(format!("the {name} is damaged, or holds more than the limits allow")))
    }

    pub fn header<'a>(&self, bytes: &'a [u8]) -> Option<(u32, &'a [u8])> {
        let rest = bytes.strip_prefix(format!("cunning {} ", self.name).as_bytes())?;
        let end = rest.iter().position(|&byte| byte == b'\n')?;
        Some((str::from_utf8(&rest[..end]).ok()?.parse().ok()?, &rest[end + 1..]))
    }
}
