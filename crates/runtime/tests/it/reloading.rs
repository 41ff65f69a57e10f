//! A reload says what it kept, and never leaves an agent waiting for what cannot come.

use crate::*;

#[test]
fn a_chart_reports_what_it_keeps_and_cancels_the_action_of_a_state_that_is_gone() {
    let chart = r#"<scxml><datamodel><data id="n" expr="1"/></datamodel>
        <state id="Out"><state id="Walk"><onentry><do action="walkTo(foe, 99); say(n)"/></onentry></state></state></scxml>"#;
    let mut game = Game::new(&[("me.scxml", chart)]);
    game.runtime.spawn(Agent::new(Handle(2), "twin").brain("me.scxml")).unwrap();
    game.runtime.despawn(ME, &mut game.world);
    game.play(1);
    let report = game.reload("me.scxml", &chart.replace("Walk", "Run").replace("foe", "null"));
    assert_eq!(
        report.to_string(),
        "kept state `Out`, variable `n`; restarted state `Run`; dropped action `walkTo`, state `Walk`"
    );
    assert_eq!(game.play(1), ["Cancel walk to foe-0", "Start walk to nobody", "say 1"]);
}

#[test]
fn a_state_that_is_kept_starts_the_timer_or_the_action_that_it_now_waits_for() {
    let chart = |entry: &str, event: &str| {
        format!(
            r#"<scxml><state id="Wait"><onentry><do action="say(1)"/>{entry}</onentry><transition event="{event}" target="Done"/></state>
               <state id="Done"/></scxml>"#
        )
    };
    for (entry, event, restarted) in [
        (r#"<send event="ring" delay="200ms"/>"#, "ring", "timer `ring`"),
        (r#"<do action="walkTo(null, 1)"/>"#, "walkTo.done", "action `walkTo`"),
    ] {
        let mut game = Game::new(&[("me.scxml", &chart(r#"<send event="bell" delay="9s"/>"#, "bell"))]);
        game.play(1);
        let report = game.reload("me.scxml", &chart(entry, event)).to_string();
        assert!(report.ends_with(&format!("restarted {restarted}; dropped timer `bell`")), "{report}");
        assert!(!game.play(3).contains(&"say 1".to_owned()));
        assert_eq!(game.runtime.doing(ME).unwrap(), "Done");
    }
}

#[test]
fn an_intention_finishes_its_edited_plan_and_its_action() {
    let plans = "+noise(_) : not busy <- +busy; walkTo(null, 3); .wait(200); say(1); -busy.";
    let mut game = Game::new(&[("me.asl", plans)]);
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    game.play(1);
    let report = game.reload("me.asl", &plans.replace("say(1)", "say(2)"));
    assert_eq!(report.to_string(), "kept action `walkTo`, belief `busy`, intention `noise`");
    assert_eq!(game.play(9), ["say 1"]);
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    assert_eq!(game.play(9), ["Start walk to nobody", "say 2"]);
}

#[test]
fn a_goal_that_is_tried_again_loses_its_action() {
    let plans = "!go. +!go <- while (true) { walkTo(null, 99) }.";
    let mut game = Game::new(&[("me.asl", plans)]);
    game.play(2);
    let report = game.reload("me.asl", &plans.replace("99", "98")).to_string();
    assert!(report.ends_with("restarted goal `go`; dropped action `walkTo`"), "{report}");
    assert_eq!(game.play(1), ["Cancel walk to nobody", "Start walk to nobody"]);
}

#[test]
fn a_stopped_agent_starts_afresh_so_that_no_half_done_plan_holds_it() {
    let plans = "!go. deep(N) :- deep(N + 1). +!go : not busy <- +busy; ?deep(1); say(1); -busy.";
    let mut game = Game::new(&[("me.asl", plans)]);
    assert!(game.play(3).concat().starts_with("me is stopped until its next reload"));
    game.runtime.restore(&game.runtime.save(), Some, &mut game.world).unwrap();
    assert_eq!(game.play(3), [""; 0]);
    assert_eq!(
        game.reload("me.asl", &plans.replace("?deep(1);", "")).to_string(),
        "restarted brain `me.asl`"
    );
    assert_eq!(game.play(3), ["say 1"]);
}

#[test]
fn an_edit_that_loops_at_once_stops_the_agent_and_not_the_host() {
    let mut game = Game::new(&[("me.scxml", r#"<scxml><state id="A"/></scxml>"#)]);
    game.play(1);
    game.reload("me.scxml", r#"<scxml><state id="B"><transition target="B"/></state></scxml>"#);
    assert!(matches!(game.step().pop().unwrap().output, Output::Fault(_)));
}

#[test]
fn a_commitment_goes_with_its_option() {
    let weights = "[tactic]\nuntil = ['noise']\nhide = {}\ncharge = { base = 1e-9 }";
    let mut game = Game::new(&[("me.toml", weights)]);
    assert_eq!(game.runtime.choose(ME, "tactic", &mut game.world).unwrap().unwrap(), "hide");
    assert_eq!(
        game.reload("me.toml", &weights.replace("1e-9", "1e9")).to_string(),
        "kept commitment `tactic`"
    );
    assert_eq!(game.runtime.choose(ME, "tactic", &mut game.world).unwrap().unwrap(), "hide");
    assert_eq!(
        game.reload("me.toml", &weights.replace("hide", "snipe")).to_string(),
        "dropped commitment `tactic`"
    );
}

#[test]
fn a_cooldown_runs_by_the_steps_and_goes_with_its_option_as_the_current_choice_does() {
    let text = "[tactic]\npick = 'best'\ninertia = 9\nhide.x = 'health'\nsnipe.x = 95\n\
        charge = { x = 5000, cooldown = { seconds = 0.5 } }";
    let mut game = Game::new(&[("me.toml", text)]);
    let choose = |game: &mut Game| game.runtime.choose(ME, "tactic", &mut game.world).unwrap().unwrap();
    assert_eq!([choose(&mut game), choose(&mut game)], ["charge", "hide"]);
    game.play(4);
    let saved = game.runtime.save();
    let report = game.reload("me.toml", &text.replace("hide.x", "#")).to_string();
    assert!(report.contains("cooldown") && report.contains("current choice"), "{report}");
    assert_eq!(choose(&mut game), "snipe");

    game.reload("me.toml", text);
    game.runtime.restore(&saved, Some, &mut game.world).unwrap();
    assert_eq!(choose(&mut game), "hide");
    game.play(1);
    assert_eq!(choose(&mut game), "charge");
}

#[test]
fn edited_cases_keep_what_was_learnt() {
    let mut game = Game::new(&[("tactic.csv", "solution,health\ncharge,100\nsnipe,50\nhide,0\n")]);
    for rewards in [[-1.0, -2.0], [0.5, 0.0]] {
        assert_eq!(game.runtime.choose(ME, "tactic", &mut game.world).unwrap().unwrap(), "charge");
        rewards.into_iter().for_each(|reward| game.runtime.tell(ME, Input::Reward(reward)).unwrap());
    }
    drop(game.runtime.step(TICK, &mut game.world));
    let cases = |game: &Game| {
        let base = game.runtime.brains(ME).next().unwrap().instance_as::<CasesInstance>().unwrap().base();
        assert_eq!(base.usual_reward(), -1.25);
        base.cases()
            .iter()
            .map(|it| format!("{} {:?} {}", it.solution(), it.situation(), it.uses()))
            .collect::<Vec<_>>()
    };
    let report = game.reload("tactic.csv", "solution,alert,health\nhide,1,5\nhide,0,0\ncharge,1,90\n");
    assert_eq!(
        report.to_string(),
        "kept case `#1 charge`, case `#3 hide`; restarted case `#4 hide`; dropped case `#2 snipe`"
    );
    assert_eq!(cases(&game), ["charge [1.0, 90.0] 2", "hide [0.0, 0.0] 0", "hide [1.0, 5.0] 0"]);

    let report = game.reload("tactic.csv", "solution,health,marker\nhide,5,\nhide,0,\ncharge,90,7\n");
    assert!(report.to_string().ends_with("restarted case `#1 charge`"), "{report}");
    assert_eq!(cases(&game), ["charge [90.0] 0", "hide [0.0] 0", "hide [5.0] 0"]);
}

#[test]
fn a_save_opens_with_edited_files_as_after_a_reload_and_never_with_missing_ones() {
    let chart = r#"<scxml><state id="A"/></scxml>"#;
    let mut game = Game::new(&[("me.scxml", chart)]);
    game.play(1);
    let (saved, mut edited) =
        (game.runtime.save(), Game::loading(&[("me.scxml", &chart.replace('A', "B"))], 1));
    let report = edited.runtime.restore(&saved, Some, &mut edited.world).unwrap();
    assert_eq!(report.to_string(), "restarted state `B`; dropped state `A`");

    let mut other = Game::new(&[("mine.scxml", chart)]);
    assert_eq!(
        other.runtime.restore(&saved, Some, &mut other.world).unwrap_err().message,
        "no brain `me.scxml` is loaded"
    );
    assert_eq!(other.runtime.agents().count(), 1);
}

#[test]
fn an_edit_never_leaves_a_plan_half_done() {
    let edits = [
        ("while (not alert) { .wait(100) }", "100", "200"),
        (".wait(alert)", "alert", "sees(_)"),
        (".wait(300); !rest", "rest", "nap"),
    ];
    for (middle, old, new) in edits {
        let plans = format!(
            "+noise(_) : not busy <- +busy; {middle}; -busy; say(1). +!rest <- .wait(1). +!idle : alert."
        );
        let mut game = Game::new(&[("me.asl", &plans)]);
        for _ in 0..2 {
            game.runtime.tell(ME, Event::new("noise")).unwrap();
            game.play(1);
            game.reload("me.asl", &plans.replace(old, new));
            assert_eq!(game.play(9), ["say 1"], "{middle}");
        }
    }
}

#[test]
fn an_endless_loop_takes_up_an_edit_when_its_pass_is_done() {
    let plans = "!go. +!go <- while (not busy) { +busy; .wait(200); say(1); -busy }.";
    let mut game = Game::new(&[("me.asl", plans)]);
    game.play(1);
    game.reload("me.asl", &plans.replace("say(1)", "say(2)"));
    assert_eq!([3, 3, 3].map(|steps| game.play(steps).concat()), ["say 1", "say 2", "say 2"]);
}

#[test]
fn a_kept_state_loses_the_action_that_it_no_longer_has() {
    let chart = |[outer, way, inner]: [&str; 3]| {
        let walk = |at: &str| if at.is_empty() { String::new() } else { format!(r#"<do action="{at}"/>"#) };
        format!(
            r#"<scxml><state id="Out"><onentry>{}</onentry><state id="A"><transition target="B">{}</transition></state>
               <state id="B"><onentry>{}</onentry></state></state></scxml>"#,
            walk(outer),
            walk(way),
            walk(inner)
        )
    };
    let (walk, aim) = ("walkTo(null, 99)", "aim()");
    let edits = [
        (["", "", walk], ["", "", aim], "aim"),
        (["", walk, ""], ["", aim, ""], "aim"),
        (["", "", walk], [walk, "", ""], "walkTo"),
        (["", "", walk], ["", walk, ""], "walkTo"),
    ];
    for (before, after, running) in edits {
        let mut game = Game::loading(&[], 1);
        game.runtime.add_kind("aimer", &["*"], words().running_action(aim, "", |_, (), _| Progress::Running));
        game.runtime.load(&[Source::new("me.scxml", &chart(before))]).unwrap();
        game.runtime.spawn(Agent::new(ME, "me").brain("me.scxml")).unwrap();
        game.play(1);
        game.reload("me.scxml", &chart(after));
        let actions = game.runtime.brains(ME).flat_map(Runner::running_actions);
        assert_eq!(actions.map(|it| &it.name).collect::<Vec<_>>(), [running], "{after:?}");
    }
}

#[test]
fn an_edited_row_is_the_nearest_with_its_solution() {
    let mut game = Game::new(&[("tactic.csv", "solution,health\ncharge,71\ncharge,99\n")]);
    game.play(1);
    let report = game.reload("tactic.csv", "solution,health\ncharge,98\n");
    assert_eq!(report.to_string(), "kept case `#2 charge`; dropped case `#1 charge`");
}
