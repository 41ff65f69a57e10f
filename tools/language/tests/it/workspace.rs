//! Files in a folder: whose words they use, and what is wrong with them.

use std::fs;

use cunning_catalog::GAMES;
use cunning_core::Source;
use cunning_language::{Host, Workspace};

use crate::marked::MANIFEST;

const CHART: &str = r#"<scxml><state id="A"><transition cond="seesThief" target="A"/></state></scxml>"#;

struct Project {
    folder: tempfile::TempDir,
    workspace: Workspace,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files.iter().map(|file| (folder.path().join(file.0), file.1)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Project { workspace: Workspace::new(GAMES, vec![folder.path().to_owned()], Host::None), folder }
    }

    /// With the cursor's offset.
    fn open(&mut self, name: &str, text: &str) -> (Source, usize) {
        let source = Source::new(self.folder.path().join(name).to_str().unwrap(), &text.replace('‸', ""));
        self.workspace.open(source.clone());
        (source, text.find('‸').unwrap_or(0))
    }

    fn problems(&mut self, name: &str, text: &str) -> Vec<String> {
        let (source, _) = self.open(name, text);
        self.workspace.check(&source).into_iter().map(|problem| problem.message).collect()
    }

    fn labels(&mut self, name: &str, text: &str) -> Vec<String> {
        let (source, at) = self.open(name, text);
        self.workspace
            .analysis(&source)
            .unwrap()
            .complete(at)
            .unwrap()
            .options
            .into_iter()
            .map(|it| it.label)
            .collect()
    }
}

fn brawlers(name: &str) -> &'static str {
    GAMES.iter().flat_map(|game| game.info().files).find(|file| file.0 == name).unwrap().1
}

#[test]
fn a_manifest_is_found_beside_a_brain_above_it_among_the_tests_or_where_the_project_says() {
    let none = [""; 0];
    for place in ["brains/game.json", "words.JSON", "tests/manifest.json"] {
        let mut project = Project::new(&[(place, MANIFEST), ("package.json", "{\"words\": 1}")]);
        assert_eq!(project.problems("brains/a.scxml", CHART), none, "{place}");
    }
    let mut project =
        Project::new(&[("build/w.json", MANIFEST), ("cunning.toml", "command = [\"touch\", \"ran\"]")]);
    assert!(project.problems("a.scxml", CHART)[0].contains("no manifest was found"));
    project.open("cunning.toml", "host = \"build/w.json\"");
    assert_eq!(project.problems("a.scxml", CHART), none);
    project.open("cunning.toml", "host = \"../w.json\"");
    assert!(project.problems("a.scxml", CHART).iter().any(|it| it.contains("must be in this folder")));
    assert!(!project.folder.path().join("ran").exists());
}

#[test]
fn a_manifest_that_has_no_kind_for_a_file_is_passed_over() {
    let others = MANIFEST.replace("\"*\"", "\"b.scxml\"").replace("seesThief", "other");
    let mut project = Project::new(&[("brains/game.json", &others), ("game.json", MANIFEST)]);
    assert_eq!(project.problems("brains/a.scxml", CHART), [""; 0]);
    assert_eq!(project.problems("brains/b.scxml", CHART).len(), 1);
}

