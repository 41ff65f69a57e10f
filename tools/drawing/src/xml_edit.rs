//! Edits a chart or a tree. What only one of them has is in its own module.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};

use cunning_core::{HostDeclaration, Problem};

use crate::diagram::lineage;
use crate::edit::{Edit, Slot};
use crate::geometry::{Point, snap};
use crate::tree::palette::NodeKind;
use crate::xml::draft::Draft;
use crate::xml::fragment::{checked_name, opening, reindent};
use crate::xml::{FURTHEST_PIN, Language, Xml};
use crate::xml_diagram::placed_items;
use crate::{chart, layout, tree};

/// The new text, and where the element to select starts.
pub fn apply(xml: Xml, words: &[HostDeclaration], edit: &Edit) -> Result<(String, Option<usize>), Problem> {
    if elements_named_by(edit).iter().any(|&element| xml.elements.get(element).is_none_or(|it| it.is_foreign))
    {
        return Err(Problem::new("that element is not in the file"));
    }
    let palette = tree::palette::of(&xml, words);
    let mut editor = Editor { draft: Draft { xml, focus: None }, palette };
    editor.apply(edit)?;
    Ok((editor.draft.xml.text().to_owned(), editor.draft.focus))
}

fn elements_named_by(edit: &Edit) -> Vec<usize> {
    use Edit::*;
    let of = |&(Slot::Before(element) | Slot::After(element) | Slot::Inside(element)): &Slot| element;
    match edit {
        Add { slot, .. } | Paste { slot, .. } => vec![of(slot)],
        Move { element, slot, .. } => vec![*element, of(slot)],
        Connect { from, to } => vec![*from, *to],
        SetKey { .. } | RemoveKey { .. } => Vec::new(),
        AddToBlock { element, .. }
        | Set { element, .. }
        | SetText { element, .. }
        | Rename { element, .. }
        | SetKind { element, .. }
        | SetInitial { element }
        | Delete { element }
        | Pin { element, .. }
        | Unpin { element }
        | Wrap { element, .. }
        | Extract { element } => vec![*element],
    }
}

struct Editor {
    draft: Draft,
    palette: Vec<NodeKind>,
}

impl Editor {
    fn apply(&mut self, edit: &Edit) -> Result<(), Problem> {
        let (is_chart, draft) = (self.draft.xml.language == Language::Chart, &mut self.draft);
        match *edit {
            Edit::Delete { element: 0 } | Edit::Move { element: 0, .. } | Edit::Wrap { element: 0, .. } => {
                Err(Problem::new("select a state or a node first"))
            }
            Edit::Add { slot, ref tag, ref attributes } => {
                let fragment = self.opening(tag, attributes)? + "/>";
                self.insert(slot, tag, &fragment).map(drop)
            }
            Edit::AddToBlock { element, ref block, ref tag, ref attributes } if is_chart => {
                let (statement, prefix) = (self.opening(tag, attributes)? + "/>", self.draft.xml.prefix());
                let whole = match block.as_str() {
                    "datamodel" => format!("\n{}{statement}\n", self.draft.xml.indent_unit()),
                    _ => statement.clone(),
                };
                let whole = format!("<{prefix}{}>{whole}</{prefix}{block}>", checked_name(block)?);
                let found = self.draft.xml.children_named(element, block).next_back();
                match found {
                    Some(found) => self.insert(Slot::Inside(found), tag, &statement).map(drop),
                    None => self.insert(Slot::Inside(element), block, &whole).map(drop),
                }
            }
            Edit::Set { element, ref name, ref value } => draft.set(
                element,
                checked_name(name)?,
                Some(value.as_str()).filter(|it| !it.trim().is_empty()),
            ),
            Edit::SetText { element, ref text } if draft.xml[element].children.is_empty() => {
                draft.apply([draft.xml.set_text(element, text)])
            }
            Edit::Rename { element, ref name } if is_chart => {
                chart::edits::rename(draft, element, name.trim())
            }
            Edit::Rename { element, ref name } => tree::edits::rename(draft, element, name.trim()),
            Edit::SetKind { element, ref kind } if is_chart => chart::edits::set_kind(draft, element, kind),
            Edit::SetKind { element, ref kind } => tree::edits::set_kind(draft, element, kind, &self.palette),
            Edit::SetInitial { element } if is_chart => chart::edits::set_initial(draft, element),
            Edit::SetInitial { element } => tree::edits::set_main(draft, element),
            Edit::Connect { from, to } if is_chart => self.connect(from, to),
            Edit::Delete { element } if is_chart => chart::edits::delete(draft, element),
            Edit::Delete { element } => tree::edits::delete(draft, element),
            Edit::Move { element, slot, at } => self.shift(element, slot, at),
            Edit::Pin { element, at } => self.pin(element, None, at),
            Edit::Unpin { element } => draft.unpin(draft.xml.within(element)),
            Edit::Paste { slot, ref text } => self.paste(slot, text),
            Edit::Wrap { element, ref tag, ref attributes } => self.wrap(element, tag, attributes),
            Edit::Extract { element } if !is_chart => tree::edits::extract(draft, element, &self.palette),
            _ => Err(Problem::new("that cannot be done here")),
        }
    }

