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
use crate::mind::agenda::{Agenda, Awaited, Intention};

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
    let (code, CompiledPlans { program, lexicon }) = (&instance.agent.program.code, &*instance.plans);
    if !Arc::ptr_eq(code, &program.code) {
        // The plans that it has yet to finish may wait for a fact that the new ones never ask about.
        instance.plans =
            Arc::new(CompiledPlans { program: program.clone(), lexicon: lexicon.for_code(code, turn.words) });
    }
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
    let mail = mind.inbox.iter_mut().chain(&mut mind.outbox).map(|message| &mut message.content);
    let facts = beliefs.iter_mut().flat_map(|table| table.1.iter_mut().flatten());
    let detached = facts.chain(mail).chain(mind.unheard.iter_mut().map(|event| &mut event.1));
    detached.map(|it| &mut it.term).chain(&mut mind.percepts).for_each(|term| remap.term(term));
    mind.agenda.events.iter_mut().for_each(|event| remap.term(&mut event.literal));
    for Intention { frames, loops, bindings, .. } in mind.agenda.intentions() {
        let goals = frames.iter_mut().map(|frame| &mut frame.goal);
        let answers = loops
            .iter_mut()
            .flat_map(|it| it.answers.iter_mut().map(|it| &mut it.term).chain([&mut it.template]));
        goals.chain(answers).chain(bindings.values_mut()).for_each(|term| remap.term(term));
    }
    for queue in [&mut mind.agenda.listening, &mut mind.agenda.sleeping] {
        for mut waiting in std::mem::take(queue).into_waiting() {
            if let Awaited::Reply(_, term) | Awaited::Event(_, term) = &mut waiting.awaited {
                remap.term(term);
            }
            queue.push(waiting);
        }
    }
    Ok(encode_state(&saved, &tasks))
}
