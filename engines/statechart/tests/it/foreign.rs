//! Charts as other editors and interpreters have them.

use super::*;

fn in_datamodel(datamodel: &str, body: &str) -> Source {
    Source::new("test.scxml", &format!(r#"<scxml datamodel="{datamodel}">{body}</scxml>"#))
}

#[test]
fn an_editors_elements_are_passed_over() {
    let text = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:qt="http://www.qt.io/2015/02/scxml-ext" xmlns:ed="urn:ed">
        <qt:editorinfo initialGeometry="1;2"/><datamodel><ed:box/><data id="n" expr="1"><qt:editorinfo/></data></datamodel>
        <state id="a"><ed:box><state id="b"/>words</ed:box><initial><qt:editorinfo/><transition target="c"/></initial>
          <transition event="go" cond="n" target="b"><qt:editorinfo/><ed:bend/></transition><state id="c"/></state>
        <state id="b"/></scxml>"#;
    assert_eq!(Rig::of(&Source::new("qt.scxml", text)).send("go").leaves(), "b");
}

#[test]
fn another_datamodel_keeps_its_own_meaning() {
    for (datamodel, content, expected) in [
        ("lua", r#"<if cond="zero and not unset"><log expr="'n' .. zero"/></if>"#, "n0"),
        (
            "lua",
            r#"<log expr="{unset == nil, zero ~= 0, -7 % 4, 2 ^ 3, #{4, 5}, unset or 'x', zero and 1 or 2}"/>"#,
            r#"[true,false,1,8,2,"x",1]"#,
        ),
        ("lua", "<script>-- note\n t = {a = 1} t.a = t.a + 1</script><log expr='t'/>", r#"{"a":2}"#),
        ("jexl", r#"<log expr="[zero eq 0 and not (zero gt 1), 7 / 2.0, 7 % 4]"/>"#, "[true,3.5,3]"),
        ("cplusplus:Doors:doors.h", r#"<if cond="zero == 0"><log label="shut"/></if>"#, "shut"),
    ] {
        let data = r#"<datamodel><data id="zero" expr="0"/><data id="unset"/></datamodel>"#;
        let chart = in_datamodel(datamodel, &format!("{data}<state><onentry>{content}</onentry></state>"));
        assert_eq!(Rig::of(&chart).logs(), expected, "{content}");
    }
}

#[test]
fn what_would_mean_something_else_is_refused() {
    for (datamodel, content, says) in [
        ("ecmascript", r#"<if cond="--n == 0"/>"#, "`--` cannot change"),
        ("ecmascript", r#"<log expr="n++"/>"#, "`++` cannot change"),
        ("ecmascript", r#"<log expr="010"/>"#, "octal"),
        ("ecmascript", r#"<send event="e" delayexpr="500"/>"#, "`500 + 'ms'`"),
        ("ecmascript", r#"<send event="e" delayexpr="n"/>"#, "no unit"),
        ("ecmascript", "<script>var other = list; other[0] = 2</script>", "may share"),
        (
            "ecmascript",
            r#"<foreach array="list" item="it"><assign location="it.hp" expr="0"/></foreach>"#,
            "may share",
        ),
        ("ecmascript", "<script>function f() {}</script>", "`function` needs JavaScript"),
        ("ecmascript", "<script>list.sort()</script>", "`.sort()` is not supported"),
        ("ecmascript", "<script>m = 1</script>", "unknown name `m`"),
        (
            "ecmascript",
            r#"<send event="e" type="http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor"/>"#,
            "`<do>`",
        ),
        ("ecmascript", r#"<my:hello xmlns:my="urn:my"/>"#, "`<my:hello>`"),
        ("lua", r#"<log expr="list[1]"/>"#, "from 1"),
        ("lua", r#"<foreach array="list" item="it" index="at"/>"#, "from 1"),
        ("jexl", r#"<log expr="n / 2"/>"#, "remainder"),
        ("xpath", r#"<if cond="n"/>"#, "must be booleans"),
    ] {
        let data = r#"<datamodel><data id="n" expr="1"/><data id="list">[1]</data></datamodel>"#;
        let chart = in_datamodel(datamodel, &format!("{data}<state><onentry>{content}</onentry></state>"));
        let problems = Chart::<()>::compile(&chart, &Vocabulary::new()).unwrap_err().to_string();
        assert!(problems.contains(says), "{content}: {problems}");
    }
}

#[test]
fn a_delay_has_the_unit_that_its_author_meant() {
    for (datamodel, delay) in [
        ("ecmascript", r#"delayexpr="250 * 2 + 'ms'""#),
        ("ecmascript", r#"delayexpr="['.5s'][0]""#),
        ("ecmascript", r#"delayexpr="[500][0]""#),
        ("lua", r#"delayexpr="500""#),
        ("jexl", r#"delay="500""#),
    ] {
        let body = format!(
            r#"<state><onentry><send event="e" {delay}/></onentry><transition event="e"><log label="now"/></transition></state>"#
        );
        let mut rig = Rig::of(&in_datamodel(datamodel, &body));
        assert_eq!([rig.wait(499).logs(), rig.wait(1).logs()], ["", "now"], "{delay}");
    }
}

#[test]
fn the_last_event_is_known_until_the_next() {
    let mut rig = Rig::new(
        r#"<state id="a"><transition event="arm" target="b"/></state>
           <state id="b"><transition cond="timeInState > 1 &amp;&amp; _event.name == 'arm'" target="c"/></state>
           <state id="c"><onentry><log expr="_event.data.fuse"/></onentry></state>"#,
    );
    rig.try_send(&Event::new("arm").with("fuse", 3)).unwrap();
    assert_eq!(rig.wait(600).reborn().wait(600).logs(), "3");
}
