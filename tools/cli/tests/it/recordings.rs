//! The recording of a user's own game, in `replay` and `why`.

use std::fs;
use std::time::Duration;

use cunning_runtime::*;
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib};
use serde_json::json;

use crate::Desk;
use crate::studio::Server;

const HEADER: &[u8] = b"cunning recording 1\n";
const FILES: [(&str, &str); 5] = [
    (
        "guard.scxml",
        r##"<scxml>
<state id="Patrol"><transition cond="distanceTo(thief) &lt; 50" target="Chase"/></state>
<state id="Chase"><onentry><do action="walkTo(thief)"/><send target="#_scxml_captain" event="seen"/></onentry>
  <transition event="walkTo.done" target="Dizzy"/></state>
<state id="Dizzy"><transition target="Dizzy"/></state></scxml>"##,
    ),
    ("barks.toml", "[bark]\nhuh = {}\nhalt = { when = 'health < 70' }"),
    ("captain.asl", "+seen[source(Who)] : host.near(Other) <- .send(squad, tell, job(Who, Other))."),
    ("tactic.csv", "solution,health\ncharge,90\nhide,10"),
    ("squad.rsp", "reaction(out(job(A, _)), completion, out(busy(A)))."),
];

/// Of every engine, with a shape, a mark and a fault. The world is the count of its steps.
fn record() -> Vec<u8> {
    let words = Vocabulary::<In<u32>>::new()
        .fact("health", "", |me| 100 - *me.world)
        .fact("position", "", |me| [*me.world as f32, 0.0, 0.0])
        .fact("thief", "", |_| Some(Handle(9)))
        .function("distanceTo(who)", "", |me, _: Option<Handle>| 70 - (*me.world).min(70))
        .query("near(Who)", "", |_, ()| [Handle(1)])
        .event("seen", &[], "")
        .running_action("walkTo(who)", "", |me, _: Option<Handle>, _| {
            if *me.world < 40 { Progress::Running } else { Progress::Succeeded }
        })
        .naming(|_, handle| if handle.0 == 9 { "the thief".to_owned() } else { format!("no. {}", handle.0) });
    let mut runtime = Runtime::new(words, Seed(1));
    FILES.iter().for_each(|(name, text)| runtime.load(&[Source::new(name, text)]).unwrap());
    let bob = runtime.spawn(Agent::new(Handle(1), "bob").brain("guard.scxml").brain("barks.toml")).unwrap();
    let captain = Agent::new(Handle(2), "captain").brain("captain.asl").brain("tactic.csv");
    let captain = runtime.spawn(captain).unwrap();
    runtime.spawn(Agent::new(Handle(3), "squad").brain("squad.rsp")).unwrap();
    runtime.record(RecordOptions::new("Vault")).unwrap();
    runtime.draw("walls", || [Shape::line([0.0, 1.0], [9.0, 1.0]), Shape::label([0.0, 0.0], "vault")]);
    for mut step in 1..=50 {
        drop(runtime.step(Duration::from_millis(100), &mut step));
        runtime.choose(bob, "bark", &mut step).unwrap();
        runtime.choose(captain, "tactic", &mut step).unwrap();
        runtime.tell(captain, Input::Reward(1.0)).unwrap();
    }
    runtime.mark("the end");
    runtime.despawn(Handle(3), &mut 50);
    runtime.recording().unwrap()
}

fn desk_with(bytes: &[u8]) -> Desk {
    let desk = Desk::new();
    fs::write(desk.path("r.recording"), bytes).unwrap();
    desk
}

#[test]
fn a_new_recording_and_a_stored_one_verify_and_explain_themselves_with_no_game() {
    for bytes in [record(), crate::stored::read("vault-1.recording", record)] {
        let desk = desk_with(&bytes);
        let verified = desk.json("replay r.recording --verify");
        assert_eq!(
            (&verified["brains"], &verified["calls"], &verified["ticks"]),
            (&5.into(), &340.into(), &300.into())
        );
        let text = desk.ok("replay r.recording --verify");
        assert!(text.contains("At tick 240 a fault stopped bob") && text.contains("guard.scxml:5"), "{text}");

        let not = desk.ok("why r.recording --tick 100 --agent bob --not Chase");
        assert!(not.contains("At tick 96 it was ruled out") && not.contains("missed by 4"), "{not}");
        assert!(not.contains("the thief"), "{not}");
        let all = desk.json("why r.recording --tick 140");
        let agents: Vec<_> =
            all.as_array().unwrap().iter().map(|it| (it["agent"].as_str().unwrap(), &it["tick"])).collect();
        let ticks = [126.into(), 138.into()];
        let expected =
            [("bob", 0), ("bob/barks.toml", 1), ("captain", 0), ("captain/tactic.csv", 1), ("squad", 0)];
        assert_eq!(agents, expected.map(|(name, tick)| (name, &ticks[tick])));

        desk.refused("why r.recording --tick 301", "of ticks 6 to 300");
        desk.refused("why r.recording --tick 100 --agent captian", "did you mean `captain`?");
        desk.refused("why r.recording --tick 140 --not Chsae", "did you mean `Chase`?");
    }
}

