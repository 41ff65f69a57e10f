//! Hover, definitions, references and outlines.

use cunning_language::OutlineItem;

use crate::marked::{marked, places};

fn hover(name: &str, text: &str) -> String {
    let it = marked(&[(name, text)]);
    it.analysis.hover(it.at).map(|found| format!("{} | {}", found.title, found.about)).unwrap_or_default()
}

fn definitions(files: &[(&str, &str)]) -> Vec<String> {
    let it = marked(files);
    places(it.analysis.definitions(it.at))
}

fn outline(name: &str, text: &str) -> String {
    fn spell(items: &[OutlineItem]) -> String {
        let one = |it: &OutlineItem| match it.children.is_empty() {
            true => it.name.clone(),
            false => format!("{} [{}]", it.name, spell(&it.children)),
        };
        items.iter().map(one).collect::<Vec<_>>().join("; ")
    }
    spell(&marked(&[(name, text)]).analysis.outline())
}

#[test]
fn a_hover_tells_of_the_hosts_words_the_built_in_ones_and_the_files_own() {
    let walk = "running action walkTo(place: vector) | Walks there.";
    for (name, text, wanted) in [
        ("a.scxml", r#"<scxml><if cond="'é' + he‸alth"#, "fact health: number | From 0 to <b>100</b>."),
        ("a.scxml", r#"<scxml><transition event="hit.h‸ard"/>"#, "event hit(damage: number) | It hurts."),
        ("a.scxml", r#"<scxml><transition event="walk‸To.done"/>"#, walk),
        ("a.scxml", r#"<scxml><if cond="Math.a‸bs(1)">"#, "function abs(x) | The number without its sign."),
        (
            "a.scxml",
            "<scxml initial=\"‸A\">\n<!-- Waits. -->\n<state id=\"A\"/>",
            "state A | Waits.\na.scxml:3: <state id=\"A\"/>",
        ),
        ("a.scxml", r#"<scxml><if cond="un‸known">"#, ""),
        ("a.xml", "<root><BehaviorTree><walk‸To/>", walk),
        (
            "a.xml",
            r#"<root><BehaviorTree><FindCover sp‸ot="x"/>"#,
            "port spot | output, vector. Where to hide.",
        ),
        ("a.xml", r#"<root><BehaviorTree><Sleep ms‸ec="1"/>"#, "port msec | Milliseconds of game time."),
        ("a.asl", "+!a <- walk‸To(X).", walk),
        ("a.asl", "+!a : host.g‸ap(P, D).", "function gap(walkTo: vector): number | "),
        ("a.asl", "+!a <- .my_‸name(X).", "action .my_name(Name) | This agent's name."),
        (
            "a.asl",
            "!‸a.\n// First.\n@one\n+!a : b.\n+!a.",
            "goal a/0 | First.\na.asl:4: +!a : b.\nand 1 more",
        ),
        (
            "a.rsp",
            "a :- rd_‸all(b, L).",
            "predicate rd_all(Template, List) | Reads all the tuples that match.",
        ),
        (
            "w.toml",
            "[a.b]\nwh‸en = \"1\"",
            "setting when | A condition. If it is false, the option is blocked.",
        ),
        ("a.csv", "solution,Hea‸lth", "fact health: number | From 0 to <b>100</b>."),
    ] {
        assert_eq!(hover(name, text), wanted, "{text}");
    }
}

#[test]
fn definitions_lead_into_other_files_and_into_the_manifest() {
    let library = ("d/lib.xml", "<root>\n<BehaviorTree ID=\"B\"/></root>");
    let tree =
        r#"<root><include path="lib.xml"/><BehaviorTree><SubTree ID="B"/><walkTo/></BehaviorTree></root>"#;
    let at = |place: &str| definitions(&[("d/a.xml", &tree.replace(place, &format!("‸{place}"))), library]);
    assert_eq!(at("B\""), ["d/lib.xml:2 B"]);
    assert_eq!(at("lib"), ["d/lib.xml:1 "]);
    assert_eq!(at("walkTo"), ["game.json:5 walkTo"]);
    assert_eq!(
        definitions(&[("a.asl", "!‸g(1).\n+!g(1).\n+!g.\n+!g(X) <- !g(X).")]),
        ["a.asl:2 g", "a.asl:4 g"]
    );
    assert_eq!(definitions(&[("a.rsp", "a :- ya‸rd ? out(b)."), ("yard.rsp", "")]), ["yard.rsp:1 "]);
    assert_eq!(
        definitions(&[("a.rsp", "reaction(out(‸b), true, true)."), ("c.rsp", "\nc :- out(b).")]),
        ["c.rsp:2 b"]
    );
    let rules = ("r.toml", "first = \"jab\"\n[moves]\njab = { a = 1 }\nkick = { a = 1 }");
    assert_eq!(
        definitions(&[("a.scxml", r#"<scxml><do action="strike('k‸ick')"/>"#), rules]),
        ["r.toml:4 kick"]
    );
}

#[test]
fn references_can_leave_out_the_definition_and_a_hosts_word_is_found_in_every_file() {
    let it = marked(&[
        ("a.scxml", "<scxml initial=\"A\">\n<state id=\"‸A\">\n<transition target=\"A\"/>"),
        ("b.scxml", "<state id=\"A\"/>"),
    ]);
    assert_eq!(places(it.analysis.references(it.at, true)), ["a.scxml:1 A", "a.scxml:2 A", "a.scxml:3 A"]);
    assert_eq!(places(it.analysis.references(it.at, false)), ["a.scxml:1 A", "a.scxml:3 A"]);
    let it = marked(&[("a.scxml", "<if cond=\"‸health\"/>"), ("w.toml", "[a.b]\nwhen = \"health\"")]);
    assert_eq!(places(it.analysis.references(it.at, true)), ["a.scxml:1 health", "w.toml:2 health"]);
}

#[test]
fn each_language_has_an_outline_even_with_a_part_half_typed() {
    let chart =
        "<scxml><state id=\"A\"><transition event=\"e\" target=\"B\n<state/></state><final id=\"B\"/>";
    assert_eq!(outline("a.scxml", chart), "A [e → B; (state)]; B");
    let tree =
        "<root><BehaviorTree ID=\"T\"><Sequence name=\"go\"><Action ID=\"A\"\n<SubTree ID=\"U\"/></Sequence>";
    assert_eq!(outline("a.xml", tree), "T [go [A; U]]");
    assert_eq!(
        outline("a.asl", "{ include(\"b\") }\nhp(3). ok :- hp(_).\n!go.\n@l +!go : ok <- a(\n+!stop."),
        "hp(3); ok; !go; +!go; +!stop"
    );
    assert_eq!(
        outline("a.rsp", "% A trap\nreaction(out(a), true, (b\nreaction(in(c(1)), true, b).\nb :- c."),
        "A trap; in(c(1)); b"
    );
    assert_eq!(outline("w.toml", "[a]\nx = { base = 1\n[a.y]\nbase = 1\n[b.z]\nbase = 1"), "a [x; y]; b [z]");
    assert_eq!(outline("r.toml", "top = 1\n[a.b]\nc = { d = 1 }\ne ="), "top; a.b [c [d]; e]");
    assert_eq!(outline("a.csv", "solution,x\n\"run, hide\",1\n,2"), "solution; x; run, hide");
}
