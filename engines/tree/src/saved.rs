//! An agent's stored form, and how it is fitted to a tree that may have been edited.

use std::collections::BTreeMap;

use cunning_core::{Problem, Role, Seed, Stream};
use cunning_engine::NodeStatus::{self, *};
use cunning_engine::{ReloadReport, Remap, decode, encode};
use cunning_expr::Value;
use serde::{Deserialize, Serialize};

use crate::agent::{Agent, Entry, status_of};
use crate::datum::Datum;
use crate::matching::{self, pair_nodes};
use crate::model::{Model, Op, ROOT, Slot};
use crate::shape::Shape;
use crate::world::World;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    clock: u64,
    stream: Stream,
    status: NodeStatus,
    shapes: Vec<Shape>,
    /// Only those that hold anything.
    nodes: Vec<SavedNode>,
    /// Each with its owner's index and its name.
    entries: Vec<(Option<u16>, String, Entry)>,
}

#[derive(Serialize, Deserialize)]
struct SavedNode {
    index: u16,
    mark: u8,
    memory: Vec<u8>,
    label: String,
    /// The key and the kind of one whose action is running.
    action: Option<(u64, String)>,
}

impl Saved {
    pub fn of(model: &Model, agent: &Agent) -> Saved {
        let node = |(index, (node, origin)): (usize, (&crate::model::Node, &crate::model::Origin))| {
            let (mark, memory) = (agent.state[index], &agent.state[node.at as usize..][..node.memory_size()]);
            let action =
                (status_of(mark) == Running && node.has_an_action()).then(|| (node.key, origin.kind.clone()));
            (mark != 0 || memory.iter().any(|&byte| byte != 0)).then(|| SavedNode {
                index: index as u16,
                mark,
                memory: memory.to_vec(),
                label: origin.label.to_string(),
                action,
            })
        };
        let entries = model.slots.iter().zip(&agent.entries).filter(|it| *it.1 != Entry::default());
        Saved {
            version: VERSION,
            clock: agent.clock,
            stream: agent.stream.clone(),
            status: agent.status,
            shapes: model.origins.iter().map(|origin| origin.shape).collect(),
            nodes: model.nodes.iter().zip(&model.origins).enumerate().filter_map(node).collect(),
            entries: entries
                .map(|(slot, it)| (slot.owner.map(|it| it as u16), slot.name.clone(), it.clone()))
                .collect(),
        }
    }

