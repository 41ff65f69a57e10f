//! `<invoke>`, by which a state runs another chart or a tree for as long as it is active.

use cunning_core::Source;
use cunning_expr::{Host, Text};

use super::xml::{Attribute, Element, fields};
use super::{Invocation, Loader};
use crate::Event;
use crate::invoking::is_chart_type;
use crate::model::{Invoke, Model};
use crate::statement::{Block, Code, Statement, TreeRun};

/// Of charts inside one another.
const DEEPEST: usize = 8;
/// Of one brain. A file counts once for each `<invoke>` of it.
const MOST_CHARTS: usize = 64;
const MOST_PARTS: usize = 65_536;

/// How the runtime finds the files that a chart names.
pub(crate) trait Files {
    fn chart(&self, from: &Source, path: &str) -> Option<&Source>;

    /// The name by which the runtime knows a tree.
    fn short_name(&self, from: &Source, path: &str) -> Text;
}

/// An `<invoke>` of a chart that is loaded when its parent's types are known.
pub(super) struct Pending<'a> {
    element: Element<'a>,
    state: usize,
    id_location: Option<usize>,
    type_code: Option<Code>,
    parameters: Vec<(Text, Code)>,
    finalize: Block,
    returned: Vec<(Text, usize)>,
}

#[cfg(feature = "engine")]
pub(crate) struct InvokedFile {
    pub(crate) path: String,
    pub(crate) span: std::ops::Range<usize>,
    pub(crate) state: String,
    /// `None` for a chart.
    pub(crate) tree_parameters: Option<Vec<String>>,
}

/// Also those of the charts that are written inside it.
#[cfg(feature = "engine")]
pub(crate) fn invoked_files(source: &Source) -> Vec<InvokedFile> {
    let document = source.text().contains("invoke").then(|| super::xml::parse(source).ok()).flatten();
    let Some(document) = document else { return Vec::new() };
    let (mut files, mut charts) = (Vec::new(), vec![Element::root(&document, source)]);
    while let Some(root) = charts.pop() {
        for (state, invoke) in
            root.all().flat_map(|it| it.children_named("invoke").map(move |invoke| (it, invoke)))
        {
            charts.extend(invoke.children_named("content").flat_map(Element::children));
            files.extend(invoke.attribute("src").map(|src| InvokedFile {
                path: path(src).to_owned(),
                span: src.span(),
                state: state.required("id").text.to_owned(),
                tree_parameters:
                    (!is_chart(invoke)).then(|| fields(invoke).map(|it| it.0.text.to_owned()).collect()),
            }));
        }
    }
    files
}

fn path(src: Attribute<'_>) -> &str {
    ["file://", "file:"].iter().find_map(|scheme| src.text.strip_prefix(scheme)).unwrap_or(src.text)
}

pub(super) fn is_chart(invoke: Element<'_>) -> bool {
    invoke.attribute("src").is_none_or(|src| src.text.to_ascii_lowercase().ends_with(".scxml"))
        || is_chart_type(invoke.required("type").text)
}

/// What a tree's ends are told as, before `.success` or `.failure`. With no `id`, it goes by its file's name.
pub(super) fn done_event(invoke: Element<'_>) -> String {
    let stem =
        || invoke.required("src").text.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next());
    format!("done.invoke.{}", invoke.attribute("id").map(|id| id.text).or_else(stem).unwrap_or_default())
}

impl<'a, H: Host> Loader<'a, H> {
    /// For a tree it gives the statement that starts that.
    pub(super) fn read_invoke(&mut self, element: Element<'a>, state: usize) -> Option<Statement> {
        let parameters =
            fields(element).map(|(name, code)| Some((Text::new(name.text), self.expression(code, state)?)));
        let parameters: Vec<(Text, Code)> = parameters.flatten().collect();
        if element.attribute("src").is_some() && self.family.files.is_none() {
            self.error(element.span(), "only the runtime can run another file inside a chart");
        }
        if !is_chart(element) {
            return self.tree_run(element, parameters);
        }
        if let Some(kind) = element.attribute("type").filter(|kind| !is_chart_type(kind.text)) {
            let message = format!("`<invoke>` of the type `{}` is not supported", kind.text);
            let help = "a state runs a chart, a tree, or with `<do>` one of the game's actions";
            self.report(|source| source.error(kind.span(), message).with_help(help));
        }
        self.one_of(element, "autoforward", &["true", "false"]);
        let handlers = || element.children_named("finalize");
        let is_bare = handlers().any(|handler| handler.children().next().is_none());
        let is_location = |(name, code): &(Attribute<'a>, Attribute<'a>)| {
            name.span() == code.span()
                || element.children().any(|it| it.required("location").span() == code.span())
        };
        let returned = fields(element).filter(|field| is_bare && is_location(field));
        let returned =
            returned.filter_map(|(name, code)| Some((Text::new(name.text), self.receiver(code)?))).collect();
        self.names.has_fresh_event = true;
        let finalize = self.block(handlers().flat_map(Element::children), state);
        self.names.has_fresh_event = false;
        let id_location = element.attribute("idlocation").and_then(|location| self.receiver(location));
        let type_code = element.attribute("typeexpr").and_then(|code| self.string(code, state));
        self.pending.push(Pending { element, state, id_location, type_code, parameters, finalize, returned });
        None
    }

