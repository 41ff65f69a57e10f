//! Gives a centre the tuples of a kept test, and then makes that test's request.

use std::collections::BTreeSet;
use std::time::Duration;

use cunning_core::{Problem, Role};
use cunning_engine::{Content, Input, Instance, Mail, TestFile, Turn, UnknownName, Words};
use cunning_logic::Term;
use cunning_logic::machine::Key;

use super::{CentresInstance, CompiledLaws, lint};
use crate::spelling::is_named;
use crate::{Request, atom, parse};

pub fn start(
    laws: &CompiledLaws,
    test: &mut dyn TestFile,
    turn: &mut Turn<'_>,
) -> Result<CentresInstance, Problem> {
    let mut tuples = laws.parameter_tuples(turn);
    for (index, text) in test.list("tuples").into_iter().enumerate() {
        let key = format!("tuples.{index}");
        let tuple = parse(&text).map_err(|problem| test.at(&key, problem))?;
        unknown_tuple(laws, &tuple, turn.words).map_or(Ok(()), |unknown| test.check_name(&key, unknown))?;
        tuples.push(tuple);
    }
    laws.found(tuples, turn)
}

pub fn run(
    laws: &CompiledLaws,
    test: &mut dyn TestFile,
    turn: &mut Turn<'_>,
) -> Result<CentresInstance, Problem> {
    let mut instance = start(laws, test, turn)?;
    instance.step(Duration::ZERO, turn)?;
    if let Some(event) = test.event() {
        let request: Request = event.parse().map_err(|problem| test.at("event", problem))?;
        let call = request.call(None);
        unknown_in_call(laws, &call, turn.words)
            .map_or(Ok(()), |unknown| test.check_name("event", unknown))?;
        instance.request(atom("me"), &call, None, turn)?;
        instance.report(turn);
    }
    Ok(instance)
}

pub fn unknown_name(laws: &CompiledLaws, input: &Input, words: &Words) -> Option<UnknownName> {
    match input {
        Input::Request { call, .. } => unknown_in_call(laws, call, words),
        Input::Mail(Mail { content: Content::Event(event), .. }) => {
            unknown_tuple(laws, &words.event_literal(event), words)
        }
        Input::Mail(Mail { content: Content::Message { literal, .. }, .. }) => {
            match is_named(literal, "?") || Request::of(literal).is_ok() {
                true => unknown_in_call(laws, literal, words),
                false => unknown_tuple(laws, literal, words),
            }
        }
        _ => None,
    }
}

fn unknown_in_call(laws: &CompiledLaws, call: &Term, words: &Words) -> Option<UnknownName> {
    match call.arguments() {
        [_, inner] if is_named(call, "?") => unknown_in_call(laws, inner, words),
        [tuple, ..] if lint::on_one_tuple(call).is_some() => unknown_tuple(laws, tuple, words),
        _ => None,
    }
}

fn unknown_tuple(laws: &CompiledLaws, tuple: &Term, words: &Words) -> Option<UnknownName> {
    let declared = words.with_role(Role::Tuple).chain(words.with_role(Role::Event)).map(|(_, word)| {
        let name = if word.role == Role::Event { word.name.replace('.', "_") } else { word.name.clone() };
        Key { name: atom(&name), arity: word.parameters.len() as u32, negated: false }
    });
    UnknownName::of_literal(
        "tuple",
        tuple,
        &declared.chain(laws.tuples.iter().copied()).collect::<BTreeSet<_>>(),
    )
}
