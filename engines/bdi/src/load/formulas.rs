//! Turns formulas into goals, and resolves the internal actions and functions in them.

use cunning_core::Problem;
use cunning_logic::machine::{
    Collection, Comparison, Conjunction, Form, Goal, Key, NAMED_FUNCTIONS, Proof, known,
};
use cunning_logic::syntax::{Span, Syntax};
use cunning_logic::{Symbol, Term};

use crate::WordKind;
use crate::code::Code;
use crate::library::{ACTIONS, Meaning, Primitive, REFUSED, id_of};
use crate::vocabulary::misfit_message;

pub struct Formulas<'a> {
    pub code: &'a Code,
    /// The count of variables so far; `None` for a formula made at run time, which can have no more.
    variables: Option<&'a mut u32>,
    /// How many variables it has added for a reason that is outside the text.
    pub unforeseen: u32,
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

/// Whether it is the user's own, as `map.free` is.
fn is_hosts(name: &str) -> bool {
    !name.starts_with('.') && !name.starts_with("math.")
}

fn goals(proofs: impl IntoIterator<Item = Proof>, span: Span) -> Conjunction {
    proofs.into_iter().map(|proof| Goal { proof, span }).collect()
}

impl<'a> Formulas<'a> {
    pub fn new(code: &'a Code, variables: Option<&'a mut u32>) -> Formulas<'a> {
        Formulas { code, variables, unforeseen: 0, mistakes: Vec::new() }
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
                    "=.." => return Proof::Builtin(id_of(sign), [left, right].into()),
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
            (_, [only]) if formula.term.form() == Some(Form::Body) => {
                Proof::Either([self.conjunction(only)].into())
            }
            _ if formula.term.dotted_name().is_some() => {
                self.internal_action(formula, before).unwrap_or(never)
            }
            _ if formula.term.key().is_some() || formula.term.is_unnamed() => {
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
        let is_a_function = |name: &str| name.starts_with("math.") || name == "system.time";
        let problem = match ACTIONS.iter().find(|action| action.0 == name && !is_a_function(name)) {
            Some((_, counts, meaning)) if counts.contains(&count) => return Some(*meaning),
            Some((_, counts, _)) => {
                let wanted = match (*counts.start(), *counts.end()) {
                    (least, usize::MAX) => format!("at least {least}"),
                    (least, most) if least == most => least.to_string(),
                    (least, most) => format!("{least} to {most}"),
                };
                Problem::new(format!("`{name}` has {count} arguments here, but takes {wanted}"))
            }
            None if let Some((_, help)) = REFUSED.iter().find(|refused| refused.0 == name) => {
                Problem::new(format!("`{name}` is a part of Jason that Cunning does not have"))
                    .with_help(*help)
            }
            None if is_a_function(name) => {
                let names = NAMED_FUNCTIONS.iter().map(|function| function.0).chain(["math.random"]);
                Problem::new(format!("there is no function `{name}` of {count} arguments"))
                    .suggesting(name, names)
            }
            None if self.is_an_action(&call.term) => only_a_step(name),
            None if is_hosts(name) && !self.code.has_host && self.code.words.is_empty() => {
                let problem = Problem::new(format!("there is no action `{name}`"));
                problem.with_help("it is for a game to declare, and with no game it fails").into_warning()
            }
            None => {
                let (kinds, names) =
                    ([WordKind::Query, WordKind::Action], ACTIONS.iter().map(|action| action.0));
                self.unknown(&kinds[..1 + usize::from(is_hosts(name))], call, "internal action", names)
            }
        };
        self.mistakes.push((call.span, problem));
        None
    }

    /// The index of one of the host's words. Arguments that are written out are checked at once.
    pub fn host_word(&mut self, kind: WordKind, call: &Syntax) -> Option<usize> {
        let index =
            self.code.words.iter().position(|word| word.kind == kind && Some(word.key) == call.term.key())?;
        let (word, arguments) = (&self.code.words[index], call.term.arguments());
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
        kinds: &[WordKind],
        call: &Syntax,
        what: &str,
        others: impl Iterator<Item = &'static str>,
    ) -> Problem {
        let name = call.term.name().map_or("", |name| name.name());
        let offered = self.code.words.iter().filter(|word| kinds.contains(&word.kind));
        match offered.clone().find(|word| word.key.name.name() == name) {
            Some(word) => Problem::new(format!("`{name}` has {} arguments here", call.parts.len()))
                .with_help(format!("it is `{}`", word.signature)),
            None => Problem::new(format!("there is no {what} `{name}`"))
                .suggesting(name, offered.map(|word| word.key.name.name()).chain(others)),
        }
    }

