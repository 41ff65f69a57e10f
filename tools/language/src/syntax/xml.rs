//! XML with tags and quotes that may not be closed, and with the `<` and `&&` that trees allow in values.

use std::ops::Range;

use super::decoded::Decoded;
use super::{run, through};

/// Above what any engine takes.
const DEEPEST: usize = 300;
const MOST_ATTRIBUTES: usize = 300;
const MOST_ELEMENTS: usize = 100_000;

pub struct Xml<'a> {
    pub text: &'a str,
    /// In the order written, so each comes after its parent.
    pub elements: Vec<Element<'a>>,
    /// Whether the reading stopped at a limit.
    pub is_partial: bool,
    /// Comments and declarations.
    asides: Vec<Range<usize>>,
    open: Vec<usize>,
}

pub struct Element<'a> {
    /// With any prefix.
    pub tag: &'a str,
    pub tag_span: Range<usize>,
    /// Of the name in its end tag.
    pub closing_span: Option<Range<usize>>,
    /// Its start tag's `>` or `/>`. It is empty if that has not been typed.
    pub tag_end: Range<usize>,
    pub span: Range<usize>,
    pub attributes: Vec<Attribute<'a>>,
    pub texts: Vec<Decoded>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

pub struct Attribute<'a> {
    pub name: &'a str,
    pub name_span: Range<usize>,
    pub value: Decoded,
}

