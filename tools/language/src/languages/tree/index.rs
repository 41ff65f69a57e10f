//! The names in a file of trees.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cunning_core::{Direction, HostDeclaration};
use cunning_tree::syntax::{HOOKS, SINCE_VERSION_4};

use super::{Content, Region, content, direction, has_long_form, is_subtree, kind_of, regions};
use crate::index::{Index, Kind, MAIN_TREE, Mention, NEW_NAME, Rewrite, SharedBlackboard};
use crate::language::Language;
use crate::languages::expressions::{index_choice, index_item};
use crate::syntax::decoded::Decoded;
use crate::syntax::expression::{Spelling, items};
use crate::syntax::xml::{Attribute, Element, Xml};
use crate::{builtins, host_words};

/// The engine takes these too, from version 3.
const OLD_NODES: [&str; 3] = ["SequenceStar", "RetryUntilSuccesful", "BlackboardCheck"];

struct Reader<'x, 'a> {
    xml: &'x Xml<'a>,
    words: &'x [HostDeclaration],
    index: Index,
    /// Whether the file is of version 3, whose subtrees name keys without braces.
    is_old: bool,
    /// The entries of the file's own model, by their IDs and whether they are subtrees.
    model: BTreeMap<(&'x str, bool), &'x Element<'a>>,
    /// The trees that are run in the usual ways.
    subtrees: BTreeSet<&'x str>,
    /// The ID of the tree in hand.
    tree: &'x str,
}

/// What stands between a port's braces.
fn key_in(text: &str) -> Option<&str> {
    let key = if text == "=" { text } else { text.strip_prefix('{')?.strip_suffix('}')?.trim() };
    Some(key).filter(|key| !key.is_empty())
}

fn ports<'e, 'a>(element: &'e Element<'a>) -> impl Iterator<Item = &'e Attribute<'a>> {
    element.attributes.iter().filter(|it| !it.name.starts_with('_') && !matches!(it.name, "name" | "ID"))
}

fn is_old(xml: &Xml<'_>) -> bool {
    let is_new = |node: &Element<'_>| {
        SINCE_VERSION_4.contains(&kind_of(node))
            || node.attributes.iter().any(|it| it.name == "_autoremap" || HOOKS.contains(&it.name))
            || node.tag == "SubTree" && ports(node).any(|port| port.value.trimmed().starts_with('{'))
    };
    let format = xml.elements.first().and_then(|root| root.value("BTCPP_format"));
    format.map_or_else(|| !xml.elements.iter().any(is_new), |format| format == "3")
}

pub fn index(text: &str, words: &[HostDeclaration]) -> Index {
    let xml = &Xml::parse(text);
    let regions = regions(xml);
    let placed = || xml.elements.iter().zip(regions.iter().copied());
    let trees: Vec<&str> = xml
        .elements
        .iter()
        .filter(|it| it.tag == "BehaviorTree")
        .map(|it| it.value("ID").unwrap_or_default())
        .collect();
    let main = xml.elements.first().and_then(|root| root.value("main_tree_to_execute"));
    let main = main.or(trees.first().copied().filter(|_| trees.len() == 1));
    let entries = placed().filter(|it| matches!(it.1, Region::Model));
    let mut reader = Reader {
        xml,
        words,
        index: Index { is_partial: xml.is_partial, main_tree: main.map(str::to_owned), ..Index::default() },
        is_old: is_old(xml),
        model: entries.filter_map(|(it, _)| Some(((it.value("ID")?, is_subtree(it)), it))).collect(),
        subtrees: xml
            .elements
            .iter()
            .filter(|it| is_subtree(it))
            .filter_map(|it| it.value("ID"))
            .chain(main)
            .collect(),
        tree: "",
    };
    for (element, region) in placed() {
        match region {
            Region::Top => reader.top(element),
            Region::Model => reader.model_entry(element),
            Region::Tree(tree) => {
                reader.tree = tree;
                reader.node(element);
            }
        }
    }
    reader.index
}

