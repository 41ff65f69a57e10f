//! Turns formulas into goals, and resolves the internal actions and functions in them.

use cunning_core::Problem;
use cunning_logic::Term;
use cunning_logic::machine::{
    Collection, Comparison, Conjunction, Form, Goal, NAMED_FUNCTIONS, Proof, known,
};
use cunning_logic::syntax::{Span, Syntax};

use super::is_unnamed;
use crate::library::{ACTIONS, Meaning, Primitive};
use crate::vocabulary::misfit_message;
use crate::{Word, WordKind};

pub struct Formulas<'a> {
    words: &'a [Word],
    /// The count of variables so far; `None` for a formula made at run time, which can have no more.
    variables: Option<&'a mut u32>,
    pub mistakes: Vec<(Span, Problem)>,
}

/// The operands of a chain of one connective, left to right.
fn operands<'s>(formula: &'s Syntax, sign: &str) -> Vec<&'s Syntax> {
    let (mut found, mut open) = (Vec::new(), vec![formula]);
    while let Some(part) = open.pop() {
        if operator(&part.term) == Some(sign) {
            open.extend(part.parts.iter().rev())
        } else {
            found.push(part)
        }
    }
    found
}

fn operator(term: &Term) -> Option<&'static str> {
    term.name().filter(|_| term.form() == Some(Form::Operator)).map(|name| name.name())
}

/// Whether it is a function whose value depends on more than its arguments.
pub fn is_impure(term: &Term) -> bool {
    matches!((term.dotted_name(), term.arguments().len()), (Some(".count"), 1) | (Some("math.random"), 0 | 1))
}

