//! A file's elements, with the place of each piece of them.

pub mod draft;
pub mod fragment;
mod splices;

use std::ops::{Index, Range};

use cunning_core::{Problem, Source};
use html_escape::decode_html_entities;
use roxmltree::Node;
use serde::Serialize;
use ts_rs::TS;

use crate::geometry::{Point, snap};

const DEEPEST: usize = 258;
const MOST_ELEMENTS: usize = 100_000;
/// Of states, arrows and nodes together.
const MOST_DRAWN: usize = 10_000;
const CHART_NAMESPACES: [&str; 2] = ["http://www.w3.org/2005/07/scxml", "urn:cunning"];
pub const PIN_NAMESPACE: &str = "urn:cunning:drawing";
/// A pin is at most this many pixels from its origin.
pub const FURTHEST_PIN: i32 = 100_000;

/// What an XML file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "drawing.ts")]
pub enum Language {
    /// SCXML.
    Chart,
    /// BehaviorTree.CPP's XML.
    Tree,
}

pub struct Xml {
    pub source: Source,
    pub language: Language,
    /// In the order of the file.
    pub elements: Vec<Element>,
    /// The attribute that holds a pin. Other interpreters pass over it.
    pub pin_name: String,
    pub declares_pins: bool,
}

pub struct Element {
    /// Without its prefix.
    pub tag: String,
    /// Whether it is another editor's.
    pub is_foreign: bool,
    pub parent: usize,
    pub children: Vec<usize>,
    /// The number of the first element after it that is not inside it.
    pub end: usize,
    pub range: Range<usize>,
    /// Of its name in its opening tag, prefix included.
    pub name: Range<usize>,
    /// From after its last attribute to the end of its opening tag.
    pub tag_end: Range<usize>,
    /// Between its tags, if it has two.
    pub content: Option<Range<usize>>,
    pub attributes: Vec<Attribute>,
}

pub struct Attribute {
    /// With its prefix.
    pub name: String,
    pub value: String,
    pub range: Range<usize>,
    pub value_range: Range<usize>,
}

impl Xml {
    /// A file with no element yet is read as if it had the root that its name calls for.
    pub fn parse_or_start(source: &Source) -> Result<Xml, Problem> {
        let language = match source.name().to_lowercase().rsplit('.').next() {
            Some("scxml") => Language::Chart,
            Some("xml") => Language::Tree,
            _ => {
                let problem =
                    Problem::new("this is not a kind of file that can be drawn").in_file(source.name());
                return Err(problem.with_help("it draws charts (.scxml) and trees (.xml)"));
            }
        };
        if !cunning_tree::syntax::masked(source.text()).trim().is_empty() {
            return Xml::parse(source.clone(), language);
        }
        let root = match language {
            Language::Chart => format!("<scxml xmlns=\"{}\" version=\"1.0\">\n</scxml>", CHART_NAMESPACES[0]),
            Language::Tree => {
                let stem = source.name().rsplit(['/', '\\']).next().and_then(|it| it.split('.').next());
                let id = fragment::identifier(stem.unwrap_or_default(), "Main");
                format!("<root BTCPP_format=\"4\">\n  <BehaviorTree ID=\"{id}\">\n  </BehaviorTree>\n</root>")
            }
        };
        let text = format!("{}\n{root}\n", source.text().trim_end());
        Xml::parse(Source::new(source.name(), text.trim_start()), language)
    }

    pub fn parse(source: Source, language: Language) -> Result<Xml, Problem> {
        let masked = (language == Language::Tree).then(|| cunning_tree::syntax::masked(source.text()));
        let text = masked.as_deref().unwrap_or(source.text());
        let document = cunning_core::xml::parse(&source, text, DEEPEST)?;
        let (root, start) = (document.root_element(), text.len() - document.input_text().len());
        let refusal = |message: String| source.error(start + root.range().start..text.len(), message);
        let expected = if language == Language::Chart { "scxml" } else { "root" };
        if root.tag_name().name() != expected {
            return Err(refusal(format!("this file must start with `<{expected}>`")));
        } else if root.descendants().filter(Node::is_element).nth(MOST_ELEMENTS).is_some() {
            return Err(refusal(format!("there are more elements than the limit of {MOST_ELEMENTS}")));
        }
        let declared = root.lookup_prefix(PIN_NAMESPACE);
        let free = if root.lookup_namespace_uri(Some("draw")).is_none() { "draw" } else { "cunning-draw" };
        let (pin_name, declares_pins) = match language {
            Language::Chart => (format!("{}:at", declared.unwrap_or(free)), declared.is_some()),
            Language::Tree => ("_at".to_owned(), true),
        };
        let mut xml = Xml { source: source.clone(), language, elements: Vec::new(), pin_name, declares_pins };
        xml.read(root, 0, start);
        let mut drawn = 0;
        let surplus = (1..xml.elements.len()).find(|&element| {
            drawn += xml.drawn_parts(element);
            drawn > MOST_DRAWN
        });
        match surplus {
            Some(at) => {
                Err(xml.error(at, format!("a drawing has at most {MOST_DRAWN} states, arrows and nodes")))
            }
            None => Ok(xml),
        }
    }

