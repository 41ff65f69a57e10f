//! What runs on entry, on exit and inside a transition.

use cunning_expr::{Expr, Host, Text, Value};

use crate::agent::AgentFrame;
use crate::model::{Delivery, Statement, nanoseconds, parse_seconds};
use crate::step::{Notice, Run};
use crate::{Detail, Event, Log};

const MOST_TIMERS: usize = 1024;
/// Bytes. Later logs are dropped until the host drains these.
const MOST_LOGGED: usize = 4 << 20;

impl<H: Host> Run<'_, '_, H> {
    #[inline]
    pub(crate) fn value(&mut self, expr: &Expr) -> Value {
        self.work += expr.cost();
        let (words, stream) = (&self.agent.words, &mut self.agent.stream);
        expr.value(
            &mut AgentFrame { model: self.model, words, event: &self.event, stream },
            self.vocabulary,
            self.context,
        )
    }

    #[inline]
    pub(crate) fn execute(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.execute_one(statement));
    }

    fn execute_one(&mut self, statement: &Statement) {
        let model = self.model;
        self.work += 1;
        match statement {
            Statement::Assign { word, value } => self.value(value).pack(&mut self.agent.words[*word..]),
            Statement::Call(call) => {
                self.work += call.cost();
                let (words, stream) = (&self.agent.words, &mut self.agent.stream);
                call.run(
                    &mut AgentFrame { model, words, event: &self.event, stream },
                    self.vocabulary,
                    self.context,
                );
            }
            Statement::Raise(name) => self.scratch.internal.push_back(Event::named(*name)),
            Statement::If(branches) => {
                let mut branches = branches.iter();
                let taken =
                    branches.find(|(test, _)| test.as_ref().is_none_or(|test| self.value(test).holds()));
                taken.into_iter().for_each(|(_, block)| self.execute(block));
            }
            Statement::Log { .. }
                if self.scratch.wanted() == Detail::Nothing || self.scratch.logged > MOST_LOGGED => {}
            Statement::Log { label, message, offset } => {
                // A log draws from a copy, so that recording it changes nothing.
                let stream = &mut self.agent.stream.clone();
                let mut frame = AgentFrame { model, words: &self.agent.words, event: &self.event, stream };
                let text =
                    match message.as_ref().map(|expr| expr.render(&mut frame, self.vocabulary, self.context))
                    {
                        Some(said) if label.is_empty() => said,
                        Some(said) => format!("{label}: {said}"),
                        None => label.clone(),
                    };
                self.scratch.logged += size_of::<Log>() + text.len();
                self.scratch.logs.push(Log { place: model.source.place(*offset), text });
            }
            Statement::Send(send) => {
                if let Err(message) = self.dispatch(*send) {
                    self.fault.get_or_insert_with(|| {
                        Box::new(model.source.error(model.sends[*send].span.clone(), message))
                    });
                }
            }
            Statement::Cancel(id) => self.cancel(*id),
        }
    }

    fn dispatch(&mut self, index: usize) -> Result<(), String> {
        let model = self.model;
        let send = &model.sends[index];
        let event = (send.data.iter()).fold(Event::named(send.event), |event, (field, expr)| {
            event.with_field(*field, self.value(expr))
        });
        let delay = match &send.delivery {
            Delivery::Internal => {
                self.scratch.internal.push_back(event);
                return Ok(());
            }
            Delivery::Mail(to) => {
                self.notify(|| Notice::Mail(*to, &event));
                return Ok(());
            }
            Delivery::Invoke(path) => {
                self.notify(|| Notice::Invoke(&model.source, *path, &event));
                return Ok(());
            }
            Delivery::After(delay) => *delay,
            Delivery::Computed(expr) => {
                let value = self.value(expr);
                let seconds = match value {
                    Value::Text(text) => parse_seconds(text.as_str()),
                    Value::Number(seconds) if !seconds.is_nan() => Some(seconds),
                    _ => None,
                };
                nanoseconds(seconds.ok_or_else(|| format!("the delay is `{value}`, which is not a time"))?)
            }
        };
        if delay == 0 {
            self.scratch.external.push_back(event);
        } else if self.agent.timers(&model.layout).len() < MOST_TIMERS {
            self.agent.add_timer(model, self.agent.clock(&model.layout).saturating_add(delay), index, &event);
        } else {
            return Err(format!("more timers are pending than the limit of {MOST_TIMERS}"));
        }
        Ok(())
    }

    fn cancel(&mut self, id: Text) {
        let model = self.model;
        let pending = self.agent.timers(&model.layout).len();
        self.work += pending as u32;
        for index in (0..pending).rev() {
            if self
                .agent
                .timers(&model.layout)
                .nth(index)
                .is_some_and(|timer| model.sends[timer[1] as usize].id == id)
            {
                self.agent.remove_timer(&model.layout, index);
            }
        }
    }
}