impl<'a> Formulas<'a> {
    pub fn new(words: &'a [Word], variables: Option<&'a mut u32>) -> Formulas<'a> {
        Formulas { words, variables, mistakes: Vec::new() }
    }

    pub fn conjunction(&mut self, formula: &Syntax) -> Conjunction {
        let mut goals = Vec::new();
        for part in operands(formula, "&").into_iter().filter(|part| part.term != Term::Atom(known::TRUE)) {
            let proof = self.proof(part, &mut goals);
            goals.push(Goal { proof, span: part.span });
        }
        goals.into()
    }

    fn proof(&mut self, formula: &Syntax, before: &mut Vec<Goal>) -> Proof {
        let never = Proof::Either(Box::default());
        match (operator(&formula.term), &formula.parts[..]) {
            (Some("|"), _) => {
                Proof::Either(operands(formula, "|").into_iter().map(|part| self.conjunction(part)).collect())
            }
            (Some(_), [negated]) => Proof::Not(self.conjunction(negated)),
            (Some(sign), [left, right]) => {
                let (left, right) = (self.data(left, before), self.data(right, before));
                let comparison = match sign {
                    "=" => return Proof::Unify(left, right),
                    "=.." => return Proof::Builtin(Primitive::Univ.id(), [left, right].into()),
                    "<" => Comparison::Less,
                    "<=" => Comparison::AtMost,
                    ">" => Comparison::Greater,
                    ">=" => Comparison::AtLeast,
                    "==" => Comparison::Same,
                    _ => Comparison::Different,
                };
                Proof::Compare(comparison, left, right)
            }
            _ if formula.term == Term::Atom(known::FALSE) => never,
            _ if formula.term.dotted_name().is_some() => {
                self.internal_action(formula, before).unwrap_or(never)
            }
            _ if formula.term.key().is_some() || is_unnamed(&formula.term) => {
                Proof::Call(self.data(formula, before))
            }
            _ => {
                self.mistakes
                    .push((formula.span, Problem::new("this is a value, where a condition is needed")));
                never
            }
        }
    }

    /// What the name of an internal action means, if it has the right count of arguments.
    pub fn meaning(&mut self, call: &Syntax) -> Option<Meaning> {
        let (name, count) = (call.term.dotted_name()?, call.parts.len());
        if let Some(word) = self.host_word(WordKind::Query, call) {
            return Some(Meaning::Host(word));
        }
        let problem = match ACTIONS.iter().find(|action| action.0 == name) {
            Some((_, counts, meaning)) if counts.contains(&count) => return Some(*meaning),
            Some((_, counts, _)) => {
                let wanted = match (*counts.start(), *counts.end()) {
                    (least, usize::MAX) => format!("at least {least}"),
                    (least, most) if least == most => least.to_string(),
                    (least, most) => format!("{least} to {most}"),
                };
                Problem::new(format!("`{name}` has {count} arguments here, but takes {wanted}"))
            }
            None if name.starts_with("math.") => {
                let names = NAMED_FUNCTIONS.iter().map(|function| function.0).chain(["math.random"]);
                Problem::new(format!("there is no function `{name}` of {count} arguments"))
                    .suggesting(name, names)
            }
            None => {
                self.unknown(WordKind::Query, call, "internal action", ACTIONS.iter().map(|action| action.0))
            }
        };
        self.mistakes.push((call.span, problem));
        None
    }

    /// The index of one of the host's words. Arguments that are written out are checked at once.
    pub fn host_word(&mut self, kind: WordKind, call: &Syntax) -> Option<usize> {
        let index =
            self.words.iter().position(|word| word.kind == kind && Some(word.key) == call.term.key())?;
        let (word, arguments) = (&self.words[index], call.term.arguments());
        if let Some(misfit) = (word.misfit)(arguments).filter(|misfit| is_written_out(&arguments[misfit.0])) {
            self.mistakes.push((
                call.parts[misfit.0].span,
                Problem::new(misfit_message(word.key.name, arguments, misfit)),
            ));
        }
        Some(index)
    }

    pub fn unknown(
        &self,
        kind: WordKind,
        call: &Syntax,
        what: &str,
        others: impl Iterator<Item = &'static str>,
    ) -> Problem {
        let name = call.term.name().map_or("", |name| name.name());
        let offered = self.words.iter().filter(|word| word.kind == kind);
        match offered.clone().find(|word| word.key.name.name() == name) {
            Some(word) => Problem::new(format!("`{name}` has {} arguments here", call.parts.len()))
                .with_help(format!("it is `{}`", word.signature)),
            None => Problem::new(format!("there is no {what} `{name}`"))
                .suggesting(name, offered.map(|word| word.key.name.name()).chain(others)),
        }
    }

    fn internal_action(&mut self, call: &Syntax, before: &mut Vec<Goal>) -> Option<Proof> {
        let id = match (self.meaning(call)?, &call.parts[..]) {
            (Meaning::Primitive(primitive), _) => primitive.id(),
            (Meaning::Host(word), _) => Primitive::FIRST_OF_HOST + word as u32,
            (Meaning::Collect(collection), [template @ .., query, result]) => {
                let mut goals = self.conjunction(query).into_vec();
                let template =
                    template.first().map(|template| self.data(template, &mut goals)).unwrap_or_default();
                return Some(Proof::Collect {
                    collection,
                    template,
                    query: goals.into(),
                    result: self.data(result, before),
                });
            }
            _ => {
                let message = format!(
                    "`{}` can only be a step of a plan, and no part of a condition",
                    call.term.name()?
                );
                self.mistakes.push((call.span, Problem::new(message)));
                return None;
            }
        };
        Some(Proof::Builtin(id, call.parts.iter().map(|part| self.data(part, before)).collect()))
    }

    /// A term, with each impure function in it replaced by a variable that a goal in `before` binds.
    pub fn data(&mut self, syntax: &Syntax, before: &mut Vec<Goal>) -> Term {
        let term = &syntax.term;
        if is_impure(term)
            && let Some(variables) = &mut self.variables
        {
            let result = Term::Variable(**variables, known::ANYTHING);
            **variables += 1;
            let proof = match &syntax.parts[..] {
                [query] if term.dotted_name() == Some(".count") => {
                    let query = self.conjunction(query);
                    Proof::Collect {
                        collection: Collection::Count,
                        template: Term::Nil,
                        query,
                        result: result.clone(),
                    }
                }
                bound => {
                    let bound = bound.first().map_or(1.into(), |bound| self.data(bound, before));
                    Proof::Builtin(Primitive::Random.id(), [result.clone(), bound].into())
                }
            };
            before.push(Goal { proof, span: syntax.span });
            return result;
        }
        if term.dotted_name().is_some() {
            self.meaning(syntax);
        }
        self.with_parts(syntax, before)
    }

    /// Like [`Self::data`], for the parts alone.
    pub fn with_parts(&mut self, syntax: &Syntax, before: &mut Vec<Goal>) -> Term {
        let (term, hoisted) = (&syntax.term, before.len());
        let mut parts = Vec::with_capacity(syntax.parts.len());
        for part in &syntax.parts {
            parts.push(self.data(part, before));
        }
        match (term.name(), term.form()) {
            _ if before.len() == hoisted => term.clone(),
            (Some(name), Some(form)) => Term::compound(name, form, parts.into(), term.annotations().clone()),
            _ => {
                parts.extend(term.items().skip(parts.len()).cloned());
                Term::chain(parts, term.ending().clone())
            }
        }
    }
}

fn is_written_out(term: &Term) -> bool {
    term.is_ground() && !is_impure(term) && !term.is_list() && !matches!(term.form(), Some(Form::Function(_)))
}