    /// With a name that is free, if the element needs one.
    fn opening(&self, tag: &str, attributes: &[(String, String)]) -> Result<String, Problem> {
        let xml = &self.draft.xml;
        let name = match xml.language {
            Language::Chart => chart::edits::new_id(xml, tag).map(|id| ("id".to_owned(), id)),
            Language::Tree => {
                (tag == "BehaviorTree").then(|| ("ID".to_owned(), tree::edits::free_id(xml, "Tree", &[])))
            }
        };
        let name = name.filter(|name| attributes.iter().all(|given| given.0 != name.0));
        opening(&format!("{}{tag}", xml.prefix()), &[name.as_slice(), attributes].concat())
    }

    fn parent_of(&self, slot: Slot) -> Result<usize, Problem> {
        match slot {
            Slot::Inside(parent) => Ok(parent),
            Slot::Before(0) | Slot::After(0) => Err(Problem::new("nothing can stand beside the root")),
            Slot::Before(anchor) | Slot::After(anchor) => Ok(self.draft.xml[anchor].parent),
        }
    }

    /// `more` is how many children the parent gains.
    fn check(&self, parent: usize, tag: &str, more: usize) -> Result<(), Problem> {
        match self.draft.xml.language {
            Language::Chart => chart::grammar::check(&self.draft.xml, parent, tag),
            Language::Tree => tree::edits::check(&self.draft.xml, parent, tag, more, &self.palette),
        }
    }

    fn insert(&mut self, slot: Slot, tag: &str, fragment: &str) -> Result<usize, Problem> {
        self.check(self.parent_of(slot)?, tag, 1)?;
        self.put(slot, tag, &[fragment])
    }

    /// A new child goes after the last one whose rank is no higher.
    fn rank(&self, tag: &str) -> usize {
        match self.draft.xml.language {
            Language::Chart => chart::grammar::rank(tag),
            Language::Tree => usize::from(tag == "TreeNodesModel"),
        }
    }

    /// Puts elements side by side, where one with this tag would go, and gives the first.
    fn put(&mut self, slot: Slot, tag: &str, fragments: &[impl Borrow<str>]) -> Result<usize, Problem> {
        let parent = self.parent_of(slot)?;
        match self.draft.xml.language {
            Language::Chart => chart::edits::keep_initial(&mut self.draft, slot, tag)?,
            Language::Tree if tag == "BehaviorTree" => tree::edits::keep_main(&mut self.draft)?,
            Language::Tree => {}
        }
        let (xml, rank) = (&self.draft.xml, |tag: &str| self.rank(tag));
        let (anchor, is_after) = match slot {
            Slot::Before(anchor) => (Some(anchor), false),
            Slot::After(anchor) => (Some(anchor), true),
            Slot::Inside(_) => {
                match xml.children(parent).rfind(|&child| rank(&xml[child].tag) <= rank(tag)) {
                    Some(last) => (Some(last), true),
                    None => (xml.children(parent).next(), false),
                }
            }
        };
        let Some(anchor) = anchor else {
            return self.draft.insert(xml.append(parent, &fragments.join("\n")));
        };
        let peers: Vec<usize> = xml.children(parent).filter(|&it| rank(&xml[it].tag) == rank(tag)).collect();
        let is_spaced = match peers[..] {
            [] | [_] => parent == 0,
            [_, ref later @ ..] => {
                2 * later.iter().filter(|&&peer| xml.follows_a_gap(peer)).count() > later.len()
            }
        };
        let text = fragments.join(if is_spaced { "\n\n" } else { "\n" });
        self.draft.insert(xml.insert_beside(anchor, is_after, &text, is_spaced))
    }

    fn connect(&mut self, from: usize, to: usize) -> Result<(), Problem> {
        let target = chart::edits::id_for(&mut self.draft, to)?;
        if self.draft.xml[from].tag == "transition" {
            self.draft.unpin([from])?;
            return self.draft.set(from, "target", Some(&target));
        }
        let fragment = self.opening("transition", &[("target".to_owned(), target)])? + "/>";
        self.insert(Slot::Inside(from), "transition", &fragment).map(drop)
    }

