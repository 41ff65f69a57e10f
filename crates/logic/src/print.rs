//! Terms as Jason prints them, and as text that reads back as the same term.

use std::fmt::{self, Display, Formatter};

use logos::Logos;
use rustc_hash::FxHashMap;

use crate::Symbol;
use crate::namespace::split_name;
use crate::symbol::known;
use crate::syntax::Token;
use crate::term::{Compound, Form, Term};

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer { f, is_exact: false }.term(self)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Term {
    /// A plan or a belief as a line of a program, which a parser of [generated](crate::syntax::Scope::is_generated) text reads back.
    #[doc(hidden)]
    pub fn clause_source(&self) -> String {
        let (mut uses, mut owners) = (FxHashMap::<u32, u32>::default(), FxHashMap::default());
        self.each_variable(&mut |slot, _| *uses.entry(slot).or_default() += 1);
        let clause = self.with_variables(&mut |slot, name| {
            let name = match name.name().starts_with('_') {
                true if uses[&slot] == 1 => known::ANYTHING,
                false if *owners.entry(name).or_insert(slot) == slot => name,
                _ => Symbol::new(&format!("_{slot}")),
            };
            Term::Variable(slot, name)
        });
        let text = fmt::from_fn(|f| match (clause.form(), Printer { f, is_exact: true }) {
            (Some(Form::Plan), mut printer) => printer.plan(clause.arguments()),
            (_, mut printer) => printer.term(&clause),
        });
        format!("{text}.")
    }
}

struct Printer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    is_exact: bool,
}

fn is_readable(name: &str) -> bool {
    let mut lexer = Token::lexer(name);
    matches!(lexer.next(), Some(Ok(Token::Name | Token::Dotted)))
        && lexer.slice() == name
        && !matches!(name, "not" | "this_ns" | "if" | "elif" | "else" | "for" | "while")
}

impl Printer<'_, '_> {
    fn text(&mut self, text: &str) -> fmt::Result {
        self.f.write_str(text)
    }

    fn within(&mut self, before: &str, term: &Term, after: &str) -> fmt::Result {
        self.text(before)?;
        self.term(term)?;
        self.text(after)
    }

