//! Seeded random edits, each checked against the text before it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use cunning_core::{Seed, Source, Stream};
use cunning_drawing::{Diagram, Edit, Item, ItemKind, Language, Slot};
use cunning_runtime::{CompiledBrain, Words};

use crate::layout::assert_readable;
use crate::{diagram, edited, public, shipped};

const UNTIDY_CHART: &str = "<?xml version='1.0'?>\n\n<s:scxml xmlns:s='http://www.w3.org/2005/07/scxml' xmlns:qt='urn:qt'\n   qt:zoom = '2'>\n\
    <qt:editorinfo a='1'/>\n\t<s:parallel id='É' qt:colour='red'><s:state id='a'/> <s:state id='b'><qt:editorinfo b='2'/></s:state></s:parallel>\n\
    <!-- one\n  two --> <s:state\n id='c'\n ><s:initial><s:transition target='d'/></s:initial>\n <s:history id='h'><s:transition target='d'/></s:history>\n\
    <s:state id='d'><s:onentry><s:log expr=\"'two\n   lines'\"/></s:onentry><s:transition target='a b'/><!-- 😀 --></s:state></s:state>\n<s:final/></s:scxml>";
const UNTIDY_TREE: &str = "<root BTCPP_format='4'>\n<!-- a -- b -->\n<BehaviorTree ID='T'><Fallback _description='Groot'>\n\
    <Script code='x := 1 < 2'/><!-- beside -->\n\n\n      <Sequence\n name='s'><Action ID='Sleep' msec='1'/> <AlwaysFailure></AlwaysFailure></Sequence>\n</Fallback></BehaviorTree></root>";

fn pick<'a, T>(stream: &mut Stream, all: &'a [T]) -> &'a T {
    stream.pick(all).unwrap()
}

fn text_of(source: &Source, diagram: &Diagram, element: usize) -> String {
    let [start, end] = diagram.elements[element].span;
    String::from_utf16(&source.text().encode_utf16().take(end).skip(start).collect::<Vec<_>>()).unwrap()
}

/// Counted from 0.
fn lines_of(source: &Source, diagram: &Diagram, element: usize) -> Range<usize> {
    let line = |at: usize| source.text().encode_utf16().take(at).filter(|&unit| unit == 10).count();
    let [start, end] = diagram.elements[element].span;
    line(start)..line(end) + 1
}

fn random_edit(stream: &mut Stream, source: &Source, drawn: &Diagram, item: &Item, number: usize) -> Edit {
    let (element, other) = (item.element, pick(stream, &drawn.items).element);
    let slot = *pick(stream, &[Slot::Before(other), Slot::After(other), Slot::Inside(other)]);
    let is_chart = drawn.language == Language::Chart;
    let (kinds, key): (&[&str], _) = match is_chart {
        true => (&["state", "state", "parallel", "final", "history"], "cond"),
        false => (&["Sequence", "Fallback", "Inverter", "AlwaysSuccess"], "_skipIf"),
    };
    let (tag, attributes) = (pick(stream, kinds).to_string(), Vec::new());
    let at = [
        item.rect.x + (stream.unit() * 600.0) as i32 - 300,
        item.rect.y + (stream.unit() * 600.0) as i32 - 300,
    ];
    let action = vec![("event".to_owned(), "raised".to_owned())];
    let edits = [
        Edit::Add { slot, tag: tag.clone(), attributes: attributes.clone() },
        Edit::Set { element, name: key.to_owned(), value: format!("{number} < 2 && \"'\" != ''") },
        Edit::Rename { element, name: format!("Né{number}") },
        Edit::SetKind { element, kind: tag.clone() },
        Edit::SetInitial { element },
        Edit::Delete { element },
        Edit::Move { element, slot, at: None },
        Edit::Move { element, slot, at: Some(at) },
        Edit::Pin { element, at },
        Edit::Paste { slot, text: text_of(source, drawn, element) },
        Edit::Wrap { element, tag, attributes },
        if is_chart { Edit::Connect { from: element, to: other } } else { Edit::Extract { element } },
        Edit::AddToBlock {
            element,
            block: "onentry".to_owned(),
            tag: "raise".to_owned(),
            attributes: action,
        },
    ];
    pick(stream, &edits).clone()
}

/// How often each comment, and each element or attribute of another editor, is written.
fn asides(text: &str) -> BTreeMap<String, i32> {
    let mut counts = BTreeMap::new();
    for (open, close) in [("<!--", "-->"), ("<qt:", ">"), (" qt:", "="), ("_description", "="), ("<?", "?>")]
    {
        for aside in text.split(open).skip(1).filter_map(|rest| rest.split_once(close)) {
            *counts.entry(aside.0.split_whitespace().collect()).or_default() += 1;
        }
    }
    counts
}

