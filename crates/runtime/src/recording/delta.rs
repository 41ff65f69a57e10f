//! Stores a call as its difference from the one before, which it mostly repeats.
//!
//! A difference is the call's length as a varint, and then a byte for each eight words of eight bytes. Its bits say
//! which of those words have changed. Each such word follows as a byte that says which of its bytes are given, and
//! then those bytes. What lies beyond the earlier call counts as zeros.

use super::entry::append;

const WORD: usize = 8;
/// No call is this long: a brain's limits stop it first.
const LONGEST: usize = 64 << 20;

/// Writes the difference, and makes `last` the call. `call` gains zeros at its end.
#[inline]
pub fn write(last: &mut Vec<u8>, call: &mut Vec<u8>, difference: &mut Vec<u8>) {
    append(&call.len(), difference);
    let length = call.len().next_multiple_of(WORD);
    call.resize(length, 0);
    last.resize(length, 0);
    let (old_words, new_words) = (last.as_chunks_mut::<WORD>().0, call.as_chunks::<WORD>().0);
    for (old_group, new_group) in old_words.chunks_mut(8).zip(new_words.chunks(8)) {
        let (mut bytes, mut count) = ([0; 1 + 8 * (1 + WORD)], 1);
        for (index, (old, new)) in old_group.iter_mut().zip(new_group).enumerate() {
            let word = u64::from_le_bytes(*new);
            let changes = u64::from_le_bytes(std::mem::replace(old, *new)) ^ word;
            if changes != 0 {
                // All from the first that has changed to the last, which takes no loop.
                let (below, above) = (changes.trailing_zeros() / 8, changes.leading_zeros() / 8);
                (bytes[0], bytes[count]) = (bytes[0] | 1 << index, u8::MAX << below & u8::MAX >> above);
                bytes[count + 1..][..WORD].copy_from_slice(&(word >> (8 * below)).to_le_bytes());
                count += 1 + WORD - (below + above) as usize;
            }
        }
        difference.extend_from_slice(&bytes[..count]);
    }
}

/// Makes `last` the next call, and returns that. `None` if the difference is damaged.
pub fn read<'a>(last: &'a mut Vec<u8>, difference: &[u8]) -> Option<&'a [u8]> {
    let (length, rest) = postcard::take_from_bytes::<usize>(difference).ok().filter(|it| it.0 <= LONGEST)?;
    let mut bytes = Some(rest).filter(|rest| rest.len() >= length / (8 * WORD))?.iter().copied();
    let set = |mask: u8| (0..8).filter(move |bit| mask >> bit & 1 == 1);
    last.resize(length.next_multiple_of(WORD), 0);
    for group in last.as_chunks_mut::<WORD>().0.chunks_mut(8) {
        for index in set(bytes.next()?) {
            for place in set(bytes.next()?) {
                group.get_mut(index)?[place] = bytes.next()?;
            }
        }
    }
    Some(&last[..length])
}

#[cfg(test)]
mod tests {
    use cunning_core::Seed;

    use super::*;

    #[test]
    fn calls_of_any_length_come_back_and_a_repeat_is_tiny() {
        let (mut stream, mut call) = (Seed(1).stream(), Vec::new());
        let (mut written, mut known) = (Vec::new(), Vec::new());
        for _ in 0..2000 {
            call.resize(if stream.chance(0.3) { stream.below(200) } else { call.len() }, 7);
            let share = stream.unit();
            call.iter_mut()
                .for_each(|byte| *byte = if stream.chance(share) { stream.below(256) as u8 } else { *byte });
            for is_a_repeat in [false, true] {
                let mut difference = Vec::new();
                write(&mut written, &mut call.clone(), &mut difference);
                assert_eq!(read(&mut known, &difference), Some(&call[..]));
                assert!(!is_a_repeat || difference.len() <= 6);
            }
        }
    }
}
