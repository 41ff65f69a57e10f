//! The files of one brain: their trees, their versions, and the other files that they name.

use std::collections::BTreeMap;

use cunning_core::{Problem, Source};
use cunning_engine::{FileUse, Purpose, resolve_path};

use super::xml::{self, Element};

/// A file that gives no version is of version 3, unless it has something that came later.
pub const SINCE_VERSION_4: [&str; 8] = [
    "Script",
    "ScriptCondition",
    "Precondition",
    "RunOnce",
    "SequenceWithMemory",
    "ParallelAll",
    "AsyncSequence",
    "AsyncFallback",
];

pub struct Document {
    pub root: Element,
    /// Whether it is of version 3.
    pub is_old: bool,
}

/// Every tree that a brain can use, by its ID, with the index of its file.
pub struct Library<'a> {
    pub trees: BTreeMap<&'a str, (usize, &'a Element)>,
    /// The `SubTree` entries of the models, which give a tree's ports.
    pub models: BTreeMap<&'a str, (usize, &'a Element)>,
}

impl Document {
    pub fn read(source: &Source) -> Result<Document, Problem> {
        let root = xml::parse(source)?;
        if root.tag != "root" {
            return Err(source.error(
                root.span.clone(),
                format!("a tree's file starts with `<root>`, not `<{}>`", root.tag),
            ));
        }
        let is_new = |node: &Element| {
            let has_braces = || node.ports().any(|port| port.text.trim().starts_with('{'));
            SINCE_VERSION_4.contains(&node.kind())
                || node
                    .attributes
                    .iter()
                    .any(|it| it.name == "_autoremap" || super::HOOKS.contains(&&*it.name))
                || node.tag == "SubTree" && has_braces()
        };
        let is_old = match root.attribute("BTCPP_format") {
            None => !root.descendants().any(is_new),
            Some(format) if matches!(format.text.trim(), "3" | "4") => format.text.trim() == "3",
            Some(format) => {
                return Err(source.error(format.span.clone(), "only the formats 3 and 4 are supported"));
            }
        };
        Ok(Document { root, is_old })
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Element> {
        self.root
            .children_named("BehaviorTree")
            .flat_map(|tree| &tree.children)
            .flat_map(Element::descendants)
    }
}

impl<'a> Library<'a> {
    pub fn new(sources: &[Source], documents: &'a [Document]) -> Result<Library<'a>, Problem> {
        let mut library = Library { trees: BTreeMap::new(), models: BTreeMap::new() };
        library.add(0, sources, documents, &mut vec![false; sources.len()]).map(|()| library)
    }

    /// What a file includes comes before its own trees, and a later tree takes the place of an earlier one.
    fn add(
        &mut self,
        file: usize,
        sources: &[Source],
        documents: &'a [Document],
        is_added: &mut [bool],
    ) -> Result<(), Problem> {
        let (source, root) = (&sources[file], &documents[file].root);
        if std::mem::replace(&mut is_added[file], true) {
            return Ok(());
        }
        for include in root.children_named("include") {
            if include.attribute("ros_pkg").is_some() {
                let problem = source.error(include.span.clone(), "`ros_pkg` is not supported");
                return Err(
                    problem.with_help("copy the file into this one's folder, and give its `path` alone")
                );
            }
            let path = include
                .value("path")
                .ok_or_else(|| source.error(include.span.clone(), "`<include>` needs a `path`"))?;
            let name = resolve_path(&sources[0], source, path);
            let found = sources.iter().position(|other| Some(other.name()) == name.as_deref());
            let found = found.ok_or_else(|| {
                source.error(include.span.clone(), format!("the file `{path}` was not given"))
            })?;
            self.add(found, sources, documents, is_added)?;
        }
        for child in &root.children {
            match &*child.tag {
                "BehaviorTree" => _ = self.trees.insert(child.value("ID").unwrap_or_default(), (file, child)),
                "TreeNodesModel" => {
                    let entries = child.children.iter().filter(|entry| entry.is_subtree());
                    self.models.extend(entries.filter_map(|entry| Some((entry.value("ID")?, (file, entry)))));
                }
                "include" => {}
                other => {
                    let problem =
                        source.error(child.span.clone(), format!("`<{other}>` cannot stand inside `<root>`"));
                    return Err(problem.suggesting(other, ["BehaviorTree", "TreeNodesModel", "include"]));
                }
            }
        }
        Ok(())
    }

    /// The ID of the tree that an agent runs.
    pub fn main(&self, source: &Source, root: &'a Element) -> Result<&'a str, Problem> {
        let own: Vec<&str> = self.trees.iter().filter(|tree| tree.1.0 == 0).map(|tree| *tree.0).collect();
        let ids: Vec<&str> = if own.is_empty() { self.trees.keys().copied().collect() } else { own };
        match (root.attribute("main_tree_to_execute"), &ids[..]) {
            (Some(main), _) if self.trees.contains_key(main.text.trim()) => Ok(main.text.trim()),
            (Some(main), _) => {
                let problem = source.error(main.span.clone(), format!("there is no tree `{}`", main.text));
                Err(problem.suggesting(&main.text, self.trees.keys()))
            }
            (None, [only]) => Ok(only),
            (None, []) => Err(source.error(root.span.clone(), "there is no `<BehaviorTree>` in this file")),
            (None, [first, ..]) => Err(source
                .error(root.span.clone(), "there are several trees, and none is named as the one to run")
                .with_help(format!("add `main_tree_to_execute=\"{first}\"`"))),
        }
    }
}

/// The name of a goal such as `guard(post, 1)`, and how many arguments it has.
fn goal_key(goal: &str) -> (String, usize) {
    let (name, arguments) = goal.split_once('(').unwrap_or((goal, ")"));
    let (mut depth, mut is_quoted) = (0, false);
    let commas = arguments.chars().filter(|&letter| {
        is_quoted ^= matches!(letter, '\'' | '"');
        depth += if is_quoted { 0 } else { i32::from(letter == '(') - i32::from(letter == ')') };
        letter == ',' && depth == 0 && !is_quoted
    });
    let count = commas.count() + usize::from(arguments.trim() != ")");
    (name.trim().trim_start_matches('!').to_owned(), count)
}

pub fn uses(source: &Source) -> Vec<FileUse> {
    let may_name_one = ["<include", "Choose", "Achieve"].iter().any(|word| source.text().contains(word));
    let Some(Ok(document)) = may_name_one.then(|| Document::read(source)) else { return Vec::new() };
    let named = |element: &Element, attribute: &str, purpose: Purpose| {
        let (path, span) = (element.value(attribute)?.to_owned(), element.attribute(attribute)?.span.clone());
        let owner = if purpose == Purpose::Include { "" } else { element.label() };
        Some(FileUse { path, span, owner: owner.to_owned(), purpose })
    };
    let includes = document.root.children_named("include").filter(|it| it.attribute("ros_pkg").is_none());
    let inner = document.nodes().filter_map(|node| match node.kind() {
        "Choose" => {
            let options = node.children.iter().map(|child| child.label().to_owned()).collect();
            named(node, "file", Purpose::Choose(node.value("choice")?.to_owned(), options))
        }
        "Achieve" => {
            let (name, arguments) = goal_key(node.value("goal")?);
            named(node, "file", Purpose::Achieve(name, arguments))
        }
        _ => None,
    });
    includes.filter_map(|include| named(include, "path", Purpose::Include)).chain(inner).collect()
}
