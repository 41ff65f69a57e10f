//! Variables, event data and the other names that a chart adds to its host's.

use std::collections::{BTreeMap, BTreeSet};

use cunning_core::Problem;
use cunning_expr::{Compiler, Dialect, Expr, Host, Local, Mistake, Scope, Text, Type};

use super::Loader;
use super::inference::Inferred;
use super::xml::Attribute;
use crate::message::PARTS;
use crate::model::{Model, Slot};
use crate::statement::Code;

#[derive(Default)]
pub(super) struct Names {
    pub(super) inferred: Inferred,
    pub(super) dialect: Dialect,
    /// The chart's own.
    pub(super) name: Text,
    /// The index of each variable that has been declared so far.
    pub(super) variables: BTreeMap<String, usize>,
    /// The type of each value that the host's events carry.
    pub(super) declared_fields: BTreeMap<String, Type>,
    /// Whether events may carry values that nothing here names.
    pub(super) is_open: bool,
    /// Whether what is being read runs only just after an event has come.
    pub(super) has_fresh_event: bool,
    /// Whether anything else reads `_event`.
    pub(super) reads_old_event: bool,
    /// The locals whose types are not yet known.
    guesses: BTreeSet<u32>,
    /// The variables that expressions have read, in order.
    pub(super) read: Vec<usize>,
    /// The first word that is not yet given out.
    pub(super) next_word: usize,
}

impl Names {
    pub(super) fn take_words(&mut self, count: usize) -> usize {
        self.next_word += count;
        self.next_word - count
    }

    /// Whether its type rests on one that is not yet known, and so teaches nothing.
    pub(super) fn is_guess(&self, expr: &Expr) -> bool {
        expr.kind() == Type::Any && expr.locals().iter().any(|local| self.guesses.contains(&local.0))
    }

    /// The inner `None` is a type that is not yet known.
    fn field(&self, name: &str) -> Option<Option<Type>> {
        Some(Some(match (self.declared_fields.get(name).copied(), self.inferred.fields.get(name).copied()) {
            (_, Some(Some(Type::Any))) => Type::Any,
            (Some(declared), _) => declared,
            (None, Some(_)) if self.inferred.has_envelopes => Type::Any,
            (None, Some(own)) => return Some(own),
            (None, None) => self.is_open.then_some(Type::Any)?,
        }))
    }
}

struct ChartScope<'a> {
    model: &'a mut Model,
    names: &'a mut Names,
    /// The state that `timeInState` is about.
    owner: usize,
}

impl ChartScope<'_> {
    fn local(&mut self, slot: Slot, kind: Type) -> (Local, Type) {
        self.model.slots.push(slot);
        (Local(self.model.slots.len() as u32 - 1), kind)
    }

    /// The type of the next local.
    fn or_guess(&mut self, kind: Option<Type>) -> Type {
        self.names.guesses.extend(kind.is_none().then_some(self.model.slots.len() as u32));
        kind.unwrap_or(Type::Any)
    }

    /// What follows `_event`.
    fn event(&mut self, path: &str) -> Option<(Slot, Type)> {
        let found = match path.strip_prefix(".data.") {
            Some(field) if field.contains('.') => return None,
            Some(field) => {
                let kind = self.or_guess(self.names.field(field)?);
                (Slot::EventData(Text::new(field), kind), kind)
            }
            None if path.is_empty() => (Slot::Event, Type::Any),
            None => match *PARTS.iter().find(|&&part| Some(part) == path.strip_prefix('.'))? {
                part @ ("name" | "type") if !self.names.inferred.has_envelopes => {
                    (Slot::EventPart(part), Type::Text)
                }
                part => (Slot::EventPart(part), Type::Any),
            },
        };
        if matches!(found.0, Slot::Event | Slot::EventPart("sendid" | "origin" | "origintype" | "invokeid")) {
            self.names.inferred.need_envelopes();
        }
        self.names.reads_old_event |= !self.names.has_fresh_event;
        Some(found)
    }
}

