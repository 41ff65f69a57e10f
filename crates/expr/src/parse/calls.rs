//! Calls of the host's words and of the built-in functions.

use std::ops::Range;

use cunning_core::Problem;

use super::{Compiler, Mistake, mistake};
use crate::builtin::BUILTINS;
use crate::token::Token;
use crate::tree::{Node, Operation};
use crate::{Call, Host, Local, Type, Value, Word, WordKind};

impl<H: Host> Compiler<'_, H> {
    pub(super) fn action(&mut self) -> Result<Call, Mistake> {
        let Some((Token::Name, span)) = self.tokens.last().cloned() else {
            return Err(self.expected("an action"));
        };
        self.advance();
        let name = &self.text[span.clone()];
        let Some((word, action)) = self.word(name, |kind| kind == WordKind::Action) else {
            return Err(self.unknown("action", &span, self.word_names(|kind| kind == WordKind::Action)));
        };
        self.expect("(")?;
        let arguments = self.arguments()?;
        Ok(Call { action, arguments: self.check_call(word, arguments, span.start..self.read_to)?.into() })
    }

    pub(super) fn call(&mut self, name: &str, span: Range<usize>) -> Result<Node, Mistake> {
        if let Some((local, kind)) = self.recorded_call(name, span.start)? {
            return self.node((Operation::Local(local), kind), span.start, []);
        }
        let mut arguments = self.arguments()?;
        let whole = span.start..self.read_to;
        if let [Node { operation: Operation::Constant(Value::Text(text)), span: at, .. }] = &arguments[..]
            && let Some(answer) = self.scope.query(name, text.as_str())
        {
            let (local, kind) = answer.map_err(|problem| Mistake { span: at.clone(), problem })?;
            return self.node((Operation::Local(local), kind), span.start, []);
        }
        if let Some((word, reader)) = self.word(name, |kind| matches!(kind, WordKind::Function(_)))
            && let WordKind::Function(kind) = word.kind
        {
            let arguments = self.check_call(word, arguments, whole)?;
            return self.node((Operation::Read(reader), kind), span.start, arguments);
        }
        let bare = name.strip_prefix("Math.").or(name.strip_prefix("math.")).unwrap_or(name);
        let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name == bare) else {
            if self.scope.query(name, "").is_some() {
                return Err(mistake(&whole, format!("`{name}` takes one name in quotes")));
            }
            if let Some(node) = self.call_with_data(span.clone(), arguments)? {
                return Ok(node);
            }
            let mut known = self.word_names(|kind| matches!(kind, WordKind::Function(_)));
            known.extend(BUILTINS.iter().map(|builtin| builtin.name.to_owned()));
            return Err(self.unknown("function", &span, known));
        };
        let typed = (builtin.operation, builtin.result);
        while matches!(bare, "min" | "max") && arguments.len() > 2 {
            let pair = arguments.split_off(arguments.len() - 2);
            arguments.push(self.node(
                typed,
                span.start,
                check_types(name, builtin.parameters, pair, &whole)?,
            )?);
        }
        self.node(typed, span.start, check_types(name, builtin.parameters, arguments, &whole)?)
    }

    /// Takes the rest of a call that the scope has a record of. Its arguments need not mean anything here.
    fn recorded_call(&mut self, name: &str, start: usize) -> Result<Option<(Local, Type)>, Mistake> {
        let (text, mut depth) = (self.text, 1);
        let Some(recording) = self.scope.recording() else { return Ok(None) };
        let is_closing = |(_, span): &(Token, Range<usize>)| {
            depth += i32::from(&text[span.clone()] == "(") - i32::from(&text[span.clone()] == ")");
            depth == 0
        };
        let Some(closing) = self.tokens.iter().rposition(is_closing) else { return Ok(None) };
        let span = start..self.tokens[closing].1.end;
        let Some(found) = recording.call(name, &text[span.clone()]) else { return Ok(None) };
        self.tokens.truncate(closing);
        self.read_to = span.end;
        found.map(Some).map_err(|problem| Mistake { span, problem })
    }

    /// The rest of a call, after its `(`.
    pub(super) fn arguments(&mut self) -> Result<Vec<Node>, Mistake> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.nested(Self::conditional)?);
        }
        Ok(arguments)
    }

    fn check_call(
        &self,
        word: &Word,
        arguments: Vec<Node>,
        span: Range<usize>,
    ) -> Result<Vec<Node>, Mistake> {
        let types: Vec<Type> = word.parameters.iter().map(|(_, kind)| *kind).collect();
        if let Some(made) = arguments.iter().find(|argument| argument.is_joined()) {
            return Err(mistake(
                &made.span,
                "the game takes only strings that are written out, not joined ones",
            ));
        }
        let arguments = check_types(&word.name, &types, arguments, &span)?;
        for ((parameter, _), argument) in word.parameters.iter().zip(&arguments) {
            let Some((_, allowed)) = self.vocabulary.choices.iter().rfind(|(name, _)| name == parameter)
            else {
                continue;
            };
            for (text, span) in argument.literals() {
                if !allowed.iter().any(|name| name == text.as_str()) {
                    let problem = Problem::new(format!("there is no {parameter} called `{text}` here"));
                    return Err(Mistake { span, problem: problem.suggesting(text.as_str(), allowed) });
                }
            }
        }
        Ok(arguments)
    }
}

fn check_types(
    name: &str,
    wanted: &[Type],
    given: Vec<Node>,
    call: &Range<usize>,
) -> Result<Vec<Node>, Mistake> {
    if wanted.len() != given.len() {
        let types: Vec<String> = wanted.iter().map(Type::to_string).collect();
        let takes = if types.is_empty() { "nothing".to_owned() } else { format!("({})", types.join(", ")) };
        return Err(mistake(call, format!("`{name}` takes {takes}, but is given {}", given.len())));
    }
    let given: Vec<Node> = given.into_iter().zip(wanted).map(|(given, &wanted)| given.cast(wanted)).collect();
    match wanted.iter().zip(&given).find(|(wanted, given)| **wanted != given.kind) {
        Some((wanted, given)) => {
            Err(mistake(&given.span, format!("`{name}` wants a {wanted} here, but this is a {}", given.kind)))
        }
        None => Ok(given),
    }
}