#[test]
fn a_brain_that_does_not_do_as_it_was_recorded_to_fails_the_verification() {
    let entries = decompress_to_vec_zlib(&record()[HEADER.len()..]).unwrap();
    for (from, to, reason) in [
        (
            "&lt; 50",
            "&lt; 20",
            "at tick 126, bob does nothing, but in the recording it starts `walkTo(the thief)`",
        ),
        ("job(Who, Other)", "job(Other, Who)", "at tick 126, captain sends `job(handle(1),bob)` to squad"),
        ("health < 70", "thief!=null", "bob/barks.toml asks for `thief`"),
    ] {
        let mut entries = entries.clone();
        let at = entries.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        entries[at..at + from.len()].copy_from_slice(to.as_bytes());
        desk_with(&[HEADER, &compress_to_vec_zlib(&entries, 1)].concat())
            .refused("replay r.recording --verify", reason);
    }
}

#[test]
fn a_file_that_is_no_whole_recording_is_refused_by_name() {
    let bytes = record();
    for (bytes, reason) in [
        (&bytes[..bytes.len() / 2], "damaged or cut short"),
        (b"notes", "not a Cunning recording"),
        (b"", "killed while it writes"),
        (b"cunning recording 2\n", "format version 2"),
    ] {
        for command in ["replay r.recording --verify", "why r.recording --tick 1"] {
            desk_with(bytes).refused(command, reason);
        }
    }
    let desk = desk_with(&bytes);
    fs::rename(desk.path("r.recording"), desk.path("bug.bin")).unwrap();
    assert!(desk.ok("replay bug.bin --verify").starts_with("verified: Vault"));
}

/// The file is a pipe that stays open, so only a limit can end the command.
#[cfg(unix)]
#[test]
fn a_file_is_given_up_at_the_limit_of_time_or_of_memory() {
    let desk = Desk::new();
    for command in ["replay /dev/stdin --verify", "why /dev/stdin --tick 1", "test /dev/stdin"] {
        for (option, limit) in [("--time-limit", "limit of 1 s"), ("--memory-limit", "limit of 1 MiB")] {
            let mut child = desk.command(&format!("{command} {option} 1")).spawn().unwrap();
            let _pipe = child.stdin.take();
            let output = child.wait_with_output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert_eq!(output.status.code(), Some(1), "{said}");
            assert!([limit, "/dev/stdin", option].iter().all(|it| said.contains(it)), "{said}");
        }
    }
}

/// It is quick to record, and is then edited so that each of its calls takes thousands of steps.
fn costly_recording() -> Vec<u8> {
    let chart = r#"<scxml><datamodel><data id="n" expr="0"/></datamodel><state>
        <transition event="go"><assign location="n" expr="0+0+0"/></transition>
        <transition cond="n > 0"><assign location="n" expr="n - 1"/></transition></state></scxml>"#;
    let mut runtime = Runtime::new(Vocabulary::<In<()>>::new().event("go", &[], ""), Seed(1));
    runtime.load(&[Source::new("a.scxml", chart)]).unwrap();
    let agent = runtime.spawn(Agent::new(Handle(1), "bob").brain("a.scxml")).unwrap();
    runtime.record(RecordOptions::new("Treadmill")).unwrap();
    for _ in 0..3000 {
        (0..50).for_each(|_| runtime.tell(agent, Event::new("go")).unwrap());
        drop(runtime.step(Duration::from_millis(20), &mut ()));
    }
    let mut entries = decompress_to_vec_zlib(&runtime.recording().unwrap()[HEADER.len()..]).unwrap();
    let at = entries.windows(5).position(|window| window == b"0+0+0").unwrap();
    entries[at..at + 5].copy_from_slice(b"4000 ");
    [HEADER, &compress_to_vec_zlib(&entries, 1)].concat()
}

#[test]
fn the_studio_stops_playing_a_file_at_a_limit_and_still_saves_edits() {
    let desk = desk_with(&costly_recording());
    desk.ok("match brawler --set tick_limit=3000 --record r.replay");
    for (command, file, limit, edited) in [
        ("studio --time-limit 1", "r.recording", "limit of 1 s", "a.scxml"),
        ("studio --memory-limit 1", "r.replay", "limit of 1 MiB", "enemy.scxml"),
    ] {
        let server = Server::start(&desk, command);
        let mut page = server.page();
        page.send(json!({"type": "openReplay", "name": file}));
        let problems = page.next_where("problems", |it| it.to_string().contains(limit)).to_string();
        assert_eq!(problems.matches("so the studio has stopped playing it").count(), 1, "{problems}");

        page.send(json!({"type": "search", "trigger": {"name": "go", "agent": "", "condition": ""}}));
        assert!(page.next("refused").to_string().contains(limit));
        page.send(json!({"type": "saveFile", "file": edited, "text": "<scxml/>", "base": null}));
        assert_eq!(page.next("written")["problem"], json!(null));
        assert_eq!(desk.read(edited), "<scxml/>");

        fs::remove_file(desk.path(edited)).unwrap();
        page.start(&[], false);
        page.frame_after(10);
    }
}
