use std::collections::BTreeMap;

use cunning_core::{BrainElement, BrainElementKind, Candidate, ElementIds, Problem, Source, Status};
use cunning_logic::machine::{Conjunction, Detached, Goal, Key};
use cunning_logic::prolog::Spelt;
use cunning_logic::syntax::{Span, Syntax};
use cunning_logic::{Symbol, Term};

use super::goals::{Compiler, conjuncts};
use super::guards::Guards;
use super::{Mistake, unsupported};
use crate::Primitive;
use crate::event::{Event, Guard, Party, Phase};
use crate::request::{PRIMITIVES, REACTION, subject_of};
use crate::spelling::is_named;

/// A longer comment above a reaction is not its name.
const LONGEST_LABEL: usize = 60;

pub struct Reaction {
    /// Empty if `out_s` made it.
    id: String,
    /// `reaction(Event, Guards, Body)`, whichever dialect it was written in.
    pub term: Detached,
    /// `None` for a timer.
    pub primitive: Option<Primitive>,
    /// It shares its variables with the body.
    pub pattern: Detached,
    pub guards: Guards,
    pub body: Conjunction,
    /// The body's goals, one for one.
    steps: Vec<Term>,
    /// The file, and its event's place there. `None` if `out_s` made it.
    pub written: Option<(Source, Span)>,
    start: usize,
}

impl Reaction {
    pub fn compile(
        compiler: Compiler<'_>,
        syntax: &Syntax,
        variables: u32,
        source: Option<&Source>,
    ) -> Result<Reaction, Mistake> {
        let (event, guards, body) = match &syntax.parts[..] {
            [event, guards, body] if is_named(&syntax.term, "reaction") => (event, Some(guards), body),
            [event, body] if is_named(&syntax.term, "reaction") => (event, None, body),
            _ => return Err(Mistake::at(syntax, "expected `reaction(Event, Guards, Body)`")),
        };
        let (name, arguments) = (event.term.name().map_or("", Symbol::name), event.term.arguments());
        // TuCSoN's events of reactions have one argument, as in `out_s(reaction(E, G, B))`.
        let of_reaction = || Primitive::named(name, 3).filter(|_| arguments.len() == 1);
        let primitive = Primitive::named(name, arguments.len()).or_else(of_reaction);
        if let Some(mistake) = unsupported::refusal(event) {
            return Err(mistake);
        }
        if primitive.is_none() && !matches!((name, arguments), ("time", [Term::Number(_)])) {
            let known = PRIMITIVES.iter().map(|known| format!("{}/{}", known.1, known.2));
            let message = format!(
                "the event `{:.60}` is neither a primitive nor `time` with a number",
                Spelt(&event.term)
            );
            let mistake = Mistake::at(event, message);
            return Err(if name == "time" {
                mistake
            } else {
                mistake.suggesting(&format!("{name}/{}", arguments.len()), known)
            });
        }

        // In the dialect of 2004, `out_r` is the centre's own operation and `out` is anyone else's.
        let implied = if name.ends_with("_r") {
            Some("internal")
        } else {
            (guards.is_none() && primitive.is_some()).then_some("exo")
        };
        let implied = implied.map(|guard| Syntax::at(&guard.into(), event.span));
        let written = implied.iter().chain(guards.into_iter().flat_map(conjuncts));
        let tests = Guards::compile(compiler, written)?;
        let guards = guards.or(implied.as_ref()).map_or(true.into(), |guards| guards.term.clone());

        let pattern = if primitive.is_some_and(Primitive::has_pair) {
            Term::list(arguments.to_vec())
        } else {
            subject_of(arguments)
        };
        Ok(Reaction {
            id: String::new(),
            term: Term::literal(*REACTION, (event.term.clone(), guards, body.term.clone())).into(),
            primitive,
            pattern: Detached { term: pattern, variables: variables.max(1) },
            guards: tests,
            body: compiler.conjunction(body)?,
            steps: conjuncts(body).into_iter().map(|step| step.term.clone()).collect(),
            written: source.map(|source| (source.clone(), event.span)),
            start: syntax.span.start as usize,
        })
    }

    /// Gives it an id: its event's primitive, and a hash of all of it, since many reactions may answer one event.
    pub fn identified(self, ids: &mut ElementIds) -> Reaction {
        let primitive = self.primitive.map_or("time", |primitive| primitive.name());
        Reaction { id: ids.make(primitive, &Spelt(&self.term.term).to_string()), ..self }
    }

    /// It as an option that was not taken.
    pub fn blocked(&self, reason: String) -> Candidate {
        let mut option = Candidate::new(self.label(), Status::Blocked, reason);
        if let Some(place) = self.place() {
            (option.id, option.source) = (self.id.clone(), Some(place));
        }
        option
    }

    /// `None` if `out_s` made it.
    pub fn id(&self) -> Option<&str> {
        self.written.as_ref().map(|_| self.id.as_str())
    }