    fn shift(&mut self, element: usize, slot: Slot, at: Option<Point>) -> Result<(), Problem> {
        let (parent, xml) = (self.parent_of(slot)?, &self.draft.xml);
        let (tag, size, old_parent) =
            (xml[element].tag.clone(), xml.within(element).len(), xml[element].parent);
        if xml.within(element).contains(&parent) {
            return Err(xml.error(element, "it cannot go inside itself"));
        }
        self.check(parent, &tag, usize::from(parent != old_parent))?;
        let (is_chart, moved) = (xml.language == Language::Chart, chart::edits::ids_within(xml, element));
        match at {
            Some(at) if is_chart => self.pin(element, Some(parent), at)?,
            _ if parent != old_parent || !is_chart => self.draft.unpin([element])?,
            _ => {}
        }
        if is_chart && parent == old_parent {
            chart::edits::keep_initial(&mut self.draft, Slot::Before(element), &tag)?;
        }
        let copy = self.put(slot, &tag, &[self.draft.xml.fragment(element)])?;
        let original = if copy <= element { element + size } else { element };
        self.draft.apply([self.draft.xml.remove(original, true)])?;
        if is_chart { chart::edits::drop_stray_defaults(&mut self.draft, &moved) } else { Ok(()) }
    }

    /// What holds it is pinned where it is, too, or the next edit would move them all. `home` is an element.
    fn pin(&mut self, element: usize, home: Option<usize>, at: Point) -> Result<(), Problem> {
        let items = placed_items(&self.draft.xml, &self.palette);
        let item_of = |element| items.iter().position(|item| item.element == element);
        let item = item_of(element).filter(|&item| layout::can_be_pinned(&items[item]));
        let item = item.ok_or_else(|| self.draft.xml.error(element, "this cannot be moved by itself"))?;
        let home = home.and_then(item_of).unwrap_or(items[item].home);
        let pin = |item: usize, home: usize, corner: Point| {
            let along = |axis: usize| {
                let far = f64::from(corner[axis])
                    + f64::from(items[item].overhang[axis] - items[home].origin[axis]);
                snap(far.clamp(-f64::from(FURTHEST_PIN), f64::from(FURTHEST_PIN)))
            };
            (items[item].element, [along(0), along(1)])
        };
        let holders = lineage(&items, home).filter(|&it| items[it].kind.is_state() && !items[it].is_pinned);
        let holders = holders.map(|it| pin(it, items[it].home, items[it].rect.corner()));
        self.draft.pin(&holders.chain([pin(item, home, at)]).collect::<Vec<_>>())
    }

    fn wrap(&mut self, element: usize, tag: &str, attributes: &[(String, String)]) -> Result<(), Problem> {
        let xml = &self.draft.xml;
        self.check(xml[element].parent, tag, 0)?;
        if xml.language == Language::Chart && xml[element].tag == "history" {
            return Err(xml.error(element, "a history stays beside the states that it remembers"));
        }
        let closing = format!("</{}{tag}>", xml.prefix());
        let inner = reindent(&xml.bare_fragment(element), "", xml.indent_unit());
        let (pin, whole) =
            (xml.pin(element), format!("{}>\n{inner}\n{closing}", self.opening(tag, attributes)?));
        self.draft.insert(vec![xml.replace(element, &whole)])?;
        self.check(element, &self.draft.xml[element + 1].tag, 0)?;
        self.draft.pin(pin.map(|pin| (element, pin)).as_slice())?;
        self.draft.unpin([element + 1])
    }

    fn paste(&mut self, slot: Slot, text: &str) -> Result<(), Problem> {
        let mut pasted = crate::clipboard::read(&self.draft.xml, text)?;
        match self.draft.xml.language {
            Language::Chart => chart::edits::free_ids(&mut pasted, &self.draft.xml)?,
            Language::Tree => tree::edits::free_ids(&mut pasted, &self.draft.xml)?,
        }
        // Each insertion reads the whole file again, so those that will be neighbours go in together.
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for element in pasted.xml.children(0) {
            let rank = matches!(slot, Slot::Inside(_)).then(|| self.rank(&pasted.xml[element].tag));
            groups.entry(rank).or_default().push(element);
        }
        groups.values().try_for_each(|group| self.paste_together(slot, &pasted.xml, group))
    }

    /// The first goes in alone, since it may open its parent or become the main tree. The last is selected.
    fn paste_together(&mut self, slot: Slot, pasted: &Xml, elements: &[usize]) -> Result<(), Problem> {
        let (parent, tags) = (self.parent_of(slot)?, || elements.iter().map(|&it| &*pasted[it].tag));
        let distinct: BTreeSet<&str> = tags().collect();
        distinct.into_iter().try_for_each(|tag| self.check(parent, tag, elements.len()))?;
        let fragments: Vec<String> = elements.iter().map(|&it| pasted.fragment(it)).collect();
        let first = self.put(slot, &pasted[elements[0]].tag, &fragments[..1])?;
        // A state among the rest may displace the one that its parent starts in.
        let state = tags().skip(1).find(|tag| chart::grammar::is_state(tag));
        if let Some(tag) = state.or(tags().nth(1)) {
            self.put(Slot::After(first), tag, &fragments[1..])?;
            let last = elements[1..].iter().fold(first, |element, _| self.draft.xml[element].end);
            self.draft.select(last);
        }
        Ok(())
    }
}
