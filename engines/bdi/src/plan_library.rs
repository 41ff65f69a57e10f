//! Plans that are added, removed and included while an agent runs.
//!
//! The agent gets a copy of the code, and keeps a list of its changes. A save holds only that list, which is played over
//! the program again when it is restored or reloaded.

use cunning_core::{Problem, Source};
use cunning_logic::machine::{Detached, Form, known, room_for_names};
use cunning_logic::syntax::Scope;
use cunning_logic::{Symbol, Term};
use rustc_hash::FxHashSet;

use crate::code::{Code, Origin, Plan};
use crate::library::is_source;
use crate::load::{MOST_FURTHER_TOKENS, compile_plan, include_late, tokens_of};
use crate::mind::Mind;
use crate::mind::intention::Intention;
use crate::plan_edit::{Change, Edit};

const MOST_CHANGES: usize = 4096;
const MOST_LATE_INCLUDES: usize = 256;
/// In parts.
const LARGEST_PLAN: u32 = 20_000;
/// Of all the code, which each `.include` adds to.
const MOST_PLANS_AND_BELIEFS: usize = 200_000;

pub fn label_of(plan: &Term) -> &Term {
    plan.arguments().first().unwrap_or(&Term::Nil)
}

pub fn relabelled(plan: &Term, label: Term) -> Term {
    let parts = [label].into_iter().chain(plan.arguments().iter().skip(1).cloned());
    Term::compound(known::PLAN, Form::Plan, parts.collect(), Term::Nil)
}

/// Gives a fresh copy of a program's code the changes of one agent. Those that no longer fit are forgotten.
pub fn replay(code: &mut Code, changes: &mut Vec<Change>) {
    changes.truncate(MOST_CHANGES);
    changes.retain(|change| match change {
        Change::Added { plan, at_front } => list(code, plan, *at_front, None).is_ok(),
        Change::Relabelled { id, label } => {
            let place = code.listed().position(|plan| plan.id == *id && code.is_written(plan.span));
            place.map(|place| relabel(code, place, label.clone())).is_some()
        }
        Change::Included { file, namespace } => include(code, file, *namespace).is_ok(),
    });
    code.index_plans();
}

impl Edit {
    /// What it costs of the budget. That depends on nothing that a save leaves out.
    pub fn work(&self, code: &Code, mind: &Mind) -> i64 {
        let (count, size) = match self {
            Edit::Add { plans, .. } => (plans.len(), plans.iter().map(|plan| plan.size() as usize).sum()),
            Edit::Remove { labels, .. } => (labels.len(), 0),
            // It copies the code, and reads the file.
            Edit::Include { file, .. } => {
                let copied: usize = code.listed().map(|plan| plan.term.size() as usize).sum();
                (64, (copied + code.beliefs.len() + code.goals.len() + tokens_of(code, file)) / 4)
            }
            Edit::Run { body, .. } => (1, body.size() as usize),
        };
        (2 * (count + 1) * (code.library.len() + mind.agenda.load()) + 64 * size) as i64
    }

    /// Returns the index of the plan to run, if it is a body. An error is the message of the step's failure.
    pub fn apply(&self, code: &mut Code, mind: &mut Mind, asker: &Intention) -> Result<Option<u32>, String> {
        let applied = match self {
            Edit::Run { body, event } => {
                let trigger =
                    Term::compound("+".into(), Form::Trigger, [event.clone()][..].into(), Term::Nil);
                let parts = [Term::Nil, trigger, true.into(), body.clone()];
                let plan = Term::compound(known::PLAN, Form::Plan, parts[..].into(), Term::Nil);
                return compile(code, &plan, spare_plan(code, mind, asker))
                    .map(Some)
                    .map_err(|it| it.message);
            }
            Edit::Add { plans, source, at_front } => {
                plans.iter().try_for_each(|plan| add(code, mind, asker, (plan, source), *at_front))
            }
            Edit::Remove { labels, source } => {
                labels.iter().try_for_each(|&label| remove(code, &mut mind.holdings.changes, label, source))
            }
            Edit::Include { file, namespace } => include_and_begin(code, mind, file, *namespace),
        };
        code.index_plans();
        applied.map(|()| None).map_err(|problem| problem.message)
    }
}

