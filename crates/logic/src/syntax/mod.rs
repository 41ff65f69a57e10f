//! Reads terms and formulas, and keeps the place of each part.

mod literals;
mod parse;
mod plans;
mod scope;
mod token;

use std::ops::Range;
use std::str::FromStr;

use cunning_core::{Problem, Source};
pub use parse::Parser;
pub(crate) use parse::{DEEPEST_NESTING, MOST_TOKENS, too_many_tokens, unreadable};
pub use plans::PlanSyntax;
pub use scope::Scope;
pub use token::Token;

use crate::Term;

/// Some bytes of one of a program's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A term, with the places of it and of its arguments or items.
#[derive(Clone, Debug)]
pub struct Syntax {
    pub term: Term,
    pub span: Span,
    pub parts: Vec<Syntax>,
}

impl Syntax {
    /// A term that was never written, with all its parts at one place.
    pub fn at(term: &Term, span: Span) -> Syntax {
        Syntax {
            term: term.clone(),
            span,
            parts: term.arguments().iter().map(|part| Syntax::at(part, span)).collect(),
        }
    }
}

/// Reads one term in AgentSpeak's spelling.
impl FromStr for Term {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Term, Problem> {
        let source = Source::new("term", text);
        let mut parser = Parser::new(&source, 0)?;
        let term = parser.formula()?.term;
        parser.expect(Token::End, "the end of the term")?;
        Ok(term)
    }
}
