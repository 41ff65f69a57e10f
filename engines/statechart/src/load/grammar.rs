//! Which elements and attributes may stand where.

use std::collections::HashSet;

use cunning_core::{Problem, Source};

use super::MOST_PROBLEMS;
use super::xml::Element;

const LONGEST_NAME: usize = 256;
const LONGEST_VALUE: usize = 64 << 10;
/// The attributes that hold no names, beside those that end in `expr`.
const FREE_TEXT: [&str; 5] = ["cond", "action", "label", "array", "location"];

const CONTENT: &str = "assign do raise send cancel if foreach log script";
/// In a list of children.
const TEXT: &str = "#text";

/// What editors keep their drawings and notes in.
const EDITORS_ELEMENTS: [&str; 9] = [
    "editorinfo",
    "metadata",
    "layout",
    "geometry",
    "position",
    "note",
    "comment",
    "description",
    "documentation",
];

/// An element's attributes and its children. It takes at most one of the attributes that `|` joins, and must have one
/// of those that end in `!`.
fn grammar(element: &str) -> Option<(&'static str, &'static str)> {
    Some(match element {
        "scxml" => {
            ("version initial name datamodel binding", "state parallel final datamodel script initial")
        }
        "state" => {
            ("id initial", "state parallel final history initial transition onentry onexit datamodel invoke")
        }
        "parallel" => ("id", "state parallel history transition onentry onexit datamodel invoke"),
        "final" => ("id", "onentry onexit donedata"),
        "history" => ("id type", "transition"),
        "initial" => ("", "transition"),
        "transition" => ("event cond target type", CONTENT),
        "onentry" | "onexit" | "finalize" => ("", CONTENT),
        "datamodel" => ("", "data"),
        "data" => ("id! expr", TEXT),
        "assign" => ("location! expr", TEXT),
        "script" => ("", TEXT),
        "do" => ("action!", ""),
        "raise" => ("event!", ""),
        "send" => (
            "event|eventexpr! id|idlocation delay|delayexpr target|targetexpr type|typeexpr namelist",
            "param content",
        ),
        "invoke" => ("src id|idlocation type|typeexpr namelist autoforward", "param content finalize"),
        "donedata" => ("", "param content"),
        "content" => ("expr", TEXT),
        "param" => ("name! expr|location!", ""),
        "cancel" => ("sendid|sendidexpr!", ""),
        "if" => ("cond!", "assign do raise send cancel if foreach log script elseif else"),
        "elseif" => ("cond!", ""),
        "else" => ("", ""),
        "foreach" => ("array! item! index", CONTENT),
        "log" => ("label expr", ""),
        _ => return None,
    })
}

/// What to write in place of an attribute that SCXML has.
fn way_out(element: &str, attribute: &str) -> Option<&'static str> {
    Some(match (element, attribute) {
        ("data", "src") => "write the value inside the `<data>`",
        ("script", "src") => "write its assignments inside the `<script>`",
        ("invoke", "srcexpr") => "give each file a state and an `<invoke src>` of its own",
        _ => return None,
    })
}

pub(super) struct Checker<'a> {
    source: &'a Source,
    /// The namespaces that the chart uses where nothing can run, which are therefore an editor's.
    editors: HashSet<&'a str>,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    /// Holds a chart to the grammar.
    pub(super) fn check(root: Element<'a>, source: &'a Source) -> Vec<Problem> {
        let mut editors = HashSet::from(["http://www.qt.io/2015/02/scxml-ext"]);
        for state in root.all().filter(|it| matches!(it.name(), "scxml" | "state" | "parallel" | "final")) {
            editors.extend(state.foreign_children().filter_map(Element::namespace));
        }
        let mut checker = Checker { source, editors, problems: Vec::new() };
        checker.element(root);
        checker.problems
    }

    fn error(&mut self, element: Element<'a>, message: String, help: impl FnOnce(Problem) -> Problem) {
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push(help(self.source.error(element.span(), message)));
        }
    }

    fn element(&mut self, element: Element<'a>) {
        let name = element.name();
        let (attributes, children) = grammar(name).unwrap_or_default();
        self.attributes(element, attributes);
        if let Some(text) =
            element.texts().next().filter(|_| children != TEXT && self.problems.len() < MOST_PROBLEMS)
        {
            let at = text.span().start;
            self.problems.push(self.source.error(at..at + 1, format!("`<{name}>` cannot hold text")));
        }
        let written = |child: Element<'a>| &self.source.text()[child.span()][1..];
        if children == TEXT {
            let help = |problem: Problem| problem.with_help("write the value as JSON");
            if let Some(child) =
                element.children().chain(element.foreign_children()).find(|it| !self.is_editors(*it))
            {
                self.error(child, format!("`<{name}>` cannot hold XML"), help);
            }
            return;
        }
        for child in element.foreign_children().filter(|_| children.contains("raise")) {
            if !self.is_editors(child) {
                let help = |problem: Problem| problem.with_help("call the game's own actions with `<do>`");
                self.error(child, format!("the action `<{}>` is not supported", written(child)), help);
            }
        }
        let allowed = || children.split_whitespace();
        for child in element.children() {
            if (name, child.name()) == ("invoke", "content") {
                // The chart in it is checked when that is loaded.
                self.attributes(child, "expr");
            } else if allowed().any(|allowed| allowed == child.name()) {
                self.element(child);
            } else if grammar(child.name()).is_some() {
                let message = format!("`<{}>` cannot stand inside `<{name}>`", written(child));
                self.error(child, message, |problem| problem.suggesting("", allowed()));
            } else {
                let message = format!("the element `<{}>` is not supported", written(child));
                self.error(child, message, |problem| problem.suggesting(child.name(), allowed()));
            }
        }
    }

    fn is_editors(&self, element: Element<'a>) -> bool {
        element.is_foreign()
            && (EDITORS_ELEMENTS.contains(&element.name().to_ascii_lowercase().as_str())
                || element.namespace().is_some_and(|uri| self.editors.contains(uri)))
    }

    fn attributes(&mut self, element: Element<'a>, grammar: &str) {
        let name = element.name();
        let allowed = || grammar.split([' ', '|', '!']).filter(|attribute| !attribute.is_empty());
        let before = self.problems.len();
        for (found, value, span) in element.attributes().take(MOST_PROBLEMS.saturating_sub(before)) {
            let is_free = FREE_TEXT.contains(&found) || found.ends_with("expr");
            if value.len() > LONGEST_VALUE
                || !is_free && value.split_whitespace().any(|it| it.len() > LONGEST_NAME)
            {
                let message =
                    format!("the limit is {LONGEST_NAME} bytes for a name, and {LONGEST_VALUE} for a value");
                self.problems.push(self.source.error(span, message));
            } else if allowed().all(|attribute| attribute != found) {
                let problem = self.source.error(span, format!("`{found}` on `<{name}>` is not supported"));
                self.problems.push(match way_out(name, found) {
                    Some(help) => problem.with_help(help),
                    None => problem.suggesting(found, allowed()),
                });
            }
        }
        for choice in grammar.split_whitespace().filter(|choice| choice.contains(['|', '!'])) {
            let names: Vec<&str> = choice.trim_end_matches('!').split('|').collect();
            let message = match names.iter().filter(|name| element.attribute(name).is_some()).count() {
                0 if choice.ends_with('!') => {
                    format!("`<{name}>` needs the attribute `{}`", names.join("` or `"))
                }
                2.. => format!("`<{name}>` takes only one of `{}`", names.join("` and `")),
                _ => continue,
            };
            self.error(element, message, |problem| problem);
        }
    }
}
