//! The XML, and which elements and attributes may stand where.

use std::ops::Range;

use cunning_core::{Problem, Source};
use roxmltree::{Document, Node};

const DEEPEST: usize = 100;
const LONGEST_NAME: usize = 256;
const LONGEST_VALUE: usize = 64 << 10;
/// The attributes that hold no names.
const FREE_TEXT: [&str; 5] = ["expr", "cond", "action", "delayexpr", "label"];
const NAMESPACES: [&str; 2] = ["http://www.w3.org/2005/07/scxml", "urn:cunning"];

const CONTENT: &str = "assign do raise send cancel if log";

/// An element's attributes, with `!` on those that it must have, and its children.
fn grammar(element: &str) -> Option<(&'static str, &'static str)> {
    Some(match element {
        "scxml" => ("version initial name datamodel binding", "state parallel final datamodel"),
        "state" => {
            ("id initial", "state parallel final history initial transition onentry onexit datamodel invoke")
        }
        "parallel" => ("id", "state parallel history transition onentry onexit datamodel invoke"),
        "final" => ("id", "onentry onexit"),
        "history" => ("id type", "transition"),
        "initial" => ("", "transition"),
        "transition" => ("event cond target type", CONTENT),
        "onentry" | "onexit" => ("", CONTENT),
        "datamodel" => ("", "data"),
        "data" => ("id! expr", ""),
        "assign" => ("location! expr!", ""),
        "do" => ("action!", ""),
        "raise" => ("event!", ""),
        "send" => ("event! id delay delayexpr target", "param"),
        "invoke" => ("src! id type", "param"),
        "param" => ("name! expr!", ""),
        "cancel" => ("sendid!", ""),
        "if" => ("cond!", "assign do raise send cancel if log elseif else"),
        "elseif" => ("cond!", ""),
        "else" => ("", ""),
        "log" => ("label expr", ""),
        _ => return None,
    })
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    /// Where the XML starts in the source, after any blank lines.
    start: usize,
}

/// An attribute's value, or one word of it.
#[derive(Clone, Copy)]
pub(super) struct Attribute<'a> {
    pub(super) text: &'a str,
    /// The whole value as it stands in the file, with `&lt;` and the like, and where it starts.
    written: &'a str,
    start: usize,
    /// Where `text` starts in the whole decoded value.
    skipped: usize,
}

pub(super) fn parse(source: &Source) -> Result<Document<'_>, Problem> {
    cunning_core::xml::parse(source, source.text(), DEEPEST)
}

