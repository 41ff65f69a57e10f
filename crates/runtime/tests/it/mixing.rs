//! Brains that run brains. The conformance suite also runs one of each kind of join.

use std::fs;

use crate::*;

fn tree(node: &str) -> String {
    format!("<root BTCPP_format='4'><BehaviorTree ID='Main'>{node}</BehaviorTree></root>")
}

fn load(files: &[(&str, &str)]) -> Result<Game, Problems> {
    let mut game = Game::loading(&[], 1);
    game.runtime.load_all(files.iter().map(|(name, text)| Source::new(name, text)))?;
    game.runtime.spawn(Agent::new(ME, "me").brain(files[0].0))?;
    Ok(game)
}

const CHART: &str = r#"<scxml>
  <state id="Patrol">
    <invoke src="trees/round.xml"><param name="steps" expr="1 + 1"/></invoke>
    <transition event="noise" target="Listen"/>
    <transition event="done.invoke.round.success"><do action="say(1)"/></transition>
  </state>
  <state id="Listen"><transition event="noise" target="Patrol"/></state>
</scxml>"#;
const ROUND: &str =
    "<TryCatch catch_on_halt='true'><walkTo who='{foe}' steps='{steps}'/><say number='9'/></TryCatch>";
const START: &str = "Start walk to foe-0";
const CANCEL: &str = "Cancel walk to foe-0";

fn guard() -> Game {
    load(&[("guard.scxml", CHART), ("trees/round.xml", &tree(ROUND))]).unwrap()
}

#[test]
fn a_state_runs_a_tree_while_it_is_active_and_leaving_halts_it() {
    let mut game = guard();
    assert_eq!(game.play(3), [START]);
    assert_eq!(game.play(1), ["say 1", START]);
    assert_eq!(game.runtime.doing(ME).unwrap(), "Patrol / walkTo");
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    assert_eq!(game.play(1), [CANCEL, "say 9"]);
    assert_eq!(game.runtime.brains(ME).next().unwrap().inner().count(), 0);
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    assert_eq!(game.play(1), [START]);
    game.runtime.despawn(ME, &mut game.world);
    assert_eq!(game.world.log, [CANCEL]);
}

#[test]
fn the_host_can_finish_an_inner_brains_action_and_no_two_share_an_id() {
    let chart = "<scxml><parallel><state id='A'><invoke src='a.xml'/></state><state id='B'><invoke src='a.xml' id='b'/>
        <onentry><do action='walkTo(foe, 9)'/></onentry><transition event='done.invoke.b.failure'><do action='say(2)'/></transition></state></parallel></scxml>";
    let mut game = load(&[("a.scxml", chart), ("a.xml", &tree("<walkTo who='{foe}' steps='9'/>"))]).unwrap();
    game.play(1);
    let ids: Vec<_> = game.runtime.brains(ME).flat_map(Runner::running_actions).map(|it| it.id).collect();
    assert!(ids.len() == 3 && ids.is_sorted_by(|a, b| a < b), "{ids:?}");
    assert!(game.runtime.finish(ME, ids[2], false));
    assert_eq!(game.play(2), ["say 2", START]);
}

#[test]
fn an_invoked_chart_has_its_own_actions_and_follows_an_edit_of_its_file() {
    let outer =
        "<scxml><state id='A'><invoke src='file:parts/b.scxml'/><transition event='noise' target='Z'/>
        <transition event='walkTo.done'><do action='say(0)'/></transition></state><state id='Z'/></scxml>";
    let inner = "<scxml><state id='A'><onentry><do action='walkTo(foe, 2)'/></onentry>
        <transition event='walkTo.done' target='A'><do action='say(1)'/></transition></state></scxml>";
    let mut game = load(&[("a.scxml", outer), ("parts/b.scxml", inner)]).unwrap();
    assert_eq!(game.play(3), [START, "say 1", START]);
    let report = game.reload("parts/b.scxml", &inner.replace("say(1)", "say(2)"));
    assert!(report.dropped.is_empty() && report.to_string().contains("action `walkTo`"), "{report}");
    assert_eq!(game.play(2), ["say 2", START]);
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    assert_eq!(game.play(1), [CANCEL]);
    assert!(
        load(&[("a.scxml", &outer.replace("parts/b", "a"))]).err().unwrap().to_string().contains("circle")
    );
}

#[test]
fn a_plan_runs_a_tree_as_an_action_and_dropping_it_halts_the_tree() {
    let plans = r#"!go(1). +!go(N) <- run_tree("walk.xml", [steps(N)]); say(N); !go(N - 1).
        -!go(_) <- say(-1); run_tree("walk.xml", [steps(50)]). +noise(_) <- .drop_intention(go(_))."#;
    let mut game =
        load(&[("a.asl", plans), ("walk.xml", &tree("<walkTo who='{foe}' steps='{steps}'/>"))]).unwrap();
    assert_eq!(game.play(6), [START, "say 1", START, "say -1", START]);
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    assert_eq!(game.play(2), [CANCEL]);
}

