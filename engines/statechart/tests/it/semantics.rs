use super::*;

#[test]
fn states_are_left_inside_out_and_entered_outside_in() {
    let noisy = |id: &str, inner: &str| {
        format!(
            r#"<state id="{id}"><onentry><log label="+{id}"/></onentry><onexit><log label="-{id}"/></onexit>{inner}</state>"#
        )
    };
    let go = r#"<transition event="go" target="d"><log label="go"/></transition>"#;
    let mut rig = Rig::new(&(noisy("a", &noisy("b", go)) + &noisy("c", &noisy("d", ""))));
    assert_eq!(rig.send("go").logs(), "+a +b -b -a go +c +d");
}

#[test]
fn an_internal_transition_does_not_leave_its_state() {
    let mut rig = Rig::new(
        r#"<state id="a"><onentry><log label="in"/></onentry>
           <transition event="inner" type="internal" target="c"/><transition event="outer" target="c"/>
           <state id="b"/><state id="c"/></state>"#,
    );
    rig.logs();
    assert_eq!(rig.send("inner").logs(), "");
    assert_eq!(rig.send("outer").logs(), "in");
}

#[test]
fn every_parallel_region_sees_an_event() {
    let region = |n| {
        format!(
            r#"<state><state id="a{n}"><transition event="go" target="b{n}"/></state><state id="b{n}"/></state>"#
        )
    };
    let mut rig = Rig::new(&format!("<parallel>{}</parallel>", (0..40).map(region).collect::<String>()));
    assert_eq!(rig.send("go").leaves(), (0..40).map(|n| format!("b{n}")).collect::<Vec<_>>().join(" "));
}

#[test]
fn a_parallel_state_is_done_when_all_its_regions_are() {
    let mut rig = Rig::new(
        r#"<parallel id="p"><transition event="done.state.p" target="end"/>
           <state><state id="a"><transition event="x" target="fa"/></state><final id="fa"/></state>
           <parallel><state><state id="b"><transition event="y" target="fb"/></state><final id="fb"/></state></parallel>
           </parallel><final id="end"><onexit><log label="bye"/></onexit></final>"#,
    );
    assert_eq!(rig.send("x").leaves(), "fa b");
    assert_eq!(rig.send("y").send("x").wait(5).leaves(), "end");
    assert!(rig.agent.is_finished() && rig.logs() == "bye");
}

#[test]
fn a_chart_that_a_timer_finishes_exits_once() {
    let mut rig = Rig::new(
        r#"<state><onentry><send event="t" delay="1s"/><send event="t" delay="2s"/></onentry><transition event="t" target="end"/></state>
           <final id="end"><onexit><log label="bye"/></onexit></final>"#,
    );
    assert_eq!(rig.wait(5000).logs(), "bye");
}

#[test]
fn history_returns_to_the_child_or_to_the_leaf() {
    for (kind, leaf) in [("shallow", "b1"), ("deep", "b2")] {
        let mut rig = Rig::new(&format!(
            r#"<state id="out"><transition event="back" target="h"/></state>
               <state id="work"><history id="h" type="{kind}"/><transition event="leave" target="out"/>
                 <state id="a"><transition event="on" target="b2"/></state>
                 <state id="b"><state id="b1"/><state id="b2"/></state></state>"#
        ));
        assert_eq!(rig.send("back").leaves(), "a");
        assert_eq!(rig.send("on").send("leave").send("back").leaves(), leaf);
    }
}

#[test]
fn descriptors_match_whole_tokens_from_the_left() {
    let mut rig = Rig::new(
        r#"<state><transition event="hit.hard"><log label="hard"/></transition>
           <transition event="hit.* kick"><log label="soft"/></transition>
           <transition event="*"><log expr="_event.name"/></transition></state>"#,
    );
    assert_eq!(
        rig.send("hit.hard.left").send("hit.harder").send("hit").send("hitch").logs(),
        "hard soft soft hitch"
    );
}

#[test]
fn an_event_sent_during_entry_waits_until_entry_is_over() {
    let mut rig = Rig::new(
        r#"<state id="a"><onentry><send event="outer"/><raise event="inner"/><log label="a"/></onentry>
           <state id="b"><onentry><log label="b"/></onentry><transition event="*"><log expr="_event.name"/></transition></state></state>"#,
    );
    assert_eq!(rig.logs(), "a b inner outer");
}

