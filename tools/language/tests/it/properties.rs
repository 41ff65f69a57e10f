//! What must hold for any file, tried on the shipped ones and on the public ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cunning_catalog::GAMES;
use cunning_core::{Problem, Seed, Severity, Source, Stream};
use cunning_language::{Analysis, FileEdit, Host, Kind, OutlineItem, Workspace};
use cunning_runtime::engine_for;

use crate::marked::{marked, words};

fn brains_in(folders: impl IntoIterator<Item = PathBuf>) -> Vec<Source> {
    let entries = folders.into_iter().flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name());
    let paths = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    paths
        .filter_map(|path| Source::read(path).ok())
        .filter(|source| engine_for(source.name()).is_ok())
        .collect()
}

fn shipped() -> Vec<Source> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let games = GAMES.iter().map(|game| top.join("games").join(game.info().name).join("assets"));
    brains_in(games.chain([top.join("examples/heist/brains")]))
}

fn somewhere(text: &str, dice: &mut Stream) -> usize {
    text.floor_char_boundary(dice.below(text.len() + 1))
}

fn check_outline(items: &[OutlineItem], text: &str) {
    for OutlineItem { name, span, name_span, children, .. } in items {
        assert!(
            !name.is_empty() && text.get(span.clone()).is_some() && text.get(name_span.clone()).is_some()
        );
        assert!(span.start <= name_span.start && name_span.end <= span.end);
        assert!(children.iter().all(|child| span.start <= child.span.start && child.span.end <= span.end));
        check_outline(children, text);
    }
}

/// Asks everything at an offset, and says whether there was any answer.
fn ask_all(analysis: &Analysis, text: &str, at: usize) -> bool {
    let (completions, hover) = (analysis.complete(at), analysis.hover(at));
    assert!(completions.iter().all(|found| text.get(found.from..at).is_some()));
    assert!(hover.iter().all(|found| text.get(found.span.clone()).is_some()));
    for found in [analysis.definitions(at), analysis.references(at, true)].concat() {
        assert!(found.source.text().get(found.span).is_some());
    }
    for edit in analysis.rename(at, "renamed9").unwrap_or_default() {
        assert!(edit.apply().text().contains("renamed9"));
    }
    completions.is_some() || hover.is_some()
}

fn survives_damage(sources: &[Source], rounds: usize) {
    const SCRAPS: [&str; 22] = [
        "<", ">", "</", "\"", "'", "&", "&lt;", "é", "😀", "(", ")", "[", "]", "{", "}", "\\", ".", "\n",
        "=", "@", "<!--", "/*",
    ];
    let (mut dice, words, mut answered) = (Seed(23).stream(), std::sync::Arc::from(words()), 0);
    for (source, _) in sources.iter().flat_map(|source| (0..rounds).map(move |round| (source, round))) {
        let whole = source.text();
        let start = if dice.below(4) == 0 { somewhere(whole, &mut dice) } else { 0 };
        let mut text = whole
            [start..start + somewhere(&whole[start..whole.floor_char_boundary(start + 4000)], &mut dice)]
            .to_owned();
        let mut places = vec![0, text.len()];
        for _ in 0..dice.below(6) {
            places.push(somewhere(&text, &mut dice));
            text.insert_str(places[places.len() - 1], SCRAPS[dice.below(SCRAPS.len())]);
        }
        places.extend((0..4).map(|_| somewhere(&text, &mut dice)));
        let game = GAMES.iter().find(|game| source.name().contains(game.info().name)).copied();
        let analysis =
            Analysis::new(&Source::new(source.name(), &text), &[], |_| std::sync::Arc::clone(&words), game);
        check_outline(&analysis.outline(), &text);
        answered +=
            places.into_iter().filter(|&at| ask_all(&analysis, &text, text.floor_char_boundary(at))).count();
    }
    assert!(answered > sources.len() * rounds, "only {answered} places had an answer");
}

/// Renames some of the names in each sound file, and has the engine judge the result. Gives how many it renamed.
fn renames_keep_files_sound(sources: &[Source], tries: usize) -> usize {
    let (mut dice, mut count) = (Seed(23).stream(), 0);
    let tally = |problems: Vec<Problem>| {
        [Severity::Error, Severity::Warning].map(|it| problems.iter().filter(|p| p.severity == it).count())
    };
    for source in sources {
        let mut workspace = Workspace::new(GAMES, Vec::new(), Host::None);
        let before = tally(workspace.check(source));
        let Some(analysis) = workspace.analysis(source).filter(|_| before[0] == 0) else { continue };
        let places =
            (0..tries * 30).filter_map(|_| analysis.renamable(somewhere(source.text(), &mut dice)).ok());
        let mut seen = BTreeSet::new();
        for (old, span) in places.filter(|place| seen.insert(place.0.clone())).take(tries) {
            let name = if old.starts_with(|it: char| it.is_uppercase() || it == '_') {
                "Renamed9"
            } else {
                "renamed9"
            };
            let edits = analysis.rename(span.start, name).unwrap_or_else(|problem| panic!("{problem}"));
            let edited: Vec<Source> = edits.iter().map(FileEdit::apply).collect();
            edited.iter().for_each(|it| workspace.open(it.clone()));
            let after = workspace.check(edited.iter().find(|it| it.name() == source.name()).unwrap());
            assert_eq!(tally(after.clone()), before, "`{old}` at {}: {after:?}", source.place(span.start));
            edited.iter().for_each(|it| workspace.close(it.name()));
            count += 1;
        }
    }
    count
}

