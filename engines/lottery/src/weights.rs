use std::fmt;

use cunning_core::{BrainElement, BrainElementKind, Problem, Problems, Source};
use cunning_expr::{Host, Vocabulary};

use crate::model::Model;
use crate::scope::find;
use crate::{Chooser, load};

/// A compiled weights file. It holds nothing of any one agent, so threads can share it. To reload, compile
/// the new file and use that: a [`Chooser`] goes by names, and fits any version.
pub struct Weights<H: Host = ()> {
    pub(crate) source: Source,
    pub(crate) model: Model,
    pub(crate) vocabulary: Vocabulary<H>,
    warnings: Vec<Problem>,
}

impl<H: Host> Weights<H> {
    /// Reads TOML, and resolves every name in it against the file and the host's vocabulary.
    pub fn compile(source: &Source, vocabulary: &Vocabulary<H>) -> Result<Weights<H>, Problems> {
        let (model, warnings) = load::load(source, vocabulary)?;
        Ok(Weights { source: source.clone(), model, vocabulary: vocabulary.clone(), warnings })
    }

    /// What is allowed but probably a mistake.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// What it was compiled from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The options of all its lotteries.
    pub fn parts(&self) -> Vec<BrainElement> {
        let offers = self
            .model
            .lotteries
            .iter()
            .flat_map(|terms| terms.options.iter().map(move |offer| (terms, offer)));
        let parts = offers.map(|(terms, offer)| {
            BrainElement::new(BrainElementKind::Option, &offer.name, self.source.place(offer.span.start))
                .with_id(terms.id_of(offer))
                .considered(format!("in a draw of `{}`", terms.name))
        });
        parts.collect()
    }

    /// Whether a chooser has an ability now. It has none that the file leaves out.
    pub fn can(&self, chooser: &Chooser, ability: &str) -> bool {
        self.model.abilities.iter().any(|(name, level)| name == ability && chooser.form() >= *level)
    }

    /// A dial's value at a chooser's level.
    pub fn dial(&self, chooser: &Chooser, name: &str) -> Result<f64, Problem> {
        let index = find(&self.model.dials, "dial", name).map_err(|problem| self.source.at(0..0, problem))?;
        Ok(self.model.dial(index, chooser.level()))
    }

    /// Tells a chooser that something happened. That frees it from each commitment that lasts `until` this
    /// event, and one between two levels draws again which of them it plays at.
    pub fn tell(&self, chooser: &mut Chooser, event: &str) {
        for terms in
            self.model.lotteries.iter().filter(|terms| terms.until.iter().any(|until| until == event))
        {
            chooser.release(&terms.name);
        }
        chooser.draw_form();
    }
}

impl<H: Host> fmt::Debug for Weights<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Weights").field(&self.source.name()).finish()
    }
}
