//! Reads the beliefs, goals and plans of one file.

use cunning_core::{ElementIds, Problem};
use cunning_logic::Term;
use cunning_logic::machine::{Clause, Form, fingerprint, known};
use cunning_logic::syntax::{Parser, PlanSyntax, Syntax, Token};
use rustc_hash::FxHashSet;

use super::{Formulas, Loader, MOST_PROBLEMS, is_error};
use crate::code::{END, Initial, Kind, Plan};
use crate::mind::sourced;
use crate::plan_library::relabelled;

pub struct Reader<'a, 'c> {
    pub parser: Parser<'a>,
    pub loader: &'a mut Loader<'c>,
    /// The variables that the clause or plan in hand has, once its text is read.
    temporaries: u32,
    /// Those among them that its text alone does not account for.
    unforeseen: u32,
    ids: ElementIds,
}

impl<'a, 'c> Reader<'a, 'c> {
    pub fn new(parser: Parser<'a>, loader: &'a mut Loader<'c>) -> Self {
        Reader { parser, loader, temporaries: 0, unforeseen: 0, ids: ElementIds::default() }
    }

    pub fn program(mut self) -> Result<(), Problem> {
        while self.parser.token() != Token::End && !self.has_too_many_errors() {
            self.component()?;
        }
        Ok(())
    }

    /// Warnings past the limit are forgotten, and end no reading.
    pub fn has_too_many_errors(&mut self) -> bool {
        let (problems, mut count) = (&mut self.loader.problems, 0);
        if problems.len() < MOST_PROBLEMS {
            return false;
        }
        problems.retain(|problem| {
            count += 1;
            count <= MOST_PROBLEMS || is_error(problem)
        });
        problems.iter().filter(|problem| is_error(problem)).count() >= MOST_PROBLEMS
    }

    pub fn component(&mut self) -> Result<(), Problem> {
        match (self.parser.token(), self.parser.text()) {
            (_, "{") => self.directive(),
            (_, "@" | "+" | "-" | "^") => self.plan().map(|plan| self.keep(plan)),
            (_, "!") => self.initial_goal(),
            (Token::Name | Token::Raw, _) | (_, "~" | "::") => self.belief(),
            _ => Err(self.parser.expected("a belief, a goal or a plan")),
        }
    }

    fn keep(&mut self, mut plan: Plan) {
        let code = &mut *self.loader.code;
        if let Some(gathered) = self.loader.gathered.last_mut() {
            return gathered.push((plan.term, code.place(plan.whole).line));
        }
        if !code.is_built_in(plan.span) {
            code.written_plans += 1;
            let label = match (&plan.label, &plan.term.arguments()[0]) {
                (Some(_), label) => label.clone(),
                (None, notes) => Term::from(&*format!("p__{}", code.written_plans))
                    .with_annotations(notes.annotations().clone()),
            };
            plan.term = relabelled(&plan.term, sourced(label, &code.from_self));
            code.library.push(code.plans.len() as u32);
        }
        code.plans.push(plan);
    }

    fn tokens(&self, range: std::ops::Range<usize>) -> String {
        range.map(|index| self.parser.text_at(index)).collect::<Vec<_>>().join(" ")
    }

