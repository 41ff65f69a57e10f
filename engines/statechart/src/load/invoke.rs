//! `<invoke>`, by which a state runs a tree for as long as it is active.

use cunning_expr::{Host, Text};

use super::Loader;
use super::xml::Element;
use crate::model::{Delivery, Send, Statement};

/// What its ends are told as, before `.success` or `.failure`. With no `id`, it goes by its file's name.
pub(super) fn done_event(invoke: Element<'_>) -> String {
    let stem =
        || invoke.required("src").text.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next());
    format!("done.invoke.{}", invoke.attribute("id").map(|id| id.text).or_else(stem).unwrap_or_default())
}

#[cfg(feature = "engine")]
pub(crate) fn uses(source: &cunning_core::Source) -> Vec<cunning_engine::FileUse> {
    let document = source.text().contains("invoke").then(|| super::xml::parse(source).ok()).flatten();
    let Some(document) = document else { return Vec::new() };
    let root = Element::root(&document, source);
    let of_state = |state: Element<'_>| -> Vec<_> {
        let used = state.children_named("invoke").filter_map(|invoke| {
            let given = invoke.children().filter_map(|param| Some(param.attribute("name")?.text.to_owned()));
            let (src, purpose) = (invoke.attribute("src")?, cunning_engine::Purpose::Run(given.collect()));
            let owner = state.required("id").text.to_owned();
            Some(cunning_engine::FileUse { path: src.text.to_owned(), span: src.span(), owner, purpose })
        });
        used.collect()
    };
    root.all_named("state").chain(root.all_named("parallel")).flat_map(of_state).collect()
}

impl<'a, H: Host> Loader<'a, H> {
    /// It is the last thing that its state does on entry.
    pub(super) fn invocation(&mut self, element: Element<'a>, owner: usize) -> Statement {
        if !self.has_mail {
            self.error(element.span(), "only the runtime can run another brain inside a chart");
        }
        let send = Send {
            span: element.span(),
            event: Text::new(&done_event(element)),
            id: Text::default(),
            delivery: Delivery::Invoke(Text::new(element.required("src").text)),
            data: self.parameters(element, owner, false),
        };
        self.model.sends.push(send);
        Statement::Send(self.model.sends.len() - 1)
    }
}