#[test]
fn a_node_waits_for_a_goal_whose_plans_keep_their_beliefs() {
    let node = "<ReactiveFallback><on_noise/><Sequence><Achieve file='b.asl' goal='fetch(foe, 1 + 1)'/><say number='7'/></Sequence></ReactiveFallback>";
    let plans = "count(0). +!fetch(Who, Steps) : count(N) & N < 2 <- -+count(N + 1); walkTo(Who, Steps).";
    let mut game = load(&[("a.xml", &tree(node)), ("b.asl", plans)]).unwrap();
    assert_eq!(game.play(5), [START, "say 7"]);
    assert_eq!(game.play(2), [START]);
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    assert_eq!(game.play(1), [CANCEL]);
    assert!(game.play(2).concat().contains("no plan for `+!fetch(handle(11),2)` applies"));
    assert_eq!(
        game.runtime.brains(ME).next().unwrap().instance_as::<TreeInstance>().unwrap().status(),
        NodeStatus::Failure
    );
}

#[test]
fn a_goal_that_forks_is_one_action_to_the_tree_that_waits_for_it() {
    let node = "<ReactiveFallback><on_noise/><Sequence><Achieve file='b.asl' goal='go'/><say number='7'/></Sequence></ReactiveFallback>";
    let plans = "+!go : foe(F) <- walkTo(F, 50) ||| (.wait(200) |&| say(1)).";
    let mut game = load(&[("a.xml", &tree(node)), ("b.asl", plans)]).unwrap();
    assert_eq!(game.play(4)[..4], [START, "say 1", CANCEL, "say 7"]);
    assert_eq!(game.play(2), [START, "say 1"]);
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    assert_eq!(game.play(1), [CANCEL]);
}

#[test]
fn an_edit_of_an_included_file_reaches_the_plans_that_include_it() {
    for include in [r#"{ include("lib/b.asl") } +!go <-"#, r#"+!go <- .include("lib/b.asl");"#] {
        let (own, library) = (format!("!go. {include} !talk."), "+!talk <- say(1); !talk.");
        let mut game = load(&[("a.asl", &own), ("lib/b.asl", library)]).unwrap();
        assert_eq!(game.play(1), ["say 1"]);
        game.reload("lib/b.asl", &library.replace('1', "2"));
        assert_eq!(game.play(1), ["say 2"]);
    }
}

#[test]
fn a_node_chooses_a_child_by_a_lottery_and_keeps_to_it() {
    let node = "<Choose file='moods.toml' choice='mood'><walkTo name='flee' who='{foe}' steps='30'/><say name='idle' number='1'/></Choose>";
    let weights = "[mood]\nflee = { when = 'alert' }\nidle = { when = 'health > 90' }";
    let mut game = load(&[("a.xml", &tree(node)), ("moods.toml", weights)]).unwrap();
    assert_eq!(game.play(20), ["say 1", "say 1", "say 1", START]);
}

#[test]
fn a_reload_reaches_across_the_join() {
    let mut game = guard();
    game.play(1);
    let report = game.reload("trees/round.xml", &tree(&ROUND.replace("<say", "<say number='5'/><say")));
    assert!(report.dropped.is_empty() && report.to_string().contains("action `walkTo`"), "{report}");
    assert_eq!(game.play(2), ["say 5"]);

    game.play(1);
    let plain =
        CHART.replace("<invoke src=\"trees/round.xml\"><param name=\"steps\" expr=\"1 + 1\"/></invoke>", "");
    game.reload("guard.scxml", &plain.replace("done.invoke.round.success", "order.flank"));
    assert_eq!(game.play(2), [CANCEL]);

    game.runtime.load(&[Source::new("trees/round.xml", &tree(ROUND))]).unwrap();
    game.reload("guard.scxml", CHART);
    assert_eq!(game.world.log, [START]);
}

#[test]
fn a_folder_takes_up_edits_that_are_sound_only_together_and_files_that_come_late() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Game::loading(&[], 1));
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let choose = |file: &str, option: &str, number: u32| {
        tree(&format!(
            "<Choose file='{file}' choice='mood'><say name='{option}' number='{number}'/></Choose>"
        ))
    };
    write("a.xml", &choose("moods.toml", "idle", 1));
    write("moods.toml", "[mood]\nidle = {}");
    write("scene.xml", "<scene/>");
    game.runtime.load_folder(folder.path()).unwrap();
    game.runtime.spawn(Agent::new(ME, "me").brain("a.xml")).unwrap();
    assert_eq!(game.step().len(), 0);
    for (name, text, said) in [
        ("moods.toml", "[mood]\nrest = {}".to_owned(), "say 1"),
        ("a.xml", choose("moods.toml", "rest", 2), "say 2"),
        ("a.xml", choose("late.toml", "rest", 3), "say 2"),
        ("late.toml", "[mood]\nrest = {}".to_owned(), "say 3"),
    ] {
        write(name, &text);
        game.runtime.reload_folders(&mut game.world);
        assert_eq!(game.play(1).last().unwrap(), said, "{name}");
    }
}

