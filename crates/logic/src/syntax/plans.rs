//! Reads plans, bodies and rules. Each is a term, so a program can hold it, send it and take it apart.

use std::ops::Range;

use cunning_core::Problem;

use super::{Parser, Span, Syntax, Token};
use crate::symbol::known;
use crate::term::{Form, Term};

/// Longest first.
const PREFIXES: [&str; 10] = ["!!", "+>", "+<", "++", "--", "-+", "!", "+", "-", "?"];
const KEYWORDS: [&str; 3] = ["if", "for", "while"];

/// A plan, up to its full stop or its closing brace.
pub struct PlanSyntax {
    /// Its parts are the label or `[]`, the trigger, the context and the body.
    pub whole: Syntax,
    /// The tokens of its trigger and its context.
    pub head: Range<usize>,
    /// What else might have come next, for a message.
    pub alternatives: &'static str,
}

impl Parser<'_> {
    pub fn plan(&mut self) -> Result<PlanSyntax, Problem> {
        let start = self.span();
        let label = self.label()?;
        let first = self.at;
        let trigger = self.trigger()?;
        self.rest_of_plan(label, trigger, first, start)
    }

    fn rest_of_plan(
        &mut self,
        label: Syntax,
        trigger: Syntax,
        first: usize,
        start: Span,
    ) -> Result<PlanSyntax, Problem> {
        let context = self.eat(":").then(|| self.formula()).transpose()?;
        let head = first..self.at;
        if self.text() == "<:" {
            let problem = self.unsupported(self.span(), "goal conditions (`<:`)");
            return Err(problem.with_help("end the goal from a plan for the belief, with `.succeed_goal`"));
        }
        let has_body = self.eat("<-");
        let steps = if has_body { self.steps()? } else { Vec::new() };
        self.refuse_sub_plans()?;
        let alternatives = match context {
            _ if has_body => "`;` or ",
            Some(_) => "`<-` or ",
            None => "`:`, `<-` or ",
        };
        let context = context.unwrap_or_else(|| Syntax::at(&Term::Atom(known::TRUE), trigger.span));
        let parts = vec![label, trigger, context, self.body(steps, start)?];
        let whole = self.node(known::PLAN.name(), Form::Plan, parts, Term::Nil, start)?;
        Ok(PlanSyntax { whole, head, alternatives })
    }

    /// They follow a plan, in braces.
    pub fn refuse_sub_plans(&self) -> Result<(), Problem> {
        if self.text() != "{" || !matches!(self.text_at(self.at + 1), "+" | "-" | "^" | "@" | "<-" | "}") {
            return Ok(());
        }
        let problem = self.unsupported(self.span(), "sub-plans");
        Err(problem.with_help("write them as plans of their own, and pass the variables that they share"))
    }

    fn label(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        match self.eat("@") {
            false => Ok(Syntax::at(&Term::Nil, start)),
            true if self.text() != "[" => self.literal(),
            true => {
                let annotations = self.annotations()?;
                self.node(known::NO_LABEL.name(), Form::Plain, Vec::new(), annotations, start)
            }
        }
    }

    pub fn trigger(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        let sign = ["+", "-", "^"].into_iter().find(|sign| self.eat(sign));
        let sign = sign.ok_or_else(|| self.expected("a trigger, such as `+!goal`"))?;
        let signs = [sign, ["!", "?"].into_iter().find(|sign| self.eat(sign)).unwrap_or_default()].concat();
        if matches!(&*signs, "^" | "^?") {
            let problem = self.error(self.since(start), "only a goal to achieve has states");
            return Err(problem.with_help("write `^!goal[state(S)]`"));
        }
        let literal = self.literal()?;
        self.node(&signs, Form::Trigger, vec![literal], Term::Nil, start)
    }

    /// A trigger, a plan, a body or a rule.
    pub(super) fn in_braces(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        self.at += 1;
        let inner = match (self.text(), self.text_at(self.at + 1)) {
            ("}", _) => self.body(Vec::new(), start)?,
            ("@", _) => self.plan()?.whole,
            ("+" | "-", "+" | "-" | "<" | ">" | "{") => self.body_or_rule(None, start)?,
            ("+" | "-" | "^", _) => {
                let (first, trigger) = (self.at, self.trigger()?);
                let is_a_step = trigger.term.name().is_some_and(|signs| signs.name().len() == 1);
                match self.text() {
                    "}" => trigger,
                    ";" | "|&|" | "|||" if is_a_step => {
                        let signs = trigger.term.name().map_or("", |signs| signs.name());
                        let step = self.node(signs, Form::Step, trigger.parts, Term::Nil, trigger.span)?;
                        self.body_or_rule(Some(step), start)?
                    }
                    _ => self.rest_of_plan(Syntax::at(&Term::Nil, start), trigger, first, start)?.whole,
                }
            }
            _ => self.body_or_rule(None, start)?,
        };
        self.require("}")?;
        Ok(Syntax { span: self.since(start), ..inner })
    }

    fn body_or_rule(&mut self, first: Option<Syntax>, start: Span) -> Result<Syntax, Problem> {
        let mut steps = self.steps_from(first)?;
        if steps.len() == 1 && self.eat(":-") {
            steps.push(self.formula()?);
            return self.node(known::RULE.name(), Form::Rule, steps, Term::Nil, start);
        }
        self.body(steps, start)
    }

    fn body(&self, steps: Vec<Syntax>, start: Span) -> Result<Syntax, Problem> {
        self.node(known::BODY.name(), Form::Body, steps, Term::Nil, start)
    }

    fn steps(&mut self) -> Result<Vec<Syntax>, Problem> {
        self.steps_from(None)
    }

    fn steps_from(&mut self, mut first: Option<Syntax>) -> Result<Vec<Syntax>, Problem> {
        let mut steps = Vec::new();
        loop {
            let keyword = KEYWORDS.into_iter().find(|keyword| first.is_none() && self.text() == *keyword);
            let step = match keyword {
                Some(keyword) => self.block(keyword)?,
                None => self.fork(&["|||", "|&|"], first.take())?,
            };
            if step.term.form() == Some(Form::Body) {
                steps.extend(step.parts)
            } else {
                steps.push(step)
            }
            if !(self.eat(";") || keyword.is_some()) || matches!(self.text(), "." | "}" | ")") {
                return Ok(steps);
            }
        }
    }

    /// The operators are given weakest first.
    fn fork(&mut self, signs: &[&str], first: Option<Syntax>) -> Result<Syntax, Problem> {
        let [sign, stronger @ ..] = signs else { return first.map_or_else(|| self.simple_step(), Ok) };
        let mut branches = vec![self.fork(stronger, first)?];
        while self.eat(sign) {
            branches.push(self.fork(stronger, None)?);
        }
        if branches.len() == 1 {
            return Ok(branches.remove(0));
        }
        let start = branches[0].span;
        let as_body = |branch: Syntax| match branch.term.form() {
            Some(Form::Body) => Ok(branch),
            _ => self.body(vec![branch], start),
        };
        self.node(
            sign,
            Form::Step,
            branches.into_iter().map(as_body).collect::<Result<_, _>>()?,
            Term::Nil,
            start,
        )
    }

    /// Whether the parentheses that open here hold steps, and not a formula.
    fn opens_steps(&self) -> bool {
        let (mut parentheses, mut braces) = (0, 0);
        for index in self.at.. {
            match self.text_at(index) {
                "(" => parentheses += 1,
                ")" => parentheses -= 1,
                "{" => braces += 1,
                "}" => braces -= 1,
                ";" | "|&|" | "|||" | "!" | "?" if braces == 0 => return true,
                "+" | "-" | "if" | "for" | "while" if index == self.at + 1 => {
                    let next = self.text_at(index + 1);
                    if next.starts_with(|it: char| it.is_ascii_lowercase() || "+-<>~{:".contains(it))
                        || KEYWORDS.contains(&self.text_at(index))
                    {
                        return true;
                    }
                }
                "" => break,
                _ => {}
            }
            if parentheses == 0 {
                break;
            }
        }
        false
    }

    fn simple_step(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        if matches!(self.text(), "else" | "elif") {
            let problem = self.error(start, format!("this `{}` follows no `if`", self.text()));
            return Err(problem.with_help("put no `;` before it"));
        }
        if self.text() == "(" && self.opens_steps() {
            self.at += 1;
            return self.nested(|parser| {
                let steps = parser.steps()?;
                parser.require(")").and_then(|()| parser.body(steps, start))
            });
        }
        if matches!(self.text_at(self.at + 2), "!" | "?") {
            self.refuse_sub_plans()?;
        }
        let signs = format!("{:.2}{:.2}", self.text(), self.text_at(self.at + 1));
        let opening = PREFIXES.into_iter().find(|prefix| signs.starts_with(prefix)).unwrap_or_default();
        self.at += opening.len();
        let subject = match opening {
            "" => return self.formula(),
            "?" => self.formula()?,
            _ if self.token() == Token::Sign && matches!(self.text(), "{" | "(") => self.relation()?,
            _ => self.literal()?,
        };
        self.node(if opening == "+<" { "+" } else { opening }, Form::Step, vec![subject], Term::Nil, start)
    }

    /// Its place is that of its keyword and its condition.
    fn block(&mut self, keyword: &'static str) -> Result<Syntax, Problem> {
        let start = self.span();
        self.at += 1;
        self.require("(")?;
        let condition = self.formula()?;
        self.require(")")?;
        let span = self.since(start);
        self.nested(|parser| {
            let mut parts = vec![condition, parser.braces()?];
            if keyword == "if" && parser.text() == "elif" {
                let inner = parser.block("if")?;
                parts.push(parser.body(vec![inner], start)?);
            } else if keyword == "if" && parser.eat("else") {
                parts.push(parser.braces()?);
            }
            Ok(Syntax { span, ..parser.node(keyword, Form::Step, parts, Term::Nil, start)? })
        })
    }

    fn braces(&mut self) -> Result<Syntax, Problem> {
        let start = self.span();
        self.require("{")?;
        let steps = if self.text() == "}" { Vec::new() } else { self.steps()? };
        if self.eat("}") { self.body(steps, start) } else { Err(self.expected("`;` or `}`")) }
    }
}
