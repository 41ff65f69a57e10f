//! From SCXML text to a [`Model`], with every mistake reported at its place.

mod content;
mod grammar;
mod inference;
mod invoke;
mod lint;
mod names;
mod send;
mod states;
mod variables;
mod xml;

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use cunning_core::{Problem, Problems, Source};
use cunning_expr::{Dialect, Host, Text, Type, Vocabulary, WordKind};

use self::grammar::Checker;
use self::inference::Inferred;
pub(crate) use self::invoke::Files;
#[cfg(feature = "engine")]
pub(crate) use self::invoke::invoked_files;
use self::invoke::{Pending, is_chart};
use self::names::Names;
use self::variables::Sharing;
use self::xml::{Attribute, Element};
use crate::event::Classes;
use crate::model::{Layout, Model};

const MOST_PROBLEMS: usize = 20;

/// A model and its warnings.
type Loaded = Result<(Model, Vec<Problem>), Problems>;

/// What a chart shares with those that it invokes.
struct Family<'a, H: Host> {
    vocabulary: &'a Vocabulary<H>,
    /// Only the runtime has other files to run, and other agents to send to.
    files: Option<&'a dyn Files>,
    /// How many have been loaded, and their states and transitions.
    charts: Cell<usize>,
    parts: Cell<usize>,
}

/// What a chart gets from the one that invokes it.
#[derive(Default)]
struct Invocation {
    /// See [`Model::prefix`].
    prefix: String,
    depth: usize,
    given: Vec<(Text, Type)>,
    /// The events that it may be sent. An empty one stands for any.
    told: Vec<Text>,
}

/// One reading of one chart.
struct Loader<'a, H: Host> {
    family: &'a Family<'a, H>,
    invocation: &'a Invocation,
    /// Whether it has a `<do>`.
    has_actions: bool,
    model: Model,
    /// For each state.
    elements: Vec<Element<'a>>,
    names: Names,
    sharing: Sharing,
    pending: Vec<Pending<'a>>,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

pub(crate) fn load<H: Host>(
    source: &Source,
    vocabulary: &Vocabulary<H>,
    files: Option<&dyn Files>,
) -> Loaded {
    let (charts, parts) = Default::default();
    Family { vocabulary, files, charts, parts }.load_file(source, &Invocation::default())
}

impl<H: Host> Family<'_, H> {
    fn load_file(&self, source: &Source, invocation: &Invocation) -> Loaded {
        let document = xml::parse(source)?;
        self.load(source, Element::root(&document, source), invocation)
    }

    fn load(&self, source: &Source, root: Element<'_>, invocation: &Invocation) -> Loaded {
        if root.name() != "scxml" {
            let message = format!("a chart starts with `<scxml>`, not `<{}>`", root.name());
            return Err(source.error(root.span(), message).into());
        }
        let problems = Checker::check(root, source);
        if !problems.is_empty() {
            return Err(Problems(in_order(problems)));
        }
        let (number, mut inferred) = (self.charts.replace(self.charts.get() + 1), Inferred::default());
        let mut loader = loop {
            let mut loader = Loader::new(self, (source, root), invocation, inferred);
            loader.run(root, &[Loader::read_states, Loader::read_variables, Loader::read_behaviour]);
            if !loader.names.inferred.needs_another_round() {
                break loader;
            }
            inferred = loader.names.inferred;
        };
        loader.model.number = number;
        loader.run(root, &[Loader::load_invoked, Loader::lint]);
        match loader.errors.is_empty() {
            true => Ok((loader.model, in_order(loader.warnings))),
            false => Err(Problems(in_order(loader.errors))),
        }
    }
}

fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| problem.excerpt.as_ref().map(|at| (at.line, at.column)));
    problems.truncate(MOST_PROBLEMS);
    problems
}

impl<'a, H: Host> Loader<'a, H> {
    fn new(
        family: &'a Family<'a, H>,
        (source, root): (&Source, Element<'a>),
        invocation: &'a Invocation,
        mut inferred: Inferred,
    ) -> Self {
        let events: Vec<_> = family.vocabulary.words().filter(|word| word.kind == WordKind::Event).collect();
        let mut names = Names::default();
        names.dialect = root.attribute("datamodel").map(|it| Dialect::named(it.text)).unwrap_or_default();
        names.name = Text::new(root.required("name").text);
        names.declared_fields = events.iter().flat_map(|event| event.parameters.iter().cloned()).collect();
        let has_other_data = invocation.depth > 0
            || root.all().any(|it| it.name() == "content" || it.name() == "invoke" && is_chart(it));
        names.is_open = events.is_empty() || has_other_data;
        inferred.has_envelopes |= has_other_data;
        for element in root.all() {
            inferred.has_envelopes |= match element.name() {
                "send" => send::needs_envelope(element),
                name => name == "donedata",
            };
            let fields = xml::fields(element).filter(|_| element.name() != "invoke");
            for (name, _) in fields.filter(|field| !names.declared_fields.contains_key(field.0.text)) {
                inferred.fields.entry(name.text.to_owned()).or_default();
            }
        }
        names.inferred = inferred;
        let awaited =
            || root.all_named("transition").flat_map(|it| it.required("event").text.split_whitespace());
        let model = Model {
            source: source.clone(),
            number: 0,
            prefix: invocation.prefix.clone(),
            states: Vec::new(),
            state_by_id: HashMap::new(),
            transitions: Vec::new(),
            sends: Vec::new(),
            invokes: Vec::new(),
            variables: Vec::new(),
            script: Vec::new(),
            has_envelopes: names.inferred.has_envelopes,
            keeps_event: false,
            has_eventless: false,
            has_history: false,
            awaits_errors: awaited()
                .any(|it| matches!(it.trim_end_matches(['.', '*']), "error" | "error.communication")),
            slots: Vec::new(),
            classes: Classes::new(awaited()),
            layout: Layout::default(),
            elements: Default::default(),
        };
        let (elements, sharing, pending, errors, warnings) = Default::default();
        let has_actions = root.all_named("do").next().is_some();
        Loader { family, invocation, has_actions, model, elements, names, sharing, pending, errors, warnings }
    }

    /// Each pass relies on those before it having found nothing wrong.
    fn run(&mut self, root: Element<'a>, passes: &[fn(&mut Self, Element<'a>)]) {
        for pass in passes {
            if self.errors.is_empty() {
                pass(self, root);
            }
        }
    }

    fn error(&mut self, span: Range<usize>, message: impl Into<String>) {
        self.report(|source| source.error(span, message));
    }

    /// Problems past the limit are not even made, since each copies its line and searches for a suggestion.
    fn report(&mut self, problem: impl FnOnce(&Source) -> Problem) {
        if self.errors.len() < MOST_PROBLEMS {
            self.errors.push(problem(&self.model.source));
        }
    }

    fn warn(&mut self, span: Range<usize>, message: impl Into<String>) {
        if self.warnings.len() < MOST_PROBLEMS {
            self.warnings.push(self.model.source.error(span, message).into_warning());
        }
    }

    /// An attribute that may have only certain values.
    fn one_of(&mut self, element: Element<'a>, name: &str, allowed: &[&str]) -> Option<&'a str> {
        let found: Attribute<'a> = element.attribute(name)?;
        if !allowed.contains(&found.text) {
            let message = format!("`{name}=\"{}\"` is not supported", found.text);
            self.report(|source| source.error(found.span(), message).suggesting(found.text, allowed));
        }
        Some(found.text)
    }
}
