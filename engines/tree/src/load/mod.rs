//! From XML to a [`Model`], with every mistake reported at its place.

mod blackboard;
pub mod built_in;
pub mod files;
pub mod host_words;
mod port_type;
mod ports;
mod subtrees;
pub mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use cunning_core::{BrainElement, BrainElementKind, ElementIds, Problem, Problems, Severity, Source};
use cunning_engine::{NodeStatus, WordId, Words};
use cunning_expr::Text;
use cunning_logic::machine::fingerprint;

use self::blackboard::{Blackboards, MAIN};
use self::files::{Document, Library};
use self::ports::Ports;
use self::xml::{DEEPEST, Element};
use crate::model::{AwaitedEvent, Model, Node, Op, Origin, ROOT};
use crate::shape::Shape;

const MOST_PROBLEMS: usize = 20;
/// With every subtree written out wherever it is used.
const MOST_NODES: usize = 20_000;
const MOST_BYTES: usize = 4 << 20;
/// Of attributes, which bound the work that scripts can do in one round of a loop.
const BYTES_A_ROUND: usize = 16 << 10;
/// The conditions that any node may have.
pub const HOOKS: [&str; 8] =
    ["_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"];

pub struct Loader<'a> {
    sources: &'a [Source],
    documents: &'a [Document],
    library: Library<'a>,
    words: &'a Words,
    /// The host's words, by what a tree calls them.
    host_nodes: BTreeMap<String, WordId>,
    nodes: Vec<Node>,
    origins: BTreeMap<usize, Origin>,
    elements: Vec<BrainElement>,
    /// The index of the element that starts at an offset of a file.
    written_at: BTreeMap<(usize, usize), usize>,
    ids: Vec<ElementIds>,
    blackboards: Blackboards,
    awaited: Vec<AwaitedEvent>,
    /// The trees that the node in hand is inside.
    path: Vec<&'a str>,
    /// Of the attributes so far.
    bytes: usize,
    errors: Vec<Problem>,
    /// The places of those, since a subtree is read again at each use.
    reported: BTreeSet<(usize, usize)>,
}

/// Where a node stands.
#[derive(Clone, Copy)]
pub struct Site {
    file: usize,
    scope: usize,
    parent: usize,
    depth: usize,
    /// That of the `SubTree` that it is in.
    key: u64,
}

/// The first source has the main tree, and the others are included.
pub fn load(sources: &[Source], words: &Arc<Words>) -> Result<Model, Problems> {
    let documents = sources.iter().map(Document::read).collect::<Result<Vec<_>, _>>()?;
    let library = Library::new(sources, &documents)?;
    let main = library.main(&sources[0], &documents[0].root)?;
    let mut named: Vec<_> = (0..).map(WordId).zip(words.declared()).collect();
    // An action or a node takes a name from a fact, which scripts can still read.
    named.sort_by_key(|word| word.1.gives.is_none());
    let mut loader = Loader {
        sources,
        documents: &documents,
        library,
        words,
        host_nodes: named
            .into_iter()
            .filter_map(|(id, word)| Some((host_words::node_name(word)?, id)))
            .collect(),
        nodes: vec![placeholder()],
        origins: BTreeMap::new(),
        elements: Vec::new(),
        written_at: BTreeMap::new(),
        ids: sources.iter().map(|_| ElementIds::default()).collect(),
        blackboards: Blackboards::new(),
        awaited: Vec::new(),
        path: vec![main],
        bytes: 0,
        errors: Vec::new(),
        reported: BTreeSet::new(),
    };
    loader.declare_parameters(main);
    if let Some((file, top)) = loader.top_of(main) {
        loader
            .read_node(ROOT, top, Site { file, scope: MAIN, parent: ROOT, depth: 1, key: 0 })
            .map_err(|limit| *limit)?;
    }
    loader.finish(words)
}

fn placeholder() -> Node {
    Node { op: Op::Constant(NodeStatus::Failure), first: 0, count: 0, at: 0, key: 0, hooks: None }
}

