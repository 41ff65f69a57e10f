//! An agent apart from its program. Starting, restoring and reloading are all one thing: fitting this to a program.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cunning_core::{Place, Problem, Seed, Source};
use cunning_logic::machine::{Bindings, Clause, Database, Detached, Key};
use cunning_logic::{Symbol, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::Vocabulary;
use crate::code::{Code, END, Initial, Kind, Plan};
use crate::mind::agenda::{Awaited, Intention, RETIRED};
use crate::mind::{Mind, Notes, Thinker};
use crate::refit::{refit_intentions, with_subgoals};

const VERSION: u32 = 2;
const STARTING_WORK: i64 = 10_000_000;

/// An agent's whole state, with names and fingerprints in place of anything that depends on the process.
#[derive(Clone, Serialize)]
pub struct Saved {
    version: u32,
    pub(crate) mind: Mind,
    /// In order, with `None` for each rule.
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
}

impl RunningPlan {
    /// Its text, on the line where it was written.
    pub fn source(&self) -> Source {
        let above = "\n".repeat(self.line.saturating_sub(1).min(Source::MAX_BYTES as u32) as usize);
        Source::new(&self.file, &(above + &self.text))
    }
}

#[derive(Deserialize)]
#[serde(remote = "Saved")]
struct ByName {
    version: u32,
    mind: Mind,
    beliefs: Vec<(Key, Vec<Option<Detached>>)>,
    plans: Vec<u64>,
    goals: Vec<u64>,
    stated: Vec<Term>,
    #[serde(default)]
    limits: Option<(u32, usize)>,
    #[serde(default)]
    running: Vec<RunningPlan>,
}

impl<'de> Deserialize<'de> for Saved {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Saved, D::Error> {
        const FIELDS: &[&str] =
            &["version", "mind", "beliefs", "plans", "goals", "stated", "limits", "running"];
        let saved = deserializer.deserialize_struct("Saved", FIELDS, AnyVersion)?;
        // It is now in the newest form, should it be stored again.
        Ok(Saved { version: if saved.version == 1 { VERSION } else { saved.version }, ..saved })
    }
}

/// A format that stores by position cannot tell that a field is missing, so the version must say.
struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = Saved;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a saved agent")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Saved, A::Error> {
        ByName::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved, A::Error> {
        macro_rules! next {
            () => {
                fields.next_element()?.ok_or_else(|| A::Error::custom("the saved agent is cut short"))?
            };
        }
        let (version, mind, beliefs, plans, goals, stated) =
            (next!(), next!(), next!(), next!(), next!(), next!());
        let (limits, running) = if version >= 2 { (next!(), next!()) } else { Default::default() };
        Ok(Saved { version, mind, beliefs, plans, goals, stated, limits, running })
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
            agenda,
            unheard,
            acquaintances,
            inbox,
            outbox,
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
        let fact = |clause: &Clause| clause.body.is_none().then(|| clause.head.clone().into());
        let mut copy = Mind { beliefs: Database::default(), ..mind.clone() };
        let in_use: BTreeSet<u32> =
            copy.agenda.intentions().flat_map(|it| &it.frames).map(|frame| frame.plan).collect();
        let running = with_subgoals(in_use, code)
            .into_iter()
            .filter_map(|plan| code.plans.get(plan as usize))
            .filter(|it| !code.is_built_in(it.span));
        let running = running.map(|&Plan { fingerprint, whole, .. }| {
            let (Place { file, line }, text) = (code.place(whole), &code.source(whole).text()[whole.range()]);
            RunningPlan { fingerprint, file: file.to_string(), line, text: text.to_owned() }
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
                let clause = fact.clone().map(Clause::fact).or_else(|| Some(rules.next()?.clause.clone()));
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
            let added = state(&mut mind, code, belief);
            news.extend(added.filter(|_| !stated.contains(&belief.clause.head)));
        }
        news.into_iter().rev().for_each(|fact| mind.raise(code, Kind::Added, fact));
        for goal in code.goals.iter().filter(|goal| !goals.contains(&goal.fingerprint)) {
            let (goal, _) = evaluate(&mut mind, code, goal);
            mind.raise(code, Kind::Achieve, goal);
        }
        let (mut notes, mut no_host) = (Notes::default(), (&Vocabulary::<()>::new(), &mut ()));
        Thinker::new(code, &mut mind, &mut notes, &mut no_host).refile_conditions();
        mind
    }

    /// Refuses what would make the interpreter read outside its memory.
    pub(crate) fn check(&mut self, code: &Code) -> Result<(), Problem> {
        if self.version != VERSION {
            let message = format!(
                "this saved agent has format version {}; this release reads up to {VERSION}",
                self.version
            );
            return Err(Problem::new(message));
        }
        let same_plans = self.same_plans(code);
        let agenda = &mut self.mind.agenda;
        let events_fit = agenda.events.iter().all(|event| match &event.intention {
            Some(intention) => intention.bindings.mark().covers(&event.literal),
            None => Detached::from(event.literal.clone()).term == event.literal,
        });
        let waits_fit = agenda.waiting().all(|waiting| {
            let awaited = if let Awaited::Reply(_, term) | Awaited::Event(_, term) = &waiting.awaited {
                Some(term)
            } else {
                None
            };
            awaited
                .into_iter()
                .chain(&waiting.elapsed)
                .all(|term| waiting.intention.bindings.mark().covers(term))
        });
        let facts_fit = self
            .beliefs
            .iter()
            .all(|(key, facts)| facts.iter().flatten().all(|fact| fact.term.key() == Some(*key)));
        let percepts_fit = self.mind.percepts.iter().all(Term::is_ground);
        if events_fit
            && waits_fit
            && facts_fit
            && percepts_fit
            && self.mind.debt >= 0
            && agenda.intentions().all(|intention| is_sound(intention, code, &same_plans))
        {
            return Ok(());
        }
        Err(Problem::new("the saved agent is damaged"))
    }
}

fn is_sound(
    Intention { frames, loops, bindings, .. }: &Intention,
    code: &Code,
    same_plans: &[Option<u32>],
) -> bool {
    let top = bindings.mark();
    let frames_fit = frames.iter().all(|frame| {
        let plan =
            same_plans.get(frame.plan as usize).copied().flatten().map(|index| &code.plans[index as usize]);
        let has_step = |step: u32| step == END || plan.is_none_or(|plan| (step as usize) < plan.steps.len());
        let is_spent = frame.at == END && frame.next == END;
        [frame.floor, frame.entered, frame.chosen, top].is_sorted_by(|a, b| a.precedes(*b))
            && (is_spent
                || plan.is_none_or(|plan| plan.variables <= frame.chosen.slots - frame.entered.slots))
            && (frame.plan != RETIRED || is_spent)
            && has_step(frame.at)
            && has_step(frame.next)
            && frame.entered.covers(&frame.goal)
    });
    let is_stacked = frames.is_sorted_by(|below, above| below.chosen.precedes(above.floor));
    let loops_fit = loops.iter().all(|inner| {
        let frame = frames.get(inner.place.0.wrapping_sub(1));
        frame.is_some_and(|frame| frame.chosen.precedes(inner.mark))
            && inner.mark.precedes(top)
            && inner.mark.covers(&inner.template)
    });
    let marks = frames
        .iter()
        .flat_map(|frame| [frame.floor, frame.entered, frame.chosen])
        .chain(loops.iter().map(|inner| inner.mark));
    frames_fit && is_stacked && loops_fit && bindings.is_sound(marks.collect())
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

/// Adds an initial belief, and returns it if it is a fact that is new.
fn state(mind: &mut Mind, code: &Code, belief: &Initial) -> Option<Term> {
    if belief.clause.body.is_some() {
        mind.beliefs.table_mut(belief.clause.head.key()?).push_back(belief.clause.clone());
        return None;
    }
    let (fact, mut bindings) = evaluate(mind, code, belief);
    bindings.fuel = i64::MAX;
    mind.add(&fact, true, &mut bindings).ok().flatten()
}

/// Computes the functions in an initial fact or goal. There is no host yet, and one that passes a limit is left unbound.
fn evaluate(mind: &mut Mind, code: &Code, initial: &Initial) -> (Term, Bindings) {
    let mut bindings = Bindings::fuelled(STARTING_WORK);
    bindings.allocate(initial.clause.variables);
    let (mut notes, mut no_host) = (Notes::default(), (&Vocabulary::<()>::new(), &mut ()));
    let solved =
        Thinker::new(code, mind, &mut notes, &mut no_host).holds(&initial.prelude, 0, &[], &mut bindings);
    let head = &initial.clause.head;
    (solved.and_then(|_| bindings.resolve(head, 0)).unwrap_or_else(|_| head.clone()), bindings)
}
