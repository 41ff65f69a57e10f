//! The page that lists what charts can use, made from the vocabulary itself.

use cunning_core::Source;
use cunning_core::games::RuleValues;
use cunning_statechart::{Word, WordKind};

use super::words::{Part, Words, common};
use crate::rules::{RULES_FILE, Rules};

const INTRODUCTION: &str = "# What a brawler chart can use

Each tick, a character's chart gets the events of the tick before, and then its eventless transitions are tested.
A wish such as `walkTo` or `face` lasts until another replaces it. Lengths are metres: x runs right, y up, and z
toward the camera. Every expression can also use `timeInState`, `In('State')`, `random()`, `chance(p)`, `vec(x, y, z)`,
`min`, `max`, `abs` and the other functions of the expression language.
";

pub fn reference() -> String {
    let shipped = Source::new(RULES_FILE, include_str!("../../assets/brawler.toml"));
    let rules = Rules::read(&shipped, &[]).expect("the shipped rules are tested");
    let own = |part: Part| part.add_own_words(Words::new(), &rules);
    let sections = [
        ("Everyone", common()),
        ("Enemies", own(Part::Enemy(None))),
        ("The partner", own(Part::Partner)),
        ("The hero", own(Part::Hero)),
    ];
    let table = |(title, words): (&str, Words)| {
        format!(
            "\n## {title}\n\n| Word | Is | Meaning |\n|---|---|---|\n{}",
            words.words().map(row).collect::<String>()
        )
    };
    INTRODUCTION.to_owned() + &sections.map(table).concat()
}

fn row(word: &Word) -> String {
    let names = || word.parameters.iter().map(|(name, _)| name.as_str());
    let call = || format!("{}({})", word.name, names().collect::<Vec<_>>().join(", "));
    let (spelling, kind) = match word.kind {
        WordKind::Fact(kind) => (word.name.clone(), kind.to_string()),
        WordKind::Function(kind) => (call(), kind.to_string()),
        WordKind::Action => (call(), "action".to_owned()),
        _ => (
            word.name.clone(),
            names().fold("event".to_owned(), |kind, name| format!("{kind}, with `_event.data.{name}`")),
        ),
    };
    format!("| `{spelling}` | {kind} | {} |\n", word.about)
}