/// What is being typed at the cursor. Elements are given by their index.
pub enum Spot<'x, 'a> {
    /// With the parent.
    Tag(Option<usize>),
    /// With the name that it must have.
    EndTag(&'a str),
    AttributeName(usize),
    Value(usize, &'x Attribute<'a>),
    Text(usize, &'x Decoded),
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.' | ':')
}

impl<'a> Xml<'a> {
    pub fn parse(text: &'a str) -> Xml<'a> {
        let (elements, asides, open, mut at) = Default::default();
        let mut xml = Xml { text, elements, is_partial: false, asides, open };
        while at < text.len() && !xml.is_partial {
            at = xml.piece(at);
        }
        xml
    }

    /// Reads one tag, text or comment, and gives its end.
    fn piece(&mut self, at: usize) -> usize {
        let (text, rest) = (self.text, &self.text[at..]);
        let aside =
            [("<!--", "-->"), ("<?", "?>"), ("<!DOCTYPE", ">")].into_iter().find(|it| rest.starts_with(it.0));
        if let Some((open, close)) = aside {
            let start = at + open.len();
            let length = text[start..].find(close);
            // One that is not closed holds a cursor at the end of the file too.
            self.asides.push(at..length.map_or(usize::MAX, |length| start + length + close.len()));
            start + through(&text[start..], close)
        } else if let Some(data) = rest.strip_prefix("<![CDATA[") {
            let start = text.len() - data.len();
            self.add_text(Decoded::plain(text, start..start + data.find("]]>").unwrap_or(data.len())));
            start + through(data, "]]>")
        } else if let Some(name) = rest.strip_prefix("</") {
            let span = at + 2..at + 2 + run(name, is_in_name);
            let end = span.end + run(&text[span.end..], char::is_whitespace);
            let end = if text[end..].starts_with('>') { end + 1 } else { span.end };
            if let Some(depth) =
                self.open.iter().rposition(|&it| self.elements[it].tag == &text[span.clone()])
            {
                self.open.drain(depth + 1..).for_each(|inner| self.elements[inner].span.end = at);
                let closed = &mut self.elements[self.open.remove(depth)];
                (closed.span.end, closed.closing_span) = (end, Some(span));
            }
            end
        } else if rest.starts_with('<') {
            self.start_tag(at)
        } else {
            let end = at + rest.find('<').unwrap_or(rest.len());
            self.add_text(Decoded::xml(text, at..end));
            end
        }
    }

    fn add_text(&mut self, piece: Decoded) {
        if let Some(&holder) = self.open.last() {
            self.elements[holder].texts.push(piece);
        }
    }

    fn start_tag(&mut self, start: usize) -> usize {
        let text = self.text;
        let tag_span = start + 1..start + 1 + run(&text[start + 1..], is_in_name);
        let (mut at, mut attributes) = (tag_span.end, Vec::new());
        let tag_end = loop {
            at += run(&text[at..], |it| !is_in_name(it) && !matches!(it, '<' | '>' | '/'));
            let name_span = at..at + run(&text[at..], is_in_name);
            self.is_partial |= attributes.len() > MOST_ATTRIBUTES;
            if name_span.is_empty() || self.is_partial {
                break at..at
                    + ["/>", ">", "/"]
                        .iter()
                        .find(|end| text[at..].starts_with(*end))
                        .map_or(0, |end| end.len());
            }
            at = name_span.end;
            let after = text[at..].trim_start().strip_prefix('=').map(str::trim_start);
            if let Some(quoted) = after.filter(|after| after.starts_with(['"', '\''])) {
                let (from, (length, is_closed)) = (text.len() - quoted.len() + 1, value_length(quoted));
                let value = Decoded::xml(text, from..from + length);
                attributes.push(Attribute { name: &text[name_span.clone()], name_span, value });
                at = from + length + usize::from(is_closed);
            }
        };
        let (index, parent, end) = (self.elements.len(), self.open.last().copied(), tag_end.end);
        let is_open = &text[tag_end.clone()] == ">" && !tag_span.is_empty();
        let (tag, span) = (&text[tag_span.clone()], start..if is_open { text.len() } else { end });
        let (closing_span, texts, children) = Default::default();
        self.elements.push(Element {
            tag,
            tag_span,
            closing_span,
            tag_end,
            span,
            attributes,
            texts,
            parent,
            children,
        });
        parent.into_iter().for_each(|parent| self.elements[parent].children.push(index));
        self.open.extend(is_open.then_some(index));
        self.is_partial |= self.open.len() > DEEPEST || index >= MOST_ELEMENTS;
        end
    }

    pub fn parent(&self, element: &Element<'a>) -> Option<&Element<'a>> {
        element.parent.map(|parent| &self.elements[parent])
    }

    pub fn children(&self, element: &Element<'a>) -> impl Iterator<Item = &Element<'a>> {
        element.children.iter().map(|&child| &self.elements[child])
    }

    pub fn spot(&self, at: usize) -> Option<Spot<'_, 'a>> {
        if self.asides.iter().any(|aside| aside.start < at && at < aside.end) {
            return None;
        }
        let index = self.elements.partition_point(|element| element.span.start < at).checked_sub(1)?;
        let element = &self.elements[index];
        if at <= element.tag_span.end {
            return Some(Spot::Tag(element.parent));
        } else if at <= element.tag_end.start {
            let is_inside = |it: &&Attribute<'a>| it.name_span.end < at && at <= it.value.span.end + 1;
            return match element.attributes.iter().find(is_inside) {
                Some(it) if it.value.span.start <= at && at <= it.value.span.end => {
                    Some(Spot::Value(index, it))
                }
                Some(_) => None,
                None => Some(Spot::AttributeName(index)),
            };
        } else if let Some(before) = self.text[..at].trim_end_matches(is_in_name).strip_suffix("</") {
            let before = Xml::parse(before);
            return before.open.last().map(|&open| Spot::EndTag(before.elements[open].tag));
        }
        let mut holders = std::iter::successors(Some(index), |&inner| self.elements[inner].parent);
        holders.find_map(|holder| {
            let mut texts = self.elements[holder].texts.iter();
            Some(Spot::Text(holder, texts.find(|it| it.span.start <= at && at <= it.span.end)?))
        })
    }
}

/// The length of the value whose quote starts a text, and whether it is closed. If it is not, the next quote opens
/// another attribute, which shows in what comes before or after that.
fn value_length(quoted: &str) -> (usize, bool) {
    let (quote, rest) = quoted.split_at(1);
    let (value, after) = rest.split_once(quote).map_or((rest, None), |(value, after)| (value, Some(after)));
    let starts_tag = |line: &str| {
        line.trim_start()
            .strip_prefix('<')
            .is_some_and(|it| it.starts_with(|it: char| it.is_alphabetic() || it == '/'))
    };
    let ends_well =
        |after: &str| after.chars().next().is_none_or(|it| it.is_whitespace() || "/><".contains(it));
    if after.is_some_and(ends_well) && !value.lines().skip(1).any(starts_tag) {
        return (value.len(), true);
    }
    let line = value.split('\n').next().unwrap_or_default();
    let own = match line.strip_suffix('=').filter(|_| after.is_some() && line == value) {
        Some(before) => before.trim_end_matches(is_in_name).strip_suffix(' ').unwrap_or(line),
        None => line,
    };
    let own = own.split("/>").next().unwrap_or(own).split("><").next().unwrap_or(own);
    (own.strip_suffix('>').unwrap_or(own).len(), false)
}

impl<'a> Element<'a> {
    /// Without any prefix.
    pub fn name(&self) -> &'a str {
        self.tag.rsplit(':').next().unwrap_or_default()
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Without its outer spaces. A blank one counts as absent.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.value.trimmed()).filter(|value| !value.is_empty())
    }

    /// Of an attribute's value, or else of the tag.
    pub fn span_of(&self, name: &str) -> Range<usize> {
        self.attribute(name).map_or(self.tag_span.clone(), |it| it.value.span_of(it.value.trimmed()))
    }
}
