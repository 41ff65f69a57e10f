//! The internal actions by which an agent looks at its own goals, intentions, beliefs and plans.

use std::collections::BTreeSet;

use cunning_logic::machine::{Answers, Bindings, Detached, Form, LOCAL, SolveError, known, split_name};
use cunning_logic::{Symbol, Term};

use super::intention::{Awaited, Frame};
use super::primitives::Primitives;
use crate::code::{Code, END, Kind, Plan};
use crate::library::{ArgumentError, Given, Primitive, each, is_source, misfit, trigger_of};
use crate::plan_library::label_of;

fn attached(terms: impl IntoIterator<Item = Term>, bindings: &mut Bindings) -> Result<Vec<Term>, SolveError> {
    let attach = |term: Term| bindings.spend(term.size()).map(|()| bindings.attach(&term.into()));
    terms.into_iter().map(attach).collect()
}

/// `im(Label, Trigger, StepsLeft, Values)` for each frame, innermost first.
fn stack(code: &Code, frames: &[Frame], bindings: &mut Bindings) -> Result<Detached, SolveError> {
    let mut means = Vec::new();
    for frame in frames.iter().rev() {
        let (base, mut steps, mut values) = (frame.entered.slots, Vec::new(), Vec::new());
        let plan = code.plans.get(frame.plan as usize).filter(|_| (frame.at, frame.next) != (END, END));
        let mut at = if frame.at == END { frame.next } else { frame.at };
        while let Some(step) = code.step(frame.plan, at) {
            steps.push(bindings.resolve(&step.whole, base)?);
            at = step.after;
        }
        let mut variables = BTreeSet::new();
        plan.inspect(|plan| plan.term.each_variable(&mut |slot, name| _ = variables.insert((slot, name))));
        for (slot, name) in variables.into_iter().filter(|it| plan.is_some_and(|plan| it.0 < plan.variables))
        {
            let value = bindings.resolve(&Term::Variable(slot, name), base)?;
            values.extend(
                (!value.is_variable()).then(|| Term::literal("map", (Term::text(name.name()), value))),
            );
        }
        bindings.spend(16 + (steps.len() + values.len()) as u32)?;
        let label = plan.and_then(|plan| label_of(&plan.term).name()).unwrap_or(known::NO_LABEL);
        let goal = [bindings.resolve(&frame.goal, 0)?];
        let trigger = Term::compound(frame.kind.signs().into(), Form::Trigger, goal[..].into(), Term::Nil);
        means.push(Term::literal("im", (label, trigger, Term::body(steps), values)));
    }
    Ok(Term::from(means).checked()?.into())
}

