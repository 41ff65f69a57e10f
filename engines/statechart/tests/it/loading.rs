use super::*;

fn refusal(text: &str) -> Problem {
    Chart::<()>::compile(&Source::new("test.scxml", text), &Vocabulary::new()).unwrap_err().0.remove(0)
}

#[test]
fn a_mistake_is_marked_where_it_is() {
    for (body, marked, says) in [
        (r#"<state><invoke/></state>"#, "<invoke", "`<invoke>` needs the attribute `src`"),
        (r#"<state><onentry><script src="a.js"/></onentry></state>"#, "src", "inside the `<script>`"),
        (r#"<script>var a = 1 &lt; 2; a = helth</script><state/>"#, "helth", "unknown name"),
        (r#"<script><![CDATA[var a = 1 && helth]]></script><state/>"#, "helth", "unknown name"),
        (r#"<datamodel><data id="a"><b/></data></datamodel><state/>"#, "<b", "as JSON"),
        (r#"<state><invoke><content><scxml><stat/></scxml></content></invoke></state>"#, "<stat", "`state`?"),
        (r#"<state><invoke src="a.scxml"/></state>"#, "<invoke", "only the runtime"),
        (r#"<state><transition cond="_event.nmae"/></state>"#, "_event.nmae", "`_event.name`?"),
        (r#"<state><transtion/></state>"#, "<transtion", "did you mean `transition`?"),
        (r#"<state/><transition/>"#, "<transition", "cannot stand inside `<scxml>`"),
        (r#"<state><transition condition="1"/></state>"#, "condition", "not supported"),
        (r#"<state><onentry><raise/></onentry></state>"#, "<raise", "needs the attribute `event`"),
        (r#"<state> oops</state>"#, "o", "cannot hold text"),
        (r#"<state id="a"/><state id="a"/>"#, "a", "already used"),
        (r#"<state id="Move"><transition target=" Mvoe"/></state>"#, "Mvoe", "did you mean `Move`?"),
        (r#"<state id="a"><transition target="a b"/></state><state id="b"/>"#, "b", "active together"),
        (r#"<state initial="b"><state/></state><state id="b"/>"#, "b", "not inside"),
        (r#"<state><history id="h"><transition target="h"/></history><state/></state>"#, "h", "same parent"),
        (r#"<state><transition cond="1 &lt; 2 &amp;&amp; helth"/></state>"#, "helth", "unknown name"),
        (r#"<state><transition cond="'&#233;' == 'e' || helth"/></state>"#, "helth", "unknown name"),
        (r#"<state><transition cond="1 < 2"/></state>"#, "<", "write `&lt;`"),
        (r#"<state><transition cond="1 && 2"/></state>"#, "&", "`&amp;&amp;`"),
        (r#"<state id="Run"><transition cond="In('run')"/></state>"#, "'run'", "did you mean `Run`?"),
        (r#"<state><onentry><assign location="x" expr="1"/></onentry></state>"#, "x", "no `<data>`"),
        (
            r#"<datamodel><data id="x" expr="1"/></datamodel><state><onentry><assign location="x" expr="true"/></onentry></state>"#,
            "true",
            "is a number",
        ),
        (r#"<state><onentry><send event="e" delay="5"/></onentry></state>"#, "5", "not a time"),
        (
            r##"<state><onentry><send event="e" target="#_parnet"/></onentry></state>"##,
            "#_parnet",
            "did you mean `#_parent`?",
        ),
        ("", "<scxml", "no states"),
    ] {
        let problem = refusal(&format!("\n\n<scxml>\n{body}</scxml>"));
        let at = problem.excerpt.as_ref().unwrap();
        let found: String = at.text.chars().skip(at.column as usize - 1).take(at.length as usize).collect();
        assert!(found == marked && problem.to_string().contains(says), "{body}: {problem}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let text =
        "<?xml version='1.0'?><!-- é --><scxml><state id='a'><transition cond='1 &lt; 2'/></state></scxml>";
    for (end, _) in text.char_indices() {
        assert!(refusal(&text[..end]).excerpt.is_some(), "{}", &text[..end]);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    for (body, limit) in
        [("<state a='/>'>".repeat(100_000), "limit of 100"), ("<state/>".repeat(5000), "limit of 4096")]
    {
        assert!(refusal(&format!("<scxml>{body}</scxml>")).message.contains(limit));
    }
    let commented = format!("<!-- {} --><state id='a'/>", "<state>".repeat(200));
    assert_eq!(Rig::new(&commented).leaves(), "a");
}

#[test]
fn a_file_as_editors_save_it_reads_the_same() {
    let text = "\u{feff}\r\n<?xml version='1.0'?>\r\n<s:scxml xmlns:s='http://www.w3.org/2005/07/scxml' initial=' b '>\r\n\
                <s:state id='a'/>\r\n\r\n<s:state id='b '><s:transition event=' go ' cond='' target='a\r\n'/></s:state></s:scxml>\r\n";
    assert_eq!(Rig::of(&Source::new("test.scxml", text)).send("go").leaves(), "a");
}

#[test]
fn likely_mistakes_are_warned_of() {
    let rig = Rig::new(
        r#"<datamodel><data id="unused" expr="1"/></datamodel>
           <state id="a"><onentry><raise event="unheard"/><cancel sendid="none"/></onentry>
             <transition event="hit" target="a"/>
             <transition event="hit.hard" target="a"/></state>
           <state id="island"><state id="beach"/></state>"#,
    );
    let warnings: Vec<_> =
        rig.chart.warnings().iter().map(|w| (w.excerpt.as_ref().unwrap().line, w.message.as_str())).collect();
    let expected = [
        (1, "nothing in the chart reads the variable `unused`"),
        (2, "no transition takes the event `unheard`"),
        (2, "no `<send>` has the id `none`"),
        (4, "this transition is never taken: an earlier one has no condition"),
        (5, "nothing leads to the state `island`"),
    ];
    assert_eq!(warnings, expected);
}