#[test]
fn every_question_has_a_sound_answer_in_a_damaged_file() {
    survives_damage(&shipped(), 15);
}

#[test]
fn a_rename_adds_no_error_or_warning_to_a_shipped_brain() {
    // The games know the options of these by name, which only the check after a rename can tell.
    let mut sources = shipped();
    sources.retain(|source| !source.name().ends_with(".toml") && !source.name().ends_with(".csv"));
    let count = renames_keep_files_sound(&sources, 2);
    assert!(count > 30, "{count}");
}

#[test]
#[ignore = "needs the public data in CUNNING_DATA"]
fn the_same_holds_for_public_files() {
    let data =
        PathBuf::from(std::env::var("CUNNING_DATA").expect("CUNNING_DATA names the folder of public data"));
    let sources =
        brains_in(["scxml", "scxml-more", "trees", "agentspeak", "agentspeak-more"].map(|it| data.join(it)));
    survives_damage(&sources, 1);
    let count = renames_keep_files_sound(&sources, 1);
    println!("{count} renames in {} files", sources.len());
    assert!(count > 150, "{count}");
}

#[test]
fn a_file_past_a_limit_is_read_no_further_and_is_not_renamed() {
    for (name, start, again) in [
        ("a.scxml", "<scxml><state id=\"‸a\">", "<state>"),
        ("a.xml", "<root><BehaviorTree ID=\"‸a\"><b ", "c=\"\" "),
        ("a.toml", "[b.‸a]\nbase = ", "{ a = "),
        ("a.asl", "+!‸a <- ", "f("),
        ("a.rsp", "‸a :- ", "f(["),
    ] {
        let text = [start, &again.repeat(100_000)].concat();
        let it = marked(&[(name, &text)]);
        check_outline(&it.analysis.outline(), it.sources[0].text());
        assert!(it.analysis.rename(it.at, "b").unwrap_err().message.contains("limit"), "{name}");
    }
}

/// The tables of built-in names are written here, so this holds them to the engines.
#[test]
fn the_engines_know_every_built_in_name_that_is_offered() {
    let offered = |name, text| {
        let it = marked(&[(name, text)]);
        let own = words();
        let options = it.analysis.complete(it.at).unwrap().options.into_iter();
        options
            .filter(move |option| own.iter().all(|word| !option.label.contains(&word.name)))
            .filter(|it| it.kind != Kind::Variable)
    };
    let unknown = |name: &str, text: String| {
        let problems = cunning_debugger::hosted::inspect(&[Source::new(name, &text)], &[]).unwrap();
        let is_unknown = |it: &&Problem| {
            ["there is no", "not supported", "has no port", "defines", "declare", "unknown"]
                .iter()
                .any(|words| it.message.contains(words))
        };
        problems.iter().find(is_unknown).map(|problem| format!("{text}: {}", problem.message))
    };
    let call = |it: &cunning_language::Completion| format!("{}{}", it.label, it.detail);
    let tree = |node: &str| {
        format!("<root BTCPP_format=\"4\"><BehaviorTree ID=\"T\"><{node}/></BehaviorTree></root>")
    };
    let mut found = Vec::new();
    found.extend(
        offered("a.asl", "+!a <- ‸")
            .filter(|it| it.label != "run_tree")
            .filter_map(|it| unknown("a.asl", format!("+!a <- {}.", call(&it)))),
    );
    found.extend(
        offered("a.asl", "+!a <- X = ‸")
            .filter_map(|it| unknown("a.asl", format!("+!a <- X = {}.", call(&it)))),
    );
    let goals = offered("a.rsp", "reaction(a, b, ‸").filter(|it| !it.label.ends_with("Env"));
    found.extend(goals.filter_map(|it| unknown("a.rsp", format!("reaction(out(a), true, {}).", call(&it)))));
    found.extend(
        offered("a.xml", "<root><BehaviorTree><‸")
            .filter(|it| it.label != "SubTree")
            .filter_map(|it| unknown("a.xml", tree(&it.label))),
    );
    assert_eq!(found, [""; 0]);
    let misspelt = [
        ("a.asl", "+!a <- .prnt.".to_owned()),
        ("a.rsp", "reaction(out(a), true, rdd(a)).".to_owned()),
        ("a.xml", tree("Slep")),
    ];
    assert!(misspelt.into_iter().all(|(name, text)| unknown(name, text).is_some()));
}
