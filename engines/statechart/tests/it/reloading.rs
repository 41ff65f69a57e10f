use super::*;

const BEFORE: &str = r#"<datamodel><data id="count" expr="0"/><data id="speed" expr="2"/><data id="dash" expr="speed * 3"/>
      <data id="mood" expr="random()"/></datamodel>
    <state id="idle"><transition event="go" target="run"/></state>
    <state id="busy"><transition event="ring" target="idle"/><state id="walk"/>
      <state id="run"><onentry><assign location="count" expr="count + 1"/><send event="ring" delay="2s"/></onentry>
        <transition cond="timeInState > 9" target="walk"/></state></state>"#;

fn running() -> Rig {
    let mut rig = Rig::new(BEFORE);
    rig.send("go").wait(1500);
    rig
}

#[test]
fn an_edit_keeps_state_variables_and_timers() {
    let mut rig = running();
    rig.edit(&format!(
        r#"<state id="new"/>{}"#,
        BEFORE.replace(r#""count" expr="0""#, r#""count" expr="50""#)
    ));
    assert_eq!([rig.leaves(), rig.variable("count")], ["run", "1"]);
    assert_eq!([499, 1].map(|time| rig.wait(time).leaves()), ["run", "idle"]);
}

#[test]
fn an_edited_guard_sees_the_time_already_spent() {
    assert_eq!(running().edit(&BEFORE.replace("> 9", "> 1")).wait(1).leaves(), "walk");
}

#[test]
fn an_edited_setting_reaches_the_living() {
    let mut rig = running();
    let mood = rig.variable("mood");
    rig.edit(&BEFORE.replace(r#"expr="2""#, r#"expr="5""#));
    assert_eq!(["speed", "dash", "mood"].map(|name| rig.variable(name)), ["5", "15", &mood]);
}

#[test]
fn a_removed_state_gives_way_to_its_parents_default() {
    let edited = r#"<state id="idle"/><state id="busy"><onentry><log label="busy"/></onentry>
        <state id="walk"><onentry><log label="walk"/></onentry></state></state>"#;
    let mut rig = running();
    assert_eq!([rig.edit(edited).logs(), rig.wait(9000).leaves()], ["walk", "walk"]);
}

#[test]
fn a_moved_state_keeps_its_agent_and_new_regions_start() {
    let edited =
        r#"<state id="busy"/><parallel><state id="run"/><state><state id="hum"/></state></parallel>"#;
    assert_eq!(running().edit(edited).leaves(), "run hum");
}

#[test]
fn a_variable_whose_type_changed_starts_again() {
    assert_eq!(
        running()
            .edit(r#"<datamodel><data id="count" expr="'none'"/></datamodel><state/>"#)
            .variable("count"),
        "none"
    );
}

#[test]
fn a_save_of_format_1_opens_and_a_later_one_is_refused() {
    let stored = r#"{"version":1,"clock":1500000000,"active":[["busy",null],["run",0]],
        "variables":{"count":{"value":{"number":"4.0"},"initial":"0"}},"histories":{},
        "timers":[{"due":2000000000,"event":"ring","id":"","data":{}}],"stream":{"state":1,"increment":3},"stopped":false}"#;
    let mut rig = Rig::new(BEFORE);
    let mut restore =
        |text: &str| rig.chart.restore(&serde_json::from_str(text).unwrap(), &mut (), &mut rig.scratch);
    assert!(
        restore(&stored.replace("\"version\":1", "\"version\":3")).unwrap_err().message.contains("format 3")
    );
    assert!(restore(&stored.replace("4.0", "four")).unwrap_err().message.contains("damaged"));
    rig.agent = restore(stored).unwrap();
    assert_eq!([rig.leaves(), rig.variable("count"), rig.wait(500).leaves()], ["run", "4", "idle"]);
}

#[test]
fn a_save_is_refused_by_a_chart_that_would_drop_some_of_it() {
    let whole = r#"<datamodel><data id="count" expr="0"/></datamodel>
        <state id="run"><onentry><send event="ring" delay="1s"/></onentry></state>"#;
    let saved = {
        let rig = Rig::new(whole);
        rig.chart.save(&rig.agent)
    };
    for (from, to, lost) in [
        ("run", "walk", "state `run`"),
        ("count", "sum", "variable `count`"),
        ("ring", "buzz", "timer `ring`"),
    ] {
        let Rig { chart, mut scratch, .. } = Rig::new(&whole.replace(from, to));
        assert!(chart.restore(&saved, &mut (), &mut scratch).unwrap_err().message.ends_with(lost));
        assert_eq!(chart.restore_edited(&saved, &mut (), &mut scratch).unwrap().1, [lost]);
    }
    let Rig { chart, mut scratch, .. } = Rig::new(&format!("{whole}<state id='new'/>"));
    assert!(chart.is_in(&chart.restore(&saved, &mut (), &mut scratch).unwrap(), "run"));
}