impl Primitives<'_> {
    pub fn introspect(
        &mut self,
        primitive: Primitive,
        given: Given<'_>,
        bindings: &mut Bindings,
    ) -> Result<Answers, ArgumentError> {
        let terms = given.0;
        Ok(match primitive {
            Primitive::Intend | Primitive::Desire if terms.len() == 1 => {
                let goals = self.goals(&terms[0], primitive == Primitive::Desire, bindings)?;
                let goals: Vec<Term> = goals.iter().map(|goal| bindings.attach(&goal.0)).collect();
                each(&terms[0], goals.into_iter())
            }
            Primitive::Intend | Primitive::Desire | Primitive::Suspended => {
                let mut rows = Vec::new();
                for (goal, id) in self.goals(&terms[0], primitive != Primitive::Intend, bindings)? {
                    let about = match primitive {
                        Primitive::Suspended => self.pause(id, &goal, bindings)?.map(Term::text),
                        _ => Some(self.describe(id, bindings)?),
                    };
                    rows.extend(about.map(|about| vec![bindings.attach(&goal), about]));
                }
                given.rows(0, rows)
            }
            Primitive::CurrentIntention => given.result(self.describe(self.current, bindings)?),
            Primitive::Intention => {
                let mut ids = vec![self.current];
                if terms.get(3) != Some(&"current".into()) {
                    ids.extend(self.mind.agenda.intentions().map(|it| it.id));
                }
                let mut rows = Vec::new();
                for id in ids {
                    let stack = match terms.len() {
                        2 => Term::Nil,
                        _ => self.describe(id, bindings)?.arguments()[1].clone(),
                    };
                    rows.push(vec![(id as f64).into(), self.state(id, bindings)?.into(), stack]);
                }
                Given(&terms[..terms.len().min(3)]).rows(0, rows)
            }
            Primitive::Belief => {
                let tables = match terms[0].key() {
                    Some(key) => Vec::from_iter(self.beliefs.table(key)),
                    None => self.beliefs.tables().into_iter().map(|table| table.1).collect(),
                };
                let clauses = tables.into_iter().flat_map(|table| table.iter());
                let facts = clauses.filter(|clause| clause.body.as_ref().is_none_or(|body| body.is_empty()));
                each(&terms[0], attached(facts.map(|fact| fact.head.clone()), bindings)?.into_iter())
            }
            Primitive::Namespace => each(&terms[0], self.namespaces(bindings)?.into_iter().map(Term::Atom)),
            Primitive::Property => {
                let all = attached(self.mind.properties.iter().map(|it| it.term.clone()), bindings)?;
                let mut rows: Vec<Vec<Term>> = all.iter().map(|it| it.arguments().to_vec()).collect();
                if terms.len() == 4 && rows.iter().all(|row| row.get(..2) != terms.get(..2)) {
                    rows.push(vec![terms[0].clone(), terms[1].clone(), terms[3].clone()]);
                }
                Given(&terms[..terms.len().min(3)]).rows(0, rows)
            }
            Primitive::RelevantRules => given.result(self.rules(&terms[0], bindings)?),
            Primitive::PlanLabel if terms[0].form() == Some(Form::Plan) && terms[1].is_variable() => {
                given.result(label_of(&terms[0]).clone())
            }
            Primitive::PlanLabel => {
                bindings.spend(self.code.library.len() as u32)?;
                let is_wanted =
                    |plan: &&Plan| terms[1].is_unnamed() || label_of(&plan.term).name() == terms[1].name();
                let plans =
                    attached(self.code.listed().filter(is_wanted).map(|it| it.term.clone()), bindings)?;
                given.rows(0, plans.iter().map(|plan| vec![plan.clone(), label_of(plan).clone()]))
            }
            Primitive::RelevantPlan => each(&terms[1], self.plans(terms.first(), bindings)?.into_iter()),
            _ => {
                let plans = self.plans(terms.first(), bindings)?;
                let labels = Term::list(plans.iter().map(|plan| label_of(plan).clone()));
                given.rows(1, [vec![plans.into(), labels]])
            }
        })
    }

    /// The goals that may match a pattern: those intended, and perhaps those still queued. Each has the number of its
    /// intention, or 0.
    fn goals(
        &mut self,
        pattern: &Term,
        with_queued: bool,
        bindings: &mut Bindings,
    ) -> Result<Vec<(Detached, u64)>, SolveError> {
        let (key, mut goals, agenda) = (pattern.key(), Vec::new(), &mut *self.mind.agenda);
        if with_queued {
            let queued =
                agenda.events.iter().chain(&agenda.aside.events).filter(|it| it.kind == Kind::Achieve);
            goals.extend(
                queued.filter(|event| key.is_none() || key == event.literal.key()).map(|event| {
                    (event.literal.clone().into(), event.intention.as_ref().map_or(0, |it| it.id))
                }),
            );
        }
        let mut search = |id: u64, frames: &[Frame], bindings: &mut Bindings| {
            bindings.spend(frames.len() as u32)?;
            for frame in frames.iter().rev().filter(|frame| frame.pursues(key)) {
                goals.push((bindings.resolve(&frame.goal, 0)?.into(), id));
            }
            Ok(())
        };
        search(self.current, self.frames, bindings)?;
        agenda.each_pursuer(pattern, |other| {
            other.bindings.fuel = bindings.fuel;
            search(other.id, &other.frames, &mut other.bindings)?;
            bindings.fuel = other.bindings.fuel;
            Ok(())
        })?;
        Ok(goals)
    }

    /// `intention(Number, Stack)`
    fn describe(&mut self, id: u64, bindings: &mut Bindings) -> Result<Term, SolveError> {
        bindings.spend(self.mind.agenda.load() as u32)?;
        let stack = match self.mind.agenda.intentions().find(|it| it.id == id) {
            Some(other) => {
                other.bindings.fuel = bindings.fuel;
                let stack = stack(self.code, &other.frames, &mut other.bindings)?;
                bindings.fuel = other.bindings.fuel;
                stack
            }
            None => stack(self.code, if id == self.current { self.frames } else { &[] }, bindings)?,
        };
        Ok(Term::literal("intention", (id as f64, bindings.attach(&stack))))
    }

    /// Why a goal is not being worked at, if it is not.
    fn pause(
        &self,
        id: u64,
        goal: &Detached,
        bindings: &mut Bindings,
    ) -> Result<Option<&'static str>, SolveError> {
        let agenda = &*self.mind.agenda;
        bindings.spend(agenda.load() as u32)?;
        if agenda.aside.suspended.contains(&id)
            || id == 0 && agenda.aside.events.iter().any(|it| it.literal == goal.term)
        {
            return Ok(Some("suspended"));
        }
        Ok(agenda.waiting().find(|it| it.intention.id == id).map(|waiting| match waiting.awaited {
            Awaited::Host => "act",
            Awaited::Reply(..) | Awaited::Replies { .. } => "ask",
            _ => "wait",
        }))
    }

    fn state(&self, id: u64, bindings: &mut Bindings) -> Result<&'static str, SolveError> {
        Ok(match self.pause(id, &Term::Nil.into(), bindings)? {
            Some(state @ "suspended") => state,
            Some(_) => "waiting",
            None if self.mind.agenda.events.iter().flat_map(|it| &it.intention).any(|it| it.id == id) => {
                "pending"
            }
            None => "running",
        })
    }

    /// Those that hold a belief, but for the private ones.
    pub fn namespaces(&self, bindings: &mut Bindings) -> Result<BTreeSet<Symbol>, SolveError> {
        let tables = self.beliefs.tables();
        bindings.spend(4 * tables.len() as u32)?;
        let named = tables.iter().filter_map(|table| split_name(table.0.name.name()).0);
        Ok(named.filter(|name| !name.starts_with(LOCAL)).map(Symbol::new).chain([known::DEFAULT]).collect())
    }

    /// Those whose head matches: the written ones, and then the added.
    pub fn rules(&self, head: &Term, bindings: &mut Bindings) -> Result<Vec<Term>, SolveError> {
        let (written, mut found) = (self.code.beliefs.iter().filter_map(|it| it.rule.as_ref()), Vec::new());
        let tables = self.beliefs.tables().into_iter().filter(|table| table.1.has_rules());
        let added =
            tables.flat_map(|table| table.1.iter()).filter_map(|clause| self.mind.rules.term_of(clause));
        for rule in attached(written.chain(added).cloned(), bindings)? {
            found.extend(bindings.would_unify((head, 0), (&rule.arguments()[0], 0))?.then_some(rule));
        }
        Ok(found)
    }

    /// Those that are relevant to a trigger, or all of them.
    pub fn plans(&self, trigger: Option<&Term>, bindings: &mut Bindings) -> Result<Vec<Term>, ArgumentError> {
        let Some(trigger) = trigger else {
            return Ok(attached(self.code.listed().map(|plan| plan.term.clone()), bindings)?);
        };
        let (kind, mut event) =
            trigger_of(trigger, bindings).ok_or(misfit(0, "a trigger, such as `{+!goal}`"))?;
        if event.key().is_some() && !event.annotations().items().any(is_source) {
            let anyone = Term::Variable(bindings.allocate(1), known::ANYTHING);
            event = event.annotated([Term::literal(known::SOURCE, (anyone,))]);
        }
        let mut found = Vec::new();
        for plan in self.code.listed().filter(|plan| plan.kind == kind) {
            bindings.spend(1)?;
            let (mark, base) = (bindings.mark(), bindings.allocate(plan.variables));
            let is_relevant = event.is_variable() || bindings.unify((&plan.trigger, base), (&event, 0))?;
            bindings.undo(mark);
            found.extend(is_relevant.then(|| plan.term.clone()));
        }
        Ok(attached(found, bindings)?)
    }
}
