//! What the recorded trees leave out: timers, loops, watchers, subtrees' ports, version 3, and the deliberate differences.

use crate::*;

#[test]
fn timers_use_the_games_clock_and_start_again_after_an_end_or_a_halt() {
    Rig::new("<Timeout msec='200'>[a]</Timeout>", "").expect(&[
        "a=R running",
        "a=R running",
        "halt(a) failure",
        "a=R running",
    ]);
    Rig::new("<Timeout msec='0'>[a]</Timeout>", "").expect(&["a=R running"; 4]);
    Rig::new("<Timeout msec='150'>[a]</Timeout>", "a=RS").expect(&[
        "a=R running",
        "a=S success",
        "a=R running",
        "a=S success",
    ]);
    Rig::new("<Sleep msec='0'/>", "").expect(&["success"]);
    Rig::new("<Sleep msec='200'/>", "").expect(&["running", "running", "success", "running"]);
    let mut rig = Rig::new("<Delay delay_msec='100'>[a]</Delay>", "a=RSR");
    rig.expect(&["running", "a=R running", "a=S success", "running", "a=R running"]);
    assert_eq!(rig.halt(), "halt(a)");
    rig.expect(&["running"]);
}

#[test]
fn loops_give_each_item_and_use_up_a_queue_in_an_entry() {
    let mut rig = Rig::new(
        "<LoopString queue='a;b' value='{it}' if_empty='FAILURE'><say words='{it}'/></LoopString>",
        "",
    );
    rig.expect(&["a running", "b running", "failure", "a running"]);
    let mut rig = Rig::new("<LoopDouble queue='{left}' value='{it}'><AlwaysSuccess/></LoopDouble>", "");
    rig.expect(&["success"]);
    for _ in 0..2 {
        rig.tree.set(&mut rig.agent, "left", "0.5; 1.5").unwrap();
        rig.expect(&["running", "running", "success", "success"]);
        assert_eq!(rig.get("it"), Some(1.5.into()));
    }
    Rig::new("<LoopBool queue='true;false' value='{it}'><ScriptCondition code='it'/></LoopBool>", "")
        .expect(&["running", "failure"]);
}

#[test]
fn watchers_start_their_child_only_after_a_write() {
    for (node, waiting, ticks) in [
        (
            "<SkipUnlessUpdated entry='{x}'>[a]</SkipUnlessUpdated>",
            "skipped",
            &["a=R running", "a=S success"][..],
        ),
        ("<WaitValueUpdate entry='x'>[a]</WaitValueUpdate>", "running", &["a=R running", "a=S success"]),
        ("<WasEntryUpdated entry='{x}'/>", "failure", &["success"]),
    ] {
        let mut rig = Rig::new(node, "a=RS");
        for _ in 0..2 {
            rig.expect(&[waiting; 2]);
            rig.tree.set(&mut rig.agent, "x", 1).unwrap();
            rig.expect(ticks);
        }
    }
}

#[test]
fn a_switch_compares_as_text_and_then_as_numbers() {
    let mut rig = Rig::new(
        "<Switch3 variable='{x}' case_1='one' case_2='2.0' case_3='{health}'>[a][b][c][d]</Switch3>",
        "",
    );
    rig.expect(&["d=R running"]);
    for (value, calls) in
        [("one".into(), "halt(d) a=R"), (2.into(), "halt(a) b=R"), (Value::from("100"), "halt(b) c=R")]
    {
        rig.tree.set(&mut rig.agent, "x", value).unwrap();
        rig.expect(&[&format!("{calls} running")]);
    }
}

#[test]
fn a_try_catch_can_catch_a_halt() {
    let mut rig = Rig::new("<TryCatch catch_on_halt='true'>[a][tidy]</TryCatch>", "");
    rig.tick();
    assert_eq!(rig.halt(), "halt(a) tidy=R halt(tidy)");
}

