//! Finds names that nothing supplies, and plans that can never be chosen.

use std::collections::BTreeSet;

use cunning_core::{Problem, is_misspelling};
use cunning_logic::Term;
use cunning_logic::machine::{Form, Goal, Key, Proof, split_name};
use cunning_logic::syntax::Span;

use crate::WordKind;
use crate::code::{Code, Effect, IDLE_SIGNALS, Kind, Origin, Plan, Step, Work};

/// Comparing each plan with every one before it would be slow in a very long list.
const MOST_RIVALS: usize = 200;

/// Which of the things that may be mistakes are errors.
#[derive(Default)]
pub struct Lints {
    /// Every belief and goal that nothing supplies is.
    pub is_closed: bool,
    /// A goal with no plan is, and so is a name that is a slip away from a known one.
    pub refuses_misspellings: bool,
    /// Those that the host gives.
    pub goals: Vec<Key>,
}

fn is_near(key: Key, known: &BTreeSet<Key>) -> bool {
    let (namespace, name) = split_name(key.name.name());
    let is_slip = |other: &Key| {
        let other = split_name(other.name.name());
        other.0 == namespace && (other.1 == name || is_misspelling(name, other.1))
    };
    known.iter().filter(|other| other.negated == key.negated).any(is_slip)
}

pub fn inspect(code: &Code, lints: &Lints, most: usize) -> Vec<Problem> {
    let plans = || code.plans.iter().zip(0..).filter(|plan| !code.is_built_in(plan.0.span));
    let steps = || plans().flat_map(|plan| plan.0.steps.iter().rev());
    // There is no telling what plans that come later will supply.
    let learns = |step: &Step| {
        matches!(step.work, Work::Effect(Effect::AddPlan | Effect::Include))
            || step.term.form() == Some(Form::Plan)
    };
    let unchosen = plans().filter_map(|(plan, index)| never_chosen(code, plan, index));
    if steps().any(learns) {
        return Vec::new();
    }
    let severity = |problem: Problem, is_a_slip: bool| {
        if lints.is_closed || lints.refuses_misspellings && is_a_slip {
            problem
        } else {
            problem.into_warning()
        }
    };

    let posted = steps()
        .filter(|step| matches!(step.work, Work::Achieve | Work::Spawn))
        .map(|step| (&step.term, step.span));
    let posted = code.goals.iter().map(|goal| (&goal.clause.head, goal.span)).chain(posted);
    let achievable: BTreeSet<Key> =
        plans().filter(|plan| plan.0.kind == Kind::Achieve).filter_map(|plan| plan.0.trigger.key()).collect();
    let wanted: BTreeSet<Key> =
        posted.clone().filter_map(|(goal, _)| goal.key()).chain(lints.goals.iter().copied()).collect();
    // Another agent may give any goal, so only a plan whose goal is nearly a known one is suspect.
    let unwanted = plans().filter(|_| lints.refuses_misspellings).filter_map(|(plan, _)| {
        let is_for_a_goal = matches!(plan.kind, Kind::Achieve | Kind::AchieveFailed);
        let key = plan
            .trigger
            .key()
            .filter(|key| is_for_a_goal && !wanted.contains(key) && is_near(*key, &wanted))?;
        let problem = advised(code.error(plan.span, format!("nothing gives the goal `{key}`")), key, &wanted);
        // One name with several arities is common, and another agent may give any of them.
        let is_given = |other: &Key| other.name == key.name && !achievable.contains(other);
        let is_known = wanted.iter().any(|other| other.name == key.name);
        Some(if !is_known || wanted.iter().any(is_given) { problem } else { problem.into_warning() })
    });
    let unachievable = posted.filter_map(|(goal, span)| {
        let key = goal.key().filter(|&key| code.relevant(Kind::Achieve, Some(key)).is_empty())?;
        Some(severity(
            advised(code.error(span, format!("there is no plan for the goal `{key}`")), key, &achievable),
            true,
        ))
    });

    let supplied = supplied(code);
    let unsupplied = queries(code).into_iter().filter_map(|(key, span)| {
        let supplied = supplied.as_ref().filter(|supplied| !supplied.contains(&key))?;
        let problem =
            advised(code.error(span, format!("nothing supplies the belief `{key}`")), key, supplied);
        Some(severity(problem, is_near(key, supplied)))
    });

    unachievable
        .chain(unsupplied)
        .chain(unwanted)
        .chain(bare_names(code))
        .chain(unchosen)
        .take(most)
        .collect()
}

fn advised(problem: Problem, key: Key, known: &BTreeSet<Key>) -> Problem {
    match known.iter().find(|other| other.name == key.name) {
        Some(other) => problem.with_help(format!("there is `{other}`")),
        None => problem.suggesting(key.name.name(), known.iter().map(|other| other.name.name())),
    }
}

/// The literal of a trigger or the head of a rule, and otherwise the term itself.
fn head(term: &Term) -> &Term {
    if matches!(term.form(), Some(Form::Trigger | Form::Rule)) { &term.arguments()[0] } else { term }
}

