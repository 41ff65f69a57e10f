use std::collections::BTreeSet;

use cunning_core::{Decision, ExactValue, Place, Reading, ReadingKind};
use cunning_logic::machine::{Bindings, Form, Key, known};
use cunning_logic::{Symbol, Term};
use serde::Serialize;

use crate::code::{Code, END, Kind, Work};
use crate::mind::intention::{Awaited, Frame, Intention};
use crate::mind::{Mind, Notes, brief};
use crate::plan_edit::Change;

pub(crate) const MOST_BELIEFS: usize = 2000;
const MOST_ARGUMENTS: usize = 8;
const MOST_DESIRES: usize = 300;
const MOST_STACKS: usize = 50;
const MOST_LEVELS: usize = 24;
const SHOWING_WORK: i64 = 100_000;

/// An agent as a debugger shows it. Very long lists are cut short.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "bdi.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DebugView {
    /// Its facts.
    pub beliefs: Vec<BeliefView>,
    /// How many it has in all.
    pub belief_count: usize,
    /// Its goals as a tree, parents before their children.
    pub desires: Vec<Desire>,
    /// Oldest first.
    pub intentions: Vec<Stack>,
    /// The last lines that it printed while it was explaining.
    pub printed: Vec<String>,
    /// How its plans differ from its files', such as `added { @p +!g <- a }`.
    pub plan_changes: Vec<String>,
    /// Those that it has registered.
    pub services: Vec<String>,
}

/// One fact.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "bdi.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BeliefView {
    /// Such as `sees`.
    pub name: &'static str,
    /// Such as `sees(orc,3)`. A long one is cut short.
    pub text: String,
    /// The first few, with `None` for each that is neither a number nor an atom.
    pub arguments: Vec<Option<ExactValue>>,
    /// Whether the agent perceives it.
    pub is_percept: bool,
}

/// A goal, beneath the first whose plans post it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "bdi.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Desire {
    /// Such as `patrol`, or `+noise` for a change of belief.
    pub name: String,
    /// 0 for a root.
    pub depth: usize,
    /// Whether an intention holds it now.
    pub is_intended: bool,
    /// The last choice among its plans that was explained.
    pub decision: Option<Decision>,
    /// The seconds since that choice.
    pub age: f64,
}

/// One intention.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "bdi.ts"))]
#[non_exhaustive]
pub struct Stack {
    /// The same for as long as it lives.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub id: u64,
    /// Such as `running` or `waiting for +turn(N)`.
    pub state: String,
    /// Outermost first.
    pub levels: Vec<Level>,
}

/// One plan of an intention.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "bdi.ts"))]
#[non_exhaustive]
pub struct Level {
    /// The event that it answers, such as `+!reach(3,4)`.
    pub event: String,
    /// The step that it is at, as written.
    pub step: String,
    /// Where that is.
    pub source: Option<Place>,
}

impl DebugView {
    pub(crate) fn of(code: &Code, mind: &Mind, notes: &Notes) -> DebugView {
        let tables = mind.beliefs.tables();
        let facts = tables.iter().flat_map(|table| table.1.iter()).filter(|clause| clause.body.is_none());
        let mut intentions = intentions(mind);
        intentions.sort_by_key(|entry| entry.0.id);
        let intended = intentions
            .iter()
            .flat_map(|entry| &entry.0.frames)
            .map(|frame| (frame.kind, frame.goal.key()))
            .collect();
        let (collections, mut bindings) = (&mind.holdings.collections, Bindings::fuelled(SHOWING_WORK));
        let mut shown = |fact: &Term| {
            let shown = (!collections.is_empty()).then(|| collections.shown(fact, &mut bindings).ok());
            shown.flatten().unwrap_or_else(|| fact.clone())
        };
        DebugView {
            beliefs: facts
                .clone()
                .take(MOST_BELIEFS)
                .map(|fact| BeliefView::of(&shown(&fact.head)))
                .collect(),
            plan_changes: mind.holdings.changes.iter().take(MOST_DESIRES).map(describe).collect(),
            services: mind.holdings.services.offered.iter().cloned().collect(),
            belief_count: facts.count(),
            printed: notes.printed.iter().cloned().collect(),
            desires: desires(code, mind, notes, &intended),
            intentions: intentions
                .into_iter()
                .take(MOST_STACKS)
                .map(|(intention, state)| stack(code, intention, state))
                .collect(),
        }
    }
}