    fn internal_action(&mut self, call: &Syntax, before: &mut Vec<Goal>) -> Option<Proof> {
        let name = call.term.dotted_name()?;
        let id = match (self.meaning(call)?, &call.parts[..]) {
            (Meaning::Primitive(Primitive::Min | Primitive::Max), [template, query, result]) => {
                let all = self.temporary(call.span)?;
                let proof = self.collect(Collection::List, Some(template), query, all.clone());
                before.push(Goal { proof, span: call.span });
                return Some(Proof::Builtin(id_of(name), [all, self.data(result, before)].into()));
            }
            (Meaning::Primitive(_), _) => id_of(name),
            (Meaning::Host(word), _) => (ACTIONS.len() + word) as u32,
            (Meaning::Collect(collection), [template @ .., query, result]) => {
                let result = self.data(result, before);
                return Some(self.collect(collection, template.first(), query, result));
            }
            (Meaning::Truth, [result, formula]) => {
                let (result, fails) = (self.data(result, before), Proof::Not(self.conjunction(formula)));
                let is = |truth: bool| goals([Proof::Unify(result.clone(), truth.into())], call.span);
                return Some(Proof::If(goals([fails], call.span), Box::new([is(false), is(true)])));
            }
            _ => {
                self.mistakes.push((call.span, only_a_step(name)));
                return None;
            }
        };
        Some(Proof::Builtin(id, call.parts.iter().map(|part| self.data(part, before)).collect()))
    }

    fn collect(
        &mut self,
        collection: Collection,
        template: Option<&Syntax>,
        query: &Syntax,
        result: Term,
    ) -> Proof {
        let mut goals = self.conjunction(query).into_vec();
        let template = template.map(|template| self.data(template, &mut goals)).unwrap_or_default();
        Proof::Collect { collection, template, query: goals.into(), result }
    }

    fn is_an_action(&self, call: &Term) -> bool {
        self.code.words.iter().any(|word| word.kind == WordKind::Action && Some(word.key) == call.key())
    }

    fn temporary(&mut self, span: Span) -> Option<Term> {
        let Some(variables) = &mut self.variables else {
            self.mistakes
                .push((span, Problem::new("this cannot be used in a formula that a variable holds")));
            return None;
        };
        **variables += 1;
        Some(Term::Variable(**variables - 1, known::ANYTHING))
    }

    /// The query whose last argument is a function's value, if the program or the host has one.
    fn query_for(&self, function: &Term) -> Option<Symbol> {
        let (key, name) = (function.key()?, function.dotted_name()?);
        let has = |arity| {
            self.code.words.iter().any(|it| it.kind == WordKind::Query && it.key == Key { arity, ..key })
        };
        let registered = self
            .code
            .functions
            .iter()
            .rfind(|it| it.name == key.name && it.arity.is_none_or(|arity| arity == key.arity))
            .map(|it| it.query);
        registered.or((is_hosts(name) && has(key.arity + 1) && !has(key.arity)).then_some(key.name))
    }

    /// Whether it is a function whose value depends on more than its arguments.
    pub fn is_impure(&self, term: &Term) -> bool {
        match (term.dotted_name(), term.arguments().len()) {
            (Some(".count"), 1) | (Some("math.random"), 0 | 1) | (Some("system.time"), 0) => true,
            (Some(_), _) => self.query_for(term).is_some(),
            // A set, a queue or a map has its length outside the term.
            (None, _) => {
                matches!(term.form(), Some(Form::Function(_)))
                    && self.code.features.collections
                    && term.name().is_some_and(|name| name.name() == ".length")
            }
        }
    }

    /// A term, with each impure function in it replaced by a variable that a goal in `before` binds.
    pub fn data(&mut self, syntax: &Syntax, before: &mut Vec<Goal>) -> Term {
        let term = &syntax.term;
        if !self.is_impure(term) {
            // With no host, a name of the user's own may be no more than data, as the name of a class is.
            if term
                .dotted_name()
                .is_some_and(|name| !is_hosts(name) || !syntax.parts.is_empty() || self.code.has_host)
                && !self.is_an_action(term)
            {
                self.meaning(syntax);
            }
            return self.with_parts(syntax, before);
        }
        let Some(result) = self.temporary(syntax.span) else { return term.clone() };
        let proof = match (term.name().map_or("", |name| name.name()), &syntax.parts[..]) {
            (".count", [query]) => self.collect(Collection::Count, None, query, result.clone()),
            (name @ "math.random", bound) => {
                let bound = bound.first().map_or(1.into(), |bound| self.data(bound, before));
                Proof::Builtin(id_of(name), [result.clone(), bound].into())
            }
            (name @ "system.time", _) => Proof::Builtin(id_of(name), [result.clone()].into()),
            (name, parts) => {
                self.unforeseen += 1;
                let arguments =
                    parts.iter().map(|part| self.data(part, before)).chain([result.clone()]).collect();
                let query = Term::compound(
                    self.query_for(term).unwrap_or(name.into()),
                    Form::Plain,
                    arguments,
                    Term::Nil,
                );
                self.proof(&Syntax::at(&query, syntax.span), before)
            }
        };
        before.push(Goal { proof, span: syntax.span });
        result
    }

    /// Like [`Self::data`], for the parts alone.
    pub fn with_parts(&mut self, syntax: &Syntax, before: &mut Vec<Goal>) -> Term {
        let (term, hoisted) = (&syntax.term, before.len());
        // What is quoted is compiled when it is run.
        if matches!(term.form(), Some(Form::Plan | Form::Body | Form::Rule)) {
            return term.clone();
        }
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

fn only_a_step(name: &str) -> Problem {
    Problem::new(format!("`{name}` can only be a step of a plan, and no part of a condition"))
}

fn is_written_out(term: &Term) -> bool {
    term.is_ground()
        && term.dotted_name().is_none()
        && !term.is_list()
        && !matches!(term.form(), Some(Form::Function(_)))
}
