//! Case-based reasoning. A brain acts on one case until it is told a reward, and then recalls another.

use std::ops::RangeInclusive;

pub use cunning_cases::{CaseBase, Learning, MarkerRule};
use cunning_cases::{Feature, History, Recall, Schema};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed, Source};

use crate::engine::Turn;
use crate::{Body, Engine, Kind};

type Act<K> = dyn Fn(&mut Body<'_, K>, &str) + Send + Sync;
type Read<K> = dyn Fn(&Body<'_, K>) -> f32 + Send + Sync;

/// Starts each brain with its own copy of the cases in a CSV file. A new version of the file replaces them.
pub struct Cases<K: Kind> {
    learning: Learning,
    features: Vec<(Feature, Box<Read<K>>)>,
    act: Box<Act<K>>,
}

/// What one brain has learnt.
pub struct Learner {
    /// Its cases.
    pub base: CaseBase<String>,
    in_use: Option<(Recall, Vec<f32>)>,
    history: History,
}

impl<K: Kind> Cases<K> {
    /// `act` is given the solution of each case that is recalled. Each brain's own seed replaces that of `learning`.
    pub fn new(learning: Learning, act: impl Fn(&mut Body<'_, K>, &str) + Send + Sync + 'static) -> Cases<K> {
        Cases { learning, features: Vec::new(), act: Box::new(act) }
    }

    /// Adds a feature, which is a column of the file.
    pub fn feature(
        mut self,
        name: &str,
        range: RangeInclusive<f32>,
        weight: f32,
        read: impl Fn(&Body<'_, K>) -> f32 + Send + Sync + 'static,
    ) -> Cases<K> {
        self.features.push((Feature::new(name, range, weight), Box::new(read)));
        self
    }
}

impl<K: Kind> Engine for Cases<K> {
    type Kind = K;
    type News = f64;
    type Compiled = CaseBase<String>;
    type Mind = Learner;
    type Scratch = ();

    fn compile(
        &self,
        source: &Source,
    ) -> Result<(Self::Compiled, Vec<BrainElement>, Vec<Problem>), Problems> {
        let schema = Schema::new(self.features.iter().map(|feature| feature.0.clone()))?;
        let mut base = CaseBase::new(schema, self.learning, Vec::<(Vec<f32>, String)>::new())?;
        base.replace_from_csv(source)?;
        Ok((base, Vec::new(), Vec::new()))
    }

    fn start(
        &self,
        shipped: &Self::Compiled,
        seed: Seed,
        _: &mut Turn<'_, Self>,
    ) -> Result<Learner, Problem> {
        let (mut base, mut learning) = (shipped.clone(), self.learning);
        learning.seed = seed;
        base.retune(shipped.schema().clone(), learning)?;
        Ok(Learner { base, in_use: None, history: History::default() })
    }

    fn adopt(
        &self,
        _: &Self::Compiled,
        to: &Self::Compiled,
        learner: &mut Learner,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        *learner = self.start(to, learner.base.learning().seed, turn)?;
        Ok(())
    }

    fn think(
        &self,
        _: &Self::Compiled,
        learner: &mut Learner,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        let Learner { base, in_use, history } = learner;
        if let Some((recall, situation)) = in_use.take_if(|_| !turn.news.is_empty()) {
            base.revise(recall, &situation, turn.news.iter().sum());
            turn.trace.iter().for_each(|_| history.record(base));
        }
        if in_use.is_none() {
            let situation: Vec<f32> = self.features.iter().map(|feature| feature.1(&turn.body)).collect();
            let Some(recall) = base.retrieve(&situation) else { return Ok(()) };
            base.reuse(recall).into_iter().for_each(|solution| (self.act)(&mut turn.body, solution));
            if let Some(trace) = &mut turn.trace {
                trace.decided([base.explain(&situation, recall, |solution| (solution.clone(), None))]);
            }
            *in_use = Some((recall, situation));
        }
        if let Some(trace) = &mut turn.trace {
            let reading = |(feature, read): &(Feature, Box<Read<K>>)| Reading {
                name: feature.name.clone(),
                value: read(&turn.body).to_string(),
            };
            let in_use = in_use.as_ref().map(|(recall, situation)| (*recall, situation.as_slice()));
            trace
                .knows(|| self.features.iter().map(reading).collect())
                .mind("cases", || base.picture(in_use, history, String::clone));
        }
        Ok(())
    }
}
