//! From text to [`Code`].

mod bodies;
mod formulas;
pub mod lint;

use cunning_core::{ElementIds, Problem, Problems, Severity, Source};
use cunning_logic::Term;
use cunning_logic::machine::{Clause, Form, fingerprint, known};
use cunning_logic::syntax::{Parser, Span, Syntax, Token};
pub use formulas::Formulas;

use crate::Word;
use crate::code::{Code, END, Initial, Kind, Plan};
use crate::mind::{source, sourced};

const MOST_PROBLEMS: usize = 50;

pub fn compile(sources: &[Source], words: &[Word], lints: &lint::Lints) -> Result<Code, Problems> {
    let built_in = sources.len() as u32;
    let sources: Vec<Source> =
        sources.iter().cloned().chain([Source::new("messages", include_str!("messages.asl"))]).collect();
    let from_self = Term::list([source(known::SELF)]);
    let mut code =
        Code { sources: sources.clone(), built_in, words: words.to_vec(), from_self, ..Code::default() };
    let mut problems = Vec::new();
    for (file, source) in sources.iter().enumerate() {
        let read = Parser::new(source, file as u32).and_then(|parser| {
            Reader {
                parser,
                code: &mut code,
                problems: &mut problems,
                temporaries: 0,
                ids: ElementIds::default(),
                has_host: lints.refuses_misspellings,
            }
            .program()
        });
        problems.extend(read.err());
    }
    index_plans(&mut code);
    let has_errors =
        |problems: &[Problem]| problems.iter().any(|problem| problem.severity == Severity::Error);
    if !has_errors(&problems) {
        problems.extend(lint::inspect(&code, lints, MOST_PROBLEMS));
    }
    if has_errors(&problems) {
        problems.retain(|problem| problem.severity == Severity::Error);
        problems.truncate(MOST_PROBLEMS);
        return Err(Problems(problems));
    }
    Ok(Code { warnings: problems, ..code })
}

/// Adds a plan that no event can choose, for an intention that is already in it. One that no longer compiles is left out.
pub fn add_replaced_plan(code: &mut Code, source: &Source) {
    let (file, count, mut problems) = (code.sources.len() as u32, code.plans.len(), Vec::new());
    code.sources.push(source.clone());
    let read = Parser::new(source, file).and_then(|parser| {
        Reader {
            parser,
            code,
            problems: &mut problems,
            temporaries: 0,
            ids: ElementIds::default(),
            has_host: false,
        }
        .plan()
    });
    if read.is_err() || problems.iter().any(|problem| problem.severity == Severity::Error) {
        code.plans.truncate(count);
    }
}

fn index_plans(code: &mut Code) {
    for (index, plan) in (0..).zip(&code.plans) {
        match plan.trigger.key() {
            Some(key) => {
                let general = code.relevant.get(&(plan.kind, None)).cloned();
                code.relevant
                    .entry((plan.kind, Some(key)))
                    .or_insert_with(|| general.unwrap_or_default())
                    .push(index);
            }
            None => {
                code.relevant.entry((plan.kind, None)).or_default();
                code.relevant
                    .iter_mut()
                    .filter(|entry| entry.0.0 == plan.kind)
                    .for_each(|entry| entry.1.push(index));
            }
        }
    }
}

/// Reads one file. A fault of syntax ends the reading; a wrong name is noted, and it goes on.
struct Reader<'a> {
    parser: Parser<'a>,
    code: &'a mut Code,
    problems: &'a mut Vec<Problem>,
    /// The variables that the clause or plan in hand has, once its text is read.
    temporaries: u32,
    /// Whether the words are all that a host has, even if none is an action.
    has_host: bool,
    ids: ElementIds,
}