/// The beliefs that the agent can come to hold; `None` if a variable may stand for any.
fn supplied(code: &Code) -> Option<BTreeSet<Key>> {
    let plans = code.plans.iter().filter(|plan| !code.is_built_in(plan.span));
    let added = |step: &Step| match step.work {
        Work::Add { .. } | Work::Replace => Some(head(&step.term).key()),
        Work::Effect(Effect::Assert { .. } | Effect::Signal) => Some(head(&step.term.arguments()[0]).key()),
        Work::Effect(Effect::At) => Some(head(&step.term.arguments()[1]).key()),
        Work::Effect(Effect::Send) => step.term.arguments()[2].key().map(Some),
        Work::Effect(Effect::Subscribe) => Some(Term::literal("provider", (0, 0)).key()),
        _ => None,
    };
    let signals = IDLE_SIGNALS.map(Term::from).into_iter().chain([Term::literal("jag_shutting_down", (0,))]);
    (code.words.iter().filter(|word| word.kind == WordKind::Percept).map(|word| Some(word.key)))
        .chain(signals.map(|signal| signal.key()))
        .chain(code.beliefs.iter().map(|belief| belief.clause.head.key()))
        .chain(plans.clone().filter(|plan| plan.kind == Kind::Test).map(|plan| plan.trigger.key()))
        .chain(plans.flat_map(|plan| &plan.steps).filter_map(added))
        .collect()
}

/// A chart compares a fact by its name. Here that is only an atom, and any atom is greater than any number.
fn bare_names(code: &Code) -> Vec<Problem> {
    let mut found = Vec::new();
    each_goal(code, |goal| {
        if let Proof::Compare(_, Term::Atom(name), Term::Number(_))
        | Proof::Compare(_, Term::Number(_), Term::Atom(name)) = &goal.proof
        {
            let message =
                format!("this compares the name `{name}` itself with a number, so the result never changes");
            let help = format!("to compare its value, ask for that first, as in `{name}(N) & N > 0`");
            found.push(code.error(goal.span, message).with_help(help).into_warning());
        }
    });
    found
}

/// Those that are written, and those that were added and are still there.
fn live_plans(code: &Code) -> impl Iterator<Item = &Plan> {
    let is_added = move |plan: &&Plan| code.origin(plan.span) == Origin::Added;
    code.plans.iter().filter(move |plan| !is_added(plan)).chain(code.listed().filter(is_added))
}

fn each_goal(code: &Code, mut visit: impl FnMut(&Goal)) {
    let mut search = |goals: &[Goal]| goals.iter().for_each(|goal| goal.each_goal(&mut |goal| visit(goal)));
    code.beliefs.iter().filter_map(|belief| belief.clause.body.as_deref()).for_each(&mut search);
    for plan in live_plans(code) {
        search(&plan.context);
        for step in &plan.steps {
            search(&step.prelude);
            match &step.work {
                Work::Test(goals)
                | Work::Check(goals, _)
                | Work::Wait(goals)
                | Work::For { query: goals, .. } => search(goals),
                Work::If { condition, .. } | Work::While { condition, .. } => search(condition),
                _ => {}
            }
        }
    }
}

/// Every belief that is asked for or listened for.
pub fn queries(code: &Code) -> Vec<(Key, Span)> {
    let mut found = Vec::new();
    each_goal(code, |goal| {
        if let Proof::Call(literal) = &goal.proof {
            found.extend(literal.key().map(|key| (key, goal.span)));
        }
    });
    for plan in live_plans(code) {
        found.extend(plan.trigger.key().filter(|_| plan.kind.is_belief()).map(|key| (key, plan.span)));
        for step in &plan.steps {
            if let (Work::Wait(_), [trigger, ..]) = (&step.work, step.term.arguments())
                && trigger.form() == Some(Form::Trigger)
                && trigger.name().is_some_and(|signs| matches!(signs.name(), "+" | "-"))
            {
                found.extend(trigger.arguments()[0].key().map(|key| (key, step.span)));
            }
        }
    }
    found.sort_by_key(|(_, span)| (span.file, span.start));
    found
}

fn never_chosen(code: &Code, plan: &Plan, index: u32) -> Option<Problem> {
    if let Some(goal) =
        plan.context.iter().find(|goal| matches!(&goal.proof, Proof::Either(ways) if ways.is_empty()))
    {
        return Some(code.error(goal.span, "this plan never applies").into_warning());
    }
    let earlier = code
        .relevant(plan.kind, plan.trigger.key())
        .iter()
        .take(MOST_RIVALS)
        .take_while(|&&other| other != index);
    let rival = earlier
        .map(|&other| &code.plans[other as usize])
        .find(|rival| rival.context.is_empty() && covers(rival, plan))?;
    let message =
        format!("this plan is never chosen: the one at {} always applies first", code.place(rival.span));
    Some(code.error(plan.span, message).into_warning())
}

/// Whether one plan's trigger plainly matches every event that another's does.
fn covers(general: &Plan, particular: &Plan) -> bool {
    general.trigger.is_variable()
        || general.takes_anything && particular.trigger.key().is_some()
        || general.trigger == particular.trigger
}
