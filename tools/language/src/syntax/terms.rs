//! The clauses of AgentSpeak and ReSpecT, as tokens that know which term they are in.

use std::ops::Range;

use super::{quoted, run, through};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    AgentSpeak,
    Prolog,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Name,
    Variable,
    Text,
    Number,
    Sign,
}

/// The part of its clause that a token is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Head,
    /// After `:` or `:-`.
    Condition,
    /// After `<-`.
    Body,
}

/// What a token stands directly inside. Brackets that only group are seen through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Within {
    /// A clause, or braces that hold steps or a plan.
    Clause,
    /// Brackets in a clause, as after `if`.
    Brackets,
    /// The index of a name's token, and the place of the argument.
    Argument(usize, usize),
    /// A list or annotations, with the argument that holds them if any does.
    List(Option<(usize, usize)>),
}

pub struct Token<'a> {
    pub class: Class,
    /// Without any quotes.
    pub text: &'a str,
    pub within: Within,
    pub section: Section,
    /// For a name, the number of its arguments.
    pub arity: usize,
    /// The index of the token after it and its arguments.
    pub next: usize,
}

pub struct Terms<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Ranges of tokens.
    pub clauses: Vec<Range<usize>>,
    /// Whether the text ends in a comment, or in a string.
    pub ends_in_comment: bool,
    pub ends_in_text: bool,
    /// Whether the reading stopped at the limit of nesting.
    pub is_partial: bool,
}

/// Above what the engines take.
const DEEPEST: usize = 300;

const SIGNS: [&str; 19] = [
    "\\==", "=..", "=:=", "=\\=", "|&|", "|||", ":-", "<-", "<=", ">=", "=<", "==", "\\=", "\\+", "::", "**",
    "->", "@<", "@>",
];
const KEYWORDS: [&str; 9] = ["if", "elif", "else", "for", "while", "not", "div", "mod", "begin"];

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Reads the token that starts a text, and gives its length too. Keywords are signs.
fn lex(rest: &str, first: char, dialect: Dialect) -> (Class, &str, usize) {
    let is_dotted = |at: usize| {
        let goes_on = |it: char| it.is_ascii_lowercase() || at > 0 && (it.is_ascii_alphabetic() || it == '_');
        dialect == Dialect::AgentSpeak
            && rest[at..].strip_prefix('.').is_some_and(|it| it.starts_with(goes_on))
    };
    let mut length = run(rest, is_in_name);
    let class = match first {
        '"' | '\'' => {
            let (inside, length) = quoted(rest, first == '"' || dialect == Dialect::Prolog);
            return (if first == '"' { Class::Text } else { Class::Name }, inside, length);
        }
        _ if first.is_ascii_digit()
            || first == '.' && rest[1..].starts_with(|it: char| it.is_ascii_digit()) =>
        {
            if rest[length..]
                .strip_prefix('.')
                .is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()))
            {
                length += 1 + run(&rest[length + 1..], is_in_name);
            }
            Class::Number
        }
        _ if first.is_uppercase() && length > 0 || first == '_' => Class::Variable,
        _ if length > 0 || is_dotted(0) => {
            while is_dotted(length) {
                length += 1 + run(&rest[length + 1..], is_in_name);
            }
            let keywords =
                if dialect == Dialect::Prolog { &["is", "mod", "rem", "div"][..] } else { &KEYWORDS };
            if keywords.contains(&&rest[..length]) { Class::Sign } else { Class::Name }
        }
        _ => {
            length =
                SIGNS.iter().find(|sign| rest.starts_with(*sign)).map_or(first.len_utf8(), |sign| sign.len());
            Class::Sign
        }
    };
    (class, &rest[..length], length)
}

/// An open bracket.
struct Frame<'a> {
    bracket: &'a str,
    inside: Within,
    /// The name whose arguments it holds.
    owner: Option<usize>,
    /// The section to go back to.
    section: Section,
}

