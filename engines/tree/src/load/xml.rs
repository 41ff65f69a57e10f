//! A tree's XML, read as leniently as BehaviorTree.CPP reads it.

use std::ops::Range;

use cunning_core::{Problem, Source};
use html_escape::decode_html_entities;
use roxmltree::Node;

/// Of nodes, also through subtrees.
pub const DEEPEST: usize = 256;
const LONGEST_NAME: usize = 256;
const LONGEST_VALUE: usize = 16 << 10;
/// Of one file.
const MOST_ELEMENTS: usize = 100_000;

pub struct Element {
    pub tag: String,
    /// Its opening `<name`.
    pub span: Range<usize>,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    pub text: String,
}

pub struct Attribute {
    pub name: String,
    pub name_span: Range<usize>,
    pub text: String,
    /// Of its value.
    pub span: Range<usize>,
}

/// Strict XML refuses `<` and `&&` in a script, and `--` in a comment. This blanks those, and moves no byte.
pub fn masked(text: &str) -> String {
    let (mut masked, mut rest) = (String::with_capacity(text.len()), text);
    let blank = |part: &str| part.replace(['<', '&'], " ");
    while let Some(at) = rest.find('<') {
        masked += &blank(&rest[..at]);
        rest = &rest[at..];
        let aside = [("<!--", "-->"), ("<?", "?>"), ("<![CDATA[", "]]>")]
            .into_iter()
            .find(|it| rest.starts_with(it.0));
        if let Some((_, close)) = aside {
            let Some(end) = rest.find(close).map(|end| end + close.len()) else { return masked + rest };
            masked.extend(rest[..end].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            rest = &rest[end..];
            continue;
        }
        while let Some(at) = rest.find(['>', '"', '\'']) {
            let (mark, after) = (&rest[at..=at], &rest[at + 1..]);
            masked += &rest[..=at];
            rest = after;
            let Some(end) = after.find(mark).filter(|_| mark != ">") else { break };
            masked += &blank(&after[..=end]);
            rest = &after[end + 1..];
        }
        if !rest.contains('>') {
            break;
        }
    }
    masked + rest
}

pub fn parse(source: &Source) -> Result<Element, Problem> {
    let text = masked(source.text());
    let document = cunning_core::xml::parse(source, &text, DEEPEST + 2)?;
    let start = text.len() - document.input_text().len();
    if let Some(surplus) = document.descendants().filter(Node::is_element).nth(MOST_ELEMENTS) {
        let at = start + surplus.range().start;
        return Err(
            source.error(at..at + 1, format!("there are more elements than the limit of {MOST_ELEMENTS}"))
        );
    }
    read(document.root_element(), source, start)
}

fn read(node: Node<'_, '_>, source: &Source, start: usize) -> Result<Element, Problem> {
    let shifted = |range: Range<usize>| start + range.start..start + range.end;
    let decoded =
        |span: Range<usize>| decode_html_entities(source.text().get(span).unwrap_or_default()).into_owned();
    let (tag, at) = (node.tag_name().name(), start + node.range().start);
    let mut attributes = Vec::new();
    for found in node.attributes().filter(|found| found.namespace().is_none()) {
        let (name, name_span, span) =
            (found.name(), shifted(found.range_qname()), shifted(found.range_value()));
        let longest = if matches!(name, "name" | "ID") { LONGEST_NAME } else { LONGEST_VALUE };
        if name.len() > LONGEST_NAME || span.len() > longest {
            let message =
                format!("the limit is {LONGEST_NAME} bytes for a name, and {LONGEST_VALUE} for a value");
            return Err(source.error(name_span, message));
        }
        attributes.push(Attribute { name: name.to_owned(), name_span, text: decoded(span.clone()), span });
    }
    if tag.len() > LONGEST_NAME {
        return Err(source.error(at..at + 1, format!("the limit is {LONGEST_NAME} bytes for a name")));
    }
    let mut children = Vec::new();
    for child in node.children().filter(Node::is_element) {
        children.push(read(child, source, start)?);
    }
    let text =
        node.first_child().filter(Node::is_text).map(|text| decoded(shifted(text.range())).trim().to_owned());
    Ok(Element {
        tag: tag.to_owned(),
        span: at..at + 1 + tag.len(),
        attributes,
        children,
        text: text.unwrap_or_default(),
    })
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// An attribute's value without its outer spaces. A blank one counts as absent.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.text.trim()).filter(|text| !text.is_empty())
    }

    pub fn children_named(&self, tag: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// Itself and all below it, as the file has them.
    pub fn descendants(&self) -> impl Iterator<Item = &Element> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|element| waiting.extend(element.children.iter().rev()))
        })
    }

    /// Whether it is written as `<Action ID="Name">` or the like.
    pub fn is_in_long_form(&self) -> bool {
        matches!(&*self.tag, "Action" | "Condition" | "Control" | "Decorator") && self.value("ID").is_some()
    }

    pub fn is_subtree(&self) -> bool {
        matches!(&*self.tag, "SubTree" | "SubTreePlus")
    }

    /// The kind of node that it is, such as `Sequence`.
    pub fn kind(&self) -> &str {
        self.value("ID").filter(|_| self.is_in_long_form()).unwrap_or(&self.tag)
    }

    /// Its attributes that neither name it nor start with `_`, as conditions and editors' notes do.
    pub fn ports(&self) -> impl Iterator<Item = &Attribute> {
        self.attributes
            .iter()
            .filter(|it| !(it.name.starts_with('_') || it.name == "name" || it.name == "ID"))
    }

    /// Its `name`, or else what best tells it from others.
    pub fn label(&self) -> &str {
        let own = match self.kind() {
            "ScriptCondition" => self.value("code").filter(|code| code.len() <= LONGEST_NAME),
            _ => self.value("ID"),
        };
        self.value("name").or(own).unwrap_or(&self.tag)
    }
}

impl Attribute {
    /// Where a part of its text is in the file, which may spell it with `&lt;` and the like.
    pub fn locate(&self, source: &Source, part: Range<usize>) -> Range<usize> {
        let written = &source.text()[self.span.clone()];
        let locate = |offset| self.span.start + cunning_core::xml::written_offset(written, offset);
        locate(part.start)..locate(part.end)
    }
}
