//! What becomes of an agent's states, timers and actions when its chart is edited.
//!
//! A state that is kept is not entered again. But it may now wait for a timer or an action that the edit added to its
//! `<onentry>`, and would then wait for ever. So those are started, and an action that it no longer has is cancelled.

use cunning_core::{Problem, Role};
use cunning_engine::{ReloadReport, Turn};
use cunning_expr::{Text, Vocabulary};
use cunning_logic::machine::fingerprint;

use crate::model::{Delivery, Model, ROOT, Statement, Transition};
use crate::step::{Notice, Run};
use crate::{Agent, Chart, Saved, bits};

/// Each active state's id, with each timer or action that its `<onentry>` starts.
pub type EntryWork = Vec<(String, String)>;

/// That of the action of an `<invoke>`. It changes with its file or its id, so that an edit of either starts it again.
pub fn invocation_name(path: Text, event: Text) -> &'static str {
    Text::new(&format!("{path} as {}", event.as_str().trim_start_matches("done.invoke."))).as_str()
}

fn work_of<'a>(
    statement: &Statement,
    model: &Model,
    vocabulary: &'a Vocabulary<Turn<'static>>,
) -> Option<(&'static str, &'a str)> {
    match statement {
        Statement::Send(send) if model.sends[*send].may_wait() => {
            Some(("timer", model.sends[*send].event.as_str()))
        }
        Statement::Send(send) if let Delivery::Invoke(path) = model.sends[*send].delivery => {
            Some(("action", invocation_name(path, model.sends[*send].event)))
        }
        Statement::Call(call) => Some(("action", call.name(vocabulary))),
        _ => None,
    }
}

pub fn entry_work(chart: &Chart<Turn<'static>>, agent: &Agent) -> EntryWork {
    let active = bits::members(agent.active(&chart.model.layout)).map(|state| &chart.model.states[state]);
    let work = active.flat_map(|state| {
        let started = state.on_entry.iter().filter_map(|it| work_of(it, &chart.model, &chart.vocabulary));
        started.map(|(_, name)| (state.id.clone(), name.to_owned()))
    });
    work.collect()
}

fn calls(block: &[Statement]) -> Vec<&Statement> {
    let within = block.iter().flat_map(|statement| match statement {
        Statement::If(branches) => branches.iter().flat_map(|branch| calls(&branch.1)).collect(),
        Statement::Call(_) | Statement::Send(_) => vec![statement],
        _ => Vec::new(),
    });
    within.collect()
}

fn leading_to(model: &Model, state: usize) -> impl Iterator<Item = &Transition> {
    model.transitions.iter().filter(move |transition| transition.targets.first() == Some(&state))
}

/// The calls whose actions may belong to a state.
fn calls_of(model: &Model, index: usize) -> impl Iterator<Item = &Statement> {
    let state = &model.states[index];
    let others = model.transitions.iter().filter(move |transition| match transition.targets.first() {
        None => transition.source == index,
        Some(&target) => model.states[target].kind.is_history() && model.is_inside(target, index),
    });
    let defaults = state.histories.iter().copied().chain([index]).map(|it| &model.states[it].on_default);
    (leading_to(model, index).chain(others).map(|transition| &transition.content))
        .chain(state.descendants.clone().map(|inner| &model.states[inner].on_exit))
        .chain(defaults)
        .chain([&state.on_entry])
        .flat_map(|block| calls(block))
}

pub fn resume(
    mut run: Run<'_, '_, Turn<'static>>,
    saved: &Saved,
    started: Option<EntryWork>,
    report: &mut ReloadReport,
) -> Result<(), Problem> {
    let (model, vocabulary) = (run.model, run.vocabulary);
    let fit = run.fit(saved, &run.context.identity.parameters)?;
    fit.dropped.iter().for_each(|(kind, name)| report.drop(kind, name));
    for (kind, name) in saved.variables_and_timers() {
        if fit.dropped.iter().all(|dropped| (dropped.0, &dropped.1) != (kind, name)) {
            report.keep(kind, name);
        }
    }
    fit.states.iter().for_each(|&state| report.keep("state", &model.states[state].id));
    let name_of =
        |statement| work_of(statement, model, vocabulary).filter(|it| it.0 == "action").map(|it| it.1);
    let cancelled = run.context.cancel(|action| {
        let owner =
            fit.states.iter().chain([&ROOT]).find(|&&it| fingerprint(&model.states[it].id) == action.owner);
        owner.is_none_or(|&owner| calls_of(model, owner).all(|call| name_of(call) != Some(&action.name)))
    });
    run.resume(saved, &fit)?;

    let active: Vec<usize> =
        bits::members(run.agent.active(&model.layout)).filter(|&it| it != ROOT).collect();
    let mut has_started_work = false;
    for index in active {
        let state = &model.states[index];
        if !fit.states.contains(&index) {
            report.restart("state", &state.id);
        } else if let Some(started) = started.as_ref().filter(|_| run.agent.is_running()) {
            // One that has lost an action may have it under another name, on the transition that leads to it.
            let owner = fingerprint(&state.id);
            let has_lost = cancelled.iter().any(|action| action.owner == owner);
            let ways_in = leading_to(model, index).filter(|_| has_lost).flat_map(|it| &it.content);
            for statement in
                state.on_entry.iter().chain(ways_in.filter(|it| matches!(it, Statement::Call(_))))
            {
                let Some((kind, name)) = work_of(statement, model, vocabulary) else { continue };
                let words = run.context.words;
                let is_instant = matches!(statement, Statement::Call(_))
                    && words.find(Role::Action, name).is_none_or(|word| !words.get(word).runs);
                let is_running =
                    run.context.actions.running.iter().any(|it| (it.owner, &*it.name) == (owner, name));
                if !is_instant
                    && !is_running
                    && started.iter().all(|(id, work)| (id, work.as_str()) != (&state.id, name))
                {
                    report.restart(kind, name);
                    run.notify(|| Notice::Acting(&state.id));
                    run.execute(std::slice::from_ref(statement));
                    has_started_work = true;
                }
            }
        }
    }
    if has_started_work { run.settle().map(drop) } else { Ok(()) }
}
