//! The entries of a log, which follow one another in postcard. Stored recordings are made of them, so a variant may be
//! added at the end, but any other change is a new version of the format.

use cunning_core::{HostDeclaration, Problem, Source};
use cunning_engine::Strictness;
use cunning_expr::Handle;
use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Entry<'a> {
    /// Begins a chunk, after which files are numbered from 0 again.
    Chunk {
        game: &'a str,
        tick: u32,
    },
    /// Dates the entries that follow.
    Tick(u32),
    /// A [`StoredFiles`] in JSON, which takes the next number.
    Files(&'a str),
    /// A brain's state before its next call.
    Snapshot(#[serde(borrow)] Snapshot<'a>),
    /// A [`Call`](super::Call) on the brain of this number, as [its difference](super::delta) from the one before. The
    /// first after a snapshot has none before it.
    Call(u32, #[serde(with = "serde_bytes")] &'a [u8]),
    Position(u32, [f32; 3]),
    /// The brain of this number is gone.
    End(u32),
    /// What the host calls a handle.
    Name(Handle, &'a str),
    Mark(&'a str),
    /// What a brain complained of, and whether that stopped it.
    Problem(u32, Box<Problem>, bool),
    /// A list of shapes, in postcard.
    Layer(&'a str, #[serde(with = "serde_bytes")] &'a [u8]),
    /// The game waits until the studio releases this number.
    Halt(u32),
    /// The explanations of the senses of the brain of this number, in postcard.
    Senses(u32, #[serde(with = "serde_bytes")] &'a [u8]),
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot<'a> {
    /// The recorder's number for it.
    pub brain: u32,
    pub agent: &'a str,
    pub handle: Handle,
    /// Among its agent's brains.
    pub rank: u8,
    pub files: u32,
    /// Whether something other than its calls has led to it, such as a reload.
    pub is_a_break: bool,
    /// A [`SavedBrain`](crate::SavedBrain).
    #[serde(with = "serde_bytes")]
    pub saved: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub struct StoredFiles {
    pub engine: String,
    pub sources: Vec<Source>,
    pub words: Vec<HostDeclaration>,
    pub strictness: Strictness,
}

#[inline]
pub fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::serialize_with_flavor(value, Appending(bytes))
        .expect("recorded types have no sequence of unknown length")
}

/// Postcard's own flavours take a vector by value, or go through `io::Write`, which is too slow for every answer.
struct Appending<'a>(&'a mut Vec<u8>);

impl Flavor for Appending<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            // Most are varints of one byte, for which a call of `memcpy` is the larger part.
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

pub fn damaged() -> Problem {
    Problem::new("the recording is damaged")
}
