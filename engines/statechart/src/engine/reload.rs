//! What becomes of an agent's states, timers and actions when its chart is edited.
//!
//! A state that is kept is not entered again. But it may now wait for a timer or an action that the edit added to its
//! `<onentry>`, and would then wait for ever. So those are started, and an action that it no longer has is cancelled.

use cunning_core::{Problem, Role};
use cunning_engine::{ReloadReport, RunningAction, Turn};
use cunning_expr::Vocabulary;
use cunning_logic::machine::fingerprint;

use crate::model::{Model, ROOT, Transition};
use crate::saved::Fit;
use crate::statement::Statement;
use crate::step::Run;
use crate::{Agent, Saved, bits};

/// Each active state's key, with each timer or action that its `<onentry>` starts.
pub type EntryWork = Vec<(String, String)>;

fn work_of<'a>(
    statement: &'a Statement,
    model: &Model,
    vocabulary: &'a Vocabulary<Turn<'static>>,
) -> Option<(&'static str, &'a str)> {
    match statement {
        Statement::Send(send) if model.sends[*send].may_wait() => {
            Some(("timer", model.sends[*send].event.as_str()))
        }
        Statement::RunTree(tree) => Some(("action", &tree.name)),
        Statement::Call(call, _) => Some(("action", call.name(vocabulary))),
        _ => None,
    }
}

pub fn entry_work(model: &Model, vocabulary: &Vocabulary<Turn<'static>>, agent: &Agent) -> EntryWork {
    let active = bits::members(agent.active(&model.layout)).map(|state| &model.states[state]);
    let work = active.flat_map(|state| {
        let started = state.on_entry.iter().filter_map(|it| work_of(it, model, vocabulary));
        started.map(|(_, name)| (state.key.clone(), name.to_owned()))
    });
    let inner = agent
        .children()
        .flat_map(|(index, child)| entry_work(&model.invokes[index].chart, vocabulary, child));
    work.chain(inner).collect()
}

fn calls(block: &[Statement]) -> Vec<&Statement> {
    let within = block.iter().flat_map(|statement| match statement {
        Statement::If(branches) => branches.iter().flat_map(|branch| calls(&branch.1)).collect(),
        Statement::ForEach(each) => calls(&each.body),
        Statement::Call(..) | Statement::RunTree(_) => vec![statement],
        _ => Vec::new(),
    });
    within.collect()
}

fn leading_to(model: &Model, state: usize) -> impl Iterator<Item = &Transition> {
    model.transitions.iter().filter(move |transition| transition.targets.first() == Some(&state))
}

/// The calls whose actions may belong to a state.
pub fn calls_of(model: &Model, index: usize) -> impl Iterator<Item = &Statement> {
    let state = &model.states[index];
    let others = model.transitions.iter().filter(move |transition| match transition.targets.first() {
        None => transition.source == index,
        Some(&target) => model.states[target].kind.is_history() && model.is_inside(target, index),
    });
    let defaults = state.histories.iter().copied().chain([index]).map(|it| &model.states[it].on_default);
    (leading_to(model, index).chain(others).map(|transition| &transition.content))
        .chain(state.descendants.clone().map(|inner| &model.states[inner].on_exit))
        .chain(defaults)
        .chain(
            model.invokes.iter().filter(move |invoke| invoke.state == index).map(|invoke| &invoke.finalize),
        )
        .chain([if index == ROOT { &model.script } else { &state.on_entry }])
        .flat_map(|block| calls(block))
}

/// The states that go on, with their roots, in a chart and in those that it has invoked.
fn kept_states<'a>(model: &'a Model, fit: &Fit<'_>) -> Vec<(&'a Model, usize)> {
    let inner =
        fit.children.iter().flat_map(|(index, _, fit)| kept_states(&model.invokes[*index].chart, fit));
    fit.states.iter().chain([&ROOT]).map(|&state| (model, state)).chain(inner).collect()
}

pub fn resume(
    mut run: Run<'_, '_, Turn<'static>>,
    saved: &Saved,
    started: Option<EntryWork>,
    report: &mut ReloadReport,
) -> Result<u32, Problem> {
    let vocabulary = run.vocabulary;
    let fit = run.fit(saved, &super::parameters(run.context))?;
    fit.dropped.iter().for_each(|(kind, name)| report.drop(kind, name));
    for (kind, name) in saved.variables_and_timers() {
        if fit.dropped.iter().all(|dropped| (dropped.0, &dropped.1) != (kind, name)) {
            report.keep(kind, name);
        }
    }
    let kept = kept_states(run.model, &fit);
    kept.iter()
        .filter(|it| it.1 != ROOT)
        .for_each(|(model, state)| report.keep("state", &model.states[*state].id));
    let cancelled = run.context.cancel(|action| {
        let owner = kept.iter().find(|(model, state)| fingerprint(&model.states[*state].key) == action.owner);
        owner.is_none_or(|&(model, state)| {
            calls_of(model, state)
                .all(|call| work_of(call, model, vocabulary) != Some(("action", &action.name)))
        })
    });
    run.resume(saved, &fit)?;
    start_new_work(&mut run, &fit, (started.as_ref(), &cancelled), report)
}

/// `started` is what the states' entries had started, and `cancelled` the actions that the edit took away.
fn start_new_work(
    run: &mut Run<'_, '_, Turn<'static>>,
    fit: &Fit<'_>,
    (started, cancelled): (Option<&EntryWork>, &[RunningAction]),
    report: &mut ReloadReport,
) -> Result<u32, Problem> {
    let (model, vocabulary) = (run.model, run.vocabulary);
    for (index, _, fit) in &fit.children {
        run.with_child(*index, &mut |child| start_new_work(child, fit, (started, cancelled), report));
    }
    let active: Vec<usize> =
        bits::members(run.agent.active(&model.layout)).filter(|&it| it != ROOT).collect();
    let mut has_started_work = false;
    for index in active {
        let state = &model.states[index];
        if !fit.states.contains(&index) {
            report.restart("state", &state.id);
        } else if let Some(started) = started.filter(|_| run.agent.is_running()) {
            // One that has lost an action may have it under another name, on the transition that leads to it.
            let owner = fingerprint(&state.key);
            let has_lost = cancelled.iter().any(|action| action.owner == owner);
            let ways_in = leading_to(model, index).filter(|_| has_lost).flat_map(|it| &it.content);
            for statement in
                state.on_entry.iter().chain(ways_in.filter(|it| matches!(it, Statement::Call(..))))
            {
                let Some((kind, name)) = work_of(statement, model, vocabulary) else { continue };
                let words = run.context.words;
                let is_instant = matches!(statement, Statement::Call(..))
                    && words.find(Role::Action, name).is_none_or(|word| !words.get(word).runs);
                let is_running =
                    run.context.actions.running.iter().any(|it| (it.owner, &*it.name) == (owner, name));
                if !is_instant
                    && !is_running
                    && started.iter().all(|(key, work)| (key, work.as_str()) != (&state.key, name))
                {
                    report.restart(kind, name);
                    run.act_as(index);
                    run.execute(std::slice::from_ref(statement));
                    has_started_work = true;
                }
            }
        }
    }
    if has_started_work || run.agent.is_running() && run.has_work() { run.settle() } else { Ok(0) }
}
