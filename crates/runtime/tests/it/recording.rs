//! Brains that are run again from a recording, with no game.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cunning_runtime::recording::{Difference, Player, Recording, Track, replay};

use crate::conformance::{game, tick};
use crate::specimens::specimens;
use crate::*;

const GUARD: &str = r#"<scxml>
  <state id="Patrol">
    <transition cond="alert" target="Chase"/>
    <transition cond="health &lt; 5" target="Chase"/>
  </state>
  <state id="Chase">
    <onentry><do action="walkTo(foe, 2)"/></onentry>
    <transition event="walkTo.done" target="Patrol"/>
  </state>
</scxml>"#;

fn recorded(mut game: Game, options: impl FnOnce(RecordOptions) -> RecordOptions) -> Game {
    game.runtime.record(options(RecordOptions::new("Test"))).unwrap();
    game
}

fn read<W>(runtime: &Runtime<W>) -> Recording {
    Recording::from_bytes(&runtime.recording().unwrap()).unwrap()
}

/// All that it says from a tick on, which must be as it was recorded.
#[track_caller]
pub fn rerun(recording: &Recording, track: &Track, from: u32, explains: bool) -> (Vec<Output>, Runner) {
    let (mut player, mut said) = (Player::before(recording, track, from).unwrap(), Vec::new());
    while let Some(rerun) = player.next(recording, u32::MAX, explains).unwrap() {
        said.extend(rerun.outputs);
    }
    assert_eq!(player.divergence(), None);
    (said, player.runner().clone())
}

fn choices(outputs: impl IntoIterator<Item = Output>) -> Vec<Candidate> {
    let options =
        outputs.into_iter().flat_map(|it| if let Output::Decided(it) = it { it.options } else { Vec::new() });
    options.filter(|option| option.status == Status::Chosen).collect()
}

#[test]
fn every_engine_makes_the_same_choices_again_from_any_tick() {
    for specimen in specimens() {
        let (mut quiet, mut explained) = (recorded(game(specimen, 1), |it| it), game(specimen, 1));
        explained.runtime.explain(ME, true).unwrap();
        let mut live = Vec::new();
        for _ in 0..400 {
            tick(&mut quiet);
            live.push(choices(tick(&mut explained).into_iter().map(|report| report.output)));
        }
        assert_eq!(quiet.world.log, explained.world.log);
        let recording = read(&quiet.runtime);
        let track = recording.tracks().next().unwrap();
        assert_eq!((recording.first(), recording.end()), (6, 2400));
        for step in [0, 1, 57, 333] {
            let (said, runner) = rerun(&recording, track, 6 * (step + 1), true);
            assert_eq!(choices(said), live[step as usize..].concat(), "{}", specimen.file);
            assert_eq!(runner.doing(), quiet.runtime.doing(ME));
        }
        assert!(live.concat().len() > 20);
        rerun(&recording, track, 0, false);
    }
}

#[test]
fn reloads_loaded_saves_and_finished_actions_are_part_of_it() {
    for specimen in specimens() {
        let mut game = recorded(game(specimen, 2), |it| it);
        let mut saved = game.runtime.save();
        for step in 1..200 {
            tick(&mut game);
            match step % 40 {
                10 => saved = game.runtime.save(),
                20 => _ = game.reload(specimen.file, &(specimen.reworded)(specimen.text)),
                25 => _ = game.reload(specimen.file, specimen.text),
                30 => _ = game.runtime.restore(&saved, Some, &mut game.world).unwrap(),
                _ => {}
            }
            let running: Vec<_> =
                game.runtime.brains(ME).flat_map(Runner::running_actions).map(|it| it.id).collect();
            running
                .into_iter()
                .filter(|_| step % 3 == 0)
                .for_each(|it| _ = game.runtime.finish(ME, it, step % 2 == 0));
        }
        let recording = read(&game.runtime);
        let [track] = recording.tracks().collect::<Vec<_>>()[..] else { panic!("one brain has one track") };
        assert_eq!(rerun(&recording, track, 0, true).1.doing(), game.runtime.doing(ME));
        assert!(
            track.is_alive_at(recording.end())
                && recording.marks.iter().any(|it| it.text.contains("goes back"))
        );
    }
}

#[test]
fn mail_and_agents_that_come_and_go_are_part_of_it() {
    let asker = r#"!ask. +!ask <- .send(yard, askOne, in(job(_)), A, 350); .print(A); .broadcast(tell, here); !ask.
                   -!ask <- .print("no yard")."#;
    let yard = "reaction(time(500), true, out(job(1))).";
    let mut game = recorded(Game::new(&[("elf.asl", asker), ("yard.rsp", yard)]), |it| it);
    let mut live = game.play(12);
    game.runtime.despawn(Handle(2), &mut game.world);
    live.extend(game.play(12));
    let recording = read(&game.runtime);
    let [elf, yard] = recording.tracks().collect::<Vec<_>>()[..] else {
        panic!("two agents have two tracks")
    };
    let printed = |it| if let Output::Printed(line) = it { Some(format!("elf: {line}")) } else { None };
    live.retain(|line| line.starts_with("elf") && !line.contains("warning"));
    assert_eq!(rerun(&recording, elf, 0, false).0.into_iter().filter_map(printed).collect::<Vec<_>>(), live);
    assert!(
        live.iter().any(|line| line.contains("job(1)")) && live.iter().any(|line| line.contains("no yard"))
    );
    rerun(&recording, yard, 0, true);
    assert_eq!((yard.end(), elf.end()), (Some(72), None));
}

