//! From SCXML text to a [`Model`], with every mistake reported at its place.

mod content;
pub(crate) mod invoke;
mod lint;
mod names;
mod states;
mod xml;

use std::collections::HashMap;
use std::ops::Range;

use cunning_core::{Problem, Problems, Source};
use cunning_expr::{Host, Vocabulary};

use self::names::Names;
use self::xml::{Attribute, Element};
use crate::event::Classes;
use crate::model::{Layout, Model};

const MOST_PROBLEMS: usize = 20;

struct Loader<'a, H: Host> {
    vocabulary: &'a Vocabulary<H>,
    /// Whether there are other agents to send to, and other brains to run.
    has_mail: bool,
    model: Model,
    /// For each state.
    elements: Vec<Element<'a>>,
    names: Names,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

/// The model and its warnings.
pub(crate) fn load<H: Host>(
    source: &Source,
    vocabulary: &Vocabulary<H>,
    has_mail: bool,
) -> Result<(Model, Vec<Problem>), Problems> {
    let document = xml::parse(source)?;
    let root = Element::root(&document, source);
    if root.name() != "scxml" {
        return Err(source
            .error(root.span(), format!("a chart starts with `<scxml>`, not `<{}>`", root.name()))
            .into());
    }
    let events = root.all_named("transition").filter_map(|transition| transition.attribute("event"));
    let model = Model {
        source: source.clone(),
        states: Vec::new(),
        state_by_id: HashMap::new(),
        transitions: Vec::new(),
        sends: Vec::new(),
        variables: Vec::new(),
        slots: Vec::new(),
        classes: Classes::new(events.flat_map(|events| events.text.split_whitespace())),
        layout: Layout::default(),
        elements: Default::default(),
    };
    let mut loader = Loader {
        vocabulary,
        has_mail,
        model,
        elements: Vec::new(),
        names: Names::default(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    // Each pass relies on those before it having found nothing wrong.
    let passes: [for<'a> fn(&mut Loader<'a, H>, Element<'a>); 5] = [
        |loader, root| root.check(&loader.model.source, &mut loader.errors),
        |loader, root| loader.read_states(root),
        |loader, root| loader.read_variables(root),
        |loader, root| loader.read_behaviour(root),
        |loader, root| loader.lint(root),
    ];
    for pass in passes {
        pass(&mut loader, root);
        if !loader.errors.is_empty() {
            return Err(Problems(in_order(loader.errors)));
        }
    }
    Ok((loader.model, in_order(loader.warnings)))
}

fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| problem.excerpt.as_ref().map(|at| (at.line, at.column)));
    problems.truncate(MOST_PROBLEMS);
    problems
}

impl<H: Host> Loader<'_, H> {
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
    fn one_of<'a>(&mut self, element: Element<'a>, name: &str, allowed: &[&str]) -> Option<&'a str> {
        let found: Attribute<'a> = element.attribute(name)?;
        if !allowed.contains(&found.text) {
            let message = format!("`{name}=\"{}\"` is not supported", found.text);
            self.report(|source| source.error(found.span(), message).suggesting(found.text, allowed));
        }
        Some(found.text)
    }
}