impl Scope for ChartScope<'_> {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        let (slot, kind) = match name {
            _ if let Some(&index) = self.names.variables.get(name) => {
                self.names.read.push(index);
                let kind = self.or_guess(self.names.inferred.variable(name));
                (Slot::Variable { index, word: self.model.variables[index].word, kind }, kind)
            }
            "timeInState" => {
                let stamp =
                    *self.model.states[self.owner].stamp.get_or_insert_with(|| self.names.take_words(1));
                (Slot::TimeSince { stamp }, Type::Number)
            }
            "_name" => (Slot::Name(self.names.name), Type::Text),
            "_sessionid" | "_ioprocessors" => {
                self.names.inferred.need_envelopes();
                (if name == "_sessionid" { Slot::SessionId } else { Slot::Processors }, Type::Any)
            }
            _ => self.event(name.strip_prefix("_event")?)?,
        };
        Some(self.local(slot, kind))
    }

    fn query(&mut self, function: &str, id: &str) -> Option<Result<(Local, Type), Problem>> {
        (function == "In").then(|| match self.model.state_by_id.get(id) {
            Some(&state) => Ok(self.local(Slot::In(state), Type::Boolean)),
            None => {
                let known = self.model.states[1..].iter().map(|state| &state.id);
                Err(Problem::new(format!("there is no state `{id}`")).suggesting(id, known))
            }
        })
    }

    fn names(&self) -> Vec<String> {
        let fields = self.names.declared_fields.keys().chain(self.names.inferred.fields.keys());
        let of_event =
            fields.map(|field| format!("_event.data.{field}")).chain(PARTS.map(|it| format!("_event.{it}")));
        let own = ["timeInState", "_name", "_sessionid"].map(str::to_owned);
        self.names.variables.keys().cloned().chain(of_event).chain(own).collect()
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(self.names.dialect)
    }

    fn lists_parts_of(&self, name: &str) -> bool {
        matches!(name, "_event" | "_event.data")
    }

    fn loosen(&mut self, local: Local) {
        let inferred = &mut self.names.inferred;
        match self.model.slots[local.0 as usize] {
            Slot::Variable { index, .. } => {
                inferred.learn_variable(&self.model.variables[index].name, Type::Any)
            }
            Slot::EventData(field, _) => inferred.learn_field(field.as_str(), Type::Any),
            Slot::EventPart(_) => inferred.need_envelopes(),
            _ => {}
        }
    }
}

impl<'a, H: Host> Loader<'a, H> {
    /// Compiles an attribute in one of the compiler's forms. `None` if that failed, and was reported.
    pub(super) fn compile<T>(
        &mut self,
        code: Attribute<'a>,
        owner: usize,
        form: impl FnOnce(Compiler<'_, H>) -> Result<T, Mistake>,
    ) -> Option<T> {
        if self.errors.len() >= super::MOST_PROBLEMS {
            return None;
        }
        let compiled = self.try_compile(code.text, owner, form);
        compiled.map_err(|mistake| self.report(|source| mistake.placed(source, |at| code.locate(at)))).ok()
    }

    pub(super) fn try_compile<T>(
        &mut self,
        text: &str,
        owner: usize,
        form: impl FnOnce(Compiler<'_, H>) -> Result<T, Mistake>,
    ) -> Result<T, Mistake> {
        let mut scope = ChartScope { model: &mut self.model, names: &mut self.names, owner };
        Compiler::new(text, self.family.vocabulary, &mut scope).and_then(form)
    }

    pub(super) fn expression(&mut self, code: Attribute<'a>, owner: usize) -> Option<Code> {
        self.compile(code, owner, |compiler| compiler.expression())
            .map(|expr| Code { expr, span: code.span() })
    }

    pub(super) fn condition(&mut self, code: Attribute<'a>, owner: usize) -> Option<Code> {
        self.compile(code, owner, |compiler| compiler.condition())
            .map(|expr| Code { expr, span: code.span() })
    }

    /// An attribute such as `eventexpr`.
    pub(super) fn string(&mut self, code: Attribute<'a>, owner: usize) -> Option<Code> {
        let string = self.expression(code, owner)?;
        if !matches!(string.kind(), Type::Text | Type::Any) {
            self.error(code.span(), format!("this must be a string, but is a {}", string.kind()));
        }
        Some(string)
    }
}
