use cunning_core::{Problem, Source};
use logos::Logos;
use rustc_hash::FxHashMap;

use super::{Scope, Span, Syntax, Token};
use crate::Symbol;
use crate::arithmetic::Function;
use crate::term::{Form, Term};

/// Brackets inside one another, or operators that group to the right.
pub const DEEPEST_NESTING: u32 = 200;

/// Each takes a few hundred bytes while it is compiled.
pub const MOST_TOKENS: usize = 1_000_000;

pub fn too_many_tokens() -> String {
    format!("the text has more words and signs than the limit of {MOST_TOKENS}")
}

pub(super) const FORMULA: u8 = 1;
const NEGATION: u8 = 3;
const RELATION: u8 = 4;
const POWER: u8 = 7;

/// An operator's precedence and form.
fn infix(sign: &str) -> Option<(u8, Form)> {
    Some(match sign {
        "|" => (FORMULA, Form::Operator),
        "&" => (2, Form::Operator),
        "<" | "<=" | ">" | ">=" | "==" | "\\==" | "=" | "=.." => (RELATION, Form::Operator),
        "+" => (5, Form::Function(Function::Add)),
        "-" => (5, Form::Function(Function::Subtract)),
        "*" => (6, Form::Function(Function::Multiply)),
        "/" => (6, Form::Function(Function::Divide)),
        "div" => (6, Form::Function(Function::Quotient)),
        "mod" => (6, Form::Function(Function::Remainder)),
        "**" => (POWER, Form::Function(Function::Power)),
        _ => return None,
    })
}

pub struct Parser<'s> {
    source: &'s Source,
    tokens: Vec<(Token, Span)>,
    /// The index of the next token.
    pub at: usize,
    nesting: u32,
    pub(super) slots: FxHashMap<&'s str, u32>,
    pub(super) variables: u32,
    pub scope: Scope,
    pub(super) is_in_arguments: bool,
}

