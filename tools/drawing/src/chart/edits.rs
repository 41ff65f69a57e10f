//! The edits of a chart that must mend something else in it.

use std::collections::{HashMap, HashSet};

use cunning_core::Problem;

use super::grammar::{self, is_state, may_hold, own_elements, states, substates};
use crate::edit::Slot;
use crate::xml::Xml;
use crate::xml::draft::Draft;
use crate::xml::fragment::free_name;

/// For a new element, if it is a state.
pub fn new_id(xml: &Xml, tag: &str) -> Option<String> {
    let taken = is_state(tag).then(|| ids_within(xml, 0))?;
    Some(free_name(&(tag[..1].to_uppercase() + &tag[1..]), |id| taken.contains(id)))
}

/// A state's id. It gets one if it has none.
pub fn id_for(draft: &mut Draft, state: usize) -> Result<String, Problem> {
    let own = &draft.xml[state];
    let new = new_id(&draft.xml, &own.tag).ok_or_else(|| draft.xml.error(state, "this is not a state"))?;
    let id = own.value("id").map_or(new, str::to_owned);
    if own.value("id").is_none() {
        draft.set(state, "id", Some(&id))?;
    }
    Ok(id)
}

pub fn rename(draft: &mut Draft, element: usize, name: &str) -> Result<(), Problem> {
    if draft.xml[element].tag != "data" {
        id_for(draft, element)?;
    }
    crate::renaming::rename(draft, element, "id", name)
}

/// Renames the pasted states whose ids the chart has already.
pub fn free_ids(pasted: &mut Draft, chart: &Xml) -> Result<(), Problem> {
    let states: Vec<usize> = states(&pasted.xml).collect();
    crate::renaming::rename_clashes(pasted, &states, "id", &ids_within(chart, 0))
}

pub fn set_kind(draft: &mut Draft, state: usize, kind: &str) -> Result<(), Problem> {
    let (xml, tag) = (&draft.xml, if kind == "deepHistory" { "history" } else { kind });
    if !is_state(tag) || !is_state(&xml[state].tag) {
        return Err(xml.error(state, "only a state can be made another kind of state"));
    }
    grammar::check(xml, xml[state].parent, tag)?;
    let misfit = xml.children(state).find(|&it| xml[it].tag != "initial" && !may_hold(tag, &xml[it].tag));
    if let Some(misfit) = misfit {
        let problem = xml.error(misfit, format!("a `{tag}` cannot hold this `{}`", xml[misfit].tag));
        return Err(problem.with_help("move or delete that first"));
    }
    if tag != "state" {
        remove_initial(draft, state)?;
    }
    draft.apply(draft.xml.set_tag(state, tag))?;
    draft.set(state, "type", (kind == "deepHistory").then_some("deep"))
}

fn remove_initial(draft: &mut Draft, state: usize) -> Result<(), Problem> {
    let written = draft.xml.children_named(state, "initial").next();
    draft.apply(written.map(|initial| draft.xml.remove(initial, false)))?;
    draft.set(state, "initial", None)
}

pub fn set_initial(draft: &mut Draft, state: usize) -> Result<(), Problem> {
    let (id, parent) = (id_for(draft, state)?, draft.xml[state].parent);
    if draft.xml[parent].tag == "parallel" {
        return Err(draft.xml.error(state, "all the regions of a parallel state start together"));
    }
    let written = draft.xml.children_named(parent, "initial").flat_map(|it| draft.xml.children(it)).next();
    match written {
        Some(transition) => draft.set(transition, "target", Some(&id)),
        None => draft.set(parent, "initial", Some(&id)),
    }
}

