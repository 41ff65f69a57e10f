//! Rules that are added and removed while an agent runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use cunning_logic::Term;
use cunning_logic::machine::{Clause, Detached, Form, Goal, Key, Position, Table, known};
use cunning_logic::syntax::{Span, Syntax};
use rustc_hash::FxHashMap;

use super::{Mind, sourced};
use crate::code::Code;
use crate::load::Formulas;

/// Each added rule as data, by the address of its compiled body, which is kept here so that no other can have it.
#[derive(Clone, Default)]
pub struct AddedRules(FxHashMap<usize, (Arc<[Goal]>, Term)>);

fn address(body: &Arc<[Goal]>) -> usize {
    Arc::as_ptr(body).addr()
}

/// With the annotations that `Rule[source(A)]` gave it moved to its head.
fn normalised(code: &Code, rule: &Term) -> Option<Term> {
    let [head, body] = rule.arguments() else { return None };
    head.key().filter(|_| head.dotted_name().is_none())?;
    let head = sourced(head.annotated(rule.annotations().items().cloned()), &code.from_self);
    let rule = Term::compound(known::RULE, Form::Rule, [head, body.clone()][..].into(), Term::Nil);
    Some(Detached::from(rule).term)
}

impl AddedRules {
    pub fn term_of(&self, clause: &Clause) -> Option<&Term> {
        self.0.get(&address(clause.body.as_ref()?)).map(|entry| &entry.1)
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.0.values().map(|entry| &entry.1)
    }

    fn find(&self, table: &Table, rule: &Term) -> Option<Position> {
        let mut clauses = table.candidates(Default::default());
        clauses.find(|(_, clause)| self.term_of(clause) == Some(rule)).map(|found| found.0)
    }

    /// An error is the first mistake in it.
    pub fn compile(&mut self, code: &Code, rule: &Term) -> Result<Clause, String> {
        let rule = normalised(code, rule).ok_or("the head of a rule must be a literal")?;
        let (mut variables, nowhere) =
            (Detached::from(rule.clone()).variables, Span { file: code.built_in, ..Span::default() });
        let mut formulas = Formulas::new(code, Some(&mut variables));
        let body: Arc<[Goal]> = formulas.conjunction(&Syntax::at(&rule.arguments()[1], nowhere)).into();
        if let Some((_, mistake)) = formulas.mistakes.pop() {
            return Err(mistake.message);
        }
        let head = rule.arguments()[0].clone();
        self.0.insert(address(&body), (body.clone(), rule));
        Ok(Clause { head, variables, body: Some(body) })
    }
}

impl Mind {
    /// Like a fact, a rule is held once. It raises no event.
    pub fn add_rule(&mut self, code: &Code, rule: &Term, at_back: bool) -> Result<(), String> {
        if self.find_rule(code, rule).is_some() {
            return Ok(());
        }
        let clause = self.rules.compile(code, rule)?;
        let Some(key) = clause.head.key() else { return Ok(()) };
        let table = self.beliefs.table_mut(key);
        if at_back {
            table.push_back(clause)
        } else {
            table.push_front(clause)
        }
        Ok(())
    }

    pub fn remove_rule(&mut self, code: &Code, rule: &Term) -> Result<(), String> {
        if let Some((key, position)) = self.find_rule(code, rule) {
            let body = self.beliefs.table_mut(key).remove(position).and_then(|clause| clause.body);
            body.map(|body| self.rules.0.remove(&address(&body)));
            return Ok(());
        }
        let rule = normalised(code, rule);
        match code
            .beliefs
            .iter()
            .filter_map(|it| it.rule.clone())
            .any(|it| Some(Detached::from(it).term) == rule)
        {
            true => {
                Err("a rule that is written in a file cannot be removed; have it ask for a fact that can"
                    .into())
            }
            false => Ok(()),
        }
    }

    pub fn forget_added_rules(&mut self) {
        let keys: BTreeSet<_> = self.rules.terms().filter_map(|it| it.arguments()[0].key()).collect();
        for key in keys {
            let table = self.beliefs.table_mut(key);
            let added =
                table.candidates(Default::default()).filter(|found| self.rules.term_of(found.1).is_some());
            table.remove_all(&added.map(|found| found.0).collect::<Vec<_>>());
        }
        self.rules.0.clear();
    }

    fn find_rule(&self, code: &Code, rule: &Term) -> Option<(Key, Position)> {
        let rule = normalised(code, rule)?;
        let key = rule.arguments()[0].key()?;
        Some((key, self.rules.find(self.beliefs.table(key)?, &rule)?))
    }
}
