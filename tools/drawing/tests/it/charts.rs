use serde_json::{Value, json};

use crate::{File, diagram};

const GUARD: &str = r#"<scxml xmlns:qt="urn:qt" initial="Calm">
	<state id="Calm">
		<qt:editorinfo geometry="1;2"/>
		<!-- Most of the night. -->
		<state id="Walk"> <!-- slowly -->
			<transition event='tired' target="Rest"/>
		</state>
		<state id="Rest"/>
		<transition cond="In('Rest') &amp;&amp; loud" target="Alert"/>
	</state>

	<state id="Alert">
		<transition event="done.state.Calm" target="Rest"/>
	</state>
</scxml>
"#;

/// The chart after an edit must be the old one with only these changes.
fn assert_edit(edit: Value, changes: &[(&str, &str)]) {
    let expected = changes.iter().fold(GUARD.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    });
    assert_eq!(File::new("guard.scxml", GUARD).edit(edit).text(), expected);
}

#[test]
fn a_chart_that_is_drawn_from_an_empty_file_reads_as_if_it_were_typed() {
    let mut file = File::new("new.scxml", "<!-- Mine. -->");
    let act = |action| json!({"type": "addToBlock", "element": "@Walk", "block": "onentry", "tag": "do", "attributes": [["action", action]]});
    for name in ["Walk", "Hit"] {
        file.edit(json!({"type": "add", "slot": {"inside": 0}, "tag": "state", "attributes": []}));
        file.edit(json!({"type": "rename", "element": "@State", "name": name}));
    }
    file.edit(json!({"type": "connect", "from": "@Walk", "to": "@Hit"}))
        .edit(json!({"type": "set", "element": "@Walk → Hit", "name": "cond", "value": "near && hp < \"3\""}))
        .edit(json!({"type": "set", "element": "@Walk → Hit", "name": "event", "value": "hit"}))
        .edit(act("face(hero)"));
    assert!(file.text().contains("    <onentry><do action=\"face(hero)\"/></onentry>\n"));
    file.edit(act("stop()"))
        .edit(json!({"type": "addToBlock", "element": 0, "block": "datamodel", "tag": "data", "attributes": [["id", "hp"]]}))
        .edit(json!({"type": "wrap", "element": "@Hit", "tag": "state", "attributes": []}))
        .edit(json!({"type": "add", "slot": {"after": "@Hit"}, "tag": "history", "attributes": []}))
        .edit(json!({"type": "setKind", "element": "@History", "kind": "deepHistory"}))
        .edit(json!({"type": "setKind", "element": "@Hit", "kind": "final"}));
    let expected = r#"<!-- Mine. -->
<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
  <datamodel>
    <data id="hp"/>
  </datamodel>

  <state id="Walk">
    <onentry>
      <do action="face(hero)"/>
      <do action="stop()"/>
    </onentry>
    <transition event="hit" cond="near &amp;&amp; hp &lt; &quot;3&quot;" target="Hit"/>
  </state>

  <state id="State">
    <final id="Hit"/>
    <history id="History" type="deep"/>
  </state>
</scxml>
"#;
    assert_eq!(file.text(), expected);
}

#[test]
fn renaming_mends_every_reference() {
    assert_edit(json!({"type": "rename", "element": "@Rest", "name": "Doze"}), &[("Rest", "Doze")]);
    assert_edit(json!({"type": "rename", "element": "@Calm", "name": "Ruhig_ü"}), &[("Calm", "Ruhig_ü")]);
    for name in ["Walk", "two words", ""] {
        File::new("guard.scxml", GUARD).refusal(json!({"type": "rename", "element": "@Rest", "name": name}));
    }
}

#[test]
fn a_value_keeps_its_quotes() {
    let edit = json!({"type": "set", "element": "@Walk → Rest", "name": "event", "value": "it's"});
    assert_edit(edit, &[("'tired'", "'it&apos;s'")]);
}

#[test]
fn a_moved_state_takes_its_comments_and_its_parent_still_starts_where_it_did() {
    let walk = &GUARD[GUARD.find("\t\t<!-- Most").unwrap()..GUARD.find("\t\t<state id=\"Rest\"").unwrap()];
    assert_edit(
        json!({"type": "move", "element": "@Walk", "slot": {"after": "@Rest"}, "at": null}),
        &[
            (walk, ""),
            ("\"Rest\"/>\n\t\t<tr", &format!("\"Rest\"/>\n{walk}\t\t<tr")),
            ("id=\"Calm\"", "id=\"Calm\" initial=\"Walk\""),
        ],
    );
    let outdented = walk.replace("\t\t<", "\t<");
    assert_edit(
        json!({"type": "move", "element": "@Walk", "slot": {"inside": 0}, "at": null}),
        &[(walk, ""), ("</scxml>", &format!("\n{outdented}</scxml>"))],
    );
}