    fn tree_run(&mut self, element: Element<'a>, parameters: Vec<(Text, Code)>) -> Option<Statement> {
        let attributes = ["idlocation", "typeexpr", "autoforward"]
            .into_iter()
            .filter(|it| element.attribute(it).is_some());
        if let Some(odd) =
            attributes.chain(element.children().map(Element::name)).find(|&name| name != "param")
        {
            self.error(element.span(), format!("`{odd}` is for an `<invoke>` of a chart, and not of a tree"));
        } else if parameters.len() > Event::MOST_DATA {
            self.error(element.span(), format!("a tree is given at most {} values", Event::MOST_DATA));
        }
        let (path, event) = (path(element.required("src")), done_event(element));
        Some(Statement::RunTree(Box::new(TreeRun {
            name: format!("{path} as {}", event.trim_start_matches("done.invoke.")),
            file: self.family.files?.short_name(&self.model.source, path),
            event: Text::new(&event),
            parameters,
        })))
    }

    pub(super) fn load_invoked(&mut self, root: Element<'a>) {
        let told = self.events_sent(root);
        self.family
            .parts
            .set(self.family.parts.get() + self.model.states.len() + self.model.transitions.len());
        for pending in std::mem::take(&mut self.pending) {
            let Pending { element, state, id_location, type_code, parameters, finalize, returned } = pending;
            let id = element.attribute("id").map(|id| Text::new(id.text));
            let earlier = self.model.invokes.iter().filter(|invoke| invoke.state == state).count();
            let key = format!(
                "{}/{}",
                self.model.states[state].id,
                id.map_or(earlier.to_string(), |id| id.to_string())
            );
            let invocation = Invocation {
                prefix: format!("{}{key}/", self.model.prefix),
                depth: self.invocation.depth + 1,
                given: parameters.iter().map(|(name, code)| (*name, code.kind())).collect(),
                told: told.clone(),
            };
            if self.model.invokes.iter().any(|invoke| invoke.key == key) {
                return self.error(element.span(), "this state already has an `<invoke>` with that id");
            }
            let Some(chart) = self.load_chart(element, &invocation) else { return };
            for (name, _) in
                fields(element).filter(|it| chart.variables.iter().all(|own| own.name != it.0.text))
            {
                self.warn(name.span(), format!("the invoked chart has no variable `{}`", name.text));
            }
            let (span, forwards) = (element.span(), element.required("autoforward").text == "true");
            let invoke = Invoke {
                state,
                span,
                key,
                id,
                id_location,
                type_code,
                parameters,
                forwards,
                finalize,
                returned,
                chart,
            };
            self.model.invokes.push(invoke);
        }
    }

    fn load_chart(&mut self, element: Element<'a>, invocation: &Invocation) -> Option<Model> {
        let family = self.family;
        if invocation.depth >= DEEPEST
            || family.charts.get() >= MOST_CHARTS
            || family.parts.get() > MOST_PARTS
        {
            let message = format!(
                "the limit is {DEEPEST} charts inside one another, {MOST_CHARTS} in all, and {MOST_PARTS} states and transitions"
            );
            self.error(element.span(), message);
            return None;
        }
        let inline: Vec<Element<'a>> =
            element.children_named("content").flat_map(Element::children).collect();
        let file =
            element.attribute("src").and_then(|src| family.files?.chart(&self.model.source, path(src)));
        let loaded = match (file, &inline[..]) {
            (Some(source), []) => family.load_file(source, invocation),
            (None, [root]) => family.load(&self.model.source, *root, invocation),
            _ => {
                self.error(
                    element.span(),
                    "`<invoke>` needs the attribute `src`, or else a chart in its `<content>`",
                );
                return None;
            }
        };
        let (chart, warnings) = loaded.map_err(|problems| self.errors.extend(problems.0)).ok()?;
        self.warnings
            .extend(warnings.into_iter().filter(|it| !self.warnings.contains(it)).collect::<Vec<_>>());
        Some(chart)
    }
}
