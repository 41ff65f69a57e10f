//! The nodes that a tree can be given: the built-in ones, the game's, and its file's other trees.

use std::collections::HashSet;

use cunning_core::{HostDeclaration, Role};
use cunning_language::{BuiltInNode, built_in_nodes};
use cunning_tree::syntax;
use serde::Serialize;
use ts_rs::TS;

use crate::diagram::ItemKind;
use crate::xml::{Language, Xml};

/// One kind of node.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "drawing.ts")]
pub struct NodeKind {
    /// Its tag, or a subtree's ID.
    pub name: String,
    /// How it is drawn.
    pub kind: ItemKind,
    /// What it does.
    pub about: String,
    /// Whether it is one of the game's words.
    pub is_hosts: bool,
    /// Its attributes.
    pub ports: Vec<Port>,
    /// How many children it can have.
    #[serde(skip)]
    pub most_children: usize,
}

/// An attribute that a node takes.
#[derive(Debug, Default, Serialize, TS)]
#[ts(export_to = "drawing.ts")]
pub struct Port {
    /// As it is written.
    pub name: String,
    /// Its type and its meaning, as far as they are declared.
    pub about: String,
    /// What a new node is given, if anything.
    pub starter: String,
}

/// A chart has none.
pub fn of(xml: &Xml, words: &[HostDeclaration]) -> Vec<NodeKind> {
    if xml.language == Language::Chart {
        return Vec::new();
    }
    // Groot2 saves a model of the game's nodes in each file.
    let model = cunning_tree::read_nodes_model(&xml.source).ok().flatten().unwrap_or_default();
    let hosts = words.iter().chain(&model).filter_map(of_word);
    let trees =
        xml.children_named(0, "BehaviorTree").filter_map(|tree| Some(of_tree(xml, xml[tree].value("ID")?)));
    let mut names = HashSet::new();
    hosts
        .chain(built_in_nodes().map(built_in))
        .filter(|node| names.insert(node.name.clone()))
        .chain(trees)
        .collect()
}

fn built_in(BuiltInNode { name, about, ports }: BuiltInNode) -> NodeKind {
    let most_children = syntax::built_in_children(name).map_or(0, |count| *count.end());
    let kind = match (name, most_children) {
        ("SubTree", _) => ItemKind::Subtree,
        ("ScriptCondition" | "WasEntryUpdated", _) => ItemKind::Condition,
        (_, 0) => ItemKind::Action,
        (_, 1) => ItemKind::Decorator,
        _ => ItemKind::Control,
    };
    let ports = ports.into_iter().map(|(name, about)| {
        let starter = match name {
            "msec" | "delay_msec" => "1000",
            "num_cycles" | "num_attempts" => "2",
            "code" | "if" if kind != ItemKind::Action => "true",
            _ => "",
        };
        Port { name: name.to_owned(), about: about.to_owned(), starter: starter.to_owned() }
    });
    let (name, about) = (name.to_owned(), about.to_owned());
    NodeKind { name, kind, about, is_hosts: false, ports: ports.collect(), most_children }
}

fn of_word(word: &HostDeclaration) -> Option<NodeKind> {
    let result = word.gives.as_deref().filter(|&kind| kind != "boolean");
    let (kind, most_children) = match word.role {
        Role::Control => (ItemKind::Control, usize::MAX),
        Role::Decorator => (ItemKind::Decorator, 1),
        _ if word.role == Role::Action || word.runs || result.is_some() => (ItemKind::Action, 0),
        _ => (ItemKind::Condition, 0),
    };
    let ports = word.parameters.iter().map(|port| {
        let kind = if port.choices.is_empty() { port.kind.clone() } else { port.choices.join(", ") };
        let about = port.port.as_ref().map_or("", |port| &port.about);
        Port {
            name: port.name.clone(),
            about: format!("{kind} {about}").trim().to_owned(),
            ..Port::default()
        }
    });
    let result = result.map(|kind| Port {
        name: "result".to_owned(),
        about: format!("the entry that gets this {kind}"),
        ..Port::default()
    });
    let (name, ports) = (syntax::node_name(word)?, ports.chain(result).collect());
    Some(NodeKind { name, kind, about: word.about.clone(), is_hosts: true, ports, most_children })
}

fn of_tree(xml: &Xml, id: &str) -> NodeKind {
    let entries =
        xml.children_named(0, "TreeNodesModel").flat_map(|model| xml.children_named(model, "SubTree"));
    let ports = entries.filter(|&entry| xml[entry].value("ID") == Some(id)).flat_map(|it| xml.children(it));
    let port = |port: usize| {
        Some(Port {
            name: xml[port].value("name")?.to_owned(),
            about: xml.inner_text(port),
            ..Port::default()
        })
    };
    NodeKind {
        name: id.to_owned(),
        kind: ItemKind::Subtree,
        about: "Runs this tree of the file.".to_owned(),
        is_hosts: false,
        ports: ports.filter_map(port).collect(),
        most_children: 0,
    }
}
