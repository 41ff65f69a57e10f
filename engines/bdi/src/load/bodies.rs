//! Reads a plan's body, and lays it out as steps that each name the next.

use cunning_core::Problem;
use cunning_logic::Term;
use cunning_logic::machine::{Conjunction, Form, Goal, known};
use cunning_logic::syntax::{Span, Syntax};

use super::formulas::is_impure;
use super::{Formulas, Reader, is_unnamed};
use crate::WordKind;
use crate::code::{Effect, Focus, Step, Work};
use crate::library::Meaning;
use crate::mind::sourced;

/// Longest first.
const PREFIXES: [&str; 9] = ["!!", "+>", "++", "--", "-+", "!", "+", "-", "?"];

pub struct Written {
    /// A prefix such as `!`, a keyword such as `if`, or nothing.
    opening: &'static str,
    subject: Syntax,
    span: Span,
    block: Vec<Written>,
    otherwise: Vec<Written>,
}

impl Written {
    pub fn is_true(&self) -> bool {
        self.opening.is_empty() && self.subject.term == Term::Atom(known::TRUE)
    }
}

impl Reader<'_> {
    pub(super) fn body(&mut self) -> Result<Vec<Written>, Problem> {
        let mut body = Vec::new();
        loop {
            let keyword = ["if", "for", "while"].into_iter().find(|keyword| self.parser.text() == *keyword);
            body.push(match keyword {
                Some(keyword) => self.block(keyword)?,
                None => self.simple_step()?,
            });
            if !(self.parser.eat(";") || keyword.is_some()) || matches!(self.parser.text(), "." | "}") {
                return Ok(body);
            }
        }
    }

    fn simple_step(&mut self) -> Result<Written, Problem> {
        let start = self.parser.span();
        if self.parser.text() == "{" {
            return Err(self.parser.unsupported(start, "sub-plans"));
        }
        if matches!(self.parser.text(), "else" | "elif") {
            let problem = self.parser.error(start, format!("this `{}` follows no `if`", self.parser.text()));
            return Err(problem.with_help("put no `;` before it"));
        }
        let signs = format!("{:.2}{:.2}", self.parser.text(), self.parser.text_at(self.parser.at + 1));
        let opening = PREFIXES.into_iter().find(|prefix| signs.starts_with(prefix)).unwrap_or_default();
        self.parser.at += opening.len();
        let subject = match opening {
            "" => self.parser.relation()?,
            "?" => self.parser.formula()?,
            _ => self.parser.literal()?,
        };
        Ok(Written {
            opening,
            subject,
            span: self.parser.since(start),
            block: Vec::new(),
            otherwise: Vec::new(),
        })
    }

    fn block(&mut self, opening: &'static str) -> Result<Written, Problem> {
        let start = self.parser.span();
        self.parser.at += 1;
        self.parser.require("(")?;
        let subject = self.parser.formula()?;
        self.parser.require(")")?;
        let span = self.parser.since(start);
        self.parser.descend()?;
        let block = self.braces()?;
        let otherwise = match self.parser.text() {
            "elif" if opening == "if" => vec![self.block("if")?],
            "else" if opening == "if" && self.parser.eat("else") => self.braces()?,
            _ => Vec::new(),
        };
        self.parser.ascend();
        Ok(Written { opening, subject, span, block, otherwise })
    }

    fn braces(&mut self) -> Result<Vec<Written>, Problem> {
        self.parser.require("{")?;
        let body = if self.parser.text() == "}" { Vec::new() } else { self.body()? };
        if self.parser.eat("}") { Ok(body) } else { Err(self.parser.expected("`;` or `}`")) }
    }

    /// Adds the steps of a body, last first, and returns the index of its first.
    pub(super) fn steps(&mut self, body: &[Written], after: u32, steps: &mut Vec<Step>) -> u32 {
        let reported = self.problems.len();
        let first = body.iter().rfold(after, |next, written| {
            let (index, Written { subject, span, .. }) = (steps.len(), written);
            steps.push(Step {
                work: Work::Achieve,
                prelude: Box::default(),
                is_complete: false,
                term: subject.term.clone(),
                span: *span,
                next,
            });
            if !written.opening.starts_with(char::is_alphabetic) {
                self.fill(written, &mut steps[index]);
                return index as u32;
            }
            let condition = self.compiled(|formulas| formulas.conjunction(subject));
            let body =
                self.steps(&written.block, if written.opening == "if" { next } else { index as u32 }, steps);
            steps[index].next = self.steps(&written.otherwise, next, steps);
            steps[index].work = match written.opening {
                "if" => Work::If { condition, then: body },
                "while" => Work::While { condition, body },
                _ => {
                    let variables = Goal::variables(&condition)
                        .into_iter()
                        .map(|(slot, name)| Term::Variable(slot, name));
                    Work::For { variables: variables.collect(), query: condition, body }
                }
            };
            index as u32
        });
        self.problems[reported..]
            .sort_by_key(|problem| problem.excerpt.as_ref().map(|at| (at.line, at.column)));
        first
    }

    fn fill(&mut self, Written { opening, subject, span, .. }: &Written, step: &mut Step) {
        let mut prelude = Vec::new();
        let is_built_in = self.code.is_built_in(*span);
        let has_actions = self.has_host || self.code.words.iter().any(|word| word.kind == WordKind::Action);
        step.work = match *opening {
            "" => self.compiled(|formulas| {
                bare_step(formulas, subject, step, &mut prelude, is_built_in, has_actions)
            }),
            "?" => Work::Test(self.compiled(|formulas| formulas.conjunction(subject))),
            _ => {
                if subject.term.dotted_name().is_some()
                    || !(subject.term.key().is_some() || is_unnamed(&subject.term))
                {
                    self.problems.push(
                        self.parser.error(subject.span, "the name of a belief or a goal cannot have a dot"),
                    );
                }
                step.term = self.compiled(|formulas| formulas.with_parts(subject, &mut prelude));
                if step.term.key().is_some() && step.term.annotations().is_nil() {
                    (step.term, step.is_complete) = (sourced(step.term.clone(), &self.code.from_self), true);
                }
                match *opening {
                    "!" => Work::Achieve,
                    "!!" => Work::Spawn,
                    "+" | "+>" => Work::Add { focus: Focus::Same, at_back: *opening == "+>" },
                    "++" => Work::Add { focus: Focus::New, at_back: false },
                    "-" => Work::Remove(Focus::Same),
                    "--" => Work::Remove(Focus::New),
                    _ => Work::Replace,
                }
            }
        };
        step.prelude = prelude.into();
    }
}

