use cunning_core::{Problem, Source};
use logos::{Lexer, Logos};
use rustc_hash::FxHashMap;

use super::{ARGUMENT, TOP, atom, infix, prefix, unquoted};
use crate::syntax::{DEEPEST_NESTING, MOST_TOKENS, Span, Syntax, too_many_tokens, unreadable};
use crate::term::Form;
use crate::{Symbol, Term};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\n\f\u{a0}]+")]
#[logos(skip(r"%[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"[a-z][A-Za-z0-9_]*|[;!]")]
    Name,
    #[regex(r"[-+*/\\^<>=~:.?@#&$]+", signs)]
    Signs,
    #[regex(r"'([^'\\\n]|\\[^\n]|'')*'")]
    Quoted,
    #[regex(r"[A-Z_][A-Za-z0-9_]*")]
    Variable,
    #[regex(r"[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n]|"")*""#)]
    Text,
    #[regex(r"[()\[\],|]")]
    Mark,
    End,
}

/// A block comment begins as a run of signs does, so this takes it whole, for the reader to drop.
fn signs(lexer: &mut Lexer<'_, Token>) -> bool {
    if !lexer.slice().starts_with("/*") {
        return true;
    }
    let length = lexer.source()[lexer.span().start + 2..].find("*/").map(|inner| inner + 4);
    length.inspect(|length| lexer.bump(length.saturating_sub(lexer.slice().len()))).is_some()
}

pub struct Reader<'s> {
    source: &'s Source,
    tokens: Vec<(Token, Span)>,
    at: usize,
    nesting: u32,
    slots: FxHashMap<&'s str, u32>,
    variables: u32,
}

