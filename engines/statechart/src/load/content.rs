//! Transitions, and the statements that states and transitions run.

use cunning_expr::{Dialect, Expr, Host, Type};

use super::Loader;
use super::xml::Element;
use crate::model::{ROOT, Transition};
use crate::statement::{Block, Code, Loop, Statement};

/// Adds the content of another handler, which an error in the earlier ones must not skip.
fn append(block: &mut Block, mut more: Block) {
    let last = block.rsplit(|statement| matches!(statement, Statement::Resume)).next().unwrap_or_default();
    if !more.is_empty() && last.iter().any(Statement::may_fail) {
        block.push(Statement::Resume);
    }
    block.append(&mut more);
}

impl<'a, H: Host> Loader<'a, H> {
    pub(super) fn read_behaviour(&mut self, root: Element<'a>) {
        self.model.script = self.block(root.children_named("script"), ROOT);
        for index in 0..self.model.states.len() {
            self.read_default(index);
            if !self.model.states[index].kind.is_history() {
                self.read_handlers(self.elements[index], index);
            }
        }
        self.finish_layout();
    }

    fn read_handlers(&mut self, element: Element<'a>, index: usize) {
        let late = self
            .model
            .variables
            .iter()
            .enumerate()
            .filter(|it| it.1.late.is_some_and(|it| it.state == index));
        let (mut on_entry, mut on_exit) = (late.map(|it| Statement::Bind(it.0)).collect(), Vec::new());
        for (name, block) in [("onentry", &mut on_entry), ("onexit", &mut on_exit)] {
            element
                .children_named(name)
                .for_each(|handler| append(block, self.block(handler.children(), index)));
        }
        // Starting a tree is the last thing that a state does on entry.
        for invoke in element.children_named("invoke") {
            append(&mut on_entry, Vec::from_iter(self.read_invoke(invoke, index)));
        }
        let done_data =
            element.children_named("donedata").last().map(|data| Box::new(self.payload(data, index)));
        let state = &mut self.model.states[index];
        (state.on_entry, state.on_exit, state.done_data) = (on_entry, on_exit, done_data);
        element.children_named("transition").for_each(|transition| self.read_transition(transition, index));
    }

    fn finish_layout(&mut self) {
        let (model, is_invoked) = (&mut self.model, self.invocation.depth > 0);
        let has_eventless = model.states.iter().any(|state| !state.eventless.is_empty());
        model.has_eventless = has_eventless;
        model.has_history = model.states.iter().any(|state| state.kind.is_history());
        model.keeps_event = self.names.reads_old_event && (has_eventless || is_invoked);
        let waiting = || model.sends.iter().filter(|send| send.may_wait());
        let keeps_time = waiting().next().is_some()
            || model.states.iter().any(|state| state.stamp.is_some())
            || !self.pending.is_empty();
        model.layout.clock = keeps_time.then(|| self.names.take_words(1));
        for history in model.states.iter_mut().filter(|state| state.kind.is_history()) {
            history.memory = self.names.take_words(model.layout.active.len())..self.names.next_word;
        }
        let fields = waiting().map(|send| send.data.fields.len()).max().filter(|_| !model.has_envelopes);
        model.layout.timers = self.names.next_word;
        model.layout.timer_words = 2 + 2 * fields.unwrap_or(0);
        model.layout.capacity = model.layout.timers + waiting().count() * model.layout.timer_words;
    }

