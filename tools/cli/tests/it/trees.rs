//! Behaviour trees through `run`, `check`, `model`, `why` and `test`.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::Desk;

fn data() -> PathBuf {
    PathBuf::from(std::env::var("CUNNING_DATA").expect("CUNNING_DATA")).join("trees")
}

fn tree(node: &str) -> String {
    format!("<root BTCPP_format=\"4\"><BehaviorTree ID=\"Main\">\n{node}</BehaviorTree></root>")
}

#[test]
fn a_tree_runs_with_stand_ins_and_prints_a_line_for_each_tick() {
    let desk = Desk::new();
    desk.write("a.xml", &tree(r#"<Sequence><Look at="{x}"/><Timeout msec="50"><Walk name="Go home"/></Timeout><Walk/></Sequence>"#));
    let ran = desk.run_with_input(
        "run a.xml",
        "answer Go home RS\nanswer Walk F\ntick\nwait 30\nwait 20\ntick\ntick\n",
    );
    let lines = [
        r#"{"calls":["Look=S","Go home=R"],"status":"running"}"#,
        r#"{"calls":["halt(Go home)"],"status":"failure"}"#,
        r#"{"calls":["Look=S","Go home=S","Walk=F"],"status":"failure"}"#,
    ];
    assert_eq!((ran.out.lines().collect::<Vec<_>>(), ran.err.as_str()), (lines.to_vec(), ""));
    assert!(desk.run_with_input("run a.xml", "answer Wlak S\n").err.contains("did you mean `Walk`?"));
}

#[test]
fn an_include_stays_within_the_brains_folder() {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("my/parts")).unwrap();
    let main = |path: &str| {
        format!(r#"<root BTCPP_format="4" main_tree_to_execute="Main"><include path="{path}"/></root>"#)
    };
    for library in ["outside.xml", "my/parts/inside.xml"] {
        desk.write(
            library,
            &tree("<AlwaysFailure/>")
                .replace("</root>", "<BehaviorTree ID=\"B\"><AlwaysSuccess/></BehaviorTree></root>"),
        );
    }
    desk.write("my/a.xml", &main("parts/inside.xml"));
    assert!(desk.run_with_input("run my/a.xml", "tick\n").out.contains("failure"));
    assert_eq!(
        desk.ok("check my/a.xml my/parts/inside.xml"),
        "my/a.xml: ok\nmy/parts/inside.xml: checked with my/a.xml\n"
    );
    desk.write("my/a.xml", &main("../outside.xml"));
    desk.refused("run my/a.xml", "outside the folder");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(desk.path("outside.xml"), desk.path("my/link.xml")).unwrap();
        desk.write("my/a.xml", &main("link.xml"));
        desk.refused("check my/a.xml", "leads out");
    }
}

#[test]
fn a_games_model_checks_its_trees_also_from_inside_their_file() {
    let desk = Desk::with_brawler();
    let model = desk.ok("model --game brawler");
    desk.write("nodes.xml", &model);
    assert_eq!(desk.ok("check hood.xml"), "hood.xml (brawler): ok\n");
    let line = desk.edit("hood.xml", "<pace share", "<pace shear");
    desk.refused("check --host nodes.xml hood.xml", &format!("hood.xml:{line}:"));
    desk.write(
        "own.xml",
        &model.replace("<TreeNodesModel>", "<BehaviorTree ID=\"A\"><taunt/></BehaviorTree><TreeNodesModel>"),
    );
    assert_eq!(desk.ok("check own.xml"), "own.xml: ok\n");
}

#[test]
fn why_not_names_the_condition_or_the_sibling_and_reaches_across_a_join() {
    let desk = Desk::with_brawler();
    desk.write(
        "gang.scxml",
        r#"<scxml><state id="Calm"><invoke src="calm.xml"/><transition cond="healthShare &lt; 0" target="Angry"/></state>
           <state id="Angry"><invoke src="hood.xml"/></state></scxml>"#,
    );
    desk.write(
        "calm.xml",
        &tree(
            r#"<ReactiveFallback name="Calm down">
               <Sequence><ScriptCondition name="Crowd" code="skill > 0 && allies > 40"/><taunt name="Jeer"/></Sequence>
               <Sleep name="Doze" msec="60000"/>
               <gasp name="Wonder"/></ReactiveFallback>"#,
        ),
    );
    desk.ok("match brawler --seat scripted --seat gang.scxml --seat scripted --record a.replay");
    let why_not = |option: &str| desk.ok(&format!("why a.replay --tick 300 --agent enemy-1 --not {option}"));
    for (option, parts) in [
        (
            "Jeer",
            &[
                "`Crowd` (line 3) failed",
                "`allies > 40` is false (allies is ",
                "got past 1 of its 2 conditions",
            ][..],
        ),
        ("Wonder", &["`Doze` (line 4) comes before it in `Calm down` (line 2), and is still running"]),
        ("Kidnap", &["`hood.xml` runs only for `Angry` (gang.scxml:2)", "healthShare < 0"]),
    ] {
        let said = why_not(option);
        assert!(parts.iter().all(|part| said.contains(part)), "{said}");
    }
}

#[test]
fn a_written_test_gives_a_tree_its_facts_entries_and_event() {
    let desk = Desk::with_brawler();
    desk.write("nodes.xml", &desk.ok("model --game brawler"));
    desk.write("a.xml", &tree(r#"<Sequence><on_hit damage="{blow}"/><gasp _skipIf="blow * skill &lt; 5"/><pace share="{limp}"/></Sequence>"#));
    let test = "format = 1\nbrain = \"a.xml\"\nevent = \"hit\"\nshould = \"gasp\"\n[facts]\nskill = 1\nlimp = 0.5\n\"_event.data.damage\" = 8\n";
    desk.write("a.test.toml", test);
    desk.ok("test --host nodes.xml a.test.toml");
    desk.write("a.test.toml", &test.replace("= 8", "= 2"));
    let ran = desk.run_with_input("test --host nodes.xml a.test.toml", "");
    assert!(
        ran.status != 0 && (ran.out + &ran.err).contains("it has `_skipIf`, and `blow * skill < 5` is true")
    );
}

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn the_recorded_trees_print_what_behaviortree_cpp_did() {
    let (desk, lines) = (Desk::new(), fs::read_to_string(data().join("recorded.jsonl")).unwrap());
    assert_eq!(lines.lines().count(), 300);
    for case in lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        desk.write("tree.xml", case["xml"].as_str().unwrap());
        let answers = case["answers"].as_object().unwrap().iter();
        let input: String =
            answers.map(|(name, it)| format!("answer {name} {}\n", it.as_str().unwrap())).collect();
        let ran = desk.run_with_input("run tree.xml", &(input + &"tick\n".repeat(20)));
        let printed: Vec<Value> = ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(json!(printed), case["ticks"], "{}\n{}", case["xml"], ran.err);
    }
}

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn nav2s_trees_pass_with_their_model_and_a_misspelt_port_is_named_with_its_line() {
    let desk = Desk::new();
    let names =
        data().join("nav2").read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let copy = |name: &String| desk.write(name, &fs::read_to_string(data().join("nav2").join(name)).unwrap());
    let trees: Vec<String> = names.inspect(copy).filter(|name| name != "nav2_tree_nodes.xml").collect();
    let said = desk.ok(&format!("check --host nav2_tree_nodes.xml {}", trees.join(" ")));
    assert_eq!(said.matches(": ok\n").count(), 8, "{said}");
    let line = desk.edit("follow_point.xml", "planner_id", "planer_id");
    desk.refused("check --host nav2_tree_nodes.xml follow_point.xml", &format!("follow_point.xml:{line}:"));
    desk.refused("check --host nav2_tree_nodes.xml follow_point.xml", "did you mean `planner_id`?");
}

#[test]
fn the_manuals_first_tree_prints_what_it_says() {
    let manual = include_str!("../../../../docs/trees.md");
    let between = |from: &str, to: &str| manual.split_once(from).unwrap().1.split_once(to).unwrap().0;
    let desk = Desk::new();
    desk.write("guard.xml", between("```xml\n", "```"));
    let ran = desk.run_with_input("run guard.xml", &between("printf '", "'").replace("\\n", "\n"));
    assert_eq!(ran.out, between("run guard.xml\n", "```"));
}

#[test]
fn the_hoods_tree_hurts_the_hero_at_least_half_as_much_as_his_chart() {
    let damage = |gang: &str| -> f64 {
        let command = format!(
            "match brawler --seat scripted --seat {gang} --seat idle --set tick_limit=2400 --matches 6 --json"
        );
        let score = |line: &str| serde_json::from_str::<Value>(line).unwrap()["scores"][1].as_f64().unwrap();
        Desk::new().ok(&command).lines().map(score).sum()
    };
    let (tree, chart) = (damage("tree"), damage("scripted"));
    assert!(tree > chart / 2.0 && tree != chart, "{tree} and {chart}");
}
