//! A program as it is compiled.

mod plan;

use std::ops::Range;

use cunning_core::{BrainElement, BrainElementKind, Place, Problem, Source};
use cunning_logic::machine::{Clause, Conjunction, Key, known};
use cunning_logic::syntax::Span;
use cunning_logic::{Symbol, Term};
pub use plan::{END, Effect, Focus, Kind, Plan, Step, Work};
use rustc_hash::FxHashMap;

use crate::Word;

/// The events for an agent that has run out of work, and for one that has some again.
pub const IDLE_SIGNALS: [&str; 2] = ["jag_sleeping", "jag_awaking"];

/// A fact or a goal that an agent starts with.
#[derive(Clone)]
pub struct Initial {
    pub clause: Clause,
    /// As data, if it is a rule.
    pub rule: Option<Term>,
    pub prelude: Conjunction,
    pub span: Span,
    pub fingerprint: u64,
}

/// Where a source is from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The program's files as they are now, or a directive in them.
    Written,
    /// The plans for messages.
    BuiltIn,
    /// One plan that the agent made while it ran.
    Added,
    /// One plan from an earlier version of the files, kept for an intention to finish.
    Outdated,
}

/// From `register_function`. Its value is the last argument of a query.
#[derive(Clone)]
pub struct RegisteredFunction {
    pub name: Symbol,
    /// `None` for any.
    pub arity: Option<u32>,
    pub query: Symbol,
}

/// A file that `.include` has read, and the beliefs and goals that it brought.
#[derive(Clone)]
pub struct LateInclude {
    pub file: String,
    pub namespace: Symbol,
    pub beliefs: Range<usize>,
    pub goals: Range<usize>,
    /// The words and signs that were read for it.
    pub tokens: usize,
}

/// What a program uses of the things that would slow every other.
#[derive(Clone, Copy, Default)]
pub struct Features {
    pub goal_states: bool,
    pub own_kqml_plans: bool,
    pub idle_signals: bool,
    pub collections: bool,
}

/// Agents share one, until one of them changes its plans and gets a copy.
#[derive(Clone, Default)]
pub struct Code {
    /// The program's files, then the built-in plans, and then any others.
    pub sources: Vec<Source>,
    pub origins: Vec<Origin>,
    /// The index of the built-in plans among them.
    pub built_in: u32,
    pub words: Vec<Word>,
    /// Whether the words are all that a host has, so that any other is a mistake.
    pub has_host: bool,
    pub functions: Vec<RegisteredFunction>,
    pub plans: Vec<Plan>,
    /// The plans that events can choose, in order. The built-in ones are tried after these, and are not among them.
    pub library: Vec<u32>,
    /// How many plans the files have given, which numbers those with no label.
    pub written_plans: u32,
    /// Facts and rules.
    pub beliefs: Vec<Initial>,
    pub goals: Vec<Initial>,
    pub late_includes: Vec<LateInclude>,
    /// For each of the program's files, the words and signs that one reading of it takes, with all that it includes.
    pub file_tokens: Vec<usize>,
    /// In order. Under `None` are those whose trigger is a variable, which every other list includes.
    pub relevant: FxHashMap<(Kind, Option<Key>), Vec<u32>>,
    /// The outdated plans for subgoals that an edit has taken away.
    pub lost: FxHashMap<(Kind, Option<Key>), Vec<u32>>,
    pub features: Features,
    /// Changes whenever the library does.
    pub revision: u64,
    pub warnings: Vec<Problem>,
    /// `[source(self)]`
    pub from_self: Term,
}

impl Code {
    #[inline]
    pub fn relevant(&self, kind: Kind, key: Option<Key>) -> &[u32] {
        self.relevant
            .get(&(kind, key))
            .or_else(|| self.relevant.get(&(kind, None)))
            .map_or(&[], Vec::as_slice)
    }

    pub fn step(&self, plan: u32, step: u32) -> Option<&Step> {
        self.plans.get(plan as usize)?.steps.get(step as usize)
    }

