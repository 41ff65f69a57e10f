//! What charts can use, for the manual and the editor, made from the vocabulary itself.

use cunning_core::games::RuleValues;
use cunning_core::{HostDeclaration, Source};

use super::casting::{HERO_CHART, PARTNER_CHART, is_for_a_character};
use super::words::{ChartRole, Words, common};
use crate::rules::{RULES_FILE, Rules};

const INTRODUCTION: &str = "# What a brawler chart can use

Each tick, a character's chart gets the events of the tick before, and then its eventless transitions are tested.
A wish such as `walkTo` or `face` lasts until another replaces it. Lengths are metres: x runs right, y up, and z
toward the camera. Every expression can also use `timeInState`, `In('State')`, `random()`, `chance(p)`, `vec(x, y, z)`,
`min`, `max`, `abs` and the other functions of the expression language. A tree has the same words, [spelt as nodes](trees.md#your-games-words).
";

fn shipped_rules() -> Rules {
    let shipped = Source::new(RULES_FILE, include_str!("../../assets/brawler.toml"));
    Rules::read(&shipped, &[]).expect("the shipped rules are tested")
}

pub fn offers(file: &str) -> Vec<HostDeclaration> {
    let part = match file {
        HERO_CHART => ChartRole::Hero,
        PARTNER_CHART => ChartRole::Partner,
        _ if is_for_a_character(file) => ChartRole::Enemy(None),
        _ => return Vec::new(),
    };
    part.words(&shipped_rules()).offers()
}

pub fn reference() -> String {
    let rules = shipped_rules();
    let own = |part: ChartRole| part.add_own_words(Words::new(), &rules);
    let sections = [
        ("Everyone", common()),
        ("Enemies", own(ChartRole::Enemy(None))),
        ("The partner", own(ChartRole::Partner)),
        ("The hero", own(ChartRole::Hero)),
    ];
    let table = |(title, words): (&str, Words)| format!("\n## {title}\n\n{}", words.table());
    INTRODUCTION.to_owned() + &sections.map(table).concat()
}