impl<'x, 'a> Reader<'x, 'a> {
    fn add(&mut self, kind: Kind, element: &Element<'a>, attribute: &str) -> Option<&mut Mention> {
        Some(self.index.add(kind, element.value(attribute)?, element.span_of(attribute)))
    }

    fn top(&mut self, element: &Element<'a>) {
        self.index.add(Kind::Element, element.tag, element.tag_span.clone());
        for Attribute { name, name_span, .. } in &element.attributes {
            self.index.add(Kind::Attribute, name, name_span.clone()).within(element.tag);
        }
        match element.tag {
            "root" => _ = self.add(Kind::Tree, element, "main_tree_to_execute"),
            "include" if let Some(path) = element.value("path") => {
                self.index.link(path, element.span_of("path"), true)
            }
            "BehaviorTree" => {
                self.add(Kind::Tree, element, "ID").map(|it| it.defining(true));
                let id = element.value("ID").unwrap_or_default();
                self.index.list(Kind::Tree, (id, "tree"), element.span_of("ID"), element.span.clone());
            }
            _ => {}
        }
    }

    fn model_entry(&mut self, element: &Element<'a>) {
        match self.xml.parent(element).and_then(|entry| Some((entry.value("ID")?, is_subtree(entry)))) {
            Some((id, is_subtree)) => {
                let kind = if is_subtree { Kind::Key } else { Kind::Port };
                self.add(kind, element, "name").map(|it| it.within(id).defining(true));
            }
            None if is_subtree(element) => _ = self.add(Kind::Tree, element, "ID"),
            None => _ = self.add(Kind::Node, element, "ID").map(|it| it.defining(true)),
        }
    }

    /// A node that nothing declares is a tree by its name. With no words to go by, a tree that is run in the usual way
    /// leaves its name to the host.
    fn is_tree_by_name(&self, element: &Element<'a>, kind: &str) -> bool {
        let is_known = builtins::find(Language::Tree, Kind::Node, "", kind).is_some()
            || OLD_NODES.iter().any(|old| kind.starts_with(old))
            || self.model.contains_key(&(kind, false));
        let may_be_hosts = self.words.is_empty() && (self.subtrees.contains(kind) || has_long_form(element));
        !is_known && !may_be_hosts && kind != self.tree && element.children.is_empty() && !kind.is_empty()
    }

    fn node(&mut self, element: &'x Element<'a>) {
        let (kind, id) = (kind_of(element), element.value("ID"));
        let word = host_words::find(self.words, Language::Tree, Kind::Node, kind);
        let kind_span = element.span_of(if has_long_form(element) { "ID" } else { "" });
        let label = element.value("name").or(id).unwrap_or(element.tag);
        let detail = element.value("code").unwrap_or(if label == kind { "" } else { kind });
        self.index.list(Kind::Node, (label, detail), kind_span.clone(), element.span.clone());

        // A child of `Choose` that has no `name` is an option by its ID or its kind, and can be given one.
        let choose = self.xml.parent(element).filter(|parent| kind_of(parent) == "Choose");
        let lottery = choose.and_then(|it| it.value("file").zip(it.value("choice")));
        let after_tag = element.tag_span.end..element.tag_span.end;
        let naming = |name: &str| (after_tag.clone(), format!(" name=\"{name}\""));
        let is_unnamed = element.attribute("name").is_none();

        let is_by_name = word.is_none() && !is_subtree(element) && self.is_tree_by_name(element, kind);
        let subtree = if is_by_name { Some(id.unwrap_or(kind)) } else { id.filter(|_| is_subtree(element)) };
        if let Some(tree) = subtree {
            let closing = element.closing_span.clone().filter(|_| id.is_none());
            let spans =
                [element.span_of("ID")].into_iter().chain(closing).map(|span| (span, NEW_NAME.to_owned()));
            let splices = spans.chain(lottery.filter(|_| is_unnamed).map(|_| naming(label))).collect();
            self.index.add(Kind::Tree, tree, element.span_of("ID")).rewritten(Rewrite::Splices(splices));
        }
        if !is_by_name {
            self.index.add(Kind::Node, kind, kind_span.clone());
        }
        if let Some((file, choice)) = lottery {
            let span = if is_unnamed { kind_span } else { element.span_of("name") };
            let rewrite =
                if is_unnamed { Rewrite::Splices(vec![naming(NEW_NAME)]) } else { Rewrite::InPlace };
            self.index.add(Kind::Option, label, span).within(choice).of_file(Some(file)).rewritten(rewrite);
        }
        for attribute in element.attributes.iter().filter(|it| it.name.starts_with('_') || it.name == "name")
        {
            let scope = if attribute.name == "_autoremap" { "SubTree" } else { "" };
            self.index.add(Kind::Attribute, attribute.name, attribute.name_span.clone()).within(scope);
            if HOOKS.contains(&attribute.name) {
                self.script(&attribute.value, &attribute.value.text);
            }
        }
        match subtree {
            Some(tree) => self.subtree(element, tree, is_by_name),
            None => ports(element).for_each(|port| self.port(element, word, port)),
        }
        self.defaults(element, word, subtree.map_or((kind, false), |tree| (tree, true)));
    }