    pub fn read(bytes: &[u8]) -> Result<Saved, Problem> {
        match decode(bytes)? {
            VERSION => {}
            other => {
                return Err(Problem::new(format!(
                    "this tree was saved in format {other}, and this release reads {VERSION}"
                )));
            }
        }
        let saved: Saved = decode(bytes)?;
        let is_a_tree =
            saved.shapes.iter().enumerate().skip(1).all(|(index, shape)| usize::from(shape.parent) < index);
        let mut named =
            saved.nodes.iter().map(|node| node.index).chain(saved.entries.iter().filter_map(|entry| entry.0));
        let is_sound = is_a_tree
            && (1..=u16::MAX.into()).contains(&saved.shapes.len())
            && saved.shapes[ROOT].parent == 0
            && named.all(|index| usize::from(index) < saved.shapes.len());
        is_sound.then_some(saved).ok_or_else(|| Problem::new("the save is damaged"))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    pub fn remap_handles(&mut self, remap: &mut Remap<'_>) {
        for (.., entry) in &mut self.entries {
            if let Some(Datum::Plain(value)) = &mut entry.value {
                *value = remap.value(*value);
            }
        }
    }

    /// Keeps what still fits, and cancels the actions that do not.
    pub fn restore<W: World>(&self, model: &Model, world: &mut W, report: &mut ReloadReport) -> Agent {
        let shapes: Vec<Shape> = model.origins.iter().map(|origin| origin.shape).collect();
        let mut agent = Agent::new(model, Seed(0));
        (agent.clock, agent.stream, agent.status) = (self.clock, self.stream.clone(), self.status);
        let (partners, is_edited) = (pair_nodes(&self.shapes, &shapes), self.shapes != shapes);
        let mut fit = Fit { saved: self, model, agent, partners };
        self.nodes.iter().for_each(|node| fit.copy_node(node, W::CAN_REASSIGN));
        if is_edited {
            fit.move_cursors();
            fit.mend_paths();
        }
        let mut kept = Vec::new();
        for node in self.nodes.iter().filter(|node| status_of(node.mark) == Running) {
            let partner = fit.partners[usize::from(node.index)];
            match partner.filter(|&new| fit.agent.mark(new) == Running) {
                Some(new) => {
                    report.keep("node", &node.label);
                    kept.extend(node.action.as_ref().map(|action| (action.0, model.nodes[new].key)));
                    continue;
                }
                None if partner.is_some() => report.restart("node", &node.label),
                None => report.drop("node", &node.label),
            }
            if !W::CAN_REASSIGN {
                self.cancel(node, model, world);
            }
        }
        world.reassign(&kept);
        fit.copy_entries(is_edited, report);
        fit.agent
    }

    fn cancel(&self, node: &SavedNode, model: &Model, world: &mut impl World) {
        let Some((key, kind)) = &node.action else { return };
        let own = self.entries.iter().filter(|entry| entry.0 == Some(node.index));
        let arguments: Vec<Value> =
            own.filter_map(|entry| entry.2.value.as_ref().map(Datum::value)).collect();
        let fits =
            |word: &_| arguments.iter().map(|it| it.kind()).eq(model.words.parameters(*word).iter().copied());
        if let Some(word) = model.words.find(Role::Leaf, kind) {
            world.cancel((*key, word, &[node.label.as_str().into()]));
        } else if let Some(word) = model.words.find(Role::Action, kind).filter(fits) {
            world.cancel((*key, word, &arguments));
        }
    }
}

struct Fit<'a> {
    saved: &'a Saved,
    model: &'a Model,
    agent: Agent,
    /// For each saved node, the one that it has become.
    partners: Vec<Option<usize>>,
}