impl Reader<'_> {
    fn program(mut self) -> Result<(), Problem> {
        while self.parser.token() != Token::End && self.problems.len() < MOST_PROBLEMS {
            match self.parser.text() {
                "{" => {
                    return Err(self
                        .parser
                        .unsupported(self.parser.span(), "directives (such as `{ include(…) }`)"));
                }
                "@" | "+" | "-" => self.plan()?,
                "!" => self.initial_goal()?,
                _ if self.parser.token() == Token::Name || self.parser.text() == "~" => self.belief()?,
                _ => return Err(self.parser.expected("a belief, a goal or a plan")),
            }
        }
        Ok(())
    }

    fn tokens_since(&self, first: usize) -> String {
        (first..self.parser.at).map(|index| self.parser.text_at(index)).collect::<Vec<_>>().join(" ")
    }

    fn fingerprint_since(&self, first: usize) -> u64 {
        fingerprint(&self.tokens_since(first))
    }

    fn full_stop(&mut self, alternatives: &str) -> Result<(), Problem> {
        if !self.parser.eat(".") {
            let problem = self.parser.expected(&format!("{alternatives}`.`"));
            return Err(match self.parser.token() {
                Token::Dotted if alternatives.is_empty() => {
                    problem.with_help("put a space after a full stop")
                }
                _ => problem,
            });
        }
        self.temporaries = self.parser.close_scope();
        Ok(())
    }

    /// Compiles with [`Formulas`], and notes its mistakes.
    fn compiled<T>(&mut self, compile: impl FnOnce(&mut Formulas<'_>) -> T) -> T {
        let mut formulas = Formulas::new(&self.code.words, Some(&mut self.temporaries));
        let result = compile(&mut formulas);
        for (span, problem) in formulas.mistakes {
            self.problems.push(self.code.source(span).at(span.range(), problem));
        }
        result
    }

    fn named_literal(&mut self) -> Result<Syntax, Problem> {
        let literal = self.parser.literal()?;
        match literal.term.key() {
            Some(_) if literal.term.dotted_name().is_none() => Ok(literal),
            _ => Err(self
                .parser
                .error(literal.span, "a belief or a goal must have a name here, with no dot in it")),
        }
    }

    fn initial_goal(&mut self) -> Result<(), Problem> {
        let first = self.parser.at;
        self.parser.at += 1;
        let goal = self.named_literal()?;
        self.full_stop("")?;
        let initial = self.initial(&goal, None, first);
        self.code.goals.push(initial);
        Ok(())
    }

    fn belief(&mut self) -> Result<(), Problem> {
        let first = self.parser.at;
        let head = self.named_literal()?;
        let body = self.parser.eat(":-").then(|| self.parser.formula()).transpose()?;
        self.full_stop(if body.is_some() { "`&`, `|` or " } else { "" })?;
        let mut initial = self.initial(&head, body.as_ref(), first);
        if body.is_some() || !head.term.is_ground() {
            let goals = initial.clause.body.iter().flat_map(|body| body.iter().cloned());
            initial.clause.body = Some(goals.chain(std::mem::take(&mut initial.prelude)).collect());
        }
        self.code.beliefs.push(initial);
        Ok(())
    }

    fn initial(&mut self, head: &Syntax, body: Option<&Syntax>, first: usize) -> Initial {
        let mut prelude = Vec::new();
        let literal = self.compiled(|formulas| formulas.data(head, &mut prelude));
        let body = body.map(|body| self.compiled(|formulas| formulas.conjunction(body)).into());
        let clause =
            Clause { head: sourced(literal, &self.code.from_self), variables: self.temporaries, body };
        Initial {
            clause,
            prelude: prelude.into(),
            span: head.span,
            fingerprint: self.fingerprint_since(first),
        }
    }

    /// The label's name, and whether it is atomic.
    fn label(&mut self) -> Result<(Option<String>, bool), Problem> {
        if !self.parser.eat("@") {
            return Ok((None, false));
        }
        let (name, annotations) = match self.parser.text() {
            "[" => (None, self.parser.list()?.term),
            _ => self.named_literal().map(|label| (label.term.name(), label.term.annotations().clone()))?,
        };
        Ok((name.map(|name| name.to_string()), annotations.items().any(|item| *item == "atomic".into())))
    }

    fn plan(&mut self) -> Result<(), Problem> {
        let (first_token, opening) = (self.parser.at, self.parser.span());
        let (label, is_atomic) = self.label()?;
        let (head_token, start) = (self.parser.at, self.parser.span());
        let signs =
            self.parser.trigger_signs().ok_or_else(|| self.parser.expected("a trigger, such as `+!goal`"))?;
        let is_named = self.parser.token() != Token::Variable && self.parser.text() != "~";
        let trigger = if is_named { self.named_literal()? } else { self.parser.literal()? };
        let span = self.parser.since(start);
        let context = self.parser.eat(":").then(|| self.parser.formula()).transpose()?;
        let id = match &label {
            Some(label) => self.ids.make(label, ""),
            None => {
                let goal = trigger.term.name().map_or("_", |name| name.name());
                self.ids.make(&format!("{signs}{goal}"), &self.tokens_since(head_token))
            }
        };
        let has_body = self.parser.eat("<-");
        let body = if has_body { self.body()? } else { Vec::new() };
        if self.parser.text() == "{" {
            return Err(self.parser.unsupported(self.parser.span(), "sub-plans"));
        }
        self.full_stop(if has_body {
            "`;` or "
        } else if context.is_some() {
            "`<-` or "
        } else {
            "`:`, `<-` or "
        })?;

        let mut impure = Vec::new();
        let trigger = self.compiled(|formulas| formulas.data(&trigger, &mut impure));
        if let Some(goal) = impure.first() {
            return Err(self.parser.error(goal.span, "this function cannot be used in a trigger"));
        }
        let context = context
            .map(|context| self.compiled(|formulas| formulas.conjunction(&context)))
            .unwrap_or_default();
        let skipped = body.first().is_some_and(bodies::Written::is_true);
        let mut steps = Vec::new();
        let first = self.steps(&body[usize::from(skipped)..], END, &mut steps);
        let kind = self.kind(&signs, span);
        let (variables, fingerprint) = (self.temporaries, self.fingerprint_since(first_token));
        let is_in_order =
            |(index, argument): (u32, &Term)| matches!(argument, Term::Variable(slot, _) if *slot == index);
        let takes_anything = trigger.key().is_some()
            && trigger.annotations().is_nil()
            && (0..).zip(trigger.arguments()).all(is_in_order);
        self.code.plans.push(Plan {
            id,
            takes_anything,
            label,
            is_atomic,
            kind,
            trigger,
            span,
            whole: self.parser.since(opening),
            context,
            steps,
            first,
            variables,
            fingerprint,
        });
        Ok(())
    }

    fn kind(&self, signs: &str, span: Span) -> Kind {
        let kinds = if self.code.is_built_in(span) {
            &[Kind::Message, Kind::MessageFailed]
        } else {
            &Kind::WRITTEN[..]
        };
        kinds.iter().copied().find(|kind| kind.signs() == signs).unwrap_or(Kind::Added)
    }
}

/// Whether a term is a variable, perhaps negated or annotated.
pub fn is_unnamed(term: &Term) -> bool {
    term.is_variable() || matches!(term.form(), Some(Form::Unnamed { .. }))
}
