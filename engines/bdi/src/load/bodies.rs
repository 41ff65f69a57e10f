//! Lays a plan's body out as steps that each name the next.

use cunning_core::{Problem, is_misspelling};
use cunning_logic::Term;
use cunning_logic::machine::{Conjunction, Form, Goal, known};
use cunning_logic::syntax::{Span, Syntax};

use super::Formulas;
use super::includes;
use super::reader::Reader;
use crate::WordKind;
use crate::code::{Effect, Focus, Step, Work};
use crate::library::{Meaning, Primitive};
use crate::mind::{FORCES, sourced};

/// A prefix such as `!`, a keyword such as `if`, or nothing; and what it is about.
fn opening(written: &Syntax) -> (&'static str, &Syntax) {
    match (written.term.form(), written.term.name()) {
        (Some(Form::Step), Some(name)) => (name.name(), &written.parts[0]),
        _ => ("", written),
    }
}

impl Reader<'_, '_> {
    /// Adds the steps of a body, last first, and returns the index of its first.
    pub fn steps(&mut self, body: &[Syntax], after: u32, steps: &mut Vec<Step>) -> u32 {
        let reported = self.loader.problems.len();
        let first = body.iter().rfold(after, |next, written| {
            let (index, (opening, subject)) = (steps.len(), opening(written));
            steps.push(Step {
                work: Work::Join,
                prelude: Box::default(),
                is_complete: false,
                term: subject.term.clone(),
                span: written.span,
                next,
                whole: written.term.clone(),
                after: next,
            });
            match opening {
                "if" | "for" | "while" => self.fill_block(written, index, steps),
                "|&|" | "|||" => {
                    steps.push(Step { whole: Term::body([]), ..steps[index].clone() });
                    let branches =
                        written.parts.iter().map(|it| self.steps(&it.parts, index as u32 + 1, steps));
                    steps[index].work = Work::Fork(branches.collect(), opening == "|&|");
                }
                _ => self.fill(opening, subject, &mut steps[index]),
            }
            index as u32
        });
        self.loader.problems[reported..]
            .sort_by_key(|problem| problem.excerpt.as_ref().map(|at| (at.line, at.column)));
        first
    }

    fn fill_block(&mut self, written: &Syntax, index: usize, steps: &mut Vec<Step>) {
        let ((keyword, subject), next) = (opening(written), steps[index].next);
        let condition = self.compiled(|formulas| formulas.conjunction(subject));
        let body =
            self.steps(&written.parts[1].parts, if keyword == "if" { next } else { index as u32 }, steps);
        steps[index].next = self.steps(written.parts.get(2).map_or(&[], |block| &block.parts), next, steps);
        steps[index].work = match keyword {
            "if" => Work::If { condition, then: body },
            "while" => Work::While { condition, body },
            _ => {
                let variables =
                    Goal::variables(&condition).into_iter().map(|(slot, name)| Term::Variable(slot, name));
                Work::For { variables: variables.collect(), query: condition, body }
            }
        };
    }

    fn fill(&mut self, opening: &str, subject: &Syntax, step: &mut Step) {
        let (mut prelude, term) = (Vec::new(), &subject.term);
        step.work = match opening {
            "" => self.compiled(|formulas| bare_step(formulas, subject, step, &mut prelude)),
            "?" => Work::Test(self.compiled(|formulas| formulas.conjunction(subject))),
            _ => {
                let is_knowledge =
                    matches!(term.form(), Some(Form::Plan | Form::Rule)) && !opening.contains('!');
                if term.dotted_name().is_some()
                    || !(term.key().is_some() || term.is_unnamed() || is_knowledge)
                {
                    let message = "a belief or a goal must be a literal, with no dot in its name";
                    self.loader.problems.push(self.parser.error(subject.span, message));
                }
                step.term = self.compiled(|formulas| formulas.with_parts(subject, &mut prelude));
                if step.term.key().is_some() && step.term.annotations().is_nil() {
                    step.term = sourced(step.term.clone(), &self.loader.code.from_self);
                    step.is_complete = true;
                }
                match opening {
                    "!" => Work::Achieve,
                    "!!" => Work::Spawn,
                    "+" | "+>" => Work::Add { focus: Focus::Same, at_back: opening == "+>" },
                    "++" => Work::Add { focus: Focus::New, at_back: false },
                    "-" => Work::Remove(Focus::Same),
                    "--" => Work::Remove(Focus::New),
                    _ => Work::Replace,
                }
            }
        };
        step.prelude = prelude.into();
    }
}