#[test]
fn no_timer_masks_another() {
    let mut rig = Rig::new(
        r#"<state><onentry><send event="late" delay="3s"/><send id="x" event="never" delay="2s"/>
           <send event="soon" delay="500ms"/><send event="also" delayexpr="0.25 * 2 + 's'"/><cancel sendid="x"/></onentry>
           <transition event="again"><send event="late" delay="1s"/></transition>
           <transition event="*"><log expr="_event.name + '@' + timeInState"/></transition></state>"#,
    );
    assert_eq!(rig.wait(499).logs(), "");
    assert_eq!(rig.wait(501).send("again").wait(9000).logs(), "soon@0.5 also@0.5 late@2 late@3");
}

#[test]
fn time_in_state_is_about_the_state_that_asks() {
    let mut rig = Rig::new(
        r#"<state id="outer"><transition cond="timeInState >= 3" target="end"/>
           <state id="a"><transition cond="timeInState >= 2" target="b"/></state>
           <state id="b"><transition cond="timeInState >= 2" target="a"/></state></state><state id="end"/>"#,
    );
    assert_eq!([1999, 1, 999, 1].map(|time| rig.wait(time).leaves()), ["a", "b", "b", "end"]);
}

#[test]
fn events_carry_data_through_timers() {
    let mut rig = Rig::new(
        r#"<datamodel><data id="hp" expr="10"/><data id="where"/></datamodel>
           <state><transition event="hit"><assign location="hp" expr="hp - _event.data.damage"/>
             <send event="bleed" delay="1s"><param name="at" expr="vec(1, 2, hp)"/></send></transition>
           <transition event="bleed"><assign location="where" expr="_event.data.at"/></transition></state>"#,
    );
    rig.try_send(&Event::new("hit").with("damage", 3)).unwrap();
    assert_eq!([rig.variable("hp"), rig.wait(1000).variable("where")], ["7", "(1, 2, 7)"]);
}

#[test]
fn if_takes_the_first_branch_that_holds() {
    let mut rig = Rig::new(
        r#"<datamodel><data id="n" expr="0"/></datamodel><state id="a"><transition event="go"><assign location="n" expr="n + 1"/>
           <if cond="n == 1"><log label="one"/><elseif cond="n &lt; 3 &amp;&amp; In('a')"/><log label="two"/><else/><log label="many"/></if>
           </transition></state>"#,
    );
    assert_eq!(rig.send("go").send("go").send("go").logs(), "one two many");
}

#[test]
fn a_cycle_stops_the_agent_and_names_only_its_states() {
    let mut rig = Rig::new(
        r#"<state id="calm"><transition event="go" target="lead"/></state><state id="lead"><transition target="ping"/></state>
           <state id="ping"><transition target="pong"/></state><state id="pong"><transition target="ping"/></state>"#,
    );
    let problem = rig.try_send(&Event::new("go")).unwrap_err();
    assert!(problem.message.ends_with("round ping -> pong; pong -> ping"), "{problem}");
    assert_eq!(problem.excerpt.unwrap().line, 2);
    assert!(rig.agent.is_stopped() && rig.try_wait(10).is_ok());
    assert!(!rig.edit(r#"<state id="ping"/><state id="pong"/>"#).agent.is_stopped());
}

#[test]
fn runaway_events_and_timers_stop_the_agent() {
    for (content, says) in [
        (r#"<raise event="e"/><raise event="e"/>"#, "a (stays)"),
        (r#"<send event="e"/>"#, "a (stays)"),
        (r#"<send event="e" delay="1ms"/><send event="e" delay="1ms"/>"#, "limit of 1024"),
        (r#"<send event="e" delay="0.00001ms"/>"#, "one advance"),
    ] {
        let mut rig =
            Rig::new(&format!(r#"<state id="a"><transition event="e">{content}</transition></state>"#));
        let problem = rig.try_send(&Event::new("e")).and_then(|()| rig.try_wait(1000)).unwrap_err();
        assert!(problem.message.contains(says) && rig.agent.is_stopped(), "{problem}");
    }
}
