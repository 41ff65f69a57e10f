//! Depth-first search with backtracking. Only a collection inside another uses the thread's stack.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::table::Probe;
use super::{
    Bindings, Collection, Comparison, Conjunction, Database, Detached, Goal, MOST_BYTES, Mark,
    MemoryEstimate, Position, Proof, SolveError, Table, WORK_BETWEEN_COUNTS,
};
use crate::limits::LARGEST;
use crate::syntax::Span;
use crate::term::Term;

/// Rules in progress, or choices open, at one time.
const DEEPEST_SEARCH: usize = 1_000_000;
const MOST_VARIABLES: u32 = 8_000_000;
const MOST_NESTED_COLLECTIONS: u32 = 100;

/// What one of an engine's predicates makes of its arguments.
pub enum Answers {
    Holds(bool),
    /// It holds if these unify.
    Unify(Term, Term),
    /// It holds once for each term that the first unifies with.
    Each(Term, Box<dyn Iterator<Item = Term>>),
    /// As `Each`, for lists or strings that the iterator builds, so that each costs work by its length.
    EachBuilt(Term, Box<dyn Iterator<Item = Term>>),
}

/// Each item is allocated and later freed.
fn work_of_building(sequence: &Term) -> u32 {
    let length = sequence.as_text().map_or_else(|| sequence.items().count(), str::len);
    1 + 4 * length as u32
}

/// An engine's own predicates.
pub trait Builtins {
    /// The arguments are resolved.
    fn call(
        &mut self,
        id: u32,
        arguments: &[Term],
        span: Span,
        bindings: &mut Bindings,
    ) -> Result<Answers, SolveError>;

    /// Compiles the formula that a variable stands for. `None` if it is a plain literal.
    fn compile(&mut self, formula: &Term, span: Span) -> Option<Conjunction>;
}

pub struct Solver<'a> {
    database: &'a Database,
    pub bindings: &'a mut Bindings,
    builtins: &'a mut dyn Builtins,
    /// The answers so far of the collections in progress, outermost first.
    collected: Vec<Detached>,
    /// Its memory is counted when the fuel falls below this.
    count_at: i64,
}

/// What is left to prove: these goals, and then the task whose number is `then`, unless that is 0.
#[derive(Clone, Copy)]
struct Rest<'g> {
    goals: &'g [Goal],
    base: u32,
    then: u32,
    /// The height of the choices that a cut among the goals leaves.
    floor: u32,
}

enum Task<'g> {
    Prove(Rest<'g>),
    /// A negated goal has been proved: drop the choices from this height up, and fail.
    Refute(usize),
    /// A condition has been proved: drop the choices from this height up, and go on to the task before this one.
    Commit(usize),
}

struct Lookup<'g> {
    literal: Cow<'g, Term>,
    base: u32,
    table: &'g Table,
    probe: Probe,
    from: Position,
    /// Ways already taken of pairing annotations with the clause at `from`.
    pairings: u32,
}

enum Alternative<'g> {
    Clauses(Lookup<'g>),
    Branches(&'g [Conjunction]),
    Answers {
        pattern: Term,
        terms: Box<dyn Iterator<Item = Term>>,
        are_built: bool,
    },
    /// A negated goal has failed.
    GoOn,
}

struct Choice<'g> {
    alternative: Alternative<'g>,
    rest: Rest<'g>,
    mark: Mark,
    tasks: usize,
}

#[derive(Default)]
struct Search<'g> {
    tasks: Vec<Task<'g>>,
    choices: Vec<Choice<'g>>,
    nesting: u32,
}

type Found<'f, 'a> = &'f mut dyn FnMut(&mut Solver<'a>) -> Result<bool, SolveError>;

impl<'g> Search<'g> {
    /// `goals`, and then the rest.
    fn before(&mut self, goals: &'g [Goal], base: u32, rest: Rest<'g>) -> Rest<'g> {
        if rest.goals.is_empty() {
            return Rest { goals, base, ..rest };
        }
        self.tasks.push(Task::Prove(rest));
        Rest { goals, base, then: self.tasks.len() as u32, ..rest }
    }

    /// `goals`, and then a task. A cut among them stays among them.
    fn until(&mut self, goals: &'g [Goal], base: u32, task: Task<'g>) -> Rest<'g> {
        self.tasks.push(task);
        Rest { goals, base, then: self.tasks.len() as u32, floor: self.choices.len() as u32 }
    }

    fn offer(&mut self, alternative: Alternative<'g>, rest: Rest<'g>, mark: Mark) {
        self.choices.push(Choice { alternative, rest, mark, tasks: self.tasks.len() });
    }
}

