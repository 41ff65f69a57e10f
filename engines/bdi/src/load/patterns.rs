//! Jason's goal patterns, which rewrite the plans for a goal to give it a kind of commitment.

use cunning_logic::machine::{Bindings, Detached, Form, known};
use cunning_logic::{Symbol, Term};
use rustc_hash::FxHashMap;

use crate::library::trigger_of;

pub const PATTERNS: [&str; 9] = ["dg", "bdg", "ebdg", "bc", "smc", "rc", "omc", "mg", "sga"];

/// A plan or a belief, and its line.
type Clause = (Term, u32);

fn compound(name: &str, form: Form, parts: &[&Term]) -> Term {
    Term::compound(name.into(), form, parts.iter().map(|&part| part.clone()).collect(), Term::Nil)
}

fn step(prefix: &str, subject: &Term) -> Term {
    compound(prefix, Form::Step, &[subject])
}

fn call(name: &str, arguments: &[&Term]) -> Term {
    compound(name, Form::Plain, arguments)
}

fn both(left: &Term, right: &Term) -> Term {
    if *right == true.into() { left.clone() } else { compound("&", Form::Operator, &[left, right]) }
}

fn not(formula: &Term) -> Term {
    compound("not", Form::Operator, &[formula])
}

/// The pieces of a pattern's plans are written apart, and share their variables by name. It leaves `_` as it is.
fn joined_by_name(plan: &Term) -> Term {
    let mut slots = FxHashMap::default();
    plan.with_variables(&mut |slot, name| match name.name().starts_with('_') {
        true => Term::Variable(slot, name),
        false => Term::Variable(*slots.entry(name).or_insert(slot), name),
    })
}

struct Pattern {
    namespace: Symbol,
    line: u32,
    /// For variables that must differ from every plan's own.
    fresh: u32,
}

/// The text of each clause that the pattern makes of the plans inside it. `None` if its arguments do not fit.
pub fn apply(
    directive: &Term,
    namespace: Symbol,
    inner: Vec<Clause>,
    line: u32,
) -> Option<Vec<(String, u32)>> {
    let mut pattern = Pattern { namespace, line, fresh: u32::MAX / 2 };
    let directive = directive.renumbered(&mut |slot| slot + u32::MAX / 4);
    let text = |(clause, line): Clause| (joined_by_name(&clause).clause_source(), line);
    Some(pattern.rewrite(&directive, inner)?.into_iter().map(text).collect())
}

impl Pattern {
    fn anything(&mut self) -> Term {
        self.fresh += 1;
        Term::Variable(self.fresh, known::ANYTHING)
    }

    /// Each `_` in it is new.
    fn copy(&mut self, term: &Term) -> Term {
        term.with_variables(&mut |slot, name| match name.name().starts_with('_') {
            true => self.anything(),
            false => Term::Variable(slot, name),
        })
    }

    fn plan(&mut self, (signs, event): (&str, &Term), context: &Term, steps: &[Term]) -> Clause {
        let (trigger, body) = (compound(signs, Form::Trigger, &[event]), Term::body(steps.iter().cloned()));
        (
            self.copy(&compound(known::PLAN.name(), Form::Plan, &[&Term::Nil, &trigger, context, &body])),
            self.line,
        )
    }

