//! A weights file, compiled.

use std::ops::Range;

use cunning_expr::Expr;

use crate::curve::Curve;

#[derive(Debug, Default)]
pub(crate) struct Model {
    /// Each with the level that unlocks it.
    pub abilities: Vec<(String, f64)>,
    /// Each with its value at levels 0, 1, 2 and so on.
    pub dials: Vec<(String, Vec<f64>)>,
    pub lotteries: Vec<Terms>,
}

/// One lottery.
#[derive(Debug, Default)]
pub(crate) struct Terms {
    pub name: String,
    pub span: Range<usize>,
    pub question: String,
    pub until: Vec<String>,
    pub floor: Option<Formula>,
    pub cutoff: Option<Formula>,
    /// Whether the heaviest wins, with no draw.
    pub picks_best: bool,
    /// The share by which the current choice's weight is raised.
    pub inertia: Option<Formula>,
    /// Each with its weight in a ticket's mean score.
    pub scenarios: Vec<(String, f64)>,
    pub options: Vec<LotteryOption>,
}

/// One option of a lottery.
#[derive(Debug, Default)]
pub(crate) struct LotteryOption {
    pub name: String,
    pub span: Range<usize>,
    /// An index into the abilities.
    pub needs: Option<usize>,
    pub when: Option<Expr>,
    pub factors: Vec<(String, Formula)>,
    pub boosts: Vec<(String, f64)>,
    pub cooldown: Option<Cooldown>,
}

#[derive(Debug)]
pub(crate) struct Cooldown {
    pub seconds: Formula,
    /// Whether it begins when another option takes over, and not when this one wins.
    pub is_from_the_end: bool,
}

#[derive(Debug)]
pub(crate) enum Formula {
    Number(f64),
    Expression(Expr),
    Curve(Box<Curve>),
}

impl LotteryOption {
    /// Each with its factor's name.
    pub fn curves(&self) -> impl Iterator<Item = (&str, &Curve)> {
        self.factors.iter().filter_map(|(name, formula)| match formula {
            Formula::Curve(curve) => Some((name.as_str(), &**curve)),
            _ => None,
        })
    }
}

impl Terms {
    /// Whether a chooser must remember its choices here.
    pub fn has_history(&self) -> bool {
        self.picks_best
            || self.inertia.is_some()
            || self.options.iter().any(|option| option.cooldown.is_some())
    }

    pub fn option(&self, name: &str) -> Option<&LotteryOption> {
        self.options.iter().find(|option| option.name == name)
    }

    /// The option's key in its file, such as `tactic.clinch`.
    pub fn id_of(&self, option: &LotteryOption) -> String {
        let key = |name: &String| if name.contains(['.', '"']) { format!("{name:?}") } else { name.clone() };
        [&self.name, &option.name].map(key).join(".")
    }
}

impl Model {
    /// Between whole levels it blends, and past the last it stays.
    pub fn dial(&self, index: usize, level: f64) -> f64 {
        let values = &self.dials[index].1;
        let at = |level: usize| values[level.min(values.len() - 1)];
        let below = level as usize;
        at(below) + (at(below.saturating_add(1)) - at(below)) * level.fract()
    }
}