impl Fit<'_> {
    fn has_moved(&self, old: usize, new: usize) -> bool {
        (old == ROOT) != (new == ROOT)
            || old != ROOT
                && self.partners[usize::from(self.saved.shapes[old].parent)]
                    != Some(self.model.origins[new].parent)
    }

    fn copy_node(&mut self, saved: &SavedNode, can_reassign: bool) {
        let old = usize::from(saved.index);
        let Some(new) = self.partners[old] else { return };
        let (node, was, is) = (&self.model.nodes[new], self.saved.shapes[old], self.model.origins[new].shape);
        // An edit is meant to show: an action or a timer with other ports starts again, and so does what ran once.
        let starts_again = match (&saved.action, &node.op) {
            (Some((key, _)), _) => was.ports != is.ports || !can_reassign && *key != node.key,
            (_, Op::RunOnce(_)) => was.whole != is.whole,
            (_, Op::Sleep(_) | Op::Delay(_) | Op::Timeout(_)) => was.ports != is.ports,
            _ => false,
        };
        if !starts_again && saved.memory.len() == node.memory_size() {
            self.agent.state[node.at as usize..][..saved.memory.len()].copy_from_slice(&saved.memory);
        }
        let is_kept = match status_of(saved.mark) {
            Running => !(starts_again && node.count == 0) && saved.action.is_some() == node.has_an_action(),
            _ => !self.has_moved(old, new),
        };
        self.agent.state[new] = if is_kept { saved.mark & 3 } else { 0 };
    }

    fn cursor(&self, node: usize) -> usize {
        let at = self.model.nodes[node].at as usize;
        u16::from_le_bytes([self.agent.state[at], self.agent.state[at + 1]]).into()
    }

    fn set_cursor(&mut self, node: usize, place: usize) {
        self.agent.state[self.model.nodes[node].at as usize..][..2]
            .copy_from_slice(&(place as u16).to_le_bytes());
    }

    /// The place among a node's children of the one that is, or has below it, what a saved node has become.
    fn place_of(&self, old: usize, parent: usize) -> Option<usize> {
        let above = |&node: &usize| (node != ROOT).then(|| self.model.origins[node].parent);
        let mut lineage = std::iter::successors(self.partners[old], above);
        let children = self.model.nodes[parent].children();
        lineage.find(|node| children.contains(node)).map(|child| child - children.start)
    }

    /// Each node stays at its child. If that is gone, it goes on after the nearest earlier one that is left.
    fn move_cursors(&mut self) {
        let children = matching::children(&self.saved.shapes);
        for old in self.saved.nodes.iter().map(|node| usize::from(node.index)) {
            let Some(new) = self.partners[old].filter(|&new| self.model.nodes[new].has_cursor()) else {
                continue;
            };
            let (passed, rest) = children[old].split_at(self.cursor(new).min(children[old].len()));
            let is_running = self.agent.mark(new) == Running;
            let same = rest.first().filter(|_| is_running).and_then(|&child| self.place_of(child, new));
            let next =
                || passed.iter().rev().find_map(|&child| self.place_of(child, new)).map(|place| place + 1);
            let is_a_branch =
                matches!(self.model.nodes[new].op, Op::IfThenElse | Op::Choose { .. } | Op::Switch(_));
            self.set_cursor(new, same.or_else(next).filter(|_| same.is_some() || !is_a_branch).unwrap_or(0));
        }
    }

    /// A running node that has another parent makes all above it run, unless one of those is busy with another child.
    fn mend_paths(&mut self) {
        for old in self.saved.nodes.iter().map(|node| usize::from(node.index)) {
            let Some(new) = self.partners[old] else { continue };
            if self.agent.mark(new) == Running && self.has_moved(old, new) && !self.lead_to(new) {
                self.stop(new);
            }
        }
    }

    fn lead_to(&mut self, child: usize) -> bool {
        let parent = self.model.origins[child].parent;
        if child == ROOT {
            return true;
        }
        let (node, is_running) = (&self.model.nodes[parent], self.agent.mark(parent) == Running);
        let is_spent = matches!(node.op, Op::RunOnce(_)) && self.agent.state[node.at as usize] != 0;
        let present = node.has_cursor().then(|| node.children().nth(self.cursor(parent))).flatten();
        let other = present.filter(|&other| other != child && self.agent.mark(other) == Running);
        let is_busy = is_running && other.is_some_and(|other| self.has_a_running_leaf(other));
        if is_spent || is_busy || !is_running && !self.lead_to(parent) {
            return false;
        }
        other.into_iter().for_each(|other| self.stop(other));
        self.agent.state[parent] = Running as u8;
        if node.has_cursor() {
            self.set_cursor(parent, child - node.children().start);
        }
        true
    }

    fn has_a_running_leaf(&self, index: usize) -> bool {
        let node = &self.model.nodes[index];
        self.agent.mark(index) == Running
            && (node.count == 0 || node.children().any(|child| self.has_a_running_leaf(child)))
    }

    fn stop(&mut self, index: usize) {
        let node = &self.model.nodes[index];
        self.agent.state[index] = Idle as u8;
        self.agent.state[node.at as usize..][..node.memory_size()].fill(0);
        node.children().for_each(|child| self.stop(child));
    }

    fn copy_entries(&mut self, is_edited: bool, report: &mut ReloadReport) {
        let slots: BTreeMap<_, _> = self
            .model
            .slots
            .iter()
            .zip(0..)
            .map(|(slot, index)| ((slot.owner, &*slot.name), index))
            .collect();
        for (owner, name, entry) in &self.saved.entries {
            let owner = owner.map_or(Some(None), |owner| self.partners[usize::from(owner)].map(Some));
            let found = owner.and_then(|owner| slots.get(&(owner, name.as_str())).copied());
            match found {
                _ if name.starts_with(Slot::HIDDEN) || entry.value.is_none() => {}
                Some(_) => report.keep("entry", name),
                None => report.drop("entry", name),
            }
            let Some(index) = found else { continue };
            // An entry that has only had its default is a designer's setting, and follows the file.
            let slot: &Slot = &self.model.slots[index];
            if slot.initial.is_none() || slot.is_written || entry.writes > 1 {
                self.agent.entries[index] = Entry { is_stale: entry.is_stale || is_edited, ..entry.clone() };
            }
        }
    }
}