impl<'s> Parser<'s> {
    pub fn new(source: &'s Source, file: u32) -> Result<Parser<'s>, Problem> {
        Parser::in_scope(source, file, Scope::default())
    }

    pub fn in_scope(source: &'s Source, file: u32, scope: Scope) -> Result<Parser<'s>, Problem> {
        let (text, mut tokens) = (source.text(), Vec::new());
        for (token, range) in Token::lexer(text).spanned() {
            let span = Span { file, start: range.start as u32, end: range.end as u32 };
            match token {
                Ok(Token::Comment) => {}
                _ if tokens.len() == MOST_TOKENS => return Err(source.error(range, too_many_tokens())),
                Ok(Token::Raw) if !scope.is_generated => {
                    return Err(source.error(range.start..range.start + 1, unreadable("`")));
                }
                Ok(token) => tokens.push((token, span)),
                Err(()) => return Err(source.error(range.clone(), unreadable(&text[range.start..]))),
            }
        }
        let end = tokens.last().map_or(0, |last| last.1.end);
        tokens.push((Token::End, Span { file, start: end, end }));
        let (at, nesting, slots, variables, is_in_arguments) = Default::default();
        Ok(Parser { source, tokens, at, nesting, slots, variables, scope, is_in_arguments })
    }

    /// How many words and signs the text has.
    pub fn token_count(&self) -> usize {
        self.tokens.len() - 1
    }

    /// Ends the scope of the variables so far, and returns their count.
    pub fn close_scope(&mut self) -> u32 {
        self.slots.clear();
        std::mem::take(&mut self.variables)
    }

    pub fn token(&self) -> Token {
        self.tokens[self.at].0
    }

    pub fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    /// The text of the token at an index; empty past the end.
    pub fn text_at(&self, index: usize) -> &'s str {
        self.tokens.get(index).map_or("", |token| &self.source.text()[token.1.range()])
    }

    pub fn text(&self) -> &'s str {
        self.text_at(self.at)
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].1)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.text() == text;
        self.at += usize::from(found);
        found
    }

    pub fn require(&mut self, text: &str) -> Result<(), Problem> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expect(&self, token: Token, what: &str) -> Result<(), Problem> {
        if self.token() == token { Ok(()) } else { Err(self.expected(what)) }
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Problem {
        self.source.error(span.range(), message)
    }

    pub fn unsupported(&self, span: Span, feature: &str) -> Problem {
        self.error(span, format!("{feature} are a part of Jason that Cunning does not have"))
    }

    pub fn expected(&self, what: &str) -> Problem {
        match self.token() {
            Token::End => self.error(self.span(), format!("expected {what}, but the text ends")),
            _ => self.error(self.span(), format!("expected {what}, found `{:.40}`", self.text())),
        }
    }

    /// Begins something that may contain itself.
    pub fn descend(&mut self) -> Result<(), Problem> {
        if self.nesting == DEEPEST_NESTING {
            return Err(
                self.error(self.span(), format!("this is nested deeper than the limit of {DEEPEST_NESTING}"))
            );
        }
        self.nesting += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.nesting -= 1;
    }

    pub(super) fn nested(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Syntax, Problem>,
    ) -> Result<Syntax, Problem> {
        self.descend()?;
        read(self).inspect(|_| self.ascend())
    }

    pub fn formula(&mut self) -> Result<Syntax, Problem> {
        self.expression(FORMULA)
    }

    pub fn relation(&mut self) -> Result<Syntax, Problem> {
        self.expression(RELATION)
    }

    fn expression(&mut self, weakest: u8) -> Result<Syntax, Problem> {
        self.nested(|parser| {
            let start = parser.span();
            let mut left = if parser.eat("not") {
                let operand = parser.expression(NEGATION)?;
                parser.node("not", Form::Operator, vec![operand], Term::Nil, start)?
            } else {
                parser.signed()?
            };
            while let Some((precedence, form)) = infix(parser.text()).filter(|found| found.0 >= weakest) {
                let sign = parser.text();
                parser.at += 1;
                left = if precedence < NEGATION {
                    parser.chain(sign, precedence, left, start)?
                } else {
                    let right =
                        parser.expression(if precedence == POWER { POWER } else { precedence + 1 })?;
                    let operands = vec![parser.as_operand(left), parser.as_operand(right)];
                    parser.node(sign, form, operands, Term::Nil, start)?
                };
            }
            Ok(left)
        })
    }

    /// `&` and `|` group to the right. A long chain of them is read in a loop, to spare the stack.
    fn chain(&mut self, sign: &str, precedence: u8, first: Syntax, start: Span) -> Result<Syntax, Problem> {
        let mut earlier = vec![(start, first)];
        let last = loop {
            let (start, operand) = (self.span(), self.expression(precedence + 1)?);
            if !self.eat(sign) {
                break operand;
            }
            earlier.push((start, operand));
        };
        earlier.into_iter().try_rfold(last, |right, (start, left)| {
            self.node(sign, Form::Operator, vec![left, right], Term::Nil, start)
        })
    }

    pub(super) fn node(
        &self,
        name: &str,
        form: Form,
        parts: Vec<Syntax>,
        annotations: Term,
        start: Span,
    ) -> Result<Syntax, Problem> {
        let arguments = parts.iter().map(|part| part.term.clone()).collect();
        self.checked(Term::compound(Symbol::new(name), form, arguments, annotations), parts, start)
    }

    fn checked(&self, term: Term, parts: Vec<Syntax>, start: Span) -> Result<Syntax, Problem> {
        let span = self.since(start);
        let term = term.checked().map_err(|error| self.error(span, error.to_string()))?;
        Ok(Syntax { parts: if term.number().is_some() { Vec::new() } else { parts }, term, span })
    }

    fn signed(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        if self.eat("-") {
            let operand = self.nested(Self::signed).map(|operand| self.as_operand(operand))?;
            return self.node("-", Form::Function(Function::Negate), vec![operand], Term::Nil, start);
        }
        self.eat("+");
        let text = self.text();
        let term = match (self.token(), text) {
            (Token::Number, _) => Term::Number(text.parse().map_err(|_| self.expected("a number"))?),
            (Token::Text, _) => {
                self.at += 1;
                return Ok(self.string(start));
            }
            (_, "[") => return self.list(),
            (_, "{") => return self.nested(Self::in_braces),
            (_, "(") => {
                self.at += 1;
                let inner = self.formula()?;
                return self.require(")").map(|()| inner);
            }
            (Token::Name | Token::Raw | Token::Dotted | Token::Variable, _) | (_, "~" | "::") => {
                return self.literal();
            }
            _ => return Err(self.expected("a term")),
        };
        self.at += 1;
        Ok(Syntax { term, span: start, parts: Vec::new() })
    }

    pub(super) fn separated(&mut self, weakest: u8) -> Result<Vec<Syntax>, Problem> {
        let mut parts = vec![self.expression(weakest)?];
        while self.eat(",") {
            parts.push(self.expression(weakest)?);
        }
        Ok(parts)
    }

    pub fn list(&mut self) -> Result<Syntax, Problem> {
        self.as_arguments(Self::items)
    }

    fn items(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        self.require("[")?;
        let parts = if matches!(self.text(), "]" | "|") { Vec::new() } else { self.separated(NEGATION)? };
        let mut tail = Term::Nil;
        if self.eat("|") {
            let rest = self.relation()?;
            if !rest.term.is_variable() && !rest.term.is_list() {
                return Err(self.error(rest.span, "the rest of a list must be a variable or a list"));
            }
            tail = rest.term;
        }
        if !self.eat("]") {
            return Err(self.expected("`,` or `]`"));
        }
        self.checked(Term::chain(parts.iter().map(|part| part.term.clone()).collect(), tail), parts, start)
    }
}

pub fn unreadable(rest: &str) -> String {
    match rest.chars().next().unwrap_or_default() {
        '"' => "this string is not closed on its line".to_owned(),
        '\'' => "this quoted name is not closed on its line".to_owned(),
        '/' => "this comment is never closed".to_owned(),
        other => format!("the character `{}` cannot be used here", other.escape_debug()),
    }
}
