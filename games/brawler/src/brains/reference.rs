//! The page that lists what charts can use, made from the vocabulary itself.

use cunning_core::Source;
use cunning_core::games::RuleValues;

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
    let table = |(title, words): (&str, Words)| format!("\n## {title}\n\n{}", words.table());
    INTRODUCTION.to_owned() + &sections.map(table).concat()
}
