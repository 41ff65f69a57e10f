//! AgentSpeak programs of several files and several agents.

use super::*;

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn programs_print_what_jason_printed() {
    let data = PathBuf::from(std::env::var("CUNNING_DATA").expect("CUNNING_DATA")).join("agentspeak-more");
    let folders = data.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(folders.len() >= 29);
    for folder in folders {
        let files = if folder.join("ann.asl").exists() { "bob.asl ann.asl" } else { "bob.asl" };
        let desk = Desk::new();
        let output = desk.command(&format!("run {files}")).current_dir(&folder).output().unwrap();
        let expected = fs::read_to_string(folder.join("expected.out")).unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), expected, "{}", folder.display());
    }
}

#[test]
fn a_program_makes_and_ends_agents_and_then_the_run() {
    let desk = Desk::new();
    fs::create_dir(desk.path("ai")).unwrap();
    desk.write(
        "ai/boss.asl",
        r#"!go. +!go <- .create_agent(A, "imp.asl"); .create_agent(B, "imp.asl"); .send(B, askOne, v(_), V); .wait(5);
            .df_search(imp, L); .kill_agent(A); .df_search(imp, M); .print(V, L, M); .stopMAS; .print(late)."#,
    );
    desk.write("ai/imp.asl", "v(1). !go. +!go <- .df_register(imp); while (true) { .wait(1) }.");
    assert_eq!(desk.ok("run ai/boss.asl"), "v(1)[source(b)][a,b][b]\n");

    desk.write("out.asl", "");
    desk.write("ai/boss.asl", r#"!go. +!go <- .create_agent(a, "../out.asl")."#);
    desk.refused("run ai/boss.asl", "outside the folder");
    desk.write("ai/idle.asl", "");
    desk.write("ai/boss.asl", r#"!go. +!go <- .create_agent(_, "idle.asl"); !go."#);
    desk.refused("run ai/boss.asl", "up to 1000 agents");
}

#[test]
fn agents_that_are_asked_for_at_once_get_different_names() {
    let desk = Desk::new();
    let plan = r#"+!go <- .create_agent(Imp, "idle.asl"); .print(Imp)."#;
    desk.write("idle.asl", "");
    desk.write("twice.asl", &format!("!go. !go. {plan}"));
    assert_eq!(desk.ok("run twice.asl"), "imp\nimp_1\n");
    for file in ["a.asl", "b.asl"] {
        desk.write(file, &format!("!go. {plan}"));
    }
    assert_eq!(desk.ok("run a.asl b.asl"), "imp\nimp_1\n");
}

#[test]
fn a_run_ends_when_its_agents_together_pass_the_limit_of_memory() {
    let desk = Desk::new();
    desk.write("boss.asl", r#"!go. +!go <- .create_agent(_, "hoarder.asl"); !go."#);
    desk.write("hoarder.asl", "!go. +!go <- .findall(f(I), .range(I, 1, 100000), L); +hoard(L).");
    desk.refused("run boss.asl --memory-limit 100", "more memory than the limit of 100 MiB");
}

#[test]
fn an_included_file_is_checked_and_is_part_of_a_replay() {
    let desk = Desk::new();
    desk.ok("new rts .");
    fs::create_dir(desk.path("lib")).unwrap();
    fs::rename(desk.path("rush.asl"), desk.path("lib/lane.asl")).unwrap();
    desk.write("mine.asl", r#"{ include("lib/lane.asl") }"#);
    assert_eq!(desk.ok("check --game rts mine.asl"), "mine.asl (rts): ok\n");
    let played = desk.json(
        "match rts --seat mine.asl --seat turtle --set late.limit=300 --set late.after=250 --record r.replay",
    );
    assert_eq!(
        played["checksum"],
        desk.json("match rts --seat rush --seat turtle --set late.limit=300 --set late.after=250 --shipped")
            ["checksum"]
    );

    let elsewhere = Desk::new();
    fs::copy(desk.path("r.replay"), elsewhere.path("r.replay")).unwrap();
    assert!(elsewhere.ok("why r.replay --tick 200").contains("lib/lane.asl:"));
    let line = desk.edit("lib/lane.asl", ".random(Lane)", ".rndom(Lane)");
    desk.refused("check --game rts mine.asl", &format!("lib/lane.asl:{line}:"));
}