#[test]
fn a_halt_clears_a_precondition_and_a_skip_never_strands_a_parallel() {
    let mut rig = Rig::new("<Precondition if='health > 50'>[a]</Precondition>", "");
    rig.tick();
    rig.stage.health = 0.0;
    rig.expect(&["a=R running"]);
    rig.halt();
    rig.expect(&["failure"]);
    let text = "<Parallel success_count='2' failure_count='2'>[a]<AlwaysSuccess _skipIf='true'/><AlwaysSuccess _skipIf='true'/></Parallel>";
    Rig::new(text, "a=RSF").expect(&["a=R running", "a=S success", "a=F failure"]);
}

#[test]
fn the_hosts_words_are_actions_conditions_and_events() {
    let mut rig = Rig::new(
        "<ReactiveFallback>
           <Sequence><on_noise loud='{heard}'/><twice n='{heard}' result='{x}'/><walk place='{home * x}' gait='run'/></Sequence>
           <Sequence><Condition ID='isHurt'/><walk place='7;0;0' gait='stroll'/></Sequence>
         </ReactiveFallback>",
        "",
    );
    rig.expect(&["failure"]);
    rig.stage.health = 10.0;
    rig.expect(&["Start stroll to 7 running"]);
    rig.tree.send(&mut rig.agent, &Event::new("noise.far").with("loud", 3)).unwrap();
    rig.expect(&["Start run to 6 Cancel stroll to 7 running"]);
    rig.tree.set(&mut rig.agent, "x", 0).unwrap();
    rig.expect(&["Continue run to 6 running"]);
    rig.halt();
    rig.expect(&["Start stroll to 7 running"]);
}

#[test]
fn a_subtree_has_its_own_blackboard_but_for_what_is_passed_to_it() {
    let mut rig = Rig::new(
        r#"<root BTCPP_format="4" main_tree_to_execute="Main">
          <BehaviorTree ID="Main"><Sequence>
            <Script code="a := 1; own := 1; _mine := 1; sum := 0"/>
            <SubTree ID="Inner" a="{=}"/>
            <SubTree ID="Inner" a="{sum}" step="10"/>
            <SubTree ID="Shared" _autoremap="true"/>
          </Sequence></BehaviorTree>
          <BehaviorTree ID="Inner"><Script code="a += step; own := 5; @top := own"/></BehaviorTree>
          <BehaviorTree ID="Shared"><Script code="made := own + 1; _mine := 9"/></BehaviorTree>
          <TreeNodesModel><SubTree ID="Inner"><inout_port name="a"/><input_port name="step" default="2"/></SubTree></TreeNodesModel>
        </root>"#,
        "",
    );
    rig.expect(&["success"]);
    let values = ["a", "sum", "own", "top", "made", "_mine"].map(|key| rig.get(key).unwrap());
    assert_eq!(values, [3, 10, 1, 5, 2, 1].map(Value::from));
}

#[test]
fn version_3_loops_within_a_tick_and_names_entries_without_braces() {
    let old = |main: &str| {
        format!(
            "<root main_tree_to_execute='Main'><BehaviorTree ID='Main'>{main}</BehaviorTree>
             <BehaviorTree ID='Speak'><Action ID='say' words='{{text}}'/></BehaviorTree></root>"
        )
    };
    Rig::new(&old("<Repeat num_cycles='2'>[a]</Repeat>"), "a=S").expect(&["a=S a=S success"]);
    Rig::new(&old("<RetryUntilSuccesful num_attempts='3'>[a]</RetryUntilSuccesful>"), "a=FS")
        .expect(&["a=F a=S success"]);
    Rig::new(&old("<Parallel success_threshold='1'>[a][b]</Parallel>"), "b=S")
        .expect(&["a=R b=S halt(a) success"]);
    let mut rig = Rig::new(&old("<SequenceStar>[a][b]</SequenceStar>"), "a=S b=FR");
    rig.expect(&["a=S b=F failure", "b=R running"]);
    rig.halt();
    rig.expect(&["a=S b=F failure"]);
    let subtrees = "<Sequence><SetBlackboard output_key='line' value='hi'/><SetBlackboard output_key='text' value='ho'/>
        <SubTree ID='Speak' text='line'/><SubTree ID='Speak' __shared_blackboard='true'/>
        <SubTreePlus ID='Speak' text='line'/><SubTreePlus ID='Speak' __autoremap='1'/>
        <BlackboardCheckString value_A='{line}' value_B='hi'><Speak text='line'/></BlackboardCheckString>
        <BlackboardCheckInt value_A='1' value_B='2' return_on_mismatch='RUNNING'>[a]</BlackboardCheckInt></Sequence>";
    Rig::new(&old(subtrees), "").expect(&["hi ho line ho hi running"]);
    assert!(
        Rig::new(&old("<Repeat num_cycles='-1'><AlwaysSuccess/></Repeat>"), "")
            .tick()
            .contains("without end")
    );
}

