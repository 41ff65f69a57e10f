use super::*;

#[test]
fn each_transition_is_chosen_outscored_or_blocked() {
    let mut rig = Rig::new(
        r#"<datamodel><data id="hp" expr="35"/></datamodel><state id="Alive"><transition event="hit" target="Dead"/>
           <state id="Fight"><transition event="hit" cond="hp > 0 &amp;&amp; hp &lt; 20" target="Flee"/>
             <transition event="hit" cond="hp > 30" target="Block"/>
             <transition event="tick" target="Flee"/></state>
           <state id="Flee"/><state id="Block"/></state><final id="Dead"/>"#,
    );
    rig.scratch.detail = Detail::Decisions;
    let decisions: Vec<Decision> = rig.send("hit").scratch.drain_decisions().collect();
    assert_eq!(
        decisions.iter().map(|decision| decision.question.as_str()).collect::<Vec<_>>(),
        ["In Fight, what to do on `hit`?"]
    );
    let options = decisions[0].options.iter().map(|option| {
        format!("{} {} {:?}: {}", option.source.as_ref().unwrap(), option.label, option.status, option.reason)
    });
    let expected = [
        "test.scxml:2 Fight -> Flee Blocked: `hp < 20` is false: hp is 35",
        "test.scxml:3 Fight -> Block Chosen: `hp > 30` is true: hp is 35",
        "test.scxml:1 Alive -> Dead Outscored: Fight -> Block came first",
    ];
    assert_eq!(options.collect::<Vec<_>>(), expected);
}

#[test]
fn a_draw_is_explained_as_it_fell() {
    let draw = |n| format!(r#"<transition event="e" cond="chance(0.5)"><log expr="{n}"/></transition>"#);
    let mut rig = Rig::new(&format!("<state>{}{}</state>", draw(0), draw(1)));
    rig.scratch.detail = Detail::Decisions;
    for _ in 0..100 {
        let taken = rig.send("e").logs().parse().ok();
        let options = rig.scratch.drain_decisions().next().unwrap().options;
        assert_eq!(options.iter().position(|option| option.status != Status::Blocked), taken);
    }
}

#[test]
fn a_picture_shows_what_is_active_and_pending() {
    let mut rig = Rig::new(
        r#"<state id="a"><transition event="go" target="b"/></state><state id="b"><onentry><send event="go" delay="2s"/></onentry></state>"#,
    );
    let mut trail = Trail::default();
    trail.record(&mut rig.send("go").wait(500).scratch, 7);
    let picture = serde_json::json!(rig.chart.picture(&rig.agent, &trail, |_| String::new()));
    assert_eq!([&picture["states"][1]["active"], &picture["states"][2]["active"]], [false, true]);
    assert_eq!(picture["timers"], serde_json::json!([{"event": "go", "seconds": 1.5}]));
    assert_eq!(picture["recent"], serde_json::json!([{"transition": 0, "tick": 7}]));
}

#[test]
fn ids_are_unique_and_outlast_other_edits() {
    let ids = |body: &str| Rig::new(body).chart.parts().into_iter().map(|part| part.id).collect::<Vec<_>>();
    let before = ids(
        r#"<state><transition event="e" target="B"/><transition event="e" cond="1>0" target="B"/></state><state id="B"/>"#,
    );
    let after = ids(r#"<state id="New"><state/></state>
        <state>
          <transition event="e" cond="chance(0.5)" target="B"/>
          <transition event="e" cond="chance(0.5)" target="B"/>
          <transition target="B" event="e"><log expr="1"/></transition>
          <transition event="e" cond=" 1 > 0" target="B"/>
        </state>
        <state id="B"/>"#);
    assert_eq!(after.iter().collect::<std::collections::BTreeSet<_>>().len(), after.len(), "{after:?}");
    assert_eq!(before, [2, 3, 6, 7].map(|index| after[index].clone()));
}

#[test]
fn a_decision_has_its_states_and_its_event_as_data() {
    let mut rig = Rig::new(
        r#"<parallel id="P"><state id="A"><transition event="hit" target="C"/></state><state id="B"/></parallel><state id="C"/>"#,
    );
    rig.scratch.detail = Detail::Decisions;
    let decision = rig.send("hit.hard").scratch.drain_decisions().next().unwrap();
    assert_eq!(decision.states, ["A", "B"]);
    assert_eq!(decision.trigger, Some(DecisionTrigger::Event("hit.hard".to_owned())));
    assert_eq!(decision.options[0].names, ["C"]);
}
