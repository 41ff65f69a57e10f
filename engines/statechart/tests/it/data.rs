//! Lists, records, scripts, and errors while running.

use super::*;

/// What a chart logs when it starts with this `<datamodel>` and this `<onentry>`.
fn logged(data: &str, content: &str) -> String {
    Rig::new(&format!("<datamodel>{data}</datamodel><state><onentry>{content}</onentry></state>")).logs()
}

#[test]
fn lists_and_records_give_what_javascript_gives() {
    let data = r#"<data id="route">[{"x": 1, "tag": "gate"}, {"x": 2.5}, null]</data>
        <data id="bag" expr="{gold: 3, 'two words': [1, 2],}"/><data id="unset"/><data id="said"> well
          met </data>"#;
    for (expression, expected) in [
        ("route[1].x + route[0]['x']", "3.5"),
        ("route.length + bag['two words'].length + said.length", "13"),
        ("route[0].tag + '-' + bag.gold", "gate-3"),
        ("route[7]", "undefined"),
        ("typeof unset + typeof bag.gold + typeof route[0].tag + typeof bag", "undefinednumberstringobject"),
        (
            "[unset == null, unset === null, route[2] == undefined, bag.gold == '3', bag.gold === '3']",
            "[true,false,true,true,false]",
        ),
        ("[].concat(bag['two words'], 3, [[4]])", "[1,2,3,[4]]"),
        ("[[5, 6].indexOf(6), [5].includes(7), 'gold' in bag, said.indexOf('m')]", "[1,false,true,5]"),
        ("bag.silver || 'none'", "none"),
        ("0 || 7", "7"),
        ("route[0] &amp;&amp; route[0].x", "1"),
        ("Math.max(bag.gold, 2) % 2 + -route[1].x", "-1.5"),
        ("([vec(1, 0, 0)][0] * 2 + vec(0, 1, 0)).x", "2"),
        ("JSON.stringify(route[0]) + [1, 'a'].join('/')", r#"{"x":1,"tag":"gate"}1/a"#),
        (r"'\u00e9\x41\ud83d\ude00\q'", "éA😀q"),
        ("said", "well met"),
    ] {
        assert_eq!(logged(data, &format!("<log expr=\"{expression}\"/>")), expected, "{expression}");
    }
}

#[test]
fn a_script_is_made_of_assignments() {
    let script = r#"<script><![CDATA[
        var a = 2, b = a * 3 // both are numbers
        let far = b < 7; a++; --b
        /* parts */ bag.gold += a; bag.seen[1] = 'x' + b
        bag.seen.push(far, 4)
    ]]></script><log expr="[a, b, bag]"/>"#;
    let expected = r#"[3,5,{"gold":4,"seen":[undefined,"x5",true,4]}]"#;
    assert_eq!(logged(r#"<data id="bag" expr="{gold: 1, seen: []}"/>"#, script), expected);
    let mut rig = Rig::new(
        r#"<script>pace = 2</script><state><transition event="up"><script>pace *= 2</script></transition></state>"#,
    );
    assert_eq!(rig.send("up").reborn().variable("pace"), "4");
    assert_eq!(rig.edit("<script>pace = 2; var rest = pace + 1</script><state/>").variable("rest"), "5");
}

#[test]
fn a_loop_goes_over_the_list_as_it_was() {
    let each = r#"<foreach array="list" item="it" index="at"><script>list.push(it * 10); sum += it * at</script></foreach>
        <log expr="[list, sum]"/>"#;
    assert_eq!(
        logged(r#"<data id="list" expr="[1, 2]"/><data id="sum" expr="0"/>"#, each),
        "[[1,2,10,20],2]"
    );
}

#[test]
fn late_binding_sets_a_variable_when_its_state_is_first_entered() {
    let chart = r#"<scxml binding="late"><datamodel><data id="n" expr="0"/></datamodel>
        <state id="a"><onentry><log expr="typeof seen"/></onentry><transition event="go" target="b"><script>n++</script></transition></state>
        <state id="b"><datamodel><data id="seen" expr="n * 10"/></datamodel><onentry><log expr="seen"/></onentry>
          <transition event="go" target="a"/></state></scxml>"#;
    let mut rig = Rig::of(&Source::new("late", chart));
    assert_eq!(rig.reborn().send("go").reborn().send("go").send("go").logs(), "undefined 10 number 10");
}

#[test]
fn an_error_skips_the_rest_of_its_handler_and_is_an_event() {
    let chart = |transitions: &str| {
        format!(
            r#"<datamodel><data id="list" expr="[]"/><data id="n" expr="1"/></datamodel><state>
            <onentry><if cond="true"><assign location="n" expr="list[0].x"/></if><log label="skipped"/></onentry>
            <onentry><log label="next" expr="n"/></onentry>{transitions}</state>"#
        )
    };
    let mut rig = Rig::new(&chart(
        r#"<transition event="error"><log expr="_event.type + ' ' + _event.data"/></transition>"#,
    ));
    assert_eq!(rig.logs(), "next: 1 platform `undefined` has no part `\"x\"`");
    assert_eq!(rig.scratch.drain_errors().count(), 0);

    let mut rig = Rig::new(&chart(r#"<transition cond="list[0].y" target="b"/></state><state id="b">"#));
    let errors: Vec<_> = rig.scratch.drain_errors().map(|error| error.excerpt.unwrap().line).collect();
    assert_eq!((errors, rig.wait(1).agent.is_stopped()), (vec![2, 3], false));
}

#[test]
fn a_failed_action_does_not_reach_the_game() {
    struct Bell;
    impl Host for Bell {
        type Context<'a> = Vec<f64>;
    }
    let words = Vocabulary::<Bell>::new().action("ring(times)", "", |rung, times: f64| rung.push(times));
    let body = r#"<state><onentry><foreach array="[2, 'many', 3]" item="n"><script>ring(n)</script></foreach></onentry></state>"#;
    let (mut rung, mut scratch) = (Vec::new(), Scratch::new());
    Chart::compile(&source(body), &words).unwrap().start(Seed(1), &mut rung, &mut scratch).unwrap();
    assert_eq!(
        (rung, scratch.drain_errors().next().unwrap().message),
        (vec![2.0], "`\"many\"` is not a number".into())
    );
}

#[test]
fn what_a_host_has_not_declared_keeps_its_type() {
    let mut rig = Rig::new(
        r#"<datamodel><data id="who"/></datamodel><state><transition event="hail" cond="_event.data.friendly">
           <assign location="who" expr="_event.data.name"/></transition>
           <transition event="switch" cond="_event.data == 1"><log label="on"/></transition></state>"#,
    );
    rig.try_send(&Event::new("hail").with("friendly", true).with("name", "ann")).unwrap();
    rig.try_send(&Event::new("switch").with("data", 1)).unwrap();
    assert_eq!([rig.variable("who"), rig.logs()], ["ann", "on"]);
}

#[test]
fn computed_sends_outlast_a_save_and_can_be_cancelled() {
    let mut rig = Rig::new(
        r#"<datamodel><data id="n" expr="2"/><data id="first"/><data id="second"/></datamodel><state><onentry>
           <send eventexpr="'wave.' + n" idlocation="first" delayexpr="n + 's'" namelist="n"><param name="all" expr="[n]"/></send>
           <send event="never" idlocation="second" delay="1s"/></onentry>
           <transition event="stop"><cancel sendidexpr="second"/></transition>
           <transition event="*"><log expr="[_event.name, _event.data, _event.sendid == first, _event.origin]"/></transition></state>"#,
    );
    assert_eq!(rig.reborn().send("stop").reborn().wait(1999).logs(), "");
    assert_eq!(rig.wait(1).logs(), r##"["wave.2",{"n":2,"all":[2]},true,"#_scxml_agent"]"##);
}

#[test]
fn handles_in_lists_are_remapped() {
    let mut rig = Rig::new(
        r#"<datamodel><data id="seen" expr="[]"/></datamodel>
           <state><transition event="see"><script>seen.push({who: _event.data.who})</script></transition>
           <transition event="ask" cond="seen[0].who == _event.data.who"><log label="known"/></transition></state>"#,
    );
    rig.try_send(&Event::new("see").with("who", Handle(1))).unwrap();
    let mut saved = rig.chart.save(&rig.agent);
    saved.remap_handles(|_| Some(Handle(9)));
    rig.agent = rig.chart.restore(&saved, &mut (), &mut rig.scratch).unwrap();
    [1, 9].into_iter().for_each(|who| rig.try_send(&Event::new("ask").with("who", Handle(who))).unwrap());
    assert_eq!(rig.logs(), "known");
}

#[test]
fn why_not_shows_the_part_that_was_read() {
    let mut rig = Rig::new(
        r#"<datamodel><data id="bag" expr="{keys: [1]}"/></datamodel>
           <state><transition event="open" cond="bag.keys &amp;&amp; bag.keys.length > 2"/><transition event="open" cond="bag.map.x"/></state>"#,
    );
    rig.scratch.detail = Detail::Decisions;
    let decision = rig.send("open").scratch.drain_decisions().next().unwrap();
    let reasons: Vec<_> = decision.options.iter().map(|option| option.reason.as_str()).collect();
    assert_eq!(
        reasons,
        [
            "`bag.keys.length > 2` is false: bag.keys.length is 1",
            "`bag.map.x` fails: `undefined` has no part `\"x\"`"
        ]
    );
}

#[test]
fn data_and_loops_have_limits() {
    for (grow, says) in [
        ("v = [v]", "deeper than the limit"),
        ("v = v.concat(v)", "larger than the limit"),
        ("v = v + 'x' + v", "longer than the limit"),
        ("v[1e9] = 1", "larger than the limit"),
    ] {
        let mut rig = Rig::new(&format!(
            r#"<datamodel><data id="v" expr="[1]"/></datamodel><state><transition event="e"><script>{grow}</script></transition></state>"#
        ));
        (0..30).for_each(|_| _ = rig.send("e"));
        assert!(rig.reborn().scratch.drain_errors().any(|error| error.message.contains(says)), "{grow}");
    }
    let loops =
        r#"<foreach array="[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]" item="i">"#.repeat(20) + &"</foreach>".repeat(20);
    let mut rig = Rig::new(&format!(r#"<state><transition event="e">{loops}</transition></state>"#));
    assert!(rig.try_send(&Event::new("e")).unwrap_err().message.contains("budget"));
}

#[test]
fn a_save_that_nests_without_end_is_refused() {
    let rig = Rig::new(r#"<datamodel><data id="v" expr="[[]]"/></datamodel><state/>"#);
    let bytes = postcard::to_stdvec(&rig.chart.save(&rig.agent)).unwrap();
    let list = bytes.windows(4).position(|it| it == [7, 1, 7, 0]).unwrap();
    let deeper = |levels| [&bytes[..list], &[7, 1].repeat(levels), &bytes[list..]].concat();
    assert!(
        postcard::from_bytes::<Saved>(&deeper(3)).is_ok()
            && postcard::from_bytes::<Saved>(&deeper(1 << 20)).is_err()
    );
}