#[test]
fn a_later_tree_takes_the_place_of_an_included_one() {
    let main = "<root BTCPP_format='4' main_tree_to_execute='Main'><include path='./parts/a.xml'/>
        <BehaviorTree ID='Main'><Sequence><SubTree ID='A'/><SubTree ID='B'/></Sequence></BehaviorTree>
        <BehaviorTree ID='A'><say words='own'/></BehaviorTree></root>";
    let a =
        "<root><include path='../b.xml'/><BehaviorTree ID='A'><say words='included'/></BehaviorTree></root>";
    let b = "<root><BehaviorTree ID='B'><say words='b'/></BehaviorTree></root>";
    let sources =
        [("my/main.xml", main), ("my/parts/a.xml", a), ("my/b.xml", b)].map(|it| Source::new(it.0, it.1));
    let (words, mut stage) = (words(), Stage::default());
    let tree = Tree::compile(&sources, &words).unwrap();
    tree.tick(&mut tree.start(Seed(1)), Duration::ZERO, &mut words.bind(&mut stage)).unwrap();
    assert_eq!(stage.calls, ["own", "b"]);
}

#[test]
fn xml_is_read_as_leniently_as_behaviortree_cpp_reads_it() {
    let text = "\u{feff}\r\n<!-- a -- b --><?xml version='1.0'?><root BTCPP_format='4'>\r\n<BehaviorTree ID='é' _fullpath=''>
        <Precondition if=\"1 < 2 && 'é&amp;' == 'é&'\" _description='R&D' _uid='3'><say words='&lt;é&#33;'/></Precondition>
        </BehaviorTree></root>";
    Rig::new(text, "").expect(&["<é! success"]);
}

#[test]
fn a_tick_with_scripts_ports_events_and_the_hosts_nodes_allocates_nothing() {
    let words = Vocabulary::<()>::new()
        .fact("home", "", |_| [1.0, 0.0, 0.0])
        .event("noise", &[("loud", Type::Number)], "")
        .running_action("walk(place, gait)", "", |_, _: ([f32; 3], Text), _| Progress::Running)
        .leaf("Find(out place: vector)", "", |_, call| {
            if call.set("place", [0.0; 3]) { Progress::Succeeded } else { Progress::Failed }
        })
        .control("InTurn()", "", |_, call| call.stand_in());
    let text = "<InTurn><Script code=\"n := 1; mood := 'calm'\"/><Find place='{spot}'/><on_noise loud='{loud}'/>
        <Switch2 variable='{mood}' case_1='1' case_2='calm' _post='n += 1'><AlwaysFailure/>
        <Timeout msec='30'><LoopInt queue='1;2' value='{it}'><walk place='{spot + home * it}' gait='{mood}' _while='chance(0.7)'/></LoopInt></Timeout>
        <AlwaysFailure/></Switch2></InTurn>";
    let (tree, noise) = (Tree::compile(&[file(text)], &words).unwrap(), Event::new("noise").with("loud", 1));
    let mut agent = tree.start(Seed(1));
    let memory = allocation_counter::measure(|| {
        for _ in 0..100 {
            tree.send(&mut agent, &noise).unwrap();
            tree.tick(&mut agent, Duration::from_millis(10), &mut words.bind(&mut ())).unwrap();
        }
    });
    assert_eq!((memory.count_total, tree.get(&agent, "it").is_some()), (0, true));
}
