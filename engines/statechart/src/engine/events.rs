//! Gives what the runtime tells a chart to the one that it is meant for: the outermost, or one that was invoked.

use cunning_core::host_failure::Watch;
use cunning_core::{Place, Problem};
use cunning_engine::{ActionId, InnerCall, Progress, Turn, WordId};
use cunning_logic::machine::fingerprint;

use super::reload::calls_of;
use crate::message::{Envelope, EventType, Message, address};
use crate::model::Model;
use crate::statement::Statement;
use crate::step::Run;
use crate::{Agent, Chart, Event, bits};

/// After the name of an action that runs, for the event that tells of its end.
pub const ENDINGS: [(Progress, &str); 2] = [(Progress::Succeeded, "done"), (Progress::Failed, "failed")];

/// The end of a tree goes to the chart that runs it.
pub fn send(run: &mut Run<'_, '_, Turn<'static>>, event: Event) -> Result<u32, Problem> {
    let running = run.context.actions.running.iter().filter(|_| !run.model.invokes.is_empty());
    let mut trees = running.filter(|action| action.word == Some(WordId::INNER));
    let stem = || event.name.as_str().rsplit_once('.').map(|parts| parts.0);
    match trees.find(|it| InnerCall::from_arguments(&it.arguments).map(|it| it.name.as_str()) == stem()) {
        Some(tree) => send_to_owner(run, event, (WordId::INNER, tree.owner)),
        None => run.send(event.into()),
    }
}

/// An event from another agent, which can be answered at `_event.origin`.
pub fn mail(from: &str, event: Event) -> Message {
    let (name, data) = (event.name.into(), Message::from(event).part("data"));
    Message::enclosing(
        Envelope { name, data, origin: address(from), ..Envelope::default() },
        EventType::External,
    )
}

/// An action that has ended.
pub struct Ending {
    id: ActionId,
    event: Event,
    word: WordId,
    owner: u64,
}

/// Tells of this ending, and of those after it. Each event may cancel the later actions.
pub fn send_endings(
    first: Ending,
    chart: &Chart<Turn<'static>>,
    run: &mut Run<'_, '_, Turn<'static>>,
) -> Result<(), Problem> {
    let mut next = Some(first);
    while let Some(Ending { id, event, word, owner }) = next.filter(|_| run.agent.is_running()) {
        send_to_owner(run, event, (word, owner))?;
        next = next_ending(ActionId(id.0 + 1), chart, run.context);
    }
    Ok(())
}

fn send_to_owner(
    run: &mut Run<'_, '_, Turn<'static>>,
    event: Event,
    action: (WordId, u64),
) -> Result<u32, Problem> {
    let has_owner = |model: &&Model| model.states.iter().any(|state| fingerprint(&state.key) == action.1);
    let inner =
        run.agent.children().find(|child| run.model.invokes[child.0].chart.family().iter().any(has_owner));
    match inner.map(|child| child.0) {
        Some(index) => {
            run.with_child(index, &mut |child| send_to_owner(child, event, action));
            run.settle()
        }
        None => {
            if action.0 != WordId::INNER {
                run.scratch.deaf = waiting_for_another(run.model, run.agent, action, run.context);
            }
            run.send(event.into())
        }
    }
}

/// Asks after the actions from this one on, until one has ended.
pub fn next_ending(mut from: ActionId, chart: &Chart<Turn<'static>>, turn: &mut Turn<'_>) -> Option<Ending> {
    loop {
        let action =
            turn.actions.running.iter().find(|action| (from..turn.first_new_action).contains(&action.id))?;
        let (id, word, owner) = (action.id, action.word, action.owner);
        from.0 = id.0 + 1;
        let (watch, progress) = (Watch::begin(), turn.poll(id));
        watch.end(|name| place_of_call(chart, owner, name));
        let word = word.filter(|&word| word != WordId::INNER);
        if let Some((word, (_, ending))) = word.zip(ENDINGS.iter().find(|ending| Some(ending.0) == progress))
        {
            let event = Event::new(&format!("{}.{ending}", turn.words.get(word).name));
            return Some(Ending { id, event, word, owner });
        }
    }
}

/// Where the state that owns an action started it.
fn place_of_call(chart: &Chart<Turn<'static>>, owner: u64, name: &str) -> Option<Place> {
    chart.model.family().into_iter().find_map(|model| {
        let state = model.states.iter().position(|state| fingerprint(&state.key) == owner)?;
        calls_of(model, state).find_map(|statement| match statement {
            Statement::Call(call, span) if call.name(&chart.vocabulary) == name => {
                Some(model.source.place(span.start))
            }
            _ => None,
        })
    })
}

/// The states that wait for another run of an action than the one that `owner` began, which has ended.
fn waiting_for_another(
    model: &Model,
    agent: &Agent,
    (word, owner): (WordId, u64),
    turn: &Turn<'_>,
) -> Vec<usize> {
    let runs = turn.actions.running.iter().filter(|action| action.word == Some(word));
    let others: Vec<u64> = runs.map(|action| action.owner).collect();
    let is_waiting = |&state: &usize| {
        let mut lineage = model.lineage(state).map(|it| fingerprint(&model.states[it].key));
        lineage.find(|id| *id == owner || others.contains(id)).is_some_and(|nearest| nearest != owner)
    };
    if others.is_empty() {
        Vec::new()
    } else {
        bits::members(agent.active(&model.layout)).filter(is_waiting).collect()
    }
}
