//! Reads literals, and gives each its namespace.

use cunning_core::Problem;

use super::parse::FORMULA;
use super::{Parser, Span, Syntax, Token};
use crate::Symbol;
use crate::arithmetic::NAMED_FUNCTIONS;
use crate::symbol::known;
use crate::term::{Form, Term};

impl<'s> Parser<'s> {
    pub fn literal(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        let written = self.namespace_prefix();
        let literal = self.as_arguments(Self::bare_literal)?;
        // Messages arrive in the default namespace, wherever the plans for them are written.
        let is_global = self.is_in_arguments || literal.term.name() == Some(known::KQML_RECEIVED);
        let implied = || {
            let namespace = self.scope.namespace.filter(|_| !is_global);
            namespace.map(|_| Term::Atom(self.scope.resolve("this_ns")))
        };
        match written.or_else(implied) {
            Some(Term::Atom(namespace)) if namespace == known::DEFAULT || !literal.term.is_unnamed() => {
                Ok(Syntax { term: literal.term.in_namespace(namespace), span: self.since(start), ..literal })
            }
            Some(namespace) => {
                let parts = vec![Syntax::at(&namespace, start), literal];
                self.node("::", Form::Qualified, parts, Term::Nil, start)
            }
            None => Ok(literal),
        }
    }

    fn namespace_prefix(&mut self) -> Option<Term> {
        if self.eat("::") {
            return Some(Term::Atom(self.scope.resolve("this_ns")));
        }
        let namespace = match self.token() {
            _ if self.text_at(self.at + 1) != "::" => return None,
            Token::Variable => self.variable(self.text()),
            Token::Name | Token::Raw => Term::Atom(self.scope.resolve(self.text().trim_matches('`'))),
            _ => return None,
        };
        self.at += 2;
        Some(namespace)
    }

    pub(super) fn as_arguments<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_in_arguments, true);
        let read = read(self);
        self.is_in_arguments = outer;
        read
    }

    /// What was read as a literal turns out to be a value, which does not take the file's namespace.
    pub(super) fn as_operand(&self, mut operand: Syntax) -> Syntax {
        if self.is_in_arguments || self.scope.namespace.is_none() {
            return operand;
        }
        let own = self.scope.resolve("this_ns");
        match operand.term.form() {
            Some(Form::Qualified) if operand.parts[0].term == Term::Atom(own) => operand.parts.remove(1),
            _ if operand.term.namespace() == own => {
                Syntax { term: operand.term.in_namespace(known::DEFAULT), ..operand }
            }
            _ => operand,
        }
    }

    fn bare_literal(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        let negated = self.eat("~");
        let (token, name, name_span) = (self.token(), self.text(), self.span());
        if !matches!(token, Token::Name | Token::Raw | Token::Dotted | Token::Variable) {
            return Err(self.expected("a name or a variable"));
        }
        self.at += 1;
        if token == Token::Variable {
            if self.text() == "(" {
                let problem = self.error(name_span, format!("the variable `{name}` cannot take arguments"));
                return Err(problem.with_help("a name starts with a small letter"));
            }
            let variable = Syntax { term: self.variable(name), span: name_span, parts: Vec::new() };
            return match self.annotations()? {
                Term::Nil if !negated => Ok(variable),
                annotations => self.node("_", Form::Unnamed { negated }, vec![variable], annotations, start),
            };
        }
        let mut parts = Vec::new();
        if self.eat("(") && !self.eat(")") {
            parts = self.separated(FORMULA)?;
            if !self.eat(")") {
                return Err(self.expected("`,` or `)`"));
            }
        }
        let form =
            match NAMED_FUNCTIONS.iter().find(|function| (function.0, function.1) == (name, parts.len())) {
                _ if negated => Form::Negated,
                Some(function) => Form::Function(function.2),
                None => Form::Plain,
            };
        let (name, parts) = match (name, &parts[..]) {
            (".puts", [_] | [_, _]) => self.interpolated(parts),
            ("this_ns", []) => (self.scope.resolve(name).name(), parts),
            _ => (name.trim_matches('`'), parts),
        };
        let annotations = self.annotations()?;
        self.node(name, form, parts, annotations, start)
    }

    /// `.puts` names variables inside its string, as `#{X}`, and only the parser knows which those are.
    fn interpolated(&mut self, mut given: Vec<Syntax>) -> (&'static str, Vec<Syntax>) {
        let name = if given.len() == 1 { ".print" } else { ".concat" };
        let Syntax { term: Term::Text(text), span, .. } = given[0].clone() else { return (name, given) };
        let (mut parts, mut pieces) = (Vec::new(), text.split("#{"));
        parts.extend(pieces.next().map(Term::text));
        for piece in pieces {
            let is_a_word = |word: &str| word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
            match piece.split_once('}').filter(|found| !found.0.is_empty() && is_a_word(found.0)) {
                Some((word, rest)) if word.starts_with(|first: char| first.is_ascii_uppercase()) => {
                    parts.extend([self.variable(Symbol::new(word).name()), Term::text(rest)]);
                }
                Some((word, rest)) => parts.push(Term::text([word, rest].concat())),
                None => parts.push(Term::text(["#{", piece].concat())),
            }
        }
        given.splice(..1, parts.iter().map(|part| Syntax::at(part, span)));
        (name, given)
    }

    /// `_` and `_Name` are new wherever they appear. `_1` is not, since Jason prints its own variables so.
    fn variable(&mut self, name: &'s str) -> Term {
        let fresh = self.variables;
        let is_anonymous =
            name.strip_prefix('_').is_some_and(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()));
        let slot = if is_anonymous { fresh } else { *self.slots.entry(name).or_insert(fresh) };
        self.variables += u32::from(slot == fresh);
        Term::Variable(slot, Symbol::new(name))
    }

    pub(super) fn annotations(&mut self) -> Result<Term, Problem> {
        if self.text() != "[" {
            return Ok(Term::Nil);
        }
        let list = self.list()?.term;
        Ok(Term::set(list.items().cloned().collect(), list.ending().clone()))
    }

    pub(super) fn string(&self, span: Span) -> Syntax {
        let quoted = self.text_at(self.at - 1);
        let decode = |text: &str| text.replace("\\n", "\n").replace("\\\"", "\"");
        let text = match &quoted[1..quoted.len() - 1] {
            text if self.scope.is_generated => text.split("\\\\").map(decode).collect::<Vec<_>>().join("\\"),
            text => decode(text),
        };
        Syntax { term: Term::text(text), span, parts: Vec::new() }
    }
}