impl Bindings {
    /// Proves a goal that needs no search, or returns `None`.
    #[inline(always)]
    pub fn decide(&mut self, goal: &Goal, base: u32) -> Option<Result<bool, SolveError>> {
        match &goal.proof {
            Proof::Unify(left, right) => Some(match self.number(right, base) {
                Some(number) => self.unify((left, base), (&Term::Number(number), 0)),
                None => self.unify((left, base), (right, base)),
            }),
            Proof::Compare(comparison, left, right) => {
                Some(match (self.number(left, base), self.number(right, base)) {
                    (Some(a), Some(b)) => Ok(comparison.holds(&a, &b)),
                    _ => self.compare(*comparison, left, right, base),
                })
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn compare(
        &mut self,
        comparison: Comparison,
        left: &Term,
        right: &Term,
        base: u32,
    ) -> Result<bool, SolveError> {
        let (left, right) = (self.resolve(left, base)?, self.resolve(right, base)?);
        self.spend(left.size().min(right.size()))?;
        Ok(match (&left, &right) {
            (Term::Number(a), Term::Number(b)) => comparison.holds(a, b),
            _ => comparison.holds(&left, &right),
        })
    }
}

impl<'a> Solver<'a> {
    #[inline]
    pub fn new(database: &'a Database, bindings: &'a mut Bindings, builtins: &'a mut dyn Builtins) -> Self {
        let count_at = bindings.fuel.saturating_sub(WORK_BETWEEN_COUNTS);
        Solver { database, bindings, builtins, collected: Vec::new(), count_at }
    }

    /// Keeps the bindings of the first solution. With none, nothing changes.
    pub fn first(&mut self, goals: &[Goal], base: u32) -> Result<bool, SolveError> {
        let mark = self.bindings.mark();
        let holds = self.search(goals, base, 0, &mut |_| Ok(true))?;
        if holds && self.bindings.mark().slots > mark.slots {
            self.bindings.settle(mark, &mut Term::Nil)?;
        }
        Ok(holds)
    }

    /// The template as each solution leaves it. Nothing stays bound.
    pub fn all(&mut self, template: &Term, goals: &[Goal], base: u32) -> Result<Vec<Detached>, SolveError> {
        self.all_nested(template, goals, base, 0)
    }

    fn all_nested(
        &mut self,
        template: &Term,
        goals: &[Goal],
        base: u32,
        nesting: u32,
    ) -> Result<Vec<Detached>, SolveError> {
        let (outer, mut parts) = (self.collected.len(), 0);
        self.search(goals, base, nesting, &mut |solver| {
            let answer = solver.bindings.resolve(template, base)?;
            // Some answers cost far less work than memory, so they could fill that before it is next counted.
            parts += u64::from(answer.size());
            solver.collected.push(answer.into());
            let is_too_large = solver.collected.len() > LARGEST as usize || parts > 4 * u64::from(LARGEST);
            if is_too_large { Err(SolveError::TooLarge) } else { Ok(false) }
        })?;
        Ok(if outer == 0 { std::mem::take(&mut self.collected) } else { self.collected.split_off(outer) })
    }

    #[cold]
    fn count_memory(&mut self, search: &Search<'_>) -> Result<(), SolveError> {
        self.count_at = self.bindings.fuel - WORK_BETWEEN_COUNTS;
        let mut estimate = MemoryEstimate::default();
        self.bindings.weigh(&mut estimate);
        estimate.add_each(&self.collected, |answer| &answer.term);
        for choice in &search.choices {
            match &choice.alternative {
                Alternative::Clauses(lookup) => estimate.add(&lookup.literal),
                Alternative::Answers { pattern, terms, .. } => {
                    estimate.add(pattern);
                    // Those that were worked out beforehand know their count.
                    estimate.bytes += terms
                        .size_hint()
                        .1
                        .unwrap_or(0)
                        .saturating_mul(size_of::<Term>())
                        .min(MOST_BYTES / 16);
                }
                _ => {}
            }
        }
        if estimate.bytes > MOST_BYTES { Err(SolveError::Memory) } else { Ok(()) }
    }

    /// Calls `found` for each solution, until that returns `true`.
    fn search<'g>(
        &mut self,
        goals: &'g [Goal],
        base: u32,
        nesting: u32,
        found: Found<'_, 'a>,
    ) -> Result<bool, SolveError>
    where
        'a: 'g,
    {
        if nesting > MOST_NESTED_COLLECTIONS {
            return Err(SolveError::Recursion);
        }
        let (start, mut search) = (self.bindings.mark(), Search { nesting, ..Search::default() });
        let mut next = Some(Rest { goals, base, then: 0, floor: 0 });
        loop {
            self.bindings.spend(1)?;
            if self.bindings.fuel < self.count_at {
                self.count_memory(&search)?;
            }
            next = match next {
                Some(rest @ Rest { goals: [goal, goals @ ..], .. }) => {
                    self.prove(goal, Rest { goals, ..rest }, &mut search)?
                }
                Some(Rest { then: 0, .. }) if found(self)? => return Ok(true),
                Some(Rest { then: 0, .. }) => None,
                Some(rest @ Rest { then, .. }) => match search.tasks[then as usize - 1] {
                    Task::Prove(rest) => Some(rest),
                    Task::Commit(height) => {
                        search.choices.truncate(height);
                        Some(Rest { then: then - 1, ..rest })
                    }
                    Task::Refute(height) => {
                        search.choices.truncate(height);
                        None
                    }
                },
                None => {
                    let Some(Choice { alternative, rest, mark, tasks }) = search.choices.pop() else {
                        self.bindings.undo(start);
                        return Ok(false);
                    };
                    self.bindings.undo(mark);
                    search.tasks.truncate(tasks);
                    self.take(alternative, rest, &mut search)?
                }
            };
        }
    }

    fn prove<'g>(
        &mut self,
        goal: &'g Goal,
        rest: Rest<'g>,
        search: &mut Search<'g>,
    ) -> Result<Option<Rest<'g>>, SolveError>
    where
        'a: 'g,
    {
        let base = rest.base;
        let answers = match &goal.proof {
            Proof::Call(literal) if literal.key().is_some() => {
                return self.call(Cow::Borrowed(literal), base, rest, search);
            }
            Proof::Call(variable) => {
                let formula = self.bindings.resolve(variable, base)?;
                let Some(goals) = self.builtins.compile(&formula, goal.span) else {
                    return self.call(Cow::Owned(formula), 0, rest, search);
                };
                let answers = self.all_nested(&formula, &goals, 0, search.nesting + 1)?;
                let answers: Vec<_> = answers.iter().map(|answer| self.bindings.attach(answer)).collect();
                Answers::Each(formula, Box::new(answers.into_iter()))
            }
            Proof::Either(branches) => return self.take(Alternative::Branches(branches), rest, search),
            Proof::Not(goals) => {
                search.offer(Alternative::GoOn, rest, self.bindings.mark());
                return Ok(Some(search.until(goals, base, Task::Refute(search.choices.len() - 1))));
            }
            Proof::If(condition, branches) => {
                search.offer(Alternative::Branches(&branches[1..]), rest, self.bindings.mark());
                let then = search.before(&branches[0], base, rest);
                search.tasks.push(Task::Prove(then));
                return Ok(Some(search.until(condition, base, Task::Commit(search.choices.len() - 1))));
            }
            Proof::Cut => {
                search.choices.truncate(rest.floor as usize);
                Answers::Holds(true)
            }
            Proof::Unify(..) | Proof::Compare(..) => {
                Answers::Holds(self.bindings.decide(goal, base).transpose()? == Some(true))
            }
            Proof::Collect { collection, template, query, result } => {
                let collected = self.collect(*collection, template, query, base, search.nesting + 1)?;
                Answers::Holds(self.bindings.unify((result, base), (&collected, 0))?)
            }
            Proof::Builtin(id, arguments) => self.call_builtin(*id, arguments, base, goal.span)?,
        };
        match answers {
            Answers::Holds(holds) => Ok(holds.then_some(rest)),
            Answers::Unify(left, right) => {
                Ok(self.bindings.unify((&left, 0), (&right.checked()?, 0))?.then_some(rest))
            }
            Answers::Each(pattern, terms) => {
                self.take(Alternative::Answers { pattern, terms, are_built: false }, rest, search)
            }
            Answers::EachBuilt(pattern, terms) => {
                self.take(Alternative::Answers { pattern, terms, are_built: true }, rest, search)
            }
        }
    }

    #[inline(always)]
    fn call_builtin(
        &mut self,
        id: u32,
        arguments: &[Term],
        base: u32,
        span: Span,
    ) -> Result<Answers, SolveError> {
        let Solver { bindings, builtins, .. } = self;
        if let [only] = arguments {
            return builtins.call(id, &[bindings.resolve(only, base)?], span, bindings);
        }
        let mut resolved = SmallVec::<[Term; 6]>::new();
        for argument in arguments {
            resolved.push(bindings.resolve(argument, base)?);
        }
        builtins.call(id, &resolved, span, bindings)
    }

    fn call<'g>(
        &mut self,
        literal: Cow<'g, Term>,
        base: u32,
        rest: Rest<'g>,
        search: &mut Search<'g>,
    ) -> Result<Option<Rest<'g>>, SolveError>
    where
        'a: 'g,
    {
        if search.tasks.len().max(search.choices.len()) > DEEPEST_SEARCH
            || self.bindings.mark().slots > MOST_VARIABLES
        {
            return Err(SolveError::Recursion);
        }
        let Some(table) = literal.key().and_then(|key| self.database.table(key)) else { return Ok(None) };
        let probe = table.probe(&literal, base, self.bindings)?;
        self.look_up(Lookup { literal, base, table, probe, from: Position::MIN, pairings: 0 }, rest, search)
    }