    /// It is the same only where the text means the same, and lays its variables out alike.
    fn fingerprint_since(&mut self, first: usize) -> u64 {
        let (mut text, scope, mut seen) =
            (self.tokens(first..self.parser.at), &self.parser.scope, FxHashSet::default());
        let anonymous = (first..self.parser.at).map(|index| self.parser.text_at(index));
        let repeats = anonymous.filter(|word| word.len() > 1 && word.starts_with('_') && !seen.insert(*word));
        let unforeseen = std::mem::take(&mut self.unforeseen) + repeats.count() as u32;
        if unforeseen > 0 || scope.namespace.is_some() || !scope.locals.is_empty() {
            text += &format!("\n{unforeseen} {}", scope.namespace.unwrap_or(known::DEFAULT));
            text.extend(scope.locals.iter().map(|local| local.1.name()));
        }
        fingerprint(&text)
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
    pub fn compiled<T>(&mut self, compile: impl FnOnce(&mut Formulas<'_>) -> T) -> T {
        let Loader { code, problems, .. } = &mut *self.loader;
        let mut formulas = Formulas::new(code, Some(&mut self.temporaries));
        let result = compile(&mut formulas);
        self.unforeseen += formulas.unforeseen;
        for (span, problem) in formulas.mistakes {
            problems.push(code.source(span).at(span.range(), problem));
        }
        result
    }

    fn check_name(&self, literal: &Syntax) -> Result<(), Problem> {
        if literal.term.key().is_some() && literal.term.dotted_name().is_none() {
            return Ok(());
        }
        Err(self.parser.error(literal.span, "a belief or a goal must have a name here, with no dot in it"))
    }

    fn named_literal(&mut self) -> Result<Syntax, Problem> {
        let literal = self.parser.literal()?;
        self.check_name(&literal).map(|()| literal)
    }

    fn initial_goal(&mut self) -> Result<(), Problem> {
        let first = self.parser.at;
        self.parser.at += 1;
        let goal = self.named_literal()?;
        self.full_stop("")?;
        let initial = self.initial(&goal, None, first);
        self.loader.code.goals.push(initial);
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
            if !self.loader.rules.insert(initial.fingerprint) && self.loader.chain.len() > 1 {
                return Ok(());
            }
        }
        self.loader.code.beliefs.push(initial);
        Ok(())
    }

    fn initial(&mut self, head: &Syntax, body: Option<&Syntax>, first: usize) -> Initial {
        let mut prelude = Vec::new();
        let literal = self.compiled(|formulas| formulas.with_parts(head, &mut prelude));
        let goals = body.map(|body| self.compiled(|formulas| formulas.conjunction(body)).into());
        let from_self = &self.loader.code.from_self;
        let rule = body.map(|body| {
            let parts = [sourced(head.term.clone(), from_self), body.term.clone()];
            Term::compound(known::RULE, Form::Rule, parts[..].into(), Term::Nil)
        });
        let clause = Clause { head: sourced(literal, from_self), variables: self.temporaries, body: goals };
        let (prelude, fingerprint) = (prelude.into(), self.fingerprint_since(first));
        Initial { clause, rule, prelude, span: head.span, fingerprint }
    }

    pub fn plan(&mut self) -> Result<Plan, Problem> {
        let (first_token, opening) = (self.parser.at, self.parser.span());
        let PlanSyntax { whole, head, alternatives } = self.parser.plan()?;
        self.full_stop(alternatives)?;
        self.parser.refuse_sub_plans()?;
        let [label, event, context, body] = &whole.parts[..] else { unreachable!("a plan has four parts") };
        let (signs, trigger) = (event.term.name().map_or("", |signs| signs.name()), &event.parts[0]);
        if !label.term.is_nil() {
            self.check_name(label)?;
        }
        if !trigger.term.is_unnamed() {
            self.check_name(trigger)?;
        }
        let is_atomic = label.term.annotations().items().any(|item| *item == "atomic".into());
        let label = label.term.name().filter(|&name| name != known::NO_LABEL).map(|name| name.to_string());
        let id = match &label {
            Some(label) => self.ids.make(label, ""),
            None => {
                let goal = trigger.term.key().map_or("_", |key| key.name.name());
                self.ids.make(&format!("{signs}{goal}"), &self.tokens(head))
            }
        };

        let mut impure = Vec::new();
        let trigger = self.compiled(|formulas| formulas.with_parts(trigger, &mut impure));
        if let Some(goal) = impure.first() {
            return Err(self.parser.error(goal.span, "this function cannot be used in a trigger"));
        }
        let context = self.compiled(|formulas| formulas.conjunction(context));
        let skipped = body.parts.first().is_some_and(|step| step.term == Term::Atom(known::TRUE));
        let mut steps = Vec::new();
        let first = self.steps(&body.parts[usize::from(skipped)..], END, &mut steps);
        let is_for_messages =
            self.loader.code.is_built_in(event.span) && trigger.name() != Some(known::KQML_RECEIVED);
        let kind = match Kind::written(signs).unwrap_or(Kind::Added) {
            Kind::Achieve if is_for_messages => Kind::Message,
            Kind::AchieveFailed if is_for_messages => Kind::MessageFailed,
            kind => kind,
        };
        let is_in_order =
            |(index, argument): (u32, &Term)| matches!(argument, Term::Variable(slot, _) if *slot == index);
        let takes_anything = trigger.key().is_some()
            && trigger.annotations().is_nil()
            && (0..).zip(trigger.arguments()).all(is_in_order);
        Ok(Plan {
            id,
            takes_anything,
            label,
            term: whole.term.clone(),
            scope: self.parser.scope.clone(),
            is_atomic,
            kind,
            trigger,
            span: event.span,
            whole: self.parser.since(opening),
            context,
            steps,
            first,
            variables: self.temporaries,
            fingerprint: self.fingerprint_since(first_token),
        })
    }
}
