//! Where each `key = value` of a TOML file is written, and where another would go.

use std::ops::Range;

use toml_edit::{Document, Key, Table, Value};

/// The top of the file, what follows a header, or a table in braces.
struct Section {
    path: Vec<String>,
    /// Of its header, or of its braces.
    span: Range<usize>,
    is_inline: bool,
    /// The whole path of each, and its text from its key to the end of its value.
    statements: Vec<(Vec<String>, Range<usize>)>,
}

pub struct Sections<'a> {
    text: &'a str,
    /// In the order of the file.
    all: Vec<Section>,
}

impl<'a> Sections<'a> {
    pub fn of(document: &'a Document<&str>) -> Sections<'a> {
        let mut sections = Sections { text: document.raw(), all: Vec::new() };
        sections.read_table(document.as_table(), Vec::new());
        sections.all.sort_by_key(|section| section.span.start);
        sections
    }

    fn read_table(&mut self, table: &Table, path: Vec<String>) {
        if path.is_empty() || !(table.is_dotted() || table.is_implicit()) {
            let start = table.span().filter(|_| !path.is_empty()).map(|span| span.start);
            let span = start.map_or(0..0, |start| start..self.line_end(start));
            self.read_section(path.clone(), span, false, table.get_values());
        }
        for (key, inner) in table.iter().filter_map(|(key, item)| Some((key, item.as_table()?))) {
            self.read_table(inner, [&path[..], &[key.to_owned()]].concat());
        }
    }

    fn read_section(
        &mut self,
        path: Vec<String>,
        span: Range<usize>,
        is_inline: bool,
        mut values: Vec<(Vec<&Key>, &Value)>,
    ) {
        values.sort_by_key(|(_, value)| value.span().map(|span| span.start));
        let (mut statements, mut end) = (Vec::new(), if is_inline { span.start + 1 } else { span.end });
        let index = self.all.len();
        self.all.push(Section { path: path.clone(), span, is_inline, statements: Vec::new() });
        for (keys, value) in values {
            let whole: Vec<String> =
                path.iter().cloned().chain(keys.iter().map(|key| key.get().to_owned())).collect();
            let (start, own) = (self.next_word(end), value.span().unwrap_or_default());
            end = own.end;
            if let Some(inner) = value.as_inline_table() {
                self.read_section(whole.clone(), own, true, inner.get_values());
            }
            statements.push((whole, start..end));
        }
        self.all[index].statements = statements;
    }

    /// Past spaces, commas and comments.
    fn next_word(&self, at: usize) -> usize {
        let mut rest = self.text[at..].trim_start_matches([' ', '\t', '\n', ',']);
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |line| line.1).trim_start_matches([' ', '\t', '\n', ',']);
        }
        self.text.len() - rest.len()
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }

    fn end_of(&self, section: &Section) -> usize {
        section.statements.last().map_or(section.span.end, |last| self.line_end(last.1.end))
    }

    /// Whether a new table in this one should have a header, as its others have.
    pub fn has_headers_in(&self, parent: &[String]) -> bool {
        let is_below =
            |it: &Section| !it.is_inline && it.path.len() > parent.len() && it.path.starts_with(parent);
        parent.is_empty() || self.all.iter().any(is_below)
    }

    pub fn add_section(&self, parent: &[String], header: &str, lines: &[String]) -> (Range<usize>, String) {
        let last = self.all.iter().rfind(|it| !it.is_inline && it.path.starts_with(parent));
        let at = last.map_or(self.text.len(), |last| self.end_of(last));
        let text = [&[header.to_owned()], lines].concat().join("\n");
        (at..at, if at == 0 { text + "\n" } else { format!("\n\n{text}") })
    }

    /// Whether a table is there only because headers name tables inside it.
    pub fn lacks_a_header(&self, table: &[String]) -> bool {
        self.has_headers_in(table) && self.all.iter().all(|section| section.path != table)
    }

    /// Before the first table inside it, and that one's comments.
    pub fn add_header(&self, table: &[String], lines: &str) -> (Range<usize>, String) {
        let first = self.all.iter().find(|section| section.path.starts_with(table));
        let mut at = first.map_or(0, |first| self.line_start(first.span.start));
        while at > 0 && self.text[self.line_start(at - 1)..].starts_with('#') {
            at = self.line_start(at - 1);
        }
        (at..at, format!("{lines}\n\n"))
    }

    /// `write` is told how many keys of the path the section already stands for.
    pub fn add_statement(
        &self,
        parent: &[String],
        write: impl Fn(usize) -> String,
    ) -> (Range<usize>, String) {
        let holders = self.all.iter().filter(|section| parent.starts_with(&section.path));
        let section = holders.max_by_key(|section| section.path.len()).unwrap_or(&self.all[0]);
        let sibling =
            section.statements.iter().rfind(|it| it.0.starts_with(parent)).or(section.statements.last());
        let new = write(section.path.len());
        match (section.is_inline, sibling.map(|sibling| sibling.1.clone())) {
            (true, Some(last)) => (last.end..last.end, format!(", {new}")),
            (true, None) => (section.span.clone(), format!("{{ {new} }}")),
            (false, Some(last)) => {
                let (indent, at) =
                    (&self.text[self.line_start(last.start)..last.start], self.line_end(last.end));
                (at..at, format!("\n{indent}{new}"))
            }
            (false, None) if section.path.is_empty() => (0..0, new + "\n"),
            (false, None) => (section.span.end..section.span.end, format!("\n{new}")),
        }
    }

    /// What to cut to remove the last statement or section that writes a key, with its comma or its lines.
    pub fn last_place_of(&self, path: &[String]) -> Option<Range<usize>> {
        let lines =
            |start: usize, end: usize| self.line_start(start)..(self.line_end(end) + 1).min(self.text.len());
        self.all.iter().rev().find_map(|section| {
            if section.path.starts_with(path) {
                let whole = lines(section.span.start, self.end_of(section));
                let gap = usize::from(self.text[..whole.start].ends_with("\n\n"));
                return (!section.is_inline).then_some(whole.start - gap..whole.end);
            }
            let index = section.statements.iter().rposition(|statement| statement.0.starts_with(path))?;
            let own = section.statements[index].1.clone();
            let after = self.text[own.end..].trim_start_matches([' ', '\t']).strip_prefix(',');
            Some(match (index.checked_sub(1), after) {
                _ if !section.is_inline => lines(own.start, own.end),
                (_, Some(after)) => own.start..self.text.len() - after.trim_start_matches(' ').len(),
                (Some(before), _) if self.text[section.statements[before].1.end..own.start].trim() == "," => {
                    section.statements[before].1.end..own.end
                }
                _ => own,
            })
        })
    }
}