/// A relation, an internal action, or an action on the environment.
fn bare_step(
    formulas: &mut Formulas<'_>,
    subject: &Syntax,
    step: &mut Step,
    prelude: &mut Vec<Goal>,
) -> Work {
    let term = &subject.term;
    match term.dotted_name().filter(|_| formulas.code.is_built_in(subject.span)) {
        Some(".reply") => return Work::Effect(Effect::Reply),
        Some(".receive") => return Work::Effect(Effect::Receive),
        _ => {}
    }
    let is_an_action = |name: &str| {
        let has = |kind| formulas.code.words.iter().any(|it| it.kind == kind && it.key.name.name() == name);
        has(WordKind::Action) && !has(WordKind::Query)
    };
    if term.dotted_name().is_some_and(|name| !is_an_action(name)) {
        let mistakes = formulas.mistakes.len();
        let effect = match formulas.meaning(subject) {
            Some(Meaning::Effect(Effect::Wait)) => return Work::Wait(wait(formulas, subject, step, prelude)),
            Some(Meaning::Effect(effect)) => effect,
            Some(Meaning::Primitive(Primitive::Fail)) if !subject.parts.is_empty() => Effect::Fail,
            _ => {
                formulas.mistakes.truncate(mistakes);
                return Work::Check(formulas.conjunction(subject), "ia_failed");
            }
        };
        step.term = formulas.with_parts(subject, prelude);
        let mistake = check_effect(formulas, effect, subject);
        formulas.mistakes.extend(mistake);
        return Work::Effect(effect);
    }
    if term.is_unnamed() || term.form() == Some(Form::Trigger) {
        return Work::Act(None);
    }
    if term.key().is_none() || [known::TRUE, known::FALSE].map(Term::Atom).contains(term) {
        return Work::Check(formulas.conjunction(subject), "constraint_failed");
    }
    // An environment knows nothing of namespaces.
    let subject = &Syntax { term: term.in_namespace(known::DEFAULT), ..subject.clone() };
    step.term = formulas.with_parts(subject, prelude);
    let word = formulas.host_word(WordKind::Action, subject);
    if word.is_none() {
        let problem = formulas.unknown(&[WordKind::Action], subject, "action", [].into_iter());
        let alone = "with no environment it fails; a goal starts with `!`, and an internal action with `.`";
        let problem = if formulas.code.has_host { problem } else { problem.with_help(alone).into_warning() };
        formulas.mistakes.push((subject.span, problem));
    }
    Work::Act(word)
}

/// The condition of a `.wait`, which is empty if it plainly waits for a time or an event.
fn wait(formulas: &mut Formulas<'_>, call: &Syntax, step: &mut Step, prelude: &mut Vec<Goal>) -> Conjunction {
    let awaited = &call.parts[0].term;
    let is_condition =
        (awaited.key().is_some() || awaited.is_unnamed() || awaited.form() == Some(Form::Operator))
            && !formulas.is_impure(awaited);
    let argument = |(index, part): (usize, &Syntax)| {
        if index == 0 && is_condition { part.term.clone() } else { formulas.data(part, prelude) }
    };
    step.term = Term::compound(
        ".wait".into(),
        Form::Plain,
        call.parts.iter().enumerate().map(argument).collect(),
        Term::Nil,
    );
    if is_condition { formulas.conjunction(&call.parts[0]) } else { Conjunction::default() }
}

fn check_effect(formulas: &Formulas<'_>, effect: Effect, call: &Syntax) -> Option<(Span, Problem)> {
    let code = formulas.code;
    match effect {
        Effect::Send | Effect::Broadcast => {
            // A program may have kinds of its own, for its `kqml_received` plans.
            let force = &call.parts[usize::from(effect == Effect::Send)];
            let Term::Atom(name) = force.term else { return None };
            let is_a_slip =
                !FORCES.contains(&name.name()) && FORCES.iter().any(|it| is_misspelling(name.name(), it));
            let problem = Problem::new(format!("there is no kind of message `{name}`"));
            is_a_slip.then(|| (force.span, problem.suggesting(name.name(), FORCES)))
        }
        Effect::Include => {
            let file = &call.parts[0];
            let problem = match file.term.as_text() {
                Some(path) => includes::find(code.files(), code.includer(file.span), path).err()?,
                None => Problem::new("the file of `.include` must be written out in quotes")
                    .with_help("a brain's files are all read when it is loaded"),
            };
            Some((file.span, problem))
        }
        Effect::CreateAgent if call.parts.get(2).is_some_and(|options| !options.term.is_nil()) => {
            let problem =
                Problem::new("the options of `.create_agent` are a part of Jason that Cunning does not have");
            Some((
                call.parts[2].span,
                problem.with_help("leave them out, and send the new agent its beliefs and goals"),
            ))
        }
        Effect::CreateAgent | Effect::KillAgent | Effect::StopAll if code.has_host => {
            let problem =
                Problem::new(format!("`{}` is only for programs that run with no game", call.term.name()?));
            Some((
                call.span,
                problem.with_help("a game makes and removes its own agents; give it an action for that"),
            ))
        }
        _ => None,
    }
}