    fn read_transition(&mut self, element: Element<'a>, source: usize) {
        let events: Vec<&str> =
            element.attribute("event").iter().flat_map(|list| list.text.split_whitespace()).collect();
        self.names.has_fresh_event = !events.is_empty();
        let mut transition = Transition {
            source,
            span: element.span(),
            event: events.join(" "),
            classes: events.iter().map(|descriptor| self.model.classes.of_descriptor(descriptor)).collect(),
            guard: element.attribute("cond").and_then(|code| self.condition(code, source)),
            targets: element.attribute("target").map_or(Vec::new(), |list| self.targets(list, None)),
            internal: self.one_of(element, "type", &["external", "internal"]) == Some("internal"),
            domain: None,
            content: self.block(element.children(), source),
        };
        self.names.has_fresh_event = false;
        let (model, targets) = (&mut self.model, &transition.targets);
        if !targets.iter().any(|&target| model.states[target].kind.is_history()) {
            let ends = targets.iter().min().zip(targets.iter().max());
            transition.domain = ends.map(|(&first, &last)| model.domain(&transition, first, last));
        }
        let state = &mut model.states[source];
        if events.is_empty() { &mut state.eventless } else { &mut state.on_event }
            .push(model.transitions.len());
        model.transitions.push(transition);
    }

    pub(super) fn block(&mut self, elements: impl Iterator<Item = Element<'a>>, owner: usize) -> Block {
        let mut block = Vec::new();
        elements.for_each(|element| self.read_statement(element, owner, &mut block));
        block
    }

    fn read_statement(&mut self, element: Element<'a>, owner: usize, block: &mut Block) {
        match element.name() {
            "assign" => block.extend(self.assign(element, owner)),
            "script" => self.script(element, owner, block),
            "do" => {
                let code = element.required("action");
                let calls = self.compile(code, owner, |compiler| compiler.calls());
                block.extend(calls.into_iter().flatten().map(|call| Statement::Call(call, code.span())));
            }
            "raise" => block.push(Statement::Raise(self.event_name(element))),
            "send" => block.push(self.send(element, owner)),
            "cancel" => block.extend(self.cancelled_id(element, owner).map(Statement::Cancel)),
            "if" => block.push(self.branches(element, owner)),
            "foreach" => block.extend(self.for_each(element, owner)),
            _ => block.push(Statement::Log {
                label: element.required("label").text.to_owned(),
                message: element.attribute("expr").and_then(|code| {
                    self.compile(code, owner, |compiler| compiler.message())
                        .map(|expr| Code { expr, span: code.span() })
                }),
                offset: element.span().start,
            }),
        }
    }

    fn cancelled_id(&mut self, element: Element<'a>, owner: usize) -> Option<Code> {
        match element.attribute("sendid") {
            Some(id) => Some(Code { expr: Expr::string(id.text), span: id.span() }),
            None => {
                self.names.inferred.need_envelopes();
                self.string(element.required("sendidexpr"), owner)
            }
        }
    }

    fn for_each(&mut self, element: Element<'a>, owner: usize) -> Option<Statement> {
        let list = self.expression(element.required("array"), owner);
        let item = self.receiver(element.required("item"));
        let index = element.attribute("index").and_then(|index| {
            if matches!(self.names.dialect, Dialect::Lua | Dialect::Unknown) {
                self.error(index.span(), "this datamodel may count a list's items from 1, and ours from 0");
            }
            self.receiver(index)
        });
        let (body, list, item) = (self.block(element.children(), owner), list?, item?);
        if list.kind() != Type::Any {
            self.error(list.span.clone(), format!("this must be a list, but is a {}", list.kind()));
        }
        self.note_loop(&list, item);
        Some(Statement::ForEach(Box::new(Loop { list, item, index, body })))
    }

    fn branches(&mut self, element: Element<'a>, owner: usize) -> Statement {
        let mut branches = vec![(self.condition(element.required("cond"), owner), Vec::new())];
        let mut after_else = false;
        for child in element.children() {
            if matches!(child.name(), "elseif" | "else") {
                if std::mem::replace(&mut after_else, child.name() == "else") {
                    self.error(child.span(), "no branch can follow `<else>`");
                }
                branches
                    .push((child.attribute("cond").and_then(|code| self.condition(code, owner)), Vec::new()));
            } else if let Some((_, block)) = branches.last_mut() {
                self.read_statement(child, owner, block);
            }
        }
        Statement::If(branches)
    }
}
