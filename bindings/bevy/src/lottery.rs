//! Weighted lotteries. A brain is told the events that end its commitments.

use cunning_core::{BrainElement, HostDeclaration, Problem, Problems, Seed, Source};
pub use cunning_lottery::{Chooser, Handle, Text, Vocabulary, Weights};

use crate::engine::Turn;
use crate::{Body, Engine, Kind, Of};

type Act<K> = dyn Fn(&mut Body<'_, K>, &str) + Send + Sync;
type Level<K> = dyn Fn(&Body<'_, K>) -> f64 + Send + Sync;

/// Draws from one lottery of a weights file at each turn.
pub struct Lottery<K: Kind> {
    words: Vocabulary<Of<K>>,
    name: String,
    act: Box<Act<K>>,
    level: Box<Level<K>>,
}

impl<K: Kind> Lottery<K> {
    /// `act` is given the option that was drawn, or that the brain is committed to.
    pub fn new(
        words: Vocabulary<Of<K>>,
        name: &str,
        act: impl Fn(&mut Body<'_, K>, &str) + Send + Sync + 'static,
    ) -> Lottery<K> {
        Lottery { words, name: name.to_owned(), act: Box::new(act), level: Box::new(|_| 0.0) }
    }

    /// Reads a brain's level when it starts. Without this, it is 0.
    pub fn level(self, level: impl Fn(&Body<'_, K>) -> f64 + Send + Sync + 'static) -> Lottery<K> {
        Lottery { level: Box::new(level), ..self }
    }
}

impl<K: Kind> Engine for Lottery<K> {
    type Kind = K;
    type News = &'static str;
    type Compiled = Weights<Of<K>>;
    type Mind = Chooser;
    type Scratch = ();

    fn compile(
        &self,
        source: &Source,
    ) -> Result<(Self::Compiled, Vec<BrainElement>, Vec<Problem>), Problems> {
        let weights = Weights::compile(source, &self.words)?;
        weights.lottery(&self.name)?;
        let (parts, warnings) = (weights.parts(), weights.warnings().to_vec());
        Ok((weights, parts, warnings))
    }

    fn offers(&self) -> Vec<HostDeclaration> {
        self.words.offers()
    }

    fn start(&self, _: &Self::Compiled, seed: Seed, turn: &mut Turn<'_, Self>) -> Result<Chooser, Problem> {
        Ok(Chooser::new(seed, (self.level)(&turn.body)))
    }

    fn adopt(
        &self,
        _: &Self::Compiled,
        _: &Self::Compiled,
        _: &mut Chooser,
        _: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        Ok(())
    }

    fn think(
        &self,
        weights: &Self::Compiled,
        chooser: &mut Chooser,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        chooser.explains = turn.trace.is_some();
        turn.news.iter().for_each(|event| weights.tell(chooser, event));
        let option = weights.lottery(&self.name)?.choose(chooser, &turn.body);
        if let Some(trace) = &mut turn.trace {
            trace.decided(chooser.drain_draws().map(|draw| draw.decision()));
            trace.knows(|| self.words.readings(&turn.body)).mind("lottery", || weights.picture(chooser));
        }
        option.into_iter().for_each(|option| (self.act)(&mut turn.body, option));
        Ok(())
    }
}
