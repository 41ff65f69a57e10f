//! Which chart plays which character.

use std::sync::Arc;

use cunning_core::games::{Files, RuleValues, Seat};
use cunning_core::{Problem, Problems, Source};
use cunning_runtime::{CompiledBrain, Vocabulary, Words, share_an_engine};

use super::huddle::LAWS_FILE;
use super::words::{ChartRole, Gym};
use crate::rules::{Class, GANG_SEAT, HERO_SEAT, PARTNER_SEAT, RULES_FILE, Role, Rules};

pub const HERO_CHART: &str = "hero.scxml";
pub const PARTNER_CHART: &str = "partner.scxml";
const HOOD_CHART: &str = "enemy.scxml";
const HOOD_TREE: &str = "hood.xml";

/// What a seat asks for in place of its usual charts.
#[derive(Clone, Default)]
pub struct Casting {
    /// It plays all the seat's characters.
    pub file: Option<String>,
    /// Whether the hood's tree takes the place of his chart.
    pub has_trees: bool,
}

/// Whether a file of this name can play a character.
pub fn is_for_a_character(file: &str) -> bool {
    share_an_engine(file, HOOD_CHART) || share_an_engine(file, HOOD_TREE)
}

/// A chart, and the words of the characters that it plays.
pub struct BoundChart {
    pub brain: CompiledBrain,
    pub vocabulary: Vocabulary<Gym>,
}

/// One seat's charts.
#[derive(Clone)]
pub enum Cast {
    Single(Arc<BoundChart>),
    /// In the order of the classes.
    ByClass(Vec<Arc<BoundChart>>),
}

impl BoundChart {
    fn new(
        source: &Source,
        role: ChartRole<'_>,
        rules: &Rules,
        files: &mut Files,
    ) -> Result<Arc<BoundChart>, Problems> {
        let vocabulary = Vocabulary::from(role.words(rules));
        Ok(Arc::new(BoundChart {
            brain: CompiledBrain::beside(source, files, vocabulary.words())?,
            vocabulary,
        }))
    }
}

impl Cast {
    pub fn load(seat: Seat, casting: &Casting, rules: &Rules, files: &mut Files) -> Result<Cast, Problems> {
        let file = casting.file.as_deref();
        let (part, name) = match (seat, file) {
            (HERO_SEAT, _) => (ChartRole::Hero, file.unwrap_or(HERO_CHART)),
            (PARTNER_SEAT, _) => (ChartRole::Partner, file.unwrap_or(PARTNER_CHART)),
            (_, Some(file)) => (ChartRole::Enemy(None), file),
            (_, None) => return Cast::by_class(casting, rules, files),
        };
        Ok(Cast::Single(BoundChart::new(&files.open(name)?, part, rules, files)?))
    }

    fn by_class(casting: &Casting, rules: &Rules, files: &mut Files) -> Result<Cast, Problems> {
        let mut charts = Vec::new();
        for (name, class) in rules.classes.iter() {
            let file = if casting.has_trees && class.chart == HOOD_CHART { HOOD_TREE } else { &class.chart };
            let source = files.open(file).map_err(|problem| match files.open(RULES_FILE) {
                Ok(rules_file) if problem.excerpt.is_none() => {
                    rules_file.at_key(&format!("classes.{name}.chart"), problem)
                }
                _ => problem,
            })?;
            charts.push(BoundChart::new(&source, ChartRole::Enemy(Some(class)), rules, files)?);
        }
        Ok(Cast::ByClass(charts))
    }

    pub fn parts(&self) -> impl Iterator<Item = &Arc<BoundChart>> {
        match self {
            Cast::Single(part) => std::slice::from_ref(part).iter(),
            Cast::ByClass(parts) => parts.iter(),
        }
    }

    pub fn part(&self, role: Role, rules: &Rules) -> &Arc<BoundChart> {
        let is_its_own =
            |(_, class): (_, &Class)| rules.class(role).is_some_and(|own| std::ptr::eq(own, class));
        match self {
            Cast::Single(part) => part,
            Cast::ByClass(parts) => &parts[rules.classes.iter().position(is_its_own).unwrap_or(0)],
        }
    }
}

/// The errors and warnings in a rules file, a chart or the gang's laws.
pub fn inspect(source: &Source, mut files: Files) -> Option<Vec<Problem>> {
    let found = match source.name() {
        name if name.to_lowercase().ends_with(".weights.toml") => return None,
        name if name.to_lowercase().ends_with(".toml") => {
            files.insert(RULES_FILE, source.clone());
            Rules::read(source, &[])
                .and_then(|rules| Cast::load(GANG_SEAT, &Casting::default(), &rules, &mut files))
                .map(|_| Vec::new())
        }
        name if is_for_a_character(name) => (files.open(RULES_FILE).map_err(Problems::from))
            .and_then(|rules_file| Rules::read(&rules_file, &[]))
            .and_then(|rules| inspect_chart(source, &rules, &files)),
        name if share_an_engine(name, LAWS_FILE) => {
            Ok(CompiledBrain::inspect(std::slice::from_ref(source), &Words::none().into()))
        }
        _ => return None,
    };
    Some(found.unwrap_or_else(|problems| problems.0))
}

/// A chart that the game does not name is taken to be for whoever it suits best.
fn inspect_chart(source: &Source, rules: &Rules, files: &Files) -> Result<Vec<Problem>, Problems> {
    let is_named = |name: &str| std::path::Path::new(source.name()).ends_with(name);
    let classes =
        rules.classes.iter().map(|(_, class)| (class.chart.as_str(), ChartRole::Enemy(Some(class))));
    let usual =
        [(HERO_CHART, ChartRole::Hero), (PARTNER_CHART, ChartRole::Partner)].into_iter().chain(classes);
    let named: Vec<ChartRole> = usual.filter(|(name, _)| is_named(name)).map(|(_, part)| part).collect();
    let compile = |part: &ChartRole| {
        BoundChart::new(source, *part, rules, &mut files.clone()).map(|part| part.brain.warnings().to_vec())
    };
    let errors = |result: &Result<_, Problems>| result.as_ref().err().map_or(0, |problems| problems.0.len());
    let result = match named.is_empty() {
        true => [ChartRole::Enemy(None), ChartRole::Hero, ChartRole::Partner]
            .iter()
            .map(compile)
            .min_by_key(errors),
        false => named.iter().map(compile).max_by_key(errors),
    };
    result.unwrap_or(Ok(Vec::new()))
}
