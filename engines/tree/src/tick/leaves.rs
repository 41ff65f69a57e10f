//! The nodes that have no children.

use cunning_engine::NodeStatus::*;
use cunning_engine::{ActionCall, ActionId, Environment, InnerCall, Phase, WordId};
use cunning_expr::{MOST_ARGUMENTS, Text, Value};

use super::{Answer, Run};
use crate::datum::Datum;
use crate::model::{Goal, Node, Op};
use crate::script::Expr;
use crate::world::World;

impl<'a, W: World> Run<'a, W> {
    pub(super) fn leaf(&mut self, index: usize, node: &Node) -> Answer {
        let holds = match &node.op {
            Op::Constant(status) => return Ok(*status),
            Op::Action { word, runs, kept, arguments } => {
                return self.action(index, node, *word, runs.then_some(*kept as usize), arguments);
            }
            Op::Achieve(goal) => return self.achieve(index, node, goal),
            Op::Script(script) => self.evaluate(index, &script.body).map(|_| true)?,
            Op::Condition(script) => self.test(index, script)?,
            Op::Set { slot, value } => {
                self.optional(index, value)?.map(|value| self.set(*slot, value)).is_some()
            }
            Op::Unset(slot) => {
                self.entries[*slot].value = None;
                true
            }
            Op::Heard(slot, copies) => {
                let has_come = self.entries[*slot].value.is_some();
                for &(from, to) in copies.iter().filter(|_| has_come) {
                    self.entries[from]
                        .value
                        .clone()
                        .into_iter()
                        .for_each(|value| self.entries[to].write(value));
                }
                has_come
            }
            _ => false,
        };
        Ok(if holds { Success } else { Failure })
    }

    /// The entry keeps its type if the value fits that.
    fn set(&mut self, slot: usize, value: Datum) {
        let entry = &mut self.entries[slot];
        let fitted = entry.value.as_ref().and_then(|old| value.clone().in_place_of(old));
        entry.write(fitted.unwrap_or(value));
    }

    fn action(
        &mut self,
        index: usize,
        node: &Node,
        word: WordId,
        kept: Option<usize>,
        arguments: &[Expr],
    ) -> Answer {
        let count = arguments.len();
        if let Some(kept) = kept.filter(|_| self.mark(index) == Running) {
            let values = self.kept_arguments(kept, count);
            return Ok(self.world.poll((node.key, word, &values[..count])).into());
        }
        let values = self.arguments(index, arguments, self.model.words.parameters(word))?;
        let Some(kept) = kept else {
            self.world.host().act(
                word,
                &values[..count],
                ActionCall { id: ActionId::default(), phase: Phase::Start },
            );
            return Ok(Success);
        };
        self.entries[kept..][..count]
            .iter_mut()
            .zip(values)
            .for_each(|(entry, it)| entry.value = Some(it.into()));
        Ok(self.world.start((node.key, word, &values[..count])).into())
    }

    fn kept_arguments(&self, first: usize, count: usize) -> [Value; MOST_ARGUMENTS] {
        let mut values = [Value::Boolean(false); MOST_ARGUMENTS];
        for (value, entry) in values.iter_mut().zip(&self.entries[first..][..count]) {
            *value = entry.value.as_ref().map_or(*value, Datum::value);
        }
        values
    }

    fn achieve(&mut self, index: usize, node: &Node, goal: &Goal) -> Answer {
        if self.mark(index) == Running {
            return Ok(self.world.poll((node.key, WordId::INNER, &[])).into());
        }
        let values = goal.arguments.iter().map(|it| Ok((Text::default(), self.evaluate(index, it)?.value())));
        let call = InnerCall { file: goal.file, name: goal.name, values: values.collect::<Result<_, _>>()? };
        Ok(self.world.start_within(node.key, &call).into())
    }

    pub(super) fn cancel_action(&mut self, index: usize, node: &Node) {
        match &node.op {
            Op::Action { word, kept, arguments, .. } => {
                let values = self.kept_arguments(*kept as usize, arguments.len());
                self.world.cancel((node.key, *word, &values[..arguments.len()]));
            }
            Op::Host { word, .. } => {
                self.world.cancel((node.key, *word, &[self.model.origins[index].label.into()]))
            }
            _ => self.world.cancel((node.key, WordId::INNER, &[])),
        }
    }
}
