//! Most of these texts are half typed.

use crate::marked::marked;

/// The labels, and the text that one would replace.
fn offered(files: &[(&str, &str)]) -> (Vec<String>, String) {
    let it = marked(files);
    let Some(found) = it.analysis.complete(it.at) else { return Default::default() };
    (
        found.options.into_iter().map(|option| option.label).collect(),
        it.sources[0].text()[found.from..it.at].to_owned(),
    )
}

/// `wanted` lists labels that must be there and, after `-`, those that must not. If it is empty, none may be.
#[track_caller]
fn offers(files: &[(&str, &str)], typed: &str, wanted: &str) {
    let (labels, replaced) = offered(files);
    assert_eq!((&*replaced, labels.is_empty()), (typed, wanted.is_empty()), "{} has {labels:?}", files[0].1);
    for label in wanted.split_whitespace() {
        let bare = label.trim_start_matches('-');
        assert_eq!(
            labels.iter().any(|it| it == bare),
            bare == label,
            "{label}: {} has {labels:?}",
            files[0].1
        );
    }
}

#[test]
fn charts() {
    for (inside, typed, wanted) in [
        ("<tra‸", "tra", "transition state -data"),
        ("<onentry><‸</onentry>", "", "do raise -state"),
        ("<onentry></on‸", "on", "onentry -state"),
        (r#"<transition event="a" ‸/>"#, "", "cond target -event"),
        (r#"<transition target="A É‸"#, "É", "A Étoile -Inner"),
        (r#"<transition target="‸ cond="x"/>"#, "", "A Étoile"),
        (
            r#"<transition event="‸"/>"#,
            "",
            "hit walkTo.done done.state.Étoile error.execution -strike.done -done.state.A",
        ),
        (
            r#"<transition cond="'é' &lt; 1 &amp;&amp; hea‸"#,
            "hea",
            "health gap n timeInState In clamp -walkTo",
        ),
        (r#"<transition cond="_event.da‸"/>"#, "_event.da", "_event.data.damage"),
        (r#"<transition cond="In(&apos;É‸"/>"#, "É", "Étoile -health"),
        (r#"<transition cond="n > 1.‸"/>"#, "", ""),
        (r#"<onentry><do action="w‸"/>"#, "w", "walkTo -health -n"),
        (r#"<onentry><do action="strike('‸')"/>"#, "", "jab kick -health"),
        (r#"<onentry><assign location="‸"/>"#, "", "n -health"),
        ("<onentry><script>n = 1; s‸</script>", "s", "strike seesThief n"),
        ("<onentry><script>// s‸\n</script>", "", ""),
        (r#"<history type="‸"/>"#, "", "shallow deep"),
        (r#"<invoke src="‸"/>"#, "", "in/t.xml -p.asl"),
        (r#"<invoke src="in/t.xml"><param name="‸"/>"#, "", "spot"),
        ("<!-- <tra‸ -->", "", ""),
    ] {
        let chart = format!(
            "<scxml><datamodel><data id=\"n\"/></datamodel><state id=\"A\">{inside}\n</state>\n<state id=\"Étoile\"><final/>\
             <invoke><content><scxml><state id=\"Inner\"/></scxml></content></invoke></state></scxml>"
        );
        let tree = r#"<root><BehaviorTree ID="T"><walkTo place="{spot}"/></BehaviorTree></root>"#;
        offers(&[("d/a.scxml", &chart), ("d/in/t.xml", tree), ("d/p.asl", "")], typed, wanted);
    }
}

#[test]
fn trees() {
    for (inside, typed, wanted) in [
        ("<Fi‸", "Fi", "FindCover walkTo on_hit seesThief Sequence SubTree -sees"),
        (r#"<FindCover near="1" ‸/>"#, "", "spot name _skipIf -near"),
        ("<health ‸/>", "", "result"),
        ("<Repeat ‸>", "", "num_cycles"),
        (r#"<SubTree ID="‸"/>"#, "", "Other Library"),
        (r#"<SubTree ID="Other" ‸/>"#, "", "theirs _autoremap -mine -ID"),
        (r#"<walkTo place="{m‸"#, "m", "mine health -theirs"),
        (r#"<walkTo place="‸"/>"#, "", "{mine} {health}"),
        (r#"<strike move="‸"/>"#, "", "jab kick -{mine}"),
        (r#"<Script code="a < 1 && m‸"/>"#, "m", "mine gap abs"),
        (r#"<Precondition else="‸">"#, "", "SUCCESS FAILURE"),
        (r#"<Choose file="w.toml" choice="‸">"#, "", "mood"),
        (r#"<Choose file="w.toml" choice="mood"><Sleep name="‸"/></Choose>"#, "", "nap"),
        (r#"<Achieve file="p.asl" goal="‸"/>"#, "", "fetch"),
    ] {
        let tree = format!(
            "<root BTCPP_format=\"4\"><include path=\"lib.xml\"/><BehaviorTree ID=\"T\"><Sequence><Script code=\"mine := 1\"/>{inside}\n\
             </Sequence></BehaviorTree><BehaviorTree ID=\"Other\"><Sleep msec=\"{{theirs}}\"/></BehaviorTree></root>"
        );
        let library = r#"<root><BehaviorTree ID="Library"/></root>"#;
        offers(
            &[
                ("t.xml", &tree),
                ("lib.xml", library),
                ("w.toml", "[mood]\nnap.base = 1"),
                ("p.asl", "+!fetch(X)."),
            ],
            typed,
            wanted,
        );
    }
}

#[test]
fn plans() {
    for (plan, typed, wanted) in [
        ("+!a(Who) <- !r‸", "r", "rest -tired -walkTo"),
        ("+!a(Who) : ‸", "", "tired sees health hit host.gap Who .member -walkTo -Else"),
        ("+!a <- .pr‸", ".pr", ".print walkTo -tired"),
        ("+!a <- if (t‸", "t", "tired -walkTo"),
        ("+!a(Who) <- strike(‸", "", "jab Who"),
        ("+!a <- .send(bob, ‸", "", "tell askOne"),
        ("+s‸", "s", "sees tired"),
        ("{ include(\"‸", "", "lib.asl"),
        ("+!a <- .print(\"t‸\").", "", ""),
        ("+!a <- b(1).‸", "", ""),
        ("// t‸", "", ""),
    ] {
        offers(&[("p.asl", &format!("tired.\n{plan}\n+!rest(Else).")), ("lib.asl", "")], typed, wanted);
    }
}

#[test]
fn reactions() {
    for (clause, typed, wanted) in [
        ("rea‸", "rea", "reaction -out"),
        ("reaction(out(a(Who)), (operation, c‸", "c", "completion"),
        ("reaction(out(a(Who)), true, (h‸", "h", "hurt in_all Who -trap"),
        ("reaction(out(a), true, rd(‸", "", "trap a -hurt"),
        ("b :- eye ? getEnv(‸", "", "health gap"),
        ("% h‸", "", ""),
    ] {
        offers(&[("c.rsp", &format!("hurt(X) :- out(trap(X)).\n{clause}"))], typed, wanted);
    }
}

#[test]
fn weights() {
    for (lines, typed, wanted) in [
        ("[st‸", "st", "stance dials"),
        ("[stance]\n‸", "", "bold question pick -when"),
        ("[a]\npick = \"‸", "", "random best"),
        ("[a]\nuntil = [\"x\", \"‸\"]", "", "hit"),
        ("[a.b]\nwh‸", "wh", "when needs cooldown -pick"),
        ("[a]\nb = { base = 1, needs = \"‸\" }", "", "feint"),
        ("[a.b]\nwhen = \"'é' && ne‸", "ne", "nerve health level can"),
        ("[a.b]\nwhen = \"can('‸')\"", "", "feint -nerve"),
        ("[a.b]\nfit = { curve = \"‸", "", "linear logistic"),
        ("[a.b]\nfit.‸", "", "input exponent"),
        ("[a.b] # w‸", "", ""),
    ] {
        offers(
            &[("w.toml", &format!("abilities = {{ feint = 1 }}\ndials.nerve = [1]\n{lines}\n"))],
            typed,
            wanted,
        );
    }
}

#[test]
fn cases() {
    offers(&[("stance.csv", "Solution; he‸\nbold;1")], "he", "health seesThief marker -gap");
    offers(&[("stance.csv", "health;solution\n1;wild\n2;\"b‸")], "b", "bold shy wild");
    offers(&[("stance.csv", "health;solution\n1‸;wild")], "", "");
}