fn check_room(changes: &[Change]) -> Result<(), Problem> {
    if changes.len() < MOST_CHANGES {
        return Ok(());
    }
    Err(Problem::new(format!("an agent may add or change up to {MOST_CHANGES} plans")))
}

/// An added plan that nothing needs any more, whose place another can take.
fn spare_plan(code: &Code, mind: &mut Mind, asker: &Intention) -> Option<u32> {
    let mut needed: FxHashSet<u32> = code.library.iter().copied().collect();
    needed.extend(asker.frames.iter().map(|frame| frame.plan));
    needed.extend(mind.agenda.intentions().flat_map(|it| &it.frames).map(|frame| frame.plan));
    let is_added = |index: u32| code.origin(code.plans[index as usize].span) == Origin::Added;
    (0..code.plans.len() as u32).rev().find(|&index| is_added(index) && !needed.contains(&index))
}

/// A plan is compiled from its text, which the debugger and messages then quote.
fn compile(code: &mut Code, plan: &Term, spare: Option<u32>) -> Result<u32, Problem> {
    if plan.size() > LARGEST_PLAN {
        return Err(Problem::new(format!("a plan that is made while running may have {LARGEST_PLAN} parts")));
    }
    room_for_names().map_err(|error| Problem::new(error.to_string()))?;
    // Its sources come and go, and must not change its fingerprint.
    let label = label_of(plan);
    let notes = label.annotations().items().filter(|it| !is_source(it) && it.is_ground()).cloned();
    let text = relabelled(plan, label.with_annotations(Term::list(notes))).clause_source();
    let (source, scope) =
        (Source::new("added plan", &text), Scope { is_generated: true, ..Scope::default() });
    let file = match spare {
        Some(spare) => code.plans[spare as usize].span.file,
        None => code.add_source(source.clone(), Origin::Added),
    };
    let before = std::mem::replace(&mut code.sources[file as usize], source);
    match (compile_plan(code, file, scope), spare) {
        (Ok(compiled), Some(spare)) => code.plans[spare as usize] = compiled,
        (Ok(compiled), None) => code.plans.push(compiled),
        (Err(problem), _) => {
            code.sources[file as usize] = before;
            if spare.is_none() {
                _ = (code.sources.pop(), code.origins.pop());
            }
            return Err(problem);
        }
    }
    let index = spare.unwrap_or(code.plans.len() as u32 - 1);
    code.plans[index as usize].term = Detached::from(plan.clone()).term;
    Ok(index)
}

fn list(code: &mut Code, plan: &Term, at_front: bool, spare: Option<u32>) -> Result<(), Problem> {
    let index = compile(code, plan, spare)?;
    code.library.insert(if at_front { 0 } else { code.library.len() }, index);
    Ok(())
}

fn relabel(code: &mut Code, place: usize, label: Option<Term>) {
    let plan = &mut code.plans[code.library[place] as usize];
    match label {
        Some(label) => plan.term = relabelled(&plan.term, label),
        None => _ = code.library.remove(place),
    }
}

/// Does the same, and keeps a record of it.
fn change_label(
    code: &mut Code,
    changes: &mut Vec<Change>,
    place: usize,
    label: Option<Term>,
) -> Result<(), Problem> {
    let old = &code.plans[code.library[place] as usize];
    let is_added = code.origin(old.span) == Origin::Added;
    let record = changes.iter().position(|change| match change {
        Change::Added { plan, .. } => is_added && label_of(plan).name() == label_of(&old.term).name(),
        Change::Relabelled { id, .. } => !is_added && *id == old.id,
        Change::Included { .. } => false,
    });
    match (record.map(|index| (index, &mut changes[index])), label.clone()) {
        (Some((_, Change::Added { plan, .. })), Some(label)) => *plan = relabelled(plan, label),
        (Some((_, Change::Relabelled { label: recorded, .. })), label) => *recorded = label,
        (Some((index, _)), _) => _ = changes.remove(index),
        (None, label) => {
            check_room(changes)?;
            changes.push(Change::Relabelled { id: old.id.clone(), label });
        }
    }
    relabel(code, place, label);
    Ok(())
}

