//! The brains that can take a seat. All steer the same body.

mod bot;
mod cases;
mod client;
mod scripted;
mod words;

use bot::{Bot, Thinker, Whim};
#[cfg(test)]
pub use cases::load as load_behaviours;
use cases::{CASES, Reasoner};
pub use cases::{favourites, keeper};
pub use client::OverSocket;
use cunning_cases::Learning;
use cunning_core::games::{Brain, BrainInfo, Files, Game, OptionInfo, OptionValues, RuleValues, Seating};
use cunning_core::{HostDeclaration, Problem, Problems, Seed, Source};
use cunning_runtime::{CompiledBrain, share_an_engine};
use scripted::Scripted;
pub use words::reference;

pub use self::cases::Tactician;
use crate::level::Level;
use crate::nav::Atlas;
use crate::rules::{Deathmatch, RULES_FILE, Rules, View};

const fn number(
    name: &'static str,
    summary: &'static str,
    least: f64,
    most: f64,
    default: f64,
) -> OptionInfo {
    OptionInfo { name, summary, values: OptionValues::Number { least, most, default } }
}

const SKILL: OptionInfo =
    number("skill", "The body's reaction, field of view, turning and aim.", 1.0, 8.0, 3.0);

/// The first marker rule is the default.
const fn case_options(markers: &'static [&'static str]) -> [OptionInfo; 6] {
    [
        SKILL,
        number(
            "window",
            "How many of the best-marked cases it weighs.",
            1.0,
            cases::WIDEST_WINDOW as f64,
            25.0,
        ),
        OptionInfo {
            name: "reward",
            summary: "What it counts as doing well.",
            values: OptionValues::Word { choices: &["always-kill", "careful", "flee"] },
        },
        number(
            "metric",
            "The features that count: all, frags needed, deaths, or those two and health.",
            1.0,
            4.0,
            1.0,
        ),
        OptionInfo {
            name: "markers",
            summary: "How a reward changes a marker; `frozen` is the control, in which it does not.",
            values: OptionValues::Word { choices: markers },
        },
        OptionInfo {
            name: "memory",
            summary: "A case base to play from. A learner keeps it, and makes it if it is missing.",
            values: OptionValues::Memory,
        },
    ]
}

const OURS: &[OptionInfo] = &case_options(&["optimistic", "classic", "printed", "frozen"]);

pub const BRAINS: &[BrainInfo] = &[
    BrainInfo { name: "random", summary: "Gives its body any order.", extension: None, options: &[SKILL] },
    BrainInfo {
        name: "scripted",
        summary: "A statechart that plays a sound game, as a stock bot would.",
        extension: Some("scxml"),
        options: &[SKILL],
    },
    BrainInfo {
        name: "cases",
        summary: "Learns which cases to trust, and breeds variants of their behaviours.",
        extension: None,
        options: OURS,
    },
    BrainInfo {
        name: "cases-classic",
        summary: "The published design: 112 fixed cases, whose markers add up their rewards.",
        extension: None,
        options: &case_options(&["classic", "printed", "optimistic", "frozen"]),
    },
    BrainInfo {
        name: "cases-frozen",
        summary: "The control: `cases`, but it never learns.",
        extension: None,
        options: OURS,
    },
];

pub fn offers(file: &str) -> Vec<HostDeclaration> {
    if [scripted::CHART, CASES].iter().any(|own| share_an_engine(file, own)) || file == cases::BEHAVIOURS {
        words::WORDS.offers()
    } else {
        Vec::new()
    }
}

/// Where a brain plays: it joins any way of thinking to the body that is used there.
pub trait Venue {
    type Game: Game;

    fn seat<T: Thinker>(self, thinker: T, skill: f32, seed: Seed) -> Box<dyn Brain<Self::Game>>;
}

impl Venue for &View<'_> {
    type Game = Deathmatch;

    fn seat<T: Thinker>(self, thinker: T, skill: f32, seed: Seed) -> Box<dyn Brain<Deathmatch>> {
        Box::new(Bot::new(thinker, skill, seed, self, Atlas::of(self.level, &self.rules.movement)))
    }
}

pub fn make<V: Venue>(
    venue: V,
    Seating { spec, seed, memory, files, .. }: Seating<'_>,
) -> Result<Box<dyn Brain<V::Game>>, Problems> {
    let skill = spec.number("skill") as f32;
    Ok(match spec.name() {
        "random" => venue.seat(Whim(seed.stream()), skill, seed),
        "scripted" => {
            venue.seat(Scripted::new(spec.file().unwrap_or(scripted::CHART), seed, files)?, skill, seed)
        }
        _ => venue.seat(Reasoner::new(spec, seed, memory, files)?, skill, seed),
    })
}

pub fn inspect(source: &Source, mut files: Files) -> Option<Vec<Problem>> {
    let (name, text) = (source.name().to_lowercase(), source.text());
    let mut check = || -> Result<Option<Vec<Problem>>, Problems> {
        match name.rsplit('.').next() {
            Some("map") => return Ok(Some(Level::load(source)?.warnings.clone())),
            _ if share_an_engine(&name, scripted::CHART) => {
                return Ok(Some(CompiledBrain::inspect_beside(
                    source,
                    &mut files,
                    scripted::VOCABULARY.words(),
                )));
            }
            _ if share_an_engine(&name, cases::CASES) => {
                _ = cases::read_cases(
                    source,
                    Learning::new(Seed(0)),
                    &cases::load(&files.open(cases::BEHAVIOURS)?)?,
                )?
            }
            Some("toml") if name.ends_with(cases::BEHAVIOURS) || text.contains("[traits.") => {
                _ = cases::load(source)?
            }
            Some("toml") if name.ends_with(RULES_FILE) || text.contains("frag_limit") => {
                Level::load(
                    &files
                        .open(&Rules::read(source, &[])?.map)
                        .map_err(|problem| source.at_key("map", problem))?,
                )?;
            }
            _ => return Ok(None),
        }
        Ok(Some(Vec::new()))
    };
    check().unwrap_or_else(|problems| Some(problems.0))
}