impl<'a> Terms<'a> {
    pub fn parse(text: &'a str, dialect: Dialect) -> Terms<'a> {
        let mut terms = Terms {
            tokens: Vec::new(),
            clauses: Vec::new(),
            ends_in_comment: false,
            ends_in_text: false,
            is_partial: false,
        };
        let line_comment = if dialect == Dialect::Prolog { "%" } else { "//" };
        let (mut rest, mut open, mut section, mut start) = (text, Vec::<Frame<'a>>::new(), Section::Head, 0);
        loop {
            let gap = run(rest, char::is_whitespace);
            let starts_line = rest[..gap].contains('\n');
            rest = &rest[gap..];
            terms.is_partial = open.len() > DEEPEST;
            let Some(first) = rest.chars().next().filter(|_| !terms.is_partial) else { break };
            if let Some((mark, close)) =
                [(line_comment, "\n"), ("/*", "*/")].iter().find(|it| rest.starts_with(it.0))
            {
                let length = rest[mark.len()..].find(close);
                terms.ends_in_comment = length.is_none();
                rest = &rest[mark.len()..];
                rest =
                    &rest[if *close == "\n" { length.unwrap_or(rest.len()) } else { through(rest, close) }..];
                continue;
            }
            // A clause that has no full stop yet ends where the next plainly begins.
            let openers = if dialect == Dialect::Prolog { &["reaction("][..] } else { &["+!", "-!", "@"] };
            let is_in_braces = || open.iter().any(|frame| frame.bracket == "{");
            let at = terms.tokens.len();
            let follows_label = section == Section::Head && dialect == Dialect::AgentSpeak;
            if starts_line
                && at > start
                && !follows_label
                && openers.iter().any(|it| rest.starts_with(it))
                && !is_in_braces()
            {
                terms.clauses.push(start..at);
                (open, section, start) = (Vec::new(), Section::Head, at);
            }
            let (class, text, length) = lex(rest, first, dialect);
            terms.ends_in_text = matches!(first, '"' | '\'') && text.len() + 1 == rest.len();
            let within = open.last().map_or(Within::Clause, |frame| frame.inside);
            terms.tokens.push(Token { class, text, within, section, arity: 0, next: at + 1 });
            rest = &rest[length..];
            if class == Class::Sign && terms.follow_sign(&mut open, &mut section, start) {
                terms.clauses.push(start..at + 1);
                (open, section, start) = (Vec::new(), Section::Head, at + 1);
            }
        }
        terms.clauses.extend((start < terms.tokens.len()).then_some(start..terms.tokens.len()));
        terms
    }

    /// Opens or closes what the last token does, and says whether it ends the clause that began at `start`.
    fn follow_sign(&mut self, open: &mut Vec<Frame<'a>>, section: &mut Section, start: usize) -> bool {
        let at = self.tokens.len() - 1;
        let (bracket, within) = (self.tokens[at].text, self.tokens[at].within);
        let name =
            at.checked_sub(1).filter(|&before| before >= start && self.tokens[before].class == Class::Name);
        let mut push = |inside, owner| open.push(Frame { bracket, inside, owner, section: *section });
        match (bracket, within) {
            (".", _) => return true,
            ("(", _) if let Some(name) = name => {
                push(Within::Argument(name, 0), Some(name));
                self.tokens[name].arity = 1;
            }
            ("(", Within::Clause) => push(Within::Brackets, None),
            ("(", _) | ("[", Within::List(_)) => push(within, None),
            ("[", Within::Argument(name, place)) => push(Within::List(Some((name, place))), None),
            ("[", _) => push(Within::List(None), None),
            ("{", _) => {
                push(Within::Clause, None);
                *section = if at == start { Section::Head } else { Section::Body };
            }
            (")" | "]" | "}", _) if let Some(frame) = open.pop() => {
                *section = frame.section;
                if let Some(name) = frame.owner {
                    self.tokens[name].next = at + 1;
                    self.tokens[name].arity -= usize::from(at == name + 2);
                }
                return open.is_empty() && self.sign(start) == "{";
            }
            (",", _) if let Some(Frame { inside, owner: Some(name), .. }) = open.last_mut() => {
                *inside = Within::Argument(*name, self.tokens[*name].arity);
                self.tokens[*name].arity += 1;
            }
            (":" | ":-", Within::Clause) => *section = Section::Condition,
            ("<-", Within::Clause) => *section = Section::Body,
            _ => {}
        }
        false
    }

    /// The text of a token that is a sign, and else nothing.
    pub fn sign(&self, at: usize) -> &'a str {
        self.tokens.get(at).filter(|token| token.class == Class::Sign).map_or("", |token| token.text)
    }

    /// The name that a token is an argument of, and which argument.
    pub fn call(&self, at: usize) -> Option<(&'a str, usize)> {
        let Within::Argument(name, place) = self.tokens[at].within else { return None };
        Some((self.tokens[name].text, place))
    }

    /// The names whose arguments hold a token, from the inside out, each with the place of that argument.
    pub fn holders(&self, at: usize) -> impl Iterator<Item = (usize, usize)> {
        let holder = |at: usize| match self.tokens[at].within {
            Within::Argument(name, place) | Within::List(Some((name, place))) => Some((name, place)),
            _ => None,
        };
        std::iter::successors(holder(at), move |inner| holder(inner.0))
    }

    /// The first token of one of a name's arguments.
    pub fn argument(&self, name: usize, place: usize) -> Option<&Token<'a>> {
        self.tokens[name..].iter().take(256).find(|token| token.within == Within::Argument(name, place))
    }

    /// Whether a name stands beside a relation or an operator, and so is a value and not something to prove.
    pub fn is_operand(&self, at: usize) -> bool {
        let relates =
            |sign: &str| sign == "is" || sign.contains(['=', '<', '>']) && !matches!(sign, "<-" | "->");
        relates(self.sign(at.wrapping_sub(1))) || relates(self.sign(self.tokens[at].next))
    }
}
