//! A file of each stored format, as a release wrote it. With `ADD_STORED=1` a missing one is made. Never rewrite one:
//! a new version of a format gets a new name. Replays are in the catalog's tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cunning_catalog::GAMES;
use cunning_core::Seed;
use cunning_core::games::{GameDescriptor, Setup, decode, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Desk;

fn stored(name: &str, make: impl FnOnce() -> Vec<u8>) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name);
    if !path.exists() && std::env::var_os("ADD_STORED").is_some() {
        fs::write(&path, make()).unwrap();
    }
    path
}

pub fn read(name: &str, make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    fs::read(stored(name, make)).unwrap()
}

/// From a format that stores by name, and one that stores by position.
fn both_ways<T: Serialize + DeserializeOwned>(name: &str, value: T) -> [T; 2] {
    [
        serde_json::from_slice(&read(&format!("{name}.json"), || serde_json::to_vec(&value).unwrap()))
            .unwrap(),
        decode(&read(&format!("{name}.postcard"), || encode(&value))).unwrap(),
    ]
}

/// A desk with a copy of the file that a command made.
fn made_by(name: &str, command: &str) -> Desk {
    let (desk, maker) = (Desk::new(), Desk::new());
    let bytes = read(name, || {
        maker.ok(command);
        fs::read(maker.path(name)).unwrap()
    });
    fs::write(desk.path(name), bytes).unwrap();
    desk
}

#[test]
fn a_charts_agent_keeps_its_state_variables_and_timers() {
    use cunning_statechart::*;
    let text = r#"<scxml><datamodel><data id="pushes" expr="0"/></datamodel>
        <state id="shut"><transition event="push" target="open"><assign location="pushes" expr="pushes + 1"/></transition></state>
        <state id="open"><onentry><send event="swing" delay="1s"/></onentry><transition event="swing" target="shut"/></state></scxml>"#;
    let (chart, mut scratch) =
        (Chart::<()>::compile(&Source::new("door", text), &Vocabulary::new()).unwrap(), Scratch::new());
    let mut agent = chart.start(Seed(1), &mut (), &mut scratch).unwrap();
    chart.send(&mut agent, &Event::new("push"), &mut (), &mut scratch).unwrap();
    for saved in both_ways("chart-agent-1", chart.save(&agent)) {
        let mut agent = chart.restore(&saved, &mut (), &mut scratch).unwrap();
        assert!(chart.is_in(&agent, "open") && chart.variable(&agent, "pushes") == Some(Value::Number(1.0)));
        chart.advance(&mut agent, Duration::from_secs(1), &mut (), &mut scratch).unwrap();
        assert!(chart.is_in(&agent, "shut"));
    }
}

