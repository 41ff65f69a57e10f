//! Where variables are declared, and what may be assigned to them.

use std::ops::Range;

use cunning_expr::{Assignment, Command, Dialect, Expr, Host, Local, Path, Type, Value, names_set_by};

use super::Loader;
use super::inference::widen;
use super::xml::{Attribute, Element};
use crate::model::{LateBinding, ROOT, Slot, Variable};
use crate::statement::{Block, Code, Statement};

const MOST_VARIABLES: usize = 1024;
const RESERVED: [&str; 8] =
    ["true", "false", "null", "undefined", "Infinity", "typeof", "_event", "timeInState"];

/// A variable, or the part of it at these keys. `None` stands for any key.
type Part = (usize, Vec<Option<Value>>);

/// What a chart does with lists and records. We copy them where JavaScript shares them, which shows only if one that
/// was copied is then changed.
#[derive(Default)]
pub(super) struct Sharing {
    copied: Vec<Part>,
    changed: Vec<(Part, Range<usize>)>,
}

impl<'a, H: Host> Loader<'a, H> {
    pub(super) fn read_variables(&mut self, root: Element<'a>) {
        self.names.next_word = self.model.layout.active.end;
        let is_late = self.one_of(root, "binding", &["early", "late"]) == Some("late");
        let holders = self.elements.iter().enumerate().flat_map(|(state, element)| {
            element.children_named("datamodel").flat_map(Element::children).map(move |data| (state, data))
        });
        let mut declared: Vec<(usize, Element<'a>)> = holders.collect();
        declared.sort_by_key(|(state, data)| (is_late && *state != ROOT, data.span().start));
        for (state, data) in declared {
            self.read_data(data, Some(state).filter(|&state| is_late && state != ROOT));
        }
        let mut implied = Vec::new();
        for element in root.all() {
            let named = ["item", "index"].into_iter().filter_map(|name| element.attribute(name));
            implied.extend(named.map(|name| (name.text, name.span())));
        }
        for (holder, script) in
            root.all().flat_map(|it| it.children_named("script").map(move |script| (it, script)))
        {
            let is_implicit = holder.name() == "scxml" || self.names.dialect != Dialect::JavaScript;
            for text in script.texts() {
                let names = names_set_by(text.text, self.names.dialect, is_implicit);
                implied.extend(names.into_iter().map(|name| (name, text.part(name).span())));
            }
        }
        for (name, span) in implied {
            if !self.names.variables.contains_key(name) {
                self.declare(name, span, None, None);
            }
        }
    }

    fn read_data(&mut self, data: Element<'a>, late: Option<usize>) {
        let id = data.required("id");
        if self.names.variables.contains_key(id.text) {
            let message =
                format!("`{}` is declared twice; every variable belongs to the whole chart", id.text);
            return self.error(id.span(), message);
        }
        let read_before = self.names.read.len();
        let initial = self.value_of(data, ROOT);
        if let Some(initial) = initial.as_ref().filter(|initial| !self.names.is_guess(initial)) {
            widen(self.names.inferred.variables.entry(id.text.to_owned()).or_default(), initial.kind());
        }
        let inputs = self.names.read[read_before..].to_vec();
        self.declare(id.text, id.span(), initial.map(|initial| (initial, inputs)), late);
    }

    fn declare(
        &mut self,
        name: &str,
        span: Range<usize>,
        initial: Option<(Code, Vec<usize>)>,
        late: Option<usize>,
    ) {
        let is_name = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'))
            && !name.starts_with(char::is_numeric)
            && !RESERVED.contains(&name);
        if !is_name {
            return self.error(span, format!("`{name}` cannot be the name of a variable"));
        } else if self.model.variables.len() == MOST_VARIABLES {
            return self
                .error(span, format!("the chart has more than the limit of {MOST_VARIABLES} variables"));
        }
        let given = self.invocation.given.iter().filter(|given| given.0.as_str() == name);
        let known = self.names.inferred.variables.entry(name.to_owned()).or_default();
        let is_setting = given.map(|given| widen(known, given.1)).count() == 0;
        let kind = known.unwrap_or(Type::Any);
        let word = match kind {
            Type::Any => self.model.layout.data,
            _ => self.names.take_words(kind.words()),
        };
        self.model.layout.data += usize::from(kind == Type::Any);
        let late = late.map(|state| LateBinding { state, is_bound: self.names.take_words(1) });
        let (initial, inputs) = initial.unzip();
        self.names.variables.insert(name.to_owned(), self.model.variables.len());
        let (name, inputs) = (name.to_owned(), inputs.unwrap_or_default());
        self.model.variables.push(Variable { name, kind, word, initial, inputs, is_setting, late });
    }

    /// The `expr` of an element, or else its text: JSON, or a string whose spaces are evened out.
    pub(super) fn value_of(&mut self, element: Element<'a>, owner: usize) -> Option<Code> {
        let texts: Vec<Attribute<'a>> = element.texts().collect();
        let text = match (element.attribute("expr"), &texts[..]) {
            (code, []) => return self.expression(code?, owner),
            (None, [text]) => *text,
            _ => {
                let message = format!("`<{}>` takes an `expr` or one piece of text", element.name());
                self.error(element.span(), message);
                return None;
            }
        };
        if text.text.starts_with(['[', '{']) {
            return self.expression(text, owner);
        }
        let read = self.names.read.len();
        let literal = self.try_compile(text.text, owner, |compiler| compiler.expression()).ok();
        let words = || Expr::string(&text.text.split_whitespace().collect::<Vec<_>>().join(" "));
        self.names.read.truncate(read);
        Some(Code { expr: literal.filter(Expr::is_literal).unwrap_or_else(words), span: text.span() })
    }

    fn variable_at(&self, local: Local) -> Option<usize> {
        if let Slot::Variable { index, .. } = self.model.slots[local.0 as usize] { Some(index) } else { None }
    }

    /// `None`, with an error, if it is not a variable.
    fn location(&mut self, location: Attribute<'a>, owner: usize) -> Option<Expr> {
        let name = location.text.split(['.', '[']).next().unwrap_or_default().trim();
        if !self.names.variables.contains_key(name) {
            let known: Vec<String> = self.names.variables.keys().cloned().collect();
            let message = match name {
                "_event" | "_name" | "_sessionid" | "_ioprocessors" => format!("`{name}` cannot be changed"),
                _ => format!("no `<data>` declares `{name}`"),
            };
            self.report(|source| source.error(location.span(), message).suggesting(name, known));
            return None;
        }
        let read = self.names.read.len();
        let place = self.expression(location, owner)?.expr;
        self.names.read.remove(read);
        Some(place)
    }

    /// A whole variable, which the engine gives values of any type.
    pub(super) fn receiver(&mut self, location: Attribute<'a>) -> Option<usize> {
        self.location(location, ROOT)?;
        let Some(&index) = self.names.variables.get(location.text) else {
            self.error(location.span(), "this must be a whole variable");
            return None;
        };
        self.names.inferred.learn_variable(location.text, Type::Any);
        self.model.variables[index].is_setting = false;
        Some(index)
    }

    pub(super) fn assign(&mut self, element: Element<'a>, owner: usize) -> Option<Statement> {
        let location = element.required("location");
        let place = self.location(location, owner)?;
        if element.attribute("expr").or(element.texts().next()).is_none() {
            self.error(element.span(), "`<assign>` needs the attribute `expr`");
        }
        let Code { expr, span } = self.value_of(element, owner)?;
        let assignment = place.assign(expr);
        if assignment.is_none() {
            self.error(location.span(), "only a variable, or a part of a list or a record, can be set");
        }
        self.assignment(assignment?, span)
    }

    pub(super) fn script(&mut self, element: Element<'a>, owner: usize, block: &mut Block) {
        for text in element.texts() {
            for (command, span) in self.compile(text, owner, |compiler| compiler.script()).unwrap_or_default()
            {
                let span = text.part(&text.text[span]).span();
                block.extend(match command {
                    Command::Call(call) => Some(Statement::Call(call, span)),
                    Command::Assign(assignment) => self.assignment(assignment, span),
                });
            }
        }
    }

    fn assignment(
        &mut self,
        Assignment { target, value, copied }: Assignment,
        span: Range<usize>,
    ) -> Option<Statement> {
        let Some(index) = self.variable_at(target.local) else {
            self.error(span, "only a variable can be changed");
            return None;
        };
        self.note_sharing(&target, copied, &span);
        let is_guess = self.names.is_guess(&value);
        let (variable, inferred) = (&mut self.model.variables[index], &mut self.names.inferred);
        variable.is_setting = false;
        // One that starts as nothing may become anything.
        let has_type = variable.initial.as_ref().is_some_and(|it| it.constant() != Some(Value::Handle(None)));
        match (inferred.variable(&variable.name), value.kind()) {
            (Some(known), given) if known == given || known == Type::Any => {}
            _ if is_guess => {}
            (Some(known), Type::Any) if has_type && known != Type::Text && !inferred.has_data() => {}
            (Some(known), given) if has_type && given != Type::Any => {
                let message = format!("`{}` is a {known}, but this is a {given}", variable.name);
                self.error(span, message);
                return None;
            }
            (_, given) => inferred.learn_variable(&variable.name, given),
        }
        let value = Code { expr: value.cast(variable.kind), span };
        Some(match variable.kind {
            Type::Any => Statement::Store { variable: index, value },
            _ => Statement::Assign { variable: index, word: variable.word, value },
        })
    }

    fn note_sharing(&mut self, target: &Path, copied: Vec<Path>, span: &Range<usize>) {
        let part = |path: &Path| Some((self.variable_at(path.local)?, path.keys.clone()));
        let (target, sources): (_, Vec<Part>) = (part(target), copied.iter().filter_map(part).collect());
        self.sharing.copied.extend(target.clone().filter(|_| !sources.is_empty()).into_iter().chain(sources));
        self.sharing.changed.extend(target.filter(|it| !it.1.is_empty()).map(|it| (it, span.clone())));
    }

    /// A `<foreach>` copies each item of its list.
    pub(super) fn note_loop(&mut self, list: &Expr, item: usize) {
        let list = list
            .path()
            .and_then(|path| Some((self.variable_at(path.local)?, [path.keys, vec![None]].concat())));
        self.sharing.copied.extend(list.into_iter().flat_map(|list| [list, (item, Vec::new())]));
    }

    pub(super) fn check_sharing(&mut self) {
        let Sharing { mut copied, changed } = std::mem::take(&mut self.sharing);
        copied.sort_by_key(|part| part.0);
        copied.dedup();
        for ((variable, keys), span) in changed {
            let is_inside = |outer: &Part| {
                outer.1.len() < keys.len()
                    && outer.1.iter().zip(&keys).all(|(a, b)| a.zip(*b).is_none_or(|(a, b)| a == b))
            };
            let own = &copied[copied.partition_point(|part| part.0 < variable)..];
            if own.iter().take_while(|part| part.0 == variable).any(is_inside) {
                let name = &self.model.variables[variable].name;
                let message =
                    format!("this changes a list or a record that `{name}` may share with another variable");
                let help = "Cunning copies where JavaScript shares, so assign a whole new list or record";
                self.report(|source| source.error(span, message).with_help(help));
            }
        }
    }
}
