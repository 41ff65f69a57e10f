//! The internal actions that change the agent, and the steps that are held in a variable.

use std::time::Duration;

use cunning_core::{name_in_folder, resolve_path};
use cunning_logic::machine::{Bindings, Detached, Form, SolveError, known, room_for_names};
use cunning_logic::{Lifecycle, Symbol, Term};

use super::agenda::Alarm;
use super::alarms::{delay, duration};
use super::failure::Failure;
use super::intention::{Awaited, Intention};
use super::outcome::Outcome;
use super::{Thinker, sourced};
use crate::Output;
use crate::code::{Effect, Kind};
use crate::library::{ArgumentError, items_or_itself, misfit, parsed_plan, spelt, trigger_of};
use crate::plan_edit::Edit;
use crate::plan_library::label_of;
use crate::vocabulary::misfit_message;

const MOST_PROPERTIES: usize = 4096;

fn done(result: Result<(), String>) -> Outcome {
    result.map_or_else(|message| Outcome::failure("ia_failed", message), |()| Outcome::Proceed)
}

/// From a label, a plan, or a string such as `"@label"`.
fn label_name(term: &Term) -> Option<Symbol> {
    match (term.as_text(), term.form()) {
        (Some(text), _) => room_for_names().ok().map(|()| text.trim_start_matches('@').into()),
        (_, Some(Form::Plan)) => label_of(term).name(),
        _ => term.key().map(|key| key.name),
    }
}