/// A relation, an internal action, or an action on the environment.
fn bare_step(
    formulas: &mut Formulas<'_>,
    subject: &Syntax,
    step: &mut Step,
    prelude: &mut Vec<Goal>,
    is_built_in: bool,
    has_actions: bool,
) -> Work {
    let term = &subject.term;
    if is_built_in && term.dotted_name() == Some(".reply") {
        return Work::Effect(Effect::Reply);
    }
    if term.dotted_name().is_some() {
        let mistakes = formulas.mistakes.len();
        return match formulas.meaning(subject) {
            Some(Meaning::Effect(Effect::Wait)) => Work::Wait(wait(formulas, subject, step, prelude)),
            Some(Meaning::Effect(effect)) => {
                step.term = formulas.with_parts(subject, prelude);
                check_force(formulas, effect, subject);
                Work::Effect(effect)
            }
            _ => {
                formulas.mistakes.truncate(mistakes);
                Work::Check(formulas.conjunction(subject), "ia_failed")
            }
        };
    }
    if is_unnamed(term) {
        return Work::Act(None);
    }
    if term.key().is_none() || [known::TRUE, known::FALSE].map(Term::Atom).contains(term) {
        return Work::Check(formulas.conjunction(subject), "constraint_failed");
    }
    step.term = formulas.with_parts(subject, prelude);
    let word = formulas.host_word(WordKind::Action, subject);
    if word.is_none() {
        let problem = formulas.unknown(WordKind::Action, subject, "action", [].into_iter());
        let alone = "with no environment it fails; a goal starts with `!`, and an internal action with `.`";
        formulas.mistakes.push((
            subject.span,
            if has_actions { problem } else { problem.with_help(alone).into_warning() },
        ));
    }
    Work::Act(word)
}

/// The condition of a `.wait`, which is empty if it plainly waits for a time or an event.
fn wait(formulas: &mut Formulas<'_>, call: &Syntax, step: &mut Step, prelude: &mut Vec<Goal>) -> Conjunction {
    let awaited = &call.parts[0].term;
    let is_condition =
        (awaited.key().is_some() || is_unnamed(awaited) || awaited.form() == Some(Form::Operator))
            && !is_impure(awaited);
    let argument = |(index, part): (usize, &Syntax)| {
        if index == 0 && is_condition { part.term.clone() } else { formulas.data(part, prelude) }
    };
    step.term = Term::compound(
        ".wait".into(),
        Form::Plain,
        call.parts.iter().enumerate().map(argument).collect(),
        Term::Nil,
    );
    if is_condition { formulas.conjunction(&call.parts[0]) } else { Conjunction::default() }
}

fn check_force(formulas: &mut Formulas<'_>, effect: Effect, call: &Syntax) {
    let force = match effect {
        Effect::Send => &call.parts[1],
        Effect::Broadcast => &call.parts[0],
        _ => return,
    };
    if let Term::Atom(name) = force.term
        && !crate::mind::FORCES.contains(&name.name())
    {
        let problem = Problem::new(format!("there is no kind of message `{name}`"));
        formulas.mistakes.push((force.span, problem.suggesting(name.name(), crate::mind::FORCES)));
    }
}