/// A parent that names no initial state starts in its first. So before a state is put ahead of that one, it is named.
pub fn keep_initial(draft: &mut Draft, slot: Slot, tag: &str) -> Result<(), Problem> {
    let (Slot::Before(anchor) | Slot::After(anchor)) = slot else { return Ok(()) };
    let (xml, parent) = (&draft.xml, draft.xml[anchor].parent);
    let is_named =
        xml[parent].value("initial").is_some() || xml.children_named(parent, "initial").next().is_some();
    let is_behind = |&first: &usize| first > anchor || first == anchor && matches!(slot, Slot::Before(_));
    let first = substates(xml, parent).next().filter(is_behind);
    match first.filter(|_| is_state(tag) && !is_named && xml[parent].tag != "parallel") {
        Some(first) => set_initial(draft, first),
        None => Ok(()),
    }
}

pub fn delete(draft: &mut Draft, mut element: usize) -> Result<(), Problem> {
    let xml = &draft.xml;
    let parent = xml[element].parent;
    let is_block = matches!(xml[parent].tag.as_str(), "onentry" | "onexit" | "datamodel");
    let content = xml[parent].content.clone().map_or("", |content| xml.text()[content].trim());
    if is_block && content.len() == xml[element].range.len() {
        element = parent;
    }
    let gone = ids_within(xml, element);
    draft.select(draft.xml[element].parent);
    draft.apply([draft.xml.remove(element, false)])?;
    // A namesake, which is a mistake, keeps the arrows.
    let left = ids_within(&draft.xml, 0);
    drop_targets(draft, |target| gone.contains(target.id) && !left.contains(target.id))
}

/// Of the states in an element, itself included.
pub fn ids_within(xml: &Xml, element: usize) -> HashSet<String> {
    let inside = states(xml).filter(|state| xml.within(element).contains(state));
    inside.filter_map(|state| xml[state].value("id")).map(str::to_owned).collect()
}

/// After states have moved out of one that started in them, or a history has moved away from where it led.
pub fn drop_stray_defaults(draft: &mut Draft, moved: &HashSet<String>) -> Result<(), Problem> {
    drop_targets(draft, |it| {
        it.is_stray && (moved.contains(it.id) || it.owner.is_some_and(|id| moved.contains(id)))
    })
}

/// One id in a `target` or an `initial`.
struct Target<'a> {
    id: &'a str,
    /// Whether it is a default that lies outside the state that it is the default of.
    is_stray: bool,
    /// The id of the element that holds its own.
    owner: Option<&'a str>,
}

/// Takes ids out of targets and initial states, and removes what is left with none.
fn drop_targets(draft: &mut Draft, is_dropped: impl Fn(Target<'_>) -> bool) -> Result<(), Problem> {
    loop {
        let xml = &draft.xml;
        let by_id: HashMap<&str, usize> =
            states(xml).filter_map(|it| Some((xml[it].value("id")?, it))).collect();
        let (mut splices, mut done) = (Vec::new(), 0);
        for element in own_elements(xml) {
            let (own, parent) = (&xml[element], xml[element].parent);
            let (name, holder) = match (own.tag.as_str(), xml[parent].tag.as_str()) {
                ("transition", "initial" | "history") => ("target", Some(xml[parent].parent)),
                ("transition", _) => ("target", None),
                _ => ("initial", Some(element)),
            };
            let stays = |&id: &&str| {
                let is_stray =
                    holder.zip(by_id.get(id)).is_some_and(|(holder, it)| !xml.within(holder).contains(it));
                !is_dropped(Target { id, is_stray, owner: xml[parent].value("id") })
            };
            let kept: Vec<&str> = own.words(name).filter(stays).collect();
            let splice = match kept[..] {
                _ if kept.len() == own.words(name).count() => None,
                [] if name == "initial" => xml.set_attribute(element, name, None),
                [] => Some(xml.remove(if xml[parent].tag == "initial" { parent } else { element }, false)),
                _ => xml.set_attribute(element, name, Some(&kept.join(" "))),
            };
            // One that touches the last waits for the next round, in which its parent may be found empty.
            if let Some(splice) = splice.filter(|splice| splice.0.start > done) {
                done = if kept.is_empty() && name == "target" { xml[parent].range.end } else { splice.0.end };
                splices.push(splice);
            }
        }
        if splices.is_empty() {
            return Ok(());
        }
        draft.apply(splices)?;
    }
}