    /// Takes the next way that an alternative offers, and leaves a choice for any after it.
    fn take<'g>(
        &mut self,
        alternative: Alternative<'g>,
        rest: Rest<'g>,
        search: &mut Search<'g>,
    ) -> Result<Option<Rest<'g>>, SolveError> {
        let mark = self.bindings.mark();
        match alternative {
            Alternative::GoOn => Ok(Some(rest)),
            Alternative::Clauses(lookup) => self.look_up(lookup, rest, search),
            Alternative::Branches([]) => Ok(None),
            Alternative::Branches([first, others @ ..]) => {
                if !others.is_empty() {
                    search.offer(Alternative::Branches(others), rest, mark);
                }
                Ok(Some(search.before(first, rest.base, rest)))
            }
            Alternative::Answers { pattern, mut terms, are_built } => {
                while let Some(term) = terms.next() {
                    self.bindings.spend(if are_built { work_of_building(&term) } else { 1 })?;
                    if self.bindings.unify((&pattern, 0), (&term.checked()?, 0))? {
                        search.offer(Alternative::Answers { pattern, terms, are_built }, rest, mark);
                        return Ok(Some(rest));
                    }
                    self.bindings.undo(mark);
                }
                Ok(None)
            }
        }
    }

    fn look_up<'g>(
        &mut self,
        mut lookup: Lookup<'g>,
        rest: Rest<'g>,
        search: &mut Search<'g>,
    ) -> Result<Option<Rest<'g>>, SolveError> {
        let (mark, table, floor) = (self.bindings.mark(), lookup.table, search.choices.len() as u32);
        while let Some((position, clause)) = table.next(lookup.probe, lookup.from) {
            self.bindings.spend(1)?;
            let base = self.bindings.allocate(clause.variables);
            if !self.bindings.unify_literals(
                (&lookup.literal, lookup.base),
                (&clause.head, base),
                lookup.pairings,
            )? {
                self.bindings.undo(mark);
                (lookup.from, lookup.pairings) = (position + 1, 0);
                continue;
            }
            (lookup.from, lookup.pairings) = match lookup.literal.annotations().is_ground() {
                true => (position + 1, 0),
                false => (position, lookup.pairings + 1),
            };
            if table.next(lookup.probe, lookup.from).is_some() {
                search.offer(Alternative::Clauses(lookup), rest, mark);
            }
            return Ok(Some(
                clause.body.as_deref().map_or(rest, |body| Rest { floor, ..search.before(body, base, rest) }),
            ));
        }
        Ok(None)
    }

    fn collect(
        &mut self,
        collection: Collection,
        template: &Term,
        query: &[Goal],
        base: u32,
        nesting: u32,
    ) -> Result<Term, SolveError> {
        if collection == Collection::Count {
            let mut count = self.size_of_table(query, base);
            if count.is_none() {
                let tally = count.insert(0);
                self.search(query, base, nesting, &mut |_| {
                    *tally += 1;
                    Ok(false)
                })?;
            }
            return Ok(count.unwrap_or(0).into());
        }
        let answers = self.all_nested(template, query, base, nesting)?;
        if answers.iter().map(|answer| u64::from(answer.term.size())).sum::<u64>() > LARGEST.into() {
            return Err(SolveError::TooLarge);
        }
        let items = answers.iter().map(|answer| self.bindings.attach(answer)).collect();
        let list = Term::chain(items, Term::Nil).checked()?;
        if collection == Collection::List {
            return Ok(list);
        }
        self.bindings.spend(list.size())?;
        Ok(Term::set(list.items().cloned().collect(), Term::Nil))
    }

    /// The count of answers to a query that every fact of a table answers once.
    fn size_of_table(&self, query: &[Goal], base: u32) -> Option<usize> {
        let [Goal { proof: Proof::Call(literal), .. }] = query else { return None };
        let table = self.database.table(literal.key()?).filter(|table| table.has_only_ground_facts())?;
        let mut latest = None;
        // Slots that rise are all different.
        let is_fresh = |argument| match self.bindings.follow(argument, base) {
            (Term::Variable(slot, _), base) => latest.replace(base + slot) < Some(base + slot),
            _ => false,
        };
        (literal.annotations().is_nil() && literal.arguments().iter().all(is_fresh)).then_some(table.len())
    }
}
