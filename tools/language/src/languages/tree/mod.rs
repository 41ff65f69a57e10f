//! The XML of BehaviorTree.CPP.

mod complete;
mod index;

use cunning_core::{Direction, HostDeclaration, Role};
use cunning_tree::syntax::HOOKS;

use crate::syntax::xml::{Element, Xml};
pub use complete::complete;
pub use index::index;

/// Where an element stands.
#[derive(Clone, Copy)]
enum Region<'x> {
    /// Outside any tree or model.
    Top,
    /// A node, with the ID of its tree.
    Tree(&'x str),
    Model,
}

/// What a port holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// A literal, or a key or an expression in braces.
    Value,
    Script,
    /// A key, with or without braces.
    Entry {
        is_written: bool,
    },
}

fn regions<'x>(xml: &'x Xml<'_>) -> Vec<Region<'x>> {
    let mut regions = Vec::new();
    for element in &xml.elements {
        regions.push(match element.parent.map(|parent| (regions[parent], &xml.elements[parent])) {
            Some((Region::Top, parent)) if parent.tag == "BehaviorTree" => {
                Region::Tree(parent.value("ID").unwrap_or_default())
            }
            Some((Region::Top, parent)) if parent.tag == "TreeNodesModel" => Region::Model,
            Some((region, _)) => region,
            None => Region::Top,
        });
    }
    regions
}

fn is_subtree(element: &Element<'_>) -> bool {
    matches!(element.tag, "SubTree" | "SubTreePlus")
}

fn has_long_form(element: &Element<'_>) -> bool {
    matches!(element.tag, "Action" | "Condition" | "Control" | "Decorator")
}

/// The kind of node that it is, such as `Sequence`.
fn kind_of<'e>(element: &'e Element<'_>) -> &'e str {
    element.value("ID").filter(|_| has_long_form(element)).unwrap_or(element.tag)
}

/// `word` is the host's, if the node is.
fn content(node: &str, word: Option<&HostDeclaration>, port: &str) -> Content {
    let Some(word) = word.filter(|_| !HOOKS.contains(&port)) else {
        return match (node, port) {
            _ if HOOKS.contains(&port) => Content::Script,
            ("Script" | "ScriptCondition", "code") | ("Precondition", "if") | ("Achieve", "goal") => {
                Content::Script
            }
            ("SetBlackboard", "output_key")
            | ("LoopInt" | "LoopBool" | "LoopDouble" | "LoopString", "value") => {
                Content::Entry { is_written: true }
            }
            ("UnsetBlackboard", "key")
            | ("SkipUnlessUpdated" | "WaitValueUpdate" | "WasEntryUpdated", "entry") => {
                Content::Entry { is_written: false }
            }
            _ => Content::Value,
        };
    };
    let is_written = word.role == Role::Event
        || port == "result" && word.gives.is_some()
        || direction(word, port) == Some(Direction::Out);
    if is_written { Content::Entry { is_written } } else { Content::Value }
}

fn direction(word: &HostDeclaration, port: &str) -> Option<Direction> {
    Some(word.parameters.iter().find(|it| it.name == port)?.port.as_ref()?.direction)
}