    fn subtree(&mut self, element: &Element<'a>, tree: &str, is_by_name: bool) {
        let is_set =
            |name| element.value(name).is_some_and(|text| !matches!(&*text.to_lowercase(), "false" | "0"));
        let (is_one, shares_all) =
            (is_set("__shared_blackboard"), is_set("__shared_blackboard") || is_set("__autoremap"));
        let given = || ports(element).filter(|_| !is_one);
        if shares_all || is_set("_autoremap") {
            let (trees, except) =
                ([tree, self.tree].map(str::to_owned), given().map(|it| it.name.to_owned()).collect());
            self.index.shared.push(SharedBlackboard { trees, except, shares_all });
        }
        for port in given() {
            let mut splices = vec![(port.name_span.clone(), NEW_NAME.to_owned())];
            if key_in(port.value.trimmed()) == Some("=") {
                splices.push((port.value.span.clone(), format!("{{{}}}", port.name)));
            }
            let inner = self.index.add(Kind::Key, port.name, port.name_span.clone());
            inner.within(tree).defining(true).rewritten(Rewrite::Splices(splices));
            // One that is a tree only by its name is more likely a leaf that no manifest declares.
            self.value(port, self.is_old && element.tag != "SubTreePlus" && !is_by_name, true);
        }
    }

    fn port(&mut self, element: &Element<'a>, word: Option<&HostDeclaration>, port: &Attribute<'a>) {
        let (kind, value, text) = (kind_of(element), &port.value, port.value.trimmed());
        self.index.add(Kind::Port, port.name, port.name_span.clone()).within(kind);
        match (kind, port.name, content(kind, word, port.name)) {
            _ if text.is_empty() => {}
            ("Choose" | "Achieve", "file", _) => self.index.link(text, value.span_of(text), false),
            ("Choose", "choice", _) => {
                _ = self.add(Kind::Lottery, element, "choice").map(|it| it.of_file(element.value("file")))
            }
            ("Achieve", "goal", Content::Script) => {
                let (name, arguments) = text.split_at(text.find('(').unwrap_or(text.len()));
                let name = name.trim_start_matches('!').trim();
                self.index
                    .add(Kind::Goal, name, value.span_of(name))
                    .within(count_arguments(arguments))
                    .of_file(element.value("file"));
                self.script(value, arguments);
            }
            (_, _, Content::Script) => self.script(value, text),
            (_, _, Content::Entry { is_written }) => self.value(port, true, is_written),
            (_, name, Content::Value) => {
                let is_built_in = builtins::find(Language::Tree, Kind::Node, "", kind).is_some();
                let may_write =
                    word.map_or(!is_built_in, |word| direction(word, name) == Some(Direction::InOut));
                let declared = word.into_iter().flat_map(|word| &word.parameters).find(|it| it.name == name);
                if let Some(declared) = declared.filter(|_| !text.starts_with('{')) {
                    index_choice(&mut self.index, text, value.span_of(text), &declared.choices);
                }
                self.value(port, false, may_write)
            }
        }
    }

