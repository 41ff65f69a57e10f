//! Says what became of each reaction that an event matched.

use std::collections::{BTreeMap, VecDeque};

use cunning_core::{Decision, DecisionTrigger, Miss, Reading, ReadingKind, Status, Stream};
use cunning_logic::machine::{Bindings, Goal, known};
use cunning_logic::prolog::{Spelt, text_of};
use cunning_logic::{Symbol, Term};

use super::body::{Barred, Body, Effect};
use crate::Primitive;
use crate::error::Error;
use crate::event::{Event, Guard, Party, Phase};
use crate::laws::Reaction;

/// Between two drains, so that an endless chain cannot fill the memory.
const MOST_DECISIONS: usize = 1000;
const MOST_RECENT: usize = 12;
const MOST_EFFECTS: usize = 12;
const MOST_MENTIONS: usize = 64;

#[derive(Clone, Default)]
pub struct Notes {
    /// Each with its centre.
    pub finished: Vec<(Symbol, Decision)>,
    /// For the picture, newest first.
    pub recent: BTreeMap<Symbol, VecDeque<Decision>>,
    /// By centre and reaction's id.
    pub latest: BTreeMap<(Symbol, String), Decision>,
    /// Those of the chain in hand.
    open: Vec<Open>,
}

#[derive(Clone)]
struct Open {
    centre: Symbol,
    decision: Decision,
    /// An event that only meets reactions for its other phase is not worth telling.
    is_worth_telling: bool,
}

/// A decision with no options yet.
fn decision_on(here: Symbol, event: &Event) -> Decision {
    let call = event.call();
    let spelt = call.whole(crate::spell).unwrap_or_else(|| format!("{:.160}", Spelt(&call)));
    let mut decision = Decision::new(question(here, event, &spelt), Vec::new());
    decision.trigger = Some(DecisionTrigger::Primitive(spelt));
    let (mut atoms, mut open) = (vec![event.source.name()], vec![&call]);
    while let Some(term) = open.pop().filter(|_| atoms.len() < MOST_MENTIONS) {
        match term {
            Term::Atom(atom) if !atoms.contains(atom) => atoms.push(*atom),
            _ => open.extend(term.arguments().iter().chain(term.items())),
        }
    }
    decision.mentions = atoms.into_iter().map(text_of).collect();
    decision
}

fn question(here: Symbol, event: &Event, call: &str) -> String {
    let call = format!("`{call:.160}`");
    let phase = match event.phase {
        Phase::Invocation => "begins",
        Phase::Success => "completes",
        Phase::Failure => "fails",
    };
    match event.source {
        Party::Centre(source) if source == here && event.target == event.source => {
            format!("What follows {call}?")
        }
        Party::Centre(source) if source == here => {
            format!("What follows when {call} {phase} at {}?", event.target.name())
        }
        source => format!("What follows when {call} from {} {phase}?", source.name()),
    }
}

fn effects(body: &Body<'_>) -> String {
    let shown = body.effects.iter().filter_map(|effect| match effect {
        Effect::Raised(event, _) | Effect::Unheard(event)
            if matches!(event.primitive?, Primitive::Rd | Primitive::No | Primitive::Uno)
                || event.target != event.source =>
        {
            None
        }
        Effect::Raised(event, _) | Effect::Unheard(event) => Some(format!("`{:.120}`", Spelt(&event.call()))),
        Effect::Link(to, request) => Some(format!("`{to} ? {request:.120}`")),
        Effect::Wrote(term) => Some(format!("`write({:.120})`", Spelt(term))),
    });
    let shown: Vec<String> = shown.take(MOST_EFFECTS).collect();
    if shown.is_empty() { "it succeeded".to_owned() } else { format!("it did {}", shown.join(", ")) }
}

