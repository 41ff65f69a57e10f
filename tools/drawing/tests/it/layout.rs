use cunning_core::Source;
use cunning_drawing::{Diagram, Item, ItemKind, Rect};
use serde_json::json;

use crate::{File, diagram, public, shipped};

fn holds(outer: Rect, inner: Rect) -> bool {
    outer.union(inner) == outer
}

fn is_on_the_border([x, y]: [i32; 2], item: &Item) -> bool {
    let rect = item.rect;
    let is_level = [rect.y, rect.y + item.header, rect.bottom()].contains(&y);
    holds(rect, Rect { x, y, width: 0, height: 0 }) && (is_level || x == rect.x || x == rect.right())
}

/// No box overlaps another that does not hold it, and each arrow joins its ends without passing through any writing.
pub fn assert_readable(diagram: &Diagram, context: &str) {
    let items = &diagram.items;
    let written = |item: &Item| Rect {
        height: if item.kind == ItemKind::Transition { item.rect.height } else { item.header },
        ..item.rect
    };
    let is_row_of =
        |row: &Item, state| row.kind == ItemKind::Transition && row.targets.is_empty() && row.parent == state;
    for (index, item) in items.iter().enumerate().skip(1) {
        let name = format!("{} in {context}", item.name);
        assert!(holds(diagram.bounds, item.rect), "{name} is off the sheet");
        assert!(
            !item.kind.is_state() || item.parent == 0 || holds(items[item.parent].rect, item.rect),
            "{name}"
        );
        for (number, other) in items.iter().enumerate().skip(index + 1) {
            let is_nested = [(item, other), (other, item)]
                .iter()
                .any(|(outer, inner)| holds(outer.rect, inner.rect) && !written(outer).overlaps(inner.rect));
            let is_apart = !item.rect.overlaps(other.rect) || is_nested || is_row_of(other, index);
            assert!(is_apart, "{name} overlaps {} ({number})", other.name);
        }
        let others = [item.parent].into_iter().chain(item.targets.iter().copied());
        assert_eq!(
            item.paths.len(),
            if item.targets.is_empty() { item.paths.len().min(1) } else { others.clone().count() }
        );
        for (path, other) in item.paths.iter().zip(others) {
            let ends = [path[0], path[path.len() - 1]];
            for end in [item, &items[other]] {
                assert!(ends.iter().any(|&point| is_on_the_border(point, end)), "{name} misses {}", end.name);
            }
            for pair in path.windows(2) {
                let [from, to] = [pair[0], pair[1]].map(|[x, y]| Rect { x, y, width: 0, height: 0 });
                assert!(from.x == to.x || from.y == to.y, "{name} slants");
                let crossed = items[1..].iter().find(|other| written(other).overlaps(from.union(to)));
                assert!(crossed.is_none(), "{name} runs through {}", crossed.unwrap().name);
            }
        }
    }
}

#[test]
fn the_shipped_brains_have_no_overlaps_and_are_always_drawn_alike() {
    for source in shipped() {
        let drawn = diagram(&source);
        assert_readable(&drawn, source.name());
        // Another thread remembers no layout.
        assert_eq!(drawn.svg, std::thread::spawn(move || diagram(&source).svg).join().unwrap());
        roxmltree::Document::parse(&drawn.svg).unwrap();
    }
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn the_public_charts_and_trees_have_no_overlaps() {
    for source in ["scxml", "scxml-more", "trees"].into_iter().flat_map(public) {
        assert_readable(&diagram(&source), source.name());
    }
}

#[test]
fn five_hundred_states_have_no_overlaps_whether_flat_or_nested() {
    let state = |number: usize| {
        let [next, far] =
            [(number + 1) % 500, if number.is_multiple_of(7) { number * 37 % 500 } else { number / 20 * 20 }];
        format!(
            r#"<state id="s{number}"><transition event="on" target="s{next}"/><transition cond="hp &lt; 3" target="s{far}"/></state>"#
        )
    };
    let group = |group: usize| (20 * group..20 * group + 20).map(state).collect::<String>();
    let nested =
        (0..25).map(|number| format!(r#"<state id="g{number}">{}</state>"#, group(number))).collect();
    for states in [(0..25).map(group).collect::<String>(), nested] {
        let drawn = diagram(&Source::new("large.scxml", &format!("<scxml>{states}</scxml>")));
        assert_readable(&drawn, "a large chart");
        assert!(drawn.bounds.width.max(drawn.bounds.height) < 10_000, "{:?}", drawn.bounds);
    }
}

#[test]
fn what_was_moved_stays_there_when_the_text_is_edited_elsewhere() {
    for (name, moved, from, to) in [
        (
            "enemy.scxml",
            "Wander",
            r#"<state id="Enter">"#,
            r#"<state id="New"><transition target="Hit"/></state><state id="Enter">"#,
        ),
        ("thief.xml", "Steal", "<isWatched/>", r#"<isWatched/><Sleep msec="1"/><Sleep msec="2"/>"#),
    ] {
        let mut file = File(shipped().into_iter().find(|it| it.name().ends_with(name)).unwrap());
        let corner = |file: &File, name: &str| {
            let drawn = diagram(&file.0);
            assert_readable(&drawn, name);
            drawn.items.iter().find(|item| item.name == name).map(|item| [item.rect.x, item.rect.y]).unwrap()
        };
        let (before, [x, y]) = (file.text().to_owned(), corner(&file, moved));
        let at = [x - 2000, y + 130];
        file.edit(json!({"type": "pin", "element": format!("@{moved}"), "at": at}));
        assert_eq!(corner(&file, moved), at);
        assert!(file.text().contains(from));
        let elsewhere = File::new(name, &file.text().replace(from, to).replace(moved, "Renamed"));
        assert_eq!(corner(&elsewhere, "Renamed"), at);
        assert_eq!(file.edit(json!({"type": "unpin", "element": 0})).text(), before);
    }
}

#[test]
fn what_a_user_wrote_stays_text_in_the_svg() {
    let chart = r#"<scxml><state id="&lt;script&gt;"><transition cond="'&lt;/svg&gt;' &amp;&amp; x"/></state></scxml>"#;
    let svg = diagram(&Source::new("<b>\u{1}.scxml", chart)).svg;
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> =
        document.descendants().filter(|it| it.has_tag_name("text")).filter_map(|it| it.text()).collect();
    assert_eq!(texts, ["<script>", "['</svg>' && x]"]);
}

#[test]
fn a_drawing_past_the_limit_is_refused_and_absurd_pins_do_no_harm() {
    let crowd = Source::new("crowd.scxml", &format!("<scxml>{}</scxml>", "<state/>".repeat(10_001)));
    assert!(cunning_drawing::draw(&crowd, &[]).unwrap_err().message.contains("at most 10000"));
    let far = r#"<scxml xmlns:d="urn:cunning:drawing"><state id="a" d:at="-99999 99999"><transition target="b"/></state>
        <state id="b" d:at="99999 -99999"/><state id="c" d:at="1e99 NaN"/></scxml>"#;
    let drawn = diagram(&Source::new("far.scxml", far));
    assert_eq!(
        drawn.items.iter().map(|item| item.is_pinned).collect::<Vec<_>>(),
        [false, true, false, true, false]
    );
    assert_eq!(drawn.items[2].paths.len(), 2);
}
