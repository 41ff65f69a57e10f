//! The host's own leaves, decorators and controls.

use std::time::Duration;

use cunning_engine::NodeStatus::{self, *};
use cunning_engine::{ActionCall, ActionId, Environment, NodeCall, NodeOrder, Phase, WordId};

use super::{Answer, Fault, Run};
use crate::model::{HostPort, Node};
use crate::world::World;

impl<'a, W: World> Run<'a, W> {
    pub(super) fn host_node(
        &mut self,
        index: usize,
        node: &Node,
        word: WordId,
        ports: &[HostPort],
    ) -> Answer {
        let mut phase = if self.mark(index) == Running { Phase::Continue } else { Phase::Start };
        let mut child = None;
        if node.count > 0 {
            self.set_mark(index, Running);
        }
        loop {
            let order = self.ask_host(index, (word, ports), phase, child)?;
            child = Some(match order {
                NodeOrder::Answer(status) if status.is_finished() => return self.finish(node, status),
                NodeOrder::Answer(Running) => return Ok(Running),
                NodeOrder::Answer(Skipped) => {
                    return self.finish(node, Skipped).inspect(|_| self.set_mark(index, Idle));
                }
                NodeOrder::Tick(place) if place < node.count.into() => {
                    let child = usize::from(node.first) + place;
                    // Its conditions are tried again, as they are under a built-in node that repeats it.
                    if self.mark(child).is_finished() {
                        self.set_mark(child, Idle);
                    }
                    (place, self.tick(child)?)
                }
                NodeOrder::Halt(place) if place < node.count.into() => {
                    (place, self.reset(usize::from(node.first) + place).map(|()| Idle)?)
                }
                _ => {
                    return Err(
                        self.fail(index, format!("the game gave `{order:?}`, which this node cannot do"))
                    );
                }
            });
            phase = Phase::Continue;
            self.spend(index, 1)?;
        }
    }

    /// It is apart, so that the ports take no room on the stack while the children are ticked.
    #[inline(never)]
    fn ask_host(
        &mut self,
        index: usize,
        (word, ports): (WordId, &[HostPort]),
        phase: Phase,
        child: Option<(usize, NodeStatus)>,
    ) -> Result<NodeOrder, Fault> {
        let (model, mut values) = (self.model, [None; NodeCall::MOST_PORTS]);
        for (value, port) in values.iter_mut().zip(ports) {
            let Some(datum) = self.optional(index, &port.input)? else { continue };
            *value = Some(match port.kind {
                Some(kind) => datum.to(kind).ok_or_else(|| self.misfit(index, &datum, kind))?,
                None => datum.value(),
            });
        }
        let node = &model.nodes[index];
        let kept = if node.count > 0 { 0..4 } else { 0..0 };
        let mut call = NodeCall {
            action: ActionCall { id: ActionId(node.key), phase },
            label: model.origins[index].label,
            now: Duration::from_nanos(self.clock),
            children: node.count.into(),
            child,
            memory: [0.0; 4],
            ports: &model.words.get(word).parameters,
            values: &mut values[..ports.len()],
            written: 0,
        };
        kept.clone().for_each(|at| call.memory[at] = f64::from_le_bytes(self.recall(node, 8 * at)));
        let order = match node.count {
            0 => self.world.tick_leaf(node.key, word, &mut call),
            _ => self.world.host().tick_node(word, &mut call),
        };
        kept.for_each(|at| self.remember(node, 8 * at, call.memory[at].to_le_bytes()));
        for (at, port) in ports.iter().enumerate().filter(|port| call.written >> port.0 & 1 == 1) {
            if let Some((slot, value)) = port.output.zip(call.values[at]) {
                self.entries[slot].write(value.into());
            }
        }
        Ok(order)
    }
}
