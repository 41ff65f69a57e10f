use super::*;

fn recorded(folder: &str) -> Vec<(Source, String)> {
    let data = std::env::var("CUNNING_DATA").expect("CUNNING_DATA names the folder of public data");
    let paths = std::fs::read_dir(format!("{data}/{folder}")).unwrap().map(|entry| entry.unwrap().path());
    let programs = paths.filter(|path| path.extension().is_some_and(|extension| extension == "asl"));
    programs
        .map(|path| {
            (Source::read(&path).unwrap(), std::fs::read_to_string(path.with_extension("out")).unwrap())
        })
        .collect()
}

fn printed(lines: Vec<String>) -> String {
    lines.into_iter().filter(|line| !line.starts_with("warning: ")).map(|line| line + "\n").collect()
}

#[test]
#[ignore = "needs public data"]
fn prints_what_jason_printed_even_when_saved_and_explained_at_every_step() {
    let programs = recorded("agentspeak");
    assert!(programs.len() >= 40);
    for (source, expected) in programs {
        assert_eq!(printed(run(source.text())), expected, "{}", source.name());
        assert_eq!(printed(run_restoring(source.text())), expected, "{}", source.name());
    }
}

#[test]
#[ignore = "needs public data"]
fn the_benchmarks_print_their_results() {
    let programs = recorded("agentspeak/bench");
    assert_eq!(programs.len(), 3);
    for (source, expected) in programs {
        assert_eq!(printed(run(source.text())), expected, "{}", source.name());
    }
}

#[test]
#[ignore = "needs public data"]
fn agents_with_includes_and_mail_print_what_jason_printed() {
    let data = std::env::var("CUNNING_DATA").expect("CUNNING_DATA names the folder of public data");
    let folders =
        std::fs::read_dir(format!("{data}/agentspeak-more")).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(folders.len() >= 29);
    for folder in folders {
        let load = |name| {
            let own = Source::read(folder.join(format!("{name}.asl"))).ok()?;
            let files = with_included_files(&[own], |name| Source::read(name)).unwrap();
            Some((name, Program::compile(&files, &Vocabulary::new()).unwrap()))
        };
        let lines = run_both_ways(&Vec::from_iter(["bob", "ann"].into_iter().filter_map(load)));
        let expected = std::fs::read_to_string(folder.join("expected.out")).unwrap();
        assert_eq!(printed(lines), expected, "{}", folder.display());
    }
}