    fn rewrite(&mut self, directive: &Term, inner: Vec<Clause>) -> Option<Vec<Clause>> {
        let (name, always) = (directive.name()?.name(), &true.into());
        let given: Vec<Term> =
            directive.arguments().iter().map(|it| it.in_namespace(self.namespace)).collect();
        if name == "sga" {
            return self.sequenced(&given);
        }
        let goal = given.first().filter(|goal| goal.key().is_some())?;
        let succeed = [call(".succeed_goal", &[goal])];
        let fail = [call(".fail_goal", &[goal])];
        let retry = [step("!!", goal)];
        // Most build on another pattern, which some let the program choose.
        let (base, more) = match (name, &given[1..]) {
            ("dg", []) => return Some(self.declarative(goal, inner, false)),
            ("ebdg", []) => return Some(self.declarative(goal, inner, true)),
            ("bdg", [] | [_]) => ("dg", vec![self.plan(("-!", goal), always, &retry)]),
            ("bc", [] | [_]) => ("bdg", vec![self.plan(("+!", goal), always, &[step("!", goal)])]),
            ("mg", [] | [_]) => {
                ("bc", vec![(goal.clone(), self.line), self.plan(("-", goal), always, &[step("!", goal)])])
            }
            ("smc", [hopeless]) => ("bc", vec![self.plan(("+", hopeless), always, &fail)]),
            ("rc", [motive]) => ("bc", vec![self.plan(("-", motive), always, &succeed)]),
            ("omc", [hopeless, motive]) => (
                "bc",
                vec![self.plan(("+", hopeless), always, &fail), self.plan(("-", motive), always, &succeed)],
            ),
            _ => return None,
        };
        let chosen = directive.arguments().get(1).filter(|_| matches!(name, "bdg" | "bc" | "mg"));
        let base = chosen.cloned().unwrap_or_else(|| call(base, &[goal]));
        Some([self.rewrite(&base, inner)?, more].concat())
    }

    /// The goal is to believe its literal. If the plans are `exclusive`, each is tried once.
    fn declarative(&mut self, goal: &Term, inner: Vec<Clause>, exclusive: bool) -> Vec<Clause> {
        let (mut clauses, always) = (vec![self.plan(("+!", goal), goal, &[])], &true.into());
        let mut count = 0_u32;
        for (plan, line) in inner {
            let [label, trigger, context, body] = plan.arguments() else { continue };
            let (own, mut bindings) = (&trigger.arguments()[0], Bindings::fuelled(1 << 20));
            let [a, b] = [own, goal].map(|it| bindings.attach(&it.clone().into()));
            let is_a_goal = trigger.name().is_some_and(|signs| matches!(signs.name(), "+!" | "-!"));
            if !is_a_goal || bindings.unify((&a, 0), (&b, 0)) != Ok(true) {
                clauses.push((plan, line));
                continue;
            }
            count += 1;
            let tried = call("p__f", &[&count.into(), goal]);
            let context = if exclusive { both(&not(&self.copy(&tried)), context) } else { context.clone() };
            let first = exclusive.then(|| step("+", &self.copy(&tried)));
            let body = Term::body(first.into_iter().chain([body.clone(), step("?", own)]));
            clauses
                .push((compound(known::PLAN.name(), Form::Plan, &[label, trigger, &context, &body]), line));
        }
        let succeed = call(".succeed_goal", &[goal]);
        if !exclusive {
            clauses.push(self.plan(("+", goal), always, &[succeed]));
            return clauses;
        }
        let forget = call(".abolish", &[&call("p__f", &[&self.anything(), goal])]);
        clauses.push(self.plan(("-!", goal), always, &[step("!!", goal)]));
        clauses.push(self.plan(("+", goal), always, &[forget.clone(), succeed]));
        clauses.push(self.plan(("-", goal), always, &[forget]));
        clauses
    }

    /// An event adopts the goal, but never while the last one is still being pursued.
    fn sequenced(&mut self, given: &[Term]) -> Option<Vec<Clause>> {
        let [trigger, context, goal] = given else { return None };
        let mut bindings = Bindings::fuelled(0);
        let (kind, event) = trigger_of(trigger, &mut bindings)?;
        let context = bindings.attach(&Detached::from(context.as_text()?.parse::<Term>().ok()?));
        let (event, always) = ((kind.signs(), &event), &true.into());
        let [busy, wanted] = [&self.anything(), goal].map(|it| call("f__l", &[it]));
        let pursuit = call("f__g", &[goal]);
        Some(vec![
            self.plan(event, &both(&not(&busy), &context), &[step("!", &pursuit)]),
            self.plan(event, &both(&busy, &context), &[step("+", &wanted)]),
            self.plan(("+!", &pursuit), always, &[step("+", &wanted), step("!", goal), step("-", &wanted)]),
            self.plan(("-!", &pursuit), always, &[step("-", &wanted)]),
            self.plan(("-", &wanted), &wanted, &[step("!", &pursuit)]),
        ])
    }
}