impl<'s> Reader<'s> {
    pub fn new(source: &'s Source) -> Result<Reader<'s>, Problem> {
        let (text, mut tokens) = (source.text(), Vec::new());
        for (token, range) in Token::lexer(text).spanned() {
            let token = token.map_err(|()| source.error(range.clone(), unreadable(&text[range.start..])))?;
            if tokens.len() == MOST_TOKENS {
                return Err(source.error(range, too_many_tokens()));
            }
            if !text[range.clone()].starts_with("/*") {
                tokens.push((token, Span { file: 0, start: range.start as u32, end: range.end as u32 }));
            }
        }
        let end = tokens.last().map_or(0, |last| last.1.end);
        tokens.push((Token::End, Span { file: 0, start: end, end }));
        Ok(Reader { source, tokens, at: 0, nesting: 0, slots: FxHashMap::default(), variables: 0 })
    }

    pub fn is_done(&self) -> bool {
        self.tokens[self.at].0 == Token::End
    }

    /// A term that ends in a full stop, and the count of its variables.
    pub fn clause(&mut self) -> Result<(Syntax, u32), Problem> {
        self.slots.clear();
        let syntax = self.term(TOP)?;
        self.require(".", "an operator, `,` or `.`")?;
        Ok((syntax, std::mem::take(&mut self.variables)))
    }

    /// The whole text as one term, with or without a full stop.
    pub fn only_term(mut self) -> Result<Syntax, Problem> {
        let syntax = self.term(TOP)?;
        self.eat(".");
        if self.is_done() { Ok(syntax) } else { Err(self.expected("the end of the term")) }
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    fn text(&self) -> &'s str {
        &self.source.text()[self.span().range()]
    }

    /// Whether no space comes before the next token.
    fn is_joined(&self) -> bool {
        self.tokens[self.at - 1].1.end == self.span().start
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.text() == text;
        self.at += usize::from(found);
        found
    }

    fn require(&mut self, text: &str, what: &str) -> Result<(), Problem> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(what)) }
    }

    fn expected(&self, what: &str) -> Problem {
        let found = if self.is_done() {
            "but the text ends".to_owned()
        } else {
            format!("found `{:.40}`", self.text())
        };
        let problem = self.source.error(self.span().range(), format!("expected {what}, {found}"));
        match self.text() {
            "<=" => problem.with_help("Prolog spells that `=<`"),
            "(" => problem
                .with_help("arguments follow a name that starts with a small letter, with no space between"),
            _ => problem,
        }
    }

    fn checked(&self, term: Term, parts: Vec<Syntax>, start: Span) -> Result<Syntax, Problem> {
        let span = start.to(self.tokens[self.at - 1].1);
        let term = term.checked().map_err(|trouble| self.source.error(span.range(), trouble.to_string()))?;
        Ok(Syntax { term, span, parts })
    }

    fn structure(&self, name: Symbol, parts: Vec<Syntax>, start: Span) -> Result<Syntax, Problem> {
        let arguments = parts.iter().map(|part| part.term.clone()).collect();
        self.checked(Term::compound(name, Form::Plain, arguments, Term::Nil), parts, start)
    }

    fn term(&mut self, highest: u16) -> Result<Syntax, Problem> {
        if self.nesting == DEEPEST_NESTING {
            let message = format!("this is nested deeper than the limit of {DEEPEST_NESTING}");
            return Err(self.source.error(self.span().range(), message));
        }
        self.nesting += 1;
        let (start, mut own) = (self.span(), 0);
        let mut left = self.operand(highest)?;
        while let Some((priority, _, right)) =
            infix(self.text()).filter(|found| found.0 <= highest && own <= found.1)
        {
            let name = self.text();
            // A long conjunction groups to the right, and must not count as nesting.
            let (mut chain, is_chained) = (Vec::new(), right == priority && priority > ARGUMENT);
            while (is_chained || chain.is_empty()) && self.eat(name) {
                let next = self.term(right - u16::from(is_chained))?;
                chain.push(std::mem::replace(&mut left, next));
            }
            while let Some(earlier) = chain.pop() {
                let from = if chain.is_empty() { start } else { earlier.span };
                left = self.structure(Symbol::new(name), vec![earlier, left], from)?;
            }
            own = priority;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self, highest: u16) -> Result<Syntax, Problem> {
        let ((token, start), text) = (self.tokens[self.at], self.text());
        if !self.begins_a_term() {
            return Err(self.expected("a term"));
        }
        self.at += 1;
        let term = match (token, text) {
            (Token::Number, _) => self.number(text, start)?.into(),
            (_, "-") if self.tokens[self.at].0 == Token::Number && self.is_joined() => {
                let (digits, span) = (self.text(), self.span());
                self.at += 1;
                (-self.number(digits, span)?).into()
            }
            (Token::Text, _) => Term::text(unquoted(text)),
            (Token::Variable, _) => {
                let fresh = self.variables;
                let slot = if text == "_" { fresh } else { *self.slots.entry(text).or_insert(fresh) };
                self.variables += u32::from(slot == fresh);
                Term::Variable(slot, Symbol::new(text))
            }
            (_, "[") => return self.list(start),
            (_, "(") => {
                let inner = self.term(TOP)?;
                return self.require(")", "an operator, `,` or `)`").map(|()| inner);
            }
            (Token::Quoted, _) => return self.named(atom(&unquoted(text)), highest, start),
            _ => return self.named(Symbol::new(text), highest, start),
        };
        self.checked(term, Vec::new(), start)
    }

    fn number(&self, digits: &str, span: Span) -> Result<f64, Problem> {
        let is_exact = |number: &f64| {
            digits.contains(['.', 'e', 'E']) || *number < (1u64 << f64::MANTISSA_DIGITS) as f64
        };
        let number = digits.parse().ok().filter(|number: &f64| number.is_finite() && is_exact(number));
        number.ok_or_else(|| self.source.error(span.range(), "this number is too large to hold exactly"))
    }

    fn begins_a_term(&self) -> bool {
        !self.is_done() && !matches!(self.text(), ")" | "]" | "," | "|" | ".")
    }

    fn named(&mut self, name: Symbol, highest: u16, start: Span) -> Result<Syntax, Problem> {
        let mut parts = Vec::new();
        if self.is_joined() && self.eat("(") {
            parts = self.arguments()?;
            self.require(")", "an operator, `,` or `)`")?;
        } else if let Some(priority) = prefix(name.name())
            && self.begins_a_term()
            && (infix(self.text()).is_none() || prefix(self.text()).is_some())
        {
            parts.push(self.term(priority.min(highest))?);
        }
        self.structure(name, parts, start)
    }

    fn arguments(&mut self) -> Result<Vec<Syntax>, Problem> {
        let mut parts = vec![self.term(ARGUMENT)?];
        while self.eat(",") {
            parts.push(self.term(ARGUMENT)?);
        }
        Ok(parts)
    }

    fn list(&mut self, start: Span) -> Result<Syntax, Problem> {
        let parts = if self.text() == "]" { Vec::new() } else { self.arguments()? };
        let tail = if self.eat("|") { self.term(ARGUMENT)?.term } else { Term::Nil };
        self.require("]", "an operator, `,` or `]`")?;
        self.checked(Term::chain(parts.iter().map(|part| part.term.clone()).collect(), tail), parts, start)
    }
}
