use std::fs;

use cunning_core::{Problem, Source};

#[test]
fn an_error_shows_its_line_column_excerpt_and_suggestion() {
    let source = Source::new("a.txt", "\u{feff}one\r\ncafé helth\r\n");
    let at = source.text().find("helth").unwrap();
    let problem = source.error(at..at + 5, "unknown name").suggesting("helth", ["speed", "health"]);
    let expected = "error: unknown name\n --> a.txt:2:6\n  |\n2 | café helth\n  |      ^^^^^\n  |\n  = help: did you mean `health`?";
    assert_eq!(problem.to_string(), expected);
}

#[test]
fn any_span_at_all_can_be_shown() {
    for text in ["", "\n", "é\n\né\tx", "a\n"] {
        for (start, end) in (0..10).flat_map(|start| (0..10).map(move |end| (start, end))) {
            assert!(Source::new("a.txt", text).error(start..end, "wrong").to_string().contains("a.txt"));
        }
    }
}

#[test]
fn a_name_like_no_other_gets_the_list() {
    assert_eq!(Problem::new("").suggesting("zzz", ["a", "b"]).help.unwrap(), "expected one of `a`, `b`");
}

#[test]
fn a_map_may_be_in_latin_1_but_not_in_utf_16() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("A.MAP");
    fs::write(&path, b"\"Caf\xe9\"").unwrap();
    assert_eq!(Source::read(&path).unwrap().text(), "\"Caf\u{fffd}\"");
    fs::write(&path, b"\xff\xfe{\0").unwrap();
    assert_eq!(Source::read(&path).unwrap_err().message, "this is not UTF-8 text");
}

#[test]
fn a_file_that_is_not_utf8_or_is_too_large_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    fs::write(&path, b"fine\ncaf\xe9").unwrap();
    let problem = Source::read(&path).unwrap_err();
    assert_eq!((problem.message.as_str(), problem.excerpt.unwrap().line), ("this is not UTF-8 text", 2));
    fs::File::create(&path).unwrap().set_len(Source::MAX_BYTES + 1).unwrap();
    assert!(Source::read(&path).unwrap_err().message.contains("limit of 8 MiB"));
}

#[test]
fn every_offset_has_its_line_and_a_vast_line_is_not_copied_into_an_error() {
    let text = format!("a\n\n{}\nb\n{}", "é".repeat(100), "c".repeat(9999));
    let source = Source::new("long", &text);
    for offset in 0..=text.len() {
        let line = text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1;
        assert_eq!(source.place(offset).line as usize, line);
    }
    let problem = source.error(text.len() - 1..text.len(), "here");
    assert!(problem.to_string().contains("long:5:9999") && problem.excerpt.unwrap().text.len() == 4096);
    assert!(Source::new("vast", &"#".repeat(2 << 20)).toml::<()>().unwrap_err().message.contains("1 MiB"));
}