#[test]
fn a_state_that_leaves_is_no_longer_its_parents_initial_one() {
    let mut file = File::new("guard.scxml", GUARD);
    assert!(
        file.edit(json!({"type": "setInitial", "element": "@Rest"}))
            .text()
            .contains(r#"id="Calm" initial="Rest""#)
    );
    file.edit(json!({"type": "move", "element": "@Rest", "slot": {"inside": "@Alert"}, "at": null}));
    assert!(file.text().contains("<state id=\"Calm\">"));
}

#[test]
fn deleting_a_state_deletes_the_arrows_into_it() {
    assert_edit(
        json!({"type": "delete", "element": "@Rest"}),
        &[
            ("\t\t<state id=\"Rest\"/>\n", ""),
            ("\t\t\t<transition event='tired' target=\"Rest\"/>\n", ""),
            (">\n\t\t<transition event=\"done.state.Calm\" target=\"Rest\"/>\n\t</state>", "/>"),
        ],
    );
}

#[test]
fn a_pasted_copy_gets_free_ids_and_keeps_its_own_arrows() {
    let calm =
        &GUARD[GUARD.find("\t<state id=\"Calm").unwrap()..GUARD.find("\n\t<state id=\"Alert").unwrap()];
    let copy =
        ["Calm", "Walk", "Rest"].iter().fold(calm.to_owned(), |text, id| text.replace(id, &format!("{id}2")));
    assert_edit(
        json!({"type": "paste", "slot": {"inside": 0}, "text": calm}),
        &[("</scxml>", &format!("\n{copy}</scxml>"))],
    );
}

#[test]
fn an_edit_that_makes_no_sense_says_why() {
    let mut file = File::new("guard.scxml", GUARD);
    for (edit, reason) in [
        (
            json!({"type": "move", "element": "@Calm", "slot": {"inside": "@Walk"}, "at": null}),
            "inside itself",
        ),
        (json!({"type": "setKind", "element": "@Walk", "kind": "final"}), "cannot hold this `transition`"),
        (
            json!({"type": "add", "slot": {"inside": 0}, "tag": "history", "attributes": []}),
            "whose children it remembers",
        ),
        (json!({"type": "paste", "slot": {"inside": 0}, "text": "milk, eggs"}), "holds no states"),
        (json!({"type": "paste", "slot": {"inside": 0}, "text": "<state>"}), "not well-formed"),
        (json!({"type": "set", "element": 1, "name": "a=\"b\" c", "value": "d"}), "cannot be a name"),
        (json!({"type": "set", "element": 1, "name": "a", "value": "\u{1}"}), "would break the file"),
        (json!({"type": "delete", "element": 99}), "not in the file"),
    ] {
        let refusal = file.refusal(edit);
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn places_are_counted_as_the_page_counts_them() {
    let file = File::new("a.scxml", "<scxml><!-- é😀 --><state id=\"a\"/></scxml>");
    assert_eq!(diagram(&file.0).elements[1].span, [19, 34]);
}

#[test]
fn a_long_paste_keeps_its_order_and_its_own_arrows() {
    let chain = |from: usize| -> String {
        let state = |it| {
            format!(
                "  <state id=\"s{it}\"><transition event=\"done.state.s{it}\" target=\"s{}\"/></state>\n",
                from + (it + 1) % 150
            )
        };
        (from..from + 150).map(state).collect()
    };
    let chart = |inside: &str| format!("<scxml>\n<state id=\"top\">\n{inside}</state>\n</scxml>");
    let (arrow, source) =
        ("  <transition event=\"e\"/>\n", cunning_core::Source::new("a.scxml", &chart(&chain(0))));
    let paste = json!({"type": "paste", "slot": {"inside": 1}, "text": chain(0) + arrow});
    let edited = cunning_drawing::edit(&source, &[], &serde_json::from_value(paste).unwrap()).unwrap();
    assert_eq!(edited.text, chart(&[arrow, &chain(0), &chain(150)].concat()));
    assert_eq!(edited.focus, edited.text.find("<state id=\"s299"));
}
