//! Charts inside charts.

use super::*;

fn inline(attributes: &str, beside: &str, chart: &str) -> String {
    format!("<invoke {attributes}>{beside}<content><scxml>{chart}</scxml></content></invoke>")
}

/// A captain whose scout counts each second, up to the number that he is given.
fn patrol(last: u32) -> String {
    let scout = format!(
        r##"<datamodel><data id="far" expr="0"/><data id="n" expr="0"/></datamodel>
        <state id="walk"><onentry><send event="step" delay="1s"/></onentry><onexit><log label="rests"/></onexit>
          <transition cond="n == far + {last}" target="home"/>
          <transition event="step" target="walk"><script>n++</script><send target="#_parent" event="at" namelist="n"/></transition>
          <transition event="hurry"><script>n += _event.data.by</script></transition></state>
        <final id="home"><donedata><content expr="[n, far]"/></donedata></final>"##
    );
    let finalize =
        r#"<param name="far" expr="2"/><finalize><assign location="heard" expr="_event.data.n"/></finalize>"#;
    format!(
        r##"<datamodel><data id="heard"/></datamodel><state id="wait">{}
        <transition event="at"><log expr="_event.invokeid + '@' + heard + '/' + timeInState"/></transition>
        <transition event="shout"><send target="#_scout" event="hurry"><param name="by" expr="1"/></send></transition>
        <transition event="done.invoke.scout" target="idle"><log expr="_event.data"/></transition>
        <transition event="recall" target="idle"/></state><state id="idle"><transition event="again" target="wait"/></state>"##,
        inline(r#"id="scout""#, finalize, &scout)
    )
}

#[test]
fn an_invoked_chart_reports_in_time_and_is_done_with_its_data() {
    let mut rig = Rig::new(&patrol(0));
    assert_eq!(rig.chart.doing(&rig.agent), "wait / walk");
    assert_eq!(rig.wait(9000).logs(), "rests scout@1/1 rests rests scout@2/2 [2,2]");
    assert_eq!(rig.send("again").send("shout").reborn().wait(1000).logs(), "rests rests scout@2/1 [2,2]");
}

#[test]
fn leaving_its_state_cancels_it() {
    let mut rig = Rig::new(&patrol(0));
    assert_eq!(rig.wait(500).send("recall").wait(9000).logs(), "rests");
    assert_eq!(rig.send("again").wait(999).logs(), "");
}

#[test]
fn it_goes_on_after_an_edit_and_starts_when_an_edit_adds_it() {
    let mut rig = Rig::new(r#"<state id="wait"/>"#);
    assert_eq!(rig.edit(&patrol(0)).wait(1500).edit(&patrol(1)).wait(1500).leaves(), "idle");
    assert!(rig.logs().ends_with("[3,2]"));
    rig.send("again");
    let saved = rig.chart.save(&rig.agent);
    let bare = Rig::new(r#"<datamodel><data id="heard" expr="[]"/></datamodel><state id="wait"/>"#);
    let (_, dropped) = bare.chart.restore_edited(&saved, &mut (), &mut rig.scratch).unwrap();
    assert_eq!(dropped, ["invoked chart `wait/scout`"]);
}

#[test]
fn the_hosts_events_reach_it_only_if_they_are_forwarded() {
    for (attributes, expected) in [("", ""), (r#"autoforward="true""#, "inner: 3")] {
        let inner = r#"<state><transition event="hit"><log label="inner" expr="_event.data.damage"/></transition></state>"#;
        let middle = format!("<state>{}</state>", inline(r#"autoforward="true""#, "", inner));
        let mut rig = Rig::new(&format!("<state>{}</state>", inline(attributes, "", &middle)));
        rig.try_send(&Event::new("hit").with("damage", 3)).unwrap();
        assert_eq!(rig.logs(), expected);
    }
}

#[test]
fn an_empty_finalize_takes_back_what_was_given() {
    let child = r##"<datamodel><data id="word"/></datamodel>
        <state><onentry><send target="#_parent" event="e"><param name="word" expr="word + '!'"/></send></onentry></state>"##;
    let invoke = inline(r#"namelist="word""#, "<finalize/>", child);
    let rig = Rig::new(&format!(
        r#"<datamodel><data id="word" expr="'halt'"/></datamodel><state>{invoke}</state>"#
    ));
    assert_eq!(rig.chart.variable_text(&rig.agent, "word").unwrap(), r#""halt!""#);
}

#[test]
fn sending_to_nobody_is_an_error_event() {
    let sends = r##"<onentry><send target="#_parent" event="e"/></onentry><onentry><send targetexpr="'up'" event="e"/></onentry>"##;
    let mut rig = Rig::new(&format!(
        r#"<state>{sends}<transition event="*"><log expr="_event.name"/></transition></state>"#
    ));
    assert_eq!(rig.logs(), "error.communication error.execution");
}

#[test]
fn its_parts_and_decisions_are_told_from_its_parents() {
    let mut rig = Rig::new(&patrol(0));
    let parts = rig.chart.parts();
    assert!(["wait", "wait/scout/walk"].iter().all(|id| parts.iter().any(|part| part.id == *id)));
    rig.scratch.detail = Detail::Decisions;
    assert!(
        rig.wait(1).scratch.drain_decisions().any(|it| it.options[0].reason.contains("n is 0, far is 2"))
    );
    let view = serde_json::json!(rig.chart.picture(&rig.agent, &Trail::default(), |_| String::new()));
    assert_eq!(
        (&view["inner"][0]["users"][0], &view["inner"][0]["state"]["timers"][0]["event"]),
        (&"wait".into(), &"step".into())
    );
}

#[test]
fn charts_that_answer_each_other_for_ever_are_stopped() {
    let child =
        r##"<state><transition event="ping"><send target="#_parent" event="pong"/></transition></state>"##;
    let parent = r##"<transition event="pong"><send target="#_c" event="ping"/></transition>"##;
    let mut rig = Rig::new(&format!("<state>{}{parent}</state>", inline(r#"id="c""#, "", child)));
    assert!(rig.try_send(&Event::new("pong")).unwrap_err().message.contains("did not settle"));
    let deep =
        (0..8).fold("<state/>".to_owned(), |inner, _| format!("<state>{}</state>", inline("", "", &inner)));
    assert!(
        Chart::<()>::compile(&source(&deep), &Vocabulary::new())
            .unwrap_err()
            .to_string()
            .contains("limit is 8")
    );
}

#[test]
fn the_manuals_captain_logs_what_it_says() {
    let manual = include_str!("../../../../docs/statecharts.md").split("```").collect::<Vec<_>>();
    let block = |language: &str| manual.iter().find_map(|block| block.strip_prefix(language)).unwrap().trim();
    let mut rig = Rig::of(&Source::new("captain.scxml", block("xml\n")));
    assert_eq!(rig.wait(4000).logs(), block("text\n").replace('\n', " "));
}
