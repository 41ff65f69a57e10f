//! What may stand where in a chart, and in which order it is usually written.

use cunning_core::Problem;

use crate::xml::Xml;

const STATEMENTS: [&str; 9] = ["do", "assign", "raise", "send", "cancel", "log", "script", "if", "foreach"];

pub fn is_state(tag: &str) -> bool {
    matches!(tag, "state" | "parallel" | "final" | "history")
}

/// Those that a parent can start in by default.
pub fn substates(xml: &Xml, parent: usize) -> impl Iterator<Item = usize> + Clone {
    xml.children(parent).filter(|&child| is_state(&xml[child].tag) && xml[child].tag != "history")
}

/// The chart's own elements, without those of a chart that is written inside an `<invoke>`.
pub fn own_elements(xml: &Xml) -> impl Iterator<Item = usize> + Clone {
    let skips = |element: usize| xml[element].is_foreign || xml[element].tag == "content";
    let next =
        move |&it: &usize| Some(if skips(it) { xml[it].end } else { it + 1 }).filter(|&it| it < xml[0].end);
    std::iter::successors(Some(0), next).filter(move |&element| !skips(element))
}

pub fn states(xml: &Xml) -> impl Iterator<Item = usize> + Clone {
    own_elements(xml).filter(|&element| is_state(&xml[element].tag))
}

/// A new child goes after the last one whose rank is no higher.
pub fn rank(tag: &str) -> usize {
    let known = ["datamodel", "initial", "onentry", "onexit", "invoke", "transition"]
        .iter()
        .position(|&it| it == tag);
    known.unwrap_or(if is_state(tag) { 7 } else { 6 })
}

pub fn may_hold(parent: &str, child: &str) -> bool {
    match parent {
        "scxml" => matches!(child, "state" | "parallel" | "final" | "datamodel"),
        "state" => is_state(child) || rank(child) < 6,
        "parallel" => !matches!(child, "final" | "initial") && may_hold("state", child),
        "final" => matches!(child, "onentry" | "onexit" | "donedata"),
        "history" | "initial" => child == "transition",
        "datamodel" => child == "data",
        "send" | "invoke" | "donedata" => child == "param",
        "if" => STATEMENTS.contains(&child) || matches!(child, "elseif" | "else"),
        "transition" | "onentry" | "onexit" | "finalize" | "foreach" => STATEMENTS.contains(&child),
        _ => false,
    }
}

pub fn check(xml: &Xml, parent: usize, tag: &str) -> Result<(), Problem> {
    let holder = xml[parent].tag.as_str();
    let message = match (holder, tag) {
        _ if may_hold(holder, tag) => return Ok(()),
        ("scxml", "history") => "a history goes inside the state whose children it remembers".to_owned(),
        ("scxml", "transition") => "a transition starts at a state".to_owned(),
        ("final", "transition") => "no transition can leave a final state".to_owned(),
        _ => format!("a `{holder}` cannot hold a `{tag:.60}`"),
    };
    Err(xml.error(parent, message))
}
