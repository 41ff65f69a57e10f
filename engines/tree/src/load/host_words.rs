//! How the host's words are spelt as nodes.

use std::ops::RangeInclusive;

use cunning_core::{Direction, HostDeclaration, Parameter, Port, Role, Source};
use cunning_engine::{WordId, Words};
use cunning_expr::{Text, Type};

use super::blackboard::Need;
use super::built_in;
use super::files::Document;
use super::ports::{Ports, key_in};
use super::xml::Attribute;
use crate::model::{AwaitedEvent, HostPort, Op, Slot};
use crate::script::{Expr, Script};

/// The port that takes the value of a fact or a function that is no condition.
pub const RESULT: &str = "result";

/// What a tree calls a word. `None` if it has no use for it.
pub fn node_name(word: &HostDeclaration) -> Option<String> {
    match word.role {
        Role::Event => Some(format!("on_{}", word.name.replace('.', "_"))),
        Role::Fact | Role::Function | Role::Action => Some(word.name.clone()),
        role => role.is_node().then(|| word.name.clone()),
    }
}

pub fn children_of(role: Role) -> RangeInclusive<usize> {
    match role {
        Role::Control => 1..=usize::MAX,
        Role::Decorator => 1..=1,
        _ => 0..=0,
    }
}

/// A leaf for each one that the files use and nothing declares, with every port that they give it.
pub fn stand_ins(sources: &[Source], words: &Words) -> Vec<HostDeclaration> {
    let documents: Vec<Document> = sources.iter().filter_map(|source| Document::read(source).ok()).collect();
    let trees = documents.iter().flat_map(|document| document.root.children_named("BehaviorTree"));
    let known = trees.filter_map(|tree| tree.value("ID").map(str::to_owned));
    let known: std::collections::BTreeSet<String> =
        known.chain(words.declared().iter().filter_map(node_name)).collect();
    let mut found = std::collections::BTreeMap::new();
    for leaf in
        documents.iter().flat_map(Document::nodes).filter(|it| it.children.is_empty() && !it.is_subtree())
    {
        let kind = leaf.kind();
        let is_ours = matches!(kind, "Choose" | "Achieve");
        if known.contains(kind)
            || if is_ours { leaf.attribute("file").is_some() } else { built_in::children_of(kind).is_some() }
        {
            continue;
        }
        let word =
            found.entry(kind).or_insert_with(|| HostDeclaration::new(Role::Leaf, kind, Vec::new(), ""));
        word.runs = true;
        for given in leaf.ports() {
            if word.parameters.iter().all(|port| port.name != given.name) {
                let port = Some(Port { direction: Direction::InOut, default: None, about: String::new() });
                word.parameters.push(Parameter { port, ..Parameter::new(&given.name, "") });
            }
        }
    }
    found.into_values().collect()
}

impl Ports<'_, '_> {
    pub fn host_word(&mut self, word: WordId) -> Op {
        let declared = self.loader.words.get(word);
        match declared.role {
            Role::Event => self.event(declared),
            Role::Action => {
                let (arguments, blackboards) = (self.arguments(declared), &mut self.loader.blackboards);
                let kept = blackboards.slots.len() as u32;
                for index in (0..arguments.len()).filter(|_| declared.runs) {
                    self.loader.blackboards.add_slot(&format!("{}{index}", Slot::HIDDEN), Some(self.index));
                }
                Op::Action { word, runs: declared.runs, kept, arguments }
            }
            Role::Fact | Role::Function => self.reading(word, declared),
            _ => Op::Host {
                word,
                ports: declared.parameters.iter().map(|port| self.host_port(port)).collect(),
            },
        }
    }

    fn arguments(&mut self, declared: &HostDeclaration) -> Box<[Expr]> {
        let read = |port: &Parameter| {
            let is_text = port.kind == Type::Text.to_string();
            let found = self.optional(&port.name).filter(|_| is_text).or_else(|| self.required(&port.name));
            found.map_or(Expr::Absent, |found| self.value(found, port, Need::Port))
        };
        declared.parameters.iter().map(read).collect()
    }

    /// One that is true or false is a condition. Any other writes its value to an entry.
    fn reading(&mut self, word: WordId, declared: &HostDeclaration) -> Op {
        let given = declared.parameters.iter().filter_map(|port| self.element.value(&port.name));
        let given: Vec<&str> = given.map(|text| key_in(text, "=").unwrap_or(text)).collect();
        let written = match declared.role {
            Role::Fact => declared.name.clone(),
            _ => format!("{}({})", declared.name, given.join(", ")),
        };
        let read = Expr::Read(word, self.arguments(declared), written.as_str().into());
        let kind = self.loader.words.gives(word).unwrap_or(Type::Number);
        if kind == Type::Boolean {
            return Op::Condition(Box::new(Script::of("", written, read)));
        }
        let slot = self.required(RESULT).and_then(|found| self.output(found, &kind.to_string()));
        Op::Set { slot: slot.unwrap_or_default(), value: Box::new(read) }
    }

    fn event(&mut self, declared: &HostDeclaration) -> Op {
        let (name, loader) = (Text::new(&declared.name), &mut *self.loader);
        let index = loader.awaited.iter().position(|awaited| awaited.name == name).unwrap_or_else(|| {
            let mut add =
                |field: &str| loader.blackboards.add_slot(&format!("{}{name} {field}", Slot::HIDDEN), None);
            let fields =
                declared.parameters.iter().map(|field| (Text::new(&field.name), add(&field.name))).collect();
            loader.awaited.push(AwaitedEvent { name, slot: add(""), fields });
            loader.awaited.len() - 1
        });
        let copy = |(field, port): (usize, &Parameter)| {
            let to = self.optional(&port.name).and_then(|found| self.output(found, &port.kind))?;
            Some((self.loader.awaited[index].fields[field].1, to))
        };
        let copies = declared.parameters.iter().enumerate().filter_map(copy).collect();
        Op::Heard(self.loader.awaited[index].slot, copies)
    }

    fn host_port(&mut self, declared: &Parameter) -> HostPort {
        let (port, kind) = (declared.port.as_ref(), super::port_type::PortType::named(&declared.kind));
        let direction = port.map_or(Direction::In, |port| port.direction);
        // A model may describe a default in words, so one that is no value is left out.
        let is_a_value = |text: &&String| {
            key_in(text, "=").is_some() || direction != Direction::Out && kind.literal(text).is_ok()
        };
        let default = port
            .and_then(|port| port.default.as_ref())
            .filter(|text| !text.is_empty())
            .filter(is_a_value)
            .map(|text| {
                let span = self.element.span.clone();
                Attribute { name: declared.name.clone(), name_span: span.clone(), text: text.clone(), span }
            });
        // Groot2 writes every port, and leaves those that were not filled in empty.
        let is_given = |found: &&Attribute| !found.text.is_empty() || kind.kind() == Some(Type::Text);
        let Some(found) = self.optional(&declared.name).filter(is_given).or(default.as_ref()) else {
            return HostPort { input: Expr::Absent, output: None, kind: kind.kind() };
        };
        let input = if direction == Direction::Out {
            Expr::Absent
        } else {
            self.value(found, declared, Need::Optional)
        };
        let writes =
            direction == Direction::Out || direction == Direction::InOut && matches!(input, Expr::Entry(_));
        HostPort {
            input,
            output: writes.then(|| self.output(found, &declared.kind)).flatten(),
            kind: kind.kind(),
        }
    }
}