    /// A quick test of an event's primitive, and of the name and arity of what it is about.
    #[inline]
    pub fn may_answer(&self, primitive: Option<Primitive>, key: Option<Key>) -> bool {
        self.primitive == primitive
            && self.pattern.term.key().zip(key).is_none_or(|(own, other)| own == other)
    }

    /// The same for an event that may be a link on its way out.
    #[inline]
    pub fn may_hear(&self, event: &Event, key: Option<Key>, here: Symbol) -> bool {
        let is_departure =
            || event.phase == Phase::Invocation && matches!(event.target, Party::Centre(to) if to != here);
        self.may_answer(event.primitive, key) && (self.guards.hear_departures || !is_departure())
    }

    /// When a timer is due, in milliseconds.
    #[inline]
    pub fn instant(&self) -> Option<f64> {
        if self.primitive.is_none() { self.pattern.term.number() } else { None }
    }

    /// The short comment on the line above it, or else its event.
    pub fn label(&self) -> String {
        let above = self.written.as_ref().and_then(|(source, _)| {
            source.text()[..self.start].trim_end_matches([' ', '\t']).strip_suffix('\n')
        });
        let comment = above.and_then(|above| above.rsplit('\n').next()?.trim().strip_prefix('%'));
        let comment = comment
            .map(|comment| comment.trim_matches(['%', ' ', '.']))
            .filter(|comment| (1..=LONGEST_LABEL).contains(&comment.len()));
        comment.map_or_else(|| self.event(), str::to_owned)
    }

    pub fn event(&self) -> String {
        format!("{:.120}", Spelt(&self.term.term.arguments()[0]))
    }

    /// One goal of its body, as written.
    pub fn step(&self, index: usize) -> String {
        self.quote(&self.body[index], &self.steps[index])
    }

    /// One of the guards that are Prolog goals, as written.
    pub fn guard_step(&self, index: usize) -> String {
        self.quote(&self.guards.goals[index], &self.guards.steps[index])
    }

    fn quote(&self, goal: &Goal, term: &Term) -> String {
        match &self.written {
            Some((source, _)) => {
                source.text()[goal.span.range()].split_whitespace().collect::<Vec<_>>().join(" ")
            }
            None => Spelt(term).to_string(),
        }
    }

    pub fn place(&self) -> Option<cunning_core::Place> {
        self.written.as_ref().map(|(source, span)| source.place(span.start as usize))
    }

    /// `None` if `out_s` made it.
    pub fn part(&self) -> Option<BrainElement> {
        Some(
            BrainElement::new(BrainElementKind::Reaction, self.label(), self.place()?)
                .with_id(&self.id)
                .considered(format!("on `{}`", self.event())),
        )
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        match &self.written {
            Some((source, span)) => source.error(span.range(), message),
            None => Problem::new(message)
                .with_help(format!("it is in the reaction to `{}` that `out_s` made", self.event())),
        }
    }

    /// A warning if its body seems to count on a value that only its guards find.
    pub fn unshared_variable(&self) -> Option<Problem> {
        let mut own: BTreeMap<u32, Symbol> = Goal::variables(&self.guards.goals).into_iter().collect();
        self.pattern.term.each_variable(&mut |slot, _| _ = own.remove(&slot));
        let name = *Goal::variables(&self.body).iter().find_map(|(slot, _)| own.get(slot))?;
        let problem = self.problem(format!("the body does not get the value that a guard gives to `{name}`"));
        Some(problem.with_help("find it again in the body, under another name").into_warning())
    }

    /// Why it can never fire, if it cannot.
    pub fn why_idle(&self) -> Option<&'static str> {
        if self.primitive.is_some_and(|primitive| !primitive.is_heard()) {
            return Some("this reaction never fires: `get` and `set` raise no event");
        }
        let [here, there] = ["here", "there"].map(Symbol::new);
        let (own, other, resource) = (Party::Centre(here), Party::Centre(there), Party::Resource(there));
        let routes: &[(Party, Party)] = match self.primitive {
            None => &[(own, own)],
            Some(primitive) if primitive.is_of_environment() => &[(own, resource), (resource, own)],
            Some(primitive) => &[(Party::Agent(there), own), (other, own), (own, other), (own, own)]
                [..3 + usize::from(primitive.inside() == Some(primitive))],
        };
        let phases = &[Phase::Invocation, Phase::Success, Phase::Failure]
            [..if self.primitive.is_some() { 3 } else { 1 }];
        let mut events = routes.iter().flat_map(|&(source, target)| {
            phases.iter().map(move |&phase| Event {
                primitive: None,
                subject: Term::Nil.into(),
                phase,
                source,
                target,
                time: 0.0,
            })
        });
        let passes = |event: Event| {
            self.guards
                .named
                .iter()
                .all(|guard| matches!(guard.0, Guard::Between(..)) || guard.0.holds(&event, here))
        };
        (!events.any(passes)).then_some("this reaction never fires: no such event passes all of its guards")
    }
}