#[test]
fn the_directory_of_services_is_part_of_it() {
    let buyer = "!go. +!go <- .wait(300); .df_search(smith, L); .print(L).";
    let mut game =
        recorded(Game::new(&[("ann.asl", buyer), ("bob.asl", "!go. +!go <- .df_register(smith).")]), |it| it);
    assert_eq!(game.play(5), ["ann: [bob]"]);
    let recording = read(&game.runtime);
    let again = rerun(&recording, recording.tracks().next().unwrap(), 0, true).0;
    assert!(again.contains(&Output::Printed("[bob]".to_owned())));
}

#[test]
fn a_host_that_never_gives_the_same_answer_twice_is_recorded_exactly() {
    static ROLLS: AtomicU32 = AtomicU32::new(0);
    let words = Vocabulary::<In<Vec<f64>>>::new()
        .fact("roll", "", |_| ROLLS.fetch_add(1, Relaxed).wrapping_mul(2_654_435_761) % 100)
        .fact("unset", "", |_| f64::NAN)
        .function("twice(x)", "", |_, x: f64| 2.0 * x)
        .action("say(number)", "", |me, number: f64| me.world.push(number));
    let chart = r#"<scxml><state id="A">
        <transition cond="roll > 70 &amp;&amp; timeInState > 0" target="A"><do action="say(twice(unset))"/></transition>
        <transition cond="roll > roll &amp;&amp; timeInState > 0" target="A"><do action="say(roll)"/></transition>
      </state></scxml>"#;
    let (mut runtime, mut said) = (Runtime::new(words, Seed(1)), Vec::new());
    runtime.load(&[Source::new("dice.scxml", chart)]).unwrap();
    runtime.spawn(Agent::new(ME, "me").brain("dice.scxml")).unwrap();
    runtime.record(RecordOptions::new("Dice")).unwrap();
    for step in 0..200 {
        runtime.explain(ME, step % 5 == 0).unwrap();
        _ = runtime.step(TICK, &mut said);
    }
    assert!(said.iter().any(|it| it.is_nan()) && said.iter().any(|it| !it.is_nan()));
    let recording = read(&runtime);
    for explains in [false, true] {
        rerun(&recording, recording.tracks().next().unwrap(), 0, explains);
    }
}

#[test]
fn what_was_never_read_is_unknown_unless_it_is_always_recorded() {
    let edited = Source::new("guard.scxml", &GUARD.replace("alert", "alert &amp;&amp; health > 90"));
    let outcome = |always: &[&str]| {
        let mut game = recorded(Game::new(&[("guard.scxml", GUARD)]), |it| it.always(always.iter().copied()));
        game.play(5);
        let recording = read(&game.runtime);
        let mut player = Player::before(&recording, recording.tracks().next().unwrap(), 30).unwrap();
        let (mut runner, mut outputs) = (player.runner().clone(), Vec::new());
        let brain = CompiledBrain::new(std::slice::from_ref(&edited), runner.brain().words()).unwrap();
        runner.reload(&brain, &mut StepContext::new(&mut NoEnvironment, &mut outputs));
        let rerun = player.next(&recording, 30, true).unwrap().unwrap();
        let Output::Decided(decision) = &rerun.outputs[0] else { panic!("it decides first") };
        (
            decision.options[1].reason.clone(),
            replay(&mut runner, &rerun.call, &recording, false).difference.unwrap(),
        )
    };
    let (reason, difference) = outcome(&[]);
    assert!(reason.contains("`health` was not recorded"), "{reason}");
    assert_eq!(difference, Difference::Unknown { asked: "health".to_owned(), is_a_fact: true });
    let (reason, difference) = outcome(&["health"]);
    assert!(reason.contains("85"), "{reason}");
    assert_eq!(difference, Difference::Deed { was: Some("starts `walkTo(#10, 2)`".to_owned()), now: None });

    let misspelt = Game::new(&[]).runtime.record(RecordOptions::new("Test").always(["helth"]));
    assert_eq!(misspelt.unwrap_err().help.unwrap(), "did you mean `health`?");
}