fn describe(change: &Change) -> String {
    match change {
        Change::Added { plan, .. } => format!("added {}", brief(plan)),
        Change::Relabelled { label: Some(label), .. } => format!("labelled {}", brief(label)),
        Change::Relabelled { id, .. } => format!("removed {id}"),
        Change::Included { file, namespace } => format!("included {file} in {namespace}"),
    }
}

impl BeliefView {
    fn of(belief: &Term) -> BeliefView {
        let plain = |argument: &Term| argument.as_text().is_none().then(|| argument.plain()).flatten();
        BeliefView {
            name: belief.name().map_or("", |name| name.name()),
            text: brief(&without_usual_sources(belief)),
            arguments: belief.arguments().iter().take(MOST_ARGUMENTS).map(plain).collect(),
            is_percept: belief.annotations().items().any(|annotation| is_source(annotation, known::PERCEPT)),
        }
    }
}

pub(crate) fn reading(belief: &Term) -> Reading {
    let arguments: Vec<String> = belief.arguments().iter().map(brief).collect();
    let value = if arguments.is_empty() { "true".to_owned() } else { arguments.join(", ") };
    let plain = match belief.arguments() {
        [] => Some(ExactValue::Boolean(true)),
        [only] => only.plain(),
        _ => None,
    };
    let source = without_usual_sources(belief).whole(Term::to_string);
    let exact = source.map(|source| ExactValue::Term { source, plain: plain.map(Box::new) });
    let sign = if belief.form() == Some(Form::Negated) { "~" } else { "" };
    Reading::shown_as(
        ReadingKind::Belief,
        [sign, belief.name().map_or("", |name| name.name())].concat(),
        value,
        exact,
    )
}

/// Nearly every belief is annotated with `source(self)` or `source(percept)`, which nobody writes.
fn without_usual_sources(belief: &Term) -> Term {
    let is_unusual =
        |annotation: &&Term| !is_source(annotation, known::SELF) && !is_source(annotation, known::PERCEPT);
    belief.with_annotations(Term::list(belief.annotations().items().filter(is_unusual).cloned()))
}

fn is_source(annotation: &Term, who: Symbol) -> bool {
    annotation.name() == Some(known::SOURCE)
        && matches!(annotation.arguments(), [Term::Atom(only)] if *only == who)
}

pub(crate) fn doing(mind: &Mind) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let (intention, _) = intentions(mind).into_iter().max_by_key(|entry| entry.0.frames.len())?;
    let mut goals: Vec<&str> =
        intention.frames.iter().filter_map(|frame| Some(frame.goal.name()?.name())).collect();
    goals.dedup();
    Some(goals[goals.len().saturating_sub(MOST_NAMED)..].join(" ▸ "))
}

const RUNNING: &str = "running";

