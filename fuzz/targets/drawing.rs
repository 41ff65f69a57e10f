#![no_main]

//! A file's name, a line break and its text; then a form feed, and the page's edits of it, one on each line.

use std::sync::LazyLock;

use cunning_core::{HostDeclaration, Source};
use cunning_drawing::{draw, edit};
use cunning_fuzz::game::{brains, words};
use cunning_fuzz::{accepted, sow_one};

static WORDS: LazyLock<Vec<HostDeclaration>> = LazyLock::new(|| words().words().declared().to_vec());

fn sow() {
    for source in brains().concat() {
        let edits = match source.name().rsplit('.').next() {
            Some("scxml") => include_str!("../seeds/drawing/chart.txt"),
            Some("xml") => include_str!("../seeds/drawing/tree.txt"),
            Some("toml") => include_str!("../seeds/drawing/weights.txt"),
            _ => continue,
        };
        for (number, some) in edits.lines().collect::<Vec<_>>().chunks(3).enumerate() {
            let input = format!("{}\n{}\u{c}{}", source.name(), source.text(), some.join("\n"));
            sow_one("drawing", &format!("{}-{number}", source.name()), input);
        }
    }
}

fn run(input: &str) -> Option<()> {
    let (name, rest) = input.split_once('\n')?;
    let (text, edits) = rest.split_once('\u{c}').unwrap_or((rest, ""));
    let (mut source, mut is_edited) = (Source::new(name, text), false);
    for change in edits.lines().filter_map(|line| serde_json::from_str(line).ok()).take(6) {
        if let Some(edited) = accepted(edit(&source, &WORDS, &change)) {
            assert!(edited.focus.is_none_or(|at| at <= edited.text.encode_utf16().count()));
            (source, is_edited) = (Source::new(name, &edited.text), true);
        }
    }
    let drawing = accepted(draw(&source, &WORDS));
    assert!(drawing.is_some() || !is_edited, "an edit left a file that cannot be drawn:\n{}", source.text());
    Some(())
}

libfuzzer_sys::fuzz_target!(init: sow(), |text: &str| {
    run(text);
});
