//! What runs on entry, on exit and inside a transition, and what becomes of an error there.

use std::ops::Range;

use cunning_core::host_failure::Watch;
use cunning_expr::{Datum, Failure, Host, Text, Type, Value};

use crate::frame::{AgentFrame, Tally};
use crate::message::{Envelope, EventType, Message};
use crate::model::Variable;
use crate::statement::{Code, Loop, Statement};
use crate::step::{Notice, Run, WORK_A_STEP};
use crate::{Detail, Event, Log};

/// Bytes. Later logs are dropped until the host drains these.
const MOST_LOGGED: usize = 4 << 20;

pub(crate) const EXECUTION: &str = "error.execution";
pub(crate) const COMMUNICATION: &str = "error.communication";

/// The frame of a run, which leaves its context and its vocabulary free.
macro_rules! frame {
    ($run:ident) => {
        &mut AgentFrame {
            model: $run.model,
            words: &$run.agent.words,
            session: $run.agent.words.session(),
            event: &$run.event,
            stream: &mut $run.agent.stream,
            tally: &mut $run.tally,
        }
    };
}

impl<H: Host> Run<'_, '_, H> {
    /// Does work that may call the host, for the text at `span`.
    #[inline(always)]
    fn asking<T>(&mut self, span: &Range<usize>, work: impl FnOnce(&mut Self) -> T) -> T {
        let (watch, result) = (Watch::begin(), work(self));
        watch.end(|_| Some(self.model.source.place(span.start)));
        result
    }

    /// `None` if it failed, and raised an error.
    #[inline]
    pub(crate) fn value(&mut self, code: &Code) -> Option<Value> {
        self.tally.work += u64::from(code.cost());
        let value = self.asking(&code.span, |run| code.value(frame!(run), run.vocabulary, run.context));
        self.check(&code.span).map(|()| value)
    }

    pub(crate) fn datum(&mut self, code: &Code) -> Option<Datum> {
        self.tally.work += u64::from(code.cost());
        let datum = self.asking(&code.span, |run| code.datum(frame!(run), run.vocabulary, run.context));
        self.check(&code.span).map(|()| datum)
    }

    /// A condition that fails is false. That of an eventless transition is tried again after its own error, so it
    /// raises only one in a call.
    #[inline]
    pub(crate) fn passes(&mut self, condition: &Code, is_eventless: bool) -> bool {
        self.tally.work += u64::from(condition.cost());
        let holds = self
            .asking(&condition.span, |run| condition.value(frame!(run), run.vocabulary, run.context))
            .holds();
        if self.tally.failure.is_none() {
            return holds;
        }
        if self.failed_guards.contains(&condition.span.start) {
            self.tally.failure = None;
        }
        self.failed_guards
            .extend(self.tally.failure.as_ref().filter(|_| is_eventless).map(|_| condition.span.start));
        self.check(&condition.span);
        false
    }

    #[inline]
    fn check(&mut self, span: &Range<usize>) -> Option<()> {
        if self.tally.failure.is_none() {
            return Some(());
        }
        let failure = self.tally.failure.take()?;
        self.or_raise(span, Err(failure))
    }