    pub fn source(&self, span: Span) -> &Source {
        &self.sources[span.file as usize]
    }

    pub fn place(&self, span: Span) -> Place {
        self.source(span).place((span.start as usize).min(self.source(span).text().len()))
    }

    /// Its place, if that is in a file that an editor could open.
    pub fn link(&self, span: Span) -> Option<Place> {
        matches!(self.origin(span), Origin::Written | Origin::Outdated).then(|| self.place(span))
    }

    /// As written, on one line.
    pub fn text(&self, span: Span) -> String {
        self.source(span)
            .text()
            .get(span.range())
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn label(&self, plan: &Plan) -> String {
        plan.label.clone().unwrap_or_else(|| self.text(plan.span))
    }

    /// `None` for a plan that is in no file.
    pub fn part(&self, plan: &Plan) -> Option<BrainElement> {
        let part = || {
            BrainElement::new(BrainElementKind::Plan, self.label(plan), self.place(plan.span))
                .with_id(&plan.id)
        };
        self.link(plan.span).map(|_| part().considered(format!("on `{}`", self.text(plan.span))))
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Problem {
        // An added plan's source may have given way to another since the span was noted.
        let is_there = self.source(span).text().get(span.range()).is_some();
        self.source(span).error(if is_there { span.range() } else { 0..0 }, message)
    }

    pub fn add_source(&mut self, source: Source, origin: Origin) -> u32 {
        self.sources.push(source);
        self.origins.push(origin);
        self.sources.len() as u32 - 1
    }

    pub fn origin(&self, span: Span) -> Origin {
        self.origins[span.file as usize]
    }

    pub fn is_built_in(&self, span: Span) -> bool {
        span.file == self.built_in
    }

    pub fn is_outdated(&self, span: Span) -> bool {
        self.origin(span) == Origin::Outdated
    }

    pub fn is_written(&self, span: Span) -> bool {
        self.origin(span) == Origin::Written
    }

    /// The program's own files, and those that they include.
    pub fn files(&self) -> &[Source] {
        &self.sources[..self.built_in as usize]
    }

    /// The file from whose folder a path that is written here goes.
    pub fn includer(&self, span: Span) -> &Source {
        if self.origin(span) == Origin::Added { &self.sources[0] } else { self.source(span) }
    }

    /// The plans of the library, in order.
    pub fn listed(&self) -> impl Iterator<Item = &Plan> + Clone {
        self.library.iter().map(|&index| &self.plans[index as usize])
    }

    /// Files the plans of the library by their triggers.
    pub fn index_plans(&mut self) {
        let built_in = (0..).zip(&self.plans).filter(|plan| self.is_built_in(plan.1.span)).map(|plan| plan.0);
        let mut relevant = FxHashMap::<_, Vec<u32>>::default();
        for index in self.library.iter().copied().chain(built_in) {
            let Plan { kind, trigger, .. } = &self.plans[index as usize];
            match trigger.key() {
                Some(key) => {
                    let general = relevant.get(&(*kind, None)).cloned();
                    relevant
                        .entry((*kind, Some(key)))
                        .or_insert_with(|| general.unwrap_or_default())
                        .push(index);
                }
                None => {
                    relevant.entry((*kind, None)).or_default();
                    relevant
                        .iter_mut()
                        .filter(|entry| entry.0.0 == *kind)
                        .for_each(|entry| entry.1.push(index));
                }
            }
        }
        self.lost.iter().for_each(|(goal, plans)| _ = relevant.entry(*goal).or_insert_with(|| plans.clone()));
        let is_for = |names: &[&str]| {
            self.listed().any(|plan| plan.trigger.name().is_some_and(|name| names.contains(&name.name())))
        };
        let features = Features {
            goal_states: self.listed().any(|plan| plan.kind == Kind::GoalState),
            own_kqml_plans: is_for(&[known::KQML_RECEIVED.name()]),
            idle_signals: is_for(&IDLE_SIGNALS),
            ..self.features
        };
        (self.features, self.relevant, self.revision) = (features, relevant, self.revision + 1);
    }
}
