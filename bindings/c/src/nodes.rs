//! A game's own nodes of a behaviour tree.

use std::sync::Arc;

use cunning_runtime::{Binding, In, Me, NodeCall, NodeOrder, NodeStatus, Phase, Text, Type};

use crate::call::{CunningCall, CunningNode, CunningOrder};
use crate::callbacks::Callback;
use crate::inbox::Expected;
use crate::status::{Error, Outcome, member};
use crate::value::{CunningField, CunningValue, lasting};
use crate::world::World;

/// In the order of `CunningProgress`.
const STATUSES: [NodeStatus; 5] =
    [NodeStatus::Success, NodeStatus::Failure, NodeStatus::Running, NodeStatus::Skipped, NodeStatus::Idle];

impl Callback {
    pub(crate) fn node_binding(self) -> Binding<In<World>> {
        Binding::Node(Arc::new(move |me, call| self.tick(me, call)))
    }

    /// A node whose function fails answers failure.
    fn tick(&self, me: &Me<'_, World>, tick: &mut NodeCall<'_>) -> NodeOrder {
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
