//! Restores an agent, says what an edit has made of it, and rewrites the handles that it holds.

use std::sync::Arc;

use cunning_core::Problem;
use cunning_engine::{ReloadReport, Remap, Turn, decode, decode_first, encode};
use cunning_logic::Term;
use rustc_hash::FxHashSet;

use super::inner::Task;
use super::{CompiledPlans, PlansInstance};
use crate::Saved;
use crate::code::END;
use crate::mind::agenda::Agenda;
use crate::mind::intention::{Awaited, Intention};
use crate::plan_edit::Change;

/// The goals that an outer brain waits for follow the agent. With none, it is the save of the typed calls.
pub fn encode_state(saved: &Saved, tasks: &[Task]) -> Vec<u8> {
    if tasks.is_empty() { encode(saved) } else { encode(&(saved, tasks)) }
}

pub fn decode_state(bytes: &[u8]) -> Result<(Saved, Vec<Task>), Problem> {
    let (saved, rest) = decode_first(bytes)?;
    Ok((saved, if rest.is_empty() { Vec::new() } else { decode(rest)? }))
}

fn name_of(term: &Term) -> &'static str {
    term.name().map_or("", |name| name.name())
}

/// The intentions that are about to choose a plan for a goal that they have had one for.
fn retrying(agenda: &Agenda) -> impl Iterator<Item = (u64, &Term)> {
    let replacing = agenda.events.iter().filter(|event| event.replaces);
    replacing.filter_map(|event| Some((event.intention.as_ref()?.id, &event.literal)))
}

/// An action that is underway leaves its intention at the same step.
fn is_acting(intention: &Intention) -> bool {
    intention.frames.last().is_some_and(|frame| frame.at == frame.next && frame.at != END)
}

pub fn restore(
    plans: Arc<CompiledPlans>,
    saved: Saved,
    report: &mut ReloadReport,
    turn: &mut Turn<'_>,
) -> Result<PlansInstance, Problem> {
    let facts = saved.beliefs.iter().flat_map(|table| table.1.iter().flatten());
    let believed: FxHashSet<Term> = facts.map(|fact| fact.term.clone()).collect();
    let was_retrying: FxHashSet<u64> = retrying(&saved.mind.agenda).map(|retry| retry.0).collect();
    let new_goals = plans.program.code.goals.iter().filter(|goal| !saved.goals.contains(&goal.fingerprint));
    new_goals.for_each(|goal| report.restart("initial goal", name_of(&goal.clause.head)));
    let mut instance = PlansInstance { agent: plans.program.restore(saved)?, plans, tasks: Vec::new() };
    if !Arc::ptr_eq(&instance.agent.program.code, &instance.plans.program.code) {
        instance.follow_own_code(turn.words);
    }
    instance.list_services(true, turn);
    for fact in instance.plans.parameter_facts(turn) {
        // An edit of the file's own value is no reason to lose the one that the host gave.
        if believed.contains(&fact) && instance.beliefs().all(|belief| *belief != fact) {
            instance.replace_stated(fact);
        }
    }

    let held: FxHashSet<&Term> = instance.beliefs().collect();
    let names: FxHashSet<_> = believed.iter().map(|fact| (held.contains(fact), name_of(fact))).collect();
    for (is_held, name) in names {
        if is_held { report.keep("belief", name) } else { report.drop("belief", name) }
    }
    let agenda = &mut instance.agent.mind.agenda;
    let retried = retrying(agenda).filter(|retry| !was_retrying.contains(&retry.0));
    retried.for_each(|(_, goal)| report.restart("goal", name_of(goal)));
    let mut acting = FxHashSet::default();
    for intention in agenda.intentions() {
        intention.frames.first().inspect(|root| report.keep("intention", name_of(&root.goal)));
        acting.extend(is_acting(intention).then_some(intention.id));
    }
    turn.cancel(|action| !acting.contains(&action.owner));
    instance.withdraw_questions(turn);
    Ok(instance)
}

pub fn remap_handles(saved: &[u8], remap: &mut Remap<'_>) -> Result<Vec<u8>, Problem> {
    let (mut saved, tasks) = decode_state(saved)?;
    let Saved { mind, beliefs, .. } = &mut saved;
    beliefs
        .iter_mut()
        .flat_map(|table| table.1.iter_mut().flatten())
        .for_each(|fact| remap.term(&mut fact.term));
    mind.each_term(|term| remap.term(term));
    mind.holdings.collections.rewrite(|term| remap.term(term));
    for change in &mut mind.holdings.changes {
        if let Change::Added { plan, .. } = change {
            remap.term(plan);
        }
    }
    for queue in [&mut mind.agenda.listening, &mut mind.agenda.sleeping] {
        for mut waiting in std::mem::take(queue).into_waiting() {
            match &mut waiting.awaited {
                Awaited::Reply(_, term) | Awaited::Event(_, term) => remap.term(term),
                Awaited::Replies { answers, wanted, .. } => {
                    answers.iter_mut().chain([wanted]).for_each(|it| remap.term(it))
                }
                _ => {}
            }
            queue.push(waiting);
        }
    }
    Ok(encode_state(&saved, &tasks))
}
