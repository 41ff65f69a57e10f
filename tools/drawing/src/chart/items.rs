//! A chart's states and transitions, and what is written on each.

use std::collections::HashMap;

use super::grammar::{is_state, substates};
use crate::diagram::{Item, ItemKind, lineage};
use crate::lettering::{Line, Style, at_most, wrap};
use crate::xml::Xml;

const MOST_LINES: usize = 10;

pub fn read(xml: &Xml) -> Vec<Item> {
    let mut items = vec![Item { has_room: true, ..Item::of(xml, 0, ItemKind::Root, 0) }];
    read_children(xml, 0, &mut items, &mut 0);
    let states = items.iter().enumerate().rev().filter(|(_, item)| item.kind.is_state());
    let by_id: HashMap<String, usize> = states.map(|(index, item)| (item.name.clone(), index)).collect();
    for index in 0..items.len() {
        match items[index].kind {
            ItemKind::Root | ItemKind::State => mark_initial(xml, index, &mut items, &by_id),
            ItemKind::Transition => aim(xml, index, &mut items, &by_id),
            _ => {}
        }
    }
    items
}

fn read_children(xml: &Xml, parent: usize, items: &mut Vec<Item>, states: &mut usize) {
    let holder = items[parent].element;
    let (transitions, mut turn) = (xml.children_named(holder, "transition").count(), 0);
    for element in xml.children(holder) {
        let own = &xml[element];
        if own.tag == "transition" && parent > 0 {
            turn += 1;
            let badge = if transitions > 1 { turn.to_string() } else { String::new() };
            let lines = label(xml, element, turn);
            items.push(Item { badge, lines, ..Item::of(xml, element, ItemKind::Transition, parent) });
        } else if is_state(&own.tag) {
            *states += 1;
            let kind = match own.tag.as_str() {
                "state" => ItemKind::State,
                "parallel" => ItemKind::Parallel,
                "final" => ItemKind::Final,
                _ if own.value("type") == Some("deep") => ItemKind::DeepHistory,
                _ => ItemKind::History,
            };
            let name = own.value("id").map_or_else(|| format!("({} {states})", own.tag), str::to_owned);
            let (lines, has_room) =
                (body(xml, element), matches!(kind, ItemKind::State | ItemKind::Parallel));
            items.push(Item { name, lines, has_room, ..Item::of(xml, element, kind, parent) });
            read_children(xml, items.len() - 1, items, states);
        }
    }
}

/// The states that a compound one starts in, and those between.
fn mark_initial(xml: &Xml, holder: usize, items: &mut [Item], by_id: &HashMap<String, usize>) {
    let element = items[holder].element;
    let transitions = xml.children_named(element, "initial").flat_map(|initial| xml.children(initial));
    let named = xml[element].words("initial").chain(transitions.flat_map(|it| xml[it].words("target")));
    let named: Vec<usize> = named.filter_map(|id| by_id.get(id).copied()).collect();
    let first = substates(xml, element).next().filter(|_| named.is_empty());
    let first = first.and_then(|first| items.binary_search_by_key(&first, |item| item.element).ok());
    let child = |&state: &usize| lineage(items, state).find(|&it| it > 0 && items[it].parent == holder);
    for state in named.iter().filter_map(child).chain(first).collect::<Vec<_>>() {
        items[state].is_initial = true;
    }
}

fn aim(xml: &Xml, index: usize, items: &mut [Item], by_id: &HashMap<String, usize>) {
    let (source, ids) = (items[index].parent, xml[items[index].element].words("target").collect::<Vec<_>>());
    let targets: Option<Vec<usize>> = ids.iter().map(|&id| by_id.get(id).copied()).collect();
    let name = format!(
        "{} → {}",
        items[source].name,
        if ids.is_empty() { "stays".to_owned() } else { ids.join(" + ") }
    );
    match targets {
        Some(targets) if targets == [source] => {
            items[index].lines.extend(wrap("↻ starts again", Style::Quiet))
        }
        Some(targets) => items[index].targets = targets,
        None => items[index].lines.extend(wrap(&format!("→ {}?", ids.join(" ")), Style::Quiet)),
    }
    // Its label lies in the innermost state that holds all its ends.
    let holds = |&holder: &usize| {
        items[index].targets.iter().all(|&it| lineage(items, it).any(|above| above == holder))
    };
    let home = lineage(items, source).find(holds).unwrap_or(0);
    (items[index].name, items[index].home) = (name, home);
}

fn label(xml: &Xml, element: usize, turn: usize) -> Vec<Line> {
    let own = &xml[element];
    let mut lines = wrap(own.value("event").unwrap_or_default(), Style::Event);
    lines.extend(own.value("cond").iter().flat_map(|guard| wrap(&format!("[{guard}]"), Style::Guard)));
    if lines.is_empty() {
        let word = match turn {
            _ if xml[own.parent].tag == "history" => "at first",
            1 => "always",
            _ => "otherwise",
        };
        lines = wrap(word, Style::Quiet);
    }
    lines.extend(statements(xml, element, "/"));
    at_most(MOST_LINES, lines)
}

fn body(xml: &Xml, state: usize) -> Vec<Line> {
    let lines = xml.children(state).flat_map(|child| match xml[child].tag.as_str() {
        "onentry" => statements(xml, child, "↘"),
        "onexit" => statements(xml, child, "↗"),
        "invoke" => wrap(&format!("⊞ {}", xml[child].value("src").unwrap_or("a chart")), Style::Action),
        _ => Vec::new(),
    });
    at_most(MOST_LINES, lines.collect())
}

fn statements(xml: &Xml, block: usize, sign: &str) -> Vec<Line> {
    let all = xml.children(block).take(MOST_LINES + 1);
    all.flat_map(|it| wrap(&format!("{sign} {}", statement(xml, it)), Style::Action)).collect()
}

fn statement(xml: &Xml, element: usize) -> String {
    let own = &xml[element];
    let any = |names: &[&str]| names.iter().find_map(|name| own.value(name)).unwrap_or_default();
    match own.tag.as_str() {
        "do" => any(&["action"]).to_owned(),
        "assign" => {
            format!("{} = {}", any(&["location"]), own.value("expr").unwrap_or(&xml.inner_text(element)))
        }
        "script" => xml.inner_text(element),
        "send" if !any(&["delay", "delayexpr"]).is_empty() => {
            format!("send {} after {}", any(&["event", "eventexpr"]), any(&["delay", "delayexpr"]))
        }
        "if" | "foreach" => format!("{} {} …", own.tag, any(&["cond", "array"])),
        tag => format!("{tag} {}", any(&["event", "eventexpr", "expr", "label", "sendid", "sendidexpr"])),
    }
}
