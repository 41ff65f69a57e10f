//! The game as a test describes it. It answers a brain from the test's file, and notes what that does not say.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cunning_core::Role;
use cunning_runtime::{
    ActionCall, Environment, Handle, Misfit, Phase, Progress, Symbol, Term, Type, Value, Verdict, WordId,
    Words, answer,
};

use super::terms::{Syntax, renumbered};
use super::values::{entry, spell_arguments, spell_value};

pub type Rows = Result<Option<Vec<Term>>, Misfit>;

/// Answers that hold from some moment on, by the ids of their words.
#[derive(Clone, Default)]
pub struct Changes {
    /// With a function's arguments as they are spelt. With none, it is the value for any.
    pub facts: BTreeMap<(usize, Option<String>), Value>,
    /// With the arguments as one term.
    pub queries: BTreeMap<(usize, Term), Rows>,
}

/// How the host answers one call of an action, and what that changes.
#[derive(Clone)]
pub struct ActionResult {
    pub name: String,
    /// `None` for its start or a later call, whichever comes.
    pub phase: Option<Phase>,
    /// `None` for the [usual](usual_verdict) one.
    pub verdict: Option<Result<Verdict, Misfit>>,
    pub changes: Changes,
}

pub struct ScriptedWorld {
    words: Arc<Words>,
    now: Changes,
    /// Those of this step that have yet to be used.
    pub actions: Vec<ActionResult>,
    /// What was asked for and is not in the test.
    pub missing: RefCell<BTreeSet<Missing>>,
    /// Whether such a value is true, large or somebody, in place of unset.
    pub guesses_otherwise: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Missing {
    pub table: &'static str,
    pub key: String,
    /// A line that would give it.
    pub example: String,
}

/// Of an action that the test says nothing of: one that takes time goes on, and any other succeeds.
pub fn usual_verdict(words: &Words, word: WordId) -> Verdict {
    if words.get(word).runs { Verdict::Underway } else { Verdict::Done }
}

/// The key of a fact, or of a function with its spelt arguments.
pub fn fact_key(words: &Words, word: WordId, arguments: Option<&str>) -> String {
    let name = &words.get(word).name;
    arguments.map_or_else(|| name.clone(), |arguments| format!("{name}({arguments})"))
}

/// The key of a percept, or of a query with its arguments.
pub fn query_key(words: &Words, word: WordId, arguments: &Term) -> String {
    let declared = words.get(word);
    let namesakes = words.with_role(Role::Percept).filter(|other| other.1.name == declared.name);
    match declared.role {
        Role::Percept if namesakes.count() > 1 => format!("{}/{}", declared.name, declared.parameters.len()),
        Role::Percept => declared.name.clone(),
        _ => format!("{}({})", declared.name, Syntax::Row.spell(arguments)),
    }
}

pub fn input_count(words: &Words, word: WordId) -> usize {
    let declared = words.get(word);
    let inputs = declared.parameters.iter().take_while(|parameter| parameter.kind == "in");
    if declared.role == Role::Percept { 0 } else { inputs.count() }
}

impl Changes {
    pub fn read_key(words: &Words, word: WordId, arguments: &[Value]) -> (usize, Option<String>) {
        (word.0, (words.get(word).role == Role::Function).then(|| spell_arguments(arguments)))
    }

    /// Variables are named by their places, so that one question has one spelling.
    pub fn query_key(word: WordId, arguments: &[Term]) -> (usize, Term) {
        let (asked, mut uses) = (renumbered(&answer(arguments.iter().cloned())), BTreeMap::new());
        asked.each_variable(&mut |slot, _| *uses.entry(slot).or_insert(0) += 1);
        let named = asked.replaced(&mut |part| {
            let &Term::Variable(slot, _) = part else { return None };
            let name = if uses[&slot] > 1 { format!("V{slot}") } else { "_".to_owned() };
            Some(Term::Variable(slot, Symbol::new(&name)))
        });
        (word.0, named)
    }
}

impl ScriptedWorld {
    pub fn new(words: &Arc<Words>) -> ScriptedWorld {
        let (now, actions, missing) = Default::default();
        ScriptedWorld { words: words.clone(), now, actions, missing, guesses_otherwise: false }
    }

