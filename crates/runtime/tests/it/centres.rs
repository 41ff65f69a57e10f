//! Reactions that read and act through the host.

use cunning_runtime::recording::Recording;

use crate::*;

const WARD: &str = "
    reaction(rd(job(_)), (operation, invocation), (eye ? getEnv(foe, _), eye ? getEnv(health, _))).
    reaction(getEnv(foe, Who), (from_env, completion), eye ? getEnv(distanceTo(Who), _)).
    reaction(getEnv(distanceTo(Who), D), (from_env, completion), (out(job(Who)), left ? setEnv(bolt, D))).
    reaction(time(150), true, hall ? setEnv(light, true)).";

fn runtime(text: &str) -> Result<Runtime<World>, Problems> {
    let words = words()
        .action("setBolt(door, depth)", "", |me, (door, depth): (Text, f64)| {
            me.world.log.push(format!("bolt {door} {depth}"))
        })
        .action("set_light(on)", "", |me, on: bool| me.world.log.push(format!("light {on}")))
        .running_action("setCourse(to)", "", |_, _: f64, _| Progress::Running);
    let mut runtime = Runtime::new(words, Seed(1));
    runtime.load(&[Source::new("ward.rsp", text)])?;
    Ok(runtime)
}

fn game(text: &str) -> Game {
    let mut runtime = runtime(text).unwrap();
    runtime.record(RecordOptions::new("Ward")).unwrap();
    runtime.spawn(Agent::new(ME, "ward").brain("ward.rsp")).unwrap();
    Game { runtime, world: World { first_foe: 10, tick: 7, ..World::default() } }
}

#[test]
fn facts_and_functions_are_read_actions_are_done_and_a_recording_answers_for_the_game() {
    let mut game = game(WARD);
    let reply = game.runtime.request(ME, "elf", "rd(job(W))", &mut game.world).unwrap();
    assert_eq!(reply.status, ReplyStatus::Done(literal("job", Handle(11))));
    assert_eq!(game.play(3), ["bolt left 1", "light true"]);

    let recording = Recording::from_bytes(&game.runtime.recording().unwrap()).unwrap();
    for explains in [false, true] {
        let (said, _) = crate::recording::rerun(&recording, recording.tracks().next().unwrap(), 0, explains);
        assert!(said.contains(&Output::Reply(reply.clone())));
    }
}

#[test]
fn a_key_that_the_host_cannot_serve_is_an_error_at_its_place() {
    for (goal, expected) in [
        ("eye ? getEnv(helth, _)", "did you mean `health`?"),
        ("setEnv(door, bolts, 1)", "did you mean `setBolt`?"),
        ("eye ? getEnv(health(1), _)", "has 0 parameters"),
        ("hall ? setEnv(light, 3)", "`set_light` needs"),
        ("helm ? setEnv(course, 3)", "takes time"),
    ] {
        let problems = runtime(&format!("\nreaction(out(job(_)), post, {goal}).")).err().unwrap().to_string();
        assert!(problems.contains(expected) && problems.contains("ward.rsp:2"), "{problems}");
    }
}

#[test]
fn one_that_is_only_known_while_running_is_a_warning() {
    let mut game =
        game("reaction(time(1), true, (K = mood, eye ? getEnv(K, _), V = 3, hall ? setEnv(light, V))).");
    let said = game.play(1).concat();
    assert!(said.contains("no fact or function `mood`") && said.contains("is given `3`"), "{said}");
}