fn describe_count(count: &RangeInclusive<usize>) -> String {
    match (*count.start(), *count.end()) {
        (0, 0) => "no children".to_owned(),
        (1, 1) => "exactly one child".to_owned(),
        (1, _) => "at least one child".to_owned(),
        (least, usize::MAX) => format!("at least {least} children"),
        (least, most) if least == most => format!("exactly {least} children"),
        (least, most) => format!("{least} or {most} children"),
    }
}

impl<'a> Loader<'a> {
    /// Problems past the limit are not even made, since each copies its line and searches for a suggestion.
    fn report(&mut self, file: usize, span: Range<usize>, problem: impl FnOnce() -> Problem) {
        if self.errors.len() < MOST_PROBLEMS && self.reported.insert((file, span.start)) {
            self.errors.push(self.sources[file].at(span, problem()));
        }
    }

    /// An error is a limit that was passed, which ends the reading.
    fn read_node(&mut self, index: usize, element: &'a Element, site: Site) -> Result<(), Box<Problem>> {
        let above = self.path.len();
        let (children, inside) = self.read_alone(index, element, site)?;
        let first = self.nodes.len();
        (self.nodes[index].first, self.nodes[index].count) = (first as u16, children.len() as u16);
        self.nodes.resize_with(first + children.len(), placeholder);
        for (child, element) in (first..).zip(children) {
            self.read_node(child, element, Site { parent: index, depth: site.depth + 1, ..inside })?;
            let below = self.origins[&child].shape;
            self.origins.entry(index).and_modify(|origin| origin.shape.add_child(below));
        }
        self.path.truncate(above);
        Ok(())
    }

    /// Gives its children, and where they stand. It is apart so that a deep tree needs little stack.
    #[inline(never)]
    fn read_alone(
        &mut self,
        index: usize,
        element: &'a Element,
        site: Site,
    ) -> Result<(&'a [Element], Site), Box<Problem>> {
        self.bytes += element.attributes.iter().map(|it| it.name.len() + it.text.len()).sum::<usize>();
        let limit = match self.nodes.len() + element.children.len().max(1) {
            _ if site.depth > DEEPEST => Some(format!("nodes nest deeper than the limit of {DEEPEST}")),
            count if count > MOST_NODES || self.bytes > MOST_BYTES => Some(format!(
                "with its subtrees written out, the tree passes the limit of {MOST_NODES} nodes or {} MiB",
                MOST_BYTES >> 20
            )),
            _ => None,
        };
        if let Some(message) = limit {
            return Err(Box::new(self.sources[site.file].error(element.span.clone(), message)));
        }
        self.note_origin(index, element, site);
        let (kind, mut inside) = (element.kind(), (&element.children[..], site));
        let word = self.host_nodes.get(kind).copied();
        let built_in = built_in::children_of(kind);
        let is_subtree = element.is_subtree()
            || word.is_none() && built_in.is_none() && self.library.trees.contains_key(kind);
        let count = word.map(|word| host_words::children_of(self.words.get(word).role)).or(built_in);
        let Some(count) = is_subtree.then_some(0..=0).or(count) else {
            self.refuse_unknown(element, site);
            return Ok(inside);
        };
        if !count.contains(&element.children.len()) {
            let message =
                format!("`{kind}` takes {}, and this has {}", describe_count(&count), element.children.len());
            self.report(site.file, element.span.clone(), || Problem::new(message));
            return Ok(inside);
        }
        let mut ports = Ports::new(self, element, site, index);
        let op = match word {
            _ if is_subtree => {
                let id = element.value("ID").unwrap_or(kind);
                ports.subtree(id).map(|(op, top, site)| {
                    ports.loader.path.push(id);
                    inside = (std::slice::from_ref(top), site);
                    op
                })
            }
            Some(word) => Some(ports.host_word(word)),
            None => ports.built_in(kind),
        };
        let hooks = ports.hooks();
        ports.finish();
        (self.nodes[index].op, self.nodes[index].hooks) = (op.unwrap_or(placeholder().op), hooks);
        Ok(inside)
    }

