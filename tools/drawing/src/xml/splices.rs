//! The least changes of a text that set an attribute, or add or remove an element, in the file's own style.

use std::ops::Range;

use super::fragment::{escape, reindent};
use super::{Language, Xml};

/// Text that takes the place of a range.
pub type Splice = (Range<usize>, String);

/// A new attribute goes before any of these that comes later in the list, and before the pin.
const ATTRIBUTE_ORDER: [&str; 9] =
    ["ID", "id", "name", "initial", "event", "cond", "type", "target", "delay"];

impl Xml {
    fn line_start(&self, at: usize) -> usize {
        self.text()[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn starts_line(&self, at: usize) -> bool {
        self.text()[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|it| it == '\n')
    }

    /// Of the line that an element starts in.
    pub fn indentation(&self, element: usize) -> &str {
        let line = &self.text()[self.line_start(self[element].range.start)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// What the file indents one level by.
    pub fn indent_unit(&self) -> &str {
        let own_lines = (1..self.elements.len()).filter(|&it| self.starts_line(self[it].range.start));
        let mut units =
            own_lines.filter_map(|it| self.indentation(it).strip_prefix(self.indentation(self[it].parent)));
        units.find(|unit| !unit.is_empty()).unwrap_or("  ")
    }

    /// The lines of an element that shares them with no other, with the comments just above it and beside it.
    fn block(&self, element: usize) -> Option<Range<usize>> {
        let (text, range) = (self.text(), &self[element].range);
        let mut rest = text[range.end..].trim_start_matches([' ', '\t']);
        while rest.starts_with("<!--") {
            rest = rest.split_once("-->")?.1.trim_start_matches([' ', '\t']);
        }
        let end = text.len() - rest.strip_prefix('\n').filter(|_| self.starts_line(range.start))?.len();
        let mut start = self.line_start(range.start);
        while let Some(above) = text[..start].strip_suffix('\n')
            && let Some(comment) = above.trim_end_matches([' ', '\t']).strip_suffix("-->")
            && let Some(open) = comment.rfind("<!--").filter(|&open| self.starts_line(open))
            && !comment[open..].contains("-->")
        {
            start = self.line_start(open);
        }
        Some(start..end)
    }

    /// An element's text without its indentation, and with its comments.
    pub fn fragment(&self, element: usize) -> String {
        let range = self.block(element).unwrap_or(self[element].range.clone());
        reindent(self.text()[range].trim_end(), self.indentation(element), "")
    }

    /// With no value, it removes the attribute.
    pub fn set_attribute(&self, element: usize, name: &str, value: Option<&str>) -> Option<Splice> {
        let (text, own) = (self.text(), &self[element]);
        let space_before = |at: usize| text[..at].trim_end().len()..at;
        match (own.attribute(name), value) {
            (None, None) => None,
            (Some(old), None) => Some((space_before(old.range.start).start..old.range.end, String::new())),
            (Some(old), Some(value)) => {
                let quote = text[old.value_range.end..].chars().next().unwrap_or('"');
                (old.value != value).then(|| (old.value_range.clone(), escape(value, quote)))
            }
            (None, Some(value)) => {
                let rank = |name: &str| match ATTRIBUTE_ORDER.iter().position(|known| *known == name) {
                    _ if name == self.pin_name => usize::MAX,
                    Some(rank) if self.language == Language::Chart || rank < 3 => rank,
                    _ => ATTRIBUTE_ORDER.len(),
                };
                let later = own.attributes.iter().find(|it| element > 0 && rank(&it.name) > rank(name));
                let at = later.map_or(own.tag_end.start, |later| space_before(later.range.start).start);
                // Attributes that have a line each go on having one.
                let gap = own.attributes.last().map(|last| &text[space_before(last.range.start)]);
                let gap = gap.filter(|gap| gap.contains('\n') && later.is_none()).unwrap_or(" ");
                Some((at..at, format!("{gap}{name}=\"{}\"", escape(value, '"'))))
            }
        }
    }

    /// The prefix of the chart's own elements, with its colon.
    pub fn prefix(&self) -> &str {
        &self.text()[self[0].name.start..self[0].name.end - self[0].tag.len()]
    }

    pub fn set_tag(&self, element: usize, tag: &str) -> Vec<Splice> {
        let own = &self[element];
        let closing = own.content.as_ref().map(|content| content.end + 2 + own.name.len());
        let ends = [own.name.end].into_iter().chain(closing);
        ends.map(|end| (end - own.tag.len()..end, tag.to_owned())).collect()
    }

    pub fn set_text(&self, element: usize, text: &str) -> Splice {
        let (own, text) = (&self[element], html_escape::encode_text(text));
        match own.content.clone() {
            Some(content) => (content, text.into_owned()),
            None => (own.tag_end.clone(), format!(">{text}</{}>", &self.text()[own.name.clone()])),
        }
    }

    /// A parent that is left with nothing becomes one tag.
    pub fn remove(&self, element: usize, takes_comments: bool) -> Splice {
        let (text, own, parent) = (self.text(), &self[element].range, &self[self[element].parent]);
        let block = self.block(element);
        let range = match block.clone() {
            Some(block) if takes_comments => block,
            Some(block) if text[own.end..block.end].trim().is_empty() => {
                self.line_start(own.start)..block.end
            }
            _ => own.start..text.len() - text[own.end..].trim_start_matches([' ', '\t']).len(),
        };
        let content = parent.content.clone().unwrap_or_default();
        let (before, after) = (&text[content.start..range.start], &text[range.end..content.end]);
        let (is_first, is_last) = (before.trim().is_empty(), after.trim().is_empty());
        let range = match block {
            _ if is_first && is_last && self[element].parent > 0 => {
                return (parent.tag_end.start..parent.range.end, "/>".to_owned());
            }
            Some(_) if before.ends_with("\n\n") && (is_last || after.starts_with('\n')) => {
                range.start - 1..range.end
            }
            Some(_) if is_first && after.starts_with('\n') => range.start..range.end + 1,
            _ => range,
        };
        (range, String::new())
    }

    /// Each gives the splices, of which the last holds the fragment.
    pub fn insert_beside(
        &self,
        anchor: usize,
        is_after: bool,
        fragment: &str,
        is_spaced: bool,
    ) -> Vec<Splice> {
        let (own, parent) = (&self[anchor], self[anchor].parent);
        if let Some(block) = self.block(anchor) {
            let (lines, gap) =
                (reindent(fragment, "", self.indentation(anchor)), if is_spaced { "\n" } else { "" });
            return match is_after {
                true => vec![(block.end..block.end, format!("{gap}{lines}\n"))],
                false => vec![(block.start..block.start, format!("{lines}\n{gap}"))],
            };
        }
        let at = if is_after { own.range.end } else { own.range.start };
        let (outer, whole) = (self.indentation(parent), &self[parent].range);
        let content = self[parent].content.clone().unwrap_or_default();
        if !self.starts_line(whole.start) || self.text()[content.clone()].contains('\n') {
            return vec![(at..at, reindent(fragment, "", self.indentation(anchor)).trim_start().to_owned())];
        }
        // A parent on one line gives each child a line, now that it has several.
        let inner = format!("{outer}{}", self.indent_unit());
        let new_line =
            |at: usize, indent: &str| (self.text()[..at].trim_end().len()..at, format!("\n{indent}"));
        let breaks = self[parent].children.iter().map(|&child| new_line(self[child].range.start, &inner));
        let lines = reindent(fragment, "", &inner);
        let new = if is_after { format!("\n{lines}") } else { format!("{}\n{inner}", lines.trim_start()) };
        let mut splices: Vec<_> = breaks.chain([new_line(content.end, outer)]).collect();
        // What is put after the anchor must come before the break that follows it.
        let following = splices.iter().position(|splice| is_after && splice.0.start == at);
        let (range, rest) = following.map_or((at..at, String::new()), |index| splices.remove(index));
        splices.push((range, new + &rest));
        splices
    }

    /// After all that the parent holds.
    pub fn append(&self, parent: usize, fragment: &str) -> Vec<Splice> {
        let (own, outer) = (&self[parent], self.indentation(parent));
        let lines = reindent(fragment, "", &format!("{outer}{}", self.indent_unit()));
        vec![match &own.content {
            None => {
                (own.tag_end.clone(), format!(">\n{lines}\n{outer}</{}>", &self.text()[own.name.clone()]))
            }
            Some(content) if self.starts_line(content.end) => {
                (self.line_start(content.end)..self.line_start(content.end), format!("{lines}\n"))
            }
            Some(content) => (content.end..content.end, format!("\n{lines}\n{outer}")),
        }]
    }

    /// Whether a blank line parts it from what comes before.
    pub fn follows_a_gap(&self, element: usize) -> bool {
        self.block(element).is_some_and(|block| self.text()[..block.start].ends_with("\n\n"))
    }

    /// Puts a fragment in an element's place, between the same comments.
    pub fn replace(&self, element: usize, fragment: &str) -> Splice {
        (
            self[element].range.clone(),
            reindent(fragment, "", self.indentation(element)).trim_start().to_owned(),
        )
    }

    /// An element's text without its indentation.
    pub fn bare_fragment(&self, element: usize) -> String {
        reindent(&self.text()[self[element].range.clone()], self.indentation(element), "")
    }
}
