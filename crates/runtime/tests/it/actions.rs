use crate::*;

fn chart(states: &str) -> Game {
    Game::new(&[("me.scxml", &format!("<scxml>{states}</scxml>"))])
}

fn noise(game: &mut Game) {
    game.runtime.tell(ME, Event::new("noise")).unwrap();
}

const WALKER: &str = r#"
    <state id="Walk">
      <onentry><do action="walkTo(foe, 3)"/></onentry>
      <transition event="walkTo.done" target="There"/>
      <transition event="walkTo.failed" target="Lost"/>
      <transition event="noise" target="Walk"/>
    </state>
    <state id="There"/><state id="Lost"/>"#;

#[test]
fn a_chart_hears_how_its_action_ended() {
    let mut game = chart(WALKER);
    let states = [(); 4].map(|()| (game.step(), game.runtime.doing(ME).unwrap()).1);
    assert_eq!(states, ["Walk", "Walk", "Walk", "There"]);

    let mut game = chart(&WALKER.replace("foe, 3", "foe, 0"));
    assert_eq!([(); 2].map(|()| (game.step(), game.runtime.doing(ME).unwrap()).1), ["Walk", "Lost"]);
}

#[test]
fn leaving_a_state_cancels_its_action_before_the_next_starts_and_the_old_one_is_never_heard_of() {
    let mut game = chart(WALKER);
    game.play(3);
    noise(&mut game);
    assert_eq!(game.play(3), ["Cancel walk to foe-0", "Start walk to foe-0"]);
    assert_eq!(game.runtime.doing(ME).unwrap(), "Walk");
}

#[test]
fn an_action_belongs_to_the_state_that_its_transition_leads_to_and_outlasts_moves_inside_that() {
    let mut game = chart(
        r#"<state id="Idle"><transition target="Out"><do action="walkTo(foe, 99)"/></transition></state>
           <state id="Out">
             <state id="Left"><transition event="noise" target="Right"/></state>
             <state id="Right"><transition event="noise" target="Home"/></state>
           </state>
           <state id="Home"/>"#,
    );
    let logs = [(); 2].map(|()| (noise(&mut game), game.play(1)).1.concat());
    assert_eq!(logs, ["Start walk to foe-0", "Cancel walk to foe-0"]);
}

#[test]
fn an_action_that_keeps_failing_is_tried_once_a_step_and_is_no_loop() {
    let mut game = chart(
        r#"<state id="Try"><onentry><do action="walkTo(null, 0)"/></onentry><transition event="walkTo" target="Try"/></state>"#,
    );
    assert_eq!(game.play(5), ["Start walk to nobody"; 5]);
}

#[test]
fn a_plan_waits_for_its_action_and_fails_with_it() {
    let mut game = Game::new(&[(
        "me.asl",
        "!go. +!go : foe(F) <- walkTo(F, 2); say(1); walkTo(F, 0); say(2). -!go <- say(3).",
    )]);
    assert_eq!(game.play(2), ["Start walk to foe-0"]);
    assert_eq!(game.play(6), ["say 1", "Start walk to foe-0", "say 3"]);
}

#[test]
fn each_way_of_ending_an_intention_cancels_its_action_before_the_next_starts() {
    for ending in [".drop_intention", ".drop_desire", ".succeed_goal", ".fail_goal"] {
        let plans = format!(
            "!go. +!go : foe(F) <- walkTo(F, 99). -!go. +noise(_) <- {ending}(go); walkTo(null, 99)."
        );
        let mut game = Game::new(&[("me.asl", &plans)]);
        game.play(2);
        noise(&mut game);
        assert_eq!(game.play(3), ["Cancel walk to foe-0", "Start walk to nobody"], "{ending}");
    }
}

#[test]
fn a_host_can_end_an_action_by_its_id_among_those_of_several_brains() {
    let (chart, plans) =
        (format!("<scxml>{}</scxml>", WALKER.replace('3', "99")), "!go. +!go <- walkTo(null, 99); say(1).");
    let mut game = Game::loading(&[("a.scxml", &chart), ("b.asl", plans)], 1);
    game.runtime.spawn(Agent::new(ME, "me").brain("a.scxml").brain("b.asl")).unwrap();
    game.play(1);
    let [walk, stroll] = [0, 1].map(|index| game.world.walks[index].0);
    assert!(game.runtime.finish(ME, stroll, true) && !game.runtime.finish(ME, stroll, false));
    assert_eq!(
        (game.play(2), game.runtime.doing(ME).unwrap()),
        (vec!["say 1".to_owned()], "Walk".to_owned())
    );
    assert!(game.runtime.finish(ME, walk, false));
    assert_eq!((game.play(1), game.runtime.doing(ME).unwrap()), (vec![], "Lost".to_owned()));
}

