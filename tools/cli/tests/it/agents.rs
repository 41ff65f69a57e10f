//! AgentSpeak files, alone and in the RTS.

use serde_json::json;

use super::Desk;

#[test]
fn agents_are_named_after_their_files_and_message_one_another() {
    let desk = Desk::new();
    desk.write(
        "ann.asl",
        "!ask.\n+!ask <- .wait(60000); .send(bob, askOne, age(_), Answer); .print(Answer).",
    );
    desk.write("bob.asl", "\u{feff}age(7).\r\n");
    assert_eq!(desk.ok("run ann.asl bob.asl"), "age(7)[source(bob)]\n");
}

#[test]
fn an_endless_agent_is_stopped_and_an_unsupported_feature_is_named() {
    let desk = Desk::new();
    desk.write("loop.asl", "!spin.\n+!spin <- !spin.");
    desk.refused("run loop.asl --budget 5000", "loop.asl:2");
    desk.write("until.asl", "+!dig <: gold <- !dig.");
    desk.refused("run until.asl", "until.asl:1:7");
}

#[test]
fn decide_prints_up_to_three_actions_that_it_can_afford() {
    let desk = Desk::new();
    desk.write("open.map", "; two bases\nB........\n.........\n........b\n");
    let orders = desk.json("rts decide open.map");
    assert_eq!(orders.as_array().unwrap().len(), 3);
    assert_eq!(orders[0], json!({ "action": "build", "structure": "collector", "x": 2, "y": 2 }));
    assert_eq!(desk.ok("rts decide open.map --resources 50"), "build collector at (2, 2)\n");
    assert_eq!(desk.json("rts decide open.map --resources 0"), json!([]));
}

#[test]
fn every_command_that_reads_a_map_refuses_a_bad_one_at_its_place() {
    let desk = Desk::new();
    desk.write("bad.map", "B...\n.?.b\n");
    for command in ["rts decide bad.map", "match rts --map bad.map", "check bad.map"] {
        desk.refused(command, "bad.map:2:2");
    }
}

#[test]
fn an_edited_controller_plays_and_why_names_its_plan() {
    let desk = Desk::new();
    desk.ok("new rts .");
    let line = desk.edit("resources.asl", "@opening", "@first_things_first") + 1;
    desk.ok("check commander.asl resources.asl rush.asl rts.toml straits.map");
    desk.ok("match rts --seat resources.asl --seat rush --set late.limit=100 --record r.replay");
    let why = desk.ok("why r.replay --tick 100 --agent cyan --not first_things_first");
    assert!(why.contains(&format!("resources.asl:{line}")) && why.contains("is false"), "{why}");
    assert_eq!(desk.json("why r.replay --tick 100")[0]["question"], "Which plan for `+!decide`?");
}