/// The first goal that no solution of those before it gets past, with the values that it read. Each try is rolled back.
pub fn obstacle(
    reaction: &Reaction,
    goals: &[Goal],
    body: &mut Body<'_>,
    (dice, fuel): (Stream, i64),
) -> (usize, Vec<Reading>) {
    let (after, mut bindings) = (body.store.dice.clone(), Bindings::fuelled(fuel));
    let mut passes = |count: usize, bindings: &mut Bindings| {
        // A guard changes nothing, and may be tested in the middle of a body that must stand.
        if !body.is_guard {
            body.store.roll_back();
        }
        (body.store.dice, bindings.fuel) = (dice.clone(), fuel);
        matches!(body.prove(reaction, &goals[..count], bindings), Ok(true))
    };
    let counts: Vec<usize> = (1..goals.len()).collect();
    let failed = counts.partition_point(|&count| passes(count, &mut bindings));
    passes(failed, &mut bindings);
    body.store.dice = after;
    let read = |(slot, name)| {
        let value =
            bindings.resolve(&Term::Variable(slot, name), 0).ok().filter(|value| !value.is_variable())?;
        (name != known::ANYTHING).then(|| {
            let shown = format!("{:.120}", Spelt(&value));
            Reading::shown_as(ReadingKind::Variable, name.name(), shown, value.exact(crate::spell))
        })
    };
    (failed, Goal::variables(&goals[failed..=failed]).into_iter().filter_map(read).collect())
}

/// Such as `, with X = 1, Y = 2`.
fn with_values(readings: &[Reading]) -> String {
    let values: Vec<String> =
        readings.iter().map(|reading| format!("{} = {}", reading.name, reading.value)).collect();
    if values.is_empty() { String::new() } else { format!(", with {}", values.join(", ")) }
}

impl Notes {
    /// Adds a reaction to an event's decision, which it opens if need be, and returns its place.
    pub fn weigh(
        &mut self,
        decision: &mut Option<usize>,
        here: Symbol,
        event: &Event,
        reaction: &Reaction,
        (barred_by, barred): (Option<&(Guard, Term)>, Option<&Barred>),
    ) -> Option<(usize, usize)> {
        if decision.is_none() && self.open.len() < MOST_DECISIONS {
            *decision = Some(self.open.len());
            self.open.push(Open {
                centre: here,
                decision: decision_on(here, event),
                is_worth_telling: false,
            });
        }
        let guard = barred_by.map(|guard| Spelt(&guard.1).to_string());
        let reason = guard
            .as_ref()
            .map_or("the chain was stopped".to_owned(), |guard| format!("its guard `{guard}` is false"));
        let mut option = reaction.blocked(reason);
        option.condition = guard;
        if let Some(Barred { error, obstacle: Some((failed, readings)), .. }) = barred {
            let goal = format!("{:.200}", reaction.guard_step(*failed));
            option.reason = match error {
                Some(error) => format!("its guard `{goal}` raised an error: {error}"),
                None => format!("its guard `{goal}` is false{}", with_values(readings)),
            };
            (option.condition, option.readings) = (Some(goal), readings.clone());
        }
        let open = &mut self.open[(*decision)?];
        open.is_worth_telling |= barred_by.is_none_or(|guard| !guard.0.is_of_phase());
        let options = &mut open.decision.options;
        options.push(option);
        Some(((*decision)?, options.len() - 1))
    }

    /// `before` is the dice and the budget as they were when the reaction began.
    pub fn conclude(
        &mut self,
        note: (usize, usize),
        reaction: &Reaction,
        proved: &Result<bool, Error>,
        body: &mut Body<'_>,
        before: (Stream, i64),
    ) {
        let option = &mut self.open[note.0].decision.options[note.1];
        if matches!(proved, Ok(true)) {
            (option.status, option.reason) = (Status::Chosen, effects(body));
            return;
        }
        let (failed, readings) = obstacle(reaction, &reaction.body, body, before);
        let goal = format!("{:.200}", reaction.step(failed));
        option.reason = match proved {
            Err(error) => format!("it was rolled back at `{goal}`: {error}"),
            _ => format!("it was rolled back: `{goal}` failed{}", with_values(&readings)),
        };
        (option.condition, option.readings) = (Some(goal), readings);
        option.miss = Some(Miss { passed: failed, of: reaction.body.len(), short_by: None });
    }

    /// Ends a chain.
    #[inline]
    pub fn publish(&mut self) {
        for Open { centre, decision, .. } in self.open.drain(..).filter(|open| open.is_worth_telling) {
            for option in decision.options.iter().filter(|option| option.source.is_some()) {
                let mut alone = Decision::new(&decision.question, vec![option.clone()]);
                alone.trigger = decision.trigger.clone();
                self.latest.insert((centre, option.id.clone()), alone);
            }
            let recent = self.recent.entry(centre).or_default();
            recent.truncate(MOST_RECENT - 1);
            recent.push_front(decision.clone());
            self.finished.extend((self.finished.len() < MOST_DECISIONS).then_some((centre, decision)));
        }
    }
}
