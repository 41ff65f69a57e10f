//! How two brains meet, which depends on the seats that each of them fits.

/// Which of a duel's two brains is in each seat. `None` leaves the seat to its default.
pub type Lineup = Vec<Option<usize>>;

#[derive(Debug, PartialEq)]
pub enum Seating {
    /// They take these seats alternately, and then each other's.
    Swapped(Vec<usize>),
    /// Each keeps its own seats, and they play each other.
    Opposed([Vec<usize>; 2]),
    /// Each plays this seat against the defaults, and their results are compared.
    Paired(usize),
}

impl Seating {
    /// From the seats that each fits. If `are_opponents`, they are paired only when they cannot play each other.
    pub fn of([a, b]: [Vec<usize>; 2], are_opponents: bool) -> Seating {
        let shared: Vec<usize> = a.iter().copied().filter(|seat| b.contains(seat)).collect();
        let without = |seats: Vec<usize>, taken| seats.into_iter().filter(|&seat| seat != taken).collect();
        match shared[..] {
            [] => Seating::Opposed([a, b]),
            [seat] if are_opponents && b.len() > 1 => Seating::Opposed([a, without(b, seat)]),
            [seat] if are_opponents && a.len() > 1 => Seating::Opposed([without(a, seat), b]),
            [seat] => Seating::Paired(seat),
            _ => Seating::Swapped(shared),
        }
    }

    /// One for each way in which a seed is played.
    pub fn lineups(&self, seats: usize) -> Vec<Lineup> {
        let brain_in = |seat: usize, way: usize| match self {
            Seating::Swapped(shared) => shared.iter().position(|&it| it == seat).map(|at| (at + way) % 2),
            Seating::Opposed(own) => own.iter().position(|own| own.contains(&seat)),
            Seating::Paired(shared) => (seat == *shared).then_some(way),
        };
        let ways = if matches!(self, Seating::Opposed(_)) { 1 } else { 2 };
        (0..ways).map(|way| (0..seats).map(|seat| brain_in(seat, way)).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brains_swap_shared_seats_keep_their_own_or_take_one_in_turn() {
        let lineups = |a: &[usize], b: &[usize], are_opponents| {
            let letter = |brain: &Option<usize>| brain.map_or('-', |brain| ['A', 'B'][brain]);
            let all = Seating::of([a.to_vec(), b.to_vec()], are_opponents).lineups(3);
            all.iter().map(|lineup| lineup.iter().map(letter).collect()).collect::<Vec<String>>().join(" ")
        };
        assert_eq!(lineups(&[0, 1, 2], &[0, 1, 2], false), "ABA BAB");
        assert_eq!(lineups(&[0, 2], &[0, 1, 2], false), "A-B B-A");
        assert_eq!(lineups(&[1, 2], &[0], false), "BAA");
        assert_eq!(lineups(&[1], &[1], true), "-A- -B-");
        assert_eq!(lineups(&[1], &[0, 1, 2], false), "-A- -B-");
        assert_eq!(lineups(&[1], &[0, 1, 2], true), "BAB");
        assert_eq!(lineups(&[0, 1], &[1], true), "AB-");
    }
}