    pub fn apply(&mut self, changes: &Changes) {
        for (key, value) in &changes.facts {
            if key.1.is_none() && self.words.get(WordId(key.0)).role == Role::Function {
                self.now.facts.retain(|earlier, _| earlier.0 != key.0);
            }
            self.now.facts.insert(key.clone(), *value);
        }
        self.now.queries.extend(changes.queries.clone());
    }

    fn lack(&self, table: &'static str, key: String, example: &str) {
        self.missing.borrow_mut().insert(Missing { table, example: entry(&key, example), key });
    }

    fn answer_action(&mut self, word: WordId, phase: Option<Phase>) -> Result<Verdict, Misfit> {
        let is_its_own = |result: &ActionResult| {
            let is_in_phase = match (result.phase, phase) {
                (Some(written), Some(phase)) => written == phase,
                _ => phase != Some(Phase::Cancel),
            };
            is_in_phase && result.name == self.words.get(word).name
        };
        let result = self.actions.iter().position(is_its_own).map(|index| self.actions.remove(index));
        result.iter().for_each(|result| self.apply(&result.changes));
        result.and_then(|result| result.verdict).unwrap_or_else(|| Ok(usual_verdict(&self.words, word)))
    }
}

impl Environment for ScriptedWorld {
    fn read(&self, word: WordId, arguments: &[Value]) -> Value {
        let key = Changes::read_key(&self.words, word, arguments);
        let given = self.now.facts.get(&key).or_else(|| self.now.facts.get(&(word.0, None)));
        given.copied().unwrap_or_else(|| {
            let kind = self.words.gives(word).unwrap_or(Type::Number);
            let example = if kind == Type::Number { Value::Number(0.0) } else { kind.unset() };
            self.lack(
                "facts",
                fact_key(&self.words, word, key.1.as_deref()),
                &spell_value(example, Some(kind)),
            );
            match kind {
                _ if !self.guesses_otherwise => kind.unset(),
                Type::Boolean => true.into(),
                Type::Text => "?".into(),
                Type::Vector => [1e6; 3].into(),
                Type::Handle => Handle(0).into(),
                _ => 1e6.into(),
            }
        })
    }

    fn query(&self, word: WordId, arguments: &[Term]) -> Rows {
        let (key, inputs) = (Changes::query_key(word, arguments), input_count(&self.words, word));
        // The engine unifies each answer with the outputs, so the answers for unbound ones serve for any.
        let is_more_general = |(id, asked): &&(usize, Term)| {
            let mut pairs = asked.arguments().iter().zip(arguments).enumerate();
            *id == word.0
                && pairs.all(|(at, (asked, given))| asked.is_variable() || at < inputs && asked == given)
        };
        let known = &self.now.queries;
        match known.get(&key).or_else(|| known.get(known.keys().find(is_more_general)?)) {
            Some(rows) => rows.clone(),
            // A host may pass a percept in as an input, and a manifest does not say which it does.
            None if self.words.get(word).role == Role::Percept => Ok(None),
            None => {
                self.lack("queries", query_key(&self.words, word, &key.1), "[]");
                Ok(None)
            }
        }
    }

    fn act(&mut self, word: WordId, _: &[Value], call: ActionCall) -> Progress {
        match self.answer_action(word, Some(call.phase)) {
            Ok(Verdict::Underway) => Progress::Running,
            Ok(Verdict::Done | Verdict::Found(_)) => Progress::Succeeded,
            _ => Progress::Failed,
        }
    }

    fn act_on_terms(&mut self, word: WordId, _: &[Term]) -> Result<Verdict, Misfit> {
        self.answer_action(word, None)
    }
}