    #[cold]
    pub(crate) fn or_raise<T>(&mut self, span: &Range<usize>, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|failure| self.raise_error(EXECUTION, span, failure)).ok()
    }

    #[cold]
    pub(crate) fn raise_error(&mut self, name: &str, span: &Range<usize>, failure: Failure) {
        let (name, data) = (Text::new(name).into(), Datum::String(failure.into()));
        let envelope = Envelope { name, data, failed_at: Some(span.clone()), ..Envelope::default() };
        self.scratch.internal.push_back(Message::enclosing(envelope, EventType::Platform));
    }

    /// An error skips the rest of its `<onentry>`, `<onexit>` or transition.
    #[inline]
    pub(crate) fn execute(&mut self, block: &[Statement]) {
        let mut rest = block.iter();
        while let Some(statement) = rest.next() {
            if self.execute_one(statement).is_none() {
                rest.find(|statement| matches!(statement, Statement::Resume));
            }
        }
    }

    fn execute_within(&mut self, block: &[Statement]) -> Option<()> {
        block.iter().try_for_each(|statement| self.execute_one(statement))
    }

    /// `None` after an error.
    fn execute_one(&mut self, statement: &Statement) -> Option<()> {
        let model = self.model;
        self.tally.work += 1;
        match statement {
            Statement::Assign { word, value, .. } => self.value(value)?.pack(&mut self.agent.words[*word..]),
            Statement::Store { variable, value } => {
                let datum = self.datum(value)?;
                self.store(*variable, datum, &value.span)?;
            }
            Statement::Call(call, span) => {
                self.tally.work += u64::from(call.cost());
                self.asking(span, |run| call.run(frame!(run), run.vocabulary, run.context));
                self.check(span)?;
            }
            Statement::Raise(name) => {
                self.scratch.internal.push_back(Message::new(Event::named(*name), EventType::Internal));
            }
            Statement::If(branches) => {
                let mut branches = branches.iter();
                let taken =
                    branches.find(|(test, _)| test.as_ref().is_none_or(|test| self.passes(test, false)));
                taken.map_or(Some(()), |(_, block)| self.execute_within(block))?;
            }
            Statement::ForEach(each) => self.for_each(each)?,
            Statement::Log { .. }
                if self.scratch.wanted() == Detail::Nothing || self.scratch.logged > MOST_LOGGED => {}
            Statement::Log { label, message, offset } => self.log(label, message.as_ref(), *offset),
            Statement::Send(send) => self.dispatch(*send)?,
            Statement::Cancel(id) => {
                let id = self.text(id)?;
                self.cancel(&id);
            }
            Statement::RunTree(tree) => {
                let event =
                    tree.parameters.iter().try_fold(Event::named(tree.event), |event, (name, code)| {
                        Some(event.with_field(*name, self.value(code)?))
                    })?;
                self.notify(|| Notice::RunTree(tree, &event));
            }
            Statement::Bind(variable) => self.bind(&model.variables[*variable]),
            Statement::Resume => {}
        }
        Some(())
    }

    pub(crate) fn store(&mut self, variable: usize, datum: Datum, span: &Range<usize>) -> Option<()> {
        let stored = self.agent.set(&self.model.variables[variable], datum);
        self.or_raise(span, stored)
    }

    /// Gives a variable of a chart with late binding its first value, unless it has had that.
    pub(crate) fn bind(&mut self, variable: &Variable) {
        if variable.late.is_some_and(|late| std::mem::replace(&mut self.agent.words[late.is_bound], 1) == 0) {
            self.initialise(variable);
        }
    }

    /// If its `expr` fails, it is unset.
    pub(crate) fn initialise(&mut self, variable: &Variable) {
        let value = variable.initial.as_ref().and_then(|code| self.datum(code));
        _ = self.agent.set(variable, value.unwrap_or_default());
    }

    fn for_each(&mut self, each: &Loop) -> Option<()> {
        let list = self.datum(&each.list)?;
        let Datum::List(items) = &list else {
            return self.or_raise(&each.list.span, Err(format!("{} is not a list", list.brief())));
        };
        for (index, item) in items.values.iter().enumerate() {
            self.tally.work += 1;
            self.check_work(&each.list.span)?;
            self.store(each.item, item.clone(), &each.list.span)?;
            each.index.map_or(Some(()), |it| self.store(it, Datum::Plain(index.into()), &each.list.span))?;
            self.execute_within(&each.body)?;
        }
        Some(())
    }

    /// Work is otherwise counted between steps, which a loop inside one never reaches.
    fn check_work(&mut self, span: &Range<usize>) -> Option<()> {
        let budget = self.scratch.budget;
        if self.tally.work / WORK_A_STEP > u64::from(budget) {
            self.set_fault(span, format!("this loop does more work than the budget of {budget} steps"));
        }
        self.fault.is_none().then_some(())
    }

    /// Stops the agent at the end of this step.
    #[cold]
    pub(crate) fn set_fault(&mut self, span: &Range<usize>, message: String) {
        self.fault.get_or_insert_with(|| Box::new(self.model.source.error(span.clone(), message)));
    }

    /// A log draws from a copy of the stream and raises no error, so that recording it changes nothing.
    fn log(&mut self, label: &str, message: Option<&Code>, offset: usize) {
        let (stream, tally) = (&mut self.agent.stream.clone(), &mut Tally::default());
        let mut frame = AgentFrame {
            model: self.model,
            words: &self.agent.words,
            session: self.agent.words.session(),
            event: &self.event,
            stream,
            tally,
        };
        let said = message.map(|code| code.render(&mut frame, self.vocabulary, self.context));
        let text = match tally.failure.take().or(said) {
            Some(said) if label.is_empty() => said,
            Some(said) => format!("{label}: {said}"),
            None => label.to_owned(),
        };
        self.scratch.logged += size_of::<Log>() + text.len();
        self.scratch.logs.push(Log { place: self.model.source.place(offset), text });
    }

    /// The value of an attribute such as `eventexpr`, which must be a string.
    pub(crate) fn text(&mut self, code: &Code) -> Option<Datum> {
        let datum = self.datum(code)?;
        match code.kind() == Type::Text || datum.as_str().is_some() {
            true => Some(datum),
            false => self.or_raise(&code.span, Err(format!("{} is not a string", datum.brief()))),
        }
    }
}
