//! A chart's elements, attributes and text, each with its place. Elements of other namespaces are passed over.

use std::ops::Range;

use cunning_core::{Problem, Source};
use roxmltree::{Document, Node};

const DEEPEST: usize = 100;
const NAMESPACES: [&str; 2] = ["http://www.w3.org/2005/07/scxml", "urn:cunning"];

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    /// Where the XML starts in the source, after any blank lines.
    start: usize,
}

/// An attribute's value or an element's text, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Attribute<'a> {
    pub(super) text: &'a str,
    /// The whole value as it stands in the file, with `&lt;` and the like, and where it starts. It is empty if the
    /// file has it just as it reads.
    written: &'a str,
    start: usize,
    /// Where `text` starts in the whole decoded value.
    skipped: usize,
}

pub(super) fn parse(source: &Source) -> Result<Document<'_>, Problem> {
    cunning_core::xml::parse(source, source.text(), DEEPEST)
}

/// Each name that an element gives a value to, with that value.
pub(super) fn fields<'a>(element: Element<'a>) -> impl Iterator<Item = (Attribute<'a>, Attribute<'a>)> {
    let listed =
        element.attribute("namelist").into_iter().flat_map(Attribute::words).map(|name| (name, name));
    listed.chain(element.children_named("param").map(|param| {
        (param.required("name"), param.attribute("expr").unwrap_or_else(|| param.required("location")))
    }))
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

    pub(super) fn namespace(self) -> Option<&'a str> {
        self.node.tag_name().namespace().filter(|uri| !uri.is_empty())
    }

    pub(super) fn is_foreign(self) -> bool {
        let own = self.node.document().root_element().tag_name().namespace();
        self.namespace().is_some_and(|uri| Some(uri) != own && !NAMESPACES.contains(&uri))
    }

    fn elements(self) -> impl DoubleEndedIterator<Item = Element<'a>> + Clone {
        self.node.children().filter(Node::is_element).map(move |node| Element { node, ..self })
    }

    pub(super) fn children(self) -> impl DoubleEndedIterator<Item = Element<'a>> + Clone {
        self.elements().filter(|child| !child.is_foreign())
    }

    pub(super) fn foreign_children(self) -> impl Iterator<Item = Element<'a>> {
        self.elements().filter(|child| child.is_foreign())
    }

    pub(super) fn children_named(self, name: &str) -> impl Iterator<Item = Element<'a>> + Clone {
        self.children().filter(move |child| child.name() == name)
    }

    /// Itself and all below it, in document order, but for what is inside a `<content>`.
    pub(super) fn all(self) -> impl Iterator<Item = Element<'a>> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|it| waiting.extend(it.children().rev().filter(|_| it.name() != "content")))
        })
    }

    pub(super) fn all_named(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        self.all().filter(move |element| element.name() == name)
    }

    /// The name and the value of each that is in no namespace, and where its name is.
    pub(super) fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str, Range<usize>)> {
        self.node.attributes().filter(|found| found.namespace().is_none()).map(move |found| {
            let name = found.range_qname();
            (found.name(), found.value(), self.start + name.start..self.start + name.end)
        })
    }

    /// Its pieces of text that are not blank. A comment ends a piece.
    pub(super) fn texts(self) -> impl Iterator<Item = Attribute<'a>> {
        self.node.children().filter(Node::is_text).filter_map(move |node| {
            let (whole, from) = (node.text()?, node.range().start);
            let text = Some(whole.trim()).filter(|text| !text.is_empty())?;
            let to = node.next_sibling().map_or(self.node.range().end, |next| next.range().start);
            let (written, start) = (&node.document().input_text()[from..to], self.start + from);
            Some(match written.find(text) {
                Some(at) => Attribute { text, written: "", start: start + at, skipped: 0 },
                None => Attribute { text: whole, written, start, skipped: 0 }.part(text),
            })
        })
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

    /// An attribute that the grammar has found to be there, or else an empty one.
    pub(super) fn required(self, name: &str) -> Attribute<'a> {
        self.attribute(name).unwrap_or(Attribute {
            text: "",
            written: "",
            start: self.span().start,
            skipped: 0,
        })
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
        let offset = self.skipped + offset;
        self.start
            + if self.written.is_empty() {
                offset
            } else {
                cunning_core::xml::written_offset(self.written, offset)
            }
    }

    pub(super) fn part(self, part: &'a str) -> Attribute<'a> {
        Attribute {
            text: part,
            skipped: self.skipped + part.as_ptr().addr() - self.text.as_ptr().addr(),
            ..self
        }
    }
}
