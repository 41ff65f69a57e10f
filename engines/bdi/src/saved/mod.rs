//! An agent apart from its program. Starting, restoring and reloading are all one thing: fitting this to a program.

mod format;
mod soundness;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cunning_core::{Place, Seed, Source};
use cunning_logic::machine::{Bindings, Clause, Database, Detached, Form, Key};
use cunning_logic::syntax::Scope;
use cunning_logic::{Symbol, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::Vocabulary;
use crate::code::{Code, Initial, Origin, Plan};
use crate::load::compile_plan;
use crate::mind::{Mind, Notes, STARTING_WORK, Thinker};
use crate::refit::{refit_intentions, with_subgoals};

const VERSION: u32 = 2;

/// An agent's whole state, with names and fingerprints in place of anything that depends on the process.
#[derive(Clone)]
pub struct Saved {
    version: u32,
    pub(crate) mind: Mind,
    /// In order, with `None` for each rule that is written in a file.
    pub(crate) beliefs: Vec<(Key, Vec<Option<Detached>>)>,
    /// The fingerprints of its program's plans, and of its initial goals.
    plans: Vec<u64>,
    pub(crate) goals: Vec<u64>,
    /// The facts that its program stated.
    stated: Vec<Term>,
    /// Its `step_limit` and `memory_limit`, from version 2.
    pub(crate) limits: Option<(u32, usize)>,
    /// The plans that its intentions are in, and those of their subgoals, so that they can finish after an edit.
    /// From version 2.
    pub(crate) running: Vec<RunningPlan>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RunningPlan {
    pub fingerprint: u64,
    file: String,
    line: u32,
    text: String,
    scope: Scope,
    was_added: bool,
}

impl RunningPlan {
    /// Adds it as a plan that no event can choose, for an intention that is already in it. One that no longer compiles
    /// is left out.
    pub fn add_to(&self, code: &mut Code) {
        let above = "\n".repeat(self.line.saturating_sub(1).min(Source::MAX_BYTES as u32) as usize);
        let origin = if self.was_added { Origin::Added } else { Origin::Outdated };
        let file = code.add_source(Source::new(&self.file, &(above + &self.text)), origin);
        let plan = compile_plan(code, file, self.scope.clone());
        code.plans.extend(plan);
    }
}

fn stated_facts(code: &Code) -> impl Iterator<Item = &Term> {
    code.beliefs.iter().filter(|belief| belief.clause.body.is_none()).map(|belief| &belief.clause.head)
}

fn by_key<'a, T: 'a>(
    items: impl Iterator<Item = &'a T>,
    head: impl Fn(&T) -> &Term,
) -> BTreeMap<Key, Vec<&'a T>> {
    let mut groups = BTreeMap::<Key, Vec<&T>>::new();
    items.for_each(|item| {
        head(item).key().into_iter().for_each(|key| groups.entry(key).or_default().push(item))
    });
    groups
}

impl Saved {
    pub(crate) fn blank(name: Symbol, seed: Seed) -> Saved {
        let (beliefs, percepts, agenda, unheard, acquaintances, inbox, outbox) = Default::default();
        let (dice, clock) = (seed.stream(), Duration::ZERO);
        let mind = Mind {
            name,
            dice,
            clock,
            debt: 0,
            has_forgotten: false,
            beliefs,
            percepts,
            has_simple_percepts: false,
            agenda,
            unheard,
            acquaintances,
            inbox,
            outbox,
            holdings: Default::default(),
            rules: Default::default(),
        };
        Saved {
            version: VERSION,
            mind,
            beliefs: Vec::new(),
            plans: Vec::new(),
            goals: Vec::new(),
            stated: Vec::new(),
            limits: None,
            running: Vec::new(),
        }
    }

    pub(crate) fn of(mind: &Mind, code: &Code, limits: (u32, usize)) -> Saved {
        let fact = |clause: &Clause| {
            clause
                .body
                .is_none()
                .then_some(&clause.head)
                .or(mind.rules.term_of(clause))
                .cloned()
                .map(Detached::from)
        };
        let mut copy = Mind { beliefs: Database::default(), rules: Default::default(), ..mind.clone() };
        let in_use: BTreeSet<u32> =
            copy.agenda.intentions().flat_map(|it| &it.frames).map(|frame| frame.plan).collect();
        let running = with_subgoals(in_use, code)
            .into_iter()
            .filter_map(|plan| code.plans.get(plan as usize))
            .filter(|it| !code.is_built_in(it.span));
        let running = running.map(|&Plan { fingerprint, whole, ref scope, .. }| {
            let (Place { file, line }, text) = (code.place(whole), &code.source(whole).text()[whole.range()]);
            let (scope, was_added) = (scope.clone(), code.origin(whole) == Origin::Added);
            RunningPlan { fingerprint, file: file.to_string(), line, text: text.to_owned(), scope, was_added }
        });
        Saved {
            version: VERSION,
            mind: copy,
            running: running.collect(),
            beliefs: mind
                .beliefs
                .tables()
                .into_iter()
                .map(|(key, table)| (key, table.iter().map(fact).collect()))
                .collect(),
            plans: code.plans.iter().map(|plan| plan.fingerprint).collect(),
            goals: code.goals.iter().map(|goal| goal.fingerprint).collect(),
            stated: stated_facts(code).cloned().collect(),
            limits: Some(limits),
        }
    }

    /// The fingerprints of the plans that its intentions are in.
    pub(crate) fn plans_in_use(&mut self) -> FxHashSet<u64> {
        let frames = self.mind.agenda.intentions().flat_map(|intention| &intention.frames);
        frames.filter_map(|frame| self.plans.get(frame.plan as usize).copied()).collect()
    }

    /// For each of its plans, the index of the same one in another program.
    fn same_plans(&self, code: &Code) -> Vec<Option<u32>> {
        let indexes: FxHashMap<u64, u32> =
            (0..code.plans.len()).rev().map(|index| (code.plans[index].fingerprint, index as u32)).collect();
        self.plans.iter().map(|fingerprint| indexes.get(fingerprint).copied()).collect()
    }

    pub(crate) fn into_mind(self, code: &Code) -> Mind {
        let same_plans = self.same_plans(code);
        let Saved { mut mind, beliefs, goals, stated, .. } = self;
        refit_intentions(&mut mind, code, &same_plans);

        let held: BTreeMap<_, _> = beliefs.into_iter().collect();
        let (was, is) =
            (by_key(stated.iter(), |fact| fact), by_key(code.beliefs.iter(), |belief| &belief.clause.head));
        let (mut restated, mut fresh) = (FxHashSet::default(), FxHashSet::default());
        for &key in held.keys().chain(is.keys().filter(|key| !held.contains_key(key))) {
            let (held, written) =
                (held.get(&key).map_or(&[][..], Vec::as_slice), is.get(&key).map_or(&[][..], Vec::as_slice));
            let was = was.get(&key).map_or(&[][..], Vec::as_slice);
            let facts: Vec<&Term> = written
                .iter()
                .filter(|belief| belief.clause.body.is_none())
                .map(|belief| &belief.clause.head)
                .collect();
            if facts != was && held.iter().flatten().map(|fact| &fact.term).eq(was.iter().copied()) {
                restated.insert(key);
                continue;
            }
            let (table, mut rules) =
                (mind.beliefs.table_mut(key), written.iter().filter(|belief| belief.clause.body.is_some()));
            for fact in held {
                let clause = match fact {
                    Some(rule) if rule.term.form() == Some(Form::Rule) => {
                        mind.rules.compile(code, &rule.term).ok()
                    }
                    Some(fact) => Some(Clause::fact(fact.clone())),
                    None => rules.next().map(|rule| rule.clause.clone()),
                };
                clause.into_iter().for_each(|clause| table.push_back(clause));
            }
            rules.for_each(|rule| table.push_back(rule.clause.clone()));
            if facts != was {
                fresh.extend(follow_edit(&mut mind, was, &facts));
            }
        }

        let mut news = Vec::new();
        let stated: FxHashSet<&Term> = stated.iter().collect();
        let is_to_state = |Initial { clause, .. }: &&Initial| {
            clause.head.key().is_some_and(|key| restated.contains(&key))
                || clause.body.is_none() && fresh.contains(&clause.head)
        };
        for belief in code.beliefs.iter().filter(is_to_state) {
            let added = mind.state(code, belief);
            news.extend(added.filter(|_| !stated.contains(&belief.clause.head)));
        }
        mind.begin(code, news, code.goals.iter().filter(|goal| !goals.contains(&goal.fingerprint)));
        let (mut notes, mut no_host) = (Notes::default(), (&Vocabulary::<()>::new(), &mut ()));
        Thinker::new(code, &mut mind, &mut notes, &mut no_host).refile_conditions();
        mind
    }
}

/// For facts of one name that the agent has changed: removes those that the file no longer states, and returns the new
/// ones to add. There are none if the agent has replaced what they replace, as `-+hp(7)` does, or if it began the name.
fn follow_edit<'a>(mind: &mut Mind, was: &[&Term], is: &[&'a Term]) -> Vec<&'a Term> {
    let [old, new] = [was, is].map(|facts| facts.iter().copied().collect::<FxHashSet<&Term>>());
    let mut had_all = !was.is_empty();
    for deleted in was.iter().filter(|fact| !new.contains(*fact)) {
        let mut bindings = Bindings::fuelled(STARTING_WORK);
        let pattern = bindings.attach(&(*deleted).clone().into());
        had_all &= matches!(mind.remove(&pattern, &mut bindings), Ok(Some(_)));
    }
    is.iter().copied().filter(|fact| had_all && !old.contains(fact)).collect()
}
