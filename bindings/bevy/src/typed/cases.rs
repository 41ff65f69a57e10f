//! Cases alone. A brain acts on one case until it is told a reward, and then recalls another.

use std::ops::RangeInclusive;

pub use cunning_cases::{CaseBase, Learning, MarkerRule};
use cunning_runtime::{Input, Output, Text, Value, Vocabulary};

use crate::{Body, Brains, Engine, Kind};

/// Starts each brain with its own copy of the cases in a CSV file.
pub struct Cases<K: Kind>(Brains<K>);

impl<K: Kind> Cases<K> {
    /// `act` is given the solution of each case that is recalled. Each brain's own seed replaces that of `learning`.
    pub fn new(learning: Learning, act: impl Fn(&mut Body<'_, K>, &str) + Send + Sync + 'static) -> Cases<K> {
        let mut brains = Brains {
            engine: Some(&cunning_cases::ENGINE),
            question: Some(None),
            hear: Some(Box::new(move |body, output| {
                if let Output::Chose { option: Some(solution), is_new: true, .. } = output {
                    act(body, solution);
                }
            })),
            ..Brains::new(Vocabulary::new())
        };
        let parameters: [(_, Value); 3] = [
            ("markers", learning.rule.name().into()),
            ("window", learning.window.map_or(0, |window| window.max(1)).into()),
            ("mostLearnt", learning.most_learnt.into()),
        ];
        parameters
            .into_iter()
            .for_each(|(name, value)| brains.parameters.push((Text::new(name), Box::new(move |_| value))));
        Cases(brains)
    }

    /// Adds a feature, which is a column of the file.
    pub fn feature(
        self,
        name: &str,
        range: RangeInclusive<f32>,
        weight: f32,
        read: impl Fn(&Body<'_, K>) -> f32 + Send + Sync + 'static,
    ) -> Cases<K> {
        Cases(Brains {
            words: self.0.words.feature(name, (range, weight), "", move |body| read(body)),
            ..self.0
        })
    }
}

impl<K: Kind> Engine for Cases<K> {
    type Kind = K;
    type News = f64;

    fn into_brains(self) -> Brains<K> {
        self.0
    }

    fn input(reward: f64) -> Input {
        Input::Reward(reward)
    }
}
