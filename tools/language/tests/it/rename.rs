//! In these files, `§` stands for the name: it is `old` before the rename and `new` after, and nothing else changes.

use cunning_core::Source;
use cunning_language::{FileEdit, rename_in_file};

use crate::marked::marked;

fn renamed(files: &[(&str, &str)], name: &str) -> Result<Vec<String>, String> {
    let it = marked(files);
    let edits = it.analysis.rename(it.at, name).map_err(|problem| problem.message)?;
    let after = |source: &Source| {
        edits.iter().find(|edit| edit.source == *source).map_or(source.clone(), FileEdit::apply)
    };
    Ok(it.sources.iter().map(|source| after(source).text().to_owned()).collect())
}

#[track_caller]
fn renames_as(files: &[(&str, &str)], [old, new]: [&str; 2]) {
    let before: Vec<String> = files.iter().map(|file| file.1.replace('§', old)).collect();
    let named: Vec<(&str, &str)> = files.iter().zip(&before).map(|(file, text)| (file.0, &**text)).collect();
    let wanted: Vec<String> = files.iter().map(|file| file.1.replace('§', new).replace('‸', "")).collect();
    assert_eq!(renamed(&named, new), Ok(wanted));
}

#[track_caller]
fn renames(files: &[(&str, &str)]) {
    renames_as(files, ["old", "new"]);
}

#[track_caller]
fn refuses(file: (&str, &str), name: &str, reason: &str) {
    let refusal = renamed(&[file], name).unwrap_err();
    assert!(refusal.contains(reason), "{refusal}");
}

#[test]
fn a_state_is_renamed_wherever_its_chart_names_it_and_nowhere_else() {
    renames(&[(
        "a.scxml",
        r#"<scxml initial="§" xmlns:qt="urn:qt"><!-- é <state id="old"/> -->
  <datamodel><data id="old" expr="In('§') ? 'old' : 'é'"/></datamodel>
  <state id="‸§"><qt:editorinfo id="old" target="old"/>
    <transition event="done.state.§ done.state.§.* old" target="other  §" cond="old &lt; 2 &amp;&amp; In(&quot;§&quot;)"/>
    <transition cond="_event.name == 'done.state.§'"><script><![CDATA[old = In("§") // In('old')
    ]]></script></transition>
    <invoke><content><scxml initial="old"><state id="old"/></scxml></content></invoke>
  </state>
  <history id="other"><transition target=' § '/></history>
</scxml>"#,
    )]);
}

#[test]
fn a_variable_is_renamed_but_not_a_member_a_key_or_a_function_of_its_name() {
    renames(&[(
        "a.scxml",
        r#"<scxml><datamodel><data id="§‸">[1]</data><data id="b">{"old": §, old: b ? § : 0}</data></datamodel>
  <state id="old"><onentry><assign location="§[0].old" expr="§.length + b.old + old(§) + _event.data.old"/>
    <script>§.push('old'); var c = §</script><foreach array="§" item="i"/>
    <send event="e" idlocation="§"><param name="old" location="§"/></send></onentry></state></scxml>"#,
    )]);
}

#[test]
fn a_word_of_a_namelist_becomes_a_param_so_that_the_receiver_sees_no_change() {
    let chart = |send: &str| {
        format!(
            r#"<scxml><datamodel><data id="‸a"/></datamodel><state><onentry>{send}</onentry></state></scxml>"#
        )
    };
    for (before, after) in [
        (r#"<send event="e" namelist="a"/>"#, r#"<send event="e"><param name="a" location="z"/></send>"#),
        (
            r#"<send namelist="a b" event="e"></send>"#,
            r#"<send namelist="b" event="e"><param name="a" location="z"/></send>"#,
        ),
        (r#"<send namelist="b a"/>"#, r#"<send namelist="b"><param name="a" location="z"/></send>"#),
    ] {
        assert_eq!(renamed(&[("a.scxml", &chart(before))], "z"), Ok(vec![chart(after).replace("‸a", "z")]));
    }
}

#[test]
fn one_file_is_renamed_with_no_host_and_a_bad_name_is_refused() {
    let text = r#"<root main_tree_to_execute="Go"><BehaviorTree ID="Go"><Go/></BehaviorTree>
<BehaviorTree ID="B"><SubTree ID="Go"/></BehaviorTree><TreeNodesModel><SubTree ID="Go"/></TreeNodesModel></root>"#;
    let (source, at) = (Source::new("a.xml", text), text.find("ID=\"Go").unwrap() + 4);
    let splices = rename_in_file(&source, at, "Go on").unwrap();
    assert_eq!(
        FileEdit { source: source.clone(), splices }.apply().text(),
        text.replace("\"Go\"", "\"Go on\"")
    );
    for (name, reason) in
        [("B", "already used, at a.xml:2"), ("", "cannot be"), ("a<b", "cannot be"), ("Sequence", "built-in")]
    {
        let refusal = rename_in_file(&source, at, name).unwrap_err().message;
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_chart_refuses_a_name_that_is_illegal_or_would_hide_another() {
    let chart = r#"<scxml><datamodel><data id="n" expr="speed"/></datamodel><state id="A"/><state id="B">
        <transition event="go go.fast hit"><raise event="go"/></transition></state></scxml>"#;
    for (place, name, reason) in [
        ("A", "B", "already used"),
        ("A", "two words", "cannot be"),
        ("A", "it's", "cannot be"),
        ("n\"", "1st", "cannot be"),
        ("n\"", "true", "cannot be"),
        ("n\"", "health", "the game's words"),
        ("n\"", "timeInState", "built-in"),
        ("n\"", "speed", "would mean something else"),
        ("hit", "ouch", "the game's word"),
        ("go\"", "run", "the start of another's"),
        ("state", "x", "do not define"),
    ] {
        refuses(("a.scxml", &chart.replacen(place, &format!("‸{place}"), 1)), name, reason);
    }
}
