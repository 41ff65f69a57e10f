#![no_main]

//! A file's name, a line break and its text, of which an editor asks everything at its end and after each `‸`.

use std::sync::{Arc, LazyLock};

use cunning_catalog::GAMES;
use cunning_core::{HostDeclaration, Source};
use cunning_fuzz::game::{brains, words};
use cunning_fuzz::{accepted, sow_one};
use cunning_language::{Analysis, OutlineItem};

static WORDS: LazyLock<Arc<[HostDeclaration]>> = LazyLock::new(|| words().words().declared().into());
static NEIGHBOURS: LazyLock<Vec<Source>> = LazyLock::new(|| {
    brains().concat().into_iter().filter(|it| ["creep.xml", "ways.toml"].contains(&it.name())).collect()
});

fn sow() {
    let own = brains().concat();
    let rules = GAMES.iter().flat_map(|game| game.info().files).filter(|file| file.0.ends_with(".toml"));
    for (name, text) in own.iter().map(|it| (it.name(), it.text())).chain(rules.copied()) {
        let mut text = text[..text.floor_char_boundary(1500)].to_owned();
        for fifth in 1..5 {
            text.insert(text.floor_char_boundary(text.len() * fifth / 5), '‸');
        }
        sow_one("half_typed", name, format!("{name}\n{text}"));
    }
}

fn check_outline(items: &[OutlineItem], text: &str) {
    for OutlineItem { span, name_span, children, .. } in items {
        assert!(text.get(span.clone()).is_some() && text.get(name_span.clone()).is_some());
        assert!(span.start <= name_span.start && name_span.end <= span.end);
        check_outline(children, text);
    }
}

fn run(input: &str) -> Option<()> {
    let (name, marked) = input.split_once('\n')?;
    let source = Source::new(name, &marked.replace('‸', ""));
    let game = GAMES.iter().find(|game| game.info().files.iter().any(|file| file.0 == name)).copied();
    let (analysis, text) = (Analysis::new(&source, &NEIGHBOURS, |_| WORDS.clone(), game), source.text());
    check_outline(&analysis.outline(), text);
    let mut end = 0;
    for piece in marked.split('‸').take(8) {
        end += piece.len();
        let at = text.floor_char_boundary(end);
        assert!(analysis.complete(at).is_none_or(|found| text.get(found.from..at).is_some()));
        assert!(analysis.hover(at).is_none_or(|found| text.get(found.span).is_some()));
        for found in [analysis.definitions(at), analysis.references(at, true)].concat() {
            assert!(found.source.text().get(found.span).is_some());
        }
        for name in ["renamed9", "Renamed9"] {
            for edit in accepted(analysis.rename(at, name)).unwrap_or_default() {
                assert!(edit.apply().text().contains(name));
            }
        }
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(init: sow(), |text: &str| {
    run(text);
});