    fn all<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>, between: &str) -> fmt::Result {
        let mut terms = terms.into_iter().enumerate();
        terms.try_for_each(|(index, term)| self.within(if index == 0 { "" } else { between }, term, ""))
    }

    fn term(&mut self, term: &Term) -> fmt::Result {
        match term {
            Term::Number(number) => self.number(*number),
            Term::Atom(name) => self.name(*name, false),
            Term::Variable(_, name) => self.text(name.name()),
            Term::Text(text) if self.is_exact => {
                write!(self.f, "\"{}\"", text.replace('\\', "\\\\").replace('\n', "\\n").replace('"', "\\\""))
            }
            Term::Text(text) => write!(self.f, "\"{text}\""),
            Term::Nil | Term::List(_) => self.list(term),
            Term::Compound(compound) => self.compound(compound),
        }
    }

    fn number(&mut self, number: f64) -> fmt::Result {
        match number.abs() {
            size if self.is_exact && !size.is_finite() => {
                write!(self.f, "({}/0)", if size.is_nan() { 0.0 } else { number.signum() })
            }
            f64::INFINITY => self.text(if number < 0.0 { "-Infinity" } else { "Infinity" }),
            size if number.fract() == 0.0 && size <= i64::MAX as f64 => write!(self.f, "{}", number as i64),
            size if size.is_nan() || (1e-3..1e7).contains(&size) => write!(self.f, "{number}"),
            _ => {
                let digits = format!("{number:E}");
                self.text(&if digits.contains('.') { digits } else { digits.replace('E', ".0E") })
            }
        }
    }

    fn name(&mut self, name: Symbol, is_negated: bool) -> fmt::Result {
        if !is_negated && !self.is_exact {
            return self.text(name.name());
        }
        let ((namespace, own), sign) = (split_name(name.name()), if is_negated { "~" } else { "" });
        match namespace {
            _ if self.is_exact && !(is_readable(own) && namespace.is_none_or(is_readable)) => {
                write!(self.f, "{sign}`{name}`")
            }
            Some(namespace) => write!(self.f, "{namespace}::{sign}{own}"),
            None => write!(self.f, "{sign}{own}"),
        }
    }

    fn list(&mut self, list: &Term) -> fmt::Result {
        self.text("[")?;
        self.all(list.items(), ",")?;
        match list.ending() {
            Term::Nil => self.text("]"),
            tail => self.within("|", tail, "]"),
        }
    }

    fn compound(&mut self, Compound { name, form, arguments, annotations, .. }: &Compound) -> fmt::Result {
        let is_sign = !name.name().contains(char::is_alphabetic);
        match (form, &arguments[..]) {
            (Form::Trigger, [literal]) => self.within(&format!("{{ {name}"), literal, " }")?,
            (Form::Unnamed { negated }, [variable]) => {
                self.within(if *negated { "~" } else { "" }, variable, "")?
            }
            (Form::Qualified, parts) => self.all(parts, "::")?,
            (Form::Operator, [operand]) => self.within(&format!("{name} ("), operand, ")")?,
            (Form::Function(_), [operand]) if is_sign => self.within(&format!("({name}"), operand, ")")?,
            (Form::Operator | Form::Function(_), [left, right]) if !name.name().starts_with("math.") => {
                let space = if is_sign && *form != Form::Operator { "" } else { " " };
                self.within("(", left, space)?;
                self.within(&format!("{name}{space}"), right, ")")?;
            }
            (Form::Plan, parts) => {
                self.text("{ ").and_then(|()| self.plan(parts)).and_then(|()| self.text(" }"))?
            }
            (Form::Rule, [head, body]) => {
                self.within("{ ", head, " :- ")?;
                self.within("", body, " }")?;
            }
            (Form::Body, steps) => self.braced(steps)?,
            (Form::Step, parts) => self.step(name.name(), parts)?,
            (Form::Object, [Term::Text(contents)]) => self.text(contents)?,
            _ => {
                self.name(*name, *form == Form::Negated)?;
                if !arguments.is_empty() {
                    self.text("(").and_then(|()| self.all(arguments, ",")).and_then(|()| self.text(")"))?;
                }
            }
        }
        if annotations.is_nil() { Ok(()) } else { self.list(annotations) }
    }

    fn braced(&mut self, steps: &[Term]) -> fmt::Result {
        self.text("{ ")?;
        self.all(steps, "; ")?;
        self.text(if steps.is_empty() { "}" } else { " }" })
    }

    fn plan(&mut self, parts: &[Term]) -> fmt::Result {
        let [label, trigger, context, body] = parts else { return Ok(()) };
        if !label.is_nil() {
            self.within("@", label, " ")?;
        }
        match (trigger.form(), trigger.name(), trigger.arguments()) {
            (Some(Form::Trigger), Some(signs), [literal]) => self.within(signs.name(), literal, "")?,
            _ => self.term(trigger)?,
        }
        if *context != Term::Atom(known::TRUE) {
            self.within(" : ", context, "")?;
        }
        if !body.arguments().is_empty() {
            self.text(" <- ")?;
        }
        self.all(body.arguments(), "; ")
    }

    fn step(&mut self, opening: &str, parts: &[Term]) -> fmt::Result {
        match (opening, parts) {
            ("if" | "for" | "while", [condition, blocks @ ..]) => {
                self.within(&format!("{opening} ("), condition, ") ")?;
                let otherwise = blocks.iter().skip(1).filter(|block| !block.arguments().is_empty());
                self.all(blocks.iter().take(1).chain(otherwise), " else ")
            }
            ("|&|" | "|||", branches) => branches.iter().enumerate().try_for_each(|(index, branch)| {
                self.text(&if index == 0 { "(".to_owned() } else { format!(" {opening} (") })?;
                self.all(branch.arguments(), "; ")?;
                self.text(if branch.arguments().is_empty() { "true)" } else { ")" })
            }),
            _ => self.text(opening).and_then(|()| self.all(parts, ",")),
        }
    }
}
