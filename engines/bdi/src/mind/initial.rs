//! The beliefs and goals that a file starts an agent with.

use cunning_logic::Term;
use cunning_logic::machine::Bindings;

use super::{Mind, Notes, Thinker};
use crate::Vocabulary;
use crate::code::{Code, Initial, Kind};

pub const STARTING_WORK: i64 = 10_000_000;

impl Mind {
    /// Adds an initial belief, and returns it if it is a fact that is new.
    pub fn state(&mut self, code: &Code, belief: &Initial) -> Option<Term> {
        if belief.clause.body.is_some() {
            self.beliefs.table_mut(belief.clause.head.key()?).push_back(belief.clause.clone());
            return None;
        }
        let (fact, mut bindings) = self.evaluate(code, belief);
        bindings.fuel = i64::MAX;
        self.add(&fact, true, &mut bindings).ok().flatten()
    }

    /// Raises the events of facts that have been stated, last first, and then those of goals.
    pub fn begin<'a>(&mut self, code: &Code, news: Vec<Term>, goals: impl Iterator<Item = &'a Initial>) {
        news.into_iter().rev().for_each(|fact| self.raise(code, Kind::Added, fact));
        for goal in goals {
            let (goal, _) = self.evaluate(code, goal);
            self.raise(code, Kind::Achieve, goal);
        }
    }

    /// Computes the functions in an initial fact or goal. There is no host yet, and one that passes a limit is left unbound.
    fn evaluate(&mut self, code: &Code, initial: &Initial) -> (Term, Bindings) {
        let mut bindings = Bindings::fuelled(STARTING_WORK);
        bindings.allocate(initial.clause.variables);
        let (mut notes, mut no_host) = (Notes::default(), (&Vocabulary::<()>::new(), &mut ()));
        let solved =
            Thinker::new(code, self, &mut notes, &mut no_host).holds(&initial.prelude, 0, &[], &mut bindings);
        let head = &initial.clause.head;
        (solved.and_then(|_| bindings.resolve(head, 0)).unwrap_or_else(|_| head.clone()), bindings)
    }
}
