//! Sets of states, one bit each, in document order.

use std::ops::Range;

#[inline]
pub(crate) fn has(set: &[u64], state: usize) -> bool {
    set[state / 64] >> (state % 64) & 1 == 1
}

#[inline]
pub(crate) fn add(set: &mut [u64], state: usize) {
    set[state / 64] |= 1 << (state % 64);
}

#[inline]
pub(crate) fn remove(set: &mut [u64], state: usize) {
    set[state / 64] &= !(1 << (state % 64));
}

/// The first member in a range. Callers that change the set as they go step with this.
#[inline]
pub(crate) fn first(set: &[u64], Range { mut start, end }: Range<usize>) -> Option<usize> {
    while start < end {
        let rest = set[start / 64] >> (start % 64);
        if rest != 0 {
            return Some(start + rest.trailing_zeros() as usize).filter(|&state| state < end);
        }
        start = (start / 64 + 1) * 64;
    }
    None
}

/// The last member in a range.
#[inline]
pub(crate) fn last(set: &[u64], Range { start, mut end }: Range<usize>) -> Option<usize> {
    while start < end {
        let top = end - 1;
        let rest = set[top / 64] << (63 - top % 64);
        if rest != 0 {
            return Some(top - rest.leading_zeros() as usize).filter(|&state| state >= start);
        }
        end = top / 64 * 64;
    }
    None
}

pub(crate) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    let end = set.len() * 64;
    std::iter::successors(first(set, 0..end), move |state| first(set, state + 1..end))
}