    fn refuse_unknown(&mut self, element: &Element, site: Site) {
        let (kind, words) = (element.kind(), self.words);
        self.report(site.file, element.span.clone(), || {
            let problem = Problem::new(format!("there is no node `{kind}`"));
            if kind == "ManualSelector" {
                return problem.with_help("it asked a person at a terminal; use a `Switch` on an entry");
            }
            let known = words.declared().iter().filter_map(host_words::node_name);
            let problem = problem.suggesting(kind, known.chain(built_in::names().map(str::to_owned)));
            match problem.help {
                None if words.declared().is_empty() => {
                    problem.with_help("the game declares its own nodes; give its manifest or model as --host")
                }
                _ => problem,
            }
        });
    }

    fn note_origin(&mut self, index: usize, element: &Element, site: Site) {
        let spell = |element: &Element| {
            element.ports().fold(element.kind().to_owned(), |text, it| text + &it.name + &it.text)
        };
        let (label, name) = (element.label(), element.value("name"));
        let written = *self.written_at.entry((site.file, element.span.start)).or_insert_with(|| {
            // One with no name is told from its namesakes by its ports, and by those of its first leaf.
            let first_leaf =
                std::iter::successors(Some(element), |it| it.children.first()).last().unwrap_or(element);
            let text = name
                .map_or_else(|| spell(element) + first_leaf.label() + &spell(first_leaf), |_| String::new());
            let when = match self.origins.get(&site.parent) {
                Some(parent) if self.nodes[site.parent].has_cursor() => {
                    format!("when `{}` reaches it, which is once in each of its runs", parent.label)
                }
                Some(parent) => format!("when `{}` starts it", parent.label),
                None => "when the tree starts".to_owned(),
            };
            let place = self.sources[site.file].place(element.span.start);
            let own = BrainElement::new(BrainElementKind::Node, label, place)
                .with_id(self.ids[site.file].make(label, &text));
            self.elements.push(own.with_names([element.kind()]).considered(when));
            self.elements.len() - 1
        });
        self.nodes[index].key = fingerprint(&format!("{} {}", site.key, self.elements[written].id));
        let hooks = element.attributes.iter().filter(|it| HOOKS.contains(&&*it.name));
        let attributes: Vec<_> =
            element.ports().chain(hooks).map(|it| (it.name.clone(), it.text.clone())).collect();
        let ports = spell(element) + element.value("ID").filter(|_| element.is_subtree()).unwrap_or_default();
        let origin = Origin {
            file: site.file,
            span: element.span.clone(),
            parent: site.parent,
            element: written,
            label: Text::new(label),
            is_named: name.is_some(),
            kind: element.kind().to_owned(),
            shape: Shape::new(site.parent, element.kind(), name, &ports, &attributes),
            attributes,
        };
        self.origins.insert(index, origin);
    }

    fn finish(mut self, words: &Arc<Words>) -> Result<Model, Problems> {
        // After a mistake, a write may have gone unread.
        let found =
            self.errors.is_empty().then(|| self.blackboards.check(self.sources, words).take(MOST_PROBLEMS));
        let (errors, warnings): (Vec<_>, _) =
            found.into_iter().flatten().partition(|it| it.severity == Severity::Error);
        self.errors.extend(errors);
        if !self.errors.is_empty() {
            self.errors
                .sort_by_key(|it| (it.file.clone(), it.excerpt.as_ref().map(|at| (at.line, at.column))));
            return Err(Problems(self.errors));
        }
        let mut state_size = self.nodes.len();
        for node in &mut self.nodes {
            node.at = state_size as u32;
            state_size += node.memory_size();
        }
        let Loader { nodes, origins, elements, blackboards: Blackboards { slots, .. }, awaited, .. } = self;
        let fingerprint = origins[&ROOT].shape.whole ^ slots.len() as u32 ^ (state_size as u32) << 16;
        let (sources, words, origins) =
            (self.sources.to_vec(), words.clone(), origins.into_values().collect());
        Ok(Model {
            sources,
            words,
            nodes,
            origins,
            elements,
            slots,
            awaited,
            state_size,
            round_cost: 1 + (self.bytes / BYTES_A_ROUND) as u64,
            fingerprint,
            warnings,
        })
    }
}
