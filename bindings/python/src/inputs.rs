//! What Python gives to a brain. Each value takes the type that the brain's words declare for it.

use cunning_runtime::{Event, Input, Limits, Problem, Role, Text, Ticket, Value, Words};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Dict, entries, raise};
use crate::terms::{Spelling, count_in_all};
use crate::values::inferred;

/// `words` are those of each brain that may hear it. With `is_open`, an event that none declares may have any data.
pub fn event(words: &[&Words], name: &str, data: Dict, is_open: bool) -> PyResult<Input> {
    let covers = |declared: &str| {
        name.strip_prefix(declared).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let mut declared: Vec<_> = words
        .iter()
        .flat_map(|words| words.with_role(Role::Event).map(|(id, word)| (word, words.parameters(id))))
        .filter(|(word, _)| covers(&word.name))
        .collect();
    declared.sort_by_key(|(word, _)| std::cmp::Reverse(word.name.len()));
    let fields = || declared.iter().flat_map(|(word, kinds)| word.parameters.iter().zip(*kinds));
    let data = entries(data)?;
    if data.len() > Event::MOST_DATA {
        return Err(raise(Problem::new(format!("an event carries at most {} values", Event::MOST_DATA))));
    }
    let mut event = Event::new(name);
    for (field, given) in data {
        let kind = fields().find(|known| known.0.name == field).map(|known| *known.1);
        if kind.is_none() && !(is_open && declared.is_empty()) {
            let problem = Problem::new(format!("`{name}` has no `{field}`"));
            return Err(raise(problem.suggesting(&field, fields().map(|known| &known.0.name))));
        }
        event = event.with(&field, inferred(&field, &given, kind)?);
    }
    Ok(event.into())
}

pub fn percepts(given: &[Bound<'_, PyAny>], spelling: Spelling) -> PyResult<Input> {
    let mut parts = 0;
    given
        .iter()
        .map(|it| count_in_all(spelling.term_of(it, str::parse)?, &mut parts))
        .collect::<PyResult<_>>()
        .map(Input::Percepts)
}

pub fn goal(given: &Bound<'_, PyAny>, spelling: Spelling) -> PyResult<Input> {
    let goal = spelling.term_of(given, str::parse)?;
    match goal.key() {
        Some(_) => Ok(Input::Goal(goal)),
        None => Err(raise(Problem::new("a goal must be a literal"))),
    }
}

/// Values by name. One that is named after a fact has that fact's type.
pub fn named_values(words: &[&Words], given: Dict) -> PyResult<Vec<(Text, Value)>> {
    let read = |(name, value): (String, Bound<'_, PyAny>)| {
        let kind = words.iter().find_map(|words| words.gives(words.find(Role::Fact, &name)?));
        Ok((Text::new(&name), inferred(&name, &value, kind)?))
    };
    entries(given)?.into_iter().map(read).collect()
}

/// From a `cunning.LotteryTicket`.
pub fn ticket(words: &[&Words], given: &Bound<'_, PyAny>) -> PyResult<Ticket> {
    let text = |field| given.getattr(field)?.extract::<String>();
    let mut ticket = Ticket::new(&text("option")?, &text("name")?);
    ticket.facts = named_values(words, Some(given.getattr("facts")?.cast::<PyDict>()?))?;
    Ok(ticket)
}

/// From a `cunning.Limits`.
pub fn limits(given: Option<&Bound<'_, PyAny>>) -> PyResult<Limits> {
    let Some(given) = given else { return Ok(Limits::default()) };
    Ok(Limits {
        steps_a_turn: given.getattr("steps_a_turn")?.extract()?,
        endless: given.getattr("endless")?.extract()?,
        memory: given.getattr("memory")?.extract()?,
    })
}