/// The lines that an edit has a reason to change.
fn may_change(source: &Source, drawn: &Diagram, item: &Item, edit: &Edit) -> Vec<bool> {
    let lines: Vec<&str> = source.text().split('\n').collect();
    let mut allowed = vec![false; lines.len()];
    let parent = |element| drawn.elements.iter().position(|it| it.children.contains(&element)).unwrap_or(0);
    let whole = |element| lines_of(source, drawn, element);
    let tags = |element: usize| {
        let (own, text) = (whole(element), text_of(source, drawn, element));
        let opening = text.match_indices('<').nth(1).map_or(text.as_str(), |next| text[..next.0].trim_end());
        (own.start..own.start + opening.lines().count()).chain([own.end - 1]).collect::<Vec<_>>()
    };
    let mut allow = |lines: Vec<usize>| lines.into_iter().for_each(|line| allowed[line] = true);
    let lineage = |element| std::iter::successors(Some(element), move |&it| (it > 0).then(|| parent(it)));
    let initials = |holder: usize| {
        drawn.elements[holder].children.iter().filter(|&&it| drawn.elements[it].tag == "initial")
    };
    let mentions = |names: Vec<&str>| {
        let mentions = |element: &usize| {
            let values = drawn.elements[*element]
                .attributes
                .iter()
                .map(|it| &it.1)
                .chain([&drawn.elements[*element].text]);
            values.into_iter().any(|value| names.iter().any(|name| value.contains(name)))
        };
        (0..drawn.elements.len()).filter(mentions).collect::<Vec<_>>()
    };
    let inside = drawn.items.iter().filter(|it| lineage(it.element).any(|above| above == item.element));
    if let Edit::Add { slot, .. } | Edit::Paste { slot, .. } | Edit::Move { slot, .. } = *edit {
        let holder = match slot {
            Slot::Inside(holder) => holder,
            Slot::Before(anchor) | Slot::After(anchor) => parent(anchor),
        };
        // The parent may have to name its first child as initial, and a child may share its line with the new one.
        allow(tags(holder));
        drawn.elements[holder].children.iter().for_each(|&child| allow(tags(child)));
        lineage(holder)
            .filter(|_| matches!(edit, Edit::Move { at: Some(_), .. }))
            .for_each(|it| allow(tags(it)));
    }
    match edit {
        Edit::Add { .. } | Edit::Paste { .. } => {}
        Edit::Set { .. } => allow(tags(item.element)),
        Edit::Rename { .. } => {
            mentions(vec![&item.name]).into_iter().chain([item.element]).for_each(|it| allow(tags(it)))
        }
        Edit::Pin { .. } => lineage(item.element).for_each(|it| allow(tags(it))),
        Edit::SetInitial { .. } | Edit::SetKind { .. } => {
            let holders = [item.element, parent(item.element)];
            holders.into_iter().for_each(|it| allow(tags(it)));
            holders.into_iter().flat_map(initials).for_each(|&it| allow(whole(it).collect()));
        }
        Edit::Connect { .. } | Edit::AddToBlock { .. } => {
            let to = if let Edit::Connect { to, .. } = edit { *to } else { item.element };
            let near = drawn.elements[item.element]
                .children
                .iter()
                .flat_map(|&it| [vec![it], drawn.elements[it].children.clone()].concat());
            near.chain([0, item.element, to]).for_each(|it| allow(tags(it)));
        }
        _ => {
            allow(whole(item.element).collect());
            [0, parent(item.element), lineage(item.element).find(|&it| parent(it) == 0).unwrap()]
                .into_iter()
                .for_each(|it| allow(tags(it)));
            drawn.elements[parent(item.element)].children.iter().take(3).for_each(|&it| allow(tags(it)));
            for reference in
                mentions(inside.filter(|it| it.kind.is_state()).map(|it| it.name.as_str()).collect())
            {
                allow(if drawn.elements[reference].tag == "transition" {
                    whole(reference).collect()
                } else {
                    tags(reference)
                });
                lineage(reference).skip(1).take(2).for_each(|it| allow(tags(it)));
            }
            // A blank line may go with it, and the comments above it move with it.
            allow((0..lines.len()).filter(|&line| lines[line].trim().is_empty()).collect());
            let above = lines[..whole(item.element).start]
                .iter()
                .rev()
                .take_while(|line| !line.contains("/>") && !line.contains("</"));
            let moves = if matches!(edit, Edit::Move { .. }) { above.count() } else { 0 };
            allow((whole(item.element).start - moves..whole(item.element).start).collect());
        }
    }
    allowed
}

/// How many targets, initial states and subtrees name nothing.
fn broken_references(drawn: &Diagram) -> usize {
    let values = |tags: &[&str], names: &[&str]| -> Vec<String> {
        let elements = drawn.elements.iter().filter(|element| tags.contains(&element.tag.as_str()));
        let attributes = elements.flat_map(|it| &it.attributes).filter(|it| names.contains(&it.0.as_str()));
        attributes.flat_map(|it| it.1.split_whitespace().map(str::to_owned)).collect()
    };
    let known = values(&["state", "parallel", "final", "history", "BehaviorTree"], &["id", "ID"]);
    let tags = ["scxml", "state", "transition", "root", "SubTree"];
    values(&tags, &["target", "initial", "ID", "main_tree_to_execute"])
        .iter()
        .filter(|it| !known.contains(it))
        .count()
}

