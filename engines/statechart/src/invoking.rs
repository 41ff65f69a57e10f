//! Charts that a chart invokes. Each is an agent inside its parent's, and runs until it has settled whenever that
//! starts it, sends it an event or lets time pass. All of them share one clock.

use std::sync::Arc;

use cunning_core::{Problem, Seed};
use cunning_expr::{Datum, Host, Text};

use crate::agent::{Invocation, Session};
use crate::message::{Envelope, EventType, Message, address};
use crate::model::{Invoke, Model, ROOT};
use crate::step::{Notice, Run, WORK_A_STEP};
use crate::{Agent, Saved, bits};

/// The names of the one kind of service that there is, without a last `/`.
const TYPES: [&str; 3] =
    ["scxml", "http://www.w3.org/TR/scxml", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"];

pub(crate) fn is_chart_type(name: &str) -> bool {
    TYPES.contains(&name.trim_end_matches('/'))
}

impl Session {
    pub(crate) fn parent_id(&self) -> Option<&str> {
        self.id.strip_suffix(&**self.invoke_id.as_ref()?)?.strip_suffix('/')
    }
}

impl Agent {
    /// Those that have been started, each with the number of its `<invoke>`.
    pub(crate) fn children(&self) -> impl Iterator<Item = (usize, &Agent)> {
        let all = self.words.session().into_iter().flat_map(|session| session.children.iter().enumerate());
        all.filter_map(
            |(index, it)| if let Invocation::Started(child) = it { Some((index, child)) } else { None },
        )
    }

    /// When its next timer is due, or that of a chart inside it.
    #[inline(always)]
    pub(crate) fn next_due(&self, model: &Model) -> Option<u64> {
        let own = self.words.get(model.layout.timers).copied();
        let inner = if model.invokes.is_empty() { None } else { self.next_child_due(model) };
        inner.map_or(own, |(due, _)| Some(due.min(own.unwrap_or(due))))
    }

    /// With the number of its `<invoke>`.
    pub(crate) fn next_child_due(&self, model: &Model) -> Option<(u64, usize)> {
        if model.invokes.is_empty() {
            return None;
        }
        let running = self.children().filter(|child| child.1.is_running());
        running.filter_map(|(index, child)| Some((child.next_due(&model.invokes[index].chart)?, index))).min()
    }
}

impl<'c, H: Host> Run<'_, 'c, H> {
    /// Lets an invoked chart work, if it is running. What it sends to its parent is queued.
    pub(crate) fn with_child(
        &mut self,
        index: usize,
        work: &mut dyn FnMut(&mut Run<'_, 'c, H>) -> Result<u32, Problem>,
    ) {
        let (chart, now) = (&self.model.invokes[index].chart, self.agent.clock(&self.model.layout));
        let Some(Invocation::Started(agent)) =
            self.agent.words.session_mut().map(|it| &mut it.children[index])
        else {
            return;
        };
        if !agent.is_running() || self.fault.is_some() {
            return;
        }
        chart.layout.clock.into_iter().for_each(|clock| agent.words[clock] = now);
        let spent = u32::try_from(self.tally.work / WORK_A_STEP).unwrap_or(u32::MAX);
        let mut scratch = self.scratch.lend(spent);
        let result =
            work(&mut Run::new(chart, self.vocabulary, self.listener, agent, self.context, &mut scratch));
        self.scratch.take_back(scratch);
        match result {
            Ok(steps) => self.tally.work += 1 + u64::from(steps) * WORK_A_STEP,
            Err(problem) => self.fault = Some(Box::new(problem)),
        }
        self.act_as(self.acting);
    }

    pub(crate) fn invocation(&mut self, index: usize) -> Option<&mut Invocation> {
        self.agent.words.session_mut().map(|session| &mut session.children[index])
    }

    /// The first `<invoke>` whose state is active, and that has yet to start.
    pub(crate) fn next_invocation(&self) -> Option<usize> {
        let (model, children) = (self.model, &self.agent.words.session()?.children);
        let is_due = |(invoke, child): (&Invoke, _)| {
            matches!(child, &Invocation::Idle) && bits::has(self.agent.active(&model.layout), invoke.state)
        };
        model.invokes.iter().zip(children).position(is_due)
    }

    /// Whether there were any.
    #[cold]
    pub(crate) fn start_invocations(&mut self) -> bool {
        let has_any = self.next_invocation().is_some();
        while let Some(index) = self.next_invocation() {
            self.invocation(index).into_iter().for_each(|child| *child = Invocation::Failed);
            self.start_invocation(index);
        }
        has_any
    }

    fn start_invocation(&mut self, index: usize) -> Option<()> {
        let model = self.model;
        let invoke = &model.invokes[index];
        if let Some(code) = &invoke.type_code {
            let kind = self.text(code)?;
            let known = kind.as_str().filter(|kind| is_chart_type(kind));
            self.or_raise(
                &code.span,
                known.ok_or_else(|| format!("{} is not a type of `<invoke>`", kind.brief())),
            )?;
        }
        let id = invoke.id.map_or_else(|| self.new_id(&model.states[invoke.state].id), Datum::from);
        invoke.id_location.map_or(Some(()), |variable| self.store(variable, id.clone(), &invoke.span))?;
        let given = invoke.parameters.iter().map(|(name, code)| Some((*name, self.datum(code)?)));
        let given: Vec<(Text, Datum)> = given.collect::<Option<_>>()?;
        let stream = Seed(self.agent.stream.unit().to_bits()).stream();
        let unborn = Saved::resting(std::iter::empty(), self.agent.clock(&model.layout), stream);
        self.add_child(index, id.as_str()?, &unborn);
        self.with_child(index, &mut |child| {
            child.fit(&unborn, &given).and_then(|fit| child.resume(&unborn, &fit))
        });
        Some(())
    }

    /// One that is in no state yet.
    pub(crate) fn add_child(&mut self, index: usize, id: &str, saved: &Saved) {
        let mut child = Agent::blank(0, &self.model.invokes[index].chart, saved.stream());
        if let Some((own, its)) = self.agent.words.session_mut().zip(child.words.session_mut()) {
            (its.id, its.invoke_id) = (format!("{}/{id}", own.id).into(), Some(id.into()));
            own.children[index] = Invocation::Started(child);
        }
    }

    /// Cancels the charts that a state invoked.
    #[cold]
    pub(crate) fn cancel_invocations(&mut self, state: usize) {
        let model = self.model;
        for (index, _) in model.invokes.iter().enumerate().filter(|it| it.1.state == state) {
            let queued = self.scratch.external.len();
            self.with_child(index, &mut |child| child.leave_all());
            self.scratch.external.truncate(queued);
            self.invocation(index).into_iter().for_each(|child| *child = Invocation::Idle);
        }
    }

    fn leave_all(&mut self) -> Result<u32, Problem> {
        self.leave_within(ROOT);
        self.notify(|| Notice::Leaving(&self.model.states[ROOT].key));
        self.fault.take().map_or(Ok((self.tally.work / WORK_A_STEP) as u32), |fault| Err(*fault))
    }

    /// Tells its parent that it has finished in this state, and gives up its actions.
    pub(crate) fn report_finish(&mut self, last: usize) {
        let model = self.model;
        let Some(Session { id, invoke_id: Some(invoke_id), .. }) = self.agent.words.session() else { return };
        let (name, origin) = (Datum::String(format!("done.invoke.{invoke_id}").into()), address(id));
        let envelope = Envelope { name, origin, data: self.done_data(last), ..Envelope::default() };
        self.tell_parent(Message::enclosing(envelope, EventType::External));
        [last, ROOT].into_iter().for_each(|state| self.notify(|| Notice::Leaving(&model.states[state].key)));
    }

    /// If it fails, there is none.
    pub(crate) fn done_data(&mut self, last: usize) -> Datum {
        let state = &self.model.states[last];
        state.done_data.as_ref().and_then(|payload| self.payload(payload, &state.span)).unwrap_or_default()
    }

    /// False if it has none.
    pub(crate) fn tell_parent(&mut self, mut message: Message) -> bool {
        let Some(id) = self.agent.words.session().and_then(|session| session.invoke_id.clone()) else {
            return false;
        };
        message.envelope.iter_mut().for_each(|it| Arc::make_mut(it).invoke_id = Datum::String(id.clone()));
        self.scratch.to_parent.push(message);
        true
    }

    fn find_child(&self, is_it: impl Fn(&Session) -> bool) -> Option<(usize, &Agent)> {
        self.agent.children().find(|child| child.1.words.session().is_some_and(&is_it))
    }

    /// False if no such chart is running.
    pub(crate) fn tell_child(&mut self, is_it: impl Fn(&Session) -> bool, message: &Message) -> bool {
        let found = self.find_child(is_it).filter(|child| child.1.is_running()).map(|child| child.0);
        found.map(|index| self.with_child(index, &mut |child| child.send(message.clone()))).is_some()
    }

    /// `<finalize>` and `autoforward`, for the external event in hand.
    #[cold]
    pub(crate) fn show_invocations(&mut self) {
        let (model, message) = (self.model, self.event.clone());
        let from = message.part("invokeid");
        let sender =
            self.find_child(|child| child.invoke_id.as_deref() == from.as_str()).map(|child| child.0);
        for (index, invoke) in model.invokes.iter().enumerate() {
            if sender == Some(index) {
                self.act_as(invoke.state);
                self.execute(&invoke.finalize);
                for &(name, variable) in &invoke.returned {
                    let value = Some(message.field(name)).filter(|value| *value != Datum::Undefined);
                    value.and_then(|value| self.store(variable, value, &invoke.span));
                }
            }
            if invoke.forwards {
                self.with_child(index, &mut |child| child.send(message.clone()));
            }
        }
    }
}