#[test]
fn a_tree_takes_its_nodes_from_a_model_in_the_folder_even_while_it_is_broken() {
    let mut project = Project::new(&[(
        "nodes.xml",
        r#"<root><TreeNodesModel><Action ID="Dock"/></TreeNodesModel></root>"#,
    )]);
    assert_eq!(
        project.problems("t.xml", r#"<root><BehaviorTree ID="T"><Dock/></BehaviorTree></root>"#),
        [""; 0]
    );
    assert_eq!(
        project.labels("u.xml", r#"<root><include path="gone.xml"/><BehaviorTree ID="T"><‸"#)[0],
        "Dock"
    );
}

#[test]
fn an_included_file_is_checked_with_the_one_that_includes_it_as_both_are_in_the_editor() {
    let outer = "{ include(\"parts/lib.asl\") }\n!go.\n+!rest.";
    let mut project = Project::new(&[("a.asl", outer), ("parts/lib.asl", "")]);
    assert!(project.problems("a.asl", outer)[0].contains("go"));
    assert_eq!(project.problems("parts/lib.asl", "+!go <- !rest."), [""; 0]);
    assert_eq!(project.problems("a.asl", outer), [""; 0]);
}

#[test]
fn other_programs_files_have_no_errors_and_no_answers() {
    let mut project = Project::new(&[("game.json", MANIFEST)]);
    for (name, text) in [
        ("Cargo.toml", "[dependencies]\nserde = { version = \"1\" }\nbroken = "),
        ("pom.xml", "<project><"),
        ("prices.csv", "a,b\n1"),
        ("a.test.toml", "[a.b]\nwhen = 1"),
        ("notes.txt", "<scxml>"),
    ] {
        assert_eq!(project.problems(name, text), [""; 0], "{name}");
        let (source, _) = project.open(name, text);
        assert!(project.workspace.analysis(&source).is_none(), "{name}");
    }
    assert_eq!(project.problems("moods.toml", "[a.b]\nwhen = \"helth\"").len(), 1);
}

#[test]
fn a_new_chart_in_a_shipped_games_folder_is_offered_that_games_words() {
    let mut project = Project::new(&[("brawler.toml", brawlers("brawler.toml"))]);
    assert!(
        project
            .labels("ninja.scxml", r#"<scxml><state><onentry><do action="‸"#)
            .contains(&"strike".to_owned())
    );
}

#[test]
fn a_rules_file_is_checked_completed_and_explained_by_the_one_that_is_shipped() {
    let (rules, mut project) = (brawlers("brawler.toml"), Project::new(&[]));
    assert!(project.problems("brawler.toml", &rules.replace("gravity", "gravty"))[0].contains("gravty"));
    assert_eq!(project.labels("brawler.toml", &rules.replace("gravity = 22.0", "gr‸")), ["gravity"]);
    assert!(
        project.labels("brawler.toml", &format!("{rules}\n[classes.ninja]\n‸")).contains(&"chart".to_owned())
    );
    assert!(
        project
            .labels("brawler.toml", &rules.replace("air_move = \"", "air_move = \"‸"))
            .contains(&"stomp".to_owned())
    );
    let (source, at) = project.open("brawler.toml", "[bodies]\ngra‸vity = 9.0");
    let hover = project.workspace.analysis(&source).unwrap().hover(at).unwrap();
    assert_eq!(hover.title, "bodies.gravity");
    assert!(
        hover.about.starts_with("metres a second, each second\nFrom ")
            && hover.about.ends_with("22 as shipped."),
        "{}",
        hover.about
    );
}

#[test]
fn a_move_is_renamed_in_the_charts_too_unless_one_of_those_is_not_in_the_folder() {
    let rules = brawlers("brawler.toml").replace("\nflick ", "\n‸flick ");
    let mut project = Project::new(&[
        ("brawler.toml", brawlers("brawler.toml")),
        ("fast.scxml", brawlers("fast.scxml")),
        ("martial_artist.scxml", brawlers("martial_artist.scxml")),
    ]);
    let (source, at) = project.open("brawler.toml", &rules);
    let edits = project.workspace.rename(&source, at, "snap").unwrap();
    assert_eq!(edits[1].apply().text(), brawlers("fast.scxml").replace("'flick'", "'snap'"));
    assert_eq!(edits[0].apply().text(), brawlers("brawler.toml").replace("flick", "snap"));

    fs::remove_file(project.folder.path().join("fast.scxml")).unwrap();
    let refusal = project.workspace.rename(&source, at, "snap").unwrap_err().message;
    assert!(refusal.contains("would leave an error") && refusal.contains("flick"), "{refusal}");
}

#[cfg(unix)]
#[test]
fn a_file_with_two_names_is_edited_once() {
    let mut project = Project::new(&[("b.asl", "{ include(\"a.asl\") }\n!go.")]);
    std::os::unix::fs::symlink("b.asl", project.folder.path().join("c.asl")).unwrap();
    let (source, at) = project.open("a.asl", "+!‸go.");
    assert_eq!(project.workspace.rename(&source, at, "run").unwrap().len(), 2);
}

#[test]
fn nothing_is_renamed_among_more_files_than_are_read() {
    let refusal = |count: usize, ending: &str, text: &str| {
        let names: Vec<String> = (0..count).map(|number| format!("{number}.{ending}")).collect();
        let mut project = Project::new(&names.iter().map(|name| (&**name, text)).collect::<Vec<_>>());
        // It is on the disk too, and is the last that is looked at.
        fs::write(project.folder.path().join("z.asl"), "").unwrap();
        let (source, at) = project.open("z.asl", "+!g‸o <- !go.");
        project.workspace.analysis(&source).unwrap().renamable(at).err().map(|it| it.message)
    };
    assert_eq!(refusal(1000, "map", ""), None);
    assert!(refusal(1001, "map", "").unwrap().ends_with("limit of 1000 files"));
    assert!(refusal(5, "map", &" ".repeat(7 << 20)).unwrap().ends_with("limit of 32 MiB"));
    assert!(refusal(1, "asl", &" ".repeat(5 << 20)).unwrap().ends_with("limit of 4 MiB of brains and rules"));
}