#[test]
fn a_fault_inside_stops_the_whole_brain_at_its_own_line() {
    let node =
        "<Parallel><walkTo who='{foe}' steps='{steps}'/>\n<Script code='steps := steps * foe'/></Parallel>";
    let mut game = load(&[("guard.scxml", CHART), ("trees/round.xml", &tree(node))]).unwrap();
    let said = game.play(2);
    assert!(
        said.len() == 3 && said[..2] == [START, CANCEL] && said[2].contains("trees/round.xml:2"),
        "{said:?}"
    );
}

#[test]
fn the_brains_that_run_inside_one_are_counted_at_all_depths_together() {
    // A pair of goals is one brain of plans and two trees.
    let goals = tree(&format!("<Parallel>{}</Parallel>", "<Achieve file='b.asl' goal='rest'/>".repeat(2)));
    let (plans, sleep) = (r#"+!rest <- run_tree("c.xml")."#, tree("<Sleep msec='99999'/>"));
    for (trees, is_stopped) in [(64, false), (65, true)] {
        let chart = format!("<scxml><state>{}</state></scxml>", "<invoke src='a.xml'/>".repeat(trees));
        let files = [("a.scxml", &*chart), ("a.xml", &goals), ("b.asl", plans), ("c.xml", &sleep)];
        let said = load(&files).unwrap().play(3);
        assert_eq!(said.iter().any(|it| it.contains("the limit of 256")), is_stopped, "{said:?}");
    }
}

#[test]
fn a_wrong_join_is_refused_where_it_is_written() {
    let invoke = |file: &str| format!("<scxml><state id='A'><invoke src='{file}'/></state></scxml>");
    let choose = |children: &str| tree(&format!("<Choose file='b.toml' choice='mood'>{children}</Choose>"));
    let (plans, weights) =
        (("b.asl", r#"+!go <- run_tree("a.xml")."#), ("b.toml", "[mood]\nidle = {}\nflee = {}"));
    for (first, other, said) in [
        (
            ("a.xml", tree("<Achieve file='b.asl' goal='go'/>")),
            plans,
            "circle: `a.xml` uses `b.asl` uses `a.xml`",
        ),
        (
            ("a.xml", "<root main_tree_to_execute='A'><include path='a.xml'/></root>".to_owned()),
            weights,
            "circle: `a.xml` uses `a.xml`",
        ),
        (("a.scxml", invoke("c.xml")), weights, "there is no file `c.xml`"),
        (("my/a.scxml", invoke("../b.toml")), weights, "outside the folder"),
        (("a.scxml", invoke("/b.toml")), weights, "outside the folder"),
        (("a.scxml", invoke("b.toml")), weights, "only a tree"),
        (
            ("a.asl", r#"+!go <- run_tree("b.xml", [step(1)])."#.to_owned()),
            ("b.xml", &tree(ROUND)),
            "did you mean `steps`?",
        ),
        (
            ("a.xml", tree("<Achieve file='b.asl' goal='go(1)'/>")),
            ("b.asl", "+!rest."),
            "no plan for the goal",
        ),
        (("a.xml", choose("<say name='idel' number='1'/>")), weights, "did you mean `idle`?"),
        (
            ("a.xml", choose("<say name='idle' number='1'/>")),
            weights,
            "no child has the name of the option `flee`",
        ),
    ] {
        let problem = load(&[(first.0, &first.1), other]).err().unwrap().0.remove(0);
        assert!(problem.to_string().contains(said) && problem.excerpt.is_some(), "{problem}");
    }
}

#[test]
fn a_steady_tick_of_a_tree_allocates_nothing() {
    let words = Vocabulary::<In<u32>>::new().running_action("walk(pace)", "", |me, _: f64, call| {
        *me.world += 1;
        if call.phase == Phase::Start { Progress::Running } else { Progress::Succeeded }
    });
    let (mut runtime, mut calls) = (Runtime::new(words, Seed(1)), 0);
    runtime
        .load(&[Source::new(
            "a.xml",
            &tree("<Sequence><walk pace='1'/><walk pace='2' _while='chance(0.5)'/></Sequence>"),
        )])
        .unwrap();
    runtime.spawn(Agent::new(ME, "me").brain("a.xml")).unwrap();
    let mut play = || (0..50).for_each(|_| assert!(runtime.step(TICK, &mut calls).is_empty()));
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    assert!(calls > 100);
}

#[test]
fn an_agent_has_up_to_sixteen_brains() {
    let mut game = Game::loading(&[("idle.scxml", "<scxml><state/></scxml>")], 1);
    let with = |count| {
        (0..count).fold(Agent::new(Handle(count), &format!("of-{count}")), |it, _| it.brain("idle.scxml"))
    };
    game.runtime.spawn(with(16)).unwrap();
    for count in [0, 17, 100_000] {
        assert!(game.runtime.spawn(with(count)).unwrap_err().message.contains("from 1 to 16 brains"));
    }
    game.play(2);
}
