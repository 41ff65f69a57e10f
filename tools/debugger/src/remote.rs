//! Tells a person's seat from one whose actions come from a program elsewhere, which a match takes the same way.

use cunning_core::games::{PERSON, Seat, Setup};

/// What such a seat is called.
pub const REMOTE: &str = "remote";

/// Gives a seat to a program elsewhere. A person brings no memory to a match, so the mark goes in its place, and
/// the replay keeps it.
pub fn seat_remote(setup: &mut Setup, Seat(seat): Seat) {
    setup.seats.insert(seat, PERSON.to_owned());
    setup.memories.resize(setup.memories.len().max(seat), None);
    setup.memories.insert(seat, Some(REMOTE.into()));
}

/// A seat's brain, or [`PERSON`], or [`REMOTE`].
pub fn player_of(setup: &Setup, Seat(seat): Seat) -> &str {
    let is_marked = setup.memories.get(seat).and_then(Option::as_deref) == Some(REMOTE.as_bytes());
    if is_marked && setup.seats[seat] == PERSON { REMOTE } else { &setup.seats[seat] }
}
