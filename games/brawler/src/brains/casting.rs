//! Which chart plays which character.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_core::games::{Files, RuleValues, Seat};
use cunning_core::{Problem, Problems, Source};
use cunning_statechart::Chart;

use super::words::{ChartRole, Gym};
use crate::rules::{GANG_SEAT, HERO_SEAT, PARTNER_SEAT, RULES_FILE, Role, Rules};

pub const HERO_CHART: &str = "hero.scxml";
pub const PARTNER_CHART: &str = "partner.scxml";

/// One seat's charts.
#[derive(Clone)]
pub enum Cast {
    Single(Arc<Chart<Gym>>),
    ByClass(BTreeMap<String, Arc<Chart<Gym>>>),
}

impl Cast {
    /// `file` takes the place of the seat's usual charts.
    pub fn load(seat: Seat, file: Option<&str>, rules: &Rules, files: &mut Files) -> Result<Cast, Problems> {
        let (part, name) = match (seat, file) {
            (HERO_SEAT, _) => (ChartRole::Hero, file.unwrap_or(HERO_CHART)),
            (PARTNER_SEAT, _) => (ChartRole::Partner, file.unwrap_or(PARTNER_CHART)),
            (_, Some(file)) => (ChartRole::Enemy(None), file),
            (_, None) => return Cast::by_class(rules, files),
        };
        Ok(Cast::Single(Arc::new(Chart::compile(&files.open(name)?, &part.words(rules))?)))
    }

    fn by_class(rules: &Rules, files: &mut Files) -> Result<Cast, Problems> {
        let mut charts = BTreeMap::new();
        for (name, class) in rules.classes.iter() {
            let source = files.open(&class.chart).map_err(|problem| match files.open(RULES_FILE) {
                Ok(rules_file) if problem.excerpt.is_none() => {
                    rules_file.at_key(&format!("classes.{name}.chart"), problem)
                }
                _ => problem,
            })?;
            charts.insert(
                name.to_owned(),
                Arc::new(Chart::compile(&source, &ChartRole::Enemy(Some(class)).words(rules))?),
            );
        }
        Ok(Cast::ByClass(charts))
    }

    pub fn charts(&self) -> Vec<&Arc<Chart<Gym>>> {
        match self {
            Cast::Single(chart) => vec![chart],
            Cast::ByClass(charts) => charts.values().collect(),
        }
    }

    pub fn chart(&self, role: Role, rules: &Rules) -> Option<&Arc<Chart<Gym>>> {
        match (self, role) {
            (Cast::Single(chart), _) => Some(chart),
            (Cast::ByClass(charts), Role::Enemy(class)) => charts.get(rules.classes.name(class)),
            (Cast::ByClass(_), _) => None,
        }
    }
}

/// The errors and warnings in a rules file, a chart or the gang's laws.
pub fn inspect(source: &Source, mut files: Files) -> Option<Vec<Problem>> {
    let path = std::path::Path::new(source.name());
    let found = match path.extension()?.to_str()? {
        "toml" => {
            files.insert(RULES_FILE, source.clone());
            Rules::read(source, &[])
                .and_then(|rules| Cast::load(GANG_SEAT, None, &rules, &mut files))
                .map(|_| Vec::new())
        }
        "scxml" => (files.open(RULES_FILE).map_err(Problems::from))
            .and_then(|rules_file| Rules::read(&rules_file, &[]))
            .and_then(|rules| inspect_chart(source, &rules)),
        "rsp" => cunning_tuples::Laws::compile(source).map(|laws| laws.warnings().to_vec()),
        _ => return None,
    };
    Some(found.unwrap_or_else(|problems| problems.0))
}

/// A chart that the game does not name is taken to be for whoever it suits best.
fn inspect_chart(source: &Source, rules: &Rules) -> Result<Vec<Problem>, Problems> {
    let is_named = |name: &str| std::path::Path::new(source.name()).ends_with(name);
    let classes =
        rules.classes.iter().map(|(_, class)| (class.chart.as_str(), ChartRole::Enemy(Some(class))));
    let usual =
        [(HERO_CHART, ChartRole::Hero), (PARTNER_CHART, ChartRole::Partner)].into_iter().chain(classes);
    let named: Vec<ChartRole> = usual.filter(|(name, _)| is_named(name)).map(|(_, part)| part).collect();
    let compile =
        |part: &ChartRole| Chart::compile(source, &part.words(rules)).map(|chart| chart.warnings().to_vec());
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
