use std::fs;

use crate::*;

const CHART: &str = r#"<scxml><state id="A"><onentry><do action="say(1)"/></onentry></state></scxml>"#;

#[test]
fn a_folder_gives_its_brains_and_passes_over_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    };
    let mut game = Game::loading(&[], 1);
    write("Cargo.toml", "[package]\nname = 'a'\nversion = '1'\n[dependencies]\nb = { path = 'b' }");
    write("rules.toml", "[guard]\nspeed = 3");
    write("scores.csv", "name,points\nann,3");
    write("items.csv", "item,note\nsword,high resolution");
    write("settings.toml", "[window]\nwidth = 3\n[enemies.orc]\nhp = 3");
    fs::write(folder.path().join("strings.csv"), b"caf\xe9").unwrap();
    write("tests/a.test.toml", "format = 1");
    write(".backup/guard.scxml", "<broken");
    assert!(
        game.runtime
            .load_folder(folder.path())
            .unwrap_err()
            .to_string()
            .contains("there is no brain in this folder")
    );
    assert!(game.runtime.load_folder(folder.path().join("missing")).is_err());

    write("guards/Guard.SCXML", &format!("\u{feff}{CHART}\r\n"));
    write("a.asl", "+!go <- sya(1).");
    write("b.toml", "[tactic]\nhide = { base = 'helth' }");
    let files: Vec<_> = game
        .runtime
        .load_folder(folder.path())
        .unwrap_err()
        .0
        .into_iter()
        .map(|it| it.file.unwrap())
        .collect();
    assert_eq!(files, ["a.asl", "b.toml"]);
    write("a.asl", "");
    write("b.toml", "[tactic]\nhide = {}");
    game.runtime.load_folder(folder.path()).unwrap();
    let help = game.runtime.spawn(Agent::new(ME, "me").brain("rules.toml")).unwrap_err().help.unwrap();
    assert!(help.starts_with("it does not look like weights"));
    game.runtime.spawn(Agent::new(ME, "me").brain("guards/Guard.SCXML").brain("b.toml")).unwrap();
    assert_eq!(game.play(1), ["say 1"]);

    let reread = |game: &mut Game| {
        game.runtime.reload_folders(&mut game.world);
        game.step().iter().map(Report::to_string).collect::<String>()
    };
    assert_eq!(reread(&mut game), "");
    write("guards/Guard.SCXML", &CHART.replace("say", "sya"));
    assert!(reread(&mut game).contains("did you mean `say`?"));
    assert_eq!(reread(&mut game), "");
    write("guards/Guard.SCXML", &CHART.replace("\"A\"", "\"B\""));
    write("new.asl", "");
    assert_eq!(reread(&mut game), "guards/Guard.SCXML is reloaded: restarted state `B`; dropped state `A`");
    game.runtime.spawn(Agent::new(Handle(2), "new").brain("new.asl")).unwrap();

    let other = tempfile::tempdir().unwrap();
    fs::write(other.path().join("new.asl"), "other.").unwrap();
    assert!(game.runtime.load_folder(other.path()).unwrap_err().to_string().contains("another folder"));
}

#[test]
fn each_kind_has_only_its_own_words_and_the_manifest_says_which() {
    let mut game = Game::loading(&[], 1);
    let ringing =
        Vocabulary::<In<World>>::new().action("ring()", "", |me, ()| me.world.log.push("ring".into()));
    game.runtime.add_kind("bell", &["bell*.scxml"], ringing);
    let (ringer, load) = (CHART.replace("say(1)", "ring()"), |game: &mut Game, name, text: &str| {
        game.runtime.load(&[Source::new(name, text)])
    });
    assert!(
        load(&mut game, "bell.scxml", CHART).is_err() && load(&mut game, "doorbell.scxml", &ringer).is_err()
    );
    load(&mut game, "town/bell-1.scxml", &ringer).unwrap();
    load(&mut game, "doorbell.scxml", CHART).unwrap();
    game.runtime.spawn(Agent::new(ME, "me").brain("town/bell-1.scxml").brain("doorbell.scxml")).unwrap();
    assert_eq!(game.play(1), ["ring", "say 1"]);

    let manifest = Manifest::read(&Source::new("game.json", &game.runtime.manifest().to_json())).unwrap();
    let kinds: Vec<_> = manifest.kinds().iter().map(|kind| (kind.name.as_str(), &kind.words[..])).collect();
    assert_eq!((kinds[0].0, kinds[0].1.len(), kinds[1]), ("bell", 1, ("any", words().words().declared())));
}

#[test]
fn several_files_make_one_agent_or_centres_that_link() {
    let mut game = Game::loading(&[], 1);
    game.runtime
        .load(&[Source::new("a.asl", "+noise(_) <- !help."), Source::new("b.asl", "+!help <- say(1).")])
        .unwrap();
    let laws = [Source::new("a.rsp", "reaction(time(0), true, b ? out(job(1)))."), Source::new("b.rsp", "")];
    game.runtime.load(&laws).unwrap();
    assert!(game.runtime.load(&[Source::new("c.scxml", CHART), Source::new("d.scxml", CHART)]).is_err());
    game.runtime.spawn(Agent::new(ME, "me").brain("a.asl").brain("a.rsp")).unwrap();
    game.play(1);
    game.reload("b.asl", "+!help <- say(2).");
    game.runtime.tell(ME, Event::new("noise")).unwrap();
    assert_eq!(game.play(1), ["say 2"]);
    assert_eq!(
        game.runtime.request(ME, "elf", "b ? inp(job(N))", &mut game.world).unwrap().spelt(),
        "inp(job(1))"
    );
}

#[test]
fn a_belief_that_only_another_agent_could_tell_is_a_warning_unless_the_words_are_closed() {
    let source = [Source::new("a.asl", "+retreat <- say(1).")];
    let severities = [words(), words().strictness(Strictness::Closed), words().belief("retreat", "")]
        .map(|words| CompiledBrain::inspect(&source, words.words()).first().map(|problem| problem.severity));
    assert_eq!(severities, [Some(Severity::Warning), Some(Severity::Error), None]);
}

#[test]
fn a_host_has_at_most_ten_thousand_words() {
    let event = |number| HostDeclaration::new(Role::Event, &format!("e{number}"), Vec::new(), "");
    let words = Words::new(&Vec::from_iter((0..10_000).map(event)), Strictness::Closed).unwrap();
    assert!(words.with(event(10_000)).unwrap_err().message.contains("limit of 10000"));
}