    /// `is_key` says whether it names a key even without braces.
    fn value(&mut self, port: &Attribute<'a>, is_key: bool, is_written: bool) {
        let (value, text) = (&port.value, port.value.trimmed());
        match key_in(text).or(Some(text).filter(|text| is_key && !text.is_empty())) {
            Some("=") => {
                let splices = vec![(value.span.clone(), format!("{{{NEW_NAME}}}"))];
                self.key(port.name, value.span.clone())
                    .defining(is_written)
                    .rewritten(Rewrite::Splices(splices));
            }
            Some(code) if code.contains(['(', ' ', '\'']) && !is_key => self.script(value, code),
            Some(key) => _ = self.key(key, value.span_of(key)).defining(is_written),
            None => {}
        }
    }

    /// A port that is left out may have a key as its default. To rename that, the port is written in.
    fn defaults(&mut self, element: &Element<'a>, word: Option<&'x HostDeclaration>, entry: (&str, bool)) {
        let declared = word.into_iter().flat_map(|word| &word.parameters);
        let of_host = declared.filter_map(|it| Some((&*it.name, it.port.as_ref()?.default.as_deref()?)));
        let modelled = self
            .model
            .get(&entry)
            .filter(|_| word.is_none())
            .into_iter()
            .flat_map(|it| self.xml.children(it));
        let all: Vec<(&str, &str)> =
            of_host.chain(modelled.filter_map(|it| it.value("name").zip(it.value("default")))).collect();
        for (port, default) in all.into_iter().filter(|it| element.attribute(it.0).is_none()) {
            let Some(key) = key_in(default).map(|key| if key == "=" { port } else { key }) else { continue };
            let (end, root) = (element.tag_span.end, if key.starts_with('@') { "@" } else { "" });
            let splices = vec![(end..end, format!(" {port}=\"{{{root}{NEW_NAME}}}\""))];
            let implied =
                self.key(key, element.tag_span.clone()).defining(true).rewritten(Rewrite::Splices(splices));
            implied.span = element.tag_span.clone();
        }
    }

    fn key(&mut self, key: &str, span: Range<usize>) -> &mut Mention {
        match key.strip_prefix('@') {
            Some(key) => self
                .index
                .add(Kind::Key, key, span.end.saturating_sub(key.len()).max(span.start)..span.end)
                .within(MAIN_TREE),
            None => self.index.add(Kind::Key, key, span).within(self.tree),
        }
    }

    /// `code` is a slice of the value.
    fn script(&mut self, value: &Decoded, code: &str) {
        for item in items(code, Spelling::Script) {
            let name = index_item(&mut self.index, value, item, self.words);
            if let Some(key) = name.filter(|name| {
                !["true", "false", "null", "SUCCESS", "FAILURE", "RUNNING", "SKIPPED"].contains(name)
            }) {
                self.key(key, value.span_of(key)).defining(item.is_created);
            }
        }
    }
}

/// Of a list in brackets.
fn count_arguments(list: &str) -> usize {
    let (mut depth, mut is_quoted) = (0, false);
    let commas = list.chars().filter(|&letter| {
        is_quoted ^= matches!(letter, '\'' | '"');
        depth += if is_quoted { 0 } else { i32::from(letter == '(') - i32::from(letter == ')') };
        letter == ',' && depth == 1 && !is_quoted
    });
    commas.count() + usize::from(!list.trim_matches(['(', ')', ' ']).is_empty())
}