#[test]
fn a_charts_agent_keeps_its_lists_and_the_chart_that_it_invoked() {
    use cunning_statechart::*;
    let text = r##"<scxml><datamodel><data id="heard" expr="[{at: 'gate' + 1}]"/></datamodel>
        <state id="wait"><transition event="seen"><script>heard.push(_event.data)</script></transition>
        <invoke><content><scxml><state><onentry><send target="#_parent" event="seen" delay="1s"><content>[2]</content></send>
        </onentry></state></scxml></content></invoke></state></scxml>"##;
    let (chart, mut scratch) =
        (Chart::<()>::compile(&Source::new("post", text), &Vocabulary::new()).unwrap(), Scratch::new());
    for saved in both_ways("chart-agent-2", chart.save(&chart.start(Seed(1), &mut (), &mut scratch).unwrap()))
    {
        let mut agent = chart.restore(&saved, &mut (), &mut scratch).unwrap();
        chart.advance(&mut agent, Duration::from_secs(1), &mut (), &mut scratch).unwrap();
        assert_eq!(chart.variable_text(&agent, "heard").unwrap(), r#"[{"at":"gate1"},[2]]"#);
    }
}

#[test]
fn a_bdi_agent_goes_on_in_the_middle_of_its_plan() {
    use cunning_bdi::*;
    let text = r#"!go. +!go <- +seen(orc, [1, "a"]); for (.range(I, 1, 2)) { !rest(I) }. +!rest(I) <- .wait(100); ?seen(W, L); .print(I, W, L)."#;
    let program = Program::<()>::compile(&[Source::new("scout", text)], &Vocabulary::new()).unwrap();
    let mut agent = program.start("scout", Seed(1));
    agent.think(Duration::ZERO, 100, &mut ()).unwrap();
    for saved in ["bdi-agent-1", "bdi-agent-2"].into_iter().flat_map(|name| both_ways(name, agent.save())) {
        let mut agent = program.restore(saved).unwrap();
        for round in 1..=2 {
            agent.think(Duration::from_millis(100), 100, &mut ()).unwrap();
            assert_eq!(
                agent.drain_output().collect::<Vec<_>>(),
                [Output::Line(format!(r#"{round}orc[1,"a"]"#))]
            );
        }
    }
}

#[test]
fn centres_keep_their_tuples_laws_and_waiting_requests() {
    use cunning_tuples::*;
    let mut centres = Centres::new(Seed(1));
    let yard = centres.install(
        "yard",
        &Laws::compile(&Source::new("yard", "reaction(out(key), completion, out(door)).")).unwrap(),
    );
    centres.request(yard, yard, "out(gold(3))".parse().unwrap()).unwrap();
    let Ok(Reply::Waiting(ticket)) = centres.request(yard, yard, "in(door)".parse().unwrap()) else {
        panic!()
    };
    for mut centres in
        ["centres-1", "centres-2"].into_iter().flat_map(|name| both_ways(name, centres.clone()))
    {
        centres.request(yard, yard, "out(key)".parse().unwrap()).unwrap();
        assert_eq!(centres.claim(ticket), Reply::Done("door".into()));
        assert_eq!(centres.tuples(yard).iter().map(spell).collect::<Vec<_>>(), ["gold(3)", "key"]);
    }
}

#[test]
fn centres_keep_the_times_of_their_requests_and_what_the_host_has_yet_to_serve() {
    use cunning_tuples::*;
    let text = "reaction(in(wet), pre, sky ? getEnv(rain, _)). reaction(getEnv(rain, _), (from_env, post), out(wet)).
        reaction(in(wet), post, (event_time(T), out(asked(T)))).";
    let mut centres = Centres::new(Seed(1));
    let yard = centres.install("yard", &Laws::compile(&Source::new("yard", text)).unwrap());
    centres.advance(Duration::from_millis(5));
    centres.request(yard, yard, "in(wet)".parse().unwrap()).unwrap();
    centres.advance(Duration::from_millis(5));
    for mut centres in both_ways("centres-3", centres) {
        centres.serve_environment(|_| Ok(1.into()));
        assert_eq!(centres.tuples(yard), [parse("asked(5)").unwrap()]);
    }
}

#[test]
fn a_chooser_keeps_its_level_and_commitment() {
    use cunning_lottery::*;
    let text = "[tactic]\nuntil = [\"bell\"]\nclinch = { base = 1 }";
    let weights = Weights::<()>::compile(&Source::new("boxer", text), &Vocabulary::new()).unwrap();
    let mut chooser = Chooser::new(Seed(1), 2.5);
    weights.lottery("tactic").unwrap().choose(&mut chooser, &());
    for chooser in both_ways("chooser-1", chooser) {
        assert_eq!((chooser.level(), chooser.commitment("tactic")), (2.5, Some("clinch")));
    }
}

#[test]
fn a_chooser_keeps_its_current_choice_and_its_cooldown() {
    use cunning_lottery::*;
    let text = "[tactic]\nhook.cooldown.seconds = 3";
    let weights = Weights::<()>::compile(&Source::new("boxer", text), &Vocabulary::new()).unwrap();
    let (tactic, mut chooser) = (weights.lottery("tactic").unwrap(), Chooser::new(Seed(1), 0.0));
    tactic.choose(&mut chooser, &());
    chooser.advance(Duration::from_secs(1));
    for chooser in both_ways("chooser-2", chooser) {
        let left = tactic.cooling(&chooser, "hook").map(|cooling| cooling.left);
        assert_eq!((chooser.current("tactic"), left), (Some("hook"), Some(2.0)));
    }
}

#[test]
fn senses_keep_what_they_have_seen_and_heard_alone_and_with_an_agent() {
    use cunning_runtime::{senses::*, *};
    let (profile, mut senses) = (Profile::new([Cone::new(10.0, 90.0)]), Senses::new());
    senses.hear(&profile, [0.0, 0.0], Sound::new([0.0, 3.0])).unwrap();
    for is_clear in [true, false, false] {
        let (eye, thief) = (Eye::new([0.0, 0.0], [1.0, 0.0]), Target::new(7, [5.0, 0.0]));
        senses.look(&profile, Duration::from_secs(1), eye, [thief], |_, _| is_clear).unwrap();
    }
    assert!(both_ways("senses-1", senses.clone()).iter().all(|stored| *stored == senses));

    let (mut runtime, mut restored) = (Runtime::new(Vocabulary::<In<Senses>>::new(), Seed(1)), Senses::new());
    runtime.keep_senses(|senses, _| Some(senses));
    runtime.load(&[Source::new("a.asl", "")]).unwrap();
    runtime.spawn(Agent::new(Handle(1), "me").brain("a.asl")).unwrap();
    let saved = read("agents-2.saved", || runtime.save_with_senses(&mut senses));
    runtime.restore(&saved, Some, &mut restored).unwrap();
    assert!(restored == senses && restored.foe().is_some() && restored.noise().is_some());
}

#[test]
fn a_case_base_keeps_its_cases_and_markers() {
    use cunning_cases::*;
    let schema = Schema::new([Feature::new("health", 0.0..=100.0, 1.0)]).unwrap();
    let cases = [([90.0], "charge".to_owned()), ([20.0], "hide".to_owned())];
    let mut base = CaseBase::new(schema, Learning::new(Seed(1)), cases).unwrap();
    base.revise(base.retrieve(&[90.0]).unwrap(), &[90.0], -1.0);
    let file = read("cases-1.db", || {
        let desk = Desk::new();
        let (mut store, _) = Store::open(desk.path("cases.db")).unwrap();
        store.keep(&base);
        store.close().unwrap();
        fs::read(desk.path("cases.db")).unwrap()
    });
    let desk = Desk::new();
    fs::write(desk.path("cases.db"), file).unwrap();
    for base in both_ways("cases-1", base).into_iter().chain([Store::read(desk.path("cases.db")).unwrap()]) {
        let cases: Vec<_> = base.cases().iter().map(|case| (case.solution().as_str(), case.uses())).collect();
        assert_eq!((cases, base.usual_reward()), (vec![("charge", 1), ("hide", 0)], -1.0));
    }
}

#[test]
fn a_saved_match_of_each_game_plays_on_and_its_replay_verifies() {
    for game in GAMES {
        let save = || {
            let mut setup = Setup::new(Seed(1));
            setup.set.extend((game.info().name == "brawler").then(|| "mode=waves".to_owned()));
            let mut playing = game.record(setup).unwrap();
            (0..60).for_each(|_| _ = playing.step().unwrap());
            playing.save()
        };
        let old = read(&format!("{}-2.saved", game.info().name), save);
        let new = read(&format!("{}-3.saved", game.info().name), || game.restore(&old).unwrap().save());
        let [migrated, newest] = [old, new].map(|saved| {
            let mut playing = game.restore(&saved).unwrap();
            (0..540).for_each(|_| _ = playing.step().unwrap());
            assert!(playing.tick().0 > 120 && playing.faults().is_empty());
            game.play_back(playing.replay().unwrap().into()).unwrap().run().unwrap();
            playing.scene(None)
        });
        assert!(migrated == newest, "{}", game.info().name);
    }
}

#[test]
fn a_learners_memory_starts_its_next_match() {
    let (game, mut setup) = (GameDescriptor::find(GAMES, "deathmatch").unwrap(), Setup::new(Seed(1)));
    (setup.seats, setup.set) = (vec!["cases".to_owned()], vec!["minutes=0.5".to_owned()]);
    let memory = read("deathmatch-1.memory", || {
        let mut playing = game.start(setup.clone()).unwrap();
        playing.run().unwrap();
        playing.memories().remove(0).unwrap()
    });
    setup.memories = vec![Some(memory)];
    let taken_up = game.start(setup).unwrap().memories().remove(0).unwrap();
    assert!(!game.favourites(&taken_up).is_empty());
}

#[test]
fn lab_results_give_back_their_matches() {
    let desk = made_by(
        "results-1.db",
        "tournament dungeon random scripted --seeds 2 --set limit=40 --results results-1.db",
    );
    let file = rusqlite::Connection::open(desk.path("results-1.db")).unwrap();
    let id: String = file.query_row("SELECT min(id) FROM matches", [], |row| row.get(0)).unwrap();
    assert_eq!(desk.json(&format!("replay results-1.db@{id} --verify"))["ticks"], 40);
}

#[test]
fn a_kept_test_runs_with_its_manifest() {
    let words = cunning_statechart::Vocabulary::<()>::new().fact("fear", "From 0 up.", |_| 0.0);
    let manifest =
        stored("guard/manifest-1.json", || cunning_attach::Manifest::new(words.offers()).to_json().into());
    let desk = Desk::new();
    manifest
        .parent()
        .unwrap()
        .read_dir()
        .unwrap()
        .flatten()
        .for_each(|file| _ = fs::copy(file.path(), desk.path("").join(file.file_name())).unwrap());
    assert_eq!(desk.json("test . --host manifest-1.json")[0]["passed"], true);
}

#[test]
fn a_test_of_each_engine_that_was_kept_from_a_recording_goes_on_from_its_state() {
    use cunning_debugger::{Expectation, StepDraft};
    use cunning_runtime::*;
    let files = [
        (
            "a.scxml",
            r#"<scxml><state id="A"><onentry><send event="due" delay="2.5s"/></onentry><transition event="due" cond="health > 50" target="B"/></state><state id="B"/></scxml>"#,
            "B",
        ),
        (
            "b.asl",
            "!go. +!go <- +met(orc); .wait(1500); !greet. @greet +!greet : met(orc) & health(H) & H > 50. +!greet.",
            "greet",
        ),
        ("c.toml", "[c]\nx = { when = 'health > 50' }\ny = { when = 'health <= 50' }", "x"),
        ("d.csv", "solution,health\ncharge,90\nhide,10", "charge"),
        ("e.rsp", "reaction(out(key), completion, (in(door), out(open))).", "e.rsp:1"),
    ];
    let (words, me) = (Vocabulary::<In<()>>::new().fact("health", "", |_| 80.0), Handle(1));
    let mut runtime = Runtime::new(words, Seed(1));
    runtime.record(RecordOptions::new("Stored")).unwrap();
    files.iter().for_each(|(name, text, _)| runtime.load(&[Source::new(name, text)]).unwrap());
    runtime.spawn(files.iter().fold(Agent::new(me, "me"), |agent, file| agent.brain(file.0))).unwrap();
    runtime.request(me, "elf", "out(door)", &mut ()).unwrap();
    (0..3).for_each(|_| drop(runtime.step(Duration::from_secs(1), &mut ())));
    ["c", "d"].into_iter().for_each(|choice| drop(runtime.choose(me, choice, &mut ()).unwrap()));
    runtime.request(me, "elf", "out(key)", &mut ()).unwrap();

    let (recording, desk) =
        (recording::Recording::from_bytes(&runtime.recording().unwrap()).unwrap(), Desk::new());
    let copy = |name: &str, make: &dyn Fn() -> String| {
        fs::write(desk.path(name), read(&format!("kept/{name}"), || make().into())).unwrap();
    };
    copy("manifest.json", &|| runtime.manifest().to_json());
    for (name, text, option) in files {
        let track = recording.tracks().find(|it| it.files_at(180).unwrap().name() == name).unwrap();
        let should = Expectation { about: String::new(), option: option.to_owned(), should: true, within: 1 };
        let draft = || StepDraft::new(&recording, track, cunning_core::Ticks(180), &should).unwrap();
        copy(name, &|| text.to_owned());
        copy(&format!("{name}-2.test.toml"), &|| draft().to_toml("manifest.json"));
    }
    assert!(desk.ok("test .").ends_with("5 of 5 passed\n"));
}

#[test]
fn a_manifest_of_kinds_and_a_runtimes_agents_of_every_engine_open() {
    use cunning_runtime::*;
    let words = Vocabulary::<In<Vec<String>>>::new().fact("health", "", |_| 80.0).running_action(
        "rest(who)",
        "",
        |me, who: Option<Handle>, call| {
            me.world.push(format!("{:?} {}", call.phase, who.unwrap().0));
            Progress::Running
        },
    );
    let files = [
        (
            "a.scxml",
            r#"<scxml><datamodel><data id="foe" expr="null"/></datamodel><state id="A"><onentry><do action="rest(foe)"/></onentry></state></scxml>"#,
        ),
        ("b.asl", "foe(null). !go. +!go : foe(F) <- .wait(100); rest(F)."),
        ("c.toml", "[c]\nuntil = ['bell']\nx = {}\ny = {}"),
        ("d.csv", "solution,health\ncharge,90\nhide,10"),
        ("e.rsp", ""),
    ];
    let (mut runtime, mut log, me) = (Runtime::new(words, Seed(1)), Vec::new(), Handle(1));
    files.iter().for_each(|(name, text)| runtime.load(&[Source::new(name, text)]).unwrap());
    let manifest = read("manifest-2.json", || runtime.manifest().to_json().into());
    assert_eq!(Manifest::read(&Source::new("", str::from_utf8(&manifest).unwrap())), Ok(runtime.manifest()));

    let agent = files.iter().fold(Agent::new(me, "me"), |agent, file| agent.brain(file.0));
    runtime.spawn(agent.parameter("foe", Handle(7))).unwrap();
    drop(runtime.step(Duration::ZERO, &mut log));
    let chosen = ["c", "d"].map(|choice| runtime.choose(me, choice, &mut log).unwrap());
    runtime.request(me, "elf", "in(token)", &mut log).unwrap();
    runtime.tell(me, Input::Request { who: Symbol::new("orc"), call: literal("out", "token") }).unwrap();
    let saved = read("agents-1.saved", || runtime.save());

    log.clear();
    runtime.restore(&saved, |old| Some(Handle(old.0 * old.0)), &mut log).unwrap();
    let said = runtime.step(Duration::from_secs(1), &mut log).pop().unwrap().to_string();
    assert_eq!(
        (log.join(", ").as_str(), said.as_str()),
        ("Continue 49, Start 49", "me: served: in(token) for elf")
    );
    let kept =
        |(choice, option): (&str, _)| Output::Chose { choice: choice.to_owned(), option, is_new: false };
    let asked = ["c", "d"].map(|choice| runtime.ask(me, Input::choose(choice), &mut log).unwrap().remove(0));
    assert!(asked.into_iter().eq(["c", "d"].into_iter().zip(chosen).map(kept)));
}

#[test]
fn a_tree_inside_a_chart_goes_on_with_its_timer_its_blackboard_and_its_goal() {
    use cunning_runtime::*;
    let tree = r#"<root BTCPP_format="4"><BehaviorTree ID="A"><Sequence><Script code="n := 2"/>
        <Parallel><Sleep msec="500"/><Achieve file="c.asl" goal="rest(n)"/></Parallel><say number="{n + 1}"/></Sequence></BehaviorTree></root>"#;
    let files = [
        ("a.scxml", r#"<scxml><state id="A"><invoke src="b.xml"/></state></scxml>"#),
        ("b.xml", tree),
        ("c.asl", "+!rest(N) <- .wait(100); say(N)."),
    ];
    let words =
        Vocabulary::<In<Vec<u32>>>::new().action("say(number)", "", |me, number| me.world.push(number));
    let (mut runtime, mut said) = (Runtime::new(words, Seed(1)), Vec::new());
    runtime.load(&files.map(|(name, text)| Source::new(name, text))).unwrap();
    runtime.spawn(Agent::new(Handle(1), "me").brain("a.scxml")).unwrap();
    (0..2).for_each(|_| drop(runtime.step(Duration::ZERO, &mut said)));
    runtime.restore(&read("mixed-1.saved", || runtime.save()), Some, &mut said).unwrap();
    (0..5).for_each(|_| drop(runtime.step(Duration::from_millis(100), &mut said)));
    assert_eq!(said, [2, 3]);
}