fn intentions(mind: &Mind) -> Vec<(&Intention, String)> {
    let agenda = &mind.agenda;
    let running = agenda
        .running
        .iter()
        .chain(&agenda.woken)
        .chain(&agenda.aside.parked)
        .map(|intention| (&**intention, RUNNING.to_owned()));
    let choosing = agenda.events.iter().chain(&agenda.aside.events).filter_map(|event| {
        Some((
            event.intention.as_deref()?,
            format!("choosing a plan for {}{}", event.kind.signs(), brief(&event.literal)),
        ))
    });
    let waiting = agenda.waiting().map(|waiting| {
        let state = match &waiting.awaited {
            Awaited::Time => format!(
                "waiting {:.1} s",
                waiting.deadline.unwrap_or_default().saturating_sub(mind.clock).as_secs_f64()
            ),
            Awaited::Host => "acting".to_owned(),
            Awaited::Reply(..) => "waiting for an answer".to_owned(),
            Awaited::Replies { numbers, .. } => format!("waiting for {} more answers", numbers.len()),
            Awaited::Event(kind, pattern) => format!("waiting for {}{}", kind.signs(), brief(pattern)),
            Awaited::Condition => "waiting for a condition".to_owned(),
        };
        (&*waiting.intention, state)
    });
    let qualified = |(intention, state): (&Intention, String)| {
        let state =
            if agenda.aside.suspended.contains(&intention.id) { "suspended".to_owned() } else { state };
        match agenda.aside.forks.get(&intention.id).and_then(|forks| forks.last()) {
            Some(fork) => format!(
                "{state}, as a branch of {} ({})",
                fork.parent,
                if fork.needs_all { "|&|" } else { "|||" }
            ),
            None => state,
        }
    };
    running.chain(choosing).chain(waiting).map(|entry| (entry.0, qualified(entry))).collect()
}

fn stack(code: &Code, intention: &Intention, state: String) -> Stack {
    let mut bindings = intention.bindings.clone();
    bindings.fuel = SHOWING_WORK;
    let count = intention.frames.len();
    let level = |(index, frame): (usize, &Frame)| {
        let is_next = index + 1 == count && state.starts_with(RUNNING) && frame.next != END;
        let step = code.step(frame.plan, if is_next { frame.next } else { frame.at });
        let span = step.map(|step| step.span).or_else(|| Some(code.plans.get(frame.plan as usize)?.span));
        let goal = bindings
            .resolve(&frame.goal.with_annotations(Term::Nil), 0)
            .unwrap_or_else(|_| frame.goal.clone());
        Level {
            event: format!("{}{}", frame.kind.signs(), brief(&goal)),
            step: step.map(|step| code.text(step.span)).unwrap_or_default(),
            source: span.and_then(|span| code.link(span)),
        }
    };
    let levels =
        intention.frames.iter().enumerate().skip(count.saturating_sub(MOST_LEVELS)).map(level).collect();
    Stack { id: intention.id, state, levels }
}

type Goal = (Kind, Option<Key>);

fn desires(code: &Code, mind: &Mind, notes: &Notes, intended: &BTreeSet<Goal>) -> Vec<Desire> {
    let written = code.listed();
    let roots = code.goals.iter().map(|goal| (Kind::Achieve, goal.clause.head.key()));
    let reactions = written.clone().filter(|plan| plan.kind.is_news());
    let others = written.filter(|plan| plan.kind == Kind::Achieve);
    let mut open: Vec<(Goal, usize)> = roots
        .chain(reactions.chain(others).map(|plan| (plan.kind, plan.trigger.key())))
        .map(|goal| (goal, 0))
        .collect();
    open.reverse();

    let (mut desires, mut seen) = (Vec::new(), BTreeSet::new());
    while let Some((goal @ (kind, key), depth)) = open.pop().filter(|_| desires.len() < MOST_DESIRES) {
        if !seen.insert(goal) {
            continue;
        }
        let latest = notes.latest.get(&goal);
        let signs = if kind == Kind::Achieve { "" } else { kind.signs() };
        desires.push(Desire {
            name: format!("{signs}{}", key.map_or("_", |key| key.name.name())),
            depth,
            is_intended: intended.contains(&goal),
            decision: latest.map(|latest| Decision::clone(&latest.1)),
            age: latest.map_or(0.0, |latest| mind.clock.saturating_sub(latest.0).as_secs_f64()),
        });
        let steps = code.relevant(kind, key).iter().flat_map(|&plan| &code.plans[plan as usize].steps);
        let mut posts: Vec<_> = steps
            .filter(|step| matches!(step.work, Work::Achieve | Work::Spawn) && step.term.key().is_some())
            .collect();
        posts.sort_by_key(|step| (step.span.file, step.span.start));
        open.extend(posts.into_iter().rev().map(|step| ((Kind::Achieve, step.term.key()), depth + 1)));
    }
    desires
}