    fn drawn_parts(&self, element: usize) -> usize {
        let own = &self[element];
        match (self.language, own.tag.as_str()) {
            (Language::Tree, tag) => usize::from(!tag.ends_with("_port") && tag != "description"),
            (_, "transition") => own.words("target").count().max(1),
            (_, "state" | "parallel" | "final" | "history") => own.words("initial").count().max(1),
            _ => 0,
        }
    }

    fn read(&mut self, node: Node<'_, '_>, parent: usize, start: usize) {
        let (text, index) = (self.source.text(), self.elements.len());
        let shifted = |range: Range<usize>| start + range.start..start + range.end;
        let range = shifted(node.range());
        let written = &text[range.clone()];
        let open = &written[..fragment::tag_length(written)];
        let name = range.start + 1..range.start + open.find([' ', '\t', '\n', '/', '>']).unwrap_or(1);
        let attributes = node.attributes().map(|found| {
            let range = shifted(found.range());
            // The parser's own ranges of the two parts are wrong for a long name or much space round the `=`.
            let (name, rest) = text[range.clone()].split_once('=').unwrap_or_default();
            let value_range = (range.end + 1 - rest.trim_start().len()).min(range.end - 1)..range.end - 1;
            let value = decode_html_entities(&text[value_range.clone()]).into_owned();
            Attribute { name: name.trim().to_owned(), value, range, value_range }
        });
        let own = node.document().root_element().tag_name().namespace();
        let namespace = node.tag_name().namespace().filter(|uri| !uri.is_empty());
        let bare = open.trim_end_matches(['/', '>']).trim_end();
        let element = Element {
            tag: node.tag_name().name().to_owned(),
            is_foreign: namespace.is_some_and(|uri| Some(uri) != own && !CHART_NAMESPACES.contains(&uri)),
            parent,
            children: Vec::new(),
            end: 0,
            name,
            tag_end: range.start + bare.len()..range.start + open.len(),
            content: (open.len() < written.len())
                .then(|| range.start + open.len()..range.start + written.rfind('<').unwrap_or(open.len())),
            attributes: attributes.collect(),
            range,
        };
        self.elements.push(element);
        for child in node.children().filter(Node::is_element) {
            let next = self.elements.len();
            self.elements[index].children.push(next);
            self.read(child, index, start);
        }
        self.elements[index].end = self.elements.len();
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// Without its folders.
    pub fn file_name(&self) -> &str {
        self.source.name().rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// But for other editors' elements.
    pub fn children(&self, element: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self[element].children.iter().copied().filter(|&child| !self[child].is_foreign)
    }

    pub fn children_named(
        &self,
        element: usize,
        tag: &str,
    ) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.children(element).filter(move |&child| self[child].tag == tag)
    }

    /// Itself and all inside it.
    pub fn within(&self, element: usize) -> Range<usize> {
        element..self[element].end
    }

    /// The text of an element that has no children.
    pub fn inner_text(&self, element: usize) -> String {
        let content = self[element].content.clone().filter(|_| self[element].children.is_empty());
        let written = content.map_or("", |content| self.text()[content].trim());
        match written.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
            Some(text) => text.trim().to_owned(),
            None => decode_html_entities(written).into_owned(),
        }
    }

    pub fn pin(&self, element: usize) -> Option<Point> {
        let numbers = self[element].value(&self.pin_name)?.split_once(' ')?;
        let read =
            |text: &str| text.trim().parse::<f64>().ok().filter(|it| it.abs() <= f64::from(FURTHEST_PIN));
        Some([snap(read(numbers.0)?), snap(read(numbers.1)?)])
    }

    pub fn error(&self, element: usize, message: impl Into<String>) -> Problem {
        self.source.error(self[element].name.clone(), message)
    }
}

impl Index<usize> for Xml {
    type Output = Element;

    fn index(&self, element: usize) -> &Element {
        &self.elements[element]
    }
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Without its outer spaces. A blank one counts as absent.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.value.trim()).filter(|value| !value.is_empty())
    }

    pub fn words(&self, name: &str) -> std::str::SplitWhitespace<'_> {
        self.value(name).unwrap_or_default().split_whitespace()
    }
}
