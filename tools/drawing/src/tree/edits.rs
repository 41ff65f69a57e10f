//! The edits that only a tree has.

use cunning_core::Problem;

use super::items::{is_in_long_form, kind_of, label_of, shape_of};
use super::palette::NodeKind;
use crate::diagram::ItemKind;
use crate::xml::Xml;
use crate::xml::draft::Draft;
use crate::xml::fragment::{checked_name, free_name, identifier, opening, reindent};

const MAIN: &str = "main_tree_to_execute";

fn ids(xml: &Xml) -> impl Iterator<Item = &str> + Clone {
    xml.children_named(0, "BehaviorTree").filter_map(|tree| xml[tree].value("ID"))
}

/// A tree must not be called as a node is, since its ID can be used as a tag.
pub fn free_id(xml: &Xml, wanted: &str, palette: &[NodeKind]) -> String {
    free_name(wanted, |id| ids(xml).any(|taken| taken == id) || palette.iter().any(|node| node.name == id))
}

/// Renames the pasted trees whose IDs the file has already.
pub fn free_ids(pasted: &mut Draft, file: &Xml) -> Result<(), Problem> {
    let trees: Vec<usize> = pasted.xml.children_named(0, "BehaviorTree").collect();
    crate::renaming::rename_clashes(pasted, &trees, "ID", &ids(file).map(str::to_owned).collect())
}

/// `more` is how many children the parent gains.
pub fn check(xml: &Xml, parent: usize, tag: &str, more: usize, palette: &[NodeKind]) -> Result<(), Problem> {
    let (most, kind) = (shape_of(&xml[parent], palette).1, kind_of(&xml[parent]));
    let (message, help) = match (parent, tag) {
        (0, "BehaviorTree") => return Ok(()),
        (0, _) => ("a node goes inside a tree".to_owned(), "select a tree or one of its nodes first"),
        (_, "BehaviorTree") => {
            ("a tree cannot stand inside another".to_owned(), "add a `SubTree` that runs it")
        }
        _ if xml.children(parent).count() + more <= most => return Ok(()),
        _ if most == 0 => (format!("`{kind}` takes no child"), "put it before or after that node"),
        _ if most == 1 => (format!("`{kind}` takes only one child"), "wrap that child in a `Sequence` first"),
        _ => (format!("`{kind}` takes only {most} children"), "wrap one of them in a `Sequence` first"),
    };
    Err(xml.error(parent, message).with_help(help))
}

pub fn rename(draft: &mut Draft, element: usize, name: &str) -> Result<(), Problem> {
    match draft.xml[element].tag.as_str() {
        "BehaviorTree" => crate::renaming::rename(draft, element, "ID", name),
        _ => draft.set(element, "name", Some(name).filter(|name| !name.is_empty())),
    }
}

/// The ports that the new kind lacks go, and those that it needs are added.
pub fn set_kind(draft: &mut Draft, element: usize, kind: &str, palette: &[NodeKind]) -> Result<(), Problem> {
    let (xml, node) = (&draft.xml, &draft.xml[element]);
    let new = palette.iter().find(|it| it.name == kind && it.kind != ItemKind::Subtree);
    let new = new.filter(|_| element > 0 && node.tag != "BehaviorTree");
    let new = new.ok_or_else(|| xml.error(element, format!("this cannot be made a `{kind:.60}`")))?;
    if xml.children(element).count() > new.most_children {
        return Err(xml.error(element, format!("`{kind}` cannot take all its children")));
    }
    let is_kept =
        |name: &str| name == "name" || name.starts_with('_') || new.ports.iter().any(|it| it.name == name);
    let is_long = is_in_long_form(node);
    let dropped = node.attributes.iter().filter(|it| !(is_kept(&it.name) || is_long && it.name == "ID"));
    let mut splices: Vec<_> = dropped.filter_map(|it| xml.set_attribute(element, &it.name, None)).collect();
    if is_long {
        splices.extend(xml.set_tag(element, &format!("{:?}", new.kind)));
        splices.extend(xml.set_attribute(element, "ID", Some(kind)));
    } else {
        splices.extend(xml.set_tag(element, checked_name(kind)?));
    }
    draft.apply(splices)?;
    for port in new.ports.iter().filter(|port| !port.starter.is_empty()) {
        if draft.xml[element].attribute(&port.name).is_none() {
            draft.set(element, &port.name, Some(&port.starter))?;
        }
    }
    Ok(())
}

