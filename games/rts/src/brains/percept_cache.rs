//! Most percepts are the same from turn to turn. To give the agent the very same terms spares making and comparing them.

use std::sync::LazyLock;

use cunning_bdi::{IntoTerms, Symbol, Term};

/// How far past its expected place a percept is looked for. One that is missed only costs the time to make it again.
const LOOKAHEAD: usize = 24;

/// The agent would otherwise copy a shared term to annotate it.
static PERCEIVED: LazyLock<Term> = LazyLock::new(|| Term::list([Term::literal("source", ("percept",))]));

/// A percept's name and up to five arguments, each as the bits of a number or the address of an atom's spelling.
type Key = [u64; 6];

#[derive(Default)]
pub struct PerceptCache {
    /// Those of the last turn, in order, and how many of them this turn has passed.
    before: Vec<(Key, Term)>,
    passed: usize,
    now: Vec<(Key, Term)>,
}

/// A copy starts empty, so that a snapshot stays small.
impl Clone for PerceptCache {
    fn clone(&self) -> PerceptCache {
        PerceptCache::default()
    }
}

impl PerceptCache {
    /// The arguments are numbers and atoms, of the same kinds for every percept of one name.
    #[inline(always)]
    pub fn add(&mut self, name: Symbol, arguments: impl IntoTerms + Copy) {
        let address = |atom: Symbol| atom.name().as_ptr().addr() as u64;
        let mut key: Key = [address(name), 0, 0, 0, 0, 0];
        for (index, argument) in arguments.into_terms().enumerate() {
            key[1 + index] = match argument {
                Term::Number(number) => number.to_bits(),
                Term::Atom(atom) => address(atom),
                _ => unreachable!("a percept has only numbers and atoms"),
            };
        }
        let is_same =
            |old: &(Key, Term)| (0..key.len()).fold(0, |bits, at| bits | (old.0[at] ^ key[at])) == 0;
        let term = match self.before[self.passed..].iter().take(LOOKAHEAD).position(is_same) {
            Some(skipped) => {
                self.passed += skipped + 1;
                std::mem::take(&mut self.before[self.passed - 1].1)
            }
            None => Term::literal(name, arguments).into_annotated(PERCEIVED.clone()),
        };
        self.now.push((key, term));
    }

    /// Those that were added since it was last called, in order.
    pub fn take(&mut self) -> Vec<Term> {
        std::mem::swap(&mut self.before, &mut self.now);
        self.now.clear();
        self.passed = 0;
        self.before.iter().map(|percept| percept.1.clone()).collect()
    }
}
