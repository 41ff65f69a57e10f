//! What the studio draws of one agent.

use cunning_core::{Place, Reading};
use cunning_engine::NodeStatus;
use cunning_expr::Handle;
use serde::Serialize;

use crate::agent::Agent;
use crate::model::{Model, ROOT};
use crate::trace::Trace;

/// A tree, with what each node did in the last tick.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "tree.ts"))]
pub struct DebugView {
    file: String,
    /// The first is the root.
    nodes: Vec<NodeView>,
    blackboard: Vec<Reading>,
    doing: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "tree.ts"))]
struct NodeView {
    /// That of its element, which the uses of a subtree share.
    id: String,
    label: String,
    kind: String,
    place: Place,
    children: Vec<usize>,
    is_condition: bool,
    attributes: Vec<(String, String)>,
    /// Its answer to the last tick; or else `halted`, or how it stands from before.
    #[cfg_attr(
        feature = "typescript",
        ts(type = r#""idle" | "running" | "success" | "failure" | "skipped" | "halted""#)
    )]
    status: &'static str,
    was_ticked: bool,
}

impl DebugView {
    pub(crate) fn new(
        model: &Model,
        agent: &Agent,
        trace: Option<&Trace>,
        name: &dyn Fn(Handle) -> String,
    ) -> DebugView {
        let node = |index: usize| {
            let (origin, visit) = (&model.origins[index], trace.map(|trace| &trace.visits[index]));
            let answer = visit.map(|visit| visit.answer).filter(|&answer| answer != NodeStatus::Idle);
            let is_halted = visit.is_some_and(|visit| visit.was_halted)
                && answer.is_none_or(|it| it == NodeStatus::Running);
            NodeView {
                id: model.elements[origin.element].id.clone(),
                label: origin.label.to_string(),
                kind: origin.kind.clone(),
                place: model.elements[origin.element].source.clone(),
                children: model.nodes[index].children().collect(),
                is_condition: model.is_condition(index),
                attributes: origin.attributes.clone(),
                status: match answer.unwrap_or(agent.mark(index)) {
                    _ if is_halted && agent.mark(index) == NodeStatus::Idle => "halted",
                    status => status.name(),
                },
                was_ticked: answer.is_some(),
            }
        };
        DebugView {
            file: model.sources[0].name().to_owned(),
            nodes: (0..model.nodes.len()).map(node).collect(),
            blackboard: blackboard(model, agent, name),
            doing: doing(model, agent),
        }
    }
}

/// The entries that are set. One of a subtree has that subtree's label before its name.
pub fn blackboard(model: &Model, agent: &Agent, name: &dyn Fn(Handle) -> String) -> Vec<Reading> {
    let shown = model.slots.iter().zip(&agent.entries).filter(|(slot, _)| !slot.is_hidden());
    let readings = shown.filter_map(|(slot, entry)| {
        let owner = slot.owner.map(|owner| format!("{}/", model.origins[owner].label)).unwrap_or_default();
        Some(entry.value.as_ref()?.reading(&(owner + &slot.name), name))
    });
    readings.collect()
}

/// The innermost nodes that run.
pub fn running<'a>(model: &'a Model, agent: &'a Agent) -> impl Iterator<Item = usize> {
    let runs = |node: &usize| agent.mark(*node) == NodeStatus::Running;
    let mut waiting = Vec::from_iter(Some(ROOT).filter(runs));
    std::iter::from_fn(move || {
        loop {
            let (node, before) = (waiting.pop()?, waiting.len());
            waiting.extend(model.nodes[node].children().rev().filter(runs));
            if waiting.len() == before {
                return Some(node);
            }
        }
    })
}

/// For each of those, the nearest name that a designer gave below the root, or else its kind.
pub fn doing(model: &Model, agent: &Agent) -> Option<String> {
    let label = |node: usize| {
        let mut lineage =
            std::iter::successors(Some(node), |&it| Some(model.origins[it].parent).filter(|&it| it != ROOT));
        model.origins[lineage.find(|&it| model.origins[it].is_named).unwrap_or(node)].label.as_str()
    };
    let mut labels: Vec<&str> = running(model, agent).map(label).collect();
    labels.dedup();
    (!labels.is_empty()).then(|| labels.join(" + "))
}