pub fn set_main(draft: &mut Draft, tree: usize) -> Result<(), Problem> {
    let id = draft.xml[tree].value("ID").filter(|_| draft.xml[tree].tag == "BehaviorTree").map(str::to_owned);
    let id = id.ok_or_else(|| draft.xml.error(tree, "only a tree with an ID can be the main one"))?;
    draft.set(0, MAIN, Some(&id))
}

/// A file's only tree is its main one, which has to be said before it gets a second.
pub fn keep_main(draft: &mut Draft) -> Result<(), Problem> {
    match draft.xml.children_named(0, "BehaviorTree").collect::<Vec<_>>()[..] {
        [only] if draft.xml[0].value(MAIN).is_none() => {
            if draft.xml[only].value("ID").is_none() {
                draft.set(only, "ID", Some("Main"))?;
            }
            set_main(draft, only)
        }
        _ => Ok(()),
    }
}

pub fn delete(draft: &mut Draft, element: usize) -> Result<(), Problem> {
    let xml = &draft.xml;
    let is_main = xml[element].tag == "BehaviorTree" && xml[element].value("ID") == xml[0].value(MAIN);
    let before = xml.children(xml[element].parent).take_while(|&sibling| sibling < element).last();
    draft.select(before.unwrap_or(xml[element].parent));
    draft.apply([draft.xml.remove(element, false)])?;
    if is_main { draft.set(0, MAIN, None) } else { Ok(()) }
}

/// The new tree shares the blackboard of the old, so that nothing behaves otherwise.
pub fn extract(draft: &mut Draft, element: usize, palette: &[NodeKind]) -> Result<(), Problem> {
    let xml = &draft.xml;
    let lineage = std::iter::successors(Some(element), |&it| Some(xml[it].parent).filter(|&it| it > 0));
    let tree = lineage.last().filter(|&top| top != element && xml[top].tag == "BehaviorTree");
    let tree = tree.ok_or_else(|| Problem::new("select the node to extract first"))?;
    let values = xml.within(element).flat_map(|it| &xml[it].attributes).filter(|it| it.name != "name");
    let mut words =
        values.flat_map(|it| it.value.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    // In version 3 the newer word would also change what the rest of the file means.
    let sharing = match (xml[0].value("BTCPP_format"), words.find(|word| word.starts_with('_'))) {
        (Some("4"), Some(private)) => {
            let problem = xml.error(element, format!("a subtree would not share `{private}`"));
            return Err(problem.with_help("give that entry a name that does not start with `_`"));
        }
        (Some("4"), None) => "_autoremap",
        _ => "__shared_blackboard",
    };
    let id = free_id(xml, &identifier(xml[element].value("name").unwrap_or_default(), "Subtree"), palette);
    let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    // A lottery knows its options by their names.
    let name =
        (kind_of(&xml[xml[element].parent]) == "Choose").then(|| pair("name", label_of(&xml[element])));
    let attributes: Vec<_> =
        [pair("ID", &id)].into_iter().chain(name).chain([pair(sharing, "true")]).collect();

    draft.unpin(draft.xml.within(element))?;
    keep_main(draft)?;
    let xml = &draft.xml;
    let inner = reindent(&xml.bare_fragment(element), "", xml.indent_unit());
    let whole = format!("{}>\n{inner}\n</BehaviorTree>", opening("BehaviorTree", &[pair("ID", &id)])?);
    draft.insert(xml.insert_beside(tree, true, &whole, true))?;
    draft.apply([draft.xml.replace(element, &(opening("SubTree", &attributes)? + "/>"))])
}