impl<'a> Element<'a> {
    pub(super) fn root(document: &'a Document<'a>, source: &Source) -> Element<'a> {
        Element { node: document.root_element(), start: source.text().len() - document.input_text().len() }
    }

    pub(super) fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    /// Its opening `<name`.
    pub(super) fn span(self) -> Range<usize> {
        let rest = &self.node.document().input_text()[self.node.range()];
        let start = self.start + self.node.range().start;
        start..start + rest.find([' ', '\t', '\n', '/', '>']).unwrap_or(1)
    }

    pub(super) fn children(self) -> impl Iterator<Item = Element<'a>> {
        self.node.children().filter(Node::is_element).map(move |node| Element { node, ..self })
    }

    pub(super) fn children_named(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(move |child| child.name() == name)
    }

    /// Itself, and all below it that have this name.
    pub(super) fn all_named(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        let elements =
            self.node.descendants().filter(Node::is_element).map(move |node| Element { node, ..self });
        elements.filter(move |element| element.name() == name)
    }

    /// An attribute without its outer spaces. A blank one counts as absent.
    pub(super) fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        let found =
            self.node.attributes().find(|found| found.namespace().is_none() && found.name() == name)?;
        let (value, range) = (found.value(), found.range_value());
        let whole = Attribute {
            text: value,
            written: self.node.document().input_text().get(range.clone())?,
            start: self.start + range.start,
            skipped: 0,
        };
        Some(whole.part(value.trim())).filter(|trimmed| !trimmed.text.is_empty())
    }

    /// An attribute that [`Element::check`] has found to be there.
    pub(super) fn required(self, name: &str) -> Attribute<'a> {
        self.attribute(name).unwrap_or(Attribute {
            text: "",
            written: "",
            start: self.span().start,
            skipped: 0,
        })
    }

    /// Holds it and all below it to the grammar.
    pub(super) fn check(self, source: &Source, problems: &mut Vec<Problem>) {
        let name = self.name();
        let (attributes, children) = grammar(name).unwrap_or_default();
        let allowed = || attributes.split_whitespace().map(|attribute| attribute.trim_end_matches('!'));
        for found in self.node.attributes().filter(|found| found.namespace().is_none()) {
            let span = self.start + found.range_qname().start..self.start + found.range_qname().end;
            let mut names = found.value().split_whitespace().filter(|_| !FREE_TEXT.contains(&found.name()));
            if found.value().len() > LONGEST_VALUE || names.any(|name| name.len() > LONGEST_NAME) {
                let message =
                    format!("the limit is {LONGEST_NAME} bytes for a name, and {LONGEST_VALUE} for a value");
                problems.push(source.error(span, message));
            } else if !allowed().any(|attribute| attribute == found.name()) {
                let problem =
                    source.error(span, format!("`{}` on `<{name}>` is not supported", found.name()));
                problems.push(problem.suggesting(found.name(), allowed()));
            }
        }
        for needed in attributes.split(' ').filter_map(|attribute| attribute.strip_suffix('!')) {
            if self.attribute(needed).is_none() {
                problems
                    .push(source.error(self.span(), format!("`<{name}>` needs the attribute `{needed}`")));
            }
        }
        for node in self
            .node
            .children()
            .filter(|node| node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty()))
        {
            let written = &source.text()[self.start + node.range().start..];
            let at = source.text().len() - written.trim_start().len();
            problems.push(source.error(at..at + 1, format!("`<{name}>` cannot hold text")));
        }
        for child in self.children() {
            if problems.len() > super::MOST_PROBLEMS {
                return;
            }
            let written = &source.text()[child.span()][1..];
            let is_ours = child
                .node
                .tag_name()
                .namespace()
                .is_none_or(|uri| uri.is_empty() || NAMESPACES.contains(&uri));
            if is_ours && children.split(' ').any(|allowed| allowed == child.name()) {
                child.check(source, problems);
            } else if is_ours && grammar(child.name()).is_some() {
                let problem =
                    source.error(child.span(), format!("`<{written}>` cannot stand inside `<{name}>`"));
                problems.push(problem.suggesting("", children.split_whitespace()));
            } else {
                let problem =
                    source.error(child.span(), format!("the element `<{written}>` is not supported"));
                problems.push(problem.suggesting(child.name(), children.split_whitespace()));
            }
        }
    }
}

impl<'a> Attribute<'a> {
    pub(super) fn words(self) -> impl Iterator<Item = Attribute<'a>> {
        self.text.split_whitespace().map(move |word| self.part(word))
    }

    pub(super) fn span(self) -> Range<usize> {
        self.locate(0)..self.locate(self.text.len())
    }

    /// The offset in the file of an offset in `text`.
    pub(super) fn locate(self, offset: usize) -> usize {
        let (mut to_go, mut rest) = (self.skipped + offset, self.written);
        while let Some(entity) = rest.find('&').filter(|&entity| entity < to_go) {
            rest = rest[entity..].split_once(';').map_or("", |(_, after)| after);
            to_go -= entity + 1;
        }
        self.start + self.written.len() - rest.len().saturating_sub(to_go)
    }

    fn part(self, part: &'a str) -> Attribute<'a> {
        Attribute {
            text: part,
            skipped: self.skipped + part.as_ptr().addr() - self.text.as_ptr().addr(),
            ..self
        }
    }
}
