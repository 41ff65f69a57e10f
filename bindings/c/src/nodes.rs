//! A game's own nodes of a behaviour tree.

use std::ffi::c_char;

use cunning_runtime::{Me, NodeCall, NodeOrder, NodeStatus, Phase, Text, Type};

use crate::callbacks::{Callback, CunningCall, Expected, World};
use crate::status::{Error, Outcome, member};
use crate::value::{CunningField, CunningValue, lasting};

/// What a decorator or a control does next. It is called again after each child that it ticks or halts.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningOrder {
    /// It ends the tick with the call's `progress`. After success or failure, all its children are halted.
    CunningAnswerParent,
    /// It ticks `child`.
    CunningTickChild,
    /// It halts `child`, if that is running.
    CunningHaltChild,
}

/// The part of a call that only a tree's node has.
#[repr(C)]
#[derive(Debug)]
pub struct CunningNode {
    /// The seconds of game time since the tree started.
    pub now: f64,
    /// A decorator's or a control's own numbers, which it may change. They are 0 at first, and are saved with the agent.
    pub memory: [f64; 4],
    /// How many it has.
    pub children: u32,
    /// The one that it has just ticked or halted, from 0, or -1 at the start of a tick. An order sets it.
    pub child: i32,
    /// The CunningProgress that this child gave.
    pub answer: u32,
    /// The function may set this CunningOrder.
    pub order: u32,
    /// Its `name` in the tree, or else its kind.
    pub label: *const c_char,
    /// As declared. One that the tree leaves out is CUNNING_NONE, and a leaf that is cancelled has none.
    pub ports: *const CunningField,
    /// Of the ports.
    pub count: u32,
}

/// In the order of `CunningProgress`.
const STATUSES: [NodeStatus; 5] =
    [NodeStatus::Success, NodeStatus::Failure, NodeStatus::Running, NodeStatus::Skipped, NodeStatus::Idle];

impl Callback {
    /// A node whose function fails answers failure.
    pub(crate) fn tick(&self, me: &Me<'_, World>, tick: &mut NodeCall<'_>) -> NodeOrder {
        let mut ports =
            [CunningField { name: std::ptr::null(), value: CunningValue::NONE }; NodeCall::MOST_PORTS];
        for (field, (port, value)) in ports.iter_mut().zip(tick.ports.iter().zip(&*tick.values)) {
            let value = value.map_or(CunningValue::NONE, CunningValue::of);
            *field = CunningField { name: lasting(Text::new(&port.name)), value };
        }
        let answer = tick.child.map_or(NodeStatus::Idle, |child| child.1);
        let mut node = CunningNode {
            now: tick.now.as_secs_f64(),
            memory: tick.memory,
            children: tick.children as u32,
            child: tick.child.map_or(-1, |child| child.0 as i32),
            answer: STATUSES.iter().position(|&status| status == answer).unwrap_or_default() as u32,
            order: CunningOrder::CunningAnswerParent as u32,
            label: lasting(tick.label),
            ports: ports.as_ptr(),
            count: tick.ports.len() as u32,
        };
        let call =
            &mut CunningCall { node: &raw mut node, ..CunningCall::new(me.id, &[]).of_action(tick.action) };
        let order = self.call(me, (call, Expected::Ports), |call, said| {
            let written =
                said.into_iter().flat_map(|said| said.ports).filter(|_| tick.action.phase != Phase::Cancel);
            written
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(|(port, value)| write(tick, port.as_str(), value))?;
            tick.memory = node.memory;
            let child = usize::try_from(node.child).ok().filter(|&child| child < tick.children);
            let orders = [NodeOrder::Tick, NodeOrder::Halt].map(|order| child.map(order));
            let answer = member("progress", &STATUSES[..4], call.progress).map(NodeOrder::Answer);
            match node.order.checked_sub(1) {
                None => answer,
                Some(order) => member("order", &orders, order)?
                    .ok_or_else(|| Error::argument(format!("it has no child {}", node.child))),
            }
        });
        order.unwrap_or(NodeOrder::Answer(NodeStatus::Failure))
    }
}

fn write(tick: &mut NodeCall<'_>, name: &str, value: CunningValue) -> Outcome {
    let port = tick.ports.iter().find(|port| port.name == name);
    let declared = Type::ALL.into_iter().find(|kind| port.is_some_and(|port| port.kind == kind.to_string()));
    let is_set = tick.set(name, unsafe { value.to_value(name, declared) }?);
    if is_set { Ok(()) } else { Err(Error::argument(format!("it has no output `{name}`"))) }
}
