use crate::syntax::Span;
use crate::{Symbol, Term};

/// Goals that must all hold, in order. None at all is `true`.
pub type Conjunction = Box<[Goal]>;

/// A compiled part of a formula.
#[derive(Clone, Debug)]
pub struct Goal {
    pub proof: Proof,
    pub span: Span,
}

/// How a goal is proved.
#[derive(Clone, Debug)]
pub enum Proof {
    /// By the clauses of a literal, or of what a variable stands for.
    Call(Term),
    /// By each in turn. None at all is `false`.
    Either(Box<[Conjunction]>),
    Not(Conjunction),
    /// By the first solution of the condition and then the first branch, or else by the second.
    If(Conjunction, Box<[Conjunction; 2]>),
    /// Prolog's `!`.
    Cut,
    Unify(Term, Term),
    Compare(Comparison, Term, Term),
    Collect {
        collection: Collection,
        template: Term,
        query: Conjunction,
        result: Term,
    },
    /// By one of the engine's own predicates.
    Builtin(u32, Box<[Term]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Same,
    Different,
}

/// What is made of all the answers to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
    Count,
}

impl Comparison {
    #[inline]
    pub(super) fn holds<T: PartialOrd>(self, a: &T, b: &T) -> bool {
        match self {
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
            Comparison::Greater => a > b,
            Comparison::AtLeast => a >= b,
            Comparison::Same => a == b,
            Comparison::Different => a != b,
        }
    }
}

impl Goal {
    /// Visits this goal and all inside it.
    pub fn each_goal<'a>(&'a self, visit: &mut impl FnMut(&'a Goal)) {
        visit(self);
        match &self.proof {
            Proof::Either(branches) => branches.iter().flatten().for_each(|goal| goal.each_goal(visit)),
            Proof::If(condition, branches) => {
                condition.iter().chain(branches.iter().flatten()).for_each(|goal| goal.each_goal(visit))
            }
            Proof::Not(query) | Proof::Collect { query, .. } => {
                query.iter().for_each(|goal| goal.each_goal(visit))
            }
            _ => {}
        }
    }

    /// The variables of some goals, once each, in order of appearance.
    pub fn variables(goals: &[Goal]) -> Vec<(u32, Symbol)> {
        let (mut found, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut note = |term: &Term| {
            term.each_variable(&mut |slot, name| found.extend(seen.insert(slot).then_some((slot, name))))
        };
        for goal in goals {
            goal.each_goal(&mut |goal| match &goal.proof {
                Proof::Call(literal) => note(literal),
                Proof::Unify(a, b)
                | Proof::Compare(_, a, b)
                | Proof::Collect { template: a, result: b, .. } => {
                    [a, b].into_iter().for_each(&mut note);
                }
                Proof::Builtin(_, arguments) => arguments.iter().for_each(&mut note),
                Proof::Either(_) | Proof::Not(_) | Proof::If(..) | Proof::Cut => {}
            });
        }
        found
    }
}
