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

#[test]
fn ids_of_sends_and_invokes_and_a_charts_own_events_are_renamed() {
    let chart = |inside: &str| format!("<scxml><state>{inside}</state></scxml>");
    for inside in [
        r#"<onentry><send id="‸§" event="old" delay="1s"/><cancel sendid="§"/><cancel sendidexpr="'§'"/></onentry>"#,
        r##"<invoke id="‸§" src="t.xml"/><transition event="done.invoke.§.failure done.invoke.§ old"><send target="#_§"/></transition>"##,
        r#"<transition event="§ §.* older" cond="'§' == _event.name"><raise event="‸§"/><log expr="'old'"/></transition>"#,
    ] {
        renames(&[("a.scxml", &chart(inside))]);
    }
}

#[test]
fn what_an_invoke_passes_is_renamed_on_both_sides() {
    let outer = r#"<scxml><datamodel><data id="old"/></datamodel><state>
        <invoke src="in/b.scxml"><param name="§" expr="old"/></invoke></state></scxml>"#;
    renames(&[
        ("in/b.scxml", r#"<scxml><datamodel><data id="‸§"/></datamodel></scxml>"#),
        ("a.scxml", outer),
    ]);
    renames(&[
        ("in/b.xml", r#"<root><BehaviorTree ID="T"><walkTo place="{‸§}"/></BehaviorTree></root>"#),
        ("a.scxml", &outer.replace("b.scxml", "b.xml")),
        ("in/c.asl", r#"+!go <- run_tree("b.xml", [§(3)]); run_tree("c.xml", [old(3)])."#),
        ("cunning.toml", "[brains.b]\nfile = \"in/b.xml\"\noptions = { § = { min = 0 } }"),
    ]);
}

#[test]
fn a_tree_is_renamed_in_the_files_that_include_it_and_no_others() {
    renames(&[
        ("parts/lib.xml", r#"<root><BehaviorTree ID="‸§"><Sleep name="old"/></BehaviorTree></root>"#),
        (
            "a.xml",
            r#"<root><include path="parts/lib.xml"/><BehaviorTree ID="A"><SubTree ID="§"/></BehaviorTree></root>"#,
        ),
        (
            "b.xml",
            r#"<root><include path="./parts/../parts/lib.xml"/><BehaviorTree ID="B"><§></§></BehaviorTree></root>"#,
        ),
        (
            "c.xml",
            r#"<root main_tree_to_execute="old"><BehaviorTree ID="old"><Sleep/></BehaviorTree></root>"#,
        ),
    ]);
}

#[test]
fn a_key_is_renamed_on_its_own_blackboard_and_on_those_that_share_it() {
    renames(&[(
        "a.xml",
        r#"<root BTCPP_format="4" main_tree_to_execute="A"><BehaviorTree ID="A"><Sequence _skipIf="§ < 1 && 'old' == x">
  <Script code="‸§ := §.x + 1"/><SetBlackboard value="old" output_key="§"/><FindCover spot="§" near="{§ + 1}"/>
  <SubTree ID="Own" old="{ § }"/><SubTree ID="Shared" _autoremap="true"/></Sequence></BehaviorTree>
<BehaviorTree ID="Own"><walkTo place="{old}" _while="@§"/></BehaviorTree>
<BehaviorTree ID="Shared"><walkTo place="{§}"/></BehaviorTree>
<TreeNodesModel><SubTree ID="A"><input_port name="§"/></SubTree></TreeNodesModel></root>"#,
    )]);
}

#[test]
fn a_key_that_is_only_implied_is_written_out() {
    let tree = |a: &str, b: &str| {
        format!(
            r#"<root BTCPP_format="4"><BehaviorTree ID="A">{a}</BehaviorTree><BehaviorTree ID="B">{b}</BehaviorTree></root>"#
        )
    };
    for ([a, b], after) in [
        (
            [r#"<SubTree ID="B" k="{‸=}"/>"#, r#"<Sleep msec="{k}"/>"#],
            [r#"<SubTree ID="B" k="{z}"/>"#, r#"<Sleep msec="{k}"/>"#],
        ),
        (
            [r#"<SubTree ID="B" k="{=}"/>"#, r#"<Sleep msec="{‸k}"/>"#],
            [r#"<SubTree ID="B" z="{k}"/>"#, r#"<Sleep msec="{z}"/>"#],
        ),
        ([r#"<FindCover _post="‸range := 1"/>"#, ""], [r#"<FindCover near="{z}" _post="z := 1"/>"#, ""]),
    ] {
        assert_eq!(renamed(&[("a.xml", &tree(a, b))], "z"), Ok(vec![tree(after[0], after[1])]));
    }
    refuses(
        ("a.xml", &tree(r#"<SubTree ID="B" _autoremap="true" _post="‸k := 1"/>"#, r#"<Sleep msec="{k}"/>"#)),
        "_k",
        "something else",
    );
}

#[test]
fn a_goal_is_renamed_by_its_arity_in_includes_mail_strings_and_trees() {
    renames(&[
        (
            "lib.asl",
            "@old +!‸§(X) : old(X) <- !old; .print(old, \"old\"). // !old(1)\n-!§(_) <- say(old(1)).",
        ),
        (
            "a.asl",
            "{ include(\"lib.asl\", n) }\n!n::§(1).\n+b <- !!§(f(1, 2)); .drop_desire(§(_)); .at(\"now +1 s\", \"+!§(2)\").",
        ),
        ("t.xml", r#"<root><BehaviorTree><Achieve file="a.asl" goal="§(max(1, 2))"/></BehaviorTree></root>"#),
        ("other.asl", "!old(1).\n+!old(X)."),
    ]);
    renames(&[("a.asl", "+!‸§."), ("b.asl", "+go <- .send(a, achieve, §); .send(a, tell, old).")]);
    // A host loads these two as one brain.
    renames(&[("a.asl", "!help.\n‸§(1)."), ("b.asl", "+!help : §(X)."), ("c.asl", "old(1).")]);
}

#[test]
fn a_belief_and_a_variable_of_a_plan_are_renamed() {
    renames(&[(
        "a.asl",
        "‸§(1).\nok :- not ~§(2) & .count(§(_), N).\n+§(X)[source(s)] : §(Y) <- -+§(X); ?§(Z); if (§(3)) { -§(3) }; old(1); !old(1).",
    )]);
    renames_as(&[("a.asl", "+!a(‸§) : b(§) <- .print(\"Old\", §).\n+!a(Old).")], ["Old", "New"]);
    refuses(("a.asl", "+‸sees(X)."), "saw", "the game's word");
    refuses(("a.asl", "+!‸a. +!b."), "b", "already used");
    refuses(("a.asl", "+!‸a."), "A", "cannot be");
    refuses(("a.asl", "+!a(‸X, Y)."), "Y", "already used");
}

#[test]
fn a_helper_is_renamed_but_not_a_tuple() {
    renames(&[(
        "a.rsp",
        "reaction(out(old(X)), §(X), (not(§(1)), out(old(X)), old)). % old(1)\n‸§(X) :- rd(a(old(X))), §(2).",
    )]);
    refuses(("a.rsp", "reaction(out(a), true, out(‸b))."), "c", "know a tuple by its name");
    refuses(("a.rsp", "‸a(_) :- G = a(1), call(G)."), "c", "may be a call or may be data");
    refuses(("a.rsp", "‸a(_)."), "out", "built-in");
}

#[test]
fn the_names_of_weights_are_renamed_and_quoted_where_they_must_be() {
    for file in [
        "abilities = { ‸§ = 1 }\n[a.old]\nneeds = \"§\"\nwhen = \"can('§') && can(\\\"§\\\") && old\"",
        "[dials]\n§ = [1]\n[a.b]\nold = '‸§ * 2' # old\nc = { input = \"\"\"\n§\"\"\" }",
        "[a]\nscenarios = { ‸§ = 1 }\nx.y = \"scenario('§')\"\n[b]\nx.y = \"scenario('old')\"",
    ] {
        renames(&[("a.weights.toml", file)]);
    }
    let tree = r#"<root><BehaviorTree><Choose file="w.toml" choice="mood"><Sleep name="nap"/><Sleep/></Choose></BehaviorTree></root>"#;
    let weights = "[mood]\nnap.base = 1\nSleep.boosts = { \"nap\" = 1 }\n[other]\nnap.base = 1";
    let after = |old: &str, name| {
        renamed(&[("w.toml", &weights.replacen(old, &format!("‸{old}"), 1)), ("t.xml", tree)], name).unwrap()
    };
    assert_eq!(after("mood", "m"), [weights.replace("mood", "m"), tree.replace("mood", "m")]);
    assert_eq!(
        after("Sleep", "s"),
        [weights.replace("Sleep", "s"), tree.replace("<Sleep/>", "<Sleep name=\"s\"/>")]
    );
    let quoted = weights.replacen("nap", "\"Let's é\"", 1).replace("\"nap\"", "\"Let's é\"");
    assert_eq!(after("nap", "Let's é"), [quoted, tree.replace("nap", "Let's é")]);
    refuses(("w.toml", "[stance]\n‸bold.base = 1"), "x", "the game's word");
}

#[test]
fn a_solution_is_renamed_in_every_row_and_in_the_tree_that_chooses_by_it() {
    let tree = r#"<root><BehaviorTree><Choose file="mood.cases.csv" choice="mood"><Sleep name="§"/></Choose></BehaviorTree></root>"#;
    renames(&[
        ("mood.cases.csv", "old title\n_note;Solution\nold;‸§\n\"a;\"\"b\";\"§\"\n;older"),
        ("t.xml", tree),
    ]);
    assert_eq!(
        renamed(&[("a.csv", "solution,x\n‸a,1")], "b, c"),
        Ok(vec!["solution,x\n\"b, c\",1".to_owned()])
    );
}

#[test]
fn a_row_of_a_rules_file_is_renamed_where_it_is_referred_to() {
    let rules = "first = \"§\"\n[moves]\n‸§ = { look = \"hook\" }\nkick = { look = \"jab\" }\n[classes.a]\nmoves = [\"kick\", \"§\"]";
    renames_as(&[("r.toml", rules)], ["jab", "poke"]);
    refuses(("r.toml", "‸speed = 3"), "pace", "reads it by that name");
}
