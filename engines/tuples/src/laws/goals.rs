//! Turns a body into goals for the solver.

use std::collections::BTreeSet;

use cunning_logic::machine::{Collection, Comparison, Conjunction, Goal, Key, Proof};
use cunning_logic::prolog::Spelt;
use cunning_logic::syntax::Syntax;

use super::builtin::{BUILTINS, id_of};
use super::{Mistake, unsupported};
use crate::address::Address;
use crate::reacting::UNIV_OF_ITEMS;
use crate::request::{Primitive, Request};
use crate::spelling::is_named;

/// Branches and negations inside one another.
const DEEPEST_BODY: u32 = 200;
const CONTROL: &[&str] = &[
    "true/0",
    "fail/0",
    "false/0",
    "call/1",
    "once/1",
    "not/1",
    "findall/3",
    "forall/2",
    "reaction/2",
    "reaction/3",
];

#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    /// The helpers. One may take the name of a built-in goal that is not reserved.
    pub defined: &'a BTreeSet<Key>,
}

pub fn is_reserved(key: Key) -> bool {
    let name = key.name.name();
    let is_basic = |primitive: Primitive| primitive as usize <= Primitive::SetS as usize;
    Primitive::named(name, key.arity as usize).is_some_and(is_basic)
        || CONTROL.contains(&key.to_string().as_str())
        || name == "is"
        || !name.contains(|letter: char| letter.is_alphabetic() || letter == '\'')
}

/// The operands of a chain of one operator, however they are bracketed.
fn operands<'a>(syntax: &'a Syntax, operator: &str) -> Vec<&'a Syntax> {
    let (mut open, mut found) = (vec![syntax], Vec::new());
    while let Some(next) = open.pop() {
        match &next.parts[..] {
            [left, right] if is_named(&next.term, operator) => open.extend([right, left]),
            _ => found.push(next),
        }
    }
    found
}

pub fn conjuncts(syntax: &Syntax) -> Vec<&Syntax> {
    operands(syntax, ",")
}

impl Compiler<'_> {
    /// One goal for each of [`conjuncts`].
    pub fn conjunction(self, syntax: &Syntax) -> Result<Conjunction, Mistake> {
        self.nested(syntax, 0)
    }

    fn nested(self, syntax: &Syntax, depth: u32) -> Result<Conjunction, Mistake> {
        if depth > DEEPEST_BODY {
            return Err(Mistake::at(
                syntax,
                format!("this is nested deeper than the limit of {DEEPEST_BODY}"),
            ));
        }
        conjuncts(syntax)
            .into_iter()
            .map(|part| Ok(Goal { proof: self.proof(part, depth + 1)?, span: part.span }))
            .collect()
    }

    fn proof(self, syntax: &Syntax, depth: u32) -> Result<Proof, Mistake> {
        if syntax.term.is_variable() {
            return Ok(Proof::Call(syntax.term.clone()));
        }
        let key = syntax
            .term
            .key()
            .ok_or_else(|| Mistake::at(syntax, format!("`{:.60}` cannot be a goal", Spelt(&syntax.term))))?;
        let inner = |part: &Syntax| self.nested(part, depth);
        let only = |proof| Conjunction::from([Goal { proof, span: syntax.span }]);
        let (holds, fails) = (Conjunction::default, || only(Proof::Either([].into())));
        let compare =
            |comparison, a: &Syntax, b: &Syntax| Proof::Compare(comparison, a.term.clone(), b.term.clone());
        Ok(match (key.name.name(), &syntax.parts[..]) {
            ("true", []) => Proof::Either([holds()].into()),
            ("fail" | "false", []) => Proof::Either([].into()),
            ("!", []) => Proof::Cut,
            (";", [left, otherwise]) => match &left.parts[..] {
                [condition, then] if is_named(&left.term, "->") => {
                    Proof::If(inner(condition)?, [inner(then)?, inner(otherwise)?].into())
                }
                _ => Proof::Either([inner(left)?, inner(otherwise)?].into()),
            },
            ("->", [condition, then]) => Proof::If(inner(condition)?, [inner(then)?, fails()].into()),
            ("once", [goal]) => Proof::If(inner(goal)?, [holds(), fails()].into()),
            ("call", [goal]) => Proof::Either([inner(goal)?].into()),
            ("\\+" | "not", [goal]) => Proof::Not(inner(goal)?),
            ("forall", [each, goal]) => {
                Proof::Not(inner(each)?.into_iter().chain(only(Proof::Not(inner(goal)?))).collect())
            }
            ("findall", [template, query, result]) => Proof::Collect {
                collection: Collection::List,
                template: template.term.clone(),
                query: inner(query)?,
                result: result.term.clone(),
            },
            ("=", [a, b]) => Proof::Unify(a.term.clone(), b.term.clone()),
            ("\\=", [a, b]) => Proof::Not(only(Proof::Unify(a.term.clone(), b.term.clone()))),
            ("==", [a, b]) => compare(Comparison::Same, a, b),
            ("\\==", [a, b]) => compare(Comparison::Different, a, b),
            ("@<", [a, b]) => compare(Comparison::Less, a, b),
            ("@=<", [a, b]) => compare(Comparison::AtMost, a, b),
            ("@>", [a, b]) => compare(Comparison::Greater, a, b),
            ("@>=", [a, b]) => compare(Comparison::AtLeast, a, b),
            ("is", [result, sum])
                if let (Some(sign), [a, b]) = (sum.term.name(), sum.term.arguments())
                    && let Some(id) = id_of(&format!("is {sign}"), 3) =>
            {
                Proof::Builtin(id, [result.term.clone(), a.clone(), b.clone()].into())
            }
            ("=..", [whole, list])
                if list.term.items().next().is_some()
                    && list.term.ending().is_nil()
                    && let Some(id) = id_of(UNIV_OF_ITEMS, 2) =>
            {
                Proof::Builtin(id, [&whole.term].into_iter().chain(list.term.items()).cloned().collect())
            }
            _ if self.defined.contains(&key) => Proof::Call(syntax.term.clone()),
            (name @ ("getEnv" | "setEnv"), [_, _]) => {
                return Err(Mistake::at(
                    syntax,
                    format!("`{name}` needs a resource, as in `door ? {name}(…)`"),
                ));
            }
            (name, parts) => {
                if let ("?", [centre, call]) = (name, parts) {
                    check_link(centre, call)?;
                }
                Proof::Builtin(
                    id_of(name, parts.len()).ok_or_else(|| self.unknown(syntax, key))?,
                    syntax.term.arguments().into(),
                )
            }
        })
    }

    fn unknown(self, syntax: &Syntax, key: Key) -> Mistake {
        if let Some(mistake) = unsupported::refusal(syntax) {
            return mistake;
        }
        let built_in = BUILTINS.iter().map(|entry| format!("{}/{}", entry.name, entry.arity));
        let known = self
            .defined
            .iter()
            .map(Key::to_string)
            .chain(built_in)
            .chain(CONTROL.iter().map(|name| (*name).to_owned()));
        Mistake::at(syntax, format!("there is no goal `{key}`")).suggesting(&key.to_string(), known)
    }
}

fn check_link(centre: &Syntax, call: &Syntax) -> Result<(), Mistake> {
    if centre.term.is_ground() {
        Address::of(&centre.term).map_err(|message| Mistake::at(centre, message))?;
    }
    if !call.term.is_variable() {
        Request::of(&call.term)
            .map_err(|message| unsupported::refusal(call).unwrap_or_else(|| Mistake::at(call, message)))?;
    }
    Ok(())
}