#[test]
fn despawning_and_finishing_cancel_what_is_running() {
    let mut game = chart(WALKER);
    game.play(1);
    assert!(game.runtime.despawn(ME, &mut game.world) && !game.runtime.despawn(ME, &mut game.world));
    assert_eq!(game.play(1), ["Cancel walk to foe-0"]);

    let mut game = chart(r#"<final id="End"><onentry><do action="walkTo(null, 9)"/></onentry></final>"#);
    assert_eq!(game.play(1), ["Start walk to nobody", "Cancel walk to nobody"]);
}

#[test]
fn events_come_before_the_time_of_their_step() {
    let mut game = chart(
        r#"<state id="A"><transition event="noise" target="B"/><transition cond="timeInState > 0.15" target="Late"/></state>
           <state id="B"/><state id="Late"/>"#,
    );
    game.play(1);
    noise(&mut game);
    game.play(1);
    assert_eq!(game.runtime.doing(ME).unwrap(), "B");
}

#[test]
fn a_parameter_is_there_for_entry_actions_and_for_the_variables_that_depend_on_it() {
    let chart = r#"<scxml><datamodel><data id="a" expr="1"/><data id="b" expr="a * 2"/></datamodel>
        <state id="S"><onentry><do action="say(b)"/></onentry></state></scxml>"#;
    let mut game = Game::loading(&[("a.scxml", chart), ("b.asl", "a(1). +a(N) <- say(N).")], 1);
    let agent = Agent::new(ME, "me").brain("a.scxml").brain("b.asl");
    assert_eq!(
        game.runtime.spawn(agent.clone().parameter("a", true)).unwrap_err().message,
        "`a` is a number, not a boolean"
    );
    game.runtime.spawn(agent.parameter("a", 5)).unwrap();
    assert_eq!(game.play(3), ["say 10", "say 5"]);
}

#[test]
fn tickets_are_weighed_by_their_own_facts_and_draws_reach_the_panel() {
    let mut game = Game::new(&[("me.toml", "[tactic]\ncharge = { when = 'health < 5' }")]);
    game.runtime.explain(ME, true).unwrap();
    let ticket = |name, health: u32| Ticket::new("charge", name).with("health", health);
    let mut draw =
        |tickets: [Ticket; 2]| game.runtime.choose_by(ME, Input::draw("tactic", tickets), &mut game.world);
    assert_eq!(draw([ticket("orc", 50), ticket("elf", 3)]).unwrap().as_deref(), Some("elf"));
    let misspelt = draw([ticket("orc", 50), ticket("elf", 3).with("helth", 1)]).unwrap_err();
    assert_eq!(misspelt.help.as_deref(), Some("did you mean `health`?"));
    let view = game.runtime.brains(ME).next().unwrap().debug_view(&|_| String::new());
    assert_eq!(serde_json::json!(view)["draws"][0]["tickets"][1]["name"], "elf");
}

#[test]
fn an_input_that_no_brain_can_take_is_refused_with_a_suggestion() {
    let mut game = Game::loading(&[("a.asl", "+!guard(_)."), ("b.toml", "[tactic]\nhide = {}")], 1);
    game.runtime.spawn(Agent::new(ME, "me").brain("a.asl").brain("b.toml")).unwrap();
    for (input, said) in [
        (Event::new("nois").into(), "did you mean `noise`?"),
        (Event::new("noise").with("who", 3).into(), "`who` is a handle, not a number"),
        (Event::new("noise").with("woh", ME).into(), "did you mean `who`?"),
        (Input::choose("tactik"), "did you mean `tactic`?"),
        (Input::Goal("gaurd".into()), "did you mean `guard`?"),
        (Input::Reward(1.0), "cannot take a reward"),
    ] {
        let problem = game.runtime.tell(ME, input).unwrap_err().to_string();
        assert!(problem.contains(said), "{problem}");
    }
    assert!(game.runtime.tell(Handle(9), Event::new("noise")).is_err());
    let told = (0..20_000).take_while(|_| game.runtime.tell(ME, Event::new("noise")).is_ok());
    assert_eq!(told.count(), 10_000);
}

#[test]
fn a_state_does_not_take_the_end_of_anothers_action_for_its_own() {
    let region = |name: &str, steps: u32| {
        format!(
            r#"<state id="{name}"><state id="{name}Walk"><onentry><do action="walkTo(null, {steps})"/></onentry>
               <transition event="walkTo.done" target="{name}Done"><do action="say({steps})"/></transition></state>
               <state id="{name}Done"/></state>"#
        )
    };
    let mut game = Game::new(&[(
        "me.scxml",
        &format!(r#"<scxml><parallel id="P">{}{}</parallel></scxml>"#, region("A", 1), region("B", 4)),
    )]);
    game.play(1);
    assert_eq!(game.play(2), ["say 1"]);
    assert_eq!(game.play(2), ["say 4"]);
}
