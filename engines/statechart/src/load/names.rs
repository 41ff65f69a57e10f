//! Variables, event data and the other names that a chart adds to its host's.

use std::collections::{BTreeMap, BTreeSet};

use cunning_core::Problem;
use cunning_expr::{Compiler, Expr, Host, Local, Mistake, Scope, Text, Type, WordKind};

use super::Loader;
use super::xml::{Attribute, Element};
use crate::model::{Model, ROOT, Slot, Variable};

#[derive(Default)]
pub(super) struct Names {
    /// Each with its index in the model, once it has one.
    variables: BTreeMap<String, (Type, Option<usize>)>,
    /// The type of each value that events carry.
    fields: BTreeMap<String, Type>,
    /// The host declares no events, so theirs may carry any numbers.
    is_open: bool,
    /// The variables that expressions have read, in order.
    pub(super) read: Vec<usize>,
    /// The first word that is not yet given out.
    pub(super) next_word: usize,
}

impl Names {
    pub(super) fn variable(&self, name: &str) -> Option<usize> {
        self.variables.get(name)?.1
    }

    pub(super) fn field(&self, name: &str) -> Option<Type> {
        self.fields.get(name).copied()
    }

    pub(super) fn take_words(&mut self, count: usize) -> usize {
        self.next_word += count;
        self.next_word - count
    }
}

struct ChartScope<'a> {
    model: &'a mut Model,
    names: &'a mut Names,
    /// The state that `timeInState` is about, or `None` while types are being worked out.
    owner: Option<usize>,
}

impl ChartScope<'_> {
    fn local(&mut self, slot: Slot, kind: Type) -> (Local, Type) {
        self.model.slots.push(slot);
        (Local(self.model.slots.len() as u32 - 1), kind)
    }
}

impl Scope for ChartScope<'_> {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        if let Some(&(kind, index)) = self.names.variables.get(name) {
            self.names.read.extend(index);
            let word = index.map_or(0, |index| self.model.variables[index].word);
            return Some(self.local(Slot::Variable { word, kind }, kind));
        }
        if let Some(field) = name.strip_prefix("_event.data.").filter(|field| !field.contains('.')) {
            let kind = self.names.field(field).or(self.names.is_open.then_some(Type::Number))?;
            return Some(self.local(Slot::EventData(Text::new(field), kind), kind));
        }
        match (name, self.owner) {
            ("_event.name", _) => Some(self.local(Slot::EventName, Type::Text)),
            ("timeInState", None) => Some((Local(0), Type::Number)),
            ("timeInState", Some(owner)) => {
                let stamp = *self.model.states[owner].stamp.get_or_insert_with(|| self.names.take_words(1));
                Some(self.local(Slot::TimeSince { stamp }, Type::Number))
            }
            _ => None,
        }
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
        if self.owner.is_none() {
            return Vec::new();
        }
        let fields = self.names.fields.keys().map(|field| format!("_event.data.{field}"));
        self.names
            .variables
            .keys()
            .cloned()
            .chain(fields)
            .chain(["timeInState".into(), "_event.name".into()])
            .collect()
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
        let mut scope = ChartScope { model: &mut self.model, names: &mut self.names, owner: Some(owner) };
        let compiled = Compiler::new(code.text, self.vocabulary, &mut scope).and_then(form);
        compiled.map_err(|mistake| self.report(|source| mistake.placed(source, |at| code.locate(at)))).ok()
    }

    pub(super) fn expression(&mut self, code: Attribute<'a>, owner: usize) -> Option<Expr> {
        self.compile(code, owner, |compiler| compiler.expression())
    }

    pub(super) fn read_variables(&mut self, root: Element<'a>) {
        let events: Vec<_> = self.vocabulary.words().filter(|word| word.kind == WordKind::Event).collect();
        self.names.fields = events.iter().flat_map(|event| event.parameters.iter().cloned()).collect();
        self.infer_types(root, events.is_empty());

        let kinds = std::mem::take(&mut self.names.variables);
        let assigned: BTreeSet<&str> =
            root.all_named("assign").map(|assign| assign.required("location").text).collect();
        self.names.next_word = self.model.layout.active.end;
        for data in root.all_named("data") {
            let id = data.required("id");
            let is_name =
                id.text.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'))
                    && !id.text.starts_with(|letter: char| letter.is_numeric())
                    && !matches!(id.text, "true" | "false" | "null" | "Infinity" | "_event" | "timeInState");
            if !is_name {
                self.error(id.span(), format!("`{}` cannot be the name of a variable", id.text));
            } else if self.names.variable(id.text).is_some() {
                self.error(
                    id.span(),
                    format!("`{}` is declared twice; every variable belongs to the whole chart", id.text),
                );
            }
            let read_before = self.names.read.len();
            let initial = data.attribute("expr").and_then(|code| self.expression(code, ROOT));
            let kind = initial
                .as_ref()
                .map(Expr::kind)
                .or(kinds.get(id.text).map(|(kind, _)| *kind))
                .unwrap_or(Type::Number);
            self.names.variables.insert(id.text.to_owned(), (kind, Some(self.model.variables.len())));
            self.model.variables.push(Variable {
                name: id.text.to_owned(),
                kind,
                word: self.names.take_words(kind.words()),
                initial,
                inputs: self.names.read[read_before..].to_vec(),
                is_setting: !assigned.contains(id.text),
            });
        }
    }

    /// A variable with no `expr` takes the type of what is assigned to it, and a `<param>` that of its
    /// `expr`. Each may depend on others, so this goes round a few times.
    fn infer_types(&mut self, root: Element<'a>, is_open: bool) {
        const ROUNDS: usize = 4;
        let bare: BTreeSet<&str> = root
            .all_named("data")
            .filter(|data| data.attribute("expr").is_none())
            .map(|data| data.required("id").text)
            .collect();
        for round in 0..2 * ROUNDS {
            if round == ROUNDS {
                self.names.is_open = is_open;
            }
            if round == ROUNDS + 1 {
                for &name in &bare {
                    self.names.variables.entry(name.to_owned()).or_insert((Type::Number, None));
                }
            }
            for (element, key) in [("data", "id"), ("assign", "location"), ("param", "name")] {
                for (name, code) in root
                    .all_named(element)
                    .filter_map(|found| Some((found.required(key).text, found.attribute("expr")?)))
                {
                    let is_wanted = match element {
                        "param" => !self.names.fields.contains_key(name),
                        _ => {
                            !self.names.variables.contains_key(name)
                                && (element == "data" || bare.contains(name))
                        }
                    };
                    let Some(kind) = is_wanted.then(|| self.type_of(code)).flatten() else { continue };
                    if element == "param" {
                        self.names.fields.insert(name.to_owned(), kind);
                    } else {
                        self.names.variables.insert(name.to_owned(), (kind, None));
                    }
                }
            }
        }
        self.model.slots.clear();
    }

    fn type_of(&mut self, code: Attribute<'a>) -> Option<Type> {
        let mut scope = ChartScope { model: &mut self.model, names: &mut self.names, owner: None };
        Some(
            Compiler::new(code.text, self.vocabulary, &mut scope).and_then(Compiler::expression).ok()?.kind(),
        )
    }
}