/// Makes the steps that a term stands for into a plan, and runs that.
pub fn run_as_body(steps: Term) -> Outcome {
    let (mut variables, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    steps.each_variable(&mut |slot, name| {
        variables.extend(seen.insert(slot).then_some(Term::Variable(slot, name)))
    });
    let as_step = |part: &Term| match (part.name(), part.form()) {
        (Some(signs), Some(Form::Trigger)) => {
            Term::compound(signs, Form::Step, part.arguments().into(), Term::Nil)
        }
        _ => part.clone(),
    };
    let body = Term::body(Term::body([steps]).arguments().iter().map(as_step));
    let event = Term::compound("body".into(), Form::Plain, variables.into(), Term::Nil);
    Outcome::Edit(Box::new(Edit::Run { body, event }))
}

impl Thinker<'_> {
    pub fn effect(
        &mut self,
        effect: Effect,
        call: &Term,
        intention: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        match self.try_effect(effect, call.arguments(), intention) {
            Ok(outcome) => Ok(outcome),
            Err(ArgumentError::Limit(error)) => Err(error),
            Err(ArgumentError::Misfit(misfit)) => {
                let name = call.name().map_or("", |name| name.name());
                Ok(Outcome::failure("wrong_arguments", misfit_message(name, call.arguments(), misfit)))
            }
        }
    }

    fn try_effect(
        &mut self,
        effect: Effect,
        terms: &[Term],
        intention: &mut Intention,
    ) -> Result<Outcome, ArgumentError> {
        let goal = || Detached::from(terms[0].clone());
        let event = |index: usize, bindings: &mut Bindings| {
            let event = trigger_of(&terms[index], bindings).filter(|event| event.1.key().is_some());
            event.ok_or(misfit(index, "a trigger, such as `{+!goal}`"))
        };
        match effect {
            Effect::Abolish => self.mind.abolish(self.code, &terms[0], &mut intention.bindings)?,
            Effect::Assert { at_back } if terms[0].form() == Some(Form::Rule) => {
                return Ok(self.change_rule(&terms[0], Some(at_back)));
            }
            Effect::Assert { at_back } => {
                terms[0].key().ok_or(misfit(0, "a literal or a rule"))?;
                self.believe(sourced(terms[0].clone(), &self.code.from_self), at_back)?;
            }
            Effect::SetProperty => {
                let properties = &mut self.mind.holdings.properties;
                // Each comparison may read the whole of the namespace and the key.
                let each = terms[0].size() + terms[1].size() - 1;
                intention.bindings.spend(each.saturating_mul(properties.len() as u32))?;
                properties.retain(|old| old.term.arguments().get(..2) != terms.get(..2));
                if properties.len() == MOST_PROPERTIES {
                    return Ok(done(Err(format!("the limit is {MOST_PROPERTIES} properties of namespaces"))));
                }
                properties.push(Term::compound(known::ANYTHING, Form::Plain, terms.into(), Term::Nil).into());
            }
            Effect::At => {
                let after =
                    terms[0].as_text().and_then(delay).ok_or(misfit(0, "a time, such as \"now +3 s\""))?;
                let (kind, literal) = event(1, &mut intention.bindings)?;
                intention.bindings.spend(self.mind.agenda.aside.alarms.len() as u32 / 64)?;
                self.mind.set_alarm(after, Alarm::Event(kind, literal.into()));
            }
            Effect::Signal => {
                let (kind, literal) = event(0, &mut intention.bindings)?;
                let literal = literal.annotated(terms.get(1).map(|_| "signal".into()));
                self.mind.raise(self.code, kind, sourced(literal, &self.code.from_self));
            }
            Effect::Fail => {
                let is_message = |it: &Term| it.key() == Term::literal("error_msg", (0,)).key();
                let (messages, notes): (Vec<Term>, _) = terms.iter().cloned().partition(is_message);
                let message =
                    messages.first().map_or_else(|| "fail".to_owned(), |it| spelt(&it.arguments()[0]));
                let notes = Term::from(notes).into();
                return Ok(Outcome::Fail(Box::new(Failure { error: "internal_action", message, notes })));
            }
            Effect::DropIntention | Effect::DropDesire if terms.is_empty() => {
                let own = self.detach(intention);
                self.drop_intention(own, 0);
            }
            Effect::DropAll { intentions, events } => self.drop_all(intentions, events),
            Effect::DropIntention
            | Effect::DropDesire
            | Effect::DropEvent
            | Effect::SucceedGoal
            | Effect::FailGoal => self.interrupt(effect, &goal(), intention)?,
            Effect::Suspend => {
                return Ok(self.suspend_goal(terms.first().map(|_| goal()).as_ref(), intention)?);
            }
            Effect::Resume => return Ok(self.resume_goal(&goal(), intention)?),
            Effect::AddPlan | Effect::RemovePlan => {
                let source = terms.get(1).cloned().unwrap_or(known::SELF.into());
                intention.bindings.spend(terms[0].size().saturating_mul(4))?;
                let given = items_or_itself(&terms[0]).into_iter();
                return Ok(Outcome::Edit(Box::new(if effect == Effect::AddPlan {
                    let plans = given.map(parsed_plan).collect::<Option<_>>();
                    let plans = plans.ok_or(misfit(0, "a plan, its text, or a list of those"))?;
                    Edit::Add { plans, source, at_front: terms.get(2) == Some(&"begin".into()) }
                } else {
                    let labels = given.map(label_name).collect::<Option<_>>();
                    Edit::Remove { labels: labels.ok_or(misfit(0, "a label, or a list of them"))?, source }
                })));
            }
            Effect::Include => return self.include(terms, intention),
            Effect::Send | Effect::Broadcast | Effect::Reply => return Ok(self.send(effect, terms)),
            Effect::Receive => self.receive(terms),
            Effect::Register(_) | Effect::Subscribe => {
                let listed = match effect {
                    Effect::Register(is_offered) => self.register(&terms[0], is_offered),
                    _ => self.subscribe(&terms[0]),
                };
                self.credit -= self.mind.holdings.services.work_of_looking();
                self.hear_of_providers()?;
                return Ok(done(listed));
            }
            Effect::CreateAgent | Effect::KillAgent | Effect::StopAll => {
                return self.manage(effect, terms, intention);
            }
            Effect::Wait | Effect::MissDeadline => {}
        }
        Ok(Outcome::Proceed)
    }

    /// Adds a fact, with an event for a new intention.
    pub fn believe(&mut self, fact: Term, at_back: bool) -> Result<(), SolveError> {
        let mut bindings = Bindings::fuelled(self.step_limit);
        let fact = bindings.attach(&fact.into());
        let added = self.mind.add(&fact, at_back, &mut bindings)?;
        self.credit -= self.step_limit - bindings.fuel;
        added.into_iter().for_each(|added| self.mind.raise(self.code, Kind::Added, added));
        Ok(())
    }

    /// Adds a rule at the back or the front, or else removes it.
    pub fn change_rule(&mut self, rule: &Term, at_back: Option<bool>) -> Outcome {
        let table = rule.arguments().first().and_then(|head| self.mind.beliefs.table(head.key()?));
        self.credit -= 16 * i64::from(rule.size()) + table.map_or(0, |table| table.len() as i64);
        let changed = match at_back {
            Some(at_back) => self.mind.add_rule(self.code, rule, at_back),
            None => self.mind.remove_rule(self.code, rule),
        };
        // A condition that read only facts may now read a rule, or the other way about.
        self.refile_conditions();
        done(changed)
    }

    /// A namespace that is left as a variable is given a new name.
    fn include(&mut self, terms: &[Term], intention: &mut Intention) -> Result<Outcome, ArgumentError> {
        let (files, plan) =
            (self.code.files(), intention.frames.last().and_then(|it| self.code.plans.get(it.plan as usize)));
        let name = files.first().zip(terms[0].as_text()).and_then(|(first, path)| {
            let name = resolve_path(first, self.code.includer(self.span), path)?;
            Some(name_in_folder(first, &name).to_owned())
        });
        let file = name.ok_or(misfit(0, "the name of a file in the brain's folder"))?;
        let namespace = match terms.get(1) {
            None => plan.and_then(|plan| plan.scope.namespace).unwrap_or(known::DEFAULT),
            Some(Term::Atom(namespace)) => *namespace,
            Some(unbound @ Term::Variable(..)) => {
                let namespace = Symbol::new(&format!("ns{}", self.code.late_includes.len() + 1));
                intention.bindings.unify((unbound, 0), (&namespace.into(), 0))?;
                namespace
            }
            Some(_) => return Err(misfit(1, "an atom")),
        };
        Ok(Outcome::Edit(Box::new(Edit::Include { file, namespace })))
    }

    /// The intention goes on at the next `think`, when its host has done what it asked.
    fn manage(
        &mut self,
        effect: Effect,
        terms: &[Term],
        intention: &mut Intention,
    ) -> Result<Outcome, ArgumentError> {
        let grace = |index: usize, scale: u32| match terms.get(index) {
            Some(time) => duration(time).map(|it| it.saturating_mul(scale)).ok_or(misfit(index, "a number")),
            None => Ok(Duration::ZERO),
        };
        let (request, after, warned) = match effect {
            Effect::StopAll => {
                (Lifecycle::Stop, grace(0, 1)?, [self.others(), vec![self.mind.name]].concat())
            }
            Effect::KillAgent => match self.receiver(&terms[0]) {
                Ok(name) => (Lifecycle::Kill(name.to_string()), grace(1, 1000)?, vec![name]),
                Err(message) => return Ok(done(Err(message))),
            },
            _ => {
                let file = terms[1].as_text().ok_or(misfit(1, "the name of a file"))?;
                let stem = match &terms[0] {
                    Term::Variable(_, name) if name.name().starts_with('_') => "agent".to_owned(),
                    Term::Variable(_, name) => name
                        .name()
                        .chars()
                        .take(1)
                        .flat_map(char::to_lowercase)
                        .chain(name.name().chars().skip(1))
                        .collect(),
                    name => spelt(name),
                };
                // As in Jason, a name that is taken gets a number.
                self.credit -= 64 * super::WORK_A_STEP;
                let numbered = (1..).map(|number| format!("{stem}_{number}"));
                let mut names = [stem.clone()].into_iter().chain(numbered);
                let is_asked_for = |name: &String| {
                    let mut said = self.notes.output.iter();
                    said.any(|it| matches!(it, Output::Lifecycle(Lifecycle::Create { name: own, .. }) if own == name))
                };
                let is_free =
                    |name: &String| self.receiver(&Term::text(name)).is_err() && !is_asked_for(name);
                let name = names.find(is_free).unwrap_or_default();
                room_for_names()?;
                if terms[0].is_variable() {
                    intention.bindings.unify((&terms[0], 0), (&Term::text(&name), 0))?;
                }
                (Lifecycle::Create { name, file: file.to_owned() }, Duration::ZERO, Vec::new())
            }
        };
        if after.is_zero() {
            self.notes.output.push(Output::Lifecycle(request));
        } else {
            let warning = Term::literal(
                "jag_shutting_down",
                (terms[usize::from(effect == Effect::KillAgent)].clone(),),
            );
            warned.into_iter().for_each(|name| self.dispatch(name, Some("signal".into()), &warning, 0));
            self.mind.set_alarm(after, Alarm::Lifecycle(request));
        }
        Ok(Outcome::wait(Awaited::Host, Default::default()))
    }
}