/// A plan that the library has already only gains the source.
fn add(
    code: &mut Code,
    mind: &mut Mind,
    asker: &Intention,
    (plan, source): (&Term, &Term),
    at_front: bool,
) -> Result<(), Problem> {
    let source = Term::literal(known::SOURCE, (source.clone(),));
    let bare = |plan: &Term| Detached::from(relabelled(plan, Term::Nil));
    let wanted = bare(plan).term;
    let is_same = |other: &Plan| match code.origin(other.span) {
        // Their variables are numbered alike already.
        Origin::Added => other.term.arguments()[1..] == wanted.arguments()[1..],
        _ => {
            other.term.arguments()[3].size() == wanted.arguments()[3].size()
                && bare(&other.term).term == wanted
        }
    };
    let same = code.listed().enumerate().find(|(_, other)| is_same(other));
    if let Some((place, same)) = same {
        let label = label_of(&same.term).annotated([source]);
        return change_label(code, &mut mind.holdings.changes, place, Some(label));
    }
    check_room(&mind.holdings.changes)?;
    let taken: FxHashSet<Symbol> = code.listed().filter_map(|it| label_of(&it.term).name()).collect();
    let given = label_of(plan);
    let name = match given.key().map(|key| key.name) {
        Some(name) if name == known::NO_LABEL || name.name().starts_with("p__") => None,
        Some(name) if taken.contains(&name) => {
            return Err(Problem::new(format!("there is already a plan with the label `{name}`")));
        }
        name => name,
    };
    let mut fresh = (taken.len()..).map(|number| Symbol::new(&format!("p__added{number}")));
    let name = name.or_else(|| fresh.find(|name| !taken.contains(name))).unwrap_or(known::NO_LABEL);
    let notes = given.annotations().items().cloned().chain([source]);
    let plan = relabelled(plan, Term::Atom(name).annotated(notes));
    list(code, &plan, at_front, spare_plan(code, mind, asker))?;
    mind.holdings.changes.push(Change::Added { plan, at_front });
    Ok(())
}

/// The plan goes when it has no source left.
fn remove(code: &mut Code, changes: &mut Vec<Change>, name: Symbol, source: &Term) -> Result<(), Problem> {
    let labels = code.listed().map(|plan| label_of(&plan.term));
    let Some((place, label)) = labels.enumerate().find(|(_, label)| label.name() == Some(name)) else {
        return Ok(());
    };
    let label = crate::library::without_sources(label, |it| it == source);
    let has_a_source = label.annotations().items().any(is_source);
    change_label(code, changes, place, has_a_source.then_some(label))
}

fn include(code: &mut Code, file: &str, namespace: Symbol) -> Result<(), Problem> {
    let tokens = code.late_includes.iter().map(|it| it.tokens).sum::<usize>() + tokens_of(code, file);
    if code.late_includes.len() >= MOST_LATE_INCLUDES || tokens > MOST_FURTHER_TOKENS {
        return Err(Problem::new(format!(
            "an agent may include {MOST_LATE_INCLUDES} files while it runs, with {MOST_FURTHER_TOKENS} words and signs in all"
        )));
    }
    if code.library.len() + code.beliefs.len() > MOST_PLANS_AND_BELIEFS {
        let limit = format!("the limit of {MOST_PLANS_AND_BELIEFS} plans and beliefs");
        return Err(Problem::new(format!("an agent that is past {limit} may include no file")));
    }
    let mut copy = code.clone();
    include_late(&mut copy, file, namespace).map(|()| *code = copy)
}

/// A second include into one namespace states the file's facts and goals again, and doubles no plan or rule.
fn include_and_begin(code: &mut Code, mind: &mut Mind, file: &str, namespace: Symbol) -> Result<(), Problem> {
    let earlier = code.late_includes.iter().position(|it| it.file == file && it.namespace == namespace);
    if earlier.is_none() {
        check_room(&mind.holdings.changes)?;
        include(code, file, namespace)?;
        code.index_plans();
        mind.holdings.changes.push(Change::Included { file: file.to_owned(), namespace });
    }
    let included = &code.late_includes[earlier.unwrap_or(code.late_includes.len() - 1)];
    let beliefs = code.beliefs[included.beliefs.clone()].iter();
    let stated = beliefs.filter(|belief| earlier.is_none() || belief.clause.body.is_none());
    let news: Vec<Term> = stated.filter_map(|belief| mind.state(code, belief)).collect();
    mind.begin(code, news, code.goals[included.goals.clone()].iter());
    Ok(())
}
