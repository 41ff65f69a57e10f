//! A file's trees and their nodes, and what is written on each.

use cunning_tree::syntax;

use super::palette::NodeKind;
use crate::diagram::{Item, ItemKind};
use crate::lettering::{Style, at_most, wrap_at};
use crate::xml::{Element, Xml};

const MOST_LINES: usize = 8;
/// A tree has room to its right, so a port can keep to one line.
const COLUMNS: usize = 48;

/// Whether it is written as `<Action ID="Name">` or the like.
pub fn is_in_long_form(node: &Element) -> bool {
    matches!(node.tag.as_str(), "Action" | "Condition" | "Control" | "Decorator")
        && node.value("ID").is_some()
}

/// Such as `Sequence`.
pub fn kind_of(node: &Element) -> &str {
    node.value("ID").filter(|_| is_in_long_form(node)).unwrap_or(&node.tag)
}

/// As the debugger calls it.
pub fn label_of(node: &Element) -> &str {
    let own = node.value(if kind_of(node) == "ScriptCondition" { "code" } else { "ID" });
    node.value("name").or(own).unwrap_or(&node.tag)
}

/// How a node is drawn, and how many children it can have. One that nothing declares is judged by how it is written.
pub fn shape_of(node: &Element, palette: &[NodeKind]) -> (ItemKind, usize) {
    let kind = kind_of(node);
    let declared = palette.iter().find(|known| known.name == kind).map(|it| (it.kind, it.most_children));
    let most = syntax::built_in_children(kind).map(|count| *count.end());
    match (node.tag.as_str(), declared, most) {
        ("BehaviorTree", ..) => (ItemKind::Tree, 1),
        ("SubTree" | "SubTreePlus", ..) => (ItemKind::Subtree, 0),
        (_, Some(declared), _) => declared,
        ("Decorator", ..) | (_, _, Some(1)) => (ItemKind::Decorator, 1),
        ("Condition", ..) => (ItemKind::Condition, 0),
        ("Control", ..) | (_, _, Some(2..)) => (ItemKind::Control, usize::MAX),
        _ if node.children.is_empty() => (ItemKind::Action, 0),
        _ => (ItemKind::Control, usize::MAX),
    }
}

pub fn read(xml: &Xml, palette: &[NodeKind]) -> Vec<Item> {
    let mut items = vec![Item::of(xml, 0, ItemKind::Root, 0)];
    let (main, trees) = (xml[0].value("main_tree_to_execute"), xml.children_named(0, "BehaviorTree"));
    let is_alone = trees.clone().count() == 1;
    for tree in trees {
        let index = items.len();
        read_node(xml, tree, (0, index), palette, &mut items);
        items[index].is_initial = main.map_or(is_alone, |main| Some(main) == xml[tree].value("ID"));
        items[index].home = 0;
    }
    items
}

fn read_node(
    xml: &Xml,
    element: usize,
    (parent, home): (usize, usize),
    palette: &[NodeKind],
    items: &mut Vec<Item>,
) {
    let (node, index) = (&xml[element], items.len());
    let ((kind, most_children), name, written) = (shape_of(node, palette), label_of(node), kind_of(node));
    let is_code = written == "ScriptCondition" && node.value("name").is_none();
    let (mut lines, wrap) = (Vec::new(), |text: &str, style| wrap_at(COLUMNS, text, style));
    if node.value("name").is_some() {
        lines = wrap(node.value("ID").unwrap_or(written), Style::Quiet);
    }
    for attribute in node.attributes.iter().filter(|it| !matches!(it.name.as_str(), "name" | "ID" | "_at")) {
        let (key, value) = (attribute.name.as_str(), &attribute.value);
        lines.extend(match key {
            _ if value.trim().is_empty() => Vec::new(),
            "code" if is_code && name.chars().count() <= 24 => Vec::new(),
            "code" | "if" => wrap(value, Style::Guard),
            _ => wrap(
                &format!("{key} {value}"),
                if key.starts_with('_') { Style::Guard } else { Style::Action },
            ),
        });
    }
    let badge = match kind {
        ItemKind::Tree => "",
        ItemKind::Condition => "◦",
        ItemKind::Action => "▪",
        ItemKind::Subtree => "⊞",
        ItemKind::Decorator => "◇",
        _ if written.contains("Sequence") => "→",
        _ if written.contains("Fallback") => "?",
        _ if written.contains("Parallel") => "⇉",
        _ => "◈",
    };
    items.push(Item {
        name: name.to_owned(),
        title: (is_code && !lines.is_empty()).then(|| written.to_owned()),
        badge: badge.to_owned(),
        lines: at_most(MOST_LINES, lines),
        has_room: xml.children(element).count() < most_children,
        home,
        ..Item::of(xml, element, kind, parent)
    });
    xml.children(element).for_each(|child| read_node(xml, child, (index, home), palette, items));
}
