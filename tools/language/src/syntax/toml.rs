//! The keys and values of TOML, from its tokens, whatever is missing between them.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

use super::decoded::Decoded;

const DEEPEST: usize = 80;
/// The engines' own limit for TOML.
const LARGEST: usize = 1 << 20;

#[derive(Default)]
pub struct Toml {
    /// Each part of a dotted key or a header is one. A key that is written twice is here twice.
    pub keys: Vec<Key>,
    pub values: Vec<Value>,
    pub comments: Vec<Range<usize>>,
    pub is_partial: bool,
    /// How things stand at the end of the text.
    pub mode: Mode,
    /// The key whose value is being read, or else the table that the next key is in.
    pub current: Option<usize>,
    /// The last header.
    table: Option<usize>,
    /// The key of each open list or inline table, and whether it is a list.
    open: Vec<(Option<usize>, bool)>,
    /// Where the header or the line's key starts.
    start: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Key,
    Header,
    Value,
}

pub struct Key {
    pub name: Decoded,
    pub is_bare: bool,
    pub parent: Option<usize>,
    /// If this is the last part of a header or a dotted key: where that starts, and where all that it holds ends.
    pub extent: Option<Range<usize>>,
}

pub struct Value {
    /// The items of a list all have the list's key.
    pub key: usize,
    /// Of a string, the inside.
    pub text: Decoded,
    pub is_string: bool,
}

impl Toml {
    pub fn parse(text: &str) -> Toml {
        let mut toml = Toml { is_partial: text.len() > LARGEST, ..Toml::default() };
        for token in toml_parser::Source::new(text).lex() {
            if toml.is_partial {
                break;
            }
            toml.take(text, token.kind(), token.span().start()..token.span().end());
        }
        toml
    }

    fn take(&mut self, text: &str, token: TokenKind, span: Range<usize>) {
        use TokenKind::*;
        match (token, self.mode) {
            (Whitespace | Eof, _) | (Dot, Mode::Key | Mode::Header) => return,
            (Comment, _) => return self.comments.push(span),
            (Newline, _) if self.open.is_empty() => return self.go_to(self.table, Mode::Key),
            (Newline, _) if let Some(&(table, false)) = self.open.last() => {
                return self.go_to(table, Mode::Key);
            }
            (Newline, _) => return,
            // In an inline table that is not closed, this still starts the next header.
            (LeftSquareBracket, Mode::Key) => {
                self.open.clear();
                self.go_to(None, Mode::Header);
            }
            (RightSquareBracket, Mode::Header) => {
                self.table = self.current;
                self.end_key(span.end);
            }
            (Equals, Mode::Key) => {
                self.end_key(span.end);
                self.mode = Mode::Value;
            }
            (LeftSquareBracket | LeftCurlyBracket, Mode::Value) => {
                self.open.push((self.current, token == LeftSquareBracket));
                self.go_to(self.current, if token == LeftSquareBracket { Mode::Value } else { Mode::Key });
            }
            (RightSquareBracket | RightCurlyBracket, _) if let Some((key, _)) = self.open.pop() => {
                self.go_to(key, Mode::Value)
            }
            (Comma, _) if let Some(&(key, is_list)) = self.open.last() => {
                self.go_to(key, if is_list { Mode::Value } else { Mode::Key })
            }
            (Atom | Dot | BasicString | LiteralString | MlBasicString | MlLiteralString, _) => {
                self.add(text, token, span.clone())
            }
            _ => {}
        }
        let holders: Vec<usize> = self.ancestors(self.current).collect();
        self.is_partial |= holders.len().max(self.open.len()) > DEEPEST;
        for holder in holders {
            self.keys[holder].extent.iter_mut().for_each(|extent| extent.end = span.end);
        }
    }

    fn go_to(&mut self, key: Option<usize>, mode: Mode) {
        (self.current, self.mode, self.start) = (key, mode, None);
    }

    fn end_key(&mut self, end: usize) {
        if let Some((key, start)) = self.current.zip(self.start.take()) {
            self.keys[key].extent = Some(start..end);
        }
    }

    fn add(&mut self, text: &str, token: TokenKind, span: Range<usize>) {
        let quote = match token {
            TokenKind::BasicString => "\"",
            TokenKind::MlBasicString => "\"\"\"",
            TokenKind::LiteralString => "'",
            TokenKind::MlLiteralString => "'''",
            _ => "",
        };
        let rest = &text[span.start + quote.len()..span.end];
        let inside = span.end - rest.len()..span.end - if rest.ends_with(quote) { quote.len() } else { 0 };
        let read =
            if quote.starts_with('"') { Decoded::toml(text, inside) } else { Decoded::plain(text, inside) };
        if self.mode != Mode::Value {
            self.start.get_or_insert(span.start);
            self.keys.push(Key { name: read, is_bare: quote.is_empty(), parent: self.current, extent: None });
            self.current = Some(self.keys.len() - 1);
        } else if let Some(key) = self.current {
            self.values.push(Value { key, text: read, is_string: !quote.is_empty() });
        }
    }

    /// A key and those that hold it, from the inside out.
    fn ancestors(&self, key: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(key, |&inner| self.keys[inner].parent)
    }

    /// The names from the top of the file down to a key.
    pub fn path(&self, key: impl Into<Option<usize>>) -> Vec<&str> {
        let mut path: Vec<&str> = self.ancestors(key.into()).map(|key| &*self.keys[key].name.text).collect();
        path.reverse();
        path
    }

    /// What is being typed at the end of a text of this length. `None` in a comment.
    pub fn spot(&self, end: usize) -> Option<Spot<'_>> {
        if self.is_partial || self.comments.last().is_some_and(|comment| comment.end == end) {
            return None;
        }
        if self.mode == Mode::Value {
            let value = self.values.last().filter(|value| value.is_string && value.text.span.end == end)?;
            return Some(Spot::Text(self.path(value.key), &value.text));
        }
        let typed = self.keys.last().filter(|key| key.name.span.end == end);
        Some(typed.map_or(Spot::Key(self.path(self.current), end), |key| {
            Spot::Key(self.path(key.parent), key.name.span.start)
        }))
    }
}

pub enum Spot<'t> {
    /// With the path of its table, and where it starts.
    Key(Vec<&'t str>, usize),
    /// A string, with the path of its key.
    Text(Vec<&'t str>, &'t Decoded),
}
