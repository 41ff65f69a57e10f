//! What may be typed in a file of trees.

use super::{Content, Region, content, has_long_form, is_subtree, kind_of, regions};
use crate::completer::Completer;
use crate::host_words::describe_port;
use crate::index::{Kind, MAIN_TREE};
use crate::language::Language;
use crate::languages::expressions;
use crate::syntax::decoded::Decoded;
use crate::syntax::expression::{self, Spelling};
use crate::syntax::xml::{Attribute, Element, Spot, Xml};
use crate::{builtins, host_words};

pub fn complete(completer: &mut Completer<'_>) -> Option<usize> {
    let xml = &Xml::parse(completer.text());
    let regions = regions(xml);
    match xml.spot(completer.at)? {
        Spot::Tag(None) => completer.builtin(Kind::Element, "", "root"),
        Spot::Tag(Some(parent)) => {
            let children: &[&str] = match (regions[parent], xml.elements[parent].tag) {
                (Region::Tree(_), _) | (Region::Top, "BehaviorTree") => {
                    nodes(completer);
                    &[]
                }
                (Region::Top, "TreeNodesModel") => {
                    &["SubTree", "Action", "Condition", "Decorator", "Control"]
                }
                (Region::Top, _) => &["BehaviorTree", "include", "TreeNodesModel"],
                (Region::Model, _) => &["input_port", "output_port", "inout_port"],
            };
            children.iter().for_each(|child| completer.builtin(Kind::Element, "", child));
        }
        Spot::EndTag(tag) => completer.values(Kind::Element, [tag]),
        Spot::AttributeName(element) => attributes(completer, &xml.elements[element], regions[element]),
        Spot::Value(element, attribute) => {
            return in_value(completer, (xml, &xml.elements[element]), regions[element], attribute);
        }
        Spot::Text(..) => return None,
    }
    Some(completer.word_start("-.:"))
}

fn nodes(completer: &mut Completer<'_>) {
    completer.host(Kind::Node);
    completer.own(Kind::Node, None);
    completer.builtins(Kind::Node);
}

fn attributes(completer: &mut Completer<'_>, element: &Element<'_>, region: Region<'_>) {
    let (kind, at) = (kind_of(element), completer.at);
    let is_free = |name: &str| element.attribute(name).is_none_or(|given| given.name_span.end == at);
    let is_node = matches!(region, Region::Tree(_));
    if (is_subtree(element) || has_long_form(element)) && is_free("ID") {
        completer.values(Kind::Attribute, ["ID"]);
    }
    if let Some(word) =
        host_words::find(completer.words, Language::Tree, Kind::Node, kind).filter(|_| is_node)
    {
        for port in word.parameters.iter().filter(|port| is_free(&port.name)) {
            completer.add(Kind::Port, &port.name, &port.kind, &describe_port(port));
        }
        if word.gives.as_ref().is_some_and(|kind| kind != "boolean") && is_free("result") {
            completer.builtin(Kind::Port, "", "result");
        }
    }
    if let Some(tree) = element.value("ID").filter(|_| is_node && is_subtree(element)) {
        let keys = completer.names(Kind::Key, Some(tree), Some(0));
        completer.values(Kind::Key, keys.into_iter().map(|key| key.0).filter(|key| is_free(key)));
    }
    let (table, of_table) = if is_node { (Kind::Node, Kind::Port) } else { (Kind::Element, Kind::Attribute) };
    for name in builtins::parameters(Language::Tree, table, "", kind).filter(|name| is_free(name)) {
        completer.builtin(if name.starts_with('_') { Kind::Attribute } else { of_table }, kind, name);
    }
    completer.builtins_where(Kind::Attribute, |name| is_node && is_free(name));
}

fn in_value<'a>(
    completer: &mut Completer<'_>,
    (xml, element): (&Xml<'a>, &Element<'a>),
    region: Region<'_>,
    Attribute { name, value, .. }: &Attribute<'a>,
) -> Option<usize> {
    let (kind, before) = (kind_of(element), value.before(completer.at));
    let word = host_words::find(completer.words, Language::Tree, Kind::Node, kind);
    let (tree, content) =
        (if let Region::Tree(tree) = region { Some(tree) } else { None }, content(kind, word, name));
    let file = |element: &Element<'a>| element.value("file").unwrap_or_default().to_owned();
    match (kind, *name, tree) {
        ("root", "main_tree_to_execute", _) | ("SubTree" | "SubTreePlus", "ID", _) => {
            completer.own(Kind::Tree, None)
        }
        (_, "ID", Some(_)) => nodes(completer),
        ("include", "path", _) => completer.paths(&[".xml"]),
        ("Choose", "file", _) => completer.paths(&[".toml", ".csv"]),
        ("Achieve", "file", _) => completer.paths(&[".asl"]),
        ("Choose", "choice", _) => completer.of_file(Kind::Lottery, None, &file(element)),
        ("Achieve", "goal", _) if !before.contains('(') => {
            completer.of_file(Kind::Goal, None, &file(element))
        }
        (_, "name", _) => {
            let choose = xml.parent(element).filter(|parent| kind_of(parent) == "Choose")?;
            completer.of_file(Kind::Option, choose.value("choice"), &file(choose));
        }
        (_, _, Some(tree)) if content == Content::Script => return in_script(completer, tree, value, before),
        (_, _, Some(tree)) if let Some(code) = before.trim_start().strip_prefix('{') => {
            return in_script(completer, tree, value, Some(code).filter(|code| !code.contains('}'))?);
        }
        (_, _, Some(tree)) if content != Content::Value => completer.own(Kind::Key, Some(tree)),
        _ => {
            let declared = word.into_iter().flat_map(|word| &word.parameters).find(|port| port.name == *name);
            completer.values(Kind::Value, declared.into_iter().flat_map(|port| &port.choices));
            if declared.is_some_and(|port| port.kind.starts_with("bool")) {
                completer.values(Kind::Value, ["true", "false"]);
            }
            for table in [Kind::Port, Kind::Attribute].into_iter().filter(|_| word.is_none()) {
                completer.values(Kind::Value, builtins::parameters(Language::Tree, table, kind, name));
            }
            // Where the port lists no values, it most likely reads an entry or a fact.
            if tree.is_some() && completer.is_empty() {
                let keys = completer.names(Kind::Key, tree, Some(0));
                completer.values(Kind::Key, keys.into_iter().map(|key| format!("{{{}}}", key.0)));
                for word in completer.words {
                    if let Some(fact) = host_words::spell(Language::Tree, Kind::Fact, word) {
                        completer.add(
                            Kind::Fact,
                            &format!("{{{fact}}}"),
                            &host_words::signature(word),
                            &word.about,
                        );
                    }
                }
            }
        }
    }
    Some(value.span.start)
}

/// `code` is a slice of the value that ends at the cursor.
fn in_script(completer: &mut Completer<'_>, tree: &str, value: &Decoded, code: &str) -> Option<usize> {
    let spot = expression::spot(code, Spelling::Script)?;
    if let expression::Spot::Name(typed) = spot {
        let is_main = code[..code.len() - typed.len()].ends_with('@');
        completer.own(Kind::Key, Some(if is_main { MAIN_TREE } else { tree }));
    }
    Some(expressions::complete(completer, value, spot))
}