fn loads(source: &Source) -> bool {
    CompiledBrain::new(std::slice::from_ref(source), &Arc::new(Words::none())).is_ok()
}

fn check(before: &Source, drawn: &Diagram, item: &Item, edit: &Edit, after: &Source) {
    let context = format!("{edit:?} on {}:\n{}\nmade\n{}", before.name(), before.text(), after.text());
    let (allowed, mut new_lines) = (may_change(before, drawn, item, edit), after.text().split('\n'));
    for (line, _) in before.text().split('\n').zip(allowed).filter(|line| !line.1) {
        assert!(new_lines.any(|new| new == line), "{line:?} was changed by {context}");
    }

    let mut expected = asides(before.text());
    let sign = i32::from(matches!(edit, Edit::Paste { .. })) - i32::from(matches!(edit, Edit::Delete { .. }));
    let is_deleted = |it: &&Item| {
        sign < 0 && !it.targets.is_empty() && !after.text().contains(&text_of(before, drawn, it.element))
    };
    let arrows = drawn
        .items
        .iter()
        .filter(is_deleted)
        .filter(|it| !text_of(before, drawn, item.element).contains(&text_of(before, drawn, it.element)));
    for changed in arrows.chain([item]) {
        asides(&text_of(before, drawn, changed.element))
            .into_iter()
            .for_each(|(it, count)| *expected.entry(it).or_default() += sign * count);
    }
    expected.retain(|_, count| *count != 0);
    assert_eq!(asides(after.text()), expected, "{context}");

    let undo = match edit {
        Edit::Set { element, name, .. } => {
            let old = drawn.elements[*element].attributes.iter().find(|it| it.0 == *name);
            old.is_none().then(|| Edit::Set { element: *element, name: name.clone(), value: String::new() })
        }
        Edit::Rename { element, .. } if item.kind.is_state() && !item.name.starts_with('(') => {
            Some(Edit::Rename { element: *element, name: item.name.clone() })
        }
        Edit::Pin { .. } if drawn.items.iter().all(|it| !it.is_pinned) && !before.text().contains("draw") => {
            Some(Edit::Unpin { element: 0 })
        }
        _ => None,
    };
    undo.iter().for_each(|undo| assert_eq!(edited(after, undo).unwrap().text(), before.text(), "{context}"));
    if matches!(edit, Edit::Rename { .. } | Edit::Pin { .. } | Edit::Extract { .. }) {
        assert!(loads(after) || !loads(before), "{context}");
    }
}

/// Gives how many edits were made, of those that were tried.
fn edit_at_random(files: Vec<Source>, tries: usize) -> usize {
    let mut made = 0;
    for (mut source, seed) in files.into_iter().zip(1..) {
        let (mut stream, mut drawn) = (Seed(seed).stream(), diagram(&source));
        for number in 0..tries {
            let item = pick(&mut stream, &drawn.items[usize::from(drawn.items.len() > 1)..]);
            let edit = random_edit(&mut stream, &source, &drawn, item, number);
            match edited(&source, &edit) {
                Err(problem) => assert!(
                    !problem.message.contains("would break"),
                    "{edit:?}: {problem}\n{}",
                    source.text()
                ),
                Ok(after) => {
                    check(&source, &drawn, item, &edit, &after);
                    // What used a tree that is deleted is left for the designer to mend.
                    let (may_break, broken) = (
                        item.kind == ItemKind::Tree && matches!(edit, Edit::Delete { .. }),
                        broken_references(&drawn),
                    );
                    (drawn, source, made) = (diagram(&after), after, made + 1);
                    assert!(
                        may_break || broken > 0 || broken_references(&drawn) == 0,
                        "{edit:?}\n{}",
                        source.text()
                    );
                    assert_readable(&drawn, source.text());
                }
            }
        }
    }
    made
}

#[test]
fn random_edits_of_the_shipped_brains_change_only_what_they_must() {
    assert!(edit_at_random(shipped(), 16) > 100);
}

#[test]
fn random_edits_of_untidy_files_change_only_what_they_must() {
    let untidy = [Source::new("untidy.scxml", UNTIDY_CHART), Source::new("untidy.xml", UNTIDY_TREE)];
    assert!(edit_at_random(untidy.iter().cycle().take(60).cloned().collect(), 20) > 500);
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn random_edits_of_the_public_charts_and_trees_change_only_what_they_must() {
    let made = edit_at_random(["scxml", "scxml-more"].into_iter().flat_map(public).collect(), 20)
        + edit_at_random(public("trees"), 60);
    println!("{made} edits");
    assert!(made > 1500);
}