#[test]
fn memory_is_bounded_and_all_that_is_kept_can_be_played() {
    const MEMORY: usize = 256 << 10;
    let mut game =
        recorded(Game::loading(&[("guard.scxml", GUARD)], 1), |it| it.memory(MEMORY).most_brains(20));
    for id in 0..30 {
        game.runtime.spawn(Agent::new(Handle(id), &format!("guard-{id}")).brain("guard.scxml")).unwrap();
    }
    game.runtime.draw("walls", || [Shape::boxed([0.0, 0.0], [1.0, 9.0])]);
    game.play(3000);
    let bytes = game.runtime.recording().unwrap();
    let entries =
        miniz_oxide::inflate::decompress_to_vec_zlib(&bytes["cunning recording 1\n".len()..]).unwrap();
    assert!((MEMORY * 3 / 4..MEMORY + 4096).contains(&entries.len()), "{}", entries.len());
    let recording = read(&game.runtime);
    assert!(recording.first() > 10_000 && recording.end() - recording.first() > 1000);
    assert_eq!(recording.tracks().filter(|track| track.is_alive_at(recording.first())).count(), 20);
    recording.tracks().for_each(|track| _ = rerun(&recording, track, recording.first(), true));
    assert_eq!(recording.layers.iter().next().unwrap().shapes_at(recording.first()).len(), 1);
}

#[test]
fn a_fault_writes_one_file_and_a_foreign_file_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let looping = GUARD.replace(r#"event="walkTo.done""#, r#"cond="alert""#);
    let mut game =
        recorded(Game::new(&[("guard.scxml", &looping)]), |it| it.on_fault(folder.path().join("faults")));
    let reports: Vec<_> = (0..20).flat_map(|_| game.step()).collect();
    let path = folder.path().join("faults/test-1.recording");
    assert_eq!(
        reports.last().unwrap().to_string(),
        format!("{}: this recording shows the fault", path.display())
    );
    assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    let recording = Recording::read(&path).unwrap();
    let stopped = rerun(&recording, recording.tracks().next().unwrap(), 0, true).1;
    assert_eq!(stopped.fault(), game.runtime.brains(ME).next().unwrap().fault());
    assert!(matches!(recording.marks[0].problem, Some((_, _, true))));

    game.runtime.write_recording(&path).unwrap();
    assert_eq!(Recording::read(&path).unwrap().end(), 120);
    std::fs::write(&path, "my notes").unwrap();
    assert!(game.runtime.write_recording(&path).unwrap_err().message.contains("not an earlier recording"));
}

#[test]
fn a_game_that_panics_leaves_its_recording() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = recorded(Game::new(&[("guard.scxml", GUARD)]), |it| it.on_fault(folder.path()));
    let crashed = std::thread::spawn(move || panic!("{} lines were logged", game.play(9).len())).join();
    let recording = Recording::read(&folder.path().join("test-1.recording")).unwrap();
    assert!(crashed.is_err() && recording.end() == 54 && recording.marks[0].text == "the game panics");
}

#[test]
fn a_damaged_recording_is_an_error_and_never_a_panic() {
    let files: Vec<_> = specimens().map(|specimen| (specimen.file, specimen.text)).collect();
    let mut game = recorded(Game::loading(&files, 1), |it| it);
    game.runtime.spawn(files.iter().fold(Agent::new(ME, "me"), |agent, file| agent.brain(file.0))).unwrap();
    (0..12).for_each(|_| _ = tick(&mut game));
    let bytes = game.runtime.recording().unwrap();
    let error = |bytes: &[u8]| Recording::from_bytes(bytes).err().unwrap().message;
    assert!(
        error(&bytes[..bytes.len() - 3]).contains("cut short")
            && error(b"notes").contains("not a Cunning recording")
            && error(b"").contains("the file is empty")
    );
    assert!(error(b"cunning recording 2\n").contains("version 2"));

    let entries =
        miniz_oxide::inflate::decompress_to_vec_zlib(&bytes["cunning recording 1\n".len()..]).unwrap();
    let (mut stream, mut refused) = (Seed(1).stream(), 0);
    for _ in 0..600 {
        let (mut entries, mut recording) = (entries.clone(), Recording::default());
        // The files come first, and their readers are tried elsewhere.
        let at = entries.len() - 1 - stream.below(4000);
        entries[at] = stream.below(256) as u8;
        refused += usize::from(recording.add(&entries).is_err());
        refused += usize::from(recording.tracks().any(|track| verify(&recording, track).is_err()));
    }
    assert!(refused > 200, "{refused}");
}

fn verify(recording: &Recording, track: &Track) -> Result<(), Problem> {
    let mut player = Player::near(recording, track, 0)?;
    while player.next(recording, u32::MAX, true)?.is_some() {}
    player.divergence().cloned().map_or(Ok(()), Err)
}

#[test]
fn a_label_stands_in_for_a_layer_past_its_limit() {
    let mut game = recorded(Game::loading(&[("guard.scxml", GUARD)], 1), |it| it);
    let mut draw = |bytes: usize| {
        game.runtime.draw("words", || [Shape::label([0.0, 0.0], "a".repeat(bytes))]);
        game.play(1);
        let recording = read(&game.runtime);
        let shapes = recording.layers.iter().next().unwrap().shapes_at(recording.end());
        (shapes.len(), format!("{shapes:?}").contains("limit of 2 MiB"))
    };
    assert_eq!([2 << 20, (2 << 20) - 32].map(&mut draw), [(1, true), (1, false)]);
}
